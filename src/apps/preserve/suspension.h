// A method that calls out, cut into pieces that do not.
//
// A piece runs up to the next call to the outside. There it saves its live locals in fields, puts
// the receiver and the arguments into the argument fields, sets the flag of that place, and throws
// the external call's signal. The client answers through an entry method that restores the locals
// and runs on.
#pragma once

#include "apps/preserve/entry_methods.h"
#include "apps/preserve/external_calls.h"
#include "ir/liveness.h"

// A statement that calls out.
typedef struct SuspensionPoint {
  size_t statement;
  const ExternalCall *external_call;
  const Field *flag; // holds while the unit waits here
} SuspensionPoint;

typedef struct Suspension {
  Copier *copier;
  ExternalCalls *external_calls;
  Function *flat;
  Liveness *liveness;
  GArray *sites;       // SuspensionPoint
  const Field **saved; // by local; NULL where there is no need yet
} Suspension;

// `flats` has an entrance as calling_out_gather gives it, in both versions. This takes the
// copier's.
Suspension *suspension_new(Copier *copier, ExternalCalls *external_calls, Function *const *flats);
void suspension_free(Suspension *suspension);

// Completes an entry method that has the method's parameters first, and starts it.
void suspension_start(const Suspension *suspension, const EntryMethod *entry_method);

// Completes an entry method that ends a call through the external call, and fails a require if
// there is none. The call throws the exception unless that is 0; else it returns the entry method's
// first parameter, if any.
void suspension_resume(const Suspension *suspension, const EntryMethod *entry_method,
                       const ExternalCall *external_call, int64_t exception);
