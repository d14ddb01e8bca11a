// `tvla3 draw` on a %preserve claim: the structures of the shape proofs about its changed classes.
#include "cli/check.h"
#include "cli/draw.h"

FigureSet *draw_preserve(Drawing *drawing, const Claim *claim) {
  const DrawSettings *settings = drawing->settings;
  const CheckOptions options = {.encoding = settings->encoding ? settings->encoding : "fused",
                                .threads = 1};
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(GString) summary = g_string_new(NULL);
  g_autoptr(GString) json = g_string_new("{");
  g_autoptr(ReportData) report_data = report_data_new(false);
  Report report = {.sources = drawing->input->sources,
                   .diagnostics = drawing->input->diagnostics,
                   .budget = drawing->budget,
                   .text = text,
                   .summary = summary,
                   .json = json,
                   .report_data = report_data};
  Verdict verdict = check_preserve(&options, drawing->input->program, claim, &report);
  drawing->incomplete = budget_check(drawing->budget) != EXHAUSTED_NOTHING;
  g_autoptr(FigureSet) figure_set = report_data_take_figures(report_data);
  if (figure_set->groups->len == 0)
    return draw_nothing(drawing, claim, verdict);
  if (verdict != VERDICT_PROVED)
    figure_set_remark(figure_set, "These structures do not prove the claim: %s.", summary->str);
  return g_steal_pointer(&figure_set);
}
