// Where paths meet, equal states share one node of the heap program. To make states equal, dead
// variables go, the others get their registers in a fixed order, and at the head of a loop an int
// that keeps changing becomes unknown. Each of these only forgets something.
#include "prove/safety/specializer.h"

#include "base/each.h"

// ---- Dead variables

// A caller's variables matter only after its call.
static bool is_live(Specializer *specializer, const KnownState *state, KnownName name) {
  const KnownFrame *frame = state_frame(state, name.scope);
  const Liveness *liveness = specializer_facts(specializer, frame->function)->liveness;
  if (name.index >= frame->function->local_count) // see recursion.c
    return true;
  if (frame == state_top(state))
    return liveness_is_live(liveness, frame->statement, name.index);
  return liveness_outlasts(liveness, &frame->function->statements[frame->statement], name.index);
}

// A variable of the source reaches its block for as long as it exists, whether or not it is read
// again. To forget that can only raise a false alarm of a leak.
static bool may_hold_block(const KnownState *state, const KnownBinding *binding) {
  const Function *function = state_frame(state, binding->name.scope)->function;
  const Local *local = &function->locals[binding->name.index];
  return local->name && type_is_pointer(local->type);
}

static bool may_carry_recursion(Specializer *specializer, const KnownState *state, KnownName name) {
  const Function *function = state_frame(state, name.scope)->function;
  return name.index <= function->parameter_count &&
         specializer_facts(specializer, function)->is_recursive;
}

static void drop_dead(Specializer *specializer, KnownState *state, uint32_t first_scope,
                      bool keeps_holders) {
  guint kept = 0;
  FOR_EACH_VALUE (const KnownBinding, binding, state->bindings) {
    const KnownName name = binding->name;
    if (name.scope < first_scope || name.scope >= FIRST_BLOCK_SCOPE ||
        is_live(specializer, state, name) ||
        (may_hold_block(state, binding) &&
         (keeps_holders || may_carry_recursion(specializer, state, name))))
      g_array_index(state->bindings, KnownBinding, kept++) = *binding;
  }
  g_array_set_size(state->bindings, kept);
}

void meeting_drop_dead(Specializer *specializer, KnownState *state) {
  drop_dead(specializer, state, state->frames->len - 1, true);
}

// ---- Widening

static GBytes *key_at_loop_head(const KnownState *state, KnownName name) {
  GByteArray *key = g_byte_array_append(g_byte_array_new(), (const guint8 *)&name, sizeof name);
  g_byte_array_append(key, (const guint8 *)state->frames->data,
                      state->frames->len * sizeof(KnownFrame));
  return g_byte_array_free_to_bytes(key);
}

// Of TYPE_VOID for what is no variable of the program.
static Type type_of(const Specializer *specializer, const KnownState *state, KnownName name) {
  if (name.scope < FIRST_BLOCK_SCOPE) {
    const Function *function = state_frame(state, name.scope)->function;
    return name.index < function->local_count ? function->locals[name.index].type : (Type){0};
  }
  const BlockType type =
      layout_fixed_block(specializer->code->layout, name.scope - FIRST_BLOCK_SCOPE).type;
  return name.index < type.length ? block_type_field(type, name.index)->type : (Type){0};
}

// Notes a value that the int has at this loop head.
static bool is_widened(Specializer *specializer, const KnownState *state,
                       const KnownBinding *binding) {
  g_autoptr(GBytes) key = key_at_loop_head(state, binding->name);
  if (g_hash_table_contains(specializer->widened, key)) {
    specializer->code->widens |= binding->value.kind == KNOWN_CONSTANT;
    return true;
  }
  GArray *values = g_hash_table_lookup(specializer->constants, key);
  if (!values) {
    values = g_array_new(false, false, sizeof(int64_t));
    g_hash_table_insert(specializer->constants, g_bytes_ref(key), values);
  }
  FOR_EACH_VALUE (const int64_t, value, values)
    if (binding->value.kind == KNOWN_CONSTANT && *value == binding->value.number)
      return false;
  g_array_append_val(values, binding->value.number);
  if (binding->value.kind == KNOWN_CONSTANT && values->len <= specializer->options.unrolling)
    return false;
  g_hash_table_add(specializer->widened, g_bytes_ref(key));
  specializer->is_outdated |= values->len > 1;
  return true;
}

// ---- Registers and dimensions

static GBytes *key_of_variable(const KnownState *state, KnownName name) {
  const bool is_local = name.scope < FIRST_BLOCK_SCOPE;
  const uintptr_t key[] = {is_local ? (uintptr_t)state_frame(state, name.scope)->function : 0,
                           is_local ? 0 : name.scope, name.index};
  return g_bytes_new(key, sizeof key);
}

// A variable that ever points into the heap stays in a register while it is null or junk, so those
// cases need no nodes of their own. `source` gets what the register is to be moved from.
static bool needs_register(Specializer *specializer, const KnownState *state, KnownBinding *binding,
                           int *source) {
  const KnownValue value = binding->value;
  if (value.kind != KNOWN_POINTER && value.kind != KNOWN_JUNK && !known_is_null(value))
    return false;
  g_autoptr(GBytes) key = key_of_variable(state, binding->name);
  const KnownValue *target = g_hash_table_lookup(specializer->targets, key);
  if (value.kind == KNOWN_POINTER) {
    if (!target) {
      KnownValue *first = g_new(KnownValue, 1);
      *first = value;
      g_hash_table_insert(specializer->targets, g_bytes_ref(key), first);
      specializer->has_learned = true;
    }
    *source = value.holder;
  } else if (target) {
    *source = value.kind == KNOWN_JUNK ? SOURCE_JUNK : SOURCE_NULL;
    binding->value = *target;
  }
  return binding->value.kind == KNOWN_POINTER;
}

static void assign_registers(Specializer *specializer, KnownState *state, bool heads_loop) {
  g_autoptr(GArray) sources = g_array_new(false, false, sizeof(int));
  FOR_EACH_VALUE (KnownBinding, binding, state->bindings) {
    int source = 0;
    if (!needs_register(specializer, state, binding, &source))
      continue;
    binding->value.holder = (uint16_t)sources->len;
    binding->value.certainty = UNCERTAIN;
    g_array_append_val(sources, source);
  }
  specializer->code->registers = MAX(specializer->code->registers, sources->len);
  specializer_emit(
      specializer, state,
      (HeapStep){HEAP_MOVE, .sources = g_steal_pointer(&sources), .starts_round = heads_loop});
}

static void assign_dimensions(Specializer *specializer, KnownState *state, bool widens) {
  g_autoptr(GArray) sources = g_array_new(false, false, sizeof(KnownValue));
  FOR_EACH_VALUE (KnownBinding, binding, state->bindings) {
    const Type type = type_of(specializer, state, binding->name);
    const bool is_any = binding->value.kind == KNOWN_ANY;
    const bool may_widen = widens && type.kind == TYPE_INT && !type.is_function &&
                           (is_any || binding->value.kind == KNOWN_CONSTANT);
    if (!(may_widen && is_widened(specializer, state, binding)) && !is_any)
      continue;
    if (type.is_unsigned && binding->value.number < 0) // the bit pattern of a huge one
      binding->value.number = INT64_MAX;
    const size_t holder = specializer->options.counts ? FIRST_DIMENSION + sources->len : 0;
    g_array_append_val(sources, binding->value);
    binding->value = (KnownValue){.kind = KNOWN_ANY, .holder = (uint16_t)holder};
  }
  integers_move(specializer, state, sources);
}

// ---- Leaks

static bool is_from_malloc(const Specializer *specializer, uint32_t scope) {
  return scope >= FIRST_BLOCK_SCOPE &&
         layout_fixed_block(specializer->code->layout, scope - FIRST_BLOCK_SCOPE).storage ==
             STORAGE_MALLOC;
}

// The registers are to stand for variables that the program can reach. So a fixed block from malloc
// has to be reached by the variables alone, or else it is better left to the heap.
static void check_fixed_blocks(Specializer *specializer, const KnownState *state) {
  const GArray *blocks = specializer->code->layout->fixed_blocks;
  g_autofree bool *is_reached = g_new0(bool, blocks->len + 1);
  for (bool grows = true; grows;) {
    grows = false;
    FOR_EACH_VALUE (const KnownBinding, binding, state->bindings)
      if (binding->value.kind == KNOWN_ADDRESS && !is_reached[binding->value.block] &&
          (!is_from_malloc(specializer, binding->name.scope) ||
           is_reached[binding->name.scope - FIRST_BLOCK_SCOPE]))
        grows = is_reached[binding->value.block] = true;
  }
  FOR_EACH_VALUE (const FixedBlock, block, blocks)
    if (block->storage == STORAGE_MALLOC && access_is_live(state, block_index) &&
        !is_reached[block_index])
      access_repeat_type(specializer, block->type);
}

// A block that is lost stays lost. So it is enough to look where a run ends, and in each round of
// one that does not.
static void check_leaks(Specializer *specializer, KnownState *state) {
  check_fixed_blocks(specializer, state);
  specializer_emit(specializer, state, (HeapStep){.kind = HEAP_CHECK_LEAKS});
}

// ---- Arriving

static const char *source_name(const Specializer *specializer, const KnownState *state,
                               KnownName name) {
  if (name.scope < FIRST_BLOCK_SCOPE) {
    const Function *function = state_frame(state, name.scope)->function;
    return name.index < function->local_count ? function->locals[name.index].name : "caller";
  }
  const FixedBlock block =
      layout_fixed_block(specializer->code->layout, name.scope - FIRST_BLOCK_SCOPE);
  if (block.type.length == 1)
    return block.name;
  g_autofree char *path =
      g_strconcat(block.name, ".", block_type_field(block.type, name.index)->name, NULL);
  return g_string_chunk_insert_const(specializer->code->strings, path);
}

static size_t add_meeting_node(Specializer *specializer, const KnownState *state, bool heads_loop) {
  const size_t number = heap_program_add_node(specializer->code, state_next(state));
  HeapNode *node = heap_program_node(specializer->code, number);
  node->starts_statement = true;
  node->heads_loop = heads_loop;
  node->name_count = state_free_holder(state, KNOWN_POINTER, 0);
  node->names = g_new0(const char *, node->name_count + 1);
  FOR_EACH_VALUE (const KnownBinding, binding, state->bindings)
    if (binding->value.kind == KNOWN_POINTER)
      node->names[binding->value.holder] = source_name(specializer, state, binding->name);
  return number;
}

void meeting_arrive(Specializer *specializer, KnownState *state, bool heads_loop) {
  drop_dead(specializer, state, 0, specializer->options.keeps_dead);
  assign_dimensions(specializer, state, heads_loop);
  assign_registers(specializer, state, heads_loop);
  g_autoptr(GBytes) key = state_key(state);
  const size_t known = GPOINTER_TO_SIZE(g_hash_table_lookup(specializer->met, key));
  const size_t node = known ? known - 1 : add_meeting_node(specializer, state, heads_loop);
  heap_program_add_step(specializer->code, (HeapStep){HEAP_SKIP, state->node, .to = node});
  if (known) {
    known_state_free(state);
    return;
  }
  g_hash_table_insert(specializer->met, g_bytes_ref(key), GSIZE_TO_POINTER(node + 1));
  state->node = node;
  if (heads_loop)
    check_leaks(specializer, state);
  g_queue_push_tail(&specializer->pending, state);
}

void meeting_end(Specializer *specializer, KnownState *state) {
  drop_dead(specializer, state, 0, true);
  assign_registers(specializer, state, true);
  const size_t node = add_meeting_node(specializer, state, false);
  heap_program_add_step(specializer->code, (HeapStep){HEAP_SKIP, state->node, .to = node});
  state->node = node;
  check_leaks(specializer, state);
  known_state_free(state);
}
