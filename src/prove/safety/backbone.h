// Guesses from concrete runs which links own their targets, and where the others lead
// (predicates/safety/forest.tvp). Any guess is sound; a good one makes the proof go through.
#pragma once

#include "ir/program.h"
#include "prove/safety/layout.h"

// How a cross edge may relate to the forest.
typedef enum EdgeTrait { EDGE_UP, EDGE_NEAR, EDGE_FAR, EDGE_MUTUAL, EDGE_TRAIT_COUNT } EdgeTrait;

typedef struct HeapLink {
  const Slot *slot;
  size_t value; // among the slot's
  bool owns;
  bool traits[EDGE_TRAIT_COUNT];
} HeapLink;

static inline KnownValue link_target(const HeapLink *link) {
  return slot_value(link->slot, link->value);
}

// Some heaps that the program builds.
typedef struct HeapSamples HeapSamples;

HeapSamples *samples_new(const Program *program, const Function *entry);
void samples_free(HeapSamples *samples);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeapSamples, samples_free)

typedef enum BackboneChoice {
  BACKBONE_LIKELIEST,
  BACKBONE_CONTRARY, // the first choice comes last, so a doubly linked list is followed backwards
  BACKBONE_WIDEST,   // even a link that is seldom needed may own, as `prev` is during a reversal
} BackboneChoice;

// HeapLink: all those of the layout.
GArray *backbone_guess(const HeapSamples *samples, const HeapLayout *layout, BackboneChoice choice);
