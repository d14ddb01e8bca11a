// Tabulates what each plain call of the new class does, and compares the old methods with that.
#include "apps/adapt/scorer.h"

#include "apps/adapt/fit.h"
#include "base/each.h"

// A getter or a setter matches under almost any equations, so it earns less than a method that
// computes.
enum { POINTS_PLAIN = 20, POINTS_COMPUTING = 160, MAX_OUTCOMES = 400 };

// What one call with one choice of arguments does in each state.
typedef struct ObservedCall {
  bool constructs;
  int points;    // that a match with it is worth at least
  TypeKind type; // of the result, for a reader; otherwise TYPE_VOID
  Value results[SCORER_STATES];
  Readings after; // of the object that it returns, or else of the receiver
} ObservedCall;

// The same for an old method: the fields afterwards take the place of the probes.
typedef ObservedCall Expectation;

// An old field that is a linear function of the related ones.
typedef struct Dependent {
  Path path;
  Value factors[FIT_MAX_COLUMNS]; // the constant first
} Dependent;

struct Scorer {
  AdaptTask *task;
  const Coupling *base;
  const GArray *fields;
  const SampleState *model; // an old object to overwrite
  Heap *scratch;
  Readings states;
  Value numbers[SCORER_STATES][ADAPT_MAX_PARAMETERS]; // from which arguments are made
  GArray *outcomes;                                   // ObservedCall
  GArray *starts;                                     // Expectation, of the old constructors
  GArray *dependents;                                 // Dependent
};

static const Value THROWN = INT64_MIN;

static int points_for(const Function *method) {
  FOR_EACH_STATEMENT (const Statement, statement, method)
    if (statement->kind == STATEMENT_ARITHMETIC || statement->kind == STATEMENT_BRANCH)
      return POINTS_COMPUTING;
  return POINTS_PLAIN;
}

static bool takes_plain_values(const Function *method) {
  bool plain = method->parameter_count <= ADAPT_MAX_PARAMETERS;
  for (size_t i = 0; plain && i < method->parameter_count; i++)
    plain = type_is_plain(parameter_type(method, i));
  return plain;
}

// The arguments in one state. A pick p stands for the p-th number, -p for its negative.
enum { PICK_ZERO = 0, PICK_ONE = 100 };
static void make_arguments(const Scorer *scorer, const Function *method, const int *picks,
                           size_t state, Value *arguments) {
  for (size_t i = 0; i < method->parameter_count; i++) {
    int pick = picks ? picks[i] : (int)i + 1;
    TypeKind kind = parameter_type(method, i).kind;
    Value number = pick == PICK_ZERO  ? 0
                   : pick == PICK_ONE ? 1
                                      : scorer->numbers[state][ABS(pick) - 1];
    arguments[i] = kind == TYPE_BOOL              ? (number % 2 != 0) != (pick < 0)
                   : kind == TYPE_INT && pick < 0 ? -number
                                                  : number;
  }
}

static bool read_probes(Scorer *scorer, Heap *heap, Value object, Value *values) {
  bool is_defined = object != 0;
  for (size_t p = 0; is_defined && p < scorer->base->probe_count; p++)
    is_defined = probe_value(scorer->task, &scorer->base->probes[p], heap, object, &values[p]);
  return is_defined;
}

// Runs a call on the scratch heap, notes its result, and returns the object to look at, or 0.
static Value observe(Scorer *scorer, const Record *class, const Function *method, Value object,
                     const int *picks, size_t state, ObservedCall *outcome) {
  Value arguments[ADAPT_MAX_PARAMETERS];
  make_arguments(scorer, method, picks, state, arguments);
  CallEnd end = task_call(scorer->task, scorer->scratch, class, method, object, arguments);
  bool gives_object = method->is_constructor || type_object(method->result) == class;
  outcome->results[state] = end.status == STATUS_THREW   ? THROWN
                            : outcome->type == TYPE_VOID ? 0
                                                         : end.value;
  if (!call_has_ended(end) || (gives_object && end.status == STATUS_THREW))
    return 0;
  return gives_object ? end.value : object;
}

static void add_outcome(Scorer *scorer, const GArray *news, const Component *component,
                        const int *picks) {
  if (scorer->outcomes->len == MAX_OUTCOMES)
    return;
  ObservedCall outcome;
  memset(&outcome, 0, sizeof outcome);
  outcome.constructs = component->method->is_constructor;
  outcome.points = component->is_reader ? points_for(component->method) : 0;
  for (size_t i = 0; !component->is_reader && i < component->method->parameter_count; i++)
    outcome.points += picks[i] == (int)i + 1; // arguments tend to keep their order
  outcome.type = component->is_reader ? component->method->result.kind : TYPE_VOID;
  for (size_t s = 0; s < SCORER_STATES; s++) {
    const SampleState *sampled = &g_array_index(news, SampleState, s % news->len);
    heap_assign(scorer->scratch, sampled->heap);
    Value object =
        observe(scorer, component->class, component->method, sampled->object, picks, s, &outcome);
    outcome.after.valid |=
        (uint32_t)read_probes(scorer, scorer->scratch, object, outcome.after.at[s]) << s;
  }
  if (outcome.after.valid != 0)
    g_array_append_val(scorer->outcomes, outcome);
}

// Up to two arguments may be anything plain; up to four may come in any order.
static void add_outcomes(Scorer *scorer, const GArray *news, const Component *component, int *picks,
                         size_t index) {
  static const int free_picks[] = {1, 2, -1, -2, PICK_ZERO, PICK_ONE};
  size_t count = component->method->parameter_count;
  if (index == count) {
    add_outcome(scorer, news, component, picks);
    return;
  }
  for (size_t i = 0; i < (count <= 2 ? G_N_ELEMENTS(free_picks) : count); i++) {
    picks[index] = count <= 2 ? free_picks[i] : (int)i + 1;
    bool is_wanted = count <= 4 || i == index;
    for (size_t j = 0; count > 2 && j < index; j++)
      is_wanted &= picks[j] != picks[index];
    if (is_wanted &&
        (picks[index] >= 0 || parameter_type(component->method, index).kind != TYPE_DATA))
      add_outcomes(scorer, news, component, picks, index + 1);
  }
}

static void overwrite(Heap *heap, Value object, Path path, Value value) {
  const Field *field = path.fields[--path.length];
  Value holder = path.length > 0 ? heap_follow(heap, object, &path) : object;
  if (holder != 0)
    heap_set(heap, holder, field, value);
}

// Runs an old method in each state that `before` describes.
static void expect(Scorer *scorer, const Function *goal, const Readings *before,
                   Expectation *expected) {
  const GArray *fields = scorer->fields;
  Value model = scorer->model->object;
  expected->constructs = goal->is_constructor;
  expected->type = type_is_plain(goal->result) ? goal->result.kind : TYPE_VOID;
  expected->after.valid = 0;
  for (size_t s = 0; s < SCORER_STATES; s++) {
    heap_assign(scorer->scratch, scorer->model->heap);
    for (size_t f = 0; before && f < fields->len; f++)
      overwrite(scorer->scratch, model, g_array_index(fields, Path, f), before->at[s][f]);
    FOR_EACH_VALUE (const Dependent, dependent, scorer->dependents) {
      uint64_t value = (uint64_t)dependent->factors[0];
      for (size_t f = 0; before && f < fields->len; f++)
        value += (uint64_t)dependent->factors[1 + f] * (uint64_t)before->at[s][f];
      overwrite(scorer->scratch, model, dependent->path, (Value)value);
    }
    Value object = observe(scorer, scorer->task->old, goal, model, NULL, s, expected);
    expected->after.valid |= (uint32_t)(object != 0) << s;
    for (size_t f = 0; object != 0 && f < fields->len; f++)
      expected->after.at[s][f] =
          heap_follow(scorer->scratch, object, &g_array_index(fields, Path, f));
  }
}

static void find_dependents(Scorer *scorer, const GArray *olds) {
  Matrix matrix = {.rows = olds->len, .columns = 1 + scorer->fields->len};
  g_autoptr(GArray) all = couplings_old_fields(scorer->task);
  FOR_EACH_VALUE (const Path, path, all) {
    Value target[FIT_MAX_ROWS];
    for (size_t s = 0; s < olds->len; s++) {
      const SampleState *old = &g_array_index(olds, SampleState, s);
      matrix.at[0][s] = 1;
      for (size_t f = 0; f < scorer->fields->len; f++)
        matrix.at[1 + f][s] =
            heap_follow(old->heap, old->object, &g_array_index(scorer->fields, Path, f));
      target[s] = heap_follow(old->heap, old->object, path);
    }
    Dependent dependent = {.path = *path};
    bool is_related = false;
    FOR_EACH_VALUE (const Path, field, scorer->fields)
      is_related |= paths_equal(field, path);
    if (!is_related && fit_solve(&matrix, target, dependent.factors))
      g_array_append_val(scorer->dependents, dependent);
  }
}

Scorer *scorer_new(AdaptTask *task, const Coupling *base, const GArray *fields, const GArray *olds,
                   const GArray *news) {
  Scorer *scorer = g_new(Scorer, 1);
  *scorer = (Scorer){.task = task,
                     .base = base,
                     .fields = fields,
                     .model = &g_array_index(olds, SampleState, 0),
                     .scratch = heap_new(),
                     .outcomes = g_array_new(false, false, sizeof(ObservedCall)),
                     .starts = g_array_new(false, false, sizeof(Expectation)),
                     .dependents = g_array_new(false, false, sizeof(Dependent))};
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (size_t s = 0; s < SCORER_STATES; s++) {
    const SampleState *sampled = &g_array_index(news, SampleState, s % news->len);
    read_probes(scorer, sampled->heap, sampled->object, scorer->states.at[s]);
    for (size_t i = 0; i < ADAPT_MAX_PARAMETERS; i++)
      scorer->numbers[s][i] = g_rand_int_range(random, 1, s % 2 ? 8 : 24);
  }
  int picks[ADAPT_MAX_PARAMETERS] = {0};
  FOR_EACH_VALUE (const Component, component, task->components)
    if (takes_plain_values(component->method) && component->class == task->new)
      add_outcomes(scorer, news, component, picks, 0);
  find_dependents(scorer, olds);
  FOR_EACH (const Function, goal, task->goals)
    if (goal->is_constructor && takes_plain_values(goal)) {
      Expectation expected = {0};
      expect(scorer, goal, NULL, &expected);
      g_array_append_val(scorer->starts, expected);
    }
  return scorer;
}

void scorer_free(Scorer *scorer) {
  heap_free(scorer->scratch);
  g_array_unref(scorer->outcomes);
  g_array_unref(scorer->starts);
  g_array_unref(scorer->dependents);
  g_free(scorer);
}

const Readings *scorer_states(const Scorer *scorer) {
  return &scorer->states;
}

// Whether the field always exceeds the clause by `*offset`, which is found if it is not yet known.
static bool differs_by(const Readings *expected, size_t field, const Readings *after,
                       const Clause *clause, Value *offset, bool is_known) {
  uint32_t valid = expected->valid & after->valid;
  for (size_t s = 0; s < SCORER_STATES; s++) {
    Value value = 0;
    if (!(valid >> s & 1))
      continue;
    if (!clause_value(clause, after->at[s], &value) ||
        __builtin_sub_overflow(expected->at[s][field], value, &value) ||
        (is_known && value != *offset))
      return false;
    *offset = value;
    is_known = true;
  }
  return __builtin_popcount(valid) >= 3;
}

void scorer_offsets(const Scorer *scorer, size_t field, const Clause *clause, GArray *offsets) {
  FOR_EACH_VALUE (const Expectation, start, scorer->starts)
    FOR_EACH_VALUE (const ObservedCall, outcome, scorer->outcomes) {
      Value offset = 0;
      if (outcome->constructs &&
          differs_by(&start->after, field, &outcome->after, clause, &offset, false))
        g_array_append_val(offsets, offset);
    }
}

// The share of `points` for the call that gets most fields right.
static int score_change(Scorer *scorer, const Expectation *expected, const Clause *const *equations,
                        int points) {
  int best = 0;
  scorer->task->work += scorer->outcomes->len * scorer->fields->len;
  FOR_EACH_VALUE (const ObservedCall, outcome, scorer->outcomes) {
    if (outcome->type != TYPE_VOID || outcome->constructs != expected->constructs)
      continue;
    int related = 0, right = 0;
    for (size_t f = 0; f < scorer->fields->len; f++) {
      Value offset = 0;
      related += equations[f] != NULL;
      right += equations[f] &&
               differs_by(&expected->after, f, &outcome->after, equations[f], &offset, true);
    }
    int earned = right == related ? points : points * right / related / 2;
    best = MAX(best, earned + outcome->points * right / MAX(related, 1));
  }
  return best;
}

static int score_result(const Scorer *scorer, const Expectation *expected, int points) {
  FOR_EACH_VALUE (const ObservedCall, outcome, scorer->outcomes) {
    uint32_t valid = expected->after.valid & outcome->after.valid;
    bool alike = outcome->type == expected->type, varies = false;
    for (size_t s = 0, first = NO_INDEX; alike && s < SCORER_STATES; s++)
      if (valid >> s & 1) {
        first = MIN(first, s);
        alike = outcome->results[s] == expected->results[s];
        varies |= outcome->results[s] != outcome->results[first];
      }
    if (alike && varies)
      return MAX(points, outcome->points);
  }
  return 0;
}

static bool changes_fields(const Scorer *scorer, const Readings *before, const Readings *after) {
  for (size_t s = 0; s < SCORER_STATES; s++)
    if ((after->valid >> s & 1) &&
        memcmp(before->at[s], after->at[s], scorer->fields->len * sizeof(Value)) != 0)
      return true;
  return false;
}

int scorer_score(Scorer *scorer, const Clause *const *equations, int *start) {
  Readings before;
  for (size_t s = 0; s < SCORER_STATES; s++)
    for (size_t f = 0; f < scorer->fields->len; f++)
      if (!equations[f] || !clause_value(equations[f], scorer->states.at[s], &before.at[s][f]))
        before.at[s][f] = heap_follow(scorer->model->heap, scorer->model->object,
                                      &g_array_index(scorer->fields, Path, f));
  *start = 0;
  FOR_EACH_VALUE (const Expectation, expected, scorer->starts)
    *start += score_change(scorer, expected, equations, POINTS_PLAIN);
  int score = *start;
  FOR_EACH (const Function, goal, scorer->task->goals) {
    if (goal->is_constructor || !takes_plain_values(goal))
      continue;
    Expectation expected;
    expect(scorer, goal, &before, &expected);
    if (changes_fields(scorer, &before, &expected.after))
      score += score_change(scorer, &expected, equations, points_for(goal));
    else if (expected.type != TYPE_VOID)
      score += score_result(scorer, &expected, points_for(goal));
  }
  return score;
}
