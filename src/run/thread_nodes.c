// Follows the nodes that threads pass through every order of their calls.
#include "run/thread_nodes.h"

#include "base/each.h"

enum { ORDERS_WORK = 4 * 1000 * 1000, CALL_WORK = 100 };

void thread_nodes_list(Pair *pair, const Scenario *scenario, const PairState *start,
                       GArray *nodes) {
  for (size_t thread = 0; thread < scenario->thread_count; thread++)
    FOR_EACH_VALUE (const Call, call, scenario->threads[thread])
      for (size_t i = 0; i < call->operation->arity; i++) {
        if (call->operation->parameters[i] != PARAMETER_NODE)
          continue;
        pairing_compute(pair->pairing, start->heap, pair->problem->claim->declared,
                        pair_state_object(start, MIN(call->receiver, start->objects->len - 1)),
                        NULL);
        const size_t number = (size_t)call->arguments[i];
        const Couple couple = number < pairing_count(pair->pairing)
                                  ? pairing_node(pair->pairing, number)
                                  : (Couple){{0}};
        g_array_append_val(nodes, couple);
      }
}

size_t thread_nodes_offset(const Scenario *scenario, size_t thread, size_t call) {
  size_t offset = 0;
  for (size_t t = 0; t <= thread; t++)
    for (size_t c = 0; c < (t < thread ? scenario->threads[t]->len : call); c++)
      offset += operation_node_count(sequence_at(scenario->threads[t], c)->operation);
  return offset;
}

typedef struct Orders {
  Pair *pair;
  const Scenario *scenario;
  const GArray *nodes;
  size_t finished[SCENARIO_MAX_THREADS];
  uint64_t deadline;
} Orders;

// Gives the thread's next call the numbers that its nodes have now. False if one has none.
static bool renumber(const Orders *orders, size_t thread, Call *call) {
  size_t offset = thread_nodes_offset(orders->scenario, thread, orders->finished[thread]);
  if (call->receiver >= orders->pair->state->objects->len)
    return false;
  const Pairing *pairing = pair_pairing(orders->pair, call->receiver);
  for (size_t i = 0; i < call->operation->arity; i++) {
    if (call->operation->parameters[i] != PARAMETER_NODE)
      continue;
    const Value *nodes = g_array_index(orders->nodes, Couple, offset++).side;
    if (nodes[SIDE_SUPER] == 0 || pairing_number(pairing, nodes[SIDE_SUPER]) == NO_INDEX ||
        pairing_partner(pairing, nodes[SIDE_SUPER]) != nodes[SIDE_SUB])
      return false;
    call->arguments[i] = (Value)pairing_number(pairing, nodes[SIDE_SUPER]);
  }
  return pair_may_pass_nodes(orders->pair, call);
}

static bool stay_from(Orders *orders, const PairState *state) {
  Pair *pair = orders->pair;
  bool stay = pair->work < orders->deadline;
  for (size_t thread = 0; stay && thread < orders->scenario->thread_count; thread++) {
    if (orders->finished[thread] == orders->scenario->threads[thread]->len)
      continue;
    Call call = *sequence_at(orders->scenario->threads[thread], orders->finished[thread]);
    Step step;
    pair_state_assign(pair->state, state);
    pair->work += CALL_WORK;
    stay = renumber(orders, thread, &call);
    if (!stay || pair_call(pair, &call, &step) != JUDGEMENT_AGREED)
      continue;
    g_autoptr(PairState) next = pair_state_copy(pair->state);
    orders->finished[thread]++;
    stay = stay_from(orders, next);
    orders->finished[thread]--;
  }
  return stay;
}

bool thread_nodes_stay(Pair *pair, const Scenario *scenario, const PairState *start) {
  g_autoptr(GArray) nodes = g_array_new(false, false, sizeof(Couple));
  thread_nodes_list(pair, scenario, start, nodes);
  if (nodes->len == 0)
    return true;
  const size_t collect_at = pair->collect_at;
  pair->collect_at = SIZE_MAX; // or the nodes would move
  const bool stay =
      stay_from(&(Orders){pair, scenario, nodes, .deadline = pair->work + ORDERS_WORK}, start);
  pair->collect_at = collect_at;
  return stay;
}
