// What a run keeps at each location. For fixpoint.c, which fills it, and result.c, which reads it.
#pragma once

#include "engine/join.h"
#include "engine/trail.h"

typedef struct Site {
  Members members;
  GArray *pending; // of Pending: arrived or changed since the location's last turn; or NULL
  GArray *states;  // of size_t: by member, its state in the trail; or NULL
  size_t changes;  // joins that added or changed a member
} Site;

struct FixpointStore {
  Site *sites; // by label
  Trail *trail;
};

Fixpoint *fixpoint_new(const Analysis *analysis, bool record_paths);
