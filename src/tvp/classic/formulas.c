// Turns a formula as written into a Formula, checking its predicates and variables.
#include "tvp/classic/elaborate.h"

#include "tvp/preprocessor/input_limits.h"

// Predicates

GPtrArray *predicate_names(const Vocabulary *vocabulary) {
  GPtrArray *names = g_ptr_array_new();
  for (size_t i = vocabulary_count(vocabulary); i-- > 0;)
    g_ptr_array_add(names, vocabulary_at(vocabulary, i)->name);
  return names;
}

static size_t resolve(Elaborator *elaborator, const char *name, size_t arity, size_t offset) {
  const FormulaScope *scope = &elaborator->scope;
  if (scope->resolve) {
    size_t index =
        scope->resolve(name, arity, reporter_locate(elaborator->reporter, offset), scope->data);
    elaborator->reporter->errors += index == NO_PREDICATE;
    return index;
  }
  size_t index = vocabulary_find(scope->vocabulary, name);
  if (index == NO_PREDICATE && !elaborator->reporter->stopped) {
    g_autoptr(GPtrArray) candidates = predicate_names(scope->vocabulary);
    reporter_unknown(elaborator->reporter, offset, "predicate", name, candidates);
  }
  return index;
}

const Predicate *elaborate_predicate(Elaborator *elaborator, const NameSyntax *name, size_t arity,
                                     const Environment *environment) {
  if (arity > LIMIT_ARITY) {
    reporter_error(elaborator->reporter, name->offset, "a predicate has at most %d arguments",
                   LIMIT_ARITY);
    return NULL;
  }
  size_t index =
      resolve(elaborator, elaborate_name(elaborator, name, environment), arity, name->offset);
  if (index == NO_PREDICATE)
    return NULL;
  const Predicate *predicate = vocabulary_at(elaborator->scope.vocabulary, index);
  if (predicate->arity == arity)
    return predicate;
  reporter_error(elaborator->reporter, name->offset, "'%s' takes %zu argument%s, not %zu",
                 predicate->name, predicate->arity, plural_s(predicate->arity), arity);
  return NULL;
}

// Variables

guint elaborator_bind(Elaborator *elaborator, const GSList *names) {
  guint before = elaborator->variables->len;
  for (; names; names = names->next) {
    const NameSyntax *name = names->data;
    Variable variable = holes_fill_variable(elaborator, name);
    g_array_append_val(elaborator->variables, variable);
    if (elaborator->variables->len > LIMIT_NESTING)
      reporter_fatal(elaborator->reporter, name->offset, "more than %d variables are in scope here",
                     LIMIT_NESTING);
  }
  return before;
}

bool elaborator_in_scope(const Elaborator *elaborator, Variable variable) {
  for (guint i = elaborator->variables->len; i-- > 0;)
    if (g_array_index(elaborator->variables, Variable, i) == variable)
      return true;
  return false;
}

static void check_bound(Elaborator *elaborator, Variable variable, size_t offset) {
  enum { MOST_LISTED = 8 };
  if (elaborator->allows_free || elaborator_in_scope(elaborator, variable))
    return;
  const char *name = variable_name(variable);
  const GArray *variables = elaborator->variables;
  g_autoptr(GString) known = g_string_new(NULL);
  for (guint i = 0; i < variables->len && variables->len <= MOST_LISTED; i++)
    g_string_append_printf(known, "%s%s", i == 0 ? ", or use " : ", ",
                           variable_name(g_array_index(variables, Variable, i)));
  reporter_error(elaborator->reporter, offset,
                 "the variable '%s' is not bound; put E(%s) or A(%s) before it%s", name, name, name,
                 known->str);
}

// Fills `variables` with those that the names mean.
static void use_variables(Elaborator *elaborator, const GSList *names, Variable *variables) {
  for (; names; names = names->next, variables++) {
    const NameSyntax *name = names->data;
    *variables = holes_fill_variable(elaborator, name);
    check_bound(elaborator, *variables, name->offset);
  }
}

// Formulas

static const Formula *elaborate(Elaborator *elaborator, const FormulaSyntax *syntax,
                                const Environment *environment);

// What stands in for a formula with an error.
static const Formula *placeholder(const Elaborator *elaborator) {
  return formula_constant(elaborator->scope.vocabulary, KLEENE_FALSE);
}

static const Formula *within_limits(Elaborator *elaborator, const Formula *formula, size_t offset) {
  if (formula->depth > LIMIT_NESTING || formula->free_count > LIMIT_FREE_VARIABLES)
    reporter_fatal(elaborator->reporter, offset,
                   "once expanded, this formula passes the limit of %d levels or %d free variables",
                   LIMIT_NESTING, LIMIT_FREE_VARIABLES);
  return elaborator->reporter->stopped ? placeholder(elaborator) : formula;
}

// Not inlined, so that its array stays out of the recursion's frames.
G_GNUC_NO_INLINE
static const Formula *elaborate_atom(Elaborator *elaborator, const FormulaSyntax *syntax,
                                     const Environment *environment) {
  Vocabulary *vocabulary = elaborator->scope.vocabulary;
  const Predicate *predicate =
      elaborate_predicate(elaborator, syntax->name, g_slist_length(syntax->variables), environment);
  if (!predicate)
    return placeholder(elaborator);
  Variable arguments[LIMIT_ARITY] = {0};
  use_variables(elaborator, syntax->variables, arguments);
  if (syntax->kind == SYNTAX_PLUS)
    return formula_plus(vocabulary, predicate->index, arguments[0], arguments[1]);
  if (syntax->kind == SYNTAX_STAR)
    return formula_star(vocabulary, predicate->index, arguments[0], arguments[1]);
  return formula_atom(vocabulary, predicate->index, arguments);
}

static const Formula *elaborate_hole(Elaborator *elaborator, const FormulaSyntax *syntax) {
  const Formula *formula = holes_formula(elaborator, syntax->name);
  for (size_t i = 0; i < formula->free_count; i++)
    check_bound(elaborator, formula->free[i], syntax->offset);
  return formula;
}

static const Formula *elaborate_comparison(Elaborator *elaborator, const FormulaSyntax *syntax) {
  Variable sides[2] = {0};
  use_variables(elaborator, syntax->variables, sides);
  return (syntax->kind == SYNTAX_EQUAL ? formula_equal : formula_unequal)(
      elaborator->scope.vocabulary, sides[0], sides[1]);
}

static const Formula *elaborate_quantifier(Elaborator *elaborator, const FormulaSyntax *syntax,
                                           const Environment *environment) {
  guint outer = elaborator_bind(elaborator, syntax->variables);
  const Formula *formula = elaborate(elaborator, syntax->operands[0], environment);
  for (guint i = elaborator->variables->len; i-- > outer && !elaborator->reporter->stopped;)
    formula = (syntax->kind == SYNTAX_EXISTS ? formula_exists : formula_forall)(
        elaborator->scope.vocabulary, g_array_index(elaborator->variables, Variable, i), formula);
  g_array_set_size(elaborator->variables, outer);
  return formula;
}

static const Formula *elaborate_closure(Elaborator *elaborator, const FormulaSyntax *syntax,
                                        const Environment *environment) {
  Variable ends[2] = {0};
  use_variables(elaborator, syntax->variables, ends);
  size_t failures = reporter_failures(elaborator->reporter);
  guint outer = elaborator_bind(elaborator, syntax->step_variables);
  Variable v = g_array_index(elaborator->variables, Variable, outer);
  Variable w = g_array_index(elaborator->variables, Variable, outer + 1);
  const Formula *step = elaborate(elaborator, syntax->operands[0], environment);
  g_array_set_size(elaborator->variables, outer);
  if (reporter_failures(elaborator->reporter) > failures)
    return placeholder(elaborator);
  if (v != w && formula_has_free(step, v) && formula_has_free(step, w))
    return formula_tc(elaborator->scope.vocabulary, ends[0], ends[1], v, w, step);
  reporter_error(elaborator->reporter, ((const NameSyntax *)syntax->step_variables->data)->offset,
                 "a step of TC needs two different variables, and its formula must use both");
  return placeholder(elaborator);
}

static const Formula *elaborate_chain(Elaborator *elaborator, const FormulaSyntax *syntax,
                                      const Environment *environment) {
  Vocabulary *vocabulary = elaborator->scope.vocabulary;
  g_autoptr(GPtrArray) range = elaborate_set(elaborator, syntax->loop.set, environment);
  const Formula *chain = formula_constant(vocabulary, kleene_from_bool(syntax->kind == SYNTAX_ALL));
  for (guint i = 0; i < range->len && !elaborator->reporter->stopped; i++) {
    Environment inner = {syntax->loop.variable->text, range->pdata[i], environment};
    const Formula *link = elaborate(elaborator, syntax->operands[0], &inner);
    if (i > 0)
      link = (syntax->kind == SYNTAX_ALL ? formula_and : formula_or)(vocabulary, chain, link);
    chain = within_limits(elaborator, link, syntax->offset);
  }
  return chain;
}

static const Formula *elaborate_connective(Elaborator *elaborator, const FormulaSyntax *syntax,
                                           const Environment *environment) {
  Vocabulary *vocabulary = elaborator->scope.vocabulary;
  const Formula *operands[3] = {0};
  for (size_t i = 0; i < G_N_ELEMENTS(operands) && syntax->operands[i]; i++)
    operands[i] = elaborate(elaborator, syntax->operands[i], environment);
  switch (syntax->kind) {
  case SYNTAX_NOT:
    return formula_not(vocabulary, operands[0]);
  case SYNTAX_AND:
    return formula_and(vocabulary, operands[0], operands[1]);
  case SYNTAX_OR:
    return formula_or(vocabulary, operands[0], operands[1]);
  case SYNTAX_IMPLIES:
    return formula_implies(vocabulary, operands[0], operands[1]);
  case SYNTAX_IFF:
    return formula_iff(vocabulary, operands[0], operands[1]);
  default:
    return formula_if(vocabulary, operands[0], operands[1], operands[2]);
  }
}

static const Formula *elaborate_by_kind(Elaborator *elaborator, const FormulaSyntax *syntax,
                                        const Environment *environment) {
  switch (syntax->kind) {
  case SYNTAX_CONSTANT:
    return formula_constant(elaborator->scope.vocabulary, syntax->value);
  case SYNTAX_HOLE:
    return elaborate_hole(elaborator, syntax);
  case SYNTAX_ATOM:
  case SYNTAX_PLUS:
  case SYNTAX_STAR:
    return elaborate_atom(elaborator, syntax, environment);
  case SYNTAX_EQUAL:
  case SYNTAX_UNEQUAL:
    return elaborate_comparison(elaborator, syntax);
  case SYNTAX_EXISTS:
  case SYNTAX_FORALL:
    return elaborate_quantifier(elaborator, syntax, environment);
  case SYNTAX_TC:
    return elaborate_closure(elaborator, syntax, environment);
  case SYNTAX_ANY:
  case SYNTAX_ALL:
    return elaborate_chain(elaborator, syntax, environment);
  default:
    return elaborate_connective(elaborator, syntax, environment);
  }
}

static const Formula *elaborate(Elaborator *elaborator, const FormulaSyntax *syntax,
                                const Environment *environment) {
  if (!elaborator_spend(elaborator, syntax->offset, 1 + elaborator->variables->len / 32))
    return placeholder(elaborator);
  return within_limits(elaborator, elaborate_by_kind(elaborator, syntax, environment),
                       syntax->offset);
}

const Formula *elaborate_closed(Elaborator *elaborator, const FormulaSyntax *syntax,
                                const Environment *environment) {
  elaborator->allows_free = elaborator->scope_is_unknown;
  return elaborate(elaborator, syntax, environment);
}

const Formula *elaborate_open(Elaborator *elaborator, const FormulaSyntax *syntax,
                              const Environment *environment) {
  elaborator->allows_free = true;
  return elaborate(elaborator, syntax, environment);
}
