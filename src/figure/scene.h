// What a figure of one heap shows, before anything has a position.
//
// A scene knows nothing of predicates or programs: three-valued structures, the structures of a
// paired proof and concrete heaps are all translated into it, and one set of layouts draws it.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

// A scene shows one heap, or two that are compared.
enum { SCENE_MAX_HEAPS = 2 };

// How sure and how important a part of a scene is. The flags combine.
typedef enum Mark {
  MARK_NONE = 0,
  MARK_MAYBE = 1 << 0,     // the truth value 1/2
  MARK_HIGHLIGHT = 1 << 1, // what differs, or what a step changed
} Mark;

typedef enum CellKind {
  CELL_SINGLE,
  CELL_SUMMARY,
  CELL_FREED,
  CELL_ELLIPSIS, // a stretch of a long concrete list that the figure skips
} CellKind;

typedef struct SceneCell {
  size_t heap;
  const char *label;
  CellKind kind;
  bool branded;
  Mark mark; // MARK_MAYBE: the node may not exist
} SceneCell;

// A name written at a cell: a variable that points to it, or a property that it has.
typedef struct Annotation {
  size_t cell;
  const char *name;
  Mark mark;
} Annotation;

typedef struct SceneEdge {
  size_t from;
  size_t to;
  size_t field; // an index in Scene.fields
  Mark mark;
} SceneEdge;

// Two cells of different heaps that correspond.
typedef struct Link {
  size_t cell[SCENE_MAX_HEAPS];
  Mark mark;
} Link;

// A line of text about one heap, such as "null: first, last". With SCENE_MAX_HEAPS for its heap it
// is about all of them, and gets a line of its own.
typedef struct Note {
  size_t heap;
  const char *text;
  Mark mark;
} Note;

// A pointer shapes the layout; any other relation is drawn wherever the pointers put its ends.
typedef enum FieldKind { FIELD_POINTER, FIELD_DERIVED } FieldKind;

typedef struct SceneField {
  const char *name;
  FieldKind kind;
  bool declared_in[SCENE_MAX_HEAPS]; // known only for a concrete heap, and until it is abridged
} SceneField;

typedef struct Scene {
  size_t heap_count;
  const char *heap_names[SCENE_MAX_HEAPS]; // NULL for a heap without a name
  GArray *fields;                          // SceneField
  GArray *cells;                           // SceneCell
  GArray *edges;                           // SceneEdge
  GArray *links;                           // Link
  GArray *variables;                       // Annotation, the most important first
  GArray *properties;                      // Annotation
  GArray *notes;                           // Note
  // The labels number the cells as another figure had them, so keep that order if the edges allow.
  bool follows_labels;
  GStringChunk *strings;
} Scene;

// Every function that takes a string copies it.
Scene *scene_new(void);
Scene *scene_new_pair(const char *upper_name, const char *lower_name);
void scene_free(Scene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scene, scene_free)

// Returns the index of the field with this name, which is added if it is new. Of the two fields
// that lead to the children of a tree node, the one added first goes left.
size_t scene_field(Scene *scene, const char *name, FieldKind kind);

// Returns the index of the new cell.
size_t scene_add_cell(Scene *scene, size_t heap, const char *label, CellKind kind);
void scene_add_edge(Scene *scene, size_t from, size_t to, size_t field, Mark mark);
void scene_add_link(Scene *scene, size_t upper, size_t lower, Mark mark);
void scene_add_variable(Scene *scene, size_t cell, const char *name, Mark mark);
void scene_add_property(Scene *scene, size_t cell, const char *name, Mark mark);
void scene_add_note(Scene *scene, size_t heap, const char *text, Mark mark);

static inline SceneCell *scene_cell(const Scene *scene, size_t index) {
  return &g_array_index(scene->cells, SceneCell, index);
}

static inline const SceneEdge *scene_edge(const Scene *scene, size_t index) {
  return &g_array_index(scene->edges, SceneEdge, index);
}

static inline const SceneField *scene_field_at(const Scene *scene, size_t index) {
  return &g_array_index(scene->fields, SceneField, index);
}

size_t scene_count_cells(const Scene *scene, size_t heap);

// A text that is equal for two scenes exactly if they show the same. The caller frees it.
char *scene_describe(const Scene *scene);

// tidy.c: rearranges a scene for its reader.

// Lists the cells in reading order, and names those with an empty label u₁, u₂, ... in the upper
// heap and v₁, v₂, ... in the lower, partners alike. Scenes that differ only in how their cells
// were numbered mostly become equal. If `places` is not NULL, it gets the new index of each cell.
Scene *scene_tidied(const Scene *scene, size_t *places);

// Replaces the uneventful stretches of a long list by an ellipsis.
Scene *scene_abridged(const Scene *scene);

// suspects.c: highlights what is likely to have made a run fail. These are hints to a reader, not
// findings.

// Back pointers whose target does not point forward to their holder, and those that are missing.
void mark_broken_back_pointers(Scene *scene);

// Cells whose data the other heap holds nowhere, and the variables that point to them.
void mark_surplus_data(Scene *scene);

// A thick arrow alone is easy to miss in greyscale, so the cell that it leads to is shaded.
void shade_targets(Scene *scene);
