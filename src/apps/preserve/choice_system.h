// Both versions of a program as a System. A move is a Choice, and a run goes on for as long as the
// traces agree.
#pragma once

#include "apps/preserve/choices.h"
#include "apps/preserve/trace_search.h"
#include "search/sampler.h"

typedef struct ChoiceSystem {
  System system; // its state is a Lockstep
  TraceSearch *result;
  // The statements that one run may take. With 0 there is no limit, and a run pauses after a long
  // stretch without a choice, so that one that crosses the boundary for ever closes a cycle too.
  uint64_t step_limit;
  Stop stop;                 // after the last move
  GArray *difference;        // Choice: a run on which the traces differ, or NULL
  uint64_t difference_steps; // that it takes
  GArray *sample;            // Choice: a run that shows a typical trace, or NULL
  bool sample_ends;
  uint64_t work;
  Lockstep *initial;
  Collector *collector;
  Sampler sampler;
  GHashTable *biases; // Statement -> ChoiceBias
  size_t steadiness;  // a bias lasts for about this many of its choices
  // Of the unaffected side, in the version before:
  GHashTable *calls; // the call Statements that some run has made
  GPtrArray *halted; // Function: those in progress when some run halted
} ChoiceSystem;

// It notes in `result` how its runs stop.
void choice_system_init(ChoiceSystem *choices, TraceSearch *result, uint32_t seed, Budget *budget);
void choice_system_clear(ChoiceSystem *choices);

// Shows the comparisons of both versions to a steerer, or to none.
void choice_system_watch(ChoiceSystem *choices, Steerer *steerer);
