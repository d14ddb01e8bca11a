// The outline of an object: the objects that it holds and their links, without their values.
#pragma once

#include "ir/claim.h"
#include "smt/integer/walk.h"

// Objects are numbered from 1 in breadth-first order, and so are their int, bool and data fields,
// from 0. Outlines are interned, so == compares them.
typedef struct ObjectGraph {
  GPtrArray *classes; // Record, by object
  GArray *links;      // size_t: for each field that holds an object, its number or 0
  GPtrArray *fields;  // Field, by value
  GPtrArray *names;   // by value: a path such as "rect.x", or NULL if no relation can name it
  GPtrArray *nulls;   // for each link that has a name, a test such as "rect != null"
} ObjectGraph;

typedef struct Outlines Outlines;

Outlines *outlines_new(const Program *program, const SubtypeClaim *claim, Quantities *pool);
void outlines_free(Outlines *outlines);

// Whether nobody can tell an object of this class from a copy: no field changes after its
// constructor, and no code compares two references to it. Such an object may be shared freely.
bool outlines_is_plain_value(const Outlines *outlines, const Record *class);

// The outline of an object, with its values (Quantity) appended to `values`. `taken` holds the
// objects of other outlines, and receives this one's. NULL, with a reason, if they overlap or the
// outline is too large.
const ObjectGraph *outlines_capture(Outlines *outlines, Depot depot, const Quantity *object,
                                    GHashTable *taken, GPtrArray *values, const char **why);

// A variable of the group for each value.
GPtrArray *outline_variables(const ObjectGraph *outline, Quantities *pool, size_t group);

// Adds such objects to the depot, and returns the first.
const Quantity *outline_build(const ObjectGraph *outline, Quantities *pool, const GPtrArray *values,
                              Depot depot);
