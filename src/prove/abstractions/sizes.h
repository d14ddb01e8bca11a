// The ints that count. Each is an int of the engine, which relates it to the others and to the
// sizes of summary nodes (numeric/numbers.h). A dead one has no constraints.
#pragma once

#include "prove/abstractions/abstraction.h"

// Declares an int that is none of the program's, and returns its name.
const char *sizes_ghost(Script *script, const char *name);

// A sum, such as "2*a_size - 1": `sum`, which may be NULL, and then factor * value.
const char *sizes_add(Script *script, const char *sum, int64_t factor, Rvalue value);

// Each raises the alarm on a side branch: unless the two are surely equal, and unless count +
// offset surely is the number of nodes v on which `set` holds.
void sizes_check_equal(Script *script, Point from, Rvalue left, Rvalue right, Alarm alarm);
void sizes_check_count(Script *script, Point from, Rvalue count, int64_t offset, const char *set,
                       Alarm alarm);

// ---- sizes_arithmetic.c

Point sizes_compute(const Translation *translation);
// Appends to a list of statements those that forget what the call's arithmetic has remembered.
const char *sizes_forget_memos(const Lowering *lowering, const char *statements);
// Between calls.
Point sizes_keep_quotients(Lowering *lowering, Point from);
