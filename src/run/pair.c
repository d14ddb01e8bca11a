// One call on both sides, judged by the rules of %subtype.
#include "run/pair.h"

#include "ir/call_graph.h"
#include "ir/client.h"
#include "run/adopt.h"
#include "run/callbacks.h"
#include "run/handles.h"
#include "run/held_nodes.h"
#include "run/invariants.h"
#include "run/random.h"

enum {
  FIRST_COLLECTION = 1 << 16, // words

  CALL_COST = 12,           // in statements
  WORDS_PER_STATEMENT = 16, // one statement can fill a large array
  LOW_STEP_LIMIT = 5000,
  HIGHEST_STEP_LIMIT = 40 * PAIR_STEP_LIMIT,
};

const char *violation_reason(Violation violation) {
  static const char *const reasons[] = {
      [VIOLATION_RESULT] = "result",
      [VIOLATION_EXCEPTION] = "exception",
      [VIOLATION_OUTPUT] = "output",
      [VIOLATION_DESTRUCTOR] = "destructor",
      [VIOLATION_LEAK] = "leak",
      [VIOLATION_FAULT] = "fault",
      [VIOLATION_REQUIRE] = "require",
      [VIOLATION_ENDLESS] = "endless",
      [VIOLATION_FIELDS] = "correspondence",
      [VIOLATION_KEPT_NODE] = "correspondence",
      [VIOLATION_RELATION] = "correspondence",
      [VIOLATION_INVARIANT] = "invariant",
      [VIOLATION_FACT] = "invariant",
  };
  return reasons[violation];
}

Pair *pair_new(const SubtypeProblem *problem) {
  Pair *pair = g_new(Pair, 1);
  *pair = (Pair){
      .problem = problem,
      .state = pair_state_new(),
      .oracle = ORACLE_BOTH,
      .slow_on_huge_ints = g_ptr_array_new(),
      .machine = machine_new(),
      .pairing = pairing_new(),
      .collector = collector_new(),
      .invariants = invariants_new(problem->claim),
      .mirror = correspondence_mirror_super(problem->claim->declared),
      .super_records = program_has_layouts(problem->program)
                           ? leaks_find_super_records(problem->interface)
                           : NULL,
      .output = {g_string_new(NULL), g_string_new(NULL)},
      .destroyed = {g_array_new(false, false, sizeof(Destruction)),
                    g_array_new(false, false, sizeof(Destruction))},
  };
  pair->machine->program = problem->program;
  pair_reset(pair);
  return pair;
}

void pair_free(Pair *pair) {
  if (!pair)
    return;
  pair_state_free(pair->state);
  g_ptr_array_unref(pair->slow_on_huge_ints);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    g_string_free(pair->output[side], true);
    g_array_unref(pair->destroyed[side]);
  }
  g_clear_pointer(&pair->super_records, g_hash_table_unref);
  machine_free(pair->machine);
  pairing_free(pair->pairing);
  collector_free(pair->collector);
  invariants_free(pair->invariants);
  correspondence_free(pair->mirror);
  g_free(pair);
}

void pair_reset(Pair *pair) {
  heap_clear(pair->state->heap);
  heap_add_globals(pair->state->heap, pair->problem->program);
  pair->state->leaks = (Leaks){0};
  g_array_set_size(pair->state->objects, 0);
  g_array_set_size(pair->state->kept, 0);
  pair->state->phase = PHASE_PLAIN;
  pair->collect_at = FIRST_COLLECTION;
}

// Running

// Any values make a run that the code can have. Those of one seed can be had again.
static CallEnd draw_until_end(Pair *pair, const Call *call, uint64_t step_limit) {
  RandomStream stream =
      random_stream_start((uint32_t)call->arguments[operation_seed_index(call->operation)]);
  do
    machine_choose(pair->machine, random_stream_next(&stream));
  while (machine_finish(pair->machine, pair->state->heap, step_limit) == STATUS_CHOOSING);
  return pair->machine->ending;
}

// The limit leaves room for quadratic work on the heap, and for Sub to be slower than Super.
static void run_side(Pair *pair, const Call *call, Side side, const BoundCall *binding,
                     Step *step) {
  bool has_low_limit = pair->has_low_limit[side] ||
                       (pair->slow_on_huge_ints->len > 0 && call_has_huge_int(call) &&
                        g_ptr_array_find(pair->slow_on_huge_ints, call->operation, NULL));
  uint64_t words = pair->state->heap->length;
  uint64_t super_steps = side == SIDE_SUB && step->ran[SIDE_SUPER] ? pair->machine->steps : 0;
  uint64_t limit =
      (has_low_limit ? LOW_STEP_LIMIT : PAIR_STEP_LIMIT) + words * words + 16 * super_steps;
  step->ran[side] = true;
  step->had_low_limit = has_low_limit || limit > HIGHEST_STEP_LIMIT;
  pair->machine->output = pair->output[side];
  if (pair->output[side]->len > 0)
    g_string_truncate(pair->output[side], 0);
  pair->machine->destroyed = pair->destroyed[side];
  if (pair->destroyed[side]->len > 0)
    g_array_set_size(pair->destroyed[side], 0);
  step->ending[side] =
      machine_call(pair->machine, pair->state->heap, binding->method, binding->receiver,
                   binding->arguments, MIN(limit, HIGHEST_STEP_LIMIT));
  if (step->ending[side].status == STATUS_CHOOSING && operation_takes_seed(call->operation))
    step->ending[side] = draw_until_end(pair, call, MIN(limit, HIGHEST_STEP_LIMIT));
  pair->work +=
      CALL_COST + pair->machine->steps + (pair->state->heap->length - words) / WORDS_PER_STATEMENT;
  for (size_t i = 0; i < binding->method->further_result_count; i++)
    pair->further_results[side][i] = pair->machine->further_results[i];
  destructions_sort(pair->destroyed[side]);
  pair->calls++;
}

// Judging

static Judgement object_to(const Pair *pair, Step *step, Violation violation, Oracle oracle) {
  if (!(pair->oracle & oracle))
    return oracle == ORACLE_CRASH ? JUDGEMENT_EXCLUDED : JUDGEMENT_AGREED;
  step->violation = violation;
  step->oracle = oracle;
  return JUDGEMENT_VIOLATED;
}

static bool is_proved(const SubtypeProblem *problem, Fact *fact) {
  if (fact->standing == FACT_UNTRIED && problem->prove_fact)
    fact->standing = problem->prove_fact(problem, fact) ? FACT_PROVED : FACT_UNPROVED;
  return fact->standing == FACT_PROVED;
}

// A fault or an endless run. If it is Super's, a new method is to blame only if Super alone never
// fails like that.
static Judgement judge_failure(const Pair *pair, const Operation *operation, Side side,
                               Step *step) {
  if (side == SIDE_SUPER && (pair->state->phase == PHASE_PLAIN || operation->constructor))
    return JUDGEMENT_SUPER_FAILS;
  if (side == SIDE_SUPER && !is_proved(pair->problem, &pair->problem->totality[operation->index])) {
    step->doubt = &pair->problem->totality[operation->index];
    return JUDGEMENT_EXCLUDED;
  }
  const bool faults = step->ending[side].status == STATUS_FAULTED;
  return object_to(pair, step, faults ? VIOLATION_FAULT : VIOLATION_ENDLESS, ORACLE_CRASH);
}

// Judges how the side that has just run ended, whatever the other did.
static Judgement judge_ending(const Pair *pair, const Operation *operation, Side side, Step *step) {
  Status status = step->ending[side].status;
  if (status == STATUS_RETURNED || status == STATUS_THREW)
    return JUDGEMENT_AGREED;
  step->culprit = side;
  if (status == STATUS_REQUIRE)
    return operation_may_refuse(operation, side, pair->machine->depth > 1)
               ? JUDGEMENT_EXCLUDED
               : object_to(pair, step, VIOLATION_REQUIRE, ORACLE_CRASH);
  if (status == STATUS_LIMIT)
    return side == SIDE_SUB ? JUDGEMENT_STEP_LIMIT : JUDGEMENT_SUPER_FAILS;
  if (status != STATUS_FAULTED && status != STATUS_ENDLESS)
    return JUDGEMENT_ABANDONED;
  return judge_failure(pair, operation, side, step);
}

static void keep_nodes(PairState *state, Couple nodes) {
  for (size_t i = 0; i < state->kept->len; i++)
    if (memcmp(&g_array_index(state->kept, Couple, i), &nodes, sizeof nodes) == 0)
      return;
  g_array_append_val(state->kept, nodes);
}

static bool nodes_correspond(const Pairing *pairing, Couple nodes) {
  Value super = nodes.side[SIDE_SUPER];
  Value sub = nodes.side[SIDE_SUB];
  if (pairing_is_null(pairing, super) || pairing_is_null(pairing, sub))
    return pairing_is_null(pairing, super) == pairing_is_null(pairing, sub);
  bool are_outside = pairing_partner(pairing, super) == 0 && pairing_partner(pairing, sub) == 0;
  return are_outside || pairing_partner(pairing, super) == sub;
}

static bool node_results_agree(Pair *pair, size_t receiver, Couple nodes) {
  bool is_null = nodes.side[SIDE_SUPER] == 0;
  if (pair->problem->holds_nodes) {
    if (held_nodes_differ(pair->state, nodes))
      return false;
  } else {
    const Pairing *pairing = pair_pairing(pair, receiver);
    if (pair->problem->guessed ? handles_differ(pair->state, pairing, nodes)
                               : !nodes_correspond(pairing, nodes))
      return false;
    is_null = pairing_is_null(pairing, nodes.side[SIDE_SUPER]);
  }
  if (!is_null) {
    pair->work += pair->state->kept->len;
    keep_nodes(pair->state, nodes);
  }
  return true;
}

// The client holds the two from now on, unless it does already.
static bool object_results_agree(PairState *state, Couple objects) {
  if (objects.side[SIDE_SUPER] == 0 || objects.side[SIDE_SUB] == 0)
    return objects.side[SIDE_SUPER] == objects.side[SIDE_SUB];
  for (size_t i = 0; i < state->objects->len; i++) {
    Couple held = pair_state_object(state, i);
    bool same_super = held.side[SIDE_SUPER] == objects.side[SIDE_SUPER];
    bool same_sub = held.side[SIDE_SUB] == objects.side[SIDE_SUB];
    if (same_super || same_sub)
      return same_super == same_sub;
  }
  g_array_append_val(state->objects, objects);
  return true;
}

static bool results_agree(Pair *pair, const Call *call, Couple results) {
  const Function *method = call->operation->method[SIDE_SUPER];
  for (size_t i = 0; i < method->further_result_count; i++)
    if (pair->further_results[SIDE_SUPER][i] != pair->further_results[SIDE_SUB][i])
      return false;
  Type type = method->result;
  if (type_is_node(type))
    return node_results_agree(pair, call->receiver, results);
  if (interface_owns_type(pair->problem->interface, SIDE_SUPER, type))
    return object_results_agree(pair->state, results);
  if (type_is_object(type))
    return (results.side[SIDE_SUPER] == 0) == (results.side[SIDE_SUB] == 0);
  return results.side[SIDE_SUPER] == results.side[SIDE_SUB];
}

// Both sides have returned or thrown.
static Judgement judge_endings(Pair *pair, const Call *call, Step *step) {
  const CallEnd *super = &step->ending[SIDE_SUPER];
  const CallEnd *sub = &step->ending[SIDE_SUB];
  if (super->status == STATUS_RETURNED && sub->status == STATUS_RETURNED) {
    bool agree = results_agree(pair, call, (Couple){{super->value, sub->value}});
    return agree ? JUDGEMENT_AGREED : object_to(pair, step, VIOLATION_RESULT, ORACLE_OUTPUT);
  }
  if (super->status == sub->status &&
      exception_stands_for(pair->problem->program, sub->value, super->value))
    return JUDGEMENT_AGREED;
  return object_to(pair, step, VIOLATION_EXCEPTION,
                   super->status == STATUS_RETURNED ? ORACLE_CRASH : ORACLE_OUTPUT);
}

static bool is_final(const Pair *pair, const CallEnd *ending) {
  return ending->status == STATUS_THREW &&
         program_exception(pair->problem->program, ending->value)->is_final;
}

bool step_is_incomparable(const Program *program, const Step *step) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (step->ran[side] && step->ending[side].status == STATUS_THREW &&
        program_exception(program, step->ending[side].value)->is_incomparable)
      return true;
  return false;
}

static Judgement judge_outcomes(Pair *pair, const Call *call, Step *step) {
  if (step_is_incomparable(pair->problem->program, step))
    return !is_final(pair, &step->ending[SIDE_SUPER]) && !is_final(pair, &step->ending[SIDE_SUB]) &&
                   pair_check_leaks(pair, step) == JUDGEMENT_VIOLATED
               ? JUDGEMENT_VIOLATED
               : JUDGEMENT_EXCLUDED;
  Judgement judgement = judge_endings(pair, call, step);
  if (judgement == JUDGEMENT_AGREED &&
      pair->output[SIDE_SUPER]->len + pair->output[SIDE_SUB]->len > 0 &&
      !g_string_equal(pair->output[SIDE_SUPER], pair->output[SIDE_SUB]))
    judgement = object_to(pair, step, VIOLATION_OUTPUT, ORACLE_OUTPUT);
  if (judgement == JUDGEMENT_AGREED &&
      !destructions_equal(pair->destroyed[SIDE_SUPER], pair->destroyed[SIDE_SUB]))
    judgement = object_to(pair, step, VIOLATION_DESTRUCTOR, ORACLE_OUTPUT);

  const bool ends =
      is_final(pair, &step->ending[SIDE_SUPER]) || is_final(pair, &step->ending[SIDE_SUB]);
  return judgement == JUDGEMENT_AGREED && ends ? JUDGEMENT_EXCLUDED : judgement;
}

// Null is passed only where the reference survives it, so a fault then is no news.
static bool passes_null(const Operation *operation) {
  for (size_t i = 0; operation->signature && i < signature_arity(operation->signature); i++)
    if (operation->signature->passing[i] == PASSING_NULL ||
        operation->signature->passing[i] == PASSING_NULL_HOLDER)
      return true;
  return false;
}

// The kinds of call

// A function such as `unref` is a destructor only now and then. In a pair, the reference's fault
// rules out any further call.
static bool has_freed_handle(const Pair *pair, Value receiver) {
  const Interface *interface = pair->problem->interface;
  if (!interface->is_alone || interface->client->holding != HOLDING_HANDLE)
    return false;
  const Heap *heap = pair->state->heap;
  const Value handle =
      address_cell(heap_get(heap, receiver, client_variable(heap_cell(heap, receiver)->record)));
  return handle != 0 && heap_cell(heap, handle)->freed;
}

static Judgement run_and_judge(Pair *pair, const Call *call, Side side, Value receiver,
                               Step *step) {
  const Operation *operation = call->operation;
  BoundCall binding;
  if (!pair_bind(pair, call, side, receiver, NULL, &binding))
    return JUDGEMENT_EXCLUDED;
  run_side(pair, call, side, &binding, step);
  if (side == SIDE_SUPER && pair->problem->interface->is_alone &&
      step->ending[side].status == STATUS_FAULTED)
    return JUDGEMENT_AGREED; // Sub is about to do the same, and to be blamed
  const Judgement judgement = judge_ending(pair, operation, side, step);
  if (judgement == JUDGEMENT_AGREED &&
      (operation->is_destructor || (!operation->constructor && has_freed_handle(pair, receiver))))
    heap_release(pair->state->heap, receiver);

  return judgement == JUDGEMENT_SUPER_FAILS && passes_null(operation) ? JUDGEMENT_EXCLUDED
                                                                      : judgement;
}

static Judgement call_super_alone(Pair *pair, const Call *call, Value receiver, Step *step) {
  if (operation_is_new(call->operation))
    return JUDGEMENT_EXCLUDED;
  Judgement judgement = run_and_judge(pair, call, SIDE_SUPER, receiver, step);
  const CallEnd *ending = &step->ending[SIDE_SUPER];
  if (step_is_incomparable(pair->problem->program, step))
    return JUDGEMENT_EXCLUDED;
  if (judgement == JUDGEMENT_AGREED && ending->status == STATUS_RETURNED &&
      interface_owns_type(pair->problem->interface, SIDE_SUPER,
                          call->operation->method[SIDE_SUPER]->result))
    object_results_agree(pair->state, (Couple){{ending->value, ending->value}});
  return judgement;
}

static bool frees_block(const Statement *statement, G_GNUC_UNUSED const void *context) {
  return statement->kind == STATEMENT_FREE && statement->storage == STORAGE_MALLOC;
}

// No reference tells who is to free a node that has left the structure. It is taken to be the
// client if the call has returned the node, or was passed it and has no `free` at all.
static void hand_over_nodes(Pair *pair, const Call *call, const Step *step) {
  const Operation *operation = call->operation;
  const Function *method = operation->method[SIDE_SUB];
  Couple nodes[OPERATION_MAX_ARITY + 1];
  size_t count = 0;
  for (size_t i = 0; i < operation->arity; i++)
    if (operation->parameters[i] == PARAMETER_NODE && !call_graph_find(method, frees_block, NULL))
      nodes[count++] = pairing_node(pair->pairing, (size_t)call->arguments[i]);
  if (type_is_node(method->result) && step->ending[SIDE_SUB].status == STATUS_RETURNED)
    nodes[count++] = (Couple){{step->ending[SIDE_SUPER].value, step->ending[SIDE_SUB].value}};
  for (size_t i = 0; i < count; i++)
    pair_hand_over(pair, nodes[i]);
}

static Judgement call_both(Pair *pair, const Call *call, Couple receivers, Step *step) {
  if (pair->super_only)
    return call_super_alone(pair, call, receivers.side[SIDE_SUPER], step);
  for (size_t side = 0; side < SIDE_COUNT; side++) {
    Judgement judgement = run_and_judge(pair, call, side, receivers.side[side], step);
    if (judgement != JUDGEMENT_AGREED)
      return judgement;
  }
  if (pair->problem->interface->is_alone && call->operation->uses_nodes)
    hand_over_nodes(pair, call, step);
  return judge_outcomes(pair, call, step);
}

static Judgement construct(Pair *pair, const Call *call, Step *step) {
  const Record *const *classes = pair->problem->interface->classes;
  Value super = heap_allocate(pair->state->heap, classes[SIDE_SUPER]);
  Value sub = pair->super_only ? super : heap_allocate(pair->state->heap, classes[SIDE_SUB]);
  Couple objects = {{super, sub}};
  g_array_append_val(pair->state->objects, objects);
  Judgement judgement = call_both(pair, call, objects, step);
  bool threw = step->ending[SIDE_SUPER].status == STATUS_THREW;
  return judgement == JUDGEMENT_AGREED && threw ? JUDGEMENT_EXCLUDED : judgement;
}

static GArray *current_partners(Pair *pair) {
  GArray *partners = g_array_copy(pair->state->kept);
  for (size_t object = 0; object < pair->state->objects->len; object++) {
    const Pairing *pairing = pair_pairing(pair, object);
    for (size_t i = 0; i < pairing_count(pairing); i++) {
      Couple nodes = pairing_node(pairing, i);
      g_array_append_val(partners, nodes);
    }
  }
  return partners;
}

static const Fact *broken_proved_fact(const SubtypeProblem *problem, const Heap *heap, Value object,
                                      Step *step) {
  for (size_t i = 0; (i = facts_first_broken(problem->facts, i, heap, object)) != NO_INDEX; i++) {
    Fact *fact = &g_array_index(problem->facts, Fact, i);
    if (is_proved(problem, fact))
      return fact;
    step->doubt = fact;
  }
  return NULL;
}

static Judgement check_facts(Pair *pair, Step *step) {
  const PairState *state = pair->state;
  for (size_t object = 0; (pair->oracle & ORACLE_OUTPUT) && object < state->objects->len;
       object++) {
    pair->work += (2 + pair->problem->facts->len / 2) * (20 + state->heap->length);
    step->fact = broken_proved_fact(pair->problem, state->heap,
                                    pair_state_object(state, object).side[SIDE_SUPER], step);
    if (step->fact) {
      step->object = object;
      return object_to(pair, step, VIOLATION_FACT, ORACLE_OUTPUT);
    }
  }
  return JUDGEMENT_AGREED;
}

// A cell that is new matters only if an old one leads to it.
static bool has_changed(const Heap *heap, const Heap *before) {
  return memcmp(heap->words + 1, before->words + 1, (before->length - 1) * sizeof(Value)) != 0;
}

// A call that leaves Super's state as it was has done nothing that Super could be surprised by.
static Judgement call_new_method(Pair *pair, const Call *call, Value receiver, Step *step) {
  PairState *state = pair->state;
  const bool adopts = pair->problem->adoptable;
  g_autoptr(GArray) partners = current_partners(pair);
  g_autoptr(Heap) before = heap_copy(state->heap);
  Judgement judgement = run_and_judge(pair, call, SIDE_SUB, receiver, step);
  if (judgement != JUDGEMENT_AGREED)
    return judgement;
  if (adopts)
    heap_assign(before, state->heap);
  for (size_t object = 0; adopts && object < state->objects->len; object++)
    adopt_state(state->heap, pair->problem->claim->declared, pair_state_object(state, object),
                partners);
  if (has_changed(state->heap, before))
    state->phase = adopts ? PHASE_ADOPTED : PHASE_DETACHED;
  if (state->phase == PHASE_DETACHED)
    return JUDGEMENT_AGREED;
  const CallEnd *ending = &step->ending[SIDE_SUB];
  if (ending->status == STATUS_RETURNED &&
      type_is_node(call->operation->method[SIDE_SUB]->result)) {
    Value partner = pairing_partner(pair_pairing(pair, call->receiver), ending->value);
    if (partner != 0)
      keep_nodes(state, (Couple){{partner, ending->value}});
  }
  return state->phase == PHASE_ADOPTED ? check_facts(pair, step) : JUDGEMENT_AGREED;
}

// Super's state is unknown, so Sub goes on only with the calls that Super takes in every state.
static Judgement call_detached(Pair *pair, const Call *call, Value receiver, Step *step) {
  const SubtypeProblem *problem = pair->problem;
  const Operation *operation = call->operation;
  if (problem->super_may_require[operation->index] || operation->uses_nodes ||
      (!operation_is_new(operation) && !is_proved(problem, &problem->totality[operation->index])))
    return JUDGEMENT_EXCLUDED;
  return run_and_judge(pair, call, SIDE_SUB, receiver, step);
}

bool pair_may_pass_nodes(Pair *pair, const Call *call) {
  const SubtypeClaim *guessed = pair->problem->guessed;
  for (size_t i = 0; guessed && !pair->super_only && i < call->operation->arity; i++) {
    if (call->operation->parameters[i] != PARAMETER_NODE)
      continue;
    const size_t number = (size_t)call->arguments[i];
    pair->work += pair->state->heap->length;
    if (number >= pairing_count(pair->pairing) ||
        !handles_may_pass(pair->problem, pair->state,
                          pair_state_object(pair->state, call->receiver),
                          pairing_node(pair->pairing, number)))
      return false;
  }
  return true;
}

static Judgement call_method(Pair *pair, const Call *call, Step *step) {
  if (call->receiver >= pair->state->objects->len)
    return JUDGEMENT_EXCLUDED;
  Couple receivers = pair_state_object(pair->state, call->receiver);
  if (heap_cell(pair->state->heap, receivers.side[SIDE_SUPER])->freed ||
      !pair_may_pass_nodes(pair, call))
    return JUDGEMENT_EXCLUDED;
  if (pair->state->phase == PHASE_DETACHED)
    return call_detached(pair, call, receivers.side[SIDE_SUB], step);
  if (operation_is_new(call->operation) && !pair->super_only)
    return call_new_method(pair, call, receivers.side[SIDE_SUB], step);
  return call_both(pair, call, receivers, step);
}

// A constructor that returns null ends the sequence, but may have lost a block first.
static bool has_built_nothing(const Pair *pair, const Step *step) {
  const CallEnd *ending = &step->ending[SIDE_SUB];
  return step->ran[SIDE_SUB] && ending->status == STATUS_THREW &&
         ending->value == pair->problem->interface->client->no_structure;
}

Judgement pair_call(Pair *pair, const Call *call, Step *step) {
  *step = (Step){0};
  if (pair->state->heap->length > pair->collect_at) {
    pair_canonicalize(pair);
    pair->collect_at = MAX(FIRST_COLLECTION, 2 * pair->state->heap->length);
  }
  const Operation *operation = call->operation;
  pair->work++;
  if (operation_node_count(operation) > 0 && call->receiver < pair->state->objects->len)
    pair_pairing(pair, call->receiver);
  step->judgement =
      operation->constructor ? construct(pair, call, step) : call_method(pair, call, step);
  if (pair->problem->interface->is_alone && operation->constructor &&
      has_built_nothing(pair, step) && pair_check_state(pair, step) == JUDGEMENT_AGREED)
    step->judgement = JUDGEMENT_EXCLUDED;
  bool results_differ = step->violation == VIOLATION_RESULT;
  if (step->judgement == JUDGEMENT_AGREED && !pair->defers_state)
    pair_check_state(pair, step);
  // Whether two nodes correspond means little if the structures do not.
  if (results_differ && type_is_node(operation->method[SIDE_SUB]->result)) {
    Step of_state = *step;
    if (pair_check_state(pair, &of_state) == JUDGEMENT_VIOLATED)
      *step = of_state;
  }
  return step->judgement;
}
