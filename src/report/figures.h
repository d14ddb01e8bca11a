// What `check` keeps of one claim for --dot and --html: the structures behind its verdict.
//
// A report data copies what it needs, so it may outlive the proof and the sources. Different report
// data may be filled at the same time by different threads. The functions that add accept NULL.
#pragma once

#include "base/source.h"
#include "base/verdict.h"

typedef struct FigureSet FigureSet;
typedef struct Claim Claim;
typedef struct ReportData ReportData;
typedef struct Fixpoint Fixpoint;
typedef struct Proof Proof;
typedef struct Replay Replay;

// With `explorable` it keeps the structures of every source line, as a report needs them.
ReportData *report_data_new(bool explorable);
void report_data_free(ReportData *report_data);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReportData, report_data_free)

void report_data_add_analysis(ReportData *report_data, const Fixpoint *fixpoint);
// Complete or not.
void report_data_add_proof(ReportData *report_data, const Proof *proof);
void report_data_add_counterexample(ReportData *report_data, const Replay *replay);
// The sources of the classes that the claim compares.
void report_data_add_claim(ReportData *report_data, const Claim *claim);

// Moves the figures of the proofs and runs that were added into one figure set, which may be empty.
FigureSet *report_data_take_figures(ReportData *report_data);

// `text` is what `check` printed about the claim. A report shows `source` if nothing was added.
void report_data_conclude(ReportData *report_data, const Source *source, const char *name,
                          Verdict verdict, const char *text);

// Each appends a whole file for an array of concluded report data. One thread at a time.
void reports_data_format_dot(const GPtrArray *reports_data, GString *out);
void reports_data_format_html(const GPtrArray *reports_data, GString *out);
