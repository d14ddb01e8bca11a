// The world of instances: a sketch whose choices are left to Z3.
#pragma once

#include "symbolic/rules/sketch.h"
#include "symbolic/rules/world.h"

typedef struct Holes {
  World world;
  const Sketch *sketch;
  // By choice. It has value i if flag i is its first flag that holds, or its last value if none does.
  Term **flags;
} Holes;

void holes_init(Holes *holes, const Z3 *z3, const Sketch *sketch);
void holes_clear(Holes *holes);

// Whether the choice has the value at this index.
Term holes_picks(const Holes *holes, size_t choice, size_t index);

// Whether each element writes and reads only what it may, and writes what it has to.
Term holes_respect_frames(Holes *holes);
// Whether the choices that make no difference have their plainest value.
Term holes_are_tidy(const Holes *holes);
// Whether the assumptions about elements, or else the others, hold in the store.
Term holes_meet_assumptions(Holes *holes, const Store *store, bool about_elements);

// The term with the instance's picks in its holes.
Term holes_fill(const Holes *holes, const Instance *instance, Term term);
