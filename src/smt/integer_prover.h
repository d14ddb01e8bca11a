// Proves a %subtype claim between classes that have no structs, by induction over a relation
// between their fields. Z3 decides each step.
#pragma once

#include "base/interlude.h"
#include "run/problem.h"

typedef struct IntegerProof {
  bool proved; // then every call also ends
  // If proved: the conditions (char *) that were found beyond the declared ones, each fit to
  // follow `%relation`.
  GPtrArray *relation;
  size_t queries;

  // Otherwise:
  char *reason;             // a phrase, such as "the results may differ"
  const Operation *culprit; // or NULL
  Location location;        // or nowhere
} IntegerProof;

// Whether no object of either class can ever hold a node, and the claim has no %invariant.
bool integer_claim_applies(const SubtypeProblem *problem);

// Never NULL. Without Z3 the claim is not proved, and the reason says what to install.
IntegerProof *integer_prove(const SubtypeProblem *problem, Budget *budget,
                            const Interlude *interlude);
void integer_proof_free(IntegerProof *proof);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IntegerProof, integer_proof_free)

// Appends a `%relation` line for each condition found, after `indent`.
void integer_proof_format_relation(const IntegerProof *proof, const char *indent, GString *out);
