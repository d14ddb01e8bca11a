// Builds an Action from its text and the arguments of one call.
#include "tvp/classic/elaborate.h"

#include "base/each.h"
#include "tvp/derive/instances.h"

#include <string.h>

static const char *const CLAUSE_NAMES[] = {
    [ITEM_PARAMETER] = "%param", [ITEM_TITLE] = "%t",
    [ITEM_FOCUS] = "%f",         [ITEM_PRECONDITION] = "%p",
    [ITEM_MESSAGE] = "%message", [ITEM_NEW] = "%new",
    [ITEM_CLONE] = "%clone",     [ITEM_UPDATES] = "the block of updates",
    [ITEM_RETAIN] = "%retain",   [ITEM_NUMBERS] = "%numbers",
};

// Checks that need no arguments

// One round of a foreach is often overridden on purpose. Two updates written out are more likely
// meant to run one after the other.
static void check_updates(Elaborator *elaborator, const GSList *updates) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (; updates; updates = updates->next) {
    const Item *update = updates->data;
    if (update->kind == ITEM_FOREACH)
      continue;
    const char *name = elaborate_name(elaborator, update->name, NULL);
    if (!g_hash_table_add(seen, (char *)name))
      reporter_warning(elaborator->reporter, update->offset,
                       "this update of '%s' replaces the earlier one, because the updates of an "
                       "action all happen at once",
                       name);
  }
}

void check_clauses(Elaborator *elaborator, const GSList *clauses) {
  ItemKind reached = ITEM_PARAMETER;
  bool after_late_message = false;
  for (; clauses; clauses = clauses->next) {
    const Item *clause = clauses->data;
    if (clause->kind == ITEM_IGNORED)
      continue;
    if (clause->kind == ITEM_UPDATES)
      check_updates(elaborator, clause->body);
    if (clause->kind == ITEM_MESSAGE && reached >= ITEM_MESSAGE) {
      after_late_message = reached > ITEM_MESSAGE;
    } else if (clause->kind == reached && reached != ITEM_PARAMETER) {
      reporter_error(elaborator->reporter, clause->offset, "an action has %s only once",
                     CLAUSE_NAMES[reached]);
    } else if (clause->kind < reached || after_late_message) {
      reporter_error(elaborator->reporter, clause->offset, "%s must come before %s",
                     CLAUSE_NAMES[clause->kind],
                     CLAUSE_NAMES[clause->kind < reached ? reached : ITEM_MESSAGE]);
    } else {
      reached = clause->kind;
    }
  }
}

static void check_parameters(Elaborator *elaborator, const ActionSyntax *syntax) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (const GSList *cell = syntax->parameters; cell; cell = cell->next) {
    const NameSyntax *parameter = cell->data;
    if (!g_hash_table_add(seen, (char *)parameter->text))
      reporter_error(elaborator->reporter, parameter->offset, "the parameter '%s' is repeated",
                     parameter->text);
  }
}

// Clauses. The variables in scope are those of the precondition.

static char *elaborate_text(Elaborator *elaborator, const GSList *parts,
                            const Environment *environment) {
  GString *text = g_string_new(NULL);
  for (; parts; parts = parts->next) {
    const NameSyntax *part = parts->data;
    const char *piece = elaborate_name(elaborator, part, environment);
    if (elaborator_spend(elaborator, part->offset, 1 + strlen(piece) / 8))
      g_string_append(text, piece);
  }
  return g_string_free(text, false);
}

static void add_focus(Elaborator *elaborator, const Item *item, const Environment *environment,
                      void *action) {
  action_add_focus(action, elaborate_open(elaborator, item->formula, environment));
}

static void set_precondition(Elaborator *elaborator, Action *action, const Item *item,
                             const Environment *environment) {
  size_t failures = reporter_failures(elaborator->reporter);
  action->precondition = elaborate_open(elaborator, item->formula, environment);
  g_array_append_vals(elaborator->variables, action->precondition->free,
                      (guint)action->precondition->free_count);
  // Its variables are not known after an error, and reporting them as unbound would mislead.
  elaborator->scope_is_unknown = reporter_failures(elaborator->reporter) > failures;
}

// Blur comes before a late message, so its variables are taken to be existential. That can only add
// alarms, as long as their nodes are still there and the message waits for a true condition.
static void check_late_variables(Elaborator *elaborator, const Action *action, const Item *item,
                                 const Formula *condition, const char *text) {
  if (condition->free_count > 0 && elaborator_in_scope(elaborator, condition->free[0]) &&
      (action->retain_formula || g_str_has_prefix(text, "0:")))
    reporter_error(elaborator->reporter, item->offset,
                   "a message %s cannot use '%s', a variable of the precondition; mark its node "
                   "with a predicate, or put the message before the update",
                   action->retain_formula ? "after %retain" : "with \"0:\" after the update",
                   variable_name(condition->free[0]));
}

static void add_message(Elaborator *elaborator, Action *action, const Item *item, bool late,
                        const Environment *environment) {
  const Formula *condition = elaborate_closed(elaborator, item->formula, environment);
  g_autofree char *text = elaborate_text(elaborator, item->text, environment);
  if (late)
    check_late_variables(elaborator, action, item, condition, text);
  action_add_message(action, condition, text, late,
                     reporter_locate(elaborator->reporter, item->offset));
}

// The formula of %new, %clone or %retain, which picks nodes by one variable of its own.
static const Formula *elaborate_selection(Elaborator *elaborator, const Item *item,
                                          const Environment *environment) {
  size_t failures = reporter_failures(elaborator->reporter);
  const Formula *formula = item->formula
                               ? elaborate_open(elaborator, item->formula, environment)
                               : formula_constant(elaborator->scope.vocabulary, KLEENE_TRUE);
  size_t own = 0;
  for (size_t i = 0; i < formula->free_count; i++)
    own += !elaborator_in_scope(elaborator, formula->free[i]);
  bool fits = own == 1 || (own == 0 && item->kind == ITEM_NEW);
  if (!fits && !elaborator->scope_is_unknown && reporter_failures(elaborator->reporter) == failures)
    reporter_error(elaborator->reporter, item->offset,
                   "the formula of %s needs %s one free variable besides those of the "
                   "precondition, but has %zu",
                   CLAUSE_NAMES[item->kind], item->kind == ITEM_NEW ? "at most" : "exactly", own);
  if (fits && own == 0 && formula != formula_constant(elaborator->scope.vocabulary, KLEENE_TRUE) &&
      reporter_failures(elaborator->reporter) == failures)
    reporter_warning(elaborator->reporter, item->offset,
                     "this formula has no variable of its own, so, as in TVLA, one node is added "
                     "whatever its value; make it a precondition");
  return instances_guard(elaborator->scope.vocabulary, formula);
}

static void add_update(Elaborator *elaborator, const Item *item, const Environment *environment,
                       void *data) {
  Action *action = data;
  const Predicate *predicate =
      elaborate_predicate(elaborator, item->name, g_slist_length(item->variables), environment);
  for (const GSList *cell = item->variables; cell && predicate; cell = cell->next) {
    const NameSyntax *argument = cell->data;
    if (elaborator_in_scope(elaborator, holes_fill_variable(elaborator, argument)))
      reporter_error(elaborator->reporter, argument->offset,
                     "'%s' is a variable of the precondition, so it cannot stand on the left; use "
                     "another, and compare the two with '=='",
                     argument->text);
  }
  guint outer = elaborator_bind(elaborator, item->variables);
  const Formula *value = instances_guard(elaborator->scope.vocabulary,
                                         elaborate_closed(elaborator, item->formula, environment));
  if (predicate && elaborator_spend(elaborator, item->offset, 4 + action->updates->len / 32)) {
    Update *update =
        action_set_update(action, predicate, &g_array_index(elaborator->variables, Variable, outer),
                          value, reporter_locate(elaborator->reporter, item->offset));
    update->automatic = item->automatic;
  }
  g_array_set_size(elaborator->variables, outer);
}

static void add_clause(Elaborator *elaborator, Action *action, const Item *clause, bool late,
                       const Environment *environment) {
  switch (clause->kind) {
  case ITEM_TITLE:
    g_free(action->title);
    action->title = elaborate_text(elaborator, clause->text, environment);
    break;
  case ITEM_FOCUS:
    elaborate_items(elaborator, clause->body, environment, add_focus, action);
    break;
  case ITEM_PRECONDITION:
    set_precondition(elaborator, action, clause, environment);
    break;
  case ITEM_NUMBERS:
    elaborate_items(elaborator, clause->body, environment, elaborate_statement, action);
    break;
  case ITEM_MESSAGE:
    add_message(elaborator, action, clause, late, environment);
    break;
  case ITEM_NEW:
    action->new_formula = elaborate_selection(elaborator, clause, environment);
    break;
  case ITEM_CLONE:
    action->clone_formula = elaborate_selection(elaborator, clause, environment);
    break;
  case ITEM_UPDATES:
    elaborate_items(elaborator, clause->body, environment, add_update, action);
    break;
  case ITEM_RETAIN:
    action->retain_formula = elaborate_selection(elaborator, clause, environment);
    break;
  default:
    break;
  }
}

// As in TVLA, a global clause sees the parameters of the action that it is added to.
static void add_global_clauses(Elaborator *elaborator, Action *action,
                               const Environment *parameters) {
  FOR_EACH_VALUE (const GlobalClause, global, elaborator->globals) {
    if (!elaborator_spend(elaborator, global->item->offset, 1 + global->bindings->len))
      return;
    const Environment *environment = parameters;
    FOR_EACH_VALUE (Environment, binding, global->bindings) {
      binding->outer = environment;
      environment = binding;
    }
    add_clause(elaborator, action, global->item, false, environment);
  }
}

// `%param k in S` binds k to the first member of S, unless k is a parameter of the action.
static const Environment *bind_parameter(Elaborator *elaborator, const Item *clause,
                                         const Environment *environment) {
  if (environment_binds(environment, clause->loop.variable->text))
    return environment;
  size_t failures = reporter_failures(elaborator->reporter);
  g_autoptr(GPtrArray) range = elaborate_set(elaborator, clause->loop.set, environment);
  if (range->len > 0)
    return TREE_NODE(elaborator->tree, Environment, clause->loop.variable->text, range->pdata[0],
                     environment);
  if (reporter_failures(elaborator->reporter) == failures)
    reporter_error(elaborator->reporter, clause->loop.set->offset,
                   "%%param takes the first member of this set, but it is empty");
  return environment;
}

const Action *elaborate_action(Elaborator *elaborator, const ActionSyntax *syntax, const char *call,
                               const Environment *parameters) {
  Action *action = analysis_add_action(elaborator->analysis, call,
                                       reporter_locate(elaborator->reporter, syntax->name->offset));
  check_parameters(elaborator, syntax);
  bool late = false;
  for (const GSList *cell = syntax->clauses;
       cell && elaborator_spend(elaborator, syntax->name->offset, 4); cell = cell->next) {
    const Item *clause = cell->data;
    late |= clause->kind > ITEM_MESSAGE && clause->kind != ITEM_IGNORED;
    if (clause->kind == ITEM_PARAMETER)
      parameters = bind_parameter(elaborator, clause, parameters);
    else
      add_clause(elaborator, action, clause, late, parameters);
  }
  add_global_clauses(elaborator, action, parameters);
  g_array_set_size(elaborator->variables, 0);
  elaborator->scope_is_unknown = false;
  return action;
}

void elaborate_further_clauses(Elaborator *elaborator, Action *action, const GSList *clauses) {
  if (action->precondition)
    g_array_append_vals(elaborator->variables, action->precondition->free,
                        (guint)action->precondition->free_count);
  for (; clauses; clauses = clauses->next)
    add_clause(elaborator, action, clauses->data, false, NULL);
  g_array_set_size(elaborator->variables, 0);
}
