#include "prove/simplify.h"

#include "prove/flow.h"

// On every path to some instruction: slot == source, or slot == source.column.
typedef struct Equation {
  Slot *slot;
  FlatOperand source;
  const Column *column;
} Equation;

static bool terms_equal(FlatOperand a, FlatOperand b) {
  return a.slot == b.slot && (a.slot || a.constant == b.constant);
}

static FlatOperand original_of(const GArray *known, FlatOperand term) {
  FOR_EACH_VALUE (const Equation, equation, known)
    if (!equation->column && equation->slot == term.slot)
      return equation->source;
  return term;
}

// The instruction with each operand replaced by what it is a copy of, and a repeated load replaced
// by a copy.
static Instruction rewritten(const GArray *known, Instruction instruction) {
  instruction.left = original_of(known, instruction.left);
  instruction.right = original_of(known, instruction.right);
  FOR_EACH_VALUE (const Equation, equation, known)
    if (instruction.kind == INSTRUCTION_LOAD && equation->column == instruction.column &&
        terms_equal(equation->source, instruction.left)) {
      instruction.kind = INSTRUCTION_COPY;
      instruction.left = (FlatOperand){equation->slot, 0};
      instruction.column = NULL;
    }
  return instruction;
}

static bool survives(const Equation *equation, const Instruction *instruction) {
  const Slot *target = instruction->target;
  if (target && (equation->slot == target || equation->source.slot == target))
    return false;
  if (instruction->kind == INSTRUCTION_FREE)
    return !equation->column; // the load might fault now
  return instruction->kind != INSTRUCTION_STORE || equation->column != instruction->column;
}

static GArray *known_after(const GArray *before, const Instruction *original) {
  const Instruction instruction = rewritten(before, *original);
  const bool idle =
      instruction.kind == INSTRUCTION_COPY && instruction.left.slot == instruction.target;
  GArray *after = g_array_new(false, false, sizeof(Equation));
  FOR_EACH_VALUE (const Equation, equation, before)
    if (idle || survives(equation, &instruction))
      g_array_append_vals(after, equation, 1);

  const bool defines = instruction.kind == INSTRUCTION_COPY || instruction.kind == INSTRUCTION_LOAD;
  if (!defines || instruction.left.slot == instruction.target)
    return after;
  // A root is always live, so nothing is gained by reading a local in its place.
  const bool from_local = instruction.left.slot && instruction.left.slot->kind == SLOT_LOCAL;
  if (instruction.kind == INSTRUCTION_COPY && instruction.target->kind == SLOT_ROOT && from_local)
    return after;
  const Equation added = {instruction.target, instruction.left, instruction.column};
  g_array_append_val(after, added);
  return after;
}

static bool knows(const GArray *known, const Equation *wanted) {
  FOR_EACH_VALUE (const Equation, equation, known)
    if (equation->slot == wanted->slot && equation->column == wanted->column &&
        terms_equal(equation->source, wanted->source))
      return true;
  return false;
}

// Keeps in *known what also holds on a further path. Returns whether that changed it.
static bool meet(GArray **known, GArray *path) {
  if (!*known) {
    *known = g_array_copy(path);
    return true;
  }
  const guint before = (*known)->len;
  for (guint i = before; i-- > 0;)
    if (!knows(path, &g_array_index(*known, Equation, i)))
      g_array_remove_index(*known, i);
  return (*known)->len != before;
}

static void skip_to(Instruction *instruction, Instruction *next) {
  *instruction = (Instruction){.index = instruction->index,
                               .location = instruction->location,
                               .next = next,
                               .live = instruction->live};
}

// Real data stays unfolded, because ordering a null is a fault.
static void fold_branch(Instruction *branch) {
  if (branch->kind == INSTRUCTION_BRANCH && (branch->sort != SORT_DATA || branch->is_integer) &&
      !branch->left.slot && !branch->right.slot)
    skip_to(branch, comparison_holds(branch->op, branch->left.constant, branch->right.constant)
                        ? branch->next
                        : branch->otherwise);
}

static void propagate(Routine *routine) {
  const guint count = routine->instructions->len;
  g_autofree GArray **known = g_new0(GArray *, count);
  known[0] = g_array_new(false, false, sizeof(Equation));
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH (const Instruction, instruction, routine->instructions) {
      g_autoptr(GArray) after = known_after(known[instruction->index], instruction);
      Instruction *successors[2];
      for (size_t i = flow_successors(instruction, successors); i-- > 0;)
        changed |= meet(&known[successors[i]->index], after);
    }
  }
  FOR_EACH (Instruction, instruction, routine->instructions) {
    *instruction = rewritten(known[instruction->index], *instruction);
    g_array_unref(known[instruction->index]);
    fold_branch(instruction);
  }
  flow_update(routine);
}

static bool is_useless(const Instruction *instruction) {
  if (instruction->kind == INSTRUCTION_COPY && instruction->left.slot == instruction->target)
    return true;
  return (instruction->kind == INSTRUCTION_COPY || instruction->kind == INSTRUCTION_ARITHMETIC) &&
         !instruction_is_live(instruction->next, instruction->target);
}

static void remove_useless(Routine *routine) {
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH (Instruction, instruction, routine->instructions)
      if (is_useless(instruction)) {
        skip_to(instruction, instruction->next);
        changed = true;
      }
    flow_update(routine);
  }
}

// `t = ...; x = t` becomes `x = ...` if nothing else needs t. The copy is bypassed, not changed,
// since other paths may lead to it.
static void coalesce(Routine *routine) {
  FOR_EACH (Instruction, instruction, routine->instructions) {
    const Instruction *copy = instruction->next;
    if (instruction->target && copy->kind == INSTRUCTION_COPY && copy != instruction &&
        copy->left.slot == instruction->target && copy->target != instruction->target &&
        !instruction_is_live(copy->next, instruction->target)) {
      instruction->target = copy->target;
      instruction->next = copy->next;
    }
  }
  flow_update(routine);
}

void simplify_routine(Routine *routine) {
  flow_update(routine);
  for (int round = 0; round < 2; round++) {
    coalesce(routine);
    propagate(routine);
    remove_useless(routine);
  }
}
