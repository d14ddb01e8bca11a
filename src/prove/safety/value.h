// What is known of one value before any shape analysis: enough to tell which statement comes next,
// and which field an access means.
#pragma once

#include "ir/function.h"
#include "numeric/affine.h"

typedef enum KnownValueKind {
  KNOWN_CONSTANT, // an int, or a pointer into no block, such as null
  KNOWN_JUNK,     // it is unset, or points to a variable whose life has ended
  KNOWN_ADDRESS,  // `number` bytes into the fixed block `block` (layout.h)
  KNOWN_POINTER,  // null, junk, or `number` bytes into a heap block of the type `block`
  KNOWN_ANY,      // some int that is set
} KnownValueKind;

// What need not be checked of a register again: that it is neither null nor junk, or even that its
// block is not freed.
typedef enum Certainty { UNCERTAIN, SURELY_BLOCK, SURELY_LIVE } Certainty;

// It has no padding, so arrays of these can be hashed as bytes. All zero is the constant 0.
typedef struct KnownValue {
  int64_t number;
  uint32_t block;
  // The register of a KNOWN_POINTER, which tells which block it is. The Dimension of a KNOWN_ANY,
  // if the plan counts.
  uint16_t holder;
  uint8_t kind;      // KnownValueKind
  uint8_t certainty; // Certainty, of a KNOWN_POINTER
} KnownValue;

static inline KnownValue known_constant(int64_t number) {
  return (KnownValue){.kind = KNOWN_CONSTANT, .number = number};
}

static inline KnownValue known_junk(void) {
  return (KnownValue){.kind = KNOWN_JUNK};
}

static inline bool known_is_null(KnownValue value) {
  return value.kind == KNOWN_CONSTANT && value.number == 0;
}

// Whether they are equal but for their holders.
static inline bool known_values_alike(KnownValue a, KnownValue b) {
  return a.kind == b.kind && a.block == b.block && a.number == b.number;
}
