// The search for a body that passes some samples.
//
// All samples are run side by side, one instruction at a time. A set of them is a bit mask, and a
// variable is a column of values.
#pragma once

#include "apps/adapt/sample.h"

// Six calls, and one more to build the object.
enum { FINDER_MAX_SAMPLES = 64, FINDER_MAX_CALLS = 7, FINDER_MAX_INSTRUCTIONS = 128 };
// A position keeps room for FINDER_SPARE more instructions and variables.
enum { FINDER_MAX_EXITS = 6, FINDER_SPARE = 12 };

typedef struct Limits {
  unsigned bound;    // on the cost of the calls and guards
  unsigned ceiling;  // the whole body must cost less
  uint64_t deadline; // in AdaptTask.work
  bool plans_only;   // calls are not enumerated
} Limits;

// The first body within the limits that passes the samples (Sample), or NULL.
GArray *finder_find(const MethodGoal *goal, const GPtrArray *samples, Limits limits);

// The rest is shared by the finder's own files.

typedef uint64_t Mask;

// The last sample comes first: it refuted the last body, so it is the likeliest to refute more.
#define FOR_EACH_BIT(name, mask)                                                                   \
  for (Mask name##_rest = (mask), name = 0;                                                        \
       name##_rest && (name = 63 - (Mask)__builtin_clzll(name##_rest), true);                      \
       name##_rest ^= (Mask)1 << name)

static inline Mask mask_bit(size_t index) {
  return (Mask)1 << index;
}

static inline size_t mask_count(Mask mask) {
  return (size_t)__builtin_popcountll(mask);
}

typedef struct Finder {
  const MethodGoal *goal;
  AdaptTask *task;
  const Sample *const *samples;
  Limits limits;
  GArray *found;

  Instruction instructions[FINDER_MAX_INSTRUCTIONS];
  Type types[BODY_MAX_VARIABLES];
  unsigned costs[BODY_MAX_VARIABLES];
  Value values[FINDER_MAX_SAMPLES][BODY_MAX_VARIABLES];
  Heap *heaps[FINDER_MAX_CALLS + 2][FINDER_MAX_SAMPLES]; // after so many calls; the last is scratch
  Collector *collector;
  FingerprintSet *seen;
  GArray *seen_costs; // unsigned
} Finder;

// A body in the making.
typedef struct Position {
  Mask active;  // the samples that get this far
  Mask visible; // the variables worth using
  size_t instructions;
  size_t variables;
  size_t calls; // other than reads
  size_t guards;
  unsigned cost;
  Heap **heaps; // by sample
  // Inside an INSTRUCTION_IF with calls of its own: where the samples that fail its test are
  // waiting.
  const struct Position *otherwise;
  // Calls that must come next.
  const Instruction *planned;
  size_t planned_count;
} Position;

bool finder_must_stop(const Finder *finder);

// Makes the call, and searches on from there.
void finder_call(Finder *finder, const Position *position, const Instruction *call);

// The variables that may be passed for a parameter of this class.
Mask finder_objects(const Finder *finder, const Position *position, const Record *class);
// Where the result of a call may go: to a new variable, or in place of the held object.
size_t finder_targets(const Finder *finder, const Position *position, const Component *component,
                      size_t targets[2]);

// Appends an instruction without an expression.
Instruction *finder_push(Finder *finder, Position *position, InstructionKind kind);

// finder_reads.c

// A result is worth a variable unless a literal or another variable has its values.
bool finder_is_novel(const Finder *finder, const Position *position, size_t variable);
void reads_add(Finder *finder, Position *position);

// finder_exits.c

Mask exits_settled(const Finder *finder, const Position *position);

// Adds the return or the throw with which all of these settled samples end, if there is one.
bool exits_push(Finder *finder, Position *position, Mask where);

// Sets of settled samples that can leave in one way: by an exception, a constant or a variable.
size_t exits_list(const Finder *finder, const Position *position, Mask settled, Mask *exits);

// The samples in which a call threw leave there: by that exception, or through a handler.
bool exits_push_handlers(Finder *finder, Position *position, Mask thrown, const Value *exceptions);

// finder_terms.c

// An expression, and its value in each active sample.
typedef struct CandidateTerm {
  Sum sum;
  unsigned cost;
  Value values[FINDER_MAX_SAMPLES];
} CandidateTerm;

// The expressions (CandidateTerm) of a type that cost at most `limit`, cheapest first, all
// different.
GArray *terms_list(Finder *finder, const Position *position, Type type, unsigned limit);

// An expression with these values in the samples of `where`.
bool terms_find_sum(Finder *finder, const Position *position, Mask where, TypeKind type,
                    const Value *target, Sum *sum);
bool terms_find_expression(Finder *finder, const Position *position, Mask where, TypeKind type,
                           const Value *target, Expression *expression);

// finder_tests.c

// A condition that holds in `wanted` and in no other sample of `where`. Unless `exact` is set, one
// that holds in only part of it will do. Returns where it holds, or 0.
Mask tests_find(Finder *finder, const Position *position, Mask where, Mask wanted, bool exact,
                Expression *expression);

// finder_plans.c

// Tries the sequences of so many calls, solving for their arguments.
void plans_try(Finder *finder, const Position *position, size_t length);
