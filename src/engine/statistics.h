// Tells the user how a run is going, where its time went, and why it has so many structures.
#pragma once

#include "engine/fixpoint.h"

// Such as "focus".
const char *phase_name(Phase phase);

// Appends one line, without its line end: structures, rate and the busiest location.
void progress_format(const Progress *progress, GString *out);

// How much one predicate adds to the number of structures at a location.
typedef struct Culprit {
  size_t predicate;
  size_t patterns;  // different counts of nodes on which it is 1 and 1/2, over the structures
  size_t remaining; // structures that would still differ if it were 0 everywhere
} Culprit;

// The predicates that tell the first `count` structures of a location apart, the worst first.
GArray *statistics_culprits(const Fixpoint *fixpoint, size_t label, size_t count);

// Appends the counts, the time in each phase if FixpointOptions.time_phases was set, the busiest
// locations, and the culprits at the busiest.
void statistics_format(const Fixpoint *fixpoint, GString *out);

// The same as a member of a JSON object.
void statistics_json(const Fixpoint *fixpoint, GString *json, const char *key);
