// The values that an exhaustive search tries for a free choice.
#pragma once

#include "apps/preserve/lockstep.h"
#include "base/diagnostics.h"

typedef struct Choice {
  TypedValue typed;
  bool inserted; // new data below some that exists: all from this value on moves up by 1
} Choice;

// Appends a Choice for each way to go on from a tidy state that waits for one. Returns whether they
// cover every value, which for an int they may not.
bool choices_list(Lockstep *lockstep, GArray *choices);

void choice_take(Lockstep *lockstep, Choice choice);

// Turns the choices of a run into ones that insert nothing, by moving the earlier data instead.
// Those of TYPE_VOID are dropped.
GArray *choices_settle(const GArray *run);

// The values (TypedValue) that the text lists, or NULL after an error. Where each stands is added
// to `locations`.
GArray *choices_read(const Source *source, GArray *locations, Diagnostics *diagnostics);
