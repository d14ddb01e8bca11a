// The comparison of two boundary traces.
#include "apps/preserve/lockstep.h"

Lockstep *lockstep_new(const Revision *revision) {
  Lockstep *lockstep = g_new0(Lockstep, 1);
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    lockstep->execution[version] = execution_new(revision, version);
    lockstep->partners[version] = g_array_new(false, true, sizeof(uint32_t));
  }
  return lockstep;
}

Lockstep *lockstep_copy(const Lockstep *lockstep) {
  Lockstep *copy = g_new(Lockstep, 1);
  *copy = *lockstep;
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    const GArray *partners = lockstep->partners[version];
    copy->execution[version] = execution_copy(lockstep->execution[version]);
    copy->partners[version] = g_array_new(false, true, sizeof(uint32_t));
    g_array_append_vals(copy->partners[version], partners->data, partners->len);
  }
  return copy;
}

void lockstep_assign(Lockstep *lockstep, const Lockstep *from) {
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    const GArray *partners = from->partners[version];
    execution_assign(lockstep->execution[version], from->execution[version]);
    g_array_append_vals(g_array_set_size(lockstep->partners[version], 0), partners->data,
                        partners->len);
    lockstep->last[version] = from->last[version];
  }
  lockstep->length = from->length;
  lockstep->greatest_data = from->greatest_data;
}

void lockstep_free(Lockstep *lockstep) {
  if (!lockstep)
    return;
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    execution_free(lockstep->execution[version]);
    g_array_unref(lockstep->partners[version]);
  }
  g_free(lockstep);
}

static uint32_t *partner_of(Lockstep *lockstep, Version version, Value cell) {
  GArray *partners = lockstep->partners[version];
  if ((size_t)cell >= partners->len)
    g_array_set_size(partners, cell + 1);
  return &g_array_index(partners, uint32_t, cell);
}

static bool values_match(Lockstep *lockstep, TypedValue before, TypedValue after) {
  if (before.kind != after.kind)
    return false;
  if (!kind_is_reference(before.kind) || before.value == 0 || after.value == 0)
    return before.value == after.value;
  uint32_t *forth = partner_of(lockstep, VERSION_BEFORE, before.value);
  uint32_t *back = partner_of(lockstep, VERSION_AFTER, after.value);
  if (*forth == 0 && *back == 0) {
    *forth = (uint32_t)after.value;
    *back = (uint32_t)before.value;
  }
  return *forth == after.value;
}

// The unaffected side runs the same code on the same state in both versions, so it asks for the
// same method or field. What the affected side asks for has to be compared.
static bool requests_match(const Lockstep *lockstep) {
  const Crossing *before = &lockstep->last[VERSION_BEFORE];
  const Crossing *after = &lockstep->last[VERSION_AFTER];
  switch (before->kind) {
  case CROSSING_CALL:
    return !before->by_affected || before->method == after->method;
  case CROSSING_READ:
  case CROSSING_WRITE:
    return before->statement->field == after->statement->field;
  case CROSSING_CHOICE:
    return execution_choice_type(lockstep->execution[VERSION_BEFORE]) ==
           execution_choice_type(lockstep->execution[VERSION_AFTER]);
  default:
    return true;
  }
}

static bool crossings_match(Lockstep *lockstep) {
  const Crossing *before = &lockstep->last[VERSION_BEFORE];
  const Crossing *after = &lockstep->last[VERSION_AFTER];
  bool match = before->kind == after->kind && before->value_count == after->value_count &&
               requests_match(lockstep);
  for (size_t i = 0; match && i < before->value_count; i++)
    match = values_match(lockstep, execution_value(lockstep->execution[VERSION_BEFORE], before, i),
                         execution_value(lockstep->execution[VERSION_AFTER], after, i));
  return match;
}

static bool either_is(const Lockstep *lockstep, CrossingKind kind) {
  return lockstep->last[VERSION_BEFORE].kind == kind || lockstep->last[VERSION_AFTER].kind == kind;
}

Stop lockstep_step(Lockstep *lockstep) {
  for (size_t version = 0; version < VERSION_COUNT; version++)
    lockstep->last[version] = execution_next(lockstep->execution[version]);
  if (either_is(lockstep, CROSSING_MISFIT))
    return STOP_MISFIT;
  if (either_is(lockstep, CROSSING_LIMIT))
    return STOP_LIMIT;
  if (!crossings_match(lockstep))
    return STOP_DIFFERENT;
  if (either_is(lockstep, CROSSING_END) || either_is(lockstep, CROSSING_HALT))
    return STOP_ENDED;
  const bool chooses = either_is(lockstep, CROSSING_CHOICE);
  lockstep->length += !chooses || lockstep->last[VERSION_BEFORE].by_affected;
  return chooses ? STOP_CHOICE : STOP_PAUSED;
}

Stop lockstep_run(Lockstep *lockstep, uint64_t steps) {
  const uint64_t end = lockstep_steps(lockstep) + steps;
  for (;;) {
    const Stop stop = lockstep_step(lockstep);
    if (stop != STOP_PAUSED || (lockstep_steps(lockstep) >= end &&
                                execution_is_drained(lockstep->execution[VERSION_BEFORE]) &&
                                execution_is_drained(lockstep->execution[VERSION_AFTER])))
      return stop;
  }
}

void lockstep_choose(Lockstep *lockstep, Value value) {
  if (execution_choice_type(lockstep->execution[VERSION_BEFORE]) == TYPE_DATA)
    lockstep->greatest_data = MAX(lockstep->greatest_data, value);
  for (size_t version = 0; version < VERSION_COUNT; version++)
    machine_choose(lockstep->execution[version]->machine, value);
}

uint64_t lockstep_steps(const Lockstep *lockstep) {
  return lockstep->execution[VERSION_BEFORE]->machine->steps +
         lockstep->execution[VERSION_AFTER]->machine->steps;
}

size_t lockstep_size(const Lockstep *lockstep) {
  size_t words = 0;
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    const Machine *machine = lockstep->execution[version]->machine;
    words += lockstep->execution[version]->heap->length;
    if (machine->depth > 0)
      words += machine->frames[machine->depth - 1].base + machine->depth;
  }
  return words;
}
