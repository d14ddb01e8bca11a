// The prenex disjunctive form: see normal_form.h.
#include "logic/normal_form.h"

enum { MOST_LITERALS = 1 << 14, MOST_DISJUNCTS = 1 << 12 };

typedef struct Conversion {
  Vocabulary *vocabulary;
  GArray *quantifiers;
  size_t literals;
} Conversion;

static const Formula *convert(Conversion *conversion, const Formula *formula, bool positive);

// a <-> b and (c ? a : b) in terms of !, & and |.
static const Formula *expand(Vocabulary *vocabulary, const Formula *formula) {
  const Formula *first = formula->operands[0];
  const Formula *otherwise = formula->kind == FORMULA_IF
                                 ? formula->operands[2]
                                 : formula_not(vocabulary, formula->operands[1]);
  return formula_or(vocabulary, formula_and(vocabulary, first, formula->operands[1]),
                    formula_and(vocabulary, formula_not(vocabulary, first), otherwise));
}

static const Formula *convert_connective(Conversion *conversion, const Formula *formula,
                                         bool positive) {
  const Formula *left = convert(conversion, formula->operands[0], positive);
  const Formula *right = left ? convert(conversion, formula->operands[1], positive) : NULL;
  if (!right)
    return NULL;
  return (formula->kind == FORMULA_AND) == positive
             ? formula_and(conversion->vocabulary, left, right)
             : formula_or(conversion->vocabulary, left, right);
}

static const Formula *convert_quantifier(Conversion *conversion, const Formula *formula,
                                         bool positive) {
  FormulaKind kind =
      (formula->kind == FORMULA_EXISTS) == positive ? FORMULA_EXISTS : FORMULA_FORALL;
  g_array_append_val(conversion->quantifiers, kind);
  Variable fresh = variable_fresh(conversion->vocabulary);
  const Formula *body =
      formula_rename(conversion->vocabulary, formula->operands[0], formula->variables, &fresh, 1);
  return convert(conversion, body, positive);
}

// The matrix of the formula, or of its negation.
static const Formula *convert(Conversion *conversion, const Formula *formula, bool positive) {
  switch (formula->kind) {
  case FORMULA_NOT:
    return convert(conversion, formula->operands[0], !positive);
  case FORMULA_AND:
  case FORMULA_OR:
    return convert_connective(conversion, formula, positive);
  case FORMULA_IFF:
  case FORMULA_IF:
    return convert(conversion, expand(conversion->vocabulary, formula), positive);
  case FORMULA_EXISTS:
  case FORMULA_FORALL:
    return convert_quantifier(conversion, formula, positive);
  default:
    if (++conversion->literals > MOST_LITERALS)
      return NULL;
    return positive ? formula : formula_not(conversion->vocabulary, formula);
  }
}

Prenex *prenex_new(Vocabulary *vocabulary, const Formula *formula) {
  g_autoptr(Prenex) prenex = g_new(Prenex, 1);
  prenex->quantifiers = g_array_new(false, false, sizeof(FormulaKind));
  Conversion conversion = {.vocabulary = vocabulary, .quantifiers = prenex->quantifiers};
  prenex->matrix = convert(&conversion, formula, true);
  return prenex->matrix ? g_steal_pointer(&prenex) : NULL;
}

void prenex_free(Prenex *prenex) {
  if (!prenex)
    return;
  g_array_unref(prenex->quantifiers);
  g_free(prenex);
}

GPtrArray *chain_operands(const Formula *chain, FormulaKind kind) {
  GPtrArray *queue = g_ptr_array_new();
  g_ptr_array_add(queue, (gpointer)chain);
  for (size_t i = 0; i < queue->len; i++) {
    const Formula *formula = queue->pdata[i];
    for (; formula->kind == kind; formula = formula->operands[0])
      g_ptr_array_add(queue, (gpointer)formula->operands[1]);
    queue->pdata[i] = (gpointer)formula;
  }
  return queue;
}

// How many disjuncts the matrix has once distributed; anything over the limit stands for "more".
static size_t count_disjuncts(const Formula *matrix) {
  if (matrix->kind != FORMULA_AND && matrix->kind != FORMULA_OR)
    return 1;
  size_t left = count_disjuncts(matrix->operands[0]);
  size_t right = count_disjuncts(matrix->operands[1]);
  size_t count = matrix->kind == FORMULA_AND ? left * right : left + right;
  return MIN(count, MOST_DISJUNCTS + 1);
}

static const Formula *distribute(Vocabulary *vocabulary, const Formula *matrix) {
  if (matrix->kind != FORMULA_AND && matrix->kind != FORMULA_OR)
    return matrix;
  const Formula *left = distribute(vocabulary, matrix->operands[0]);
  const Formula *right = distribute(vocabulary, matrix->operands[1]);
  if (matrix->kind == FORMULA_OR)
    return formula_or(vocabulary, left, right);

  g_autoptr(GPtrArray) lefts = chain_operands(left, FORMULA_OR);
  g_autoptr(GPtrArray) rights = chain_operands(right, FORMULA_OR);
  const Formula *result = NULL;
  for (size_t l = 0; l < lefts->len; l++) {
    for (size_t r = 0; r < rights->len; r++) {
      const Formula *both = formula_and(vocabulary, lefts->pdata[l], rights->pdata[r]);
      result = result ? formula_or(vocabulary, result, both) : both;
    }
  }
  return result;
}

const Formula *matrix_distribute(Vocabulary *vocabulary, const Formula *matrix) {
  return count_disjuncts(matrix) > MOST_DISJUNCTS ? NULL : distribute(vocabulary, matrix);
}
