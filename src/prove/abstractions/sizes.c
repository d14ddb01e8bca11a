// Copies, comparisons and checks of ints, as numeric statements.
#include "prove/abstractions/sizes.h"

// The sum of two smaller constants still has 64 bits.
static bool is_huge(Rvalue value) {
  const int64_t huge = INT64_C(1) << 62;
  return !value.variable && (value.constant >= huge || value.constant <= -huge);
}

static const char HUGE_CONSTANT[] = "a constant of 63 bits or more";

Affine sizes_value(const Script *script, Rvalue value) {
  if (!value.variable)
    return affine_constant(value.constant);
  const Dimension count = value.variable->sort == SORT_COUNT
                              ? ints_find(script_vocabulary(script), value.variable->predicate)
                              : NO_DIMENSION;
  return count == NO_DIMENSION ? affine_unknown() : affine_of(count);
}

// Any comparison but !=.
static LinearConstraint comparison(Affine left, Operator op, Affine right) {
  switch (op) {
  case OPERATOR_LESS:
    return linear_greater(right, left);
  case OPERATOR_LESS_EQUAL:
    return linear_at_least(right, left);
  case OPERATOR_GREATER:
    return linear_greater(left, right);
  case OPERATOR_GREATER_EQUAL:
    return linear_at_least(left, right);
  default:
    g_assert(op == OPERATOR_EQUAL);
    return linear_equal(left, right);
  }
}

// ---- Checks

static void check_sums(Script *script, Point from, Affine left, Affine right, Alarm alarm) {
  const LinearConstraint ways[] = {linear_greater(right, left), linear_greater(left, right)};
  for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
    Action *draft = script_draft(script, "check");
    action_assume(draft, ways[i]);
    script_add_check(script, draft, script_constant(script, KLEENE_TRUE), alarm);
    script_take(script, from, draft);
  }
}

void sizes_check_equal(Script *script, Point from, Rvalue left, Rvalue right, Alarm alarm) {
  if (!left.variable && !right.variable && left.constant == right.constant)
    return;
  if (!left.variable && !right.variable)
    script_alarm(script, from, alarm);
  else if (is_huge(left) || is_huge(right))
    script_unmodelled(script, from, HUGE_CONSTANT);
  else
    check_sums(script, from, sizes_value(script, left), sizes_value(script, right), alarm);
}

void sizes_check_count(Script *script, Point from, Rvalue count, int64_t offset, const Formula *set,
                       Alarm alarm) {
  const Affine nodes = script_int(script, "nodes");
  from = ACTION(script, from, NULL, "%numbers { nodes = count(v) @1 }", set);
  check_sums(script, from, affine_add(sizes_value(script, count), 1, affine_constant(offset)),
             nodes, alarm);
}

// ---- Enumerations. The hull of 0 and 1 has the values between them, and ties them to other ints.
// So two flags keep structures apart by the sign of the constant that such an int was last given.
// Nothing reads them, so they cannot be wrong.

static const char *const SIGNS[] = {"negative", "positive"};

static const char *sign_flag(Script *script, const ProgramVariable *variable, size_t sign) {
  return script_text(script, "%s[%s]", SIGNS[sign], variable->predicate);
}

static GPtrArray *sign_flags(const Lowering *lowering, const ProgramVariable *variable) {
  GPtrArray *flags = g_ptr_array_new();
  for (size_t sign = 0; variable->is_enumeration && sign < G_N_ELEMENTS(SIGNS); sign++)
    g_ptr_array_add(flags, (gpointer)sign_flag(lowering->script, variable, sign));
  return flags;
}

static void copy_sign(const Lowering *lowering, Action *draft, const ProgramVariable *variable,
                      Rvalue value) {
  Script *script = lowering->script;
  for (size_t sign = 0; variable->is_enumeration && sign < G_N_ELEMENTS(SIGNS); sign++) {
    const bool has_sign = !value.variable && (sign ? value.constant > 0 : value.constant < 0);
    const Formula *flag = value.variable && value.variable->is_enumeration
                              ? FORMULA(script, "$1()", sign_flag(script, value.variable, sign))
                              : script_constant(script, kleene_from_bool(has_sign));
    CLAUSES(script, draft, "{ $1() = @2 }", sign_flag(script, variable, sign), flag);
  }
}

// ---- Statements

static void assign(const Lowering *lowering, Action *draft, const ProgramVariable *variable,
                   const Rvalue *value) {
  const Affine sum = value ? sizes_value(lowering->script, *value) : affine_unknown();
  CLAUSES(lowering->script, draft, "%numbers { $1 = $2 }", variable->predicate, &sum);
}

// A polyhedron is convex, so != takes two edges.
static Point assume(Script *script, Point from, Rvalue left, Operator op, Rvalue right) {
  if (!left.variable && !right.variable)
    return comparison_holds(op, left.constant, right.constant) ? from : NO_POINT;
  if (op != OPERATOR_NOT_EQUAL) {
    Action *draft = script_draft(script, NULL);
    action_assume(draft, comparison(sizes_value(script, left), op, sizes_value(script, right)));
    return script_take(script, from, draft);
  }
  const Point done = assume(script, from, left, OPERATOR_LESS, right);
  script_link(script, assume(script, from, left, OPERATOR_GREATER, right), done);
  return done;
}

static bool seeks_position(const Routine *routine, const Statement *at) {
  return at->kind == STATEMENT_BRANCH && at->op <= OPERATOR_NOT_EQUAL &&
         routine_facts(routine, at)->in_loop && routine_sort(routine, at, &at->left) == SORT_COUNT;
}

// An argument has been dead since the last call, so it has any value. A loop that counts up to it
// misses it if it is too large or negative, which is no convex set. So a flag keeps those apart.
static Point pass(Lowering *lowering, Point from, guint position) {
  Script *script = lowering->script;
  ProgramVariable *argument = (ProgramVariable *)call_case_parameter(lowering->call_case, position);
  if (!call_case_has(lowering->call_case, seeks_position))
    return from;
  const Rvalue value = {argument, 0}, zero = {0};
  const Point done = CALL(script, assume(script, from, value, OPERATOR_LESS, zero),
                          "CopyFlag($1, true)", sign_flag(script, argument, 0));
  script_link(script, assume(script, from, value, OPERATOR_GREATER_EQUAL, zero), done);
  return done;
}

static Successors execute(const Translation *translation) {
  static const Operator opposite[] = {
      [OPERATOR_EQUAL] = OPERATOR_NOT_EQUAL,    [OPERATOR_NOT_EQUAL] = OPERATOR_EQUAL,
      [OPERATOR_LESS] = OPERATOR_GREATER_EQUAL, [OPERATOR_GREATER_EQUAL] = OPERATOR_LESS,
      [OPERATOR_GREATER] = OPERATOR_LESS_EQUAL, [OPERATOR_LESS_EQUAL] = OPERATOR_GREATER};
  const Lowering *lowering = translation->lowering;
  Script *script = lowering->script;
  const Routine *routine = translation->routine;
  const Statement *at = translation->at;
  const Point from = translation->from;
  const ProgramVariable *target = routine_variable(routine, at->target);
  const Rvalue left = routine_value(routine, at->left), right = routine_value(routine, at->right);
  if (is_huge(left) || is_huge(right)) {
    script_unmodelled(script, from, HUGE_CONSTANT);
    return goes_to(NO_POINT);
  }
  switch (at->kind) {
  case STATEMENT_BRANCH: {
    const Point otherwise = assume(script, from, left, opposite[at->op], right);
    const Point next = assume(script, from, left, at->op, right);
    return (Successors){.next = next, .otherwise = otherwise, .fault = NO_POINT};
  }
  case STATEMENT_ARITHMETIC:
    return goes_to(sizes_compute(translation));
  default: {
    g_assert(at->kind == STATEMENT_COPY || at->kind == STATEMENT_CHOOSE);
    Assignments assignment = assignments_new(script, "note the sign");
    assignments_add(lowering, &assignment, target, at->kind == STATEMENT_COPY ? &left : NULL);
    return goes_to(assignments_run(script, from, assignment));
  }
  }
}

const Representation count_representation = {
    .predicates = sign_flags,
    .copy = copy_sign,
    .assign = assign,
    .pass = pass,
    .execute = execute,
};

// ---- The module

static bool has_ints(const Model *model, VariableKinds kinds) {
  FOR_EACH (const ProgramVariable, variable, model->variables)
    if (variable->sort == SORT_COUNT && variable->predicate && (kinds & 1U << variable->kind))
      return true;
  return false;
}

static void declare(Lowering *lowering) {
  FOR_EACH (const ProgramVariable, variable, lowering->model->variables)
    if (variable->sort == SORT_COUNT && variable->predicate) {
      script_int(lowering->script, variable->predicate);
      g_autoptr(GPtrArray) flags = sign_flags(lowering, variable);
      FOR_EACH (const char, flag, flags)
        script_set(lowering->script, "Flag", flag);
      if (variable->kind == VARIABLE_ARGUMENT && model_has(lowering->model, seeks_position)) {
        script_set(lowering->script, "Flag", sign_flag(lowering->script, variable, 0));
        script_set(lowering->script, "ArgumentFlag", sign_flag(lowering->script, variable, 0));
      }
    }
}

static Point start(Lowering *lowering, Point from) {
  Action *draft = script_draft(lowering->script, NULL);
  FOR_EACH (const ProgramVariable, variable, lowering->model->variables)
    if (variable->kind == VARIABLE_ROOT && variable->sort == SORT_COUNT)
      assign(lowering, draft, variable, &(Rvalue){0});
  return script_take(lowering->script, from, draft);
}

// A loop takes extra rounds to learn how sizes grow. If no field is an int, that is of use only
// within the calls that have ints of their own.
static Point forget_sizes(Lowering *lowering, Point from) {
  const bool is_due = has_ints(lowering->model, ALL_VARIABLES) && !has_ints(lowering->model, ROOTS);
  return is_due ? ACTION(lowering->script, from, NULL, "%numbers { |*| = ? }") : from;
}

static bool sets_int(const Routine *routine, const Statement *at) {
  const ProgramVariable *target = routine_variable(routine, at->target);
  return target && target->sort == SORT_COUNT;
}

static Point at_loop_head(Lowering *lowering, Point from, const Arrival *arrival) {
  return routine_has(arrival->routine, sets_int) || call_case_has(lowering->call_case, sets_int)
             ? from
             : forget_sizes(lowering, from);
}

static Point at_exit(Lowering *lowering, Point from, ExitStage stage,
                     G_GNUC_UNUSED size_t holders) {
  if (stage == EXIT_NORMALIZING)
    return sizes_keep_quotients(lowering, from);
  if (stage == EXIT_DROPPED)
    return forget_sizes(lowering, from);
  if (stage != EXIT_FORGETTING)
    return from;
  Action *draft = script_draft(lowering->script, NULL);
  FOR_EACH (const ProgramVariable, variable, lowering->call_case->routine[SIDE_SUB]->parameters)
    if (variable->sort == SORT_COUNT)
      assign(lowering, draft, variable, NULL);
  sizes_forget_memos(lowering, draft);
  return script_take(lowering->script, from, draft);
}

const Abstraction sizes_abstraction = {
    .declare = declare,
    .start = start,
    .at_loop_head = at_loop_head,
    .at_exit = at_exit,
};
