// Gives some holders (ir/value_graph.h) the type of the client's data, in place of their own.
//
// Which holders is only a guess. That is safe, since each statement whose types then disagree must
// become a STATEMENT_UNSUPPORTED, and so does any access that finds another type in memory.
#pragma once

#include "ir/value_graph.h"

// Changes the declarations: of the functions, and of the fields from the `first_field`th on.
void retype_holders(Program *program, guint first_field, const GPtrArray *functions,
                    ValueGraph *graph, GHashTable *holders, Type type);

// Gives the operands of a statement the new types, and each null the type of what it meets. Returns
// false if it uses data in another way than to copy it to data, or to test two for equality.
bool retype_statement(const Function *function, Statement *statement);
