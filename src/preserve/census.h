// Which classes some code may create, and which methods it may run (Bacon and Sweeney's rapid type
// analysis): a call may go to any created object that fits the type of its receiver.
#pragma once

#include "preserve/revision.h"

// The objects that `new written` creates in some version.
typedef struct Instance {
  const Class *written;
  const Class *class;
} Instance;

typedef struct Census {
  const Revision *revision;
  Version version;
  GArray *instances;  // Instance
  GPtrArray *methods; // Method
  GHashTable *known;  // the same, as a set
} Census;

Census *census_new(const Revision *revision, Version version);
void census_free(Census *census);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Census, census_free)

void census_add_instance(Census *census, Instance instance);
void census_add_method(Census *census, const Method *method);

// Adds all that the methods may create and call. It does not enter the methods of an instance that
// passes `is_closed`, unless that is NULL.
typedef bool InstanceTest(const Revision *revision, Instance instance);
void census_complete(Census *census, InstanceTest *is_closed);

// The complete census of the version after.
Census *census_of_program(const Revision *revision, InstanceTest *is_closed);

// Whether it is a call that none of the instances can receive.
bool census_call_leaves(const Census *census, const Statement *statement);

// Whether a variable of this type may hold the instance.
bool instance_fits(Instance instance, const Class *type);

// Whether the instance may be the receiver of this call in `caller`.
bool census_may_receive(const Census *census, Instance instance, const Method *caller,
                        const Statement *call);

// Whether it is the call of a constructor that follows a `new`.
static inline bool statement_constructs(const Statement *call) {
  return call->callee->is_constructor && call->left.local != 0;
}
