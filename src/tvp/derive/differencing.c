// Completes actions with the updates of their instrumentation predicates.
//
// The update of p(args) = f is (p(args) ? !loss : gain), where gain and loss say that f turns true
// and false. delta.c finds those; this file decides what to derive, and in which order.
#include "tvp/derive/differencing.h"

#include "base/each.h"
#include "tvp/derive/definitions.h"
#include "tvp/derive/delta.h"
#include "tvp/derive/miniscope.h"
#include "tvp/derive/new_nodes.h"
#include "tvp/derive/removed_nodes.h"

// Each layer of definitions makes updates deeper, and they are all walked by recursion.
enum { DEEPEST_UPDATE = 4000 };

typedef struct Deriver {
  const DifferencingOptions *options;
  Diagnostics *diagnostics;
  Vocabulary *vocabulary;
  Definitions *definitions;
  Simplifier *simplifier;
  Miniscoper *miniscoper;
  GHashTable *warned; // a set of strings: all instances of one %action share a warning
  Action *action;     // the current one, like the next two
  Effect *effect;
  bool *written; // by predicate: whether the action came with an update, `auto` or not
} Deriver;

DifferencingOptions differencing_options_default(void) {
  return (DifferencingOptions){
      .enabled = true, .missing_updates = true, .warn_non_unit = true, .cycle_messages = true};
}

// Takes the text.
static void warn_once(const Deriver *deriver, char *text) {
  Location at = deriver->action->location;
  if (g_hash_table_add(deriver->warned, g_strdup_printf("%p %u %u %s", (const void *)at.source,
                                                        at.line, at.column, text)))
    diagnostics_warning(deriver->diagnostics, at, "%s", text);
  g_free(text);
}

// Updates

static bool is_derived(const Deriver *deriver, const Predicate *predicate) {
  if (!predicate->definition)
    return false;
  if (!deriver->written[predicate->index])
    return deriver->options->missing_updates;
  return action_find_update(deriver->action, predicate->index)->automatic ||
         deriver->options->written_updates;
}

static bool may_change(const Deriver *deriver, const Definition *definition) {
  const Action *action = deriver->action;
  if (action->new_formula || action->clone_formula || removed_nodes_possible(deriver->effect))
    return true;
  FOR_EACH_VALUE (const size_t, mentioned, definition->mentions)
    if (deriver->effect->next[*mentioned].value)
      return true;
  return false;
}

// A stored value is more precise than its definition, so a delta that is one is replaced by it.
static const Formula *prefer_stored(const Deriver *deriver, const Formula *delta,
                                    const Predicate *predicate) {
  const Formula *atom =
      definitions_look_up(deriver->definitions, delta, predicate->parameters, predicate->arity);
  if (atom == delta)
    return delta;
  return new_nodes_current_value(deriver->simplifier, deriver->action,
                                 vocabulary_at(deriver->vocabulary, atom->predicate),
                                 atom->variables);
}

static const Formula *derive_value(const Deriver *deriver, const Predicate *predicate) {
  Simplifier *simplifier = deriver->simplifier;
  const Formula *current =
      new_nodes_current_value(simplifier, deriver->action, predicate, predicate->parameters);
  Delta delta = effect_definition_delta(deriver->effect, predicate);
  const Formula *gain = prefer_stored(deriver, delta.gain, predicate);
  const Formula *loss = prefer_stored(deriver, delta.loss, predicate);
  FormulaKind top = predicate->definition->kind;
  if (top == FORMULA_EXISTS || top == FORMULA_TC)
    gain = simple_unless(simplifier, gain, current);
  if (top == FORMULA_FORALL || top == FORMULA_TC)
    loss = simple_and(simplifier, loss, current);
  const Formula *value = simple_if(simplifier, current, simple_not(simplifier, loss), gain);
  value = removed_nodes_correct(deriver->effect, predicate->definition, value);
  return miniscope(deriver->miniscoper, value, predicate->arity > 0);
}

static bool refuse(const Deriver *deriver, const Predicate *predicate, const char *reason) {
  diagnostics_error(deriver->diagnostics, predicate->location,
                    "cannot derive an update for '%s': %s", predicate->name, reason);
  diagnostics_note(deriver->diagnostics, deriver->action->location, "write one in %s",
                   deriver->action->name);
  return false;
}

static bool derive_update(const Deriver *deriver, const Definition *definition) {
  Action *action = deriver->action;
  size_t index = definition->predicate->index;
  if (deriver->written[index])
    g_ptr_array_remove(action->updates, action_find_update(action, index));
  if (!may_change(deriver, definition))
    return true;
  if (definition->circular)
    return refuse(deriver, definition->predicate, "its definition depends on itself");

  Predicate apart =
      definition_apart_from(deriver->vocabulary, definition->predicate, action->precondition);
  g_autofree Variable *parameters = apart.parameters;
  const Formula *value = derive_value(deriver, &apart);
  if (value->depth > DEEPEST_UPDATE)
    return refuse(deriver, &apart, "it would be nested too deeply");
  if (value == formula_atom(deriver->vocabulary, index, parameters))
    return true;
  action_set_update(action, definition->predicate, parameters, value, apart.location)->automatic =
      true;
  effect_set_next(deriver->effect, index, parameters, value);
  return true;
}

// Cycles. The rules for closures, and the generated constraints, rely on `acyclic`.

// A path from `to` back to `from` that a new edge between the two would close.
static const Formula *way_back(const Deriver *deriver, size_t edges, Variable from, Variable to) {
  Vocabulary *vocabulary = deriver->vocabulary;
  const Variable ends[] = {to, from};
  Variable x = variable_fresh(vocabulary), y = variable_fresh(vocabulary);
  const Formula *step = formula_binary(vocabulary, edges, x, y);
  const Formula *path = formula_tc(vocabulary, to, from, x, y, step);
  path = definitions_look_up(deriver->definitions, path, ends, 2);
  path = simple_or(deriver->simplifier, formula_equal(vocabulary, to, from), path);
  path = definitions_look_up(deriver->definitions, path, ends, 2);
  // A cycle uses only one of the edges added at one node, so the rest of it is old.
  bool written = path->kind == FORMULA_ATOM && deriver->written[path->predicate];
  if (!written && edge_change(deriver->effect, step) == EDGE_ADDED)
    return path;
  return effect_future(deriver->effect, path);
}

// That message is checked before nodes are added, and cannot see a cycle through them.
static void guard_new_nodes(const Deriver *deriver, const Predicate *edges) {
  const NextValue *next = &deriver->effect->next[edges->index];
  if (!next->value || !new_nodes_may_hide_cycle(deriver->action, next->value, next->arguments[0],
                                                next->arguments[1]))
    return;
  warn_once(deriver, g_strdup_printf("this action may put a new node on a cycle of '%s', which is "
                                     "declared acyclic; link the node in a separate action",
                                     edges->name));
  if (!deriver->options->verify_acyclic)
    return;
  Variable v = next->arguments[0];
  g_autofree char *text =
      g_strdup_printf("Closed cycle through a new node for acyclic predicate %s", edges->name);
  action_add_message(
      deriver->action,
      formula_exists(deriver->vocabulary, v, formula_plus(deriver->vocabulary, edges->index, v, v)),
      text, true, deriver->action->location);
}

static void guard_acyclic(const Deriver *deriver, const Predicate *edges) {
  Vocabulary *vocabulary = deriver->vocabulary;
  Variable from, to;
  const Formula *edge;
  if (edges->definition) {
    Predicate apart = definition_apart_from(vocabulary, edges, deriver->action->precondition);
    from = apart.parameters[0];
    to = apart.parameters[1];
    edge = apart.definition;
    g_free(apart.parameters);
  } else {
    from = variable_fresh(vocabulary);
    to = variable_fresh(vocabulary);
    edge = formula_binary(vocabulary, edges->index, from, to);
  }
  const Formula *added = effect_delta(deriver->effect, edge).gain;
  if (added == deriver->simplifier->zero)
    return;
  const Formula *condition =
      simple_and(deriver->simplifier, added, way_back(deriver, edges->index, from, to));
  while (condition->free_count > 0)
    condition = formula_exists(vocabulary, condition->free[0], condition);
  g_autofree char *text = g_strdup_printf("Closed cycle for acyclic predicate %s", edges->name);
  action_add_message(deriver->action, miniscope(deriver->miniscoper, condition, false), text, false,
                     deriver->action->location);
  guard_new_nodes(deriver, edges);
}

static void guard_cycles(const Deriver *deriver) {
  if (!deriver->options->cycle_messages && !deriver->options->verify_acyclic)
    return;
  for (size_t i = 0; i < vocabulary_count(deriver->vocabulary); i++) {
    const Predicate *predicate = vocabulary_at(deriver->vocabulary, i);
    if (predicate->arity == 2 && predicate_has(predicate, PROPERTY_ACYCLIC) &&
        (predicate->definition || deriver->effect->next[i].value))
      guard_acyclic(deriver, predicate);
  }
}

// Actions

static void read_written_updates(const Deriver *deriver) {
  FOR_EACH (const Update, update, deriver->action->updates) {
    const Predicate *predicate = vocabulary_at(deriver->vocabulary, update->predicate);
    deriver->written[update->predicate] = true;
    if (!is_derived(deriver, predicate))
      effect_set_next(deriver->effect, update->predicate, update->arguments,
                      miniscope(deriver->miniscoper, update->value, predicate->arity > 0));
  }
}

static bool complete_action(Deriver deriver, Action *action) {
  deriver.action = action;
  g_autoptr(Effect) effect = deriver.effect = effect_new(deriver.simplifier, action);
  G_GNUC_UNUSED g_autofree bool *written = deriver.written =
      g_new0(bool, vocabulary_count(deriver.vocabulary));
  read_written_updates(&deriver);
  FOR_EACH_VALUE (const Definition, definition, deriver.definitions->in_order)
    if (is_derived(&deriver, definition->predicate) && !derive_update(&deriver, definition))
      return false;
  guard_cycles(&deriver);
  if (effect->several_edges != NO_PREDICATE && deriver.options->warn_non_unit)
    warn_once(&deriver,
              g_strdup_printf("this action may change several edges of '%s' at once, so paths are "
                              "computed anew and may become 1/2; change one edge in each action",
                              vocabulary_at(deriver.vocabulary, effect->several_edges)->name));
  return true;
}

bool derive_updates(Analysis *analysis, const DifferencingOptions *options,
                    Diagnostics *diagnostics) {
  if (!options->enabled)
    return true;
  g_autoptr(Definitions) definitions = definitions_new(analysis->vocabulary);
  g_autoptr(Simplifier) simplifier = simplifier_new(analysis->vocabulary);
  g_autoptr(Miniscoper) miniscoper = miniscoper_new(analysis->vocabulary);
  g_autoptr(GHashTable) warned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Deriver deriver = {.options = options,
                     .diagnostics = diagnostics,
                     .vocabulary = analysis->vocabulary,
                     .definitions = definitions,
                     .simplifier = simplifier,
                     .miniscoper = miniscoper,
                     .warned = warned};
  FOR_EACH (Action, action, analysis->actions)
    if (!complete_action(deriver, action))
      return false;
  return true;
}
