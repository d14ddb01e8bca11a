// One form for all states of a Lockstep that no future can tell apart.
//
// They may differ in garbage, in dead locals, in addresses, and in the names of data values: data
// is only ever compared, so all that counts is which values are equal and, perhaps, their order.
#pragma once

#include "apps/preserve/lockstep.h"

// Drops garbage and dead locals, and moves the cells into their canonical order.
void canonical_tidy(Lockstep *lockstep, Collector *collector);

// Of a tidy state, which it leaves as it was.
Fingerprint canonical_fingerprint(Lockstep *lockstep);

// The distinct data values (Value) that the state holds, in rising order and without null.
GArray *canonical_data(Lockstep *lockstep);

// Adds 1 to each data value from `value` on, which makes room for a new one.
void canonical_make_room(Lockstep *lockstep, Value value);
