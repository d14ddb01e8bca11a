#include "prove/oracle.h"

#include "base/each.h"
#include "run/race.h"

enum { STEP_LIMIT = 50 * PAIR_STEP_LIMIT, RACE_WORK = 1000000, LONGEST_PREFIX = 2 };

// Both classes have it, and it takes and returns only plain values.
static bool is_plain(const Operation *operation) {
  if (operation_is_new(operation) || type_is_pointer(operation->method[SIDE_SUB]->result))
    return false;
  for (size_t i = 0; i < operation->arity; i++)
    if (operation->constructor || operation->parameters[i] > PARAMETER_DATA)
      return false;
  return !operation->constructor || operation->method[SIDE_SUB]->parameter_count == 0;
}

// How each call ends (CallEnd), up to the first that neither returns nor throws.
static GArray *run_alone(const Record *class, Side side, const GArray *calls) {
  GArray *endings = g_array_new(false, false, sizeof(CallEnd));
  g_autoptr(Heap) heap = heap_new();
  g_autoptr(Machine) machine = machine_new();
  const Value object = heap_allocate(heap, class);
  FOR_EACH_VALUE (const Call, call, calls) {
    const CallEnd ending = machine_call(machine, heap, call->operation->method[side], object,
                                        call->arguments, STEP_LIMIT);
    g_array_append_val(endings, ending);
    if (ending.status > STATUS_THREW)
      return endings;
  }
  return endings;
}

bool oracle_rejects_counterexample(const Replay *counterexample) {
  const Interface *interface = counterexample->problem->interface;
  const GArray *calls = counterexample->calls;
  if (replay_last(counterexample)->violation >= VIOLATION_FIELDS || interface->passes_objects)
    return false;
  FOR_EACH_VALUE (const Call, call, calls)
    if (!is_plain(call->operation))
      return false;
  g_autoptr(GArray) supers = run_alone(interface->classes[SIDE_SUPER], SIDE_SUPER, calls);
  g_autoptr(GArray) subs = run_alone(interface->classes[SIDE_SUB], SIDE_SUB, calls);
  FOR_EACH_VALUE (const CallEnd, super, supers) {
    const CallEnd *sub = &g_array_index(subs, CallEnd, super_index);
    if (super->status > STATUS_THREW)
      return true;
    if (super->status != sub->status || super->value != sub->value)
      return false;
  }
  return true;
}

static bool races_after(RaceChecker *checker, Scenario *scenario, const GArray *calls,
                        size_t longer) {
  FOR_EACH_VALUE (const Call, first, calls) {
    FOR_EACH_VALUE (const Call, second, calls) {
      g_array_append_vals(g_array_set_size(scenario->threads[0], 0), first, 1);
      g_array_append_vals(g_array_set_size(scenario->threads[1], 0), second, 1);
      g_autoptr(Race) race = NULL;
      if (first_index <= second_index && race_checker_judge(checker, scenario, &race) == RACE_FOUND)
        return true;
    }
    // A prefix repeats one call.
    const guint length = scenario->prefix->len;
    if (longer == 0 ||
        (length > 1 && sequence_at(scenario->prefix, 1)->operation != first->operation))
      continue;
    g_array_append_vals(scenario->prefix, first, 1);
    if (races_after(checker, scenario, calls, longer - 1))
      return true;
    g_array_set_size(scenario->prefix, length);
  }
  return false;
}

bool oracle_finds_race(const SubtypeProblem *problem) {
  g_autoptr(GArray) calls = sequence_new();
  FOR_EACH (const Operation, operation, problem->interface->methods) {
    Call call = {.operation = operation};
    for (size_t i = 0; i < operation->arity; i++)
      call.arguments[i] = 1;
    if (is_plain(operation))
      g_array_append_val(calls, call);
  }
  g_autoptr(Scenario) scenario = scenario_new();
  scenario->thread_count = 2;
  g_array_append_vals(scenario->prefix,
                      &(Call){.operation = problem->interface->constructors->pdata[0]}, 1);
  g_autoptr(RaceChecker) checker = race_checker_new(problem, ORACLE_BOTH, RACE_WORK, NULL);
  return races_after(checker, scenario, calls, LONGEST_PREFIX);
}
