// Reports on the concrete runs of a %preserve claim.
#include "cli/preserve_report.h"

#include "apps/preserve/reachable_classes.h"
#include "base/each.h"
#include "base/json.h"
#include "report/format.h"
#include "report/search.h"
#include "report/transcript.h"

#include <inttypes.h>

static bool is_created(const ReachableClasses *reachable_classes, const Record *class) {
  FOR_EACH_VALUE (const CreatedClass, instance, reachable_classes->instances)
    if (instance->written == class || instance->class == class)
      return true;
  return false;
}

void preserve_report_claim(const Revision *revision, const Claim *claim, Report *report) {
  g_autoptr(ReachableClasses) reachable_classes = reachable_classes_of_program(revision, NULL);
  json_begin_array(report->json, "changes");
  FOR_EACH_VALUE (const ClassChange, change, claim->preserve->changes) {
    g_string_append_printf(report->text, "  changed:  %s => %s\n", change->before->name,
                           change->after->name);
    json_begin_object(report->json, NULL);
    json_string(report->json, "before", change->before->name);
    json_string(report->json, "after", change->after->name);
    json_end_object(report->json);
    if (!is_created(reachable_classes, change->before))
      diagnostics_warning(report->diagnostics, change->location,
                          "this changes nothing: %s creates no %s", claim->name,
                          change->before->name);
  }
  json_end_array(report->json);
  json_begin_array(report->json, "affected");
  FOR_EACH (const Record, class, claim->preserve->affected) {
    g_string_append_printf(report->text, "  affected: %s\n", class->name);
    json_string(report->json, NULL, class->name);
  }
  json_end_array(report->json);
}

static Verdict report_misfit(const Statement *misfit, Report *report) {
  diagnostics_error(report->diagnostics, misfit->location,
                    "after the change, this meets an object of a class that has no such %s '%s'",
                    misfit->field ? "field" : "method",
                    misfit->field ? misfit->field->name : misfit->callee->name);
  return VERDICT_ERROR;
}

Verdict preserve_report_run(const Transcript *transcript, bool whole, Report *report) {
  if (transcript->misfit)
    return report_misfit(transcript->misfit, report);
  const bool differs = transcript->stop == STOP_DIFFERENT;
  g_string_append_c(report->text, '\n');
  transcript_format(transcript, whole, "  ", report->text);
  transcript_format_json(transcript, differs ? "counterexample" : "trace", report->json);
  if (differs)
    g_string_assign(report->summary, transcript->summary);
  return differs ? VERDICT_REFUTED : VERDICT_PASSED;
}

Verdict preserve_report_findings(const TraceSearch *hunt, bool whole, Report *report) {
  if (hunt->misfit)
    return report_misfit(hunt->misfit, report);
  if (hunt->halt.statement)
    diagnostics_warning(report->diagnostics, hunt->halt.statement->location,
                        "some run stops here, and its trace ends there in both versions: %s",
                        hunt->halt.status == STATUS_FAULTED ? fault_describe(hunt->halt.fault)
                                                            : "it runs forever");
  trace_search_format_bounds_json(hunt, "search", report->json);
  if (!hunt->difference)
    return VERDICT_PASSED;
  g_autoptr(Transcript) transcript = transcript_new(hunt->revision, hunt->difference, SIZE_MAX);
  if (transcript->stop == STOP_DIFFERENT)
    return preserve_report_run(transcript, whole, report);
  g_string_assign(report->summary, "a run on which the traces differ is too large to replay");
  g_string_append(report->text, "\n  A run on which the traces differ is too large to replay.\n");
  return VERDICT_UNKNOWN;
}

char *preserve_doubt(const TraceSearch *hunt) {
  if (hunt->exhaustion != EXHAUSTED_NOTHING)
    return g_strdup_printf("the search was stopped by %s", exhaustion_describe(hunt->exhaustion));
  if (!hunt->step_limit)
    return NULL;
  const Location location = hunt->step_limit->location;
  return g_strdup_printf("a call exceeds the step limit at %s:%" PRIu32 ", and may never end",
                         location.source->name, location.line);
}

void preserve_report_bounds(const TraceSearch *hunt, const char *opening, Report *report) {
  g_autoptr(GString) text = g_string_new(opening);
  trace_search_format_bounds(hunt, text);
  paragraph_format(g_string_append_c(text, '.')->str, "  ", report->text);
}
