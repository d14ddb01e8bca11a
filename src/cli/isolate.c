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

typedef struct Nursery {
  const Isolation *isolation;
  Child *children; // by task
  size_t started;
  size_t finished; // those before it have been handed over
  size_t running;
  size_t total_bytes; // for all children together
} Nursery;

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
static bool start(Nursery *nursery, size_t task) {
  int ends[2];
  if (pipe(ends) != 0)
    return false;
  fflush(NULL); // or the child would print the parent's buffers again
  pid_t parent = getpid();
  pid_t pid = fork();
  if (pid == 0) {
    die_with_parent(parent);
    close(ends[0]);
    live_as_child(nursery->isolation, task, ends[1]);
  }
  int failure = errno;
  close(ends[1]);
  if (pid < 0) {
    close(ends[0]);
    errno = failure;
    return false;
  }
  nursery->children[task] = (Child){
      .pid = pid, .pipe = ends[0], .started = g_get_monotonic_time(), .output = g_string_new(NULL)};
  nursery->running++;
  return true;
}

static void start_more(Nursery *nursery) {
  const Isolation *isolation = nursery->isolation;
  for (; nursery->started < isolation->task_count && nursery->running < isolation->workers;
       nursery->started++) {
    Child *child = &nursery->children[nursery->started];
    if (budget_interrupted())
      *child = (Child){.ended = true, .ending.exhaustion = EXHAUSTED_INTERRUPT};
    else if (start(nursery, nursery->started))
      continue;
    else if (nursery->running > 0)
      return; // try again when one of them has ended
    else
      *child = (Child){.ended = true, .ending.failure = g_strerror(errno)};
  }
}

static void reap(Nursery *nursery, Child *child) {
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
  nursery->running--;
}

static void receive(Nursery *nursery, Child *child) {
  char piece[16384];
  ssize_t length = read(child->pipe, piece, sizeof piece);
  if (length > 0)
    g_string_append_len(child->output, piece, length);
  else if (length == 0 || errno != EINTR)
    reap(nursery, child);
}

static void wait_for_output(Nursery *nursery) {
  g_autofree struct pollfd *pipes = g_new0(struct pollfd, nursery->running);
  g_autofree Child **owners = g_new(Child *, nursery->running);
  size_t count = 0;
  for (size_t task = nursery->finished; task < nursery->started; task++) {
    if (nursery->children[task].pid) {
      owners[count] = &nursery->children[task];
      pipes[count++] = (struct pollfd){.fd = nursery->children[task].pipe, .events = POLLIN};
    }
  }
  if (count == 0 || poll(pipes, count, PATROL_MILLISECONDS) <= 0)
    return;
  for (size_t i = 0; i < count; i++)
    if (pipes[i].revents)
      receive(nursery, owners[i]);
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

static void patrol(Nursery *nursery) {
  const Isolation *isolation = nursery->isolation;
  Child *largest = NULL;
  size_t largest_bytes = 0;
  size_t total_bytes = 0;
  for (size_t task = nursery->finished; task < nursery->started; task++) {
    Child *child = &nursery->children[task];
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
  if (largest && nursery->running > 1 && total_bytes > nursery->total_bytes)
    stop(largest, EXHAUSTED_MEMORY);
}

static void hand_over(Nursery *nursery) {
  for (; nursery->finished < nursery->started && nursery->children[nursery->finished].ended;
       nursery->finished++) {
    Child *child = &nursery->children[nursery->finished];
    nursery->isolation->finish(nursery->isolation->context, nursery->finished, &child->ending);
    if (child->output)
      g_string_free(child->output, TRUE);
  }
}

void isolation_run(const Isolation *isolation) {
  g_autofree Child *children = g_new0(Child, isolation->task_count);
  Nursery nursery = {.isolation = isolation,
                     .children = children,
                     .total_bytes = MAX(budget_default_bytes(), isolation->bytes)};
  signal(SIGCHLD, SIG_DFL); // if it were ignored, the children's exit status would be lost
  while (nursery.finished < isolation->task_count) {
    start_more(&nursery);
    wait_for_output(&nursery);
    patrol(&nursery);
    hand_over(&nursery);
  }
}
