// For the tests of focus, differencing and the libraries: analyses from text, and random formulas
// and heaps.
#pragma once

#include "engine/stages.h"
#include "support/support.h"
#include "tvp/classic/load.h"

typedef struct World {
  Sources *sources;
  Diagnostics *diagnostics;
  Analysis *analysis;
  char *program;
} World;

// Fails the test if the text does not load. `input` and `options` may be NULL.
World *world_load(const char *program, const char *input, const LoadOptions *options);
// The same for a program of one edge, whose action has this body.
World *world_with_action(const char *declarations, const char *body, const char *input,
                         const LoadOptions *options);
void world_free(World *world);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(World, world_free)

const Action *world_action(const World *world);
const Structure *world_input(const World *world, size_t index);
size_t world_predicate(const World *world, const char *name);
// All its diagnostics. The caller frees the text.
char *world_diagnostics(const World *world);

// Whether a concrete heap has the declared properties of a predicate, by their definitions.
bool heap_has_properties(const Structure *heap, const Predicate *predicate);

// A heap whose core predicates have their properties, and whose others equal their definitions.
Structure *random_heap(const Vocabulary *vocabulary, size_t node_count, GRand *random);

// Fails the test, showing `context`, unless each instrumentation predicate equals its definition.
void assert_definitions_hold(const Structure *heap, const char *context);

// The names that a random formula may use. Each letter is a name.
typedef struct Alphabet {
  const char *nullary;
  const char *unary;
  const char *binary;
} Alphabet;

// The text of a formula in which exactly the one-letter `variables` are free. The caller frees it.
char *random_formula_text(GRand *random, Alphabet alphabet, const char *variables, int depth);

char random_letter(GRand *random, const char *letters);
bool one_in(GRand *random, int count);
