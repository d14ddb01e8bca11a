// A method that calls out, cut into pieces that do not.
//
// A piece runs up to the next call to the outside. There it saves its live locals in fields, puts
// the receiver and the arguments into the windows, sets the flag of that place, and throws the
// outlet's signal. The client answers through a door that restores the locals and runs on.
#pragma once

#include "preserve/doors.h"
#include "preserve/outlets.h"
#include "program/liveness.h"

// A statement that calls out.
typedef struct Site {
  size_t statement;
  const Outlet *outlet;
  const Field *flag; // holds while the unit waits here
} Site;

typedef struct Suspension {
  Copier *copier;
  Outlets *outlets;
  Method *flat;
  Liveness *liveness;
  GArray *sites;       // Site
  const Field **saved; // by local; NULL where there is no need yet
} Suspension;

// `flats` has an entrance as the inliner gives it, in both versions. This takes the copier's.
Suspension *suspension_new(Copier *copier, Outlets *outlets, Method *const *flats);
void suspension_free(Suspension *suspension);

// Completes a door that has the method's parameters first, and starts it.
void suspension_start(const Suspension *suspension, const Door *door);

// Completes a door that ends a call through the outlet, and fails a require if there is none. The
// call throws the exception unless that is 0; else it returns the door's first parameter, if any.
void suspension_resume(const Suspension *suspension, const Door *door, const Outlet *outlet,
                       int64_t exception);
