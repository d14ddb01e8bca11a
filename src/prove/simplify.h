// Removes the copies and repeated loads that inlining leaves behind.
//
// Fewer variables mean fewer structures. Reusing a loaded pointer also adds precision: after
// `p.next.next != null`, the node stays in its temporary and blur cannot merge it into a summary.
#pragma once

#include "prove/model.h"

void simplify_routine(Routine *routine);
