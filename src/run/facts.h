// Simple facts about a class and the shape of its objects, which a new method of a subtype must not
// break.
#pragma once

#include "run/heap.h"

// A fact speaks of the nodes that the object reaches. Where `second` is optional, it is NULL or
// another link of the same struct that is followed together with `link`.
typedef enum FactKind {
  FACT_ACYCLIC,       // no cycle along link (and second)
  FACT_UNSHARED,      // no node is the target of two link (or second) fields
  FACT_LAST,          // if `root` is not null, `other` is the last node from it along link
  FACT_NULL_TOGETHER, // `root` is null exactly if `other` is
  FACT_INVERSE,       // n.link.second == n wherever n.link is not null
  FACT_ASCENDING,     // n.value <= n.link.value, where both are there
  FACT_DESCENDING,    // n.value >= n.link.value
  FACT_SEARCH_TREE,   // from `root`, values ascend in the order link, node, second
  FACT_COUNT,         // `other` + offset counts the nodes from `root` along link (and second)
  FACT_TOTAL,         // not about a state: `method` never faults or runs for ever
} FactKind;

// A proof is tried when a fact is first needed to refute a claim.
typedef enum FactStanding {
  FACT_UNTRIED,
  FACT_PROVED,
  FACT_UNPROVED, // it refutes nothing, but a proof of the claim must still keep it
} FactStanding;

typedef struct Fact {
  FactKind kind;
  Path root;
  Path other;
  const Field *link;
  const Field *second;
  const Field *value;
  Value offset; // 1 if a sentinel is not counted
  const Function *method;
  FactStanding standing;
} Fact;

// The index of the first fact from `start` on that the object breaks, or NO_INDEX.
size_t facts_first_broken(const GArray *facts, size_t start, const Heap *heap, Value object);

// Such as "last is the last node from first along next".
void fact_format(const Fact *fact, GString *out);
