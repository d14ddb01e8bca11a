// The kinds of change that the mutation test plants in a proved claim.
#pragma once

#include "prove/claims.h"

// What is known of a mutant from how it was made.
typedef enum Truth {
  TRUTH_OPEN,
  TRUTH_RIGHT,    // it must not be refuted
  TRUTH_UNPROVEN, // it is false, or says nothing of some call, so it must not be proved
} Truth;

typedef struct Planter {
  const char *name;
  size_t weight; // how often it is chosen
  Truth truth;
  // A changed text, which may not compile. The caller frees it.
  char *(*plant)(const char *text, const Interface *interface, GRand *random);
} Planter;

// It ends with one that has no name.
extern const Planter planters[];
