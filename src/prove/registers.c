#include "prove/registers.h"

// Such as a_first. Two sources of one name get distinct predicates.
static const char *unique_predicate(const Model *model, GHashTable *taken, Side side,
                                    const char *name) {
  g_autofree char *stem = g_strdup_printf("%s_%s", side_letter(side), name);
  g_strcanon(stem, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
  const char *predicate = model_string(model, "%s", stem);
  for (size_t copy = 2; g_hash_table_contains(taken, predicate); copy++)
    predicate = model_string(model, "%s%zu", stem, copy);
  g_hash_table_add(taken, (gpointer)predicate);
  return predicate;
}

// Whether another slot holds a value in that predicate at a time when `slot` does, or is written.
static bool is_occupied(const Routine *routine, const Slot *slot, const char *predicate) {
  FOR_EACH (const Instruction, instruction, routine->instructions) {
    const GPtrArray *rivals = instruction_is_live(instruction, slot) ? instruction->live : NULL;
    for (guint i = 0; rivals && i < rivals->len; i++)
      if (g_strcmp0(((const Slot *)rivals->pdata[i])->predicate, predicate) == 0)
        return true;
    const Slot *target = instruction->target;
    if (!target)
      continue;
    if (target != slot && instruction_is_live(instruction->next, slot) &&
        g_strcmp0(target->predicate, predicate) == 0)
      return true;
    FOR_EACH (const Slot, rival, instruction->next->live)
      if (target == slot && g_strcmp0(rival->predicate, predicate) == 0)
        return true;
  }
  return false;
}

static void assign_register(const Model *model, const Routine *routine, Slot *slot) {
  static const char *const stems[] = {
      [SORT_NODE] = "", [SORT_DATA] = "d", [SORT_COUNT] = "i", [SORT_FLAG] = "f"};
  for (size_t number = 1; slot && !slot->predicate; number++) {
    const char *predicate =
        model_string(model, "%s%s%zu", side_letter(routine->side), stems[slot->sort], number);
    if (!is_occupied(routine, slot, predicate))
      slot->predicate = predicate;
  }
}

// A local that simplification has removed gets no predicate.
static void assign_registers(const Model *model, const Routine *routine) {
  FOR_EACH (const Instruction, instruction, routine->instructions) {
    FOR_EACH (Slot, slot, instruction->live)
      assign_register(model, routine, slot);
    assign_register(model, routine, instruction->target);
  }
}

void registers_assign(Model *model) {
  g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH (Slot, slot, model->slots)
    if (slot->kind == SLOT_ROOT) {
      slot->name = model_string(model, "%s%s", slot->entity->name, slot->field->name);
      slot->predicate = unique_predicate(model, taken, slot->side, slot->name);
    }
  FOR_EACH (Column, column, model->columns)
    column->predicate = unique_predicate(model, taken, column->side, column->name);
  FOR_EACH (const Routine, routine, model->routines)
    assign_registers(model, routine);
}
