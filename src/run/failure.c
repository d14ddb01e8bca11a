// No garbage is collected here, so a block keeps its reference from one replay to the next.
#include "run/failure.h"

typedef struct Replayer {
  ProgramRunner *runner;
  const GArray *values;
  ProgramFailure *failure;
} Replayer;

static bool only_chooses(const Function *function) {
  FOR_EACH_STATEMENT (const Statement, at, function)
    if (at->kind == STATEMENT_BRANCH || at->kind == STATEMENT_STORE)
      return false;
  return true;
}

static Location locate_choice(const Machine *machine) {
  size_t frame = machine->depth - 1;
  while (frame > 1 && only_chooses(machine->frames[frame].method))
    frame--;
  return stack_frame_statement(&machine->frames[frame])->location;
}

static void note_allocation(void *context, const Machine *machine, G_GNUC_UNUSED Heap *heap,
                            Value cell) {
  ProgramFailure *failure = context;
  if (cell == failure->block)
    failure->allocated = machine_next(machine);
}

static void note_release(void *context, const Machine *machine, G_GNUC_UNUSED Heap *heap,
                         Value cell) {
  ProgramFailure *failure = context;
  if (cell == failure->block)
    failure->freed = machine_next(machine);
}

// Runs so many statements from the start, or fewer if the run ends or the choices run out.
static Status run_for(const Replayer *replayer, uint64_t steps) {
  ProgramFailure *failure = replayer->failure;
  ProgramRun *run = failure->run;
  const Hooks hooks = {failure, .allocate = note_allocation, .release = note_release};
  run->machine->hooks = &hooks;
  program_run_start(replayer->runner, run);
  g_array_set_size(failure->choices, 0);
  Status status;
  while ((status = program_run_advance(run, steps - run->machine->steps)) == STATUS_CHOOSING &&
         failure->choices->len < replayer->values->len) {
    const Type type = program_run_choice_type(run);
    const MadeChoice choice = {g_array_index(replayer->values, Value, failure->choices->len), type,
                               locate_choice(run->machine), machine_next(run->machine)};
    g_array_append_val(failure->choices, choice);
    machine_choose(run->machine, choice.value);
  }
  run->machine->hooks = NULL;
  return status;
}

// A block that is lost stays lost, so bisection finds the statement after which the first one is.
static uint64_t find_loss(const Replayer *replayer, uint64_t lost_by) {
  uint64_t whole_at = 0;
  while (lost_by - whole_at > 1) {
    const uint64_t middle = whole_at + (lost_by - whole_at) / 2;
    run_for(replayer, middle);
    *(program_run_find_lost(replayer->runner, replayer->failure->run) ? &lost_by : &whole_at) =
        middle;
  }
  run_for(replayer, lost_by);
  replayer->failure->block = program_run_find_lost(replayer->runner, replayer->failure->run);
  return lost_by;
}

// The unsupported statement that every path from this one comes to, or one of several; else NULL.
static const Statement *find_inevitable_gap(const Function *function, size_t from) {
  g_autofree const Statement **gaps = g_new0(const Statement *, function->statement_count);
  for (bool grows = true; grows;) {
    grows = false;
    for (size_t i = function->statement_count; i-- > 0;) {
      const Statement *at = &function->statements[i];
      const Statement *gap = at->kind == STATEMENT_UNSUPPORTED ? at : NULL;
      size_t successors[STATEMENT_MAX_SUCCESSORS];
      const size_t count = statement_successors(at, successors);
      if (count > 0 && gaps[successors[0]])
        gap = gaps[successors[count - 1]];
      if (gap && !gaps[i]) {
        gaps[i] = gap;
        grows = true;
      }
    }
  }
  return gaps[from];
}

// An unsupported statement cuts off the rest of its expression, so the temporaries that the rest
// would have read seem dead. The machine stands before the statement after which a block is lost.
static const Statement *find_doubt(const Machine *machine, size_t next) {
  const Statement *at = machine_next(machine);
  const bool returns = at->kind == STATEMENT_RETURN && machine->depth > 1;
  const StackFrame *frame = &machine->frames[machine->depth - 1 - returns];
  const size_t target = stack_frame_statement(frame)->target;
  const bool drops_temporary =
      at->kind == STATEMENT_BRANCH || (target != NO_INDEX && !frame->method->locals[target].name);
  return drops_temporary && at->kind != STATEMENT_CALL ? find_inevitable_gap(frame->method, next)
                                                       : NULL;
}

static Value block_of_fault(const Machine *machine) {
  const Statement *at = machine_next(machine);
  const bool uses_block = at->kind == STATEMENT_FREE || at->field;
  return uses_block
             ? address_cell(operand_value(&at->left, machine_locals(machine, machine->depth - 1)))
             : 0;
}

ProgramFailure *failure_replay(ProgramRunner *runner, const GArray *values, uint64_t step_limit) {
  g_autoptr(ProgramFailure) failure = g_new0(ProgramFailure, 1);
  failure->choices = g_array_new(false, false, sizeof(MadeChoice));
  failure->stack = g_array_new(false, false, sizeof(StackFrame));
  failure->run = program_run_new();
  const Replayer replayer = {runner, values, failure};
  const Machine *machine = failure->run->machine;
  const Status status = run_for(&replayer, step_limit);
  uint64_t steps = machine->steps;
  if (status == STATUS_FAULTED) {
    failure->fault = machine->ending.fault;
    failure->block = block_of_fault(machine);
  } else if (program_run_find_lost(runner, failure->run)) {
    steps = find_loss(&replayer, steps);
  } else {
    return NULL;
  }
  const size_t next = machine->depth > 0 ? machine->frames[machine->depth - 1].statement : 0;
  run_for(&replayer, steps - 1);
  if (failure->fault == FAULT_NONE)
    failure->unsupported = find_doubt(machine, next);
  for (size_t frame = machine->depth; frame-- > 1;) // the entry has no source
    g_array_append_val(failure->stack, machine->frames[frame]);
  if (failure->stack->len == 0)
    g_array_append_val(failure->stack, machine->frames[0]);
  return g_steal_pointer(&failure);
}

void failure_free(ProgramFailure *failure) {
  if (!failure)
    return;
  g_array_unref(failure->choices);
  g_array_unref(failure->stack);
  program_run_free(failure->run);
  g_free(failure);
}

const char *failure_describe(const ProgramFailure *failure) {
  return failure->fault == FAULT_NONE ? "a block is lost" : fault_describe(failure->fault);
}
