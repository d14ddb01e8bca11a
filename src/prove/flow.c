#include "prove/flow.h"

size_t flow_successors(const Instruction *instruction, Instruction *successors[2]) {
  successors[0] = instruction->next;
  successors[1] = instruction->otherwise;
  return (size_t)(instruction->next != NULL) + (instruction->otherwise != NULL);
}

void flow_give_up(Instruction *instruction, const char *construct) {
  *instruction = (Instruction){.index = instruction->index,
                               .kind = INSTRUCTION_UNMODELLED,
                               .location = instruction->location,
                               .text = construct,
                               .live = instruction->live};
}

// A cycle of skips is an endless loop, and one of them stays.
static Instruction *past_skips(const Routine *routine, Instruction *instruction) {
  for (guint steps = 0; instruction && instruction->kind == INSTRUCTION_SKIP; steps++) {
    if (steps > routine->instructions->len) {
      instruction->next = instruction;
      break;
    }
    instruction = instruction->next;
  }
  return instruction;
}

static gint by_index(gconstpointer a, gconstpointer b) {
  const size_t left = (*(Instruction *const *)a)->index;
  const size_t right = (*(Instruction *const *)b)->index;
  return (left > right) - (left < right);
}

// Numbers the instructions depth first, which roughly follows the source.
static void keep_reachable(Routine *routine) {
  FOR_EACH (Instruction, instruction, routine->instructions)
    instruction->index = NO_INDEX;
  g_autoptr(GPtrArray) stack = g_ptr_array_new();
  g_ptr_array_add(stack, past_skips(routine, routine->instructions->pdata[0]));
  guint count = 0;
  while (stack->len) {
    Instruction *instruction = g_ptr_array_steal_index(stack, stack->len - 1);
    if (!instruction || instruction->index != NO_INDEX)
      continue;
    instruction->index = count++;
    instruction->next = past_skips(routine, instruction->next);
    instruction->otherwise = past_skips(routine, instruction->otherwise);
    g_ptr_array_add(stack, instruction->otherwise);
    g_ptr_array_add(stack, instruction->next);
  }
  g_ptr_array_sort(routine->instructions, by_index);
  g_ptr_array_set_size(routine->instructions, (gint)count);
}

static bool make_live(Instruction *instruction, Slot *slot) {
  if (!slot || instruction_is_live(instruction, slot))
    return false;
  g_ptr_array_add(instruction->live, slot);
  return true;
}

static bool flow_backward(Instruction *instruction) {
  bool changed = make_live(instruction, instruction->left.slot);
  changed |= make_live(instruction, instruction->right.slot);
  Instruction *successors[2];
  for (size_t i = flow_successors(instruction, successors); i-- > 0;) {
    FOR_EACH (Slot, slot, successors[i]->live)
      if (slot != instruction->target)
        changed |= make_live(instruction, slot);
    changed |= successors[i]->may_give_up && !instruction->may_give_up;
    instruction->may_give_up |= successors[i]->may_give_up;
  }
  return changed;
}

void flow_update(Routine *routine) {
  keep_reachable(routine);
  FOR_EACH (Instruction, instruction, routine->instructions) {
    g_clear_pointer(&instruction->live, g_ptr_array_unref);
    instruction->live = g_ptr_array_new();
    instruction->may_give_up =
        instruction->kind == INSTRUCTION_UNMET || instruction->kind == INSTRUCTION_FAULT;
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (guint i = routine->instructions->len; i-- > 0;)
      changed |= flow_backward(routine->instructions->pdata[i]);
  }
}

// ---- Loops. They guide the schedule and nothing else, so they need not be exact.

// The instructions that lie on a cycle through `head` which passes no earlier instruction.
static bool *cycle_members(const Routine *routine, const Instruction *head) {
  const guint count = routine->instructions->len;
  g_autofree bool *reached = g_new0(bool, count);
  bool *contains = g_new0(bool, count);
  reached[head->index] = true;
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t at = head->index; at < count; at++) {
      Instruction *successors[2];
      size_t i = reached[at] ? flow_successors(routine->instructions->pdata[at], successors) : 0;
      while (i-- > 0) {
        const size_t to = successors[i]->index;
        const bool closes = to == head->index || contains[to];
        changed |= !reached[to] || (closes && !contains[at]);
        reached[to] = true;
        contains[at] |= closes;
      }
    }
  }
  return contains;
}

// Whether the loop has `slot = loaded`, at once or through a copy.
static bool flows_into(const Routine *routine, const Loop *loop, const Slot *loaded,
                       const Slot *slot) {
  FOR_EACH (const Instruction, copy, routine->instructions)
    if (loop->contains[copy->index] && copy->kind == INSTRUCTION_COPY &&
        copy->left.slot == loaded && copy->target == slot)
      return true;
  return loaded == slot;
}

// Best is a pointer that is advanced along one of its own fields, then one that is loaded at all.
static const Slot *find_cursor(const Routine *routine, const Instruction *head) {
  const Slot *loaded = NULL;
  FOR_EACH (const Instruction, load, routine->instructions) {
    if (!head->loop->contains[load->index] || load->kind != INSTRUCTION_LOAD ||
        load->column->sort != SORT_NODE)
      continue;
    const Slot *base = load->left.slot;
    if (base && instruction_is_live(head, base) &&
        flows_into(routine, head->loop, load->target, base))
      return base;
    if (!loaded && instruction_is_live(head, load->target))
      loaded = load->target;
  }
  return loaded;
}

static void describe_loop(const Routine *routine, const Instruction *head) {
  Loop *loop = head->loop;
  loop->cursor = find_cursor(routine, head);
  FOR_EACH (Instruction, instruction, routine->instructions) {
    if (!loop->contains[instruction->index])
      continue;
    instruction->in_loop = true;
    Slot *target = instruction->target;
    if (target && target->sort == SORT_COUNT && instruction_is_live(head, target) &&
        !g_ptr_array_find(loop->counters, target, NULL))
      g_ptr_array_add(loop->counters, target);
  }
}

static bool leads_to_another_loop(const Routine *routine, const Instruction *head) {
  g_autofree bool *reached = g_new0(bool, routine->instructions->len);
  g_autoptr(GPtrArray) found = g_ptr_array_new();
  g_ptr_array_add(found, (gpointer)head);
  FOR_EACH (const Instruction, instruction, found) {
    if (instruction->loop && !instruction->loop->contains[head->index] &&
        !head->loop->contains[instruction->index])
      return true;
    Instruction *successors[2];
    for (size_t i = flow_successors(instruction, successors); i-- > 0;)
      if (!reached[successors[i]->index]) {
        reached[successors[i]->index] = true;
        g_ptr_array_add(found, successors[i]);
      }
  }
  return false;
}

// Instructions are numbered depth first, so the head of a loop is its first instruction, and the
// target of an edge that does not lead forward.
void flow_find_loops(Routine *routine) {
  g_autofree bool *entered_again = g_new0(bool, routine->instructions->len);
  FOR_EACH (const Instruction, instruction, routine->instructions) {
    Instruction *successors[2];
    for (size_t i = flow_successors(instruction, successors); i-- > 0;)
      entered_again[successors[i]->index] |= successors[i]->index <= instruction->index;
  }
  FOR_EACH (Instruction, head, routine->instructions) {
    g_autofree bool *contains = entered_again[head->index] ? cycle_members(routine, head) : NULL;
    if (!contains || !contains[head->index])
      continue;
    head->loop = g_new(Loop, 1);
    *head->loop = (Loop){.contains = g_steal_pointer(&contains),
                         .outermost = !head->in_loop,
                         .counters = g_ptr_array_new()};
    describe_loop(routine, head);
  }
  FOR_EACH (const Instruction, head, routine->instructions)
    if (head->loop)
      head->loop->followed = leads_to_another_loop(routine, head);
}
