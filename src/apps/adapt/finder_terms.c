// Expressions over the variables of a position: listed for arguments, and fitted to known values.
#include "apps/adapt/finder.h"

#include "apps/adapt/fit.h"
#include "base/each.h"

enum { MAX_CANDIDATES = 400, LARGEST_FACTOR = 100000, PRODUCT_PART_COST = 6 };

static unsigned cost_of(const Finder *finder, const Sum *sum) {
  unsigned cost = sum_cost(sum);
  for (size_t i = 0; i < sum->count; i++)
    cost += finder->costs[sum->variables[i]];
  return cost;
}

// The variables of a type, cheapest first.
static size_t variables_of(const Finder *finder, const Position *position, TypeKind type,
                           size_t *variables) {
  size_t count = 0;
  for (int is_read = false; is_read <= true; is_read++)
    for (size_t v = 0; v < position->variables; v++)
      if ((position->visible & mask_bit(v)) && finder->types[v].kind == type &&
          (finder->costs[v] > 0) == is_read)
        variables[count++] = v;
  return count;
}

typedef struct Offer {
  Sum sum;
  unsigned cost;
} Offer;

typedef struct TermEnumeration {
  const Finder *finder;
  unsigned limit;
  GArray *offers;
} TermEnumeration;

static void offer(TermEnumeration *enumeration, Sum sum, bool is_negation) {
  Offer made = {sum, cost_of(enumeration->finder, &sum) - is_negation};
  if (made.cost <= enumeration->limit)
    g_array_append_val(enumeration->offers, made);
}

static void offer_integers(TermEnumeration *enumeration, const size_t *variables, size_t count) {
  offer(enumeration, sum_of_constant(-1), false);
  FOR_EACH_VALUE (const Value, constant, enumeration->finder->task->constants)
    offer(enumeration, sum_of_constant(*constant), false);
  for (size_t i = 0; i < count; i++) {
    offer(enumeration, sum_times(-1, variables[i], 0), false);
    offer(enumeration, sum_times(1, variables[i], 1), false);
    offer(enumeration, sum_times(1, variables[i], -1), false);
    for (size_t j = 0; j < count && enumeration->limit >= 2; j++) {
      if (j > i)
        offer(enumeration, sum_plus(sum_of_variable(variables[i]), 1, variables[j]), false);
      if (j != i)
        offer(enumeration, sum_plus(sum_of_variable(variables[i]), -1, variables[j]), false);
    }
  }
}

static int compare_offers(gconstpointer a, gconstpointer b) {
  return (int)((const Offer *)a)->cost - (int)((const Offer *)b)->cost;
}

GArray *terms_list(Finder *finder, const Position *position, Type type, unsigned limit) {
  g_autoptr(GArray) offers = g_array_new(false, false, sizeof(Offer));
  TermEnumeration enumeration = {finder, limit, offers};
  size_t variables[BODY_MAX_VARIABLES];
  size_t count = variables_of(finder, position, type.kind, variables);
  for (size_t i = 0; i < count; i++)
    offer(&enumeration, sum_of_variable(variables[i]), false);
  for (Value constant = 0; constant <= (type.kind != TYPE_DATA); constant++)
    offer(&enumeration, sum_of_constant(constant), false);
  for (size_t i = 0; i < count && type.kind == TYPE_BOOL; i++)
    offer(&enumeration, sum_times(-1, variables[i], 1), true);
  if (type.kind == TYPE_INT)
    offer_integers(&enumeration, variables, count);
  g_array_sort(offers, compare_offers);

  GArray *candidates = g_array_new(false, false, sizeof(CandidateTerm));
  uint64_t hashes[MAX_CANDIDATES];
  for (size_t i = 0; i < offers->len && candidates->len < MAX_CANDIDATES; i++) {
    const Offer *made = &g_array_index(offers, Offer, i);
    CandidateTerm candidate = {.sum = made->sum, .cost = made->cost};
    Fingerprint print = {0};
    FOR_EACH_BIT (s, position->active) {
      candidate.values[s] = sum_value(&made->sum, finder->values[s]);
      fingerprint_add(&print, (uint64_t)candidate.values[s]);
    }
    size_t same = 0;
    while (same < candidates->len && hashes[same] != print.low)
      same++;
    hashes[same] = print.low;
    if (same == candidates->len)
      g_array_append_val(candidates, candidate);
  }
  finder->task->work += 40 + offers->len * (30 + mask_count(position->active));
  return candidates;
}

// Fitting

static bool has_values(const Finder *finder, Mask where, const Sum *sum, const Value *target) {
  FOR_EACH_BIT (s, where)
    if (sum_value(sum, finder->values[s]) != target[s])
      return false;
  return true;
}

// A sum of these variables. One that the samples do not confirm twice over is refused.
static bool fit_sum(Finder *finder, Mask where, const size_t *variables, size_t count,
                    const Value *target, Sum *sum) {
  Matrix matrix;
  matrix.rows = 0;
  matrix.columns = MIN(1 + count, FIT_MAX_COLUMNS);
  Value wanted[FIT_MAX_ROWS], factors[FIT_MAX_COLUMNS];
  FOR_EACH_BIT (s, where) {
    for (size_t c = 0; c < matrix.columns; c++)
      matrix.at[c][matrix.rows] = c == 0 ? 1 : finder->values[s][variables[c - 1]];
    wanted[matrix.rows++] = target[s];
  }
  finder->task->work += matrix.rows * matrix.columns * (4 + matrix.columns) / 4;
  if (!fit_solve(&matrix, wanted, factors))
    return false;
  *sum = sum_of_constant(factors[0]);
  for (size_t c = 1; c < matrix.columns; c++) {
    if (factors[c] != 0 && (sum->count == SUM_MAX_PARTS || ABS(factors[c]) > LARGEST_FACTOR))
      return false;
    if (factors[c] != 0)
      *sum = sum_plus(*sum, factors[c], variables[c - 1]);
  }
  return sum->count == 0 || sum->count + 3 <= matrix.rows;
}

// Readers may depend on each other, and then the first sum that fits need not be the shortest.
static void shorten(Finder *finder, Mask where, const size_t *variables, size_t count,
                    const Value *target, Sum *sum) {
  for (size_t i = 0; i < count && sum->count > 1; i++)
    for (size_t j = i; j < count; j++) {
      Sum other;
      if (fit_sum(finder, where, (size_t[]){variables[i], variables[j]}, 2, target, &other) &&
          cost_of(finder, &other) < cost_of(finder, sum))
        *sum = other;
    }
}

bool terms_find_sum(Finder *finder, const Position *position, Mask where, TypeKind type,
                    const Value *target, Sum *sum) {
  size_t variables[BODY_MAX_VARIABLES];
  size_t count = variables_of(finder, position, type, variables);
  Sum constant = sum_of_constant(target[__builtin_ctzll(where)]);
  bool is_constant =
      (type != TYPE_DATA || constant.constant == 0) && has_values(finder, where, &constant, target);
  for (size_t i = 0; i < count && !is_constant; i++)
    for (Value factor = 1; factor >= (type == TYPE_DATA ? 1 : -1); factor -= 2) {
      *sum = sum_times(factor, variables[i], type == TYPE_BOOL && factor < 0);
      if (has_values(finder, where, sum, target))
        return true;
    }
  *sum = constant;
  if (is_constant || type != TYPE_INT || !fit_sum(finder, where, variables, count, target, sum))
    return is_constant;
  shorten(finder, where, variables, count, target, sum);
  return true;
}

static bool gives(Mask where, Operator op, const CandidateTerm *left, const CandidateTerm *right,
                  const Value *target) {
  Value value = 0;
  FOR_EACH_BIT (s, where)
    if (!integer_apply(op, left->values[s], right->values[s], &value) || value != target[s])
      return false;
  return true;
}

static bool find_product(Finder *finder, const Position *position, Mask where, const Value *target,
                         Clause *clause) {
  g_autoptr(GArray) parts =
      terms_list(finder, position, (Type){.kind = TYPE_INT}, PRODUCT_PART_COST);
  unsigned least = G_MAXUINT;
  finder->task->work += 4 * parts->len * parts->len;
  FOR_EACH_VALUE (const CandidateTerm, left, parts)
    FOR_EACH_VALUE (const CandidateTerm, right, parts)
      for (Operator op = OPERATOR_MULTIPLY; op <= OPERATOR_REMAINDER; op++)
        if (left->cost + right->cost < least && gives(where, op, left, right, target)) {
          least = left->cost + right->cost;
          *clause = (Clause){TYPE_INT, left->sum, true, op, right->sum};
        }
  return least != G_MAXUINT;
}

bool terms_find_expression(Finder *finder, const Position *position, Mask where, TypeKind type,
                           const Value *target, Expression *expression) {
  *expression = (Expression){.count = 1, .clauses = {{.type = type}}};
  if (terms_find_sum(finder, position, where, type, target, &expression->clauses[0].left))
    return true;
  if (type == TYPE_INT)
    return position->calls == 0 && position->guards <= 1 &&
           find_product(finder, position, where, target, &expression->clauses[0]);
  Mask wanted = 0;
  FOR_EACH_BIT (s, where)
    wanted |= target[s] ? mask_bit(s) : 0;
  return type == TYPE_BOOL && tests_find(finder, position, where, wanted, true, expression) != 0;
}
