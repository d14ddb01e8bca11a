// States are compared by their bytes: the number, and then the elements.
#include "ir/passes/worklist.h"

#include <string.h>

struct StateWorklist {
  Graph *graph;
  size_t element_size;
  GHashTable *targets; // GBytes -> JumpTarget
  GPtrArray *states;   // GBytes, in order
  guint taken;
};

StateWorklist *worklist_new(Graph *graph, size_t element_size) {
  StateWorklist *worklist = g_new(StateWorklist, 1);
  *worklist = (StateWorklist){graph, element_size, g_hash_table_new(g_bytes_hash, g_bytes_equal),
                              g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref), 0};
  return worklist;
}

void worklist_free(StateWorklist *worklist) {
  g_hash_table_unref(worklist->targets);
  g_ptr_array_unref(worklist->states);
  g_free(worklist);
}

JumpTarget worklist_target(StateWorklist *worklist, size_t number, const GArray *elements) {
  GByteArray *bytes = g_byte_array_append(g_byte_array_new(), (guint8 *)&number, sizeof number);
  if (elements->len > 0)
    g_byte_array_append(bytes, (guint8 *)elements->data, elements->len * worklist->element_size);
  g_autoptr(GBytes) state = g_byte_array_free_to_bytes(bytes);
  gpointer known = NULL;
  if (g_hash_table_lookup_extended(worklist->targets, state, NULL, &known))
    return GPOINTER_TO_SIZE(known);
  const JumpTarget target = graph_mark(worklist->graph);
  g_hash_table_insert(worklist->targets, state, GSIZE_TO_POINTER(target));
  g_ptr_array_add(worklist->states, g_steal_pointer(&state));
  return target;
}

GArray *worklist_next(StateWorklist *worklist, size_t *number) {
  if (worklist->taken == worklist->states->len)
    return NULL;
  GBytes *state = worklist->states->pdata[worklist->taken++];
  graph_place(worklist->graph, GPOINTER_TO_SIZE(g_hash_table_lookup(worklist->targets, state)));
  gsize size = 0;
  const char *bytes = g_bytes_get_data(state, &size);
  memcpy(number, bytes, sizeof *number);
  return g_array_append_vals(g_array_new(false, false, worklist->element_size),
                             bytes + sizeof *number,
                             (size - sizeof *number) / worklist->element_size);
}

size_t worklist_taken(const StateWorklist *worklist) {
  return worklist->taken;
}
