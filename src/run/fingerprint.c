// The set of states that a search has seen.
#include "run/fingerprint.h"

struct FingerprintSet {
  GHashTable *numbers; // Fingerprint -> its number
  GStringChunk *keys;  // allocates them in bulk
};

// The keys are not aligned, so they are read as bytes.
static guint hash_key(gconstpointer key) {
  guint hash;
  memcpy(&hash, key, sizeof hash);
  return hash;
}

static gboolean equal_keys(gconstpointer a, gconstpointer b) {
  return memcmp(a, b, sizeof(Fingerprint)) == 0;
}

FingerprintSet *fingerprint_set_new(void) {
  FingerprintSet *set = g_new(FingerprintSet, 1);
  set->numbers = g_hash_table_new(hash_key, equal_keys);
  set->keys = g_string_chunk_new(4096);
  return set;
}

void fingerprint_set_free(FingerprintSet *set) {
  if (!set)
    return;
  g_hash_table_unref(set->numbers);
  g_string_chunk_free(set->keys);
  g_free(set);
}

bool fingerprint_set_add(FingerprintSet *set, Fingerprint print, size_t *number) {
  gpointer value = NULL;
  bool is_new = !g_hash_table_lookup_extended(set->numbers, &print, NULL, &value);
  if (is_new) {
    value = GSIZE_TO_POINTER(fingerprint_set_size(set));
    char *key = g_string_chunk_insert_len(set->keys, (const char *)&print, sizeof print);
    g_hash_table_insert(set->numbers, key, value);
  }
  if (number)
    *number = GPOINTER_TO_SIZE(value);
  return is_new;
}

size_t fingerprint_set_size(const FingerprintSet *set) {
  return g_hash_table_size(set->numbers);
}
