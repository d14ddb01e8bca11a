// Keeps a system's state and its run in step.
#include "search/system.h"

GArray *system_new_run(const System *system) {
  return g_array_new(false, false, system->move_size);
}

void system_init(System *system) {
  system->run = system_new_run(system);
  system->saved = system->takes_back ? system->copy_state(system->state) : NULL;
}

void system_clear(System *system) {
  g_array_unref(system->run);
  g_clear_pointer(&system->saved, system->free_state);
}

bool system_is_done(System *system, uint64_t deadline) {
  if (system->is_settled || *system->work >= deadline)
    return true;
  system->exhaustion = budget_check(system->budget);
  return system->exhaustion != EXHAUSTED_NOTHING;
}

static bool arrive(System *system, RunStatus status) {
  g_assert(status != RUN_PAUSED); // only breadth-first search has a use for pauses
  if (system->has_news)
    system->record(system, system->run);
  system->has_news = false;
  system->status = status;
  return status == RUN_WAITING;
}

void system_restart(System *system) {
  g_array_set_size(system->run, 0);
  arrive(system, system->start(system));
}

bool system_extend(System *system, const void *move) {
  g_assert(system->status == RUN_WAITING);
  const RunStatus status = system->apply(system, move);
  if (status == RUN_REFUSED)
    return false;
  g_array_append_vals(system->run, move, 1);
  return arrive(system, status);
}

bool system_try(System *system, const void *move) {
  if (!system->takes_back)
    return system_extend(system, move);
  const size_t length = system->run->len;
  system->assign_state(system->saved, system->state);
  if (system_extend(system, move))
    return true;
  system_rewind(system, system->saved, length);
  return false;
}

void system_rewind(System *system, const void *state, size_t length) {
  g_assert(length <= system->run->len);
  system->assign_state(system->state, state);
  g_array_set_size(system->run, length);
  system->status = RUN_WAITING;
}
