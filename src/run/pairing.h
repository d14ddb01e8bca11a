// The one-to-one map between nodes that a correspondence gives on a concrete pair of objects.
#pragma once

#include "run/heap.h"

// A reference or a value on each side.
typedef struct Couple {
  Value side[SIDE_COUNT];
} Couple;

typedef enum MismatchKind {
  MISMATCH_NONE,
  MISMATCH_VALUE,   // unequal data, ints or bools
  MISMATCH_NULL,    // null on one side only
  MISMATCH_FREED,   // freed on one side only
  MISMATCH_PARTNER, // one of the two nodes has another partner
} MismatchKind;

// The first two fields that do not correspond.
typedef struct Mismatch {
  MismatchKind kind;
  const RootPair *root;   // the %field line: either this
  const FieldPair *field; // or this
  Couple holders;         // the two objects, or the two nodes
  Couple values;
} Mismatch;

typedef struct Pairing Pairing;

Pairing *pairing_new(void);
void pairing_free(Pairing *pairing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pairing, pairing_free)

// Pairs nodes depth first along the lines. After a mismatch it goes on with the other fields, and
// returns false. `mismatch` may be NULL.
bool pairing_compute(Pairing *pairing, const Heap *heap, const Correspondence *correspondence,
                     Couple objects, Mismatch *mismatch);

// The same from nodes (Couple) that are known to be partners, in place of the roots.
bool pairing_compute_from(Pairing *pairing, const Heap *heap, const Correspondence *correspondence,
                          const GArray *nodes, Mismatch *mismatch);

// The nodes #0, #1, ...; freed ones have a partner but no number.
size_t pairing_count(const Pairing *pairing);
Couple pairing_node(const Pairing *pairing, size_t number);
// NO_INDEX if it has none.
size_t pairing_number(const Pairing *pairing, Value node);

// 0 if it has none.
Value pairing_partner(const Pairing *pairing, Value node);
// Whether the reference is null, or a sentinel that stands for null.
bool pairing_is_null(const Pairing *pairing, Value node);
