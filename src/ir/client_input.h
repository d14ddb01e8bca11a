// What a function reads with scanf, as further arguments that the client chooses.
//
// Each call has standard input of its own, with one value on each line. What it leaves unread is
// dropped.
#pragma once

#include "ir/builder.h"
#include "ir/program.h"

// A loop may read more, but a run that does is not supported.
enum { INPUT_MAX_VALUES = 4 };

typedef struct InputList {
  Local values[INPUT_MAX_VALUES];
  size_t count;
} InputList;

static inline bool input_is_character(Type type) {
  return type.bits == 8;
}

// The most that one call of the function reads.
InputList input_list_of(const Function *function);

// Like build_call, but the function reads the `inputs`, which are as `list` says.
Operand input_build_call(Program *program, Builder *builder, const Function *function,
                         const Operand *arguments, const InputList *list, const Operand *inputs);

// Appends the value as a constant of C, or without one its name.
void input_format(const Local *input, const int64_t *value, GString *out);

#define INPUT_SPACES " \t\n\v\f\r"

// Whether scanf can read this value: it skips spaces, and so never reads one. The search passes
// only these, and a proof covers more.
bool input_is_readable(Type type, int64_t value);
