// What the comparison of two functions needs to know about single statements.
#pragma once

#include "ir/function.h"

// Whether the state alone decides what the statement does, whatever the addresses of its blocks.
// Only then do two runs of it from like states end in like states.
bool statement_is_determinate(const Function *function, const Statement *statement);

// Whether two neighbours in a straight line can change places: if both complete in one order, they
// do in the other too, and with the same effect.
bool statements_commute(const Statement *a, const Statement *b);
