// Comparisons of data. One operand is made a *pivot*, and the other is branded with the outcome.
#include "prove/abstractions/data.h"
#include "prove/constants.h"
#include "prove/sorts.h"

const Formula *data_equal(const Lowering *lowering, Rvalue left, Rvalue right) {
  const size_t data_class = data_class_of(left, right);
  if (data_class == DATA_CLASS_MIXED)
    return script_constant(lowering->script, KLEENE_FALSE);
  return FORMULA(lowering->script,
                 "(A(v) $1(v) <-> $2(v)) | (|/{(E(v) $1(v) & eq[k$3, p](v))"
                 " & (E(v) $2(v) & eq[k$3, p](v)) : p in Pivot_k$3})",
                 rvalue_predicate(left, SORT_DATA), rvalue_predicate(right, SORT_DATA), data_class);
}

typedef struct DataComparison {
  Lowering *lowering;
  const Statement *branch;
  Rvalue left;
  Rvalue right;
  size_t data_class;
  Successors after;
} DataComparison;

// Branches on a brand of one operand. The pivot is the other operand.
static void compare_with_pivot(DataComparison *comparison, Point from, bool left,
                               const char *pivot) {
  static const struct {
    const char *how[2]; // with the pivot on the left, on the right
    bool holds;
  } tests[] = {
      [OPERATOR_EQUAL] = {{"eq", "eq"}, true},   [OPERATOR_NOT_EQUAL] = {{"eq", "eq"}, false},
      [OPERATOR_LESS] = {{"gt", "lt"}, true},    [OPERATOR_GREATER_EQUAL] = {{"gt", "lt"}, false},
      [OPERATOR_GREATER] = {{"lt", "gt"}, true}, [OPERATOR_LESS_EQUAL] = {{"lt", "gt"}, false},
  };
  Script *script = comparison->lowering->script;
  const Statement *branch = comparison->branch;
  const char *x = (left ? comparison->left : comparison->right).variable->predicate;
  for (int is = 0; is <= 1; is++)
    script_link(script,
                CALL(script, from, "$1_k$2($3, $4, $5)", is ? "Is" : "IsNot",
                     comparison->data_class, x, tests[branch->op].how[left], pivot),
                is == tests[branch->op].holds ? comparison->after.next
                                              : comparison->after.otherwise);
}

static bool loop_assigns(const Routine *routine, const Loop *loop,
                         const ProgramVariable *variable) {
  FOR_EACH_STATEMENT (const Statement, at, routine->function)
    if (loop->contains[routine_index(routine, at)] &&
        routine_variable(routine, at->target) == variable)
      return true;
  return false;
}

// Whether some loop keeps this datum, or the node it comes from, at hand while it runs: then it is
// what the loop compares the others with, as insertion sort does with the node to be inserted.
static bool is_steady(const Routine *routine, const ProgramVariable *datum) {
  const ProgramVariable *origin = datum;
  FOR_EACH_STATEMENT (const Statement, at, routine->function)
    if (at->kind == STATEMENT_LOAD && routine_variable(routine, at->target) == datum &&
        at->left.local != NO_INDEX)
      origin = routine_variable(routine, at->left.local);
  FOR_EACH_STATEMENT (const Statement, head, routine->function) {
    const Loop *loop = routine_facts(routine, head)->loop;
    if (loop && origin->kind == VARIABLE_LOCAL && routine_is_live(routine, head, origin) &&
        !loop_assigns(routine, loop, origin))
      return true;
  }
  return false;
}

// Neither operand is an argument by name. If one points to a pivot, that serves; else the movable
// pivot goes to one of them. So the other side finds the outcome when it compares the same two.
static void compare_variables(DataComparison *comparison, Point from, const Routine *routine) {
  Script *script = comparison->lowering->script;
  const ProgramVariable *operands[] = {comparison->left.variable, comparison->right.variable};
  const char *movable = script_text(script, "pivot_k%zu", comparison->data_class);
  g_autoptr(GPtrArray) pivots = g_ptr_array_new();
  FOR_EACH (const ProgramVariable, parameter, routine->parameters)
    if (parameter->sort == SORT_DATA)
      g_ptr_array_add(pivots, (gpointer)parameter->predicate);
  g_ptr_array_add(pivots, (gpointer)movable);

  const Formula *open =
      FORMULA(script, "SET($1) & SET($2)", operands[0]->predicate, operands[1]->predicate);
  FOR_EACH (const char, pivot, pivots)
    for (int i = 0; i < 2; i++) {
      const Formula *meets = FORMULA(script, "MEET($1, $2)", operands[i]->predicate, pivot);
      compare_with_pivot(comparison,
                         script_assume(script, from, "at a pivot", script_and(script, open, meets)),
                         i == 1, pivot);
      open = script_and(script, open, script_not(script, meets));
    }
  const int aimed = is_steady(routine, operands[0]) && !is_steady(routine, operands[1]) ? 0 : 1;
  from = script_assume(script, from, "at no pivot", open);
  from = CALL(script, from, "Aim_k$1($2, $3)", comparison->data_class, movable,
              operands[aimed]->predicate);
  compare_with_pivot(comparison, from, aimed == 1, movable);
}

// An int that is null is 0. The other one is compared with the argument that stands for that.
static void compare_zero(DataComparison *comparison, Point from, const Routine *routine) {
  Script *script = comparison->lowering->script;
  const Statement *branch = comparison->branch;
  const ProgramVariable *zero = constants_zero(routine);
  if (!zero) {
    script_unmodelled(script, from, "a %relation on an int that was never assigned");
    return;
  }
  const Formula *x = FORMULA(script, "SET($1)", comparison->left.variable->predicate);
  const Formula *y = FORMULA(script, "SET($1)", comparison->right.variable->predicate);
  compare_with_pivot(comparison, script_assume(script, from, "0 on the right", x), true,
                     zero->predicate);
  compare_with_pivot(comparison, script_assume(script, from, "0 on the left", y), false,
                     zero->predicate);
  script_link(script, ACTION(script, from, "0 and 0", "%p !@1 & !@2", x, y),
              comparison_holds(branch->op, 0, 0) ? comparison->after.next
                                                 : comparison->after.otherwise);
}

static void compare_null(DataComparison *comparison, Point from, const Routine *routine) {
  Script *script = comparison->lowering->script;
  const Statement *branch = comparison->branch;
  const char *x = rvalue_predicate(comparison->left, SORT_DATA);
  const char *y = rvalue_predicate(comparison->right, SORT_DATA);
  from = ACTION(script, from, "null data", "%p !SET($1) | !SET($2)", x, y);
  if (branch->left.type.kind == TYPE_INT) {
    compare_zero(comparison, from, routine);
  } else if (branch->op == OPERATOR_EQUAL || branch->op == OPERATOR_NOT_EQUAL) {
    const Point ways[] = {comparison->after.next, comparison->after.otherwise};
    script_link(script, CALL(script, from, "Equal($1, $2)", x, y),
                ways[branch->op != OPERATOR_EQUAL]);
    script_link(script, CALL(script, from, "Unequal($1, $2)", x, y),
                ways[branch->op == OPERATOR_EQUAL]);
  } else {
    comparison->after.fault = from;
    comparison->after.alarm = (Alarm){ALARM_FAULT, "null data may be ordered"};
  }
}

Successors data_compare(Lowering *lowering, Point from, const Routine *routine,
                        const Statement *branch) {
  Script *script = lowering->script;
  const Rvalue left = routine_value(routine, branch->left),
               right = routine_value(routine, branch->right);
  DataComparison comparison = {lowering,
                               branch,
                               left,
                               right,
                               data_class_of(left, right),
                               {.next = script_meeting(script, from),
                                .otherwise = script_meeting(script, from),
                                .fault = NO_POINT}};
  compare_null(&comparison, from, routine);
  if (!left.variable || !right.variable)
    return comparison.after;
  // Of two arguments the earlier is the pivot, whichever way round a side compares them.
  if (rvalue_is_argument(right) &&
      !(rvalue_is_argument(left) && left.variable->index < right.variable->index))
    compare_with_pivot(&comparison, from, true, right.variable->predicate);
  else if (rvalue_is_argument(left))
    compare_with_pivot(&comparison, from, false, left.variable->predicate);
  else
    compare_variables(&comparison, from, routine);
  return comparison.after;
}
