// Memory for many small objects that are all freed together.
#include "logic/arena.h"

#include <string.h>

enum { CHUNK_BYTES = 32 * 1024, ALIGNMENT = 8 };

void *arena_allocate(Arena *arena, size_t bytes) {
  bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  if (!arena->next || bytes > arena->left) {
    arena->left = MAX(bytes, CHUNK_BYTES);
    arena->next = g_malloc(arena->left);
    arena->chunks = g_slist_prepend(arena->chunks, arena->next);
  }
  void *memory = arena->next;
  arena->next += bytes;
  arena->left -= bytes;
  return memory;
}

void *arena_copy(Arena *arena, const void *source, size_t bytes) {
  void *copy = arena_allocate(arena, bytes);
  return bytes ? memcpy(copy, source, bytes) : copy;
}

void arena_reset(Arena *arena) {
  if (!arena->chunks)
    return;
  g_slist_free_full(g_steal_pointer(&arena->chunks->next), g_free);
  arena->left += (size_t)(arena->next - (char *)arena->chunks->data);
  arena->next = arena->chunks->data;
}

void arena_clear(Arena *arena) {
  g_slist_free_full(arena->chunks, g_free);
  *arena = (Arena){0};
}
