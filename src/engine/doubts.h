// The reasons why a run of a classic analysis proves nothing, even if it raised no message.
#pragma once

#include "engine/fixpoint.h"

typedef enum DoubtKind {
  DOUBT_NO_INPUT,
  DOUBT_INCONSISTENT_INPUT,
  DOUBT_BREACH,
  DOUBT_REFUSAL,
  DOUBT_LIMIT,
  DOUBT_PROPERTY, // a message that starts with "1:" or "0:" stayed silent on the value 1/2
} DoubtKind;

typedef struct Doubt {
  DoubtKind kind;
  Location location;            // may be nowhere
  char *text;                   // a phrase in lower case
  const Edge *edge;             // or NULL
  const Constraint *constraint; // or NULL
} Doubt;

// An array of Doubt, which g_array_unref frees.
GArray *doubts_of(const Fixpoint *fixpoint);

// As in JSON, such as "breach".
const char *doubt_kind_name(DoubtKind kind);

// Such as "Get_Next(x,y) from L3 to L4". The caller frees it.
char *describe_edge(const Analysis *analysis, const Edge *edge);
