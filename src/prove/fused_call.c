// The fused encoding of a call: its arguments, its statements, and the heads of its loops.
#include "prove/fused.h"

const char *fused_copy(const Lowering *lowering, const ProgramVariable *variable, Rvalue value) {
  const char *x = variable->predicate;
  const char *y = fused_term(value, variable->sort);
  switch (variable->sort) {
  case SORT_NODE:
    return script_text(lowering->script, "%s(v) = %s(v)  r[%s](v) = r[%s](v)", x, y, x, y);
  case SORT_DATA:
    return script_text(lowering->script, "%s(v) = %s(v)", x, y);
  case SORT_FLAG:
    return script_text(lowering->script, "%s() = %s()", x, y);
  default:
    return fused_copy_count(lowering, x, value);
  }
}

const char *fused_clear(const Lowering *lowering, const ProgramVariable *variable) {
  if (variable->sort == SORT_COUNT)
    return fused_clear_count(lowering, variable->predicate);
  return fused_copy(lowering, variable, (Rvalue){0});
}

static Point forget(Lowering *lowering, Point from, const GPtrArray *dead) {
  Script *script = lowering->script;
  const char *names = NULL;
  const char *updates = "";
  FOR_EACH (const ProgramVariable, variable, dead) {
    names = script_list(script, names, variable->predicate);
    updates = script_text(script, "%s%s\n    ", updates, fused_clear(lowering, variable));
  }
  return script_update(script, from, script_text(script, "forget %s", names), updates);
}

static Point start(Lowering *lowering, Point from) {
  FOR_EACH (const ProgramVariable, variable, lowering->model->variables)
    if (variable->kind == VARIABLE_ROOT && variable->sort == SORT_COUNT)
      from = script_update(lowering->script, from, "zero",
                           fused_copy(lowering, variable, (Rvalue){0}));
  return script_call(lowering->script, fused_choose_limits(lowering, from), "EndCall()");
}

// ---- Arguments

static Point any_flag(Lowering *lowering, Point from, const char *flag) {
  Script *script = lowering->script;
  const Point done = script_call(script, from, "CopyFlag(%s, true)", flag);
  script_link(script, script_call(script, from, "CopyFlag(%s, false)", flag), done);
  return done;
}

// Any node of the structure. Being one individual, it is a pair of nodes that correspond.
static Point pass_node(Lowering *lowering, Point from, guint position) {
  Script *script = lowering->script;
  from =
      fused_pick(lowering, from, "pick1", fused_live(lowering, SIDE_SUPER, HOLDER_RECEIVER, "v"));
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    const Routine *routine = lowering->call_case->routine[side];
    const ProgramVariable *variable = routine ? routine->parameters->pdata[position] : NULL;
    if (variable && routine_is_live(routine, routine->function->statements, variable)) {
      from =
          script_call(script, from, "Take_%s(%s, pick1)", side_letter(side), variable->predicate);
      from = script_call(script, from, "Settle(%s)", variable->predicate);
    }
  }
  return script_call(script, from, "Point(pick1, null)");
}

static Point enter(Lowering *lowering, Point from) {
  const Routine *routine = lowering->call_case->routine[SIDE_SUB];
  if (plan_schedule(lowering->plan, lowering->call_case).trailing)
    from = script_call(lowering->script, from, "CopyFlag(trailing, true)");
  FOR_EACH (const ProgramVariable, variable, routine->parameters) {
    if (variable->sort == SORT_NODE)
      from = pass_node(lowering, from, variable_index);
    else if (variable->sort == SORT_DATA)
      from = script_call(lowering->script, from, "Argument(%s)", variable->predicate);
    else if (variable->sort == SORT_FLAG)
      from = any_flag(lowering, from, variable->predicate);
    else
      from = fused_count_argument(lowering, from, variable->predicate);
  }
  return from;
}

// ---- Statements

static Successors branch(Lowering *lowering, Point from, const Routine *routine,
                         const Statement *at) {
  const Sort sort = routine_sort(routine, at, &at->left);
  if (sort == SORT_DATA)
    return fused_compare_data(lowering, from, routine, at);
  if (sort == SORT_COUNT)
    return fused_compare_counts(lowering, from, routine, at);
  g_assert(at->op == OPERATOR_EQUAL || at->op == OPERATOR_NOT_EQUAL);
  const char *x = fused_operand(routine, at, &at->left);
  const char *y = fused_operand(routine, at, &at->right);
  const char *kind = sort == SORT_FLAG ? "Flags" : "";
  const Point equal = script_call(lowering->script, from, "Equal%s(%s, %s)", kind, x, y);
  const Point unequal = script_call(lowering->script, from, "Unequal%s(%s, %s)", kind, x, y);
  return at->op == OPERATOR_EQUAL ? (Successors){equal, unequal, NO_POINT, NULL}
                                  : (Successors){unequal, equal, NO_POINT, NULL};
}

static Point copy(Lowering *lowering, Point from, const ProgramVariable *target, Rvalue value) {
  static const char *const actions[] = {
      [SORT_NODE] = "Copy", [SORT_DATA] = "Point", [SORT_FLAG] = "CopyFlag"};
  Script *script = lowering->script;
  g_assert(!value.variable || value.variable->sort == target->sort);
  if (value.variable && g_str_equal(value.variable->predicate, target->predicate))
    return from;
  if (target->sort == SORT_COUNT)
    return script_update(script, from, script_text(script, "set %s", target->predicate),
                         fused_copy(lowering, target, value));
  return script_call(script, from, "%s(%s, %s)", actions[target->sort], target->predicate,
                     fused_term(value, target->sort));
}

static Point load(Lowering *lowering, Point from, const Routine *routine, const Statement *at) {
  const HeapField *field = routine_field(routine, at);
  const char *x = routine_variable(routine, at->target)->predicate;
  const char *y = fused_operand(routine, at, &at->left);
  const char *letter = side_letter(field->side);
  if (field->sort == SORT_NODE)
    return fused_load(lowering, from, x, y, field);
  if (field->sort == SORT_FLAG)
    return script_call(lowering->script, from, "LoadFlag_%s(%s, %s, %s)", letter, x, y,
                       field->predicate);
  return script_call(lowering->script, from, "LoadData_k%zu(%s, %s, %s, %s)", field->data_class, x,
                     y, field->predicate, letter);
}

static Point store(Lowering *lowering, Point from, const Routine *routine, const Statement *at) {
  const HeapField *field = routine_field(routine, at);
  const char *x = fused_operand(routine, at, &at->left);
  const char *y = fused_operand(routine, at, &at->right);
  if (field->sort == SORT_NODE)
    return fused_store(lowering, from, x, field, y);
  if (field->sort == SORT_FLAG)
    return script_call(lowering->script, from, "StoreFlag_%s(%s, %s, %s)", side_letter(field->side),
                       x, field->predicate, y);
  return fused_store_data(lowering, from, routine, at);
}

static Point choose(Lowering *lowering, Point from, const ProgramVariable *target) {
  if (target->sort == SORT_FLAG)
    return any_flag(lowering, from, target->predicate);
  if (target->sort == SORT_COUNT)
    return fused_any_count(lowering, from, target->predicate);
  return script_call(lowering->script, from, "AnyData(%s)", target->predicate);
}

static Point perform(Lowering *lowering, Point from, const Routine *routine, const Statement *at) {
  const ProgramVariable *target = routine_variable(routine, at->target);
  g_assert(!target || target->kind != VARIABLE_ARGUMENT);
  switch (at->kind) {
  case STATEMENT_COPY:
    return copy(lowering, from, target, routine_value(routine, at->left));
  case STATEMENT_LOAD:
    return load(lowering, from, routine, at);
  case STATEMENT_STORE:
    return store(lowering, from, routine, at);
  case STATEMENT_ARITHMETIC:
    return routine_sort(routine, at, &at->left) == SORT_DATA
               ? fused_compute_data(lowering, from, routine, at)
               : fused_compute(lowering, from, routine, at);
  case STATEMENT_NEW:
    return fused_allocate(lowering, from, routine, at);
  case STATEMENT_CHOOSE:
    return choose(lowering, from, routine_variable(routine, at->target));
  default:
    g_assert(at->kind == STATEMENT_SKIP);
    return from;
  }
}

static Successors execute(Lowering *lowering, Point from, const Routine *routine,
                          const Statement *at, bool faults) {
  if (at->kind == STATEMENT_BRANCH)
    return branch(lowering, from, routine, at);
  if (at->kind == STATEMENT_FREE)
    return fused_release(lowering, from, routine, at, faults);
  Successors after = {perform(lowering, from, routine, at), NO_POINT, NO_POINT, NULL};
  if (faults && at->field) {
    after.fault = script_call(lowering->script, from, "Unusable_%s(%s)", side_letter(routine->side),
                              fused_operand(routine, at, &at->left));
    after.fault_text = "a null or freed node may be used";
  }
  return after;
}

// As long as no node of the chain is a pin, it consists of backbone edges, so its earlier nodes are
// among those that reach its last.
static Point check_path(Lowering *lowering, Point from, const Routine *routine,
                        const Statement *check) {
  if (!plan_tracks(lowering->plan, routine_field(routine, check)))
    return NO_POINT;
  const char *side = side_letter(routine->side);
  const char *x = fused_operand(routine, check, &check->left);
  const char *safe =
      script_text(lowering->script,
                  "E(v) %s(v) & !freed[%s](v) & !(|/{s(v) : s in Pin_%s}) & (%s(v) | !r[%s](v))",
                  fused_operand(routine, check, &check->right), side, side, x, x);
  return script_check(lowering->script, from, script_text(lowering->script, "!(%s)", safe),
                      UNMODELLED_PREFIX "a recursion that goes back to the nodes that it relinks");
}

// ---- Loops

static bool stores_data_in_loop(const Routine *routine, const Statement *at) {
  return routine_facts(routine, at)->in_loop && statement_stores_data(routine, at);
}

static Point arrive(Lowering *lowering, Point from, const Routine *routine, const Statement *head,
                    bool again, bool in_step) {
  const Loop *loop = routine_facts(routine, head)->loop;
  const Side side = routine->side;
  const Plan *plan = lowering->plan;
  const CallCase *call_case = lowering->call_case;
  from = fused_balance_loop(lowering, from, loop, side, again);
  if (!in_step)
    return from;
  if (call_case_has(call_case, stores_data_in_loop))
    from = fused_commit_if_agreed(lowering, from);
  const bool marks_matter =
      loop->followed || !loop->cursor ||
      routine_has(call_case->routine[side_other(side)], statement_heads_followed_loop);
  if (plan_has_trees(plan, side) && !plan_schedule(plan, call_case).trailing)
    from = script_call(lowering->script, from, "Fade(null)");
  else if (plan_has_trees(plan, side) && !marks_matter)
    from = script_call(lowering->script, from, "Fade(%s)", loop->cursor->predicate);
  if (!plan->features.defer_gc && call_case_has(call_case, statement_relinks_in_loop))
    from = fused_drop(lowering, from);
  return from;
}

static Point drop_object(Lowering *lowering, Point from) {
  return fused_check_leaks(lowering, from, 0);
}

static GPtrArray *root_predicates(const Lowering *lowering, const ProgramVariable *root) {
  if (root->sort == SORT_COUNT)
    return fused_count_predicates(lowering, root->predicate);
  GPtrArray *predicates = g_ptr_array_new();
  g_ptr_array_add(predicates, (gpointer)root->predicate);
  if (root->sort == SORT_NODE)
    g_ptr_array_add(predicates, (gpointer)script_text(lowering->script, "r[%s]", root->predicate));
  return predicates;
}

const Encoding fused_encoding = {
    .declare = fused_declare,
    .empty_input = "%n = {}\n%p = { true = 1 }\n",
    .start = start,
    .enter = enter,
    .execute = execute,
    .check_path = check_path,
    .forget = forget,
    .arrive = arrive,
    .compare_results = fused_compare_results,
    .leave = fused_leave,
    .drop_object = drop_object,
    .check_invariants = fused_check_invariants,
    .keep_object = fused_keep_object,
    .explain = fused_explain,
    .root_predicates = root_predicates,
};
