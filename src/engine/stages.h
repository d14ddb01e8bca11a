// One action on one structure, stage by stage: for figures, for teaching, and for tests that run
// actions on concrete heaps. It runs the same code as the fixpoint.
#pragma once

#include "engine/analysis.h"

typedef enum Stage {
  STAGE_INPUT,
  STAGE_FOCUS,
  STAGE_COERCE_FOCUSED,
  STAGE_PRECONDITION,
  STAGE_UPDATE, // with %new, %clone and %retain
  STAGE_COERCE_UPDATED,
  STAGE_BLUR,
} Stage;

// A structure after a stage. The snapshots of one application form a tree, listed parents first.
typedef struct Snapshot Snapshot;
struct Snapshot {
  Stage stage;
  const Snapshot *parent; // NULL for the input
  Structure *structure;
  bool dropped;               // by coerce, the sizes or the precondition; or frozen by a message
  const Constraint *breached; // if coerce dropped it
  GPtrArray *sharpened_by;    // of const Constraint: those that changed a value in this stage
  GPtrArray *messages;        // of const Message: early ones at the precondition, late ones at blur
  Kleene precondition;        // its value, at STAGE_PRECONDITION
  size_t *assignment;         // there too: a node for each free variable of the precondition
};

// The compiled constraints and actions of an analysis. One thread may use it at a time.
typedef struct Stepper Stepper;

Stepper *stepper_new(const Analysis *analysis);
void stepper_free(Stepper *stepper);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stepper, stepper_free)

// Returns an array that owns its Snapshots. On a concrete heap, the results are the snapshots of
// STAGE_COERCE_UPDATED that were not dropped. If focus refuses, returns NULL and says why in
// `*refusal`, which the caller frees.
GPtrArray *stepper_apply(Stepper *stepper, const Action *action, const Structure *structure,
                         char **refusal);

// Sharpens the structure by all constraints; or returns one that it breaches, and leaves it alone.
const Constraint *stepper_coerce(Stepper *stepper, Structure *structure);

// Merges the nodes that have the same canonical name.
void stepper_blur(Stepper *stepper, Structure *structure);
