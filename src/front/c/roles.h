// What the user has said of the interface with --role, where it would otherwise be inferred.
//
// A role replaces a guess, and never what the types demand. So the inference asks for a role only
// where it would fit, and one that it has never asked for is an error.
#pragma once

#include "base/diagnostics.h"
#include "ir/program.h"

// The roles on each line answer one question, and so exclude each other.
// clang-format off
typedef enum Role {
  ROLE_NONE,
  // Of a struct
  ROLE_HANDLE, ROLE_STRUCT, ROLE_HEAD,
  ROLE_SHOWN, ROLE_HIDDEN,
  // Of a function
  ROLE_CONSTRUCTOR, ROLE_DESTRUCTOR, ROLE_METHOD,
  // Of a result
  ROLE_ASSIGNED, ROLE_NEW, ROLE_IGNORED, ROLE_COMPARED,
  ROLE_OWNED, ROLE_BORROWED,
  // Of a parameter
  ROLE_NODE, ROLE_STRUCTURE,
  ROLE_CONSUMED, ROLE_RETAINED,
  ROLE_ALIASED, ROLE_DISTINCT,
  ROLE_NULLABLE, ROLE_NONNULL,
  ROLE_OUT, ROLE_IN_OUT, ROLE_BUFFER, ROLE_GIVEN, ROLE_LENT, ROLE_KEPT,
  ROLE_COMPARATOR, ROLE_EQUALITY, ROLE_PREDICATE, ROLE_VISITOR, ROLE_RELEASER,
  ROLE_SIZE, ROLE_CONTEXT, ROLE_VALUE,
  ROLE_COUNT
} Role;
// clang-format on

// What has a role.
typedef struct RoleBearer {
  const char *name;   // of a struct or a function
  const char *member; // the name of a parameter, or "return", or NULL
} RoleBearer;

static inline RoleBearer of_struct(const Record *record) {
  return (RoleBearer){record->name, NULL};
}

static inline RoleBearer of_function(const Function *function) {
  return (RoleBearer){function->name, NULL};
}

static inline RoleBearer of_result(const Function *function) {
  return (RoleBearer){function->name, "return"};
}

// Parameters are numbered as locals, from 1.
static inline RoleBearer of_parameter(const Function *function, size_t parameter) {
  const char *name = function->locals[parameter].name;
  return (RoleBearer){function->name, name ? name : ""};
}

typedef struct Roles Roles;

// `texts` has the values of --role, and is NULL or ends with NULL. A wrong one is reported and left
// out.
Roles *roles_read(const char *const *texts, Diagnostics *diagnostics);
void roles_free(Roles *roles);

// Whether the bearer has the role: as the user has said, or else as guessed. The caller must act on
// the answer.
bool roles_decide(Roles *roles, RoleBearer bearer, Role role, bool guess);
// What the user has said instead of this role, or that itself, or ROLE_NONE. It binds to nothing.
Role roles_peek(const Roles *roles, RoleBearer bearer, Role role);

// Reports each role that has decided nothing. `functions` are those of the interface.
void roles_report_unused(const Roles *roles, const GPtrArray *functions, Diagnostics *diagnostics);
