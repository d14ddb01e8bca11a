// The inliner. A call becomes the callee's statements, a caught exception becomes a jump, and a
// recursion becomes a loop (inline_recursion.c says how).
#pragma once

#include "ir/claim.h"

typedef struct InlinePolicy {
  const GPtrArray *classes; // Record: all that a receiver may have
  // Whether to inline this call. NULL: every call.
  bool (*wants)(void *context, const Statement *call);
  void *context;
  // The program, if its nodes may get ghost fields. If NULL, only a tail call may be recursive.
  Program *program;
} InlinePolicy;

// A new function with the signature and the behaviour of `function`, for the caller to free. It
// never assigns a parameter, and assigns every other local before reading it. `class` is the exact
// class of the receiver, or NULL if that is not known.
Function *function_inline(const Function *function, const Record *class,
                          const InlinePolicy *policy);

// For InlinePolicy.classes: those that the program creates, and those that the client may create to
// pass them in. The caller frees the array.
GPtrArray *claim_receiver_classes(const Program *program, const SubtypeClaim *claim);

// The pass: gives each operation and each %relation functions of its own, which make no calls.
void inline_entries(Program *program, SubtypeClaim *claim);
