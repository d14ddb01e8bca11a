// The numbers that rand() of the GNU C library gives after srand(seed).
//
// To a claim, rand() is a free choice. The search has to pick some values, and takes these, so that
// a user can repeat its run with one call of srand.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { RANDOM_LONG_LAG = 31 };

typedef struct RandomStream {
  uint32_t history[RANDOM_LONG_LAG];
  size_t position;
} RandomStream;

RandomStream random_stream_start(uint32_t seed);
int32_t random_stream_next(RandomStream *stream);
