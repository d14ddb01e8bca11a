// Recognises transitive closures: see closure.h.
#include "logic/closure.h"

static bool same_pair(const Variable *pair, Variable a, Variable b) {
  return (pair[0] == a && pair[1] == b) || (pair[0] == b && pair[1] == a);
}

// The TC of a reflexive closure, or NULL.
static const Formula *reflexive_part(const Formula *formula) {
  if (formula->kind != FORMULA_OR)
    return NULL;
  for (size_t side = 0; side < 2; side++) {
    const Formula *path = formula->operands[side];
    const Formula *other = formula->operands[1 - side];
    if (path->kind == FORMULA_TC && other->kind == FORMULA_EQUAL &&
        same_pair(other->variables, path->variables[0], path->variables[1]))
      return path;
  }
  return NULL;
}

bool closure_match(const Formula *formula, Closure *closure) {
  const Formula *path = formula->kind == FORMULA_TC ? formula : reflexive_part(formula);
  if (!path)
    return false;
  *closure = (Closure){.from = path->variables[0],
                       .to = path->variables[1],
                       .step_from = path->variables[2],
                       .step_to = path->variables[3],
                       .step = path->operands[0],
                       .reflexive = path != formula};
  return true;
}

const Formula *closure_between(Vocabulary *vocabulary, const Closure *closure, Variable from,
                               Variable to) {
  const Formula *path =
      formula_tc(vocabulary, from, to, closure->step_from, closure->step_to, closure->step);
  if (!closure->reflexive)
    return path;
  return formula_or(vocabulary, formula_equal(vocabulary, from, to), path);
}

const Formula *closure_step_between(Vocabulary *vocabulary, const Closure *closure,
                                    const Formula *formula, Variable from, Variable to) {
  const Variable ends[] = {closure->step_from, closure->step_to};
  return formula_rename(vocabulary, formula, ends, (const Variable[]){from, to}, 2);
}

size_t closure_edge_predicate(const Closure *closure) {
  const Formula *step = closure->step;
  bool is_edge = step->kind == FORMULA_ATOM && step->variable_count == 2 &&
                 same_pair(step->variables, closure->step_from, closure->step_to);
  return is_edge ? step->predicate : NO_PREDICATE;
}
