// What inline.c and inline_recursion.c share.
//
// The inliner walks a function as the interpreter would, but knows only the calls in progress. It
// writes each statement once for each such stack. No function is on the stack twice, so each needs
// just one set of locals.
#pragma once

#include "ir/builder.h"
#include "ir/liveness.h"
#include "ir/passes/inline.h"
#include "ir/passes/worklist.h"

typedef struct Activation {
  const Function *function;
  const Record *class; // of the receiver, or NULL if it is not known
  size_t statement;    // the next one; below the top, the call in progress
  size_t site;         // the recursive call that this activation returns to, or NO_INDEX
} Activation;

typedef GArray CallStack; // Activation

// What the top activation is about to do. For the last two it stands at a recursive call that has
// just ended, and its locals are still to be restored.
typedef enum ActivationPhase {
  ACTIVATION_RUNS,
  ACTIVATION_GETS_RESULT,
  ACTIVATION_GETS_EXCEPTION,
} ActivationPhase;

// The locals that stand for those of one function. The temporaries are for its recursion.
typedef struct InlinedFrame {
  size_t *locals; // NO_INDEX until first used
  Liveness *liveness;
  Operand top;
  Operand result;
  Operand changed;
} InlinedFrame;

typedef struct Inliner {
  Builder builder;
  const InlinePolicy *policy;
  StateWorklist *worklist; // of an ActivationPhase and a CallStack
  GHashTable *frames;      // Function -> InlinedFrame
  Operand exception;       // the one on its way out of a call
} Inliner;

// How a call has ended: with a result, which may be of TYPE_VOID, or with an exception.
typedef struct Completed {
  Operand value;
  bool throws;
} Completed;

static inline Activation *call_stack_at(const CallStack *stack, guint depth) {
  return &g_array_index(stack, Activation, depth);
}

static inline Activation *call_stack_top(const CallStack *stack) {
  return call_stack_at(stack, stack->len - 1);
}

static inline const Statement *activation_statement(const Activation *activation) {
  return &activation->function->statements[activation->statement];
}

// ---- inline.c. A function that takes a stack that is not const may change it, and writes code
// that does not lead on.

InlinedFrame *inliner_frame(Inliner *inliner, const Function *function);
Operand inliner_operand(Inliner *inliner, const Function *function, Operand operand);

// Starts `callee` with the arguments of the call at the top, in place of the activations from
// `depth` on.
void inliner_enter(Inliner *inliner, CallStack *stack, guint depth, Activation callee);
// Goes on after the statement at the top, a call or a throw, has completed.
void inliner_complete(Inliner *inliner, CallStack *stack, Completed completed);
// Pops the top activation, and completes its caller's call.
void inliner_leave(Inliner *inliner, CallStack *stack, Completed completed);

// ---- inline_recursion.c

// The call at the top runs a function that is in progress at `depth`.
void recursion_call(Inliner *inliner, CallStack *stack, guint depth, Activation callee);
// Ends the top activation, which has a site.
void recursion_leave(Inliner *inliner, CallStack *stack, Completed completed);
void recursion_resume(Inliner *inliner, CallStack *stack, ActivationPhase phase);
// Comes before a pointer field of the node is read or written, or the node is freed.
void recursion_check_access(Inliner *inliner, const CallStack *stack, Operand node);
