// A line on the terminal that shows how a long analysis is going.
#pragma once

#include "engine/fixpoint.h"

// As fixpoint_run. If `show` is set, standard error must be a terminal; the line appears after a
// second, and is erased at the end.
Fixpoint *run_showing_progress(const Analysis *analysis, FixpointOptions options, bool show);

// The two halves of that, for several runs in a row: the callback for FixpointOptions, whose data
// is a bool that it sets once it has drawn the line, and the erasing.
void progress_show(const Progress *progress, void *shown);
void progress_erase(bool shown);
