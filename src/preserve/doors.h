// The public methods of an excerpt, through which the provers' client uses one version of a unit.
#pragma once

#include "preserve/copier.h"
#include "program/graph.h"

// A door under construction.
typedef struct Door {
  Copier *copier;
  Method *method;
  Graph *graph;
} Door;

Door door_begin(Copier *copier, const char *name, Type result, Location location);

// Parameters come before any other local. Returns the new one.
size_t door_add_parameter(const Door *door, const char *name, Type type);

// The provers' client passes no null, so this adds a bool for each object parameter, and with
// `of_data` for each data parameter, that says to use null instead.
void door_allow_null(const Door *door, bool of_data);

// Appends `this.field = value`.
void door_store(const Door *door, const Field *field, Operand value, Location location);
// Appends `local = this.field`, with a new local for NO_INDEX, and returns the local.
Operand door_load(const Door *door, const Field *field, size_t local, Location location);

// Appends a call of `inner` with the first parameters, and returns what that returns.
void door_forward(const Door *door, const Method *inner);

// Adds the door to the unit's class.
void door_finish(const Door *door);
