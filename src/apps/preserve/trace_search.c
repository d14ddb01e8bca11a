// The order of the stages of the search, and their effort.
#include "apps/preserve/trace_search.h"

#include "apps/preserve/choice_system.h"
#include "apps/preserve/divergence.h"
#include "base/each.h"
#include "search/strategies.h"

// In statements run and words copied.
enum { QUICK_WORK = 1 << 21, DEEP_BREADTH = 1 << 27, DEEP_RANDOM = 1 << 26, SHRINK_WORK = 1 << 25 };
enum { STEERED_STEPS = 1 << 16, LONG_STEPS = 1 << 23, SHRUNK_STEPS = 1 << 22 }; // for one run
enum { QUEUE_WORDS = 1 << 24 };
enum { QUICK_RUNS = 300, DEEP_RUNS = 20000, STEERED_SHARE = 8, LONG_SHARE = 16, VARIATIONS = 40 };
enum { STEERED_LENGTH = 24, SHORT_LENGTH = 400, LONG_LENGTH = 8000 }; // in choices

static void explore_exhaustively(ChoiceSystem *choices, const TraceSearchOptions *options) {
  const BreadthLimits limits = {
      options->depth, WORK_UNBOUNDED, options->depth ? options->depth : SIZE_MAX,
      options->effort == EFFORT_QUICK ? QUICK_WORK : DEEP_BREADTH, QUEUE_WORDS};
  const Coverage coverage = explore_breadth_first(&choices->system, limits, NULL);
  choices->result->closed = coverage.closed;
  choices->result->depth = coverage.depth;
  choices->result->states = coverage.states + 1; // the one before the program starts
}

static void steer_ints(ChoiceSystem *choices, size_t runs, uint64_t work) {
  g_autoptr(Steerer) steerer = steerer_new();
  choices->step_limit = STEERED_STEPS;
  choice_system_watch(choices, steerer);
  explore_steered(&choices->system, steerer, runs, STEERED_LENGTH, work);
  choice_system_watch(choices, NULL);
}

static void walk(ChoiceSystem *choices, size_t runs, size_t length, uint64_t steps, uint64_t work) {
  choices->step_limit = steps;
  const WalkCounts walks = explore_randomly(&choices->system, runs, length, work);
  choices->result->random_runs += walks.runs;
  choices->result->random_length = MAX(choices->result->random_length, walks.longest);
}

static void explore_at_random(ChoiceSystem *choices, const TraceSearchOptions *options) {
  const bool is_quick = options->effort == EFFORT_QUICK;
  const size_t usual_runs = is_quick ? QUICK_RUNS : DEEP_RUNS;
  const uint64_t usual_work = is_quick ? QUICK_WORK : DEEP_RANDOM;
  if (choices->result->sampled)
    steer_ints(choices, usual_runs / STEERED_SHARE, usual_work / STEERED_SHARE);
  const size_t runs = options->runs ? options->runs : usual_runs;
  const size_t long_runs = is_quick ? 0 : runs / LONG_SHARE;
  const uint64_t work = options->runs ? WORK_UNBOUNDED : is_quick ? usual_work : usual_work / 2;
  walk(choices, runs - long_runs, options->length ? options->length : SHORT_LENGTH, usual_work / 64,
       work);
  walk(choices, long_runs, options->length ? options->length : LONG_LENGTH, LONG_STEPS, work);
}

// The run itself, then the same with falling values, then with random ones.
static GArray *vary_difference(const ChoiceSystem *choices, size_t variation) {
  GArray *run = g_array_copy(choices->difference);
  for (guint i = 0; variation > 0 && i < run->len; i++) {
    TypedValue *typed = &g_array_index(run, Choice, i).typed;
    if (typed->kind != TYPE_BOOL)
      typed->value = (Value)(variation == 1 ? run->len - i
                                            : 1 + sampler_below(&choices->sampler, run->len + 2));
  }
  run_rank_data(&choices->system, run);
  return run;
}

// Sorting a list that is in order already shows less than sorting one that is not.
static void prefer_lasting_harm(ChoiceSystem *choices, uint64_t deadline) {
  System *system = &choices->system;
  for (size_t variation = 0; variation < VARIATIONS && choices->work < deadline &&
                             budget_check(system->budget) == EXHAUSTED_NOTHING;
       variation++) {
    g_autoptr(GArray) run = vary_difference(choices, variation);
    if (!system->reproduces(system, run))
      continue;
    const DivergenceKind kind = divergence_of(system->state).kind;
    choices->work += lockstep_steps(system->state);
    if (kind == DIVERGENCE_UNKNOWN && variation == 0)
      return; // the driver may never end
    if (kind == DIVERGENCE_FIELD || kind == DIVERGENCE_OTHER_OBJECTS) {
      g_array_unref(choices->difference);
      choices->difference = g_steal_pointer(&run);
      return;
    }
  }
}

static void shrink_difference(ChoiceSystem *choices) {
  const uint64_t deadline = choices->work + SHRINK_WORK;
  choices->step_limit = choices->difference_steps + SHRUNK_STEPS;
  shrink_run(&choices->system, choices->difference, SHRINK_WORK);
  prefer_lasting_harm(choices, deadline);
}

static GArray *values_of(const GArray *run) {
  GArray *values = g_array_new(false, false, sizeof(TypedValue));
  FOR_EACH_VALUE (const Choice, choice, run)
    g_array_append_val(values, choice->typed);
  return values;
}

static const Statement *find_cut_off_call(const ChoiceSystem *choices) {
  FOR_EACH (const Function, method, choices->halted)
    FOR_EACH_STATEMENT (const Statement, statement, method)
      if (statement->kind == STATEMENT_CALL && !g_hash_table_contains(choices->calls, statement))
        return statement;
  return NULL;
}

TraceSearch *trace_search_run(const Revision *revision, const TraceSearchOptions *options,
                              Budget *budget) {
  TraceSearch *search = g_new0(TraceSearch, 1);
  search->revision = revision;
  ChoiceSystem choices;
  choice_system_init(&choices, search, options->seed, budget);
  explore_exhaustively(&choices, options);
  if (!options->only_to_prove && !trace_search_is_exhaustive(search))
    explore_at_random(&choices, options);
  search->exhaustion = choices.system.exhaustion;
  search->cut_off = find_cut_off_call(&choices);
  if (choices.difference) {
    shrink_difference(&choices);
    search->difference = values_of(choices.difference);
  }
  search->sample = values_of(choices.sample);
  choice_system_clear(&choices);
  return search;
}

void trace_search_free(TraceSearch *search) {
  if (!search)
    return;
  g_clear_pointer(&search->difference, g_array_unref);
  g_clear_pointer(&search->sample, g_array_unref);
  g_free(search);
}

bool trace_search_is_exhaustive(const TraceSearch *search) {
  return search->closed && !search->sampled && !search->abandoned && !search->difference &&
         !search->misfit;
}

bool trace_search_is_proof(const TraceSearch *search) {
  return trace_search_is_exhaustive(search) && !search->cut_off;
}

bool trace_search_is_conclusive(const TraceSearch *search) {
  return search->difference || search->misfit || trace_search_is_proof(search) ||
         search->exhaustion != EXHAUSTED_NOTHING;
}
