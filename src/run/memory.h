// Memory as C sees it: blocks that are addressed by the byte.
//
// A block is still a Cell of typed fields. An access finds the field that lies at its offset, so
// casts, `container_of` and pointers into a block mean what they mean on a real machine.
#pragma once

#include "run/heap.h"

// Why the block that a reference or an address leads to cannot be used, or FAULT_NONE.
Fault memory_check_use(const Heap *heap, Value pointer);

// Moves the address to `address[index].field`. It may leave its block, as long as it is not used.
// Null cannot be moved, except by nothing.
Fault memory_displace(Value *address, Value index, const Field *field);

typedef struct MemoryAccess {
  Fault fault;
  Value *value;          // NULL after a fault, and where the block holds something of another type
  bool breaks_type_rule; // see field_is_accessible_as
} MemoryAccess;

// The value at the address, which is expected to be of the field's type.
MemoryAccess memory_locate(const Heap *heap, Value address, const Field *field);

// How an operation on memory has ended. It may have no meaning here although it does not fault.
typedef struct MemoryOutcome {
  Fault fault;
  bool is_unsupported;
} MemoryOutcome;

static inline bool memory_outcome_is_good(MemoryOutcome outcome) {
  return outcome.fault == FAULT_NONE && !outcome.is_unsupported;
}

// Whether so many bytes from the address on lie in a live block. No bytes lie anywhere.
MemoryOutcome memory_check_range(const Heap *heap, Value address, uint64_t count);

// The bytes that the block of the address is sure to have.
size_t memory_known_size(const Heap *heap, Value address);

static inline bool memory_is_read_only(const Heap *heap, Value address) {
  const Cell *cell = heap_cell(heap, address_cell(address));
  return cell->is_read_only || cell->record->is_read_only;
}

// How many fields of an array of records lie wholly within so many bytes.
size_t memory_fields_in(const Record *record, uint64_t bytes);

// Whether a STATEMENT_FREE with this storage may end the life of what is at the address.
Fault memory_check_free(const Heap *heap, Value address, Storage storage);

// Whether an access so far into a block breaks its alignment. The fields of a packed struct have
// none.
bool memory_is_misaligned(size_t offset, const Field *access);
