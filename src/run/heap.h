// The concrete heap: nodes and objects in one array, so that copying a state is one memcpy.
#pragma once

#include "program/claim.h"
#include "run/fingerprint.h"

// An int; a bool; a data value (d1 is 1, d2 is 2, ...); an exception; or a reference, which is the
// position of a cell in its heap. Null is 0.
typedef int64_t Value;

typedef struct Cell {
  union {
    const Struct *node;
    const Class *class; // if is_object
  };
  uint32_t lock_count;
  uint8_t lock_owner; // the Machine.thread that holds the monitor, if lock_count > 0
  uint8_t tag;        // the caller's own mark, 0 at first; it is copied and hashed
  bool is_object;
  bool freed;
  Value fields[]; // by Field.slot
} Cell;

enum { CELL_HEADER_WORDS = sizeof(Cell) / sizeof(Value) };

// The cells lie one after the other, from reference 1 up to `length`.
typedef struct Heap {
  Value *words;
  size_t length;
  size_t capacity;
} Heap;

Heap *heap_new(void);
Heap *heap_copy(const Heap *heap);
void heap_free(Heap *heap);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Heap, heap_free)

void heap_clear(Heap *heap);
void heap_assign(Heap *heap, const Heap *from);

// Allocation keeps references valid, but not Cell pointers.
Value heap_new_node(Heap *heap, const Struct *node);
Value heap_new_object(Heap *heap, const Class *class);
void heap_free_node(Heap *heap, Value node);

static inline Cell *heap_cell(const Heap *heap, Value reference) {
  return (Cell *)(heap->words + reference);
}

static inline Value heap_get(const Heap *heap, Value reference, const Field *field) {
  return heap_cell(heap, reference)->fields[field->slot];
}

static inline void heap_set(Heap *heap, Value reference, const Field *field, Value value) {
  heap_cell(heap, reference)->fields[field->slot] = value;
}

static inline const GPtrArray *cell_fields(const Cell *cell) {
  return cell->is_object ? cell->class->fields : cell->node->fields;
}

static inline bool cell_has_field(const Cell *cell, const Field *field) {
  const GPtrArray *fields = cell_fields(cell);
  return field->slot < fields->len && fields->pdata[field->slot] == field;
}

static inline bool type_is_reference(Type type) {
  return type.kind == TYPE_NODE || type.kind == TYPE_OBJECT;
}

// The value at the end of a path. A path that is empty, or meets null or a freed node, gives 0.
Value heap_follow(const Heap *heap, Value object, const Path *path);

// Appends to `cells` (Value) what `root` reaches and is not there yet, breadth first.
void heap_reach(const Heap *heap, Value root, GArray *cells);

void heap_fingerprint(const Heap *heap, Fingerprint *print);

// Copies the live part of a heap (Cheney's algorithm). The copy is canonical: isomorphic heaps,
// whose roots are kept in the same order, give equal words and so equal fingerprints.
typedef struct Collector Collector;

Collector *collector_new(void);
void collector_free(Collector *collector);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Collector, collector_free)

void collector_begin(Collector *collector, const Heap *from);
// Copies all that `root` reaches, and returns its reference in the copy.
Value collector_keep(Collector *collector, Value root);
// Its reference in the copy, or 0 if it has not been kept.
Value collector_moved(const Collector *collector, Value reference);
// The copy so far.
Heap *collector_heap(Collector *collector);
// Makes `heap` the copy.
void collector_finish(Collector *collector, Heap *heap);
