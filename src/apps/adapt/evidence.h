// How well a choice of ties explains the old class by the new one.
//
// The ties turn some states of the new class into states of the old one. Each old method is run
// there, and earns points if a single call of the new class does the same.
#pragma once

#include "apps/adapt/coupling.h"

enum { EVIDENCE_STATES = 20 };

// The probes of each state.
typedef struct Readings {
  uint32_t valid; // by state
  Value at[EVIDENCE_STATES][COUPLING_MAX_PROBES];
} Readings;

typedef struct Scorer Scorer;

// `fields` (Path) are the old fields to tie. `base` supplies the probes.
Scorer *evidence_new(AdaptTask *task, const Coupling *base, const GArray *fields,
                     const GArray *olds, const GArray *news);
void evidence_free(Scorer *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scorer, evidence_free)

// The states as they are.
const Readings *evidence_states(const Scorer *evidence);

// Appends to `offsets` (Value) by how much the field exceeds the clause just after constructors
// of both classes, where that is always the same.
void evidence_offsets(const Scorer *evidence, size_t field, const Clause *clause, GArray *offsets);

// ties[f] is the clause for field f, or NULL. `start` gets the constructors' share of the points.
int evidence_score(Scorer *evidence, const Clause *const *ties, int *start);
