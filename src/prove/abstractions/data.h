// Data: values that are only copied and compared. predicates/fused/data.tvp says how they are
// represented.
#pragma once

#include "prove/abstractions/abstraction.h"

// What the program does with the data of a class.
typedef enum DataUse {
  DATA_COMPARED,       // in any way
  DATA_ORDERED,        // it compares by < or >
  DATA_COPIED,         // it stores what is not an argument
  DATA_COMPARED_APART, // it compares two, of which neither is an argument
} DataUse;

// data_vocabulary.c
bool data_class_has_use(const Lowering *lowering, size_t data_class, DataUse use);
// The variables that outlast a call and may point to a node for its datum in this class. The caller
// frees the array of names.
GPtrArray *data_lasting_variables(const Lowering *lowering, size_t data_class);
void data_declare(Lowering *lowering);
void data_explain(const Legend *legend);

// data_comparison.c
Successors data_compare(Lowering *lowering, Point from, const Routine *routine,
                        const Statement *branch);
const Formula *data_equal(const Lowering *lowering, Rvalue left, Rvalue right);

// data_arithmetic.c
Point data_compute(Lowering *lowering, Point from, const Routine *routine, const Statement *at);
// Adds the variables that it needs to a set.
void data_declare_memos(const Lowering *lowering, const char *set);

// The class whose data `le` orders, or NO_INDEX (order.c).
size_t sorted_class(const Lowering *lowering);

// The pivot that stays with this field of an object, or NULL (remembered.c).
const char *remembered_pivot(const Lowering *lowering, const ProgramVariable *variable);
// Whether the brands lt and gt exist beside eq.
bool class_is_ordered(const Lowering *lowering, size_t data_class);
// Whether distinct[k] exists (distinct.c).
bool class_is_distinct(const Lowering *lowering, size_t data_class);
// Whether it is worth a plan to keep track of that.
bool keys_may_be_distinct(const Model *model);
