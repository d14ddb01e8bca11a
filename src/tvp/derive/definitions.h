// The instrumentation predicates of a vocabulary, indexed for differencing.
#pragma once

#include "logic/formula.h"

typedef struct Definition {
  const Predicate *predicate;
  GArray *mentions; // of size_t: the predicates that its definition reads
  bool circular;    // it reads itself, perhaps by way of others
} Definition;

typedef struct Definitions {
  Vocabulary *vocabulary;
  GArray *in_order;   // of Definition, each after those that it mentions
  GPtrArray *by_name; // of const Predicate, by arity and then by name
} Definitions;

Definitions *definitions_new(Vocabulary *vocabulary);
void definitions_free(Definitions *definitions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Definitions, definitions_free)

// An atom that stores the value of the formula, or else the formula. Tries each predicate on its
// own parameters, and on `arguments`.
const Formula *definitions_look_up(const Definitions *definitions, const Formula *formula,
                                   const Variable *arguments, size_t count);

// A copy of the predicate whose definition uses no variable, free or bound, that is free in
// `other`, which may be NULL. The caller frees the `parameters` of the copy, and nothing else.
Predicate definition_apart_from(Vocabulary *vocabulary, const Predicate *predicate,
                                const Formula *other);
