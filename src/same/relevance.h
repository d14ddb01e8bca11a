// Which part of the same code matters to the code that differs: a backward slice, after Weiser.
//
// The *criterion* is every field that a %relation, an edit or another differing operation touches.
// The same code matters as far as it decides what those fields hold.
#pragma once

#include "same/same_code.h"

// The part of one function that matters.
typedef struct FunctionSlice {
  const Function *function;
  bool *statements; // by index
  bool *locals;
  bool has_result;
  const bool *edited; // by statement: it matters whatever it does, and so does its result; or NULL
  // By statement: the first that matters on every path from there, itself included. NO_INDEX if no
  // path has any. Of the returns, only one matters unless the result does.
  size_t *landings;
} FunctionSlice;

static inline bool slice_has_result(const FunctionSlice *slice, size_t statement) {
  return slice->has_result || (slice->edited && slice->edited[statement]);
}

typedef struct Relevance Relevance;

Relevance *relevance_new(const Program *program, const SubtypeClaim *claim, const SameCode *same);
void relevance_free(Relevance *relevance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Relevance, relevance_free)

// Whether a Field or the Record of a node matters. If so, then so does its partner.
bool relevance_has(const Relevance *relevance, const void *declaration);

// Whether code that differs stores a pointer in a field that is not renamed.
bool relevance_has_own_pointers(const Relevance *relevance);

// Whether the operation must stay as it is. Otherwise it is the same code, but for any edit, and
// nobody needs the results of that code.
bool relevance_needs_whole(const SameCode *same, const Operation *operation);

// For any other operation, what matters when the client calls it. NULL if nothing does.
const FunctionSlice *relevance_of_entry(const Relevance *relevance, const Operation *operation,
                                        Side side);

// What matters when other code calls the function. NULL if none that matters does.
const FunctionSlice *relevance_of_callee(const Relevance *relevance, const Function *function);
