// The blocks of a whole program, and what their fields may hold. The specializer fills this in, and
// the vocabulary of the analysis follows from it.
#pragma once

#include "prove/safety/value.h"

// All blocks with one record and one size.
typedef struct BlockType {
  const Record *record;
  size_t length; // in fields
  bool is_cut;   // as in a Cell: the padding after the last field may be missing
} BlockType;

// A block of which at most one exists at a time: a global, a local variable whose address is taken,
// or the only block of its type that malloc ever makes. Its fields are variables, and its address
// is a constant. So a ring through such a head is a plain list to the analysis.
typedef struct FixedBlock {
  const void *origin; // the Global, or the Statement of a local; NULL for one from malloc
  BlockType type;
  Storage storage;
  const char *name;
} FixedBlock;

// One field of the heap blocks of one type.
typedef struct Slot {
  size_t index; // in HeapLayout.slots
  size_t block_type;
  // A ghost slot saves the variable `position` of this recursive function (recursion.c). It starts
  // as 0. Otherwise this is NULL, and `position` counts the block's fields.
  const Function *saves_for;
  size_t position;
  const char *name;
  bool holds_pointers;
  bool is_exact; // its ints name functions or calls, so they are never blurred
  bool is_loaded;
  // KnownValue, without holders. Each KNOWN_POINTER among them is a *link*: a kind of edge.
  GArray *values;
} Slot;

// Every slot has these values first. In a slot for any int, the second is KNOWN_ANY.
enum { SLOT_JUNK, SLOT_ZERO };

typedef struct HeapLayout {
  GArray *block_types;  // BlockType
  GArray *fixed_blocks; // FixedBlock
  GPtrArray *slots;     // Slot
  size_t revision;      // grows whenever a slot gets another value
} HeapLayout;

HeapLayout *heap_layout_new(void);
void heap_layout_free(HeapLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeapLayout, heap_layout_free)

static inline bool block_types_equal(BlockType a, BlockType b) {
  return a.record == b.record && a.length == b.length && a.is_cut == b.is_cut;
}

static inline BlockType layout_block_type(const HeapLayout *layout, size_t index) {
  return g_array_index(layout->block_types, BlockType, index);
}

static inline FixedBlock layout_fixed_block(const HeapLayout *layout, size_t index) {
  return g_array_index(layout->fixed_blocks, FixedBlock, index);
}

static inline const Field *block_type_field(BlockType type, size_t position) {
  return type.record->fields->pdata[position % type.record->fields->len];
}

static inline KnownValue slot_value(const Slot *slot, size_t index) {
  return g_array_index(slot->values, KnownValue, index);
}

// Each finds what it is given, or adds it. A slot's `index` and `values` are filled in.
size_t layout_add_block_type(HeapLayout *layout, BlockType type);
size_t layout_add_fixed_block(HeapLayout *layout, FixedBlock block);
Slot *layout_add_slot(HeapLayout *layout, Slot slot);

// Notes that the slot may hold the value, and returns which of its values stands for that. An int
// slot tells a few constants apart, as for colours and flags, and otherwise none.
size_t layout_add_value(HeapLayout *layout, Slot *slot, KnownValue value);
