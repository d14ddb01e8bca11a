// The two sides of a %subtype claim as a System. A move is a Call, and a run goes on for as long as
// the sides agree.
#pragma once

#include "run/domain.h"
#include "search/sampler.h"
#include "search/system.h"

typedef struct CallSystem {
  System system;
  Pair *pair;               // not owned
  const GPtrArray *methods; // Operation: those that may be called
  const Domain *domain;     // of the moves that are listed
  Sampler sampler;
  GPtrArray *drawn;         // Operation: the methods without the destructors
  GPtrArray *urn;           // each of those as often as this run favours it
  bool keeps_to_one_object; // a random run builds no second one
} CallSystem;

// It records nothing, and has no failure to reproduce.
void call_system_init(CallSystem *calls, Pair *pair, uint32_t seed, Budget *budget);
void call_system_clear(CallSystem *calls);

// A call of the operation with random arguments, for the current state.
Call call_system_draw(const CallSystem *calls, const Operation *operation);

// Whether the heap is small enough for a random run to go on.
bool call_system_has_room(const CallSystem *calls);

// For System.get_value and set_value: the values of a Call are its arguments, then its receiver.
bool call_get_value(const void *move, size_t index, MoveValue *value);
void call_set_value(void *move, size_t index, Value value);
