#include "prove/mutant_judge.h"

#include "decide/decide.h"
#include "support/support.h"

enum { OTHER_SEED = 7, LEAST_EFFORT = 3000 };

static Outcome *prove_alone(const Program *program, size_t max_effort) {
  return decide(program, first_subtype_claim(program),
                &(DecideOptions){.searches = SEARCHES_NONE,
                                 .prover = {.max_effort = max_effort, .threads = 1}});
}

static size_t effort_of(const Outcome *outcome) {
  if (outcome->remainder_outcome)
    return effort_of(outcome->remainder_outcome);
  return outcome->proof ? outcome->proof->effort : 0;
}

size_t mutant_effort(const Program *original, size_t max_effort) {
  g_autoptr(Outcome) outcome = prove_alone(original, max_effort);
  return outcome->verdict == VERDICT_PROVED ? MAX(LEAST_EFFORT, effort_of(outcome)) * 3 / 2 : 0;
}

char *mutant_judge(const Program *mutant, size_t effort, MutantTally *tally) {
  g_autoptr(Outcome) outcome = prove_alone(mutant, effort);
  const bool is_proved = outcome->verdict == VERDICT_PROVED;
  if (outcome->proof && outcome->proof->status == PROOF_STOPPED)
    return g_strconcat("stopped the prover: ", outcome->proof->reason, NULL);
  g_autoptr(SubtypeProblem) problem =
      problem_new_with_prover(mutant, first_subtype_claim(mutant), NULL);
  g_autoptr(SearchResult) search = search_run(
      problem,
      &(SearchOptions){.effort = is_proved ? EFFORT_DEEP : EFFORT_QUICK, .seed = OTHER_SEED}, NULL);
  tally->proved += is_proved;
  tally->refuted += search->counterexample != NULL;
  tally->unknown += !is_proved && !search->counterexample;
  return is_proved && search->counterexample
             ? g_strconcat("was proved: ", search->counterexample->summary, NULL)
             : NULL;
}

void assert_mutants_vary(const MutantTally tallies[SIDE_COUNT], size_t originals, size_t wanted) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    print_message("# %zu pairs, changed in the %s: %zu proved, %zu refuted, %zu unknown\n",
                  originals, side == SIDE_SUPER ? "reference" : "replacement", tallies[side].proved,
                  tallies[side].refuted, tallies[side].unknown);
  assert_true(tallies[SIDE_SUPER].refuted + tallies[SIDE_SUB].refuted > wanted / 4);
  assert_true(tallies[SIDE_SUPER].proved + tallies[SIDE_SUB].proved > wanted / 20);
}
