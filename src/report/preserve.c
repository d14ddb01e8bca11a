// The report on a %preserve claim: what it changes, the runs that were made, and the proofs.
#include "apps/preserve/reachable_classes.h"
#include "report/parts.h"

enum { MAX_SAMPLE_LENGTH = 1000, MAX_LISTED_CALLS = 20 };

static bool is_created(const ReachableClasses *classes, const Record *class) {
  FOR_EACH_VALUE (const CreatedClass, instance, classes->instances)
    if (instance->written == class || instance->class == class)
      return true;
  return false;
}

void report_changes(const Revision *revision, const Claim *claim, Report *report) {
  g_autoptr(ReachableClasses) classes = reachable_classes_of_program(revision, NULL);
  json_begin_array(report->json, "changes");
  FOR_EACH_VALUE (const ClassChange, change, claim->preserve->changes) {
    g_string_append_printf(report->text, "  changed:  %s => %s\n", change->before->name,
                           change->after->name);
    json_begin_object(report->json, NULL);
    json_string(report->json, "before", change->before->name);
    json_string(report->json, "after", change->after->name);
    json_end_object(report->json);
    if (!is_created(classes, change->before))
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

// ---- Runs

static void report_misfit(const Statement *misfit, Report *report) {
  diagnostics_error(report->diagnostics, misfit->location,
                    "after the change, this meets an object of a class that has no such %s '%s'",
                    misfit->field ? "field" : "method",
                    misfit->field ? misfit->field->name : misfit->callee->name);
}

static void report_run(const Transcript *transcript, bool whole, Report *report) {
  if (transcript->misfit)
    report_misfit(transcript->misfit, report);
  else
    report_transcript(transcript, whole, report);
}

// Returns whether the search found something that leaves no more to say.
static bool report_findings(const PreserveOutcome *outcome, Report *report) {
  const TraceSearch *search = outcome->search;
  if (outcome->misfit) {
    report_misfit(outcome->misfit, report);
    return true;
  }
  if (search->halt.statement)
    diagnostics_warning(report->diagnostics, search->halt.statement->location,
                        "some run stops here, and its trace ends there in both versions: %s",
                        search->halt.status == STATUS_FAULTED ? fault_describe(search->halt.fault)
                                                              : "it runs forever");
  trace_search_format_bounds_json(search, "search", report->json);
  if (outcome->verdict == VERDICT_REFUTED) {
    report_run(outcome->transcript, report->options.trace, report);
  } else if (outcome->transcript) {
    g_string_assign(report->summary, "a run on which the traces differ is too large to replay");
    g_string_append(report->text, "\n  A run on which the traces differ is too large to replay.\n");
  }
  return outcome->transcript != NULL;
}

static void report_bounds(const TraceSearch *search, const char *opening, Report *report) {
  g_autoptr(GString) bounds = g_string_new(NULL);
  trace_search_format_bounds(search, bounds);
  report_paragraph(report, "%s %s.", opening, bounds->str);
}

void report_preserve_tests(const PreserveOutcome *outcome, Report *report) {
  if (report_findings(outcome, report))
    return;
  report_bounds(outcome->search, "tested:", report);
  if (outcome->gap) {
    g_string_assign(report->summary, outcome->gap);
    g_string_append_printf(report->text, "  but %s\n", outcome->gap);
  }
}

void report_preserve_replay(const PreserveOutcome *outcome, const GArray *locations,
                            Report *report) {
  const Transcript *transcript = outcome->transcript;
  const guint used = transcript->choices->len;
  const char *wanted =
      transcript->stop == STOP_CHOICE ? type_name((Type){.kind = transcript->wanted}) : NULL;
  if (used < locations->len && wanted) {
    diagnostics_error(report->diagnostics, g_array_index(locations, Location, used),
                      "the program's next choice is of type %s", wanted);
    return;
  }
  if (used < locations->len && transcript->stop == STOP_ENDED)
    diagnostics_warning(report->diagnostics, g_array_index(locations, Location, used),
                        "the run ends before it makes this choice");
  report_run(transcript, true, report);
  if (wanted)
    g_string_append_printf(report->text, "  The run waits for another choice, of type %s.\n",
                           wanted);
  if (outcome->gap)
    g_string_assign(report->summary, outcome->gap);
}

// ---- Proofs

// Such as "FastQueue and Queue" or "the two versions of Shop".
static char *unit_name(const Unit *unit) {
  const char *before = unit->classes[VERSION_BEFORE]->name;
  if (unit->classes[VERSION_BEFORE] == unit->classes[VERSION_AFTER])
    return g_strdup_printf("the two versions of %s", before);
  return g_strdup_printf("%s and %s", before, unit->classes[VERSION_AFTER]->name);
}

static void append_client(const UnitProof *proof, GString *out) {
  g_string_append(out, "any client");
  if (proof->any_client)
    return;
  const char *separator = " that calls only ";
  FOR_EACH_VALUE (const Entrance, entrance, proof->unit->entrances) {
    const Function *method = entrance->method[VERSION_BEFORE];
    g_string_append_printf(out, "%s%s%s", separator, method->is_constructor ? "new " : "",
                           method->name);
    separator = ", ";
  }
  g_string_append(out, unit_is_spared_null(proof->unit) ? ", and passes no null" : "");
  if (unit_proof_calls_out(proof))
    g_string_append(out, ", and that calls back or throws only where the program may");
}

static void report_proved_unit(const UnitProof *proof, Report *report) {
  g_autofree char *name = unit_name(proof->unit);
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, "At every size, %s behave alike for ", name);
  append_client(proof, text);
  json_begin_object(report->json, NULL);
  json_string(report->json, "before", proof->unit->classes[VERSION_BEFORE]->name);
  json_string(report->json, "after", proof->unit->classes[VERSION_AFTER]->name);
  json_bool(report->json, "any_client", proof->any_client);
  const Proof *shapes = proof->directions[VERSION_AFTER].outcome->proof;
  if (shapes) {
    const size_t states = fixpoint_structure_count(shapes->fixpoint, shapes->invariant);
    g_string_append_printf(text, " (%zu abstract state%s between calls)", states,
                           states == 1 ? "" : "s");
    json_integer(report->json, "invariant", (int64_t)states);
    claim_figures_add_proof(report->figures, shapes);
  }
  json_end_object(report->json);
  report_paragraph(report, "%s.", text->str);
}

static void report_proof(const PreserveOutcome *outcome, Report *report) {
  const Equivalence *equivalence = outcome->equivalence;
  json_string(report->json, "proof", "any client");
  json_begin_array(report->json, "units");
  FOR_EACH (const UnitProof, proof, equivalence->units)
    report_proved_unit(proof, report);
  json_end_array(report->json);
  if (equivalence->units->len == 0)
    g_string_append(report->text, "  No run creates an object of a changed class.\n");
  else
    g_string_append(report->text,
                    "  A call of one version ends whenever that of the other does.\n");
}

static void report_exhaustion(const TraceSearch *search, Report *report) {
  json_string(report->json, "proof", "exhaustive");
  g_string_append_printf(report->text,
                         "  The program is finite, and the traces agree in every run (%zu "
                         "state%s).\n",
                         search->states, search->states == 1 ? "" : "s");
}

// The arguments are left out, since a slice has others than the program.
static void report_other_client(const Replay *replay, Report *report) {
  g_autoptr(GString) text = g_string_new("It would call ");
  for (guint i = 0; i < replay->calls->len && i < MAX_LISTED_CALLS; i++)
    g_string_append_printf(text, "%s%s", i > 0 ? ", " : "",
                           sequence_at(replay->calls, i)->operation->name);
  const ReplayStep *last = replay_step(replay, replay->steps->len - 1);
  g_string_append_printf(text, "%s. In the last call, one version %s, and the other %s.",
                         replay->calls->len > MAX_LISTED_CALLS ? ", ..." : "",
                         last->outcome[SIDE_SUPER], last->outcome[SIDE_SUB]);
  wrap_text(report->text, text->str, 4, REPORT_WIDTH);
}

static void report_failed_unit(const UnitProof *proof, Report *report) {
  g_autofree char *name = unit_name(proof->unit);
  g_string_printf(report->summary, "no proof for %s: %s", name, proof->obstacle.reason);
  const Outcome *failed = proof->failed;
  if (failed && failed->cause == CAUSE_SHAPES) {
    g_string_append_printf(report->text, "  The prover cannot show that %s behave alike.\n", name);
    report_failed_proof(failed->proof, "    ", report);
    if (failed->proof->fixpoint)
      claim_figures_add_proof(report->figures, failed->proof);
    return;
  }
  report_paragraph(report, "There is %s.", report->summary->str);
  report_source_line(proof->obstacle.location, report);
  if (failed && failed->cause == CAUSE_COUNTEREXAMPLE)
    report_other_client(failed->search->counterexample, report);
}

static void report_unknown(const PreserveOutcome *outcome, Report *report) {
  const Equivalence *equivalence = outcome->equivalence;
  if (equivalence && !equivalence->proved)
    report_failed_unit(equivalence->units->pdata[equivalence->units->len - 1], report);
  if (outcome->gap) {
    g_string_assign(report->summary, outcome->gap);
    report_paragraph(report, "The claim stays open, since %s.", outcome->gap);
  }
  if (outcome->search->sampled) {
    g_string_append(report->text, "  Not all runs can be tried, since this may be any int:\n");
    report_source_line(outcome->search->sampled->location, report);
  }
  if (!outcome->proves_only)
    report_bounds(outcome->search, "Concrete search found no difference in", report);
}

void report_preserve(const PreserveOutcome *outcome, Report *report) {
  const TraceSearch *search = outcome->search;
  report_termination(outcome->termination, report);
  if (!(outcome->proves_only && search->difference) && report_findings(outcome, report))
    return;
  g_string_append_c(report->text, '\n');
  if (outcome->verdict != VERDICT_PROVED)
    report_unknown(outcome, report);
  else if (outcome->basis == BASIS_STATE_SPACE)
    report_exhaustion(search, report);
  else
    report_proof(outcome, report);
  if (report->options.trace && search->sample) {
    g_autoptr(Transcript) sample = transcript_new(search->revision, search->sample,
                                                  MIN(search->sample_length, MAX_SAMPLE_LENGTH));
    if (sample->stop != STOP_DIFFERENT)
      report_run(sample, true, report);
  }
  report_attempts(report);
}
