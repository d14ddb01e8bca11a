// The abstract transformer: what one action makes of one structure.
//
// It changes nothing outside itself and reports all that happens as a list of events, so threads
// can apply actions ahead of the fixpoint, which then takes their events in a fixed order.
#pragma once

#include "engine/code.h"
#include "engine/events.h"
#include "engine/stages.h"
#include "engine/stopwatch.h"

// What one thread needs to apply actions.
typedef struct Transformer {
  const Code *code;
  Evaluator *evaluator;
  GPtrArray *focused; // a stack of the results of focus that are being worked on
  const FixpointOptions *options;
  Stopwatch stopwatch;
  CoerceScope scope;    // for the first coerce: COERCE_ALL unless inputs are known to be coerced
  GPtrArray *snapshots; // if not NULL, gets a Snapshot after every stage
} Transformer;

Transformer *transformer_new(const Code *code, const FixpointOptions *options);
void transformer_free(Transformer *transformer);

// Appends the events of one application. The structure has been through join_prepare, and may be
// shared with the events. Returns false if one of them ends the run.
bool transformer_apply(Transformer *transformer, const ActionCode *action,
                       const Structure *structure, Events *events);

// An array that owns its Snapshots, and a new one at its end with a copy of the structure.
GPtrArray *snapshots_new(void);
Snapshot *snapshots_add(GPtrArray *snapshots, Stage stage, const Snapshot *parent,
                        const Structure *structure);
