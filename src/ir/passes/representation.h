// How the classes of a dynamically typed program are held once it has static types.
#pragma once

#include "ir/passes/class_flow.h"

// Where a variable may have several of these, the first one decides its type. A value of another
// class is *foreign* there, as a dummy string is in a sentinel: the variable then holds
// VALUE_UNSET, which may be copied, and any other use of which is not supported.
typedef enum ClassRepresentation {
  AS_DATUM,  // a box of the client's data: that datum
  AS_NODE,   // a class that may lead to its own kind, or that such a one holds
  AS_NUMBER, // a box of an int: that int, with VALUE_UNSET for null. It has no room for a foreign
             // one.
  AS_OBJECT, // any other, but for these:
  AS_EXCEPTION, // one that is thrown: a constant of its own, and no fields
  AS_FLAG,      // a box that holds nothing: true
  AS_NOTHING,   // a global, whose fields become the client's; or there is no class at all
} ClassRepresentation;

typedef struct ClassLayout {
  ClassRepresentation representation;
  Record *record;       // of a node or an object; the client's for a global
  int64_t exception;    // its constant
  const Field **fields; // by the old slot; NULL for one that is never read or always null
} ClassLayout;

typedef struct Layouts {
  const ClassFlow *flow;
  ClassLayout *classes; // by number
  const Record *object; // the base of all objects
} Layouts;

// Adds the new records and fields to the program, and gives the client's classes their new fields.
Layouts *layouts_new(Program *program, const Interface *interface, const ClassFlow *flow);
void layouts_free(Layouts *layouts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layouts, layouts_free)

ClassRepresentation class_representation(const ClassFlow *flow, size_t class);

// The class that decides the type; MAX_MEMBERS if there is none.
size_t layouts_main_class(const Layouts *layouts, ClassSet set);
ClassRepresentation layouts_representation(const Layouts *layouts, ClassSet set);
bool layouts_is_foreign(const Layouts *layouts, ClassSet set, size_t class);

// What becomes of a type, where its values are those of the set. With AS_NOTHING it is TYPE_VOID.
Type layouts_type(const Layouts *layouts, Type declared, ClassSet set);
