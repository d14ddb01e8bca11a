// A transcript as a table for a person, and as JSON.
#pragma once

#include "apps/preserve/transcript.h"
#include "report/report.h"

// Appends the choices, the traces side by side and, if they part, where and how. Unless `whole`, a
// long table is cut to its end.
void report_transcript(const Transcript *transcript, bool whole, const char *indent,
                       Report *report);

// Writes {"choices", "before", "after"} under `key`; for a difference also "reason", "calls" and
// "reached".
void transcript_format_json(const Transcript *transcript, const char *key, GString *json);
