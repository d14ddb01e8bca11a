// Random clients: sequences of calls on objects of one class.
#pragma once

#include "apps/adapt/task.h"

// An object is given as a number, modulo how many the client holds. For an object of another
// class, the number decides the arguments of its constructor.
typedef struct ScriptCall {
  size_t method; // its index in the list that the script was made for
  size_t receiver;
  Value arguments[ADAPT_MAX_PARAMETERS];
} ScriptCall;

// Scripts, each a GArray of ScriptCall. `methods` are those of one class, constructors first.
GPtrArray *scripts_new(const AdaptTask *task, GPtrArray *methods, size_t count);

// A heap, and the objects of one class that a client holds in it.
typedef struct ScriptClient {
  const Record *class;
  Heap *heap;
  GArray *objects; // Value
} ScriptClient;

ScriptClient client_new(const Record *class);
void client_clear(ScriptClient *client);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScriptClient, client_clear)

// The receiver and the arguments, where a parameter of class `own` takes one of the client's
// objects. False if the client cannot make the call.
bool client_bind(AdaptTask *task, ScriptClient *client, const Record *own, const Function *method,
                 const ScriptCall *call, Value *values);

// An object in some state.
typedef struct SampleState {
  Heap *heap;
  Value object;
} SampleState;

// States (SampleState) that random clients bring an object of the class to.
GArray *sample_states_new(AdaptTask *task, const Record *class, size_t count);
