// Walks every path through a method, on objects whose links are known and whose values are not.
#pragma once

#include "symbolic/integer/quantity.h"

// Objects, numbered from 1. Each takes a run of words: a class, then a Quantity for each field.
typedef struct Store {
  GPtrArray *words;
} Store;

Store store_new(void);
void store_clear(Store *store);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Store, store_clear)

// A new object with zeroed fields.
const Quantity *store_allocate(Store store, Quantities *pool, const Class *class);

static inline const Class *store_class(Store store, const Quantity *object) {
  return store.words->pdata[object->value - 1];
}

static inline const Quantity **store_fields(Store store, const Quantity *object) {
  return (const Quantity **)store.words->pdata + object->value;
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
  Store store; // at its end
} Way;

// The ways (Way) of a call. Their conditions exclude each other, and one of them always holds.
// `arguments` starts with the receiver.
GArray *walk_method(Quantities *pool, Store store, const Method *method,
                    const Quantity *const *arguments);
