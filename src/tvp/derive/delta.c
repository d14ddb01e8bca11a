// The finite-differencing rules for first-order formulas (Reps, Sagiv and Loginov, section 4).
//
// To evaluate a definition anew after each action would give 1/2 on most summary nodes. But an
// action changes little, so the formulas that say where the definition turns true or false are
// mostly 0, and there the stored value survives.
#include "tvp/derive/delta.h"

Effect *effect_new(Simplifier *simplifier, const Action *action) {
  Effect *effect = g_new(Effect, 1);
  *effect = (Effect){.simplifier = simplifier,
                     .action = action,
                     .next = g_new0(NextValue, vocabulary_count(simplifier->vocabulary)),
                     .deltas = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                     .several_edges = NO_PREDICATE};
  return effect;
}

void effect_free(Effect *effect) {
  if (!effect)
    return;
  for (size_t i = 0; i < vocabulary_count(effect->simplifier->vocabulary); i++)
    g_free(effect->next[i].arguments);
  g_free(effect->next);
  g_hash_table_unref(effect->deltas);
  g_free(effect);
}

void effect_set_next(Effect *effect, size_t predicate, const Variable *arguments,
                     const Formula *value) {
  Vocabulary *vocabulary = effect->simplifier->vocabulary;
  size_t arity = vocabulary_at(vocabulary, predicate)->arity;
  Variable *distinct = g_new(Variable, arity);
  for (size_t i = 0; i < arity; i++) {
    distinct[i] = arguments[i];
    for (size_t earlier = 0; earlier < i; earlier++) {
      if (distinct[earlier] == distinct[i]) { // m(v,v) = f means m(v,w) = v == w & f
        distinct[i] = variable_fresh(vocabulary);
        value =
            formula_and(vocabulary, formula_equal(vocabulary, arguments[i], distinct[i]), value);
      }
    }
  }
  bool changes = value != formula_atom(vocabulary, predicate, distinct);
  effect->next[predicate] = (NextValue){distinct, changes ? value : NULL};
}

static Delta no_change(const Effect *effect) {
  return (Delta){effect->simplifier->zero, effect->simplifier->zero};
}

static bool is_no_change(const Effect *effect, Delta delta) {
  return delta.gain == effect->simplifier->zero && delta.loss == effect->simplifier->zero;
}

// Atoms

static const Formula *atom_future(const Effect *effect, const Formula *atom) {
  const NextValue *next = &effect->next[atom->predicate];
  if (!next->value)
    return atom;
  return formula_rename(effect->simplifier->vocabulary, next->value, next->arguments,
                        atom->variables, atom->variable_count);
}

// The other operand, if one is the atom; otherwise NULL. TVLA overlooks the atom in `q | atom`.
static const Formula *beside(const Formula *connective, const Formula *atom) {
  if (connective->operands[0] == atom)
    return connective->operands[1];
  bool found = connective->operands[1] == atom && connective->operands[0]->kind != FORMULA_ATOM;
  return found ? connective->operands[0] : NULL;
}

// The next value where the atom is false, and its negation where the atom is true.
static Delta split_update(Simplifier *simplifier, const Formula *update, const Formula *atom) {
  const Formula *const *operands = update->operands;
  if (update->kind == FORMULA_IF && operands[2] == atom)
    return (Delta){simple_and(simplifier, operands[0], operands[1]),
                   simple_unless(simplifier, operands[0], operands[1])};
  if (update->kind == FORMULA_IF && operands[0] == atom)
    return (Delta){operands[2], simple_not(simplifier, operands[1])};
  if (update->kind == FORMULA_OR && beside(update, atom))
    return (Delta){beside(update, atom), simplifier->zero};
  if (update->kind == FORMULA_AND && beside(update, atom))
    return (Delta){simplifier->zero, simple_not(simplifier, beside(update, atom))};
  return (Delta){update, simple_not(simplifier, update)};
}

static Delta atom_delta(Effect *effect, const Formula *atom) {
  const Formula *update = atom_future(effect, atom);
  if (update == atom)
    return no_change(effect);
  Simplifier *simplifier = effect->simplifier;
  Delta parts = split_update(simplifier, update, atom);
  return (Delta){simple_unless(simplifier, parts.gain, atom),
                 simple_and(simplifier, parts.loss, atom)};
}

// Connectives and quantifiers

// (left_change & right) | (left & right_change): the product rule of calculus.
static const Formula *product(Simplifier *simplifier, const Formula *left_change,
                              const Formula *right, const Formula *left,
                              const Formula *right_change) {
  return simple_or(simplifier, simple_and(simplifier, left_change, right),
                   simple_and(simplifier, left, right_change));
}

static Delta connective_delta(Effect *effect, const Formula *formula) {
  Simplifier *simplifier = effect->simplifier;
  const Formula *f = formula->operands[0], *g = formula->operands[1];
  Delta df = effect_delta(effect, f), dg = effect_delta(effect, g);
  if (is_no_change(effect, df) && is_no_change(effect, dg))
    return df;
  const Formula *next_f = effect_future(effect, f), *next_g = effect_future(effect, g);
  if (formula->kind == FORMULA_AND)
    return (Delta){product(simplifier, df.gain, next_g, next_f, dg.gain),
                   product(simplifier, df.loss, g, f, dg.loss)};
  return (Delta){
      product(simplifier, df.gain, simple_not(simplifier, g), simple_not(simplifier, f), dg.gain),
      product(simplifier, df.loss, simple_not(simplifier, next_g), simple_not(simplifier, next_f),
              dg.loss)};
}

// An E turns true with any new witness, but false only with the last one. An A is its dual.
static Delta quantifier_delta(Effect *effect, const Formula *formula, bool exact) {
  Simplifier *simplifier = effect->simplifier;
  Variable v = formula->variables[0];
  Delta body = effect_delta(effect, formula->operands[0]);
  if (is_no_change(effect, body))
    return body;
  const Formula *next = effect_future(effect, formula->operands[0]);
  const Formula *gain = simple_exists(simplifier, v, body.gain);
  const Formula *loss = simple_exists(simplifier, v, body.loss);
  if (formula->kind == FORMULA_EXISTS)
    return (Delta){exact ? simple_unless(simplifier, gain, formula) : gain,
                   simple_unless(simplifier, loss, simple_exists(simplifier, v, next))};
  return (Delta){simple_and(simplifier, gain, simple_forall(simplifier, v, next)),
                 exact ? simple_and(simplifier, loss, formula) : loss};
}

// `defined` is the predicate whose whole definition the formula is, or NULL.
static Delta compute(Effect *effect, const Formula *formula, const Predicate *defined) {
  Closure closure;
  if (closure_match(formula, &closure)) {
    Delta delta = closure_delta(effect, &closure, defined);
    if (defined)
      return delta;
    return (Delta){simple_unless(effect->simplifier, delta.gain, formula),
                   simple_and(effect->simplifier, delta.loss, formula)};
  }
  switch (formula->kind) {
  case FORMULA_ATOM:
    return atom_delta(effect, formula);
  case FORMULA_NOT: {
    Delta operand = effect_delta(effect, formula->operands[0]);
    return (Delta){operand.loss, operand.gain};
  }
  case FORMULA_AND:
  case FORMULA_OR:
    return connective_delta(effect, formula);
  case FORMULA_IFF:
  case FORMULA_IF:
    return effect_delta(effect, simple_expand(effect->simplifier, formula));
  case FORMULA_EXISTS:
  case FORMULA_FORALL:
    return quantifier_delta(effect, formula, !defined);
  default:
    return no_change(effect);
  }
}

Delta effect_delta(Effect *effect, const Formula *formula) {
  if (formula->kind == FORMULA_ATOM && !effect->next[formula->predicate].value)
    return no_change(effect);
  Delta *known = g_hash_table_lookup(effect->deltas, formula);
  if (!known) {
    known = g_new(Delta, 1);
    *known = compute(effect, formula, NULL);
    g_hash_table_insert(effect->deltas, (gpointer)formula, known);
  }
  return *known;
}

const Formula *effect_future(Effect *effect, const Formula *formula) {
  if (formula->kind == FORMULA_ATOM)
    return atom_future(effect, formula);
  Delta delta = effect_delta(effect, formula);
  return simple_if(effect->simplifier, formula, simple_not(effect->simplifier, delta.loss),
                   delta.gain);
}

Delta effect_definition_delta(Effect *effect, const Predicate *predicate) {
  return compute(effect, predicate->definition, predicate);
}
