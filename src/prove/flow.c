// The statements are numbered depth first (function_reorder).
#include "prove/flow.h"

#include "ir/liveness.h"

static void find_live_variables(Routine *routine) {
  g_autoptr(Liveness) liveness = liveness_new(routine->function);
  for (size_t at = 0; at < routine->function->statement_count; at++) {
    routine->facts[at].live = g_ptr_array_new();
    FOR_EACH (ProgramVariable, variable, routine->variables)
      if (variable->kind == VARIABLE_LOCAL && liveness_is_live(liveness, at, variable_index)) {
        // The predicate of a dead count does not mean 0, so the passes must have assigned it.
        g_assert(at > 0 || variable_index <= routine->function->parameter_count);
        g_ptr_array_add(routine->facts[at].live, variable);
      }
  }
}

static void find_ways_to_give_up(Routine *routine) {
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t at = routine->function->statement_count; at-- > 0;) {
      const Statement *statement = routine_statement(routine, at);
      bool may = statement->kind == STATEMENT_FAIL_REQUIRE || statement->kind == STATEMENT_FAULT;
      size_t successors[STATEMENT_MAX_SUCCESSORS];
      for (size_t i = statement_successors(statement, successors); i-- > 0;)
        may |= routine->facts[successors[i]].may_give_up;
      changed |= may != routine->facts[at].may_give_up;
      routine->facts[at].may_give_up = may;
    }
  }
}

// ---- Loops. The first statement of every cycle is the head of one, which contains the cycle. The
// proof of termination relies on that. All else about them is only a guide, and need not be exact.

// The statements that lie on a cycle through `head` which passes no earlier statement.
static bool *cycle_members(const Function *function, size_t head) {
  const size_t count = function->statement_count;
  g_autofree bool *reached = g_new0(bool, count);
  bool *contains = g_new0(bool, count);
  reached[head] = true;
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t at = head; at < count; at++) {
      size_t successors[STATEMENT_MAX_SUCCESSORS];
      size_t i = reached[at] ? statement_successors(&function->statements[at], successors) : 0;
      while (i-- > 0) {
        const size_t to = successors[i];
        const bool closes = to == head || contains[to];
        changed |= !reached[to] || (closes && !contains[at]);
        reached[to] = true;
        contains[at] |= closes;
      }
    }
  }
  return contains;
}

// Whether the loop has `local = loaded`, at once or through a copy.
static bool flows_into(const Routine *routine, const Loop *loop, size_t loaded, size_t local) {
  FOR_EACH_STATEMENT (const Statement, copy, routine->function)
    if (loop->contains[routine_index(routine, copy)] && copy->kind == STATEMENT_COPY &&
        copy->left.local == loaded && copy->target == local)
      return true;
  return loaded == local;
}

// Best is a pointer that is advanced along one of its own fields, then one that is loaded at all.
static const ProgramVariable *find_cursor(const Routine *routine, const Statement *head) {
  const Loop *loop = routine_facts(routine, head)->loop;
  const ProgramVariable *loaded = NULL;
  FOR_EACH_STATEMENT (const Statement, load, routine->function) {
    if (!loop->contains[routine_index(routine, load)] || load->kind != STATEMENT_LOAD ||
        !type_is_node(load->field->type))
      continue;
    const ProgramVariable *base = routine_variable(routine, load->left.local);
    if (base && routine_is_live(routine, head, base) &&
        flows_into(routine, loop, load->target, load->left.local))
      return base;
    if (!loaded && routine_is_live(routine, head, routine_variable(routine, load->target)))
      loaded = routine_variable(routine, load->target);
  }
  return loaded;
}

static void describe_loop(const Routine *routine, const Statement *head) {
  Loop *loop = routine_facts(routine, head)->loop;
  loop->cursor = find_cursor(routine, head);
  FOR_EACH_STATEMENT (const Statement, at, routine->function) {
    if (!loop->contains[routine_index(routine, at)])
      continue;
    routine_facts(routine, at)->in_loop = true;
    ProgramVariable *target = routine_variable(routine, at->target);
    loop->counts |= target && target->sort == SORT_COUNT && routine_is_live(routine, head, target);
  }
}

static bool leads_to_another_loop(const Routine *routine, size_t head) {
  g_autofree bool *reached = g_new0(bool, routine->function->statement_count);
  g_autoptr(GArray) found = g_array_new(false, false, sizeof(size_t));
  g_array_append_val(found, head);
  for (guint next = 0; next < found->len; next++) {
    const size_t at = g_array_index(found, size_t, next);
    const Loop *other = routine->facts[at].loop;
    if (other && !other->contains[head] && !routine->facts[head].loop->contains[at])
      return true;
    size_t successors[STATEMENT_MAX_SUCCESSORS];
    for (size_t i = statement_successors(routine_statement(routine, at), successors); i-- > 0;)
      if (!reached[successors[i]]) {
        reached[successors[i]] = true;
        g_array_append_val(found, successors[i]);
      }
  }
  return false;
}

static void note_wrapping(Routine *routine, const Loop *loop) {
  const Function *function = routine->function;
  bool may_wrap = false;
  for (size_t at = 0; at < function->statement_count; at++)
    may_wrap |= loop->contains[at] && function->statements[at].may_wrap;
  for (size_t at = 0; may_wrap && at < function->statement_count; at++)
    routine->facts[at].must_end |= loop->contains[at];
}

// The head of a loop is its first statement, and the target of an edge that does not lead forward.
static void find_loops(Routine *routine) {
  const Function *function = routine->function;
  g_autofree bool *entered_again = g_new0(bool, function->statement_count);
  for (size_t at = 0; at < function->statement_count; at++) {
    size_t successors[STATEMENT_MAX_SUCCESSORS];
    for (size_t i = statement_successors(&function->statements[at], successors); i-- > 0;)
      entered_again[successors[i]] |= successors[i] <= at;
  }
  for (size_t head = 0; head < function->statement_count; head++) {
    g_autofree bool *contains = entered_again[head] ? cycle_members(function, head) : NULL;
    if (!contains || !contains[head])
      continue;
    ControlFacts *facts = &routine->facts[head];
    facts->loop = g_new(Loop, 1);
    *facts->loop = (Loop){.contains = g_steal_pointer(&contains), .outermost = !facts->in_loop};
    describe_loop(routine, &function->statements[head]);
    note_wrapping(routine, facts->loop);
  }
  for (size_t head = 0; head < function->statement_count; head++)
    if (routine->facts[head].loop)
      routine->facts[head].loop->followed = leads_to_another_loop(routine, head);
}

// Only a statement in a loop has a successor that does not come after it.
static void find_loops_ahead(Routine *routine) {
  for (size_t at = routine->function->statement_count; at-- > 0;) {
    routine->facts[at].loop_ahead = routine->facts[at].in_loop;
    size_t successors[STATEMENT_MAX_SUCCESSORS];
    for (size_t i = statement_successors(routine_statement(routine, at), successors); i-- > 0;)
      routine->facts[at].loop_ahead |= routine->facts[successors[i]].loop_ahead;
  }
}

void flow_describe(Routine *routine) {
  routine->facts = g_new0(ControlFacts, routine->function->statement_count);
  find_live_variables(routine);
  find_ways_to_give_up(routine);
  find_loops(routine);
  find_loops_ahead(routine);
}

void flow_clear(Routine *routine) {
  for (size_t at = 0; at < routine->function->statement_count; at++) {
    Loop *loop = routine->facts[at].loop;
    g_ptr_array_unref(routine->facts[at].live);
    if (loop) {
      g_free(loop->contains);
      g_free(loop);
    }
  }
  g_clear_pointer(&routine->facts, g_free);
}
