// The parent forks a child for each task, collects its messages from a pipe, and polices it.
#include "cli/isolate.h"

#include "base/files.h"
#include "base/signals.h"
#include "base/ticker.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

typedef struct MessageHeader {
  int64_t kind;
  size_t length; // of the bytes that follow
} MessageHeader;

enum { MESSAGE_MORE_TIME = -1 };

struct TaskChannel {
  int pipe;
  GMutex lock;
};

typedef struct Child {
  pid_t pid; // 0 before it starts and after it ends
  int pipe;
  Supervision supervision;
  GString *unread; // the start of a message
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

// ---- In the child

static void send_message(TaskChannel *channel, int kind, const void *bytes, size_t length) {
  const MessageHeader header = {kind, length};
  g_mutex_lock(&channel->lock);
  if (!files_write_all(channel->pipe, (const char *)&header, sizeof header) ||
      !files_write_all(channel->pipe, bytes, length))
    _exit(EXIT_FAILURE);
  g_mutex_unlock(&channel->lock);
}

void task_send(TaskChannel *channel, int kind, const GString *bytes) {
  g_assert(kind >= 0);
  send_message(channel, kind, bytes->str, bytes->len);
}

void task_ask_for_time(TaskChannel *channel, double seconds) {
  send_message(channel, MESSAGE_MORE_TIME, &seconds, sizeof seconds);
}

G_GNUC_NORETURN static void live_as_child(const Isolation *isolation, size_t task, int pipe) {
  signals_defer_termination(false); // it is the parent that reports
  TaskChannel channel = {.pipe = pipe};
  g_mutex_init(&channel.lock);
  isolation->run(isolation->context, task, &channel);
  exit(EXIT_SUCCESS);
}

static void die_with_parent(pid_t parent) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  if (getppid() != parent)
    _exit(EXIT_FAILURE);
}

// ---- In the parent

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
  pool->children[task] = (Child){.pid = pid,
                                 .pipe = ends[0],
                                 .supervision = supervision_start(pool->isolation->limits),
                                 .unread = g_string_new(NULL)};
  pool->running++;
  return true;
}

static void start_more(ProcessPool *pool) {
  const Isolation *isolation = pool->isolation;
  for (; pool->started < isolation->task_count && pool->running < isolation->workers;
       pool->started++) {
    Child *child = &pool->children[pool->started];
    if (signals_interrupted())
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
  ending->seconds = supervision_seconds(&child->supervision);
  if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SUCCESS)
    ending->exhaustion = EXHAUSTED_NOTHING; // it was faster than the kill
  else if (WIFSIGNALED(status) && (WTERMSIG(status) == SIGINT || signals_terminating()))
    ending->exhaustion = EXHAUSTED_INTERRUPT;
  else if (ending->exhaustion == EXHAUSTED_NOTHING) {
    ending->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    ending->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    ending->failure = ending->signal ? g_strsignal(ending->signal) : "Abnormal exit";
  }
  g_string_free(g_steal_pointer(&child->unread), TRUE);
  child->pid = 0;
  child->ended = true;
  pool->running--;
}

// Returns false if the first message is not yet whole.
static bool deliver_message(const ProcessPool *pool, Child *child) {
  MessageHeader header;
  if (child->unread->len < sizeof header)
    return false;
  memcpy(&header, child->unread->str, sizeof header);
  if (child->unread->len - sizeof header < header.length)
    return false;
  g_autoptr(GString) bytes =
      g_string_new_len(child->unread->str + sizeof header, (gssize)header.length);
  g_string_erase(child->unread, 0, (gssize)(sizeof header + header.length));
  if (header.kind == MESSAGE_MORE_TIME)
    memcpy(&child->supervision.extra_seconds, bytes->str, sizeof(double));
  else
    pool->isolation->receive(pool->isolation->context, (size_t)(child - pool->children),
                             (int)header.kind, bytes);
  return true;
}

static void receive(ProcessPool *pool, Child *child) {
  char piece[65536];
  ssize_t length = read(child->pipe, piece, sizeof piece);
  if (length > 0) {
    g_string_append_len(child->unread, piece, length);
    while (deliver_message(pool, child))
      continue;
  } else if (length == 0 || errno != EINTR) {
    reap(pool, child);
  }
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
  if (count == 0 || poll(pipes, count, TICK_MILLISECONDS) <= 0)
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

static void supervise(Child *child, size_t bytes) {
  if (signals_interrupted() && !child->supervision.interrupted)
    kill(child->pid, SIGINT);
  Exhaustion exhaustion = supervision_check(&child->supervision, bytes);
  if (exhaustion != EXHAUSTED_NOTHING)
    stop(child, exhaustion);
}

static void patrol(ProcessPool *pool) {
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
    supervise(child, bytes);
  }
  if (largest && pool->running > 1 && total_bytes > pool->total_bytes)
    stop(largest, EXHAUSTED_MEMORY);
}

static void hand_over(ProcessPool *pool) {
  for (; pool->finished < pool->started && pool->children[pool->finished].ended; pool->finished++) {
    Child *child = &pool->children[pool->finished];
    pool->isolation->finish(pool->isolation->context, pool->finished, &child->ending);
  }
}

void isolation_run(const Isolation *isolation) {
  g_autofree Child *children = g_new0(Child, isolation->task_count);
  ProcessPool pool = {.isolation = isolation,
                      .children = children,
                      .total_bytes = MAX(budget_default_bytes(), isolation->limits.bytes)};
  signal(SIGCHLD, SIG_DFL); // if it were ignored, the children's exit status would be lost
  while (pool.finished < isolation->task_count) {
    start_more(&pool);
    wait_for_output(&pool);
    patrol(&pool);
    hand_over(&pool);
  }
}
