// Enumerates arguments, the simplest first.
#include "run/domain.h"

enum { MAX_CALLS_PER_OPERATION = 4096, MORE_CONSTRUCTOR_INTS = 11 };

static void add_int(Domain *domain, Value value, size_t room) {
  for (size_t i = 0; i < domain->ints->len; i++)
    if (g_array_index(domain->ints, Value, i) == value)
      return;
  if (domain->ints->len < room)
    g_array_append_val(domain->ints, value);
}

static void add_constants(Domain *domain, const SubtypeProblem *problem, size_t count) {
  static const Value offsets[] = {0, 1, -1};
  const size_t room = domain->ints->len + count;
  for (size_t o = 0; o < G_N_ELEMENTS(offsets); o++)
    for (size_t i = 0; i < problem->constants->len; i++) {
      Value value;
      if (!__builtin_add_overflow(g_array_index(problem->constants, Value, i), offsets[o], &value))
        add_int(domain, value, room);
    }
  // The minus sign of a literal is an operator, so the constants may lack their negatives.
  for (size_t i = 0; i < problem->constants->len; i++)
    if (g_array_index(problem->constants, Value, i) > 0)
      add_int(domain, -g_array_index(problem->constants, Value, i), room);
}

Domain *domain_new(const SubtypeProblem *problem, size_t data_values, size_t more_ints) {
  static const Value small[] = {0, 1, 2, -1, 3};
  Domain *domain = g_new(Domain, 1);
  *domain = (Domain){data_values, g_array_new(FALSE, FALSE, sizeof(Value)), SIZE_MAX, 2};
  g_array_append_vals(domain->ints, small, G_N_ELEMENTS(small));
  add_constants(domain, problem, more_ints);
  return domain;
}

void domain_widen_constructors(Domain *domain, const SubtypeProblem *problem) {
  domain->method_ints = MIN(domain->method_ints, domain->ints->len);
  add_constants(domain, problem, MORE_CONSTRUCTOR_INTS);
}

void domain_free(Domain *domain) {
  if (!domain)
    return;
  g_array_unref(domain->ints);
  g_free(domain);
}

size_t domain_count_references(Pair *pair, const Call *call, size_t index) {
  const ParameterRole role = call->operation->parameters[index];
  if (role == PARAMETER_NODE)
    return call->operation->constructor ? 0 : pairing_count(pair_pairing(pair, call->receiver));
  return role == PARAMETER_OBJECT ? pair->state->objects->len : 1;
}

static size_t count_choices(const Domain *domain, Pair *pair, const Call *call, size_t index) {
  switch (call->operation->parameters[index]) {
  case PARAMETER_BOOL:
    return 2;
  case PARAMETER_INT:
    return MIN(domain->ints->len, call->operation->constructor ? SIZE_MAX : domain->method_ints);
  case PARAMETER_DATA:
    return domain->data_values;
  default:
    return domain_count_references(pair, call, index);
  }
}

static Value choice(const Domain *domain, ParameterRole kind, size_t number) {
  if (kind == PARAMETER_INT)
    return g_array_index(domain->ints, Value, number);
  return (Value)number + (kind == PARAMETER_DATA);
}

static bool ints_fit(const Call *call) {
  for (size_t i = 0; i < call->operation->arity; i++)
    if (call->operation->parameters[i] == PARAMETER_INT &&
        type_clamp(operation_parameter_type(call->operation, i), call->arguments[i]) !=
            call->arguments[i])
      return false;
  return true;
}

static bool list_arguments(const Domain *domain, Pair *pair, Call call, GArray *calls) {
  const Operation *operation = call.operation;
  size_t choices[OPERATION_MAX_ARITY];
  size_t total = 1;
  for (size_t i = 0; i < operation->arity; i++) {
    choices[i] = count_choices(domain, pair, &call, i);
    total = MIN(total * choices[i], MAX_CALLS_PER_OPERATION + 1);
  }
  for (size_t number = 0; number < total; number++) {
    size_t rest = number;
    for (size_t i = operation->arity; i-- > 0; rest /= choices[i])
      call.arguments[i] = choice(domain, operation->parameters[i], rest % choices[i]);
    if (ints_fit(&call))
      g_array_append_val(calls, call);
  }
  return total <= MAX_CALLS_PER_OPERATION;
}

bool domain_list_calls(const Domain *domain, Pair *pair, const GPtrArray *operations,
                       GArray *calls) {
  bool is_complete = true;
  for (size_t i = 0; i < operations->len; i++) {
    Call call = {.operation = operations->pdata[i]};
    size_t receivers = call.operation->constructor ? 1 : pair->state->objects->len;
    for (; call.receiver < receivers; call.receiver++)
      is_complete &= list_arguments(domain, pair, call, calls);
  }
  return is_complete;
}

bool domain_list_next(const Domain *domain, Pair *pair, const GPtrArray *methods, GArray *calls) {
  bool is_complete = domain_list_calls(domain, pair, methods, calls);
  size_t objects = pair->problem->interface->passes_objects ? domain->objects : 1;
  if (pair->state->objects->len < objects && pair->state->phase != PHASE_DETACHED)
    is_complete &= domain_list_calls(domain, pair, pair->problem->interface->constructors, calls);
  return is_complete;
}
