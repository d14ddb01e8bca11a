// The operations of C that only the interpreter knows: those on single bytes and bits, and those on
// floating-point numbers. A prover gives up at each of them.
#pragma once

#include "ir/type.h"

// What a STATEMENT_PRIMITIVE does with its arguments.
typedef enum Primitive {
  PRIMITIVE_MEMCPY, // these four as in <string.h>
  PRIMITIVE_MEMMOVE,
  PRIMITIVE_MEMSET,
  PRIMITIVE_MEMCMP,
  PRIMITIVE_COPY_BLOCK,    // (new, old): as many bytes as both have, for realloc
  PRIMITIVE_LOAD_BITS,     // (address, first bit, width), extended as the target's type asks
  PRIMITIVE_STORE_BITS,    // (address, first bit, width, value)
  PRIMITIVE_PROTECT,       // (address): from now on, to write to its block is a fault
  PRIMITIVE_CAST_ADDRESS,  // (value) between an int and an address that leads to no block
  PRIMITIVE_FLOAT_CONVERT, // (value) to or from a floating-point type
  PRIMITIVE_FLOAT_OPERATE, // (left, right) with the statement's operator; a comparison gives 0 or 1
} Primitive;

const char *primitive_name(Primitive primitive);
