// Turns texts (ir/texts.h) into the events that the prover compares (prove/events.h).
//
// A text matters only if it is printed or returned. To print it becomes printing its pieces. To
// return it becomes printing them in bytes of their own, which no output has, and returning null.
// So a call does not keep its outcome, but two that agree afterwards did so before.
#pragma once

#include "ir/claim.h"

// The entry functions must be scalarized. No text is left in them.
void stream_texts(Program *program, SubtypeClaim *claim);
