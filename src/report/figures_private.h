// The inside of a ClaimFigures, for the file that fills it and the one that writes it as HTML.
#pragma once

#include "figure/figure_set.h"
#include "ir/claim.h"
#include "report/figures.h"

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

struct ClaimFigures {
  bool explorable;
  char *file;
  char *name;
  Verdict verdict;
  char *text;
  GPtrArray *views;    // FigureSet, each with a title; the first is the evidence for the verdict
  GPtrArray *listings; // SourceListing
  GPtrArray *lines;    // LineView
};
