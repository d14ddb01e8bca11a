// Keeps formulas that read `instance` sound on summary nodes.
//
// When %new or %clone copies a summary, `instance` pairs each new cell with one old cell. The
// engine stores 1 between the two summaries, as TVLA does, although 1 should mean "for all pairs".
// That makes E(w) instance(v,w) & p(w) as precise as p, and is right, because w can be chosen to be
// the partner of v. Where nothing can be chosen, as in n(v,w) = instance(v,w), the value must be
// 1/2.
#pragma once

#include "logic/formula.h"

// The same formula, with instance(v,w) & !sm(w) for each instance(v,w) that must not be 1 between
// summaries. On a concrete heap the two are equal.
const Formula *instances_guard(Vocabulary *vocabulary, const Formula *formula);
