// The figure sets that can be made of a finished analysis, be it classic or the proof of a claim.
#pragma once

#include "engine/fixpoint.h"
#include "figure/figure_set.h"
#include "figure/reading.h"

typedef struct AnalysisView {
  const Analysis *analysis;
  const Fixpoint *fixpoint;
  // At most one of these, and neither for a classic analysis.
  const Proof *proof;
  const SafetyProof *program;
  Selection selection;
  bool merges;           // structures that look alike share a panel
  size_t most_per_label; // structures that are looked at; the others count as omitted
} AnalysisView;

AnalysisView analysis_view_of_analysis(const Fixpoint *fixpoint, Selection selection);
// The proof must have a fixpoint.
AnalysisView analysis_view_of_proof(const Proof *proof, Selection selection);
AnalysisView analysis_view_of_program(const SafetyProof *proof, Selection selection);

static inline bool analysis_view_is_classic(const AnalysisView *view) {
  return view->proof == NULL && view->program == NULL;
}

Reading *analysis_view_reading(const AnalysisView *view, size_t label);
// Says where a location is: by its name, or by method and source lines. The caller frees it.
char *analysis_view_title(const AnalysisView *view, size_t label);

// A source line that starts to run at a location.
typedef struct LineStart {
  Location location;
  size_t side; // 0 in a classic analysis
  size_t label;
} LineStart;

// All of them, by location. In a whole program only the places where paths meet have names for
// their variables, so a line starts at the last of those before it.
GArray *analysis_view_line_starts(const AnalysisView *view);

// Each of these returns an array of labels (size_t).
GArray *line_start_labels(const GArray *starts);
GArray *analysis_view_labels_named(const AnalysisView *view, const char *pattern);
// The heads of loops. In a proof, those of one method, or its start and end if it has no loop.
GArray *analysis_view_loop_heads(const AnalysisView *view, const char *method);
GArray *analysis_view_printed_labels(const AnalysisView *view);
// Where to look first: the invariant between calls; the loop heads of a whole program, or else its
// ends; the locations that a classic analysis asks to have printed; or else its entry and its
// exits.
GArray *analysis_view_main_labels(const AnalysisView *view);

FigureSet *figures_at_labels(const AnalysisView *view, const GArray *labels);
// The structures on which messages fired, or that an update left in breach of a constraint.
FigureSet *figures_of_alarms(const AnalysisView *view);
FigureSet *figures_of_flow(const AnalysisView *view);

// stage_figure_set.c

// The edges (const Edge) that run a source line: from its starts until the line is done.
GPtrArray *analysis_view_edges_of_line(const AnalysisView *view, const GArray *starts);

// One of the edges applied to one structure, stage by stage. `number` counts from 1 through the
// structures at the edges' sources; 0 picks the most instructive. NULL if there is no such
// structure.
typedef struct Stepper Stepper;
FigureSet *figures_of_stages(const AnalysisView *view, Stepper *stepper, const GPtrArray *edges,
                             size_t number);
