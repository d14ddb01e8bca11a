// Builds and frees the parts of an analysis.
#include "engine/analysis.h"

#include "base/each.h"

static void message_free(void *data) {
  Message *message = data;
  g_free(message->text);
  g_free(message);
}

static void update_free(void *data) {
  Update *update = data;
  g_free(update->arguments);
  g_free(update);
}

void action_free(Action *action) {
  g_free(action->name);
  g_free(action->title);
  g_ptr_array_unref(action->focus);
  g_clear_pointer(&action->statements, g_array_unref);
  g_ptr_array_unref(action->messages);
  g_ptr_array_unref(action->updates);
  g_free(action);
}

static void label_free(void *data) {
  Label *label = data;
  g_free(label->name);
  g_free(label);
}

static void initial_free(void *data) {
  InitialStructure *initial = data;
  structure_free(initial->structure);
  g_free(initial);
}

Settings settings_default(void) {
  return (Settings){
      .join = JOIN_PARTIAL,
      .save = SAVE_ALL,
      .focus = true,
      .coerce_after_focus = true,
      .coerce_after_update = true,
      .stop_at_breach = true,
      .three_way_blur = true,
  };
}

Analysis *analysis_new(void) {
  Analysis *analysis = g_new(Analysis, 1);
  *analysis = (Analysis){
      .vocabulary = vocabulary_new(),
      .constraints = g_ptr_array_new_with_free_func(g_free),
      .actions = g_ptr_array_new_with_free_func((GDestroyNotify)action_free),
      .labels = g_ptr_array_new_with_free_func(label_free),
      .edges = g_ptr_array_new_with_free_func(g_free),
      .initial = g_ptr_array_new_with_free_func(initial_free),
      .node_bounds = g_array_new(false, false, sizeof(NodeBound)),
      .thresholds = g_array_new(false, false, sizeof(int64_t)),
      .settings = settings_default(),
      .label_by_name = g_hash_table_new(g_str_hash, g_str_equal),
  };
  return analysis;
}

void analysis_free(Analysis *analysis) {
  if (!analysis)
    return;
  g_hash_table_unref(analysis->label_by_name);
  g_array_unref(analysis->thresholds);
  g_array_unref(analysis->node_bounds);
  g_ptr_array_unref(analysis->initial);
  g_ptr_array_unref(analysis->edges);
  g_ptr_array_unref(analysis->labels);
  g_ptr_array_unref(analysis->actions);
  g_ptr_array_unref(analysis->constraints);
  vocabulary_free(analysis->vocabulary);
  g_free(analysis);
}

void analysis_add_constraint(Analysis *analysis, Constraint constraint) {
  Constraint *copy = g_new(Constraint, 1);
  *copy = constraint;
  g_ptr_array_add(analysis->constraints, copy);
}

Action *action_new(Location location) {
  Action *action = g_new(Action, 1);
  *action = (Action){
      .location = location,
      .focus = g_ptr_array_new(),
      .messages = g_ptr_array_new_with_free_func(message_free),
      .updates = g_ptr_array_new_with_free_func(update_free),
  };
  return action;
}

void analysis_take_action(Analysis *analysis, Action *action, const char *name) {
  action->index = analysis->actions->len;
  action->name = g_strdup(name);
  g_ptr_array_add(analysis->actions, action);
}

Action *analysis_add_action(Analysis *analysis, const char *name, Location location) {
  Action *action = action_new(location);
  analysis_take_action(analysis, action, name);
  return action;
}

void action_add_focus(Action *action, const Formula *formula) {
  g_ptr_array_add(action->focus, (Formula *)formula);
}

Message *action_add_message(Action *action, const Formula *condition, const char *text, bool late,
                            Location location) {
  Message *message = g_new(Message, 1);
  *message = (Message){condition, g_strdup(text), late, location};
  g_ptr_array_add(action->messages, message);
  return message;
}

Update *action_find_update(const Action *action, size_t predicate) {
  FOR_EACH (Update, update, action->updates)
    if (update->predicate == predicate)
      return update;
  return NULL;
}

Update *action_set_update(Action *action, const Predicate *predicate, const Variable *arguments,
                          const Formula *value, Location location) {
  Variable *copy = g_new(Variable, predicate->arity);
  for (size_t i = 0; i < predicate->arity; i++)
    copy[i] = arguments[i];
  Update *update = action_find_update(action, predicate->index);
  if (!update) {
    update = g_new0(Update, 1);
    g_ptr_array_add(action->updates, update);
  }
  g_free(update->arguments);
  *update = (Update){predicate->index, copy, value, location, false};
  return update;
}

static void add_statement(Action *action, NumericStatement statement) {
  if (!action->statements)
    action->statements = g_array_new(false, false, sizeof statement);
  g_array_append_val(action->statements, statement);
}

void action_assume(Action *action, LinearConstraint condition) {
  add_statement(action, (NumericStatement){NUMERIC_ASSUME, NO_DIMENSION, .condition = condition});
}

void action_premise(Action *action, LinearConstraint condition) {
  add_statement(action, (NumericStatement){NUMERIC_PREMISE, NO_DIMENSION, .condition = condition});
}

void action_assign(Action *action, Dimension variable, Affine value) {
  add_statement(action, (NumericStatement){NUMERIC_ASSIGN, variable, .value = value});
}

void action_forget(Action *action, Dimension variable) {
  action_assign(action, variable, affine_unknown());
}

void action_forget_sizes(Action *action) {
  add_statement(action, (NumericStatement){.kind = NUMERIC_FORGET_SIZES});
}

void action_count(Action *action, Dimension variable, const Formula *members) {
  add_statement(action, (NumericStatement){NUMERIC_COUNT, variable, .members = members});
}

Label *analysis_find_label(const Analysis *analysis, const char *name) {
  return g_hash_table_lookup(analysis->label_by_name, name);
}

Label *analysis_label(Analysis *analysis, const char *name, Location location) {
  Label *label = analysis_find_label(analysis, name);
  if (label)
    return label;
  label = g_new(Label, 1);
  *label = (Label){analysis->labels->len, g_strdup(name), location, true};
  g_ptr_array_add(analysis->labels, label);
  g_hash_table_insert(analysis->label_by_name, label->name, label);
  return label;
}

Edge *analysis_add_edge(Analysis *analysis, size_t source, const Action *action, size_t target,
                        Location location) {
  Edge *edge = g_new(Edge, 1);
  *edge = (Edge){analysis->edges->len, source, target, action, location};
  g_ptr_array_add(analysis->edges, edge);
  return edge;
}

void analysis_add_initial(Analysis *analysis, Structure *structure, Location location) {
  InitialStructure *initial = g_new(InitialStructure, 1);
  *initial = (InitialStructure){structure, location};
  g_ptr_array_add(analysis->initial, initial);
}

char *constraint_to_string(const Vocabulary *vocabulary, const Constraint *constraint) {
  GString *out = g_string_new(NULL);
  formula_print(vocabulary, constraint->body, out);
  g_string_append(out, " ==> ");
  formula_print(vocabulary, constraint->head, out);
  return g_string_free(out, false);
}
