// What the files of the two-heap encoding share. The encoding itself is TVP, in
// predicates/two_heap.tvp and tvp/two_heap.tvp; this code writes its sets, and chooses actions for
// the statements. It models lists: one backbone field and one data field on each side.
//
//   vocabulary.c  the sets, and what the predicates mean
//   encoding.c    arguments, statements and loops, and the Encoding
//   exit.c        the end of a call, and the check of the correspondence
#pragma once

#include "prove/lowering.h"

// Whether this encoding has all of these features.
bool two_heap_has(const Features *features);

// n for the backbone of either side.
const char *two_heap_link(const Lowering *lowering, const HeapField *field);
// The one data field of a side that is modelled, or NULL.
const HeapField *two_heap_data_field(const Lowering *lowering, Side side);
// The member of the set Site whose brands a store places.
const char *two_heap_site(const Lowering *lowering, const Routine *routine, const Statement *store);
// The roots that a %field line pairs, if both are plain fields of one sort that is modelled.
bool two_heap_paired_roots(const Lowering *lowering, const RootPair *pair,
                           ProgramVariable *roots[SIDE_COUNT]);

void two_heap_declare(Lowering *lowering);
const Formula *two_heap_claim_atom(const Lowering *lowering, const Atom *atom, const char *v,
                                   const char *w);
void two_heap_explain(const Lowering *lowering, const Vocabulary *vocabulary,
                      const ProgramPoint *place, GArray *meanings);

// Reports a construct that only the fused encoding may model.
void two_heap_unmodelled(Lowering *lowering, Point from, const char *construct);
// A formula on `v`: the paired roots of this side reach it.
const Formula *two_heap_live(const Lowering *lowering, Side side, const char *v);
Point two_heap_compare_results(Lowering *lowering, Point from, Sort sort, Rvalue a, Rvalue b,
                               Alarm alarm);
Point two_heap_leave(Lowering *lowering, Point from, bool two_objects);
