// Copies the classes of one version of a unit into a slice, each when it is first needed.
#pragma once

#include "apps/preserve/unit.h"

typedef struct Copier {
  const ReachableClasses *inside; // of the unit
  const Record *unit;
  Program *program;
  GHashTable *copies;      // Record, Record, Field or Function -> its copy
  GPtrArray *node_classes; // Record: those that become structs
  Obstacle *obstacle;
} Copier;

// The set of reachable classes must outlive it.
Copier *copier_new(const ReachableClasses *inside, const Record *unit, Program *program,
                   Obstacle *obstacle);
void copier_free(Copier *copier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Copier, copier_free)

// Whether the unit itself, or an object that it creates, fits this type. Other objects are data.
bool copier_is_internal(const Copier *copier, const Record *type);
// The one class of those objects, or NULL if there are none or several.
const Record *copier_only_class(const Copier *copier, const Record *type);
// Whether each of them is of a subclass of `base`.
bool copier_all_extend(const Copier *copier, const Record *type, const Record *base);
bool copier_makes_node(const Copier *copier, const Record *class);

// A class that becomes a struct hands its members to the unit's class, which this then gives.
Record *copier_class(Copier *copier, const Record *class);
// The copy of a node or a class, as it is allocated.
const Record *copier_record(Copier *copier, const Record *record);
const Field *copier_field(Copier *copier, const Field *field);
Type copier_type(Copier *copier, Type type, Location use);

// The signature and the locals. Every copy is private.
Function *copier_method(Copier *copier, const Function *method);

// A new field of the unit's class.
const Field *copier_add_field(Copier *copier, const char *name, Type type, Location location);

// Gives the copies of the set of reachable classes's methods their statements. The others never
// run.
void copier_fill_methods(Copier *copier);

// Whether a copied statement is a call of an object from outside, or a free choice. Such a call
// keeps the callee of the original program.
static inline bool statement_calls_out(const Statement *statement) {
  return statement->kind == STATEMENT_CHOOSE ||
         (statement->kind == STATEMENT_CALL && statement->left.type.kind == TYPE_DATA);
}

// A statement that always faults.
Statement statement_failure(Location location);
