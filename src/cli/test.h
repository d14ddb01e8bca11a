// `tvla3 test`: what its driver and its two ways of testing a claim share.
#pragma once

#include "cli/check.h"
#include "run/pair.h"

typedef struct TestOptions {
  const char *run;    // the calls to replay, or NULL to generate tests
  const char *oracle; // "crash", "output", or NULL for both
  const char *claim;  // only claims of this subtype, or NULL
  size_t threads;
  size_t seed;
  size_t depth; // for this and the rest, 0 is the default
  size_t runs;
  size_t length;
  size_t thread_calls;
  size_t prefix;
  bool stats;
} TestOptions;

static inline Oracle test_oracles(const TestOptions *options) {
  if (!options->oracle)
    return ORACLE_BOTH;
  return strcmp(options->oracle, "crash") == 0 ? ORACLE_CRASH : ORACLE_OUTPUT;
}

// Generated tests.
Verdict test_generated(const TestOptions *options, const SubtypeProblem *problem, Report *report);

// The calls of `--run`.
Verdict test_given(const TestOptions *options, const SubtypeProblem *problem, Report *report);

// A %preserve claim, for which `--run` lists free choices.
Verdict test_preserve(const TestOptions *options, const Program *program, const Claim *claim,
                      Report *report);
bool test_preserve_reads(const char *run, Sources *sources);
