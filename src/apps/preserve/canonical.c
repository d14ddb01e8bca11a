// Garbage collection and hashing of both versions together.
#include "apps/preserve/canonical.h"

// A caller keeps what was live before its call. `this` stays too, as it tells the side.
static void clear_dead_locals(Execution *execution) {
  const Machine *machine = execution->machine;
  for (size_t f = 0; f < machine->depth; f++) {
    const StackFrame *frame = &machine->frames[f];
    Value *locals = machine_locals(machine, f);
    for (size_t i = 1; i < frame->method->local_count; i++)
      if (locals[i] && !revision_is_live(execution->revision, frame->method, frame->statement, i))
        locals[i] = 0;
  }
}

// Collects one version. Having crossed keeps no cell alive, but its partner remembers it.
static void collect(Lockstep *lockstep, Version version, Collector *collector) {
  Execution *execution = lockstep->execution[version];
  clear_dead_locals(execution);
  collector_begin(collector, execution->heap);
  machine_collect(execution->machine, collector);

  g_autoptr(GArray) old = lockstep->partners[version];
  GArray *partners = g_array_new(false, true, sizeof(uint32_t));
  g_array_set_size(partners, collector_heap(collector)->length);
  GArray *others = lockstep->partners[version_other(version)];
  for (guint cell = 1; cell < old->len; cell++) {
    const uint32_t partner = g_array_index(old, uint32_t, cell);
    const uint32_t moved = partner ? (uint32_t)collector_moved(collector, cell) : 0;
    if (moved)
      g_array_index(partners, uint32_t, moved) = partner;
    if (partner && partner != PARTNER_GONE)
      g_array_index(others, uint32_t, partner) = moved ? moved : PARTNER_GONE;
  }
  lockstep->partners[version] = partners;
  collector_finish(collector, execution->heap);
}

void canonical_tidy(Lockstep *lockstep, Collector *collector) {
  collect(lockstep, VERSION_BEFORE, collector);
  collect(lockstep, VERSION_AFTER, collector);
}

static void add_data_places(const Execution *execution, GPtrArray *places) {
  const Machine *machine = execution->machine;
  for (size_t frame = 0; frame < machine->depth; frame++) {
    const Function *method = machine->frames[frame].method;
    Value *locals = machine_locals(machine, frame);
    for (size_t i = 1; i < method->local_count; i++)
      if (method->locals[i].type.kind == TYPE_DATA && locals[i] != 0)
        g_ptr_array_add(places, &locals[i]);
  }
  for (Value at = 1; (size_t)at < execution->heap->length; at = heap_next(execution->heap, at)) {
    Cell *cell = heap_cell(execution->heap, at);
    for (size_t slot = 0; slot < cell->length; slot++)
      if (cell_field(cell, slot)->type.kind == TYPE_DATA && cell->fields[slot] != 0)
        g_ptr_array_add(places, &cell->fields[slot]);
  }
}

// The addresses (Value *) of all data that is not null.
static GPtrArray *data_places(Lockstep *lockstep) {
  GPtrArray *places = g_ptr_array_new();
  add_data_places(lockstep->execution[VERSION_BEFORE], places);
  add_data_places(lockstep->execution[VERSION_AFTER], places);
  return places;
}

// For each data value, its place in the order of first appearance, or 0 if it does not appear.
static Value *number_data(const Lockstep *lockstep, const GPtrArray *places) {
  Value *numbers = g_new0(Value, lockstep->greatest_data + 1);
  Value count = 0;
  for (guint i = 0; i < places->len; i++) {
    Value *number = &numbers[*(const Value *)places->pdata[i]];
    *number = *number ? *number : ++count;
  }
  return numbers;
}

Fingerprint canonical_fingerprint(Lockstep *lockstep) {
  g_autoptr(GPtrArray) places = data_places(lockstep);
  g_autofree Value *numbers = number_data(lockstep, places);
  if (lockstep->execution[VERSION_BEFORE]->revision->orders_data)
    for (Value value = 1, rank = 0; value <= lockstep->greatest_data; value++)
      numbers[value] = numbers[value] ? ++rank : 0;

  g_autofree Value *saved = g_new(Value, places->len);
  for (guint i = 0; i < places->len; i++) {
    saved[i] = *(Value *)places->pdata[i];
    *(Value *)places->pdata[i] = numbers[saved[i]];
  }
  Fingerprint print = {0};
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    const Execution *execution = lockstep->execution[version];
    fingerprint_add(&print, execution->machine->ending.status);
    machine_fingerprint(execution->machine, &print);
    heap_fingerprint(execution->heap, &print);
    for (guint cell = 0; cell < lockstep->partners[version]->len; cell++)
      fingerprint_add(&print, g_array_index(lockstep->partners[version], uint32_t, cell));
  }
  for (guint i = 0; i < places->len; i++)
    *(Value *)places->pdata[i] = saved[i];
  return print;
}

GArray *canonical_data(Lockstep *lockstep) {
  g_autoptr(GPtrArray) places = data_places(lockstep);
  g_autofree Value *numbers = number_data(lockstep, places);
  GArray *values = g_array_new(false, false, sizeof(Value));
  for (Value value = 1; value <= lockstep->greatest_data; value++)
    if (numbers[value])
      g_array_append_val(values, value);
  return values;
}

void canonical_make_room(Lockstep *lockstep, Value value) {
  g_autoptr(GPtrArray) places = data_places(lockstep);
  for (guint i = 0; i < places->len; i++)
    *(Value *)places->pdata[i] += *(Value *)places->pdata[i] >= value;
  lockstep->greatest_data++;
}
