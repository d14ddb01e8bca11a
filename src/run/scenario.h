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

// Whether a thread may call it, or the suffix: Super has it too, it leaves the object alive, and in
// the suffix it takes no node.
bool scenario_allows(const Operation *operation, bool in_suffix);

void scenario_format(const SubtypeProblem *problem, const Scenario *scenario, GString *out);

// Without braces, all calls are the prefix and there is no thread. The prefix starts with a
// constructor only if the text does. Returns NULL after a located error.
Scenario *scenario_parse(const SubtypeProblem *problem, const Source *source,
                         Diagnostics *diagnostics);
