// Unsigned ints that wrap around on purpose, or harmlessly. This is a part of remove_widths.
//
// - `position >= size` makes a negative position larger than any count.
// - `(int)(size - 1)` is -1 for a size of 0.
// - An unsigned variable of at most 32 bits gets a negative int, plus the power of two.
//
// In the first two, the mathematical value is kept up to the statement that uses it.
#pragma once

#include "ir/passes/rewrite.h"

typedef struct Wrapping Wrapping;

// `is_count` is that of counters.h, and must outlive the result. The function may get another
// local.
Wrapping *wrapping_new(Function *function, const bool *is_count);
void wrapping_free(Wrapping *wrapping);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wrapping, wrapping_free)

// Whether the statement's result may stay negative, so that it needs no guard.
bool wrapping_is_deferred(const Wrapping *wrapping, const Statement *statement);

// Comes before the statement, and leads the runs in which an int wraps past it.
void wrapping_divert(const Wrapping *wrapping, Rewriter *rewriter, const Statement *statement);
