// What a run keeps at each location. For fixpoint.c, which fills it, and result.c, which reads it.
#pragma once

#include "engine/join.h"
#include "engine/transition_graph.h"

typedef struct Site {
  Members members;
  GArray *pending; // of Pending: arrived or changed since the location's last turn; or NULL
  GArray *states;  // of size_t: by member, its state in the transition graph; or NULL
  size_t changes;  // joins that added or changed a member
} Site;

struct FixpointStore {
  Site *sites; // by label
  TransitionGraph *transition_graph;
};

Fixpoint *fixpoint_new(const Analysis *analysis, bool record_paths);
