// A thread that calls a function at short intervals, to watch over work that never looks up.
#pragma once

#include <glib.h>

enum { TICK_MILLISECONDS = 20 };

typedef struct Ticker Ticker;

// If the system has no thread to spare, `tick` is never called.
Ticker *ticker_new(void (*tick)(void *data), void *data);
// Waits for a call that is under way.
void ticker_free(Ticker *ticker);
