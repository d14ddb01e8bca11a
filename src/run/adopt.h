// After a new method, Sub's state is read through the correspondence as a state of Super.
#pragma once

#include "run/pairing.h"

// Whether the lines determine every field of an object of class `super`, and of its nodes.
bool adopt_is_possible(const Record *super, const Correspondence *correspondence);

// Rewrites Super's side to mirror Sub's. `partners` (Couple) holds the nodes that corresponded
// before: they go on doing so, since the client may hold them. New couples are appended.
void adopt_state(Heap *heap, const Correspondence *correspondence, Couple objects,
                 GArray *partners);
