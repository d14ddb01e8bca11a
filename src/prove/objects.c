#include "prove/objects.h"

#include "prove/abstractions/brands.h"
#include "prove/abstractions/pins.h"

GPtrArray *objects_invariant(const Proof *proof) {
  GPtrArray *invariant = structure_array_new();
  for (size_t i = 0; i < fixpoint_structure_count(proof->fixpoint, proof->invariant); i++)
    g_ptr_array_add(invariant, fixpoint_structure(proof->fixpoint, proof->invariant, i));
  return invariant;
}

bool objects_covered(const GPtrArray *invariant, const GPtrArray *assumed) {
  FOR_EACH (const Structure, structure, invariant) {
    bool covered = false;
    FOR_EACH (const Structure, general, assumed)
      covered = covered || numbers_embed(structure, general);
    if (!covered)
      return false;
  }
  return true;
}

static void rename_all(size_t *renamed, const Vocabulary *vocabulary, const GPtrArray *from,
                       const GPtrArray *to) {
  for (guint i = 0; i < from->len; i++) {
    const size_t target = vocabulary_find(vocabulary, to->pdata[i]);
    renamed[vocabulary_find(vocabulary, from->pdata[i])] = target;
    renamed[target] = NO_PREDICATE;
  }
}

// For each predicate, the one that takes its value in the second object: itself unless it belongs
// to a root or a pin, and NO_PREDICATE for those of HOLDER_OTHER, which one object does not use.
static size_t *renaming(const Proof *proof) {
  const Vocabulary *vocabulary = proof->analysis->vocabulary;
  const Lowering *lowering = proof->lowering;
  size_t *renamed = g_new(size_t, vocabulary_count(vocabulary));
  for (size_t i = 0; i < vocabulary_count(vocabulary); i++)
    renamed[i] = i;
  FOR_EACH (const ProgramVariable, other, proof->model->variables) {
    if (other->kind != VARIABLE_ROOT || other->object->holder != HOLDER_OTHER)
      continue;
    g_autoptr(GPtrArray) from =
        lowering->encoding->root_predicates(lowering, model_receiver_root(proof->model, other));
    g_autoptr(GPtrArray) to = lowering->encoding->root_predicates(lowering, other);
    rename_all(renamed, vocabulary, from, to);
  }
  g_autoptr(GPtrArray) own_pins = pin_predicates(lowering, HOLDER_RECEIVER);
  g_autoptr(GPtrArray) other_pins = pin_predicates(lowering, HOLDER_OTHER);
  rename_all(renamed, vocabulary, own_pins, other_pins);
  return renamed;
}

// Copies predicate `from` of a part, whose nodes start at `offset`, to predicate `to` of the whole.
static void copy_values(Structure *whole, size_t to, const Structure *part, size_t from,
                        size_t offset) {
  const size_t arity = vocabulary_at(structure_vocabulary(part), from)->arity;
  const size_t count = structure_node_count(part);
  size_t tuple[2] = {0, 0};
  g_assert(arity <= 2);
  for (bool more = arity == 0 || count > 0; more; more = arity && tuple_next(tuple, arity, count)) {
    const size_t moved[2] = {tuple[0] + offset, tuple[1] + offset};
    structure_set(whole, to, moved, structure_get(part, from, tuple));
  }
}

// Each part gives the ints of its receiver; those of the second go to the other object.
static void multiply_numbers(const Proof *proof, Structure *whole, const Structure *first,
                             const Structure *second) {
  const Vocabulary *vocabulary = proof->analysis->vocabulary;
  g_autofree Dimension *of_first = g_new(Dimension, ints_count(vocabulary));
  g_autofree Dimension *of_second = g_new(Dimension, ints_count(vocabulary));
  for (Dimension x = 0; x < ints_count(vocabulary); x++)
    of_first[x] = of_second[x] = NO_DIMENSION;
  FOR_EACH (const ProgramVariable, root, proof->model->variables) {
    const Dimension x =
        root->kind == VARIABLE_ROOT ? ints_find(vocabulary, root->predicate) : NO_DIMENSION;
    if (x != NO_DIMENSION && root->object->holder == HOLDER_OTHER)
      of_second[ints_find(vocabulary, model_receiver_root(proof->model, root)->predicate)] = x;
    else if (x != NO_DIMENSION)
      of_first[x] = x;
  }
  numbers_include(whole, first, 0, of_first);
  numbers_include(whole, second, structure_node_count(first), of_second);
}

static Structure *product(const Proof *proof, const size_t *renamed, const Structure *first,
                          const Structure *second) {
  const Vocabulary *vocabulary = proof->analysis->vocabulary;
  const size_t offset = structure_node_count(first);
  const size_t count = offset + structure_node_count(second);
  Structure *whole = structure_new(vocabulary, count);
  for (size_t p = 0; p < vocabulary_count(vocabulary); p++)
    if (renamed[p] != NO_PREDICATE) {
      copy_values(whole, renamed[p], second, p, offset);
      copy_values(whole, p, first, p, 0);
    }
  multiply_numbers(proof, whole, first, second);
  structure_set0(whole, vocabulary_find(vocabulary, "paired"), KLEENE_TRUE);

  // No pointer leads from one object to the other, but their data may be in any order, and a brand
  // speaks of the receiver.
  const size_t le = vocabulary_find(vocabulary, "le");
  for (size_t v = 0; le != NO_PREDICATE && v < offset; v++)
    for (size_t w = offset; w < count; w++) {
      structure_set2(whole, le, v, w, KLEENE_HALF);
      structure_set2(whole, le, w, v, KLEENE_HALF);
    }
  FOR_EACH_VALUE (const ClaimFormula, brand, proof->model->problem->claim->brands) {
    const size_t predicate = vocabulary_find(vocabulary, brand_predicate(proof->lowering, brand));
    for (size_t v = 0; v < count; v++)
      structure_set1(whole, predicate, v, KLEENE_HALF);
  }
  return whole;
}

GPtrArray *objects_products(const Proof *proof, const GPtrArray *invariant) {
  g_autofree size_t *renamed = renaming(proof);
  GPtrArray *products = structure_array_new();
  FOR_EACH (const Structure, first, invariant)
    FOR_EACH (const Structure, second, invariant)
      g_ptr_array_add(products, product(proof, renamed, first, second));
  return products;
}
