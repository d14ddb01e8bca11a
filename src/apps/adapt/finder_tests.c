// Conditions that tell some samples from the others: one comparison, or a greedy cover by several.
#include "apps/adapt/finder.h"

#include "base/each.h"

enum { COMPOUND_COST = 2 * COST_OF_READ + 2 };

typedef struct GuardComparison {
  Clause clause;
  Mask holds;
  unsigned cost;
} GuardComparison;

typedef struct GuardSearch {
  Finder *finder;
  Mask where;
  Mask wanted;
  GArray *kept; // GuardComparison: those that imply what is wanted, or follow from it
} GuardSearch;

static void consider(GuardSearch *search, Clause clause, Mask holds, unsigned cost) {
  holds &= search->where;
  if (holds == 0 || holds == search->where ||
      ((holds & ~search->wanted) != 0 && (search->wanted & ~holds) != 0))
    return;
  FOR_EACH_VALUE (GuardComparison, known, search->kept)
    if (known->holds == holds) {
      if (cost < known->cost)
        *known = (GuardComparison){clause, holds, cost};
      return;
    }
  g_array_append_vals(search->kept, &(GuardComparison){clause, holds, cost}, 1);
}

static bool mentions(const Sum *sum, size_t variable) {
  for (size_t i = 0; i < sum->count; i++)
    if (sum->variables[i] == variable)
      return true;
  return false;
}

static void compare(GuardSearch *search, size_t variable, const CandidateTerm *right) {
  const Finder *finder = search->finder;
  TypeKind type = finder->types[variable].kind;
  Mask equal = 0, less = 0;
  bool is_ordered = type == TYPE_INT || (type == TYPE_DATA && finder->task->orders_data);
  FOR_EACH_BIT (s, search->where) {
    Value value = finder->values[s][variable];
    equal |= (Mask)(value == right->values[s]) << s;
    less |= (Mask)(value < right->values[s]) << s;
    is_ordered &= type == TYPE_INT || (value != 0 && right->values[s] != 0);
  }
  const Mask holds[] = {equal, ~equal, less, less | equal, ~(less | equal), ~less};
  for (size_t i = 0; i < (is_ordered ? G_N_ELEMENTS(holds) : 2); i++)
    consider(search,
             (Clause){type, sum_of_variable(variable), true, OPERATOR_EQUAL + i, right->sum},
             holds[i], 1 + finder->costs[variable] + right->cost);
}

static void compare_all(GuardSearch *search, const Position *position, TypeKind type,
                        bool is_rich) {
  Finder *finder = search->finder;
  g_autoptr(GArray) rights = NULL;
  for (size_t v = 0; v < position->variables; v++) {
    if (!(position->visible & mask_bit(v)) || finder->types[v].kind != type)
      continue;
    if (!rights)
      rights = terms_list(finder, position, finder->types[v], is_rich ? COMPOUND_COST : 2);
    FOR_EACH_VALUE (const CandidateTerm, right, rights) {
      bool is_plain = right->sum.count == 0 || sum_cost(&right->sum) == 0;
      if (!mentions(&right->sum, v) && (is_plain || is_rich) &&
          (type != TYPE_BOOL || sum_cost(&right->sum) == 0)) {
        compare(search, v, right);
        finder->task->work += 16 + mask_count(search->where) / 2;
      }
    }
  }
}

static void list_comparisons(GuardSearch *search, const Position *position, bool is_rich) {
  const Finder *finder = search->finder;
  for (size_t v = 0; v < position->variables; v++) {
    if (!(position->visible & mask_bit(v)) || finder->types[v].kind != TYPE_BOOL)
      continue;
    Mask holds = 0;
    FOR_EACH_BIT (s, search->where)
      holds |= finder->values[s][v] ? mask_bit(s) : 0;
    consider(search, (Clause){.type = TYPE_BOOL, .left = sum_of_variable(v)}, holds, 0);
    consider(search, (Clause){.type = TYPE_BOOL, .left = sum_times(-1, v, 1)}, ~holds, 0);
  }
  for (TypeKind type = TYPE_BOOL; type <= TYPE_DATA; type++)
    compare_all(search, position, type, is_rich && type == TYPE_INT);
}

// Where the comparison settles a disjunction or a conjunction, if it always does so rightly.
static Mask decided_by(const GuardSearch *search, const GuardComparison *comparison,
                       bool is_disjunction) {
  Mask decided = is_disjunction ? comparison->holds : search->where & ~comparison->holds;
  return (decided & (is_disjunction ? ~search->wanted : search->wanted)) == 0 ? decided : 0;
}

// The comparison that decides most of the samples that are still open, for its cost.
static const GuardComparison *most_decisive(const GuardSearch *search, Mask open,
                                            bool is_disjunction) {
  const GuardComparison *best = NULL;
  size_t best_score = 0;
  FOR_EACH_VALUE (const GuardComparison, comparison, search->kept) {
    Mask decided = decided_by(search, comparison, is_disjunction) & open;
    size_t score = (decided == open ? 4000 : 1000) * mask_count(decided) / (8 + comparison->cost);
    if (score > best_score) {
      best = comparison;
      best_score = score;
    }
  }
  return best;
}

// By the variable on the left, lower bounds first.
static int compare_for_reading(const void *left, const void *right) {
  const GuardComparison *a = *(const GuardComparison *const *)left,
                        *b = *(const GuardComparison *const *)right;
  int order = a->clause.left.variables[0] - b->clause.left.variables[0];
  order = order ? order : (int)b->clause.op - (int)a->clause.op;
  return order ? order : (a > b) - (a < b);
}

static bool cover(const GuardSearch *search, bool is_disjunction, Expression *expression) {
  const Mask all = is_disjunction ? search->wanted : search->where & ~search->wanted;
  const GuardComparison *chosen[2 * EXPRESSION_MAX_CLAUSES];
  size_t count = 0;
  for (Mask open = all; open != 0; open &= ~decided_by(search, chosen[count++], is_disjunction))
    if (count == G_N_ELEMENTS(chosen) ||
        !(chosen[count] = most_decisive(search, open, is_disjunction)))
      return false;
  *expression = (Expression){.is_disjunction = is_disjunction};
  qsort(chosen, count, sizeof *chosen, compare_for_reading);
  for (size_t i = 0; i < count; i++) {
    Mask others = 0;
    for (size_t j = 0; j < count; j++)
      others |= j != i && chosen[j] ? decided_by(search, chosen[j], is_disjunction) : 0;
    if (others == all)
      chosen[i] = NULL;
    else if (expression->count == EXPRESSION_MAX_CLAUSES)
      return false;
    else
      expression->clauses[expression->count++] = chosen[i]->clause;
  }
  return true;
}

static bool cover_either_way(const GuardSearch *search, Expression *expression) {
  Expression other;
  bool found = cover(search, false, expression);
  if (!cover(search, true, &other) || (found && other.count >= expression->count))
    return found;
  *expression = other;
  return true;
}

Mask tests_find(Finder *finder, const Position *position, Mask where, Mask wanted, bool exact,
                Expression *expression) {
  g_autoptr(GArray) kept = g_array_new(false, false, sizeof(GuardComparison));
  GuardSearch search = {finder, where, wanted, kept};
  list_comparisons(&search, position, false);
  bool found = cover_either_way(&search, expression);
  const GuardComparison *partial = exact ? NULL : most_decisive(&search, wanted, true);
  const GuardComparison part = partial ? *partial : (GuardComparison){0};
  if (position->calls == 0 && position->guards <= 1 && !(found && expression->count == 1)) {
    Expression rich;
    list_comparisons(&search, position, true);
    if (cover_either_way(&search, &rich) && (!found || rich.count < expression->count)) {
      *expression = rich;
      found = true;
    }
  }
  // A sample that is settled by coincidence need not leave, so a guard is happy with one clause.
  bool is_most = 4 * mask_count(part.holds) >= 3 * mask_count(wanted);
  if (found &&
      (expression->count == 1 || !is_most || finder->samples[__builtin_ctzll(wanted)]->throws))
    return wanted;
  *expression = (Expression){.count = 1, .clauses = {part.clause}};
  return part.holds;
}
