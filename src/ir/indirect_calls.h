// Function pointers, as numbers.
//
// A function whose address is taken has a number, Function.address. A call through a pointer is an
// ordinary call of a *dispatcher*, which tests the number and calls that function. So nothing else
// needs to know of indirect calls. This is Reynolds's defunctionalization.
#pragma once

#include "ir/program.h"

static const Type FUNCTION_POINTER = {.kind = TYPE_INT, .bits = 64, .is_function = true};

// A dispatcher for one call. Its parameters are the pointer and then the arguments, whose types
// `operands` has. Until it is resolved, it knows no function.
const Function *dispatcher_new(Program *program, const Operand *operands, size_t count, Type result,
                               Location location);

// Lets each dispatcher that these functions can come to call those of the `targets` (Function)
// whose address may reach it. It can be done again, with more functions.
void dispatchers_resolve(const GPtrArray *entries, const GPtrArray *targets);
