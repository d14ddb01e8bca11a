// Formulas for the nodes that the paths of a correspondence name.
#pragma once

#include "prove/lowering.h"

// On `v`: the node belongs to the corresponding structure of this holder.
const Formula *fused_live(const Lowering *lowering, Side side, Holder holder, const char *v);
// On `v`: the client may pass the node.
const Formula *fused_passable(const Lowering *lowering);
// On `v`: it has the pin of a sentinel, on either side.
const Formula *fused_is_sentinel(const Lowering *lowering);
// On `v`: a %field line pairs this node with null.
const Formula *fused_stands_for_null(const Lowering *lowering, Side side, Holder holder,
                                     const char *v);
// On `v`: the path leads there, and not to a sentinel that stands for null. NULL if the prover
// cannot follow the path.
const Formula *fused_path_target(const Lowering *lowering, Side side, Holder holder,
                                 const Path *path, const char *v);
// The same for the nodes that can be reached from there.
const Formula *fused_path_reach(const Lowering *lowering, Side side, Holder holder,
                                const Path *path, const char *v);
// The field and the root of a path that goes through a node, such as dummy.next; otherwise NULL.
const HeapField *fused_path_hop(const Lowering *lowering, Side side, Holder holder,
                                const Path *path, const ProgramVariable **root);
// Adds the focus that makes the targets of all paths in the correspondence definite.
void fused_focus_paths(const Lowering *lowering, Action *draft, Holder holder);
