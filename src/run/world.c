// Steps the threads of a concurrent test, one statement at a time.
#include "run/world.h"

#include "run/thread_nodes.h"

Observation observation_of(const CallEnd *ending, Type result) {
  bool is_reference = ending->status == STATUS_RETURNED && type_is_pointer(result);
  return (Observation){ending->status, is_reference ? ending->value != 0 : ending->value};
}

static World *allocate(size_t thread_count) {
  World *world = g_new0(World, 1);
  world->state = pair_state_new();
  for (size_t i = 0; i < thread_count; i++) {
    world->machines[i] = machine_new();
    world->machines[i]->thread = (uint8_t)(i + 1);
  }
  return world;
}

static size_t count_threads(const World *world) {
  size_t count = 0;
  while (count < SCENARIO_MAX_THREADS && world->machines[count])
    count++;
  return count;
}

World *world_new(const TestSide *test, const PairState *start) {
  World *world = allocate(test->scenario->thread_count);
  pair_state_assign(world->state, start);
  thread_nodes_list(test->pair, test->scenario, start, g_array_set_size(world->state->kept, 0));
  for (size_t i = 0; i < start->objects->len; i++) {
    Value *objects = g_array_index(world->state->objects, Couple, i).side;
    objects[side_other(test->side)] = objects[test->side];
  }
  world_canonicalize(test, world);
  return world;
}

World *world_copy(const World *world) {
  World *copy = allocate(count_threads(world));
  world_assign(copy, world);
  return copy;
}

void world_assign(World *world, const World *from) {
  pair_state_assign(world->state, from->state);
  for (size_t i = 0; i < count_threads(from); i++)
    machine_assign(world->machines[i], from->machines[i]);
  memcpy(world->finished, from->finished, sizeof world->finished);
  memcpy(world->observations, from->observations, sizeof world->observations);
}

void world_free(World *world) {
  if (!world)
    return;
  pair_state_free(world->state);
  for (size_t i = 0; i < SCENARIO_MAX_THREADS; i++)
    machine_free(world->machines[i]);
  g_free(world);
}

static bool bind(const TestSide *test, World *world, const Call *call, const Couple *nodes,
                 BoundCall *binding) {
  if (call->receiver >= world->state->objects->len)
    return false;
  PairState *own = test->pair->state;
  test->pair->state = world->state;
  Value receiver = pair_state_object(world->state, call->receiver).side[test->side];
  bool is_bound = pair_bind(test->pair, call, test->side, receiver, nodes, binding);
  test->pair->state = own;
  return is_bound;
}

static const Call *current_call(const TestSide *test, const World *world, size_t thread) {
  return sequence_at(test->scenario->threads[thread], world->finished[thread]);
}

bool world_prepare(const TestSide *test, World *world, size_t thread) {
  BoundCall binding;
  if (world->machines[thread]->depth > 0)
    return true;
  const Call *call = current_call(test, world, thread);
  const size_t count = operation_node_count(call->operation);
  Couple *nodes =
      count == 0
          ? NULL
          : &g_array_index(world->state->kept, Couple,
                           thread_nodes_offset(test->scenario, thread, world->finished[thread]));
  if (!bind(test, world, call, nodes, &binding))
    return false;
  for (size_t i = 0; i < count; i++)
    nodes[i] = (Couple){{0}};
  machine_start(world->machines[thread], world->state->heap, binding.method, binding.receiver,
                binding.arguments);
  return true;
}

Status world_step(const TestSide *test, World *world, size_t thread) {
  Machine *machine = world->machines[thread];
  Status status = machine_run(machine, world->state->heap, 1);
  test->pair->work += 3;
  if (status == STATUS_RETURNED || status == STATUS_THREW) {
    Type result = current_call(test, world, thread)->operation->method[test->side]->result;
    world->observations[thread][world->finished[thread]++] =
        observation_of(&machine->ending, result);
  }
  return status;
}

bool world_is_blocked(const World *world, size_t thread) {
  const Machine *machine = world->machines[thread];
  if (machine->depth == 0 || machine_next(machine)->kind != STATEMENT_LOCK)
    return false;
  Value lock =
      operand_value(&machine_next(machine)->left, machine_locals(machine, machine->depth - 1));
  const Cell *cell = lock != 0 ? heap_cell(world->state->heap, lock) : NULL;
  return cell && !cell->freed && cell->lock_count > 0 && cell->lock_owner != machine->thread;
}

CallEnd world_call(const TestSide *test, World *world, const Call *call) {
  BoundCall binding;
  if (!bind(test, world, call, NULL, &binding))
    return (CallEnd){.status = STATUS_REQUIRE};
  Machine *machine = test->pair->machine;
  CallEnd ending = machine_call(machine, world->state->heap, binding.method, binding.receiver,
                                binding.arguments, PAIR_STEP_LIMIT);
  test->pair->work += 20 + machine->steps;
  return ending;
}

Fingerprint world_canonicalize(const TestSide *test, World *world) {
  Collector *collector = test->pair->collector;
  PairState *state = world->state;
  Fingerprint print = {0};
  collector_begin(collector, state->heap);
  for (size_t i = 0; i < state->objects->len; i++) {
    Value *objects = g_array_index(state->objects, Couple, i).side;
    objects[SIDE_SUPER] = objects[SIDE_SUB] = collector_keep(collector, objects[SIDE_SUB]);
    fingerprint_add(&print, (uint64_t)objects[SIDE_SUB]);
  }
  for (size_t i = 0; i < state->kept->len; i++) {
    Value *node = &g_array_index(state->kept, Couple, i).side[test->side];
    *node = collector_keep(collector, *node);
    fingerprint_add(&print, (uint64_t)*node);
  }
  for (size_t i = 0; i < count_threads(world); i++) {
    machine_collect(world->machines[i], collector);
    machine_fingerprint(world->machines[i], &print);
    test->pair->work += 10 * world->machines[i]->depth;
  }
  collector_finish(collector, state->heap);
  heap_fingerprint(state->heap, &print);
  test->pair->work += 60 + 2 * state->heap->length;
  return print;
}

Fingerprint world_observed(const TestSide *test, const World *world) {
  Fingerprint print = {0};
  for (size_t thread = 0; thread < test->scenario->thread_count; thread++) {
    fingerprint_add(&print, world->finished[thread]);
    for (size_t i = 0; i < world->finished[thread]; i++) {
      fingerprint_add(&print, world->observations[thread][i].status);
      fingerprint_add(&print, (uint64_t)world->observations[thread][i].value);
    }
  }
  return print;
}
