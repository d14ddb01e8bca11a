// Formulas of first-order logic with transitive closure.
//
// A formula is immutable and belongs to its vocabulary, which frees it. Equal formulas are built
// only once, so `a == b` compares them, and a formula can key a g_direct_hash table. Constructors
// simplify nothing, because the exact shape matters to focus and to generated constraints. They
// must not be called on one vocabulary from two threads at once.
#pragma once

#include "logic/vocabulary.h"

typedef enum FormulaKind {
  FORMULA_CONSTANT, // value
  FORMULA_ATOM,     // predicate(variables...)
  FORMULA_EQUAL,    // variables[0] == variables[1]
  FORMULA_NOT,      // !operands[0]
  FORMULA_AND,      // operands[0] & operands[1]
  FORMULA_OR,       // operands[0] | operands[1]
  FORMULA_IFF,      // operands[0] <-> operands[1]
  FORMULA_IF,       // (operands[0] ? operands[1] : operands[2])
  FORMULA_EXISTS,   // E(variables[0]) operands[0]
  FORMULA_FORALL,   // A(variables[0]) operands[0]
  FORMULA_TC,       // TC(variables[0], variables[1])(variables[2], variables[3]) operands[0]
} FormulaKind;

struct Formula {
  FormulaKind kind;
  Kleene value;
  size_t predicate;
  size_t operand_count;
  const Formula *operands[3];
  size_t variable_count;
  const Variable *variables;
  size_t free_count;
  const Variable *free; // the free variables, in order of first occurrence
  size_t depth;         // 1 for a formula without operands
};

Variable variable_named(const char *name);
const char *variable_name(Variable variable);

// A variable that no formula of this vocabulary has used so far. Its name is valid TVP.
Variable variable_fresh(Vocabulary *vocabulary);

const Formula *formula_constant(Vocabulary *vocabulary, Kleene value);
// Takes as many arguments as the predicate has.
const Formula *formula_atom(Vocabulary *vocabulary, size_t predicate, const Variable *arguments);
const Formula *formula_unary(Vocabulary *vocabulary, size_t predicate, Variable v);
const Formula *formula_binary(Vocabulary *vocabulary, size_t predicate, Variable v, Variable w);
const Formula *formula_equal(Vocabulary *vocabulary, Variable v, Variable w);
const Formula *formula_not(Vocabulary *vocabulary, const Formula *operand);
const Formula *formula_and(Vocabulary *vocabulary, const Formula *left, const Formula *right);
const Formula *formula_or(Vocabulary *vocabulary, const Formula *left, const Formula *right);
const Formula *formula_iff(Vocabulary *vocabulary, const Formula *left, const Formula *right);
const Formula *formula_if(Vocabulary *vocabulary, const Formula *condition, const Formula *then,
                          const Formula *otherwise);
const Formula *formula_exists(Vocabulary *vocabulary, Variable v, const Formula *body);
const Formula *formula_forall(Vocabulary *vocabulary, Variable v, const Formula *body);
// `from` reaches `to` in one or more steps, a step from v to w being `step`.
const Formula *formula_tc(Vocabulary *vocabulary, Variable from, Variable to, Variable v,
                          Variable w, const Formula *step);

// Derived forms, shaped as TVLA stores them.
// v != w is !(v == w).
const Formula *formula_unequal(Vocabulary *vocabulary, Variable v, Variable w);
// premise -> conclusion is conclusion | !premise.
const Formula *formula_implies(Vocabulary *vocabulary, const Formula *premise,
                               const Formula *conclusion);
// p+(from, to) is TC(from, to)(v, w) p(v, w).
const Formula *formula_plus(Vocabulary *vocabulary, size_t predicate, Variable from, Variable to);
// p*(from, to) is from == to | p+(from, to).
const Formula *formula_star(Vocabulary *vocabulary, size_t predicate, Variable from, Variable to);

// The same node over other operands, of which it takes `formula->operand_count`.
const Formula *formula_with_operands(Vocabulary *vocabulary, const Formula *formula,
                                     const Formula *const *operands);

// Replaces each free from[i] by to[i], all at once, renaming bound variables that would capture.
const Formula *formula_rename(Vocabulary *vocabulary, const Formula *formula, const Variable *from,
                              const Variable *to, size_t count);

bool formula_has_free(const Formula *formula, Variable variable);
bool formula_mentions(const Formula *formula, size_t predicate);

// Appends the formula in TVP syntax.
void formula_print(const Vocabulary *vocabulary, const Formula *formula, GString *out);
// The same as a string, which the caller frees.
char *formula_to_string(const Vocabulary *vocabulary, const Formula *formula);
