// The report on a %subtype claim: a line for each operation, the evidence, and what was searched.
#include "report/parts.h"

// ---- A line for each pair of methods

static char *pair_name(const Outcome *outcome, const Operation *operation) {
  if (operation->signature || operation->member)
    return client_call_name(outcome->problem->interface, operation);
  const char *sub = operation->method[SIDE_SUB]->name;
  if (operation_is_new(operation))
    return g_strdup_printf("%s (new)", sub);
  if (operation->constructor)
    return g_strdup(operation->constructor->text);
  return g_str_equal(sub, operation->name) ? g_strdup(sub)
                                           : g_strdup_printf("%s ~ %s", sub, operation->name);
}

// A proof is of the whole claim, so unless it is complete no single pair is proved.
static const char *pair_status(const Outcome *outcome, const Operation *operation) {
  if (outcome->cause == CAUSE_GAP)
    return !outcome_runs(outcome) || search_saw_end(outcome_runs(outcome), operation) ? "open"
                                                                                      : "unknown";
  return outcome->verdict == VERDICT_PROVED || outcome->culprit == operation
             ? verdict_name(outcome->verdict)
             : "open";
}

static void report_pair(const Outcome *outcome, const Operation *operation, int width,
                        Report *report) {
  g_autofree char *name = pair_name(outcome, operation);
  const char *status = pair_status(outcome, operation);
  json_begin_object(report->json, NULL);
  json_string(report->json, "sub", operation->method[SIDE_SUB]->name);
  json_string(report->json, "super",
              operation_is_new(operation) || outcome->problem->interface->is_alone
                  ? NULL
                  : operation->method[SIDE_SUPER]->name);
  json_string(report->json, "status", status);
  g_string_append_printf(report->text, "  %-*s  %s", width, name, status);
  if (outcome->verdict == VERDICT_PROVED && outcome->basis == BASIS_SAME_CODE) {
    const bool is_same = same_code_has(outcome->same, operation);
    json_bool(report->json, "same_code", is_same);
    g_string_append(report->text, is_same ? "  same code" : "");
  } else if (outcome->verdict == VERDICT_PROVED && outcome->proof) {
    size_t structures = 0;
    const char *schedule = NULL;
    FOR_EACH (const CallCase, call_case, outcome->proof->model->call_cases)
      if (outcome_operation(outcome, call_case->operation) == operation) {
        structures += proof_call_case_structures(outcome->proof, call_case);
        if (call_case->routine[SIDE_SUPER] && call_case_has(call_case, statement_heads_loop))
          schedule = schedule_describe(plan_schedule(&outcome->proof->plan, call_case));
      }
    json_integer(report->json, "structures", (int64_t)structures);
    g_string_append_printf(report->text, "  %5zu structures%s%s", structures, schedule ? ", " : "",
                           schedule ? schedule : "");
  }
  json_end_object(report->json);
  g_string_append_c(report->text, '\n');
}

static void report_pairs(const Outcome *outcome, Report *report) {
  g_autoptr(GPtrArray) operations = interface_operations(outcome->problem->interface);
  size_t width = 0;
  FOR_EACH (const Operation, operation, operations) {
    g_autofree char *name = pair_name(outcome, operation);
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

void report_guessed_lines(const SubtypeProblem *problem, Report *report) {
  const SubtypeClaim *guessed = problem->guessed;
  if (!guessed)
    return;
  g_autoptr(GString) lines = g_string_new(NULL);
  correspondence_format(guessed->declared, "", lines);
  json_string(report->json, "correspondence", lines->str);
  correspondence_format(guessed->declared, "  assumed: ", report->text);
  if (!lines->len)
    g_string_append(report->text, "  No %field lines fit the runs, so no node was passed.\n");
}

// ---- The evidence

static void report_found_lines(const Outcome *outcome, Report *report) {
  const Correspondence *used = outcome->proof->correspondence;
  const Correspondence *declared = outcome->proof->model->problem->claim->declared;
  if (used->roots->len + used->fields->len == declared->roots->len + declared->fields->len)
    return;
  g_autoptr(GString) lines = g_string_new(NULL);
  correspondence_format(used, "", lines);
  json_string(report->json, "correspondence", lines->str);
  g_string_append_printf(report->text, "\n  The proof found this correspondence%s:\n",
                         interface_has_client(outcome->problem->interface)
                             ? ""
                             : ". To make it part of the claim, paste");
  correspondence_format(used, "    ", report->text);
}

#define NO_CALL_FAILS "At any size, no call faults, fails an assertion or returns with a block lost"

static void report_program_proof(const SafetyProof *proof, Report *report) {
  const size_t structures = proof->fixpoint->statistics.stored;
  json_integer(report->json, "structures", (int64_t)structures);
  g_string_append_c(report->text, '\n');
  report_paragraph(report, NO_CALL_FAILS ": %zu abstract structures cover all the states.",
                   structures);
}

static void report_proof(const Outcome *outcome, Report *report) {
  const Proof *proof = outcome->proof;
  const size_t invariant = fixpoint_structure_count(proof->fixpoint, proof->invariant);
  json_integer(report->json, "invariant", (int64_t)invariant);
  json_integer(report->json, "structures", (int64_t)proof->fixpoint->statistics.stored);
  if (outcome->problem->interface->is_alone) {
    g_string_append_c(report->text, '\n');
    report_paragraph(report, NO_CALL_FAILS ": between calls the heap is in %s%zu abstract state%s.",
                     invariant == 1 ? "" : "one of ", invariant, invariant == 1 ? "" : "s");
    return;
  }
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

static void report_same_code(const Outcome *outcome, Report *report) {
  const Outcome *rest = outcome->remainder_outcome;
  json_string(report->json, "proof", rest ? "same code in part" : "same code");
  g_string_append_c(report->text, '\n');
  if (!rest)
    report_paragraph(report, "The two sides are the same code up to names, so they take the same "
                             "steps at every size.");
  else
    report_paragraph(report,
                     "The same code takes the same steps on both sides while their fields "
                     "correspond. That they always do, and all else, was proved by %s.",
                     rest->basis == BASIS_SMT ? "Z3" : "shape analysis");
}

static void report_integer_failure(const Outcome *outcome, Report *report) {
  const char *name = outcome->culprit ? outcome->culprit->name : NULL;
  report_paragraph(report, "Not proved%s%s: %s.", name ? ", in " : "", name ? name : "",
                   outcome->reason);
  report_source_line(outcome->location, report);
  json_begin_object(report->json, "unknown");
  json_string(report->json, "cause", "relation");
  json_string(report->json, "reason", outcome->reason);
  json_string(report->json, "method", name);
  json_end_object(report->json);
}

static void report_shape_failure(const Outcome *outcome, Report *report) {
  report_failed_proof(outcome->proof, "  ", report);
  if (outcome->exhaustion == EXHAUSTED_NOTHING)
    return;
  g_string_printf(report->summary, "stopped by %s", exhaustion_describe(outcome->exhaustion));
  if (outcome->proof->status != PROOF_STOPPED)
    g_string_append_printf(report->text, "  The search was %s.\n", report->summary->str);
}

static void report_cause(const Outcome *outcome, Report *report) {
  const SearchResult *search = outcome->search;
  g_string_assign(report->summary, outcome->summary);
  g_string_append_c(report->text, '\n');
  if (outcome->cause == CAUSE_COUNTEREXAMPLE) {
    report_replay(search->counterexample, "  ", report->options.trace, report);
    replay_format_json(search->counterexample, "counterexample", report->json);
    return;
  }
  if (outcome->cause == CAUSE_RACE) {
    g_autofree char *summary =
        report_race(outcome->races->race, "  ", "counterexample", report->json, report);
    g_string_printf(report->summary, "with two threads, %s", summary);
    return;
  }
  if (outcome->cause == CAUSE_GAP)
    report_paragraph(report, "No run %sbreaks the claim, but %s.",
                     outcome->races ? "of one thread " : "", outcome->reason);
  else if (outcome->cause == CAUSE_INTEGERS)
    report_integer_failure(outcome, report);
  else
    report_shape_failure(outcome, report);
  if (search && search->step_limit) {
    g_string_append(report->text, "\n  This run exceeds the step limit:\n");
    report_replay(search->step_limit, "  ", false, report);
  }
}

static void report_search(const Outcome *outcome, Report *report) {
  report_termination(outcome->termination, report);
  if (outcome->search)
    search_format_bounds_json(outcome->search, "search", report->json);
  if (outcome->verdict == VERDICT_REFUTED)
    return;
  if (outcome->termination == TERMINATION_PROVED) {
    g_string_append(report->text,
                    "  Each call of the subtype ends whenever that of the supertype does.\n");
  } else if (outcome->search && outcome->verdict != VERDICT_PROVED) {
    g_autoptr(GString) bounds = g_string_new(NULL);
    search_format_bounds(outcome->search, bounds);
    report_paragraph(report, "Concrete search found no %s in %s.",
                     outcome->problem->interface->is_alone ? "failure" : "difference", bounds->str);
  }
}

// A class that synchronizes is meant for threads, and no proof covers those.
static void report_threads(const Outcome *outcome, Report *report) {
  const RaceResult *races = outcome->races;
  if (!outcome->problem->super_locks)
    return;
  json_string(report->json, "threads", !races ? "unchecked" : races->race ? "differ" : "tested");
  if (!races || races->race)
    return;
  report_paragraph(report, "%s synchronizes. %s",
                   outcome->problem->interface->classes[SIDE_SUPER]->name,
                   outcome->verdict == VERDICT_PROVED
                       ? "The proof is for one thread; two were tested, not proved:"
                       : "Two threads showed no difference:");
  report_concurrent_bounds(outcome->problem, races, report);
}

void report_subtype(const Outcome *outcome, Report *report) {
  g_assert(outcome->verdict != VERDICT_PASSED);
  const bool has_only_a_remainder =
      outcome->basis == BASIS_SAME_CODE && outcome->remainder_outcome && !outcome->proof;
  const Proof *proof = has_only_a_remainder ? outcome->remainder_outcome->proof : outcome->proof;
  const Fixpoint *fixpoint = proof ? proof->fixpoint : NULL;
  if (outcome->search)
    search_report_warnings(outcome->search, report->diagnostics);
  const Interface *interface = outcome->problem->interface;
  if (interface_has_client(interface))
    report_interface(outcome->problem->claim, report);
  report_pairs(outcome, report);
  report_guessed_lines(outcome->problem, report);
  if (outcome->cause != CAUSE_NONE)
    report_cause(outcome, report);
  else if (outcome->basis == BASIS_SAME_CODE)
    report_same_code(outcome, report);
  else if (outcome->basis == BASIS_SMT)
    report_relation(outcome->integers, report);
  else if (outcome->program_proof)
    report_program_proof(outcome->program_proof, report);
  else
    report_proof(outcome, report);
  report_search(outcome, report);
  report_threads(outcome, report);
  report_scope(interface, outcome->verdict, report);
  if (outcome->cause == CAUSE_COUNTEREXAMPLE)
    claim_figures_add_counterexample(report->figures, outcome->search->counterexample);
  else if (outcome->program_proof)
    claim_figures_add_program_proof(report->figures, outcome->program_proof);
  else if (fixpoint && outcome->cause != CAUSE_RACE)
    claim_figures_add_proof(report->figures, proof);
  report_attempts(report);
}
