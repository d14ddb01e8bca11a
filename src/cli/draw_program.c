// `tvla3 draw` on a whole C program: the heap before its failure, or the structures of its proof.
#include "cli/draw.h"

#include "base/each.h"
#include "decide/safety.h"
#include "figure/failure_figure_set.h"
#include "figure/run_figure_set.h"

// A pattern may name a predicate, or a field or variable of the source.
static void check_selection(const Drawing *drawing, const SafetyProof *proof) {
  const Program *program = drawing->input->program;
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  FOR_EACH (const Field, field, program->fields)
    g_ptr_array_add(names, (char *)field->name);
  FOR_EACH (const Function, function, program->functions)
    for (size_t i = 1; i < function->local_count; i++)
      if (function->locals[i].name != NULL)
        g_ptr_array_add(names, (char *)function->locals[i].name);
  if (proof != NULL)
    append_predicate_names(proof->analysis->vocabulary, names);
  draw_check_selection(drawing, names);
}

FigureSet *draw_program_proof(Drawing *drawing, const SafetyProof *proof) {
  if (proof->fixpoint == NULL) {
    command_error(drawing->invocation, "there is nothing to draw: %s", proof->reason);
    return NULL;
  }
  check_selection(drawing, proof);
  AnalysisView view = analysis_view_of_program(proof, drawing->settings->selection);
  FigureSet *figures = draw_analysis_view(drawing, &view);
  if (figures != NULL && !proof->is_complete)
    figure_set_remark(figures, "These structures do not prove the claim: %s.", proof->reason);
  return figures;
}

static FigureSet *draw_failure(const Drawing *drawing, const SafetyOutcome *outcome) {
  if (outcome->verdict != VERDICT_REFUTED) {
    command_error(drawing->invocation, "there is nothing to draw: %s",
                  drawing->settings->run != NULL ? "this run does not fail"
                                                 : "the search finds no counterexample");
    return NULL;
  }
  check_selection(drawing, NULL);
  return figure_set_of_failure(outcome->search->failure, drawing->settings->selection);
}

static FigureSet *draw_given_run(const Drawing *drawing, const SafetyClaim *claim) {
  Input *input = drawing->input;
  g_autoptr(GArray) choices = input_read_choices(input, drawing->settings->run, input->diagnostics);
  if (choices == NULL)
    return NULL;
  g_autoptr(SafetyOutcome) outcome = decide_safety_by_run(input->program, claim, choices);
  return draw_failure(drawing, outcome);
}

// Without an option that says what to draw, it is whatever stands behind the verdict.
FigureSet *draw_program(Drawing *drawing) {
  const DrawSettings *settings = drawing->settings;
  const Program *program = drawing->input->program;
  const SafetyClaim *claim = ((const Claim *)program->claims->pdata[0])->safety;
  if (settings->cfg)
    return figure_set_of_program_flow(program, claim->entry);
  if (settings->run != NULL)
    return draw_given_run(drawing, claim);
  const DecideOptions options = {
      .searches =
          drawing->choice != NULL && !settings->counterexample ? SEARCHES_NONE : SEARCHES_ALL,
      .provers = settings->counterexample ? PROVERS_NONE : PROVERS_ALL,
      .sameness = settings->counterexample ? SAMENESS_USED : SAMENESS_ILLUSTRATED,
      .prover = {.budget = drawing->budget, .threads = drawing->invocation->threads}};
  g_autoptr(SafetyOutcome) outcome = decide_safety(program, claim, &options);
  drawing->incomplete =
      outcome->exhaustion != EXHAUSTED_NOTHING && outcome->verdict == VERDICT_UNKNOWN;
  if (outcome->verdict == VERDICT_REFUTED || settings->counterexample)
    return draw_failure(drawing, outcome);
  if (outcome->proof != NULL)
    return draw_program_proof(drawing, outcome->proof);
  command_error(drawing->invocation,
                "there is nothing to draw: the verdict is %s, but no structures stand behind that; "
                "see what tvla3 check prints",
                verdict_name(outcome->verdict));
  return NULL;
}
