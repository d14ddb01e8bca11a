#include "figure/failure_figure_set.h"

#include "base/each.h"
#include "figure/heap_scene.h"
#include "figure/topology.h"
#include "ir/call_graph.h"
#include "ir/liveness.h"

// Of a deep recursion, only the innermost calls and `main` show their variables.
enum { MOST_FRAMES = 4 };

static Mark mark_field(const HeapScene *drawing, G_GNUC_UNUSED Side side,
                       G_GNUC_UNUSED Value holder, G_GNUC_UNUSED const Field *field, Value target) {
  const ProgramFailure *failure = drawing->context;
  return target != 0 && target == failure->block ? MARK_HIGHLIGHT : MARK_NONE;
}

// The variable that a failing access or `free` goes through, if that has a name.
static bool is_culprit(const ProgramFailure *failure, const Machine *machine, size_t frame,
                       size_t local) {
  const Statement *at = machine_next(machine);
  return failure->fault != FAULT_NONE && frame + 1 == machine->depth && at->left.local == local &&
         (at->field || at->kind == STATEMENT_FREE);
}

// A pointer is unset outside its scope. Ints are shown only where the innermost call needs them.
static void add_frame(HeapScene *drawing, const ProgramFailure *failure, size_t frame) {
  const Machine *machine = failure->run->machine;
  const Function *function = machine->frames[frame].method;
  const bool is_top = frame + 1 == machine->depth;
  g_autoptr(Liveness) liveness = liveness_new(function);
  for (size_t i = 1; i < function->local_count; i++) {
    const Local *local = &function->locals[i];
    const Value value = machine_locals(machine, frame)[i];
    const bool is_needed =
        is_top && liveness_is_live(liveness, machine->frames[frame].statement, i);
    const Value target = type_is_pointer(local->type) ? address_cell(value) : 0;
    const Cell *cell = target != 0 ? heap_cell(drawing->heap, target) : NULL;
    const bool is_its_block = cell && cell->storage == STORAGE_STACK && local->name &&
                              g_str_equal(cell->record->name, local->name);
    if (!local->name || is_its_block || !(target != 0 || is_needed))
      continue;
    g_autofree char *name =
        is_top ? g_strdup(local->name) : g_strdup_printf("%s in %s", local->name, function->name);
    const bool matters =
        is_culprit(failure, machine, frame, i) || (target && target == failure->block);
    heap_scene_add_variable(drawing, SIDE_SUB, name, local->type, value,
                            matters ? MARK_HIGHLIGHT : MARK_NONE);
  }
}

static void add_line(Scene *scene, size_t cell, const char *what, const Statement *statement) {
  g_autofree char *text =
      statement ? g_strdup_printf("%s at line %u", what, statement->location.line) : NULL;
  if (text)
    scene_add_property(scene, cell, text, MARK_HIGHLIGHT);
}

static void add_block(HeapScene *drawing, const ProgramFailure *failure) {
  const bool is_local = heap_cell(drawing->heap, failure->block)->storage == STORAGE_STACK;
  const size_t cell = heap_scene_cell(drawing, SIDE_SUB, failure->block);
  scene_cell(drawing->scene, cell)->mark |= MARK_HIGHLIGHT;
  add_line(drawing->scene, cell, is_local ? "declared" : "allocated", failure->allocated);
  add_line(drawing->scene, cell, is_local ? "ended" : "freed", failure->freed);
}

static Scene *failure_scene(const ProgramFailure *failure, Selection selection) {
  const Machine *machine = failure->run->machine;
  const Heap *heap = failure->run->heap;
  g_autoptr(Scene) scene = scene_new();
  g_autoptr(HeapScene) drawing = heap_scene_new(scene, heap, selection);
  drawing->marker = mark_field;
  drawing->context = (void *)failure;
  g_autoptr(GPtrArray) functions = call_graph_from(machine->frames[0].method);
  heap_scene_add_globals(drawing, SIDE_SUB, functions);
  for (Value at = (Value)heap->globals_end; at > 0 && at < (Value)heap->length;
       at = heap_next(heap, at))
    if (heap_cell(heap, at)->storage == STORAGE_STACK && !heap_cell(heap, at)->freed)
      heap_scene_add_named_block(drawing, SIDE_SUB, heap_cell(heap, at)->record->name, at);
  for (size_t frame = 1; frame < machine->depth; frame++)
    if (frame == 1 || frame + MOST_FRAMES > machine->depth)
      add_frame(drawing, failure, frame);
  heap_scene_follow(drawing);
  // A block that is about to be lost is in the heap by now, unless this very statement makes it.
  if (failure->block != 0 && failure->block < (Value)heap->length)
    add_block(drawing, failure);
  heap_scene_follow(drawing);
  return scene_abridged(scene);
}

FigureSet *figure_set_of_failure(const ProgramFailure *failure, Selection selection) {
  const StackFrame *frame = &g_array_index(failure->stack, StackFrame, 0);
  const Location location = stack_frame_statement(frame)->location;
  g_autofree char *line = location_line_text(location);
  g_autofree char *title = g_strdup_printf("Before line %u: %s", location.line, g_strstrip(line));
  g_autofree char *caption =
      g_strdup_printf("Then %s%s.", failure->fault == FAULT_NONE ? "" : "there is a fault, ",
                      failure_describe(failure));
  FigureSet *figures = figure_set_new(NULL);
  figures->is_sequence = true;
  figures->highlight = "what goes wrong";
  group_add_scene(figure_set_add_group(figures, "failure", title),
                  failure_scene(failure, selection), caption);
  return figures;
}
