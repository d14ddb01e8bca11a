// Finite differencing: derives the updates of instrumentation predicates from their definitions
// (Reps, Sagiv and Loginov, "Finite differencing of logical formulas for static analysis", TOPLAS
// 2010).
#pragma once

#include "base/diagnostics.h"
#include "engine/analysis.h"

// TVLA's properties, less the prefix "tvla.differencing.", with their defaults.
typedef struct DifferencingOptions {
  bool enabled;         // difference [true]
  bool missing_updates; // differenceIdForms [true]: derive those that an action leaves out
  bool written_updates; // differenceNonIdForms [false]: treat written ones as `auto`
  bool warn_non_unit;   // warnAboutNonUnitChanges [true]
  bool cycle_messages;  // messageForCloseCycle [true]
  // [false] Set this when a verdict rests on the analysis. Every action that could close a cycle in
  // an `acyclic` predicate then gets a message, even where TVLA would trust the declaration.
  bool verify_acyclic;
} DifferencingOptions;

DifferencingOptions differencing_options_default(void);

// Completes every action of the analysis with derived updates and with the messages that guard
// `acyclic`. Call it once, after the last action is added. Returns false if it reported an error.
bool derive_updates(Analysis *analysis, const DifferencingOptions *options,
                    Diagnostics *diagnostics);
