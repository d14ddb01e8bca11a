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

static bool is_affine(const Routine *routine, const Statement *at) {
  return at->op == OPERATOR_ADD || at->op == OPERATOR_SUBTRACT ||
         (at->op == OPERATOR_MULTIPLY &&
          !left_of(routine, at).variable != !right_of(routine, at).variable);
}

static Affine times(int64_t factor, Affine value) {
  return affine_add(affine_constant(0), factor, value);
}

// Unknown unless the result is an affine function of the operands.
static Affine affine_result(const Script *script, const Routine *routine, const Statement *at) {
  const Rvalue left = left_of(routine, at), right = right_of(routine, at);
  if (!is_affine(routine, at))
    return affine_unknown();
  if (at->op == OPERATOR_MULTIPLY)
    return left.variable ? times(right.constant, sizes_value(script, left))
                         : times(left.constant, sizes_value(script, right));
  return affine_add(sizes_value(script, left), at->op == OPERATOR_ADD ? 1 : -1,
                    sizes_value(script, right));
}

// ---- Division by a constant

static bool divides_by_constant(const Routine *routine, const Statement *at) {
  const Rvalue right = right_of(routine, at);
  return statement_divides(at) && routine_sort(routine, at, &at->left) == SORT_COUNT &&
         !right.variable && right.constant != 0 && right.constant >= -LARGEST_DIVISOR &&
         right.constant <= LARGEST_DIVISOR;
}

// A division by a positive constant is rounded towards zero, so each sign of the dividend has an
// edge. This starts the draft of one, after which the ghost `quotient` is dividend / divisor.
static Action *begin_division(Script *script, Rvalue dividend, int64_t divisor, bool negative) {
  const Affine x = sizes_value(script, dividend), step = affine_constant(divisor);
  const Affine multiple = times(divisor, script_int(script, "quotient"));
  Action *draft = script_draft(script, NULL);
  CLAUSES(script, draft,
          negative ? "%numbers { $1 < 0, $1 <= $2, $1 > $2 - $3 }"
                   : "%numbers { $1 >= 0, $1 >= $2, $1 < $2 + $3 }",
          &x, &multiple, &step);
  return draft;
}

// Gives an int its value, which may speak of the quotient, and forgets that.
static Point end_division(Script *script, Point from, Action *draft, const char *target,
                          const Affine *value) {
  CLAUSES(script, draft, "%numbers { $1 = $2, quotient = ? }", target, value);
  return script_take(script, from, draft);
}

static Point keep_quotient(Script *script, Point from, const char *ghost, Rvalue dividend,
                           int64_t divisor) {
  script_int(script, ghost);
  const Affine quotient = script_int(script, "quotient");
  const Point done = script_meeting(script, from);
  for (int negative = 0; negative <= 1; negative++) {
    Action *draft = begin_division(script, dividend, divisor, negative);
    script_link(script, end_division(script, from, draft, ghost, &quotient), done);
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
        from = keep_quotient(script, from, ghost, field, divisor);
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

static bool applies(const Routine *routine, const Statement *at, Operator op) {
  return at->kind == STATEMENT_ARITHMETIC && routine_sort(routine, at, &at->left) == SORT_COUNT &&
         operator_of(routine, at) == op && !is_affine(routine, at);
}

// The other routine of the call; NULL if there is none, and for a %relation.
static const Routine *partner_of(const Lowering *lowering, const Routine *routine) {
  Routine *const *routines = lowering->call_case->routine;
  return routines[routine->side] == routine ? routines[side_other(routine->side)] : NULL;
}

static bool has_memo(const Lowering *lowering, const Routine *routine, const Statement *at) {
  const Routine *other = partner_of(lowering, routine);
  const Operator op = operator_of(routine, at);
  if (other && applies(routine, at, op))
    FOR_EACH_STATEMENT (const Statement, like, other->function)
      if (applies(other, like, op))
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
  const IntMemo memo = {script_text(script, "left%s", owner), script_text(script, "right%s", owner),
                        script_text(script, "result%s", owner)};
  script_int(script, memo.left);
  script_int(script, memo.right);
  script_int(script, memo.result);
  return memo;
}

static void add_congruence(Script *script, Action *draft, IntMemo a, IntMemo b) {
  CLAUSES(script, draft, "%numbers { $1 == $2 & $3 == $4 -> $5 == $6 }", a.left, b.left, a.right,
          b.right, a.result, b.result);
}

// Adds the statements that fill the memo, and tie it to those of the other side.
static void remember(const Translation *translation, Action *draft, Rvalue right_operand,
                     const Affine *result) {
  Script *script = translation->lowering->script;
  const Routine *routine = translation->routine;
  const Operator op = operator_of(routine, translation->at);
  const IntMemo own = memo_of(script, routine, translation->at);
  const Affine left = sizes_value(script, left_of(routine, translation->at));
  const Affine right = sizes_value(script, right_operand);
  CLAUSES(script, draft, "%numbers { $1 = $2, $3 = $4, $5 = $6 }", own.left, &left, own.right,
          &right, own.result, result);
  const Routine *other = partner_of(translation->lowering, routine);
  FOR_EACH_STATEMENT (const Statement, like, other->function) {
    if (!applies(other, like, op))
      continue;
    const IntMemo memo = memo_of(script, other, like);
    add_congruence(script, draft, own, memo);
    if (op == OPERATOR_MULTIPLY)
      add_congruence(script, draft, own, (IntMemo){memo.right, memo.left, memo.result});
  }
}

void sizes_forget_memos(const Lowering *lowering, Action *draft) {
  Script *script = lowering->script;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    const Routine *routine = lowering->call_case->routine[side];
    if (!routine)
      continue;
    FOR_EACH_STATEMENT (const Statement, at, routine->function) {
      if (!has_memo(lowering, routine, at))
        continue;
      const IntMemo memo = memo_of(script, routine, at);
      CLAUSES(script, draft, "%numbers { $1 = ?, $2 = ?, $3 = ? }", memo.left, memo.right,
              memo.result);
    }
  }
}

static Point compute_quotient(const Translation *translation) {
  Script *script = translation->lowering->script;
  const Statement *at = translation->at;
  const Rvalue dividend = left_of(translation->routine, at),
               divisor = {NULL, ABS(at->right.constant)};
  const Affine quotient = script_int(script, "quotient");
  const Affine value = at->op == OPERATOR_REMAINDER
                           ? affine_add(sizes_value(script, dividend), -divisor.constant, quotient)
                           : times(at->right.constant < 0 ? -1 : 1, quotient);
  const Point done = script_meeting(script, translation->from);
  for (int negative = 0; negative <= 1; negative++) {
    Action *draft = begin_division(script, dividend, divisor.constant, negative);
    if (has_memo(translation->lowering, translation->routine, at))
      remember(translation, draft, divisor, &quotient);
    script_link(
        script,
        end_division(script, translation->from, draft, translation_target(translation), &value),
        done);
  }
  return done;
}

Point sizes_compute(const Translation *translation) {
  Script *script = translation->lowering->script;
  const Routine *routine = translation->routine;
  const Statement *at = translation->at;
  if (divides_by_constant(routine, at))
    return compute_quotient(translation);
  Action *draft = script_draft(script, NULL);
  const char *target = translation_target(translation);
  const Affine value = affine_result(script, routine, at);
  if (has_memo(translation->lowering, routine, at)) {
    remember(translation, draft, right_of(routine, at), &value);
    CLAUSES(script, draft, "%numbers { $1 = $2 }", target, memo_of(script, routine, at).result);
  } else {
    CLAUSES(script, draft, "%numbers { $1 = $2 }", target, &value);
  }
  return script_take(script, translation->from, draft);
}
