// A GQuark would not do for so many: GLib abandons its table after every 2,048 of them, so the
// memory that is lost grows with the square of their number.
#include "base/intern.h"

#include <glib.h>

static GMutex lock;
static GHashTable *numbers;
static GPtrArray *texts; // the text of n is at n - 1

uint32_t intern(const char *text) {
  g_mutex_lock(&lock);
  if (!numbers) {
    numbers = g_hash_table_new(g_str_hash, g_str_equal);
    texts = g_ptr_array_new();
  }
  uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, text));
  if (number == 0) {
    char *kept = g_strdup(text);
    g_ptr_array_add(texts, kept);
    number = texts->len;
    g_hash_table_insert(numbers, kept, GUINT_TO_POINTER(number));
  }
  g_mutex_unlock(&lock);
  return number;
}

const char *interned_text(uint32_t number) {
  g_mutex_lock(&lock);
  const char *text = texts && number > 0 && number <= texts->len ? texts->pdata[number - 1] : NULL;
  g_mutex_unlock(&lock);
  return text;
}
