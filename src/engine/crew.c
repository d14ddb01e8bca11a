// The job queue. Jobs take microseconds, far less than waking a thread does, so the queue is a ring
// with atomic counters, and a thread without work spins for a moment before it sleeps.
#include "engine/crew.h"

#include <pthread.h>

enum { RING_SIZE = 64, CACHE_LINE = 64, SPINS_BEFORE_SLEEP = 4000 };

// On a busy machine a helper may lose its processor in the middle of a job, and hold up everything.
// After such a stall the crew works alone for a while, which bounds the loss.
static const double STALL_SECONDS = 0.001;
static const double ALONE_PER_STALL = 20;

typedef struct RingSlot {
  Job job;
  Events events;
  atomic_bool done;
  char padding[CACHE_LINE];
} RingSlot;

typedef struct Helper {
  Crew *crew;
  Transformer *transformer;
  pthread_t thread;
} Helper;

// Jobs are numbered from 0, and collected <= claimed <= submitted.
struct Crew {
  Transformer *own;
  size_t wanted; // helpers
  size_t started;
  Helper *helpers;
  size_t collected;
  size_t submitted;
  double alone_until; // or 0
  char padding[CACHE_LINE];
  atomic_size_t offered; // helpers may claim the jobs below this number
  atomic_size_t claimed;
  atomic_size_t sleepers;
  atomic_bool dismissed;
  pthread_mutex_t lock;
  pthread_cond_t wake;
  RingSlot ring[RING_SIZE];
};

static void relax(void) {
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}

// Does the oldest job that nobody has claimed, if its number is below `limit`.
static bool do_one_job(Crew *crew, Transformer *transformer, size_t limit) {
  size_t number = atomic_load(&crew->claimed);
  do {
    if (number >= limit)
      return false;
  } while (!atomic_compare_exchange_weak(&crew->claimed, &number, number + 1));
  RingSlot *slot = &crew->ring[number % RING_SIZE];
  const Job *job = &slot->job;
  for (size_t i = 0; i < job->count && !atomic_load(&crew->dismissed); i++) {
    if (i + 1 < job->count)
      structure_prefetch(job->inputs[i + 1].structure, job->inputs[i].structure);
    if (!transformer_apply(transformer, job->action, job->inputs[i].structure, &slot->events))
      break;
  }
  stopwatch_enter(&transformer->stopwatch, PHASE_NONE);
  atomic_store_explicit(&slot->done, true, memory_order_release);
  return true;
}

static void sleep_until_needed(Crew *crew) {
  pthread_mutex_lock(&crew->lock);
  atomic_fetch_add(&crew->sleepers, 1);
  while (atomic_load(&crew->claimed) >= atomic_load(&crew->offered) &&
         !atomic_load(&crew->dismissed))
    pthread_cond_wait(&crew->wake, &crew->lock);
  atomic_fetch_sub(&crew->sleepers, 1);
  pthread_mutex_unlock(&crew->lock);
}

static void *help(void *data) {
  Helper *helper = data;
  Crew *crew = helper->crew;
  for (size_t spins = 0; !atomic_load(&crew->dismissed);)
    if (do_one_job(crew, helper->transformer, atomic_load(&crew->offered))) {
      spins = 0;
    } else if (++spins < SPINS_BEFORE_SLEEP) {
      relax();
    } else {
      sleep_until_needed(crew);
      spins = 0;
    }
  return NULL;
}

// If the system has no more threads, those that it gave will do.
static void start_helpers(Crew *crew) {
  for (; crew->started < crew->wanted; crew->started++) {
    Helper *helper = &crew->helpers[crew->started];
    helper->crew = crew;
    helper->transformer = transformer_new(crew->own->code, crew->own->options);
    if (pthread_create(&helper->thread, NULL, help, helper) != 0) {
      transformer_free(helper->transformer);
      crew->wanted = crew->started;
      return;
    }
  }
}

static void wake_helpers(Crew *crew) {
  pthread_mutex_lock(&crew->lock);
  pthread_cond_broadcast(&crew->wake);
  pthread_mutex_unlock(&crew->lock);
}

Crew *crew_new(Transformer *own, size_t threads) {
  Crew *crew = g_new0(Crew, 1);
  crew->own = own;
  crew->wanted = CLAMP(threads, 1, RING_SIZE / 2) - 1;
  crew->helpers = g_new(Helper, crew->wanted);
  pthread_mutex_init(&crew->lock, NULL);
  pthread_cond_init(&crew->wake, NULL);
  return crew;
}

void crew_dismiss(Crew *crew) {
  atomic_store(&crew->dismissed, true);
  wake_helpers(crew);
}

void crew_free(Crew *crew, double *phase_seconds) {
  crew_dismiss(crew);
  for (size_t i = 0; i < crew->started; i++) {
    pthread_join(crew->helpers[i].thread, NULL);
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
      phase_seconds[phase] += crew->helpers[i].transformer->stopwatch.seconds[phase];
    transformer_free(crew->helpers[i].transformer);
  }
  for (size_t i = 0; i < RING_SIZE; i++)
    events_clear(&crew->ring[i].events);
  pthread_cond_destroy(&crew->wake);
  pthread_mutex_destroy(&crew->lock);
  g_free(crew->helpers);
  g_free(crew);
}

bool crew_is_full(const Crew *crew) {
  return crew->submitted - crew->collected == (crew->wanted ? RING_SIZE : 1);
}

bool crew_is_idle(const Crew *crew) {
  return crew->submitted == crew->collected;
}

void crew_submit(Crew *crew, Job job, bool shared) {
  crew->ring[crew->submitted++ % RING_SIZE].job = job;
  if (!shared || crew->wanted == 0)
    return;
  if (crew->alone_until > 0 && clock_seconds() < crew->alone_until)
    return;
  crew->alone_until = 0;
  start_helpers(crew);
  atomic_store(&crew->offered, crew->submitted);
  if (atomic_load(&crew->sleepers) > 0)
    wake_helpers(crew);
}

static bool is_done(RingSlot *slot) {
  return atomic_load_explicit(&slot->done, memory_order_acquire);
}

static double processor_seconds(const Crew *crew) {
  double seconds = 0;
  for (size_t i = 0; i < crew->started; i++) {
    clockid_t clock = 0;
    struct timespec time = {0};
    if (pthread_getcpuclockid(crew->helpers[i].thread, &clock) == 0)
      clock_gettime(clock, &time);
    seconds += (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
  }
  return seconds;
}

static void wait_for_helper(Crew *crew, RingSlot *slot) {
  stopwatch_enter(&crew->own->stopwatch, PHASE_NONE);
  for (size_t spins = 0; spins < SPINS_BEFORE_SLEEP && !is_done(slot); spins++)
    relax();
  if (is_done(slot))
    return;
  // Time in which a helper was running is a long job, and no stall.
  double began = clock_seconds() - processor_seconds(crew);
  while (!is_done(slot))
    g_usleep(20);
  double stall = clock_seconds() - processor_seconds(crew) - began;
  if (stall > STALL_SECONDS)
    crew->alone_until = clock_seconds() + ALONE_PER_STALL * stall;
}

Events *crew_collect(Crew *crew, Job *job) {
  RingSlot *slot = &crew->ring[crew->collected % RING_SIZE];
  while (!is_done(slot))
    if (!do_one_job(crew, crew->own, crew->submitted))
      wait_for_helper(crew, slot);
  *job = slot->job;
  return &slot->events;
}

void crew_release(Crew *crew) {
  RingSlot *slot = &crew->ring[crew->collected++ % RING_SIZE];
  events_reset(&slot->events);
  atomic_store_explicit(&slot->done, false, memory_order_relaxed);
}
