// The inside of a FocusPlan, shared by the files that make up focus.
//
// The formula is put in disjunctive form and loses its quantifiers. Each disjunct is then made
// definite, one literal after another: a literal matters only on the assignments that make all
// earlier ones true, since the disjunct is already 0 on the others.
#pragma once

#include "engine/focus.h"

enum { FOCUS_MOST_ARGUMENTS = 4, FOCUS_MOST_LITERALS = 64 };

#define NO_POSITION SIZE_MAX

typedef struct FocusLiteral {
  const Predicate *predicate;
  Kleene wanted;                     // the value of the predicate that makes the literal true
  size_t slot[FOCUS_MOST_ARGUMENTS]; // where an assignment keeps each argument
  size_t first_new;                  // the slots from here ...
  size_t end_new;                    // ... up to here are first bound by this literal
  bool feeds_later;                  // a later literal reads one of them
  size_t lone_new; // the position of its only new variable, if a row of bits can hold its values
  bool settles_activity; // maybe-active nodes are first kept or deleted
  // If a tuple is true, all that differ from it in this position alone are false. Or NO_POSITION.
  size_t exclusive;
} FocusLiteral;

typedef struct FocusDisjunct {
  FocusLiteral *literals;
  size_t count;
} FocusDisjunct;

struct FocusPlan {
  GArray *disjuncts; // of FocusDisjunct
  char *refusal;     // why the formula cannot be focused on, or NULL
  bool lenient;
};

// Whether the other arguments of a true tuple leave only one node for this position.
static inline bool focus_position_is_determined(const Predicate *predicate, size_t position) {
  if (predicate->arity == 1)
    return predicate_has(predicate, PROPERTY_UNIQUE);
  return predicate->arity == 2 &&
         predicate_has(predicate, position == 1 ? PROPERTY_FUNCTION : PROPERTY_INVFUNCTION);
}
