// Translates a concrete heap into a scene. The caller names the roots, and blocks become cells that
// hold their data.
#pragma once

#include "figure/reading.h"
#include "run/heap.h"

typedef struct HeapScene HeapScene;

// How to mark a field of a block. `target` is the block that it points to, or 0.
typedef Mark FieldMarker(const HeapScene *drawing, Side side, Value holder, const Field *field,
                         Value target);

struct HeapScene {
  Scene *scene; // the caller's
  const Heap *heap;
  const Program *program; // if it is dynamically typed; otherwise NULL
  Selection selection;
  const Record *classes[SIDE_COUNT]; // fields that only their subclasses add are left out; or NULL
  FieldMarker *marker;               // or NULL
  void *context;
  GArray *references;   // Value, by cell
  size_t followed;      // the cells whose fields are drawn
  GHashTable *cells;    // reference -> index of its cell + 1
  GHashTable *unfolded; // reference -> the name of a block whose fields are drawn as variables
};

// If the scene has one heap, both sides are drawn there.
HeapScene *heap_scene_new(Scene *scene, const Heap *heap, Selection selection);
void heap_scene_free(HeapScene *drawing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeapScene, heap_scene_free)

// The cell of a block. The first adds it if need be, and the second gives NO_CELL then.
size_t heap_scene_cell(HeapScene *drawing, Side side, Value block);
size_t heap_scene_find(const HeapScene *drawing, Value block);

// An arrow from the name, or a note with the value.
void heap_scene_add_variable(HeapScene *drawing, Side side, const char *name, Type type,
                             Value value, Mark mark);
// Each field of the object as a variable, with `prefix` before its name.
void heap_scene_unfold(HeapScene *drawing, Side side, Value object, const char *prefix);
// The same for an object of Java, whose fields all lead to cells, or are plain values.
void heap_scene_unfold_once(HeapScene *drawing, Side side, Value object, const char *prefix);
// A variable of C that lies in memory: as a variable if it is a scalar, or else as a named cell.
void heap_scene_add_named_block(HeapScene *drawing, Side side, const char *name, Value block);
// Those of the globals that these Functions mention.
void heap_scene_add_globals(HeapScene *drawing, Side side, const GPtrArray *functions);

// Draws the fields of the cells, and all that they lead to.
void heap_scene_follow(HeapScene *drawing);
