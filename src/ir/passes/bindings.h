// What is known of the objects and exceptions at one point of a function: which one each variable
// holds, and which objects exist.
#pragma once

#include "ir/claim.h"

// An object, an exception, or with neither null.
typedef struct StaticValue {
  const StaticObject *object;
  int64_t number; // of the exception
} StaticValue;

// The value of a field of `owner`, by Field.slot, or without an owner of a local.
typedef struct StaticBinding {
  const StaticObject *owner;
  size_t key;
  StaticValue value;
} StaticBinding;

// StaticBinding, in a fixed order and without nulls, so that equal knowledge has equal bytes.
typedef GArray StaticBindings;

StaticValue bindings_get(const StaticBindings *bindings, const StaticObject *owner, size_t key);
void bindings_set(StaticBindings *bindings, const StaticObject *owner, size_t key,
                  StaticValue value);

typedef enum Lifetime { LIFETIME_ABSENT, LIFETIME_ALIVE, LIFETIME_FREED } Lifetime;

Lifetime bindings_lifetime(const StaticBindings *bindings, const StaticObject *object);
// Also makes the object's fields null.
void bindings_set_lifetime(StaticBindings *bindings, const StaticObject *object, Lifetime lifetime);

// Appends to `objects` what they reach and is not there yet, breadth first and by Field.slot.
void bindings_reach(const StaticBindings *bindings, GPtrArray *objects);
