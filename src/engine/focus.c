// Runs a focus plan (Sagiv, Reps and Wilhelm, section 6.3).
//
// All the work is one step, taken again and again: decide a tuple whose value is 1/2. In any heap
// that the structure stands for, the predicate is false on all the tuples behind it, or true on
// all, or, if one of its nodes is a summary, true on some and false on the others. One structure
// for each case loses no heap, whichever tuples are chosen and in whatever order.
#include "engine/focus_scan.h"

#include <string.h>

enum { MOST_RESULTS = 100000, MOST_PENDING = 8192 }; // the latter bounds the recursion

// The work on one disjunct.
typedef struct Splitter {
  const FocusPlan *plan;
  const FocusDisjunct *disjunct;
  FocusTuples *pending; // each call owns a range of it
  GPtrArray *results;   // of Structure
  size_t first_result;  // of this disjunct
  char *refusal;        // once set, every call just frees its structure
} Splitter;

// Tuples of one literal that are still to be decided: pending[next] up to pending[end].
typedef struct Worklist {
  size_t literal;
  size_t next;
  size_t end;
} Worklist;

// These two take the structure, as do all the functions that lead to them.
static void focus_literal(Splitter *splitter, size_t index, Structure *structure);
static void decide_tuples(Splitter *splitter, Worklist worklist, Structure *structure);

static FocusTuple pending_at(const Splitter *splitter, size_t index) {
  return splitter->pending->items[index];
}

static Kleene value_at(const FocusLiteral *literal, const Structure *structure, FocusTuple tuple) {
  return structure_get(structure, literal->predicate->index, tuple.nodes);
}

static void set_at(const FocusLiteral *literal, Structure *structure, FocusTuple tuple,
                   Kleene value) {
  structure_set(structure, literal->predicate->index, tuple.nodes, value);
}

static void refuse_size(Splitter *splitter) {
  if (!splitter->refusal)
    splitter->refusal = g_strdup("it splits one structure into too many");
}

// Deciding a tuple

// Sets the tuple to 1, with what follows if the predicate is unique or a function.
static void make_true(const FocusLiteral *literal, Structure *structure, FocusTuple tuple) {
  set_at(literal, structure, tuple, KLEENE_TRUE);
  for (size_t i = 0; i < literal->predicate->arity; i++)
    if (focus_position_is_determined(literal->predicate, i))
      structure_set1(structure, PREDICATE_SM, tuple.nodes[i], KLEENE_FALSE);
  if (literal->exclusive == NO_POSITION)
    return;
  for (size_t rival = 0; rival < structure_node_count(structure); rival++) {
    tuple.nodes[literal->exclusive] = rival;
    if (value_at(literal, structure, tuple) == KLEENE_HALF)
      set_at(literal, structure, tuple, KLEENE_FALSE);
  }
}

// The case "true on some": those members of the summary at `position` become a node of their own.
static void materialise(Splitter *splitter, Worklist worklist, Structure *structure,
                        FocusTuple tuple, size_t position) {
  const FocusLiteral *literal = &splitter->disjunct->literals[worklist.literal];
  size_t summary = tuple.nodes[position];
  size_t copy = structure_copy_node(structure, summary);
  set_at(literal, structure, tuple, KLEENE_FALSE);
  tuple.nodes[position] = copy;
  make_true(literal, structure, tuple);

  // What was still to be decided about the summary is now to be decided about both its parts.
  size_t start = splitter->pending->count;
  for (size_t index = worklist.next; index < worklist.end; index++) {
    FocusTuple later = pending_at(splitter, index);
    focus_tuples_push(splitter->pending, later);
    for (size_t i = 0; i < literal->predicate->arity; i++) {
      if (later.nodes[i] == summary) {
        later.nodes[i] = copy;
        focus_tuples_push(splitter->pending, later);
      }
    }
  }
  decide_tuples(splitter, (Worklist){worklist.literal, start, splitter->pending->count}, structure);
  splitter->pending->count = start;
}

static bool must_be_true(const FocusLiteral *literal, FocusTuple tuple) {
  return literal->predicate->arity == 2 && tuple.nodes[0] == tuple.nodes[1] &&
         predicate_has(literal->predicate, PROPERTY_REFLEXIVE);
}

// The tuple has at most one summary node.
static void decide(Splitter *splitter, Worklist rest, Structure *structure, FocusTuple tuple) {
  const FocusLiteral *literal = &splitter->disjunct->literals[rest.literal];
  size_t arity = literal->predicate->arity;
  size_t position = 0;
  while (position < arity && !structure_is_summary(structure, tuple.nodes[position]))
    position++;
  Structure *mixed = position < arity ? structure_copy(structure) : NULL;
  Structure *never = must_be_true(literal, tuple) ? NULL : structure_copy(structure);
  make_true(literal, structure, tuple);
  if (never)
    set_at(literal, never, tuple, KLEENE_FALSE);

  // The order is TVLA's; a partial join can depend on it.
  if (never && arity > 0)
    decide_tuples(splitter, rest, never);
  decide_tuples(splitter, rest, structure);
  if (never && arity == 0)
    decide_tuples(splitter, rest, never);
  if (mixed)
    materialise(splitter, rest, mixed, tuple, position);
}

static void decide_tuples(Splitter *splitter, Worklist worklist, Structure *structure) {
  if (splitter->pending->count > MOST_PENDING)
    refuse_size(splitter);
  if (splitter->refusal) {
    structure_free(structure);
    return;
  }
  const FocusLiteral *literal = &splitter->disjunct->literals[worklist.literal];
  while (worklist.next < worklist.end) {
    FocusTuple tuple = pending_at(splitter, worklist.next++);
    if (value_at(literal, structure, tuple) == KLEENE_HALF) {
      decide(splitter, worklist, structure, tuple);
      return;
    }
  }
  focus_literal(splitter, worklist.literal + 1, structure);
}

// Choosing the tuples

// Whether a true tuple excludes this one. It has to be on a node that surely exists.
static bool is_excluded(const FocusLiteral *literal, const Structure *structure, FocusTuple tuple) {
  if (literal->exclusive == NO_POSITION)
    return false;
  for (size_t rival = 0; rival < structure_node_count(structure); rival++) {
    tuple.nodes[literal->exclusive] = rival;
    if (value_at(literal, structure, tuple) == KLEENE_TRUE &&
        structure_get1(structure, PREDICATE_AC, rival) == KLEENE_TRUE)
      return true;
  }
  return false;
}

static bool joins_summaries(const FocusLiteral *literal, const Structure *structure,
                            FocusTuple tuple) {
  size_t summaries = 0;
  for (size_t i = 0; i < literal->predicate->arity; i++)
    summaries += structure_is_summary(structure, tuple.nodes[i]);
  return summaries > 1;
}

static bool is_listed(const Splitter *splitter, Worklist worklist, FocusTuple tuple) {
  for (size_t index = worklist.next; index < worklist.end; index++)
    if (memcmp(&splitter->pending->items[index], &tuple, sizeof tuple) == 0)
      return true;
  return false;
}

// Of the open tuples on top of the stack, keeps those that need a case split and can have one.
static Worklist choose_tuples(Splitter *splitter, Worklist open, Structure *structure) {
  const FocusLiteral *literal = &splitter->disjunct->literals[open.literal];
  Worklist chosen = {open.literal, open.next, open.next};
  for (size_t index = open.next; index < open.end && !splitter->refusal; index++) {
    FocusTuple tuple = pending_at(splitter, index);
    if (is_listed(splitter, chosen, tuple))
      continue;
    if (is_excluded(literal, structure, tuple))
      set_at(literal, structure, tuple, KLEENE_FALSE);
    else if (!joins_summaries(literal, structure, tuple))
      splitter->pending->items[chosen.end++] = tuple;
    else if (!splitter->plan->lenient)
      splitter->refusal = g_strdup_printf(
          "%s is 1/2 between summary nodes, which would need infinitely many structures",
          literal->predicate->name);
    if (chosen.end - chosen.next > MOST_PENDING)
      refuse_size(splitter);
  }
  splitter->pending->count = chosen.end;
  return chosen;
}

// Maybe-active nodes

// A node that surely exists and has a unique predicate is one cell, and leaves no room for another
// such node.
static void remove_rivals(const FocusLiteral *literal, Structure *structure, size_t node) {
  size_t predicate = literal->predicate->index;
  if (literal->predicate->arity != 1 || literal->exclusive == NO_POSITION ||
      structure_get1(structure, predicate, node) != KLEENE_TRUE)
    return;
  structure_set1(structure, PREDICATE_SM, node, KLEENE_FALSE);
  for (size_t rival = structure_node_count(structure); rival-- > 0;)
    if (structure_get1(structure, predicate, rival) == KLEENE_TRUE &&
        structure_get1(structure, PREDICATE_AC, rival) == KLEENE_HALF)
      structure_remove_node(structure, rival);
}

// If an open tuple has a maybe-active node, starts the literal again with it and without it.
static bool settle_activity(Splitter *splitter, Worklist open, Structure *structure) {
  const FocusLiteral *literal = &splitter->disjunct->literals[open.literal];
  for (size_t index = open.next; index < open.end; index++) {
    for (size_t i = 0; i < literal->predicate->arity; i++) {
      size_t node = pending_at(splitter, index).nodes[i];
      if (structure_get1(structure, PREDICATE_AC, node) != KLEENE_HALF)
        continue;
      Structure *without = structure_copy(structure);
      structure_remove_node(without, node);
      structure_set1(structure, PREDICATE_AC, node, KLEENE_TRUE);
      remove_rivals(literal, structure, node);
      focus_literal(splitter, open.literal, structure);
      focus_literal(splitter, open.literal, without);
      return true;
    }
  }
  return false;
}

// Literals, disjuncts and the whole formula

static void focus_literal(Splitter *splitter, size_t index, Structure *structure) {
  if (splitter->results->len - splitter->first_result >= MOST_RESULTS)
    refuse_size(splitter);
  if (splitter->refusal) {
    structure_free(structure);
    return;
  }
  if (index == splitter->disjunct->count) {
    g_ptr_array_add(splitter->results, structure);
    return;
  }
  size_t start = splitter->pending->count;
  focus_scan_literal(splitter->disjunct, index, structure, splitter->pending);
  Worklist open = {index, start, splitter->pending->count};
  if (!splitter->disjunct->literals[index].settles_activity ||
      !settle_activity(splitter, open, structure))
    decide_tuples(splitter, choose_tuples(splitter, open, structure), structure);
  splitter->pending->count = start;
}

bool focus_is_needed(const FocusPlan *plan, const Structure *structure) {
  if (plan->refusal)
    return true;
  for (size_t i = 0; i < plan->disjuncts->len; i++)
    if (focus_scan_any(&g_array_index(plan->disjuncts, FocusDisjunct, i), structure))
      return true;
  return false;
}

bool focus_apply(const FocusPlan *plan, const Structure *structure, GPtrArray *results,
                 char **refusal) {
  if (plan->refusal) {
    *refusal = g_strdup(plan->refusal);
    return false;
  }
  FocusTuples pending;
  focus_tuples_init(&pending);
  Splitter splitter = {.plan = plan, .pending = &pending, .results = results};
  size_t first = results->len;
  g_ptr_array_add(results, structure_copy(structure));
  // The results of one disjunct are the inputs of the next, whose results take their place.
  for (size_t i = 0; i < plan->disjuncts->len; i++) {
    splitter.disjunct = &g_array_index(plan->disjuncts, FocusDisjunct, i);
    splitter.first_result = results->len;
    for (size_t input = first; input < splitter.first_result; input++)
      focus_literal(&splitter, 0, g_steal_pointer(&results->pdata[input]));
    g_ptr_array_remove_range(results, first, splitter.first_result - first);
  }
  focus_tuples_clear(&pending);
  if (splitter.refusal) {
    g_ptr_array_set_size(results, (gint)first);
    *refusal = splitter.refusal;
  }
  return !splitter.refusal;
}
