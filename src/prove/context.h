// All that is known about a point of a run while flattening: the calls in progress, and which
// object or exception each variable of those types holds. Equal contexts share their instructions.
#pragma once

#include "prove/model.h"

// The value of a local (owner: its Function; key: its index) or of a field of an object (owner: the
// Entity; key: Field.slot). What has no binding is null.
typedef struct StaticBinding {
  const void *owner;
  size_t key;
  Entity *entity;
  int64_t exception;
} StaticBinding;

typedef struct Activation {
  const Function *method;
  size_t statement; // the next one; below the top, the call in progress
  size_t site;      // the recursive call that this activation returns to, or NO_INDEX
} Activation;

typedef struct Context {
  GArray *activations; // Activation
  GArray *bindings;    // StaticBinding
  size_t created;      // objects so far
  bool resuming;       // the top activation is at a recursive call that has just ended,
  int64_t thrown;      // with this exception, or 0
} Context;

// `bindings` is copied, and may be NULL.
Context *context_new(GArray *bindings);
Context *context_copy(const Context *context);
void context_free(Context *context);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Context, context_free)

// Equal for equal contexts.
GBytes *context_key(const Context *context);

Activation *context_top(const Context *context);
void context_push(Context *context, const Function *method, size_t site);
// Forgets the bindings of the method's locals too.
void context_pop(Context *context);

StaticBinding bindings_find(const GArray *bindings, const void *owner, size_t key);
void context_bind(Context *context, StaticBinding binding);

// The bindings of the fields of the client's objects and of the objects that those hold.
GArray *context_lasting_bindings(const Context *context);
bool bindings_equal(const GArray *a, const GArray *b);
