#include "run/callbacks.h"

#include "base/each.h"
#include "ir/client_values.h"
#include "ir/words.h"

// Ints come in descending order, so that `<` is no substitute for their comparator.
static Value key_of(Type type, Value value) {
  return type.kind == TYPE_DATA ? item_key(value) : -(value >> 1);
}

// As String.compareTo: the difference of the first characters that differ, or else of the lengths.
static Value compare_spellings(Value left, Value right) {
  g_autofree char *a = item_spelling(left), *b = item_spelling(right);
  size_t i = 0;
  while (a[i] != '\0' && a[i] == b[i])
    i++;
  return a[i] != '\0' && b[i] != '\0' ? a[i] - b[i] : (Value)strlen(a) - (Value)strlen(b);
}

// Some are negative, some collide, and one has no absolute value.
static Value hash_of(Value key) {
  enum { LEAST_KEY = 6, COLLIDING = 3 };
  return key == LEAST_KEY ? INT32_MIN : key % COLLIDING == 0 ? 1 : key % 2 ? key : -key;
}

// Only neighbours get -1 or 1. The other results are multiples of 256, which a char cannot hold.
Value callback_compare(const Statement *comparison, Value left, Value right) {
  enum { STEP = 256, MOST_STEPS = 100 };
  const Type type = comparison->left.type;
  if (comparison->criterion == CRITERION_LIKENESS)
    return (left & 1) == (right & 1);
  if (comparison->criterion == CRITERION_SPELLING)
    return compare_spellings(left, right);
  Value a = key_of(type, left), b = key_of(type, right);
  if (comparison->criterion == CRITERION_HASH)
    return hash_of(a);
  if (comparison->criterion == CRITERION_RANK)
    a = -(a / 2), b = -(b / 2);
  if (comparison->criterion == CRITERION_TIE)
    return a == b;
  const Value distance = CLAMP(a - b, -MOST_STEPS, MOST_STEPS);
  return ABS(distance) > 1 ? distance * STEP : distance;
}

static gint compare_destructions(gconstpointer left, gconstpointer right) {
  const Destruction *a = left, *b = right;
  const int by_name = strcmp(a->destructor, b->destructor);
  return by_name ? by_name : (a->item > b->item) - (a->item < b->item);
}

void destructions_sort(GArray *destructions) {
  if (destructions->len > 1)
    g_array_sort(destructions, compare_destructions);
}

bool destructions_equal(const GArray *a, const GArray *b) {
  bool equal = a->len == b->len;
  for (guint i = 0; equal && i < a->len; i++)
    equal = compare_destructions(&g_array_index(a, Destruction, i),
                                 &g_array_index(b, Destruction, i)) == 0;
  return equal;
}

void destructions_format(const GArray *destructions, GString *out) {
  FOR_EACH_VALUE (const Destruction, destruction, destructions) {
    g_string_append_printf(out, "%s%s(", destruction_index > 0 ? ", " : "",
                           destruction->destructor);
    plain_value_format(CLIENT_ITEM, destruction->item, out);
    g_string_append_c(out, ')');
  }
}
