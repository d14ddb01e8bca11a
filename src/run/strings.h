// C's strings in the interpreter: the functions of <string.h>, byte by byte on the blocks of a
// heap.
#pragma once

#include "run/memory.h"

// Appends the characters before the terminator, but reads at most `limit` bytes.
MemoryOutcome string_read(const Heap *heap, Value address, uint64_t limit, GString *out);

// Runs a STATEMENT_STRING on the values of its arguments.
MemoryOutcome string_apply(Heap *heap, const Statement *statement, const Value *arguments,
                           Value *result);

// Appends the one conversion of printf that `format` is: of a string, a character, a double or a
// long long.
MemoryOutcome string_convert(const Heap *heap, const char *format, Value value, GString *out);
