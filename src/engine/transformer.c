// Applies an action in the stages of Sagiv, Reps and Wilhelm: focus, coerce, precondition, update,
// coerce, blur. The stages stand in that order, and each hands every structure that it makes to the
// next. What they call comes after them.
//
// A stage copies a structure only when it has to change it. Most actions leave most structures
// alone, and then one structure is shared by many locations.
#include "engine/transformer.h"

#include "engine/arithmetic.h"
#include "engine/focus.h"
#include "engine/update.h"
#include "logic/evaluate.h"

// One application of an action.
typedef struct Application {
  Transformer *transformer;
  const Settings *settings;
  const ActionCode *code;
  const Structure *input;
  Events *events;
  size_t first_event;
  size_t focused;
  size_t infeasible;
  size_t steps;
  bool has_case; // one that may be consistent
  bool stopped;
} Application;

// A structure that has been focused and coerced.
typedef struct FocusCase {
  const Structure *structure;
  size_t first_event;
  CoerceScope scope; // for the coerce after the update
  Snapshot *snapshot;
} FocusCase;

static void focus_stage(Application *application, Structure *focused, size_t next,
                        const Snapshot *parent);
static void coerce_stage(Application *application, Structure *focused, const Snapshot *parent);
static void precondition_stage(Application *application, const FocusCase *source);
static void update_stage(Application *application, const FocusCase *source, const Snapshot *parent);
static void blur_stage(Application *application, Structure *result, const Snapshot *parent);

static inline void emit(Application *application, Event event);
static void fail(Application *application, Event event);
static bool must_stop(Application *application);
static void enter(Application *application, Phase phase);
static Snapshot *snapshot(Application *application, Stage stage, const Snapshot *parent,
                          const Structure *structure);
static const Constraint *coerce_structure(Application *application, Structure *structure,
                                          CoerceScope scope, Snapshot *shot);
static bool settle_sizes(Structure *structure, Snapshot *shot);
static bool may_be_enabled(Application *application, const Structure *structure);
static void pass_precondition(Application *application, const FocusCase *source,
                              const size_t *nodes);
static bool pass_each_assignment(Application *application, const FocusCase *source);
static bool check_messages(Application *application, bool late, size_t first_event, Snapshot *shot);
static void report_breach(Application *application, const FocusCase *source,
                          const Constraint *breached);

// Focuses on the formulas from `next` on. `focused` is as for coerce_stage.
static void focus_stage(Application *application, Structure *focused, size_t next,
                        const Snapshot *parent) {
  const Settings *settings = application->settings;
  const GPtrArray *plans = application->code->focus;
  const Structure *structure = focused ? focused : application->input;
  enter(application, PHASE_FOCUS);
  while (next < plans->len && !focus_is_needed(plans->pdata[next], structure))
    next++;
  if (next == plans->len) {
    coerce_stage(application, focused, parent);
    return;
  }
  if (focused && settings->coerce_during_focus &&
      coerce_structure(application, focused, application->transformer->scope, NULL))
    return;
  if (settings->filter_during_focus && !may_be_enabled(application, structure)) {
    application->has_case = true;
    return;
  }

  enter(application, PHASE_FOCUS);
  GPtrArray *results = application->transformer->focused;
  size_t first = results->len;
  char *refusal = NULL;
  if (!focus_apply(plans->pdata[next], structure, results, &refusal))
    fail(application, (Event){.kind = EVENT_REFUSAL,
                              .formula = application->code->action->focus->pdata[next],
                              .refusal = refusal});
  for (size_t i = first; i < results->len && !must_stop(application); i++)
    focus_stage(application, results->pdata[i], next + 1, parent);
  g_ptr_array_set_size(results, (gint)first);
}

// `focused` may be changed, and is NULL if focus left the input as it was.
static void coerce_stage(Application *application, Structure *focused, const Snapshot *parent) {
  const ActionCode *code = application->code;
  CoerceScope scope = application->transformer->scope;
  bool coerces = application->settings->coerce_after_focus;
  // As in TVLA, an action that focuses has witnesses of its own; others share their input.
  bool needs_witness = code->has_messages[false] && code->focus->len > 0;
  g_autoptr(Structure) copy = NULL;
  bool has_numbers = application->input->layout->domain;
  if (!focused && (((coerces || has_numbers) && scope == COERCE_ALL) || needs_witness))
    focused = copy = structure_copy(application->input);

  FocusCase source = {focused ? focused : application->input, application->events->count,
                      coerces ? COERCE_CHANGES : scope, NULL};
  source.snapshot = snapshot(application, STAGE_FOCUS, parent, source.structure);
  source.snapshot = snapshot(application, STAGE_COERCE_FOCUSED, source.snapshot, source.structure);
  size_t most = application->transformer->options->max_focused;
  if (++application->focused > most && most > 0)
    fail(application, (Event){.kind = EVENT_TOO_MANY_CASES});
  else if (focused &&
           ((coerces && coerce_structure(application, focused, scope, source.snapshot)) ||
            (has_numbers && !settle_sizes(focused, source.snapshot))))
    application->infeasible++;
  else
    precondition_stage(application, &source);
}

// A precondition of 1/2 passes, and sharpens nothing: the structure may stand for heaps where it
// is 1.
static void precondition_stage(Application *application, const FocusCase *source) {
  application->has_case = true;
  bool passed = may_be_enabled(application, source->structure);
  if (passed && application->code->variable_count == 0)
    pass_precondition(application, source, NULL);
  else if (passed)
    passed = pass_each_assignment(application, source);
  if (!passed && source->snapshot) {
    Snapshot *shot = snapshot(application, STAGE_PRECONDITION, source->snapshot, source->structure);
    shot->precondition = KLEENE_FALSE;
    shot->dropped = true;
  }
}

static void update_stage(Application *application, const FocusCase *source,
                         const Snapshot *parent) {
  enter(application, PHASE_UPDATE);
  char *refusal = update_refusal(application->code, source->structure);
  if (refusal) {
    fail(application, (Event){.kind = EVENT_REFUSAL, .refusal = refusal});
    return;
  }
  Structure *result = update_structure(application->code, application->transformer->evaluator);
  if (!result && (source->structure != application->input || source->scope == COERCE_ALL || parent))
    result = structure_copy(source->structure);
  Snapshot *shot = snapshot(application, STAGE_UPDATE, parent, result);
  shot = snapshot(application, STAGE_COERCE_UPDATED, shot, result);

  const Constraint *breached = result && application->settings->coerce_after_update
                                   ? coerce_structure(application, result, source->scope, shot)
                                   : NULL;
  if (breached) {
    structure_free(result);
    report_breach(application, source, breached);
    return;
  }
  blur_stage(application, result, shot);
}

// Takes the result, or NULL if that is the input of the application.
static void blur_stage(Application *application, Structure *result, const Snapshot *parent) {
  Transformer *transformer = application->transformer;
  const Join *join = &transformer->code->join;
  enter(application, PHASE_BLUR);
  result = result ? join_prepare(join, result) : structure_share(application->input);
  if (result->numbers && numbers_are_empty(result)) {
    structure_free(result);
    return;
  }
  if (application->code->has_messages[true] || parent) {
    enter(application, PHASE_PRECONDITION);
    // The concrete join has not blurred it.
    g_autoptr(Structure) blurred = blur(join->naming, structure_copy(result));
    evaluator_load(transformer->evaluator, blurred);
    check_messages(application, true, application->events->count,
                   snapshot(application, STAGE_BLUR, parent, blurred));
  }
  emit(application, (Event){.kind = EVENT_RESULT, .structure = result});
}

// The assignments that satisfy a precondition

// Loads the structure, and says whether the precondition is not 0 under some assignment.
static bool may_be_enabled(Application *application, const Structure *structure) {
  Evaluator *evaluator = application->transformer->evaluator;
  enter(application, PHASE_PRECONDITION);
  evaluator_load(evaluator, structure);
  return !application->code->action->precondition ||
         evaluator_matrix(evaluator, application->code->enabled);
}

// Appends every assignment that extends the first `assigned` nodes and may satisfy the
// precondition.
static void find_assignments(Application *application, size_t *nodes, size_t assigned,
                             GArray *assignments) {
  const ActionCode *code = application->code;
  Evaluator *evaluator = application->transformer->evaluator;
  if (assigned == code->variable_count) {
    g_array_append_vals(assignments, nodes, assigned);
    return;
  }
  const Lane *matrix = evaluator_matrix(evaluator, code->candidates[assigned]);
  Lane *candidates = g_newa(Lane, evaluator->blocks);
  for (size_t block = 0; block < evaluator->blocks; block++)
    candidates[block] = evaluator_lane(evaluator, matrix, 0, block);
  for (size_t node = 0; matrix && node < evaluator->structure->node_count; node++)
    if (candidates[node / LANE_NODES] & lane_bit(node) && !must_stop(application)) {
      nodes[assigned] = node;
      evaluator_fix(evaluator, assigned + 1, node);
      find_assignments(application, nodes, assigned + 1, assignments);
    }
}

static bool pass_each_assignment(Application *application, const FocusCase *source) {
  Evaluator *evaluator = application->transformer->evaluator;
  size_t count = application->code->variable_count;
  g_autoptr(GArray) assignments = g_array_new(false, false, sizeof(size_t));
  find_assignments(application, g_newa(size_t, count), 0, assignments);
  for (size_t first = 0; first < assignments->len && !must_stop(application); first += count) {
    const size_t *nodes = &g_array_index(assignments, size_t, first);
    enter(application, PHASE_PRECONDITION);
    evaluator_load(evaluator, source->structure);
    for (size_t i = 0; i < count; i++)
      evaluator_fix(evaluator, i + 1, nodes[i]);
    pass_precondition(application, source, nodes);
  }
  return assignments->len > 0;
}

static Snapshot *snapshot_assignment(Application *application, const FocusCase *source,
                                     const size_t *nodes) {
  Snapshot *shot = snapshot(application, STAGE_PRECONDITION, source->snapshot, source->structure);
  const Formula *precondition = application->code->action->precondition;
  if (!shot || !precondition)
    return shot;
  shot->assignment = g_new(size_t, precondition->free_count);
  for (size_t i = 0; i < precondition->free_count; i++)
    shot->assignment[i] = nodes[i];
  shot->precondition = formula_evaluate(precondition, source->structure, precondition->free, nodes,
                                        precondition->free_count);
  return shot;
}

// The evaluator has the case loaded and the assignment fixed.
static void pass_precondition(Application *application, const FocusCase *source,
                              const size_t *nodes) {
  g_autoptr(Structure) computed = NULL;
  FocusCase after_statements;
  if (application->code->action->statements) {
    Evaluator *evaluator = application->transformer->evaluator;
    computed = arithmetic_run(application->code, evaluator);
    evaluator_load(evaluator, computed);
    after_statements = *source;
    after_statements.structure = computed;
    source = &after_statements;
  }
  Snapshot *shot = snapshot_assignment(application, source, nodes);
  bool infeasible = computed && numbers_are_empty(computed);
  if (infeasible && shot)
    shot->precondition = KLEENE_FALSE;
  bool frozen = !infeasible && application->code->has_messages[false] &&
                check_messages(application, false, source->first_event, shot) &&
                application->settings->freeze_on_message;
  if (!infeasible && !frozen)
    update_stage(application, source, shot);
  else if (shot)
    shot->dropped = true;
}

// What the stages share

static inline void emit(Application *application, Event event) {
  events_append(application->events, event);
}

// An application that fails yields no result at all, though its messages stand.
static void fail(Application *application, Event event) {
  Events *list = application->events;
  size_t kept = application->first_event;
  for (size_t i = kept; i < list->count; i++)
    if (list->events[i].kind == EVENT_RESULT)
      structure_free(list->events[i].structure);
    else
      list->events[kept++] = list->events[i];
  list->count = kept;
  emit(application, event);
  application->stopped = true;
}

// One application can have any number of cases, so it has to watch the budget itself.
static bool must_stop(Application *application) {
  enum { STEPS_BETWEEN_CHECKS = 256 };
  if (++application->steps % STEPS_BETWEEN_CHECKS == 0 && !application->stopped &&
      budget_check(application->transformer->options->budget) != EXHAUSTED_NOTHING)
    fail(application, (Event){.kind = EVENT_CUT_SHORT});
  return application->stopped;
}

static void enter(Application *application, Phase phase) {
  stopwatch_enter(&application->transformer->stopwatch, phase);
}

// NULL unless snapshots are wanted.
static Snapshot *snapshot(Application *application, Stage stage, const Snapshot *parent,
                          const Structure *structure) {
  GPtrArray *snapshots = application->transformer->snapshots;
  return snapshots ? snapshots_add(snapshots, stage, parent, structure) : NULL;
}

static const Constraint *coerce_structure(Application *application, Structure *structure,
                                          CoerceScope scope, Snapshot *shot) {
  Transformer *transformer = application->transformer;
  enter(application, PHASE_COERCE);
  const Constraint *breached = coerce(transformer->code->rules, transformer->evaluator, structure,
                                      scope, shot ? shot->sharpened_by : NULL);
  if (shot && !breached)
    structure_take(shot->structure, structure_copy(structure));
  if (shot) {
    shot->breached = breached;
    shot->dropped = breached != NULL;
  }
  return breached;
}

// A case is impossible if its nodes need more cells than there are, or fewer.
static bool settle_sizes(Structure *structure, Snapshot *shot) {
  numbers_settle(structure);
  bool possible = !numbers_are_empty(structure);
  if (shot && possible)
    numbers_settle(shot->structure);
  else if (shot)
    shot->dropped = true;
  return possible;
}

// Several assignments may raise one message on one witness. It is then reported once.
static void report(Application *application, const Message *message, Kleene value,
                   const Structure *witness, size_t first_event) {
  for (size_t i = first_event; i < application->events->count; i++) {
    Event *event = &application->events->events[i];
    if (event->kind == EVENT_MESSAGE && event->message == message && event->structure == witness) {
      event->value = kleene_or(event->value, value);
      return;
    }
  }
  emit(application, (Event){.kind = EVENT_MESSAGE,
                            .structure = structure_share(witness),
                            .message = message,
                            .value = value});
}

// Checks the early or the late messages on the loaded structure. Returns whether any fired.
static bool check_messages(Application *application, bool late, size_t first_event,
                           Snapshot *shot) {
  Evaluator *evaluator = application->transformer->evaluator;
  bool fired = false;
  for (size_t i = 0; i < application->code->action->messages->len; i++) {
    const MessageCode *code = &application->code->messages[i];
    if (code->message->late != late)
      continue;
    Kleene value = evaluator_value(evaluator, code->condition, 0, 0);
    if (!code->fires[value] && code->is_property)
      emit(application, (Event){.kind = EVENT_FAILED_PROPERTY,
                                .structure = structure_share(evaluator->structure),
                                .message = code->message,
                                .value = value});
    if (!code->fires[value])
      continue;
    fired = true;
    report(application, code->message, value, evaluator->structure, first_event);
    if (shot)
      g_ptr_array_add(shot->messages, (Message *)code->message);
  }
  return fired;
}

// Does the update again, to show its result as it was before coerce.
static void report_breach(Application *application, const FocusCase *source,
                          const Constraint *breached) {
  Evaluator *evaluator = application->transformer->evaluator;
  evaluator_load(evaluator, source->structure);
  Structure *updated = update_structure(application->code, evaluator);
  Event event = {.kind = EVENT_BREACH,
                 .structure = structure_share(source->structure),
                 .constraint = breached,
                 .updated = updated ? updated : structure_copy(source->structure)};
  if (application->settings->stop_at_breach)
    fail(application, event);
  else
    emit(application, event);
}

// The transformer

bool transformer_apply(Transformer *transformer, const ActionCode *action,
                       const Structure *structure, Events *events) {
  if (action->is_skip && transformer->scope == COERCE_CHANGES && !transformer->snapshots) {
    events_append(events, (Event){.kind = EVENT_RESULT, .structure = structure_share(structure)});
    events_append(events, (Event){.kind = EVENT_DONE, .focused = 1});
    return true;
  }
  Application application = {
      .transformer = transformer,
      .settings = &transformer->code->analysis->settings,
      .code = action,
      .input = structure,
      .events = events,
      .first_event = events->count,
  };
  if (evaluator_reserve(transformer->evaluator, update_most_nodes(action, structure->node_count)))
    focus_stage(&application, NULL, 0, snapshot(&application, STAGE_INPUT, NULL, structure));
  else
    fail(&application, (Event){.kind = EVENT_NO_MEMORY});
  if (transformer->evaluator->abandoned) {
    events_truncate(events, application.first_event);
    fail(&application, (Event){.kind = EVENT_CUT_SHORT});
  }
  emit(&application, (Event){.kind = EVENT_DONE,
                             .focused = application.focused,
                             .infeasible = application.infeasible,
                             .is_dead = !application.has_case && !application.stopped});
  return !application.stopped;
}

Transformer *transformer_new(const Code *code, const FixpointOptions *options) {
  Transformer *transformer = g_new(Transformer, 1);
  *transformer = (Transformer){
      .code = code,
      .evaluator = evaluator_new(compiler_circuit(code->compiler), code->kernel),
      .focused = structure_array_new(),
      .options = options,
      .stopwatch = stopwatch_new(options->time_phases),
      // Blur and join only lose information, so a constraint that applies after them applied
      // before.
      .scope = code->analysis->settings.coerce_after_update ? COERCE_CHANGES : COERCE_ALL,
  };
  transformer->evaluator->budget = options->budget;
  return transformer;
}

void transformer_free(Transformer *transformer) {
  g_ptr_array_unref(transformer->focused);
  evaluator_free(transformer->evaluator);
  g_free(transformer);
}
