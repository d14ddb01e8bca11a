// Returns, throws and handlers are not searched for. They are derived from the samples that are
// *settled*: whose objects are already as the call must leave them.
#include "apps/adapt/finder.h"

Mask exits_settled(const Finder *finder, const Position *position) {
  Mask settled = 0;
  FOR_EACH_BIT (s, position->active)
    if (sample_is_settled(finder->goal, finder->samples[s], position->heaps[s], finder->values[s]))
      settled |= mask_bit(s);
  return settled;
}

// Those of the samples that end as sample `model` does, apart from an object that they return.
static Mask ending_like(const Finder *finder, Mask among, size_t model) {
  Mask alike = 0;
  FOR_EACH_BIT (s, among)
    if (finder->samples[s]->throws == finder->samples[model]->throws &&
        finder->samples[s]->value == finder->samples[model]->value)
      alike |= mask_bit(s);
  return alike;
}

// Those for which the variable, or null for NO_INDEX, is the result.
static Mask returning(const Finder *finder, const Position *position, Mask among, size_t variable) {
  Type result = finder->goal->method->result;
  if (type_object(result) == finder->task->old)
    result.record = finder->task->new;
  if (variable == NO_INDEX ? !type_object(result) : !type_equal(finder->types[variable], result))
    return 0;
  Mask right = 0;
  FOR_EACH_BIT (s, among) {
    const Sample *sample = finder->samples[s];
    if (!sample->throws &&
        (type_object(result)
             ? sample_returns(finder->goal, sample, position->heaps[s], finder->values[s], variable)
             : finder->values[s][variable] == sample->value))
      right |= mask_bit(s);
  }
  return right;
}

static bool find_object_result(const Finder *finder, const Position *position, Mask where,
                               Expression *expression) {
  *expression = (Expression){.count = 1, .clauses = {{.type = TYPE_REFERENCE}}};
  for (size_t v = 0; v < position->variables; v++)
    if ((position->visible & mask_bit(v)) && returning(finder, position, where, v) == where) {
      expression->clauses[0].left = sum_of_variable(v);
      return true;
    }
  return returning(finder, position, where, NO_INDEX) == where;
}

bool exits_push(Finder *finder, Position *position, Mask where) {
  size_t first = (size_t)__builtin_ctzll(where);
  TypeKind type = finder->goal->method->result.kind;
  if (finder->samples[first]->throws) {
    finder_push(finder, position, INSTRUCTION_THROW)->exception = finder->samples[first]->value;
    return ending_like(finder, where, first) == where;
  }
  Value target[FINDER_MAX_SAMPLES];
  FOR_EACH_BIT (s, where) {
    if (finder->samples[s]->throws)
      return false;
    target[s] = finder->samples[s]->value;
  }
  Expression *expression = &finder_push(finder, position, INSTRUCTION_RETURN)->expression;
  if (type == TYPE_REFERENCE)
    return find_object_result(finder, position, where, expression);
  return type == TYPE_VOID ||
         terms_find_expression(finder, position, where, type, target, expression);
}

static void add_exit(Mask *exits, size_t *count, Mask exit) {
  for (size_t i = 0; i < *count; i++)
    if ((exit & ~exits[i]) == 0)
      return;
  if (exit != 0 && *count < FINDER_MAX_EXITS)
    exits[(*count)++] = exit;
}

size_t exits_list(const Finder *finder, const Position *position, Mask settled, Mask *exits) {
  size_t count = 0;
  TypeKind type = finder->goal->method->result.kind;
  for (int throws = true; throws >= false; throws--)
    FOR_EACH_BIT (s, settled) {
      const Sample *sample = finder->samples[s];
      bool is_constant = type != TYPE_REFERENCE && ABS(sample->value / 2) == 0 &&
                         (type != TYPE_DATA || !sample->value);
      if (sample->throws == throws && (throws || is_constant))
        add_exit(exits, &count, ending_like(finder, settled, s));
    }
  add_exit(exits, &count, returning(finder, position, settled, NO_INDEX));
  FOR_EACH_BIT (v, position->visible) {
    Mask right = returning(finder, position, settled, v);
    if (4 * mask_count(right) >= mask_count(settled))
      add_exit(exits, &count, right);
  }
  return count;
}

bool exits_push_handlers(Finder *finder, Position *position, Mask thrown, const Value *exceptions) {
  for (size_t handlers = 0; thrown != 0; handlers++) {
    Value exception = exceptions[__builtin_ctzll(thrown)];
    Mask alike = 0;
    bool passes_through = true;
    FOR_EACH_BIT (s, thrown)
      if (exceptions[s] == exception) {
        alike |= mask_bit(s);
        passes_through &= finder->samples[s]->throws && finder->samples[s]->value == exception;
      }
    thrown &= ~alike;
    if (passes_through)
      continue;
    finder_push(finder, position, INSTRUCTION_CATCH)->exception = exception;
    if (handlers > 2 || !exits_push(finder, position, alike))
      return false;
  }
  return true;
}
