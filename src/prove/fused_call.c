// The fused encoding of a call: its arguments, its instructions, and the heads of its loops.
#include "prove/fused.h"

const char *fused_copy(const Lowering *lowering, const Slot *slot, FlatOperand value) {
  const char *x = slot->predicate;
  const char *y = fused_term(value, slot->sort);
  switch (slot->sort) {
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

const char *fused_clear(const Lowering *lowering, const Slot *slot) {
  if (slot->sort == SORT_COUNT)
    return fused_clear_count(lowering, slot->predicate);
  return fused_copy(lowering, slot, (FlatOperand){0});
}

static Point forget(Lowering *lowering, Point from, const GPtrArray *dead) {
  Script *script = lowering->script;
  const char *names = NULL;
  const char *updates = "";
  FOR_EACH (const Slot, slot, dead) {
    names = script_list(script, names, slot->predicate);
    updates = script_text(script, "%s%s\n    ", updates, fused_clear(lowering, slot));
  }
  return script_update(script, from, script_text(script, "forget %s", names), updates);
}

static Point start(Lowering *lowering, Point from) {
  FOR_EACH (const Slot, slot, lowering->model->slots)
    if (slot->kind == SLOT_ROOT && slot->sort == SORT_COUNT)
      from = script_update(lowering->script, from, "zero",
                           fused_copy(lowering, slot, (FlatOperand){0}));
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
    const Routine *routine = lowering->scenario->routine[side];
    const Slot *slot = routine ? routine->parameters->pdata[position] : NULL;
    if (slot && instruction_is_live(routine->instructions->pdata[0], slot)) {
      from = script_call(script, from, "Take_%s(%s, pick1)", side_letter(side), slot->predicate);
      from = script_call(script, from, "Settle(%s)", slot->predicate);
    }
  }
  return script_call(script, from, "Point(pick1, null)");
}

static Point enter(Lowering *lowering, Point from) {
  const Routine *routine = lowering->scenario->routine[SIDE_SUB];
  if (plan_schedule(lowering->plan, lowering->scenario).trailing)
    from = script_call(lowering->script, from, "CopyFlag(trailing, true)");
  FOR_EACH (const Slot, slot, routine->parameters) {
    if (slot->sort == SORT_NODE)
      from = pass_node(lowering, from, slot_index);
    else if (slot->sort == SORT_DATA)
      from = script_call(lowering->script, from, "Argument(%s)", slot->predicate);
    else if (slot->sort == SORT_FLAG)
      from = any_flag(lowering, from, slot->predicate);
    else
      from = fused_count_argument(lowering, from, slot->predicate);
  }
  return from;
}

// ---- Instructions

static Successors branch(Lowering *lowering, Point from, const Routine *routine,
                         const Instruction *instruction) {
  if (instruction->sort == SORT_DATA)
    return fused_compare_data(lowering, from, routine, instruction);
  if (instruction->sort == SORT_COUNT)
    return fused_compare_counts(lowering, from, instruction);
  const char *x = fused_term(instruction->left, instruction->sort);
  const char *y = fused_term(instruction->right, instruction->sort);
  const char *kind = instruction->sort == SORT_FLAG ? "Flags" : "";
  const Point equal = script_call(lowering->script, from, "Equal%s(%s, %s)", kind, x, y);
  const Point unequal = script_call(lowering->script, from, "Unequal%s(%s, %s)", kind, x, y);
  return instruction->op == OPERATOR_EQUAL ? (Successors){equal, unequal, NO_POINT, NULL}
                                           : (Successors){unequal, equal, NO_POINT, NULL};
}

static Point copy(Lowering *lowering, Point from, const Slot *target, FlatOperand value) {
  static const char *const actions[] = {
      [SORT_NODE] = "Copy", [SORT_DATA] = "Point", [SORT_FLAG] = "CopyFlag"};
  Script *script = lowering->script;
  if (value.slot && g_str_equal(value.slot->predicate, target->predicate))
    return from;
  if (target->sort == SORT_COUNT)
    return script_update(script, from, script_text(script, "set %s", target->predicate),
                         fused_copy(lowering, target, value));
  return script_call(script, from, "%s(%s, %s)", actions[target->sort], target->predicate,
                     fused_term(value, target->sort));
}

static Point load(Lowering *lowering, Point from, const Instruction *instruction) {
  const Column *column = instruction->column;
  const char *x = instruction->target->predicate;
  const char *y = fused_term(instruction->left, SORT_NODE);
  const char *letter = side_letter(column->side);
  if (column->sort == SORT_NODE)
    return fused_load(lowering, from, x, y, column);
  if (column->sort == SORT_FLAG)
    return script_call(lowering->script, from, "LoadFlag_%s(%s, %s, %s)", letter, x, y,
                       column->predicate);
  return script_call(lowering->script, from, "LoadData_k%zu(%s, %s, %s, %s)", column->data_class, x,
                     y, column->predicate, letter);
}

static Point store(Lowering *lowering, Point from, const Instruction *instruction) {
  const Column *column = instruction->column;
  const char *x = fused_term(instruction->left, SORT_NODE);
  const char *y = fused_term(instruction->right, column->sort);
  if (column->sort == SORT_NODE)
    return fused_store(lowering, from, x, column, y);
  if (column->sort == SORT_FLAG)
    return script_call(lowering->script, from, "StoreFlag_%s(%s, %s, %s)",
                       side_letter(column->side), x, column->predicate, y);
  return fused_store_data(lowering, from, instruction);
}

static Point choose(Lowering *lowering, Point from, const Slot *target) {
  if (target->sort == SORT_FLAG)
    return any_flag(lowering, from, target->predicate);
  if (target->sort == SORT_COUNT)
    return fused_any_count(lowering, from, target->predicate);
  return script_call(lowering->script, from, "AnyData(%s)", target->predicate);
}

static Point perform(Lowering *lowering, Point from, const Routine *routine,
                     const Instruction *instruction) {
  switch (instruction->kind) {
  case INSTRUCTION_COPY:
    return copy(lowering, from, instruction->target, instruction->left);
  case INSTRUCTION_LOAD:
    return load(lowering, from, instruction);
  case INSTRUCTION_STORE:
    return store(lowering, from, instruction);
  case INSTRUCTION_ARITHMETIC:
    return instruction->target->sort == SORT_DATA
               ? fused_compute_data(lowering, from, routine, instruction)
               : fused_compute(lowering, from, instruction);
  case INSTRUCTION_NEW:
    return fused_new(lowering, from, routine, instruction);
  case INSTRUCTION_FREE:
    return fused_free(lowering, from, routine->side, fused_term(instruction->left, SORT_NODE));
  case INSTRUCTION_CHOOSE:
    return choose(lowering, from, instruction->target);
  default:
    g_assert(instruction->kind == INSTRUCTION_SKIP);
    return from;
  }
}

static Successors execute(Lowering *lowering, Point from, const Routine *routine,
                          const Instruction *instruction, bool faults) {
  if (instruction->kind == INSTRUCTION_BRANCH)
    return branch(lowering, from, routine, instruction);
  Script *script = lowering->script;
  Successors after = {perform(lowering, from, routine, instruction), NO_POINT, NO_POINT, NULL};
  const char *x = fused_term(instruction->left, SORT_NODE);
  const char *letter = side_letter(routine->side);
  if (faults && instruction->column) {
    after.fault = script_call(script, from, "Unusable_%s(%s)", letter, x);
    after.fault_text = "a null or freed node may be used";
  } else if (faults && instruction->kind == INSTRUCTION_FREE) {
    after.fault = script_call(script, from, "Freed_%s(%s)", letter, x);
    after.fault_text = "a node may be freed twice";
  }
  return after;
}

// As long as no node of the chain is a pin, it consists of backbone edges, so its earlier nodes are
// among those that reach its last.
static Point guard(Lowering *lowering, Point from, const Instruction *instruction) {
  if (!plan_tracks(lowering->plan, instruction->guarded))
    return NO_POINT;
  const char *side = side_letter(instruction->guarded->side);
  const char *x = fused_term(instruction->left, SORT_NODE);
  const char *safe =
      script_text(lowering->script,
                  "E(v) %s(v) & !freed[%s](v) & !(|/{s(v) : s in Pin_%s}) & (%s(v) | !r[%s](v))",
                  fused_term(instruction->right, SORT_NODE), side, side, x, x);
  return script_check(lowering->script, from, script_text(lowering->script, "!(%s)", safe),
                      UNMODELLED_PREFIX "a recursion that goes back to the nodes that it relinks");
}

// ---- Loops

static bool stores_data_in_loop(const Instruction *instruction) {
  return instruction->in_loop && instruction_stores_data(instruction);
}

static Point arrive(Lowering *lowering, Point from, const Instruction *head, Side side, bool again,
                    bool in_step) {
  const Plan *plan = lowering->plan;
  const CallCase *scenario = lowering->scenario;
  from = fused_balance_loop(lowering, from, head, side, again);
  if (!in_step)
    return from;
  if (scenario_has(scenario, stores_data_in_loop))
    from = fused_commit_if_agreed(lowering, from);
  const bool marks_matter =
      head->loop->followed || !head->loop->cursor ||
      routine_has(scenario->routine[side_other(side)], instruction_heads_followed_loop);
  if (plan_has_trees(plan, side) && !plan_schedule(plan, scenario).trailing)
    from = script_call(lowering->script, from, "Fade(null)");
  else if (plan_has_trees(plan, side) && !marks_matter)
    from = script_call(lowering->script, from, "Fade(%s)", head->loop->cursor->predicate);
  if (!plan->features.hoarding && scenario_has(scenario, instruction_relinks_in_loop))
    from = fused_drop(lowering, from);
  return from;
}

static GPtrArray *root_predicates(const Lowering *lowering, const Slot *root) {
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
    .guard = guard,
    .forget = forget,
    .arrive = arrive,
    .compare_results = fused_compare_results,
    .leave = fused_leave,
    .check_invariants = fused_check_invariants,
    .keep_object = fused_keep_object,
    .explain = fused_explain,
    .root_predicates = root_predicates,
};
