// A checker ends a counterexample with "replay: tvla3 test FILE --run '...'". It knows neither the
// macros nor the reference that FILE was read with, and without those the run would be another.
#pragma once

#include "ir/claim.h"
#include "tvp/preprocessor/preprocess.h"

// Rewrites those lines of a report, so that they read the file as this command did.
// `reference` may be NULL.
void replay_hints_complete(GString *text, const char *reference, const PreprocessOptions *options,
                           ClaimKind kind);
