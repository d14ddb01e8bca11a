// Where an object of some class keeps its state, as far as types tell.
#pragma once

#include "ir/claim.h"

typedef struct Places {
  GArray *roots;     // Path: each field that is not an object, of the object and those it holds
  GPtrArray *fields; // Field: those of the nodes that the roots can lead to
} Places;

Places *places_new(const Record *class);
void places_free(Places *places);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Places, places_free)
