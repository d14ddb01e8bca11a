#include "cli/hard_limits.h"

#include "base/signals.h"
#include "base/ticker.h"

#include <unistd.h>

enum { SPARE_SECONDS = 1, SPARE_BYTES = 16 << 20, SECONDS_TO_OBEY_INTERRUPT = 3 };

HardLimits hard_limits_of(const Invocation *invocation) {
  double seconds = invocation->timeout;
  size_t bytes = invocation->memory;
  return (HardLimits){.seconds = seconds > 0 ? seconds + seconds / 10 + SPARE_SECONDS : 0,
                      .bytes = bytes > 0 ? bytes + bytes / 4 + SPARE_BYTES : 0};
}

static double seconds_since(gint64 moment) {
  return (double)(g_get_monotonic_time() - moment) / G_USEC_PER_SEC;
}

Supervision supervision_start(HardLimits limits) {
  return (Supervision){.limits = limits, .started = g_get_monotonic_time()};
}

double supervision_seconds(const Supervision *supervision) {
  return seconds_since(supervision->started);
}

Exhaustion supervision_check(Supervision *supervision, size_t bytes) {
  const HardLimits limits = supervision->limits;
  const double extra = supervision->extra_seconds;
  if (limits.seconds > 0 && supervision_seconds(supervision) > limits.seconds + extra)
    return EXHAUSTED_TIME;
  if (limits.bytes > 0 && bytes > limits.bytes)
    return EXHAUSTED_MEMORY;
  if (!signals_interrupted())
    return EXHAUSTED_NOTHING;
  if (!supervision->interrupted)
    supervision->interrupted = g_get_monotonic_time();
  bool is_overdue = seconds_since(supervision->interrupted) > SECONDS_TO_OBEY_INTERRUPT + extra;
  return is_overdue || signals_terminating() ? EXHAUSTED_INTERRUPT : EXHAUSTED_NOTHING;
}

struct Watchdog {
  const Invocation *invocation;
  Supervision supervision;
  Ticker *ticker;
  GMutex lock; // held while exiting, so that the other thread cannot start to write
  bool armed;
};

static void exit_if_overdue(void *data) {
  Watchdog *watchdog = data;
  Exhaustion why = supervision_check(&watchdog->supervision, budget_process_bytes(getpid()));
  g_mutex_lock(&watchdog->lock);
  if (watchdog->armed && why != EXHAUSTED_NOTHING)
    _exit(command_stopped(watchdog->invocation, why));
  g_mutex_unlock(&watchdog->lock);
}

Watchdog *watchdog_new(const Invocation *invocation) {
  Watchdog *watchdog = g_new(Watchdog, 1);
  *watchdog = (Watchdog){.invocation = invocation,
                         .supervision = supervision_start(hard_limits_of(invocation)),
                         .armed = true};
  g_mutex_init(&watchdog->lock);
  watchdog->ticker = ticker_new(exit_if_overdue, watchdog);
  return watchdog;
}

void watchdog_free(Watchdog *watchdog) {
  ticker_free(watchdog->ticker);
  g_mutex_clear(&watchdog->lock);
  g_free(watchdog);
}

void watchdog_set_armed(Watchdog *watchdog, bool armed) {
  g_mutex_lock(&watchdog->lock);
  watchdog->armed = armed;
  g_mutex_unlock(&watchdog->lock);
}
