// `tvla3 draw` on a paired file: a run, the control flow of methods, or the structures of a proof.
#include "cli/draw.h"

#include "figure/analysis_view.h"
#include "figure/run_figure_set.h"
#include "prove/prover.h"
#include "search/prepare.h"
#include "smt/integer_prover.h"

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

FigureSet *draw_nothing(const Drawing *drawing, const Claim *claim, Verdict verdict) {
  command_error(drawing->invocation,
                "there is nothing to draw: %s is %s, but no structures stand behind that; see what "
                "tvla3 check prints%s",
                claim->name, verdict_name(verdict),
                claim->kind == CLAIM_SUBTYPE ? ", or draw a --run or the --cfg" : "");
  return NULL;
}

static bool knows_method(const Drawing *drawing, const SubtypeClaim *claim) {
  const char *wanted = drawing->settings->method;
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

void draw_check_paired_selection(const Drawing *drawing, const Proof *proof) {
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

// Shape analysis may well fail on such a claim, and its alarm would contradict the verdict.
static bool is_proved_by_z3(const Drawing *drawing, const SubtypeProblem *problem) {
  g_autoptr(IntegerProof) proof =
      integer_claim_applies(problem) ? integer_prove(problem, drawing->budget) : NULL;
  return proof != NULL && proof->proved;
}

static FigureSet *figure_set_of_claim(Drawing *drawing, const Claim *claim,
                                      const SubtypeProblem *problem) {
  const DrawSettings *settings = drawing->settings;
  bool wants_verdict = drawing->choice == NULL;
  FigureSet *run = wants_verdict ? draw_refutation(drawing, problem, false) : NULL;
  if (run != NULL)
    return run;
  if (is_proved_by_z3(drawing, problem))
    return draw_nothing(drawing, claim, VERDICT_PROVED);
  ProverOptions options = {.encoding = g_strcmp0(settings->encoding, "two-heap") == 0
                                           ? ENCODING_TWO_HEAP
                                           : ENCODING_FUSED,
                           .budget = drawing->budget,
                           .threads = 1};
  g_autoptr(Proof) proof = prover_prove(problem, &options);
  if (wants_verdict && proof->status != PROOF_COMPLETE)
    run = draw_refutation(drawing, problem, true);
  if (run != NULL)
    return run;
  if (proof->fixpoint == NULL) {
    drawing->incomplete = true;
    command_error(drawing->invocation, "there is nothing to draw: %s", proof->reason);
    return NULL;
  }
  draw_check_paired_selection(drawing, proof);
  AnalysisView analysis_view = analysis_view_of_proof(proof, settings->selection);
  FigureSet *figure_set = draw_analysis_view(drawing, &analysis_view);
  if (figure_set != NULL && proof->status != PROOF_COMPLETE)
    figure_set_remark(figure_set, "These structures do not prove the claim: %s.", proof->reason);
  return figure_set;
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
    return figure_set_of_method_flow(program, claim->subtype, settings->method);
  g_autoptr(SubtypeProblem) problem = problem_new(program, claim->subtype, drawing->budget);
  if (settings->run != NULL)
    return draw_given_run(drawing, problem);
  return settings->counterexample ? draw_counterexample(drawing, problem)
                                  : figure_set_of_claim(drawing, claim, problem);
}
