// How an action changes a transitive closure.
#pragma once

#include "tvp/derive/delta.h"

// `defined` is the predicate whose whole definition the closure is, or NULL. The gain may hold
// where there was a path already, and the loss where there was none.
Delta closure_delta(Effect *effect, const Closure *closure, const Predicate *defined);
