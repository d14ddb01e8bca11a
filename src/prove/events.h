// What the client observes during a call is a sequence of *events*, and both sides must emit the
// same. Each STATEMENT_OUTPUT emits some:
//
// - Without an operand, each byte of its text is one. So it does not matter how a text is cut.
// - With an operand it is one event, whose label is the text and which carries that value. The
//   value may be an int, data or a bool. A label that starts with % is a conversion of printf.
//
// Two events are the same if their labels and their values are. To have anything else observed in
// order, such as the calls of a visitor, emit `STATEMENT_OUTPUT` with a label of its own for each
// value, or a text if there is none. The memory passes let through all but an address.
//
// Nothing is stored. The schedule lets a side that has come to an event wait for the other to come
// to one, and then matches the two. So a loop that prints a list runs in step with its partner.
#pragma once

#include "prove/lowering.h"

// Turns a constant that is printed as a character or a plain number into text.
void events_spell_constants(Model *model);

// `matched` is how many bytes of the statement's text have been matched already.
static inline bool event_is_pending(const Statement *at, size_t matched) {
  return at && at->kind == STATEMENT_OUTPUT && at->text[matched] != '\0';
}

// Both sides have an event pending. Checks that these are the same, and raises one `matched` or
// both. Returns NO_POINT if they cannot be shown so in any state.
Point events_match(Lowering *lowering, Point from, Routine *const routines[SIDE_COUNT],
                   const Statement *const at[SIDE_COUNT], size_t matched[SIDE_COUNT]);

extern const Alarm OUTPUT_ALARM;
