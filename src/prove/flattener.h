// What the files that flatten a method share: flatten.c (entries and exits), flatten_statement.c
// and flatten_call.c.
//
// Instructions are written front to back. `cursor` is an empty instruction that earlier ones
// already lead to; emitting fills it and makes a new one.
#pragma once

#include "prove/context.h"

typedef struct Flattener Flattener;

// Continues at the cursor once the outermost method has returned `value` or `object`.
typedef void Sequel(Flattener *flattener, Context *context, FlatOperand value,
                    const Entity *object);

struct Flattener {
  Model *model;
  Routine *routine;
  Instruction *cursor;
  Location location;   // of the statement at hand
  GHashTable *entries; // context key -> its first Instruction
  GQueue pending;      // each Context that has an entry but no instructions yet, then that entry
  GHashTable *slots;   // the Slots of locals, and of the fields of temporary objects
  GPtrArray *exits;    // the Instructions that return or throw, one for each way to do so
  size_t holder;       // of the objects that are created
  Sequel *sequel;
  Slot *result;
  Instruction *after_result; // where the value of a constructor argument is needed
  const CallCase *scenario;
};

Instruction *flatten_placeholder(Flattener *flattener);

// Each writes at the cursor. After the last three, the cursor must be set again.
Instruction *flatten_emit(Flattener *flattener, Instruction instruction);
void flatten_copy(Flattener *flattener, Slot *target, FlatOperand value);
// Goes on where the condition holds. Returns the place for the other case.
Instruction *flatten_branch(Flattener *flattener, Sort sort, FlatOperand left, Operator op,
                            FlatOperand right);
void flatten_goto(Flattener *flattener, const Context *context, size_t statement);
void flatten_stop(Flattener *flattener, InstructionKind kind, const char *text);
// Leads to the one instruction that ends the routine in this way.
void flatten_exit(Flattener *flattener, Instruction exit);
// The same once no activation is left, after checking the objects that the receiver holds.
void flatten_leave(Flattener *flattener, const Context *context, Instruction exit);

// A context in which one side's objects are as the constructors leave them.
Context *flatten_lasting_context(const Model *model, Side side);

// A local Slot that is the same for equal `owner` and `key`.
Slot *flatten_slot(Flattener *flattener, const void *owner, size_t key, Sort sort,
                   const char *name);
// NULL for NO_INDEX, and for an object or exception.
Slot *flatten_local(Flattener *flattener, const Function *method, size_t local);
Slot *flatten_object_field(Flattener *flattener, const Entity *entity, const Field *field);

FlatOperand flatten_term(Flattener *flattener, const Context *context, Operand operand);
// The object or exception that an operand is.
StaticBinding flatten_known(const Context *context, Operand operand);

static inline FlatOperand term_of(Slot *slot) {
  return (FlatOperand){slot, 0};
}

static inline bool type_is_static(Type type) {
  return type_is_object(type) || type.kind == TYPE_EXCEPTION;
}

// Each continues the context, which it may change, and ends with a goto or a stop.
void flatten_statement(Flattener *flattener, Context *context);
void flatten_call(Flattener *flattener, Context *context, const Statement *call);
void flatten_return(Flattener *flattener, Context *context, const Statement *statement);
void flatten_throw(Flattener *flattener, Context *context, int64_t exception);
// Comes before a pointer field of the node is read or written, or the node is freed.
void flatten_guard_access(Flattener *flattener, const Context *context, FlatOperand node);
void flatten_resume(Flattener *flattener, Context *context);
