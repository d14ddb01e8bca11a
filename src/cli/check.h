// `tvla3 check`: what its driver and the checkers of each kind of claim share.
#pragma once

#include "base/budget.h"
#include "base/verdict.h"
#include "ir/claim.h"
#include "report/figures.h"
#include "tvp/preprocessor/preprocess.h"

typedef struct CheckOptions {
  PreprocessOptions preprocess;
  const char *encoding;          // "fused" or "two-heap"
  const char *dot;               // NULL, or where to write the structures behind the verdict
  const char *html;              // NULL, or where to write a report to explore
  const char *const *properties; // TVLA property files; NULL-terminated or NULL
  const char *join;              // as TVLA names it, or NULL for the default
  bool prove_only;
  bool stats;
  bool trace;    // a shortest abstract path to each message; the boundary trace of %preserve
  bool suggest;  // look for conditions that repair a wrong %refactoring
  bool progress; // standard error is a terminal that may show progress
  size_t threads;
  size_t max_structures; // 0: the default
} CheckOptions;

// Where a checker puts its findings. It prints nothing itself, so the output does not depend on
// the order in which claims finish.
typedef struct Report {
  Sources *sources;
  Diagnostics *diagnostics;
  Budget *budget;
  GString *text;           // plain lines for a person; the driver adds the verdict line
  GString *summary;        // one short line on why the verdict is not proved, for tables
  GString *json;           // the claim's open JSON object; the driver adds kind, name and verdict
  ReportData *report_data; // NULL without --dot and --html
} Report;

// `input` names the .tvs file, or is NULL if the user gave none.
Verdict check_classic(const CheckOptions *options, const Preprocessed *program, const char *input,
                      Report *report);

Verdict check_subtype(const CheckOptions *options, const Program *program, const Claim *claim,
                      Report *report);
Verdict check_preserve(const CheckOptions *options, const Program *program, const Claim *claim,
                       Report *report);
Verdict check_refactoring(const CheckOptions *options, const Program *program, const Claim *claim,
                          Report *report);
