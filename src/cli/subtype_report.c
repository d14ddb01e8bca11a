#include "cli/subtype_report.h"

#include "base/json.h"
#include "engine/statistics.h"
#include "report/failed_proof.h"
#include "report/figures.h"
#include "report/format.h"
#include "report/replay.h"
#include "report/search.h"

// ---- A line for each pair of methods

static char *pair_name(const Operation *operation) {
  const char *sub = operation->method[SIDE_SUB]->name;
  if (operation_is_new(operation))
    return g_strdup_printf("%s (new)", sub);
  if (operation->constructor)
    return g_strdup(operation->constructor->text);
  return g_str_equal(sub, operation->name) ? g_strdup(sub)
                                           : g_strdup_printf("%s ~ %s", sub, operation->name);
}

// A proof is of the whole claim, so unless it is complete no single pair is proved.
static const char *pair_status(const SubtypeOutcome *outcome, const Operation *operation) {
  if (outcome->verdict == VERDICT_PROVED)
    return "proved";
  if (outcome->verdict == VERDICT_REFUTED) {
    const GArray *calls = outcome->search->counterexample->calls;
    return sequence_at(calls, calls->len - 1)->operation == operation ? "refuted" : "open";
  }
  if (outcome->integers && !outcome->doubt)
    return outcome->integers->culprit == operation ? "unknown" : "open";
  const Proof *proof = outcome->proof;
  if (proof && proof->culprit && proof->culprit->operation == operation)
    return "unknown";
  const SearchResult *search = outcome->search;
  return outcome->doubt && !operation->constructor && !search->ended[operation->index] ? "unknown"
                                                                                       : "open";
}

static void report_pair(const SubtypeOutcome *outcome, const Operation *operation, int width,
                        Report *report) {
  g_autofree char *name = pair_name(operation);
  const char *status = pair_status(outcome, operation);
  json_begin_object(report->json, NULL);
  json_string(report->json, "sub", operation->method[SIDE_SUB]->name);
  json_string(report->json, "super",
              operation_is_new(operation) ? NULL : operation->method[SIDE_SUPER]->name);
  json_string(report->json, "status", status);
  g_string_append_printf(report->text, "  %-*s  %s", width, name, status);
  if (outcome->verdict == VERDICT_PROVED && outcome->proof) {
    size_t structures = 0;
    const char *schedule = NULL;
    FOR_EACH (const CallCase, scenario, outcome->proof->model->scenarios)
      if (scenario->operation == operation) {
        structures += proof_scenario_structures(outcome->proof, scenario);
        if (scenario->routine[SIDE_SUPER] && scenario_has(scenario, instruction_heads_loop))
          schedule = schedule_describe(plan_schedule(&outcome->proof->plan, scenario));
      }
    json_integer(report->json, "structures", (int64_t)structures);
    g_string_append_printf(report->text, "  %5zu structures%s%s", structures, schedule ? ", " : "",
                           schedule ? schedule : "");
  }
  json_end_object(report->json);
  g_string_append_c(report->text, '\n');
}

static void report_pairs(const SubtypeOutcome *outcome, Report *report) {
  g_autoptr(GPtrArray) operations = g_ptr_array_new();
  g_ptr_array_extend(operations, outcome->problem->interface->constructors, NULL, NULL);
  g_ptr_array_extend(operations, outcome->problem->interface->methods, NULL, NULL);
  size_t width = 0;
  FOR_EACH (const Operation, operation, operations) {
    g_autofree char *name = pair_name(operation);
    width = MAX(width, strlen(name));
  }
  json_begin_array(report->json, "methods");
  FOR_EACH (const Operation, operation, operations)
    report_pair(outcome, operation, (int)width, report);
  json_end_array(report->json);
  FOR_EACH (const Operation, operation, outcome->problem->interface->constructors)
    if (operation->constructor->assumed && operation->arity > 0)
      g_string_append_printf(report->text, "  assumed: %%construct %s\n",
                             operation->constructor->text);
}

// ---- The evidence

static void report_found_lines(const SubtypeOutcome *outcome, Report *report) {
  const Correspondence *used = outcome->proof->correspondence;
  const Correspondence *declared = outcome->problem->claim->declared;
  if (used->roots->len + used->fields->len == declared->roots->len + declared->fields->len)
    return;
  g_autoptr(GString) lines = g_string_new(NULL);
  correspondence_format(used, "", lines);
  json_string(report->json, "correspondence", lines->str);
  g_string_append(
      report->text,
      "\n  The proof found this correspondence. To make it part of the claim, paste:\n");
  correspondence_format(used, "    ", report->text);
}

static void report_proof(const SubtypeOutcome *outcome, Report *report) {
  const Proof *proof = outcome->proof;
  const size_t invariant = fixpoint_structure_count(proof->fixpoint, proof->invariant);
  json_integer(report->json, "invariant", (int64_t)invariant);
  json_integer(report->json, "structures", (int64_t)proof->fixpoint->statistics.stored);
  report_found_lines(outcome, report);
  g_string_append_printf(
      report->text,
      "\n  At every size, the objects are in one of %zu abstract states between calls.\n",
      invariant);
}

static void report_relation(const IntegerProof *proof, Report *report) {
  json_begin_array(report->json, "relation");
  FOR_EACH (const char, condition, proof->relation)
    json_string(report->json, NULL, condition);
  json_end_array(report->json);
  if (proof->relation->len) {
    g_string_append(report->text,
                    "\n  The proof found this relation. To make it part of the claim, paste:\n");
    integer_proof_format_relation(proof, "    ", report->text);
  }
  g_string_append(report->text, "\n  Proved with Z3, by induction over the calls.\n");
}

// For classes without nodes, Z3's reason says more than that of the shape analysis.
static void report_integer_failure(const IntegerProof *proof, Report *report) {
  const char *name = proof->culprit ? proof->culprit->name : NULL;
  g_string_printf(report->summary, "%s%s%s", name ? name : "", name ? ": " : "", proof->reason);
  g_autofree char *headline =
      g_strdup_printf("Not proved%s%s: %s.", name ? ", in " : "", name ? name : "", proof->reason);
  paragraph_format(headline, "  ", report->text);
  if (proof->location.source) {
    g_autofree char *line = location_line_text(proof->location);
    g_string_append_printf(report->text, "    %s:%u: %s\n", proof->location.source->name,
                           proof->location.line, g_strstrip(line));
  }
  json_begin_object(report->json, "unknown");
  json_string(report->json, "cause", "relation");
  json_string(report->json, "reason", proof->reason);
  json_string(report->json, "method", name);
  json_end_object(report->json);
}

static void report_unknown(const CheckOptions *options, const SubtypeOutcome *outcome,
                           Report *report) {
  const Proof *proof = outcome->proof;
  g_string_append_c(report->text, '\n');
  if (outcome->doubt) {
    g_string_assign(report->summary, outcome->doubt);
    g_string_append_printf(report->text, "  The claim holds for all runs that end, but %s.\n",
                           outcome->doubt);
  } else if (outcome->integers) {
    report_integer_failure(outcome->integers, report);
  } else {
    g_string_printf(report->summary, "%s%s%.*s", proof->culprit ? proof->culprit->name : "",
                    proof->culprit ? ": " : "", (int)strcspn(proof->reason, "\n"), proof->reason);
    explain_failure(proof, options->trace, "  ", report->text);
    explain_failure_json(proof, "unknown", report->json);
    const Exhaustion exhaustion = budget_check(report->budget);
    if (exhaustion != EXHAUSTED_NOTHING) {
      g_string_printf(report->summary, "stopped by %s", exhaustion_describe(exhaustion));
      if (proof->status != PROOF_STOPPED)
        g_string_append_printf(report->text, "  The search was %s.\n", report->summary->str);
    }
  }
  if (outcome->search && outcome->search->step_limit) {
    g_string_append(report->text, "\n  This run exceeds the step limit:\n");
    replay_format(outcome->search->step_limit, "  ", false, report->text);
  }
}

static bool sub_has_loops(const Proof *proof) {
  FOR_EACH (const CallCase, scenario, proof->model->scenarios)
    if (routine_has(scenario->routine[SIDE_SUB], instruction_heads_loop))
      return true;
  return false;
}

static void report_search(const SubtypeOutcome *outcome, Report *report) {
  const bool proved = outcome->verdict == VERDICT_PROVED;
  const bool always_ends = proved && (!outcome->proof || !sub_has_loops(outcome->proof));
  const char *tested = outcome->search ? "tested" : "unchecked";
  json_string(report->json, "termination", always_ends ? "proved" : tested);
  if (outcome->search)
    search_format_bounds_json(outcome->search, "search", report->json);
  if (outcome->verdict == VERDICT_REFUTED)
    return;
  if (always_ends) {
    g_string_append(report->text, "  Every call of the subtype ends.\n");
  } else if (outcome->search) {
    g_autoptr(GString) bounds =
        g_string_new(proved ? "That every call ends was tested, not proved, on "
                            : "Concrete search found no difference in ");
    search_format_bounds(outcome->search, bounds);
    g_string_append_c(bounds, '.');
    paragraph_format(bounds->str, "  ", report->text);
  } else if (proved) {
    g_string_append(report->text,
                    "  This covers the runs that end. Endless ones were not looked for.\n");
  }
}

static void report_statistics(const SubtypeOutcome *outcome, Report *report) {
  g_string_append(report->text, "\n  Attempts:\n");
  g_auto(GStrv) lines = g_strsplit(outcome->log->str, "\n", -1);
  for (char **line = lines; *line && **line; line++)
    g_string_append_printf(report->text, "    %s\n", *line);
  if (outcome->proof->fixpoint) {
    statistics_format(outcome->proof->fixpoint, report->text);
    statistics_json(outcome->proof->fixpoint, report->json, "statistics");
  }
}

void subtype_report(const CheckOptions *options, const SubtypeOutcome *outcome, Report *report) {
  if (outcome->search)
    search_report_warnings(outcome->search, report->diagnostics);
  report_pairs(outcome, report);
  if (outcome->verdict == VERDICT_REFUTED) {
    const Replay *replay = outcome->search->counterexample;
    g_string_assign(report->summary, replay->summary);
    g_string_append_c(report->text, '\n');
    replay_format(replay, "  ", options->trace, report->text);
    replay_format_json(replay, "counterexample", report->json);
  } else if (outcome->verdict == VERDICT_PROVED && !outcome->proof) {
    report_relation(outcome->integers, report);
  } else if (outcome->verdict == VERDICT_PROVED) {
    report_proof(outcome, report);
  } else {
    report_unknown(options, outcome, report);
  }
  report_search(outcome, report);
  if (outcome->verdict == VERDICT_REFUTED)
    report_data_add_counterexample(report->report_data, outcome->search->counterexample);
  else if (outcome->proof && outcome->proof->fixpoint)
    report_data_add_proof(report->report_data, outcome->proof);
  if (outcome->log && outcome->proof)
    report_statistics(outcome, report);
}
