// The predicates of an analysis. A predicate is known by its index, in order of declaration.
//
// A vocabulary also owns every formula written over it. It must outlive its structures, and it
// cannot grow once the first of them exists.
#pragma once

#include "base/source.h"
#include "logic/kleene.h"

typedef struct Vocabulary Vocabulary;
typedef struct Formula Formula;

// A logical variable is its name. The number says nothing else: never sort by it.
typedef GQuark Variable;

// Every vocabulary starts with these.
enum {
  PREDICATE_SM,       // sm(v): 1/2 on a summary node, otherwise 0
  PREDICATE_AC,       // ac(v), also spelled inac: 1 if the node exists, 1/2 if it may not
  PREDICATE_IS_NEW,   // isNew(v): made by %new or %clone during this update
  PREDICATE_INSTANCE, // instance(new, old): where such a node came from
  PREDICATE_READY,    // the last four are TVLA's, for threads and procedures; normally 0
  PREDICATE_IS_THREAD,
  PREDICATE_OUTSIDE,
  PREDICATE_RUNNABLE,
  BUILT_IN_PREDICATES,
};

#define NO_PREDICATE SIZE_MAX

typedef enum Property {
  PROPERTY_ABSTRACTION = 1 << 0, // ignored above arity 1
  PROPERTY_UNIQUE = 1 << 1,
  PROPERTY_FUNCTION = 1 << 2,
  PROPERTY_INVFUNCTION = 1 << 3,
  PROPERTY_REFLEXIVE = 1 << 4,
  PROPERTY_ANTIREFLEXIVE = 1 << 5,
  PROPERTY_SYMMETRIC = 1 << 6,
  PROPERTY_ANTISYMMETRIC = 1 << 7,
  PROPERTY_TRANSITIVE = 1 << 8,
  PROPERTY_ACYCLIC = 1 << 9,
  PROPERTY_POINTER = 1 << 10, // for drawing only
  PROPERTY_BOX = 1 << 11,     // for drawing only
} Property;

typedef struct Predicate {
  size_t index;
  char *name;
  size_t arity;
  Location location;
  unsigned properties;         // a set of Property; PROPERTY_ABSTRACTION at first if arity < 2
  size_t unique_per_component; // q of uniquePerCC(q), or NO_PREDICATE
  bool shown[3];               // by Kleene value, whether figures draw it; at first 1/2 and 1
  const Formula *definition;   // NULL for a core predicate
  Variable *parameters;        // the `arity` free variables of the definition
} Predicate;

// Holds the built-in predicates.
Vocabulary *vocabulary_new(void);
void vocabulary_free(Vocabulary *vocabulary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Vocabulary, vocabulary_free)

// Declares a core predicate, whose properties the caller may then set. NULL if the name is taken.
Predicate *vocabulary_add(Vocabulary *vocabulary, const char *name, size_t arity,
                          Location location);

// Makes it an instrumentation predicate. The parameters are copied.
void predicate_define(Predicate *predicate, const Variable *parameters, const Formula *definition);

size_t vocabulary_count(const Vocabulary *vocabulary);
const Predicate *vocabulary_at(const Vocabulary *vocabulary, size_t index);

// The index, or NO_PREDICATE.
size_t vocabulary_find(const Vocabulary *vocabulary, const char *name);

// A vocabulary with ints also owns what numeric/numbers.h keeps about them; otherwise that is NULL.
typedef struct NumericDomain NumericDomain;
NumericDomain *vocabulary_domain(const Vocabulary *vocabulary);
void vocabulary_set_domain(Vocabulary *vocabulary, NumericDomain *domain,
                           void (*free_domain)(NumericDomain *domain));

static inline bool predicate_has(const Predicate *predicate, Property property) {
  return (predicate->properties & property) != 0;
}

static inline bool predicate_is_abstraction(const Predicate *predicate) {
  return predicate->arity < 2 && predicate_has(predicate, PROPERTY_ABSTRACTION);
}
