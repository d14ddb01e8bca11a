// What `check` and `test` both say about a %preserve claim, in text and in JSON.
#pragma once

#include "apps/preserve/trace_search.h"
#include "apps/preserve/transcript.h"
#include "cli/check.h"

// The changes and the affected classes, with a warning for any that the program never creates.
void preserve_report_claim(const Revision *revision, const Claim *claim, Report *report);

// Returns refuted or error if the run shows a difference or a misfit, and otherwise passed.
Verdict preserve_report_run(const Transcript *transcript, bool whole, Report *report);

// The same for what the hunt found, which is replayed first. Unknown if that fails.
Verdict preserve_report_findings(const TraceSearch *hunt, bool whole, Report *report);

// Why a hunt that found no difference leaves a doubt, or NULL. The caller frees it.
char *preserve_doubt(const TraceSearch *hunt);

// A paragraph: `opening`, then the bounds of the hunt.
void preserve_report_bounds(const TraceSearch *hunt, const char *opening, Report *report);
