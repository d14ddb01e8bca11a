// Arithmetic on the ints in nodes, as functions about which nothing is known.
//
// Such ints are data, so a result is a new individual with an unknown datum. All that a proof needs
// is that both sides get the *same* individual from the same operands. So a statement leaves a
// memo of its operands and result, and the other side looks for a fitting memo before it computes.
// A memo is three data variables, and lasts no longer than its call.
#include "prove/abstractions/data.h"
#include "prove/sorts.h"

enum { MAX_MEMOS = 6 }; // for each side

typedef struct ComputedDatum {
  const char *left;
  const char *right;
  const char *result;
} ComputedDatum;

static ComputedDatum memo_named(Script *script, Side side, size_t number) {
  const char *stem = script_text(script, "memo%zu_%s", number + 1, side_letter(side));
  return (ComputedDatum){script_text(script, "%s_left", stem),
                         script_text(script, "%s_right", stem), stem};
}

// The statements of a routine that leave a memo; each has the one of its position.
static GPtrArray *memo_makers(const Routine *routine) {
  GPtrArray *makers = g_ptr_array_new();
  if (routine)
    FOR_EACH_STATEMENT (const Statement, at, routine->function)
      if (at->kind == STATEMENT_ARITHMETIC && routine_sort(routine, at, &at->left) == SORT_DATA &&
          makers->len < MAX_MEMOS)
        g_ptr_array_add(makers, (gpointer)at);
  return makers;
}

void data_declare_memos(const Lowering *lowering, const char *set) {
  script_set(lowering->script, set, NULL);
  FOR_EACH (const CallCase, call_case, lowering->model->call_cases)
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
      g_autoptr(GPtrArray) makers = memo_makers(call_case->routine[side]);
      for (size_t i = 0; i < makers->len; i++) {
        const ComputedDatum memo = memo_named(lowering->script, side, i);
        script_set(lowering->script, set, memo.left);
        script_set(lowering->script, set, memo.right);
        script_set(lowering->script, set, memo.result);
      }
    }
}

typedef struct OperandPair {
  Rvalue left;
  Rvalue right;
} OperandPair;

static OperandPair operands_of(const Routine *routine, const Statement *at) {
  return (OperandPair){routine_value(routine, at->left), routine_value(routine, at->right)};
}

// A formula: the memo that was made from `made` has the operands x and y. An individual has a datum
// in each class, so operands of different classes never match.
static const Formula *has_operands(Script *script, ComputedDatum memo, OperandPair made, Rvalue x,
                                   Rvalue y) {
  if (data_class_of(made.left, x) == DATA_CLASS_MIXED ||
      data_class_of(made.right, y) == DATA_CLASS_MIXED)
    return script_constant(script, KLEENE_FALSE);
  return FORMULA(script, "A(v) ($1(v) <-> $2(v)) & ($3(v) <-> $4(v))", memo.left,
                 rvalue_predicate(x, SORT_DATA), memo.right, rvalue_predicate(y, SORT_DATA));
}

static const Formula *fits(Script *script, ComputedDatum memo, OperandPair made, Operator op,
                           OperandPair wanted) {
  const Formula *matches = has_operands(script, memo, made, wanted.left, wanted.right);
  if (op == OPERATOR_ADD || op == OPERATOR_MULTIPLY)
    matches =
        script_or(script, matches, has_operands(script, memo, made, wanted.right, wanted.left));
  return FORMULA(script, "SET($1) & @2", memo.result, matches);
}

static Point use_memo(Script *script, Point from, const char *target, ComputedDatum memo) {
  return ACTION(script, from, script_text(script, "%s = %s", target, memo.result),
                "{ $1(v) = $2(v)  $3(v) = 0  $4(v) = 0  $2(v) = 0  REBRAND }", target, memo.result,
                memo.left, memo.right);
}

static Point compute_anew(Script *script, Point from, const Routine *routine, const Statement *at,
                          bool in_call) {
  const char *target = routine_variable(routine, at->target)->predicate;
  g_autoptr(GPtrArray) makers = memo_makers(routine);
  guint number = 0;
  if (!in_call || !g_ptr_array_find(makers, at, &number))
    return CALL(script, from, "AnyData($1)", target);
  const ComputedDatum memo = memo_named(script, routine->side, number);
  from = CALL(script, from, "Point($1, $2)", memo.left, routine_predicate(routine, at, &at->left));
  from =
      CALL(script, from, "Point($1, $2)", memo.right, routine_predicate(routine, at, &at->right));
  from = CALL(script, from, "AnyData($1)", memo.result);
  return CALL(script, from, "Point($1, $2)", target, memo.result);
}

Point data_compute(Lowering *lowering, Point from, const Routine *routine, const Statement *at) {
  Script *script = lowering->script;
  const Side other = side_other(routine->side);
  const bool in_call = routine == lowering->call_case->routine[routine->side]; // not a %relation
  const Routine *partner = in_call ? lowering->call_case->routine[other] : NULL;
  g_autoptr(GPtrArray) makers = memo_makers(partner);
  const Point done = script_meeting(script, from);
  const Formula *none = script_constant(script, KLEENE_TRUE);
  FOR_EACH (const Statement, maker, makers) {
    if (maker->op != at->op)
      continue;
    const ComputedDatum memo = memo_named(script, other, maker_index);
    const Formula *found =
        fits(script, memo, operands_of(partner, maker), at->op, operands_of(routine, at));
    const Point known =
        script_assume(script, from, "computed before", script_and(script, none, found));
    script_link(script,
                use_memo(script, known, routine_variable(routine, at->target)->predicate, memo),
                done);
    none = script_and(script, none, script_not(script, found));
  }
  from = script_assume(script, from, "not computed before", none);
  script_link(script, compute_anew(script, from, routine, at, in_call), done);
  return done;
}
