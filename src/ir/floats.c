#include "ir/floats.h"

#include <math.h>

typedef union SingleBits {
  float value;
  int32_t bits;
} SingleBits;

typedef union DoubleBits {
  double value;
  int64_t bits;
} DoubleBits;

double float_value(Type type, int64_t bits) {
  return type.bits == 32 ? (SingleBits){.bits = (int32_t)bits}.value
                         : (DoubleBits){.bits = bits}.value;
}

int64_t float_bits(Type type, double value) {
  return type.bits == 32 ? (SingleBits){.value = (float)value}.bits
                         : (DoubleBits){.value = value}.bits;
}

static bool give(Type type, double value, int64_t *result) {
  *result = float_bits(type, value);
  return !isnan(value) && *result != VALUE_UNSET;
}

// An int is rounded just once, and so does not go to a float by way of a double.
static double round_int(Type from, Type to, int64_t value) {
  if (to.bits == 32)
    return from.is_unsigned ? (float)(uint64_t)value : (float)value;
  return from.is_unsigned ? (double)(uint64_t)value : (double)value;
}

bool float_convert(Type from, Type to, int64_t value, int64_t *result) {
  if (to.is_float)
    return give(to, from.is_float ? float_value(from, value) : round_int(from, to, value), result);
  const double whole = trunc(float_value(from, value));
  const double end = ldexp(1, to.bits - !to.is_unsigned);
  if (!(whole >= (to.is_unsigned ? 0 : -end) && whole < end))
    return false;
  *result = to.is_unsigned ? (int64_t)(uint64_t)whole : (int64_t)whole;
  return *result != VALUE_UNSET;
}

// A double has over twice the digits of a float, so to round twice does no harm (Figueroa, 1995).
bool float_operate(Operator op, Type type, int64_t left, int64_t right, int64_t *result) {
  const double a = float_value(type, left), b = float_value(type, right);
  switch (op) {
  case OPERATOR_ADD:
    return give(type, a + b, result);
  case OPERATOR_SUBTRACT:
    return give(type, a - b, result);
  case OPERATOR_MULTIPLY:
    return give(type, a * b, result);
  case OPERATOR_DIVIDE:
    return give(type, a / b, result);
  default:
    g_assert(operator_compares(op));
    *result = isunordered(a, b) ? op == OPERATOR_NOT_EQUAL : comparison_holds(op, a > b, a < b);
    return true;
  }
}
