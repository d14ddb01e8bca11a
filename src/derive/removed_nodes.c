// Corrects derived updates for the nodes that %retain removes: see removed_nodes.h.
#include "derive/removed_nodes.h"

// Some of the nodes: those on which `formula` holds when `variable` denotes them.
typedef struct NodeSet {
  const Formula *formula;
  Variable variable;
} NodeSet;

static const Formula *member(Simplifier *simplifier, NodeSet set, Variable variable) {
  return formula_rename(simplifier->vocabulary, set.formula, &set.variable, &variable, 1);
}

// Makes quantifiers and paths range over `nodes` only, unless that is NULL, and replaces each atom
// by its next value, unless `change` is NULL.
static const Formula *translate(Simplifier *simplifier, Change *change, const NodeSet *nodes,
                                const Formula *formula) {
  if (formula->kind == FORMULA_ATOM)
    return change ? change_future(change, formula) : formula;
  const Formula *operands[3] = {NULL};
  for (size_t i = 0; i < formula->operand_count; i++)
    operands[i] = translate(simplifier, change, nodes, formula->operands[i]);
  if (nodes && formula->operand_count > 0 && formula->variable_count > 0) {
    const Formula *inside =
        member(simplifier, *nodes, formula->variables[formula->variable_count - 1]);
    operands[0] = formula->kind == FORMULA_FORALL
                      ? simple_or(simplifier, simple_not(simplifier, inside), operands[0])
                      : simple_and(simplifier, inside, operands[0]);
  }
  return simple_with_operands(simplifier, formula, operands);
}

// %retain is evaluated before nodes are added, and spares the added ones.
static NodeSet retained_nodes(const Change *change) {
  Simplifier *simplifier = change->simplifier;
  const Action *action = change->action;
  NodeSet kept = {action->retain_formula, variable_fresh(simplifier->vocabulary)};
  for (size_t i = 0; i < kept.formula->free_count; i++)
    if (!action->precondition || !formula_has_free(action->precondition, kept.formula->free[i]))
      kept.variable = kept.formula->free[i];
  if (action->new_formula || action->clone_formula) {
    const Formula *is_new = formula_unary(simplifier->vocabulary, PREDICATE_IS_NEW, kept.variable);
    NodeSet old = {simple_not(simplifier, is_new), kept.variable};
    kept.formula = simple_or(simplifier, is_new, translate(simplifier, NULL, &old, kept.formula));
  }
  return kept;
}

// The body of a quantifier or closure after the updates.
static const Formula *next_body(Change *change, const Formula *formula) {
  return translate(change->simplifier, change, NULL, formula->operands[0]);
}

// Some removed node has a step into it and a step out of it.
static const Formula *may_cut_path(Change *change, NodeSet kept, const Formula *path) {
  Simplifier *simplifier = change->simplifier;
  Vocabulary *vocabulary = simplifier->vocabulary;
  Closure closure;
  closure_match(path, &closure);
  const Formula *step = next_body(change, path);
  Variable node = variable_fresh(vocabulary), other = variable_fresh(vocabulary);
  const Formula *entered = simple_exists(
      simplifier, other, closure_step_between(vocabulary, &closure, step, other, node));
  const Formula *left = simple_exists(
      simplifier, other, closure_step_between(vocabulary, &closure, step, node, other));
  return simple_exists(simplifier, node,
                       simple_unless(simplifier, simple_and(simplifier, entered, left),
                                     member(simplifier, kept, node)));
}

static Delta risk(Change *change, NodeSet kept, const Formula *formula);

static Delta connective_risk(Change *change, NodeSet kept, const Formula *formula) {
  Simplifier *simplifier = change->simplifier;
  Delta total = {simplifier->zero, simplifier->zero};
  for (size_t i = 0; i < formula->operand_count; i++) {
    Delta operand = risk(change, kept, formula->operands[i]);
    if (formula->kind == FORMULA_IFF || (formula->kind == FORMULA_IF && i == 0))
      operand.gain = operand.loss = simple_or(simplifier, operand.gain, operand.loss);
    total.gain = simple_or(simplifier, total.gain, operand.gain);
    total.loss = simple_or(simplifier, total.loss, operand.loss);
  }
  return formula->kind == FORMULA_NOT ? (Delta){total.loss, total.gain} : total;
}

static Delta quantifier_risk(Change *change, NodeSet kept, const Formula *formula) {
  Simplifier *simplifier = change->simplifier;
  Variable v = formula->variables[0];
  Delta body = risk(change, kept, formula->operands[0]);
  const Formula *removed = simple_not(simplifier, member(simplifier, kept, v));
  const Formula *next = next_body(change, formula);
  if (formula->kind == FORMULA_EXISTS)
    body.loss = simple_or(simplifier, simple_and(simplifier, removed, next), body.loss);
  else
    body.gain = simple_or(simplifier, simple_unless(simplifier, removed, next), body.gain);
  return (Delta){simple_exists(simplifier, v, body.gain), simple_exists(simplifier, v, body.loss)};
}

// Formulas that hold at least wherever the removal turns the formula true, or false.
static Delta risk(Change *change, NodeSet kept, const Formula *formula) {
  if (formula->kind == FORMULA_EXISTS || formula->kind == FORMULA_FORALL)
    return quantifier_risk(change, kept, formula);
  Delta operands = connective_risk(change, kept, formula);
  if (formula->kind != FORMULA_TC)
    return operands;
  Simplifier *simplifier = change->simplifier;
  Variable x = formula->variables[2], y = formula->variables[3];
  return (Delta){simple_exists_pair(simplifier, x, y, operands.gain),
                 simple_or(simplifier, may_cut_path(change, kept, formula),
                           simple_exists_pair(simplifier, x, y, operands.loss))};
}

const Formula *removed_nodes_correct(Change *change, const Formula *definition,
                                     const Formula *update) {
  if (!change->action->retain_formula)
    return update;
  Simplifier *simplifier = change->simplifier;
  NodeSet kept = retained_nodes(change);
  Delta at_risk = risk(change, kept, definition);
  const Formula *anew = translate(simplifier, change, &kept, definition);
  const Formula *not_lost = simple_or(simplifier, simple_not(simplifier, at_risk.loss), anew);
  return simple_or(simplifier, simple_and(simplifier, update, not_lost),
                   simple_and(simplifier, at_risk.gain, anew));
}
