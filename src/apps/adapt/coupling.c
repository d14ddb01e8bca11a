// Computes views, and finds the old fields that a coupling has to account for.
#include "apps/adapt/coupling.h"

#include "base/each.h"
#include "search/places.h"

enum { SAMPLED_STATES = 40 };

bool probe_value(AdaptTask *task, const Probe *probe, Heap *heap, Value object, Value *value) {
  if (!probe->reader) {
    *value = heap_follow(heap, object, &probe->path);
    return true;
  }
  CallEnd end = task_call(task, heap, task->new, probe->reader, object, NULL);
  *value = end.value;
  return end.status == STATUS_RETURNED;
}

static uint64_t scramble(uint64_t word) {
  Fingerprint print = {0};
  fingerprint_add(&print, word);
  return print.low;
}

// The data of a node, or its ints if it has no data. It is 0 for a sentinel.
static uint64_t node_hash(const Cell *cell) {
  if (!cell->record->is_node || cell->freed)
    return 0;
  uint64_t data = 0, ints = 0;
  bool has_data = false;
  FOR_EACH (const Field, field, cell->record->fields) {
    Value value = cell->fields[field->slot];
    has_data |= field->type.kind == TYPE_DATA;
    if (value != 0 && field->type.kind == TYPE_DATA)
      data += scramble((uint64_t)value);
    else if (value != 0 && field->type.kind == TYPE_INT)
      ints += scramble((uint64_t)value);
  }
  return has_data ? data : ints;
}

static TraversalSummary summarize_bag(const Heap *heap, Value object) {
  g_autoptr(GArray) cells = g_array_new(false, false, sizeof(Value));
  heap_reach(heap, object, cells);
  TraversalSummary summary = {0};
  FOR_EACH_VALUE (const Value, reference, cells) {
    const Cell *cell = heap_cell(heap, *reference);
    uint64_t own = node_hash(cell);
    summary.values += own != 0;
    summary.blanks += own == 0 && cell->record->is_node && !cell->freed;
    summary.hash = (Value)((uint64_t)summary.hash + (own != 0 ? scramble(own) : 0));
  }
  return summary;
}

TraversalSummary traversal_summarize(const Traversal *traversal, const Heap *heap, Value object) {
  static const uint64_t base = 0x9e3779b97f4a7c15U;
  if (traversal->kind == TRAVERSAL_BAG)
    return summarize_bag(heap, object);
  TraversalSummary summary = {0};
  uint64_t hash = 0, power = 1;
  Value first = heap_follow(heap, object, &traversal->root), node = first;
  for (size_t steps = 0; node != 0 && steps < heap->length; steps++) {
    const Cell *cell = heap_cell(heap, node);
    uint64_t own = node_hash(cell);
    if (own != 0) {
      hash = traversal->kind == TRAVERSAL_ALONG ? hash * base + own : hash + own * power;
      power *= base;
    }
    summary.values += own != 0;
    summary.blanks += own == 0;
    node = cell->freed || cell->fields[traversal->link->slot] == first
               ? 0
               : cell->fields[traversal->link->slot];
  }
  summary.hash = (Value)hash;
  return summary;
}

static void view_equations(AdaptTask *task, const Coupling *coupling, Heap *heap, Value object,
                           AbstractValue *view) {
  Value probes[COUPLING_MAX_PROBES];
  for (size_t t = 0; t < coupling->equation_count; t++) {
    const Clause *clause = &coupling->equations[t].value;
    bool is_defined = true;
    for (size_t i = 0; i < clause->left.count; i++) {
      size_t probe = clause->left.variables[i];
      is_defined &= probe_value(task, &coupling->probes[probe], heap, object, &probes[probe]);
    }
    if (!is_defined || !clause_value(clause, probes, &view->values[t]))
      view->values[t] = INT64_MIN;
  }
}

void coupling_view(AdaptTask *task, const Coupling *coupling, Heap *heap, Value object,
                   AbstractValue *view) {
  view->count = 0;
  if (object == 0)
    return;
  const Record *class = heap_cell(heap, object)->record;
  bool is_new = class_extends(class, task->new) && class != task->old;
  task->work += 8 + 4 * coupling->equation_count;
  if (!is_new && !class_extends(class, task->old)) {
    FOR_EACH (const Field, field, class->fields)
      if (type_is_plain(field->type) && view->count < G_N_ELEMENTS(view->values))
        view->values[view->count++] = heap_get(heap, object, field);
    return;
  }
  if (is_new)
    view_equations(task, coupling, heap, object, view);
  for (size_t t = 0; t < coupling->equation_count && !is_new; t++)
    view->values[t] = heap_follow(heap, object, &coupling->equations[t].field);
  view->count = coupling->equation_count;
  const Traversal *traversal = is_new ? &coupling->new_traversal : &coupling->old_traversal;
  TraversalSummary summary = traversal->kind == TRAVERSAL_NONE
                                 ? (TraversalSummary){0}
                                 : traversal_summarize(traversal, heap, object);
  view->values[view->count++] =
      (Value)((uint64_t)summary.hash + summary.blanks - traversal->sentinels);
  task->work += summary.values * (traversal->kind == TRAVERSAL_BAG ? 16 : 3);
}

GArray *couplings_old_fields(const AdaptTask *task) {
  g_autoptr(GHashTable) fields = relevant_fields(task->program, task->goals);
  GArray *paths = g_array_new(false, false, sizeof(Path));
  g_autoptr(Places) places = places_new(task->old);
  FOR_EACH_VALUE (const Path, path, places->roots)
    if (type_is_plain(path_type(path)) &&
        g_hash_table_contains(fields, path->fields[path->length - 1]))
      g_array_append_vals(paths, path, 1);
  return paths;
}

GArray *couplings_propose(AdaptTask *task) {
  GArray *couplings = g_array_new(false, true, sizeof(Coupling));
  g_autoptr(GArray) olds = sample_states_new(task, task->old, SAMPLED_STATES);
  g_autoptr(GArray) news = sample_states_new(task, task->new, SAMPLED_STATES);
  if (olds->len > 0 && news->len > 0)
    (task->is_linked ? couplings_add_traversals : couplings_add_equations)(task, olds, news,
                                                                           couplings);
  return g_array_set_size(couplings, couplings->len + 1);
}
