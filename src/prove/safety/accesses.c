// Statements on blocks and pointers. The offset of every pointer is known, so each access means one
// field, whatever casts and `container_of` have led to it.
#include "prove/safety/specializer.h"

#include "base/each.h"
#include "run/memory.h"

enum { MAX_FIXED_LENGTH = 4096, MAX_HEAP_LENGTH = 256 };

// A fixed block has this in the place after its last field.
typedef enum BlockStatus { BLOCK_UNBORN, BLOCK_LIVE, BLOCK_READ_ONLY, BLOCK_FREED } BlockStatus;

static KnownName status_of(size_t block) {
  return name_in_block(block, UINT32_MAX);
}

bool access_is_live(const KnownState *state, size_t block) {
  const int64_t status = state_get(state, status_of(block)).number;
  return status == BLOCK_LIVE || status == BLOCK_READ_ONLY;
}

static KnownValue address_of(size_t block) {
  return (KnownValue){.kind = KNOWN_ADDRESS, .block = (uint32_t)block};
}

static void check(Specializer *specializer, KnownState *state, HeapStepKind kind,
                  KnownValue pointer) {
  if (pointer.kind == KNOWN_POINTER &&
      pointer.certainty < (kind == HEAP_CHECK_LIVE ? SURELY_LIVE : SURELY_BLOCK))
    specializer_emit(specializer, state, (HeapStep){kind, .x = pointer.holder});
}

// What this path has shown of the register.
static void make_sure(KnownState *state, KnownValue pointer, Certainty certainty) {
  FOR_EACH_VALUE (KnownBinding, binding, state->bindings)
    if (binding->value.kind == KNOWN_POINTER && binding->value.holder == pointer.holder)
      binding->value.certainty = MAX(binding->value.certainty, certainty);
}

// Any register may point to the block that has been freed.
static void doubt_liveness(KnownState *state) {
  FOR_EACH_VALUE (KnownBinding, binding, state->bindings)
    binding->value.certainty = MIN(binding->value.certainty, SURELY_BLOCK);
}

static KnownValue new_register(Specializer *specializer, KnownState *state, KnownValue pointer) {
  pointer.holder = (uint16_t)state_free_holder(state, KNOWN_POINTER, 0);
  specializer->code->registers = MAX(specializer->code->registers, pointer.holder + 1U);
  return pointer;
}

// ---- The lives of blocks

static void begin_life(KnownState *state, size_t block, BlockType type, KnownValue initial) {
  for (size_t position = 0; position < type.length; position++)
    state_set(state, name_in_block(block, position), initial);
  state_set(state, status_of(block), known_constant(BLOCK_LIVE));
}

static FixedBlock block_of_global(const Global *global) {
  const BlockType type = {global->record, .length = global->count * global->record->fields->len};
  return (FixedBlock){global, type, STORAGE_STATIC, global->name};
}

// They start as in the interpreter, where a pointer is null at first.
void access_add_globals(Specializer *specializer, KnownState *state) {
  g_autoptr(Heap) heap = heap_new();
  heap_add_globals(heap, specializer->program);
  FOR_EACH (const Global, global, specializer->program->globals) {
    const FixedBlock fixed = block_of_global(global);
    if (fixed.type.length > MAX_FIXED_LENGTH)
      continue;
    const size_t block = layout_add_fixed_block(specializer->code->layout, fixed);
    const Cell *cell = heap_cell(heap, heap_global(global));
    for (size_t position = 0; position < cell->length; position++)
      state_set(state, name_in_block(block, position), known_constant(cell->fields[position]));
    state_set(state, status_of(block),
              known_constant(memory_is_read_only(heap, heap_global(global)) ? BLOCK_READ_ONLY
                                                                            : BLOCK_LIVE));
  }
}

void access_protect(Specializer *specializer, KnownState *state) {
  const KnownValue address = state_evaluate(state, state_next(state)->arguments[0]);
  if (address.kind != KNOWN_ADDRESS || !access_is_live(state, address.block)) {
    specializer_give_up(specializer, state, ALARM_UNMODELLED, "this constant");
    return;
  }
  state_set(state, status_of(address.block), known_constant(BLOCK_READ_ONLY));
  specializer_go_on(specializer, state, state_next(state)->next, false);
}

void access_global(Specializer *specializer, KnownState *state) {
  const FixedBlock block = block_of_global(state_next(state)->global);
  if (block.type.length > MAX_FIXED_LENGTH)
    specializer_give_up(specializer, state, ALARM_UNMODELLED, "so large an array");
  else
    specializer_complete(specializer, state,
                         address_of(layout_add_fixed_block(specializer->code->layout, block)),
                         false);
}

static bool is_repeated(const Specializer *specializer, BlockType type) {
  FOR_EACH_VALUE (const BlockType, known, specializer->repeated_types)
    if (block_types_equal(*known, type))
      return true;
  return false;
}

void access_repeat_type(Specializer *specializer, BlockType type) {
  g_array_append_val(specializer->repeated_types, type);
  specializer->is_outdated = true;
}

static void allocate_fixed(Specializer *specializer, KnownState *state, BlockType type) {
  const Statement *at = state_next(state);
  const FixedBlock fixed = {at->storage == STORAGE_STACK ? at : NULL, type, at->storage,
                            type.record->name};
  const size_t block = layout_add_fixed_block(specializer->code->layout, fixed);
  if (state_get(state, status_of(block)).number == BLOCK_UNBORN) {
    begin_life(state, block, type, state_evaluate(state, at->right));
    specializer_complete(specializer, state, address_of(block), false);
    return;
  }
  if (at->storage == STORAGE_MALLOC)
    access_repeat_type(specializer, type);
  specializer_give_up(specializer, state, ALARM_UNMODELLED,
                      "the address of a variable of a recursive function");
}

void access_allocate(Specializer *specializer, KnownState *state) {
  const Statement *at = state_next(state);
  const KnownValue bytes = state_evaluate(state, at->left);
  const BlockType type = {at->record,
                          operand_exists(at->left)
                              ? memory_fields_in(at->record, (uint64_t)bytes.number)
                              : at->record->fields->len,
                          (uint64_t)bytes.number % MAX(at->record->size, 1) != 0};
  const bool is_fixed = at->storage == STORAGE_STACK || !is_repeated(specializer, type);
  if (bytes.kind != KNOWN_CONSTANT || at->storage == STORAGE_COLLECTED ||
      at->record->is_read_only) {
    specializer_give_up(specializer, state, ALARM_UNMODELLED, "a block of unknown size");
  } else if (type.length > (is_fixed ? MAX_FIXED_LENGTH : MAX_HEAP_LENGTH)) {
    specializer_give_up(specializer, state, ALARM_UNMODELLED, "so large an array");
  } else if (is_fixed) {
    allocate_fixed(specializer, state, type);
  } else {
    const size_t block = layout_add_block_type(specializer->code->layout, type);
    const KnownValue pointer = new_register(
        specializer, state,
        (KnownValue){.kind = KNOWN_POINTER, .block = (uint32_t)block, .certainty = SURELY_LIVE});
    specializer_emit(
        specializer, state,
        (HeapStep){HEAP_NEW, .x = pointer.holder, .block = block,
                   .value = operand_is_constant(at->right, 0) ? SLOT_ZERO : SLOT_JUNK});
    integers_note_allocation(specializer, state);
    specializer_complete(specializer, state, pointer, false);
  }
}

// The block of a local variable is used again by the next call, so its old addresses must go.
static void expire(Specializer *specializer, KnownState *state, size_t block) {
  FOR_EACH_VALUE (KnownBinding, binding, state->bindings)
    if (binding->value.kind == KNOWN_ADDRESS && binding->value.block == block)
      binding->value = known_junk();
  specializer_emit(specializer, state, (HeapStep){HEAP_EXPIRE, .block = block});
}

static void free_fixed(Specializer *specializer, KnownState *state, KnownValue address) {
  const Statement *at = state_next(state);
  const FixedBlock block = layout_fixed_block(specializer->code->layout, address.block);
  if (address.number != 0 || block.storage != at->storage) {
    specializer_fault(specializer, state, FAULT_BAD_FREE);
    return;
  }
  if (!access_is_live(state, address.block)) {
    specializer_fault(specializer, state, FAULT_DOUBLE_FREE);
    return;
  }
  state_clear_scope(state, status_of(address.block).scope);
  if (block.storage == STORAGE_STACK)
    expire(specializer, state, address.block);
  else
    state_set(state, status_of(address.block), known_constant(BLOCK_FREED));
  specializer_go_on(specializer, state, at->next, false);
}

static void free_heap_block(Specializer *specializer, KnownState *state, KnownValue pointer) {
  const Statement *at = state_next(state);
  check(specializer, state, HEAP_CHECK_SET, pointer);
  if (!pointer.certainty) {
    KnownState *null = known_state_copy(state);
    specializer_emit(specializer, null, (HeapStep){HEAP_IF_NULL, .x = pointer.holder});
    specializer_go_on(specializer, null, at->next, true);
    specializer_emit(specializer, state, (HeapStep){HEAP_IF_NOT_NULL, .x = pointer.holder});
  }
  if (pointer.number != 0 || at->storage != STORAGE_MALLOC) {
    specializer_fault(specializer, state, FAULT_BAD_FREE);
    return;
  }
  check(specializer, state, HEAP_CHECK_LIVE, pointer);
  specializer_emit(specializer, state,
                   (HeapStep){HEAP_FREE, .x = pointer.holder, .block = pointer.block});
  doubt_liveness(state);
  specializer_go_on(specializer, state, at->next, !pointer.certainty);
}

void access_free(Specializer *specializer, KnownState *state) {
  const KnownValue pointer = state_evaluate(state, state_next(state)->left);
  if (pointer.kind == KNOWN_POINTER)
    free_heap_block(specializer, state, pointer);
  else if (pointer.kind == KNOWN_ADDRESS)
    free_fixed(specializer, state, pointer);
  else if (known_is_null(pointer))
    specializer_go_on(specializer, state, state_next(state)->next, false);
  else
    specializer_fault(specializer, state, FAULT_BAD_FREE);
}

// ---- Slots

static size_t first_link(const Slot *slot) {
  FOR_EACH_VALUE (const KnownValue, value, slot->values)
    if (value->kind == KNOWN_POINTER)
      return value_index;
  return NO_INDEX;
}

// A register can be null or junk, so those two values go along with the first link.
GPtrArray *access_load_slot(Specializer *specializer, KnownState *state, KnownValue block,
                            Slot *slot, KnownName target) {
  GPtrArray *outcomes = g_ptr_array_new();
  const size_t first = first_link(slot);
  slot->is_loaded = true;
  for (size_t index = first == NO_INDEX ? 0 : SLOT_ZERO + 1; index < slot->values->len; index++) {
    KnownState *outcome = known_state_copy(state);
    KnownValue value = slot_value(slot, index);
    HeapStep step = {HEAP_IF_HOLDS, .y = block.holder, .slot = slot, .value = index};
    if (value.kind == KNOWN_POINTER) {
      value = new_register(specializer, outcome, value);
      value.certainty = index == first ? UNCERTAIN : SURELY_LIVE;
      step.kind = HEAP_LOAD;
      step.x = value.holder;
    }
    specializer_emit(specializer, outcome, step);
    if (index == first)
      heap_program_add_step(specializer->code,
                            (HeapStep){HEAP_LOAD_NULL_OR_JUNK, state->node, outcome->node, step.x,
                                       step.y, .slot = slot});
    state_set(outcome, target,
              value.kind == KNOWN_ANY ? integers_unknown(specializer, outcome) : value);
    g_ptr_array_add(outcomes, outcome);
  }
  known_state_free(state);
  return outcomes;
}

void access_store_slot(Specializer *specializer, KnownState *state, KnownValue block, Slot *slot,
                       KnownValue value) {
  specializer_emit(specializer, state,
                   (HeapStep){HEAP_STORE, .x = block.holder, .y = value.holder, .slot = slot,
                              .value = layout_add_value(specializer->code->layout, slot, value)});
}

// ---- Places

// Which field of the block lies at the offset, if it is of the type that the access expects.
// One that covers padding must find that there, and nothing else.
static size_t find_position(BlockType type, int64_t offset, const Statement *access) {
  const Field *expected = access->field;
  const Record *record = type.record;
  const Field *field = offset < 0 ? NULL : record_field_at(record, (size_t)offset % record->size);
  if (!field || !type_alike(field->type, expected->type) ||
      !field_is_accessible_as(field, expected) ||
      (field != expected && memory_is_misaligned((size_t)offset, expected)) ||
      (access->fills_padding && field_padded_size(field) < field_padded_size(expected)))
    return NO_INDEX;
  const size_t position = (size_t)offset / record->size * record->fields->len + field->slot;
  return position + (access->fills_padding && type.is_cut) < type.length ? position : NO_INDEX;
}

static void access_fixed(Specializer *specializer, KnownState *state, size_t block,
                         size_t position) {
  const Statement *at = state_next(state);
  const KnownName name = name_in_block(block, position);
  if (!access_is_live(state, block)) {
    specializer_fault(specializer, state, FAULT_USE_AFTER_FREE);
    return;
  }
  if (at->kind == STATEMENT_STORE && state_get(state, status_of(block)).number == BLOCK_READ_ONLY) {
    specializer_fault(specializer, state, FAULT_READ_ONLY);
    return;
  }
  if (at->kind == STATEMENT_STORE)
    state_set(state, name, state_evaluate(state, at->right));
  specializer_complete(specializer, state, state_get(state, name), false);
}

static void access_heap(Specializer *specializer, KnownState *state, KnownValue pointer,
                        size_t position) {
  const Statement *at = state_next(state);
  HeapLayout *layout = specializer->code->layout;
  const Field *field = block_type_field(layout_block_type(layout, pointer.block), position);
  Slot *slot = layout_add_slot(layout, (Slot){.block_type = pointer.block,
                                              .position = position,
                                              .name = field->name,
                                              .holds_pointers = type_is_pointer(field->type),
                                              .is_exact = field->type.is_function});
  check(specializer, state, HEAP_CHECK_LIVE, pointer);
  make_sure(state, pointer, SURELY_LIVE);
  if (at->kind == STATEMENT_STORE) {
    access_store_slot(specializer, state, pointer, slot, state_evaluate(state, at->right));
    specializer_go_on(specializer, state, at->next, false);
    return;
  }
  g_autoptr(GPtrArray) outcomes =
      access_load_slot(specializer, state, pointer, slot, state_local(state, at->target));
  // Junk mostly ends its path at once, and is then no reason to look for equal states.
  const bool has_forked = outcomes->len > (slot->holds_pointers ? 1 : 2);
  FOR_EACH (KnownState, outcome, outcomes)
    specializer_go_on(specializer, outcome, at->next, has_forked);
}

void access_place(Specializer *specializer, KnownState *state) {
  const Statement *at = state_next(state);
  const HeapLayout *layout = specializer->code->layout;
  const KnownValue index = state_evaluate(state, at->index);
  KnownValue pointer = state_evaluate(state, at->left);
  if (at->kind == STATEMENT_ADDRESS && known_is_null(index) && at->field->offset == 0 &&
      pointer.kind != KNOWN_JUNK) {
    check(specializer, state, HEAP_CHECK_SET, pointer); // even null may be moved by nothing
    specializer_complete(specializer, state, pointer, false);
    return;
  }
  if (pointer.kind != KNOWN_POINTER && pointer.kind != KNOWN_ADDRESS) {
    specializer_fault(specializer, state, pointer.kind == KNOWN_JUNK ? FAULT_UNSET : FAULT_NULL);
    return;
  }
  int64_t address = address_make(1, pointer.number);
  if (index.kind != KNOWN_CONSTANT ||
      memory_displace(&address, index.number, at->field) != FAULT_NONE) {
    specializer_give_up(specializer, state, ALARM_UNMODELLED, "an index that is not known");
    return;
  }
  pointer.number = address_offset(address);
  if (at->kind == STATEMENT_ADDRESS) {
    check(specializer, state, HEAP_CHECK_BLOCK, pointer);
    if (pointer.kind == KNOWN_POINTER)
      pointer.certainty = MAX(pointer.certainty, SURELY_BLOCK);
    specializer_complete(specializer, state, pointer, false);
    return;
  }
  const bool is_fixed = pointer.kind == KNOWN_ADDRESS;
  const size_t position = find_position(is_fixed ? layout_fixed_block(layout, pointer.block).type
                                                 : layout_block_type(layout, pointer.block),
                                        pointer.number, at);
  if (position == NO_INDEX)
    specializer_give_up(specializer, state, ALARM_FAULT,
                        "an access may be out of bounds, or to a value of another type");
  else if (is_fixed)
    access_fixed(specializer, state, pointer.block, position);
  else
    access_heap(specializer, state, pointer, position);
}

// A reference is what a client gets, so it must be set, and null or the start of such a record.
void access_convert(Specializer *specializer, KnownState *state, Type to) {
  const HeapLayout *layout = specializer->code->layout;
  const KnownValue value = state_evaluate(state, state_next(state)->left);
  const Record *record = value.kind == KNOWN_POINTER ? layout_block_type(layout, value.block).record
                         : value.kind == KNOWN_ADDRESS
                             ? layout_fixed_block(layout, value.block).type.record
                             : to.record;
  if (to.kind != TYPE_REFERENCE) {
    specializer_complete(specializer, state, value, false);
  } else if (value.kind == KNOWN_JUNK) {
    specializer_fault(specializer, state, FAULT_UNSET);
  } else if (value.number != 0 || record != to.record) {
    specializer_give_up(specializer, state, ALARM_UNMODELLED, "a result that is no node");
  } else {
    check(specializer, state, HEAP_CHECK_SET, value);
    specializer_complete(specializer, state, value, false);
  }
}

// ---- Comparisons

static void go_by(Specializer *specializer, KnownState *state, bool are_equal) {
  const Statement *at = state_next(state);
  specializer_go_on(specializer, state,
                    are_equal == (at->op == OPERATOR_EQUAL) ? at->next : at->otherwise, false);
}

// Goes on with the path on which the pointer is not null, and returns the other one or NULL.
static KnownState *split_on_null(Specializer *specializer, KnownState *state, KnownValue pointer) {
  KnownState *null = pointer.certainty ? NULL : known_state_copy(state);
  if (null) {
    specializer_emit(specializer, null, (HeapStep){HEAP_IF_NULL, .x = pointer.holder});
    specializer_emit(specializer, state, (HeapStep){HEAP_IF_NOT_NULL, .x = pointer.holder});
    make_sure(state, pointer, SURELY_BLOCK);
  }
  go_by(specializer, state, false);
  return null;
}

static void compare_with_heap(Specializer *specializer, KnownState *state, KnownValue pointer,
                              KnownValue other) {
  check(specializer, state, HEAP_CHECK_SET, pointer);
  check(specializer, state, HEAP_CHECK_SET, other);
  if (known_values_alike(pointer, other)) {
    KnownState *same = known_state_copy(state);
    specializer_emit(specializer, same,
                     (HeapStep){HEAP_IF_SAME, .x = pointer.holder, .y = other.holder});
    go_by(specializer, same, true);
    specializer_emit(specializer, state,
                     (HeapStep){HEAP_IF_DIFFERENT, .x = pointer.holder, .y = other.holder});
    go_by(specializer, state, false);
  } else if (other.kind == KNOWN_POINTER || known_is_null(other)) { // only null equals both
    state = split_on_null(specializer, state, pointer);
    if (state && other.kind == KNOWN_POINTER)
      state = split_on_null(specializer, state, other);
    if (state)
      go_by(specializer, state, true);
  } else {
    go_by(specializer, state, false);
  }
}

void access_compare(Specializer *specializer, KnownState *state) {
  const Statement *at = state_next(state);
  const KnownValue a = state_evaluate(state, at->left), b = state_evaluate(state, at->right);
  const bool orders = at->op != OPERATOR_EQUAL && at->op != OPERATOR_NOT_EQUAL;
  if (a.kind == KNOWN_JUNK || b.kind == KNOWN_JUNK)
    specializer_fault(specializer, state, FAULT_UNSET);
  else if (a.kind == KNOWN_ADDRESS && b.kind == KNOWN_ADDRESS && a.block == b.block)
    specializer_go_on(specializer, state,
                      comparison_holds(at->op, a.number, b.number) ? at->next : at->otherwise,
                      false);
  else if (orders)
    specializer_give_up(specializer, state, ALARM_UNMODELLED, "the order of these addresses");
  else if (a.kind == KNOWN_POINTER)
    compare_with_heap(specializer, state, a, b);
  else if (b.kind == KNOWN_POINTER)
    compare_with_heap(specializer, state, b, a);
  else
    go_by(specializer, state, known_values_alike(a, b));
}
