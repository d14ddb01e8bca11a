// A concurrent test: `add(d1); { add(d2) || remove(); remove() }; size()`.
//
// The calls before the braces run first, then the threads at the same time, then the rest.
#pragma once

#include "base/diagnostics.h"
#include "run/sequence.h"

enum { SCENARIO_MAX_THREADS = 4, SCENARIO_MAX_CALLS = 4 }; // the latter in each thread

typedef struct Scenario {
  GArray *prefix; // Call, a constructor first
  size_t thread_count;
  GArray *threads[SCENARIO_MAX_THREADS]; // Call
  GArray *suffix;                        // Call
} Scenario;

Scenario *scenario_new(void);
Scenario *scenario_copy(const Scenario *scenario);
void scenario_free(Scenario *scenario);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scenario, scenario_free)

// Whether a thread, or the suffix, may call it: Super has it too, and it takes no node, since
// another thread might take that node out of the structure first.
bool scenario_allows(const Operation *operation);

void scenario_format(const Subject *subject, const Scenario *scenario, GString *out);

// Without braces, all calls are the prefix and there is no thread. The prefix starts with a
// constructor only if the text does. Returns NULL after a located error.
Scenario *scenario_parse(const Subject *subject, const Source *source, Diagnostics *diagnostics);
