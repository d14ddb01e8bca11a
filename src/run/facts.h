// Simple facts about the shape of one object, which a new method of a subtype must not break.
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
} FactKind;

// A fact that a quick search of Super has not broken is challenged when it is first needed to
// refute.
typedef enum FactStanding {
  FACT_UNCHALLENGED,
  FACT_FIRM,
  FACT_DOUBTFUL, // it refutes nothing, but a proof must still keep it
} FactStanding;

typedef struct Fact {
  FactKind kind;
  Path root;
  Path other;
  const Field *link;
  const Field *second;
  const Field *value;
  Value offset; // 1 if a sentinel is not counted
  FactStanding standing;
  const Statement *loophole; // the comparison that makes it doubtful, or NULL
} Fact;

// The index of the first fact from `start` on that the object breaks, or NO_INDEX.
size_t facts_first_broken(const GArray *facts, size_t start, const Heap *heap, Value object);

bool fact_holds(const Fact *fact, const Heap *heap, Value object);

// Such as "last is the last node from first along next".
void fact_format(const Fact *fact, GString *out);
