// The public methods of a slice, through which the provers' client uses one version of a unit.
#pragma once

#include "apps/preserve/copier.h"
#include "ir/graph.h"

// An entry method under construction.
typedef struct EntryMethod {
  Copier *copier;
  Function *method;
  Graph *graph;
} EntryMethod;

EntryMethod entry_method_begin(Copier *copier, const char *name, Type result, Location location);

// Parameters come before any other local. Returns the new one.
size_t entry_method_add_parameter(const EntryMethod *entry_method, const char *name, Type type);

// The provers' client passes no null, so this adds a bool for each object parameter, and with
// `of_data` for each data parameter, that says to use null instead.
void entry_method_allow_null(const EntryMethod *entry_method, bool of_data);

// Appends `this.field = value`.
void entry_method_store(const EntryMethod *entry_method, const Field *field, Operand value,
                        Location location);
// Appends `local = this.field`, with a new local for NO_INDEX, and returns the local.
Operand entry_method_load(const EntryMethod *entry_method, const Field *field, size_t local,
                          Location location);

// Appends a call of `inner` with the first parameters, and returns what that returns.
void entry_method_forward(const EntryMethod *entry_method, const Function *inner);

// Adds the entry method to the unit's class.
void entry_method_finish(const EntryMethod *entry_method);
