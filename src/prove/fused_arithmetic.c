// Arithmetic on the ints in nodes, as functions about which nothing is known.
//
// Such ints are data, so a result is a new individual with an unknown datum. All that a proof needs
// is that both sides get the *same* individual from the same operands. So an instruction leaves a
// memo of its operands and result, and the other side looks for a fitting memo before it computes.
// A memo is three data variables, and lasts no longer than its call.
#include "prove/fused.h"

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

// The instructions of a routine that leave a memo; each has the one of its position.
static GPtrArray *memo_makers(const Routine *routine) {
  GPtrArray *makers = g_ptr_array_new();
  if (routine)
    FOR_EACH (Instruction, at, routine->instructions)
      if (at->kind == INSTRUCTION_ARITHMETIC && at->target->sort == SORT_DATA &&
          makers->len < MAX_MEMOS)
        g_ptr_array_add(makers, at);
  return makers;
}

GPtrArray *fused_memo_variables(const Lowering *lowering) {
  GPtrArray *variables = g_ptr_array_new();
  FOR_EACH (const CallCase, scenario, lowering->model->scenarios)
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
      g_autoptr(GPtrArray) makers = memo_makers(scenario->routine[side]);
      for (size_t i = 0; i < makers->len; i++) {
        const ComputedDatum memo = memo_named(lowering->script, side, i);
        g_ptr_array_add(variables, (gpointer)memo.left);
        g_ptr_array_add(variables, (gpointer)memo.right);
        g_ptr_array_add(variables, (gpointer)memo.result);
      }
    }
  return variables;
}

// A formula: the memo that `maker` left has the operands x and y. An individual has a datum in each
// class, so operands of different classes never match.
static const char *has_operands(Script *script, ComputedDatum memo, const Instruction *maker,
                                FlatOperand x, FlatOperand y) {
  if (data_class_of(maker->left, x) == DATA_CLASS_MIXED ||
      data_class_of(maker->right, y) == DATA_CLASS_MIXED)
    return "0";
  return script_text(script, "(A(v) (%s(v) <-> %s(v)) & (%s(v) <-> %s(v)))", memo.left,
                     fused_term(x, SORT_DATA), memo.right, fused_term(y, SORT_DATA));
}

static const char *fits(Script *script, ComputedDatum memo, const Instruction *maker,
                        const Instruction *at) {
  const bool commutes = at->op == OPERATOR_ADD || at->op == OPERATOR_MULTIPLY;
  return script_text(script, "(SET(%s) & (%s | %s))", memo.result,
                     has_operands(script, memo, maker, at->left, at->right),
                     commutes ? has_operands(script, memo, maker, at->right, at->left) : "0");
}

static Point use_memo(Script *script, Point from, const char *target, ComputedDatum memo) {
  return script_update(script, from, script_text(script, "%s = %s", target, memo.result),
                       script_text(script, "%s(v) = %s(v)  %s(v) = 0  %s(v) = 0  %s(v) = 0", target,
                                   memo.result, memo.left, memo.right, memo.result));
}

static Point compute_anew(Script *script, Point from, const Routine *routine, const Instruction *at,
                          bool in_call) {
  const char *target = at->target->predicate;
  g_autoptr(GPtrArray) makers = memo_makers(routine);
  guint number = 0;
  if (!in_call || !g_ptr_array_find(makers, at, &number))
    return script_call(script, from, "AnyData(%s)", target);
  const ComputedDatum memo = memo_named(script, routine->side, number);
  from = script_call(script, from, "Point(%s, %s)", memo.left, fused_term(at->left, SORT_DATA));
  from = script_call(script, from, "Point(%s, %s)", memo.right, fused_term(at->right, SORT_DATA));
  from = script_call(script, from, "AnyData(%s)", memo.result);
  return script_call(script, from, "Point(%s, %s)", target, memo.result);
}

Point fused_compute_data(Lowering *lowering, Point from, const Routine *routine,
                         const Instruction *at) {
  Script *script = lowering->script;
  const Side other = side_other(routine->side);
  const bool in_call = routine == lowering->scenario->routine[routine->side]; // not a %relation
  g_autoptr(GPtrArray) makers = memo_makers(in_call ? lowering->scenario->routine[other] : NULL);
  const Point done = script_meeting(script, from);
  const char *none = NULL;
  FOR_EACH (const Instruction, maker, makers) {
    if (maker->op != at->op)
      continue;
    const ComputedDatum memo = memo_named(script, other, maker_index);
    const char *found = fits(script, memo, maker, at);
    const Point known =
        script_assume(script, from, "computed before", script_and(script, none, "%s", found));
    script_link(script, use_memo(script, known, at->target->predicate, memo), done);
    none = script_and(script, none, "!%s", found);
  }
  from = script_assume(script, from, "not computed before", script_all(script, none));
  script_link(script, compute_anew(script, from, routine, at, in_call), done);
  return done;
}
