// What the two halves of the compiler share: compile.c treats atoms and connectives, and
// eliminate.c treats quantifiers.
#pragma once

#include "logic/arena.h"
#include "logic/compile.h"

// The place of a quantified variable that has not been given one yet.
enum { PLACE_OPEN = 0 };

// Nested conjunctions are taken apart only so many times in one go. Their parts may be shared, and
// there could be exponentially many.
enum { MOST_UNFOLDINGS = 64 };

// One binding of a variable, and through `outer` all that are visible there.
typedef struct Scope Scope;
struct Scope {
  Variable variable;
  Place place;
  Scope *outer;
  bool marked; // for eliminate.c; false between its searches
};

// One conjunct under a block of existential quantifiers, and through `next` the others.
typedef struct Factor Factor;

struct Compiler {
  Circuit *circuit;
  Arena scratch;  // scopes and factors
  Arena settings; // of the memos
  struct Memo *memos;
  size_t memo_count;
  size_t memo_size;
};

static inline Scope *scope_find(Scope *scope, Variable variable) {
  while (scope && scope->variable != variable)
    scope = scope->outer;
  return scope;
}

Scope *scope_bind(Compiler *compiler, Scope *outer, Variable variable, Place place);

// The same test with no negation at the top of its formula.
static inline Test test_simplified(Test test) {
  while (test.formula->kind == FORMULA_NOT)
    test = (Test){test.formula->operands[0], !test.positive, test.sure};
  return test;
}

static inline Test test_operand(Test test, size_t operand) {
  return (Test){test.formula->operands[operand], test.positive, test.sure};
}

static inline bool test_is_conjunction(Test test) {
  return test.formula->kind == (test.positive ? FORMULA_AND : FORMULA_OR);
}

static inline bool test_is_existential(Test test) {
  return test.formula->kind == (test.positive ? FORMULA_EXISTS : FORMULA_FORALL);
}

// A test of `<->` or `?:` holds if both tests of one of its cases do. Returns their number.
size_t test_cases(Test test, Test cases[3][2]);

// Every free variable must have a place, and no two may share the row or the column.
Wire compile_test(Compiler *compiler, Test test, Scope *scope);

// Each returns the list with the new factors in front.
Factor *factors_add_test(Compiler *compiler, Factor *factors, Test test, Scope *scope);
// The variable that `binding` binds is in this plane of ac.
Factor *factors_add_range(Compiler *compiler, Factor *factors, Scope *binding, Plane range);

// Whether some values of the open variables make all factors hold.
Wire compile_factors(Compiler *compiler, const Factor *factors);

// The same for one existential test.
Wire compile_existential(Compiler *compiler, Test test, Scope *scope);
