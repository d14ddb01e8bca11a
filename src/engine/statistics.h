// Tells the user how a run is going, where its time went, and why it has so many structures.
#pragma once

#include "engine/fixpoint.h"

// Appends one line, without its line end: structures, rate and the busiest location.
void progress_format(const Progress *progress, GString *out);

// Appends the counts, the time in each phase if FixpointOptions.time_phases was set, the busiest
// locations, and the culprits at the busiest.
void statistics_format(const Fixpoint *fixpoint, GString *out);

// The same as a member of a JSON object.
void statistics_json(const Fixpoint *fixpoint, GString *json, const char *key);
