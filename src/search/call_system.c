// Lists, draws and applies the calls of a client.
#include "search/call_system.h"

#include "base/each.h"

enum {
  MAX_OBJECTS = 3,
  MAX_HEAP_WORDS = 1 << 14, // a run that doubles a list again and again stops here
  ATTEMPTS = 8,             // to find a call that the `require`s accept
};

static RunStatus start(System *system) {
  pair_reset(((CallSystem *)system)->pair);
  return RUN_WAITING;
}

static RunStatus apply(System *system, const void *call) {
  Step step;
  return pair_call(((CallSystem *)system)->pair, call, &step) == JUDGEMENT_AGREED ? RUN_WAITING
                                                                                  : RUN_OVER;
}

static Fingerprint canonicalize(System *system) {
  return pair_canonicalize(((CallSystem *)system)->pair);
}

static bool list_moves(System *system, GArray *moves) {
  const CallSystem *calls = (CallSystem *)system;
  return domain_list_next(calls->domain, calls->pair, calls->methods, moves);
}

// Random calls

static void draw_style(System *system, G_GNUC_UNUSED size_t length) {
  CallSystem *calls = (CallSystem *)system;
  g_ptr_array_set_size(calls->drawn, 0);
  FOR_EACH (Operation, operation, calls->methods)
    if (!operation->is_destructor)
      g_ptr_array_add(calls->drawn, operation);
  sampler_draw_style(&calls->sampler);
  sampler_fill_urn(&calls->sampler, calls->drawn, calls->urn);
}

static Value draw_argument(const CallSystem *calls, const Call *call, size_t index) {
  const Sampler *sampler = &calls->sampler;
  const ParameterRole role = call->operation->parameters[index];
  const Type type = operation_parameter_type(call->operation, index);
  if (role == PARAMETER_INT && sampler_below(sampler, 3) == 0) // a position in the structure
    return type_clamp(type, (Value)sampler_below(sampler, calls->system.run->len / 2 + 4) - 1);
  if (role == PARAMETER_INT || role == PARAMETER_DATA || role == PARAMETER_BOOL)
    return sampler_value(sampler, type);
  const size_t count = domain_count_references(calls->pair, call, index);
  return count > 1 ? (Value)sampler_below(sampler, count) : 0;
}

Call call_system_draw(const CallSystem *calls, const Operation *operation) {
  const PairState *state = calls->pair->state;
  Call call = {.operation = operation};
  if (!operation->constructor && state->objects->len > 1)
    call.receiver = sampler_below(&calls->sampler, state->objects->len);
  for (size_t i = 0; i < operation->arity; i++)
    call.arguments[i] = draw_argument(calls, &call, i);
  calls->pair->work += 20 + state->heap->length / 16; // for saving the state
  return call;
}

bool call_system_has_room(const CallSystem *calls) {
  return calls->pair->state->heap->length <= MAX_HEAP_WORDS;
}

// When the favoured methods keep being refused, the others get their turn.
static bool draw_move(System *system, size_t failures, void *move) {
  const CallSystem *calls = (CallSystem *)system;
  const Interface *interface = calls->pair->problem->interface;
  const size_t objects = calls->pair->state->objects->len;
  const bool builds =
      objects == 0 || (interface->passes_objects && !calls->keeps_to_one_object &&
                       objects < MAX_OBJECTS && sampler_below(&calls->sampler, 6) == 0);
  const GPtrArray *operations = builds                ? interface->constructors
                                : failures < ATTEMPTS ? calls->urn
                                                      : calls->drawn;
  if (operations->len == 0 || failures == (objects == 0 ? 4 : 3) * ATTEMPTS ||
      !call_system_has_room(calls))
    return false;
  *(Call *)move = call_system_draw(calls, sampler_pick(&calls->sampler, operations));
  return true;
}

// Only a destructor shows what a structure leaks, or frees twice.
static void destroy_objects(System *system) {
  const CallSystem *calls = (CallSystem *)system;
  if (calls->drawn->len == calls->methods->len)
    return;
  for (size_t object = 0; object < calls->pair->state->objects->len && !system->is_settled;
       object++) {
    const Operation *operation = NULL;
    while (!operation || !operation->is_destructor)
      operation = sampler_pick(&calls->sampler, calls->methods);
    Call call = call_system_draw(calls, operation);
    call.receiver = object;
    system_try(system, &call);
  }
}

bool call_get_value(const void *move, size_t index, MoveValue *value) {
  const Call *call = move;
  if (index < call->operation->arity)
    *value = (MoveValue){call->arguments[index], call->operation->parameters[index],
                         operation_parameter_type(call->operation, index)};
  else
    *value = (MoveValue){.value = (Value)call->receiver, .role = PARAMETER_OBJECT};
  return index <= call->operation->arity;
}

void call_set_value(void *move, size_t index, Value value) {
  Call *call = move;
  if (index < call->operation->arity)
    call->arguments[index] = value;
  else
    call->receiver = (size_t)value;
}

static void *copy_state(const void *state) {
  return pair_state_copy(state);
}

static void assign_state(void *state, const void *from) {
  pair_state_assign(state, from);
}

void call_system_init(CallSystem *calls, Pair *pair, uint32_t seed, Budget *budget) {
  *calls = (CallSystem){
      .system = {.move_size = sizeof(Call),
                 .state = pair->state,
                 .work = &pair->work,
                 .budget = budget,
                 .start = start,
                 .apply = apply,
                 .copy_state = copy_state,
                 .assign_state = assign_state,
                 .free_state = (GDestroyNotify)pair_state_free,
                 .canonicalize = canonicalize,
                 .list_moves = list_moves,
                 .draw_style = draw_style,
                 .draw_move = draw_move,
                 .finish = destroy_objects,
                 .takes_back = true,
                 .get_value = call_get_value,
                 .set_value = call_set_value,
                 .longest_round = 1},
      .pair = pair,
      .methods = pair->problem->interface->methods,
      .sampler = sampler_new(seed, pair->problem->constants),
      .drawn = g_ptr_array_new(),
      .urn = g_ptr_array_new(),
  };
  system_init(&calls->system);
}

void call_system_clear(CallSystem *calls) {
  system_clear(&calls->system);
  sampler_clear(&calls->sampler);
  g_ptr_array_unref(calls->drawn);
  g_ptr_array_unref(calls->urn);
}
