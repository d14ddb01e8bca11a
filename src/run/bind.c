// From the client's view of a call to one side's: which method runs, and on which values.
#include "run/pair.h"

#include "ir/client.h"

// A new object from the first public constructor that takes only plain values, or 0.
static Value build_foreign(Pair *pair, const Record *class) {
  for (size_t i = 0; i < class->constructors->len; i++) {
    const Function *constructor = class->constructors->pdata[i];
    bool is_usable = constructor->visibility == VISIBILITY_PUBLIC &&
                     constructor->parameter_count <= OPERATION_MAX_ARITY;
    Value ones[OPERATION_MAX_ARITY];
    for (size_t p = 0; is_usable && p < constructor->parameter_count; p++) {
      is_usable = !type_is_pointer(constructor->locals[1 + p].type);
      ones[p] = 1;
    }
    if (!is_usable)
      continue;
    Value object = heap_allocate(pair->state->heap, class);
    CallEnd ending =
        machine_call(pair->machine, pair->state->heap, constructor, object, ones, PAIR_STEP_LIMIT);
    pair->work += pair->machine->steps;
    if (ending.status == STATUS_RETURNED)
      return object;
  }
  return 0;
}

static bool bind_argument(Pair *pair, const Call *call, size_t index, Side side, Type type,
                          Value *value) {
  const PairState *state = pair->state;
  Value given = call->arguments[index];
  switch (call->operation->parameters[index]) {
  case PARAMETER_NODE:
    if ((size_t)given >= pairing_count(pair->pairing))
      return false;
    *value = pairing_node(pair->pairing, (size_t)given).side[side];
    return heap_cell(state->heap, *value)->record == type_node(type);
  case PARAMETER_OBJECT:
    if ((size_t)given >= state->objects->len)
      return false;
    *value = pair_state_object(state, (size_t)given).side[side];
    return !heap_cell(state->heap, *value)->freed &&
           class_extends(heap_cell(state->heap, *value)->record, type_object(type));
  case PARAMETER_FOREIGN:
    *value = build_foreign(pair, type_object(type));
    return *value != 0;
  default:
    *value = given;
    return type_wrap(type, given) == given && (type.bits == 0 || given != VALUE_UNSET);
  }
}

// Sub's constructor takes `?` values, and expressions over Super's arguments.
static bool bind_sub_constructor(Pair *pair, const Call *call, BoundCall *binding) {
  const Function *super = call->operation->method[SIDE_SUPER];
  const Function *sub = binding->method;
  size_t next_free = super->parameter_count;
  for (size_t i = 0; i < sub->parameter_count; i++) {
    const Function *expression = call->operation->constructor->arguments[i];
    Value *value = &binding->arguments[i];
    if (expression) {
      CallEnd ending = machine_call(pair->machine, pair->state->heap, expression, 0,
                                    call->arguments, PAIR_STEP_LIMIT);
      *value = ending.value;
      if (ending.status != STATUS_RETURNED)
        return false;
    } else if (!bind_argument(pair, call, next_free++, SIDE_SUB, sub->locals[1 + i].type, value)) {
      return false;
    }
  }
  return true;
}

bool pair_bind(Pair *pair, const Call *call, Side side, Value receiver, const Couple *nodes,
               BoundCall *binding) {
  Call given;
  if (call->operation->signature) {
    given = call_with_floats(call);
    call = &given;
    const InputList *input = &call->operation->signature->input;
    for (size_t i = 0, at = call->operation->arity - input->count; i < input->count; i++)
      if (!input_is_readable(input->values[i].type, call->arguments[at + i]))
        return false;
  }
  const Record *class = heap_cell(pair->state->heap, receiver)->record;
  binding->receiver = receiver;
  binding->method = interface_dispatch(pair->problem->interface, call->operation, side, class);
  if (!binding->method)
    return false;
  if (call->operation->constructor && side == SIDE_SUB)
    return bind_sub_constructor(pair, call, binding);
  for (size_t i = 0; i < binding->method->parameter_count; i++) {
    const Type type = binding->method->locals[1 + i].type;
    Value *value = &binding->arguments[i];
    if (nodes && type_is_node(type)) {
      *value = (nodes++)->side[side];
      if (*value == 0 || heap_cell(pair->state->heap, *value)->record != type_node(type))
        return false;
    } else if (!bind_argument(pair, call, i, side, type, value)) {
      return false;
    }
  }
  return true;
}
