// Shows a replayed sequence, as text and as JSON.
#pragma once

#include "run/replay.h"

// Appends a table of the calls and what each side did, the summary, the source lines, and the
// sequence for `--run`. Every line starts with `indent`. `whole` is for a sequence that the user
// gave: it is not repeated, and a long table is not abridged.
void replay_format(const Replay *replay, const char *indent, bool whole, GString *out);

// Writes {"reason", "calls": [{"method", "args"}], ...} under `key`.
void replay_format_json(const Replay *replay, const char *key, GString *json);
