// The two-heap encoding of a call: its arguments, its statements, and the heads of its loops.
#include "prove/two_heap/two_heap.h"

static const Successors no_successors = {
    .next = NO_POINT, .otherwise = NO_POINT, .fault = NO_POINT};

void two_heap_unmodelled(Lowering *lowering, Point from, const char *construct) {
  script_unmodelled(lowering->script, from,
                    script_text(lowering->script, "%s with --encoding two-heap", construct));
}

// What is wrong with the claim as a whole, or NULL.
static const char *unmodelled_claim(const Lowering *lowering) {
  const SubtypeProblem *problem = lowering->model->problem;
  if (problem->interface->passes_objects)
    return "a method that takes or returns an object";
  if (problem->interface->has_new_methods)
    return "a new method of the subtype";
  if (problem->guessed || problem->holds_nodes)
    return "nodes as arguments or results without %field lines";
  if (problem->claim->invariants->len > 0)
    return "an %invariant";
  if (plan_has_trees(lowering->plan, SIDE_SUPER) || plan_has_trees(lowering->plan, SIDE_SUB))
    return "trees";
  return NULL;
}

static Point start(Lowering *lowering, Point from) {
  const char *construct = unmodelled_claim(lowering);
  if (!construct)
    return from;
  two_heap_unmodelled(lowering, from, construct);
  return ACTION(lowering->script, from, "go no further", "%p 0");
}

static Point forget(Lowering *lowering, Point from, const GPtrArray *dead) {
  FOR_EACH (const ProgramVariable, variable, dead) {
    if (variable->sort == SORT_NODE)
      from = CALL(lowering->script, from, "Copy($1, null)", variable->predicate);
    else if (variable->sort == SORT_DATA)
      from = CALL(lowering->script, from, "Forget_Data($1)", variable->predicate);
    else if (variable->sort == SORT_FLAG)
      from = CALL(lowering->script, from, "Copy_Flag($1, false)", variable->predicate);
  }
  return from;
}

// ---- Arguments

// An int is left alone: every statement that could read it is unmodelled.
static Point choose(Lowering *lowering, Point from, const ProgramVariable *target) {
  Script *script = lowering->script;
  if (target->sort == SORT_DATA)
    return CALL(script, from, "Any_Data($1)", target->predicate);
  if (target->sort != SORT_FLAG)
    return from;
  const Point done = script_meeting(script, from);
  for (int value = 0; value <= 1; value++)
    script_link(
        script,
        CALL(script, from, "Copy_Flag($1, $2)", target->predicate, value ? "true" : "false"), done);
  return done;
}

// Any node of Super's structure, and its partner. A side that never reads it gets none.
static Point pass_node(Lowering *lowering, Point from, guint position) {
  Script *script = lowering->script;
  const char *given[SIDE_COUNT] = {NULL, NULL};
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    const Routine *routine = lowering->call_case->routine[side];
    const ProgramVariable *variable = routine ? routine->parameters->pdata[position] : NULL;
    if (variable && routine_is_live(routine, routine->function->statements, variable))
      given[side] = variable->predicate;
  }
  const Side first = given[SIDE_SUPER] ? SIDE_SUPER : SIDE_SUB;
  const Formula *live = two_heap_live(lowering, first, "v");
  from = ACTION(script, from, "there is a node", "%p E(v) @1", live);
  if (!given[first])
    return from;
  from = ACTION(script, from, "guess a node", "{ pick(v) = @1 & 1/2  REBRAND }", live);
  from = CALL(script, from, "Take($1)", given[first]);
  if (first == SIDE_SUPER && given[SIDE_SUB])
    from = CALL(script, from, "Get_Partner($1, $2)", given[SIDE_SUB], given[SIDE_SUPER]);
  return from;
}

static Point enter(Lowering *lowering, Point from) {
  FOR_EACH (const ProgramVariable, variable, lowering->call_case->routine[SIDE_SUB]->parameters)
    from = variable->sort == SORT_NODE ? pass_node(lowering, from, variable_index)
                                       : choose(lowering, from, variable);
  return from;
}

// ---- Statements

static const char *unmodelled_statement(const Lowering *lowering, const Routine *routine,
                                        const Statement *at) {
  const HeapField *field = routine_field(routine, at);
  const ProgramVariable *target = routine_variable(routine, at->target);
  if (at->kind == STATEMENT_ARITHMETIC || (target && target->sort == SORT_COUNT) ||
      (at->kind == STATEMENT_BRANCH && routine_sort(routine, at, &at->left) == SORT_COUNT))
    return "ints that are counted or computed";
  if (routine->side == SIDE_SUB && statement_mallocs(routine, at))
    return "memory that must be freed";
  if (statement_uses_stack(routine, at))
    return "a node on the stack";
  if (field && field->sort == SORT_FLAG)
    return "a bool field of a node";
  if (field && field->sort == SORT_DATA && field != two_heap_data_field(lowering, field->side))
    return "a second data field";
  return NULL;
}

// `tests` are the actions for "equal" and "not equal", or for "<=" and ">".
static Successors two_ways(Lowering *lowering, Point from, const char *const tests[2],
                           const char *x, const char *y, bool first_holds) {
  Point ways[2];
  for (size_t i = 0; i < 2; i++)
    ways[i] = CALL(lowering->script, from, "$1($2, $3)", tests[i], x, y);
  return (Successors){
      .next = ways[!first_holds], .otherwise = ways[first_holds], .fault = NO_POINT};
}

static Successors branch(Lowering *lowering, Point from, const Routine *routine,
                         const Statement *at) {
  static const char *const equality[][2] = {[SORT_NODE] = {"Is_Equal", "Is_Not_Equal"},
                                            [SORT_DATA] = {"Is_Same_Data", "Is_Other_Data"},
                                            [SORT_FLAG] = {"Is_Same_Flag", "Is_Other_Flag"}};
  static const char *const order[2] = {"Is_Less_Equal", "Is_Greater"};
  Script *script = lowering->script;
  const Sort sort = routine_sort(routine, at, &at->left);
  const bool is_integer = at->left.type.kind == TYPE_INT;
  const char *x = routine_predicate(routine, at, &at->left);
  const char *y = routine_predicate(routine, at, &at->right);
  const Template *some_null = TEMPLATE("%p !SET($1) | !SET($2)", x, y);
  if (sort == SORT_DATA && is_integer)
    script_unmodelled(script, script_action(script, from, "null data", some_null),
                      "comparing an int field that was never assigned");
  if (at->op == OPERATOR_EQUAL || at->op == OPERATOR_NOT_EQUAL)
    return two_ways(lowering, from, equality[sort], x, y, at->op == OPERATOR_EQUAL);

  // x >= y is y <= x, and x < y is its negation.
  const bool swapped = at->op == OPERATOR_GREATER_EQUAL || at->op == OPERATOR_LESS;
  Successors after = no_successors;
  if (statement_compares_data(routine, at))
    after = two_ways(lowering, from, order, swapped ? y : x, swapped ? x : y,
                     at->op == OPERATOR_LESS_EQUAL || at->op == OPERATOR_GREATER_EQUAL);
  after.fault = is_integer ? NO_POINT : script_action(script, from, "null data", some_null);
  after.alarm = (Alarm){ALARM_FAULT, "null data may be ordered"};
  return after;
}

static Point access_field(Lowering *lowering, Point from, const Routine *routine,
                          const Statement *at) {
  Script *script = lowering->script;
  const HeapField *field = routine_field(routine, at);
  const char *node = routine_predicate(routine, at, &at->left);
  const bool is_back = is_link(field) && !plan_tracks(lowering->plan, field);
  const char *kind = is_link(field) ? "Next" : "Data";
  if (at->kind == STATEMENT_LOAD && is_back)
    return CALL(script, from, "Get_Back($1, $2, $3)",
                routine_variable(routine, at->target)->predicate, node, field->predicate);
  if (at->kind == STATEMENT_LOAD)
    return CALL(script, from, "Get_$1($2, $3)", kind,
                routine_variable(routine, at->target)->predicate, node);
  const char *value = routine_predicate(routine, at, &at->right);
  if (is_back)
    return CALL(script, from, "Set_Back($1, $2, $3)", node, field->predicate, value);
  return script_call(
      script, from,
      TEMPLATE("Set_$1($2, $3, $4)", kind, node, value, two_heap_site(lowering, routine, at)),
      &(AlarmKind){ALARM_CYCLE}, is_link(field));
}

static Point perform(Lowering *lowering, Point from, const Routine *routine, const Statement *at) {
  static const char *const copies[] = {
      [SORT_NODE] = "Copy", [SORT_DATA] = "Copy_Data", [SORT_FLAG] = "Copy_Flag"};
  Script *script = lowering->script;
  if (at->field)
    return access_field(lowering, from, routine, at);
  if (at->kind == STATEMENT_COPY)
    return CALL(script, from, "$1($2, $3)", copies[routine_variable(routine, at->target)->sort],
                routine_variable(routine, at->target)->predicate,
                routine_predicate(routine, at, &at->left));
  if (at->kind == STATEMENT_NEW)
    return CALL(script, from, "New($1, $2)", routine_variable(routine, at->target)->predicate,
                side_letter(routine->side));
  if (at->kind == STATEMENT_FREE)
    return CALL(script, from, "Free($1)", routine_predicate(routine, at, &at->left));
  if (at->kind == STATEMENT_CHOOSE)
    return choose(lowering, from, routine_variable(routine, at->target));
  g_assert(at->kind == STATEMENT_SKIP);
  return from;
}

static Successors execute(Lowering *lowering, Point from, const Routine *routine,
                          const Statement *at, bool faults) {
  const char *construct = unmodelled_statement(lowering, routine, at);
  if (construct) {
    two_heap_unmodelled(lowering, from, construct);
    return no_successors;
  }
  if (at->kind == STATEMENT_BRANCH)
    return branch(lowering, from, routine, at);
  Successors after = no_successors;
  after.next = perform(lowering, from, routine, at);
  if (faults && (at->field || at->kind == STATEMENT_FREE)) {
    after.fault = CALL(lowering->script, from, "Is_$1($2)", at->field ? "Unusable" : "Freed",
                       routine_predicate(routine, at, &at->left));
    after.alarm = at->field ? (Alarm){ALARM_BAD_POINTER, "a null or freed node may be used"}
                            : (Alarm){ALARM_FAULT, "a node may be freed twice"};
  }
  return after;
}

// ---- Loops

static bool writes_in_loop(const Routine *routine, const Statement *at) {
  return routine_facts(routine, at)->in_loop && statement_writes(routine, at);
}

static Point arrive(Lowering *lowering, Point from, const Arrival *arrival) {
  const CallCase *call_case = lowering->call_case;
  if (!arrival->in_step)
    return from;
  if (!lowering->plan->features.defer_gc && call_case_has(call_case, statement_relinks_in_loop))
    from = CALL(lowering->script, from, "Drop()");
  if (call_case_has(call_case, writes_in_loop))
    from = CALL(lowering->script, from, "Fade()");
  return from;
}

// No run gets past a statement that allocates what Sub must free.
static Point drop_object(G_GNUC_UNUSED Lowering *lowering, Point from,
                         G_GNUC_UNUSED size_t holders) {
  return from;
}

// `start` has stopped every claim that has invariants or passes objects.

static void check_invariants(G_GNUC_UNUSED Lowering *lowering, G_GNUC_UNUSED Point from) {
}

static Point keep_object(G_GNUC_UNUSED Lowering *lowering, Point from,
                         G_GNUC_UNUSED Holder holder) {
  return from;
}

const Encoding two_heap_encoding = {
    .declare = two_heap_declare,
    .empty_input = "%n = {}\n%p = { true = 1 }\n",
    .start = start,
    .enter = enter,
    .execute = execute,
    .forget = forget,
    .arrive = arrive,
    .compare_results = two_heap_compare_results,
    .leave = two_heap_leave,
    .drop_object = drop_object,
    .check_invariants = check_invariants,
    .keep_object = keep_object,
    .explain = two_heap_explain,
    .claim_atom = two_heap_claim_atom,
};
