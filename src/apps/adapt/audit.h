// Judges the text of an adapter as `tvla3 check` would, trusting nothing of how it was found.
#pragma once

#include "apps/adapt/adapt.h"
#include "apps/adapt/script.h"
#include "decide/decide.h"

typedef struct Audit {
  Verdict verdict;
  TerminationStatus termination;
  char *lines;            // if proved: what the proof found, to go into the claim
  GArray *counterexample; // a script for AdaptTask.goals, or NULL
  char *reason;           // unless proved
  size_t culprit;         // the goal at which the proof or the counterexample fails, or NO_INDEX
} Audit;

// Only the goals for which `included` is set are called.
Audit audit_adapter(const AdaptTask *task, const char *text, const bool *included,
                    Searches searches, const AdaptOptions *options);

void audit_clear(Audit *audit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Audit, audit_clear)
