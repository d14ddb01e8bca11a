// Which functions a function may run.
#pragma once

#include "ir/program.h"

// Extends `functions` by all that they may call, in the order in which they are met. A receiver is
// of `class`, which may be NULL, or of a class that those functions create.
void call_graph_close(const Record *class, GPtrArray *functions);

// The same for receivers of several classes, to which it adds those that are created.
void call_graph_close_over(GPtrArray *classes, GPtrArray *functions);

// The same where a receiver may be of any class, since other code may have created it.
void call_graph_close_for_any_class(const Program *program, GPtrArray *functions);

// What one free function may run. The caller frees the array.
GPtrArray *call_graph_from(const Function *function);

// The same for all the constructors and methods of a class.
GPtrArray *call_graph_of_class(const Record *class);

// Whether one of those takes a lock, so that the class is meant for threads.
bool class_locks(const Record *class);

// The first statement of those functions that passes the test, or NULL.
typedef bool StatementQuery(const Statement *statement, const void *context);
const Statement *call_graph_find(const Function *function, StatementQuery *test,
                                 const void *context);
