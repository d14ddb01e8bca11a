// Decides how each value is represented: its Sort and, for data, its class.
#pragma once

#include "prove/model.h"

// The int locals, fields and results that meet arithmetic or a constant, but not the ints in nodes.
GHashTable *sorts_find_counts(const SubtypeProblem *problem, const Correspondence *correspondence);

// `owner` is the Local, the Field or, for a result, the Function that has this type.
Sort sort_of(const Model *model, Type type, const void *owner);

// Fills in data_class and history, and turns an instruction that mixes classes into
// INSTRUCTION_UNMODELLED.
void sorts_classify(Model *model);

// The class in which an instruction compares or returns two terms; DATA_CLASS_MIXED if none fits.
size_t data_class_of(FlatOperand left, FlatOperand right);
