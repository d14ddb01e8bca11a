// C's strings in the interpreter: the functions of <string.h>, byte by byte on the blocks of a
// heap.
#pragma once

#include "run/heap.h"

// How an operation on strings has ended. It may have no meaning here although it does not fault, as
// when the bytes belong to something other than characters.
typedef struct StringOutcome {
  Fault fault;
  bool is_unsupported;
} StringOutcome;

static inline bool string_outcome_is_good(StringOutcome outcome) {
  return outcome.fault == FAULT_NONE && !outcome.is_unsupported;
}

// Appends the characters before the terminator, but reads at most `limit` bytes.
StringOutcome string_read(const Heap *heap, Value address, uint64_t limit, GString *out);

// Runs a STATEMENT_STRING on the values of its arguments.
StringOutcome string_apply(Heap *heap, const Statement *statement, const Value *arguments,
                           Value *result);

// Appends the one conversion of printf that `format` is: of a string, a character or a long long.
StringOutcome string_convert(const Heap *heap, const char *format, Value value, GString *out);
