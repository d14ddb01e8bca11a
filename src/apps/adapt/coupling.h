// A guess at how the new class can hold the old one's state.
//
// It gives each object a *view*, and an adapter's method must leave equal views on both sides.
// That lets each method be searched for by itself. A coupling only guides the search: the provers
// find their own relation.
#pragma once

#include "apps/adapt/body.h"
#include "apps/adapt/script.h"

enum { COUPLING_MAX_EQUATIONS = 12, COUPLING_MAX_PROBES = 24 };

// Something to measure on an object of the new class: a field, or a reader with no parameters.
typedef struct Probe {
  Path path;
  const Function *reader;
  TypeKind type;
} Probe;

// An old field equals a clause, whose variables are the probes.
typedef struct FieldEquation {
  Path field;
  Clause value;
} FieldEquation;

typedef enum TraversalKind {
  TRAVERSAL_NONE,
  TRAVERSAL_ALONG,   // the values from `root` along `link`
  TRAVERSAL_AGAINST, // the same, last one first
  TRAVERSAL_BAG,     // the values of all nodes, in no order
} TraversalKind;

typedef struct Traversal {
  TraversalKind kind;
  Path root;
  const Field *link;
  size_t sentinels; // how many nodes without a value it always meets
} Traversal;

typedef struct TraversalSummary {
  Value hash;
  size_t values; // nodes that hold one
  size_t blanks; // nodes that do not
} TraversalSummary;

typedef struct Coupling {
  Probe probes[COUPLING_MAX_PROBES];
  size_t probe_count;
  FieldEquation equations[COUPLING_MAX_EQUATIONS];
  size_t equation_count;
  Traversal old_traversal;
  Traversal new_traversal;
  bool is_spare; // worth trying only if no coupling before it has led to all the constructors
} Coupling;

// A value for each equation and then a hash of the traversal. For an object of another class, its
// fields.
typedef struct AbstractValue {
  size_t count;
  Value values[COUPLING_MAX_EQUATIONS + 1];
} AbstractValue;

void coupling_view(AdaptTask *task, const Coupling *coupling, Heap *heap, Value object,
                   AbstractValue *view);

static inline bool view_equal(const AbstractValue *a, const AbstractValue *b) {
  return a->count == b->count && memcmp(a->values, b->values, a->count * sizeof(Value)) == 0;
}

// False if a reader does not return.
bool probe_value(AdaptTask *task, const Probe *probe, Heap *heap, Value object, Value *value);

TraversalSummary traversal_summarize(const Traversal *traversal, const Heap *heap, Value object);

// The fields (Path) of the old class that can influence what a client sees.
GArray *couplings_old_fields(const AdaptTask *task);

// Couplings (Coupling) to try, the likeliest first. The last one relates nothing.
GArray *couplings_propose(AdaptTask *task);

// Its two halves, for an old class with nodes and for one without.
void couplings_add_traversals(AdaptTask *task, const GArray *olds, const GArray *news,
                              GArray *couplings);
void couplings_add_equations(AdaptTask *task, const GArray *olds, const GArray *news,
                             GArray *couplings);
