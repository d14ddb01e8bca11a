// A line on the terminal that shows how a long analysis is going.
#pragma once

#include "engine/fixpoint.h"

// As fixpoint_run. If `show` is set, standard error must be a terminal; the line appears after a
// second, and is erased at the end.
Fixpoint *run_showing_progress(const Analysis *analysis, FixpointOptions options, bool show);
