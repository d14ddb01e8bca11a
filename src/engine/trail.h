// Which stored structure led to which: the abstract transition graph of a run. A state is one
// member of the set at one location, through all its replacements by joins.
#pragma once

#include "engine/fixpoint.h"

#define NO_STATE SIZE_MAX

typedef struct Trail Trail;

Trail *trail_new(void);
void trail_free(Trail *trail);

size_t trail_add_state(Trail *trail);
// Shares the structure.
void trail_set_structure(Trail *trail, size_t state, const Structure *structure);
// For an initial structure, `from` is NO_STATE and `edge` is NULL.
void trail_add_step(Trail *trail, size_t from, const Edge *edge, size_t to);

// As fixpoint_path returns it. No step may be added afterwards.
GArray *trail_shortest_path(Trail *trail, size_t state);
