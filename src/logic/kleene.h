// Kleene's three-valued logic (Sagiv, Reps and Wilhelm, "Parametric shape analysis via 3-valued
// logic", TOPLAS 2002).
//
// The values are ordered twice: by truth, 0 < 1/2 < 1, for the connectives; and by information,
// where 1/2 stands above both 0 and 1, for the join.
#pragma once

#include <stdbool.h>

typedef enum Kleene { KLEENE_FALSE, KLEENE_HALF, KLEENE_TRUE } Kleene;

static inline Kleene kleene_from_bool(bool value) {
  return value ? KLEENE_TRUE : KLEENE_FALSE;
}

static inline Kleene kleene_not(Kleene a) {
  return (Kleene)(KLEENE_TRUE - a);
}

static inline Kleene kleene_and(Kleene a, Kleene b) {
  return a < b ? a : b;
}

static inline Kleene kleene_or(Kleene a, Kleene b) {
  return a > b ? a : b;
}

// The most precise value that describes both.
static inline Kleene kleene_join(Kleene a, Kleene b) {
  return a == b ? a : KLEENE_HALF;
}

// Whether `general` allows everything that `precise` does.
static inline bool kleene_embeds(Kleene precise, Kleene general) {
  return precise == general || general == KLEENE_HALF;
}

static inline const char *kleene_name(Kleene a) {
  return a == KLEENE_FALSE ? "0" : a == KLEENE_HALF ? "1/2" : "1";
}
