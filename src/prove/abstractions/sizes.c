// Copies, comparisons and checks of ints, as numeric statements.
#include "prove/abstractions/sizes.h"

#include <inttypes.h>

const char *sizes_ghost(Script *script, const char *name) {
  script_set(script, "Int", name);
  return name;
}

// The sum of two smaller constants still has 64 bits.
static bool is_huge(Rvalue value) {
  const int64_t huge = INT64_C(1) << 62;
  return !value.variable && (value.constant >= huge || value.constant <= -huge);
}

static const char HUGE_CONSTANT[] = "a constant of 63 bits or more";

const char *sizes_add(Script *script, const char *sum, int64_t factor, Rvalue value) {
  g_assert(value.variable || ABS(factor) == 1);
  const int64_t number = value.variable ? factor : value.constant;
  const int64_t size = ABS(number);
  const bool negative = (number < 0) != (!value.variable && factor < 0);
  const char *term = script_text(script, "%" PRId64, size);
  if (value.variable)
    term = size == 1 ? value.variable->predicate
                     : script_text(script, "%s*%s", term, value.variable->predicate);
  if (!sum)
    return script_text(script, "%s%s", negative ? "-" : "", term);
  return script_text(script, "%s %c %s", sum, negative ? '-' : '+', term);
}

static const char *comparison(Script *script, Rvalue left, Operator op, Rvalue right) {
  return script_text(script, "%s %s %s", sizes_add(script, NULL, 1, left), operator_symbol(op),
                     sizes_add(script, NULL, 1, right));
}

// ---- Checks

static void check_sums(Script *script, Point from, const char *left, const char *right,
                       Alarm alarm) {
  for (const char *order = "<>"; *order; order++)
    script_checks(script, from, "check",
                  script_text(script, "%%numbers { %s %c %s }", left, *order, right),
                  &(ScriptCheck){"1", alarm}, 1);
}

void sizes_check_equal(Script *script, Point from, Rvalue left, Rvalue right, Alarm alarm) {
  if (!left.variable && !right.variable && left.constant == right.constant)
    return;
  if (!left.variable && !right.variable)
    script_alarm(script, from, alarm);
  else if (is_huge(left) || is_huge(right))
    script_unmodelled(script, from, HUGE_CONSTANT);
  else
    check_sums(script, from, sizes_add(script, NULL, 1, left), sizes_add(script, NULL, 1, right),
               alarm);
}

void sizes_check_count(Script *script, Point from, Rvalue count, int64_t offset, const char *set,
                       Alarm alarm) {
  const char *nodes = sizes_ghost(script, "nodes");
  from = script_numbers(script, from, script_text(script, "%s = count(v) %s", nodes, set));
  check_sums(script, from,
             sizes_add(script, sizes_add(script, NULL, 1, count), 1, (Rvalue){NULL, offset}), nodes,
             alarm);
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

static const char *copy_sign(const Lowering *lowering, const ProgramVariable *variable,
                             Rvalue value) {
  Script *script = lowering->script;
  const char *updates = NULL;
  for (size_t sign = 0; variable->is_enumeration && sign < G_N_ELEMENTS(SIGNS); sign++) {
    const char *flag =
        !value.variable && (sign ? value.constant > 0 : value.constant < 0) ? "1" : "0";
    if (value.variable && value.variable->is_enumeration)
      flag = script_text(script, "%s()", sign_flag(script, value.variable, sign));
    updates = script_text(script, "%s%s() = %s  ", updates ? updates : "",
                          sign_flag(script, variable, sign), flag);
  }
  return updates;
}

// ---- Statements

static const char *assign(const Lowering *lowering, const ProgramVariable *variable,
                          const Rvalue *value) {
  return script_text(lowering->script, "%s = %s", variable->predicate,
                     value ? sizes_add(lowering->script, NULL, 1, *value) : "?");
}

// An argument has been dead since the last call, so it has any value.
static Point pass(G_GNUC_UNUSED Lowering *lowering, Point from, G_GNUC_UNUSED guint position) {
  return from;
}

// A polyhedron is convex, so != takes two edges.
static Point assume(Script *script, Point from, Rvalue left, Operator op, Rvalue right) {
  if (!left.variable && !right.variable)
    return comparison_holds(op, left.constant, right.constant) ? from : NO_POINT;
  if (op != OPERATOR_NOT_EQUAL)
    return script_numbers(script, from, comparison(script, left, op, right));
  const Point done = assume(script, from, left, OPERATOR_LESS, right);
  script_link(script, assume(script, from, left, OPERATOR_GREATER, right), done);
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
    Assignments assignment = {0};
    assignments_add(lowering, &assignment, target, at->kind == STATEMENT_COPY ? &left : NULL);
    return goes_to(assignments_run(script, from, "note the sign", assignment));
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
      script_set(lowering->script, "Int", variable->predicate);
      g_autoptr(GPtrArray) flags = sign_flags(lowering, variable);
      FOR_EACH (const char, flag, flags)
        script_set(lowering->script, "Flag", flag);
    }
  if (has_ints(lowering->model, ALL_VARIABLES))
    script_declare(lowering->script, "foreach (x in Int) { %%int x }");
}

static Point start(Lowering *lowering, Point from) {
  const char *statements = NULL;
  FOR_EACH (const ProgramVariable, variable, lowering->model->variables)
    if (variable->kind == VARIABLE_ROOT && variable->sort == SORT_COUNT)
      statements =
          script_list(lowering->script, statements, assign(lowering, variable, &(Rvalue){0}));
  return script_numbers(lowering->script, from, statements);
}

// A loop takes extra rounds to learn how sizes grow. If no field is an int, that is of use only
// within the calls that have ints of their own.
static Point forget_sizes(Lowering *lowering, Point from) {
  const bool is_due = has_ints(lowering->model, ALL_VARIABLES) && !has_ints(lowering->model, ROOTS);
  return script_numbers(lowering->script, from, is_due ? "|*| = ?" : NULL);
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
  const char *statements = NULL;
  FOR_EACH (const ProgramVariable, variable, lowering->call_case->routine[SIDE_SUB]->parameters)
    if (variable->sort == SORT_COUNT)
      statements = script_list(lowering->script, statements, assign(lowering, variable, NULL));
  return script_numbers(lowering->script, from, sizes_forget_memos(lowering, statements));
}

const Abstraction sizes_abstraction = {
    .declare = declare,
    .start = start,
    .at_loop_head = at_loop_head,
    .at_exit = at_exit,
};
