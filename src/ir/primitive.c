#include "ir/primitive.h"

const char *primitive_name(Primitive primitive) {
  static const char *const names[] = {
      [PRIMITIVE_MEMCPY] = "memcpy",
      [PRIMITIVE_MEMMOVE] = "memmove",
      [PRIMITIVE_MEMSET] = "memset",
      [PRIMITIVE_MEMCMP] = "memcmp",
      [PRIMITIVE_COPY_BLOCK] = "realloc",
      [PRIMITIVE_LOAD_BITS] = "reading a bit-field",
      [PRIMITIVE_STORE_BITS] = "writing a bit-field",
      [PRIMITIVE_PROTECT] = "the address of a const variable",
      [PRIMITIVE_CAST_ADDRESS] = "a cast between a pointer and an int",
      [PRIMITIVE_FLOAT_CONVERT] = "a floating-point conversion",
      [PRIMITIVE_FLOAT_OPERATE] = "floating-point arithmetic",
  };
  return names[primitive];
}
