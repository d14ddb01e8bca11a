// Tells the user what became of a claim: each function here turns one kind of outcome into text for
// a person, members of a JSON object, and figures.
//
// Nothing is printed yet, so the output does not depend on the order in which claims finish.
#pragma once

#include "apps/preserve/outcome.h"
#include "decide/decide.h"
#include "decide/safety.h"
#include "decide/testing.h"
#include "report/c_test.h"
#include "report/figures.h"
#include "report/results.h"

typedef struct ReportOptions {
  // How the program was read. A command that replays a run has to read it in the same way.
  const char *file;
  const char *input_words; // the options, each after a space
  const TestBuild *build;  // for a test, or NULL if none is wanted

  bool trace; // show abstract paths, and whole runs
  bool stats;
} ReportOptions;

typedef struct Report {
  ReportOptions options;
  GString *text;     // plain lines; the line with the verdict is not among them
  GString *summary;  // one short line on why the verdict is not proved, for tables
  GString *json;     // an open object
  GString *attempts; // for ProverOptions.log; NULL without `stats`
  GString *test;     // the counterexample as a C program, or empty
  Diagnostics *diagnostics;
  ClaimFigures *figures; // NULL unless the caller sets it, who then also frees it
} Report;

Report *report_new(ReportOptions options);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

// The finished report on a claim, or for NULL on a classic analysis. An error among the diagnostics
// overrules the verdict.
ClaimResult report_result(const Report *report, const Claim *claim, Verdict verdict);
// What stands for that until the claim is decided.
ClaimResult report_pending(const char *file, const Claim *claim);

// ---- Outcomes

void report_analysis(const Fixpoint *fixpoint, Report *report);
void report_subtype(const Outcome *outcome, Report *report);
void report_safety(const SafetyOutcome *outcome, Report *report);
// What --stats adds to any of these. It can take seconds.
void report_statistics(const Fixpoint *fixpoint, Report *report);

// What the claim changes comes first, and then one of the three kinds of outcome.
void report_changes(const Revision *revision, const Claim *claim, Report *report);
void report_preserve(const PreserveOutcome *outcome, Report *report);
void report_preserve_tests(const PreserveOutcome *outcome, Report *report);
// `locations` (Location) are those of the choices that the user gave.
void report_preserve_replay(const PreserveOutcome *outcome, const GArray *locations,
                            Report *report);

// The lines that were guessed, if any. They say which nodes the client passes.
void report_guessed_lines(const SubtypeProblem *problem, Report *report);

// For free functions: what the client holds, and each call that it makes.
void report_interface_with_calls(const SubtypeClaim *claim, Report *report);
// The end of a report on free functions: each construct that is not supported and that an operation
// can reach, and what the verdict assumes. For classes it adds nothing.
void report_scope(const Interface *interface, Verdict verdict, Report *report);

// For classes, the constructors that are paired; and then one of the two.
void report_constructors(const Interface *interface, Report *report);
void report_tests(const TestOutcome *outcome, const SearchOptions *options, size_t threads,
                  Report *report);
void report_scenario(const ScenarioOutcome *outcome, Report *report);

// As in JSON, such as "tested".
const char *termination_name(TerminationStatus termination);
void report_termination(TerminationStatus termination, Report *report);
