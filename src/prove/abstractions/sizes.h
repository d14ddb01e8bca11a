// Ints that count: counts.c has their values, balance.c which nodes they count, and tokens.c those
// that count no nodes.
#pragma once

#include "prove/abstractions/reachability.h"

// The predicates of one: its set first, then its offset. The caller frees the array.
GPtrArray *fused_count_predicates(const Lowering *lowering, const char *count);
// Updates that clear one, and that make it a copy of a term.
const char *fused_clear_count(const Lowering *lowering, const char *count);
const char *fused_copy_count(const Lowering *lowering, const char *count, Rvalue value);
Point fused_compute(Lowering *lowering, Point from, const Routine *routine, const Statement *at);
Point fused_any_count(Lowering *lowering, Point from, const char *count);
Point fused_count_argument(Lowering *lowering, Point from, const char *count);
Successors fused_compare_counts(Lowering *lowering, Point from, const Routine *routine,
                                const Statement *branch);
// Closed formulas that are 1 if the two are surely equal, and if count + offset surely is the
// number of nodes v on which `set` holds.
const char *fused_equal_counts(const Lowering *lowering, Rvalue left, Rvalue right);
const char *fused_counts_set(const Lowering *lowering, Rvalue count, int64_t offset,
                             const char *set);
// Updates that add to the offset where the closed formula `when` holds.
const char *fused_shift_offset(const Lowering *lowering, const char *count, int by,
                               const char *when);
// A closed formula: the offset is not 0, and has this sign.
const char *fused_offset_leans(const Lowering *lowering, const char *count, int sign);
// The variable for the node that a counting loop is passing.
const char *fused_passing(Side side);

// A formula on v: the nodes that a root or a limit is taken to count.
const char *fused_counted_nodes(const Lowering *lowering, const ProgramVariable *counter);
Point fused_balance_loop(Lowering *lowering, Point from, const Loop *loop, Side side, bool again);
Point fused_balance_roots(Lowering *lowering, Point from, bool two_objects);

bool fused_counts_tokens(const Lowering *lowering, const ProgramVariable *variable);
// Raises the count by any number of new tokens, perhaps none.
Point fused_add_any_tokens(Lowering *lowering, Point from, const char *count);
Point fused_choose_limits(Lowering *lowering, Point from);
Point fused_balance_tokens(Lowering *lowering, Point from);
