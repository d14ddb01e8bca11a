// The meaning of a STATEMENT_PRIMITIVE.
#pragma once

#include "run/memory.h"

// Runs it on the locals of its function. Adds to `steps` if it works on many bytes.
MemoryOutcome primitive_run(Heap *heap, const Function *function, const Statement *statement,
                            Value *locals, uint64_t *steps);
