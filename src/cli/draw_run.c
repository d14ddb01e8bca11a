// `tvla3 draw` for concrete runs: one that the user gives, or one that refutes the claim.
#include "cli/draw.h"

#include "figure/run_figure_set.h"
#include "run/scenario.h"
#include "search/prepare.h"

FigureSet *draw_replay(const Drawing *drawing, const Replay *replay) {
  draw_check_paired_selection(drawing, NULL);
  size_t most = drawing->settings->structure > 0 ? replay->steps->len : drawing->limit;
  return figure_set_of_run(replay, drawing->settings->selection, most);
}

FigureSet *draw_given_run(Drawing *drawing, const SubtypeClaim *claim) {
  Input *input = drawing->input;
  g_autoptr(SubtypeProblem) problem = problem_new(input->program, claim, drawing->budget);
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
