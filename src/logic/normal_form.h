// The prenex disjunctive form of a formula, on which focus and generated constraints both rest.
// Nothing is simplified, and a closure counts as an atom.
#pragma once

#include "logic/formula.h"

typedef struct Prenex {
  GArray *quantifiers;   // of FormulaKind, outermost first; their variables are fresh
  const Formula *matrix; // & and | over literals
} Prenex;

// NULL if the matrix would be huge, which nested <-> can bring about.
Prenex *prenex_new(Vocabulary *vocabulary, const Formula *formula);
void prenex_free(Prenex *prenex);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Prenex, prenex_free)

// Distributes the & of a matrix over its |. NULL if the result would be huge.
const Formula *matrix_distribute(Vocabulary *vocabulary, const Formula *matrix);

// The operands of a chain of & or of |, in the order in which TVLA visits them: a & b & c & d
// gives a, d, c, b. A formula of another kind gives itself.
GPtrArray *chain_operands(const Formula *chain, FormulaKind kind);

// A literal without its negation, if it has one.
static inline const Formula *literal_atom(const Formula *literal) {
  return literal->kind == FORMULA_NOT ? literal->operands[0] : literal;
}
