// The job queue. Jobs take microseconds, far less than waking a thread does, so the queue is a ring
// with atomic counters, and a thread without work spins for a moment before it sleeps.
#include "engine/worker_pool.h"

#include <pthread.h>

enum { RING_SIZE = 64, CACHE_LINE = 64, SPINS_BEFORE_SLEEP = 4000 };

// On a busy machine a helper may lose its processor in the middle of a job, and hold up everything.
// After such a stall the worker pool works alone for a while, which bounds the loss.
static const double STALL_SECONDS = 0.001;
static const double ALONE_PER_STALL = 20;

typedef struct RingSlot {
  Job job;
  Events events;
  atomic_bool done;
  char padding[CACHE_LINE];
} RingSlot;

typedef struct Helper {
  WorkerPool *worker_pool;
  Transformer *transformer;
  pthread_t thread;
} Helper;

// Jobs are numbered from 0, and collected <= claimed <= submitted.
struct WorkerPool {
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
static bool do_one_job(WorkerPool *worker_pool, Transformer *transformer, size_t limit) {
  size_t number = atomic_load(&worker_pool->claimed);
  do {
    if (number >= limit)
      return false;
  } while (!atomic_compare_exchange_weak(&worker_pool->claimed, &number, number + 1));
  RingSlot *slot = &worker_pool->ring[number % RING_SIZE];
  const Job *job = &slot->job;
  for (size_t i = 0; i < job->count && !atomic_load(&worker_pool->dismissed); i++) {
    if (i + 1 < job->count)
      structure_prefetch(job->inputs[i + 1].structure, job->inputs[i].structure);
    if (!transformer_apply(transformer, job->action, job->inputs[i].structure, &slot->events))
      break;
  }
  stopwatch_enter(&transformer->stopwatch, PHASE_NONE);
  atomic_store_explicit(&slot->done, true, memory_order_release);
  return true;
}

static void sleep_until_needed(WorkerPool *worker_pool) {
  pthread_mutex_lock(&worker_pool->lock);
  atomic_fetch_add(&worker_pool->sleepers, 1);
  while (atomic_load(&worker_pool->claimed) >= atomic_load(&worker_pool->offered) &&
         !atomic_load(&worker_pool->dismissed))
    pthread_cond_wait(&worker_pool->wake, &worker_pool->lock);
  atomic_fetch_sub(&worker_pool->sleepers, 1);
  pthread_mutex_unlock(&worker_pool->lock);
}

static void *help(void *data) {
  Helper *helper = data;
  WorkerPool *worker_pool = helper->worker_pool;
  for (size_t spins = 0; !atomic_load(&worker_pool->dismissed);)
    if (do_one_job(worker_pool, helper->transformer, atomic_load(&worker_pool->offered))) {
      spins = 0;
    } else if (++spins < SPINS_BEFORE_SLEEP) {
      relax();
    } else {
      sleep_until_needed(worker_pool);
      spins = 0;
    }
  return NULL;
}

// If the system has no more threads, those that it gave will do.
static void start_helpers(WorkerPool *worker_pool) {
  for (; worker_pool->started < worker_pool->wanted; worker_pool->started++) {
    Helper *helper = &worker_pool->helpers[worker_pool->started];
    helper->worker_pool = worker_pool;
    helper->transformer = transformer_new(worker_pool->own->code, worker_pool->own->options);
    if (pthread_create(&helper->thread, NULL, help, helper) != 0) {
      transformer_free(helper->transformer);
      worker_pool->wanted = worker_pool->started;
      return;
    }
  }
}

static void wake_helpers(WorkerPool *worker_pool) {
  pthread_mutex_lock(&worker_pool->lock);
  pthread_cond_broadcast(&worker_pool->wake);
  pthread_mutex_unlock(&worker_pool->lock);
}

WorkerPool *worker_pool_new(Transformer *own, size_t threads) {
  WorkerPool *worker_pool = g_new0(WorkerPool, 1);
  worker_pool->own = own;
  worker_pool->wanted = CLAMP(threads, 1, RING_SIZE / 2) - 1;
  worker_pool->helpers = g_new(Helper, worker_pool->wanted);
  pthread_mutex_init(&worker_pool->lock, NULL);
  pthread_cond_init(&worker_pool->wake, NULL);
  return worker_pool;
}

void worker_pool_dismiss(WorkerPool *worker_pool) {
  atomic_store(&worker_pool->dismissed, true);
  wake_helpers(worker_pool);
}

void worker_pool_free(WorkerPool *worker_pool, double *phase_seconds) {
  worker_pool_dismiss(worker_pool);
  for (size_t i = 0; i < worker_pool->started; i++) {
    pthread_join(worker_pool->helpers[i].thread, NULL);
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
      phase_seconds[phase] += worker_pool->helpers[i].transformer->stopwatch.seconds[phase];
    transformer_free(worker_pool->helpers[i].transformer);
  }
  for (size_t i = 0; i < RING_SIZE; i++)
    events_clear(&worker_pool->ring[i].events);
  pthread_cond_destroy(&worker_pool->wake);
  pthread_mutex_destroy(&worker_pool->lock);
  g_free(worker_pool->helpers);
  g_free(worker_pool);
}

bool worker_pool_is_full(const WorkerPool *worker_pool) {
  return worker_pool->submitted - worker_pool->collected == (worker_pool->wanted ? RING_SIZE : 1);
}

bool worker_pool_is_idle(const WorkerPool *worker_pool) {
  return worker_pool->submitted == worker_pool->collected;
}

void worker_pool_submit(WorkerPool *worker_pool, Job job, bool shared) {
  worker_pool->ring[worker_pool->submitted++ % RING_SIZE].job = job;
  if (!shared || worker_pool->wanted == 0)
    return;
  if (worker_pool->alone_until > 0 && clock_seconds() < worker_pool->alone_until)
    return;
  worker_pool->alone_until = 0;
  start_helpers(worker_pool);
  atomic_store(&worker_pool->offered, worker_pool->submitted);
  if (atomic_load(&worker_pool->sleepers) > 0)
    wake_helpers(worker_pool);
}

static bool is_done(RingSlot *slot) {
  return atomic_load_explicit(&slot->done, memory_order_acquire);
}

static double processor_seconds(const WorkerPool *worker_pool) {
  double seconds = 0;
  for (size_t i = 0; i < worker_pool->started; i++) {
    clockid_t clock = 0;
    struct timespec time = {0};
    if (pthread_getcpuclockid(worker_pool->helpers[i].thread, &clock) == 0)
      clock_gettime(clock, &time);
    seconds += (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
  }
  return seconds;
}

static void wait_for_helper(WorkerPool *worker_pool, RingSlot *slot) {
  stopwatch_enter(&worker_pool->own->stopwatch, PHASE_NONE);
  for (size_t spins = 0; spins < SPINS_BEFORE_SLEEP && !is_done(slot); spins++)
    relax();
  if (is_done(slot))
    return;
  // Time in which a helper was running is a long job, and no stall.
  double began = clock_seconds() - processor_seconds(worker_pool);
  while (!is_done(slot))
    g_usleep(20);
  double stall = clock_seconds() - processor_seconds(worker_pool) - began;
  if (stall > STALL_SECONDS)
    worker_pool->alone_until = clock_seconds() + ALONE_PER_STALL * stall;
}

Events *worker_pool_collect(WorkerPool *worker_pool, Job *job) {
  RingSlot *slot = &worker_pool->ring[worker_pool->collected % RING_SIZE];
  while (!is_done(slot))
    if (!do_one_job(worker_pool, worker_pool->own, worker_pool->submitted))
      wait_for_helper(worker_pool, slot);
  *job = slot->job;
  return &slot->events;
}

void worker_pool_release(WorkerPool *worker_pool) {
  RingSlot *slot = &worker_pool->ring[worker_pool->collected++ % RING_SIZE];
  events_truncate(&slot->events, 0);
  atomic_store_explicit(&slot->done, false, memory_order_relaxed);
}
