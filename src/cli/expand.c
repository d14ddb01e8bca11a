// `tvla3 expand`: writes the classic analysis that a %subtype claim lowers to.
#include "cli/file_jobs.h"
#include "cli/operand.h"
#include "decide/decide.h"

#include <stdio.h>

typedef struct ExpandSettings {
  const char *stem;
  const char *encoding;
  const char *claim;
} ExpandSettings;

// The first %subtype claim, or that of the named subtype.
static const Claim *find_claim(const Program *program, const char *sub) {
  FOR_EACH (const Claim, claim, program->claims)
    if (claim->kind == CLAIM_SUBTYPE &&
        (!sub || g_str_equal(sub, claim->subtype->interface->classes[SIDE_SUB]->name)))
      return claim;
  return NULL;
}

static char *program_text(const Claim *claim, const Proof *proof) {
  g_autofree char *analysis = proof_program_text(proof);
  g_autoptr(GString) plan = g_string_new(NULL);
  plan_describe(&proof->plan, plan);
  return g_strdup_printf(
      "// The claim %s as a classic analysis, written by tvla3 expand.\n"
      "// It holds for all runs that end if no message is raised and each location that is named\n"
      "// NAME.end is reached. The structures at `client` are the invariant between calls.\n"
      "// That calls end is no part of this file: tvla3 reads it off the transition graph.\n"
      "//\n"
      "// Side a is %s and side b is %s. In a location such as call_pop.A3.b7 the numbers are\n"
      "// the next instructions, and the capital letter has the turn. The plan is:\n"
      "// %s.\n"
      "// The libraries in predicates/ and tvp/ explain each predicate, rule and action.\n%s\n%s",
      claim->name, claim->subtype->interface->classes[SIDE_SUPER]->name,
      claim->subtype->interface->classes[SIDE_SUB]->name, plan->str,
      ints_count(proof->analysis->vocabulary) > 0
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
                           const Proof *proof) {
  g_autofree char *program_path = output_path(stem, ".tvp");
  g_autofree char *input_path = output_path(stem, ".tvs");
  g_autofree char *program = program_text(claim, proof);
  if (!command_write(invocation, program_path, program, strlen(program)) ||
      !command_write(invocation, input_path, proof->input, strlen(proof->input)))
    return false;
  printf("wrote %s and %s: %zu predicates, %u rules, %u locations\n", program_path, input_path,
         vocabulary_count(proof->analysis->vocabulary) - BUILT_IN_PREDICATES,
         proof->analysis->constraints->len, proof->analysis->labels->len);
  if (proof->reason)
    printf("no plan proves the claim, and this one got furthest: %s\n", proof->reason);
  return true;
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
  g_autoptr(Outcome) outcome = decide(input->program, claim->subtype, &options);
  watchdog_set_armed(watchdog, false);
  const Proof *proof = outcome->proof;
  const bool is_cut_short =
      outcome->exhaustion != EXHAUSTED_NOTHING && outcome->verdict != VERDICT_PROVED;
  if (!proof->analysis && !is_cut_short)
    return command_error(invocation, "%s", proof->reason);
  if (proof->analysis && !write_analysis(invocation, settings->stem, claim, proof))
    return verdict_exit_status(VERDICT_ERROR);
  return is_cut_short ? command_stopped(invocation, outcome->exhaustion) : 0;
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
        "Writes the analysis behind a %subtype claim, or the comparison of two C files, "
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
