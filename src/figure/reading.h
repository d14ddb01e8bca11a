// How to read a three-valued structure as a scene: what each predicate stands for.
#pragma once

#include "figure/scene.h"
#include "logic/structure.h"

typedef struct Proof Proof;
typedef struct SafetyProof SafetyProof;

// The predicates to draw besides the usual ones, and those to leave out. Each list is NULL or
// NULL-terminated, and its patterns may use * and ?. Hiding wins.
typedef struct Selection {
  const char *const *show;
  const char *const *hide;
} Selection;

bool patterns_match(const char *const *patterns, const char *name);

typedef enum PredicateUse {
  USE_VARIABLE,     // p(v): an arrow from its name
  USE_FIELD,        // p(v,w): an arrow
  USE_PINNED_FIELD, // p(v): an arrow to the node where `target` holds
  USE_EXTRA,        // any arity: a note, a property, or an arrow that does not shape the layout
  USE_FREED,        // p(v)
  USE_BRAND,        // p(v): drawn only where it is 1
  USE_MEMBER,       // p(v): v belongs to this heap
  USE_PARTNER,      // p(v,w): a link
  USE_NOT_A_NODE,   // p(v): v is not drawn
} PredicateUse;

enum { EVERY_HEAP = SCENE_MAX_HEAPS };

typedef struct Usage {
  size_t predicate;
  PredicateUse use;
  size_t heap; // or EVERY_HEAP
  char *name;
  size_t target;  // as in PredicateMeaning
  bool requested; // drawn whatever values its declaration asks to have drawn
  bool says_null; // a variable that points nowhere gets a note
} Usage;

typedef enum Sides {
  SIDES_ONE,
  SIDES_FUSED,   // an individual is a cell in each heap that has it, and the two are linked
  SIDES_APART,   // USE_MEMBER gives each individual one heap
  SIDES_GUESSED, // partners are in opposite heaps, and what pointers join is in the same
} Sides;

typedef struct Reading {
  Sides sides;
  const char *heap_names[SCENE_MAX_HEAPS];
  GArray *usages;   // Usage
  char **int_names; // or NULL, to call them as they are declared
  bool hides_ints;
} Reading;

// Core predicates by their declared properties.
Reading *reading_of_vocabulary(const Vocabulary *vocabulary, Selection selection);
// For structures without a program: by the names of the predicates and by their values.
Reading *reading_of_examples(const Vocabulary *vocabulary, const GPtrArray *structures,
                             Selection selection);
// The fields, live variables and brands of the two classes at a location.
Reading *reading_of_proof(const Proof *proof, size_t label, Selection selection);
// The same for a whole program.
Reading *reading_of_program(const SafetyProof *proof, size_t label, Selection selection);
void reading_free(Reading *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reading, reading_free)

// Also draws the nullary and unary predicates of a formula that is to be explained, unless they are
// hidden or too many to be of help.
void reading_add_mentioned(Reading *reading, const Vocabulary *vocabulary, const Formula *formula,
                           Selection selection);

// A formula or a title, with the predicates that stand for fields and variables called as the
// figure calls them. The caller frees it.
char *reading_reword(const Reading *reading, const Vocabulary *vocabulary, const char *text);

typedef struct SceneOptions {
  // By node, or NULL to number the cells in reading order. A fused node is "u" above and "v" below.
  const char *const *node_names;
  // If not NULL, an earlier structure whose nodes are the first of this one. What differs from it
  // is highlighted.
  const Structure *earlier;
} SceneOptions;

Scene *structure_scene(const Structure *structure, const Reading *reading, SceneOptions options);

// The names that structure_scene gives the nodes when it is given none, for the caller to free.
char **structure_node_names(const Structure *structure, const Reading *reading);

// By node, a set of heaps: bit h is set if the node is drawn in heap h. The caller frees it.
unsigned *structure_heaps(const Structure *structure, const Reading *reading);
