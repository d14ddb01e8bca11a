// Readers are not searched for: at each position every reader is called, and its result becomes a
// variable. Those that the body does not use are left out at the end.
#include "apps/adapt/finder.h"

#include "base/each.h"

enum { MAX_READS = 40 };

bool finder_is_novel(const Finder *finder, const Position *position, size_t variable) {
  Type type = finder->types[variable];
  Value first = finder->values[__builtin_ctzll(position->active)][variable];
  bool varies = type.kind != TYPE_BOOL && first != 0;
  FOR_EACH_BIT (s, position->active)
    varies |= finder->values[s][variable] != first;
  if (!varies || !(type_is_plain(type) || type_is_object(type)))
    return false;
  FOR_EACH_BIT (v, position->visible) {
    bool same = type_equal(finder->types[v], type) && finder->costs[v] <= finder->costs[variable];
    FOR_EACH_BIT (s, same ? position->active : 0)
      same &= finder->values[s][v] == finder->values[s][variable];
    if (same)
      return false;
  }
  return true;
}

static void try_read(Finder *finder, Position *position, const Instruction *read) {
  size_t variable = read->target;
  if (variable + FINDER_SPARE >= BODY_MAX_VARIABLES || mask_count(position->visible) >= MAX_READS)
    return;
  FOR_EACH_BIT (s, position->active)
    if (instruction_run(finder->task, finder->goal->method, read, position->heaps[s],
                        finder->values[s])
            .status != STATUS_RETURNED)
      return;
  finder->types[variable] = read->component->method->result;
  finder->costs[variable] = COST_OF_READ;
  if (!finder_is_novel(finder, position, variable))
    return;
  finder->instructions[position->instructions++] = *read;
  position->visible |= mask_bit(position->variables++);
}

// A read's arguments are parameters.
static void add_reads_of(Finder *finder, Position *position, Instruction *read, size_t index) {
  const Function *method = read->component->method;
  if (index == method->parameter_count) {
    read->target = position->variables;
    try_read(finder, position, read);
    return;
  }
  for (size_t v = 0; v <= finder->goal->method->parameter_count; v++) {
    // With many arguments, only their own order is tried.
    if (!(position->visible & mask_bit(v)) || (method->parameter_count > 2 && v != index + 1) ||
        !type_equal(finder->types[v], parameter_type(method, index)))
      continue;
    read->arguments[index] = sum_of_variable(v);
    add_reads_of(finder, position, read, index + 1);
  }
}

void reads_add(Finder *finder, Position *position) {
  Instruction read = {.kind = INSTRUCTION_CALL, .is_read = true};
  for (size_t v = 0, count = position->variables; v < count; v++)
    FOR_EACH_VALUE (const Component, component, finder->task->components) {
      if (!component->is_reader || !(position->visible & mask_bit(v)) ||
          type_object(finder->types[v]) != component->class)
        continue;
      read.component = component;
      read.receiver = v;
      add_reads_of(finder, position, &read, 0);
    }
}
