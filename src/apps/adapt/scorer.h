// How well a choice of equations explains the old class by the new one.
//
// The equations turn some states of the new class into states of the old one. Each old method is
// run there, and earns points if a single call of the new class does the same.
#pragma once

#include "apps/adapt/coupling.h"

enum { SCORER_STATES = 20 };

// The probes of each state.
typedef struct Readings {
  uint32_t valid; // by state
  Value at[SCORER_STATES][COUPLING_MAX_PROBES];
} Readings;

typedef struct Scorer Scorer;

// `fields` (Path) are the old fields to relate. `base` supplies the probes.
Scorer *scorer_new(AdaptTask *task, const Coupling *base, const GArray *fields, const GArray *olds,
                   const GArray *news);
void scorer_free(Scorer *scorer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scorer, scorer_free)

// The states as they are.
const Readings *scorer_states(const Scorer *scorer);

// Appends to `offsets` (Value) by how much the field exceeds the clause just after constructors
// of both classes, where that is always the same.
void scorer_offsets(const Scorer *scorer, size_t field, const Clause *clause, GArray *offsets);

// equations[f] is the clause for field f, or NULL. `start` gets the constructors' share of the
// points.
int scorer_score(Scorer *scorer, const Clause *const *equations, int *start);
