// The nodes that the threads of a test pass. They are numbered in the state before the threads.
#pragma once

#include "run/pair.h"
#include "run/scenario.h"

// Appends a Couple for each node argument, thread by thread and call by call; of nulls if there is
// no such node.
void thread_nodes_list(Pair *pair, const Scenario *scenario, const PairState *start, GArray *nodes);

// Where in that list the nodes of one call of a thread start.
size_t thread_nodes_offset(const Scenario *scenario, size_t thread, size_t call);

// A client passes only nodes that are in the structure, and that correspond. Whether that is so in
// every order of the calls; false too if there are too many orders. It changes the pair's state.
bool thread_nodes_stay(Pair *pair, const Scenario *scenario, const PairState *start);
