// Finds the name that the user probably meant, by edit distance.
#include "base/diagnostics.h"

#include <string.h>

enum { LONGEST_NAME = 128 };

// An insertion, a deletion, a replacement or a swap of neighbours is one edit. A change of case
// costs less, so that the same name in another case beats every other candidate.
enum { EDIT_COST = 4, CASE_COST = 1 };

static size_t replacement_cost(char a, char b) {
  if (a == b)
    return 0;
  return g_ascii_tolower(a) == g_ascii_tolower(b) ? CASE_COST : EDIT_COST;
}

static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
  size_t rows[3][LONGEST_NAME + 1] = {{0}};
  for (size_t j = 0; j <= b_length; j++)
    rows[0][j] = j * EDIT_COST;
  for (size_t i = 1; i <= a_length; i++) {
    size_t *row = rows[i % 3];
    const size_t *above = rows[(i + 2) % 3];
    const size_t *two_above = rows[(i + 1) % 3];
    row[0] = i * EDIT_COST;
    for (size_t j = 1; j <= b_length; j++) {
      row[j] = MIN(MIN(row[j - 1], above[j]) + EDIT_COST,
                   above[j - 1] + replacement_cost(a[i - 1], b[j - 1]));
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = MIN(row[j], two_above[j - 2] + EDIT_COST);
    }
  }
  return rows[a_length % 3][b_length];
}

const char *diagnostics_nearest_name(const char *name, const char *const *candidates,
                                     size_t count) {
  size_t length = strlen(name);
  const char *best = NULL;
  size_t best_distance = SIZE_MAX;
  for (size_t i = 0; i < count && length <= LONGEST_NAME; i++) {
    size_t other_length = strlen(candidates[i]);
    if (other_length > LONGEST_NAME)
      continue;
    // About a third of the letters may be wrong, but not all of them.
    size_t longer = MAX(length, other_length);
    size_t allowed = longer <= 1 ? CASE_COST : MAX((longer + 1) / 3, 1) * EDIT_COST;
    size_t distance = edit_distance(name, length, candidates[i], other_length);
    if (distance > 0 && distance <= allowed && distance < best_distance) {
      best = candidates[i];
      best_distance = distance;
    }
  }
  return best;
}
