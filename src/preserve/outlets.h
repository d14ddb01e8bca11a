// The kinds of call that a unit makes to the outside, and what the outside may do during each.
#pragma once

#include "preserve/copier.h"

// A field that shows one argument to the client. Calls share these, the first int with the first
// int and so on.
typedef struct Window {
  TypeKind kind;
  size_t ordinal;
  const char *name;
  const Field *field[VERSION_COUNT];
} Window;

// Two statements have one outlet if they call the same method, and pass the same wherever it
// has no window. The free choices of one type have one too.
typedef struct Outlet {
  const Method *callee; // in the original program; NULL for a free choice
  bool dispatch;
  const char *name;
  Type result;
  GPtrArray *windows; // Window by call_operand; NULL for the unit itself, or a constant
  GArray *constants;  // int64_t
  int64_t signal;     // the exception that announces the call
  GArray *throws;     // int64_t: the exceptions that the callee may throw
  Census *reach;      // all that may run until it ends
} Outlet;

// Those of both versions.
typedef struct Outlets {
  const Revision *revision;
  Program *program; // of the excerpt
  Census *whole;    // of the version after
  GPtrArray *list;  // Outlet
  GPtrArray *windows;
  GHashTable *names; // the set of all that are taken
} Outlets;

Outlets *outlets_new(const Revision *revision, Program *program);
void outlets_free(Outlets *outlets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outlets, outlets_free)

// The outlet, perhaps a new one, of a statement that calls out. `flats` has the inlined method
// that it is in, in both versions.
const Outlet *outlets_find(Outlets *outlets, Copier *copier, Method *const *flats,
                           const Statement *statement);

// A name for a field, a method or an exception that no other has. The excerpt owns it.
const char *outlets_new_name(Outlets *outlets, const char *format, ...) G_GNUC_PRINTF(2, 3);

// The receiver for index 0, else an argument.
static inline Operand call_operand(const Statement *call, size_t index) {
  return index == 0 ? call->left : call->arguments[index - 1];
}
