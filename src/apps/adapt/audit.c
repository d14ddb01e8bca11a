// Loads the text afresh, and has its claim decided.
#include "apps/adapt/audit.h"

#include "base/each.h"
#include "front/paired/load.h"

// Several proofs may fail, so each gets one prover and less effort than in `check`. That only cuts
// the list of attempts short. Any other limit would change the list, and `check` might then miss
// the proof.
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
    ScriptCall scripted = {goal_of(task, call->operation->method[SIDE_SUPER]), call->receiver, {0}};
    memcpy(scripted.arguments, call->arguments, sizeof scripted.arguments);
    g_array_append_val(script, scripted);
  }
  return script;
}

static char *lines_found(const Outcome *outcome) {
  GString *lines = g_string_new(NULL);
  if (outcome->basis == BASIS_SMT)
    integer_proof_format_relation(outcome->integers, "  ", lines);
  else
    correspondence_format(outcome->proof->correspondence, "  ", lines);
  return g_string_free(lines, false);
}

// The lines of the audited text have other numbers than those of any file, so a loop is quoted.
static char *reason_of(const Outcome *outcome) {
  if (outcome->cause != CAUSE_SHAPES || outcome->proof->status != PROOF_MAY_NOT_END)
    return g_strdup(outcome->reason);
  g_autofree char *line = location_line_text(outcome->location);
  return g_strdup_printf("only termination is open, at: %s", g_strstrip(line));
}

static Audit audit_claim(const AdaptTask *task, const Program *program, const SubtypeClaim *claim,
                         Searches searches, const AdaptOptions *options) {
  const bool is_thorough = options->effort > 1;
  const DecideOptions deciding = {.searches = searches,
                                  .provers = is_thorough ? PROVERS_ALL : PROVERS_FIRST,
                                  .prover = {.budget = task->budget,
                                             .threads = options->threads,
                                             .max_effort = is_thorough ? 0 : PROOF_EFFORT},
                                  .sameness = SAMENESS_IGNORED};
  g_autoptr(Outcome) outcome = decide(program, claim, &deciding);
  const Operation *culprit = outcome->culprit;
  Audit audit = {.verdict = outcome->verdict,
                 .termination = outcome->termination,
                 .reason = reason_of(outcome),
                 .culprit = culprit ? goal_of(task, culprit->method[SIDE_SUPER]) : NO_INDEX};
  if (outcome->cause == CAUSE_RACE) // no script can repair that
    audit.verdict = VERDICT_UNKNOWN;
  else if (outcome->verdict == VERDICT_PROVED)
    audit.lines = lines_found(outcome);
  else if (outcome->verdict == VERDICT_REFUTED)
    audit.counterexample = script_of(task, outcome->search->counterexample->calls);
  return audit;
}

static void leave_out(const AdaptTask *task, const bool *included, Interface *interface,
                      const GPtrArray *operations) {
  for (guint i = operations->len; i-- > 0;) {
    const Operation *operation = operations->pdata[i];
    if (!included[goal_of(task, operation->method[SIDE_SUPER])])
      interface_remove(interface, operation);
  }
}

Audit audit_adapter(const AdaptTask *task, const char *text, const bool *included,
                    Searches searches, const AdaptOptions *options) {
  Audit audit = {.verdict = VERDICT_UNKNOWN, .culprit = NO_INDEX};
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
  return audit_claim(task, program, claim, searches, options);
}

void audit_clear(Audit *audit) {
  g_free(audit->lines);
  g_free(audit->reason);
  if (audit->counterexample)
    g_array_unref(audit->counterexample);
}
