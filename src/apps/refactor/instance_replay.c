// Runs an instance with the interpreter, which knows nothing of Z3 or of abstract elements.
#include "apps/refactor/instance_program.h"

#include "apps/refactor/instance_text.h"
#include "front/paired/load.h"
#include "run/machine.h"

#include <inttypes.h>

enum { STEP_LIMIT = 200000 };

static char *describe_return(const Rule *rule, Completion completion, Value value) {
  if (completion != COMPLETION_RETURN)
    return g_strdup(completion == COMPLETION_NORMAL  ? "ends normally"
                    : completion == COMPLETION_BREAK ? "breaks"
                                                     : "continues");
  if (rule->result == TYPE_INT)
    return g_strdup_printf("returns %" PRId64, value);
  return g_strdup(rule->result == TYPE_VOID ? "returns" : value ? "returns true" : "returns false");
}

// `recorded` is how the program left its loop, if it returned.
static InstanceRun describe(const Rule *rule, const Program *program, CallEnd ending,
                            Completion recorded) {
  switch (ending.status) {
  case STATUS_RETURNED:
    return (InstanceRun){recorded, describe_return(rule, recorded, ending.value), NULL};
  case STATUS_THREW:
    return (InstanceRun){
        COMPLETION_THROW,
        g_strconcat("throws ", program_exception(program, ending.value)->name, NULL), NULL};
  case STATUS_FAULTED:
    return (InstanceRun){COMPLETION_FAULT,
                         g_strconcat("faults: ",
                                     ending.fault == FAULT_ASSERT
                                         ? "a failed assert, or a jump that has no loop to leave"
                                         : fault_describe(ending.fault),
                                     NULL),
                         NULL};
  case STATUS_REQUIRE:
    return (InstanceRun){COMPLETION_REQUIRE, g_strdup("fails a require"), NULL};
  case STATUS_ENDLESS:
    return (InstanceRun){COMPLETION_ENDLESS, g_strdup("runs forever"), NULL};
  default:
    return (InstanceRun){COMPLETION_CUT, g_strdup("was abandoned"), NULL};
  }
}

static InstanceRun run_version(const Instance *instance, const Program *program, Version version) {
  const Record *class = program->classes->pdata[0];
  const Function *method = class->methods->pdata[class->methods->len - VERSION_COUNT + version];
  size_t places = instance->sketch->place_count;
  g_autoptr(Heap) heap = heap_new();
  g_autoptr(Machine) machine = machine_new();
  Value object = heap_allocate(heap, class);
  for (size_t place = 0; place < places; place++)
    heap_set(heap, object, class->fields->pdata[place], instance->start[place]);
  CallEnd ending = machine_call(machine, heap, method, object, NULL, STEP_LIMIT);
  InstanceRun run = describe(instance->sketch->rule, program, ending,
                             (Completion)heap_get(heap, object, class->fields->pdata[places]));
  run.values = g_new(int64_t, places);
  for (size_t place = 0; place < places; place++)
    run.values[place] = heap_get(heap, object, class->fields->pdata[place]);
  return run;
}

static bool either_is(const InstanceReplay *replay, Completion completion) {
  return replay->run[VERSION_BEFORE].completion == completion ||
         replay->run[VERSION_AFTER].completion == completion;
}

static void compare(const Instance *instance, InstanceReplay *replay) {
  const InstanceRun *before = &replay->run[VERSION_BEFORE], *after = &replay->run[VERSION_AFTER];
  bool leaves_state = before->completion < COMPLETION_FAULT;
  if (before->completion != after->completion ||
      (leaves_state && !g_str_equal(before->ending, after->ending))) {
    replay->reason = either_is(replay, COMPLETION_ENDLESS)   ? "endless"
                     : either_is(replay, COMPLETION_REQUIRE) ? "require"
                     : either_is(replay, COMPLETION_FAULT)   ? "fault"
                     : either_is(replay, COMPLETION_THROW)   ? "exception"
                                                             : "result";
    replay->difference =
        g_strdup_printf("%%before %s, but %%after %s", before->ending, after->ending);
    return;
  }
  for (size_t place = 0; leaves_state && place < instance->sketch->place_count; place++) {
    if (before->values[place] != after->values[place] &&
        instance_contains(instance, instance->sketch->rule->observed, place)) {
      g_autofree char *name = instance_place_name(instance, place);
      replay->reason = "correspondence";
      replay->difference = g_strdup_printf("the final values of %s differ", name);
      return;
    }
  }
}

InstanceReplay *instance_replay(const Instance *instance) {
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  g_autofree char *text = instance_program(instance);
  g_autoptr(Program) program = program_load_text(sources, "instance", text, diagnostics);
  if (!program)
    return NULL;
  InstanceReplay *replay = g_new0(InstanceReplay, 1);
  replay->run[VERSION_BEFORE] = run_version(instance, program, VERSION_BEFORE);
  replay->run[VERSION_AFTER] = run_version(instance, program, VERSION_AFTER);
  replay->counts =
      !either_is(replay, COMPLETION_CUT) &&
      replay->run[VERSION_BEFORE].completion != COMPLETION_REQUIRE &&
      !(either_is(replay, COMPLETION_ENDLESS) && rule_assumes_termination(instance->sketch->rule));
  if (replay->counts)
    compare(instance, replay);
  return replay;
}

void instance_replay_free(InstanceReplay *replay) {
  if (!replay)
    return;
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    g_free(replay->run[version].ending);
    g_free(replay->run[version].values);
  }
  g_free(replay->difference);
  g_free(replay);
}
