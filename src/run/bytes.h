// Memory by the byte, whatever types its fields have: for unions, casts, and memcpy and its kin.
//
// The value of a byte (type_byte) has the form of an address, so that the collector follows it:
//
//   VALUE_UNSET       nothing has been stored there
//   no block          eight bits, and a mask of those among them that are unset; or else it is
//                     unknown, or a byte of the address of a function
//   a block           one of the eight bytes of an address in that block
//
// Padding is not kept, and reads as unknown. Nor can an int hold half of a value, or a part of an
// address. A run that would need any of these is not supported.
#pragma once

#include "run/memory.h"

// Each takes a scalar of any type at any address.
MemoryOutcome bytes_load(const Heap *heap, Value address, Type type, Value *value);
MemoryOutcome bytes_store(Heap *heap, Value address, Type type, Value value);

// Makes the padding behind a field zero or unknown, since the block may have something else there.
MemoryOutcome bytes_fill_padding(Heap *heap, Value address, const Field *field, bool is_zero);

// A load and a store for a bit-field. Bits are numbered from the lowest of the byte at the address.
typedef struct BitRange {
  size_t first;
  size_t width;
} BitRange;

MemoryOutcome bytes_load_bits(const Heap *heap, Value address, BitRange bits, Type type,
                              Value *value);
MemoryOutcome bytes_store_bits(Heap *heap, Value address, BitRange bits, Value value);

// memmove, memset and memcmp.
MemoryOutcome bytes_move(Heap *heap, Value to, Value from, uint64_t count);
MemoryOutcome bytes_fill(Heap *heap, Value to, uint8_t byte, uint64_t count);
MemoryOutcome bytes_compare(const Heap *heap, Value a, Value b, uint64_t count, Value *difference);
