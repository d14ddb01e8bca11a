// The double description method (Motzkin, Raiffa, Thompson and Thrall, 1953; Chernikova, 1968),
// with the combinatorial test for adjacent rays (Fukuda and Prodon, "Double description method
// revisited", 1996).
//
// The comments take the input as constraints. The result starts as the whole space, and each
// constraint in turn cuts a part off.
#include "numeric/cone.h"

#include "logic/bits.h"

#include <string.h>

// A box of n dimensions has 2^n corners.
enum { MOST_RAYS = 300 };

Cone cone_new(size_t width) {
  enum { USUAL_ROWS = 8 };
  return (Cone){width, g_array_sized_new(false, true, width * sizeof(int64_t), USUAL_ROWS),
                g_array_sized_new(false, true, width * sizeof(int64_t), USUAL_ROWS)};
}

void cone_clear(Cone *cone) {
  g_clear_pointer(&cone->lines, g_array_unref);
  g_clear_pointer(&cone->rays, g_array_unref);
}

int64_t *row_append(GArray *rows, size_t width) {
  g_array_set_size(rows, rows->len + 1);
  return row_at(rows, width, rows->len - 1);
}

int64_t row_divisor(const int64_t *row, size_t width) {
  int64_t divisor = 0;
  for (size_t i = 0; i < width && divisor != 1; i++)
    for (int64_t rest = ABS(row[i]); rest != 0;) {
      int64_t next = divisor % rest;
      divisor = rest;
      rest = next;
    }
  return divisor;
}

bool row_product(const int64_t *a, const int64_t *b, size_t width, int64_t *product) {
  int64_t sum = 0;
  for (size_t i = 0; i < width; i++)
    if (a[i] != 0 && !checked_combination(1, sum, a[i], b[i], &sum))
      return false;
  *product = sum;
  return true;
}

static void row_reduce(int64_t *row, size_t width) {
  int64_t divisor = row_divisor(row, width);
  for (size_t i = 0; divisor > 1 && i < width; i++)
    row[i] /= divisor;
}

bool row_cancel(int64_t *row, int64_t on_row, const int64_t *pivot, int64_t on_pivot,
                size_t width) {
  if (on_row == 0)
    return true;
  int64_t factors[2] = {ABS(on_pivot), on_pivot > 0 ? -on_row : on_row};
  row_reduce(factors, 2);
  for (size_t i = 0; i < width; i++)
    if (!checked_combination(factors[0], row[i], factors[1], pivot[i], &row[i])) {
      memset(row, 0, width * sizeof(int64_t));
      return false;
    }
  row_reduce(row, width);
  return true;
}

// The generators so far. Each row has two more parts than the input: its product with the current
// constraint, and for a ray the set of the inequalities on whose boundary it lies.
typedef struct Cutter {
  Cone generators;
  size_t width; // of the input, and so the position of the product
  size_t words;
  size_t inequalities; // that have been applied
  size_t rank;         // how many of them have turned a line into a ray
  bool lost;           // a generator is missing
} Cutter;

static int64_t *generator(const Cutter *cutter, const GArray *rows, size_t index) {
  return row_at(rows, cutter->generators.width, index);
}

static uint64_t *boundaries(const Cutter *cutter, size_t ray) {
  return (uint64_t *)generator(cutter, cutter->generators.rays, ray) + cutter->width + 1;
}

static void measure(Cutter *cutter, GArray *rows, const int64_t *constraint) {
  for (size_t i = rows->len; i-- > 0;) {
    int64_t *row = generator(cutter, rows, i);
    if (!row_product(constraint, row, cutter->width, &row[cutter->width])) {
      cutter->lost = true;
      g_array_remove_index_fast(rows, i);
    }
  }
}

// Moves the row along `pivot` onto the boundary of the current constraint.
static void slide(Cutter *cutter, int64_t *row, const int64_t *pivot) {
  size_t width = cutter->width;
  cutter->lost |= !row_cancel(row, row[width], pivot, pivot[width], width);
  row[width] = 0;
}

// If a line crosses the boundary, all other generators slide along it. An equality leaves nothing
// of that line, and an inequality leaves half.
static void cut_line(Cutter *cutter, bool is_equality) {
  GArray *lines = cutter->generators.lines;
  GArray *rays = cutter->generators.rays;
  size_t crossing = 0;
  while (crossing < lines->len && generator(cutter, lines, crossing)[cutter->width] == 0)
    crossing++;
  if (crossing == lines->len)
    return;
  const int64_t *pivot = generator(cutter, lines, crossing);
  for (size_t i = crossing + 1; i < lines->len; i++)
    slide(cutter, generator(cutter, lines, i), pivot);
  for (size_t i = 0; i < rays->len; i++)
    slide(cutter, generator(cutter, rays, i), pivot);
  if (!is_equality) {
    int64_t *half = row_append(rays, cutter->generators.width);
    for (size_t i = 0; i <= cutter->width; i++)
      half[i] = pivot[cutter->width] > 0 ? pivot[i] : -pivot[i];
    for (size_t i = 0; i < cutter->inequalities; i++)
      bits_add(boundaries(cutter, rays->len - 1), i);
    cutter->rank++;
  }
  g_array_remove_index_fast(lines, crossing);
}

// Two of the first `count` rays span a face if no third lies on all the boundaries that they share.
static bool are_adjacent(const Cutter *cutter, size_t a, size_t b, size_t count) {
  const uint64_t *of_a = boundaries(cutter, a);
  const uint64_t *of_b = boundaries(cutter, b);
  size_t shared = 0;
  for (size_t i = 0; i < cutter->words; i++)
    shared += (size_t)__builtin_popcountll(of_a[i] & of_b[i]);
  bool adjacent = shared + 2 >= cutter->rank;
  for (size_t third = 0; adjacent && third < count; third++) {
    adjacent = third == a || third == b;
    for (size_t i = 0; i < cutter->words; i++)
      adjacent |= (of_a[i] & of_b[i] & ~boundaries(cutter, third)[i]) != 0;
  }
  return adjacent;
}

// Adds the ray in which the face between two others meets the boundary.
static void add_crossing(Cutter *cutter, size_t inside, size_t outside) {
  GArray *rays = cutter->generators.rays;
  int64_t *crossing = row_append(rays, cutter->generators.width);
  memcpy(crossing, generator(cutter, rays, outside), (cutter->width + 1) * sizeof(int64_t));
  slide(cutter, crossing, generator(cutter, rays, inside));
  for (size_t i = 0; i < cutter->words; i++)
    boundaries(cutter, rays->len - 1)[i] =
        boundaries(cutter, inside)[i] & boundaries(cutter, outside)[i];
}

static void cut_rays(Cutter *cutter) {
  GArray *rays = cutter->generators.rays;
  size_t count = rays->len;
  for (size_t outside = 0; outside < count; outside++)
    for (size_t inside = 0; inside < count && generator(cutter, rays, outside)[cutter->width] < 0;
         inside++) {
      if (generator(cutter, rays, inside)[cutter->width] <= 0 ||
          !are_adjacent(cutter, inside, outside, count))
        continue;
      if (rays->len < MOST_RAYS)
        add_crossing(cutter, inside, outside);
      else
        cutter->lost = true;
    }
  for (size_t i = rays->len; i-- > 0;) {
    int64_t product = generator(cutter, rays, i)[cutter->width];
    if (product < 0)
      g_array_remove_index_fast(rays, i);
    else if (product == 0)
      bits_add(boundaries(cutter, i), cutter->inequalities);
  }
  cutter->inequalities++;
}

// Equalities come first, while there are no rays.
static void cut(Cutter *cutter, const Cone *input, size_t index) {
  bool is_equality = index < input->lines->len;
  const int64_t *constraint = is_equality
                                  ? row_at(input->lines, input->width, index)
                                  : row_at(input->rays, input->width, index - input->lines->len);
  measure(cutter, cutter->generators.lines, constraint);
  measure(cutter, cutter->generators.rays, constraint);
  cut_line(cutter, is_equality);
  if (!is_equality)
    cut_rays(cutter);
}

static void start_over(Cutter *cutter) {
  *cutter = (Cutter){cutter->generators, cutter->width, cutter->words, 0, 0, false};
  g_array_set_size(cutter->generators.lines, 0);
  g_array_set_size(cutter->generators.rays, 0);
  for (size_t i = 0; i < cutter->width; i++)
    row_append(cutter->generators.lines, cutter->generators.width)[i] = 1;
}

// Whatever has been lost, each row that remains satisfies every row of the input. So constraints
// made from generators are always true; but generators made from constraints must be complete.
Cone cone_dual(const Cone *cone, ConeConversion conversion) {
  size_t words = bits_words(cone->rays->len);
  size_t count = cone->lines->len + cone->rays->len;
  Cutter cutter = {cone_new(cone->width + 1 + words), cone->width, words, 0, 0, false};
  g_autofree bool *ignored = g_new0(bool, count + 1);
  start_over(&cutter);
  for (size_t next = 0; next < count;) {
    if (!ignored[next])
      cut(&cutter, cone, next);
    if (cutter.lost && conversion == CONSTRAINTS_TO_GENERATORS) {
      ignored[next] = true;
      start_over(&cutter);
      next = 0;
    } else {
      next++;
    }
  }
  Cone dual = cone_new(cone->width);
  for (size_t i = 0; i < cutter.generators.lines->len; i++)
    g_array_append_vals(dual.lines, generator(&cutter, cutter.generators.lines, i), 1);
  for (size_t i = 0; i < cutter.generators.rays->len; i++)
    g_array_append_vals(dual.rays, generator(&cutter, cutter.generators.rays, i), 1);
  cone_clear(&cutter.generators);
  return dual;
}
