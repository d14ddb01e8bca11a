// Finds the initial structures that stand for no heap, although coerce accepts them.
#pragma once

#include "engine/flow.h"
#include "engine/transformer.h"

// If every run from this structure at the entry is discarded as inconsistent, an edge at which one
// is. Otherwise, or if that does not show within a bounded effort, NULL.
const Edge *find_dead_end(Transformer *transformer, Code *code, const FlowGraph *graph,
                          const Structure *initial);
