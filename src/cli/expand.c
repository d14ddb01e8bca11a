// `tvla3 expand`: writes the classic analysis that a claim lowers to.
#include "cli/file_jobs.h"
#include "cli/operand.h"
#include "decide/safety.h"
#include "prove/lowering.h"
#include "tvp/classic/tvs.h"

#include <stdio.h>

typedef struct ExpandSettings {
  const char *stem;
  const char *encoding;
  const char *claim;
} ExpandSettings;

// The first %subtype claim, or that of the named subtype.
static const Claim *find_claim(const Program *program, const char *sub) {
  FOR_EACH (const Claim, claim, program->claims)
    if (claim->kind == CLAIM_SUBTYPE
            ? !sub || g_str_equal(sub, claim->subtype->interface->classes[SIDE_SUB]->name)
            : !sub && claim->kind == CLAIM_SAFETY)
      return claim;
  return NULL;
}

// An attempt of either prover, as it is to be written.
typedef struct WrittenProof {
  const Analysis *analysis; // NULL if the attempt did not get so far
  const Script *script;
  char *preface;      // a comment
  const char *reason; // why it is no proof, or NULL
} WrittenProof;

static void written_proof_clear(WrittenProof *written) {
  g_free(written->preface);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WrittenProof, written_proof_clear)

static WrittenProof written_proof_of_claim(const Proof *proof) {
  const Interface *interface = proof->model->problem->interface;
  const char *sub = interface->classes[SIDE_SUB]->name;
  g_autoptr(GString) plan = g_string_new(NULL);
  plan_describe(&proof->plan, plan);
  g_autofree char *sides = interface->is_alone
                               ? g_strdup_printf("Side b is %s, and side a is empty", sub)
                               : g_strdup_printf("Side a is %s and side b is %s",
                                                 interface->classes[SIDE_SUPER]->name, sub);
  char *preface = g_strdup_printf(
      "// It holds for all runs that end if no message is raised and each location that is named\n"
      "// NAME.end is reached. The structures at `client` are the invariant between calls.\n"
      "%s//\n"
      "// %s. In a location such as call_pop.A3.b7 the numbers are\n"
      "// the next instructions, and the capital letter has the turn. The plan is:\n"
      "// %s.\n",
      interface->is_alone
          ? ""
          : "// That calls end is no part of this file: tvla3 reads it off the transition graph.\n",
      sides, plan->str);
  return (WrittenProof){proof->analysis, proof->lowering->script, preface, proof->reason};
}

static WrittenProof written_proof_of_program(const SafetyProof *proof) {
  return (WrittenProof){
      proof->analysis, proof->encoding.script,
      g_strdup(
          "// It holds if no message is raised. The registers x1, x2, ... stand for the program's\n"
          "// pointers, and a location such as line12_3 lies in that line of the source.\n"),
      proof->is_complete ? NULL : proof->reason};
}

static char *program_text(const Claim *claim, const WrittenProof *written) {
  g_autofree char *analysis = script_to_tvp(written->script, written->analysis);
  return g_strdup_printf(
      "// The claim %s%s as a classic analysis, written by tvla3 expand.\n%s"
      "// The libraries in predicates/ and tvp/ explain each predicate, rule and action.\n%s\n%s",
      claim_is_of_safety(claim) ? "of " : "", claim->name, written->preface,
      ints_count(written->analysis->vocabulary) > 0
          ? "// This proof needs ints. %int and %numbers are tvla3's own, so TVLA cannot run it.\n"
          : "",
      analysis);
}

static char *output_path(const char *stem, const char *suffix) {
  size_t length = strlen(stem) - (g_str_has_suffix(stem, ".tvp") ? strlen(".tvp") : 0);
  return g_strdup_printf("%.*s%s", (int)length, stem, suffix);
}

static bool may_write_analysis(const Invocation *invocation, const char *stem) {
  g_autofree char *program_path = output_path(stem, ".tvp");
  g_autofree char *input_path = output_path(stem, ".tvs");
  return command_may_write(invocation, (const char *[]){program_path, input_path}, 2);
}

static bool write_analysis(const Invocation *invocation, const char *stem, const Claim *claim,
                           const WrittenProof *written) {
  const Analysis *analysis = written->analysis;
  g_autofree char *program_path = output_path(stem, ".tvp");
  g_autofree char *input_path = output_path(stem, ".tvs");
  g_autofree char *program = program_text(claim, written);
  g_autoptr(GString) input = g_string_new(NULL);
  FOR_EACH (const InitialStructure, initial, analysis->initial)
    tvs_write_structure(initial->structure, 0, input);
  if (!command_write(invocation, program_path, program, strlen(program)) ||
      !command_write(invocation, input_path, input->str, input->len))
    return false;
  printf("wrote %s and %s: %zu predicates, %u rules, %u locations\n", program_path, input_path,
         vocabulary_count(analysis->vocabulary) - BUILT_IN_PREDICATES, analysis->constraints->len,
         analysis->labels->len);
  if (written->reason)
    printf("no plan proves the claim, and this one got furthest: %s\n", written->reason);
  return true;
}

static int deliver(const Invocation *invocation, const char *stem, const Claim *claim,
                   const WrittenProof *written, Exhaustion exhaustion) {
  const bool is_cut_short = exhaustion != EXHAUSTED_NOTHING && written->reason;
  if (!written->analysis && !is_cut_short)
    return command_error(invocation, "%s", written->reason);
  if (written->analysis && !write_analysis(invocation, stem, claim, written))
    return verdict_exit_status(VERDICT_ERROR);
  return is_cut_short ? command_stopped(invocation, exhaustion) : 0;
}

static int expand(const Invocation *invocation, const void *data) {
  const ExpandSettings *settings = data;
  g_autoptr(Watchdog) watchdog = watchdog_new(invocation);
  g_autoptr(Budget) budget = budget_new(invocation->timeout, invocation->memory);
  g_autoptr(Input) input = operand_load_program(invocation);
  if (!input || !may_write_analysis(invocation, settings->stem))
    return verdict_exit_status(VERDICT_ERROR);
  const Claim *claim = find_claim(input->program, settings->claim);
  if (!claim)
    return command_error(invocation, "%s has no %%subtype claim%s%s", invocation->operands[0],
                         settings->claim ? " for " : "", settings->claim ? settings->claim : "");

  // The plan that is written is the one that `check` would settle on, so the prover must run.
  const DecideOptions options = {.searches = SEARCHES_NONE,
                                 .provers = PROVERS_SHAPES,
                                 .sameness = SAMENESS_IGNORED,
                                 .may_be_vacuous = true,
                                 .one_thread = true,
                                 .prover = {.encoding = encoding_named(settings->encoding),
                                            .budget = budget,
                                            .threads = invocation->threads}};
  if (claim->kind == CLAIM_SAFETY) {
    g_autoptr(SafetyOutcome) outcome = decide_safety(input->program, claim->safety, &options);
    watchdog_set_armed(watchdog, false);
    if (!outcome->proof)
      return command_error(invocation, "no proof is tried, since the file has %s",
                           claim->safety->obstacle);
    g_auto(WrittenProof) written = written_proof_of_program(outcome->proof);
    return deliver(invocation, settings->stem, claim, &written, outcome->exhaustion);
  }
  g_autoptr(Outcome) outcome = decide(input->program, claim->subtype, &options);
  watchdog_set_armed(watchdog, false);
  g_auto(WrittenProof) written = outcome->program_proof
                                     ? written_proof_of_program(outcome->program_proof)
                                     : written_proof_of_claim(outcome->proof);
  return deliver(invocation, settings->stem, claim, &written, outcome->exhaustion);
}

static int run(const Invocation *invocation, const void *settings) {
  return file_job_run_alone(invocation, expand, settings);
}

static const char *const encodings[] = {"fused", "two-heap", NULL};

static const Option options[] = {
    {OPTION("output", OPTION_PATH, ExpandSettings, stem), "STEM", "write STEM.tvp and STEM.tvs",
     .letter = 'o', .required = true},
    {OPTION("encoding", OPTION_CHOICE, ExpandSettings, encoding), NULL,
     "how the analysis represents the two heaps (default: fused)", .choices = encodings},
    {OPTION("claim", OPTION_TEXT, ExpandSettings, claim), "SUBTYPE",
     "expand the claim about this class (default: the first %subtype)"},
    {0},
};

static const Example examples[] = {
    {"tvla3 expand examples/dll_sll.tvp -o lists", "write lists.tvp and lists.tvs"},
    {"tvla3 check lists.tvp lists.tvs", "run that analysis"},
    {"tvla3 expand --reference examples/c/sll.c examples/c/dll.c -o lists",
     "the same for two C files"},
    {0},
};

const Command command_expand = {
    .name = "expand",
    .operands = "FILE",
    .summary = "write the classic analysis that a claim lowers to",
    .description =
        "Writes the analysis behind a %subtype claim, the comparison of two C files or the safety "
        "of one, "
        "as one classic TVP file and its input, with "
        "the source lines as comments. The original TVLA runs it too, unless it has ints that "
        "count.\n"
        "The analysis is the one that proves the claim, or else the attempt that got furthest. The "
        "exit status is 3 if a limit cut the attempts short.",
    .examples = examples,
    .minimum_operands = 1,
    .maximum_operands = 1,
    .shared = SHARED_PREPROCESS | SHARED_INPUT | SHARED_LIMITS | SHARED_JOBS,
    .options = options,
    .defaults = &(const ExpandSettings){.encoding = "fused"},
    .settings_size = sizeof(ExpandSettings),
    .run = run,
};
