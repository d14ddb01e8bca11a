// The course of a call in the fused encoding, as a sequence of calls to the abstractions.
#include "prove/fused/fused.h"

static void declare(Lowering *lowering) {
  FOR_EACH_ABSTRACTION_WITH (declare, abstraction)
    abstraction->declare(lowering);
}

static void explain(const Lowering *lowering, const Vocabulary *vocabulary,
                    const ProgramPoint *place, GArray *meanings) {
  const Legend legend = {lowering, vocabulary, place, meanings};
  FOR_EACH_ABSTRACTION_WITH (explain, abstraction)
    abstraction->explain(&legend);
}

static GPtrArray *root_predicates(const Lowering *lowering, const ProgramVariable *root) {
  return representation_of(root->sort)->predicates(lowering, root);
}

static Point start(Lowering *lowering, Point from) {
  FOR_EACH_ABSTRACTION_WITH (start, abstraction)
    from = abstraction->start(lowering, from);
  return CALL(lowering->script, from, "EndCall()");
}

static Point enter(Lowering *lowering, Point from) {
  if (plan_schedule(lowering->plan, lowering->call_case).trailing)
    from = CALL(lowering->script, from, "CopyFlag(trailing, true)");
  FOR_EACH (const ProgramVariable, parameter, lowering->call_case->routine[SIDE_SUB]->parameters)
    from = representation_of(parameter->sort)->pass(lowering, from, parameter_index);
  return from;
}

// ---- Statements

// The sort whose representation runs the statement.
static Sort governing_sort(const Routine *routine, const Statement *at) {
  if (at->field)
    return routine_field(routine, at)->sort;
  if (at->kind == STATEMENT_BRANCH || at->kind == STATEMENT_ARITHMETIC ||
      at->kind == STATEMENT_FREE)
    return routine_sort(routine, at, &at->left);
  return routine_variable(routine, at->target)->sort;
}

// Locals that are never live together share a predicate, so a copy may have nothing to do.
static bool changes_nothing(const Routine *routine, const Statement *at) {
  if (at->kind != STATEMENT_COPY)
    return at->kind == STATEMENT_SKIP;
  const ProgramVariable *source = routine_value(routine, at->left).variable;
  const ProgramVariable *target = routine_variable(routine, at->target);
  g_assert(target->kind != VARIABLE_ARGUMENT && (!source || source->sort == target->sort));
  return source && g_str_equal(source->predicate, target->predicate);
}

static Successors execute(Lowering *lowering, Point from, const Routine *routine,
                          const Statement *at, bool faults) {
  if (changes_nothing(routine, at))
    return goes_to(from);
  Translation translation = {lowering, routine, at, from, faults};
  FOR_EACH_ABSTRACTION_WITH (before_statement, abstraction)
    translation.from = abstraction->before_statement(&translation, translation.from);
  Successors after = representation_of(governing_sort(routine, at))->execute(&translation);
  FOR_EACH_ABSTRACTION_WITH (after_statement, abstraction)
    after = abstraction->after_statement(&translation, after);
  if (faults && at->field) {
    after.fault = CALL(lowering->script, from, "Unusable_$1($2)", side_letter(routine->side),
                       translation_left(&translation));
    after.alarm = (Alarm){ALARM_BAD_POINTER, "a null or freed node may be used"};
  }
  return after;
}

static Point forget(Lowering *lowering, Point from, const GPtrArray *dead) {
  g_autoptr(GString) title = g_string_new("forget");
  FOR_EACH (const ProgramVariable, variable, dead)
    g_string_append_printf(title, "%s %s", variable_index ? "," : "", variable->predicate);
  Assignments assignments = assignments_new(lowering->script, title->str);
  FOR_EACH (const ProgramVariable, variable, dead)
    assignments_add(lowering, &assignments, variable, NULL);
  return assignments_run(lowering->script, from, assignments);
}

static Point arrive(Lowering *lowering, Point from, const Arrival *arrival) {
  FOR_EACH_ABSTRACTION_WITH (at_loop_head, abstraction)
    from = abstraction->at_loop_head(lowering, from, arrival);

  return from;
}

// ---- The end of a call

static Point reach_stage(Lowering *lowering, Point from, ExitStage stage, size_t holders) {
  FOR_EACH_ABSTRACTION_WITH (at_exit, abstraction)
    from = abstraction->at_exit(lowering, from, stage, holders);
  return from;
}

static Point forget_call(Lowering *lowering, Point from, size_t holders) {
  return CALL(lowering->script, reach_stage(lowering, from, EXIT_FORGETTING, holders), "EndCall()");
}

static Point leave(Lowering *lowering, Point from, bool two_objects) {
  const CallCase *call_case = lowering->call_case;
  const Holder holders = two_objects ? HOLDER_COUNT : 1;
  // A call that writes nothing leaves a state that has passed the checks before, and has lost any
  // node that it has made.
  if (!call_case->operation->constructor && !two_objects &&
      !call_case_has(call_case, statement_writes)) {
    from = CALL(lowering->script, forget_call(lowering, from, holders), "Drop()");
    return reach_stage(lowering, from, EXIT_DROPPED, holders);
  }

  if (operation_is_new(call_case->operation) && two_objects)
    script_unmodelled(lowering->script, from, "a new method that takes or returns an object");
  else if (operation_is_new(call_case->operation) && model_has_reference(lowering->model))
    from = fused_adopt(lowering, from);
  from = reach_stage(lowering, from, EXIT_RETURNED, holders);
  for (Holder holder = HOLDER_RECEIVER; holder < holders; holder++)
    from = fused_check_data_roots(lowering, from, holder);
  from = forget_call(lowering, reach_stage(lowering, from, EXIT_COMMITTING, holders), holders);
  from = drop_unreachable(lowering, reach_stage(lowering, from, EXIT_NORMALIZING, holders));
  from = reach_stage(lowering, from, EXIT_DROPPED, holders);
  from = reach_stage(lowering, from, EXIT_CHECKING, holders);
  for (Holder holder = HOLDER_RECEIVER; holder < holders; holder++)
    from = fused_check_nodes(lowering, from, holder);
  return two_objects ? fused_check_apart(lowering, from) : from;
}

static Point drop_object(Lowering *lowering, Point from, size_t holders) {
  return reach_stage(lowering, from, EXIT_DROPPED, holders);
}

static Point keep_object(Lowering *lowering, Point from, Holder holder) {
  Script *script = lowering->script;
  Assignments assignments = assignments_new(script, holder == HOLDER_OTHER ? "keep the other object"
                                                                           : "keep the receiver");
  FOR_EACH (ProgramVariable, variable, lowering->model->variables) {
    if (variable->kind != VARIABLE_ROOT || variable->object->holder != HOLDER_OTHER)
      continue;
    if (holder == HOLDER_OTHER)
      assignments_add(lowering, &assignments, model_receiver_root(lowering->model, variable),
                      &(Rvalue){variable, 0});
    assignments_add(lowering, &assignments, variable, &(Rvalue){0});
  }
  from = assignments_run(script, from, assignments);
  from = pins_keep(lowering, from, holder);
  return drop_unreachable(lowering, reach_stage(lowering, from, EXIT_PARTING, 1));
}

const Encoding fused_encoding = {
    .declare = declare,
    .empty_input = "%n = {}\n%p = { true = 1 }\n",
    .start = start,
    .enter = enter,
    .execute = execute,
    .check_path = check_path,
    .forget = forget,
    .arrive = arrive,
    .compare_results = fused_compare_results,
    .give_node = fused_give_node,
    .leave = leave,
    .drop_object = drop_object,
    .check_invariants = fused_check_invariants,
    .keep_object = keep_object,
    .explain = explain,
    .root_predicates = root_predicates,
};
