// The intermediate form: records, global variables and functions.
//
// Every front end produces it, and the interpreter, the passes and the provers read it. It does not
// tell which language a program came from. A Program owns everything reachable from it.
#pragma once

#include "ir/function.h"

// A variable that lives as long as the run, and starts zeroed; or a string literal.
struct Global {
  const char *name;
  const Record *record;
  size_t count;         // of records, if it is an array; otherwise 1
  size_t index;         // in Program.globals
  size_t fields_before; // in all the globals before it
  Location location;
  const char *text; // the `count` characters of a literal, or NULL
  bool is_per_call; // a driver sets it before any use, and clears it afterwards
};

typedef struct Exception {
  const char *name;
  size_t base;   // the exception that it extends, or 0
  bool is_final; // it stands for the end of the process: nothing catches it, and no call follows
  // Whatever the other side does is not compared with it, and no call follows. The replacement must
  // still have lost no block, unless it is final (ir/failing_allocations.h).
  bool is_incomparable;
} Exception;

typedef struct Program {
  // Each once, in order of declaration.
  GPtrArray *records;   // Record
  GPtrArray *classes;   // those of the records that can have methods
  GPtrArray *fields;    // Field
  GPtrArray *globals;   // Global
  GPtrArray *functions; // Function, methods and constructors included
  GArray *exceptions;   // Exception; entry 0 stands for "no exception"
  GPtrArray *claims;    // Claim (ir/claim.h)
  GPtrArray *boxes;     // Record, by Record.box; entry 0 is NULL
  // The types of its references say nothing: each may be of any class, or a box, or an array.
  bool is_dynamically_typed;
  GStringChunk *names;
} Program;

Program *program_new(void);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

// A string that lives as long as the program.
const char *program_name(Program *program, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Each adds something without members. The name is not copied.
Record *program_add_record(Program *program, const char *name, Location location);
Record *program_add_class(Program *program, const char *name, Location location);
Field *program_add_field(Program *program, Record *record, const char *name, Type type,
                         Location location);
Global *program_add_global(Program *program, const char *name, const Record *record, size_t count,
                           Location location);
// A record for one variable, with its one field.
Record *program_add_variable_record(Program *program, const char *name, Type type,
                                    Location location);
// See Global.is_per_call.
Global *program_add_call_global(Program *program, const char *name, Type type, Location location);
// A function that is in no table of methods.
Function *program_add_function(Program *program, const char *name, const Record *owner,
                               Location location);
// Returns its index.
size_t program_add_exception(Program *program, Exception exception);

static inline const Exception *program_exception(const Program *program, int64_t index) {
  return &g_array_index(program->exceptions, Exception, index);
}

// Whether the exception is `base` or inherits from it.
bool exception_extends(const Program *program, int64_t exception, int64_t base);

// Whether the replacement may throw the one where the reference throws the other: it has that
// name, or extends an exception that has.
bool exception_stands_for(const Program *program, int64_t thrown, int64_t expected);

// Whether its records have sizes. Only then can it have addresses, unset values or leaks.
bool program_has_layouts(const Program *program);

bool program_has_statement(const Program *program, StatementKind kind);

// NULL if there is none of that name.
const Record *program_find_class(const Program *program, const char *name);
