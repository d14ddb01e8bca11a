// An address that has been split into references and bools.
//
// It has a reference for each record that it may point into. With one pointee that is all. With
// several, a bool, the *selector*, says for each whether it is the one. So a `Node **` that points
// to the head of a list or to a `next` becomes a bool and a node: at the head, or behind that node.
//
// A reference to a node is null unless it is selected, so the only pointee in a node needs no
// selector. One to an object may be stale, which keeps it the same in each round of a loop. A
// number such as a poison value has just a selector, which also serves as its reference.
#pragma once

#include "ir/builder.h"
#include "ir/passes/points_to.h"

enum { MAX_POINTER_PARTS = 2 * MAX_POINTEES };

typedef struct PointerLayout {
  PointeeSet pointees;
  size_t reference[MAX_POINTEES]; // by pointee: the index of a part
  size_t selector[MAX_POINTEES];  // the same, or NO_INDEX
  Type parts[MAX_POINTER_PARTS];  // with no pointee there is one bool, which is false or unset
  size_t part_count;
} PointerLayout;

// With `selects_objects`, a pointee in an object has a selector even if it is the only one.
PointerLayout pointer_layout(const PointeeSet *pointees, bool selects_objects);

typedef struct SplitPointer {
  PointerLayout layout;
  Operand parts[MAX_POINTER_PARTS];
} SplitPointer;

// Null, VALUE_UNSET, or an address that is made from a number.
SplitPointer pointer_constant(int64_t value);
SplitPointer pointer_of_reference(Operand reference);
// New temporaries that hold `value`.
SplitPointer pointer_converted(Builder *builder, const PointerLayout *layout,
                               const SplitPointer *value);

// target = value, moved by so many bytes. The parts of the two must differ, unless all are the
// same.
void pointer_assign(Builder *builder, const SplitPointer *target, const SplitPointer *value,
                    int64_t bytes);

// Faults if it is unset.
void pointer_check_set(Builder *builder, const SplitPointer *pointer);

// Each goes on if the pointer is so, and otherwise jumps.
void pointer_test_pointee(Builder *builder, const SplitPointer *pointer, size_t pointee,
                          JumpTarget otherwise);
void pointer_test_null(Builder *builder, const SplitPointer *pointer, JumpTarget otherwise);
void pointer_test_equal(Builder *builder, const SplitPointer *a, const SplitPointer *b,
                        JumpTarget otherwise);

// The part that is VALUE_UNSET exactly if the address is.
Operand pointer_witness(const SplitPointer *pointer);
