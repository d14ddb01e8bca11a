// Finds the blocks that a side should have freed, and no longer can.
#pragma once

#include "run/heap.h"

typedef struct Leaks {
  bool in_super;        // from then on Sub may lose blocks too
  const Record *in_sub; // of the first block that Sub has lost before that, or NULL
} Leaks;

// The set of the Records that a side allocates with STORAGE_MALLOC.
GHashTable *leaks_find_records(const Record *class);

// The same for Super; NULL if Sub allocates none. The
// two sides share no record. For a side that is alone the set is empty, so that every loss counts.
GHashTable *leaks_find_super_records(const Interface *interface);

// Notes the blocks of the heap that the collector has not kept, although they were never freed.
void leaks_note(Leaks *leaks, const Heap *heap, const Collector *collector,
                GHashTable *super_records);

// Keeps the node too. The blocks that only this adds need not be freed from now on.
void leaks_forgive(Heap *heap, Collector *collector, Value node);
