// Decides whether new nodes can change a definition, by evaluating it with nothing known but which
// variables denote new nodes. Here 1/2 means "depends on the heap".
#include "tvp/derive/new_nodes.h"

typedef enum Age { AGE_OLD, AGE_NEW, AGE_ANY } Age;

// What is known about the variables, innermost first. Those not listed have the age `others`.
typedef struct Ages Ages;
struct Ages {
  Variable variable;
  Age age;
  const Ages *outer;
};

typedef struct NewNodeCheck {
  bool cloning;
  Age others;
  size_t effort; // counts down; at 0 every answer is "depends"
} NewNodeCheck;

static NewNodeCheck check_for(const Action *action, Age others) {
  return (NewNodeCheck){
      .cloning = action->clone_formula != NULL, .others = others, .effort = 1000000};
}

static bool spend_effort(NewNodeCheck *check) {
  return check->effort > 0 && check->effort-- > 0;
}

static Age age_of(const NewNodeCheck *check, const Ages *ages, Variable variable) {
  for (; ages; ages = ages->outer)
    if (ages->variable == variable)
      return ages->age;
  return check->others;
}

static bool has_argument(const NewNodeCheck *check, const Formula *atom, const Ages *ages,
                         Age age) {
  for (size_t i = 0; i < atom->variable_count; i++)
    if (age_of(check, ages, atom->variables[i]) == age)
      return true;
  return false;
}

// All is 0 on a new node. A clone has the values of its original, but only among the clones.
static Kleene atom_value(const NewNodeCheck *check, const Formula *atom, const Ages *ages) {
  bool touches_new = has_argument(check, atom, ages, AGE_NEW);
  bool touches_old = has_argument(check, atom, ages, AGE_OLD);
  if (atom->kind == FORMULA_EQUAL)
    return touches_new && touches_old ? KLEENE_FALSE : KLEENE_HALF;
  if (atom->predicate == PREDICATE_IS_NEW && (touches_new || touches_old))
    return kleene_from_bool(touches_new);
  if (atom->predicate < BUILT_IN_PREDICATES)
    return KLEENE_HALF;
  return touches_new && (touches_old || !check->cloning) ? KLEENE_FALSE : KLEENE_HALF;
}

static Kleene value(NewNodeCheck *check, const Formula *formula, const Ages *ages);

static Kleene body_value(NewNodeCheck *check, const Formula *quantifier, const Ages *ages,
                         Age age) {
  return value(check, quantifier->operands[0], &(Ages){quantifier->variables[0], age, ages});
}

static bool has_no_step(NewNodeCheck *check, const Formula *path, const Ages *ages, Age from,
                        Age to) {
  Ages source = {path->variables[2], from, ages};
  return value(check, path->operands[0], &(Ages){path->variables[3], to, &source}) == KLEENE_FALSE;
}

static Kleene path_value(NewNodeCheck *check, const Formula *path, const Ages *ages) {
  bool none = (age_of(check, ages, path->variables[0]) == AGE_NEW &&
               has_no_step(check, path, ages, AGE_NEW, AGE_ANY)) ||
              (age_of(check, ages, path->variables[1]) == AGE_NEW &&
               has_no_step(check, path, ages, AGE_ANY, AGE_NEW));
  return none ? KLEENE_FALSE : KLEENE_HALF;
}

static Kleene connective_value(NewNodeCheck *check, const Formula *formula, const Ages *ages) {
  Kleene of[3] = {KLEENE_HALF, KLEENE_HALF, KLEENE_HALF};
  for (size_t i = 0; i < formula->operand_count; i++)
    of[i] = value(check, formula->operands[i], ages);
  switch (formula->kind) {
  case FORMULA_NOT:
    return kleene_not(of[0]);
  case FORMULA_AND:
    return kleene_and(of[0], of[1]);
  case FORMULA_OR:
    return kleene_or(of[0], of[1]);
  case FORMULA_IFF:
    return kleene_or(kleene_and(of[0], of[1]), kleene_not(kleene_or(of[0], of[1])));
  default:
    return of[0] == KLEENE_HALF ? kleene_join(of[1], of[2]) : of[of[0] == KLEENE_TRUE ? 1 : 2];
  }
}

static Kleene value(NewNodeCheck *check, const Formula *formula, const Ages *ages) {
  if (!spend_effort(check))
    return KLEENE_HALF;
  switch (formula->kind) {
  case FORMULA_CONSTANT:
    return formula->value;
  case FORMULA_ATOM:
  case FORMULA_EQUAL:
    return atom_value(check, formula, ages);
  case FORMULA_EXISTS:
    return kleene_and(body_value(check, formula, ages, AGE_ANY), KLEENE_HALF);
  case FORMULA_FORALL:
    return kleene_or(body_value(check, formula, ages, AGE_ANY), KLEENE_HALF);
  case FORMULA_TC:
    return path_value(check, formula, ages);
  default:
    return connective_value(check, formula, ages);
  }
}

// Whether the formula keeps its value on old nodes: no new node is a witness, a counterexample, or
// part of a path between old nodes. All variables count as old.
static bool ignores_new_nodes(NewNodeCheck *check, const Formula *formula) {
  if (!spend_effort(check))
    return false;
  if (formula->kind == FORMULA_EXISTS || formula->kind == FORMULA_FORALL) {
    Kleene neutral = kleene_from_bool(formula->kind == FORMULA_FORALL);
    if (body_value(check, formula, NULL, AGE_NEW) != neutral)
      return false;
  }
  if (formula->kind == FORMULA_TC && !has_no_step(check, formula, NULL, AGE_OLD, AGE_NEW) &&
      !has_no_step(check, formula, NULL, AGE_NEW, AGE_OLD))
    return false;
  for (size_t i = 0; i < formula->operand_count; i++)
    if (!ignores_new_nodes(check, formula->operands[i]))
      return false;
  return true;
}

static bool adds_nodes(const Action *action) {
  return action->new_formula || action->clone_formula;
}

static bool right_on_old_nodes(const Action *action, const Formula *formula) {
  NewNodeCheck check = check_for(action, AGE_OLD);
  return ignores_new_nodes(&check, formula);
}

static bool may_hold_on_new_node(const Action *action, const Formula *formula, Variable variable) {
  NewNodeCheck check = check_for(action, AGE_ANY);
  return value(&check, formula, &(Ages){variable, AGE_NEW, NULL}) != KLEENE_FALSE;
}

// Whether the formula looks at no node but those of its free variables.
static bool is_quantifier_free(const Formula *formula) {
  if (formula->variable_count > 0 && formula->operand_count > 0)
    return false;
  for (size_t i = 0; i < formula->operand_count; i++)
    if (!is_quantifier_free(formula->operands[i]))
      return false;
  return true;
}

static bool right_on_new_nodes(const Action *action, const Predicate *predicate) {
  if (action->clone_formula)
    return predicate->arity == 0 || (predicate->arity == 1 && !action->new_formula &&
                                     is_quantifier_free(predicate->definition));
  for (size_t i = 0; i < predicate->arity; i++)
    if (may_hold_on_new_node(action, predicate->definition, predicate->parameters[i]))
      return false;
  return true;
}

const Formula *new_nodes_current_value(Simplifier *simplifier, const Action *action,
                                       const Predicate *predicate, const Variable *arguments) {
  Vocabulary *vocabulary = simplifier->vocabulary;
  const Formula *stored = formula_atom(vocabulary, predicate->index, arguments);
  if (!adds_nodes(action))
    return stored;
  const Formula *definition = formula_rename(vocabulary, predicate->definition,
                                             predicate->parameters, arguments, predicate->arity);
  if (!right_on_old_nodes(action, predicate->definition))
    return definition;
  if (right_on_new_nodes(action, predicate))
    return stored;
  const Formula *on_new_node = simplifier->zero;
  for (size_t i = 0; i < predicate->arity; i++)
    on_new_node = simple_or(simplifier, on_new_node,
                            formula_unary(vocabulary, PREDICATE_IS_NEW, arguments[i]));
  return simple_if(simplifier, on_new_node, definition, stored);
}

bool new_nodes_may_hide_cycle(const Action *action, const Formula *edges, Variable v, Variable w) {
  if (!adds_nodes(action))
    return false;
  return !right_on_old_nodes(action, edges) ||
         (may_hold_on_new_node(action, edges, v) && may_hold_on_new_node(action, edges, w));
}
