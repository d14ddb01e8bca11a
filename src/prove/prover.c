// The search for a plan that proves the claim.
//
// A *base* is a correspondence with a backbone for each side. Every base is tried with the plainest
// features. Those that got furthest are then refined step by step: the abstractions say what might
// get past each failure. Within one plan, a method that
// raises an alarm, may not end or grows too large is given its next schedule. Plans that were cut
// short by the limit on structures get a second chance at the end, with a higher one.
#include "prove/prover.h"

#include "prove/abstractions/abstraction.h"
#include "prove/candidates.h"
#include "prove/termination.h"
#include "prove/two_heap/two_heap.h"
#include "run/adopt.h"
#include "search/infer.h"

// In structures.
enum {
  TWO_HEAP_COST = 8, // how much dearer a structure is with two heaps; they get no second chance
  FIRST_LIMIT = 40000,
  USUAL_CALL_CASES = 10, // with more, the first limit grows in proportion, up to three times
  TREE_FACTOR = 3,       // the first limit is so much higher for trees
  SECOND_LIMIT = 500000,
  FIRST_EFFORT = 600000, // of all attempts under the first limit
  SECOND_EFFORT = 800000,
  MAX_FOCUSED = 5000,  // cases of one action on one structure
  ATTEMPT_COST = 4000, // of writing and loading one analysis
};

enum { MAX_CORRESPONDENCES = 4 };
enum { EDGE_WORK = 20 }; // for the interlude: of writing and loading one edge of an analysis

// A plan that has been tried, and the attempt under it that got furthest.
typedef struct Base {
  Plan plan;
  size_t progress;
  AlarmKind alarm;
  bool is_refined; // its suggestions have been tried, or are not worth it
} Base;

// A plan and, by call case, the position of its schedule among the candidates.
typedef struct PlanTrial {
  Plan plan;
  GArray *choices;
} PlanTrial;

typedef struct PlanSearch {
  const SubtypeProblem *problem;
  const ProverOptions *options;
  const GArray *facts;
  const Model *model; // any one, for what does not depend on the correspondence
  size_t limit;
  size_t effort_left;
  size_t effort_spent;
  GArray *bases;     // Base
  GArray *postponed; // PlanTrial
  Proof *best;
  bool decided;
} PlanSearch;

// How many states of the invariant the attempt found before it failed.
static size_t progress_of(const Proof *proof) {
  return proof->fixpoint ? fixpoint_structure_count(proof->fixpoint, proof->invariant) : 0;
}

static void log_attempt(const PlanSearch *search, const Proof *proof) {
  GString *log = search->options->log;
  if (!log)
    return;
  plan_describe(&proof->plan, log);
  if (proof->culprit)
    g_string_append_printf(log, "; %s %s", proof->culprit->name,
                           schedule_describe(plan_schedule(&proof->plan, proof->culprit)));
  g_string_append_printf(log, ": %s (%zu structures)\n", proof->reason ? proof->reason : "proved",
                         proof->fixpoint ? proof->fixpoint->statistics.changes : 0);
}

static Proof *attempt(PlanSearch *search, const PlanTrial *trial) {
  g_autoptr(GArray) schedules = g_array_new(false, false, sizeof(Schedule));
  FOR_EACH (const CallCase, call_case, search->model->call_cases) {
    g_autoptr(GArray) candidates = candidate_schedules(&trial->plan, call_case);
    g_array_append_vals(
        schedules,
        &g_array_index(candidates, Schedule, g_array_index(trial->choices, guint, call_case_index)),
        1);
  }
  Plan plan = trial->plan;
  plan.schedules = schedules;
  const ProverOptions *options = search->options;
  const bool is_roomy = search->postponed && !options->max_structures &&
                        plan_has_trees(&plan, interface_first_side(search->problem->interface));
  const FixpointOptions limits = {.budget = options->budget,
                                  .interlude = options->interlude,
                                  .limit_structures = true,
                                  .max_structures = search->limit * (is_roomy ? TREE_FACTOR : 1),
                                  .max_focused = MAX_FOCUSED,
                                  .limit_messages = true,
                                  .threads = options->threads,
                                  .record_paths = true,
                                  .time_phases = options->time_phases,
                                  .progress = options->progress,
                                  .progress_data = options->progress_data};
  Proof *proof = proof_attempt(search->model, &plan, search->facts, &limits);
  const size_t ranked = termination_demand(proof, search->facts, &limits);
  const size_t cost =
      ATTEMPT_COST + ranked + (proof->fixpoint ? proof->fixpoint->statistics.changes : 0);
  search->effort_left -= MIN(cost, search->effort_left);
  search->effort_spent += cost;
  log_attempt(search, proof);
  return proof;
}

// Whether another plan could not do better.
static bool is_final(const Proof *proof) {
  if (proof->status == PROOF_UNMODELLED) {
    const ProgramPoint place = proof_place(proof, proof->alarm->edge->source);
    const Statement *at = place.at[place.turn];
    return at && at->kind == STATEMENT_UNSUPPORTED && !at->is_guarded;
  }
  return proof->status == PROOF_COMPLETE || proof->status == PROOF_NO_EXIT || !proof->analysis;
}

// A failure under a correspondence tells the user more than one without, and one that leaves only
// termination open says most.
static bool got_further(const Proof *proof, const Proof *best) {
  if (best->status == PROOF_MAY_NOT_END || proof->status == PROOF_MAY_NOT_END)
    return best->status != PROOF_MAY_NOT_END ||
           (proof->status == PROOF_MAY_NOT_END && proof->culprit->index > best->culprit->index);
  const bool vague = correspondence_is_empty(proof->correspondence);
  return vague == correspondence_is_empty(best->correspondence) &&
         progress_of(proof) > progress_of(best);
}

// Takes the proof. One that the budget cut short says less than any other.
static void consider(PlanSearch *search, Proof *proof) {
  const bool exhausted = budget_check(search->options->budget) != EXHAUSTED_NOTHING;
  search->decided =
      is_final(proof) || exhausted ||
      interlude_ends(search->options->interlude, (uint64_t)EDGE_WORK * proof->analysis->edges->len);
  if (search->best && !is_final(proof) && (exhausted || !got_further(proof, search->best))) {
    proof_free(proof);
    return;
  }
  g_clear_pointer(&search->best, proof_free);
  search->best = proof;
}

static bool goes_on(const PlanSearch *search) {
  return !search->decided && search->effort_left > 0;
}

static bool cure(const PlanSearch *search, Plan *plan, const Proof *proof) {
  if (!proof->alarm || plan->encoding == ENCODING_TWO_HEAP)
    return false;
  const Setback setback = {search->model,
                           search->facts,
                           &proof->plan,
                           proof->alarm_kind,
                           proof_place(proof, proof->alarm->edge->source).turn,
                           proof};
  FOR_EACH_ABSTRACTION_WITH (cure, abstraction)
    if (abstraction->cure(&setback, &plan->features))
      return true;
  return false;
}

static bool next_schedule(const PlanSearch *search, PlanTrial *trial, const Proof *proof) {
  if (!proof->culprit || proof->status == PROOF_UNMODELLED ||
      alarm_is_about_one_shape(proof->alarm_kind))
    return false;
  g_autoptr(GArray) candidates =
      candidate_schedules(&trial->plan, search->model->call_cases->pdata[proof->culprit->index]);
  return ++g_array_index(trial->choices, guint, proof->culprit->index) < candidates->len;
}

// Tries the plan under one schedule after another.
static Base pursue(PlanSearch *search, PlanTrial *trial) {
  Base base = {0};
  for (bool more = true; more && goes_on(search);) {
    Proof *proof = attempt(search, trial);
    if (progress_of(proof) >= base.progress)
      base = (Base){.progress = progress_of(proof), .alarm = proof->alarm_kind};
    if (proof->status == PROOF_TOO_LARGE && search->postponed) {
      const PlanTrial later = {trial->plan, g_array_copy(trial->choices)};
      g_array_append_val(search->postponed, later);
    }
    more = cure(search, &trial->plan, proof) ||
           ((search->postponed || proof->status != PROOF_TOO_LARGE) &&
            next_schedule(search, trial, proof));
    consider(search, proof);
  }
  base.plan = trial->plan;
  return base;
}

// The plan in the result includes the cures that it turned out to need.
static Base try_plan(PlanSearch *search, const Plan *plan) {
  g_autoptr(GArray) choices = g_array_new(false, true, sizeof(guint));
  g_array_set_size(choices, search->model->call_cases->len);
  return pursue(search, &(PlanTrial){*plan, choices});
}

static void try_correspondence(PlanSearch *search, const Correspondence *correspondence) {
  g_autoptr(Model) model =
      model_new(search->problem, correspondence, (Modelling){0}, search->model);
  g_autoptr(GArray) plans = candidate_backbones(model, search->options->encoding);
  FOR_EACH_VALUE (Plan, plan, plans)
    if (goes_on(search)) {
      const Base base = try_plan(search, plan);
      g_array_append_val(search->bases, base);
    }
  // These start with all the features that they need, so they are no bases for refinement.
  g_autoptr(GArray) indexed = candidate_indexes(model);
  FOR_EACH_VALUE (const Plan, plan, indexed)
    if (goes_on(search) && search->options->encoding == ENCODING_FUSED)
      try_plan(search, plan);
}

// The most promising bases: of those with a correspondence and of those without, the first one that
// got furthest. A correspondence is checked after each call, so the two kinds cannot be compared.
static void keep_promising(GArray *bases) {
  const Base *best[2] = {NULL, NULL};
  FOR_EACH_VALUE (const Base, base, bases) {
    const Base **rival = &best[correspondence_is_empty(base->plan.correspondence)];
    if (!*rival || base->progress > (*rival)->progress)
      *rival = base;
  }
  g_autoptr(GArray) kept = g_array_new(false, false, sizeof(Base));
  for (size_t i = 0; i < G_N_ELEMENTS(best); i++)
    if (best[i])
      g_array_append_vals(kept, best[i], 1);
  g_array_set_size(bases, 0);
  g_array_append_vals(bases, kept->data, kept->len);
}

static bool is_worth_trying(const GArray *tried, const Plan *plan) {
  FOR_EACH_VALUE (const Base, base, tried)
    if (features_equal(&base->plan.features, &plan->features))
      return false;
  return plan->encoding != ENCODING_TWO_HEAP || two_heap_has(&plan->features);
}

// Of those that are still to be refined, the first that got furthest; or NULL.
static Base *most_promising(GArray *tried) {
  Base *best = NULL;
  FOR_EACH_VALUE (Base, base, tried)
    if (!base->is_refined && (!best || base->progress > best->progress))
      best = base;
  return best;
}

// A best-first search over the sets of features. A step that only loses ground is not built on.
static void refine(PlanSearch *search, const Base *start) {
  g_autoptr(GArray) tried = g_array_new(false, false, sizeof(Base));
  g_array_append_val(tried, *start);
  for (Base *next; goes_on(search) && (next = most_promising(tried));) {
    next->is_refined = true;
    const Base base = *next;
    const Setback setback = {
        .model = search->model, .facts = search->facts, .plan = &base.plan, .alarm = base.alarm};
    g_autoptr(GArray) suggestions = g_array_new(false, false, sizeof(Features));
    FOR_EACH_ABSTRACTION_WITH (suggest, abstraction)
      abstraction->suggest(&setback, suggestions);
    FOR_EACH_VALUE (const Features, features, suggestions) {
      Plan plan = base.plan;
      plan.features = *features;
      if (!goes_on(search) || !is_worth_trying(tried, &plan))
        continue;
      Base refined = try_plan(search, &plan);
      refined.plan = plan; // so that the same step is not taken again; a cure is found anew
      refined.is_refined = refined.progress < base.progress && refined.alarm == base.alarm;
      g_array_append_val(tried, refined);
    }
  }
}

static void retry_postponed(PlanSearch *search) {
  g_autoptr(GArray) postponed = g_steal_pointer(&search->postponed);
  search->limit = SECOND_LIMIT;
  search->effort_left = search->options->max_structures || search->options->max_effort ||
                                search->options->encoding == ENCODING_TWO_HEAP
                            ? 0
                            : SECOND_EFFORT;
  FOR_EACH_VALUE (PlanTrial, trial, postponed) {
    pursue(search, trial);
    g_array_unref(trial->choices);
  }
}

static bool can_serve(const SubtypeProblem *problem, const Correspondence *correspondence) {
  return !problem->new_methods_write ||
         adopt_is_possible(problem->interface->classes[SIDE_SUPER], correspondence);
}

static guint line_count(const Correspondence *correspondence) {
  return correspondence->roots->len + correspondence->fields->len;
}

// Declared lines are tried as they are, and then with the lines that concrete runs add to them.
// Without any, a proof may still succeed with none at all: the fixpoint then finds how the fields
// relate, as it does for a queue made of two stacks. Lines that say which nodes the client
// passes are part of the claim even if they are guessed, so no others are tried.
static GPtrArray *try_correspondences(PlanSearch *search) {
  const SubtypeProblem *problem = search->problem;
  const Correspondence *declared = problem->claim->declared;
  const bool is_fixed = problem->guessed || problem->interface->is_alone;
  if (!correspondence_is_empty(declared) || is_fixed)
    try_correspondence(search, declared);
  if (search->decided || is_fixed)
    return NULL;
  GPtrArray *guesses = infer_correspondences(problem, search->options->budget);
  FOR_EACH (const Correspondence, guess, guesses)
    if (guess_index < MAX_CORRESPONDENCES && line_count(guess) > line_count(declared) &&
        can_serve(problem, guess))
      try_correspondence(search, guess);
  if (correspondence_is_empty(declared))
    try_correspondence(search, declared);
  return guesses;
}

// What a new method leaves behind means nothing unless it can be read as a state of Super.
static void demand_adoption(const SubtypeProblem *problem, Proof *proof) {
  const Correspondence *declared = problem->claim->declared;
  if ((proof->status != PROOF_COMPLETE && proof->status != PROOF_MAY_NOT_END) ||
      can_serve(problem, correspondence_is_empty(declared) ? proof->correspondence : declared))
    return;
  proof->status = PROOF_UNMODELLED;
  proof->culprit = NULL;
  g_free(proof->reason);
  proof->reason = g_strdup_printf(
      "%s has new methods, and the %%field lines do not determine every field of %s",
      problem->interface->classes[SIDE_SUB]->name, problem->interface->classes[SIDE_SUPER]->name);
}

static size_t first_limit(const Model *model) {
  const size_t cases = CLAMP(model->call_cases->len, USUAL_CALL_CASES, 3 * USUAL_CALL_CASES);
  return FIRST_LIMIT * cases / USUAL_CALL_CASES;
}

Proof *prover_prove(const SubtypeProblem *problem, const ProverOptions *options) {
  const Correspondence *declared = problem->claim->declared;
  g_autoptr(Model) model = model_new(problem, declared, (Modelling){0}, NULL);
  g_autoptr(GArray) facts = problem->new_methods_write && !problem->adoptable
                                ? infer_facts(problem, options->budget)
                                : g_array_ref(problem->facts);
  g_autoptr(GArray) bases = g_array_new(false, false, sizeof(Base));
  PlanSearch search = {.problem = problem,
                       .options = options,
                       .facts = facts,
                       .model = model,
                       .limit =
                           options->max_structures ? options->max_structures : first_limit(model),
                       .bases = bases,
                       .postponed = g_array_new(false, false, sizeof(PlanTrial))};
  search.effort_left = MAX(FIRST_EFFORT / FIRST_LIMIT * search.limit, FIRST_EFFORT);
  if (options->encoding == ENCODING_TWO_HEAP)
    search.effort_left /= TWO_HEAP_COST;
  if (options->max_effort)
    search.effort_left = options->max_effort;
  G_GNUC_UNUSED g_autoptr(GPtrArray) guesses = try_correspondences(&search);
  keep_promising(bases);
  FOR_EACH_VALUE (const Base, base, bases)
    refine(&search, base);
  retry_postponed(&search);
  demand_adoption(problem, search.best);
  search.best->effort = search.effort_spent;
  return search.best;
}
