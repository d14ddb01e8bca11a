// Ints, without any theory of arithmetic.
//
// An int z is |in[z]| + offset: the size of a set of nodes, and a small number. The offset is held
// by nullary predicates ge[z,k], "the offset is at least k", for k from LOWEST to HIGHEST. Beyond
// that range they become 1/2, so an int about which nothing is known is all 1/2.
//
// Adding 1 changes the offset. Moving a node into the set while lowering the offset keeps the sum,
// so it is sound whichever node is moved; choosing well keeps the offset small, and makes a counter
// *be* the set of nodes that it counts. Two ints are compared through the difference of their sets.
#include "prove/abstractions/sizes.h"

enum { LOWEST = -2, HIGHEST = 3 };

// A constant beyond this is as good as any other that large.
enum { HUGE_CONSTANT = 1000 };

// An int as the formulas see it. A constant has no `name`; one made of just a set has no offsets.
typedef struct Count {
  const char *name;
  const char *set; // a formula on v, or NULL for none
  int64_t constant;
} Count;

static const char *set_name(Script *script, const char *count) {
  return script_text(script, "in[%s]", count);
}

static const char *bound_name(Script *script, const char *count, int64_t k) {
  return script_text(script, "ge[%s,%c%d]", count, k < 0 ? 'm' : 'p', (int)ABS(k));
}

static Count count_named(Script *script, const char *name) {
  return (Count){name, script_text(script, "in[%s](v)", name), 0};
}

static Count count_of(Script *script, Rvalue term) {
  if (term.variable)
    return count_named(script, term.variable->predicate);
  return (Count){NULL, NULL, CLAMP(term.constant, -HUGE_CONSTANT, HUGE_CONSTANT)};
}

GPtrArray *fused_count_predicates(const Lowering *lowering, const char *count) {
  GPtrArray *predicates = g_ptr_array_new();
  g_ptr_array_add(predicates, (gpointer)set_name(lowering->script, count));
  for (int64_t k = LOWEST; k <= HIGHEST; k++)
    g_ptr_array_add(predicates, (gpointer)bound_name(lowering->script, count, k));
  return predicates;
}

// ---- Formulas that are 1 only where a claim about ints is surely true. NULL is 0.

static const char *both(Script *script, const char *a, const char *b) {
  if (!a || !b)
    return NULL;
  if (g_str_equal(a, "1") || g_str_equal(b, "1"))
    return g_str_equal(a, "1") ? b : a;
  return script_text(script, "%s & %s", a, b);
}

static const char *either(Script *script, const char *a, const char *b) {
  return b ? script_or(script, a, "%s", b) : a;
}

static const char *enclosed(Script *script, const char *disjunction) {
  return disjunction ? script_any(script, disjunction) : NULL;
}

static const char *offset_at_least(Script *script, Count a, int64_t k) {
  if (!a.name)
    return a.constant >= k ? "1" : NULL;
  return k > HIGHEST ? NULL
                     : script_text(script, "%s()", bound_name(script, a.name, MAX(k, LOWEST)));
}

static const char *offset_at_most(Script *script, Count a, int64_t k) {
  if (!a.name)
    return a.constant <= k ? "1" : NULL;
  return k + 1 < LOWEST
             ? NULL
             : script_text(script, "!%s()", bound_name(script, a.name, MIN(k + 1, HIGHEST)));
}

// a's offset + sign * b's offset is at least k, or with `above` false at most k.
static const char *offsets_bounded(Script *script, Count a, int sign, Count b, bool above,
                                   int64_t k) {
  const char *cases = NULL;
  const int64_t first = a.name ? LOWEST - 1 : a.constant;
  const int64_t last = a.name ? HIGHEST : a.constant;
  if (!b.name)
    return (above ? offset_at_least : offset_at_most)(script, a, k - sign * b.constant);
  for (int64_t i = first; i <= last; i++) {
    const char *of_a = (above ? offset_at_least : offset_at_most)(script, a, i);
    const char *of_b =
        (above == (sign > 0) ? offset_at_least : offset_at_most)(script, b, sign * (k - i));
    cases = either(script, cases, both(script, of_a, of_b));
  }
  return enclosed(script, cases);
}

// At least `n` nodes are in a's set and not in b's; n is at most 3.
static const char *surplus_at_least(Script *script, Count a, Count b, int n) {
  if (n == 0 || !a.set)
    return n == 0 ? "1" : NULL;
  const char *member = b.set ? script_text(script, "%s & !%s", a.set, b.set) : a.set;
  if (n == 1)
    return script_text(script, "(E(v) %s)", member);
  // The set is a formula of unary atoms on v, so this renames its variable.
  g_auto(GStrv) parts = g_strsplit(member, "(v)", -1);
  g_autofree char *on_w = g_strjoinv("(w)", parts);
  g_autofree char *on_x = g_strjoinv("(x)", parts);
  if (n == 2)
    return script_text(script, "(E(v, w) %s & %s & v != w)", member, on_w);
  return script_text(script, "(E(v, w, x) %s & %s & %s & v != w & v != x & w != x)", member, on_w,
                     on_x);
}

// a - b >= k
static const char *exceeds_by(Script *script, Count a, Count b, int64_t k) {
  const int most = MAX(ABS(a.constant), ABS(b.constant)) >= 2 ? 3 : 2;
  const char *cases = NULL;
  for (int missing = 0; missing < (b.set ? most : 1); missing++) {
    const char *more = surplus_at_least(script, b, a, missing + 1);
    const char *with_missing = NULL;
    for (int extra = 0; extra <= most; extra++)
      with_missing = either(script, with_missing,
                            both(script, surplus_at_least(script, a, b, extra),
                                 offsets_bounded(script, a, -1, b, true, k - extra + missing)));
    cases = either(script, cases,
                   both(script, more ? script_text(script, "!%s", more) : "1",
                        enclosed(script, with_missing)));
  }
  return script_any(script, cases);
}

static const char *surely(Script *script, Count a, Operator op, Count b) {
  switch (op) {
  case OPERATOR_EQUAL:
    return script_text(script, "(%s & %s)", exceeds_by(script, a, b, 0),
                       exceeds_by(script, b, a, 0));
  case OPERATOR_NOT_EQUAL:
    return script_text(script, "(%s | %s)", exceeds_by(script, a, b, 1),
                       exceeds_by(script, b, a, 1));
  case OPERATOR_GREATER:
  case OPERATOR_GREATER_EQUAL:
    return exceeds_by(script, a, b, op == OPERATOR_GREATER);
  default:
    return exceeds_by(script, b, a, op == OPERATOR_LESS);
  }
}

const char *fused_equal_counts(const Lowering *lowering, Rvalue left, Rvalue right) {
  Script *script = lowering->script;
  if (!left.variable && !right.variable)
    return left.constant == right.constant ? "1" : "0";
  return surely(script, count_of(script, left), OPERATOR_EQUAL, count_of(script, right));
}

const char *fused_counts_set(const Lowering *lowering, Rvalue count, int64_t offset,
                             const char *set) {
  Script *script = lowering->script;
  return surely(script, count_of(script, count), OPERATOR_EQUAL, (Count){NULL, set, -offset});
}

// Each way is closed only where the opposite is sure.
Successors fused_compare_counts(Lowering *lowering, Point from, const Routine *routine,
                                const Statement *branch) {
  static const Operator opposite[] = {
      [OPERATOR_EQUAL] = OPERATOR_NOT_EQUAL,    [OPERATOR_NOT_EQUAL] = OPERATOR_EQUAL,
      [OPERATOR_LESS] = OPERATOR_GREATER_EQUAL, [OPERATOR_GREATER_EQUAL] = OPERATOR_LESS,
      [OPERATOR_GREATER] = OPERATOR_LESS_EQUAL, [OPERATOR_LESS_EQUAL] = OPERATOR_GREATER};
  Script *script = lowering->script;
  const Count a = count_of(script, routine_value(routine, branch->left));
  const Count b = count_of(script, routine_value(routine, branch->right));
  Point ways[2];
  for (int taken = 0; taken <= 1; taken++) {
    const Operator op = taken ? branch->op : opposite[branch->op];
    const char *title = script_text(script, "if %s %s %s", a.name ? a.name : "constant",
                                    operator_symbol(op), b.name ? b.name : "constant");
    ways[taken] = script_assume(script, from, title,
                                script_text(script, "!%s", surely(script, a, opposite[op], b)));
  }
  return (Successors){.next = ways[1], .otherwise = ways[0], .fault = NO_POINT};
}

// ---- Updates

// The offset of z becomes a's + sign * b's where `exact` is 1, and otherwise unknown.
// Where the closed formula `when` is 0, it stays as it is.
static const char *offset_updates(Script *script, const char *z, Count a, int sign, Count b,
                                  const char *exact, const char *when) {
  const char *updates = "";
  for (int64_t k = LOWEST; k <= HIGHEST; k++) {
    const char *yes = both(script, exact, offsets_bounded(script, a, sign, b, true, k));
    const char *no = both(script, exact, offsets_bounded(script, a, sign, b, false, k - 1));
    const char *bound = bound_name(script, z, k);
    const char *value =
        script_text(script, "%s | !%s & 1/2", script_any(script, yes), script_any(script, no));
    if (!g_str_equal(when, "1"))
      value = script_text(script, "(%s ? %s : %s())", when, value, bound);
    updates = script_text(script, "%s\n    %s() = %s", updates, bound, value);
  }
  return updates;
}

static const char *assign(Script *script, const char *z, Count a, int sign, Count b) {
  const char *set = a.set ? a.set : "0";
  const char *exact = "1";
  if (b.set && sign > 0) {
    exact = script_text(script, "!(E(v) %s & %s)", set, b.set);
    set = script_text(script, "%s | %s", set, b.set);
  } else if (b.set) {
    exact = script_text(script, "!(E(v) %s & !%s)", b.set, set);
    set = script_text(script, "%s & !%s", set, b.set);
  }
  return script_text(script, "in[%s](v) = %s%s", z, set,
                     offset_updates(script, z, a, sign, b, exact, "1"));
}

const char *fused_copy_count(const Lowering *lowering, const char *count, Rvalue value) {
  return assign(lowering->script, count, count_of(lowering->script, value), 1, (Count){0});
}

const char *fused_shift_offset(const Lowering *lowering, const char *count, int by,
                               const char *when) {
  return offset_updates(lowering->script, count, count_named(lowering->script, count), 1,
                        (Count){NULL, NULL, by}, "1", when);
}

const char *fused_offset_leans(const Lowering *lowering, const char *count, int sign) {
  Script *script = lowering->script;
  return (sign > 0 ? offset_at_least : offset_at_most)(script, count_named(script, count), sign);
}

// The offset becomes at least `low` and at most `high`, which may be beyond the range.
static const char *offset_between(Script *script, const char *z, int64_t low, int64_t high) {
  const char *updates = "";
  for (int64_t k = LOWEST; k <= HIGHEST; k++) {
    const char *open = k > high ? "0" : "1/2";
    updates = script_text(script, "%s  %s() = %s", updates, bound_name(script, z, k),
                          k <= low ? "1" : open);
  }
  return updates;
}

static Point set_count(Script *script, Point from, const char *z, const char *set, int64_t low,
                       int64_t high) {
  return script_update(
      script, from, script_text(script, "choose %s", z),
      script_text(script, "in[%s](v) = %s\n  %s", z, set, offset_between(script, z, low, high)));
}

const char *fused_clear_count(const Lowering *lowering, const char *count) {
  return script_text(lowering->script, "in[%s](v) = 0%s", count,
                     offset_between(lowering->script, count, LOWEST - 1, LOWEST - 1));
}

static Point unknown_count(Script *script, Point from, const char *z) {
  return set_count(script, from, z, "0", -HUGE_CONSTANT, HUGE_CONSTANT);
}

static bool is_huge(Rvalue term) {
  return !term.variable && (term.constant >= HUGE_CONSTANT || term.constant <= -HUGE_CONSTANT);
}

const char *fused_passing(Side side) {
  return side == SIDE_SUPER ? "passing_a" : "passing_b";
}

// A loop that counts goes along with its cursor. So z = a + 1 counts the node that the loop is
// passing, and z = a - 1 uncounts it, unless that has been done. Returns where it has.
static Point step_with_cursor(Script *script, Point *from, const ProgramVariable *z, Count a,
                              bool up) {
  const char *node = fused_passing(z->side);
  const char *possible = script_text(script, "(E(v) %s(v) & %s%s)", node, up ? "!" : "", a.set);
  const Count moved = {a.name, script_text(script, up ? "%s | %s(v)" : "%s & !%s(v)", a.set, node),
                       0};
  const Point done = script_update(
      script, script_assume(script, *from, "count along", possible),
      script_text(script, "%s %s in %s", up ? "count" : "uncount", node, z->predicate),
      assign(script, z->predicate, moved, 1, (Count){0}));
  *from = script_assume(script, *from, "count apart", script_text(script, "!%s", possible));
  return done;
}

Point fused_compute(Lowering *lowering, Point from, const Routine *routine, const Statement *at) {
  Script *script = lowering->script;
  const ProgramVariable *z = routine_variable(routine, at->target);
  const Rvalue left = routine_value(routine, at->left), right = routine_value(routine, at->right);
  const Operator op = at->op;
  // Two clamped constants could cancel out.
  if ((op != OPERATOR_ADD && op != OPERATOR_SUBTRACT) || is_huge(left) || is_huge(right))
    return unknown_count(script, from, z->predicate);
  const bool commute = op == OPERATOR_ADD && !left.variable;
  const Count a = count_of(script, commute ? right : left);
  const Count b = count_of(script, commute ? left : right);
  const int sign = op == OPERATOR_ADD ? 1 : -1;

  Point along = NO_POINT;
  if (routine_facts(routine, at)->in_loop && z->kind == VARIABLE_LOCAL && a.name && !b.name &&
      ABS(b.constant) == 1)
    along = step_with_cursor(script, &from, z, a, sign * b.constant > 0);
  const Point done = script_update(script, from, script_text(script, "compute %s", z->predicate),
                                   assign(script, z->predicate, a, sign, b));
  script_link(script, along, done);
  return done;
}

// ---- Arguments

// The ints that are negative, and those that are at least the size of a set.
static void split_beyond(Lowering *lowering, Point from, const char *z, const char *set,
                         Point done) {
  Script *script = lowering->script;
  script_link(script, set_count(script, from, z, "0", -HUGE_CONSTANT, -2), done);
  script_link(script, set_count(script, from, z, "0", -1, -1), done);
  if (lowering->plan->features.tokens != TOKENS_NONE) {
    script_link(script, fused_add_any_tokens(lowering, set_count(script, from, z, set, 0, 0), z),
                done);
    return;
  }
  for (int64_t beyond = 0; beyond <= HIGHEST; beyond++)
    script_link(script,
                set_count(script, from, z, set, beyond, beyond == HIGHEST ? HUGE_CONSTANT : beyond),
                done);
}

Point fused_any_count(Lowering *lowering, Point from, const char *count) {
  if (lowering->plan->features.tokens == TOKENS_NONE)
    return unknown_count(lowering->script, from, count);
  const Point done = script_meeting(lowering->script, from);
  split_beyond(lowering, from, count, "0", done);
  return done;
}

// Every int is negative, or the length of a proper prefix of a list, or the length of the list and
// something more. Seen so, an index is the set of the nodes before its own.
static void split_index(Lowering *lowering, Point from, const char *z, const char *root,
                        Point done) {
  Script *script = lowering->script;
  const char *listed = script_text(script, "r[%s](v) & !(|/{s(v) : s in Sentinel_a})", root);
  split_beyond(lowering, from, z, listed, done);
  from = pick_node(lowering, from, "pick1", listed);
  const char *before = "(E(u) pick1(u) & t[a](v, u))";
  script_link(
      script,
      script_action(
          script, from, script_text(script, "choose %s", z),
          script_text(script,
                      "%%f { %s }\n  { in[%s](v) = %s & %s & !pick1(v)  pick1(v) = 0\n  %s }",
                      before, z, listed, before, offset_between(script, z, 0, 0))),
      done);
}

Point fused_count_argument(Lowering *lowering, Point from, const char *count) {
  Script *script = lowering->script;
  if (plan_has_trees(lowering->plan, SIDE_SUPER))
    return fused_any_count(lowering, from, count);
  // The list is that of the first root that no other root's list holds and prolongs.
  const Point done = script_meeting(script, from);
  const char *all = roots_reach(lowering, SIDE_SUPER, HOLDER_RECEIVER, NULL, "v");
  const char *none = NULL;
  FOR_EACH (const ProgramVariable, root, lowering->model->variables) {
    if (root->kind != VARIABLE_ROOT || root->sort != SORT_NODE || root->side != SIDE_SUPER ||
        root->object->holder != HOLDER_RECEIVER)
      continue;
    const char *heads = script_text(script, "(A(v) %s -> r[%s](v) | (|/{s(v) : s in Sentinel_a}))",
                                    all, root->predicate);
    split_index(
        lowering,
        script_assume(script, from, "index into this list", script_and(script, none, "%s", heads)),
        count, root->predicate, done);
    none = script_and(script, none, "!%s", heads);
  }
  split_index(lowering, script_assume(script, from, "index into no list", script_all(script, none)),
              count, "null", done);
  return done;
}
