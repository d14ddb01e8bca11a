// The form of a scene's graph, as the layouts need it: which edges share an arrow, which fields
// lead onward and which lead back, and whether the whole is a list, a tree or neither.
#pragma once

#include "figure/scene.h"

#include <stdint.h>

#define NO_CELL SIZE_MAX

typedef enum Heading {
  HEADING_FORWARD,  // next, left, right
  HEADING_BACKWARD, // prev, parent
  HEADING_DERIVED,  // not a pointer
} Heading;

// All edges from one cell to another that have the same mark: one arrow with several names.
typedef struct Arrow {
  size_t from;
  size_t to;
  char *label;
  Mark mark;
  Heading heading; // the first of its edges' headings
  int lean;        // in a tree: negative for a left child, positive for a right one
} Arrow;

typedef struct Topology {
  const Scene *scene;
  Heading *headings; // by field
  GArray *arrows;    // Arrow, sorted by heading
  size_t cell_count;
  size_t *partner; // by cell: the one cell that is drawn opposite it, or NO_CELL
  size_t *order;   // all cells, each before those it leads forward to, as far as cycles allow
  bool is_tree;
} Topology;

Topology *topology_new(const Scene *scene);
void topology_free(Topology *topology);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Topology, topology_free)

static inline const Arrow *topology_arrow(const Topology *topology, size_t index) {
  return &g_array_index(topology->arrows, Arrow, index);
}

static inline size_t topology_heap(const Topology *topology, size_t cell) {
  return scene_cell(topology->scene, cell)->heap;
}

static inline bool arrow_leads_forward(const Arrow *arrow) {
  return arrow->heading == HEADING_FORWARD && arrow->from != arrow->to;
}

// The column of each cell when each heap is drawn as one row: lists run from left to right, and
// partners share a column. The caller frees the array.
size_t *topology_columns(const Topology *topology);
