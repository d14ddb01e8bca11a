// Counts that meet the same nodes again. With 65536 nodes, the number of their pairs overflows. So
// does a total of the nodes that each of so many calls has walked past.
#include "ir/passes/counter_analysis.h"

#include "base/each.h"

#include <string.h>

// ---- Totals that outlast their loop

// Adds the holders that the values of these can come to, by any steps.
static void spread_steps(const Program *program, GHashTable *holders) {
  for (ValueFlow flow = {holders, INT64_MAX, true}; flow.has_grown;) {
    flow.has_grown = false;
    FOR_EACH (const Function, function, program->functions)
      FOR_EACH_STATEMENT (const Statement, at, function) {
        const Operand *stepped = at->kind == STATEMENT_ARITHMETIC ? stepped_operand(at) : NULL;
        flow_follow(&flow, function, at, stepped && flow_reaches(&flow, function, *stepped));
      }
  }
}

static bool holds(GHashTable *holders, const Function *function, size_t local) {
  return local != NO_INDEX && g_hash_table_contains(holders, &function->locals[local]);
}

static bool lies_on_way_through(const Function *function, const bool *stops, size_t statement) {
  g_autofree bool *later = find_later(function, stops, statement);
  for (size_t i = 0; i < function->statement_count; i++)
    if ((later[i] || i == statement) && !stops[i] && may_leave(&function->statements[i]))
      return comes_to(function, stops, statement);
  return false;
}

// Whether it can run again and again in one call of the client, with none of `stops` in between.
static bool repeats(GHashTable *repeated, const Function *function, const bool *stops, size_t at) {
  return can_follow(function, stops, at, at) ||
         (g_hash_table_contains(repeated, function) && lies_on_way_through(function, stops, at));
}

// The Functions that can do so without a new node.
static GHashTable *find_repeated(const Program *program) {
  GHashTable *repeated = g_hash_table_new(NULL, NULL);
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    FOR_EACH (const Function, function, program->functions) {
      g_autofree bool *stops = find_allocations(function, 0);
      for (size_t i = 0; i < function->statement_count; i++) {
        const Statement *at = &function->statements[i];
        if (at->kind == STATEMENT_CALL && !g_hash_table_contains(repeated, at->callee) &&
            (repeats(repeated, function, stops, i) ||
             (recurses(function, at) && lies_on_way_through(function, stops, i))))
          has_grown |= g_hash_table_add(repeated, (gpointer)at->callee);
      }
    }
  }
  return repeated;
}

static GHashTable *copy_set(GHashTable *set) {
  GHashTable *copy = g_hash_table_new(NULL, NULL);
  g_autoptr(GList) members = g_hash_table_get_keys(set);
  for (const GList *member = members; member; member = member->next)
    g_hash_table_add(copy, member->data);
  return copy;
}

// Whether the step's value can come back to it by way of a field, or of another function.
static bool is_carried(const Program *program, const Function *function, const Statement *step,
                       GHashTable *reached) {
  g_autoptr(GHashTable) outside = copy_set(reached);
  g_hash_table_remove(outside, function);
  for (size_t i = 0; i < function->local_count; i++)
    g_hash_table_remove(outside, &function->locals[i]);
  spread_steps(program, outside);
  return holds(outside, function, stepped_operand(step)->local);
}

// The Field or the Local that a statement assigns, or NULL.
static const void *assigned_holder(const Function *function, const Statement *at) {
  if (at->kind == STATEMENT_STORE)
    return at->field;
  return at->target == NO_INDEX ? NULL : &function->locals[at->target];
}

static Operand assigned_value(const Statement *at) {
  return at->kind == STATEMENT_STORE ? at->right : at->left;
}

// NULL if there are several, or none.
static const Statement *only_assignment(const Function *function, size_t local) {
  const Statement *found = NULL;
  size_t count = 0;
  FOR_EACH_STATEMENT (const Statement, at, function)
    if (at->target == local && count++ == 0)
      found = at;
  return count == 1 ? found : NULL;
}

// Whether it assigns a variable its own value after some steps, as `n++` does through temporaries.
static bool moves_own_value(const Function *function, const Statement *assignment) {
  enum { MOST_TEMPORARIES = 4 };
  const void *variable = assigned_holder(function, assignment);
  size_t local = assigned_value(assignment).local;
  for (int i = 0; i < MOST_TEMPORARIES && local != NO_INDEX; i++) {
    const Statement *at = only_assignment(function, local);
    if (&function->locals[local] == variable || (at && at->field == variable))
      return true;
    if (!at || at->kind == STATEMENT_CALL || at->kind == STATEMENT_LOAD)
      return false;
    local = at->left.local == NO_INDEX ? at->right.local : at->left.local;
  }
  return false;
}

// Adds to `stops` what gives the stepped variable a value that owes nothing to the step, unless the
// variable may get such a value back before the step.
static void add_resets(const Function *function, size_t step, GHashTable *reached, bool *stops) {
  const Statement *keeping = &function->statements[function->statements[step].next];
  if ((keeping->kind != STATEMENT_COPY && keeping->kind != STATEMENT_STORE) ||
      assigned_value(keeping).local != function->statements[step].target)
    return;
  const void *variable = assigned_holder(function, keeping);
  g_autofree bool *with_resets = g_new(bool, function->statement_count);
  for (size_t i = 0; i < function->statement_count; i++) {
    const Statement *at = &function->statements[i];
    const bool is_same_place = at->kind != STATEMENT_STORE ||
                               at->left.local == keeping->left.local ||
                               at->field->record == function->owner;
    with_resets[i] =
        stops[i] || (at->kind == keeping->kind && assigned_holder(function, at) == variable &&
                     is_same_place && !holds(reached, function, assigned_value(at).local));
  }
  for (size_t i = 0; i < function->statement_count; i++) {
    const Statement *at = &function->statements[i];
    if (assigned_holder(function, at) == variable && !moves_own_value(function, at) &&
        can_follow(function, with_resets, i, step))
      return;
  }
  memcpy(stops, with_resets, function->statement_count * sizeof *stops);
}

// ---- Loops within loops

bool *find_loop(const Function *function, const bool *stops, size_t statement) {
  bool *loop = find_later(function, stops, statement);
  for (size_t i = 0; i < function->statement_count; i++)
    loop[i] = loop[i] && can_follow(function, stops, i, statement);
  return loop;
}

// Whether it is still on a cycle without some statement at which the loop is entered.
static bool is_in_inner_loop(const Function *function, bool *stops, const bool *loop, size_t step) {
  for (size_t i = 0; i < function->statement_count; i++) {
    size_t successors[STATEMENT_MAX_SUCCESSORS + 1];
    size_t count = loop[i] ? 0 : statement_successors(&function->statements[i], successors);
    if (i == 0)
      successors[count++] = 0;
    while (count-- > 0) {
      const size_t entry = successors[count];
      if (!loop[entry])
        continue;
      stops[entry] = true;
      const bool is_inner = can_follow(function, stops, step, step);
      stops[entry] = false;
      if (is_inner)
        return true;
    }
  }
  return false;
}

static bool uses_any(const Statement *at, const bool *locals) {
  for (size_t i = 0; i < statement_operand_count(at); i++)
    if (statement_operand(at, i)->local != NO_INDEX && locals[statement_operand(at, i)->local])
      return true;
  return false;
}

// Whether the loop both moves this pointer on from where it is, and sets it to another node. That
// makes two loops, even if they are written as one.
static bool starts_over(const Function *function, const bool *loop, size_t cursor) {
  g_autofree bool *is_derived = g_new0(bool, function->local_count);
  bool advances = false, is_set = false;
  for (bool has_grown = is_derived[cursor] = true; has_grown;) {
    has_grown = advances = is_set = false;
    for (size_t i = 0; i < function->statement_count; i++) {
      const Statement *at = &function->statements[i];
      if (!loop[i] || at->target == NO_INDEX || !type_is_node(function->locals[at->target].type))
        continue;
      const bool derives = uses_any(at, is_derived);
      const bool is_null = at->kind == STATEMENT_COPY && at->left.local == NO_INDEX;
      advances |= at->target == cursor && derives;
      is_set |= at->target == cursor && !derives && !is_null;
      has_grown |= derives && !is_derived[at->target];
      is_derived[at->target] |= derives;
    }
  }
  return advances && is_set;
}

// Whether all that the loop assigns to the cursor was loaded from the cursor's node.
static bool only_follows_links(const Function *function, const bool *loop, size_t cursor) {
  g_autofree bool *is_source = g_new0(bool, function->local_count);
  for (bool has_grown = is_source[cursor] = true; has_grown;) {
    has_grown = false;
    for (size_t i = 0; i < function->statement_count; i++) {
      const Statement *at = &function->statements[i];
      const size_t from = at->left.local;
      if (!loop[i] || at->target == NO_INDEX || !is_source[at->target] ||
          (at->kind == STATEMENT_LOAD && from == cursor))
        continue;
      if (at->kind != STATEMENT_COPY || from == NO_INDEX || from == cursor)
        return false;
      has_grown |= !is_source[from];
      is_source[from] = true;
    }
  }
  // One that the loop does not assign holds the same node in each round.
  for (size_t i = 0; i < function->statement_count; i++)
    if (loop[i] && function->statements[i].target != NO_INDEX)
      is_source[function->statements[i].target] = false;
  return !memchr(is_source, true, function->local_count);
}

static bool leaves_at_null(const Statement *at, const bool *loop, size_t cursor) {
  return at->kind == STATEMENT_BRANCH && at->left.local == cursor &&
         operand_is_constant(at->right, 0) &&
         !loop[at->op == OPERATOR_EQUAL ? at->next : at->otherwise];
}

static bool walks_to_null(const Function *function, const bool *loop, size_t cursor) {
  for (size_t i = 0; type_is_node(function->locals[cursor].type) && i < function->statement_count;
       i++)
    if (loop[i] && leaves_at_null(&function->statements[i], loop, cursor))
      return only_follows_links(function, loop, cursor);
  return false;
}

// Whether between any two of these steps a cursor moves on that walks once to the end of a list. It
// then does not matter what else the loop walks through.
static bool is_paced(const Function *function, const bool *stops, const bool *loop, size_t step) {
  g_autofree bool *moves = g_new(bool, function->statement_count);
  for (size_t i = 0; i < function->statement_count; i++) {
    const size_t target = function->statements[i].target;
    moves[i] = stops[i] || (loop[i] && target != NO_INDEX && walks_to_null(function, loop, target));
  }
  return !can_follow(function, moves, step, step);
}

// The holders from whose values the loop computes that of this one. The caller frees the set.
static GHashTable *find_sources(const Function *function, const bool *loop, const void *holder) {
  GHashTable *sources = g_hash_table_new(NULL, NULL);
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (size_t i = function->statement_count; i-- > 0;) {
      const Statement *at = &function->statements[i];
      const void *assigned = loop[i] ? assigned_holder(function, at) : NULL;
      if (!assigned || (assigned != holder && !g_hash_table_contains(sources, assigned)))
        continue;
      if (at->kind == STATEMENT_LOAD)
        has_grown |= g_hash_table_add(sources, (gpointer)at->field);
      for (size_t j = at->kind == STATEMENT_STORE; j < statement_operand_count(at); j++)
        if (statement_operand(at, j)->local != NO_INDEX)
          has_grown |=
              g_hash_table_add(sources, &function->locals[statement_operand(at, j)->local]);
    }
  }
  return sources;
}

// By statement, whether it moves a variable on from where the loop had it. The caller frees it.
static bool *find_advances(const Function *function, const bool *loop) {
  bool *advances = g_new0(bool, function->statement_count);
  for (size_t i = 0; i < function->statement_count; i++) {
    const void *assigned = loop[i] ? assigned_holder(function, &function->statements[i]) : NULL;
    g_autoptr(GHashTable) sources = assigned ? find_sources(function, loop, assigned) : NULL;
    advances[i] = sources && g_hash_table_contains(sources, assigned);
  }
  return advances;
}

// Whether the operand advances in the loop, but may stand still from one of these steps to the
// next.
static bool lags(const Function *function, const bool *loop, const bool *advances, Operand operand,
                 size_t step) {
  if (operand.local == NO_INDEX)
    return false;
  g_autoptr(GHashTable) sources = find_sources(function, loop, &function->locals[operand.local]);
  g_autofree bool *stops = g_new(bool, function->statement_count);
  bool may_advance = false;
  for (size_t i = 0; i < function->statement_count; i++) {
    const bool moves =
        advances[i] &&
        g_hash_table_contains(sources, assigned_holder(function, &function->statements[i]));
    stops[i] = !loop[i] || moves;
    may_advance |= moves;
  }
  return may_advance && can_follow(function, stops, step, step);
}

// Whether the loop writes data into nodes, and computes the operand from such data.
static bool reads_own_marks(const Function *function, const bool *loop, Operand operand) {
  if (operand.local == NO_INDEX)
    return false;
  g_autoptr(GHashTable) sources = find_sources(function, loop, &function->locals[operand.local]);
  for (size_t i = 0; i < function->statement_count; i++) {
    const Statement *at = &function->statements[i];
    if (loop[i] && at->kind == STATEMENT_STORE && field_node(at->field) &&
        !type_is_node(at->field->type) && g_hash_table_contains(sources, at->field))
      return true;
  }
  return false;
}

// Where a cursor paces the loop, a test against a constant is taken to do no more than end it
// early.
static bool may_steer(const Statement *at, bool has_pace) {
  return at->kind == STATEMENT_BRANCH &&
         !(has_pace && (at->left.local == NO_INDEX || at->right.local == NO_INDEX));
}

static bool compares_counters(const CounterAnalysis *analysis, const Function *function,
                              const Statement *at) {
  return at->kind == STATEMENT_BRANCH && at->left.type.kind == TYPE_INT &&
         is_counter(analysis, function, at->left) && is_counter(analysis, function, at->right);
}

// A cursor or a counter that lags is that of an outer loop, if it is tested: on a ring,
// `p = p->next; if (p == first) q = q->next;` meets every pair of nodes. Marks in the nodes can
// keep a loop going in the same way.
static bool hides_outer_loop(const CounterAnalysis *analysis, const Function *function,
                             const bool *loop, size_t step, bool has_pace) {
  g_autofree bool *advances = find_advances(function, loop);
  for (size_t i = 0; i < function->statement_count; i++) {
    const Statement *at = &function->statements[i];
    if (!loop[i] || !may_steer(at, has_pace))
      continue;
    const bool tests_position =
        type_is_node(at->left.type) || compares_counters(analysis, function, at);
    const Operand operands[] = {at->left, at->right};
    for (size_t j = 0; j < G_N_ELEMENTS(operands); j++)
      if ((tests_position && lags(function, loop, advances, operands[j], step)) ||
          (!has_pace && reads_own_marks(function, loop, operands[j])))
        return true;
  }
  return false;
}

// ---- Counts that bound a later loop

static bool is_tested_in_loop(const Program *program, GHashTable *holders) {
  FOR_EACH (const Function, function, program->functions) {
    g_autofree bool *stops = g_new0(bool, function->statement_count);
    for (size_t i = 0; i < function->statement_count; i++) {
      const Statement *at = &function->statements[i];
      if (at->kind == STATEMENT_BRANCH &&
          (holds(holders, function, at->left.local) || holds(holders, function, at->right.local)) &&
          can_follow(function, stops, i, i))
        return true;
    }
  }
  return false;
}

// On a ring of one node, `for (i = 0; i <= n; i++) p = p->next, c++, c++;` and then `n = c` more
// than double n. So a loop that a counter bounds must not count the bound of a loop.
static bool feeds_bound(const CounterAnalysis *analysis, const Program *program,
                        const Function *function, const bool *loop, GHashTable *reached,
                        bool has_pace) {
  g_autoptr(GHashTable) outside = copy_set(reached);
  bool is_bounded = false;
  for (size_t i = 0; i < function->statement_count; i++) {
    const Statement *at = &function->statements[i];
    if (!loop[i])
      continue;
    is_bounded |= may_steer(at, has_pace) && compares_counters(analysis, function, at);
    g_hash_table_remove(outside, assigned_holder(function, at));
  }
  if (!is_bounded)
    return false;
  spread_steps(program, outside);
  return is_tested_in_loop(program, outside);
}

// ---- Nodes that leave a list

static bool steps_up(const Program *program, GHashTable *holders) {
  FOR_EACH (const Function, function, program->functions)
    FOR_EACH_STATEMENT (const Statement, at, function)
      if (at->kind == STATEMENT_ARITHMETIC && at->op == OPERATOR_ADD && stepped_operand(at) &&
          holds(holders, function, stepped_operand(at)->local))
        return true;
  return false;
}

// Whether each step comes with this store, which moves the head of a list on for good.
static bool moves_head_on(const Function *function, const bool *loop, size_t store, size_t step) {
  const Field *head = function->statements[store].field;
  if (function->statements[store].kind != STATEMENT_STORE || field_node(head) ||
      !type_is_node(head->type))
    return false;
  g_autofree bool *stops = g_new0(bool, function->statement_count);
  g_autofree bool *later = find_later(function, stops, step);
  for (size_t i = 0; i < function->statement_count; i++) {
    const Statement *at = &function->statements[i];
    if (later[i] && !loop[i] && at->kind == STATEMENT_STORE && at->field == head &&
        at->right.local != NO_INDEX)
      return false;
    stops[i] = i == store || !loop[i];
  }
  return !can_follow(function, stops, step, step);
}

// Whether the loop takes the nodes of a list off its front and links them elsewhere, as into a
// pool.
static bool hands_nodes_over(const Function *function, const bool *loop, size_t step) {
  g_autofree bool *advances = find_advances(function, loop);
  bool takes = false, links = false;
  for (size_t i = 0; i < function->statement_count; i++) {
    const Statement *at = &function->statements[i];
    takes |= advances[i] && moves_head_on(function, loop, i, step);
    links |= loop[i] && at->kind == STATEMENT_STORE && field_node(at->field) &&
             type_is_node(at->field->type);
  }
  return takes && links;
}

// ---- The judgement of one step

static bool counts_again(const CounterAnalysis *analysis, const Program *program,
                         GHashTable *repeated, const Function *function, size_t index) {
  const Statement *step = &function->statements[index];
  g_autofree bool *stops = find_allocations(function, 0);
  if (!repeats(repeated, function, stops, index))
    return false;
  g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
  g_hash_table_add(reached, &function->locals[step->target]);
  spread_steps(program, reached);
  add_resets(function, index, reached, stops);
  if (!holds(reached, function, stepped_operand(step)->local))
    return false;
  g_autofree bool *loop = find_loop(function, stops, index);
  // A total that also goes up is taken to count the nodes that are in the list.
  const bool counts_leaving = step->op == OPERATOR_SUBTRACT && steps_up(program, reached) &&
                              hands_nodes_over(function, loop, index);
  if (!counts_leaving && comes_to(function, stops, index) &&
      is_carried(program, function, step, reached))
    return true;
  if (!loop[index])
    return false;
  FOR_EACH_STATEMENT (const Statement, at, function)
    if (recurses(function, at) && comes_to(function, stops, index) &&
        g_hash_table_contains(reached, function))
      return true;
  const bool has_pace = is_paced(function, stops, loop, index);
  bool restarts = !has_pace && is_in_inner_loop(function, stops, loop, index);
  for (size_t local = 0; !has_pace && !restarts && local < function->local_count; local++)
    restarts = type_is_node(function->locals[local].type) && starts_over(function, loop, local);
  return restarts || hides_outer_loop(analysis, function, loop, index, has_pace) ||
         feeds_bound(analysis, program, function, loop, reached, has_pace);
}

bool step_counts_again(const CounterAnalysis *analysis, const Program *program,
                       const Function *function, size_t step) {
  g_autoptr(GHashTable) repeated = find_repeated(program);
  return counts_again(analysis, program, repeated, function, step);
}

static bool frees_node(const Statement *at) {
  return at->kind == STATEMENT_FREE && at->storage == STORAGE_MALLOC && type_is_node(at->left.type);
}

// Whether a node is made or freed between any two of these steps in one call. No node is freed
// twice, so that is a count of nodes however they are found, provided that the pointers are not
// null. Adds those statements to `frees`.
static bool counts_frees(GHashTable *repeated, const Function *function, size_t step,
                         GHashTable *frees) {
  g_autofree bool *stops = find_allocations(function, 0);
  g_autofree bool *loop = find_loop(function, stops, step);
  for (size_t i = 0; i < function->statement_count; i++)
    stops[i] |= frees_node(&function->statements[i]);
  if (repeats(repeated, function, stops, step))
    return false;
  for (size_t i = 0; i < function->statement_count; i++)
    if (frees_node(&function->statements[i]) &&
        (loop[i] || g_hash_table_contains(repeated, function)))
      g_hash_table_add(frees, &function->statements[i]);
  return true;
}

// Whether the step comes with stores to links, and they with the step. Adds them all to `removals`.
// Only where ints wrap is no node ever freed or unset.
static bool counts_removals(const Function *function, size_t step, GHashTable *removals) {
  if (!function->is_driver || function->statements[step].left.type.overflow != OVERFLOW_WRAPS ||
      function->statements[step].left.type.is_unsigned)
    return false;
  g_autofree bool *stops = g_new0(bool, function->statement_count);
  g_autofree bool *stores = find_loop(function, stops, step);
  stops[step] = true;
  bool relinks = false;
  for (size_t i = 0; i < function->statement_count; i++) {
    const Statement *at = &function->statements[i];
    stores[i] = stores[i] && at->kind == STATEMENT_STORE && type_is_node(at->field->type) &&
                !can_follow(function, stops, i, i);
    relinks |= stores[i] && field_node(at->field);
  }
  if (!relinks || can_follow(function, stores, step, step))
    return false;
  for (size_t i = 0; i < function->statement_count; i++)
    if (stores[i] || i == step)
      g_hash_table_add(removals, &function->statements[i]);
  return true;
}

void find_repeated_counts(CounterAnalysis *analysis, const Program *program) {
  g_autoptr(GHashTable) repeated = find_repeated(program);
  FOR_EACH (const Function, function, program->functions)
    for (size_t i = 0; i < function->statement_count; i++) {
      const Statement *at = &function->statements[i];
      const Operand *moved = at->kind == STATEMENT_ARITHMETIC ? stepped_operand(at) : NULL;
      if (moved && is_counter(analysis, function, *moved) &&
          counts_again(analysis, program, repeated, function, i) &&
          !counts_frees(repeated, function, i, analysis->frees) &&
          !counts_removals(function, i, analysis->removals))
        make_idle(at, analysis->idle);
    }
}
