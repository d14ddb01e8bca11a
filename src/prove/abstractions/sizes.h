// The ints that count. Each is an int of the engine, which relates it to the others and to the
// sizes of summary nodes (numeric/numbers.h). A dead one has no constraints.
#pragma once

#include "prove/abstractions/abstraction.h"

// A count or a constant. Of any other variable, the value is unknown.
Affine sizes_value(const Script *script, Rvalue value);

// Each raises the alarm on a side branch: unless the two are surely equal, and unless count +
// offset surely is the number of nodes v on which `set` holds.
void sizes_check_equal(Script *script, Point from, Rvalue left, Rvalue right, Alarm alarm);
void sizes_check_count(Script *script, Point from, Rvalue count, int64_t offset, const Formula *set,
                       Alarm alarm);

// ---- sizes_arithmetic.c

Point sizes_compute(const Translation *translation);
// Adds the statements that forget what the call's arithmetic has remembered.
void sizes_forget_memos(const Lowering *lowering, Action *draft);
// Between calls.
Point sizes_keep_quotients(Lowering *lowering, Point from);
