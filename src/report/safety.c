// The report on a whole program: the run that fails, or what stands behind the verdict.
#include "report/parts.h"

enum { CHOICES_AT_EACH_END = 8, MOST_CALLERS = 8, MOST_REPLAYED = 200 };

// ---- A failing run

static bool same_line(Location a, Location b) {
  return a.source == b.source && a.line == b.line;
}

static void add_row(GPtrArray *cells, const char *label, Location location) {
  GString *line = g_string_new(NULL);
  source_line_format(location, line);
  g_ptr_array_add(cells, g_strdup(label));
  g_ptr_array_add(cells, g_string_free(line, FALSE));
}

// A row for each choice, or for each stretch of equal ones.
static void format_choices(const GArray *choices, bool is_whole, GString *out) {
  g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
  for (guint first = 0, end = 0; first < choices->len; first = end) {
    const MadeChoice *choice = &g_array_index(choices, MadeChoice, first);
    while (end < choices->len && g_array_index(choices, MadeChoice, end).value == choice->value &&
           same_line(g_array_index(choices, MadeChoice, end).location, choice->location))
      end++;
    g_autoptr(GString) value = g_string_new(NULL);
    scalar_format(choice->type, choice->value, value);
    if (end - first > 1)
      g_string_append_printf(value, ", %u times", end - first);
    add_row(cells, value->str, choice->location);
  }
  const guint kept = 2 * CHOICES_AT_EACH_END;
  if (!is_whole && cells->len > 3 * kept) {
    g_ptr_array_remove_range(cells, kept, cells->len - 2 * kept);
    g_ptr_array_insert(cells, (gint)kept, g_strdup(""));
    g_ptr_array_insert(cells, (gint)kept, g_strdup("..."));
  }
  g_string_append(out, choices->len ? "  The program makes these choices:\n"
                                    : "  The program makes no choice.\n");
  table_format(cells, 2, TABLE_GAP, "    ", out);
}

static void format_places(const ProgramFailure *failure, GString *out) {
  g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
  FOR_EACH_VALUE (const StackFrame, frame, failure->stack)
    if (frame_index < MOST_CALLERS || frame_index + 1 == failure->stack->len)
      add_row(cells, frame_index == 0 ? "at" : "called at", stack_frame_statement(frame)->location);
  if (failure->allocated)
    add_row(cells, failure->allocated->storage == STORAGE_STACK ? "declared at" : "allocated at",
            failure->allocated->location);
  if (failure->freed)
    add_row(cells, failure->freed->storage == STORAGE_STACK ? "ended at" : "freed at",
            failure->freed->location);
  table_format(cells, 2, TABLE_GAP, "    ", out);
}

static void place_format_json(const char *key, const Statement *statement, GString *json) {
  if (!statement)
    return;
  json_begin_object(json, key);
  location_format_json(statement->location, true, json);
  json_end_object(json);
}

static void report_failure(const ProgramFailure *failure, Report *report) {
  const Statement *at = stack_frame_statement(&g_array_index(failure->stack, StackFrame, 0));
  GString *json = report->json;
  g_string_printf(report->summary, "%s, at line %u", failure_describe(failure), at->location.line);
  format_choices(failure->choices, report->options.trace, report->text);
  g_string_append_printf(report->text, "  Then %s%s:\n",
                         failure->fault == FAULT_NONE ? "" : "there is a fault, ",
                         failure_describe(failure));
  format_places(failure, report->text);
  if (report->options.build) {
    c_test_format_program(failure, report->summary->str, report->options.build, report->test);
    report_test("  ", report);
  }
  g_autoptr(GString) run = g_string_new(NULL);
  FOR_EACH_VALUE (const MadeChoice, choice, failure->choices)
    g_string_append_printf(run, "%s%" G_GINT64_FORMAT, choice_index > 0 ? " " : "", choice->value);
  if (failure->choices->len > 0 &&
      (failure->choices->len <= MOST_REPLAYED || report->options.trace))
    report_replay_command(run->str, ORACLE_BOTH, "  ", report);
  json_begin_object(json, "counterexample");
  json_string(json, "reason", failure->fault == FAULT_NONE ? "leak" : "fault");
  json_string(json, "summary", failure_describe(failure));
  location_format_json(at->location, true, json);
  json_string(json, "run", run->str);
  json_begin_array(json, "choices");
  FOR_EACH_VALUE (const MadeChoice, choice, failure->choices)
    json_integer(json, NULL, choice->value);
  json_end_array(json);
  place_format_json("allocated", failure->allocated, json);
  place_format_json("freed", failure->freed, json);
  json_end_object(json);
}

// ---- The other verdicts

static void report_proof(const SafetyOutcome *outcome, Report *report) {
  const char *claim = "No run faults, fails an assertion or loses a block";
  json_string(report->json, "proof", outcome->basis == BASIS_FIXPOINT ? "shapes" : "all states");
  if (outcome->basis == BASIS_STATE_SPACE) {
    report_paragraph(report, "%s: every state that the program can reach was visited.", claim);
    return;
  }
  const size_t structures = outcome->proof->fixpoint->statistics.stored;
  json_integer(report->json, "structures", (int64_t)structures);
  report_paragraph(report, "%s, at any size: %zu abstract structures cover all the states.", claim,
                   structures);
}

static void report_doubt(const SafetyOutcome *outcome, Report *report) {
  const SafetyClaim *claim = outcome->claim;
  const SafetyProof *proof = outcome->proof;
  const Statement *abandoned = outcome->search ? outcome->search->abandoned : NULL;
  const Statement *type_pun = outcome->search ? outcome->search->type_pun : NULL;
  const Location location = claim->obstacle ? claim->obstacle_location
                            : type_pun      ? type_pun->location
                            : proof         ? proof->location
                            : abandoned     ? abandoned->location
                                            : (Location){0};
  if (claim->obstacle)
    g_string_printf(report->summary, "the file has %s", claim->obstacle);
  else if (type_pun)
    g_string_assign(
        report->summary,
        "memory is used as another type than it has, which a compiler may take to be impossible");
  else if (outcome->exhaustion != EXHAUSTED_NOTHING && !location.source)
    g_string_printf(report->summary, "stopped by %s", exhaustion_describe(outcome->exhaustion));
  else
    g_string_assign(report->summary, proof ? proof->reason : "a run could not be followed");
  report_paragraph(report, "%s: %s.", proof || claim->obstacle ? "Not proved" : "Not decided",
                   report->summary->str);
  report_source_line(location, report);
  json_begin_object(report->json, "unknown");
  json_string(report->json, "reason", report->summary->str);
  location_format_json(location, false, report->json);
  json_end_object(report->json);
}

static void report_bounds(const ProgramSearch *search, Report *report) {
  if (search->states == 0)
    report_paragraph(report, "No failure comes before these choices run out, or the run ends.");
  else if (search->is_exhaustive)
    report_paragraph(report, "Concrete search found no failure in any of the program's states.");
  else
    report_paragraph(report, "Concrete search found no failure in %zu states and %zu random runs.",
                     search->states, search->random_runs);
}

void report_safety(const SafetyOutcome *outcome, Report *report) {
  const ProgramSearch *search = outcome->search;
  report_termination(TERMINATION_UNCHECKED, report);
  json_begin_object(report->json, "interface");
  json_string(report->json, "style", "main");
  json_end_object(report->json);
  report_paragraph(report, "Interface: the program runs from main.");
  g_string_append_c(report->text, '\n');
  if (outcome->verdict == VERDICT_REFUTED)
    report_failure(search->failure, report);
  else if (outcome->verdict == VERDICT_PROVED)
    report_proof(outcome, report);
  else if (outcome->verdict == VERDICT_UNKNOWN)
    report_doubt(outcome, report);
  if (search && (outcome->verdict == VERDICT_UNKNOWN || outcome->verdict == VERDICT_PASSED))
    report_bounds(search, report);
  report_program_scope(outcome, report);
  if (outcome->verdict == VERDICT_REFUTED)
    claim_figures_add_failure(report->figures, search->failure);
  else if (outcome->proof)
    claim_figures_add_program_proof(report->figures, outcome->proof);
  report_attempts(report);
}
