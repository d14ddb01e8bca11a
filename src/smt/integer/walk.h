// Walks every path through a method, on objects whose links are known and whose values are not.
#pragma once

#include "smt/integer/quantity.h"

// Objects, numbered from 1. Each takes a run of words: a class, then a Quantity for each field.
typedef struct Depot {
  GPtrArray *words;
} Depot;

Depot depot_new(void);
void depot_clear(Depot *depot);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Depot, depot_clear)

// A new object with zeroed fields.
const Quantity *depot_allocate(Depot depot, Quantities *pool, const Record *class);

static inline const Record *depot_class(Depot depot, const Quantity *object) {
  return depot.words->pdata[object->value - 1];
}

static inline const Quantity **depot_fields(Depot depot, const Quantity *object) {
  return (const Quantity **)depot.words->pdata + object->value;
}

typedef enum WayKind {
  WAY_RETURNS,
  WAY_THROWS,
  WAY_REFUSES, // a require fails
  WAY_FAULTS,
  WAY_LOST, // it was not followed to its end: a proof must show that no run takes it
} WayKind;

typedef struct Way {
  WayKind kind;
  const Quantity *condition; // under which a run goes this way
  const Quantity *value;     // the result or the exception, or NULL
  const char *why;           // it faults or is lost
  Location location;
  Depot depot; // at its end
} Way;

// The ways (Way) of a call. Their conditions exclude each other, and one of them always holds.
// `arguments` starts with the receiver.
GArray *walk_method(Quantities *pool, Depot depot, const Function *method,
                    const Quantity *const *arguments);
