// The inside of an Exhibit, for the files that fill it and the one that writes it as a report.
#pragma once

#include "figure/album.h"
#include "figure/exhibit.h"
#include "program/claim.h"

// A stretch of a source file, shown in the left or the right pane.
typedef struct Listing {
  size_t pane;
  char *title;
  char *text;
  uint32_t first_line;
  uint32_t last_line;
  const Source *source; // only to compare with: it may have been freed
} Listing;

// What a click on a line shows.
typedef struct LineView {
  size_t listing;
  uint32_t line;
  bool blamed;       // a message fired here, or the two sides parted
  Album *structures; // or NULL
  Album *stages;     // or NULL
} LineView;

struct Exhibit {
  bool explorable;
  char *file;
  char *name;
  Verdict verdict;
  char *text;
  GPtrArray *views;    // Album, each with a title; the first is the evidence for the verdict
  GPtrArray *listings; // Listing
  GPtrArray *lines;    // LineView
};

// Shows the two classes, Super in the left pane.
void exhibit_list_classes(Exhibit *exhibit, const SubtypeClaim *claim);
void exhibit_blame(Exhibit *exhibit, size_t pane, Location location);
