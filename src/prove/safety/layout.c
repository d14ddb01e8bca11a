#include "prove/safety/layout.h"

#include "base/each.h"

// Beside zero.
enum { MAX_CONSTANTS = 2 };

static void slot_free(gpointer data) {
  Slot *slot = data;
  g_array_unref(slot->values);
  g_free(slot);
}

HeapLayout *heap_layout_new(void) {
  HeapLayout *layout = g_new0(HeapLayout, 1);
  layout->block_types = g_array_new(false, false, sizeof(BlockType));
  layout->fixed_blocks = g_array_new(false, false, sizeof(FixedBlock));
  layout->slots = g_ptr_array_new_with_free_func(slot_free);
  return layout;
}

void heap_layout_free(HeapLayout *layout) {
  if (!layout)
    return;
  g_array_unref(layout->block_types);
  g_array_unref(layout->fixed_blocks);
  g_ptr_array_unref(layout->slots);
  g_free(layout);
}

size_t layout_add_block_type(HeapLayout *layout, BlockType type) {
  FOR_EACH_VALUE (const BlockType, known, layout->block_types)
    if (block_types_equal(*known, type))
      return known_index;
  return g_array_append_val(layout->block_types, type)->len - 1;
}

size_t layout_add_fixed_block(HeapLayout *layout, FixedBlock block) {
  FOR_EACH_VALUE (const FixedBlock, known, layout->fixed_blocks)
    if (known->origin == block.origin && block_types_equal(known->type, block.type))
      return known_index;
  return g_array_append_val(layout->fixed_blocks, block)->len - 1;
}

Slot *layout_add_slot(HeapLayout *layout, Slot slot) {
  FOR_EACH (Slot, known, layout->slots)
    if (known->block_type == slot.block_type && known->saves_for == slot.saves_for &&
        known->position == slot.position)
      return known;
  const KnownValue first[] = {[SLOT_JUNK] = known_junk(), [SLOT_ZERO] = known_constant(0)};
  slot.index = layout->slots->len;
  slot.values = g_array_append_vals(g_array_new(false, false, sizeof(KnownValue)), first, 2);
  Slot *added = g_new(Slot, 1);
  *added = slot;
  g_ptr_array_add(layout->slots, added);
  return added;
}

size_t layout_add_value(HeapLayout *layout, Slot *slot, KnownValue value) {
  value = (KnownValue){.kind = value.kind, .block = value.block, .number = value.number};
  if (value.kind != KNOWN_JUNK && slot_value(slot, SLOT_ZERO).kind == KNOWN_ANY)
    return SLOT_ZERO;
  FOR_EACH_VALUE (const KnownValue, known, slot->values)
    if (known_values_alike(*known, value))
      return known_index;
  layout->revision++;
  if (slot->holds_pointers || slot->is_exact ||
      (value.kind == KNOWN_CONSTANT && slot->values->len <= SLOT_ZERO + MAX_CONSTANTS))
    return g_array_append_val(slot->values, value)->len - 1;
  g_array_set_size(slot->values, SLOT_ZERO + 1);
  g_array_index(slot->values, KnownValue, SLOT_ZERO) = (KnownValue){.kind = KNOWN_ANY};
  return SLOT_ZERO;
}
