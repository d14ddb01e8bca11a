// What the files of the fused encoding share. In it, two nodes that correspond are one individual.
// The abstractions say what statements do; this folder puts them together, and checks the claim.
//
//   encoding.c        the course of a call, through the hooks of the abstractions
//   paths.c           the nodes that the correspondence names
//   correspondence.c  the checks of results and %field lines
//   formula.c         the user's formulas
//   invariants.c      the checks of %invariant lines
//   adopt.c           Super takes over Sub's state after a new method
//   facts.c           what that state must keep
#pragma once

#include "prove/abstractions/reachability.h"

Point fused_compare_results(Lowering *lowering, Point from, Sort sort, Rvalue a, Rvalue b,
                            Alarm alarm);
Point fused_give_node(Lowering *lowering, Point from, Rvalue node);
// Data in the objects is compared while the brands still tell what is equal, the rest at the end.
Point fused_check_data_roots(Lowering *lowering, Point from, Holder holder);
Point fused_check_nodes(Lowering *lowering, Point from, Holder holder);
// Objects that share no node can be followed one at a time.
Point fused_check_apart(Lowering *lowering, Point from);

void fused_check_invariants(Lowering *lowering, Point from);
// Checks that the nodes that the side's roots reach along the backbone are all that it can reach.
void fused_check_closed(Lowering *lowering, Point from, Side side);
// Checks that `bad`, a formula on two variables, is 0 for all nodes.
void fused_check_pairs(Lowering *lowering, Point from, const char *const variables[2],
                       const Formula *bad, const char *message);

Point fused_adopt(Lowering *lowering, Point from);
void fused_check_facts(Lowering *lowering, Point from);
