// Decides how each value is represented: its Sort and, for data, its class.
#pragma once

#include "prove/model.h"

// The ints that meet arithmetic or a constant, but not the ints in nodes: a set of the routines'
// Locals, of the lowered Fields of objects, and of what sorts_result_type gives.
GHashTable *sorts_find_counts(const Model *model);

// Number 0 is the result, and the further results follow.
const Type *sorts_result_type(const Function *function, size_t number);

// Fills in data_class and is_enumeration, and makes a statement that mixes classes unsupported.
void sorts_classify(Model *model);

// The class in which two values are compared; DATA_CLASS_MIXED if none fits.
size_t data_class_of(Rvalue left, Rvalue right);
