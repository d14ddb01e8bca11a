// The calls that a client can make next, with arguments from a finite set of values.
#pragma once

#include "run/pair.h"

typedef struct Domain {
  size_t data_values; // d1 to this
  GArray *ints;       // Value
  size_t method_ints; // methods get only this many of them; constructors get all
  size_t objects;     // how many the client builds at most, if it can pass them
} Domain;

// The ints are those from -1 to 3, then up to `more_ints` at and beside the program's constants.
// A parameter gets those that its type has.
Domain *domain_new(const SubtypeProblem *problem, size_t data_values, size_t more_ints);
void domain_free(Domain *domain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Domain, domain_free)

// Gives the constructors more ints, for when they refuse all the small ones.
void domain_widen_constructors(Domain *domain, const SubtypeProblem *problem);

// How many nodes or objects the client can pass as this argument; 1 for a new object.
size_t domain_count_references(Pair *pair, const Call *call, size_t index);

// Appends every call of these operations to `calls`. Returns false if there were too many to list.
bool domain_list_calls(const Domain *domain, Pair *pair, const GPtrArray *operations,
                       GArray *calls);

// The same for these methods and, where the client may build an object, the constructors.
bool domain_list_next(const Domain *domain, Pair *pair, const GPtrArray *methods, GArray *calls);
