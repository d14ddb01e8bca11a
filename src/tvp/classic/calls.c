// Calls of actions: finds the definition, and elaborates it with the arguments.
#include "tvp/classic/elaborate.h"

// An included action is often overridden on purpose, but two in one file are likely a mistake.
static void warn_of_replacement(Reporter *reporter, const NameSyntax *earlier,
                                const NameSyntax *later) {
  Location first = reporter_locate(reporter, earlier->offset);
  Location second = reporter_locate(reporter, later->offset);
  if (first.source == second.source && (first.line != second.line || first.column != second.column))
    reporter_warning(reporter, later->offset, "this action replaces the '%s' of line %u",
                     later->text, first.line);
}

// As in TVLA, a later action of the same name replaces the earlier one.
void elaborator_collect_actions(Elaborator *elaborator) {
  const Vocabulary *vocabulary = elaborator->scope.vocabulary;
  for (size_t i = 0; i < vocabulary_count(vocabulary); i++)
    elaborator->instrumentation_count += vocabulary_at(vocabulary, i)->definition != NULL;
  elaborator->program = elaborator->reporter->text;
  for (const GSList *cell = elaborator->tree->actions; cell; cell = cell->next) {
    const ActionSyntax *action = cell->data;
    check_clauses(elaborator, action->clauses);
    const ActionSyntax *earlier = g_hash_table_lookup(elaborator->definitions, action->name->text);
    if (earlier)
      warn_of_replacement(elaborator->reporter, earlier->name, action->name);
    g_hash_table_insert(elaborator->definitions, (char *)action->name->text, cell->data);
  }
}

static const ActionSyntax *find_definition(Elaborator *elaborator, const EdgeSyntax *edge) {
  Reporter *reporter = elaborator->reporter;
  const char *name = elaborate_name(elaborator, edge->action, NULL);
  const ActionSyntax *action = g_hash_table_lookup(elaborator->definitions, name);
  if (!action) {
    g_autoptr(GPtrArray) candidates = sorted_keys(elaborator->definitions);
    reporter_unknown(reporter, edge->action->offset, "action", name, candidates);
    return NULL;
  }
  guint wanted = g_slist_length(action->parameters);
  guint given = g_slist_length(edge->arguments);
  if (wanted == given)
    return action;
  reporter_error(reporter, edge->action->offset, "the action '%s' takes %u argument%s, not %u",
                 name, wanted, plural_s(wanted), given);
  return NULL;
}

static const char *spell_call(Elaborator *elaborator, const EdgeSyntax *edge) {
  GString *call = g_string_assign(elaborator->call, elaborate_name(elaborator, edge->action, NULL));
  g_string_append_c(call, '(');
  for (const GSList *argument = edge->arguments; argument; argument = argument->next) {
    g_string_append(call, elaborate_name(elaborator, argument->data, NULL));
    if (argument->next)
      g_string_append_c(call, ',');
  }
  return g_string_append_c(call, ')')->str;
}

// Each distinct call is elaborated once, and the edges share it.
const Action *elaborate_call(Elaborator *elaborator, const EdgeSyntax *edge) {
  const char *call = spell_call(elaborator, edge);
  const Action *action = g_hash_table_lookup(elaborator->instances, call);
  const ActionSyntax *syntax = action ? NULL : find_definition(elaborator, edge);
  if (!syntax)
    return action;
  const Environment *parameters = NULL;
  const GSList *argument = edge->arguments;
  for (const GSList *cell = syntax->parameters; cell; cell = cell->next, argument = argument->next)
    parameters = TREE_NODE(elaborator->tree, Environment, ((const NameSyntax *)cell->data)->text,
                           elaborate_name(elaborator, argument->data, NULL), parameters);
  // Finite differencing will go through every definition for every action.
  elaborator_spend(elaborator, edge->action->offset, 2 * elaborator->instrumentation_count);
  // If the call is a template, that is over now: the definition stands in another text.
  Reporter *reporter = elaborator->reporter;
  reporter->call = call;
  reporter->call_offset = elaborator->template ? syntax->name->offset : edge->action->offset;
  reporter->text = elaborator->program;
  elaborator->template = NULL;
  action = elaborate_action(elaborator, syntax, call, parameters);
  reporter->call = NULL;
  g_hash_table_insert(elaborator->instances, action->name, (Action *)action);
  return action;
}
