// What the client of free functions passes beside ints, nodes and structures: its callbacks, its
// strings and its buffers. Its *items*, which C passes as `void *`, are plain data.
#pragma once

#include "ir/builder.h"
#include "ir/interface.h"
#include "ir/program.h"

typedef enum CallbackKind {
  CALLBACK_COMPARATOR, // a total preorder; only the sign of its result is known
  CALLBACK_EQUALITY,   // nonzero for the ties of that order
  CALLBACK_PREDICATE,  // another one in each call
  CALLBACK_VISITOR,    // it prints its arguments; a result is that of a predicate
  CALLBACK_DESTRUCTOR, // the order of its calls does not matter
} CallbackKind;

enum { CALLBACK_MAX_ARITY = 4 };

typedef struct Callback {
  CallbackKind kind;
  const char *name;
  Type result;
  Type parameters[CALLBACK_MAX_ARITY]; // an item, an int, a bool, or the address of a string
  size_t arity;
  int64_t address; // see Function.address
  bool is_kept;    // by the reference, beyond the call
  // client_values_declare adds these.
  const Function *function[SIDE_COUNT];
  const Global *context[SIDE_COUNT]; // what it expects as its last argument, or NULL
  const Global *sample[SIDE_COUNT];  // a predicate accepts the items that are like this one
} Callback;

// Whether the client chooses anew, in each call, what the callback accepts.
static inline bool callback_has_sample(const Callback *callback) {
  return callback->kind == CALLBACK_PREDICATE ||
         (callback->kind == CALLBACK_VISITOR && callback->result.kind != TYPE_VOID);
}

// Whether its last argument is a context that is not observed, and so must be checked.
static inline bool callback_has_context(const Callback *callback) {
  return callback->kind < CALLBACK_VISITOR &&
         callback->arity > (callback->kind == CALLBACK_PREDICATE ? 1U : 2U);
}

// Such as "a comparator".
const char *callback_describe(const Callback *callback);

// What Passing does not tell of an argument.
typedef struct ArgumentDetail {
  const Callback *callback;
  // Of a string: STORAGE_STACK if it lasts for the call, STORAGE_STATIC if for ever, and
  // STORAGE_MALLOC if the client gives it away.
  Storage storage;
  size_t partner;   // the parameter, from 1, that is a buffer's size or a callback's context; or 0
  bool may_be_null; // of a callback: the reference tests for that, in whichever function
} ArgumentDetail;

static const Type CLIENT_ITEM = {.kind = TYPE_DATA};
// A string as a value: its characters, and not their address.
static const Type CLIENT_STRING = {.kind = TYPE_DATA, .is_string = true};

// The size of a buffer that is passed without one, and the greatest that a run tries.
enum { BUFFER_ROOM = 1024 };
// The text of the STATEMENT_UNSUPPORTED for a larger one.
extern const char BUFFER_TOO_LARGE[];
// The same, for a factor of calloc.
extern const char ALLOCATION_TOO_LARGE[];

// Writes the functions of the callbacks.
void client_values_declare(Program *program, const Client *client, Side side, Location location);

// Turns what the driver has chosen for each argument into what it passes.
void client_values_pass(Builder *builder, const Signature *signature, Side side,
                        Operand *arguments);
// The characters of a string that the function has returned. The client may have to free it.
Operand client_values_read_result(Builder *builder, const Signature *signature, Operand string);
// Whether the function has written to the buffer, and what that holds.
void client_values_read_buffer(Builder *builder, Operand buffer, Operand results[2]);
// Ends the lives of the arguments that last for one call.
void client_values_release(Builder *builder, const Signature *signature, Side side,
                           const Operand *arguments);
