// The rank of a loop over nodes is the number of individuals that its cursor has not yet been at.
//
// On entering the loop, `unseen` is made true of every individual, and at the head it is made false
// of the cursor's. No action of an encoding knows this predicate, so a new individual does not have
// it, and one that is dropped only lowers the number. The rank thus rises nowhere but at the entry,
// whatever the loop does to the heap. Which variable serves as the cursor matters only to
// precision.
//
// Where the code shows how a pointer moves along the backbone, its distance from the end is a rank
// that needs no marks (monotone.h).
//
// The rank of a loop on ints is a ghost that takes the difference of an exit test's operands at the
// head. It counts as fallen if it was not negative, and is less than before.
#include "prove/ranks.h"

#include "prove/abstractions/sizes.h"
#include "prove/monotone.h"

static Point ranked_edge(Script *script, Point from, RankChange change, const char *rank,
                         const Template *clauses) {
  Action *draft =
      script_draft(script, script_text(script, "rank %s: %s",
                                       change == RANK_FALLS ? "falls" : "may rise", rank));
  if (clauses)
    script_add_clauses(script, draft, clauses);
  return script_take_ranked(script, from, draft, change, rank);
}

// ---- Marks on the nodes

// A loop, and a variable that may lead it through the nodes.
typedef struct MarkedLoop {
  const Routine *routine;
  const Statement *head;
  const ProgramVariable *cursor;
  const char *unseen; // the predicate, which also names the rank
} MarkedLoop;

static bool contains(const MarkedLoop *loop, const Statement *at) {
  return at &&
         routine_facts(loop->routine, loop->head)->loop->contains[routine_index(loop->routine, at)];
}

static bool may_lead(const Routine *routine, const RankedLoop *ranked, const ProgramVariable *x) {
  const Statement *head = routine_statement(routine, ranked->head);
  const Loop *loop = routine_facts(routine, head)->loop;
  if (ranked->marking == MARKING_NONE)
    return false;
  if (loop->cursor && ranked->marking == MARKING_CURSOR)
    return x == loop->cursor;
  FOR_EACH_STATEMENT (const Statement, at, routine->function)
    if (loop->contains[routine_index(routine, at)] && routine_variable(routine, at->target) == x)
      return x->sort == SORT_NODE && routine_is_live(routine, head, x);
  return false;
}

// Loops that never run at the same time share a predicate, which keeps the vocabulary small.
static const char *unseen_predicate(Script *script, const GArray *earlier, const MarkedLoop *loop) {
  size_t around = 0;
  FOR_EACH_VALUE (const MarkedLoop, other, earlier)
    around += other->routine == loop->routine && contains(other, loop->head);
  return script_text(script, "unseen%zu_%s", around + 1, side_letter(loop->routine->side));
}

static GArray *marked_loops(const Lowering *lowering) {
  GArray *loops = g_array_new(false, false, sizeof(MarkedLoop));
  FOR_EACH_VALUE (const RankedLoop, ranked, lowering->plan->ranked_loops) {
    const Routine *routine = lowering->model->routines->pdata[ranked->routine];
    FOR_EACH (const ProgramVariable, x, routine->variables) {
      MarkedLoop loop = {routine, routine_statement(routine, ranked->head), x, NULL};
      if (!may_lead(routine, ranked, x))
        continue;
      loop.unseen = unseen_predicate(lowering->script, loops, &loop);
      g_array_append_val(loops, loop);
    }
  }
  return loops;
}

void ranks_declare(Lowering *lowering) {
  if (!lowering->plan->ranked_loops)
    return;
  // The analysis without ranks has covered the same runs, and none of them fails a check. This one
  // may widen differently, and so raise an alarm that is known to be false.
  script_omit_checks(lowering->script);
  g_autoptr(GArray) loops = marked_loops(lowering);
  FOR_EACH_VALUE (const MarkedLoop, loop, loops)
    script_predicate(lowering->script, loop->unseen, 1);
}

// One of the two edges can always be taken.
static Point see_cursor(Script *script, Point from, const MarkedLoop *loop) {
  const char *x = loop->cursor->predicate, *unseen = loop->unseen;
  const Formula *is_new = FORMULA(script, "E(u) $1(u) & $2(u)", x, unseen);
  const Point done = ranked_edge(script, from, RANK_FALLS, unseen,
                                 TEMPLATE("%p @1  { $2(v) = $2(v) & !$3(v) }", is_new, unseen, x));
  script_link(script, script_assume(script, from, "nothing new", script_not(script, is_new)), done);
  return done;
}

// ---- Differences of ints

// An operand in terms of what is live at the head; unknown if that fails. Any expression would be
// sound, so it takes the last definition before the test on trust.
static Affine operand_at_head(Script *script, const MarkedLoop *loop, const Statement *user,
                              Operand operand) {
  const Routine *routine = loop->routine;
  const Rvalue value = routine_value(routine, operand);
  if (!value.variable && (value.constant > INT32_MAX || value.constant < INT32_MIN))
    return affine_unknown();
  if (!value.variable || value.variable->kind != VARIABLE_LOCAL ||
      routine_is_live(routine, loop->head, value.variable))
    return sizes_value(script, value);
  for (const Statement *at = user; at-- > loop->head;) {
    if (at->target != operand.local || !contains(loop, at))
      continue;
    if (at->kind == STATEMENT_COPY)
      return operand_at_head(script, loop, at, at->left);
    if (at->kind != STATEMENT_ARITHMETIC || at->op > OPERATOR_SUBTRACT)
      break;
    const Affine left = operand_at_head(script, loop, at, at->left);
    return left.unknown ? left
                        : affine_add(left, at->op == OPERATOR_ADD ? 1 : -1,
                                     operand_at_head(script, loop, at, at->right));
  }
  return affine_unknown();
}

// One of the edges can always be taken.
static Point compare_with_ghost(Script *script, Point from, const char *ghost, const Affine *now) {
  const Point done = ranked_edge(script, from, RANK_FALLS, ghost,
                                 TEMPLATE("%numbers { $1 >= 0, $1 > $2, $1 = $2 }", ghost, now));
  script_link(script,
              ACTION(script, from, NULL, "%numbers { $1 < 0, $1 > $2, $1 = $2 }", ghost, now),
              done);
  script_link(script, ACTION(script, from, NULL, "%numbers { $1 == $2 }", ghost, now), done);
  script_link(script,
              ranked_edge(script, from, RANK_MAY_RISE, ghost,
                          TEMPLATE("%numbers { $1 < $2, $1 = $2 }", ghost, now)),
              done);
  return done;
}

// A guard that a pass has added is none.
static bool is_exit(const MarkedLoop *loop, size_t successor) {
  const Statement *at = routine_statement(loop->routine, successor);
  return !contains(loop, at) && !at->is_guarded;
}

static bool is_exit_test(const MarkedLoop *loop, const Statement *at) {
  return at->kind == STATEMENT_BRANCH && contains(loop, at) &&
         routine_sort(loop->routine, at, &at->left) == SORT_COUNT &&
         (at->left.local != NO_INDEX || at->right.local != NO_INDEX) &&
         (is_exit(loop, at->next) || is_exit(loop, at->otherwise));
}

// Outside its loop a ghost has no value, and the way back in is marked as a rise.
static Point follow_differences(Script *script, Point from, const MarkedLoop *loop,
                                const Statement *done, const Statement *next) {
  const Routine *routine = loop->routine;
  FOR_EACH_STATEMENT (const Statement, test, routine->function)
    for (int sign = -1; sign <= 1 && is_exit_test(loop, test); sign += 2) {
      const Affine difference = affine_add(operand_at_head(script, loop, test, test->left), -1,
                                           operand_at_head(script, loop, test, test->right));
      const Affine now = affine_add(affine_constant(0), sign, difference);
      if (now.unknown)
        continue;
      const char *ghost = script_text(script, "rank[%s%zu,%s%zu]", side_letter(routine->side),
                                      routine_index(routine, loop->head),
                                      sign > 0 ? "over" : "under", routine_index(routine, test));
      script_int(script, ghost);
      if (!contains(loop, done) && contains(loop, next))
        from = ranked_edge(script, from, RANK_MAY_RISE, ghost,
                           TEMPLATE("%numbers { $1 = $2 }", ghost, &now));
      else if (next == loop->head)
        from = compare_with_ghost(script, from, ghost, &now);
      else if (contains(loop, done) && !contains(loop, next))
        from = ACTION(script, from, NULL, "%numbers { $1 = ? }", ghost);
    }
  return from;
}

// ---- Distances along the backbone

// A run that leaves the loop enters it again before the rank can fall.
static Point follow_distance(Lowering *lowering, Point from, const MarkedLoop *loop,
                             const Statement *done, const Statement *next) {
  const Routine *routine = loop->routine;
  FOR_EACH (const ProgramVariable, x, routine->variables) {
    if (!x || x->sort != SORT_NODE || !contains(loop, next) ||
        (x->kind == VARIABLE_LOCAL && !routine_is_live(routine, loop->head, x)))
      continue;
    const RankChange change =
        contains(loop, done)
            ? loop_distance_change(lowering->plan, routine, loop->head, x_index, done, next)
            : RANK_MAY_RISE;
    if (change != RANK_STAYS)
      from = ranked_edge(lowering->script, from, change,
                         script_text(lowering->script, "distance[%s%zu,%zu]",
                                     side_letter(routine->side), routine_index(routine, loop->head),
                                     (size_t)x_index),
                         NULL);
  }
  return from;
}

// ---- All of them

Point ranks_follow(Lowering *lowering, Point from, const Routine *routine, const Statement *done,
                   const Statement *next, bool needs_rank) {
  if (!lowering->plan->ranked_loops)
    return from;
  Script *script = lowering->script;
  g_autoptr(GArray) loops = marked_loops(lowering);
  FOR_EACH_VALUE (const MarkedLoop, loop, loops)
    if (loop->routine == routine && contains(loop, done) && !contains(loop, next))
      from = ACTION(script, from, "forget the marks", "{ $1(v) = 0 }", loop->unseen);
  FOR_EACH_VALUE (const MarkedLoop, loop, loops) {
    if (loop->routine == routine && !contains(loop, done) && contains(loop, next))
      from = ranked_edge(script, from, RANK_MAY_RISE, loop->unseen,
                         TEMPLATE("{ $1(v) = 1 }", loop->unseen));
    if (loop->head == next && needs_rank)
      from = see_cursor(script, from, loop);
  }
  FOR_EACH_VALUE (const RankedLoop, ranked, lowering->plan->ranked_loops)
    if (lowering->model->routines->pdata[ranked->routine] == routine &&
        lowering->plan->encoding == ENCODING_FUSED) {
      const MarkedLoop loop = {.routine = routine,
                               .head = routine_statement(routine, ranked->head)};
      from = ranked->marking == MARKING_NONE ? follow_distance(lowering, from, &loop, done, next)
                                             : follow_differences(script, from, &loop, done, next);
    }
  return from;
}
