// Couplings for classes without nodes: each old field equals an expression over the new class's
// fields and readers. As in MASK, the expressions are of one type and must cover all that the old
// class can return. They must also be independent, or the new class has no room for the old state.
//
// There are too many to try. So the best of the plainest are improved step by step.
#include "apps/adapt/evidence.h"
#include "apps/adapt/fit.h"
#include "base/each.h"
#include "search/places.h"

enum {
  MAX_STARTS = 1200,
  CLIMBS = 2,
  NEIGHBOURS = 6,
  RUNNERS_UP = 5,
  SPARES = 16,
  POINTS_PER_TIE = 1000,
  COST_OF_GAPS = 700,
  COST_OF_CURVE = 170,
  START_FIRST = 50
};
enum { WORK_OF_STARTS = 40000000, WORK_OF_CLIMB = 40000000 };

typedef struct EquationChoice {
  const Clause *ties[COUPLING_MAX_TIES]; // by field; NULL if it has none
  int score;
  bool is_spare;
} EquationChoice;

typedef struct Climber {
  AdaptTask *task;
  Coupling base;
  GArray *fields; // Path
  Scorer *evidence;
  GArray *options[COUPLING_MAX_TIES];  // Clause, by field; the plain probes come first
  size_t plain[COUPLING_MAX_TIES];     // how many those are
  bool is_curved[COUPLING_MAX_PROBES]; // an int reader that is no linear function of the fields
  bool is_dense;                       // the old fields take all combinations of values
  FingerprintSet *seen;                // the values of the options of one field
  GArray *starts;                      // EquationChoice
  int start_weight;                    // of the constructors' points
  int tie_points;                      // for each field that has one
  uint64_t deadline;
} Climber;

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
    if (fields->len < COUPLING_MAX_TIES && fit_is_independent(&matrix))
      g_array_append_vals(fields, path, 1);
  }
  matrix.columns = fields->len + 1;
  *is_dense = fit_spans_integers(&matrix);
  return fields;
}

static void add_probe(Climber *climber, const GArray *news, Probe probe) {
  Fingerprint print = {.low = probe.type};
  FOR_EACH_VALUE (const SampleState, specimen, news) {
    Value value = 0;
    if (!probe_value(climber->task, &probe, specimen->heap, specimen->object, &value))
      return;
    fingerprint_add(&print, (uint64_t)value);
  }
  if (climber->base.probe_count < COUPLING_MAX_PROBES &&
      fingerprint_set_add(climber->seen, print, NULL))
    climber->base.probes[climber->base.probe_count++] = probe;
}

static void add_probes(Climber *climber, const GArray *news) {
  g_autoptr(Places) places = places_new(climber->task->new);
  FOR_EACH_VALUE (const Path, path, places->roots)
    if (type_is_plain(path_type(path)))
      add_probe(climber, news, (Probe){*path, NULL, path_type(path).kind});
  FOR_EACH_VALUE (const Component, tool, climber->task->tools)
    if (tool->class == climber->task->new && tool->is_reader && tool->method->parameter_count == 0)
      add_probe(climber, news, (Probe){.reader = tool->method, .type = tool->method->result.kind});
}

// The probes that are fields come first.
static void find_curves(Climber *climber) {
  const Readings *states = evidence_states(climber->evidence);
  Matrix fields = {.rows = EVIDENCE_STATES, .columns = 1};
  for (size_t p = 0; p < climber->base.probe_count; p++) {
    const Probe *probe = &climber->base.probes[p];
    Value *column = fields.at[fields.columns], factors[FIT_MAX_COLUMNS];
    for (size_t s = 0; s < EVIDENCE_STATES; s++) {
      fields.at[0][s] = 1;
      column[s] = states->at[s][p];
    }
    climber->is_curved[p] =
        probe->reader && probe->type == TYPE_INT && !fit_solve(&fields, column, factors);
    fields.columns += !probe->reader;
  }
}

// Options

static void offer(Climber *climber, size_t field, Clause clause) {
  const Readings *states = evidence_states(climber->evidence);
  Fingerprint print = {.high = field + 1};
  Value first = 0, value = 0;
  bool varies = false;
  for (size_t s = 0; s < EVIDENCE_STATES; s++) {
    if (!clause_value(&clause, states->at[s], &value))
      return;
    first = s == 0 ? value : first;
    varies |= value != first;
    fingerprint_add(&print, (uint64_t)value);
  }
  if (varies && fingerprint_set_add(climber->seen, print, NULL))
    g_array_append_val(climber->options[field], clause);
}

// The sum as it is, and moved so that the constructors agree.
static void offer_sum(Climber *climber, size_t field, Sum sum) {
  Clause clause = {.type = TYPE_INT, .left = sum};
  g_autoptr(GArray) offsets = g_array_new(false, false, sizeof(Value));
  offer(climber, field, clause);
  evidence_offsets(climber->evidence, field, &clause, offsets);
  FOR_EACH_VALUE (const Value, offset, offsets) {
    clause.left.constant = (Value)((uint64_t)sum.constant + (uint64_t)*offset);
    offer(climber, field, clause);
  }
}

static void offer_with_constant(Climber *climber, size_t field, size_t probe, Value constant) {
  for (Value sign = 1; sign >= -1; sign -= 2) {
    offer_sum(climber, field, sum_times(1, probe, sign * constant));
    offer_sum(climber, field, sum_times(-1, probe, sign * constant));
  }
  if (constant <= 1)
    return;
  offer_sum(climber, field, sum_times(constant, probe, 0));
  for (Operator op = OPERATOR_DIVIDE; op <= OPERATOR_REMAINDER; op++)
    offer(climber, field,
          (Clause){TYPE_INT, sum_of_variable(probe), true, op, sum_of_constant(constant)});
}

static void offer_with_probe(Climber *climber, size_t field, size_t probe, size_t other) {
  const Probe *probes = climber->base.probes;
  for (Value sign = 1; sign >= -1; sign -= 2)
    for (Value offset = -1; offset <= 1; offset++)
      if (offset == 0 || (!probes[probe].reader && !probes[other].reader))
        offer_sum(climber, field, sum_plus(sum_times(1, probe, offset), sign, other));
  FOR_EACH_VALUE (const Value, constant, climber->task->constants)
    if (*constant > 1 && !probes[probe].reader && !probes[other].reader)
      offer_sum(climber, field, sum_plus(sum_times(*constant, probe, 0), 1, other));
}

static void list_options(Climber *climber, size_t field) {
  TypeKind type = path_type(&g_array_index(climber->fields, Path, field)).kind;
  const Probe *probes = climber->base.probes;
  size_t count = climber->base.probe_count;
  climber->options[field] = g_array_new(false, false, sizeof(Clause));
  for (size_t p = 0; p < count; p++)
    if (probes[p].type == type)
      offer(climber, field, (Clause){.type = type, .left = sum_of_variable(p)});
  climber->plain[field] = climber->options[field]->len;
  for (size_t p = 0; p < count; p++) {
    for (Operator op = OPERATOR_EQUAL; type == TYPE_BOOL && op <= OPERATOR_NOT_EQUAL; op++)
      offer(climber, field, (Clause){TYPE_INT, sum_of_variable(p), true, op, sum_of_constant(0)});
    if (type != TYPE_INT || probes[p].type == TYPE_DATA)
      continue;
    offer_with_constant(climber, field, p, 0);
    offer_with_constant(climber, field, p, 1);
    FOR_EACH_VALUE (const Value, constant, climber->task->constants)
      offer_with_constant(climber, field, p, *constant);
    for (size_t other = 0; other < count; other++)
      if (other != p && probes[other].type == probes[p].type)
        offer_with_probe(climber, field, p, other);
  }
}

// Choices

// A row for each state: 1, and then the value of each tie.
static void tabulate(const Climber *climber, const EquationChoice *choice, Matrix *matrix) {
  const Readings *states = evidence_states(climber->evidence);
  matrix->rows = EVIDENCE_STATES;
  matrix->columns = 1;
  for (size_t s = 0; s < EVIDENCE_STATES; s++)
    matrix->at[0][s] = 1;
  for (size_t f = 0; f < climber->fields->len; f++) {
    for (size_t s = 0; choice->ties[f] && s < EVIDENCE_STATES; s++)
      clause_value(choice->ties[f], states->at[s], &matrix->at[matrix->columns][s]);
    matrix->columns += choice->ties[f] != NULL;
  }
  climber->task->work += EVIDENCE_STATES * matrix->columns * matrix->columns / 2;
}

static bool is_independent(const Climber *climber, const EquationChoice *choice) {
  Matrix matrix;
  tabulate(climber, choice, &matrix);
  return fit_is_independent(&matrix);
}

// Whether some old states have no counterpart, as with left = x - w and right = x + w, whose sum is
// always even.
static bool leaves_gaps(const Climber *climber, const EquationChoice *choice) {
  Matrix matrix;
  tabulate(climber, choice, &matrix);
  return climber->is_dense && !fit_spans_integers(&matrix);
}

// A reader such as an area fits an old getter as well as any other, but can hardly be set.
static int cost_of_tie(const Climber *climber, const Clause *tie) {
  int cost = (int)sum_cost(&tie->left) + 2 * tie->is_binary;
  for (size_t i = 0; i < tie->left.count; i++)
    cost += climber->is_curved[tie->left.variables[i]] ? COST_OF_CURVE : 0;
  return cost;
}

// Among equals, `x + width` and `y + height` read better than `x + width` and `x + height`, and
// fields tend to keep their order.
static int cost_of_disorder(const Climber *climber, const EquationChoice *choice) {
  int uses[COUPLING_MAX_PROBES] = {0}, cost = 0, before = 0;
  for (size_t f = 0; f < climber->fields->len; f++) {
    const Sum *sum = choice->ties[f] ? &choice->ties[f]->left : NULL;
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

static void rate(Climber *climber, EquationChoice *choice) {
  int start = 0;
  choice->score = evidence_score(climber->evidence, choice->ties, &start);
  choice->score += climber->start_weight * start;
  choice->score -= leaves_gaps(climber, choice) ? COST_OF_GAPS : 0;
  choice->score -= cost_of_disorder(climber, choice);
  for (size_t f = 0; f < climber->fields->len; f++)
    if (choice->ties[f])
      choice->score += climber->tie_points - cost_of_tie(climber, choice->ties[f]);
}

static bool may_go_on(const Climber *climber) {
  return climber->task->work < climber->deadline &&
         budget_check(climber->task->budget) == EXHAUSTED_NOTHING;
}

// Every way to give each field a probe of its own. A field goes without if there is none left, or
// if that leaves one for a later field.
static void add_starts(Climber *climber, EquationChoice choice, size_t field, size_t spare) {
  if (field == climber->fields->len) {
    rate(climber, &choice);
    g_array_append_val(climber->starts, choice);
    return;
  }
  bool has_probe = false;
  for (size_t i = 0; i < climber->plain[field]; i++) {
    if (climber->starts->len > 0 && (climber->starts->len >= MAX_STARTS || !may_go_on(climber)))
      return;
    choice.ties[field] = &g_array_index(climber->options[field], Clause, i);
    if (!is_independent(climber, &choice))
      continue;
    has_probe = true;
    add_starts(climber, choice, field + 1, spare);
  }
  choice.ties[field] = NULL;
  if (!has_probe || spare > 0)
    add_starts(climber, choice, field + 1, spare - has_probe);
}

static bool try_choice(Climber *climber, EquationChoice next, EquationChoice *best) {
  if (!may_go_on(climber) || !is_independent(climber, &next))
    return false;
  rate(climber, &next);
  if (next.score <= best->score)
    return false;
  *best = next;
  return true;
}

// Exchanges the ties of two fields. That reaches the orders which there was no time to start from.
static bool try_exchanges(Climber *climber, EquationChoice *best) {
  bool improved = false;
  for (size_t a = 0; a < climber->fields->len; a++)
    for (size_t b = 0; b < a; b++) {
      EquationChoice next = *best;
      next.ties[a] = best->ties[b];
      next.ties[b] = best->ties[a];
      improved |= type_equal(path_type(&g_array_index(climber->fields, Path, a)),
                             path_type(&g_array_index(climber->fields, Path, b))) &&
                  try_choice(climber, next, best);
    }
  return improved;
}

static int compare_choices(gconstpointer a, gconstpointer b) {
  return ((const EquationChoice *)b)->score - ((const EquationChoice *)a)->score;
}

// The few best choices that differ from this one in one field, for each field.
static GArray *best_neighbours(Climber *climber, const EquationChoice *centre) {
  GArray *neighbours = g_array_new(false, false, sizeof(EquationChoice));
  for (size_t f = 0; f < climber->fields->len; f++) {
    g_autoptr(GArray) own = g_array_new(false, false, sizeof(EquationChoice));
    FOR_EACH_VALUE (const Clause, option, climber->options[f]) {
      EquationChoice next = *centre, rated = {.score = G_MININT};
      next.ties[f] = option;
      if (option != centre->ties[f] && try_choice(climber, next, &rated))
        g_array_append_val(own, rated);
    }
    EquationChoice untied = *centre, rated = {.score = G_MININT};
    untied.ties[f] = NULL;
    if (centre->ties[f] && try_choice(climber, untied, &rated))
      g_array_append_val(own, rated);
    g_array_sort(own, compare_choices);
    g_array_append_vals(neighbours, own->data, MIN(own->len, NEIGHBOURS));
  }
  return neighbours;
}

// A step may change two ties, since a method often matches only when both are right.
static EquationChoice climb(Climber *climber, EquationChoice best) {
  climber->deadline = climber->task->work + WORK_OF_CLIMB;
  rate(climber, &best);
  for (bool improved = true; improved;) {
    improved = try_exchanges(climber, &best);
    const EquationChoice centre = best;
    g_autoptr(GArray) neighbours = best_neighbours(climber, &centre);
    climber->deadline += WORK_OF_CLIMB / 16;
    for (size_t i = 0; i < neighbours->len; i++)
      for (size_t j = i; j < neighbours->len; j++) {
        EquationChoice next = g_array_index(neighbours, EquationChoice, i);
        const EquationChoice *other = &g_array_index(neighbours, EquationChoice, j);
        for (size_t f = 0; f < climber->fields->len; f++)
          next.ties[f] = next.ties[f] == centre.ties[f] ? other->ties[f] : next.ties[f];
        improved |= try_choice(climber, next, &best);
      }
  }
  return best;
}

static void add_couplings(const Climber *climber, const GArray *choices, GArray *couplings) {
  for (size_t i = 0; i < choices->len; i++) {
    const EquationChoice *choice = &g_array_index(choices, EquationChoice, i);
    bool is_new = true;
    for (size_t j = 0; j < i; j++)
      is_new &= (g_array_index(choices, EquationChoice, j).is_spare && !choice->is_spare) ||
                memcmp(choice->ties, g_array_index(choices, EquationChoice, j).ties,
                       sizeof choice->ties) != 0;
    Coupling coupling = climber->base;
    coupling.is_spare = choice->is_spare;
    for (size_t f = 0; f < climber->fields->len; f++)
      if (choice->ties[f])
        coupling.ties[coupling.tie_count++] =
            (FieldEquation){g_array_index(climber->fields, Path, f), *choice->ties[f]};
    if (is_new && coupling.tie_count > 0)
      g_array_append_val(couplings, coupling);
  }
}

// The evidence does not see preconditions, so it cannot tell `last = first + count` from
// `last = first + count - 1`. Only the search for a constructor can.
static void add_spares(Climber *climber, const EquationChoice *best, GArray *choices) {
  climber->deadline = climber->task->work + WORK_OF_CLIMB;
  g_autoptr(GArray) spares = best_neighbours(climber, best);
  g_array_sort(spares, compare_choices);
  FOR_EACH_VALUE (EquationChoice, spare, spares) {
    spare->is_spare = true;
    if (spare_index < SPARES && spare->score > best->score - COST_OF_CURVE)
      g_array_append_vals(choices, spare, 1);
  }
}

// The tops of a few climbs; spares; one that puts the constructors first; one with only the ties
// that earn points, since an old field may be a cache; some of the plainest; the best without each
// tie.
static GArray *choose(Climber *climber) {
  GArray *choices = g_array_new(false, false, sizeof(EquationChoice));
  const EquationChoice *starts = (const EquationChoice *)climber->starts->data;
  for (size_t i = 0; i < MIN(climber->starts->len, CLIMBS); i++) {
    EquationChoice top = climb(climber, starts[i]);
    g_array_append_val(choices, top);
  }
  g_array_sort(choices, compare_choices);
  const EquationChoice best = g_array_index(choices, EquationChoice, 0);
  add_spares(climber, &best, choices);
  climber->start_weight = START_FIRST;
  EquationChoice eager = climb(climber, best);
  g_array_append_val(choices, eager);
  climber->start_weight = 0;
  climber->tie_points = 0;
  EquationChoice lean = climb(climber, best);
  g_array_append_val(choices, lean);
  g_array_append_vals(choices, starts, MIN(climber->starts->len, RUNNERS_UP));
  for (size_t f = climber->fields->len; f-- > 0;) {
    EquationChoice looser = best;
    looser.ties[f] = NULL;
    g_array_append_val(choices, looser);
  }
  return choices;
}

void couplings_add_ties(AdaptTask *task, const GArray *olds, const GArray *news,
                        GArray *couplings) {
  bool is_dense = false;
  g_autoptr(GArray) fields = independent_fields(task, olds, &is_dense);
  g_autoptr(FingerprintSet) seen = fingerprint_set_new();
  g_autoptr(GArray) starts = g_array_new(false, false, sizeof(EquationChoice));
  Climber climber = {.task = task,
                     .fields = fields,
                     .seen = seen,
                     .starts = starts,
                     .tie_points = POINTS_PER_TIE,
                     .is_dense = is_dense};
  add_probes(&climber, news);
  g_autoptr(Scorer) evidence = evidence_new(task, &climber.base, fields, olds, news);
  climber.evidence = evidence;
  find_curves(&climber);
  for (size_t f = 0; f < fields->len; f++)
    list_options(&climber, f);
  climber.deadline = task->work + WORK_OF_STARTS;
  add_starts(&climber, (EquationChoice){0}, 0, 0);
  size_t untied = 0;
  for (size_t f = 0; f < fields->len; f++)
    untied += !g_array_index(starts, EquationChoice, 0).ties[f];
  if (untied > 0)
    add_starts(&climber, (EquationChoice){0}, 0, untied);
  g_array_sort(starts, compare_choices);
  g_autoptr(GArray) choices = choose(&climber);
  add_couplings(&climber, choices, couplings);
  for (size_t f = 0; f < fields->len; f++)
    g_array_unref(climber.options[f]);
}
