// Decides a %subtype claim: a quick concrete search, then a proof (by Z3 for classes without
// nodes, else by shape analysis), and if that fails a deep search.
//
// Each verdict has its own evidence. Refuted comes only from a run that was replayed, and proved
// only from a finished proof together with a search that found no run without an end.
#include "cli/check.h"

#include "cli/progress.h"
#include "cli/subtype_report.h"
#include "prove/prover.h"

// The methods along the abstract path to the alarm, in the order of the calls.
static GPtrArray *abstract_calls(const Proof *proof) {
  GPtrArray *methods = g_ptr_array_new();
  g_autoptr(GArray) path = fixpoint_path(proof->fixpoint, proof->alarm);
  const CallCase *current = NULL;
  FOR_EACH_VALUE (const PathStep, step, path) {
    const CallCase *scenario = step->edge ? proof_place(proof, step->edge->target).scenario : NULL;
    if (scenario && scenario != current && !scenario->operation->constructor)
      g_ptr_array_add(methods, (gpointer)scenario->operation->method[SIDE_SUB]);
    current = scenario;
  }
  return methods;
}

static bool is_conclusive(const SearchResult *search) {
  return search->counterexample || search->exhaustion != EXHAUSTED_NOTHING;
}

// First along the abstract path, if there is one, and then everywhere.
static SearchResult *search_deeply(const SubtypeProblem *problem, const Proof *proof,
                                   Budget *budget) {
  g_autoptr(GPtrArray) guide = proof && proof->alarm ? abstract_calls(proof) : g_ptr_array_new();
  const SearchOptions everywhere = {.effort = EFFORT_DEEP};
  const SearchOptions guided = {.effort = EFFORT_DEEP,
                                .guide = (const Function *const *)guide->pdata,
                                .guide_length = guide->len};
  g_autoptr(SearchResult) along = guide->len ? search_run(problem, &guided, budget) : NULL;
  return along && along->counterexample ? g_steal_pointer(&along)
                                        : search_run(problem, &everywhere, budget);
}

// Why a finished proof is not enough, or NULL. A proof covers the runs that end, and would hold
// vacuously of a method that has none.
static char *doubt_from(const SearchResult *search) {
  if (search->exhaustion != EXHAUSTED_NOTHING)
    return g_strdup_printf("the search for endless runs was stopped by %s",
                           exhaustion_describe(search->exhaustion));
  if (search->step_limit)
    return g_strdup("a call exceeds the step limit, and may never end");
  if (!search->constructed)
    return g_strdup("no pair of objects was ever built");
  FOR_EACH (const Operation, operation, search->problem->interface->methods)
    if (!search->ended[operation->index])
      return g_strdup_printf("no call of %s was seen to return or throw", operation->name);
  return NULL;
}

static Proof *prove(const CheckOptions *options, const SubtypeProblem *problem, GString *log,
                    Report *report) {
  bool shown = false;
  const ProverOptions prover = {.encoding = encoding_named(options->encoding),
                                .budget = report->budget,
                                .max_structures = options->max_structures,
                                .threads = options->threads,
                                .time_phases = options->stats,
                                .progress = options->progress ? progress_show : NULL,
                                .progress_data = &shown,
                                .log = log};
  Proof *proof = prover_prove(problem, &prover);
  progress_erase(shown);
  return proof;
}

Verdict check_subtype(const CheckOptions *options, const Program *program, const Claim *claim,
                      Report *report) {
  g_autoptr(SubtypeProblem) problem = problem_new(program, claim->subtype, report->budget);
  const SearchOptions quick = {.effort = EFFORT_QUICK};
  g_autoptr(SearchResult) search =
      options->prove_only ? NULL : search_run(problem, &quick, report->budget);
  g_autoptr(GString) log = options->stats ? g_string_new(NULL) : NULL;
  const bool open = !(search && search->counterexample);
  const bool for_z3 = integer_claim_applies(problem);
  g_autoptr(IntegerProof) integers = open && for_z3 ? integer_prove(problem, report->budget) : NULL;
  const bool by_z3 = integers && integers->proved;
  g_autoptr(Proof) proof = open && !by_z3 ? prove(options, problem, log, report) : NULL;

  const bool complete = by_z3 || (proof && proof->status == PROOF_COMPLETE);
  g_autofree char *doubt = search ? doubt_from(search) : NULL;
  if (search && !is_conclusive(search) && (!complete || doubt) &&
      budget_check(report->budget) == EXHAUSTED_NOTHING) {
    g_clear_pointer(&search, search_result_free);
    g_clear_pointer(&doubt, g_free);
    search = search_deeply(problem, proof, report->budget);
    doubt = doubt_from(search);
  }

  SubtypeOutcome outcome = {VERDICT_UNKNOWN,         claim, problem, search, proof, integers,
                            complete ? doubt : NULL, log};
  if (search && search->counterexample)
    outcome.verdict = VERDICT_REFUTED;
  else if (complete && !doubt)
    outcome.verdict = VERDICT_PROVED;
  subtype_report(options, &outcome, report);
  return outcome.verdict;
}
