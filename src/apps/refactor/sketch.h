// A sketch is a family of small instances of a rule. An instance picks one value for each choice.
//
// It has the rule's variables and a few int cells x1, x2, ...; each abstract set holds some of
// them. Each element is a chain of cases,
//
//   if (guard) { x1 = sum; x2 = sum; ending } else if (guard) { ... } else { ... }
//
// where each assignment may be absent, and a sum adds multiples of places to a constant.
#pragma once

#include "apps/refactor/completion.h"
#include "front/paired/rule.h"

typedef struct SketchSize {
  size_t cells;
  size_t cases;
  size_t coefficients; // how many of 0, 1, -1 and 2 may multiply a place
  size_t rounds;       // of each loop, that a search follows
} SketchSize;

// The values come plainest first: no, 0, a normal end.
typedef struct SketchChoice {
  const int64_t *values;
  size_t count;
} SketchChoice;

// Members of these structs are indices of choices. Those "by place" are the first of a run.
// Where a bool is wanted, the sum is compared with 0. A bool place counts as 0 or 1.
typedef struct SketchSum {
  size_t coefficients; // by place
  size_t constant;
  size_t comparison; // an Operator
} SketchSum;

typedef struct SketchCase {
  SketchSum guard; // unused in the last case
  size_t completion;
  size_t exception;
  size_t assigns;    // by place
  SketchSum *values; // by place
  SketchSum result;  // what a statement returns, or an expression's value
} SketchCase;

typedef struct Sketch {
  const Rule *rule;
  SketchSize size;
  size_t place_count;
  GArray *choices;   // SketchChoice
  SketchCase *cases; // by element, then in order
  size_t members;    // by set, then by place
  GArray *constants;
  GArray *exceptions;
} Sketch;

// A sketch lives as long as its creator or an instance holds it.
Sketch *sketch_new(const Rule *rule, SketchSize size);
void sketch_free(Sketch *sketch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sketch, sketch_free)

static inline const SketchChoice *sketch_choice(const Sketch *sketch, size_t index) {
  return &g_array_index(sketch->choices, SketchChoice, index);
}

static inline const SketchCase *sketch_case(const Sketch *sketch, size_t element, size_t index) {
  return &sketch->cases[element * sketch->size.cases + index];
}

TypeKind sketch_place_type(const Sketch *sketch, size_t place);

// Small numbers, and those near the ones that the rule mentions: int64_t, each once.
GArray *sketch_constants(const Rule *rule);

typedef struct Instance {
  Sketch *sketch;
  size_t *picks;  // by choice: an index in its values
  int64_t *start; // by place
} Instance;

// With the plainest picks.
Instance *instance_new(Sketch *sketch);
Instance *instance_copy(const Instance *instance);
void instance_free(Instance *instance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Instance, instance_free)

static inline int64_t instance_value(const Instance *instance, size_t choice) {
  return sketch_choice(instance->sketch, choice)->values[instance->picks[choice]];
}

// Copies the picks and the start state from an instance of the same sketch.
void instance_assign(Instance *instance, const Instance *from);

// Changes one pick or start value at random, and then drops or adds what the frames demand.
void instance_mutate(Instance *instance, GRand *random);
// Drops the reads and writes that the frames forbid, and adds the writes that they demand.
void instance_fit_frames(Instance *instance);

bool instance_contains(const Instance *instance, Region region, size_t place);
