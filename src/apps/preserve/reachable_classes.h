// Which classes some code may create, and which methods it may run (Bacon and Sweeney's rapid type
// analysis): a call may go to any created object that fits the type of its receiver.
#pragma once

#include "apps/preserve/revision.h"

// The objects that `new written` creates in some version.
typedef struct CreatedClass {
  const Record *written;
  const Record *class;
} CreatedClass;

typedef struct ReachableClasses {
  const Revision *revision;
  Version version;
  GArray *instances;  // CreatedClass
  GPtrArray *methods; // Function
  GHashTable *known;  // the same, as a set
} ReachableClasses;

ReachableClasses *reachable_classes_new(const Revision *revision, Version version);
void reachable_classes_free(ReachableClasses *reachable);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReachableClasses, reachable_classes_free)

void reachable_classes_add_instance(ReachableClasses *reachable, CreatedClass instance);
void reachable_classes_add_method(ReachableClasses *reachable, const Function *method);

// Adds all that the methods may create and call. It does not enter the methods of an instance that
// passes `is_closed`, unless that is NULL.
typedef bool InstanceTest(const Revision *revision, CreatedClass instance);
void reachable_classes_complete(ReachableClasses *reachable, InstanceTest *is_closed);

// The complete set of reachable classes of the version after.
ReachableClasses *reachable_classes_of_program(const Revision *revision, InstanceTest *is_closed);

// Whether it is a call that none of the instances can receive.
bool reachable_classes_call_leaves(const ReachableClasses *reachable, const Statement *statement);

// Whether a variable of this type may hold the instance.
bool instance_fits(CreatedClass instance, const Record *type);

// Whether the instance may be the receiver of this call in `caller`.
bool reachable_classes_may_receive(const ReachableClasses *reachable, CreatedClass instance,
                                   const Function *caller, const Statement *call);

// Whether it is the call of a constructor that follows a `new`.
static inline bool statement_constructs(const Statement *call) {
  return call->callee->is_constructor && call->left.local != 0;
}
