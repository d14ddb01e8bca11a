// The last sections of a program: the edges, and the locations to print.
#include "base/each.h"
#include "tvp/classic/elaborate.h"

typedef struct GraphBuilder {
  Elaborator *elaborator;
  GHashTable *definitions; // interned name -> ActionSyntax
  GHashTable *instances;   // call, such as "Copy(x,y)" -> Action
  GString *call;
  size_t instrumentation_count;
} GraphBuilder;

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
static void collect_definitions(GraphBuilder *builder) {
  for (const GSList *cell = builder->elaborator->tree->actions; cell; cell = cell->next) {
    const ActionSyntax *action = cell->data;
    check_clauses(builder->elaborator, action->clauses);
    const ActionSyntax *earlier = g_hash_table_lookup(builder->definitions, action->name->text);
    if (earlier)
      warn_of_replacement(builder->elaborator->reporter, earlier->name, action->name);
    g_hash_table_insert(builder->definitions, (char *)action->name->text, cell->data);
  }
}

static const ActionSyntax *find_definition(const GraphBuilder *builder, const EdgeSyntax *edge) {
  Reporter *reporter = builder->elaborator->reporter;
  const ActionSyntax *action = g_hash_table_lookup(builder->definitions, edge->action->text);
  if (!action) {
    g_autoptr(GPtrArray) candidates = sorted_keys(builder->definitions);
    reporter_unknown(reporter, edge->action->offset, "action", edge->action->text, candidates);
    return NULL;
  }
  guint wanted = g_slist_length(action->parameters);
  guint given = g_slist_length(edge->arguments);
  if (wanted == given)
    return action;
  reporter_error(reporter, edge->action->offset, "the action '%s' takes %u argument%s, not %u",
                 action->name->text, wanted, plural_s(wanted), given);
  return NULL;
}

static const char *spell_call(const GraphBuilder *builder, const EdgeSyntax *edge) {
  GString *call = g_string_assign(builder->call, edge->action->text);
  g_string_append_c(call, '(');
  for (const GSList *argument = edge->arguments; argument; argument = argument->next) {
    g_string_append(call, elaborate_name(builder->elaborator, argument->data, NULL));
    if (argument->next)
      g_string_append_c(call, ',');
  }
  return g_string_append_c(call, ')')->str;
}

// Each distinct call is elaborated once, and the edges share it.
static const Action *instantiate(const GraphBuilder *builder, const EdgeSyntax *edge) {
  Elaborator *elaborator = builder->elaborator;
  const char *call = spell_call(builder, edge);
  const Action *action = g_hash_table_lookup(builder->instances, call);
  const ActionSyntax *syntax = action ? NULL : find_definition(builder, edge);
  if (!syntax)
    return action;
  const Environment *parameters = NULL;
  const GSList *argument = edge->arguments;
  for (const GSList *cell = syntax->parameters; cell; cell = cell->next, argument = argument->next)
    parameters = TREE_NODE(elaborator->tree, Environment, ((const NameSyntax *)cell->data)->text,
                           elaborate_name(elaborator, argument->data, NULL), parameters);
  // Finite differencing will go through every definition for every action.
  elaborator_spend(elaborator, edge->action->offset, 2 * builder->instrumentation_count);
  elaborator->reporter->call = call;
  elaborator->reporter->call_offset = edge->action->offset;
  action = elaborate_action(elaborator, syntax, call, parameters);
  elaborator->reporter->call = NULL;
  g_hash_table_insert(builder->instances, action->name, (Action *)action);
  return action;
}

static size_t label_index(const Elaborator *elaborator, const NameSyntax *name) {
  const Label *label = analysis_find_label(elaborator->analysis, name->text);
  if (!label)
    label = analysis_label(elaborator->analysis, name->text,
                           reporter_locate(elaborator->reporter, name->offset));
  return label->index;
}

static void add_edge(const GraphBuilder *builder, const EdgeSyntax *edge, bool backward) {
  Elaborator *elaborator = builder->elaborator;
  size_t source = label_index(elaborator, backward ? edge->target : edge->source);
  size_t target = label_index(elaborator, backward ? edge->source : edge->target);
  const Action *action = instantiate(builder, edge);
  if (action)
    analysis_add_edge(elaborator->analysis, source, action, target,
                      reporter_locate(elaborator->reporter, edge->action->offset));
}

static void select_printed(Elaborator *elaborator) {
  const GPtrArray *labels = elaborator->analysis->labels;
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  FOR_EACH (Label, label, labels) {
    label->printed = false;
    g_ptr_array_add(names, label->name);
  }
  for (const GSList *cell = elaborator->tree->printed; cell; cell = cell->next) {
    const NameSyntax *name = cell->data;
    Label *label = analysis_find_label(elaborator->analysis, name->text);
    if (label)
      label->printed = true;
    else
      reporter_unknown(elaborator->reporter, name->offset, "location", name->text, names);
  }
}

void elaborate_graph(Elaborator *elaborator, bool backward) {
  g_autoptr(GHashTable) definitions = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) instances = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GString) call = g_string_new(NULL);
  GraphBuilder builder = {elaborator, definitions, instances, call, 0};
  const Vocabulary *vocabulary = elaborator->scope.vocabulary;
  for (size_t i = 0; i < vocabulary_count(vocabulary); i++)
    builder.instrumentation_count += vocabulary_at(vocabulary, i)->definition != NULL;
  collect_definitions(&builder);
  for (const GSList *edge = elaborator->tree->edges; edge && !elaborator->reporter->stopped;
       edge = edge->next)
    add_edge(&builder, edge->data, backward);
  if (elaborator->tree->printed)
    select_printed(elaborator);
}
