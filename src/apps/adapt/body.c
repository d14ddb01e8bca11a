// Runs bodies, and measures them.
#include "apps/adapt/body.h"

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

static bool expression_value(const Expression *expression, const Value *variables, Value *value) {
  *value = 0;
  for (size_t i = 0; i < expression->count; i++) {
    if (!clause_value(&expression->clauses[i], variables, value))
      return false;
    if ((*value != 0) == expression->is_disjunction)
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

// The sums of an instruction, one by one; NULL after the last.
static const Sum *sum_at(const Instruction *instruction, size_t index) {
  if (instruction->kind == INSTRUCTION_CALL)
    return index < instruction->component->method->parameter_count ? &instruction->arguments[index]
                                                                   : NULL;
  for (size_t i = 0; i < instruction->expression.count; i++) {
    const Clause *clause = &instruction->expression.clauses[i];
    if (index-- == 0)
      return &clause->left;
    if (clause->is_binary && index-- == 0)
      return &clause->right;
  }
  return NULL;
}

void instruction_count_uses(const Instruction *instruction, size_t *uses) {
  if (instruction->kind == INSTRUCTION_CALL && !instruction->component->method->is_constructor)
    uses[instruction->receiver]++;
  const Sum *sum = NULL;
  for (size_t i = 0; (sum = sum_at(instruction, i)); i++)
    for (size_t part = 0; part < sum->count; part++)
      uses[sum->variables[part]]++;
}

GArray *body_new(const Instruction *instructions, size_t count) {
  GArray *body = g_array_new(false, false, sizeof(Instruction));
  size_t uses[BODY_MAX_VARIABLES] = {0};
  for (size_t i = count; i-- > 0;) {
    if (instructions[i].kind == INSTRUCTION_CALL && instructions[i].is_read &&
        uses[instructions[i].target] == 0)
      continue;
    instruction_count_uses(&instructions[i], uses);
    g_array_prepend_val(body, instructions[i]);
  }
  return body;
}

// Data that is passed twice is mostly there to fill a place, and null says that better.
static unsigned cost_of_repeats(const Instruction *call) {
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

unsigned body_cost(const AdaptTask *task, const Function *goal, const GArray *body) {
  unsigned cost = 0;
  FOR_EACH_VALUE (const Instruction, instruction, body) {
    if (instruction->kind == INSTRUCTION_CALL && instruction->target == 0 && !goal->is_constructor)
      cost += cost_of_replacing(task);
    if (instruction->kind == INSTRUCTION_CALL)
      cost += instruction->is_read ? COST_OF_READ : COST_OF_CALL + cost_of_repeats(instruction);
    else
      cost += (instruction_opens_block(instruction) ? COST_OF_GUARD : 0) +
              (unsigned)instruction->expression.count;
    const Sum *sum = NULL;
    for (size_t i = 0; (sum = sum_at(instruction, i)); i++)
      cost += sum_cost(sum);
  }
  return cost;
}

bool body_has_calls(const GArray *body) {
  FOR_EACH_VALUE (const Instruction, instruction, body)
    if (instruction->kind == INSTRUCTION_CALL)
      return true;
  return false;
}

CallEnd instruction_run(AdaptTask *task, const Function *goal, const Instruction *instruction,
                        Heap *heap, Value *variables) {
  const Component *component = instruction->component;
  Value arguments[ADAPT_MAX_PARAMETERS];
  for (size_t i = 0; i < component->method->parameter_count; i++)
    arguments[i] = sum_value(&instruction->arguments[i], variables);
  CallEnd end = task_call(task, heap, component->class, component->method,
                          variables[instruction->receiver], arguments);
  if (end.status != STATUS_RETURNED)
    return end;
  // A parameter that is the adapter itself sees the object that it holds from now on.
  for (size_t i = 1; instruction->target == 0 && i <= goal->parameter_count; i++)
    if (type_object(goal->locals[i].type) == task->old && variables[i] == variables[0])
      variables[i] = end.value;
  variables[instruction->target] = end.value;
  return end;
}

const Instruction *instruction_end_of_block(const Instruction *instruction) {
  for (size_t depth = 1; depth > 0;) {
    instruction++;
    depth += instruction_opens_block(instruction);
    depth -= instruction_exits(instruction);
  }
  return instruction;
}

CallEnd body_run(AdaptTask *task, const Function *goal, const GArray *body, Heap *heap,
                 Value *variables, size_t *returned) {
  CallEnd end = {.status = STATUS_RETURNED};
  *returned = NO_INDEX;
  for (const Instruction *instruction = (const Instruction *)body->data;; instruction++) {
    Value value = 0;
    if (instruction->kind == INSTRUCTION_CATCH) {
      if (end.status == STATUS_THREW && end.value == instruction->exception)
        end.status = STATUS_RETURNED;
      else
        instruction = instruction_end_of_block(instruction);
    } else if (end.status != STATUS_RETURNED) {
      return end;
    } else if (instruction->kind == INSTRUCTION_CALL) {
      end = instruction_run(task, goal, instruction, heap, variables);
    } else if (instruction->kind == INSTRUCTION_THROW) {
      return (CallEnd){.status = STATUS_THREW, .value = instruction->exception};
    } else if (!expression_value(&instruction->expression, variables, &value)) {
      return (CallEnd){.status = STATUS_FAULTED};
    } else if (instruction->kind == INSTRUCTION_RETURN) {
      const Sum *result = &instruction->expression.clauses[0].left;
      *returned =
          instruction->expression.count > 0 && result->count > 0 ? result->variables[0] : NO_INDEX;
      return (CallEnd){.status = STATUS_RETURNED, .value = value};
    } else if (!value) {
      instruction = instruction_end_of_block(instruction);
    }
  }
}
