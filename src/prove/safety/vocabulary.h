// The names of the predicates, and the sets from which the library declares them.
#pragma once

#include "prove/safety/encode.h"

// What a program never reads can only hold blocks, and the backbone is to do that.
bool safety_tracks(const HeapEncoding *encoding, const Slot *slot);
const HeapLink *safety_find_link(const HeapEncoding *encoding, const Slot *slot, size_t value);

const char *safety_register(const HeapEncoding *encoding, size_t number);
const char *safety_type(const HeapEncoding *encoding, size_t block_type);
const char *safety_slot(const HeapEncoding *encoding, const Slot *slot);
// The name of a link, or the predicate for any other value.
const char *safety_value(const HeapEncoding *encoding, const Slot *slot, size_t value);
// The predicate for the blocks of this HEAP_NEW, or NULL.
const char *safety_site(const HeapEncoding *encoding, const HeapStep *step);

void safety_declare(const HeapEncoding *encoding);
