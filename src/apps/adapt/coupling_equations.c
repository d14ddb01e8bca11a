// Couplings for classes without nodes: each old field equals an expression over the new class's
// fields and readers. As in MASK, the expressions are of one type and must cover all that the old
// class can return. They must also be independent, or the new class has no room for the old state.
//
// There are too many to try. So the best of the plainest are improved step by step.
#include "apps/adapt/fit.h"
#include "apps/adapt/scorer.h"
#include "base/each.h"
#include "search/places.h"

enum {
  MAX_STARTS = 1200,
  CLIMBS = 2,
  NEIGHBOURS = 6,
  RUNNERS_UP = 5,
  SPARES = 16,
  POINTS_PER_EQUATION = 1000,
  COST_OF_GAPS = 700,
  COST_OF_CURVE = 170,
  START_FIRST = 50
};
enum { WORK_OF_STARTS = 40000000, WORK_OF_CLIMB = 40000000 };

typedef struct EquationChoice {
  const Clause *equations[COUPLING_MAX_EQUATIONS]; // by field; NULL if it has none
  int score;
  bool is_spare;
} EquationChoice;

typedef struct EquationSearch {
  AdaptTask *task;
  Coupling base;
  GArray *fields; // Path
  Scorer *scorer;
  GArray *options[COUPLING_MAX_EQUATIONS]; // Clause, by field; the plain probes come first
  size_t plain[COUPLING_MAX_EQUATIONS];    // how many those are
  bool is_curved[COUPLING_MAX_PROBES];     // an int reader that is no linear function of the fields
  bool is_dense;                           // the old fields take all combinations of values
  FingerprintSet *seen;                    // the values of the options of one field
  GArray *starts;                          // EquationChoice
  int start_weight;                        // of the constructors' points
  int equation_points;                     // for each field that has one
  uint64_t deadline;
} EquationSearch;

// The old fields that are not linear functions of earlier ones.
static GArray *independent_fields(const AdaptTask *task, const GArray *olds, bool *is_dense) {
  GArray *fields = g_array_new(false, false, sizeof(Path));
  g_autoptr(GArray) all = couplings_old_fields(task);
  Matrix matrix = {.rows = olds->len};
  FOR_EACH_VALUE (const Path, path, all) {
    matrix.columns = fields->len + 2;
    for (size_t s = 0; s < olds->len; s++) {
      const SampleState *old = &g_array_index(olds, SampleState, s);
      matrix.at[0][s] = 1;
      matrix.at[1 + fields->len][s] = heap_follow(old->heap, old->object, path);
    }
    if (fields->len < COUPLING_MAX_EQUATIONS && fit_is_independent(&matrix))
      g_array_append_vals(fields, path, 1);
  }
  matrix.columns = fields->len + 1;
  *is_dense = fit_spans_integers(&matrix);
  return fields;
}

static void add_probe(EquationSearch *search, const GArray *news, Probe probe) {
  Fingerprint print = {.low = probe.type};
  FOR_EACH_VALUE (const SampleState, sampled, news) {
    Value value = 0;
    if (!probe_value(search->task, &probe, sampled->heap, sampled->object, &value))
      return;
    fingerprint_add(&print, (uint64_t)value);
  }
  if (search->base.probe_count < COUPLING_MAX_PROBES &&
      fingerprint_set_add(search->seen, print, NULL))
    search->base.probes[search->base.probe_count++] = probe;
}

static void add_probes(EquationSearch *search, const GArray *news) {
  g_autoptr(Places) places = places_new(search->task->new);
  FOR_EACH_VALUE (const Path, path, places->roots)
    if (type_is_plain(path_type(path)))
      add_probe(search, news, (Probe){*path, NULL, path_type(path).kind});
  FOR_EACH_VALUE (const Component, component, search->task->components)
    if (component->class == search->task->new && component->is_reader &&
        component->method->parameter_count == 0)
      add_probe(search, news,
                (Probe){.reader = component->method, .type = component->method->result.kind});
}

// The probes that are fields come first.
static void find_curves(EquationSearch *search) {
  const Readings *states = scorer_states(search->scorer);
  Matrix fields = {.rows = SCORER_STATES, .columns = 1};
  for (size_t p = 0; p < search->base.probe_count; p++) {
    const Probe *probe = &search->base.probes[p];
    Value *column = fields.at[fields.columns], factors[FIT_MAX_COLUMNS];
    for (size_t s = 0; s < SCORER_STATES; s++) {
      fields.at[0][s] = 1;
      column[s] = states->at[s][p];
    }
    search->is_curved[p] =
        probe->reader && probe->type == TYPE_INT && !fit_solve(&fields, column, factors);
    fields.columns += !probe->reader;
  }
}

// Options

static void offer(EquationSearch *search, size_t field, Clause clause) {
  const Readings *states = scorer_states(search->scorer);
  Fingerprint print = {.high = field + 1};
  Value first = 0, value = 0;
  bool varies = false;
  for (size_t s = 0; s < SCORER_STATES; s++) {
    if (!clause_value(&clause, states->at[s], &value))
      return;
    first = s == 0 ? value : first;
    varies |= value != first;
    fingerprint_add(&print, (uint64_t)value);
  }
  if (varies && fingerprint_set_add(search->seen, print, NULL))
    g_array_append_val(search->options[field], clause);
}

// The sum as it is, and moved so that the constructors agree.
static void offer_sum(EquationSearch *search, size_t field, Sum sum) {
  Clause clause = {.type = TYPE_INT, .left = sum};
  g_autoptr(GArray) offsets = g_array_new(false, false, sizeof(Value));
  offer(search, field, clause);
  scorer_offsets(search->scorer, field, &clause, offsets);
  FOR_EACH_VALUE (const Value, offset, offsets) {
    clause.left.constant = (Value)((uint64_t)sum.constant + (uint64_t)*offset);
    offer(search, field, clause);
  }
}

static void offer_with_constant(EquationSearch *search, size_t field, size_t probe,
                                Value constant) {
  for (Value sign = 1; sign >= -1; sign -= 2) {
    offer_sum(search, field, sum_times(1, probe, sign * constant));
    offer_sum(search, field, sum_times(-1, probe, sign * constant));
  }
  if (constant <= 1)
    return;
  offer_sum(search, field, sum_times(constant, probe, 0));
  for (Operator op = OPERATOR_DIVIDE; op <= OPERATOR_REMAINDER; op++)
    offer(search, field,
          (Clause){TYPE_INT, sum_of_variable(probe), true, op, sum_of_constant(constant)});
}

static void offer_with_probe(EquationSearch *search, size_t field, size_t probe, size_t other) {
  const Probe *probes = search->base.probes;
  for (Value sign = 1; sign >= -1; sign -= 2)
    for (Value offset = -1; offset <= 1; offset++)
      if (offset == 0 || (!probes[probe].reader && !probes[other].reader))
        offer_sum(search, field, sum_plus(sum_times(1, probe, offset), sign, other));
  FOR_EACH_VALUE (const Value, constant, search->task->constants)
    if (*constant > 1 && !probes[probe].reader && !probes[other].reader)
      offer_sum(search, field, sum_plus(sum_times(*constant, probe, 0), 1, other));
}

static void list_options(EquationSearch *search, size_t field) {
  TypeKind type = path_type(&g_array_index(search->fields, Path, field)).kind;
  const Probe *probes = search->base.probes;
  size_t count = search->base.probe_count;
  search->options[field] = g_array_new(false, false, sizeof(Clause));
  for (size_t p = 0; p < count; p++)
    if (probes[p].type == type)
      offer(search, field, (Clause){.type = type, .left = sum_of_variable(p)});
  search->plain[field] = search->options[field]->len;
  for (size_t p = 0; p < count; p++) {
    for (Operator op = OPERATOR_EQUAL; type == TYPE_BOOL && op <= OPERATOR_NOT_EQUAL; op++)
      offer(search, field, (Clause){TYPE_INT, sum_of_variable(p), true, op, sum_of_constant(0)});
    if (type != TYPE_INT || probes[p].type == TYPE_DATA)
      continue;
    offer_with_constant(search, field, p, 0);
    offer_with_constant(search, field, p, 1);
    FOR_EACH_VALUE (const Value, constant, search->task->constants)
      offer_with_constant(search, field, p, *constant);
    for (size_t other = 0; other < count; other++)
      if (other != p && probes[other].type == probes[p].type)
        offer_with_probe(search, field, p, other);
  }
}

// Choices

// A row for each state: 1, and then the value of each equation.
static void tabulate(const EquationSearch *search, const EquationChoice *choice, Matrix *matrix) {
  const Readings *states = scorer_states(search->scorer);
  matrix->rows = SCORER_STATES;
  matrix->columns = 1;
  for (size_t s = 0; s < SCORER_STATES; s++)
    matrix->at[0][s] = 1;
  for (size_t f = 0; f < search->fields->len; f++) {
    for (size_t s = 0; choice->equations[f] && s < SCORER_STATES; s++)
      clause_value(choice->equations[f], states->at[s], &matrix->at[matrix->columns][s]);
    matrix->columns += choice->equations[f] != NULL;
  }
  search->task->work += SCORER_STATES * matrix->columns * matrix->columns / 2;
}

static bool is_independent(const EquationSearch *search, const EquationChoice *choice) {
  Matrix matrix;
  tabulate(search, choice, &matrix);
  return fit_is_independent(&matrix);
}

// Whether some old states have no counterpart, as with left = x - w and right = x + w, whose sum is
// always even.
static bool leaves_gaps(const EquationSearch *search, const EquationChoice *choice) {
  Matrix matrix;
  tabulate(search, choice, &matrix);
  return search->is_dense && !fit_spans_integers(&matrix);
}

// A reader such as an area fits an old getter as well as any other, but can hardly be set.
static int cost_of_equation(const EquationSearch *search, const Clause *equation) {
  int cost = (int)sum_cost(&equation->left) + 2 * equation->is_binary;
  for (size_t i = 0; i < equation->left.count; i++)
    cost += search->is_curved[equation->left.variables[i]] ? COST_OF_CURVE : 0;
  return cost;
}

// Among equals, `x + width` and `y + height` read better than `x + width` and `x + height`, and
// fields tend to keep their order.
static int cost_of_disorder(const EquationSearch *search, const EquationChoice *choice) {
  int uses[COUPLING_MAX_PROBES] = {0}, cost = 0, before = 0;
  for (size_t f = 0; f < search->fields->len; f++) {
    const Sum *sum = choice->equations[f] ? &choice->equations[f]->left : NULL;
    int last = sum ? 0 : before;
    for (size_t i = 0; sum && i < sum->count; i++) {
      cost += uses[sum->variables[i]]++;
      last = MAX(last, sum->variables[i]);
    }
    cost += last < before;
    before = last;
  }
  return cost;
}

static void rate(EquationSearch *search, EquationChoice *choice) {
  int start = 0;
  choice->score = scorer_score(search->scorer, choice->equations, &start);
  choice->score += search->start_weight * start;
  choice->score -= leaves_gaps(search, choice) ? COST_OF_GAPS : 0;
  choice->score -= cost_of_disorder(search, choice);
  for (size_t f = 0; f < search->fields->len; f++)
    if (choice->equations[f])
      choice->score += search->equation_points - cost_of_equation(search, choice->equations[f]);
}

static bool may_go_on(const EquationSearch *search) {
  return search->task->work < search->deadline &&
         budget_check(search->task->budget) == EXHAUSTED_NOTHING;
}

// Every way to give each field a probe of its own. A field goes without if there is none left, or
// if that leaves one for a later field.
static void add_starts(EquationSearch *search, EquationChoice choice, size_t field, size_t spare) {
  if (field == search->fields->len) {
    rate(search, &choice);
    g_array_append_val(search->starts, choice);
    return;
  }
  bool has_probe = false;
  for (size_t i = 0; i < search->plain[field]; i++) {
    if (search->starts->len > 0 && (search->starts->len >= MAX_STARTS || !may_go_on(search)))
      return;
    choice.equations[field] = &g_array_index(search->options[field], Clause, i);
    if (!is_independent(search, &choice))
      continue;
    has_probe = true;
    add_starts(search, choice, field + 1, spare);
  }
  choice.equations[field] = NULL;
  if (!has_probe || spare > 0)
    add_starts(search, choice, field + 1, spare - has_probe);
}

static bool try_choice(EquationSearch *search, EquationChoice next, EquationChoice *best) {
  if (!may_go_on(search) || !is_independent(search, &next))
    return false;
  rate(search, &next);
  if (next.score <= best->score)
    return false;
  *best = next;
  return true;
}

// Exchanges the equations of two fields. That reaches the orders which there was no time to start
// from.
static bool try_exchanges(EquationSearch *search, EquationChoice *best) {
  bool improved = false;
  for (size_t a = 0; a < search->fields->len; a++)
    for (size_t b = 0; b < a; b++) {
      EquationChoice next = *best;
      next.equations[a] = best->equations[b];
      next.equations[b] = best->equations[a];
      improved |= type_equal(path_type(&g_array_index(search->fields, Path, a)),
                             path_type(&g_array_index(search->fields, Path, b))) &&
                  try_choice(search, next, best);
    }
  return improved;
}

static int compare_choices(gconstpointer a, gconstpointer b) {
  return ((const EquationChoice *)b)->score - ((const EquationChoice *)a)->score;
}

// The few best choices that differ from this one in one field, for each field.
static GArray *best_neighbours(EquationSearch *search, const EquationChoice *centre) {
  GArray *neighbours = g_array_new(false, false, sizeof(EquationChoice));
  for (size_t f = 0; f < search->fields->len; f++) {
    g_autoptr(GArray) own = g_array_new(false, false, sizeof(EquationChoice));
    FOR_EACH_VALUE (const Clause, option, search->options[f]) {
      EquationChoice next = *centre, rated = {.score = G_MININT};
      next.equations[f] = option;
      if (option != centre->equations[f] && try_choice(search, next, &rated))
        g_array_append_val(own, rated);
    }
    EquationChoice unrelated = *centre, rated = {.score = G_MININT};
    unrelated.equations[f] = NULL;
    if (centre->equations[f] && try_choice(search, unrelated, &rated))
      g_array_append_val(own, rated);
    g_array_sort(own, compare_choices);
    g_array_append_vals(neighbours, own->data, MIN(own->len, NEIGHBOURS));
  }
  return neighbours;
}

// A step may change two equations, since a method often matches only when both are right.
static EquationChoice climb(EquationSearch *search, EquationChoice best) {
  search->deadline = search->task->work + WORK_OF_CLIMB;
  rate(search, &best);
  for (bool improved = true; improved;) {
    improved = try_exchanges(search, &best);
    const EquationChoice centre = best;
    g_autoptr(GArray) neighbours = best_neighbours(search, &centre);
    search->deadline += WORK_OF_CLIMB / 16;
    for (size_t i = 0; i < neighbours->len; i++)
      for (size_t j = i; j < neighbours->len; j++) {
        EquationChoice next = g_array_index(neighbours, EquationChoice, i);
        const EquationChoice *other = &g_array_index(neighbours, EquationChoice, j);
        for (size_t f = 0; f < search->fields->len; f++)
          next.equations[f] =
              next.equations[f] == centre.equations[f] ? other->equations[f] : next.equations[f];
        improved |= try_choice(search, next, &best);
      }
  }
  return best;
}

static void add_couplings(const EquationSearch *search, const GArray *choices, GArray *couplings) {
  for (size_t i = 0; i < choices->len; i++) {
    const EquationChoice *choice = &g_array_index(choices, EquationChoice, i);
    bool is_new = true;
    for (size_t j = 0; j < i; j++)
      is_new &= (g_array_index(choices, EquationChoice, j).is_spare && !choice->is_spare) ||
                memcmp(choice->equations, g_array_index(choices, EquationChoice, j).equations,
                       sizeof choice->equations) != 0;
    Coupling coupling = search->base;
    coupling.is_spare = choice->is_spare;
    for (size_t f = 0; f < search->fields->len; f++)
      if (choice->equations[f])
        coupling.equations[coupling.equation_count++] =
            (FieldEquation){g_array_index(search->fields, Path, f), *choice->equations[f]};
    if (is_new && coupling.equation_count > 0)
      g_array_append_val(couplings, coupling);
  }
}

// The scorer does not see preconditions, so it cannot tell `last = first + count` from
// `last = first + count - 1`. Only the search for a constructor can.
static void add_spares(EquationSearch *search, const EquationChoice *best, GArray *choices) {
  search->deadline = search->task->work + WORK_OF_CLIMB;
  g_autoptr(GArray) spares = best_neighbours(search, best);
  g_array_sort(spares, compare_choices);
  FOR_EACH_VALUE (EquationChoice, spare, spares) {
    spare->is_spare = true;
    if (spare_index < SPARES && spare->score > best->score - COST_OF_CURVE)
      g_array_append_vals(choices, spare, 1);
  }
}

// The tops of a few climbs; spares; one that puts the constructors first; one with only the
// equations that earn points, since an old field may be a cache; some of the plainest; the best
// without each equation.
static GArray *choose(EquationSearch *search) {
  GArray *choices = g_array_new(false, false, sizeof(EquationChoice));
  const EquationChoice *starts = (const EquationChoice *)search->starts->data;
  for (size_t i = 0; i < MIN(search->starts->len, CLIMBS); i++) {
    EquationChoice top = climb(search, starts[i]);
    g_array_append_val(choices, top);
  }
  g_array_sort(choices, compare_choices);
  const EquationChoice best = g_array_index(choices, EquationChoice, 0);
  add_spares(search, &best, choices);
  search->start_weight = START_FIRST;
  EquationChoice eager = climb(search, best);
  g_array_append_val(choices, eager);
  search->start_weight = 0;
  search->equation_points = 0;
  EquationChoice lean = climb(search, best);
  g_array_append_val(choices, lean);
  g_array_append_vals(choices, starts, MIN(search->starts->len, RUNNERS_UP));
  for (size_t f = search->fields->len; f-- > 0;) {
    EquationChoice looser = best;
    looser.equations[f] = NULL;
    g_array_append_val(choices, looser);
  }
  return choices;
}

void couplings_add_equations(AdaptTask *task, const GArray *olds, const GArray *news,
                             GArray *couplings) {
  bool is_dense = false;
  g_autoptr(GArray) fields = independent_fields(task, olds, &is_dense);
  g_autoptr(FingerprintSet) seen = fingerprint_set_new();
  g_autoptr(GArray) starts = g_array_new(false, false, sizeof(EquationChoice));
  EquationSearch search = {.task = task,
                           .fields = fields,
                           .seen = seen,
                           .starts = starts,
                           .equation_points = POINTS_PER_EQUATION,
                           .is_dense = is_dense};
  add_probes(&search, news);
  g_autoptr(Scorer) scorer = scorer_new(task, &search.base, fields, olds, news);
  search.scorer = scorer;
  find_curves(&search);
  for (size_t f = 0; f < fields->len; f++)
    list_options(&search, f);
  search.deadline = task->work + WORK_OF_STARTS;
  add_starts(&search, (EquationChoice){0}, 0, 0);
  size_t unrelated = 0;
  for (size_t f = 0; f < fields->len; f++)
    unrelated += !g_array_index(starts, EquationChoice, 0).equations[f];
  if (unrelated > 0)
    add_starts(&search, (EquationChoice){0}, 0, unrelated);
  g_array_sort(starts, compare_choices);
  g_autoptr(GArray) choices = choose(&search);
  add_couplings(&search, choices, couplings);
  for (size_t f = 0; f < fields->len; f++)
    g_array_unref(search.options[f]);
}
