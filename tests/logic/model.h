// A naive model of the logic, and random inputs on which to compare the engine with it.
#pragma once

#include "engine/fixpoint.h"

// An assignment: one variable's node, and through `outer` those of the others.
typedef struct Assignment Assignment;
struct Assignment {
  Variable variable;
  size_t node;
  const Assignment *outer;
};

// The value by the definitions, one tuple at a time.
Kleene model_evaluate(const Formula *formula, const Structure *structure,
                      const Assignment *assignment);
Kleene model_evaluate_on(const Formula *formula, const Structure *structure,
                         const Variable *variables, const size_t *nodes, size_t count);

// Declares p(), q(), c(v), k(v), x(v) unique, m(a,b), n(a,b) and, if `wide`, t(a,b,c).
void model_declare(Vocabulary *vocabulary, bool wide);

// One of a few variables, so that they often meet and hide each other.
Variable model_variable(size_t index);
enum { MODEL_VARIABLES = 5 };

typedef struct FormulaShape {
  size_t depth;
  size_t binders; // the most that may nest; a closure counts as two
} FormulaShape;

// Its free variables are among the given ones.
const Formula *random_formula(GRand *random, Vocabulary *vocabulary, FormulaShape shape,
                              const Variable *variables, size_t count);

typedef enum StructureKind { CONCRETE, ABSTRACT, MAYBE_ACTIVE } StructureKind;

// Each predicate gets a density of its own. Properties such as `unique` are not respected.
Structure *random_structure(GRand *random, const Vocabulary *vocabulary, size_t node_count,
                            StructureKind kind);

// The tightest structure into which `map` embeds this one. It must cover the `count` images.
Structure *model_image(const Structure *structure, const size_t *map, size_t count);

// The same structure with its nodes in a random order.
Structure *random_renumbering(GRand *random, const Structure *structure);

// Whether the heap embeds in a structure at the location.
bool model_is_covered(const Fixpoint *fixpoint, size_t label, const Structure *heap);

size_t random_below(GRand *random, size_t limit);
