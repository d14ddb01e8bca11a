// The concrete heap: all its cells in one array, so that copying a state is one memcpy.
#pragma once

#include "ir/claim.h"
#include "run/fingerprint.h"

// An int; a bool; a data value (d1 is 1, d2 is 2, ...); an exception; or a reference, which is the
// position of a cell in its heap. Null is 0.
typedef int64_t Value;

// One block of memory: a record, or an array of them.
typedef struct Cell {
  const Record *record;
  uint64_t tag : 8; // the caller's own mark, 0 at first; it is copied and hashed
  bool freed : 1;
  Storage storage : 2;
  uint64_t lock_owner : 3; // the Machine.thread that holds the monitor, if lock_count > 0
  uint64_t lock_count : 24;
  bool is_read_only : 1;
  bool is_cut : 1;      // its size in bytes is no multiple of its record's
  uint64_t length : 24; // of `fields`
  Value fields[];       // by Field.slot, record after record
} Cell;

enum { CELL_HEADER_WORDS = sizeof(Cell) / sizeof(Value), HEAP_MAX_WORDS = 1 << 23 };

// The cells lie one after the other, from reference 1 up to `length`. The globals come first.
typedef struct Heap {
  Value *words;
  size_t length;
  size_t capacity;
  size_t globals_end;
} Heap;

Heap *heap_new(void);
Heap *heap_copy(const Heap *heap);
void heap_free(Heap *heap);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Heap, heap_free)

void heap_clear(Heap *heap);
void heap_assign(Heap *heap, const Heap *from);

// Puts the program's globals into an empty heap.
void heap_add_globals(Heap *heap, const Program *program);

static inline Value heap_global(const Global *global) {
  return (Value)(1 + global->index * CELL_HEADER_WORDS + global->fields_before);
}

// Allocation keeps references valid, but not Cell pointers. The first makes one zeroed record.
Value heap_allocate(Heap *heap, const Record *record);
Value heap_allocate_block(Heap *heap, const Record *record, size_t length, Storage storage,
                          Value initial);
void heap_release(Heap *heap, Value cell);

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
  return cell->record->fields;
}

static inline const Field *cell_field(const Cell *cell, size_t slot) {
  const GPtrArray *fields = cell->record->fields;
  return fields->pdata[G_LIKELY(slot < fields->len) ? slot : slot % fields->len];
}

// The reference of the cell after this one.
static inline Value heap_next(const Heap *heap, Value reference) {
  return reference + CELL_HEADER_WORDS + (Value)heap_cell(heap, reference)->length;
}

static inline bool cell_has_field(const Cell *cell, const Field *field) {
  const GPtrArray *fields = cell_fields(cell);
  return field->slot < MIN(fields->len, cell->length) && fields->pdata[field->slot] == field;
}

// The value at the end of a path. A path that is empty, or meets null, a freed node or anything
// but the start of a block, gives 0.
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

// Keeps the globals, which stay where they are.
void collector_begin(Collector *collector, const Heap *from);
// Copies all that `root` reaches, and returns its reference in the copy.
Value collector_keep(Collector *collector, Value root);
// Its reference in the copy, or 0 if it has not been kept.
Value collector_moved(const Collector *collector, Value reference);
// The copy so far.
Heap *collector_heap(Collector *collector);
// Makes `heap` the copy.
void collector_finish(Collector *collector, Heap *heap);
