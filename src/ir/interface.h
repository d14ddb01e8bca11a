// What a client of a %subtype claim can call, and what role each parameter has.
//
// A front end infers it. The search and the provers read nothing else about how to use the two
// sides.
#pragma once

#include "ir/function.h"

typedef struct Client Client; // see ir/client.h
typedef struct Signature Signature;
typedef struct ObjectClient ObjectClient; // see ir/object_client.h
typedef struct MemberCall MemberCall;

// The two sides of a claim: the reference, and what is to replace it. Arrays of two are indexed by
// Side.
typedef enum Side { SIDE_SUPER, SIDE_SUB } Side;
enum { SIDE_COUNT = 2 };

static inline Side side_other(Side side) {
  return side == SIDE_SUPER ? SIDE_SUB : SIDE_SUPER;
}

// The most values that the client passes in one call.
enum { OPERATION_MAX_ARITY = 16 };

typedef enum ParameterRole {
  PARAMETER_BOOL,
  PARAMETER_INT,
  PARAMETER_DATA,
  PARAMETER_NODE,    // given as its number in the receiver's Pairing
  PARAMETER_OBJECT,  // of the class under test; given as its number among those the client holds
  PARAMETER_FOREIGN, // of another class; each side gets a new one
} ParameterRole;

// The client picks the arguments of Super's constructor; those of Sub's are computed from them.
typedef struct ConstructorMap {
  // One per parameter of Sub's constructor: a function that takes Super's arguments (and a null
  // `this`) and returns this one, or NULL for `?`.
  Function **arguments;
  bool assumed; // no %construct line gave it
  char *text;   // such as "BoundedSet(?) ~ Set()"
} ConstructorMap;

// Two methods, or two constructors, as the client sees them. A method may be in several pairs.
typedef struct Operation {
  const char *name;                   // Super's, if it has one
  const Function *method[SIDE_COUNT]; // Super's is NULL for a new method
  ConstructorMap *constructor;        // NULL for a method
  size_t index;                       // in Interface.methods or Interface.constructors
  size_t arity;                       // a constructor takes Super's arguments, then each `?`
  ParameterRole parameters[OPERATION_MAX_ARITY];
  bool uses_nodes;            // as a parameter or result
  const Signature *signature; // of the free functions that the methods drive, or NULL
  const MemberCall *member;   // of the class that the methods drive, or NULL
  bool is_destructor;         // the client drops the receiver afterwards
  bool is_checkpoint;         // it cuts a call short, and none follows it (same/checkpoint.h)
  bool leaks_alike;   // it is known that Sub loses a node here only if Super does, which excuses it
  bool may_never_end; // the reference need not survive it, as when malloc fails
} Operation;

static inline bool operation_is_new(const Operation *operation) {
  return operation->method[SIDE_SUPER] == NULL;
}

static inline size_t operation_node_count(const Operation *operation) {
  size_t count = 0;
  for (size_t i = 0; i < operation->arity; i++)
    count += operation->parameters[i] == PARAMETER_NODE;
  return count;
}

// Whether this argument is for a `?`.
static inline bool operation_is_free_choice(const Operation *operation, size_t index) {
  return operation->constructor && index >= operation->method[SIDE_SUPER]->parameter_count;
}

// Whether a failed `require` on this side only means that no client makes the call. One in a method
// that a new method calls is the new method's duty to meet.
static inline bool operation_may_refuse(const Operation *operation, Side side, bool in_callee) {
  if (side == SIDE_SUPER)
    return true;
  return operation_is_new(operation)
             ? !in_callee
             : operation->arity > operation->method[SIDE_SUPER]->parameter_count;
}

// The type of an argument. That of an int has only the values that both sides take.
Type operation_parameter_type(const Operation *operation, size_t index);

typedef struct Interface {
  const Record *classes[SIDE_COUNT]; // of the objects that the client holds
  GPtrArray *constructors;           // Operation
  GPtrArray *methods;                // Operation, in Super's order, then the new methods
  Client *client;                    // NULL unless the classes stand for a client of free functions
  ObjectClient *object_client;       // NULL unless they stand for a client of two other classes
  bool shares_globals;               // so it matters that the client may build several objects
  // Both sides are translations of one file, and all that is claimed is that Sub neither faults nor
  // loses a block. Super excuses nothing: in a run it just goes along, and a proof leaves it out.
  bool is_alone;
  bool has_new_methods;
  bool passes_objects; // the client may hold several pairs of objects
  bool ranks_per_call; // each call may have a comparator of its own (CRITERION_RANK)
} Interface;

// Whether its classes only stand for a client, and so have no source.
static inline bool interface_has_client(const Interface *interface) {
  return interface->client || interface->object_client;
}

Interface *interface_new(const Record *super, const Record *sub);
void interface_free(Interface *interface);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Interface, interface_free)

// Adds a pair of methods, or of constructors whose map is all `?`. It has no roles yet.
Operation *interface_add(Interface *interface, const Function *super, const Function *sub);
// Makes Sub's constructor take the arguments that Super's gets.
void constructor_pass_arguments(Operation *constructors, Location location);
// A function for a ConstructorMap, with Super's parameters and no statements yet.
Function *constructor_add_argument(Operation *constructors, size_t index, Location location);
// Gives both drivers of an operation a last parameter, which the client chooses.
void operation_add_parameter(Interface *interface, Operation *operation, const char *name,
                             Type type);
// Drops an operation, and numbers the rest anew.
void interface_remove(Interface *interface, const Operation *operation);

// The constructors, and then the methods. The caller frees the array.
GPtrArray *interface_operations(const Interface *interface);

// Gives each parameter the role that its type has. No arity may exceed OPERATION_MAX_ARITY.
void interface_infer_roles(Interface *interface);

// Whether a parameter or result of this type on this side is an object of the class under test.
bool interface_owns_type(const Interface *interface, Side side, Type type);

// What the call runs on a receiver of exactly this class, or NULL if that has no such method. On
// the side's own class it is the operation's method, which need not be the one in the class's table
// (same/remainder.h). An object that a method returned may be of another class. Even Sub may return
// one of Super's kind, and the client then calls it as it would on Super's side.
const Function *interface_dispatch(const Interface *interface, const Operation *operation,
                                   Side side, const Record *class);

// The first of the sides that a report or a figure shows.
static inline Side interface_first_side(const Interface *interface) {
  return interface->is_alone ? SIDE_SUB : SIDE_SUPER;
}

// Whether some method takes or returns a node.
bool interface_uses_nodes(const Interface *interface);

// Whether some constructor or method has a parameter with this role.
bool interface_takes(const Interface *interface, ParameterRole role);
