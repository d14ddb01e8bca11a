// Shows a race: its schedule as a column of source lines for each thread.
#pragma once

#include "report/report.h"
#include "run/race.h"

typedef struct RaceTrace RaceTrace;

// Replays the schedule. The race must outlive the trace.
RaceTrace *race_trace_new(const Race *race);
void race_trace_free(RaceTrace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RaceTrace, race_trace_free)

// A sentence on what Sub did.
const char *race_trace_summary(const RaceTrace *trace);

void report_race(const RaceTrace *trace, const char *indent, Report *report);
void race_trace_format_json(const RaceTrace *trace, const char *key, GString *json);
