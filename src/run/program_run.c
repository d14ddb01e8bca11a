// A block is reached from the globals, from the variables of the calls in progress, and from the
// temporaries that are still needed. The front end unsets a variable when its scope ends.
#include "run/program_run.h"

#include "ir/liveness.h"

struct ProgramRunner {
  const Program *program;
  const Function *entry;
  GHashTable *liveness; // by Function
  Collector *collector;
  Machine *scratch;
};

ProgramRunner *program_runner_new(const Program *program, const Function *entry) {
  ProgramRunner *runner = g_new(ProgramRunner, 1);
  *runner = (ProgramRunner){program, entry,
                            g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)liveness_free),
                            collector_new(), machine_new()};
  return runner;
}

void program_runner_free(ProgramRunner *runner) {
  if (!runner)
    return;
  g_hash_table_unref(runner->liveness);
  collector_free(runner->collector);
  machine_free(runner->scratch);
  g_free(runner);
}

ProgramRun *program_run_new(void) {
  ProgramRun *run = g_new(ProgramRun, 1);
  *run = (ProgramRun){machine_new(), heap_new()};
  return run;
}

ProgramRun *program_run_copy(const ProgramRun *run) {
  ProgramRun *copy = program_run_new();
  program_run_assign(copy, run);
  return copy;
}

void program_run_assign(ProgramRun *run, const ProgramRun *from) {
  machine_assign(run->machine, from->machine);
  heap_assign(run->heap, from->heap);
}

void program_run_free(ProgramRun *run) {
  if (!run)
    return;
  machine_free(run->machine);
  heap_free(run->heap);
  g_free(run);
}

void program_run_start(const ProgramRunner *runner, ProgramRun *run) {
  heap_clear(run->heap);
  heap_add_globals(run->heap, runner->program);
  run->machine->program = runner->program;
  machine_start(run->machine, run->heap, runner->entry, 0, NULL);
}

// A throw pops the frames without touching them, so they can be had back.
Status program_run_advance(ProgramRun *run, uint64_t steps) {
  Machine *machine = run->machine;
  const Status status = machine_run(machine, run->heap, steps);
  if (status == STATUS_THREW && machine->depth == 0)
    do
      machine->depth++;
    while (machine_next(machine)->kind == STATEMENT_CALL);
  return status;
}

Type program_run_choice_type(const ProgramRun *run) {
  const Machine *machine = run->machine;
  return machine->frames[machine->depth - 1].method->locals[machine_next(machine)->target].type;
}

static const Liveness *liveness_of(ProgramRunner *runner, const Function *function) {
  if (!g_hash_table_contains(runner->liveness, function))
    g_hash_table_insert(runner->liveness, (gpointer)function, liveness_new(function));
  return g_hash_table_lookup(runner->liveness, function);
}

static void clear_dead_values(ProgramRunner *runner, Machine *machine) {
  for (size_t number = 0; number < machine->depth; number++) {
    const StackFrame *frame = &machine->frames[number];
    const Function *function = frame->method;
    const Liveness *liveness = liveness_of(runner, function);
    for (size_t i = 1; i < function->local_count; i++) {
      const bool is_live =
          number + 1 == machine->depth
              ? liveness_is_live(liveness, frame->statement, i)
              : liveness_outlasts(liveness, &function->statements[frame->statement], i);
      if (!is_live && !(function->locals[i].name && type_is_pointer(function->locals[i].type)))
        machine_locals(machine, number)[i] = 0;
    }
  }
}

// Points the machine into the collector's copy.
static Value mark(ProgramRunner *runner, Machine *machine, const Heap *heap) {
  clear_dead_values(runner, machine);
  collector_begin(runner->collector, heap);
  machine_collect(machine, runner->collector);
  for (Value at = 1; at < (Value)heap->length; at = heap_next(heap, at))
    if (heap_cell(heap, at)->storage == STORAGE_STACK && !heap_cell(heap, at)->freed)
      collector_keep(runner->collector, at);
  for (Value at = 1; at < (Value)heap->length; at = heap_next(heap, at)) {
    const Cell *cell = heap_cell(heap, at);
    if (cell->storage == STORAGE_MALLOC && !cell->freed && !collector_moved(runner->collector, at))
      return at;
  }
  return 0;
}

Value program_run_find_lost(ProgramRunner *runner, ProgramRun *run) {
  machine_assign(runner->scratch, run->machine);
  return mark(runner, runner->scratch, run->heap);
}

bool program_run_collect(ProgramRunner *runner, ProgramRun *run) {
  const bool has_lost = mark(runner, run->machine, run->heap) != 0;
  collector_finish(runner->collector, run->heap);
  return has_lost;
}

void program_run_list_roots(const ProgramRun *run, GArray *roots) {
  for (size_t frame = 0; frame < run->machine->depth; frame++) {
    const Function *function = run->machine->frames[frame].method;
    for (size_t i = 1; i < function->local_count; i++) {
      const Value cell = address_cell(machine_locals(run->machine, frame)[i]);
      if (type_is_pointer(function->locals[i].type) && cell != 0)
        g_array_append_val(roots, cell);
    }
  }
}
