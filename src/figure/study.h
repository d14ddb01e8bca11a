// The albums that can be made of a finished analysis, be it classic or the proof of a claim.
#pragma once

#include "engine/fixpoint.h"
#include "figure/album.h"
#include "figure/reading.h"

typedef struct Study {
  const Analysis *analysis;
  const Fixpoint *fixpoint;
  const Proof *proof; // NULL for a classic analysis
  Selection selection;
  bool merges;           // structures that look alike share a panel
  size_t most_per_label; // structures that are looked at; the others count as omitted
} Study;

Study study_of_analysis(const Fixpoint *fixpoint, Selection selection);
// The proof must have a fixpoint.
Study study_of_proof(const Proof *proof, Selection selection);

Reading *study_reading(const Study *study, size_t label);
// Says where a location is: by its name, or by method and source lines. The caller frees it.
char *study_title(const Study *study, size_t label);

// A source line that starts to run at a location.
typedef struct LineStart {
  Location location;
  size_t side; // 0 in a classic analysis
  size_t label;
} LineStart;

// All of them, by location.
GArray *study_line_starts(const Study *study);

// Each of these returns an array of labels (size_t).
GArray *line_start_labels(const GArray *starts);
GArray *study_labels_named(const Study *study, const char *pattern);
// The heads of loops. In a proof, those of one method, or its start and end if it has no loop.
GArray *study_loop_heads(const Study *study, const char *method);
GArray *study_printed_labels(const Study *study);
// Where to look first: the invariant between calls; the locations that a program asks to have
// printed; or else its entry and its exits.
GArray *study_main_labels(const Study *study);

Album *study_album_at(const Study *study, const GArray *labels);
// The structures on which messages fired, or that an update left in breach of a constraint.
Album *study_album_of_alarms(const Study *study);
Album *study_album_of_flow(const Study *study);

// stage_album.c

// The edges (const Edge) that run a source line: from its starts until the line is done.
GPtrArray *study_edges_of_line(const Study *study, const GArray *starts);

// One of the edges applied to one structure, stage by stage. `number` counts from 1 through the
// structures at the edges' sources; 0 picks the most instructive. NULL if there is no such
// structure.
typedef struct Stepper Stepper;
Album *study_album_of_stages(const Study *study, Stepper *stepper, const GPtrArray *edges,
                             size_t number);
