// The graphs that `tvla3 tvla` writes: one for the control flow, then one for each message and for
// each structure of the printed locations.
#pragma once

#include "base/files.h"
#include "engine/fixpoint.h"

// Appends them all. With `arranged`, structures get the layouts of `tvla3 draw`, unless there are
// thousands. Otherwise they are left for `dot` to place, which costs almost nothing here.
// `sink` may be NULL; if not, `out` is drained into it on the way.
void tvla_dot_format(const Fixpoint *fixpoint, bool arranged, FileSink *sink, GString *out);
