// The parent forks a child for each task, collects its output from a pipe, and polices it.
#include "cli/isolate.h"

#include "base/files.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { PATROL_MILLISECONDS = 20, SECONDS_TO_OBEY_INTERRUPT = 5 };

typedef struct Child {
  pid_t pid; // 0 before it starts and after it ends
  int pipe;
  gint64 started;
  gint64 interrupted; // when it was told, or 0
  GString *output;
  bool ended;
  TaskEnding ending;
} Child;

typedef struct ProcessPool {
  const Isolation *isolation;
  Child *children; // by task
  size_t started;
  size_t finished; // those before it have been handed over
  size_t running;
  size_t total_bytes; // for all children together
} ProcessPool;

static double seconds_since(gint64 moment) {
  return (double)(g_get_monotonic_time() - moment) / G_USEC_PER_SEC;
}

G_GNUC_NORETURN static void live_as_child(const Isolation *isolation, size_t task, int pipe) {
  GString *output = isolation->run(isolation->context, task);
  bool sent = files_write_all(pipe, output->str, output->len);
  g_string_free(output, TRUE);
  exit(sent && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

static void die_with_parent(pid_t parent) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  if (getppid() != parent)
    _exit(EXIT_FAILURE);
}

// Returns false, with errno set, if the system has no pipe or process to spare.
static bool start(ProcessPool *pool, size_t task) {
  int ends[2];
  if (pipe(ends) != 0)
    return false;
  fflush(NULL); // or the child would print the parent's buffers again
  pid_t parent = getpid();
  pid_t pid = fork();
  if (pid == 0) {
    die_with_parent(parent);
    close(ends[0]);
    live_as_child(pool->isolation, task, ends[1]);
  }
  int failure = errno;
  close(ends[1]);
  if (pid < 0) {
    close(ends[0]);
    errno = failure;
    return false;
  }
  pool->children[task] = (Child){
      .pid = pid, .pipe = ends[0], .started = g_get_monotonic_time(), .output = g_string_new(NULL)};
  pool->running++;
  return true;
}

static void start_more(ProcessPool *pool) {
  const Isolation *isolation = pool->isolation;
  for (; pool->started < isolation->task_count && pool->running < isolation->workers;
       pool->started++) {
    Child *child = &pool->children[pool->started];
    if (budget_interrupted())
      *child = (Child){.ended = true, .ending.exhaustion = EXHAUSTED_INTERRUPT};
    else if (start(pool, pool->started))
      continue;
    else if (pool->running > 0)
      return; // try again when one of them has ended
    else
      *child = (Child){.ended = true, .ending.failure = g_strerror(errno)};
  }
}

static void reap(ProcessPool *pool, Child *child) {
  close(child->pipe);
  int status = 0;
  while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
    continue;
  TaskEnding *ending = &child->ending;
  ending->seconds = seconds_since(child->started);
  if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SUCCESS)
    ending->output = child->output;
  else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGINT)
    ending->exhaustion = EXHAUSTED_INTERRUPT;
  else
    ending->failure = WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "Abnormal exit";
  child->pid = 0;
  child->ended = true;
  pool->running--;
}

static void receive(ProcessPool *pool, Child *child) {
  char piece[16384];
  ssize_t length = read(child->pipe, piece, sizeof piece);
  if (length > 0)
    g_string_append_len(child->output, piece, length);
  else if (length == 0 || errno != EINTR)
    reap(pool, child);
}

static void wait_for_output(ProcessPool *pool) {
  g_autofree struct pollfd *pipes = g_new0(struct pollfd, pool->running);
  g_autofree Child **owners = g_new(Child *, pool->running);
  size_t count = 0;
  for (size_t task = pool->finished; task < pool->started; task++) {
    if (pool->children[task].pid) {
      owners[count] = &pool->children[task];
      pipes[count++] = (struct pollfd){.fd = pool->children[task].pipe, .events = POLLIN};
    }
  }
  if (count == 0 || poll(pipes, count, PATROL_MILLISECONDS) <= 0)
    return;
  for (size_t i = 0; i < count; i++)
    if (pipes[i].revents)
      receive(pool, owners[i]);
}

static void stop(Child *child, Exhaustion exhaustion) {
  if (child->ending.exhaustion == EXHAUSTED_NOTHING)
    child->ending.exhaustion = exhaustion;
  kill(child->pid, SIGKILL);
}

static void pass_on_interrupt(Child *child) {
  if (!child->interrupted) {
    child->interrupted = g_get_monotonic_time();
    kill(child->pid, SIGINT);
  } else if (seconds_since(child->interrupted) > SECONDS_TO_OBEY_INTERRUPT) {
    stop(child, EXHAUSTED_INTERRUPT);
  }
}

static void patrol(ProcessPool *pool) {
  const Isolation *isolation = pool->isolation;
  Child *largest = NULL;
  size_t largest_bytes = 0;
  size_t total_bytes = 0;
  for (size_t task = pool->finished; task < pool->started; task++) {
    Child *child = &pool->children[task];
    if (!child->pid)
      continue;
    size_t bytes = budget_process_bytes(child->pid);
    total_bytes += bytes;
    if (bytes > largest_bytes) {
      largest = child;
      largest_bytes = bytes;
    }
    if (isolation->seconds > 0 && seconds_since(child->started) > isolation->seconds)
      stop(child, EXHAUSTED_TIME);
    else if (isolation->bytes > 0 && bytes > isolation->bytes)
      stop(child, EXHAUSTED_MEMORY);
    else if (budget_interrupted())
      pass_on_interrupt(child);
  }
  if (largest && pool->running > 1 && total_bytes > pool->total_bytes)
    stop(largest, EXHAUSTED_MEMORY);
}

static void hand_over(ProcessPool *pool) {
  for (; pool->finished < pool->started && pool->children[pool->finished].ended; pool->finished++) {
    Child *child = &pool->children[pool->finished];
    pool->isolation->finish(pool->isolation->context, pool->finished, &child->ending);
    if (child->output)
      g_string_free(child->output, TRUE);
  }
}

void isolation_run(const Isolation *isolation) {
  g_autofree Child *children = g_new0(Child, isolation->task_count);
  ProcessPool pool = {.isolation = isolation,
                      .children = children,
                      .total_bytes = MAX(budget_default_bytes(), isolation->bytes)};
  signal(SIGCHLD, SIG_DFL); // if it were ignored, the children's exit status would be lost
  while (pool.finished < isolation->task_count) {
    start_more(&pool);
    wait_for_output(&pool);
    patrol(&pool);
    hand_over(&pool);
  }
}
