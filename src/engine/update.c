// The effect of an action on a structure.
#include "engine/update.h"

#include <math.h>

enum { MOST_TUPLES = 1 << 22 };

static size_t add_instance(Structure *structure, size_t origin) {
  size_t node = structure_add_node(structure);
  structure_set1(structure, PREDICATE_IS_NEW, node, KLEENE_TRUE);
  if (origin != NO_NODE)
    structure_set2(structure, PREDICATE_INSTANCE, node, origin, KLEENE_TRUE);
  return node;
}

// A formula with a variable asks for a new node for each node that satisfies it.
static void add_new_nodes(const NodeFilter *filter, Evaluator *evaluator, Structure *structure) {
  if (!filter->has_variable) {
    add_instance(structure, NO_NODE);
    return;
  }
  size_t count = structure->node_count;
  Kleene *wanted = g_newa(Kleene, count + 1);
  evaluator_values(evaluator, filter->value, wanted);
  for (size_t origin = 0; origin < count; origin++) {
    if (wanted[origin] == KLEENE_FALSE)
      continue;
    size_t node = add_instance(structure, origin);
    structure_set1(structure, PREDICATE_SM, node, structure_get1(structure, PREDICATE_SM, origin));
    structure_set1(structure, PREDICATE_AC, node,
                   kleene_and(structure_get1(structure, PREDICATE_AC, origin), wanted[origin]));
  }
}

// Gives the nodes from `first` up the values that their origins have among themselves.
static void copy_values(Structure *structure, size_t predicate, size_t first,
                        const size_t *origins) {
  size_t arity = structure->layout->slots[predicate].arity;
  size_t *choice = g_newa(size_t, 3 * arity);
  size_t *from = choice + arity;
  size_t *to = from + arity;
  memset(choice, 0, arity * sizeof(size_t));
  do {
    for (size_t i = 0; i < arity; i++) {
      from[i] = origins[choice[i]];
      to[i] = first + choice[i];
    }
    structure_set(structure, predicate, to, structure_get(structure, predicate, from));
  } while (tuple_next(choice, arity, structure->node_count - first));
}

static void add_clones(const NodeFilter *filter, Evaluator *evaluator, Structure *structure) {
  size_t count = structure->node_count;
  Kleene *wanted = g_newa(Kleene, count + 1);
  size_t *origins = g_newa(size_t, count + 1);
  evaluator_load(evaluator, structure);
  evaluator_values(evaluator, filter->value, wanted);
  for (size_t origin = 0; origin < count; origin++)
    if (wanted[origin] != KLEENE_FALSE)
      origins[add_instance(structure, origin) - count] = origin;
  if (structure->node_count == count)
    return;
  for (size_t p = 0; p < vocabulary_count(structure_vocabulary(structure)); p++)
    if (structure->layout->slots[p].arity > 0 && p != PREDICATE_IS_NEW &&
        !structure_is_clear(structure, p))
      copy_values(structure, p, count, origins);
  // Where the formula is 1/2, it may be false of every cell, and then none is cloned.
  for (size_t clone = count; clone < structure->node_count; clone++)
    if (wanted[origins[clone - count]] == KLEENE_HALF)
      structure_set1(structure, PREDICATE_AC, clone, KLEENE_HALF);
}

// For a node that may have lost or gained cells.
static void forget_size(Structure *structure, size_t node) {
  if (structure->layout->domain)
    structure_size_origins(structure)[node] = 0;
}

// `kept` has a value for each of the first `count` nodes; later ones are new, and stay.
static Structure *retain(Structure *structure, const Kleene *kept, size_t count) {
  size_t *survivors = g_newa(size_t, structure->node_count + 1);
  size_t surviving = 0;
  for (size_t node = 0; node < structure->node_count; node++) {
    Kleene value = node < count ? kept[node] : KLEENE_TRUE;
    // Lowering ac to 0 also tells coerce that a node is gone.
    if (value != KLEENE_TRUE)
      structure_set1(structure, PREDICATE_AC, node, value);
    if (value == KLEENE_HALF)
      forget_size(structure, node);
    if (value != KLEENE_FALSE)
      survivors[surviving++] = node;
  }
  if (surviving == structure->node_count)
    return structure;
  Structure *smaller = structure_select(structure, survivors, surviving);
  structure_free(structure);
  return smaller;
}

size_t update_most_nodes(const ActionCode *code, size_t node_count) {
  if (code->new_nodes.present)
    node_count += code->new_nodes.has_variable ? node_count : 1;
  return code->clones.present ? 2 * node_count : node_count;
}

char *update_refusal(const ActionCode *code, const Structure *structure) {
  if (!code->new_nodes.has_variable && !code->clones.present)
    return NULL;
  const Layout *layout = structure->layout;
  size_t arity = 2; // that of `instance`
  for (size_t i = 0; i < layout->wide_count; i++)
    arity = MAX(arity, layout->slots[layout->wide[i]].arity);
  size_t nodes = update_most_nodes(code, structure->node_count);
  if (pow((double)nodes, (double)arity) <= MOST_TUPLES)
    return NULL;
  return g_strdup_printf("copying could give %zu nodes, and a predicate on them would pass the "
                         "limit of %d tuples",
                         nodes, MOST_TUPLES);
}

Structure *update_structure(const ActionCode *code, Evaluator *evaluator) {
  const Structure *before = evaluator->structure;
  Kleene *kept = g_newa(Kleene, before->node_count + 1);
  bool keeps_all = true;
  if (code->retained.present) {
    evaluator_values(evaluator, code->retained.value, kept);
    for (size_t node = 0; node < before->node_count; node++)
      keeps_all = keeps_all && kept[node] == KLEENE_TRUE;
  }

  bool grows = code->new_nodes.present || code->clones.present;
  g_autoptr(Structure) grown = grows ? structure_copy(before) : NULL;
  if (code->new_nodes.present)
    add_new_nodes(&code->new_nodes, evaluator, grown);
  if (code->clones.present)
    add_clones(&code->clones, evaluator, grown);
  if (grows)
    evaluator_load(evaluator, grown);

  // The updates are simultaneous: they read the loaded structure and write a copy.
  Structure *after = NULL;
  for (size_t i = 0; i < code->update_count; i++)
    evaluator_store(evaluator, code->updates[i].value, code->variable_count,
                    code->updates[i].predicate, &after);
  for (size_t i = 0; after && after->numbers && i < code->update_count; i++)
    if (code->updates[i].predicate == PREDICATE_SM || code->updates[i].predicate == PREDICATE_AC)
      for (size_t node = 0; node < after->node_count; node++)
        forget_size(after, node);
  if (!after)
    after = g_steal_pointer(&grown);

  if (!keeps_all)
    after = retain(after ? after : structure_copy(before), kept, before->node_count);
  if (grows) {
    structure_clear(after, PREDICATE_IS_NEW);
    structure_clear(after, PREDICATE_INSTANCE);
  }
  return after;
}
