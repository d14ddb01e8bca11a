// A *box* is an object that never changes, and of which there is just one for each value that it
// holds: one of the client's elements, a small Integer, a string literal. It needs no cell, since
// the reference itself can tell its class and its value.
//
// Only a dynamically typed program has boxes. The value is the last field of the class, if that has
// any. An int outside -128 to 127 gets a new object in place of a box, as from Integer.valueOf.
// To the collector a box looks like an address that leads to no block.
#pragma once

#include "ir/program.h"

// From the top: a set bit, the index of the class, the value, and 32 zeros.
enum { BOX_CLASS_SHIFT = 56, BOX_MAX_CLASS = 127, BOX_VALUE_BITS = 24 };

static inline bool reference_is_box(int64_t reference) {
  return reference < 0 && reference != VALUE_UNSET;
}

// Returns false if the value is too large.
static inline bool box_make(const Record *class, Type type, int64_t value, int64_t *box) {
  const int64_t limit = INT64_C(1) << (BOX_VALUE_BITS - 1);
  const int64_t number = type.kind == TYPE_TEXT ? address_offset(value) : value;
  *box = INT64_MIN | (int64_t) class->box << BOX_CLASS_SHIFT |
         address_make(0, number & (2 * limit - 1));
  return number >= -limit && number < limit && (type.kind != TYPE_TEXT || address_cell(value) == 0);
}

static inline const Record *box_class(const Program *program, int64_t box) {
  return program->boxes->pdata[(box >> BOX_CLASS_SHIFT) & BOX_MAX_CLASS];
}

// NULL if it has none.
static inline const Field *box_field(const Record *class) {
  return class->fields->len > 0 ? class->fields->pdata[class->fields->len - 1] : NULL;
}

static inline int64_t box_content(int64_t box, Type type) {
  const int64_t number =
      (int64_t)((uint64_t)box << (64 - BOX_CLASS_SHIFT)) >> (64 - BOX_VALUE_BITS);
  return type.kind == TYPE_TEXT ? address_make(0, number) : number;
}
