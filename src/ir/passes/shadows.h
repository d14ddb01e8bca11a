// Lets a second value, the *shadow*, travel with another one: each chosen local and field gets a
// companion, and each copy, load, store and argument takes that along.
//
// The program must have no addresses, so that its value graph misses nothing.
#pragma once

#include "ir/claim.h"
#include "ir/passes/rewrite.h"
#include "ir/value_graph.h"

typedef struct Shadows Shadows;

// Adds the companions of a set of the graph's holders, named with this suffix. For a driver's
// parameter the client chooses the shadow, so both sides must have it in the set, and the operation
// must have room.
Shadows *shadows_new(Program *program, SubtypeClaim *claim, ValueGraph *graph, GHashTable *holders,
                     Type type, const char *suffix);
void shadows_free(Shadows *shadows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shadows, shadows_free)

// That of a constant, or of a local without one, is zero.
Operand shadow_of(const Shadows *shadows, const Function *function, Operand operand);
// NULL if it has none.
const Field *shadow_of_field(const Shadows *shadows, const Field *field);

// Writes the statement, and what it does to shadows. One that makes a new value gives it zero.
void shadows_keep(const Shadows *shadows, Rewriter *rewriter, const Statement *statement);
