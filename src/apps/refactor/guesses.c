// Guesses at what loops keep true, alone and in pairs. A wrong guess costs only time.
#include "apps/refactor/guesses.h"

#include "apps/refactor/conditions.h"
#include "base/each.h"

enum { GUESS_WORK = 10, MAX_CONJUNCTS = 8 };

// The same guesses are made once for each point, so none may depend on it for its existence.
typedef struct Guesser {
  Semantics *semantics;
  GArray *guesses;
  LoopPoint point;
  size_t count; // made at this point
  Term premise; // of all that are being made: their loops are reached
} Guesser;

static Guess *guess(Guesser *guesser, Term claim) {
  if (guesser->count == guesser->guesses->len)
    g_array_append_val(guesser->guesses, ((Guess){.hint = NO_INDEX}));
  Guess *made = &g_array_index(guesser->guesses, Guess, guesser->count++);
  made->at[guesser->point] = smt_implies(guesser->semantics->z3, guesser->premise, claim);
  return made;
}

static void guess_if(Guesser *guesser, Term condition, Term claim) {
  guess(guesser, smt_implies(guesser->semantics->z3, condition, claim));
}

static const MergedState *now(const Guesser *guesser, const RuleLoop *loop) {
  return &loop->at[guesser->point];
}

static Term slot_at(const RuleLoop *loop, LoopPoint point, size_t slot) {
  return loop->at[point].store->slots[slot];
}

static bool has_type(const Semantics *semantics, const RuleLoop *loop, size_t slot, TypeKind type) {
  return smt_sort_of(semantics->z3, loop->entry->slots[slot]) == semantics_sort(semantics, type);
}

static bool changes(const RuleLoop *loop, size_t slot) {
  return slot_at(loop, LOOP_NEXT, slot) != slot_at(loop, LOOP_SOME, slot);
}

static ConditionScope scope_at(const RuleLoop *loop, LoopPoint point) {
  return (ConditionScope){.store = loop->at[point].store,
                          .names = loop->names,
                          .running = loop->at[point].is[COMPLETION_RUNNING],
                          .old = loop->entry};
}

// The regions

static void add_new(GPtrArray *terms, Term term) {
  if (!g_ptr_array_find(terms, term, NULL))
    g_ptr_array_add(terms, term);
}

static Region assigned_in_expr(const Rule *rule, const Expr *expr) {
  if (!expr)
    return 0;
  Region region = assigned_in_expr(rule, expr->condition) | assigned_in_expr(rule, expr->left) |
                  assigned_in_expr(rule, expr->right);
  size_t element = expr->kind == EXPR_CALL ? rule_find_element(rule, expr->name) : NO_INDEX;
  return element == NO_INDEX ? region : region | rule_element(rule, element)->assigns;
}

// The frames of the elements that stand in the statement itself.
static Region assigned_in(const Rule *rule, const Stmt *stmt) {
  if (!stmt)
    return 0;
  Region region = assigned_in_expr(rule, stmt->expr) | assigned_in(rule, stmt->body) |
                  assigned_in(rule, stmt->other);
  for (size_t i = 0; stmt->list && stmt->kind != STMT_DECLARATION && i < stmt->list->len; i++)
    region |= assigned_in(rule, stmt->list->pdata[i]);
  return region;
}

// Conditions on a place under which two states may agree there: it is anywhere, in a set, or
// outside a frame.
static GPtrArray *place_conditions(Semantics *semantics, const RuleLoop *loop, size_t place) {
  const Rule *rule = semantics->rule;
  const Z3 *z3 = semantics->z3;
  GPtrArray *conditions = g_ptr_array_new();
  g_ptr_array_add(conditions, smt_bool(z3, true));
  if (place >= semantics->place_count)
    return conditions;
  for (size_t set = 0; set < rule->sets->len; set++)
    add_new(conditions, semantics->is_member(semantics, set, place));
  Region all_frames = 0;
  FOR_EACH_VALUE (const Element, element, rule->elements) {
    Region frame = element->assigns;
    all_frames |= frame;
    add_new(conditions, smt_not(z3, semantics_contains(semantics, frame, place)));
  }
  add_new(conditions, smt_not(z3, semantics_contains(semantics, all_frames, place)));
  add_new(conditions,
          smt_not(z3, semantics_contains(semantics, assigned_in(rule, loop->stmt), place)));
  g_ptr_array_remove(conditions, smt_bool(z3, false));
  return conditions;
}

// The guards

static bool only_reads(const Expr *expr) {
  return !expr ||
         (expr->kind != EXPR_CALL && expr->kind < EXPR_ASSIGN && only_reads(expr->condition) &&
          only_reads(expr->left) && only_reads(expr->right));
}

static GPtrArray *add_plain_conjuncts(GPtrArray *conjuncts, const Expr *expr) {
  if (expr->kind == EXPR_AND)
    add_plain_conjuncts(add_plain_conjuncts(conjuncts, expr->left), expr->right);
  else if (only_reads(expr) && conjuncts->len < MAX_CONJUNCTS)
    g_ptr_array_add(conjuncts, (Expr *)expr);
  return conjuncts;
}

static Term distance(Semantics *semantics, const RuleLoop *loop, LoopPoint point, const Expr *from,
                     const Expr *to) {
  ConditionScope scope = scope_at(loop, point);
  Term start = condition_term(semantics, &scope, from), end = condition_term(semantics, &scope, to);
  bool is_int = start && end && smt_sort_of(semantics->z3, start) == smt_int_sort(semantics->z3);
  return is_int ? smt_subtract(semantics->z3, end, start) : NULL;
}

// One loop

// A counter does not overshoot the bound in its guard, unless it started beyond it.
static void guess_bound(Guesser *guesser, const RuleLoop *loop, const Expr *test) {
  Semantics *semantics = guesser->semantics;
  const Z3 *z3 = semantics->z3;
  bool rises = test->op == OPERATOR_LESS || test->op == OPERATOR_LESS_EQUAL;
  bool is_strict = test->op == OPERATOR_LESS || test->op == OPERATOR_GREATER;
  if (!rises && !is_strict && test->op != OPERATOR_GREATER_EQUAL)
    return;
  const Expr *low = rises ? test->left : test->right, *high = rises ? test->right : test->left;
  Term room = distance(semantics, loop, guesser->point, low, high);
  if (room)
    guess_if(guesser, smt_less(z3, room, smt_int(z3, is_strict ? 0 : -1)),
             smt_equal(z3, room, distance(semantics, loop, LOOP_START, low, high)));
}

static void guess_about_slot(Guesser *guesser, const RuleLoop *loop, size_t slot) {
  Semantics *semantics = guesser->semantics;
  const Z3 *z3 = semantics->z3;
  Term value = slot_at(loop, guesser->point, slot), start = slot_at(loop, LOOP_START, slot);
  Term unchanged = smt_equal(z3, value, start);
  if (!changes(loop, slot)) {
    guess(guesser, unchanged);
    return;
  }
  g_autoptr(GPtrArray) conditions = place_conditions(semantics, loop, slot);
  for (size_t i = 0; i < conditions->len; i++)
    guess_if(guesser, conditions->pdata[i], unchanged);
  if (has_type(semantics, loop, slot, TYPE_INT)) {
    guess(guesser, semantics_operate(semantics, OPERATOR_LESS_EQUAL, value, start));
    guess(guesser, semantics_operate(semantics, OPERATOR_GREATER_EQUAL, value, start));
  } else if (has_type(semantics, loop, slot, TYPE_BOOL)) {
    guess_if(guesser, now(guesser, loop)->is[COMPLETION_RUNNING], unchanged);
  }
}

static void guess_hints(Guesser *guesser, const ConditionScope *scope) {
  const Z3 *z3 = guesser->semantics->z3;
  Term running = scope->after ? smt_and(z3, scope->running, scope->after->running) : scope->running;
  FOR_EACH_VALUE (const Hint, hint, guesser->semantics->rule->hints) {
    Term holds = hint->couples == (scope->after != NULL)
                     ? condition_term(guesser->semantics, scope, hint->expr)
                     : NULL;
    if (holds) {
      guess(guesser, holds)->hint = hint_index;
      guess(guesser, smt_implies(z3, running, holds))->hint = hint_index;
    }
  }
}

static void guess_about_loop(Guesser *guesser, const RuleLoop *loop) {
  const Z3 *z3 = guesser->semantics->z3;
  const MergedState *merged = now(guesser, loop), *start = &loop->at[LOOP_START];
  guesser->premise = loop->reached;
  for (size_t i = 0; i < COMPLETION_RUNNING; i++) {
    guess_if(guesser, merged->is[i], start->is[i]);
    guess_if(guesser, start->is[i], merged->is[i]);
  }
  for (size_t slot = 0; slot < loop->entry->count; slot++)
    guess_about_slot(guesser, loop, slot);
  guess_if(guesser, smt_not(z3, start->is[COMPLETION_RUNNING]),
           smt_not(z3, merged->is[COMPLETION_RUNNING]));
  g_autoptr(GPtrArray) conjuncts = add_plain_conjuncts(g_ptr_array_new(), loop->stmt->expr);
  FOR_EACH (const Expr, test, conjuncts)
    guess_bound(guesser, loop, test);
  ConditionScope scope = scope_at(loop, guesser->point);
  guess_hints(guesser, &scope);
}

// Two loops

static Term has_not_jumped(const Guesser *guesser, const RuleLoop *loop) {
  const Term *is = now(guesser, loop)->is;
  return smt_or(guesser->semantics->z3, is[COMPLETION_RUNNING], is[COMPLETION_NORMAL]);
}

// One loop raises a flag, and perhaps saves a result, where the other returns or throws.
static void guess_flag_for_exit(Guesser *guesser, const RuleLoop *flagged, Term raised,
                                const RuleLoop *other) {
  const Z3 *z3 = guesser->semantics->z3;
  const MergedState *exit = now(guesser, other);
  guess_if(guesser, raised, has_not_jumped(guesser, flagged));
  for (Completion how = COMPLETION_RETURN; how <= COMPLETION_THROW; how++) {
    guess_if(guesser, raised, exit->is[how]);
    guess_if(guesser, exit->is[how], smt_or(z3, raised, now(guesser, flagged)->is[how]));
  }
  for (int64_t value = 0; value <= 1; value++)
    guess_if(guesser, raised, smt_equal(z3, exit->store->payload, smt_int(z3, value)));
  for (size_t slot = 0; slot < flagged->entry->count; slot++) {
    if (!has_type(guesser->semantics, flagged, slot, TYPE_INT) || !changes(flagged, slot))
      continue;
    Term value = slot_at(flagged, guesser->point, slot);
    guess_if(guesser, raised, smt_equal(z3, exit->store->payload, value));
    guess_if(guesser, smt_not(z3, raised),
             smt_equal(z3, value, slot_at(flagged, LOOP_START, slot)));
  }
}

// A flag lets `flagged` run into one last, empty round, where `other` has already stopped.
static void guess_flags(Guesser *guesser, const RuleLoop *flagged, const RuleLoop *other) {
  Semantics *semantics = guesser->semantics;
  const Z3 *z3 = semantics->z3;
  g_autoptr(GPtrArray) flags = g_ptr_array_new();
  g_autoptr(GPtrArray) conjuncts = add_plain_conjuncts(g_ptr_array_new(), flagged->stmt->expr);
  ConditionScope scope = scope_at(flagged, guesser->point);
  for (size_t i = 0; i < conjuncts->len; i++)
    g_ptr_array_add(flags, condition_term(semantics, &scope, conjuncts->pdata[i]));
  for (size_t slot = 0; slot < flagged->entry->count; slot++) {
    if (has_type(semantics, flagged, slot, TYPE_BOOL) && changes(flagged, slot)) {
      Term flag = scope.store->slots[slot];
      g_ptr_array_add(flags, flag);
      g_ptr_array_add(flags, smt_not(z3, flag));
      guess_flag_for_exit(guesser, flagged, flag, other);
      guess_flag_for_exit(guesser, flagged, smt_not(z3, flag), other);
    }
  }
  FOR_EACH (struct SmtTerm, flag, flags) {
    Term goes_on = smt_and(z3, scope.running, flag);
    guess_if(guesser, goes_on, now(guesser, other)->is[COMPLETION_RUNNING]);
    guess_if(guesser, now(guesser, other)->is[COMPLETION_RUNNING], goes_on);
  }
}

static void guess_equal_slots(Guesser *guesser, const RuleLoop *a, size_t slot_a, const RuleLoop *b,
                              size_t slot_b) {
  Semantics *semantics = guesser->semantics;
  const Z3 *z3 = semantics->z3;
  Term x = slot_at(a, guesser->point, slot_a), y = slot_at(b, guesser->point, slot_b);
  Term in_step = smt_and(z3, has_not_jumped(guesser, a), has_not_jumped(guesser, b));
  g_autoptr(GPtrArray) conditions =
      place_conditions(semantics, a, slot_a == slot_b ? slot_a : NO_INDEX);
  for (size_t i = 0; i < conditions->len; i++) {
    guess_if(guesser, conditions->pdata[i], smt_equal(z3, x, y));
    guess_if(guesser, smt_and(z3, conditions->pdata[i], in_step), smt_equal(z3, x, y));
  }
  if (!has_type(semantics, a, slot_a, TYPE_INT))
    return;
  // They move by the same amount, in the same or in opposite directions.
  Term moved = smt_subtract(z3, x, slot_at(a, LOOP_START, slot_a));
  Term y_start = slot_at(b, LOOP_START, slot_b);
  guess(guesser, smt_equal(z3, moved, smt_subtract(z3, y, y_start)));
  guess(guesser, smt_equal(z3, moved, smt_subtract(z3, y_start, y)));
}

static void guess_about_pair(Guesser *guesser, const RuleLoop *a, const RuleLoop *b) {
  Semantics *semantics = guesser->semantics;
  const Z3 *z3 = semantics->z3;
  const MergedState *first = now(guesser, a), *second = now(guesser, b);
  guesser->premise = smt_and(z3, a->reached, b->reached);
  for (size_t i = 0; i < COMPLETION_COUNT; i++) {
    guess_if(guesser, first->is[i], second->is[i]);
    guess_if(guesser, second->is[i], first->is[i]);
  }
  guess_if(guesser, smt_or(z3, first->is[COMPLETION_RETURN], first->is[COMPLETION_THROW]),
           smt_equal(z3, first->store->payload, second->store->payload));
  guess_flags(guesser, a, b);
  guess_flags(guesser, b, a);
  for (size_t i = 0; i < a->entry->count; i++)
    for (size_t j = 0; j < b->entry->count; j++)
      if (changes(a, i) && changes(b, j) &&
          smt_sort_of(z3, a->entry->slots[i]) == smt_sort_of(z3, b->entry->slots[j]))
        guess_equal_slots(guesser, a, i, b, j);
  ConditionScope scope = scope_at(a, guesser->point), after = scope_at(b, guesser->point);
  scope.after = &after;
  guess_hints(guesser, &scope);
}

// Termination

// A loop ends if each round that goes on starts at a distance of at least 0, and shortens it.
static void guess_end(Semantics *semantics, GArray *guesses, const RuleLoop *loop, const Expr *from,
                      const Expr *to) {
  const Z3 *z3 = semantics->z3;
  Term some = distance(semantics, loop, LOOP_SOME, from, to);
  if (!some)
    return;
  Term closer =
      smt_and(z3, semantics_operate(semantics, OPERATOR_GREATER_EQUAL, some, smt_int(z3, 0)),
              smt_less(z3, distance(semantics, loop, LOOP_NEXT, from, to), some));
  Term goes_on = smt_and(z3, loop->reached, loop->at[LOOP_NEXT].is[COMPLETION_RUNNING]);
  Term endless = smt_and(z3, loop->reached, loop->at[LOOP_FINAL].is[COMPLETION_RUNNING]);
  Guess ends = {.at = {[LOOP_START] = smt_bool(z3, true),
                       [LOOP_SOME] = smt_bool(z3, true),
                       [LOOP_NEXT] = smt_implies(z3, goes_on, closer),
                       [LOOP_FINAL] = smt_not(z3, endless)},
                .hint = NO_INDEX};
  g_array_append_val(guesses, ends);
}

static void guess_ends(Semantics *semantics, GArray *guesses, const RuleLoop *loop) {
  g_autoptr(GPtrArray) conjuncts = add_plain_conjuncts(g_ptr_array_new(), loop->stmt->expr);
  FOR_EACH (const Expr, test, conjuncts) {
    if (test->kind == EXPR_COMPARE) {
      guess_end(semantics, guesses, loop, test->left, test->right);
      guess_end(semantics, guesses, loop, test->right, test->left);
    }
  }
}

// Returns false, as the execution gives up, if there would be too many guesses.
static bool afford(Semantics *semantics, const RuleLoop *all, size_t count) {
  const Rule *rule = semantics->rule;
  size_t changed[VERSION_COUNT] = {0}, loops[VERSION_COUNT] = {0};
  for (size_t i = 0; i < count; i++) {
    loops[all[i].version]++;
    for (size_t slot = 0; slot < all[i].entry->count; slot++)
      changed[all[i].version] += changes(&all[i], slot);
  }
  size_t each = COMPLETION_COUNT + rule->hints->len +
                semantics->place_count * (1 + rule->sets->len + rule->elements->len);
  return semantics_spend(semantics,
                         GUESS_WORK * ((loops[0] * loops[1] + count) * each +
                                       (changed[0] + changed[1]) * (changed[0] + changed[1])));
}

GArray *guess_invariants(Semantics *semantics, const GArray *loops) {
  const RuleLoop *all = (const RuleLoop *)loops->data;
  Guesser guesser = {.semantics = semantics, .guesses = g_array_new(false, false, sizeof(Guess))};
  if (!afford(semantics, all, loops->len))
    return guesser.guesses;
  for (LoopPoint point = LOOP_START; point <= LOOP_FINAL; point++) {
    guesser.point = point;
    guesser.count = 0;
    for (size_t i = 0; i < loops->len; i++) {
      guess_about_loop(&guesser, &all[i]);
      for (size_t j = 0; j < loops->len; j++)
        if (all[i].version == VERSION_BEFORE && all[j].version == VERSION_AFTER)
          guess_about_pair(&guesser, &all[i], &all[j]);
    }
    g_assert(guesser.count == guesser.guesses->len);
  }
  for (size_t i = 0; i < loops->len; i++)
    guess_ends(semantics, guesser.guesses, &all[i]);
  return guesser.guesses;
}
