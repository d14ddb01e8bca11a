// Compiles formulas into a circuit.
//
// A three-valued formula is compiled as two-valued questions about it, such as "is it 1?" and "is
// it not 0?". The questions about its parts decide these, and at the atoms they are planes of the
// structure.
#pragma once

#include "logic/circuit.h"
#include "logic/formula.h"

// Asks whether the formula (if `positive`) or its negation is 1 (if `sure`) or at least 1/2.
typedef struct Test {
  const Formula *formula;
  bool positive;
  bool sure;
} Test;

static inline Test test_plane(const Formula *formula, Plane plane) {
  return (Test){formula, true, plane == PLANE_MUST};
}

// Holds exactly where the test does not.
static inline Test test_complement(Test test) {
  return (Test){test.formula, !test.positive, !test.sure};
}

// Gives the free variables of a formula their places.
typedef struct Frame {
  const Variable *fixed; // at the levels 1, 2, ...
  size_t fixed_count;
  const Variable *arguments; // placed by frame_place; they hide fixed variables, and may repeat
  size_t arity;
} Frame;

// The last argument is the column and the one before it the row. The others take the next levels.
static inline Place frame_place(const Frame *frame, size_t argument) {
  if (argument + 2 >= frame->arity)
    return argument + 1 == frame->arity ? PLACE_COLUMN : PLACE_ROW;
  return (Place)(frame->fixed_count + argument + 1);
}

typedef struct Compiler Compiler;

Compiler *compiler_new(const Vocabulary *vocabulary);
void compiler_free(Compiler *compiler);
Circuit *compiler_circuit(const Compiler *compiler);

// The tuples of arguments on which all tests hold. Variables that the frame does not name are
// existential, and range over the nodes in the plane `range` of ac.
Wire compile_tests(Compiler *compiler, const Test *tests, size_t count, const Frame *frame,
                   Plane range);

// An argument that is repeated speaks only of a cell and itself, but the tuple (u, u) of a summary
// also stands for pairs of different cells. This holds where no repeated argument is a summary.
Wire compile_repeats_are_exact(Compiler *compiler, const Frame *frame);

// The two planes of a formula. It is 0 on tuples that do not repeat as the arguments do.
typedef struct Compiled {
  Output planes[2];
} Compiled;

Compiled compile_formula(Compiler *compiler, const Formula *formula, const Frame *frame);
