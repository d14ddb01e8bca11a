// Whether a fixpoint is a proof, and the reasons why one that raised no message may not be.
#pragma once

#include "engine/fixpoint.h"

typedef enum IncompletenessKind {
  INCOMPLETE_NO_INPUT,
  INCOMPLETE_INCONSISTENT_INPUT,
  INCOMPLETE_BREACH,
  INCOMPLETE_REFUSAL,
  INCOMPLETE_LIMIT,
  INCOMPLETE_PROPERTY, // a message that starts with "1:" or "0:" stayed silent on the value 1/2
} IncompletenessKind;

typedef struct Incompleteness {
  IncompletenessKind kind;
  Location location;            // may be nowhere
  char *text;                   // a phrase in lower case
  const Edge *edge;             // or NULL
  const Constraint *constraint; // or NULL
} Incompleteness;

// An array of Incompleteness, which g_array_unref frees.
GArray *fixpoint_incompleteness(const Fixpoint *fixpoint);

// Whether no run from any initial structure raises a message: none was raised, and the fixpoint is
// in no way incomplete.
bool fixpoint_is_proof(const Fixpoint *fixpoint);

// As in JSON, such as "breach".
const char *incompleteness_kind_name(IncompletenessKind kind);

// Such as "Get_Next(x,y) from L3 to L4". The caller frees it.
char *edge_describe(const Analysis *analysis, const Edge *edge);
