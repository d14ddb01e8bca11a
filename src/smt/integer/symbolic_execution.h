// Follows every path through a method, on objects whose links are known and whose values are not.
#pragma once

#include "smt/integer/quantity.h"

// Objects, numbered from 1. Each takes a run of words: a class, then a Quantity for each field.
typedef struct SymbolicHeap {
  GPtrArray *words;
} SymbolicHeap;

SymbolicHeap symbolic_heap_new(void);
void symbolic_heap_clear(SymbolicHeap *heap);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SymbolicHeap, symbolic_heap_clear)

// A new object with zeroed fields.
const Quantity *symbolic_heap_allocate(SymbolicHeap heap, Quantities *pool, const Record *class);

static inline const Record *symbolic_heap_class(SymbolicHeap heap, const Quantity *object) {
  return heap.words->pdata[object->value - 1];
}

static inline const Quantity **symbolic_heap_fields(SymbolicHeap heap, const Quantity *object) {
  return (const Quantity **)heap.words->pdata + object->value;
}

typedef enum PathEnding {
  PATH_RETURNS,
  PATH_THROWS,
  PATH_FAILS_REQUIRE, // a require fails
  PATH_FAULTS,
  PATH_ABANDONED, // it was not followed to its end: a proof must show that no run takes it
} PathEnding;

typedef struct EndedPath {
  PathEnding kind;
  const Quantity *condition; // under which a run goes this way
  const Quantity *value;     // the result or the exception, or NULL
  const char *why;           // it faults or is abandoned
  Location location;
  SymbolicHeap heap; // at its end
  bool in_callee;    // the require that fails is not in the outermost call
} EndedPath;

// The ways (EndedPath) of a call. Their conditions exclude each other, and one of them always
// holds. `arguments` starts with the receiver.
GArray *execute_symbolically(Quantities *pool, SymbolicHeap heap, const Function *method,
                             const Quantity *const *arguments);
