// Watches the clock, the memory of the whole process, and Ctrl-C.
#include "base/budget.h"

#include "base/cgroup.h"
#include "base/signals.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

// Asking for the memory in use takes system calls, so it is done only this often.
enum { MEMORY_PERIOD_MICROSECONDS = 5000 };

struct Budget {
  gint64 deadline; // on the monotonic clock
  size_t resident_limit;
  size_t address_limit;
  size_t data_limit;
  _Atomic gint64 next_memory_check;
  _Atomic Exhaustion exhaustion;
};

// Reads up to `count` numbers from the first line of a file; returns how many there were.
static size_t read_numbers(const char *path, size_t *numbers, size_t count) {
  FILE *file = fopen(path, "re");
  if (!file)
    return 0;
  char line[256];
  char *next = fgets(line, sizeof line, file);
  fclose(file);
  size_t found = 0;
  while (next && found < count && g_ascii_isdigit(*next)) {
    numbers[found++] = strtoull(next, &next, 10);
    next += *next == ' ';
  }
  return found;
}

static size_t machine_memory(void) {
  long pages = sysconf(_SC_PHYS_PAGES);
  size_t installed = pages > 0 ? (size_t)pages * (size_t)sysconf(_SC_PAGESIZE) : SIZE_MAX;
  size_t allowed = cgroup_memory_limit("/");
  return MIN(installed, allowed);
}

// Leaves room for a table to double, and for the report.
static size_t most_of(size_t bytes) {
  return bytes / 4 * 3;
}

static size_t process_limit(int resource) {
  struct rlimit limit;
  bool limited = getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  return limited ? most_of(limit.rlim_cur) : SIZE_MAX;
}

// Reading the limits takes as long as a small analysis, so it is done once.
size_t budget_default_bytes(void) {
  static atomic_size_t bytes;
  if (!bytes)
    bytes = most_of(machine_memory());
  return bytes;
}

Budget *budget_new(double seconds, size_t bytes) {
  Budget *budget = g_new0(Budget, 1);
  gint64 now = g_get_monotonic_time();
  bool timed = seconds > 0 && seconds < 1e12;
  budget->deadline = timed ? now + (gint64)(seconds * G_USEC_PER_SEC) : G_MAXINT64;
  budget->resident_limit = bytes ? bytes : budget_default_bytes();
  budget->address_limit = process_limit(RLIMIT_AS);
  budget->data_limit = process_limit(RLIMIT_DATA);
  atomic_init(&budget->next_memory_check, now);
  atomic_init(&budget->exhaustion, EXHAUSTED_NOTHING);
  return budget;
}

void budget_free(Budget *budget) {
  g_free(budget);
}

typedef struct MemoryUse {
  size_t addresses;
  size_t resident;
  size_t data;
} MemoryUse;

// In bytes; all zero where the system does not tell.
static MemoryUse memory_use(const char *statm) {
  size_t pages[6] = {0};
  read_numbers(statm, pages, G_N_ELEMENTS(pages));
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  return (MemoryUse){
      .addresses = pages[0] * page, .resident = pages[1] * page, .data = pages[5] * page};
}

size_t budget_process_bytes(pid_t process) {
  g_autofree char *statm = g_strdup_printf("/proc/%ld/statm", (long)process);
  return memory_use(statm).resident;
}

static bool memory_is_spent(const Budget *budget) {
  MemoryUse use = memory_use("/proc/self/statm");
  return use.resident > budget->resident_limit || use.addresses > budget->address_limit ||
         use.data > budget->data_limit;
}

static Exhaustion measure(Budget *budget) {
  if (signals_interrupted())
    return EXHAUSTED_INTERRUPT;
  gint64 now = g_get_monotonic_time();
  if (now >= budget->deadline)
    return EXHAUSTED_TIME;
  if (now < atomic_load(&budget->next_memory_check))
    return EXHAUSTED_NOTHING;
  atomic_store(&budget->next_memory_check, now + MEMORY_PERIOD_MICROSECONDS);
  return memory_is_spent(budget) ? EXHAUSTED_MEMORY : EXHAUSTED_NOTHING;
}

Exhaustion budget_check(Budget *budget) {
  if (!budget)
    return EXHAUSTED_NOTHING;
  Exhaustion known = atomic_load(&budget->exhaustion);
  if (known != EXHAUSTED_NOTHING)
    return known;
  Exhaustion found = measure(budget);
  if (found == EXHAUSTED_NOTHING)
    return found;
  // The first cause wins, should two threads find different ones.
  return atomic_compare_exchange_strong(&budget->exhaustion, &known, found) ? found : known;
}

const char *exhaustion_describe(Exhaustion exhaustion) {
  static const char *const descriptions[] = {
      [EXHAUSTED_NOTHING] = "no limit",
      [EXHAUSTED_TIME] = "the time limit",
      [EXHAUSTED_MEMORY] = "the memory limit",
      [EXHAUSTED_INTERRUPT] = "an interrupt",
  };
  return descriptions[exhaustion];
}
