// Declares ints, interns polyhedra and remembers the results of operations.
#include "numeric/domain.h"

typedef struct OperationCall {
  PolyhedronOperation *operation;
  const Polyhedron *operand;
  const int64_t *words;
  size_t count;
  int64_t copied_words[]; // in a call that is remembered
} OperationCall;

static guint hash_call(const void *data) {
  const OperationCall *call = data;
  uint64_t hash = hash_step((uintptr_t)call->operation, (uintptr_t)call->operand);
  for (size_t i = 0; i < call->count; i++)
    hash = hash_step(hash, (uint64_t)call->words[i]);
  return (guint)hash;
}

static gboolean same_call(const void *left, const void *right) {
  const OperationCall *a = left;
  const OperationCall *b = right;
  return a->operation == b->operation && a->operand == b->operand && a->count == b->count &&
         memcmp(a->words, b->words, a->count * sizeof(int64_t)) == 0;
}

static guint hash_polyhedron(const void *polyhedron) {
  return (guint)polyhedron_hash(polyhedron);
}

static gboolean same_polyhedron(const void *a, const void *b) {
  return polyhedron_equal(a, b);
}

static void free_polyhedron(void *polyhedron) {
  polyhedron_free(polyhedron);
}

static NumericDomain *domain_new(void) {
  NumericDomain *domain = g_new0(NumericDomain, 1);
  domain->names = g_ptr_array_new_with_free_func(g_free);
  domain->int_by_name = g_hash_table_new(g_str_hash, g_str_equal);
  g_mutex_init(&domain->lock);
  domain->polyhedra =
      g_hash_table_new_full(hash_polyhedron, same_polyhedron, free_polyhedron, NULL);
  domain->results = g_hash_table_new_full(hash_call, same_call, g_free, NULL);
  g_autoptr(GArray) nothing = linear_system_new();
  domain->unconstrained = domain_intern(domain, polyhedron_new(nothing, NULL, 0));
  return domain;
}

static void domain_free(NumericDomain *domain) {
  g_hash_table_unref(domain->results);
  g_hash_table_unref(domain->polyhedra);
  g_mutex_clear(&domain->lock);
  g_hash_table_unref(domain->int_by_name);
  g_ptr_array_unref(domain->names);
  g_free(domain);
}

const Polyhedron *domain_intern(NumericDomain *domain, Polyhedron *polyhedron) {
  g_mutex_lock(&domain->lock);
  const Polyhedron *known = g_hash_table_lookup(domain->polyhedra, polyhedron);
  if (!known)
    g_hash_table_add(domain->polyhedra, polyhedron);
  g_mutex_unlock(&domain->lock);
  if (known)
    polyhedron_free(polyhedron);
  return known ? known : polyhedron;
}

const Polyhedron *domain_apply(NumericDomain *domain, PolyhedronOperation *operation,
                               const Polyhedron *operand, const int64_t *words, size_t count) {
  OperationCall call = {operation, operand, words, count};
  g_mutex_lock(&domain->lock);
  const Polyhedron *result = g_hash_table_lookup(domain->results, &call);
  g_mutex_unlock(&domain->lock);
  if (result)
    return result;

  Polyhedron *computed = operation(operand, words, count);
  result = computed ? domain_intern(domain, computed) : operand;
  OperationCall *kept = g_malloc(sizeof call + count * sizeof(int64_t));
  *kept = call;
  kept->words = memcpy(kept->copied_words, words, count * sizeof(int64_t));
  g_mutex_lock(&domain->lock);
  g_hash_table_replace(domain->results, kept, (Polyhedron *)result);
  g_mutex_unlock(&domain->lock);
  return result;
}

Dimension ints_declare(Vocabulary *vocabulary, const char *name) {
  if (!vocabulary_domain(vocabulary))
    vocabulary_set_domain(vocabulary, domain_new(), domain_free);
  NumericDomain *domain = vocabulary_domain(vocabulary);
  if (!g_hash_table_contains(domain->int_by_name, name)) {
    char *copy = g_strdup(name);
    g_ptr_array_add(domain->names, copy);
    g_hash_table_insert(domain->int_by_name, copy, GUINT_TO_POINTER(domain->names->len));
  }
  return ints_find(vocabulary, name);
}

Dimension ints_find(const Vocabulary *vocabulary, const char *name) {
  const NumericDomain *domain = vocabulary_domain(vocabulary);
  guint found = domain ? GPOINTER_TO_UINT(g_hash_table_lookup(domain->int_by_name, name)) : 0;
  return found ? found - 1 : NO_DIMENSION;
}

size_t ints_count(const Vocabulary *vocabulary) {
  return vocabulary_domain(vocabulary) ? vocabulary_domain(vocabulary)->names->len : 0;
}

const char *ints_name(const Vocabulary *vocabulary, Dimension variable) {
  g_assert(variable < ints_count(vocabulary));
  return vocabulary_domain(vocabulary)->names->pdata[variable];
}
