// Pushes negations to the leaves and sinks quantifiers: see miniscope.h.
//
// The rules are TVLA's, less two that are not equivalences: an E never passes an A, and nothing
// moves out of a quantifier whose value on a structure without nodes would change. A closure or a
// <-> is a leaf.
#include "tvp/derive/miniscope.h"

// The tables lead from Formula to Formula.
struct Miniscoper {
  Vocabulary *vocabulary;
  GHashTable *pushed[2]; // by whether the formula stands positive
  GHashTable *passed[2]; // by whether there is sure to be a node
  GHashTable *counted;   // to 1 + how deep its quantifiers nest
};

Miniscoper *miniscoper_new(Vocabulary *vocabulary) {
  Miniscoper *miniscoper = g_new(Miniscoper, 1);
  miniscoper->vocabulary = vocabulary;
  for (size_t i = 0; i < 2; i++) {
    miniscoper->pushed[i] = g_hash_table_new(NULL, NULL);
    miniscoper->passed[i] = g_hash_table_new(NULL, NULL);
  }
  miniscoper->counted = g_hash_table_new(NULL, NULL);
  return miniscoper;
}

void miniscoper_free(Miniscoper *miniscoper) {
  if (!miniscoper)
    return;
  for (size_t i = 0; i < 2; i++) {
    g_hash_table_unref(miniscoper->pushed[i]);
    g_hash_table_unref(miniscoper->passed[i]);
  }
  g_hash_table_unref(miniscoper->counted);
  g_free(miniscoper);
}

static bool is_leaf(const Formula *formula) {
  return formula->operand_count == 0 || formula->kind == FORMULA_TC || formula->kind == FORMULA_IFF;
}

static bool is_quantifier(const Formula *formula) {
  return formula->kind == FORMULA_EXISTS || formula->kind == FORMULA_FORALL;
}

static const Formula *quantify(Vocabulary *vocabulary, FormulaKind kind, Variable v,
                               const Formula *body) {
  return kind == FORMULA_EXISTS ? formula_exists(vocabulary, v, body)
                                : formula_forall(vocabulary, v, body);
}

// Negations

static const Formula *push(Miniscoper *miniscoper, const Formula *formula, bool positive);

static const Formula *push_inner(Miniscoper *miniscoper, const Formula *formula, bool positive) {
  Vocabulary *vocabulary = miniscoper->vocabulary;
  const Formula *operands[3] = {NULL};
  for (size_t i = 0; i < formula->operand_count; i++) {
    bool is_condition = formula->kind == FORMULA_IF && i == 0;
    operands[i] = push(miniscoper, formula->operands[i], positive || is_condition);
  }
  if (positive)
    return formula_with_operands(vocabulary, formula, operands);
  switch (formula->kind) {
  case FORMULA_AND:
    return formula_or(vocabulary, operands[0], operands[1]);
  case FORMULA_OR:
    return formula_and(vocabulary, operands[0], operands[1]);
  case FORMULA_IF:
    return formula_or(vocabulary, formula_with_operands(vocabulary, formula, operands),
                      formula_and(vocabulary, operands[1], operands[2]));
  default:
    return quantify(vocabulary, formula->kind == FORMULA_EXISTS ? FORMULA_FORALL : FORMULA_EXISTS,
                    formula->variables[0], operands[0]);
  }
}

// The formula, or its negation, with every negation on a leaf.
static const Formula *push(Miniscoper *miniscoper, const Formula *formula, bool positive) {
  if (is_leaf(formula))
    return positive ? formula : formula_not(miniscoper->vocabulary, formula);
  if (formula->kind == FORMULA_NOT)
    return push(miniscoper, formula->operands[0], !positive);
  const Formula *result = g_hash_table_lookup(miniscoper->pushed[positive], formula);
  if (!result) {
    result = push_inner(miniscoper, formula, positive);
    g_hash_table_insert(miniscoper->pushed[positive], (gpointer)formula, (gpointer)result);
  }
  return result;
}

// Quantifiers

typedef struct Quantifier {
  FormulaKind kind;
  Variable variable;
} Quantifier;

static const Formula *pass(Miniscoper *miniscoper, const Formula *formula, bool inhabited);

// The only operand in which the variable is free, if the quantifier may move there; otherwise 3.
static size_t way_down(Quantifier quantifier, const Formula *body, bool inhabited) {
  enum { NONE = 3 };
  FormulaKind commutes = quantifier.kind == FORMULA_EXISTS ? FORMULA_AND : FORMULA_OR;
  bool connective =
      body->kind == FORMULA_AND || body->kind == FORMULA_OR || body->kind == FORMULA_IF;
  if (inhabited ? !connective : body->kind != commutes)
    return NONE;
  size_t way = NONE;
  for (size_t i = 0; i < body->operand_count; i++) {
    if (!formula_has_free(body->operands[i], quantifier.variable))
      continue;
    if (way != NONE || (body->kind == FORMULA_IF && i == 0))
      return NONE;
    way = i;
  }
  return way;
}

static const Formula *sink(Miniscoper *miniscoper, Quantifier quantifier, const Formula *body,
                           bool inhabited) {
  Vocabulary *vocabulary = miniscoper->vocabulary;
  if (body->kind == quantifier.kind && body->variables[0] != quantifier.variable)
    return quantify(vocabulary, body->kind, body->variables[0],
                    sink(miniscoper, quantifier, body->operands[0], true));
  if (inhabited && !formula_has_free(body, quantifier.variable))
    return pass(miniscoper, body, true);
  size_t way = way_down(quantifier, body, inhabited);
  if (way >= body->operand_count)
    return quantify(vocabulary, quantifier.kind, quantifier.variable, pass(miniscoper, body, true));

  const Formula *operands[3] = {NULL};
  for (size_t i = 0; i < body->operand_count; i++)
    operands[i] = i == way ? sink(miniscoper, quantifier, body->operands[i], inhabited)
                           : pass(miniscoper, body->operands[i], inhabited);
  if (way == 0) // the quantified operand goes last
    return formula_with_operands(vocabulary, body, (const Formula *[]){operands[1], operands[0]});
  return formula_with_operands(vocabulary, body, operands);
}

static size_t nesting(Miniscoper *miniscoper, const Formula *formula) {
  if (is_leaf(formula))
    return 0;
  size_t known = GPOINTER_TO_SIZE(g_hash_table_lookup(miniscoper->counted, formula));
  if (known > 0)
    return known - 1;
  size_t depth = 0;
  for (size_t i = 0; i < formula->operand_count; i++) {
    size_t below = nesting(miniscoper, formula->operands[i]);
    depth = MAX(depth, below);
  }
  depth += is_quantifier(formula);
  g_hash_table_insert(miniscoper->counted, (gpointer)formula, GSIZE_TO_POINTER(depth + 1));
  return depth;
}

// Sinks each quantifier that no other passes on its way down.
static const Formula *pass(Miniscoper *miniscoper, const Formula *formula, bool inhabited) {
  if (nesting(miniscoper, formula) == 0)
    return formula;
  const Formula *result = g_hash_table_lookup(miniscoper->passed[inhabited], formula);
  if (result)
    return result;
  if (is_quantifier(formula)) {
    Quantifier quantifier = {formula->kind, formula->variables[0]};
    result = sink(miniscoper, quantifier, formula->operands[0], inhabited);
  } else {
    const Formula *operands[3] = {NULL};
    for (size_t i = 0; i < formula->operand_count; i++)
      operands[i] = pass(miniscoper, formula->operands[i], inhabited);
    result = formula_with_operands(miniscoper->vocabulary, formula, operands);
  }
  g_hash_table_insert(miniscoper->passed[inhabited], (gpointer)formula, (gpointer)result);
  return result;
}

const Formula *miniscope(Miniscoper *miniscoper, const Formula *formula, bool inhabited) {
  formula = push(miniscoper, formula, true);
  // Of several quantifiers in a row only the outermost sinks in one pass, so each needs its own.
  for (size_t passes = nesting(miniscoper, formula); passes > 0; passes--)
    formula = pass(miniscoper, formula, inhabited);
  return formula;
}
