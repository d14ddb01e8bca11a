// The seeded random values that all random runs are made of.
//
// Each run first draws a style: which moves it favours, and how its values are spread. Runs that
// leave some moves out reach states that an even mix almost never does (Groce et al., "Swarm
// testing", ISSTA 2012).
#pragma once

#include "run/heap.h"

typedef struct Sampler {
  GRand *random;
  const GArray *constants; // Value: the ints that the program mentions
  // The style.
  size_t spread; // keys and data are drawn from this many values
  bool likes_constants;
} Sampler;

Sampler sampler_new(uint32_t seed, const GArray *constants);
void sampler_clear(Sampler *sampler);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sampler, sampler_clear)

// From 0 up to, but without, `count`.
static inline size_t sampler_below(const Sampler *sampler, size_t count) {
  return (size_t)g_rand_int_range(sampler->random, 0, (gint32)count);
}

static inline void *sampler_pick(const Sampler *sampler, const GPtrArray *items) {
  return items->pdata[sampler_below(sampler, items->len)];
}

void sampler_draw_style(Sampler *sampler);
// Makes `urn` hold each of the items as often as a run is to favour it, and at least one.
void sampler_fill_urn(const Sampler *sampler, const GPtrArray *items, GPtrArray *urn);

// A bool, data or an int. An int is a key from the spread, or is at or beside a constant of the
// program, or is an extreme of its width.
Value sampler_value(const Sampler *sampler, Type type);
