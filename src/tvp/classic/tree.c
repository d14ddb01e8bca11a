// The memory of a syntax tree. It is freed all at once, so the grammar needs no destructors.
#include "tvp/classic/tree.h"

#include <string.h>

enum { PIECE_BYTES = 32768, ALIGNMENT = sizeof(void *) };

ClassicTree *classic_tree_new(void) {
  ClassicTree *tree = g_new0(ClassicTree, 1);
  tree->strings = g_string_chunk_new(4096);
  tree->memory = g_ptr_array_new_with_free_func(g_free);
  return tree;
}

void classic_tree_free(ClassicTree *tree) {
  g_string_chunk_free(tree->strings);
  g_ptr_array_unref(tree->memory);
  g_free(tree);
}

void *classic_tree_copy(ClassicTree *tree, const void *node, size_t size) {
  g_assert(size % ALIGNMENT == 0 && size <= PIECE_BYTES);
  if (tree->memory_left < size) {
    g_ptr_array_add(tree->memory, g_malloc(PIECE_BYTES));
    tree->memory_left = PIECE_BYTES;
  }
  tree->memory_left -= size;
  char *piece = tree->memory->pdata[tree->memory->len - 1];
  return memcpy(piece + tree->memory_left, node, size);
}

GSList *classic_tree_prepend(ClassicTree *tree, GSList *list, const void *data) {
  return TREE_NODE(tree, GSList, .data = (void *)data, .next = list);
}

const char *classic_tree_intern(ClassicTree *tree, const char *text) {
  return g_string_chunk_insert_const(tree->strings, text);
}
