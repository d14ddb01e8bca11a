// The kinds of call that a unit makes to the outside, and what the outside may do during each.
#pragma once

#include "apps/preserve/copier.h"

// A field that shows one argument to the client. Calls share these, the first int with the first
// int and so on.
typedef struct ArgumentField {
  TypeKind kind;
  size_t ordinal;
  const char *name;
  const Field *field[VERSION_COUNT];
} ArgumentField;

// Two statements have one external call if they call the same method, and pass the same wherever it
// has no argument field. The free choices of one type have one too.
typedef struct ExternalCall {
  const Function *callee; // in the original program; NULL for a free choice
  bool dispatch;
  const char *name;
  Type result;
  GPtrArray
      *argument_fields;    // ArgumentField by call_operand; NULL for the unit itself, or a constant
  GArray *constants;       // int64_t
  int64_t signal;          // the exception that announces the call
  GArray *throws;          // int64_t: the exceptions that the callee may throw
  ReachableClasses *reach; // all that may run until it ends
} ExternalCall;

// Those of both versions.
typedef struct ExternalCalls {
  const Revision *revision;
  Program *program;        // of the slice
  ReachableClasses *whole; // of the version after
  GPtrArray *list;         // ExternalCall
  GPtrArray *argument_fields;
  GHashTable *names; // the set of all that are taken
} ExternalCalls;

ExternalCalls *external_calls_new(const Revision *revision, Program *program);
void external_calls_free(ExternalCalls *external_calls);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ExternalCalls, external_calls_free)

// The external call, perhaps a new one, of a statement that calls out. `flats` has the inlined
// method that it is in, in both versions.
const ExternalCall *external_calls_find(ExternalCalls *external_calls, Copier *copier,
                                        Function *const *flats, const Statement *statement);

// A name for a field, a method or an exception that no other has. The slice owns it.
const char *external_calls_new_name(ExternalCalls *external_calls, const char *format, ...)
    G_GNUC_PRINTF(2, 3);

// The receiver for index 0, else an argument.
static inline Operand call_operand(const Statement *call, size_t index) {
  return index == 0 ? call->left : call->arguments[index - 1];
}
