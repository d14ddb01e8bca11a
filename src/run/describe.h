// Words for values, endings and violations.
#pragma once

#include "run/pair.h"

// Such as "returns d1", "throws Empty" or "faults: null dereference". The caller frees it. A node
// is named by its number in `pairing`, and an object by its place in `objects` (Couple).
char *describe_ending(const Program *program, const CallEnd *ending, Type result,
                      const Pairing *pairing, const GArray *objects);

// A sentence on a step that was not agreed. The pair must be as the step left it.
char *describe_step(Pair *pair, const Call *call, const Step *step,
                    char *const outcomes[SIDE_COUNT]);

// Appends "file:line: text of the line".
void describe_location(Location location, GString *out);

// Appends "replay: tvla3 test FILE --run 'RUN'", for the file that is or includes `source`.
void describe_run_command(const Source *source, const char *run, const char *indent, GString *out);

// Appends a line with the command that replays `calls` under this oracle.
void describe_replay_command(const SubtypeProblem *problem, const char *calls, Oracle oracle,
                             const char *indent, GString *out);
