// What the files of monomorphize share. monomorphize.c writes the functions and their calls,
// monomorphize_objects.c the statements on objects, and monomorphize_values.c serves both.
//
// An *old* operand or local is one of the function that is being specialized.
#pragma once

#include "ir/builder.h"
#include "ir/passes/representation.h"

// The new function of a FlowInstance.
typedef struct SpecializedFunction {
  const FlowInstance *instance;
  Function *function;
  size_t *locals; // by the old local; NO_INDEX for one that needs none
} SpecializedFunction;

typedef struct Monomorphizer {
  Program *program;
  const Interface *interface;
  ClassFlow *flow;
  const Layouts *layouts;
  GPtrArray *functions;    // SpecializedFunction, in the order in which they are needed
  GHashTable *by_instance; // the same

  // Of the function at hand:
  const SpecializedFunction *current;
  Builder builder;
  JumpTarget *starts; // by statement
} Monomorphizer;

// ---- monomorphize_values.c

ClassSet mono_classes(const Monomorphizer *pass, Operand operand);
// What an old operand has become. Of TYPE_VOID for a reference that is always null, or of a global.
Operand mono_operand(const Monomorphizer *pass, Operand operand);
// Of TYPE_VOID for NO_INDEX.
Operand mono_old_local(const Monomorphizer *pass, size_t local);
// To the replacement of an old statement.
void mono_jump(Monomorphizer *pass, size_t statement);

// For the new type of a reference.
Operand mono_null_of(Type type);
// An old operand, as a value for a place of the type that may hold the classes `to`.
Operand mono_convert(Monomorphizer *pass, Operand old, ClassSet to, Type type);
// Gives an old local a new value, which is of the classes `from`.
void mono_assign(Monomorphizer *pass, size_t target, Operand value, ClassSet from);

// Where a load or a call puts a value that is meant for an old local: that local itself, if the
// value needs no conversion. The second function comes after the statement, and converts it
// otherwise.
Operand mono_place_for(Monomorphizer *pass, size_t target, Type type);
void mono_settle(Monomorphizer *pass, size_t target, Operand place, ClassSet from);

bool mono_has_foreign(const Monomorphizer *pass, ClassSet set);

// Writes the statement for a `left` that is of the class. That may lead on.
typedef void WriteCase(Monomorphizer *pass, const Statement *at, size_t class);
// Writes a case for each class that `left` may have. With NO_INDEX, null is not tested for.
void mono_write_cases(Monomorphizer *pass, const Statement *at, WriteCase *write,
                      JumpTarget if_null);
// The same, where null is a fault.
void mono_write_use(Monomorphizer *pass, const Statement *at, WriteCase *write);

// ---- monomorphize_objects.c

void mono_write_creation(Monomorphizer *pass, const Statement *at); // a NEW, a BOX or a GLOBAL
void mono_write_access(Monomorphizer *pass, const Statement *at);   // a LOAD or a STORE
void mono_write_is_a(Monomorphizer *pass, const Statement *at);
void mono_write_comparison(Monomorphizer *pass, const Statement *at); // a BRANCH on references
