// `tvla3 draw` on a paired file: a run, the control flow of methods, or the structures of a proof.
#include "cli/draw.h"

#include "figure/analysis_view.h"
#include "figure/run_figure_set.h"
#include "report/report.h"
#include "search/prepare.h"

#include <string.h>

// The claim that --claim names, or else the first that is about heaps, a %subtype if there is one.
static const Claim *choose_claim(const Drawing *drawing) {
  static const ClaimKind kinds[] = {CLAIM_SUBTYPE, CLAIM_PRESERVE};
  const GPtrArray *claims = drawing->input->program->claims;
  const char *wanted = drawing->settings->claim;
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (size_t i = 0; i < G_N_ELEMENTS(kinds) * claims->len; i++) {
    const Claim *claim = claims->pdata[i % claims->len];
    if (claim->kind != kinds[i / claims->len])
      continue;
    const char *name = claim->kind == CLAIM_SUBTYPE
                           ? claim->subtype->interface->classes[SIDE_SUB]->name
                           : claim->name;
    if (wanted == NULL || strcmp(wanted, name) == 0 || strcmp(wanted, claim->name) == 0)
      return claim;
    g_ptr_array_add(names, (char *)name);
  }
  if (names->len > 0)
    draw_no_such(drawing, "claim about", wanted, names);
  else if (claims->len > 0)
    command_error(
        drawing->invocation,
        "there is nothing to draw: a %%refactoring rule has no heap; see what tvla3 check "
        "prints");
  else
    command_error(drawing->invocation,
                  "%s has no claim to draw; add one, such as '%%subtype New <: Old', or name its "
                  "--reference",
                  drawing->input->source->name);
  return NULL;
}

static FigureSet *draw_nothing(const Drawing *drawing, const Claim *claim, Verdict verdict) {
  command_error(drawing->invocation,
                "there is nothing to draw: %s is %s, but no structures stand behind that; see what "
                "tvla3 check prints%s",
                claim->name, verdict_name(verdict),
                claim->kind == CLAIM_SUBTYPE ? ", or draw a --run or the --cfg" : "");
  return NULL;
}

static bool knows_method(const Drawing *drawing, const SubtypeClaim *claim) {
  const char *wanted = drawing->method;
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (size_t i = 0; wanted != NULL && i < SIDE_COUNT * (size_t)claim->interface->methods->len;
       i++) {
    const Function *method = ((const Operation *)claim->interface->methods->pdata[i / SIDE_COUNT])
                                 ->method[i % SIDE_COUNT];
    if (method != NULL && !g_ptr_array_find_with_equal_func(names, method->name, g_str_equal, NULL))
      g_ptr_array_add(names, (char *)method->name);
  }
  if (wanted == NULL || g_ptr_array_find_with_equal_func(names, wanted, g_str_equal, NULL))
    return true;
  draw_no_such(drawing, "public method", wanted, names);
  return false;
}

// `proof` may be NULL.
static void check_selection(const Drawing *drawing, const Proof *proof) {
  const GPtrArray *fields = drawing->input->program->fields;
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (size_t i = 0; i < fields->len; i++)
    g_ptr_array_add(names, (char *)((const Field *)fields->pdata[i])->name);
  if (proof != NULL)
    append_predicate_names(proof->analysis->vocabulary, names);
  bool hides = proof != NULL && drawing->settings->selection.hide != NULL;
  for (size_t label = 0; hides && label < proof->analysis->labels->len; label++) {
    g_autoptr(GArray) meanings = proof_meanings(proof, label);
    for (size_t i = 0; i < meanings->len; i++)
      if (g_array_index(meanings, PredicateMeaning, i).name != NULL)
        g_ptr_array_add(names, (char *)g_array_index(meanings, PredicateMeaning, i).name);
  }
  draw_check_selection(drawing, names);
}

static FigureSet *draw_replay(const Drawing *drawing, const Replay *replay) {
  check_selection(drawing, NULL);
  size_t most = drawing->settings->structure > 0 ? replay->steps->len : drawing->limit;
  return figure_set_of_run(replay, drawing->settings->selection, most);
}

static FigureSet *draw_given_run(Drawing *drawing, const SubtypeClaim *claim) {
  Input *input = drawing->input;
  g_autoptr(SubtypeProblem) problem =
      problem_new_with_prover(input->program, claim, drawing->budget);
  g_autofree char *text = g_utf8_make_valid(drawing->settings->run, -1);
  g_autoptr(Scenario) scenario =
      scenario_parse(problem, sources_add(input->sources, "--run", text), input->diagnostics);
  if (scenario == NULL)
    return NULL;
  if (scenario->thread_count > 0) {
    command_error(drawing->invocation, "a run with threads cannot be drawn; tvla3 test prints it");
    return NULL;
  }
  g_autoptr(Replay) replay =
      replay_with_constructor(problem, scenario->prefix, ORACLE_BOTH, drawing->budget);
  drawing->incomplete = budget_check(drawing->budget) != EXHAUSTED_NOTHING;
  if (replay == NULL || replay->steps->len == 0) {
    command_error(drawing->invocation, "no pair of objects could be built to run these calls on");
    return NULL;
  }
  return draw_replay(drawing, replay);
}

static DecideOptions decide_options(const Drawing *drawing) {
  const char *encoding = drawing->settings->encoding;
  return (DecideOptions){
      .prover = {.encoding = encoding ? encoding_named(encoding) : ENCODING_FUSED,
                 .budget = drawing->budget,
                 .threads = drawing->invocation->threads},
      .sameness = SAMENESS_IGNORED};
}

// Without an option that says what to draw, it is whatever stands behind the verdict.
static FigureSet *draw_subtype(Drawing *drawing, const Claim *claim) {
  const DrawSettings *settings = drawing->settings;
  DecideOptions options = decide_options(drawing);
  if (settings->counterexample)
    options.provers = PROVERS_NONE;
  else if (drawing->choice != NULL)
    options.searches = SEARCHES_NONE;
  g_autoptr(Outcome) outcome = decide(drawing->input->program, claim->subtype, &options);
  if (outcome->cause == CAUSE_COUNTEREXAMPLE)
    return draw_replay(drawing, outcome->search->counterexample);
  drawing->incomplete =
      outcome->exhaustion != EXHAUSTED_NOTHING && outcome->verdict != VERDICT_PROVED;
  if (outcome->cause == CAUSE_RACE) {
    command_error(
        drawing->invocation,
        "the claim is refuted by a run with threads, which cannot be drawn; tvla3 check prints it");
    return NULL;
  }
  if (settings->counterexample) {
    command_error(drawing->invocation,
                  "there is nothing to draw: the search finds no counterexample");
    return NULL;
  }
  if (outcome->program_proof != NULL)
    return draw_program_proof(drawing, outcome->program_proof);
  const Proof *proof = outcome->proof;
  if (proof == NULL)
    return draw_nothing(drawing, claim, outcome->verdict);
  if (proof->fixpoint == NULL) {
    drawing->incomplete = true;
    command_error(drawing->invocation, "there is nothing to draw: %s", proof->reason);
    return NULL;
  }
  check_selection(drawing, proof);
  AnalysisView view = analysis_view_of_proof(proof, settings->selection);
  FigureSet *figures = draw_analysis_view(drawing, &view);
  if (figures != NULL && outcome->verdict != VERDICT_PROVED)
    figure_set_remark(figures, "These structures do not prove the claim: %s.",
                      proof->reason ? proof->reason : outcome->reason);
  return figures;
}

// The structures of the shape proofs about the changed classes, as a report has them.
static FigureSet *draw_preserve(Drawing *drawing, const Claim *claim) {
  const DecideOptions options = decide_options(drawing);
  g_autoptr(Revision) revision = revision_new(drawing->input->program, claim->preserve);
  g_autoptr(PreserveOutcome) outcome = preserve_decide(revision, &options);
  drawing->incomplete = budget_check(drawing->budget) != EXHAUSTED_NOTHING;
  g_autoptr(Report) report = report_new((ReportOptions){
      .file = drawing->input->source->name, .input_words = drawing->invocation->input.words});
  g_autoptr(ClaimFigures) kept = report->figures = claim_figures_new(false);
  report_changes(revision, claim, report);
  report_preserve(outcome, report);
  diagnostics_append(drawing->input->diagnostics, report->diagnostics);
  g_autoptr(FigureSet) figures = claim_figures_take(kept);
  if (figures->groups->len == 0)
    return draw_nothing(drawing, claim, outcome->verdict);
  if (outcome->verdict != VERDICT_PROVED)
    figure_set_remark(figures, "These structures do not prove the claim: %s.",
                      report->summary->str);
  return g_steal_pointer(&figures);
}

static FigureSet *figure_set_of_change(Drawing *drawing, const Claim *claim) {
  const Selection *selection = &drawing->settings->selection;
  const char *option = selection->show != NULL   ? "--show"
                       : selection->hide != NULL ? "--hide"
                                                 : drawing->choice;
  if (option == NULL)
    return draw_preserve(drawing, claim);
  command_error(drawing->invocation,
                "%s does not apply to a %%preserve claim; tvla3 check --html shows its proof line "
                "by line",
                option);
  return NULL;
}

FigureSet *draw_paired(Drawing *drawing) {
  const DrawSettings *settings = drawing->settings;
  const Program *program = drawing->input->program;
  const Claim *claim = choose_claim(drawing);
  if (claim != NULL && claim->kind == CLAIM_PRESERVE)
    return figure_set_of_change(drawing, claim);
  if (claim == NULL || !knows_method(drawing, claim->subtype))
    return NULL;
  if (settings->cfg)
    return figure_set_of_method_flow(program, claim->subtype, drawing->method);
  return settings->run != NULL ? draw_given_run(drawing, claim->subtype)
                               : draw_subtype(drawing, claim);
}
