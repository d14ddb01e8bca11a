// Allocation in the concrete heap, and its copying collector.
#include "run/heap.h"

#include "base/each.h"

G_STATIC_ASSERT(sizeof(Cell) == 2 * sizeof(Value));

static void reserve(Heap *heap, size_t length) {
  if (length <= heap->capacity)
    return;
  heap->capacity = MAX(length, 2 * heap->capacity);
  heap->words = g_renew(Value, heap->words, heap->capacity);
}

Heap *heap_new(void) {
  Heap *heap = g_new0(Heap, 1);
  heap_clear(heap);
  return heap;
}

Heap *heap_copy(const Heap *heap) {
  Heap *copy = g_new0(Heap, 1);
  heap_assign(copy, heap);
  return copy;
}

void heap_free(Heap *heap) {
  if (!heap)
    return;
  g_free(heap->words);
  g_free(heap);
}

void heap_clear(Heap *heap) {
  reserve(heap, 1);
  heap->words[0] = 0;
  heap->length = heap->globals_end = 1;
}

void heap_assign(Heap *heap, const Heap *from) {
  reserve(heap, from->length);
  memcpy(heap->words, from->words, from->length * sizeof(Value));
  heap->length = from->length;
  heap->globals_end = from->globals_end;
}

static Value extend(Heap *heap, size_t words) {
  size_t start = heap->length;
  reserve(heap, start + words);
  heap->length += words;
  return (Value)start;
}

Value heap_allocate_block(Heap *heap, const Record *record, size_t length, Storage storage,
                          Value initial) {
  g_assert(length <= HEAP_MAX_WORDS);
  const Value reference = extend(heap, CELL_HEADER_WORDS + length);
  Cell *cell = heap_cell(heap, reference);
  *cell = (Cell){.record = record, .storage = storage, .length = length};
  for (size_t slot = 0; slot < length; slot++)
    cell->fields[slot] = initial;
  return reference;
}

Value heap_allocate(Heap *heap, const Record *record) {
  return heap_allocate_block(heap, record, record->fields->len, STORAGE_COLLECTED, 0);
}

void heap_add_globals(Heap *heap, const Program *program) {
  FOR_EACH (const Global, global, program->globals) {
    const size_t length = global->count * global->record->fields->len;
    const Value cell = heap_allocate_block(heap, global->record, length, STORAGE_STATIC, 0);
    g_assert(cell == heap_global(global));
    for (size_t i = 0; global->text && i < length; i++)
      heap_cell(heap, cell)->fields[i] =
          type_wrap(cell_field(heap_cell(heap, cell), i)->type, global->text[i]);
    heap->globals_end = heap->length;
  }
}

// Nothing can read the fields again, so clearing them merges states that differ only there.
void heap_release(Heap *heap, Value cell) {
  Cell *released = heap_cell(heap, cell);
  released->freed = true;
  memset(released->fields, 0, released->length * sizeof(Value));
}

Value heap_follow(const Heap *heap, Value object, const Path *path) {
  Value value = path->length > 0 ? object : 0;
  for (size_t i = 0; i < path->length && value != 0; i++) {
    const Field *field = path->fields[i];
    value = address_offset(value) == 0 && cell_has_field(heap_cell(heap, value), field)
                ? heap_get(heap, value, field)
                : 0;
  }
  return value;
}

static bool holds_pointer(const Cell *cell, size_t slot) {
  return type_is_pointer(cell_field(cell, slot)->type);
}

static void reach_cell(Value pointer, bool *seen, GArray *cells) {
  const Value reference = address_cell(pointer);
  if (reference == 0 || seen[reference])
    return;
  seen[reference] = true;
  g_array_append_val(cells, reference);
}

void heap_reach(const Heap *heap, Value root, GArray *cells) {
  g_autofree bool *seen = g_new0(bool, heap->length);
  size_t next = cells->len;
  for (size_t i = 0; i < next; i++)
    seen[g_array_index(cells, Value, i)] = true;
  for (reach_cell(root, seen, cells); next < cells->len; next++) {
    const Cell *cell = heap_cell(heap, g_array_index(cells, Value, next));
    for (size_t slot = 0; slot < cell->length; slot++)
      if (holds_pointer(cell, slot))
        reach_cell(cell->fields[slot], seen, cells);
  }
}

void heap_fingerprint(const Heap *heap, Fingerprint *print) {
  Fingerprint sum = *print;
  for (size_t i = 1; i < heap->length; i++) {
    uint64_t word;
    memcpy(&word, &heap->words[i], sizeof word);
    fingerprint_add(&sum, word);
  }
  fingerprint_add(&sum, heap->length);
  *print = sum;
}

struct Collector {
  const Heap *from;
  Heap *to;
  size_t scanned;  // the cells of `to` before this one point into `to`
  uint32_t *moved; // by reference in `from`
  size_t moved_capacity;
};

Collector *collector_new(void) {
  Collector *collector = g_new0(Collector, 1);
  collector->to = heap_new();
  return collector;
}

void collector_free(Collector *collector) {
  if (!collector)
    return;
  heap_free(collector->to);
  g_free(collector->moved);
  g_free(collector);
}

// An address keeps its offset.
static inline Value move(Collector *collector, Value pointer) {
  const Value reference = address_cell(pointer);
  if (reference != 0 && collector->moved[reference] == 0) {
    const Cell *cell = heap_cell(collector->from, reference);
    size_t words = CELL_HEADER_WORDS + cell->length;
    Value copy = extend(collector->to, words);
    memcpy(collector->to->words + copy, cell, words * sizeof(Value));
    collector->moved[reference] = (uint32_t)copy;
  }
  return pointer - reference + collector->moved[reference];
}

static void scan(Collector *collector) {
  while (collector->scanned < collector->to->length) {
    Cell *cell = heap_cell(collector->to, (Value)collector->scanned);
    const size_t length = cell->length;
    for (size_t slot = 0; slot < length; slot++)
      if (holds_pointer(cell, slot))
        cell->fields[slot] = move(collector, cell->fields[slot]);
    collector->scanned += CELL_HEADER_WORDS + length;
  }
}

void collector_begin(Collector *collector, const Heap *from) {
  if (collector->moved_capacity < from->length) {
    collector->moved_capacity = 2 * from->length;
    collector->moved = g_renew(uint32_t, collector->moved, collector->moved_capacity);
  }
  memset(collector->moved, 0, from->length * sizeof(uint32_t));
  collector->from = from;
  collector->scanned = 1;
  heap_clear(collector->to);
  reserve(collector->to, from->length); // so that cells do not move while they are scanned
  for (Value global = 1; global < (Value)from->globals_end; global = heap_next(from, global))
    move(collector, global);
  collector->to->globals_end = from->globals_end;
  scan(collector);
}

Value collector_keep(Collector *collector, Value root) {
  Value copy = move(collector, root);
  scan(collector);
  return copy;
}

Value collector_moved(const Collector *collector, Value reference) {
  return collector->moved[reference];
}

Heap *collector_heap(Collector *collector) {
  return collector->to;
}

void collector_finish(Collector *collector, Heap *heap) {
  Heap spare = *heap;
  *heap = *collector->to;
  *collector->to = spare;
}
