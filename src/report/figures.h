// What `check` keeps of one claim for --dot and --html: the structures behind its verdict.
//
// The figures copy what they need, so they may outlive the proof and the sources. Those of
// different claims may be filled by different threads. The functions that add accept NULL.
#pragma once

#include "base/verdict.h"
#include "figure/figure_set.h"
#include "prove/safety/safety_prover.h"
#include "run/failure.h"
#include "run/replay.h"

// A stretch of a source file, shown in the left or the right pane.
typedef struct SourceListing {
  size_t pane;
  char *title;
  char *text;
  uint32_t first_line;
  uint32_t last_line;
  const Source *source; // only to compare with: it may have been freed
} SourceListing;

// What a click on a line shows.
typedef struct LineView {
  size_t listing;
  uint32_t line;
  bool blamed;           // a message fired here, or the two sides parted
  FigureSet *structures; // or NULL
  FigureSet *stages;     // or NULL
} LineView;

typedef struct ClaimFigures {
  bool explorable;
  char *file;
  char *name;
  Verdict verdict;
  char *text;
  GPtrArray *views;    // FigureSet, each with a title; the first is the evidence for the verdict
  GPtrArray *listings; // SourceListing
  GPtrArray *lines;    // LineView
} ClaimFigures;

// With `explorable` it keeps the structures of every source line, as a report needs them.
ClaimFigures *claim_figures_new(bool explorable);
void claim_figures_free(ClaimFigures *figures);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClaimFigures, claim_figures_free)

void claim_figures_add_analysis(ClaimFigures *figures, const Fixpoint *fixpoint);
// Complete or not.
void claim_figures_add_proof(ClaimFigures *figures, const Proof *proof);
void claim_figures_add_counterexample(ClaimFigures *figures, const Replay *replay);
// The same two for a whole program.
void claim_figures_add_program_proof(ClaimFigures *figures, const SafetyProof *proof);
void claim_figures_add_failure(ClaimFigures *figures, const ProgramFailure *failure);
// The sources of the classes that the claim compares.
void claim_figures_add_claim(ClaimFigures *figures, const Claim *claim);

// Moves the figures of the proofs and runs that were added into one figure set, which may be empty.
FigureSet *claim_figures_take(ClaimFigures *figures);

// `text` is what `check` printed about the claim. A report shows `source` if nothing was added.
void claim_figures_conclude(ClaimFigures *figures, const Source *source, const char *name,
                            Verdict verdict, const char *text);

// Each appends a whole file for an array of concluded ClaimFigures. One thread at a time.
void claim_figures_format_dot(const GPtrArray *claims, GString *out);
void claim_figures_format_html(const GPtrArray *claims, GString *out);
