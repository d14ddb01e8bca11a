// Finds the occurrences of `instance` that a quantifier can make true: see instances.h.
#include "tvp/derive/instances.h"

// A quantifier around the current formula, with only monotone operators and negations in between.
typedef struct Binder Binder;
struct Binder {
  Variable variable;
  bool serves_negated;   // it is existential for the atoms under an odd number of negations
  const Formula *chosen; // the one atom that its variable is chosen for
  Binder *outer;
};

// Only the argument that is bound last can be chosen to suit the other.
static bool can_be_chosen(const Formula *atom, bool negated, Binder *binder) {
  while (binder && !formula_has_free(atom, binder->variable))
    binder = binder->outer;
  if (!binder || binder->serves_negated != negated)
    return false;
  if (!binder->chosen)
    binder->chosen = atom;
  return binder->chosen == atom;
}

// An operand that counts in both senses, or on many steps, is served by no outer quantifier.
static bool hides_binders(const Formula *formula, size_t operand) {
  return formula->kind == FORMULA_IFF || formula->kind == FORMULA_TC ||
         (formula->kind == FORMULA_IF && operand == 0);
}

static const Formula *guard(Vocabulary *vocabulary, const Formula *formula, bool negated,
                            Binder *binders) {
  if (formula->kind == FORMULA_ATOM && formula->predicate == PREDICATE_INSTANCE &&
      !can_be_chosen(formula, negated, binders)) {
    const Formula *summary = formula_unary(vocabulary, PREDICATE_SM, formula->variables[1]);
    return formula_and(vocabulary, formula, formula_not(vocabulary, summary));
  }
  if (formula->operand_count == 0)
    return formula;
  Binder own = {.serves_negated = negated != (formula->kind == FORMULA_FORALL), .outer = binders};
  if (formula->kind == FORMULA_EXISTS || formula->kind == FORMULA_FORALL) {
    own.variable = formula->variables[0];
    binders = &own;
  }
  const Formula *operands[3] = {NULL};
  for (size_t i = 0; i < formula->operand_count; i++)
    operands[i] = guard(vocabulary, formula->operands[i], negated != (formula->kind == FORMULA_NOT),
                        hides_binders(formula, i) ? NULL : binders);
  return formula_with_operands(vocabulary, formula, operands);
}

const Formula *instances_guard(Vocabulary *vocabulary, const Formula *formula) {
  return formula_mentions(formula, PREDICATE_INSTANCE) ? guard(vocabulary, formula, false, NULL)
                                                       : formula;
}
