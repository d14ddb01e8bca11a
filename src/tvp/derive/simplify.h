// Connectives that simplify as they build, exactly as much as TVLA's do.
//
// Formulas that agree on all heaps can differ in Kleene's logic: `f | !f` may be 1/2 where its
// simplification is 1. To give TVLA's results, these operators must do neither more nor less. All
// of them keep the value in two-valued logic, also when there are no nodes.
#pragma once

#include "logic/formula.h"

typedef struct Simplifier {
  Vocabulary *vocabulary;
  const Formula *zero;
  const Formula *one;
  GHashTable *negations; // remembered results, from Formula to Formula
  GHashTable *rebuilt;
} Simplifier;

Simplifier *simplifier_new(Vocabulary *vocabulary);
void simplifier_free(Simplifier *simplifier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Simplifier, simplifier_free)

// Whether two formulas differ at most in the names of their bound variables.
bool formulas_alike(const Formula *a, const Formula *b);

const Formula *simple_not(Simplifier *simplifier, const Formula *operand);
const Formula *simple_and(Simplifier *simplifier, const Formula *left, const Formula *right);
const Formula *simple_or(Simplifier *simplifier, const Formula *left, const Formula *right);
// left & !right
const Formula *simple_unless(Simplifier *simplifier, const Formula *left, const Formula *right);
const Formula *simple_if(Simplifier *simplifier, const Formula *condition, const Formula *then,
                         const Formula *otherwise);
const Formula *simple_exists(Simplifier *simplifier, Variable v, const Formula *body);
const Formula *simple_exists_pair(Simplifier *simplifier, Variable v, Variable w,
                                  const Formula *body);
const Formula *simple_forall(Simplifier *simplifier, Variable v, const Formula *body);
const Formula *simple_tc(Simplifier *simplifier, Variable from, Variable to, Variable v, Variable w,
                         const Formula *step);

// The same node over other operands, built with the operators above.
const Formula *simple_with_operands(Simplifier *simplifier, const Formula *formula,
                                    const Formula *const *operands);

// Builds the whole formula again, from its leaves up.
const Formula *simple_rebuild(Simplifier *simplifier, const Formula *formula);

// A <-> or a conditional in terms of !, & and |.
const Formula *simple_expand(Simplifier *simplifier, const Formula *formula);
