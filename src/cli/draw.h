// What the files of `tvla3 draw` share. One for each kind of input chooses the figures, and
// draw_output.c writes them.
#pragma once

#include "base/verdict.h"
#include "cli/hard_limits.h"
#include "cli/input.h"
#include "figure/analysis_view.h"
#include "figure/figure_set.h"
#include "figure/reading.h"

typedef struct DrawSettings {
  const char *output;
  const char *format;

  const char *const *at;
  const char *const *lines;
  const char *const *methods;
  const char *run;
  const char *step;
  bool invariant;
  bool counterexample;
  bool initial;
  bool cfg;
  size_t structure; // 0: all
  size_t limit;     // 0: the default

  const char *claim;
  const char *encoding;
  const char *const *properties;

  Selection selection;
  const char *palette;
  const char *layout;
  bool no_legend;
  bool no_captions;
} DrawSettings;

typedef struct Drawing {
  const Invocation *invocation;
  const DrawSettings *settings;
  Input *input;
  Budget *budget;
  Watchdog *watchdog;
  const char *method; // the one whose loops or flow are drawn, or NULL
  bool to_folder;
  size_t limit;       // of panels
  const char *choice; // the option that says what to draw, or NULL
  bool incomplete;    // a limit cut the work short
} Drawing;

// Each returns NULL after printing an error.
FigureSet *draw_structures(Drawing *drawing);
FigureSet *draw_classic(Drawing *drawing);
FigureSet *draw_paired(Drawing *drawing);
FigureSet *draw_program(Drawing *drawing);

// The figures of a proof of a whole program, complete or not.
FigureSet *draw_program_proof(Drawing *drawing, const SafetyProof *proof);

// The figures of a classic analysis or of a proof that the options ask for.
FigureSet *draw_analysis_view(Drawing *drawing, AnalysisView *view);

// Prints an error about something that is not there, with the nearest of the names that are.
// Returns NULL, to be the figure set.
FigureSet *draw_no_such(const Drawing *drawing, const char *what, const char *name,
                        const GPtrArray *names);
// Warns of each --show or --hide that matches none of the names.
void draw_check_selection(const Drawing *drawing, const GPtrArray *names);
void append_predicate_names(const Vocabulary *vocabulary, GPtrArray *names);

// Each returns false after printing an error.
bool draw_check_output(Drawing *drawing);
bool draw_write(Drawing *drawing, const FigureSet *figures);
