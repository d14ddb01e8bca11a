// Compiles a block of existential quantifiers over a conjunction, much as a database plans a join.
//
// Conjuncts ("factors") that share no open variable are independent. Within a connected group:
//
//   - if the row or the column is unused, an open variable takes it, and is projected away;
//   - if an open variable separates the row from the column, the group is a relational product;
//   - otherwise a disjunction is split into its cases, or a variable is fixed to each node in turn.
//
// The first two take a few instructions, and suffice whenever the factors have at most two
// variables each and form a series-parallel graph. That covers nearly every formula in practice.
#include "logic/compile_private.h"

struct Factor {
  Test test; // without a formula: the factor's one variable is in a plane of ac
  Scope *scope;
  Scope **variables;
  size_t variable_count;
  Factor *next;
};

// Splitting repeats the other factors in each case, so a block may grow only by this factor.
enum { MOST_CASES = 32 };
enum { SMALL_BLOCK = 6 }; // unfoldings

static Wire eliminate(Compiler *compiler, const Factor *factors, size_t allowance);

static Factor *prepend(Compiler *compiler, const Factor *factor, Factor *rest) {
  Factor *copy = arena_copy(&compiler->scratch, factor, sizeof *factor);
  copy->next = rest;
  return copy;
}

Factor *factors_add_range(Compiler *compiler, Factor *factors, Scope *binding, Plane range) {
  Scope **variables = arena_new(&compiler->scratch, Scope *, 1);
  variables[0] = binding;
  return prepend(compiler, &(Factor){test_plane(NULL, range), binding, variables, 1, NULL},
                 factors);
}

static bool has_open_variable(const Formula *formula, Scope *scope) {
  for (size_t i = 0; i < formula->free_count; i++)
    if (scope_find(scope, formula->free[i])->place == PLACE_OPEN)
      return true;
  return false;
}

// Opens the variable of an existential test, and returns the scope of its body.
static Scope *open_variable(Compiler *compiler, Factor **factors, Test test, Scope *scope) {
  scope = scope_bind(compiler, scope, test.formula->variables[0], PLACE_OPEN);
  *factors = factors_add_range(compiler, *factors, scope, test.sure ? PLANE_MUST : PLANE_MAY);
  return scope;
}

static Factor *unfold(Compiler *compiler, Factor *factors, Test test, Scope *scope,
                      size_t *unfoldings) {
  test = test_simplified(test);
  const Formula *formula = test.formula;
  // An inner quantifier joins the block if another order of elimination might be cheaper.
  // One with two free variables is a matrix by itself, so it is not let into a large block.
  bool joins =
      test_is_existential(test) && formula->free_count > (*unfoldings < SMALL_BLOCK ? 1 : 2);
  if ((joins || test_is_conjunction(test)) && has_open_variable(formula, scope) &&
      ++*unfoldings <= MOST_UNFOLDINGS) {
    if (joins)
      scope = open_variable(compiler, &factors, test, scope);
    else
      factors = unfold(compiler, factors, test_operand(test, 1), scope, unfoldings);
    return unfold(compiler, factors, test_operand(test, 0), scope, unfoldings);
  }
  Scope **variables = arena_new(&compiler->scratch, Scope *, formula->free_count);
  for (size_t i = 0; i < formula->free_count; i++)
    variables[i] = scope_find(scope, formula->free[i]);
  return prepend(compiler, &(Factor){test, scope, variables, formula->free_count, NULL}, factors);
}

Factor *factors_add_test(Compiler *compiler, Factor *factors, Test test, Scope *scope) {
  return unfold(compiler, factors, test, scope, &(size_t){0});
}

static Scope *variable_at(const Factor *factor, Place place) {
  for (size_t i = 0; i < factor->variable_count; i++)
    if (factor->variables[i]->place == place)
      return factor->variables[i];
  return NULL;
}

static bool uses_place(const Factor *factors, Place place) {
  for (; factors; factors = factors->next)
    if (variable_at(factors, place))
      return true;
  return false;
}

// How many variables of the factor are not fixed.
static size_t width(const Factor *factor) {
  size_t count = 0;
  for (size_t i = 0; i < factor->variable_count; i++)
    count += factor->variables[i]->place <= PLACE_OPEN;
  return count;
}

static void mark_open_variables(const Factor *factor, bool mark) {
  for (size_t i = 0; i < factor->variable_count; i++)
    factor->variables[i]->marked = mark && factor->variables[i]->place == PLACE_OPEN;
}

static bool has_marked_variable(const Factor *factor) {
  for (size_t i = 0; i < factor->variable_count; i++)
    if (factor->variables[i]->marked)
      return true;
  return false;
}

// A list that the caller may take apart.
static Factor *copy_factors(Compiler *compiler, const Factor *factors, const Factor *except) {
  Factor *copy = NULL;
  Factor **end = &copy;
  for (; factors; factors = factors->next)
    if (factors != except) {
      *end = prepend(compiler, factors, NULL);
      end = &(*end)->next;
    }
  return copy;
}

// Takes from a list its first factor and all that open variables connect to it.
static Factor *take_group(Factor **list) {
  Factor *group = *list;
  *list = group->next;
  group->next = NULL;
  if (!variable_at(group, PLACE_OPEN))
    return group;
  Factor *last = group;
  mark_open_variables(group, true);
  for (bool grew = true; grew;) {
    grew = false;
    for (Factor **link = list; *link;) {
      Factor *factor = *link;
      if (!has_marked_variable(factor)) {
        link = &factor->next;
        continue;
      }
      *link = factor->next;
      factor->next = NULL;
      last = last->next = factor;
      mark_open_variables(factor, true);
      grew = true;
    }
  }
  for (const Factor *factor = group; factor; factor = factor->next)
    mark_open_variables(factor, false);
  return group;
}

static Wire eliminate_with(Compiler *compiler, const Factor *factors, Scope *variable, Place place,
                           size_t allowance) {
  variable->place = place;
  Wire wire = eliminate(compiler, factors, allowance);
  variable->place = PLACE_OPEN;
  return wire;
}

// Gives the unused place to an open variable: one next to the used place, if there is one, which
// keeps a series-parallel group so.
static Wire project(Compiler *compiler, const Factor *group, Place unused, size_t allowance) {
  Place used = unused == PLACE_ROW ? PLACE_COLUMN : PLACE_ROW;
  const Factor *neighbour = group;
  for (const Factor *factor = group; factor; factor = factor->next)
    if (variable_at(factor, used)) {
      neighbour = factor;
      break;
    }
  Wire body =
      eliminate_with(compiler, group, variable_at(neighbour, PLACE_OPEN), unused, allowance);
  return circuit_any(compiler->circuit, body, unused);
}

// Tries to divide the group at `middle` into factors away from the column, and away from the row.
static bool separate(Compiler *compiler, const Factor *group, Scope *middle, Factor *sides[2]) {
  sides[0] = sides[1] = NULL;
  bool separated = true;
  middle->place = G_MAXINT; // neither open, nor row, nor column
  for (Factor *rest = copy_factors(compiler, group, NULL); rest && separated;) {
    Factor *part = take_group(&rest);
    bool right = uses_place(part, PLACE_COLUMN);
    separated = !(right && uses_place(part, PLACE_ROW));
    for (; part; part = part->next)
      sides[right] = prepend(compiler, part, sides[right]);
  }
  middle->place = PLACE_OPEN;
  return separated;
}

static bool is_range(const Factor *factor) {
  return factor->test.formula == NULL;
}

static bool try_product(Compiler *compiler, const Factor *group, size_t allowance, Wire *wire) {
  // Each open variable has one factor for its range.
  for (const Factor *factor = group; factor; factor = factor->next) {
    Factor *sides[2];
    if (!is_range(factor) || !separate(compiler, group, factor->scope, sides))
      continue;
    Wire left = eliminate_with(compiler, sides[0], factor->scope, PLACE_COLUMN, allowance);
    Wire right = eliminate_with(compiler, sides[1], factor->scope, PLACE_ROW, allowance);
    *wire = circuit_compose(compiler->circuit, left, right);
    return true;
  }
  return false;
}

static bool try_cases(Compiler *compiler, const Factor *group, size_t allowance, Wire *wire) {
  for (const Factor *factor = group; factor; factor = factor->next) {
    if (width(factor) <= 2)
      continue;
    Test test = factor->test;
    bool disjunction = test_is_conjunction(test_complement(test));
    if (!disjunction && test.formula->kind != FORMULA_IF && test.formula->kind != FORMULA_IFF)
      return false;
    Test cases[3][2] = {{test_operand(test, 0)}, {test_operand(test, 1)}};
    size_t count = disjunction ? 2 : test_cases(test, cases);
    if (count > allowance)
      return false;
    Factor *others = copy_factors(compiler, group, factor);
    *wire = WIRE_FALSE;
    for (size_t i = 0; i < count; i++) {
      Factor *factors = factors_add_test(compiler, others, cases[i][0], factor->scope);
      if (!disjunction)
        factors = factors_add_test(compiler, factors, cases[i][1], factor->scope);
      *wire = circuit_or(compiler->circuit, *wire, eliminate(compiler, factors, allowance / count));
    }
    return true;
  }
  return false;
}

// An open variable that a `unique` predicate confines to very few nodes, or NULL.
static Scope *pinned_variable(const Compiler *compiler, const Factor *group) {
  for (const Factor *factor = group; factor; factor = factor->next) {
    const Formula *formula = factor->test.formula;
    if (formula && formula->kind == FORMULA_ATOM && factor->test.positive &&
        predicate_has(vocabulary_at(compiler->circuit->layout->vocabulary, formula->predicate),
                      PROPERTY_UNIQUE))
      return variable_at(factor, PLACE_OPEN);
  }
  return NULL;
}

static Scope *variable_of_widest(const Factor *group) {
  const Factor *widest = group;
  for (const Factor *factor = group; factor; factor = factor->next)
    if (width(factor) > width(widest))
      widest = factor;
  return variable_at(widest, PLACE_OPEN);
}

static Wire loop_over(Compiler *compiler, const Factor *group, Scope *variable, size_t allowance) {
  Factor *guards = NULL;
  Factor *body = NULL;
  Place level = 1;
  for (const Factor *factor = group; factor; factor = factor->next) {
    for (size_t i = 0; i < factor->variable_count; i++)
      level = MAX(level, factor->variables[i]->place + 1);
    if (width(factor) == 1 && variable_at(factor, PLACE_OPEN) == variable)
      guards = prepend(compiler, factor, guards);
    else
      body = prepend(compiler, factor, body);
  }
  Wire candidates = eliminate_with(compiler, guards, variable, PLACE_COLUMN, allowance);
  return circuit_loop(compiler->circuit, candidates, level,
                      eliminate_with(compiler, body, variable, level, allowance));
}

static Wire eliminate_group(Compiler *compiler, const Factor *group, size_t allowance) {
  if (!variable_at(group, PLACE_OPEN)) {
    if (!is_range(group))
      return compile_test(compiler, group->test, group->scope);
    return circuit_atom(compiler->circuit, PREDICATE_AC, group->test.sure ? PLANE_MUST : PLANE_MAY,
                        &group->scope->place);
  }
  if (!uses_place(group, PLACE_COLUMN))
    return project(compiler, group, PLACE_COLUMN, allowance);
  if (!uses_place(group, PLACE_ROW))
    return project(compiler, group, PLACE_ROW, allowance);
  Wire wire = WIRE_FALSE;
  if (try_product(compiler, group, allowance, &wire))
    return wire;
  Scope *pinned = pinned_variable(compiler, group);
  if (!pinned && try_cases(compiler, group, allowance, &wire))
    return wire;
  return loop_over(compiler, group, pinned ? pinned : variable_of_widest(group), allowance);
}

static Wire eliminate(Compiler *compiler, const Factor *factors, size_t allowance) {
  size_t begun = circuit_begin_and(compiler->circuit);
  for (Factor *rest = copy_factors(compiler, factors, NULL); rest;)
    circuit_add(compiler->circuit, eliminate_group(compiler, take_group(&rest), allowance));
  return circuit_end_and(compiler->circuit, begun);
}

Wire compile_factors(Compiler *compiler, const Factor *factors) {
  return eliminate(compiler, factors, MOST_CASES);
}

Wire compile_existential(Compiler *compiler, Test test, Scope *scope) {
  Factor *factors = NULL;
  scope = open_variable(compiler, &factors, test, scope);
  return compile_factors(compiler,
                         factors_add_test(compiler, factors, test_operand(test, 0), scope));
}
