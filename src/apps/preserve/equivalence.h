// Proves a %preserve claim at any size, by putting a most general client in the place of all that
// is outside the units (unit.h).
//
// A %subtype proof says nothing of a call on which the supertype faults or fails a require, but a
// trace ends there. So each version of a unit is proved a subtype of the other: then on every call
// both return the same, or throw the same, or neither gets any further.
#pragma once

#include "apps/preserve/slice.h"
#include "decide/decide.h"

// An attempt to show that one version of a unit is a subtype of the other.
typedef struct Direction {
  Claim *claim;
  Outcome *outcome; // of the search for runs that differ or do not end, and then of the proof
} Direction;

typedef struct UnitProof {
  Unit *unit;
  bool any_client; // or else only one that uses the unit as the program does
  Slice *slice;
  Direction directions[VERSION_COUNT]; // by the version that is the subtype
  const Outcome *failed;               // of one of those; or NULL
  Obstacle obstacle;                   // has a reason unless the unit is proved
} UnitProof;

static inline bool unit_proof_calls_out(const UnitProof *proof) {
  return proof->slice && proof->slice->calls_out;
}

typedef struct Equivalence {
  GPtrArray *units; // UnitProof; if the claim is not proved, the last says why
  bool proved;
} Equivalence;

Equivalence *equivalence_prove(const Revision *revision, const DecideOptions *options);
void equivalence_free(Equivalence *equivalence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Equivalence, equivalence_free)
