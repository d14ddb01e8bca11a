// The set of structures at one location, and the ways to join another one into it.
//
//   relational         keeps every distinct structure
//   partial            keeps one for each set of canonical names, with the values joined (Manevich,
//                      Sagiv, Ramalingam and Field, "Partially disjunctive heap abstraction", 2004)
//   partial embedding  the same, but joins two only if one of them covers the other
//   independent        keeps one for each valuation of the nullary predicates
//   concrete           keeps every structure up to isomorphism; these are not blurred
//
// With ints, a loop head joins the numbers too. Elsewhere that would only lose precision, so two
// structures stay apart unless the numbers of one contain those of the other.
#pragma once

#include "engine/analysis.h"
#include "engine/blur.h"

typedef struct Join {
  JoinKind kind;
  const CanonicalNaming *naming;
  GArray *thresholds; // of int64_t, sorted
} Join;

// How a structure comes to a location.
typedef enum Approach { APPROACH_PLAIN, APPROACH_ENTERING_LOOP, APPROACH_CLOSING_LOOP } Approach;

// A zeroed set is empty.
typedef struct Members {
  Structure **structures;
  size_t count;
  struct Bucket *buckets;
  size_t bucket_count;
} Members;

void members_clear(Members *set);

// Makes a structure ready to be joined: blurs it, forgets its changes and sets its hash. Takes a
// structure that nobody shares, and returns it or its replacement, whose numbers may be empty.
Structure *join_prepare(const Join *join, Structure *structure);

// Takes a prepared structure. Returns whether the set changed, and sets `*member` to the position
// of the member that now covers the structure. A member that changes is replaced, not modified.
bool join_into(const Join *join, Members *set, Structure *structure, Approach approach,
               size_t *member);
