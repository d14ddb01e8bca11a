// What %retain does to instrumentation predicates.
//
// Nodes are removed after the updates. One of them may have been the only witness of an E, the only
// counterexample to an A, or part of a path, and the derived update must foresee that.
#pragma once

#include "tvp/derive/delta.h"

// Whether the action can remove any.
bool removed_nodes_possible(const Effect *effect);

// `update` is the value of `definition` after the updates. Returns its value after the removal,
// which is the value of `update` wherever the removed nodes are sure to play no part.
const Formula *removed_nodes_correct(Effect *effect, const Formula *definition,
                                     const Formula *update);
