// Which statements do the same in like states.
#pragma once

#include "ir/function.h"

// Whether the state alone decides what the statement does, whatever the addresses of its blocks.
// Only then do two runs of it from like states end in like states.
bool statement_is_determinate(const Function *function, const Statement *statement);
