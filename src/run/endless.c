// Runs a call to its end, or shows that it has none.
//
// Until a frame is left, all that happens depends on that frame and on the cells that it reaches.
// So if the same picture comes up again before the frame is left, in it or in a deeper one, it
// will come up for ever. That catches endless recursion as well as endless loops.
#include "run/machine.h"

// Most calls end before the first look. Looks cost less than the steps between them.
enum { FIRST_LOOK = 1024, LOOK_GROWTH = 4 };

typedef struct FrameState {
  const Statement *statement;
  size_t depth;
  Fingerprint print;
} FrameState;

static FrameState take_picture(const Machine *machine, const Heap *heap, Collector *collector) {
  FrameState picture = {.statement = machine_next(machine), .depth = machine->depth};
  const Function *method = machine->frames[machine->depth - 1].method;
  const Value *locals = machine_locals(machine, machine->depth - 1);
  collector_begin(collector, heap);
  for (size_t i = 0; i < method->local_count; i++) {
    bool is_reference = i == 0 || type_is_pointer(method->locals[i].type);
    Value value = is_reference ? collector_keep(collector, locals[i]) : locals[i];
    fingerprint_add(&picture.print, (uint64_t)value);
  }
  // A thread that runs alone never waits, so how often it holds a lock makes no difference.
  Heap *copy = collector_heap(collector);
  for (size_t at = 1; at < copy->length;) {
    Cell *cell = heap_cell(copy, (Value)at);
    cell->lock_count = 0;
    cell->lock_owner = 0;
    at += CELL_HEADER_WORDS + cell->length;
  }
  heap_fingerprint(copy, &picture.print);
  return picture;
}

// Whether a picture comes up again within about `allowance` units of work.
static bool look_for_repetition(Machine *machine, Heap *heap, uint64_t allowance) {
  g_autoptr(Collector) collector = collector_new();
  FrameState first = take_picture(machine, heap, collector);
  for (uint64_t work = 0; work < allowance; work += 4) {
    if (machine_run(machine, heap, 1) != STATUS_RUNNING)
      return false;
    bool was_left = machine->depth < first.depth;
    if (!was_left && machine_next(machine) != first.statement)
      continue;
    FrameState now = take_picture(machine, heap, collector);
    work += collector_heap(collector)->length + heap->length / 128;
    if (was_left)
      first = now;
    else if (fingerprint_equal(now.print, first.print))
      return true;
  }
  return false;
}

// Stops the machine at a place that says more than "wherever it happened to be": the first
// statement in the source that the outermost frame of one more round runs.
static void stop_in_loop(Machine *machine, Heap *heap, Status status) {
  enum { ROUND = 256 };
  const Statement *best = machine_place_to_show(machine, machine_next(machine));
  size_t depth = machine->depth;
  const Hooks *hooks = machine->hooks;
  const Hooks silent = {.context = hooks ? hooks->context : NULL,
                        .substitute = hooks ? hooks->substitute : NULL};
  machine->hooks = &silent;
  for (size_t i = 0; i < ROUND && machine_run(machine, heap, 1) == STATUS_RUNNING; i++) {
    const Statement *next = machine_place_to_show(machine, machine_next(machine));
    if (machine->depth < depth ||
        (machine->depth == depth && next->location.line < best->location.line)) {
      best = next;
      depth = machine->depth;
    }
  }
  machine->hooks = hooks;
  machine->ending = (CallEnd){.status = status, .statement = best};
}

Status machine_finish(Machine *machine, Heap *heap, uint64_t step_limit) {
  size_t words = heap->length; // a picture of a large heap has to be earned first
  for (uint64_t stretch = FIRST_LOOK; machine->steps < step_limit; stretch *= LOOK_GROWTH) {
    uint64_t steps = MIN(stretch, step_limit - machine->steps);
    if (machine_run(machine, heap, steps) != STATUS_RUNNING)
      return machine->ending.status;
    if (words < stretch && look_for_repetition(machine, heap, stretch / 4 + FIRST_LOOK / 4)) {
      stop_in_loop(machine, heap, STATUS_ENDLESS);
      return STATUS_ENDLESS;
    }
  }
  if (machine->ending.status == STATUS_RUNNING)
    stop_in_loop(machine, heap, STATUS_LIMIT);
  return machine->ending.status;
}
