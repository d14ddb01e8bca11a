// Loads a classic analysis: a TVP program and the TVS structures that it starts from.
//
// tvs.h reads and writes structures on their own, and configuration.h turns TVLA's property files
// into LoadOptions.
#pragma once

#include "engine/analysis.h"
#include "tvp/derive/differencing.h"
#include "tvp/preprocessor/preprocess.h"

typedef struct LoadOptions {
  Settings settings;
  DifferencingOptions differencing;
  bool automatic_constraints; // [true] false is -noautomatic
  bool backward;              // [false] reverses every edge
  bool check_graph;           // [true] warns of unreachable locations and of misspelt labels
} LoadOptions;

LoadOptions load_options_default(void);

// The analysis has its generated constraints and updates, and is ready to run. It refers to the
// sources, but not to the preprocessed texts. Without an `input` it has no initial structure.
// `options` may be NULL. Returns NULL after reporting at least one error.
Analysis *classic_load(const Preprocessed *program, const Preprocessed *input,
                       const LoadOptions *options, Diagnostics *diagnostics);

// The last steps of that, for an analysis that has its graph. Returns false after an error.
bool classic_complete(Analysis *analysis, const Preprocessed *input, const LoadOptions *options,
                      Diagnostics *diagnostics);

// Loads texts in memory, which are added to `sources` as STEM.tvp and STEM.tvs. `input` and
// both options may be NULL.
Analysis *classic_load_text(Sources *sources, const char *stem, const char *program,
                            const char *input, const PreprocessOptions *preprocess_options,
                            const LoadOptions *options, Diagnostics *diagnostics);

// What the names in a formula mean.
typedef struct FormulaScope {
  Vocabulary *vocabulary;
  // Returns the index of a predicate, which it may declare first, or NO_PREDICATE after reporting
  // an error. The caller checks the arity. If NULL, names are looked up in the vocabulary.
  size_t (*resolve)(const char *name, size_t arity, Location location, void *data);
  void *data;
  const Variable *variables; // those that may occur free
  size_t variable_count;
} FormulaScope;

// Reads the bytes from `start` up to `end` as one formula. Returns NULL after an error.
const Formula *classic_read_formula(const Preprocessed *text, size_t start, size_t end,
                                    const FormulaScope *scope, Diagnostics *diagnostics);
