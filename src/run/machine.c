// The meaning of each statement on a concrete heap.
#include "run/machine.h"

#include "ir/boxes.h"
#include "ir/words.h"
#include "run/bytes.h"
#include "run/callbacks.h"
#include "run/primitives.h"
#include "run/ropes.h"
#include "run/strings.h"

// A run that needs more words than this, for its heap or for its stack, or that prints more bytes,
// ends with STATUS_LIMIT.
enum { MAX_WORDS = HEAP_MAX_WORDS };

Machine *machine_new(void) {
  return g_new0(Machine, 1);
}

Machine *machine_copy(const Machine *machine) {
  Machine *copy = machine_new();
  machine_assign(copy, machine);
  return copy;
}

void machine_free(Machine *machine) {
  if (!machine)
    return;
  g_free(machine->frames);
  g_free(machine->locals);
  g_free(machine);
}

static size_t locals_in_use(const Machine *machine) {
  if (machine->depth == 0)
    return 0;
  const StackFrame *top = &machine->frames[machine->depth - 1];
  return top->base + top->method->local_count;
}

static void reserve(Machine *machine, size_t frames, size_t locals) {
  if (frames > machine->frame_capacity) {
    machine->frame_capacity = MAX(frames, 2 * machine->frame_capacity);
    machine->frames = g_renew(StackFrame, machine->frames, machine->frame_capacity);
  }
  if (locals > machine->local_capacity) {
    machine->local_capacity = MAX(locals, 2 * machine->local_capacity);
    machine->locals = g_renew(Value, machine->locals, machine->local_capacity);
  }
}

void machine_assign(Machine *machine, const Machine *from) {
  machine->program = from->program;
  machine->hooks = from->hooks;
  machine->thread = from->thread;
  machine->ending = from->ending;
  machine->steps = from->steps;
  machine->depth = from->depth;
  if (from->depth == 0)
    return;
  reserve(machine, from->depth, locals_in_use(from));
  memcpy(machine->frames, from->frames, from->depth * sizeof(StackFrame));
  memcpy(machine->locals, from->locals, locals_in_use(from) * sizeof(Value));
}

// Each of the functions below that returns a bool says whether the machine is still running.

static bool stop(Machine *machine, Status status, const Statement *statement) {
  machine->ending = (CallEnd){.status = status, .statement = statement};
  return false;
}

// What a model does on its own, it does about the ending that came before.
const Statement *machine_place_to_show(const Machine *machine, const Statement *statement) {
  Origin origin = machine->frames[machine->depth - 1].method->origin;
  for (size_t depth = machine->depth - 1; origin != ORIGIN_USER && depth-- > 0;) {
    const StackFrame *frame = &machine->frames[depth];
    if (frame->method->origin < origin) {
      origin = frame->method->origin;
      statement = &frame->method->statements[frame->statement];
    }
  }
  return origin == ORIGIN_MODEL && machine->ending.statement ? machine->ending.statement
                                                             : statement;
}

static bool stop_at_limit(Machine *machine, const Statement *statement) {
  return stop(machine, STATUS_LIMIT, machine_place_to_show(machine, statement));
}

static bool fail(Machine *machine, Fault fault, const Statement *statement) {
  statement = machine_place_to_show(machine, statement);
  machine->ending = (CallEnd){.status = STATUS_FAULTED, .fault = fault, .statement = statement};
  return false;
}

// The reference must not be null.
static inline const Record *class_of(const Machine *machine, const Heap *heap, Value reference) {
  return reference_is_box(reference) ? box_class(machine->program, reference)
                                     : heap_cell(heap, reference)->record;
}

// Returns the locals of the new frame. They start as 0, so the collector never sees a stale one.
static Value *push_frame(Machine *machine, const Function *method, Value receiver) {
  size_t base = locals_in_use(machine);
  reserve(machine, machine->depth + 1, base + method->local_count);
  machine->frames[machine->depth++] = (StackFrame){.method = method, .base = base};
  Value *locals = machine->locals + base;
  memset(locals, 0, method->local_count * sizeof(Value));
  locals[0] = receiver;
  return locals;
}

static void report_entry(const Machine *machine, Heap *heap) {
  if (machine->hooks && machine->hooks->enter)
    machine->hooks->enter(machine->hooks->context, machine, heap);
}

static void pop_frame(Machine *machine, Heap *heap, bool threw, Value value) {
  if (machine->hooks && machine->hooks->leave)
    machine->hooks->leave(machine->hooks->context, machine, heap, threw, value);
  machine->depth--;
}

void machine_start(Machine *machine, Heap *heap, const Function *method, Value receiver,
                   const Value *arguments) {
  machine->depth = 0;
  machine->steps = 0;
  machine->ending = (CallEnd){.status = STATUS_RUNNING};
  Value *locals = push_frame(machine, method, receiver);
  for (size_t i = 0; i < method->parameter_count; i++)
    locals[1 + i] = arguments[i];
  report_entry(machine, heap);
}

static bool method_fits(const Function *method, const Function *written) {
  bool fits = method->parameter_count == written->parameter_count &&
              type_alike(method->result, written->result);
  for (size_t i = 1; fits && i <= method->parameter_count; i++)
    fits = type_alike(method->locals[i].type, written->locals[i].type);
  return fits;
}

const Function *class_dispatch_substituted(const Record *class, const Statement *call) {
  const Function *callee = call->callee;
  bool is_super_call = call->left.local == 0;
  if (callee->is_constructor && !is_super_call) {
    for (size_t i = 0; i < class->constructors->len; i++)
      if (method_fits(class->constructors->pdata[i], callee))
        return class->constructors->pdata[i];
    return NULL;
  }
  if (class_extends(class, callee->owner))
    return class_dispatch(class, call);
  const Function *namesake = class_find_method(class, callee->name);
  return namesake && method_fits(namesake, callee) ? namesake : NULL;
}

static const Function *find_method(const Machine *machine, const Record *class,
                                   const Statement *call) {
  return machine->hooks && machine->hooks->substitute ? class_dispatch_substituted(class, call)
                                                      : class_dispatch(class, call);
}

static bool run_call(Machine *machine, Heap *heap, const Statement *call) {
  size_t base = machine->frames[machine->depth - 1].base;
  Value receiver = operand_value(&call->left, machine->locals + base);
  if (receiver == 0 && call->callee->owner)
    return fail(machine, FAULT_NULL, call);
  if (base + machine->depth > MAX_WORDS)
    return stop_at_limit(machine, call);
  const Function *method = call->callee->owner
                               ? find_method(machine, class_of(machine, heap, receiver), call)
                               : call->callee;
  if (!method)
    return fail(machine, FAULT_NO_METHOD, call);
  Value *locals = push_frame(machine, method, receiver);
  for (size_t i = 0; i < method->parameter_count; i++)
    locals[1 + i] = operand_value(&call->arguments[i], machine->locals + base);
  report_entry(machine, heap);
  return true;
}

// Gives the current statement of the top frame its result, and moves on.
static void complete(Machine *machine, Value value) {
  const Statement *statement = machine_next(machine);
  StackFrame *top = &machine->frames[machine->depth - 1];
  if (statement->target != NO_INDEX)
    machine->locals[top->base + statement->target] = value;
  top->statement = statement->next;
}

static bool run_return(Machine *machine, Heap *heap, const Statement *statement,
                       const Value *locals) {
  const bool is_driver = machine->frames[0].method->is_driver;
  const bool is_model = machine->frames[machine->depth - 1].method->origin == ORIGIN_MODEL;
  bool is_void = statement->left.type.kind == TYPE_VOID;
  Value result = is_void ? 0 : operand_value(&statement->left, locals);
  for (size_t i = 0; i < statement->argument_count; i++)
    machine->further_results[i] = operand_value(&statement->arguments[i], locals);
  pop_frame(machine, heap, false, result);
  // A driver has no source, so the return of what it has called is the one to show.
  const Statement *shown =
      is_driver && machine->ending.statement ? machine->ending.statement : statement;
  if (machine->depth > 0) {
    if (machine->depth == 1 && is_driver && !is_model)
      machine->ending.statement = statement;
    complete(machine, result);
    return true;
  }
  machine->ending = (CallEnd){.status = STATUS_RETURNED, .value = result, .statement = shown};
  return false;
}

static bool run_throw(Machine *machine, Heap *heap, const Statement *statement,
                      const Value *locals) {
  Value exception = operand_value(&statement->left, locals);
  // To throw a local exception only passes on what a handler caught, as after a `finally`.
  if (statement->left.local == NO_INDEX || statement->left.type.kind == TYPE_REFERENCE ||
      !machine->ending.statement)
    machine->ending.statement = machine_place_to_show(machine, statement);
  for (; machine->depth > 0; pop_frame(machine, heap, true, exception)) {
    const Statement *at = machine_next(machine);
    if (at->handler == NO_INDEX)
      continue;
    StackFrame *top = &machine->frames[machine->depth - 1];
    if (at->caught != NO_INDEX)
      machine->locals[top->base + at->caught] = exception;
    top->statement = at->handler;
    return true;
  }
  machine->ending.status = STATUS_THREW;
  machine->ending.value = exception;
  return false;
}

// The cell that a statement touches, or NULL after a fault.
static inline Cell *touch(Machine *machine, const Heap *heap, const Statement *statement,
                          Value reference) {
  if (G_LIKELY(reference > 0 && !heap_cell(heap, reference)->freed))
    return heap_cell(heap, reference);
  fail(machine, reference_is_box(reference) ? FAULT_NO_FIELD : memory_check_use(heap, reference),
       statement);
  return NULL;
}

static inline bool is_unset(const Operand *operand, Value value) {
  return G_UNLIKELY(value == VALUE_UNSET) && type_may_be_unset(operand->type);
}

static bool survives(Machine *machine, MemoryOutcome outcome, const Statement *statement) {
  if (outcome.fault != FAULT_NONE)
    return fail(machine, outcome.fault, statement);
  return !outcome.is_unsupported || stop(machine, STATUS_UNSUPPORTED, statement);
}

static inline void report_access(const Machine *machine, Heap *heap, const Statement *statement,
                                 Value cell, Value value) {
  if (G_UNLIKELY(machine->hooks) && machine->hooks->access)
    machine->hooks->access(machine->hooks->context, machine, heap, statement, cell, value);
}

// The block holds something of another type there.
static bool run_byte_access(Machine *machine, Heap *heap, const Statement *statement, Value address,
                            Value *locals) {
  const Type type = statement->field->type;
  return survives(machine,
                  statement->kind == STATEMENT_LOAD
                      ? bytes_load(heap, address, type, &locals[statement->target])
                      : bytes_store(heap, address, type, operand_value(&statement->right, locals)),
                  statement);
}

static MemoryOutcome touch_padding(Heap *heap, const Statement *access, Value address) {
  return access->kind == STATEMENT_LOAD
             ? memory_check_range(heap, address, field_padded_size(access->field))
             : bytes_fill_padding(heap, address, access->field, access->clears_padding);
}

// A load, a store or the taking of an address, on a place in a block.
static bool run_addressing(Machine *machine, Heap *heap, const Statement *statement,
                           Value *locals) {
  const Value index = operand_value(&statement->index, locals);
  Value address = operand_value(&statement->left, locals);
  const Fault fault = is_unset(&statement->index, index)
                          ? FAULT_UNSET
                          : memory_displace(&address, index, statement->field);
  if (fault != FAULT_NONE)
    return fail(machine, fault, statement);
  if (statement->kind == STATEMENT_ADDRESS) {
    locals[statement->target] = address;
    return true;
  }
  const MemoryAccess access = memory_locate(heap, address, statement->field);
  if (access.fault != FAULT_NONE)
    return fail(machine, access.fault, statement);
  if (access.breaks_type_rule)
    machine->type_pun = statement;
  if (statement->fills_padding &&
      !survives(machine, touch_padding(heap, statement, address), statement))
    return false;
  if (!access.value)
    return run_byte_access(machine, heap, statement, address, locals);
  if (statement->kind == STATEMENT_LOAD)
    locals[statement->target] = *access.value;
  else if (memory_is_read_only(heap, address))
    return fail(machine, FAULT_READ_ONLY, statement);
  else
    *access.value = operand_value(&statement->right, locals);
  report_access(machine, heap, statement, address_cell(address), *access.value);
  return true;
}

static bool run_unbox(Machine *machine, const Statement *load, Value box, Value *locals) {
  if (load->kind != STATEMENT_LOAD || load->field != box_field(box_class(machine->program, box)))
    return fail(machine, FAULT_NO_FIELD, load);
  locals[load->target] = box_content(box, load->field->type);
  return true;
}

static bool run_element_access(Machine *machine, Heap *heap, const Statement *statement,
                               Value array, Value *locals) {
  Cell *cell = touch(machine, heap, statement, array);
  const Value index = operand_value(&statement->index, locals);
  if (!cell)
    return false;
  if (index < 0 || index >= cell->length)
    return fail(machine, FAULT_BOUNDS, statement);
  if (!cell_has_field(cell, statement->field))
    return fail(machine, FAULT_NO_FIELD, statement);
  if (statement->kind == STATEMENT_STORE)
    cell->fields[index] = operand_value(&statement->right, locals);
  const Value element = cell->fields[index];
  report_access(machine, heap, statement, array, element);
  if (statement->kind == STATEMENT_LOAD)
    locals[statement->target] = element;
  return true;
}

static bool run_length(Machine *machine, Heap *heap, const Statement *statement, Value *locals) {
  const Value array = operand_value(&statement->left, locals);
  const Cell *cell = touch(machine, heap, statement, array);
  if (!cell)
    return false;
  locals[statement->target] = cell->length;
  report_access(machine, heap, statement, array, locals[statement->target]);
  return true;
}

static inline bool run_access(Machine *machine, Heap *heap, const Statement *statement,
                              Value *locals) {
  if (statement->left.type.kind == TYPE_ADDRESS)
    return run_addressing(machine, heap, statement, locals);
  Value reference = operand_value(&statement->left, locals);
  if (G_UNLIKELY(operand_exists(statement->index)))
    return run_element_access(machine, heap, statement, reference, locals);
  if (G_UNLIKELY(reference_is_box(reference)))
    return run_unbox(machine, statement, reference, locals);
  Cell *cell = touch(machine, heap, statement, reference);
  if (!cell)
    return statement->field->is_ghost && stop(machine, STATUS_UNSUPPORTED, statement);
  if (G_UNLIKELY(cell->record != statement->field->record) &&
      !cell_has_field(cell, statement->field))
    return fail(machine, FAULT_NO_FIELD, statement);
  Value *field = &cell->fields[statement->field->slot];
  if (statement->kind == STATEMENT_LOAD)
    locals[statement->target] = *field;
  else
    *field = operand_value(&statement->right, locals);
  report_access(machine, heap, statement, reference, *field);
  return true;
}

// C gives no meaning to the distance or the order of addresses in different blocks.
static bool apply(Machine *machine, const Statement *statement, Value a, Value b, Value *result) {
  Type type = statement->left.type;
  if (is_unset(&statement->left, a) || is_unset(&statement->right, b))
    return fail(machine, FAULT_UNSET, statement);
  if (type.kind == TYPE_ADDRESS) {
    if (address_cell(a) != address_cell(b))
      return stop(machine, STATUS_UNSUPPORTED, statement);
    const bool are_numbers = address_cell(a) == 0;
    if (are_numbers && (address_number(a) < 0) != (address_number(b) < 0))
      return stop(machine, STATUS_UNSUPPORTED, statement);
    a = are_numbers ? address_number(a) : address_offset(a);
    b = are_numbers ? address_number(b) : address_offset(b);
  }
  const Fault fault = operator_apply(statement->op, type, a, b, result);
  if (type.bits == 0 ? fault == FAULT_OVERFLOW : fault == FAULT_NONE && *result == VALUE_UNSET)
    return stop(machine, STATUS_OVERFLOW, statement);
  return fault == FAULT_NONE || fail(machine, fault, statement);
}

static inline bool run_arithmetic(Machine *machine, const Statement *statement, Value *locals) {
  const Value a = operand_value(&statement->left, locals);
  const Value b = operand_value(&statement->right, locals);
  Value result = 0;
  // Nearly all arithmetic is counting.
  const bool counts =
      statement->left.type.kind == TYPE_INT && statement->left.type.bits == 0 &&
      ((statement->op == OPERATOR_ADD && !__builtin_add_overflow(a, b, &result)) ||
       (statement->op == OPERATOR_SUBTRACT && !__builtin_sub_overflow(a, b, &result)));
  if (!counts && !apply(machine, statement, a, b, &result))
    return false;
  locals[statement->target] = result;
  return true;
}

static bool run_convert(Machine *machine, const Heap *heap, const Statement *statement,
                        Value *locals) {
  const Type to = machine->frames[machine->depth - 1].method->locals[statement->target].type;
  const Value value = operand_value(&statement->left, locals);
  if (is_unset(&statement->left, value) &&
      (statement->left.type.kind != TYPE_ADDRESS || to.kind == TYPE_REFERENCE))
    return fail(machine, FAULT_UNSET, statement);
  if (to.kind == TYPE_REFERENCE && value != 0 &&
      (address_offset(value) != 0 || heap_cell(heap, value)->record != to.record))
    return stop(machine, STATUS_UNSUPPORTED, statement);
  locals[statement->target] = type_wrap(to, value);
  return true;
}

static bool is_a(const Machine *machine, const Heap *heap, const Statement *test,
                 const Value *locals) {
  const Value value = operand_value(&test->left, locals);
  const Value right = operand_value(&test->right, locals);
  if (test->left.type.kind == TYPE_EXCEPTION)
    return exception_extends(machine->program, value, right);
  const Record *base = test->record ? test->record
                       : right      ? class_of(machine, heap, right)->component
                                    : NULL;
  return value != 0 && class_extends(class_of(machine, heap, value), base);
}

// A comparison that may fault, or that a hook watches.
static bool run_checked_branch(Machine *machine, const Statement *statement, Value a, Value b,
                               size_t *next) {
  const Type *type = &statement->left.type;
  const bool orders = statement->op >= OPERATOR_LESS;
  if (orders && type->kind == TYPE_DATA && (a == 0 || b == 0))
    return fail(machine, FAULT_NULL_ORDERED, statement);
  if ((is_unset(&statement->left, a) || is_unset(&statement->right, b)) &&
      !operand_is_constant(statement->right, VALUE_UNSET))
    return fail(machine, FAULT_UNSET, statement);
  Value holds = comparison_holds(statement->op, a, b);
  if (orders && (type->is_unsigned || type->kind == TYPE_ADDRESS) &&
      !apply(machine, statement, a, b, &holds))
    return false;
  if (G_UNLIKELY(machine->hooks) && machine->hooks->compare &&
      statement->left.type.kind == TYPE_INT)
    holds = machine->hooks->compare(machine->hooks->context, statement, a, b, holds);
  if (!holds)
    *next = statement->otherwise;
  return true;
}

static inline bool run_branch(Machine *machine, const Statement *statement, const Value *locals,
                              size_t *next) {
  const Value a = operand_value(&statement->left, locals);
  const Value b = operand_value(&statement->right, locals);
  // Nearly all branches test two set values for equality.
  if (statement->op >= OPERATOR_LESS ||
      G_UNLIKELY(a == VALUE_UNSET || b == VALUE_UNSET || machine->hooks))
    return run_checked_branch(machine, statement, a, b, next);
  if ((a == b) != (statement->op == OPERATOR_EQUAL))
    *next = statement->otherwise;
  return true;
}

static bool run_new(Machine *machine, Heap *heap, const Statement *statement, Value *locals) {
  const Hooks *hooks = machine->hooks;
  const Record *record = statement->record;
  if (hooks && hooks->substitute && !record->is_node)
    record = hooks->substitute(hooks->context, record);
  size_t length = record->fields->len;
  bool is_cut = false;
  if (operand_exists(statement->left)) {
    const Value bytes = operand_value(&statement->left, locals);
    if (is_unset(&statement->left, bytes))
      return fail(machine, FAULT_UNSET, statement);
    length = record->size ? memory_fields_in(record, (uint64_t)bytes) : (size_t)bytes;
    is_cut = record->size && (uint64_t)bytes % record->size != 0;
  }
  if (length > MAX_WORDS || heap->length > MAX_WORDS)
    return stop_at_limit(machine, statement);
  const Value cell =
      heap_allocate_block(heap, record, length, statement->storage, statement->right.constant);
  heap_cell(heap, cell)->is_cut = is_cut;
  locals[statement->target] = cell;
  if (hooks && hooks->allocate)
    hooks->allocate(hooks->context, machine, heap, cell);
  return true;
}

static bool run_free(Machine *machine, Heap *heap, const Statement *statement, Value node) {
  if (node == 0)
    return true;
  const Fault fault = memory_check_free(heap, node, statement->storage);
  if (fault != FAULT_NONE)
    return fail(machine, fault, statement);
  heap_release(heap, node);
  if (machine->hooks && machine->hooks->release)
    machine->hooks->release(machine->hooks->context, machine, heap, node);
  return true;
}

static bool run_string(Machine *machine, Heap *heap, const Statement *statement, Value *locals) {
  Value arguments[STRING_MAX_ARGUMENTS] = {0}, result = 0;
  for (size_t i = 0; i < statement->argument_count; i++)
    arguments[i] = operand_value(&statement->arguments[i], locals);
  if (!survives(machine, string_apply(heap, statement, arguments, &result), statement))
    return false;
  if (statement->target != NO_INDEX)
    locals[statement->target] = result;
  return true;
}

static bool run_box(Machine *machine, Heap *heap, const Statement *statement, Value *locals) {
  const Value value = operand_value(&statement->left, locals);
  Value *box = &locals[statement->target];
  if (statement->left.type.kind != TYPE_INT || value == (int8_t)value)
    return box_make(statement->record, statement->left.type, value, box) ||
           stop(machine, STATUS_OVERFLOW, statement);
  if (heap->length > MAX_WORDS)
    return stop_at_limit(machine, statement);
  *box = heap_allocate(heap, statement->record);
  heap_set(heap, *box, box_field(statement->record), value);
  return true;
}

static bool run_text(Machine *machine, Heap *heap, const Statement *statement, Value *locals) {
  return rope_apply(heap, statement, operand_value(&statement->left, locals),
                    operand_value(&statement->right, locals), &locals[statement->target],
                    &machine->steps) ||
         stop_at_limit(machine, statement);
}

// A string is read even if nobody looks at the output, since that may fault.
static bool run_output(Machine *machine, const Heap *heap, const Statement *statement,
                       Value value) {
  if (is_unset(&statement->left, value))
    return fail(machine, FAULT_UNSET, statement);
  if (!machine->output && statement->left.type.kind != TYPE_ADDRESS)
    return true;
  g_autoptr(GString) unseen = machine->output ? NULL : g_string_new(NULL);
  GString *output = machine->output ? machine->output : unseen;
  if (output->len > MAX_WORDS)
    return stop_at_limit(machine, statement);
  if (statement->left.type.kind == TYPE_TEXT) {
    machine->steps += rope_spell(heap, value, output);
    return true;
  }
  if (statement->left.type.kind == TYPE_DATA) {
    plain_value_format(statement->left.type, value, output);
    return true;
  }
  if (operand_exists(statement->left))
    return survives(machine, string_convert(heap, statement->text, value, output), statement);
  g_string_append(output, statement->text);
  return true;
}

static bool run_compare(Machine *machine, const Statement *statement, Value *locals) {
  const Value a = operand_value(&statement->left, locals),
              b = operand_value(&statement->right, locals);
  if (is_unset(&statement->left, a) || is_unset(&statement->right, b))
    return fail(machine, FAULT_UNSET, statement);
  if (statement->left.type.kind == TYPE_DATA && (a == 0 || b == 0))
    return fail(machine, FAULT_NULL, statement);
  locals[statement->target] = callback_compare(statement, a, b);
  return true;
}

static bool run_destroy(Machine *machine, const Statement *statement, Value item) {
  if (item == VALUE_UNSET)
    return fail(machine, FAULT_UNSET, statement);
  if (machine->destroyed && machine->destroyed->len > MAX_WORDS)
    return stop_at_limit(machine, statement);
  if (machine->destroyed)
    g_array_append_vals(machine->destroyed, &(Destruction){statement->text, item}, 1);
  return true;
}

static bool run_lock(Machine *machine, Heap *heap, const Statement *statement, Value reference) {
  Cell *cell = touch(machine, heap, statement, reference);
  if (!cell)
    return false;
  if (cell->lock_count > 0 && cell->lock_owner != machine->thread)
    return stop(machine, STATUS_BLOCKED, statement);
  cell->lock_owner = machine->thread;
  cell->lock_count++;
  return true;
}

static void unlock(Cell *cell) {
  if (--cell->lock_count == 0)
    cell->lock_owner = 0;
}

static bool has_checked_path(const Function *function, const Heap *heap, Value from, Value to) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GArray) found = g_array_new(false, false, sizeof(Value));
  g_array_append_val(found, from);
  for (guint i = 0; i < found->len; i++) {
    const Value node = g_array_index(found, Value, i);
    if (node == 0 || heap_cell(heap, node)->freed || !g_hash_table_add(seen, heap_cell(heap, node)))
      continue;
    FOR_EACH_STATEMENT (const Statement, check, function)
      if (check->kind == STATEMENT_CHECK_PATH &&
          cell_has_field(heap_cell(heap, node), check->field))
        g_array_append_vals(found, &heap_cell(heap, node)->fields[check->field->slot], 1);
  }
  return g_hash_table_contains(seen, heap_cell(heap, to));
}

static bool run_check_path(Machine *machine, const Heap *heap, const Statement *check,
                           const Value *locals) {
  const Value from = operand_value(&check->left, locals);
  const Value to = operand_value(&check->right, locals);
  const Function *function = machine->frames[machine->depth - 1].method;
  return (to != 0 && !heap_cell(heap, to)->freed &&
          (from == to || !has_checked_path(function, heap, from, to))) ||
         stop(machine, STATUS_UNSUPPORTED, check);
}

// Runs a statement, unless it changes frames. Returns whether the same frame goes on, at `next`,
// which starts as statement->next.
static inline bool run_simple(Machine *machine, Heap *heap, const Statement *statement,
                              Value *locals, size_t *next) {
  switch (statement->kind) {
  case STATEMENT_COPY:
    locals[statement->target] = operand_value(&statement->left, locals);
    return true;
  case STATEMENT_LOAD:
  case STATEMENT_STORE:
    return run_access(machine, heap, statement, locals);
  case STATEMENT_ARITHMETIC:
    return run_arithmetic(machine, statement, locals);
  case STATEMENT_BRANCH:
    return run_branch(machine, statement, locals, next);
  case STATEMENT_CONVERT:
    return run_convert(machine, heap, statement, locals);
  case STATEMENT_IS_A:
    locals[statement->target] = is_a(machine, heap, statement, locals);
    return true;
  case STATEMENT_LENGTH:
    return run_length(machine, heap, statement, locals);
  case STATEMENT_BOX:
    return run_box(machine, heap, statement, locals);
  case STATEMENT_TEXT:
    return run_text(machine, heap, statement, locals);
  case STATEMENT_ADDRESS:
    return run_addressing(machine, heap, statement, locals);
  case STATEMENT_PRIMITIVE:
    return survives(machine,
                    primitive_run(heap, machine->frames[machine->depth - 1].method, statement,
                                  locals, &machine->steps),
                    statement);
  case STATEMENT_GLOBAL:
    locals[statement->target] = heap_global(statement->global);
    return true;
  case STATEMENT_OUTPUT:
    return run_output(machine, heap, statement, operand_value(&statement->left, locals));
  case STATEMENT_STRING:
    return run_string(machine, heap, statement, locals);
  case STATEMENT_COMPARE:
    return run_compare(machine, statement, locals);
  case STATEMENT_DESTROY:
    return run_destroy(machine, statement, operand_value(&statement->left, locals));
  case STATEMENT_NEW:
    return run_new(machine, heap, statement, locals);
  case STATEMENT_FREE:
    return run_free(machine, heap, statement, operand_value(&statement->left, locals));
  case STATEMENT_LOCK:
    return run_lock(machine, heap, statement, operand_value(&statement->left, locals));
  case STATEMENT_UNLOCK:
    unlock(heap_cell(heap, operand_value(&statement->left, locals)));
    return true;
  case STATEMENT_CHECK_PATH:
    return run_check_path(machine, heap, statement, locals);
  case STATEMENT_CHOOSE:
    if (!operand_exists(statement->right))
      return stop(machine, STATUS_CHOOSING, statement);
    locals[statement->target] = statement->right.constant;
    return true;
  case STATEMENT_FAULT:
    return fail(machine, statement->fault, statement);
  case STATEMENT_FAIL_REQUIRE:
    return stop(machine, STATUS_REQUIRE, statement);
  case STATEMENT_UNSUPPORTED:
    stop(machine, STATUS_UNSUPPORTED, machine_place_to_show(machine, statement));
    machine->ending.construct = statement;
    return false;
  case STATEMENT_SKIP:
    return true;
  default:
    return false;
  }
}

static bool change_frame(Machine *machine, Heap *heap, const Statement *statement,
                         const Value *locals) {
  if (statement->kind == STATEMENT_CALL)
    return run_call(machine, heap, statement);
  return (statement->kind == STATEMENT_RETURN ? run_return : run_throw)(machine, heap, statement,
                                                                        locals);
}

// Runs the top frame until another is on top, or until `*fuel` statements have run.
static bool run_frame(Machine *machine, Heap *heap, uint64_t *fuel) {
  StackFrame *top = &machine->frames[machine->depth - 1];
  const Statement *statements = top->method->statements;
  Value *locals = machine->locals + top->base;
  for (size_t next = top->statement; *fuel > 0; top->statement = next) {
    const Statement *statement = &statements[next];
    --*fuel;
    next = statement->next;
    if (!run_simple(machine, heap, statement, locals, &next))
      return machine->ending.status == STATUS_RUNNING &&
             change_frame(machine, heap, statement, locals);
  }
  return true;
}

Status machine_run(Machine *machine, Heap *heap, uint64_t steps) {
  if (machine->ending.status == STATUS_BLOCKED)
    machine->ending = (CallEnd){.status = STATUS_RUNNING};
  uint64_t fuel = steps;
  bool running = machine->ending.status == STATUS_RUNNING;
  while (running && fuel > 0)
    running = run_frame(machine, heap, &fuel);
  machine->steps += steps - fuel;
  return machine->ending.status;
}

CallEnd machine_call(Machine *machine, Heap *heap, const Function *method, Value receiver,
                     const Value *arguments, uint64_t step_limit) {
  machine_start(machine, heap, method, receiver, arguments);
  machine_finish(machine, heap, step_limit);
  return machine->ending;
}

void machine_choose(Machine *machine, Value value) {
  complete(machine, value);
  machine->ending = (CallEnd){.status = STATUS_RUNNING};
}

void machine_collect(Machine *machine, Collector *collector) {
  for (size_t frame = 0; frame < machine->depth; frame++) {
    const Function *method = machine->frames[frame].method;
    Value *locals = machine_locals(machine, frame);
    for (size_t i = 0; i < method->local_count; i++)
      if (i == 0 || type_is_pointer(method->locals[i].type))
        locals[i] = collector_keep(collector, locals[i]);
  }
}

void machine_fingerprint(const Machine *machine, Fingerprint *print) {
  fingerprint_add(print, machine->depth);
  for (size_t frame = 0; frame < machine->depth; frame++) {
    fingerprint_add(print, (uintptr_t)machine->frames[frame].method);
    fingerprint_add(print, machine->frames[frame].statement);
  }
  size_t count = locals_in_use(machine);
  for (size_t i = 0; i < count; i++)
    fingerprint_add(print, (uint64_t)machine->locals[i]);
}
