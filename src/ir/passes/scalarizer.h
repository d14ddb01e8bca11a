// What scalarize.c, which rewrites a body, and scalarize_boundary.c, which starts and ends one,
// share.
#pragma once

#include "ir/builder.h"
#include "ir/liveness.h"
#include "ir/passes/bindings.h"
#include "ir/passes/worklist.h"

typedef struct Scalarizer {
  Program *program;
  SubtypeClaim *claim;
  bool *has_layout; // by Side: some constructor returns, so it is known what the receiver holds

  // Of the function at hand:
  const Operation *operation; // NULL for a %relation
  Side side;
  Builder builder; // the function keeps its locals, and gets more
  const Statement *statements;
  const Liveness *liveness;
  GHashTable *fields;     // StaticObject -> the local of each field, or NO_INDEX until first used
  GPtrArray *temporaries; // StaticObject: those without a holder
  Operand results[1 + FUNCTION_MAX_FURTHER_RESULTS];
  Operand has_lost;   // an object with STORAGE_MALLOC
  const Record *lost; // the last such object that may be lost, or NULL
  Location lost_at;

  // Of the body at hand:
  StateWorklist *worklist; // of a statement and StaticBindings
  GPtrArray *given;        // StaticObject: the client's own that the function is given
  GPtrArray *loaded;       // StaticObject: those, and what they hold
  GHashTable *references;  // StaticObject -> the local that points to it
  GArray *exits;           // SharedExit
} Scalarizer;

// Whether the pass follows values of this type.
static inline bool type_is_static(Type type) {
  return type_is_object(type) || type.kind == TYPE_EXCEPTION;
}

// ---- scalarize.c

StaticObject *static_object_new(const Record *record, Storage storage, Side side, Holder holder);
Operand scalarizer_field(Scalarizer *scalarizer, const StaticObject *object, const Field *field);
StaticValue scalarizer_value(const StaticBindings *bindings, Operand operand);
// Forgets the temporaries that neither a lasting object nor one of `roots` reaches.
void scalarizer_collect(Scalarizer *scalarizer, StaticBindings *bindings, GPtrArray *roots);
// Notes that nothing will free the object.
void scalarizer_lose(Scalarizer *scalarizer, const StaticBindings *bindings,
                     const StaticObject *object);
// Writes all that follows from the first statement.
void scalarizer_run(Scalarizer *scalarizer, StaticBindings *bindings);

// ---- scalarize_boundary.c

// Writes a return or a throw.
void scalarizer_leave(Scalarizer *scalarizer, StaticBindings *bindings, const Statement *statement);
