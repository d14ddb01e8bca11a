// Shows a race: its schedule as a column of source lines for each thread.
#pragma once

#include "run/race.h"

typedef struct RaceReport RaceReport;

// Replays the schedule. The race must outlive the report.
RaceReport *race_report_new(const Race *race);
void race_report_free(RaceReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RaceReport, race_report_free)

// A sentence on what Sub did.
const char *race_report_summary(const RaceReport *report);

void race_report_format(const RaceReport *report, const char *indent, GString *out);
void race_report_format_json(const RaceReport *report, const char *key, GString *json);
