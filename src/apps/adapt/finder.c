// A depth-first search over instructions, up to a bound on their cost.
//
// Only the calls that change something are enumerated. Reads (finder_reads.c), and the ways out of
// guards and handlers (finder_exits.c), follow from the samples.
#include "apps/adapt/finder.h"

#include "base/each.h"

enum { MAX_GUARDS = 4, COST_OF_BRANCH = 4 };

static void explore(Finder *finder, Position position);

bool finder_must_stop(const Finder *finder) {
  return finder->found || finder->task->work >= finder->limits.deadline;
}

Mask finder_objects(const Finder *finder, const Position *position, const Record *class) {
  Mask objects = 0;
  FOR_EACH_BIT (v, position->visible)
    if (type_object(finder->types[v]) && class_extends(type_object(finder->types[v]), class))
      objects |= mask_bit(v);
  return objects;
}

size_t finder_targets(const Finder *finder, const Position *position, const Component *component,
                      size_t targets[2]) {
  bool may_replace = type_object(component_result(component)) == finder->task->new;
  bool holds_nothing = !(position->visible & mask_bit(0));
  targets[0] = may_replace && holds_nothing ? 0 : position->variables;
  targets[1] = targets[0] == 0 ? position->variables : 0;
  return 1 + may_replace;
}

Instruction *finder_push(Finder *finder, Position *position, InstructionKind kind) {
  Instruction *instruction = &finder->instructions[position->instructions++];
  instruction->kind = kind;
  instruction->expression.count = 0;
  return instruction;
}

static void finish(Finder *finder, Position position) {
  if (!exits_push(finder, &position, position.active))
    return;
  if (position.otherwise) {
    Position rest = *position.otherwise;
    rest.instructions = position.instructions;
    rest.variables = position.variables;
    rest.calls = position.calls;
    rest.cost = position.cost;
    explore(finder, rest);
    return;
  }
  g_autoptr(GArray) body = body_new(finder->instructions, position.instructions);
  if (body_cost(finder->task, finder->goal->method, body) < finder->limits.ceiling)
    finder->found = g_steal_pointer(&body);
}

// Guards

static void try_guards(Finder *finder, const Position *position, Mask settled) {
  Mask exits[FINDER_MAX_EXITS];
  size_t count = exits_list(finder, position, settled, exits);
  for (size_t i = 0; i < count && !finder_must_stop(finder); i++) {
    Position next = *position;
    Expression *test = &finder_push(finder, &next, INSTRUCTION_IF)->expression;
    Mask leaving = exits[i] == next.active
                       ? 0
                       : tests_find(finder, position, next.active, exits[i], false, test);
    if (leaving == 0 || !exits_push(finder, &next, leaving))
      continue;
    next.active &= ~leaving;
    next.guards++;
    next.cost += COST_OF_GUARD;
    explore(finder, next);
  }
}

// `if (b) { calls } calls`, on a bool that is at hand from the start.
static void try_branches(Finder *finder, const Position *position) {
  FOR_EACH_BIT (v, position->visible) {
    Position inside = *position;
    FOR_EACH_BIT (s, position->active)
      if (finder->types[v].kind != TYPE_BOOL || !finder->values[s][v])
        inside.active &= ~mask_bit(s);
    if (inside.active == 0 || inside.active == position->active || finder_must_stop(finder))
      continue;
    finder_push(finder, &inside, INSTRUCTION_IF)->expression =
        (Expression){.count = 1, .clauses = {{.type = TYPE_BOOL, .left = sum_of_variable(v)}}};
    inside.guards++;
    inside.cost += COST_OF_BRANCH;
    Position otherwise = inside;
    otherwise.active = position->active & ~inside.active;
    inside.otherwise = &otherwise;
    explore(finder, inside);
  }
}

// Calls

// Runs the call in each sample. False as soon as one of them is beyond hope.
static bool run_everywhere(Finder *finder, const Position *from, const Position *next,
                           const Instruction *call, Mask *thrown, Value *exceptions) {
  bool is_last =
      next->cost + COST_OF_CALL > finder->limits.bound || next->calls == FINDER_MAX_CALLS;
  FOR_EACH_BIT (s, from->active) {
    if (!next->heaps[s])
      next->heaps[s] = heap_new();
    heap_assign(next->heaps[s], from->heaps[s]);
    finder->task->work += 4 + from->heaps[s]->length / 16;
    CallEnd end = instruction_run(finder->task, finder->goal->method, call, next->heaps[s],
                                  finder->values[s]);
    bool threw = end.status == STATUS_THREW;
    if (!call_has_ended(end) ||
        ((threw || is_last) &&
         !sample_is_settled(finder->goal, finder->samples[s], next->heaps[s], finder->values[s])))
      return false;
    *thrown |= threw ? mask_bit(s) : 0;
    exceptions[s] = end.value;
  }
  return *thrown != from->active;
}

static void call_and_go_on(Finder *finder, const Position *position, const Instruction *call) {
  Position next = *position;
  next.cost += COST_OF_CALL;
  next.heaps = finder->heaps[++next.calls];
  Mask thrown = 0;
  Value exceptions[FINDER_MAX_SAMPLES];
  if (!run_everywhere(finder, position, &next, call, &thrown, exceptions))
    return;
  finder->instructions[next.instructions++] = *call;
  if (!exits_push_handlers(finder, &next, thrown, exceptions))
    return;
  next.active &= ~thrown;
  size_t variable = next.variables++;
  finder->types[variable] = component_result(call->component);
  finder->costs[variable] = 0;
  if (call->target == 0 || finder_is_novel(finder, &next, variable))
    next.visible |= mask_bit(call->target);
  explore(finder, next);
}

void finder_call(Finder *finder, const Position *position, const Instruction *call) {
  if (call->target != 0) {
    call_and_go_on(finder, position, call);
    return;
  }
  // This is the one instruction that changes variables, so it has to put them back.
  Value saved[FINDER_MAX_SAMPLES][1 + ADAPT_MAX_PARAMETERS];
  size_t size = (1 + finder->goal->method->parameter_count) * sizeof(Value);
  FOR_EACH_BIT (s, position->active)
    memcpy(saved[s], finder->values[s], size);
  call_and_go_on(finder, position, call);
  FOR_EACH_BIT (s, position->active)
    memcpy(finder->values[s], saved[s], size);
}

// The candidates for the arguments at one position, listed when they are first needed.
typedef struct TermCache {
  const Position *position;
  GArray *by_type[TYPE_DATA + 1];
} TermCache;

static void choose_arguments(Finder *finder, TermCache *cache, Position position, Instruction *call,
                             size_t index) {
  const Function *method = call->component->method;
  if (index == method->parameter_count) {
    size_t targets[2], count = finder_targets(finder, &position, call->component, targets);
    for (size_t i = 0; i < count && !finder_must_stop(finder); i++) {
      call->target = targets[i];
      finder_call(finder, &position, call);
    }
    return;
  }
  Type type = parameter_type(method, index);
  FOR_EACH_BIT (v, type_object(type) ? finder_objects(finder, &position, type_object(type)) : 0) {
    call->arguments[index] = sum_of_variable(v);
    choose_arguments(finder, cache, position, call, index + 1);
  }
  if (type_object(type))
    return;
  if (!cache->by_type[type.kind])
    cache->by_type[type.kind] = terms_list(
        finder, cache->position, type, finder->limits.bound - COST_OF_CALL - cache->position->cost);
  const GArray *candidates = cache->by_type[type.kind];
  for (size_t i = 0; i < candidates->len && !finder_must_stop(finder); i++) {
    const CandidateTerm *candidate = &g_array_index(candidates, CandidateTerm, i);
    Position next = position;
    next.cost += candidate->cost;
    if (next.cost + COST_OF_CALL > finder->limits.bound)
      break;
    call->arguments[index] = candidate->sum;
    choose_arguments(finder, cache, next, call, index + 1);
  }
}

static void try_calls(Finder *finder, const Position *position) {
  TermCache cache = {.position = position};
  Instruction call = {.kind = INSTRUCTION_CALL};
  FOR_EACH_VALUE (const Component, component, finder->task->components) {
    call.component = component;
    Mask receivers =
        component->method->is_constructor ? 1 : finder_objects(finder, position, component->class);
    for (call.receiver = 0; call.receiver < position->variables; call.receiver++)
      if ((receivers & mask_bit(call.receiver)) && !finder_must_stop(finder))
        choose_arguments(finder, &cache, *position, &call, 0);
  }
  for (size_t type = 0; type <= TYPE_DATA; type++)
    if (cache.by_type[type])
      g_array_unref(cache.by_type[type]);
}

// Positions

// Equal for positions with the same objects and the same set of values.
static Fingerprint fingerprint_of(Finder *finder, const Position *position) {
  Fingerprint print = {position->active, position->otherwise ? position->otherwise->active : 0};
  uint64_t values = 0;
  FOR_EACH_BIT (v, position->visible) {
    Fingerprint column = {.low = finder->types[v].kind, .high = finder->costs[v]};
    FOR_EACH_BIT (s, type_object(finder->types[v]) ? 0 : position->active)
      fingerprint_add(&column, (uint64_t)finder->values[s][v]);
    values += column.low;
  }
  fingerprint_add(&print, values);
  FOR_EACH_BIT (s, position->active) {
    collector_begin(finder->collector, position->heaps[s]);
    FOR_EACH_BIT (v, position->visible)
      if (type_object(finder->types[v]))
        fingerprint_add(&print, (uint64_t)collector_keep(finder->collector, finder->values[s][v]));
    heap_fingerprint(collector_heap(finder->collector), &print);
    finder->task->work += 10 + position->heaps[s]->length;
  }
  return print;
}

static bool was_reached_cheaper(Finder *finder, const Position *position) {
  size_t number = 0;
  if (fingerprint_set_add(finder->seen, fingerprint_of(finder, position), &number)) {
    g_array_append_val(finder->seen_costs, position->cost);
    return false;
  }
  unsigned *least = &g_array_index(finder->seen_costs, unsigned, number);
  bool was = *least <= position->cost;
  *least = MIN(*least, position->cost);
  return was;
}

static void explore(Finder *finder, Position position) {
  if (budget_check(finder->task->budget) != EXHAUSTED_NOTHING)
    finder->limits.deadline = 0;
  if (finder_must_stop(finder) || position.instructions + FINDER_SPARE > FINDER_MAX_INSTRUCTIONS ||
      position.variables + FINDER_MAX_CALLS >= BODY_MAX_VARIABLES)
    return;
  if (position.planned_count > 0) {
    position.planned_count--;
    finder_call(finder, &position, position.planned++);
    return;
  }
  reads_add(finder, &position);
  unsigned left = finder->limits.bound - position.cost;
  bool may_call = left >= COST_OF_CALL && position.calls < FINDER_MAX_CALLS;
  if (may_call && was_reached_cheaper(finder, &position))
    return;
  Mask settled = exits_settled(finder, &position);
  if (settled == position.active)
    finish(finder, position);
  if (left >= COST_OF_GUARD && position.guards < MAX_GUARDS &&
      (may_call || settled == position.active))
    try_guards(finder, &position, settled);
  if (!may_call)
    return;
  if (!finder->limits.plans_only)
    try_calls(finder, &position);
  if (position.calls == 0 && left % COST_OF_CALL == 0 && left / COST_OF_CALL <= FINDER_MAX_CALLS &&
      finder->goal->coupling->new_traversal.kind == TRAVERSAL_NONE)
    plans_try(finder, &position, left / COST_OF_CALL);
  if (position.calls == 0 && !position.otherwise && position.guards < MAX_GUARDS &&
      !finder->limits.plans_only && left >= COST_OF_BRANCH + 2 * COST_OF_CALL)
    try_branches(finder, &position);
}

GArray *finder_find(const MethodGoal *goal, const GPtrArray *samples, Limits limits) {
  g_autofree Finder *finder = g_new0(Finder, 1);
  G_GNUC_UNUSED g_autoptr(Collector) collector = finder->collector = collector_new();
  G_GNUC_UNUSED g_autoptr(FingerprintSet) seen = finder->seen = fingerprint_set_new();
  G_GNUC_UNUSED g_autoptr(GArray) costs = finder->seen_costs =
      g_array_new(false, false, sizeof(unsigned));
  finder->goal = goal;
  finder->task = goal->task;
  finder->samples = (const Sample *const *)samples->pdata;
  finder->limits = limits;

  const Function *method = goal->method;
  Position start = {.variables = 1 + method->parameter_count, .heaps = finder->heaps[0]};
  for (size_t v = 0; v < start.variables; v++) {
    finder->types[v] = method->locals[v].type;
    if (v == 0 || type_object(finder->types[v]) == goal->task->old)
      finder->types[v].record = goal->task->new;
    start.visible |= v == 0 && method->is_constructor ? 0 : mask_bit(v);
  }
  for (size_t s = 0; s < samples->len; s++) {
    start.active |= mask_bit(s);
    start.heaps[s] = heap_copy(finder->samples[s]->heap);
    memcpy(finder->values[s], finder->samples[s]->variables, sizeof finder->samples[s]->variables);
  }
  goal->task->work += 2000;
  explore(finder, start);
  for (size_t calls = 0; calls < G_N_ELEMENTS(finder->heaps); calls++)
    for (size_t s = 0; s < samples->len; s++)
      heap_free(finder->heaps[calls][s]);
  return finder->found;
}
