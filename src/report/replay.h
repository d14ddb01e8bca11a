// Shows a replayed sequence, as text and as JSON.
#pragma once

#include "report/report.h"
#include "run/replay.h"

// Appends a table of the calls and what each side did, the summary, the source lines, and the
// sequence for `--run`. Every line starts with `indent`. `whole` is for a sequence that the user
// gave: it is not repeated, and a long table is not abridged.
void report_replay(const Replay *replay, const char *indent, bool whole, Report *report);

// Writes {"reason", "calls": [{"method", "args"}], ...} under `key`.
void replay_format_json(const Replay *replay, const char *key, GString *json);

// Writes an element of a JSON array, or a member if `key` is not NULL.
void call_format_json(const Call *call, const char *key, GString *json);
