// Memory for many small objects that are all freed together.
#pragma once

#include <glib.h>

// A zeroed Arena is empty and ready for use.
typedef struct Arena {
  GSList *chunks;
  char *next;
  size_t left;
} Arena;

// Uninitialised, and aligned for pointers and 64-bit integers.
void *arena_allocate(Arena *arena, size_t bytes);
void *arena_copy(Arena *arena, const void *source, size_t bytes);
// Both end the life of every object. A reset keeps some memory for the next ones.
void arena_reset(Arena *arena);
void arena_clear(Arena *arena);

#define arena_new(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (count)))
