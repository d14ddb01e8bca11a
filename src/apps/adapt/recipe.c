// Runs recipes, and measures them.
#include "apps/adapt/recipe.h"

#include "base/each.h"

bool clause_value(const Clause *clause, const Value *variables, Value *value) {
  *value = sum_value(&clause->left, variables);
  if (!clause->is_binary)
    return true;
  Value right = sum_value(&clause->right, variables);
  if (clause->type == TYPE_DATA && clause->op > OPERATOR_NOT_EQUAL && (*value == 0 || right == 0))
    return false;
  return integer_apply(clause->op, *value, right, value);
}

static bool phrase_value(const Phrase *phrase, const Value *variables, Value *value) {
  *value = 0;
  for (size_t i = 0; i < phrase->count; i++) {
    if (!clause_value(&phrase->clauses[i], variables, value))
      return false;
    if ((*value != 0) == phrase->is_disjunction)
      break;
  }
  return true;
}

unsigned sum_cost(const Sum *sum) {
  if (sum->count == 0)
    return sum->constant == 0 || sum->constant == 1 ? 1 : 2;
  unsigned cost = 2 * ((unsigned)sum->count - 1 + (sum->constant != 0));
  bool is_negative = sum->constant <= 0;
  for (size_t i = 0; i < sum->count; i++) {
    cost += ABS(sum->factors[i]) > 1 ? 2 : 0;
    is_negative &= sum->factors[i] < 0;
  }
  return cost + is_negative;
}

// The sums of a move, one by one; NULL after the last.
static const Sum *sum_at(const Move *move, size_t index) {
  if (move->kind == MOVE_CALL)
    return index < move->component->method->parameter_count ? &move->arguments[index] : NULL;
  for (size_t i = 0; i < move->phrase.count; i++) {
    const Clause *clause = &move->phrase.clauses[i];
    if (index-- == 0)
      return &clause->left;
    if (clause->is_binary && index-- == 0)
      return &clause->right;
  }
  return NULL;
}

void move_count_uses(const Move *move, size_t *uses) {
  if (move->kind == MOVE_CALL && !move->component->method->is_constructor)
    uses[move->receiver]++;
  const Sum *sum = NULL;
  for (size_t i = 0; (sum = sum_at(move, i)); i++)
    for (size_t part = 0; part < sum->count; part++)
      uses[sum->variables[part]]++;
}

GArray *recipe_new(const Move *moves, size_t count) {
  GArray *recipe = g_array_new(false, false, sizeof(Move));
  size_t uses[RECIPE_MAX_VARIABLES] = {0};
  for (size_t i = count; i-- > 0;) {
    if (moves[i].kind == MOVE_CALL && moves[i].is_read && uses[moves[i].target] == 0)
      continue;
    move_count_uses(&moves[i], uses);
    g_array_prepend_val(recipe, moves[i]);
  }
  return recipe;
}

// Data that is passed twice is mostly there to fill a place, and null says that better.
static unsigned cost_of_repeats(const Move *call) {
  const Function *method = call->component->method;
  unsigned cost = 0;
  for (size_t i = 0; i < method->parameter_count; i++)
    for (size_t j = 0; j < i && parameter_type(method, i).kind == TYPE_DATA; j++)
      if (call->arguments[i].count > 0 && call->arguments[j].count > 0 &&
          call->arguments[i].variables[0] == call->arguments[j].variables[0])
        cost += 2;
  return cost;
}

// The shape prover follows only the objects that a constructor has fixed.
static unsigned cost_of_replacing(const AdaptTask *task) {
  return task->is_linked ? 6 * COST_OF_CALL : 1;
}

unsigned recipe_cost(const AdaptTask *task, const Function *goal, const GArray *recipe) {
  unsigned cost = 0;
  FOR_EACH_VALUE (const Move, move, recipe) {
    if (move->kind == MOVE_CALL && move->target == 0 && !goal->is_constructor)
      cost += cost_of_replacing(task);
    if (move->kind == MOVE_CALL)
      cost += move->is_read ? COST_OF_READ : COST_OF_CALL + cost_of_repeats(move);
    else
      cost += (move_opens_block(move) ? COST_OF_GUARD : 0) + (unsigned)move->phrase.count;
    const Sum *sum = NULL;
    for (size_t i = 0; (sum = sum_at(move, i)); i++)
      cost += sum_cost(sum);
  }
  return cost;
}

bool recipe_has_calls(const GArray *recipe) {
  FOR_EACH_VALUE (const Move, move, recipe)
    if (move->kind == MOVE_CALL)
      return true;
  return false;
}

CallEnd move_run(AdaptTask *task, const Function *goal, const Move *move, Heap *heap,
                 Value *variables) {
  const Component *component = move->component;
  Value arguments[ADAPT_MAX_PARAMETERS];
  for (size_t i = 0; i < component->method->parameter_count; i++)
    arguments[i] = sum_value(&move->arguments[i], variables);
  CallEnd end = task_call(task, heap, component->class, component->method,
                          variables[move->receiver], arguments);
  if (end.status != STATUS_RETURNED)
    return end;
  // A parameter that is the adapter itself sees the object that it holds from now on.
  for (size_t i = 1; move->target == 0 && i <= goal->parameter_count; i++)
    if (type_object(goal->locals[i].type) == task->old && variables[i] == variables[0])
      variables[i] = end.value;
  variables[move->target] = end.value;
  return end;
}

const Move *move_end_of_block(const Move *move) {
  for (size_t depth = 1; depth > 0;) {
    move++;
    depth += move_opens_block(move);
    depth -= move_exits(move);
  }
  return move;
}

CallEnd recipe_run(AdaptTask *task, const Function *goal, const GArray *recipe, Heap *heap,
                   Value *variables, size_t *returned) {
  CallEnd end = {.status = STATUS_RETURNED};
  *returned = NO_INDEX;
  for (const Move *move = (const Move *)recipe->data;; move++) {
    Value value = 0;
    if (move->kind == MOVE_CATCH) {
      if (end.status == STATUS_THREW && end.value == move->exception)
        end.status = STATUS_RETURNED;
      else
        move = move_end_of_block(move);
    } else if (end.status != STATUS_RETURNED) {
      return end;
    } else if (move->kind == MOVE_CALL) {
      end = move_run(task, goal, move, heap, variables);
    } else if (move->kind == MOVE_THROW) {
      return (CallEnd){.status = STATUS_THREW, .value = move->exception};
    } else if (!phrase_value(&move->phrase, variables, &value)) {
      return (CallEnd){.status = STATUS_FAULTED};
    } else if (move->kind == MOVE_RETURN) {
      const Sum *result = &move->phrase.clauses[0].left;
      *returned = move->phrase.count > 0 && result->count > 0 ? result->variables[0] : NO_INDEX;
      return (CallEnd){.status = STATUS_RETURNED, .value = value};
    } else if (!value) {
      move = move_end_of_block(move);
    }
  }
}
