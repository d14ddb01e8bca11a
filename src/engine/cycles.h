// Which edges of an analysis a run can take infinitely often, judged by the cycles of the
// transition graph and by ranks.
//
// A *rank* is a measure of a concrete state that cannot fall for ever, such as the size of a set of
// nodes. This module needs to know only what each edge does to it.
#pragma once

#include "engine/fixpoint.h"

typedef enum RankChange {
  RANK_STAYS, // it does not rise
  RANK_FALLS,
  RANK_MAY_RISE,
} RankChange;

// Every rank but the one that is named here stays along the edge.
typedef struct EdgeProgress {
  bool is_watched; // only runs that from some time on take nothing but watched edges count
  RankChange change;
  size_t rank; // a small number
} EdgeProgress;

// `edges` and the result are indexed by Edge.index. Where the result is false, no run that counts
// takes the edge infinitely often. The fixpoint must be complete, and made with `record_paths`. The
// caller frees the result.
bool *cycles_find_recurrent_edges(const Fixpoint *fixpoint, const EdgeProgress *edges);
