// The state here is global, since a signal handler has nowhere else to write.
#include "base/signals.h"

#include "base/files.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

enum { ECHO_MILLISECONDS = 250, SECONDS_TO_REPORT = 5 };

static atomic_llong interrupted_at; // in milliseconds, or 0
static atomic_bool defers_termination;
static atomic_int deferred_signal; // or 0

static void handle(int signal_number, void (*handler)(int)) {
  struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
  sigemptyset(&action.sa_mask);
  sigaction(signal_number, &action, NULL);
}

// Dying by the signal, rather than exiting, tells the caller what happened.
static void die_by(int signal_number) {
  files_remove_draft();
  handle(signal_number, SIG_DFL);
  raise(signal_number);
}

// One key press can arrive twice, from the terminal and from a parent that passes it on. So only
// an interrupt that comes clearly later is the second Ctrl-C.
static void on_interrupt(int signal_number) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  long long now = time.tv_sec * 1000LL + time.tv_nsec / 1000000 + 1;
  long long first = 0;
  if (!atomic_compare_exchange_strong(&interrupted_at, &first, now) &&
      now - first > ECHO_MILLISECONDS)
    die_by(signal_number);
}

static void on_alarm(G_GNUC_UNUSED int signal_number) {
  die_by(deferred_signal);
}

static void on_termination(int signal_number) {
  int first = 0;
  if (!defers_termination) {
    die_by(signal_number);
  } else if (atomic_compare_exchange_strong(&deferred_signal, &first, signal_number)) {
    handle(SIGALRM, on_alarm); // the report may be stuck in a pipe that nobody reads
    alarm(SECONDS_TO_REPORT);
  }
}

// Such as SIGHUP under nohup.
static bool is_ignored(int signal_number) {
  struct sigaction action;
  return sigaction(signal_number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

static void handle_unless_ignored(int signal_number, void (*handler)(int)) {
  if (!is_ignored(signal_number))
    handle(signal_number, handler);
}

void signals_catch(void) {
  handle(SIGINT, on_interrupt);
  handle_unless_ignored(SIGTERM, on_termination);
  handle_unless_ignored(SIGHUP, on_termination);
  handle_unless_ignored(SIGQUIT, die_by);
  handle_unless_ignored(SIGXCPU, die_by);
}

bool signals_interrupted(void) {
  return interrupted_at != 0 || signals_terminating();
}

void signals_defer_termination(bool defer) {
  defers_termination = defer;
}

bool signals_terminating(void) {
  return deferred_signal != 0;
}

void signals_finish(void) {
  if (signals_terminating())
    die_by(deferred_signal);
}
