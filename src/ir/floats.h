// C's `float` and `double`, as IEEE 754 with rounding to nearest.
//
// A value is kept as its bits, in an int whose type `is_float`. So it is copied like any int, and a
// prover needs to know no more.
#pragma once

#include "ir/function.h"

double float_value(Type type, int64_t bits);
int64_t float_bits(Type type, double value);

// Both return false where compilers may differ: if the result is a NaN, whose sign is left open, or
// a number that the int type cannot hold.
bool float_convert(Type from, Type to, int64_t value, int64_t *result);
bool float_operate(Operator op, Type type, int64_t left, int64_t right, int64_t *result);
