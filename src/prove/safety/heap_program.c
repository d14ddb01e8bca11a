#include "prove/safety/heap_program.h"

static void node_clear(gpointer node) {
  g_free((gpointer)((HeapNode *)node)->names);
}

static void step_clear(gpointer data) {
  HeapStep *step = data;
  g_clear_pointer(&step->sources, g_array_unref);
  g_clear_pointer(&step->numbers, g_array_unref);
}

HeapProgram *heap_program_new(HeapLayout *layout) {
  HeapProgram *code = g_new0(HeapProgram, 1);
  code->layout = layout;
  code->nodes = g_array_new(false, false, sizeof(HeapNode));
  code->steps = g_array_new(false, false, sizeof(HeapStep));
  code->strings = g_string_chunk_new(1 << 10);
  g_array_set_clear_func(code->nodes, node_clear);
  g_array_set_clear_func(code->steps, step_clear);
  return code;
}

void heap_program_free(HeapProgram *code) {
  if (!code)
    return;
  heap_layout_free(code->layout);
  g_array_unref(code->nodes);
  g_array_unref(code->steps);
  g_string_chunk_free(code->strings);
  g_free(code);
}

size_t heap_program_add_node(HeapProgram *code, const Statement *at) {
  return g_array_append_vals(code->nodes, &(HeapNode){.at = at}, 1)->len - 1;
}

void heap_program_add_step(HeapProgram *code, HeapStep step) {
  g_array_append_val(code->steps, step);
}
