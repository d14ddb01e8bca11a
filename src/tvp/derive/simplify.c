// Connectives that simplify as they build: see simplify.h.
#include "tvp/derive/simplify.h"

Simplifier *simplifier_new(Vocabulary *vocabulary) {
  Simplifier *simplifier = g_new(Simplifier, 1);
  *simplifier = (Simplifier){.vocabulary = vocabulary,
                             .zero = formula_constant(vocabulary, KLEENE_FALSE),
                             .one = formula_constant(vocabulary, KLEENE_TRUE),
                             .negations = g_hash_table_new(NULL, NULL),
                             .rebuilt = g_hash_table_new(NULL, NULL)};
  return simplifier;
}

void simplifier_free(Simplifier *simplifier) {
  if (!simplifier)
    return;
  g_hash_table_unref(simplifier->negations);
  g_hash_table_unref(simplifier->rebuilt);
  g_free(simplifier);
}

// Comparing

enum { EFFORT = 100000 };

// The pairs of variables bound around the two formulas, innermost first.
typedef struct BoundPair BoundPair;
struct BoundPair {
  Variable a;
  Variable b;
  const BoundPair *outer;
};

static bool variables_alike(Variable a, Variable b, const BoundPair *match) {
  for (; match; match = match->outer)
    if (match->a == a || match->b == b)
      return match->a == a && match->b == b;
  return a == b;
}

static bool all_alike(const Variable *a, const Variable *b, size_t count, const BoundPair *match) {
  for (size_t i = 0; i < count; i++)
    if (!variables_alike(a[i], b[i], match))
      return false;
  return true;
}

// Shared subformulas can make a tree exponentially large, so `effort` counts down; running out
// answers "no", which merely leaves a formula unsimplified.
static bool alike(const Formula *a, const Formula *b, const BoundPair *match, size_t *effort) {
  if (a->kind != b->kind || a->depth != b->depth || a->free_count != b->free_count ||
      !all_alike(a->free, b->free, a->free_count, match))
    return false;
  if (a == b)
    return true;
  if (*effort == 0 || a->kind == FORMULA_CONSTANT ||
      (a->kind == FORMULA_ATOM && a->predicate != b->predicate))
    return false;
  --*effort;

  size_t bound = a->kind == FORMULA_TC                                    ? 2
                 : a->kind == FORMULA_EXISTS || a->kind == FORMULA_FORALL ? 1
                                                                          : 0;
  size_t arguments = a->variable_count - bound;
  if (!all_alike(a->variables, b->variables, arguments, match))
    return false;
  BoundPair inner[2];
  for (size_t i = 0; i < bound; i++) {
    inner[i] = (BoundPair){a->variables[arguments + i], b->variables[arguments + i], match};
    match = &inner[i];
  }
  for (size_t i = 0; i < a->operand_count; i++)
    if (!alike(a->operands[i], b->operands[i], match, effort))
      return false;
  return true;
}

bool formulas_alike(const Formula *a, const Formula *b) {
  size_t effort = EFFORT;
  return alike(a, b, NULL, &effort);
}

// The constant 1/2 is a free choice, made anew at each of its occurrences.
static bool may_hold_a_choice(const Formula *formula, size_t *effort) {
  if (*effort == 0 || (formula->kind == FORMULA_CONSTANT && formula->value == KLEENE_HALF))
    return true;
  --*effort;
  for (size_t i = 0; i < formula->operand_count; i++)
    if (may_hold_a_choice(formula->operands[i], effort))
      return true;
  return false;
}

// Whether the two have the same value in every run.
static bool agree(const Formula *a, const Formula *b) {
  size_t effort = EFFORT;
  return formulas_alike(a, b) && !may_hold_a_choice(a, &effort);
}

static bool opposite(const Formula *a, const Formula *b) {
  return (a->kind == FORMULA_NOT && agree(a->operands[0], b)) ||
         (b->kind == FORMULA_NOT && agree(a, b->operands[0]));
}

// Building

static const Formula *negate(Simplifier *simplifier, const Formula *formula) {
  const Formula *const *operands = formula->operands;
  switch (formula->kind) {
  case FORMULA_CONSTANT:
    return formula_constant(simplifier->vocabulary, kleene_not(formula->value));
  case FORMULA_NOT:
    return operands[0];
  case FORMULA_AND:
    return simple_or(simplifier, simple_not(simplifier, operands[0]),
                     simple_not(simplifier, operands[1]));
  case FORMULA_OR:
    return simple_unless(simplifier, simple_not(simplifier, operands[0]), operands[1]);
  case FORMULA_IF:
    return simple_if(simplifier, operands[0], simple_not(simplifier, operands[1]),
                     simple_not(simplifier, operands[2]));
  case FORMULA_EXISTS:
    return simple_forall(simplifier, formula->variables[0], simple_not(simplifier, operands[0]));
  case FORMULA_FORALL:
    return simple_exists(simplifier, formula->variables[0], simple_not(simplifier, operands[0]));
  default:
    return formula_not(simplifier->vocabulary, formula);
  }
}

const Formula *simple_not(Simplifier *simplifier, const Formula *operand) {
  const Formula *result = g_hash_table_lookup(simplifier->negations, operand);
  if (!result) {
    result = negate(simplifier, operand);
    g_hash_table_insert(simplifier->negations, (gpointer)operand, (gpointer)result);
  }
  return result;
}

// What & and | have in common. NULL if nothing simplifies.
static const Formula *fold(const Formula *left, const Formula *right, const Formula *absorbing,
                           const Formula *neutral) {
  if (left == absorbing || right == absorbing)
    return absorbing;
  if (left == neutral)
    return right;
  if (right == neutral || formulas_alike(left, right))
    return left;
  return opposite(left, right) ? absorbing : NULL;
}

const Formula *simple_and(Simplifier *simplifier, const Formula *left, const Formula *right) {
  const Formula *folded = fold(left, right, simplifier->zero, simplifier->one);
  return folded ? folded : formula_and(simplifier->vocabulary, left, right);
}

const Formula *simple_or(Simplifier *simplifier, const Formula *left, const Formula *right) {
  const Formula *folded = fold(left, right, simplifier->one, simplifier->zero);
  return folded ? folded : formula_or(simplifier->vocabulary, left, right);
}

const Formula *simple_unless(Simplifier *simplifier, const Formula *left, const Formula *right) {
  if (left == simplifier->zero)
    return left;
  return simple_and(simplifier, left, simple_not(simplifier, right));
}

const Formula *simple_if(Simplifier *simplifier, const Formula *condition, const Formula *then,
                         const Formula *otherwise) {
  if (condition == simplifier->one)
    return then;
  if (condition == simplifier->zero)
    return otherwise;
  if (then == simplifier->one)
    return simple_or(simplifier, condition, otherwise);
  if (then == simplifier->zero)
    return simple_and(simplifier, simple_not(simplifier, condition), otherwise);
  if (otherwise == simplifier->one)
    return simple_or(simplifier, simple_not(simplifier, condition), then);
  if (otherwise == simplifier->zero)
    return simple_and(simplifier, condition, then);
  if (formulas_alike(then, otherwise))
    return then;
  if (condition->kind == FORMULA_NOT)
    return formula_if(simplifier->vocabulary, condition->operands[0], otherwise, then);
  return formula_if(simplifier->vocabulary, condition, then, otherwise);
}

const Formula *simple_exists(Simplifier *simplifier, Variable v, const Formula *body) {
  return body == simplifier->zero ? body : formula_exists(simplifier->vocabulary, v, body);
}

const Formula *simple_exists_pair(Simplifier *simplifier, Variable v, Variable w,
                                  const Formula *body) {
  return simple_exists(simplifier, v, simple_exists(simplifier, w, body));
}

const Formula *simple_forall(Simplifier *simplifier, Variable v, const Formula *body) {
  return body == simplifier->one ? body : formula_forall(simplifier->vocabulary, v, body);
}

const Formula *simple_tc(Simplifier *simplifier, Variable from, Variable to, Variable v, Variable w,
                         const Formula *step) {
  return step == simplifier->zero ? step : formula_tc(simplifier->vocabulary, from, to, v, w, step);
}

static const Formula *simple_iff(Simplifier *simplifier, const Formula *left,
                                 const Formula *right) {
  if (left == simplifier->one || left == simplifier->zero)
    return left == simplifier->one ? right : simple_not(simplifier, right);
  if (right == simplifier->one || right == simplifier->zero)
    return right == simplifier->one ? left : simple_not(simplifier, left);
  if (agree(left, right))
    return simplifier->one;
  return opposite(left, right) ? simplifier->zero
                               : formula_iff(simplifier->vocabulary, left, right);
}

const Formula *simple_with_operands(Simplifier *simplifier, const Formula *formula,
                                    const Formula *const *operands) {
  const Variable *variables = formula->variables;
  switch (formula->kind) {
  case FORMULA_NOT:
    return simple_not(simplifier, operands[0]);
  case FORMULA_AND:
    return simple_and(simplifier, operands[0], operands[1]);
  case FORMULA_OR:
    return simple_or(simplifier, operands[0], operands[1]);
  case FORMULA_IFF:
    return simple_iff(simplifier, operands[0], operands[1]);
  case FORMULA_IF:
    return simple_if(simplifier, operands[0], operands[1], operands[2]);
  case FORMULA_EXISTS:
    return simple_exists(simplifier, variables[0], operands[0]);
  case FORMULA_FORALL:
    return simple_forall(simplifier, variables[0], operands[0]);
  case FORMULA_TC:
    return simple_tc(simplifier, variables[0], variables[1], variables[2], variables[3],
                     operands[0]);
  default:
    return formula;
  }
}

const Formula *simple_rebuild(Simplifier *simplifier, const Formula *formula) {
  const Formula *result = g_hash_table_lookup(simplifier->rebuilt, formula);
  if (result)
    return result;
  const Formula *operands[3] = {NULL};
  for (size_t i = 0; i < formula->operand_count; i++)
    operands[i] = simple_rebuild(simplifier, formula->operands[i]);
  result = simple_with_operands(simplifier, formula, operands);
  g_hash_table_insert(simplifier->rebuilt, (gpointer)formula, (gpointer)result);
  return result;
}

const Formula *simple_expand(Simplifier *simplifier, const Formula *formula) {
  const Formula *first = formula->operands[0], *second = formula->operands[1];
  const Formula *not_first = simple_not(simplifier, first);
  if (formula->kind == FORMULA_IFF)
    return simple_and(simplifier, simple_or(simplifier, not_first, second),
                      simple_or(simplifier, simple_not(simplifier, second), first));
  return simple_or(simplifier, simple_and(simplifier, first, second),
                   simple_and(simplifier, not_first, formula->operands[2]));
}
