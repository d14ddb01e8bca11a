// Which locals and fields may hold VALUE_UNSET. Arguments and results are taken to be set.
#pragma once

#include "ir/program.h"

// The set of the Fields that may be unset when they are loaded.
GHashTable *unset_fields(const Program *program);

// Whether a STATEMENT_NEW leaves the field unset for some load to find.
bool creation_leaves_unset(const Function *function, const Statement *creation, const Field *field);

// For each statement, a row with a bool for each local: it may be unset before that statement. The
// caller frees it.
bool *unset_locals(const Function *function, GHashTable *fields);

// `row` is that of the statement.
bool operand_may_be_unset(Operand operand, const bool *row);
// The same for what a statement assigns to its target.
bool result_may_be_unset(const Statement *statement, const bool *row, GHashTable *fields);

// Whether it is the branch `left == VALUE_UNSET` or its opposite, which is no use of the value.
bool statement_tests_unset(const Statement *statement);
