// Loads the text afresh, searches for a run that refutes its claim, and hands it to a prover.
#include "apps/adapt/audit.h"

#include "front/paired/load.h"
#include "prove/prover.h"
#include "search/search.h"
#include "smt/integer_prover.h"

// Several proofs may fail, so each gets less effort than in `check`. That only cuts the prover's
// list of attempts short. Any other limit would change the list, and `check` might then miss the
// proof.
enum { PROOF_EFFORT = 300000 };

// The method belongs to the text's own copy of the old class.
static size_t goal_of(const AdaptTask *task, const Function *method) {
  for (size_t i = 0; i < task->goals->len; i++) {
    const Function *goal = task->goals->pdata[i];
    if (goal->is_constructor == method->is_constructor && g_str_equal(goal->name, method->name) &&
        goal->parameter_count == method->parameter_count)
      return i;
  }
  g_assert_not_reached();
}

static GArray *script_of(const AdaptTask *task, const GArray *calls) {
  GArray *script = g_array_new(false, false, sizeof(ScriptCall));
  FOR_EACH_VALUE (const Call, call, calls) {
    ScriptCall deed = {goal_of(task, call->operation->method[SIDE_SUPER]), call->receiver, {0}};
    memcpy(deed.arguments, call->arguments, sizeof deed.arguments);
    g_array_append_val(script, deed);
  }
  return script;
}

static void note_failure(const AdaptTask *task, const Operation *culprit, const char *reason,
                         Audit *audit) {
  g_free(audit->reason);
  audit->reason = g_strdup(reason);
  audit->culprit = culprit ? goal_of(task, culprit->method[SIDE_SUPER]) : NO_INDEX;
}

static void prove(const AdaptTask *task, const SubtypeProblem *problem, const AdaptOptions *options,
                  Audit *audit) {
  g_autoptr(GString) lines = g_string_new(NULL);
  if (integer_claim_applies(problem)) {
    g_autoptr(IntegerProof) proof = integer_prove(problem, task->budget);
    audit->proved = audit->calls_end = proof->proved;
    integer_proof_format_relation(proof, "  ", lines);
    note_failure(task, proof->culprit, proof->reason, audit);
  } else {
    g_autoptr(Proof) proof = prover_prove(
        problem, &(ProverOptions){.budget = task->budget,
                                  .threads = options->threads,
                                  .max_effort = options->effort > 1 ? 0 : PROOF_EFFORT});
    audit->proved = proof->status == PROOF_COMPLETE;
    if (audit->proved)
      correspondence_format(proof->correspondence, "  ", lines);
    note_failure(task, proof->culprit ? proof->culprit->operation : NULL, proof->reason, audit);
  }
  audit->lines = g_strdup(lines->str);
}

// Returns whether the search leaves no doubt that calls end, and that each can be made.
static bool search(const AdaptTask *task, const SubtypeProblem *problem, Effort effort,
                   Audit *audit) {
  g_autoptr(SearchResult) result =
      search_run(problem, &(SearchOptions){.effort = effort}, task->budget);
  const Replay *replay = result->counterexample;
  if (replay) {
    audit->counterexample = script_of(task, replay->calls);
    note_failure(task, sequence_at(replay->calls, replay->calls->len - 1)->operation,
                 replay->summary, audit);
  }
  bool is_clear = !replay && !result->step_limit && result->constructed &&
                  result->exhaustion == EXHAUSTED_NOTHING;
  FOR_EACH (const Operation, operation, problem->interface->methods)
    is_clear &= result->ended[operation->index];
  return is_clear;
}

static void audit_claim(const AdaptTask *task, const SubtypeProblem *problem,
                        const AdaptOptions *options, Audit *audit) {
  bool is_clear = search(task, problem, EFFORT_QUICK, audit);
  if (audit->counterexample)
    return;
  prove(task, problem, options, audit);
  if (!audit->proved || !is_clear)
    is_clear = search(task, problem, EFFORT_DEEP, audit);
  if (audit->proved && !is_clear && !audit->counterexample)
    note_failure(task, NULL,
                 budget_check(task->budget) == EXHAUSTED_NOTHING
                     ? "some call was not seen to end"
                     : "the search for endless runs was stopped",
                 audit);
  audit->proved &= is_clear;
}

typedef void Judge(const AdaptTask *task, const SubtypeProblem *problem,
                   const AdaptOptions *options, Audit *audit);

static void leave_out(const AdaptTask *task, const bool *included, Interface *interface,
                      const GPtrArray *operations) {
  for (guint i = operations->len; i-- > 0;) {
    const Operation *operation = operations->pdata[i];
    if (!included[goal_of(task, operation->method[SIDE_SUPER])])
      interface_remove(interface, operation);
  }
}

static Audit audit_text(const AdaptTask *task, const char *text, const bool *included,
                        const AdaptOptions *options, Judge *judge) {
  Audit audit = {.culprit = NO_INDEX};
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  g_autoptr(Program) program = program_load_text(sources, "adapter.tvp", text, diagnostics);
  if (!program || program->claims->len == 0) {
    audit.reason = g_strdup("the claim cannot be stated");
    return audit;
  }
  const SubtypeClaim *claim = ((const Claim *)program->claims->pdata[0])->subtype;
  leave_out(task, included, claim->interface, claim->interface->methods);
  leave_out(task, included, claim->interface, claim->interface->constructors);
  if (claim->interface->constructors->len == 0) {
    audit.reason = g_strdup("no pair of objects can be built");
    return audit;
  }
  g_autoptr(SubtypeProblem) problem = problem_new(program, claim, task->budget);
  judge(task, problem, options, &audit);
  return audit;
}

Audit audit_adapter(const AdaptTask *task, const char *text, const bool *included,
                    const AdaptOptions *options) {
  return audit_text(task, text, included, options, audit_claim);
}

bool audit_proves(const AdaptTask *task, const char *text, const bool *included,
                  const AdaptOptions *options) {
  g_auto(Audit) audit = audit_text(task, text, included, options, prove);
  return audit.proved;
}

void audit_clear(Audit *audit) {
  g_free(audit->lines);
  g_free(audit->reason);
  if (audit->counterexample)
    g_array_unref(audit->counterexample);
}
