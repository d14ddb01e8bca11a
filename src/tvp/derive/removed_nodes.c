// Corrects derived updates for the nodes that %retain removes: see removed_nodes.h.
#include "tvp/derive/removed_nodes.h"

// Some of the nodes: those on which `formula` holds when `variable` denotes them.
typedef struct NodeSet {
  const Formula *formula;
  Variable variable;
} NodeSet;

static const Formula *member(Simplifier *simplifier, NodeSet set, Variable variable) {
  return formula_rename(simplifier->vocabulary, set.formula, &set.variable, &variable, 1);
}

// Makes quantifiers and paths range over `nodes` only, unless that is NULL, and replaces each atom
// by its next value, unless `effect` is NULL.
static const Formula *translate(Simplifier *simplifier, Effect *effect, const NodeSet *nodes,
                                const Formula *formula) {
  if (formula->kind == FORMULA_ATOM)
    return effect ? effect_future(effect, formula) : formula;
  const Formula *operands[3] = {NULL};
  for (size_t i = 0; i < formula->operand_count; i++)
    operands[i] = translate(simplifier, effect, nodes, formula->operands[i]);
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
static NodeSet retained_nodes(const Effect *effect) {
  Simplifier *simplifier = effect->simplifier;
  const Action *action = effect->action;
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

// An update that sets ac to 0 also hides a node from every quantifier.
static NodeSet surviving_nodes(Effect *effect) {
  Simplifier *simplifier = effect->simplifier;
  NodeSet kept = effect->action->retain_formula
                     ? retained_nodes(effect)
                     : (NodeSet){simplifier->one, variable_fresh(simplifier->vocabulary)};
  if (effect->next[PREDICATE_AC].value) {
    const Formula *active = formula_unary(simplifier->vocabulary, PREDICATE_AC, kept.variable);
    kept.formula = simple_and(simplifier, kept.formula, effect_future(effect, active));
  }
  return kept;
}

bool removed_nodes_possible(const Effect *effect) {
  return effect->action->retain_formula || effect->next[PREDICATE_AC].value;
}

// The body of a quantifier or closure after the updates.
static const Formula *next_body(Effect *effect, const Formula *formula) {
  return translate(effect->simplifier, effect, NULL, formula->operands[0]);
}

// Some removed node has a step into it and a step out of it.
static const Formula *may_cut_path(Effect *effect, NodeSet kept, const Formula *path) {
  Simplifier *simplifier = effect->simplifier;
  Vocabulary *vocabulary = simplifier->vocabulary;
  Closure closure;
  closure_match(path, &closure);
  const Formula *step = next_body(effect, path);
  Variable node = variable_fresh(vocabulary), other = variable_fresh(vocabulary);
  const Formula *entered = simple_exists(
      simplifier, other, closure_step_between(vocabulary, &closure, step, other, node));
  const Formula *left = simple_exists(
      simplifier, other, closure_step_between(vocabulary, &closure, step, node, other));
  return simple_exists(simplifier, node,
                       simple_unless(simplifier, simple_and(simplifier, entered, left),
                                     member(simplifier, kept, node)));
}

static Delta risk(Effect *effect, NodeSet kept, const Formula *formula);

static Delta connective_risk(Effect *effect, NodeSet kept, const Formula *formula) {
  Simplifier *simplifier = effect->simplifier;
  Delta total = {simplifier->zero, simplifier->zero};
  for (size_t i = 0; i < formula->operand_count; i++) {
    Delta operand = risk(effect, kept, formula->operands[i]);
    if (formula->kind == FORMULA_IFF || (formula->kind == FORMULA_IF && i == 0))
      operand.gain = operand.loss = simple_or(simplifier, operand.gain, operand.loss);
    total.gain = simple_or(simplifier, total.gain, operand.gain);
    total.loss = simple_or(simplifier, total.loss, operand.loss);
  }
  return formula->kind == FORMULA_NOT ? (Delta){total.loss, total.gain} : total;
}

static Delta quantifier_risk(Effect *effect, NodeSet kept, const Formula *formula) {
  Simplifier *simplifier = effect->simplifier;
  Variable v = formula->variables[0];
  Delta body = risk(effect, kept, formula->operands[0]);
  const Formula *removed = simple_not(simplifier, member(simplifier, kept, v));
  const Formula *next = next_body(effect, formula);
  if (formula->kind == FORMULA_EXISTS)
    body.loss = simple_or(simplifier, simple_and(simplifier, removed, next), body.loss);
  else
    body.gain = simple_or(simplifier, simple_unless(simplifier, removed, next), body.gain);
  return (Delta){simple_exists(simplifier, v, body.gain), simple_exists(simplifier, v, body.loss)};
}

// Formulas that hold at least wherever the removal turns the formula true, or false.
static Delta risk(Effect *effect, NodeSet kept, const Formula *formula) {
  if (formula->kind == FORMULA_EXISTS || formula->kind == FORMULA_FORALL)
    return quantifier_risk(effect, kept, formula);
  Delta operands = connective_risk(effect, kept, formula);
  if (formula->kind != FORMULA_TC)
    return operands;
  Simplifier *simplifier = effect->simplifier;
  Variable x = formula->variables[2], y = formula->variables[3];
  return (Delta){simple_exists_pair(simplifier, x, y, operands.gain),
                 simple_or(simplifier, may_cut_path(effect, kept, formula),
                           simple_exists_pair(simplifier, x, y, operands.loss))};
}

const Formula *removed_nodes_correct(Effect *effect, const Formula *definition,
                                     const Formula *update) {
  if (!removed_nodes_possible(effect))
    return update;
  Simplifier *simplifier = effect->simplifier;
  NodeSet kept = surviving_nodes(effect);
  Delta at_risk = risk(effect, kept, definition);
  const Formula *anew = translate(simplifier, effect, &kept, definition);
  const Formula *not_lost = simple_or(simplifier, simple_not(simplifier, at_risk.loss), anew);
  return simple_or(simplifier, simple_and(simplifier, update, not_lost),
                   simple_and(simplifier, at_risk.gain, anew));
}
