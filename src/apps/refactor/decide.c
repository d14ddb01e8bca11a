// Decides a refactoring rule. Proofs and searches take turns, the cheap ones first.
#include "apps/refactor/decide.h"

#include "apps/refactor/attempt.h"
#include "apps/refactor/local_search.h"
#include "apps/refactor/synthesis.h"
#include "decide/evidence.h"

// Each is {cells, cases, coefficients, rounds}. Z3 is exhaustive, but slow once rounds multiply.
static const SketchSize solved_sizes[] = {{0, 1, 2, 2}, {1, 1, 2, 2}, {2, 1, 2, 2},
                                          {1, 2, 3, 2}, {2, 2, 3, 2}, {1, 1, 4, 12},
                                          {1, 3, 4, 2}, {3, 2, 4, 2}, {0, 1, 2, 70}};
static const SketchSize walked_sizes[] = {{3, 1, 3, 4}, {2, 1, 3, 4}, {2, 2, 3, 5}, {4, 2, 4, 6}};
enum { QUICK_SOLVED = 2, QUICK_WALKED = 2 };

typedef struct RuleDecider {
  const Z3 *z3;
  const Rule *rule;
  Budget *budget;
  RuleDecision *decision;
  ProofProgress progress;
  bool too_hard;
} RuleDecider;

// Whether the size adds something: without elements only the rounds matter.
static bool is_worth_trying(const Rule *rule, size_t index) {
  SketchSize size = solved_sizes[index];
  bool repeats = rule->loops->len > 0 || rule->helpers->len > 0;
  if (rule->elements->len == 0)
    return size.cells <= 1 && size.cases == 1;
  return repeats || size.rounds <= 12;
}

static bool has_require_or_end(const InstanceReplay *replay, const Rule *rule) {
  return replay->run[VERSION_BEFORE].completion == COMPLETION_REQUIRE ||
         rule_assumes_termination(rule);
}

Instance *rule_find_example(const Z3 *z3, const Rule *rule, Budget *budget) {
  for (size_t i = 0; i < G_N_ELEMENTS(solved_sizes); i++) {
    for (SynthesisGoal goal = GOAL_END; goal <= GOAL_ANY_RUN && is_worth_trying(rule, i); goal++) {
      g_autoptr(Instance) instance = instance_find(z3, rule, solved_sizes[i], goal, budget);
      g_autoptr(InstanceReplay) replay = instance ? instance_replay(instance) : NULL;
      if (replay && (replay->counts || !has_require_or_end(replay, rule)))
        return g_steal_pointer(&instance);
    }
  }
  return NULL;
}

static bool find_contradiction(const RuleDecider *decider) {
  bool *assumed = decider->decision->essential;
  g_autoptr(Attempt) attempt =
      attempt_new_for_contradictions(decider->z3, decider->rule, decider->budget);
  if (!attempt_is_contradictory(attempt, assumed)) {
    decider->decision->empty_sets = attempt_empty_sets(attempt, assumed);
    return false;
  }
  for (size_t i = 0; i < decider->rule->assumptions->len; i++) {
    assumed[i] = false;
    assumed[i] = !attempt_is_contradictory(attempt, assumed);
  }
  decider->decision->verdict = VERDICT_ERROR;
  return true;
}

// A proof would say nothing if no instance met the assumptions, or if every run faulted.
static void accept_proof(const RuleDecider *decider, Attempt *attempt) {
  RuleDecision *decision = decider->decision;
  g_autoptr(Instance) example = rule_find_example(decider->z3, decider->rule, decider->budget);
  const bool is_vacuous = !example || attempt_always_faults(attempt, decision->essential);
  decision->verdict = decide_from_evidence((Evidence){.basis = BASIS_SMT, .has_gap = is_vacuous});
  if (!example)
    decision->obstacle = "the rule follows from its assumptions, but they may be contradictory: no "
                         "small instance was found that meets them";
  else if (is_vacuous)
    decision->obstacle = "the programs agree only because both always fault";
  else
    attempt_minimise(attempt, decision->essential, 0);
}

static bool try_proofs(RuleDecider *decider, size_t first, size_t end) {
  RuleDecision *decision = decider->decision;
  Alignment alignment;
  for (size_t i = first; i < end && attempt_alignment(decider->rule, i, &alignment); i++) {
    if (decider->too_hard || budget_check(decider->budget) != EXHAUSTED_NOTHING)
      break;
    g_autoptr(Attempt) attempt =
        attempt_new(decider->z3, decider->rule, alignment, decider->budget);
    ProofProgress progress = attempt_prove(attempt, decision->essential);
    attempt_proved_hints(attempt, decision->hint_proved);
    decider->progress = MAX(decider->progress, progress);
    if (i == 0)
      decision->obstacle = attempt_obstacle(attempt);
    if (progress == PROGRESS_PROVED) {
      accept_proof(decider, attempt);
      return true;
    }
    // Another alignment would only wait as long again.
    decider->too_hard = attempt_obstacle(attempt) != NULL;
  }
  return false;
}

// Takes the instance, which may be NULL. Only the interpreter's word counts.
static bool accept_instance(const RuleDecider *decider, Instance *found, SketchSize size) {
  RuleDecision *decision = decider->decision;
  g_autoptr(Instance) instance = found;
  decision->searched.cells = MAX(decision->searched.cells, size.cells);
  decision->searched.cases = MAX(decision->searched.cases, size.cases);
  decision->searched.rounds = MAX(decision->searched.rounds, size.rounds);
  if (!instance || !instance_shrink(decider->z3, instance, decider->budget))
    return false;
  decision->verdict = VERDICT_REFUTED;
  decision->replay = instance_replay(instance);
  decision->instance = g_steal_pointer(&instance);
  return true;
}

static bool try_solving(const RuleDecider *decider, size_t first, size_t end) {
  for (size_t i = first; i < end; i++) {
    SketchSize size = solved_sizes[i];
    if (is_worth_trying(decider->rule, i) &&
        accept_instance(
            decider,
            instance_find(decider->z3, decider->rule, size, GOAL_DIFFERENCE, decider->budget),
            size))
      return true;
  }
  return false;
}

static bool try_walking(const RuleDecider *decider, size_t first, size_t end) {
  const Rule *rule = decider->rule;
  for (size_t i = first; i < end && rule->elements->len > 0; i++) {
    SketchSize size = walked_sizes[i];
    g_autoptr(Instance) origin = instance_find(decider->z3, rule, size, GOAL_NONE, decider->budget);
    if (origin && accept_instance(
                      decider, instance_search_locally(decider->z3, origin, decider->budget), size))
      return true;
  }
  return false;
}

static bool try_everything(RuleDecider *decider, bool search) {
  bool has_loops = decider->rule->loops->len > 0;
  size_t early_proofs = attempt_is_cheap(decider->rule) ? SIZE_MAX : 1;
  return find_contradiction(decider) || try_proofs(decider, 0, 1) ||
         (search && try_solving(decider, 0, QUICK_SOLVED)) ||
         try_proofs(decider, 1, early_proofs) ||
         (search && has_loops && try_walking(decider, 0, QUICK_WALKED)) ||
         try_proofs(decider, early_proofs, SIZE_MAX) ||
         (search && has_loops && try_walking(decider, QUICK_WALKED, G_N_ELEMENTS(walked_sizes))) ||
         (search && try_solving(decider, QUICK_SOLVED, G_N_ELEMENTS(solved_sizes)));
}

static const char *describe_failure(const RuleDecider *decider) {
  if (decider->progress == PROGRESS_IF_BOTH_END)
    return "the programs agree whenever both end, but one might end where the other runs forever; "
           "to leave such runs out, add '%assume terminates'";
  if (decider->decision->obstacle)
    return decider->decision->obstacle;
  return decider->rule->loops->len > 0
             ? "what was proved about the loops is not enough; add an %invariant or a %couple"
             : "the programs may differ for all that the assumptions were seen to say";
}

RuleDecision *rule_decide(const Z3 *z3, const Rule *rule, bool prove_only, Budget *budget) {
  RuleDecision *decision = g_new(RuleDecision, 1);
  *decision = (RuleDecision){.verdict = VERDICT_UNKNOWN,
                             .essential = g_new(bool, rule->assumptions->len),
                             .hint_proved = g_new0(bool, rule->hints->len)};
  for (size_t i = 0; i < rule->assumptions->len; i++)
    decision->essential[i] = true;
  RuleDecider decider = {z3, rule, budget, decision, PROGRESS_NONE, false};
  if (!try_everything(&decider, !prove_only))
    decision->obstacle = describe_failure(&decider);
  return decision;
}

void decision_free(RuleDecision *decision) {
  if (!decision)
    return;
  g_free(decision->essential);
  g_free(decision->hint_proved);
  instance_free(decision->instance);
  instance_replay_free(decision->replay);
  g_free(decision);
}
