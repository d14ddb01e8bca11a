// Arithmetic on ints. Sums and constant multiples are exact, and a quotient by a constant is
// bounded on both sides. Of any other result the proof knows only that equal operands give it
// again.
#include "prove/abstractions/sizes.h"

// Larger divisors are of no use to polyhedra with 64-bit coefficients.
static const int64_t LARGEST_DIVISOR = INT32_MAX;

static Rvalue left_of(const Routine *routine, const Statement *at) {
  return routine_value(routine, at->left);
}

static Rvalue right_of(const Routine *routine, const Statement *at) {
  return routine_value(routine, at->right);
}

// NULL unless the result is an affine function of the operands.
static const char *affine_result(Script *script, const Routine *routine, const Statement *at) {
  const Rvalue left = left_of(routine, at), right = right_of(routine, at);
  if (at->op == OPERATOR_ADD || at->op == OPERATOR_SUBTRACT)
    return sizes_add(script, sizes_add(script, NULL, 1, left), at->op == OPERATOR_ADD ? 1 : -1,
                     right);
  if (at->op != OPERATOR_MULTIPLY || !left.variable == !right.variable)
    return NULL;
  return left.variable ? sizes_add(script, NULL, right.constant, left)
                       : sizes_add(script, NULL, left.constant, right);
}

// ---- Division by a constant

static bool divides_by_constant(const Routine *routine, const Statement *at) {
  const Rvalue right = right_of(routine, at);
  return statement_divides(at) && routine_sort(routine, at, &at->left) == SORT_COUNT &&
         !right.variable && right.constant != 0 && right.constant >= -LARGEST_DIVISOR &&
         right.constant <= LARGEST_DIVISOR;
}

// The ghost `quotient` becomes dividend / divisor, for a positive divisor. That is rounded towards
// zero, so each sign has an edge. `then` are more statements, after which it is forgotten.
static Point divide(Script *script, Point from, Rvalue dividend, int64_t divisor,
                    const char *then) {
  const char *x = sizes_add(script, NULL, 1, dividend);
  const char *multiple =
      script_text(script, "%" G_GINT64_FORMAT "*%s", divisor, sizes_ghost(script, "quotient"));
  const Point done = script_meeting(script, from);
  for (int negative = 0; negative <= 1; negative++) {
    const char *statements =
        script_text(script, "%s %s 0, %s %s %s, %s %s %s %c %" G_GINT64_FORMAT ", %s, quotient = ?",
                    x, negative ? "<" : ">=", x, negative ? "<=" : ">=", multiple, x,
                    negative ? ">" : "<", multiple, negative ? '-' : '+', divisor, then);
    script_link(script, script_numbers(script, from, statements), done);
  }
  return done;
}

// A polyhedron cannot say that x is even, but it can say x = 2q. So for each remainder of a field
// by a constant, a ghost keeps the quotient from one call to the next.
Point sizes_keep_quotients(Lowering *lowering, Point from) {
  Script *script = lowering->script;
  g_autoptr(GHashTable) kept = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH (const Routine, routine, lowering->model->routines)
    FOR_EACH_STATEMENT (const Statement, at, routine->function) {
      if (at->op != OPERATOR_REMAINDER || !divides_by_constant(routine, at))
        continue;
      const Rvalue field = left_of(routine, at);
      if (!field.variable || field.variable->kind != VARIABLE_ROOT)
        continue;
      const int64_t divisor = ABS(at->right.constant);
      const char *ghost = script_text(script, "quotient[%s,by%" G_GINT64_FORMAT "]",
                                      field.variable->predicate, divisor);
      if (g_hash_table_add(kept, (gpointer)ghost))
        from = divide(script, from, field, divisor,
                      script_text(script, "%s = quotient", sizes_ghost(script, ghost)));
    }
  return from;
}

// ---- Memos. If both sides of a call use an operator that is not affine, each such statement keeps
// its last operands and result in three ghosts. These are always a true instance of the operator:
// while they have no constraints, take them to be any one.

// A remainder by a constant is found by way of the quotient, which is then what is remembered.
static Operator operator_of(const Routine *routine, const Statement *at) {
  return divides_by_constant(routine, at) ? OPERATOR_DIVIDE : at->op;
}

static bool applies(Script *script, const Routine *routine, const Statement *at, Operator op) {
  return at->kind == STATEMENT_ARITHMETIC && routine_sort(routine, at, &at->left) == SORT_COUNT &&
         operator_of(routine, at) == op && !affine_result(script, routine, at);
}

// The other routine of the call; NULL if there is none, and for a %relation.
static const Routine *partner_of(const Lowering *lowering, const Routine *routine) {
  Routine *const *routines = lowering->call_case->routine;
  return routines[routine->side] == routine ? routines[side_other(routine->side)] : NULL;
}

static bool has_memo(const Lowering *lowering, const Routine *routine, const Statement *at) {
  const Routine *other = partner_of(lowering, routine);
  const Operator op = operator_of(routine, at);
  if (other && applies(lowering->script, routine, at, op))
    FOR_EACH_STATEMENT (const Statement, like, other->function)
      if (applies(lowering->script, other, like, op))
        return true;
  return false;
}

typedef struct IntMemo {
  const char *left;
  const char *right;
  const char *result;
} IntMemo;

static IntMemo memo_of(Script *script, const Routine *routine, const Statement *at) {
  const char *owner =
      script_text(script, "[%s%zu]", side_letter(routine->side), routine_index(routine, at));
  return (IntMemo){sizes_ghost(script, script_text(script, "left%s", owner)),
                   sizes_ghost(script, script_text(script, "right%s", owner)),
                   sizes_ghost(script, script_text(script, "result%s", owner))};
}

static const char *add_congruence(Script *script, const char *statements, IntMemo a, IntMemo b) {
  return script_list(script, statements,
                     script_text(script, "%s == %s & %s == %s -> %s == %s", a.left, b.left, a.right,
                                 b.right, a.result, b.result));
}

// The statements that fill the memo, and tie it to those of the other side.
static const char *remember(const Translation *translation, Rvalue right, const char *result) {
  Script *script = translation->lowering->script;
  const Routine *routine = translation->routine;
  const Operator op = operator_of(routine, translation->at);
  const IntMemo own = memo_of(script, routine, translation->at);
  const char *statements =
      script_text(script, "%s = %s, %s = %s, %s = %s", own.left,
                  sizes_add(script, NULL, 1, left_of(routine, translation->at)), own.right,
                  sizes_add(script, NULL, 1, right), own.result, result);
  const Routine *other = partner_of(translation->lowering, routine);
  FOR_EACH_STATEMENT (const Statement, like, other->function) {
    if (!applies(script, other, like, op))
      continue;
    const IntMemo memo = memo_of(script, other, like);
    statements = add_congruence(script, statements, own, memo);
    if (op == OPERATOR_MULTIPLY)
      statements =
          add_congruence(script, statements, own, (IntMemo){memo.right, memo.left, memo.result});
  }
  return statements;
}

const char *sizes_forget_memos(const Lowering *lowering, const char *statements) {
  Script *script = lowering->script;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    const Routine *routine = lowering->call_case->routine[side];
    if (!routine)
      continue;
    FOR_EACH_STATEMENT (const Statement, at, routine->function) {
      if (!has_memo(lowering, routine, at))
        continue;
      const IntMemo memo = memo_of(script, routine, at);
      statements = script_list(
          script, statements,
          script_text(script, "%s = ?, %s = ?, %s = ?", memo.left, memo.right, memo.result));
    }
  }
  return statements;
}

static Point compute_quotient(const Translation *translation) {
  Script *script = translation->lowering->script;
  const Statement *at = translation->at;
  const Rvalue dividend = left_of(translation->routine, at),
               divisor = {NULL, ABS(at->right.constant)};
  const char *value = at->right.constant < 0 ? "-quotient" : "quotient";
  if (at->op == OPERATOR_REMAINDER)
    value = script_text(script, "%s - %" G_GINT64_FORMAT "*quotient",
                        sizes_add(script, NULL, 1, dividend), divisor.constant);
  const char *memo = has_memo(translation->lowering, translation->routine, at)
                         ? remember(translation, divisor, "quotient")
                         : NULL;
  return divide(
      script, translation->from, dividend, divisor.constant,
      script_list(script, memo,
                  script_text(script, "%s = %s", translation_target(translation), value)));
}

Point sizes_compute(const Translation *translation) {
  Script *script = translation->lowering->script;
  const Routine *routine = translation->routine;
  const Statement *at = translation->at;
  if (divides_by_constant(routine, at))
    return compute_quotient(translation);
  const char *memo = NULL, *value = affine_result(script, routine, at);
  if (has_memo(translation->lowering, routine, at)) {
    memo = remember(translation, right_of(routine, at), "?");
    value = memo_of(script, routine, at).result;
  }
  return script_numbers(script, translation->from,
                        script_list(script, memo,
                                    script_text(script, "%s = %s", translation_target(translation),
                                                value ? value : "?")));
}
