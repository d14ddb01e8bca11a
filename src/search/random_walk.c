// Seeded random runs. The system knows which moves are worth drawing (search/sampler.h).
#include "search/strategies.h"

void walk_start(System *system, size_t length) {
  system->draw_style(system, length);
  system_restart(system);
}

void walk_on(System *system, size_t count, uint64_t deadline) {
  g_autofree void *move = g_malloc(system->move_size);
  size_t failures = 0;
  while (count > 0 && system->status == RUN_WAITING && !system_is_done(system, deadline) &&
         system->draw_move(system, failures, move)) {
    failures = system_try(system, move) ? 0 : failures + 1;
    count -= failures == 0;
  }
}

WalkCounts explore_randomly(System *system, size_t runs, size_t length, uint64_t work) {
  const uint64_t deadline = *system->work + work;
  WalkCounts counts = {0};
  while (counts.runs < runs && !system_is_done(system, deadline)) {
    walk_start(system, length);
    if (system->status != RUN_WAITING)
      break; // no run gets to a move, so they are all the same
    walk_on(system, length, deadline);
    if (system->finish && !system_is_done(system, deadline))
      system->finish(system);
    counts.runs += !system_is_done(system, deadline);
    counts.longest = MAX(counts.longest, system->run->len);
  }
  return counts;
}
