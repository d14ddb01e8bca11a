// What the files of the fused encoding share. The encoding itself is TVP, in predicates/fused/ and
// tvp/fused/; this code writes its sets, and chooses actions for the statements.
//
//   fused_vocabulary.c  the sets and the includes
//   fused_pointers.c    loads, stores and frees, with sentinels and cycles
//   fused_storage.c     leaks, and nodes on the stack
//   fused_data.c        data: copies and comparisons
//   fused_partners.c    changes of partner
//   fused_arithmetic.c  arithmetic on ints that are data
//   fused_counts.c      all other ints
//   fused_balance.c     which nodes they count
//   fused_tokens.c      those that count no nodes, such as capacities
//   fused_call.c        the start of a call, the heads of loops, and the Encoding
//   fused_exit.c        the end of a call, and the check of the correspondence
//   fused_adopt.c       Super takes over Sub's state after a new method
//   fused_facts.c       what that state must keep
//   fused_formula.c     %invariant and %brand
//   fused_explain.c     what the predicates mean, for figures
#pragma once

#include "prove/lowering.h"

enum { MAX_SENTINELS = 4, MAX_SPARES = 8 };

static inline bool is_link(const HeapField *field) {
  return field->sort == SORT_NODE;
}

// ---- Names (fused_vocabulary.c)

// The predicate of a variable, or of a constant pointer, datum or flag.
const char *fused_term(Rvalue term, Sort sort);
// The same for one of a statement's own operands.
const char *fused_operand(const Routine *routine, const Statement *at, const Operand *operand);
size_t fused_sentinel_count(const Lowering *lowering, Side side);
const char *fused_sentinel(const Lowering *lowering, Side side, size_t number);
// The variable for the node where a cycle closes, or NULL if the side may have none.
const char *fused_loop_pin(const Lowering *lowering, Side side);
// Both kinds: a NULL-terminated array that the caller frees, but not its strings.
const char **fused_pins(const Lowering *lowering, Side side);
// The only field of a side's backbone; NULL if it has none or several.
const HeapField *fused_list_link(const Lowering *lowering, Side side);

// Which of same[f,g] and same[g,f] exists, or NULL.
const char *fused_same(const Lowering *lowering, const HeapField *f, const HeapField *g);
// inv[f,g], or NULL.
const char *fused_inverse(const Lowering *lowering, const HeapField *f, const HeapField *g);
// Whether parent[f] exists.
bool fused_points_upward(const Lowering *lowering, const HeapField *f);

// The class whose data `le` orders, or NO_INDEX.
size_t fused_sorted_class(const Lowering *lowering);
bool fused_class_copies(const Lowering *lowering, size_t data_class);
bool fused_class_has_pivot(const Lowering *lowering, size_t data_class);

// A formula on `v`: some pointer root of this holder and side reaches it. With an object,
// only that object's roots count.
const char *fused_reach(const Lowering *lowering, Side side, Holder holder,
                        const StaticObject *object, const char *v);

void fused_declare(Lowering *lowering);
void fused_explain(const Lowering *lowering, const Vocabulary *vocabulary,
                   const ProgramPoint *place, GArray *meanings);

// ---- Pointers

Point fused_load(Lowering *lowering, Point from, const char *x, const char *y,
                 const HeapField *link);
Point fused_store(Lowering *lowering, Point from, const char *x, const HeapField *link,
                  const char *y);
Point fused_free(Lowering *lowering, Point from, Side side, const char *x);
Point fused_new(Lowering *lowering, Point from, const Routine *routine, const Statement *statement);
// Makes `pick` one of the nodes v on which the formula holds.
Point fused_pick(Lowering *lowering, Point from, const char *pick, const char *candidates);
// Makes each ring close right behind a root, so that equal rings have equal structures.
Point fused_align_rings(Lowering *lowering, Point from);
Point fused_drop(Lowering *lowering, Point from);

// ---- Storage

bool fused_tracks_leaks(const Lowering *lowering, Side side);
bool fused_tracks_stack(const Lowering *lowering, Side side);
// STATEMENT_NEW and STATEMENT_FREE.
Point fused_allocate(Lowering *lowering, Point from, const Routine *routine, const Statement *at);
Successors fused_release(Lowering *lowering, Point from, const Routine *routine,
                         const Statement *at, bool faults);
// Checks that the first `holders` of the client's objects reach every node that Sub must still
// free.
Point fused_check_leaks(Lowering *lowering, Point from, size_t holders);
// Once only the receiver has roots: the nodes that it does not reach are the other object's to
// free.
Point fused_disown_other(Lowering *lowering, Point from);

// ---- Data

Point fused_store_data(Lowering *lowering, Point from, const Routine *routine,
                       const Statement *store);
// Changes of partner: before a store, whose field has the partner `other`, and when a call ends.
Point fused_follow_datum(Lowering *lowering, Point from, const Routine *routine,
                         const Statement *store, const HeapField *other);
Point fused_pair_equal_nodes(Lowering *lowering, Point from);
Successors fused_compare_data(Lowering *lowering, Point from, const Routine *routine,
                              const Statement *branch);
// A closed formula that is 1 if the two are surely equal.
const char *fused_equal_data(const Lowering *lowering, Rvalue left, Rvalue right);
Point fused_commit(Lowering *lowering, Point from);
// In the middle of a call, if both sides have stored the same.
Point fused_commit_if_agreed(Lowering *lowering, Point from);
Point fused_compute_data(Lowering *lowering, Point from, const Routine *routine,
                         const Statement *at);
// The data variables that it needs, with repetitions. The caller frees the array.
GPtrArray *fused_memo_variables(const Lowering *lowering);

// ---- Counts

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

// ---- The end of a call

// A formula on `v`: the node belongs to the corresponding structure of this holder.
const char *fused_live(const Lowering *lowering, Side side, Holder holder, const char *v);
// A formula on `v`: the path leads there, and not to a sentinel that stands for null. NULL
// if the prover cannot follow the path.
const char *fused_path_target(const Lowering *lowering, Side side, Holder holder, const Path *path,
                              const char *v);
// The same for the nodes that can be reached from there.
const char *fused_path_reach(const Lowering *lowering, Side side, Holder holder, const Path *path,
                             const char *v);
// The %f clause, if any, that makes the targets of all paths in the correspondence definite.
const char *fused_path_focus(const Lowering *lowering, Holder holder);
Point fused_compare_results(Lowering *lowering, Point from, Sort sort, Rvalue a, Rvalue b);
Point fused_leave(Lowering *lowering, Point from, bool two_objects);
Point fused_keep_object(Lowering *lowering, Point from, Holder holder);
// Updates that clear a variable, and that make it a copy of a term.
const char *fused_clear(const Lowering *lowering, const ProgramVariable *variable);
const char *fused_copy(const Lowering *lowering, const ProgramVariable *variable, Rvalue value);

// ---- New methods, invariants and brands

Point fused_adopt(Lowering *lowering, Point from);
void fused_check_facts(Lowering *lowering, Point from);
// Checks that the nodes that the side's roots reach along the backbone are all that it can reach.
void fused_check_closed(Lowering *lowering, Point from, Side side);
// Checks that `bad`, a formula on two variables, is 0 for all nodes.
void fused_check_pairs(Lowering *lowering, Point from, const char *const variables[2],
                       const char *bad, const char *message);

void fused_declare_brands(Lowering *lowering);
const char *fused_brand_name(const Lowering *lowering, const ClaimFormula *brand);
Point fused_focus_brands(Lowering *lowering, Point from);
void fused_check_invariants(Lowering *lowering, Point from);
