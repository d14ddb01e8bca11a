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

// Adds the choice to the values (TypedValue) that were chosen before it.
void choice_record(Choice choice, GArray *values);

// The values (TypedValue) that the text lists, or NULL after an error. Where each stands is added
// to `locations`.
GArray *choices_read(const Source *source, GArray *locations, Diagnostics *diagnostics);
