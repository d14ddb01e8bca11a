// Facts about the graph of a routine: what is reachable, what is live, where the loops are.
#pragma once

#include "prove/model.h"

// Bypasses skips, removes and renumbers instructions so that all are reachable and the entry is
// first, and fills in `live` and `may_give_up`.
void flow_update(Routine *routine);

// Fills in `loop` and `in_loop`. The graph must not change afterwards.
void flow_find_loops(Routine *routine);

// Turns the instruction into one that stops the proof, naming the construct.
void flow_give_up(Instruction *instruction, const char *construct);

// Writes the instruction's successors and returns how many there are.
size_t flow_successors(const Instruction *instruction, Instruction *successors[2]);
