// The job queue. Jobs take microseconds, far less than waking a thread does, so the queue is a ring
// with atomic counters, and a thread without work spins for a moment before it sleeps.
#include "engine/worker_pool.h"

#include <pthread.h>

enum { RING_SIZE = 64, CACHE_LINE = 64, SPINS_BEFORE_SLEEP = 4000 };

// On a busy machine a worker may lose its processor in the middle of a job, and hold up everything.
// After such a stall the pool works alone for a while, which bounds the loss.
static const double STALL_SECONDS = 0.001;
static const double ALONE_PER_STALL = 20;

typedef struct RingSlot {
  Job job;
  Events events;
  atomic_bool done;
  char padding[CACHE_LINE];
} RingSlot;

typedef struct Worker {
  WorkerPool *pool;
  Transformer *transformer;
  pthread_t thread;
} Worker;

// Jobs are numbered from 0, and collected <= claimed <= submitted.
struct WorkerPool {
  Transformer *own;
  size_t wanted; // workers
  size_t started;
  Worker *workers;
  size_t collected;
  size_t submitted;
  double alone_until; // or 0
  char padding[CACHE_LINE];
  atomic_size_t offered; // workers may claim the jobs below this number
  atomic_size_t claimed;
  atomic_size_t sleepers;
  atomic_bool cancelled;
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
static bool do_one_job(WorkerPool *pool, Transformer *transformer, size_t limit) {
  size_t number = atomic_load(&pool->claimed);
  do {
    if (number >= limit)
      return false;
  } while (!atomic_compare_exchange_weak(&pool->claimed, &number, number + 1));
  RingSlot *slot = &pool->ring[number % RING_SIZE];
  const Job *job = &slot->job;
  for (size_t i = 0; i < job->count && !atomic_load(&pool->cancelled); i++) {
    if (i + 1 < job->count)
      structure_prefetch(job->inputs[i + 1].structure, job->inputs[i].structure);
    if (!transformer_apply(transformer, job->action, job->inputs[i].structure, &slot->events))
      break;
  }
  stopwatch_enter(&transformer->stopwatch, PHASE_NONE);
  atomic_store_explicit(&slot->done, true, memory_order_release);
  return true;
}

static void sleep_until_needed(WorkerPool *pool) {
  pthread_mutex_lock(&pool->lock);
  atomic_fetch_add(&pool->sleepers, 1);
  while (atomic_load(&pool->claimed) >= atomic_load(&pool->offered) &&
         !atomic_load(&pool->cancelled))
    pthread_cond_wait(&pool->wake, &pool->lock);
  atomic_fetch_sub(&pool->sleepers, 1);
  pthread_mutex_unlock(&pool->lock);
}

static void *work(void *data) {
  Worker *worker = data;
  WorkerPool *pool = worker->pool;
  for (size_t spins = 0; !atomic_load(&pool->cancelled);)
    if (do_one_job(pool, worker->transformer, atomic_load(&pool->offered))) {
      spins = 0;
    } else if (++spins < SPINS_BEFORE_SLEEP) {
      relax();
    } else {
      sleep_until_needed(pool);
      spins = 0;
    }
  return NULL;
}

// If the system has no more threads, those that it gave will do.
static void start_workers(WorkerPool *pool) {
  for (; pool->started < pool->wanted; pool->started++) {
    Worker *worker = &pool->workers[pool->started];
    worker->pool = pool;
    worker->transformer = transformer_new(pool->own->code, pool->own->options);
    if (pthread_create(&worker->thread, NULL, work, worker) != 0) {
      transformer_free(worker->transformer);
      pool->wanted = pool->started;
      return;
    }
  }
}

static void wake_workers(WorkerPool *pool) {
  pthread_mutex_lock(&pool->lock);
  pthread_cond_broadcast(&pool->wake);
  pthread_mutex_unlock(&pool->lock);
}

WorkerPool *worker_pool_new(Transformer *own, size_t threads) {
  WorkerPool *pool = g_new0(WorkerPool, 1);
  pool->own = own;
  pool->wanted = CLAMP(threads, 1, RING_SIZE / 2) - 1;
  pool->workers = g_new(Worker, pool->wanted);
  pthread_mutex_init(&pool->lock, NULL);
  pthread_cond_init(&pool->wake, NULL);
  return pool;
}

void worker_pool_cancel(WorkerPool *pool) {
  atomic_store(&pool->cancelled, true);
  wake_workers(pool);
}

void worker_pool_free(WorkerPool *pool, double *phase_seconds) {
  worker_pool_cancel(pool);
  for (size_t i = 0; i < pool->started; i++) {
    pthread_join(pool->workers[i].thread, NULL);
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
      phase_seconds[phase] += pool->workers[i].transformer->stopwatch.seconds[phase];
    transformer_free(pool->workers[i].transformer);
  }
  for (size_t i = 0; i < RING_SIZE; i++)
    events_clear(&pool->ring[i].events);
  pthread_cond_destroy(&pool->wake);
  pthread_mutex_destroy(&pool->lock);
  g_free(pool->workers);
  g_free(pool);
}

bool worker_pool_is_full(const WorkerPool *pool) {
  return pool->submitted - pool->collected == (pool->wanted ? RING_SIZE : 1);
}

bool worker_pool_is_idle(const WorkerPool *pool) {
  return pool->submitted == pool->collected;
}

void worker_pool_submit(WorkerPool *pool, Job job, bool shared) {
  g_assert(!worker_pool_is_full(pool));
  pool->ring[pool->submitted++ % RING_SIZE].job = job;
  if (!shared || pool->wanted == 0)
    return;
  if (pool->alone_until > 0 && clock_seconds() < pool->alone_until)
    return;
  pool->alone_until = 0;
  start_workers(pool);
  atomic_store(&pool->offered, pool->submitted);
  if (atomic_load(&pool->sleepers) > 0)
    wake_workers(pool);
}

static bool is_done(RingSlot *slot) {
  return atomic_load_explicit(&slot->done, memory_order_acquire);
}

static double processor_seconds(const WorkerPool *pool) {
  double seconds = 0;
  for (size_t i = 0; i < pool->started; i++) {
    clockid_t clock = 0;
    struct timespec time = {0};
    if (pthread_getcpuclockid(pool->workers[i].thread, &clock) == 0)
      clock_gettime(clock, &time);
    seconds += (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
  }
  return seconds;
}

static void wait_for_worker(WorkerPool *pool, RingSlot *slot) {
  stopwatch_enter(&pool->own->stopwatch, PHASE_NONE);
  for (size_t spins = 0; spins < SPINS_BEFORE_SLEEP && !is_done(slot); spins++)
    relax();
  if (is_done(slot))
    return;
  // Time in which a worker was running is a long job, and no stall.
  double began = clock_seconds() - processor_seconds(pool);
  while (!is_done(slot))
    g_usleep(20);
  double stall = clock_seconds() - processor_seconds(pool) - began;
  if (stall > STALL_SECONDS)
    pool->alone_until = clock_seconds() + ALONE_PER_STALL * stall;
}

Events *worker_pool_collect(WorkerPool *pool, Job *job) {
  g_assert(!worker_pool_is_idle(pool));
  RingSlot *slot = &pool->ring[pool->collected % RING_SIZE];
  while (!is_done(slot))
    if (!do_one_job(pool, pool->own, pool->submitted))
      wait_for_worker(pool, slot);
  *job = slot->job;
  return &slot->events;
}

void worker_pool_release(WorkerPool *pool) {
  RingSlot *slot = &pool->ring[pool->collected++ % RING_SIZE];
  events_truncate(&slot->events, 0);
  atomic_store_explicit(&slot->done, false, memory_order_relaxed);
}
