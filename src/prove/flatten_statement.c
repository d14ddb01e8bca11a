// Flattens one statement. Whatever concerns objects and exceptions is done now, in the context;
// whatever concerns nodes and values becomes an instruction.
#include "prove/flattener.h"

#include "prove/sorts.h"

// More objects than this in one call are taken to be created in a loop.
enum { MAX_OBJECTS = 8 };

static const char null_object[] = "a null object may be used";

FlatOperand flatten_term(Flattener *flattener, const Context *context, Operand operand) {
  return (FlatOperand){flatten_local(flattener, context_top(context)->method, operand.local),
                       operand.local == NO_INDEX ? operand.constant : 0};
}

StaticBinding flatten_known(const Context *context, Operand operand) {
  if (operand.local == NO_INDEX)
    return (StaticBinding){.exception = operand.type.kind == TYPE_EXCEPTION ? operand.constant : 0};
  return bindings_find(context->bindings, context_top(context)->method, operand.local);
}

static void bind(Context *context, const void *owner, size_t key, StaticBinding value) {
  context_bind(context, (StaticBinding){owner, key, value.entity, value.exception});
}

// Each of the next functions returns false if it has ended the path.

static bool stop(Flattener *flattener, InstructionKind kind, const char *text) {
  flatten_stop(flattener, kind, text);
  return false;
}

static bool access_object(Flattener *flattener, Context *context, const Statement *statement) {
  const Function *method = context_top(context)->method;
  const Field *field = statement->field;
  const Entity *object = flatten_known(context, statement->left).entity;
  const bool loads = statement->kind == STATEMENT_LOAD;
  if (!object)
    return stop(flattener, INSTRUCTION_FAULT, null_object);

  if (!type_is_object(field->type)) {
    Slot *slot = flatten_object_field(flattener, object, field);
    if (loads)
      flatten_copy(flattener, flatten_local(flattener, method, statement->target), term_of(slot));
    else
      flatten_copy(flattener, slot, flatten_term(flattener, context, statement->right));
  } else if (loads) {
    bind(context, method, statement->target, bindings_find(context->bindings, object, field->slot));
  } else {
    const StaticBinding value = flatten_known(context, statement->right);
    if (value.entity && value.entity->serial && !*value.entity->name)
      value.entity->name = model_string(flattener->model, "%s%s.", object->name, field->name);
    bind(context, object, field->slot, value);
  }
  return true;
}

static bool access_node(Flattener *flattener, const Context *context, const Statement *statement) {
  const Field *field = statement->field;
  if (type_is_object(field->type))
    return stop(flattener, INSTRUCTION_UNMODELLED, "a node that holds an object");
  const bool loads = statement->kind == STATEMENT_LOAD;
  if (type_is_node(field->type))
    flatten_guard_access(flattener, context, flatten_term(flattener, context, statement->left));
  flatten_emit(
      flattener,
      (Instruction){
          .kind = loads ? INSTRUCTION_LOAD : INSTRUCTION_STORE,
          .target = flatten_local(flattener, context_top(context)->method, statement->target),
          .left = flatten_term(flattener, context, statement->left),
          .right = loads ? (FlatOperand){0} : flatten_term(flattener, context, statement->right),
          .column = model_column(flattener->model, flattener->routine->side, field)});
  return true;
}

static bool create_object(Flattener *flattener, Context *context, const Statement *statement) {
  if (context->created == MAX_OBJECTS)
    return stop(flattener, INSTRUCTION_UNMODELLED, "objects that are created in a loop");
  Entity *object = model_entity(flattener->model, flattener->routine->side, statement->record,
                                flattener->holder, ++context->created);
  FOR_EACH (const Field, field, object->class->fields)
    if (!type_is_object(field->type))
      flatten_copy(flattener, flatten_object_field(flattener, object, field), (FlatOperand){0});
  bind(context, context_top(context)->method, statement->target, (StaticBinding){.entity = object});
  return true;
}

static bool compute(Flattener *flattener, const Context *context, const Statement *statement) {
  const FlatOperand right = flatten_term(flattener, context, statement->right);
  if (statement->op == OPERATOR_DIVIDE || statement->op == OPERATOR_REMAINDER) {
    Instruction *test = flattener->cursor;
    Instruction *safe = flatten_branch(flattener, right.slot ? right.slot->sort : SORT_COUNT, right,
                                       OPERATOR_EQUAL, (FlatOperand){0});
    test->is_integer = true;
    flatten_stop(flattener, INSTRUCTION_FAULT, "a divisor may be zero");
    flattener->cursor = safe;
  }
  flatten_emit(flattener,
               (Instruction){.kind = INSTRUCTION_ARITHMETIC,
                             .target = flatten_local(flattener, context_top(context)->method,
                                                     statement->target),
                             .left = flatten_term(flattener, context, statement->left),
                             .op = statement->op,
                             .right = right});
  return true;
}

static void branch(Flattener *flattener, const Context *context, const Statement *statement) {
  const Type type = statement->left.type;
  if (type_is_static(type)) {
    const StaticBinding left = flatten_known(context, statement->left);
    const StaticBinding right = flatten_known(context, statement->right);
    const bool equal = left.entity == right.entity && left.exception == right.exception;
    const bool taken = equal == (statement->op == OPERATOR_EQUAL);
    flatten_goto(flattener, context, taken ? statement->next : statement->otherwise);
    return;
  }
  const FlatOperand left = flatten_term(flattener, context, statement->left);
  const FlatOperand right = flatten_term(flattener, context, statement->right);
  const Slot *variable = left.slot ? left.slot : right.slot;
  const Sort constants = type.kind == TYPE_DATA ? SORT_DATA : SORT_COUNT;
  Instruction *emitted = flattener->cursor;
  Instruction *otherwise =
      flatten_branch(flattener, variable ? variable->sort : constants, left, statement->op, right);
  emitted->is_integer = type.kind == TYPE_INT;
  flatten_goto(flattener, context, statement->next);
  flattener->cursor = otherwise;
  flatten_goto(flattener, context, statement->otherwise);
}

// A statement that has one successor, if any.
static bool flatten_simple(Flattener *flattener, Context *context, const Statement *statement) {
  const Function *method = context_top(context)->method;
  Slot *target = flatten_local(flattener, method, statement->target);
  switch (statement->kind) {
  case STATEMENT_COPY:
    if (target)
      flatten_copy(flattener, target, flatten_term(flattener, context, statement->left));
    else
      bind(context, method, statement->target, flatten_known(context, statement->left));
    return true;
  case STATEMENT_LOAD:
  case STATEMENT_STORE:
    return field_node(statement->field) ? access_node(flattener, context, statement)
                                        : access_object(flattener, context, statement);
  case STATEMENT_ARITHMETIC:
    return compute(flattener, context, statement);
  case STATEMENT_NEW:
    if (!statement->record->is_node)
      return create_object(flattener, context, statement);
    flatten_emit(flattener, (Instruction){.kind = INSTRUCTION_NEW, .target = target});
    return true;
  case STATEMENT_FREE:
    flatten_guard_access(flattener, context, flatten_term(flattener, context, statement->left));
    flatten_emit(flattener,
                 (Instruction){.kind = INSTRUCTION_FREE,
                               .left = flatten_term(flattener, context, statement->left)});
    return true;
  case STATEMENT_LOCK: // with one thread a lock is always free
    if (!type_is_object(statement->left.type))
      return stop(flattener, INSTRUCTION_UNMODELLED, "locking a node");
    return flatten_known(context, statement->left).entity ||
           stop(flattener, INSTRUCTION_FAULT, null_object);
  case STATEMENT_SKIP:
  case STATEMENT_UNLOCK:
    return true;
  case STATEMENT_FAULT:
    return stop(flattener, INSTRUCTION_FAULT,
                statement->fault == FAULT_NO_RESULT ? "a method may end without a value"
                                                    : "an assertion may fail");
  case STATEMENT_UNSUPPORTED:
    return stop(flattener, INSTRUCTION_UNMODELLED, statement->text);
  case STATEMENT_FAIL_REQUIRE:
    return stop(flattener, INSTRUCTION_UNMET, "a require may fail");
  default:
    return stop(flattener, INSTRUCTION_UNMODELLED, "this statement");
  }
}

void flatten_statement(Flattener *flattener, Context *context) {
  const Activation *top = context_top(context);
  const Statement *statement = &top->method->statements[top->statement];
  flattener->location = statement->location;
  if (statement->kind == STATEMENT_BRANCH)
    branch(flattener, context, statement);
  else if (statement->kind == STATEMENT_CALL)
    flatten_call(flattener, context, statement);
  else if (statement->kind == STATEMENT_RETURN)
    flatten_return(flattener, context, statement);
  else if (statement->kind == STATEMENT_THROW)
    flatten_throw(flattener, context, flatten_known(context, statement->left).exception);
  else if (flatten_simple(flattener, context, statement))
    flatten_goto(flattener, context, statement->next);
}
