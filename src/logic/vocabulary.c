// The predicates of an analysis, and the rows that they take in its structures.
#include "logic/vocabulary_private.h"

static void predicate_free(void *data) {
  Predicate *predicate = data;
  g_free(predicate->name);
  g_free(predicate->parameters);
  g_free(predicate);
}

static void add_built_in_predicates(Vocabulary *vocabulary) {
  static const struct {
    const char *name;
    size_t arity;
    unsigned properties;
  } built_in[BUILT_IN_PREDICATES] = {
      [PREDICATE_SM] = {"sm", 1, 0},
      [PREDICATE_AC] = {"ac", 1, 0},
      [PREDICATE_IS_NEW] = {"isNew", 1, 0},
      [PREDICATE_INSTANCE] = {"instance", 2, 0},
      [PREDICATE_READY] = {"ready", 1, PROPERTY_ABSTRACTION},
      [PREDICATE_IS_THREAD] = {"isthread", 1, PROPERTY_ABSTRACTION},
      [PREDICATE_OUTSIDE] = {"outside", 1, PROPERTY_ABSTRACTION},
      [PREDICATE_RUNNABLE] = {"runnable", 1, PROPERTY_UNIQUE},
  };
  for (size_t i = 0; i < BUILT_IN_PREDICATES; i++)
    vocabulary_add(vocabulary, built_in[i].name, built_in[i].arity, (Location){0})->properties =
        built_in[i].properties;
  g_hash_table_insert(vocabulary->predicate_by_name, (char *)"inac",
                      vocabulary->predicates->pdata[PREDICATE_AC]);
}

Vocabulary *vocabulary_new(void) {
  Vocabulary *vocabulary = g_new0(Vocabulary, 1);
  vocabulary->predicates = g_ptr_array_new_with_free_func(predicate_free);
  vocabulary->predicate_by_name = g_hash_table_new(g_str_hash, g_str_equal);
  vocabulary->formulas = formula_table_new();
  vocabulary->renamings = formula_table_new();
  vocabulary->variables = g_hash_table_new(NULL, NULL);
  add_built_in_predicates(vocabulary);
  return vocabulary;
}

void vocabulary_free(Vocabulary *vocabulary) {
  if (!vocabulary)
    return;
  if (vocabulary->domain)
    vocabulary->free_domain(vocabulary->domain);
  g_hash_table_unref(vocabulary->variables);
  g_hash_table_unref(vocabulary->renamings);
  g_hash_table_unref(vocabulary->formulas);
  g_hash_table_unref(vocabulary->predicate_by_name);
  g_ptr_array_unref(vocabulary->predicates);
  arena_clear(&vocabulary->arena);
  g_free(vocabulary);
}

Predicate *vocabulary_add(Vocabulary *vocabulary, const char *name, size_t arity,
                          Location location) {
  g_assert(!vocabulary->layout);
  if (g_hash_table_contains(vocabulary->predicate_by_name, name))
    return NULL;
  Predicate *predicate = g_new(Predicate, 1);
  *predicate = (Predicate){
      .index = vocabulary->predicates->len,
      .name = g_strdup(name),
      .arity = arity,
      .location = location,
      .properties = arity < 2 ? PROPERTY_ABSTRACTION : 0,
      .unique_per_component = NO_PREDICATE,
      .shown = {[KLEENE_HALF] = true, [KLEENE_TRUE] = true},
  };
  g_ptr_array_add(vocabulary->predicates, predicate);
  g_hash_table_insert(vocabulary->predicate_by_name, predicate->name, predicate);
  return predicate;
}

void predicate_define(Predicate *predicate, const Variable *parameters, const Formula *definition) {
  g_assert(definition);
  Variable *copy = g_new(Variable, predicate->arity);
  for (size_t i = 0; i < predicate->arity; i++)
    copy[i] = parameters[i];
  g_free(predicate->parameters);
  predicate->parameters = copy;
  predicate->definition = definition;
}

size_t vocabulary_count(const Vocabulary *vocabulary) {
  return vocabulary->predicates->len;
}

const Predicate *vocabulary_at(const Vocabulary *vocabulary, size_t index) {
  g_assert(index < vocabulary->predicates->len);
  return vocabulary->predicates->pdata[index];
}

size_t vocabulary_find(const Vocabulary *vocabulary, const char *name) {
  const Predicate *predicate = g_hash_table_lookup(vocabulary->predicate_by_name, name);
  return predicate ? predicate->index : NO_PREDICATE;
}

NumericDomain *vocabulary_domain(const Vocabulary *vocabulary) {
  return vocabulary->domain;
}

void vocabulary_set_domain(Vocabulary *vocabulary, NumericDomain *domain,
                           void (*free_domain)(NumericDomain *domain)) {
  g_assert(!vocabulary->layout && !vocabulary->domain);
  vocabulary->domain = domain;
  vocabulary->free_domain = free_domain;
}

static Layout *layout_new(Vocabulary *vocabulary) {
  size_t count = vocabulary_count(vocabulary);
  Layout *layout = arena_new(&vocabulary->arena, Layout, 1);
  *layout = (Layout){
      .vocabulary = vocabulary,
      .domain = vocabulary->domain,
      .slots = arena_new(&vocabulary->arena, PlaneSlot, count),
      .wide = arena_new(&vocabulary->arena, size_t, count),
      .change_words = bits_words(count * CHANGES_PER_PREDICATE),
  };
  for (size_t p = 0; p < count; p++) {
    size_t arity = vocabulary_at(vocabulary, p)->arity;
    size_t *counter = arity == 0   ? &layout->nullary_count
                      : arity == 1 ? &layout->unary_count
                      : arity == 2 ? &layout->binary_count
                                   : &layout->wide_count;
    if (arity > 2)
      layout->wide[*counter] = p;
    layout->slots[p] = (PlaneSlot){arity, (*counter)++};
  }
  for (size_t p = 0; p < count; p++)
    if (layout->slots[p].arity == 0)
      layout->slots[p].position += layout->unary_count;
  size_t rows = layout->unary_count + layout->nullary_count;
  layout->single_rows = (rows + VECTOR_LANES - 1) / VECTOR_LANES * VECTOR_LANES;
  return layout;
}

const Layout *vocabulary_layout(const Vocabulary *vocabulary) {
  Vocabulary *sealed = (Vocabulary *)vocabulary;
  if (g_once_init_enter(&sealed->layout))
    g_once_init_leave(&sealed->layout, layout_new(sealed));
  return sealed->layout;
}
