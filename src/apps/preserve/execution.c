// Watches the interpreter through its hooks, and notes what crosses the boundary.
#include "apps/preserve/execution.h"

// In statements without a crossing.
enum { FIRST_PROBE = 1 << 12, PROBE_GROWTH = 4, SILENCE_LIMIT = 1 << 22 };

static Value frame_object(const Execution *execution, size_t from_top) {
  const Machine *machine = execution->machine;
  return from_top < machine->depth ? machine_locals(machine, machine->depth - 1 - from_top)[0] : 0;
}

// Notes a crossing from the object `actor` to the cell `other`, if they are on different sides.
static Crossing *cross(Execution *execution, CrossingKind kind, Value actor, Value other) {
  const bool by_affected = cell_is_affected(execution->heap, actor);
  if (by_affected == cell_is_affected(execution->heap, other))
    return NULL;
  const Crossing crossing = {.kind = kind,
                             .by_affected = by_affected,
                             .statement = machine_next(execution->machine),
                             .party = by_affected ? other : actor,
                             .first_value = execution->values->len};
  g_array_append_val(execution->crossings, crossing);
  return &g_array_index(execution->crossings, Crossing, execution->crossings->len - 1);
}

static void add_value(Execution *execution, Crossing *crossing, TypeKind kind, Value value) {
  const TypedValue typed = {kind, value};
  g_array_append_val(execution->values, typed);
  crossing->value_count++;
}

static void on_enter(void *context, const Machine *machine, Heap *heap) {
  Execution *execution = context;
  if (machine->depth == 1)
    return;
  const StackFrame *caller = &machine->frames[machine->depth - 2];
  const Statement *site = &caller->method->statements[caller->statement];
  if (execution->calls && !cell_is_affected(heap, frame_object(execution, 1)))
    g_hash_table_add(execution->calls, (gpointer)site);
  Crossing *call =
      cross(execution, CROSSING_CALL, frame_object(execution, 1), frame_object(execution, 0));
  if (!call)
    return;
  call->statement = site;
  call->method = machine->frames[machine->depth - 1].method;
  const Value *locals = machine_locals(machine, machine->depth - 1);
  for (size_t i = 0; i <= call->method->parameter_count; i++)
    add_value(execution, call, call->method->locals[i].type.kind, locals[i]);
}

static void on_leave(void *context, const Machine *machine, G_GNUC_UNUSED Heap *heap, bool threw,
                     Value value) {
  Execution *execution = context;
  Crossing *leaving = cross(execution, threw ? CROSSING_THROW : CROSSING_RETURN,
                            frame_object(execution, 0), frame_object(execution, 1));
  if (!leaving)
    return;
  leaving->method = machine->frames[machine->depth - 1].method;
  const TypeKind kind = threw ? TYPE_EXCEPTION : leaving->method->result.kind;
  if (kind != TYPE_VOID)
    add_value(execution, leaving, kind, value);
}

// The values are the cell, what is read or written, and for an element its index. The length of an
// array is read as a field is.
static void on_access(void *context, const Machine *machine, G_GNUC_UNUSED Heap *heap,
                      const Statement *statement, Value cell, Value value) {
  Execution *execution = context;
  const CrossingKind kind = statement->kind == STATEMENT_STORE ? CROSSING_WRITE : CROSSING_READ;
  Crossing *access = cross(execution, kind, frame_object(execution, 0), cell);
  if (!access)
    return;
  add_value(execution, access, statement->left.type.kind, cell);
  add_value(execution, access, statement->field ? statement->field->type.kind : TYPE_INT, value);
  if (operand_exists(statement->index))
    add_value(execution, access, TYPE_INT,
              operand_value(&statement->index, machine_locals(machine, machine->depth - 1)));
}

static void on_release(void *context, G_GNUC_UNUSED const Machine *machine,
                       G_GNUC_UNUSED Heap *heap, Value node) {
  Execution *execution = context;
  Crossing *release = cross(execution, CROSSING_FREE, frame_object(execution, 0), node);
  if (release)
    add_value(execution, release, TYPE_REFERENCE, node);
}

static void on_allocate(void *context, const Machine *machine, Heap *heap, Value reference) {
  const Execution *execution = context;
  Cell *cell = heap_cell(heap, reference);
  cell->tag = cell_is_affected(heap, frame_object(execution, 0)) ||
              (!cell->record->is_node && revision_affects(execution->revision, cell->record));
  if (execution->origins)
    g_hash_table_insert(execution->origins, GSIZE_TO_POINTER(reference),
                        (gpointer)machine_next(machine));
}

static bool on_compare(void *context, const Statement *branch, Value left, Value right,
                       bool holds) {
  const Execution *execution = context;
  return execution->steerer ? steerer_watch(execution->steerer, branch, left, right, holds) : holds;
}

static const Record *substitute(void *context, const Record *class) {
  const Execution *execution = context;
  const Machine *machine = execution->machine;
  return revision_creates(execution->revision, execution->version,
                          machine->frames[machine->depth - 1].method->owner, class);
}

static Execution *assemble(const Revision *revision, Version version, Heap *heap,
                           Machine *machine) {
  Execution *execution = g_new(Execution, 1);
  *execution = (Execution){.revision = revision,
                           .version = version,
                           .heap = heap,
                           .machine = machine,
                           .hooks = {.context = execution,
                                     .enter = on_enter,
                                     .leave = on_leave,
                                     .access = on_access,
                                     .allocate = on_allocate,
                                     .release = on_release,
                                     .compare = on_compare,
                                     .substitute = substitute},
                           .crossings = g_array_new(false, false, sizeof(Crossing)),
                           .values = g_array_new(false, false, sizeof(TypedValue))};
  machine->hooks = &execution->hooks;
  return execution;
}

Execution *execution_new(const Revision *revision, Version version) {
  Execution *execution = assemble(revision, version, heap_new(), machine_new());
  machine_start(execution->machine, execution->heap, revision->start, 0, NULL);
  return execution;
}

Execution *execution_copy(const Execution *execution) {
  g_assert(execution_is_drained(execution));
  return assemble(execution->revision, execution->version, heap_copy(execution->heap),
                  machine_copy(execution->machine));
}

void execution_assign(Execution *execution, const Execution *from) {
  g_assert(execution_is_drained(from) && execution->version == from->version);
  heap_assign(execution->heap, from->heap);
  machine_assign(execution->machine, from->machine);
  execution->machine->hooks = &execution->hooks;
  execution->delivered = execution->crossings->len;
}

void execution_free(Execution *execution) {
  if (!execution)
    return;
  heap_free(execution->heap);
  machine_free(execution->machine);
  g_array_unref(execution->crossings);
  g_array_unref(execution->values);
  g_clear_pointer(&execution->origins, g_hash_table_unref);
  g_free(execution);
}

// Looks ahead, on a copy, for a state that repeats before anything crosses.
static void probe(Execution *execution, uint64_t steps) {
  g_autoptr(Execution) copy = execution_copy(execution);
  const Status status = machine_finish(copy->machine, copy->heap, copy->machine->steps + steps);
  if (status == STATUS_ENDLESS && copy->crossings->len == 0)
    execution->machine->ending = copy->machine->ending;
}

static void run_silently(Execution *execution) {
  Machine *machine = execution->machine;
  uint64_t next_probe = FIRST_PROBE;
  for (uint64_t steps = 1; machine_run(machine, execution->heap, 1) == STATUS_RUNNING; steps++) {
    if (execution->crossings->len > 0)
      return;
    if (steps == SILENCE_LIMIT) {
      machine->ending = (CallEnd){.status = STATUS_LIMIT, .statement = machine_next(machine)};
    } else if (steps == next_probe) {
      probe(execution, steps);
      next_probe *= PROBE_GROWTH;
    }
  }
}

static CrossingKind standstill(const CallEnd *ending) {
  switch (ending->status) {
  case STATUS_CHOOSING:
    return CROSSING_CHOICE;
  case STATUS_RETURNED:
  case STATUS_THREW:
    return CROSSING_END;
  case STATUS_LIMIT:
  case STATUS_OVERFLOW:
  case STATUS_UNSUPPORTED:
    return CROSSING_LIMIT;
  default:
    return ending->fault == FAULT_NO_METHOD || ending->fault == FAULT_NO_FIELD ? CROSSING_MISFIT
                                                                               : CROSSING_HALT;
  }
}

Crossing execution_next(Execution *execution) {
  if (execution_is_drained(execution)) {
    g_array_set_size(execution->crossings, 0);
    g_array_set_size(execution->values, 0);
    execution->delivered = 0;
    const uint64_t steps = execution->machine->steps;
    run_silently(execution);
    execution->silence = execution->machine->steps - steps;
  }
  if (!execution_is_drained(execution))
    return g_array_index(execution->crossings, Crossing, execution->delivered++);

  // The party is the unaffected object that waits for the outcome.
  const CallEnd *ending = &execution->machine->ending;
  size_t waiting = 0;
  while (cell_is_affected(execution->heap, frame_object(execution, waiting)))
    waiting++;
  const CrossingKind kind = standstill(ending);
  return (Crossing){.kind = kind,
                    .by_affected = waiting > 0,
                    .statement = kind == CROSSING_END ? NULL : ending->statement,
                    .party = frame_object(execution, waiting)};
}

TypeKind execution_choice_type(const Execution *execution) {
  const Machine *machine = execution->machine;
  const Function *method = machine->frames[machine->depth - 1].method;
  return method->locals[machine_next(machine)->target].type.kind;
}
