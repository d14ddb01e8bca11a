// How a client uses a structure through free functions, as in C.
//
// From this description, client_build writes a class for each side. Its one field is the variable
// that the client holds, and each method is a *driver*: it makes one call as the client would, and
// returns all that the client can see of it. So the search and the provers compare two classes,
// whatever the calling style.
#pragma once

#include "ir/claim.h"
#include "ir/client_input.h"
#include "ir/client_values.h"

// What the client's variable holds.
typedef enum Holding {
  HOLDING_NOTHING, // the structure is in global variables
  HOLDING_HANDLE,  // a pointer that a constructor returns
  HOLDING_HEAD,    // a pointer to the first node, which may be null
  HOLDING_STRUCT,  // a struct, which is passed by its address
} Holding;

// What the client passes for a parameter.
typedef enum Passing {
  PASSING_VALUE,     // any int, bool or item
  PASSING_STRUCTURE, // the handle, the head or the address of the struct
  PASSING_HOLDER,    // the address of the handle or the head
  // The same two for a second structure, which is the variable of another of the client's objects.
  PASSING_OTHER,
  PASSING_OTHER_HOLDER,
  PASSING_NODE, // a node that is in the structure, and that the client was given or can walk to
  PASSING_CALLBACK,
  PASSING_PREDICATE, // a callback, and the client chooses what it accepts
  PASSING_STRING,    // the address of any word
  PASSING_BUFFER,    // the address of unset characters, which are a further result
  PASSING_NULL,
  PASSING_NULL_HOLDER, // the address of a handle that is null
  PASSING_OUT,         // the address of an unset variable, which is a further result
  PASSING_IN_OUT,      // the same, but the variable starts with any value
} Passing;

// What the client does with a result.
typedef enum Returning {
  RETURNING_NOTHING,
  RETURNING_VALUE,     // it looks at it
  RETURNING_STRING,    // it reads the characters
  RETURNING_STRUCTURE, // it assigns it to its variable
  RETURNING_SAME,      // it tests whether that is the structure which it has passed, or else null
  RETURNING_NEW,       // it assigns it to a new variable
  RETURNING_NODE,      // it compares it with null and with the nodes that it has, and keeps it
} Returning;

typedef enum SignatureKind {
  SIGNATURE_METHOD,
  SIGNATURE_CONSTRUCTOR,
  SIGNATURE_DESTRUCTOR
} SignatureKind;

// One way to call a function.
struct Signature {
  SignatureKind kind;
  const Function *function[SIDE_COUNT]; // NULL where a structure starts zeroed, without a call
  Passing passing[OPERATION_MAX_ARITY];
  bool takes_seed; // the replacement may call rand(); client_build finds it out
  InputList input; // chosen after the arguments; client_build finds it out
  ArgumentDetail details[OPERATION_MAX_ARITY];
  Returning returning;
  bool frees_result;
  bool clears_handle;     // a destructor that gets its address must leave it null
  bool fails_allocations; // see ir/failing_allocations.h
  bool may_alias;         // the second structure may be the first
  // The call uses up the second structure. Its variable then gets null, or a handle from this.
  bool consumes_other;
  const Function *renew[SIDE_COUNT];
  const char *obstacle; // why the call is not supported, or NULL
};

struct Client {
  Holding holding;
  const char *variable;              // its name
  Type type[SIDE_COUNT];             // the pointer that PASSING_STRUCTURE passes
  Type node[SIDE_COUNT];             // of the nodes that are passed or returned, or TYPE_VOID
  const Function *start[SIDE_COUNT]; // gives the globals their initial values
  GArray *signatures;                // Signature; at least one is of a constructor
  GPtrArray *callbacks;              // Callback
  Signature left_out;                // see client_add_obstacle
  const char *left_out_name;
  int64_t no_structure; // the exception with which a constructor that returned null ends
  bool malloc_fails;    // some signatures may have `fails_allocations`
  bool shares_globals;  // the structures of one side can affect each other
  bool uses_results;    // it reads each node that it gets, since no reference shows which are live
};

void client_free(Client *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Client, client_free)

// Adds the two classes to the program, and returns their interface, which takes the client.
Interface *client_build(Program *program, Client *client, const Location files[SIDE_COUNT]);

// Adds an operation that stands for something other than a call, such as reading memory directly,
// and that is not supported. The search goes on without it, and nothing is proved. At most once.
void client_add_obstacle(Program *program, Interface *interface, const char *name,
                         const char *obstacle, Location location);

// The variable of a class that client_build has written.
const Field *client_variable(const Record *class);

static inline size_t signature_arity(const Signature *signature) {
  const Function *function = signature->function[SIDE_SUPER];
  return function && !signature->obstacle ? function->parameter_count : 0;
}

static inline bool operation_takes_seed(const Operation *operation) {
  return operation->signature && operation->signature->takes_seed;
}

// The seed is chosen between the arguments and the input.
static inline size_t operation_seed_index(const Operation *operation) {
  return operation->arity - operation->signature->input.count - 1;
}

// Whether it stands for a call of rand().
static inline bool statement_draws(const Statement *statement) {
  return statement->kind == STATEMENT_CHOOSE && statement->reads == READ_NONE;
}

static inline bool passing_is_other(Passing passing) {
  return passing == PASSING_OTHER || passing == PASSING_OTHER_HOLDER;
}

static inline bool passing_is_callback(Passing passing) {
  return passing == PASSING_CALLBACK || passing == PASSING_PREDICATE;
}

static inline bool passing_is_out(Passing passing) {
  return passing == PASSING_OUT || passing == PASSING_IN_OUT;
}

// The type of the variable that an out-parameter points to.
static inline Type pointee_of(Type pointer) {
  return ((const Field *)pointer.record->fields->pdata[0])->type;
}

// The client does not use a struct whose initializer has failed.
static inline bool signature_is_last(const Client *client, const Signature *signature) {
  return signature->kind == SIGNATURE_DESTRUCTOR ||
         (signature->kind == SIGNATURE_CONSTRUCTOR && signature->fails_allocations &&
          client->holding == HOLDING_STRUCT);
}

// Whether the client chooses the argument, which is then a parameter of the driver.
static inline bool passing_is_chosen(Passing passing) {
  return passing == PASSING_VALUE || passing == PASSING_IN_OUT || passing == PASSING_NODE ||
         passing == PASSING_PREDICATE || passing == PASSING_STRING || passing_is_other(passing);
}

// Appends a call as the client would write it, such as "head = insert(head, 3)". `holder` numbers
// the client's variables from 0. Without `arguments`, the parameters' names stand in for them.
void signature_format(const Client *client, const Signature *signature, size_t holder,
                      const int64_t *arguments, GString *out);
