// Statements on data. predicates/fused/data.tvp says how it is represented.
#include "prove/fused.h"

#include "prove/constants.h"
#include "prove/sorts.h"

static bool is_argument(Rvalue term) {
  return term.variable && term.variable->kind == VARIABLE_ARGUMENT;
}

// ---- Stores

Point fused_store_data(Lowering *lowering, Point from, const Routine *routine,
                       const Statement *store) {
  Script *script = lowering->script;
  const HeapField *field = routine_field(routine, store);
  const Rvalue value = routine_value(routine, store->right);
  const HeapField *other = model_data_partner(lowering->model, field);
  const char *x = fused_operand(routine, store, &store->left);
  const char *y = fused_term(value, SORT_DATA);
  if (lowering->plan->features.rematch_nodes && other && value.variable &&
      lowering->call_case->routine[SIDE_SUPER])
    from = fused_follow_datum(lowering, from, routine, store, other);
  if (value.variable && !is_argument(value))
    from = script_call(script, from, "Remember_k%zu(%s, %s)", field->data_class, x, y);
  return script_call(script, from, "StoreData_k%zu(%s, %s, %s, %s)", field->data_class, x,
                     field->predicate, y, side_letter(field->side));
}

// The fields of a class: Super's first. A class with one field has it twice; one with none, NULL.
static void class_fields(const Model *model, size_t data_class,
                         const HeapField *fields[SIDE_COUNT]) {
  fields[SIDE_SUPER] = fields[SIDE_SUB] = NULL;
  FOR_EACH (const HeapField, field, model->fields)
    if (field->sort == SORT_DATA && field->data_class == data_class)
      fields[field->side] = field;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (!fields[side])
      fields[side] = fields[side_other(side)];
}

static Point commit_class(Lowering *lowering, Point from, size_t data_class,
                          const HeapField *fields[SIDE_COUNT]) {
  // The pivot stands for a datum too, and that may be about to change.
  if (fused_class_has_pivot(lowering, data_class))
    from =
        script_call(lowering->script, from, "Aim_k%zu(pivot_k%zu, null)", data_class, data_class);
  return script_call(lowering->script, from, "Commit_k%zu(%s, %s)", data_class,
                     fields[SIDE_SUPER]->predicate, fields[SIDE_SUB]->predicate);
}

Point fused_commit(Lowering *lowering, Point from) {
  for (size_t data_class = 0; data_class < lowering->model->data_classes; data_class++) {
    const HeapField *fields[SIDE_COUNT];
    class_fields(lowering->model, data_class, fields);
    if (fields[SIDE_SUPER])
      from = commit_class(lowering, from, data_class, fields);
  }
  return from;
}

// A local that points to an individual would change its value with that individual's datum.
Point fused_commit_if_agreed(Lowering *lowering, Point from) {
  Script *script = lowering->script;
  for (size_t k = 0; k < lowering->model->data_classes; k++) {
    const HeapField *fields[SIDE_COUNT];
    class_fields(lowering->model, k, fields);
    if (!fields[SIDE_SUPER])
      continue;
    const char *a = fields[SIDE_SUPER]->predicate;
    const char *b = fields[SIDE_SUB]->predicate;
    const char *borrows = script_text(script, "(|/{holds[%s, p](v) : p in Source_k%zu})", a, k);
    const char *agreed =
        script_text(script,
                    "(E(v) %s) & (A(v) &/{holds[%s, p](v) <-> holds[%s, p](v) : p in Source_k%zu})"
                    " & !(E(v) %s & (|/{z(v) : z in DataVar - Source_k%zu - Pivot_k%zu}))",
                    borrows, a, b, k, borrows, k, k);
    const Point done =
        script_assume(script, from, "data not agreed", script_text(script, "!(%s)", agreed));
    // Where the test is 1/2 both ways are taken, so the check must be made again.
    from = script_assume(script, from, "data agreed", agreed);
    from = script_check(script, from, script_text(script, "!(%s)", agreed),
                        "data is overwritten that a variable may still hold");
    script_link(script, commit_class(lowering, from, k, fields), done);
    from = done;
  }
  return from;
}

// ---- Comparisons

const char *fused_equal_data(const Lowering *lowering, Rvalue left, Rvalue right) {
  const size_t data_class = data_class_of(left, right);
  if (data_class == DATA_CLASS_MIXED)
    return "0";
  const char *x = fused_term(left, SORT_DATA);
  const char *y = fused_term(right, SORT_DATA);
  return script_text(lowering->script,
                     "((A(v) %s(v) <-> %s(v)) | (|/{(E(v) %s(v) & eq[k%zu, p](v)) & (E(v) %s(v) & "
                     "eq[k%zu, p](v)) : p in Pivot_k%zu}))",
                     x, y, x, data_class, y, data_class, data_class);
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
                script_call(script, from, "%s_k%zu(%s, %s, %s)", is ? "Is" : "IsNot",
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

  const char *open =
      script_text(script, "SET(%s) & SET(%s)", operands[0]->predicate, operands[1]->predicate);
  FOR_EACH (const char, pivot, pivots)
    for (int i = 0; i < 2; i++) {
      const char *meets = script_text(script, "MEET(%s, %s)", operands[i]->predicate, pivot);
      compare_with_pivot(
          comparison,
          script_assume(script, from, "at a pivot", script_and(script, open, "%s", meets)), i == 1,
          pivot);
      open = script_and(script, open, "!%s", meets);
    }
  const int aimed = is_steady(routine, operands[0]) && !is_steady(routine, operands[1]) ? 0 : 1;
  from = script_assume(script, from, "at no pivot", open);
  from = script_call(script, from, "Aim_k%zu(%s, %s)", comparison->data_class, movable,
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
  const char *x = script_text(script, "SET(%s)", comparison->left.variable->predicate);
  const char *y = script_text(script, "SET(%s)", comparison->right.variable->predicate);
  compare_with_pivot(comparison, script_assume(script, from, "0 on the right", x), true,
                     zero->predicate);
  compare_with_pivot(comparison, script_assume(script, from, "0 on the left", y), false,
                     zero->predicate);
  script_link(
      script, script_assume(script, from, "0 and 0", script_text(script, "!%s & !%s", x, y)),
      comparison_holds(branch->op, 0, 0) ? comparison->after.next : comparison->after.otherwise);
}

static void compare_null(DataComparison *comparison, Point from, const Routine *routine) {
  Script *script = comparison->lowering->script;
  const Statement *branch = comparison->branch;
  const char *x = fused_term(comparison->left, SORT_DATA);
  const char *y = fused_term(comparison->right, SORT_DATA);
  from = script_assume(script, from, "null data", script_text(script, "!SET(%s) | !SET(%s)", x, y));
  if (branch->left.type.kind == TYPE_INT) {
    compare_zero(comparison, from, routine);
  } else if (branch->op == OPERATOR_EQUAL || branch->op == OPERATOR_NOT_EQUAL) {
    const Point ways[] = {comparison->after.next, comparison->after.otherwise};
    script_link(script, script_call(script, from, "Equal(%s, %s)", x, y),
                ways[branch->op != OPERATOR_EQUAL]);
    script_link(script, script_call(script, from, "Unequal(%s, %s)", x, y),
                ways[branch->op == OPERATOR_EQUAL]);
  } else {
    comparison->after.fault = from;
    comparison->after.fault_text = "null data may be ordered";
  }
}

Successors fused_compare_data(Lowering *lowering, Point from, const Routine *routine,
                              const Statement *branch) {
  Script *script = lowering->script;
  const Rvalue left = routine_value(routine, branch->left),
               right = routine_value(routine, branch->right);
  DataComparison comparison = {
      lowering,
      branch,
      left,
      right,
      data_class_of(left, right),
      {script_meeting(script, from), script_meeting(script, from), NO_POINT, NULL}};
  compare_null(&comparison, from, routine);
  if (!left.variable || !right.variable)
    return comparison.after;
  // Of two arguments the earlier is the pivot, whichever way round a side compares them.
  if (is_argument(right) && !(is_argument(left) && left.variable->index < right.variable->index))
    compare_with_pivot(&comparison, from, true, right.variable->predicate);
  else if (is_argument(left))
    compare_with_pivot(&comparison, from, false, left.variable->predicate);
  else
    compare_variables(&comparison, from, routine);
  return comparison.after;
}
