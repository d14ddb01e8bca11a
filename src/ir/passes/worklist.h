// For a pass that writes code once for each state of knowledge in which that code can be reached.
// Equal states share their code, which is what closes the loops.
#pragma once

#include "ir/graph.h"

typedef struct StateWorklist StateWorklist;

// A state is a number and a GArray of elements of this size, which have no padding.
StateWorklist *worklist_new(Graph *graph, size_t element_size);
void worklist_free(StateWorklist *worklist);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StateWorklist, worklist_free)

// Where the code for a state starts. If the state is new, a copy of it joins the list.
JumpTarget worklist_target(StateWorklist *worklist, size_t number, const GArray *elements);

// Takes the oldest state that has no code yet, and places its target. The caller frees the array.
// NULL if there is none.
GArray *worklist_next(StateWorklist *worklist, size_t *number);

// How many states have been taken.
size_t worklist_taken(const StateWorklist *worklist);
