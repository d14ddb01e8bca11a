// What the reports on different outcomes are made of. Every line of text starts with `indent`.
#pragma once

#include "base/each.h"
#include "base/json.h"
#include "report/format.h"
#include "report/report.h"

// report.c

// A paragraph, indented and broken into lines.
void report_paragraph(Report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);
// An indented line with the location's source text, unless it is nowhere.
void report_source_line(Location location, Report *report);
void report_attempts(Report *report);

// A line with the command that repeats a run.
void report_replay_command(const char *run, Oracle oracle, const char *indent, Report *report);

// Says where report->test goes.
void report_test(const char *indent, Report *report);

// replay.c

// A table of the calls and what each side did, the summary, the source lines, and the command that
// replays them. `whole` is for a sequence that the user gave: no command, and nothing is abridged.
void report_replay(const Replay *replay, const char *indent, bool whole, Report *report);
void replay_format_json(const Replay *replay, const char *key, GString *json);
// Writes the members "calls" and "constructor", or one array of calls from `start` on.
void sequence_format_json(const GArray *calls, GString *json);
void calls_format_json(const GArray *calls, size_t start, const char *key, GString *json);

// race.c

// The schedule, as a column of source lines for each thread, and in `json` under `key`. Returns a
// sentence on what Sub did, which the caller frees.
char *report_race(const Race *race, const char *indent, const char *key, GString *json,
                  Report *report);

// A line for each kind of concurrent test that was run.
void report_concurrent_bounds(const SubtypeProblem *problem, const RaceResult *result,
                              Report *report);

// transcript.c

// The choices, the traces side by side and, if they part, where and how. Unless `whole`, a long
// table is cut to its end.
void report_transcript(const Transcript *transcript, bool whole, Report *report);

// failed_proof.c

// Where and why the proof failed, in terms of the classes, and what might help.
void report_failed_proof(const Proof *proof, const char *indent, Report *report);

// search.c

// Each is a phrase, such as "all sequences of 7 calls with 2 data values, 60 random ones of ...".
void search_format_bounds(const SearchResult *result, GString *out);
void trace_search_format_bounds(const TraceSearch *search, GString *out);
void search_format_bounds_json(const SearchResult *result, const char *key, GString *json);
void trace_search_format_bounds_json(const TraceSearch *search, const char *key, GString *json);

// Warns of result->doubt, and of each of result->warnings.
void search_report_warnings(const SearchResult *result, Diagnostics *diagnostics);

// ---- client.c: free functions

// How the client holds the structure, and what it can see. The calls are listed with their status.
void report_interface(const SubtypeClaim *claim, Report *report);
// What report_scope is for an interface.
void report_program_scope(const SafetyOutcome *outcome, Report *report);
// Such as "head = insert(head, value)". The caller frees it.
char *client_call_name(const Interface *interface, const Operation *operation);

// ---- client_values.c

void report_client_values(const Client *client, Report *report);
// Appends those that the client's items, callbacks and strings bring with them.
void client_values_list_assumptions(const Client *client, GPtrArray *assumptions);
