// Ints, and the sums and comparisons over them, in programs and in structures.
#include "tvp/classic/elaborate.h"

#include "tvp/preprocessor/input_limits.h"

Dimension read_int(Reporter *reporter, const Vocabulary *vocabulary, const char *name,
                   size_t offset) {
  Dimension variable = ints_find(vocabulary, name);
  if (variable == NO_DIMENSION && !reporter->stopped) {
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    for (Dimension other = 0; other < ints_count(vocabulary); other++)
      g_ptr_array_add(candidates, (char *)ints_name(vocabulary, other));
    reporter_unknown(reporter, offset, "int", name, candidates);
  }
  return variable;
}

// Returns `sum` plus `sign` times the terms.
static Affine add_terms(Reporter *reporter, Affine sum, int sign, const GSList *terms,
                        QuantityReader *read, void *data) {
  for (; terms && !sum.unknown; terms = terms->next) {
    const TermSyntax *term = terms->data;
    Affine quantity = term->name ? read(term, data) : affine_constant(1);
    sum = affine_add(sum, sign * term->factor, quantity);
    if (sum.unknown && !quantity.unknown)
      reporter_error(reporter, term->offset,
                     "this sum does not fit in 64 bits, or passes the limit of %d unknowns",
                     MOST_AFFINE_TERMS);
  }
  return sum;
}

LinearConstraint read_comparison(Reporter *reporter, const ComparisonSyntax *syntax,
                                 QuantityReader *read, void *data) {
  int sign = syntax->kind < COMPARE_EQUAL ? -1 : 1;
  bool strict = syntax->kind == COMPARE_LESS || syntax->kind == COMPARE_GREATER;
  Affine left = add_terms(reporter, affine_constant(-strict), sign, syntax->left, read, data);
  return (LinearConstraint){add_terms(reporter, left, -sign, syntax->right, read, data),
                            syntax->kind == COMPARE_EQUAL};
}

// Programs

void elaborate_numeric_declaration(Elaborator *elaborator, const Item *item,
                                   const Environment *environment) {
  Vocabulary *vocabulary = elaborator->scope.vocabulary;
  for (const GSList *cell = item->terms; cell && elaborator_spend(elaborator, item->offset, 1000);
       cell = cell->next)
    g_array_append_val(elaborator->analysis->thresholds, ((const TermSyntax *)cell->data)->factor);
  for (const GSList *cell = item->variables; cell; cell = cell->next) {
    const NameSyntax *syntax = cell->data;
    const char *name = elaborate_name(elaborator, syntax, environment);
    if (ints_find(vocabulary, name) != NO_DIMENSION)
      reporter_error(elaborator->reporter, syntax->offset, "the int '%s' is already declared",
                     name);
    else if (ints_declare(vocabulary, name) == LIMIT_INTS)
      reporter_fatal(elaborator->reporter, syntax->offset, "this passes the limit of %d ints",
                     LIMIT_INTS);
  }
}

typedef struct StatementScope {
  Elaborator *elaborator;
  const Environment *environment;
} StatementScope;

static Dimension elaborate_int(const StatementScope *scope, const NameSyntax *name) {
  Elaborator *elaborator = scope->elaborator;
  return read_int(elaborator->reporter, elaborator->scope.vocabulary,
                  elaborate_name(elaborator, name, scope->environment), name->offset);
}

static Affine elaborate_quantity(const TermSyntax *term, void *data) {
  const StatementScope *scope = data;
  const Affine *filler = holes_sum(scope->elaborator, term->name);
  if (filler)
    return *filler;
  if (term->is_size)
    reporter_error(scope->elaborator->reporter, term->offset,
                   "only a structure has sizes; an action can say n = count(v) p(v)");
  Dimension variable = term->is_size ? NO_DIMENSION : elaborate_int(scope, term->name);
  return variable == NO_DIMENSION ? affine_unknown() : affine_of(variable);
}

static const Formula *elaborate_members(Elaborator *elaborator, const Item *item,
                                        const Environment *environment) {
  const NameSyntax *counted = item->variables->data;
  if (elaborator_in_scope(elaborator, variable_named(counted->text)))
    reporter_error(elaborator->reporter, counted->offset,
                   "'%s' is a variable of the precondition; count with another", counted->text);
  guint outer = elaborator_bind(elaborator, item->variables);
  const Formula *members = elaborate_closed(elaborator, item->formula, environment);
  g_array_set_size(elaborator->variables, outer);
  return members;
}

void elaborate_statement(Elaborator *elaborator, const Item *item, const Environment *environment,
                         void *action) {
  StatementScope scope = {elaborator, environment};
  Reporter *reporter = elaborator->reporter;
  if (!elaborator_spend(elaborator, item->offset,
                        64 * (1 + (size_t)g_slist_length(item->premises))))
    return;
  for (const GSList *cell = item->premises; cell; cell = cell->next)
    action_premise(action, read_comparison(reporter, cell->data, elaborate_quantity, &scope));
  if (ints_count(elaborator->scope.vocabulary) == 0)
    reporter_error(reporter, item->offset, "%%numbers needs an int; declare one with %%int");
  else if (item->kind == ITEM_ASSUME)
    action_assume(action, read_comparison(reporter, item->comparison, elaborate_quantity, &scope));
  else if (item->kind == ITEM_COUNT)
    action_count(action, elaborate_int(&scope, item->name),
                 elaborate_members(elaborator, item, environment));
  else if (!item->name)
    action_forget_sizes(action);
  else if (item->terms)
    action_assign(action, elaborate_int(&scope, item->name),
                  add_terms(reporter, (Affine){0}, 1, item->terms, elaborate_quantity, &scope));
  else
    action_forget(action, elaborate_int(&scope, item->name));
}
