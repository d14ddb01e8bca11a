// The order of the stages of a hunt.
#include "apps/preserve/trace_search.h"

// A short call can hit a limit too, in a run that has filled the heap. That does not make it
// endless.
enum { LONG_SILENCE = 1 << 16 };

TraceSearch *trace_search_run(const Revision *revision, const TraceSearchOptions *options,
                              Budget *budget) {
  TraceSearch *hunt = g_new0(TraceSearch, 1);
  hunt->revision = revision;
  hunt_breadth_first(hunt, options, budget);
  if (!options->only_to_prove && !trace_search_is_conclusive(hunt) && hunt->sampled)
    hunt_steered(hunt, options, budget);
  if (!options->only_to_prove && !trace_search_is_conclusive(hunt))
    hunt_at_random(hunt, options, budget);
  if (hunt->difference)
    hunt_shrink(hunt, budget);
  return hunt;
}

void trace_search_free(TraceSearch *hunt) {
  if (!hunt)
    return;
  g_clear_pointer(&hunt->difference, g_array_unref);
  g_clear_pointer(&hunt->sample, g_array_unref);
  g_free(hunt);
}

bool trace_search_is_exhaustive(const TraceSearch *hunt) {
  return hunt->closed && !hunt->sampled && !hunt->abandoned && !hunt->difference && !hunt->misfit;
}

bool trace_search_is_conclusive(const TraceSearch *hunt) {
  return hunt->difference || hunt->misfit || trace_search_is_exhaustive(hunt) ||
         hunt->exhaustion != EXHAUSTED_NOTHING;
}

void hunt_note(TraceSearch *hunt, const Lockstep *lockstep, Stop stop) {
  hunt->crossed |= lockstep->length > 0;
  hunt->abandoned |= stop == STOP_LIMIT;
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    const Crossing *last = &lockstep->last[version];
    const CallEnd *ending = &lockstep->execution[version]->machine->ending;
    hunt->finished |= last->kind == CROSSING_END;
    if (last->kind == CROSSING_MISFIT)
      hunt->misfit = last->statement;
    if (last->kind == CROSSING_LIMIT && ending->status == STATUS_LIMIT && last->by_affected &&
        lockstep->execution[version]->silence >= LONG_SILENCE && !hunt->step_limit)
      hunt->step_limit = last->statement;
    if (stop == STOP_ENDED && last->kind == CROSSING_HALT && ending->status != STATUS_REQUIRE &&
        !hunt->halt.statement)
      hunt->halt = *ending;
  }
}
