// Decides a %preserve claim: a quick hunt, then a proof for any client, and if that fails a deep
// hunt.
//
// Refuted comes only from a run that was replayed. Proved comes from a hunt that has seen every
// run, or from finished proofs about every unit.
#include "cli/preserve_report.h"

#include "apps/preserve/equivalence.h"
#include "base/json.h"
#include "report/failed_proof.h"
#include "report/format.h"

enum { MAX_SAMPLE_LENGTH = 1000, MAX_LISTED_CALLS = 20 };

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
  const Proof *shapes = proof->directions[VERSION_AFTER].proof;
  if (shapes) {
    const size_t states = fixpoint_structure_count(shapes->fixpoint, shapes->invariant);
    g_string_append_printf(text, " (%zu abstract state%s between calls)", states,
                           states == 1 ? "" : "s");
    json_integer(report->json, "invariant", (int64_t)states);
    report_data_add_proof(report->report_data, shapes);
  }
  json_end_object(report->json);
  paragraph_format(g_string_append_c(text, '.')->str, "  ", report->text);
}

// A proof by Z3 also shows that every call ends.
static bool calls_always_end(const Equivalence *equivalence) {
  FOR_EACH (const UnitProof, proof, equivalence->units)
    if (proof->directions[VERSION_BEFORE].proof || proof->directions[VERSION_AFTER].proof)
      return false;
  return equivalence->proved;
}

static void report_proof(const Equivalence *equivalence, const TraceSearch *hunt, bool searched,
                         Report *report) {
  json_string(report->json, "proof", "any client");
  json_begin_array(report->json, "units");
  FOR_EACH (const UnitProof, proof, equivalence->units)
    report_proved_unit(proof, report);
  json_end_array(report->json);
  if (equivalence->units->len == 0)
    g_string_append(report->text, "  No run creates an object of a changed class.\n");
  else if (calls_always_end(equivalence))
    g_string_append(report->text, "  Neither can run forever on its own.\n");
  else if (searched)
    preserve_report_bounds(hunt,
                           "That their calls end was tested, not proved: with generated clients, "
                           "and in ",
                           report);
  else
    g_string_append(report->text,
                    "  This covers the calls that end. Endless ones were not looked for.\n");
}

static void report_exhaustion(const TraceSearch *hunt, Report *report) {
  json_string(report->json, "proof", "exhaustive");
  g_string_append_printf(report->text,
                         "  The program is finite, and the traces agree in every run (%zu "
                         "state%s).\n",
                         hunt->states, hunt->states == 1 ? "" : "s");
}

static void report_line(Location location, Report *report) {
  if (!location.source)
    return;
  g_string_append(report->text, "    ");
  source_line_format(location, report->text);
  g_string_append_c(report->text, '\n');
}

// The arguments are left out, since an excerpt has others than the program.
static void report_other_client(const Replay *replay, Report *report) {
  g_autoptr(GString) text = g_string_new("It would call ");
  for (guint i = 0; i < replay->calls->len && i < MAX_LISTED_CALLS; i++)
    g_string_append_printf(text, "%s%s", i > 0 ? ", " : "",
                           sequence_at(replay->calls, i)->operation->name);
  const ReplayStep *last = replay_step(replay, replay->steps->len - 1);
  g_string_append_printf(text, "%s. In the last call, one version %s, and the other %s.",
                         replay->calls->len > MAX_LISTED_CALLS ? ", ..." : "",
                         last->outcome[SIDE_SUPER], last->outcome[SIDE_SUB]);
  paragraph_format(text->str, "    ", report->text);
}

static void report_failed_unit(const CheckOptions *options, const UnitProof *proof,
                               Report *report) {
  g_autofree char *name = unit_name(proof->unit);
  g_string_printf(report->summary, "no proof for %s: %s", name, proof->obstacle.reason);
  const Direction *failed = proof->failed;
  if (failed && failed->proof) {
    g_string_append_printf(report->text, "  The prover cannot show that %s behave alike.\n", name);
    explain_failure(failed->proof, options->trace, "    ", report->text);
    explain_failure_json(failed->proof, "unknown", report->json);
    if (failed->proof->fixpoint)
      report_data_add_proof(report->report_data, failed->proof);
    return;
  }
  g_autofree char *text = g_strdup_printf("There is %s.", report->summary->str);
  paragraph_format(text, "  ", report->text);
  report_line(proof->obstacle.location, report);
  if (failed && failed->search && failed->search->counterexample)
    report_other_client(failed->search->counterexample, report);
}

static void report_unknown(const CheckOptions *options, const Equivalence *equivalence,
                           const TraceSearch *hunt, const char *doubt, Report *report) {
  if (equivalence && !equivalence->proved)
    report_failed_unit(options, equivalence->units->pdata[equivalence->units->len - 1], report);
  if (doubt) {
    g_string_assign(report->summary, doubt);
    g_autofree char *text = g_strdup_printf("The claim stays open, since %s.", doubt);
    paragraph_format(text, "  ", report->text);
  }
  if (hunt->sampled) {
    g_string_append(report->text, "  Not all runs can be tried, since this may be any int:\n");
    report_line(hunt->sampled->location, report);
  }
  if (!options->prove_only)
    preserve_report_bounds(hunt, "Concrete search found no difference in ", report);
}

static Equivalence *prove(const CheckOptions *options, const Revision *revision, GString *log,
                          Report *report) {
  const ProverOptions prover = {.encoding = encoding_named(options->encoding),
                                .budget = report->budget,
                                .max_structures = options->max_structures,
                                .threads = options->threads,
                                .log = log};
  return equivalence_prove(revision, &prover, !options->prove_only);
}

static Verdict conclude(const CheckOptions *options, const Equivalence *equivalence,
                        const TraceSearch *hunt, Report *report) {
  const bool by_prover = equivalence && equivalence->proved && !hunt->difference;
  g_autofree char *doubt = by_prover && options->prove_only ? NULL : preserve_doubt(hunt);
  g_string_append_c(report->text, '\n');
  if (trace_search_is_exhaustive(hunt)) {
    report_exhaustion(hunt, report);
  } else if (by_prover && !doubt) {
    report_proof(equivalence, hunt, !options->prove_only, report);
  } else {
    report_unknown(options, equivalence, hunt, doubt, report);
    return VERDICT_UNKNOWN;
  }
  return VERDICT_PROVED;
}

static void report_extras(const CheckOptions *options, const TraceSearch *hunt, const GString *log,
                          Report *report) {
  if (options->trace && hunt->sample) {
    g_autoptr(Transcript) sample =
        transcript_new(hunt->revision, hunt->sample, MIN(hunt->sample_length, MAX_SAMPLE_LENGTH));
    if (sample->stop != STOP_DIFFERENT)
      preserve_report_run(sample, true, report);
  }
  g_auto(GStrv) lines = g_strsplit(log ? log->str : "", "\n", -1);
  for (char **line = lines; *line && **line; line++)
    g_string_append_printf(report->text, "%s    %s\n", line == lines ? "\n  Attempts:\n" : "",
                           *line);
}

Verdict check_preserve(const CheckOptions *options, const Program *program, const Claim *claim,
                       Report *report) {
  g_autoptr(Revision) revision = revision_new(program, claim->preserve);
  preserve_report_claim(revision, claim, report);
  g_autoptr(TraceSearch) hunt =
      trace_search_run(revision, &(TraceSearchOptions){.effort = EFFORT_QUICK}, report->budget);
  g_autoptr(GString) log = options->stats ? g_string_new(NULL) : NULL;
  // With --prove-only a hunt serves only as a proof, and a difference is not reported.
  const bool hides_difference = options->prove_only && hunt->difference;
  g_autoptr(Equivalence) equivalence = hides_difference || !trace_search_is_conclusive(hunt)
                                           ? prove(options, revision, log, report)
                                           : NULL;
  if (equivalence && !equivalence->proved && !hunt->difference &&
      !(options->prove_only && hunt->sampled)) {
    trace_search_free(hunt);
    hunt = trace_search_run(
        revision,
        &(TraceSearchOptions){.effort = EFFORT_DEEP, .only_to_prove = options->prove_only},
        report->budget);
  }

  const char *tested = options->prove_only ? "unchecked" : "tested";
  const bool ends =
      trace_search_is_exhaustive(hunt) || (equivalence && calls_always_end(equivalence));
  json_string(report->json, "termination", ends ? "proved" : tested);
  if (!options->prove_only || !hunt->difference) {
    const Verdict found = preserve_report_findings(hunt, options->trace, report);
    if (found != VERDICT_PASSED)
      return found;
  }
  const Verdict verdict = conclude(options, equivalence, hunt, report);
  report_extras(options, hunt, log, report);
  return verdict;
}
