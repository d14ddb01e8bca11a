// A block that is lost stays lost, so it is enough to look before garbage is collected.
#include "run/leaks.h"

#include "base/each.h"
#include "ir/call_graph.h"

GHashTable *leaks_find_records(const Record *class) {
  GHashTable *records = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) functions = call_graph_of_class(class);
  FOR_EACH (const Function, function, functions)
    FOR_EACH_STATEMENT (const Statement, statement, function)
      if (statement->kind == STATEMENT_NEW && statement->storage == STORAGE_MALLOC)
        g_hash_table_add(records, (gpointer)statement->record);
  return records;
}

GHashTable *leaks_find_super_records(const Interface *interface) {
  g_autoptr(GHashTable) sub = leaks_find_records(interface->classes[SIDE_SUB]);
  if (g_hash_table_size(sub) == 0)
    return NULL;
  return interface->is_alone ? g_hash_table_new(NULL, NULL)
                             : leaks_find_records(interface->classes[SIDE_SUPER]);
}

void leaks_note(Leaks *leaks, const Heap *heap, const Collector *collector,
                GHashTable *super_records) {
  const Record *in_sub = NULL;
  for (Value at = 1; at < (Value)heap->length; at = heap_next(heap, at)) {
    const Cell *cell = heap_cell(heap, at);
    if (cell->storage != STORAGE_MALLOC || cell->freed || collector_moved(collector, at))
      continue;
    if (g_hash_table_contains(super_records, cell->record))
      leaks->in_super = true;
    else if (!in_sub)
      in_sub = cell->record;
  }
  if (!leaks->in_super && !leaks->in_sub)
    leaks->in_sub = in_sub;
}

// The collector copies in the order in which it comes to the blocks.
void leaks_forgive(Heap *heap, Collector *collector, Value node) {
  const Value first_new = (Value)collector_heap(collector)->length;
  if (collector_keep(collector, node) < first_new)
    return;
  for (Value at = 1; at < (Value)heap->length; at = heap_next(heap, at))
    if (collector_moved(collector, at) >= first_new &&
        heap_cell(heap, at)->storage == STORAGE_MALLOC)
      heap_cell(heap, at)->storage = STORAGE_COLLECTED;
}
