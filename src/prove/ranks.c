// The rank of a loop over nodes is the number of individuals that its cursor has not yet been at.
//
// On entering the loop, `unseen` is made true of every individual, and at the head it is made false
// of the cursor's. No action of an encoding knows this predicate, so a new individual does not have
// it, and one that is dropped only lowers the number. The rank thus rises nowhere but at the entry,
// whatever the loop does to the heap. Which variable serves as the cursor matters only to
// precision.
//
// The rank of a loop on ints is a ghost that takes the difference of an exit test's operands at the
// head. It counts as fallen if it was not negative, and is less than before.
#include "prove/ranks.h"

#include "prove/abstractions/sizes.h"

// ---- Edges. The title of an action tells what it does to which rank.

static const char *const titles[] = {
    [RANK_FALLS] = "rank falls: ", [RANK_MAY_RISE] = "rank may rise: "};

Point ranks_edge(Script *script, Point from, RankChange change, const char *rank,
                 const char *body) {
  g_assert(change != RANK_STAYS);
  return script_action(script, from, script_text(script, "%s%s", titles[change], rank), body);
}

RankChange ranks_change(const Action *action, const char **rank) {
  for (RankChange change = RANK_FALLS; action->title && change <= RANK_MAY_RISE; change++)
    if (g_str_has_prefix(action->title, titles[change])) {
      *rank = action->title + strlen(titles[change]);
      return change;
    }
  return RANK_STAYS;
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
  if (loop->cursor && !ranked->every_pointer)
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
  g_autoptr(GArray) loops = marked_loops(lowering);
  g_autoptr(GHashTable) declared = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH_VALUE (const MarkedLoop, loop, loops)
    if (g_hash_table_add(declared, (gpointer)loop->unseen))
      script_declare(lowering->script, "%%p %s(v)", loop->unseen);
}

// One of the two edges can always be taken.
static Point see_cursor(Script *script, Point from, const MarkedLoop *loop) {
  const char *x = loop->cursor->predicate, *unseen = loop->unseen;
  const char *is_new = script_text(script, "(E(u) %s(u) & %s(u))", x, unseen);
  const Point done = ranks_edge(
      script, from, RANK_FALLS, unseen,
      script_text(script, "%%p %s  { %s(v) = %s(v) & !%s(v) }", is_new, unseen, unseen, x));
  script_link(script,
              script_assume(script, from, "nothing new", script_text(script, "!%s", is_new)), done);
  return done;
}

// ---- Differences of ints

// `sum` plus or minus an operand, in terms of what is live at the head. NULL if that fails. Any
// expression would be sound, so it takes the last definition before the test on trust.
static const char *add_operand(Script *script, const MarkedLoop *loop, const char *sum, int sign,
                               const Statement *user, Operand operand) {
  const Routine *routine = loop->routine;
  const Rvalue value = routine_value(routine, operand);
  if (!value.variable && (value.constant > INT32_MAX || value.constant < INT32_MIN))
    return NULL;
  if (!value.variable || value.variable->kind != VARIABLE_LOCAL ||
      routine_is_live(routine, loop->head, value.variable))
    return sizes_add(script, sum, sign, value);
  for (const Statement *at = user; at-- > loop->head;) {
    if (at->target != operand.local || !contains(loop, at))
      continue;
    if (at->kind == STATEMENT_COPY)
      return add_operand(script, loop, sum, sign, at, at->left);
    if (at->kind != STATEMENT_ARITHMETIC || at->op > OPERATOR_SUBTRACT)
      return NULL;
    sum = add_operand(script, loop, sum, sign, at, at->left);
    return sum ? add_operand(script, loop, sum, at->op == OPERATOR_ADD ? sign : -sign, at,
                             at->right)
               : NULL;
  }
  return NULL;
}

// One of the edges can always be taken.
static Point compare_with_ghost(Script *script, Point from, const char *ghost, const char *now) {
  const char *set = script_text(script, "%s = %s", ghost, now);
  const Point done =
      ranks_edge(script, from, RANK_FALLS, ghost,
                 script_text(script, "%%numbers { %s >= 0, %s > %s, %s }", ghost, ghost, now, set));
  const Point others[] = {
      script_numbers(script, from,
                     script_text(script, "%s < 0, %s > %s, %s", ghost, ghost, now, set)),
      script_numbers(script, from, script_text(script, "%s == %s", ghost, now)),
      ranks_edge(script, from, RANK_MAY_RISE, ghost,
                 script_text(script, "%%numbers { %s < %s, %s }", ghost, now, set))};
  for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
    script_link(script, others[i], done);
  return done;
}

static bool is_exit_test(const MarkedLoop *loop, const Statement *at) {
  const Routine *routine = loop->routine;
  return at->kind == STATEMENT_BRANCH && contains(loop, at) &&
         routine_sort(routine, at, &at->left) == SORT_COUNT &&
         (at->left.local != NO_INDEX || at->right.local != NO_INDEX) &&
         !(contains(loop, routine_statement(routine, at->next)) &&
           contains(loop, routine_statement(routine, at->otherwise)));
}

// Outside its loop a ghost has no value, and the way back in is marked as a rise.
static Point follow_differences(Script *script, Point from, const MarkedLoop *loop,
                                const Statement *done, const Statement *next) {
  const Routine *routine = loop->routine;
  FOR_EACH_STATEMENT (const Statement, test, routine->function)
    for (int sign = -1; sign <= 1 && is_exit_test(loop, test); sign += 2) {
      const char *now = add_operand(script, loop, NULL, sign, test, test->left);
      now = now ? add_operand(script, loop, now, -sign, test, test->right) : NULL;
      if (!now)
        continue;
      const char *ghost = sizes_ghost(
          script, script_text(script, "rank[%s%zu,%s%zu]", side_letter(routine->side),
                              routine_index(routine, loop->head), sign > 0 ? "over" : "under",
                              routine_index(routine, test)));
      if (!contains(loop, done) && contains(loop, next))
        from = ranks_edge(script, from, RANK_MAY_RISE, ghost,
                          script_text(script, "%%numbers { %s = %s }", ghost, now));
      else if (next == loop->head)
        from = compare_with_ghost(script, from, ghost, now);
      else if (contains(loop, done) && !contains(loop, next))
        from = script_numbers(script, from, script_text(script, "%s = ?", ghost));
    }
  return from;
}

// ---- Both

Point ranks_follow(Lowering *lowering, Point from, const Routine *routine, const Statement *done,
                   const Statement *next, bool needs_rank) {
  if (!lowering->plan->ranked_loops)
    return from;
  Script *script = lowering->script;
  g_autoptr(GArray) loops = marked_loops(lowering);
  FOR_EACH_VALUE (const MarkedLoop, loop, loops)
    if (loop->routine == routine && contains(loop, done) && !contains(loop, next))
      from = script_action(script, from, "forget the marks",
                           script_text(script, "{ %s(v) = 0 }", loop->unseen));
  FOR_EACH_VALUE (const MarkedLoop, loop, loops) {
    if (loop->routine == routine && !contains(loop, done) && contains(loop, next))
      from = ranks_edge(script, from, RANK_MAY_RISE, loop->unseen,
                        script_text(script, "{ %s(v) = 1 }", loop->unseen));
    if (loop->head == next && needs_rank)
      from = see_cursor(script, from, loop);
  }
  FOR_EACH_VALUE (const RankedLoop, ranked, lowering->plan->ranked_loops)
    if (lowering->model->routines->pdata[ranked->routine] == routine &&
        lowering->plan->encoding == ENCODING_FUSED) {
      const MarkedLoop loop = {.routine = routine,
                               .head = routine_statement(routine, ranked->head)};
      from = follow_differences(script, from, &loop, done, next);
    }
  return from;
}
