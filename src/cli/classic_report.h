// What `tvla3 check` says about a run of a classic analysis, as text and as JSON.
#pragma once

#include "cli/check.h"
#include "engine/fixpoint.h"

// Each message once for each edge that raised it; with `trace`, also a shortest path to it.
void classic_report_messages(const Fixpoint *fixpoint, bool trace, Report *report);

// `doubts` holds Doubt. With `trace`, a breach comes with the structures before and after it.
void classic_report_doubts(const Fixpoint *fixpoint, const GArray *doubts, bool trace,
                           Report *report);

// How many structures the run found, and where it found none.
void classic_report_extent(const Fixpoint *fixpoint, Report *report);
