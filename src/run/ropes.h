// Texts (ir/texts.h) on the heap. A text is a constant, or a cell that joins two others, so that
// to append takes no time: a *rope* (Boehm, Atkinson and Plass).
#pragma once

#include "run/heap.h"

// The result of a STATEMENT_TEXT. Its record has three fields: two texts, and their length. Adds
// its work to `steps`, and returns false if the text or the heap would grow too large.
bool rope_apply(Heap *heap, const Statement *statement, Value left, Value right, Value *result,
                uint64_t *steps);

// Appends its characters, and returns how many steps that took.
uint64_t rope_spell(const Heap *heap, Value text, GString *out);
