// Copies the classes of one version of a unit into an excerpt, each when it is first needed.
#pragma once

#include "preserve/unit.h"

typedef struct Copier {
  const Census *inside; // of the unit
  const Class *unit;
  Program *program;
  GHashTable *copies;      // Class, Struct, Field or Method -> its copy
  GPtrArray *node_classes; // Class: those that become structs
  Obstacle *obstacle;
} Copier;

// The census must outlive it.
Copier *copier_new(const Census *inside, const Class *unit, Program *program, Obstacle *obstacle);
void copier_free(Copier *copier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Copier, copier_free)

// Whether the unit itself, or an object that it creates, fits this type. Other objects are data.
bool copier_is_internal(const Copier *copier, const Class *type);
// The one class of those objects, or NULL if there are none or several.
const Class *copier_only_class(const Copier *copier, const Class *type);
// Whether each of them is of a subclass of `base`.
bool copier_all_extend(const Copier *copier, const Class *type, const Class *base);
bool copier_makes_node(const Copier *copier, const Class *class);

// A class that becomes a struct hands its members to the unit's class, which this then gives.
Class *copier_class(Copier *copier, const Class *class);
const Field *copier_field(Copier *copier, const Field *field);
Type copier_type(Copier *copier, Type type, Location use);

// The signature and the locals. Every copy is private.
Method *copier_method(Copier *copier, const Method *method);

// A new field of the unit's class.
const Field *copier_add_field(Copier *copier, const char *name, Type type, Location location);

// Gives the copies of the census's methods their statements. The others never run.
void copier_fill_methods(Copier *copier);

// Whether a copied statement is a call of an object from outside, or a free choice. Such a call
// keeps the callee of the original program.
static inline bool statement_calls_out(const Statement *statement) {
  return statement->kind == STATEMENT_CHOOSE ||
         (statement->kind == STATEMENT_CALL && statement->left.type.kind == TYPE_DATA);
}

// A statement that always faults.
Statement statement_failure(Location location);
