// Lowers checked syntax to simple statements.
//
// Each statement and temporary costs a prover dearly, so values go straight to where they are
// wanted, conditions become branches, and constants are folded.
#pragma once

#include "front/paired/front.h"
#include "ir/graph.h"

// The ways to leave a statement other than by its end.
typedef enum Exit { EXIT_BREAK, EXIT_CONTINUE, EXIT_RETURN, EXIT_THROW } Exit;
enum { EXIT_COUNT = 4 };

// An enclosing statement that intercepts some exits: a loop, a `try` or a `synchronized`.
typedef struct Enclosure {
  struct Enclosure *outer;
  struct {
    bool intercepted;
    bool taken;
    JumpTarget mark;
    size_t carrier; // the local that holds the result or exception meanwhile, or NO_INDEX
  } exits[EXIT_COUNT];
} Enclosure;

typedef struct BodyLowering {
  Front *front;
  Function *method;
  Graph *graph;
  Enclosure *enclosure;       // the innermost, or NULL
  const JumpTarget *unfolded; // a branch on constants stays if it leads here; or NULL
} BodyLowering;

// Where a value is wanted.
typedef struct Destination {
  enum { TO_LOCAL, TO_FIELD, TO_CALLER } kind;
  Location location;
  size_t local;       // TO_LOCAL
  bool fresh;         // TO_LOCAL: nothing can read it before the whole value is there
  Operand holder;     // TO_FIELD
  const Field *field; // TO_FIELD
  Operand index;      // TO_FIELD, if the holder is an array
} Destination;

size_t lower_temporary(BodyLowering *lowering, Type type);
void lower_copy(BodyLowering *lowering, size_t target, Operand value, Location location);

Operand lower_value(BodyLowering *lowering, const Expr *expr);
void lower_to(BodyLowering *lowering, const Expr *expr, Destination destination);
void lower_effect(BodyLowering *lowering, const Expr *expr);
void lower_condition(BodyLowering *lowering, const Expr *expr, JumpTarget if_true,
                     JumpTarget if_false);
void lower_branch(BodyLowering *lowering, Operand left, Operator op, Operand right,
                  JumpTarget if_true, JumpTarget if_false, Location location);
// Calls a constructor of the base class on `this`. `call` is NULL for the implicit super().
void lower_super_call(BodyLowering *lowering, const Function *constructor, const Expr *call);

// Leaves by a break, continue, return or throw. `value` is the result or the exception.
void lower_exit(BodyLowering *lowering, Exit exit, Operand value, Location location);
// Sends the exceptions of a call or throw to the innermost handler.
void lower_attach_handler(BodyLowering *lowering, Statement *statement);

void lower_bodies(Front *front, const ClassDefinition *definition);
// Checks an expression of a claim against the method's result type, and makes the method return it.
void lower_function(Front *front, Function *method, const Expr *expr);
