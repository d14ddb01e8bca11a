// The most general client: it builds a pair of objects, and then calls any method with any
// arguments, for ever. The structures between its calls are the invariant that relates the classes.
//
//   start -> constructors -> returned -> client -> methods -> returned
//
// Every call goes through `returned`, which makes the engine finish one round of all methods before
// it starts the next. An alarm then shows early, before other methods have explored a broken state.
#include "prove/lowering.h"

static Point exit_point(Lowering *lowering, const char *suffix) {
  const ProgramPoint place = {.kind = PLACE_EXIT, .scenario = lowering->scenario};
  return script_landmark(lowering->script, place,
                         script_text(lowering->script, "%s.%s", lowering->scenario->label, suffix));
}

static Point forget_results(Lowering *lowering, Point from,
                            const Instruction *const at[SIDE_COUNT]) {
  g_autoptr(GPtrArray) dead = g_ptr_array_new();
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (at[side])
      g_ptr_array_extend(dead, at[side]->live, NULL, NULL);
  return dead->len ? lowering->encoding->forget(lowering, from, dead) : from;
}

static const char *disagreement(const Instruction *super, const Instruction *sub) {
  if (super->kind != sub->kind)
    return "one side may throw where the other returns";
  if (super->kind == INSTRUCTION_THROW && super->left.constant != sub->left.constant)
    return "the sides may throw different exceptions";
  return super->returned != sub->returned ? "the sides may return different objects" : NULL;
}

static void finish_call(Lowering *lowering, Point from, const Instruction *const at[SIDE_COUNT],
                        Point end) {
  const Instruction *sub = at[SIDE_SUB];
  const char *problem = at[SIDE_SUPER] ? disagreement(at[SIDE_SUPER], sub) : NULL;
  if (problem) {
    script_alarm(lowering->script, from, problem);
    return;
  }
  if (sub->kind == INSTRUCTION_THROW && lowering->scenario->operation->constructor)
    return; // no objects to go on with
  if (at[SIDE_SUPER] && sub->has_value)
    from = lowering->encoding->compare_results(lowering, from, at);
  script_link(lowering->script, forget_results(lowering, from, at), end);
}

static bool returns_new_object(const Instruction *instruction) {
  return instruction->returned == RETURNED_NEW;
}

// What must hold of an object between calls, apart from the correspondence.
static void check_object(Lowering *lowering, Point from, Point returned) {
  FOR_EACH (Routine, relation, lowering->model->relations)
    from = schedule_alone(lowering, from, relation);
  lowering->encoding->check_invariants(lowering, from);
  script_link(lowering->script, from, returned);
}

static void write_scenario(Lowering *lowering, Point from, Point returned) {
  const CallCase *scenario = lowering->scenario;
  const Encoding *encoding = lowering->encoding;
  const Point entry = script_point(
      lowering->script, (ProgramPoint){.kind = PLACE_ENTRY, .scenario = scenario}, scenario->label);
  const Point end = exit_point(lowering, "end");
  g_array_append_val(lowering->ends, end);
  script_link(lowering->script, from, entry);
  schedule_call(lowering, encoding->enter(lowering, entry), scenario->routine, finish_call, end);

  // Where a method only sometimes returns a new object, the other holder keeps its zeroed fields.
  // That is one more state to cover, which is sound.
  const bool two_objects = scenario->passes_other || scenario_has(scenario, returns_new_object);
  const Point left = encoding->leave(lowering, end, two_objects);
  if (!two_objects) {
    check_object(lowering, left, returned);
    return;
  }
  for (size_t holder = 0; holder < HOLDER_COUNT; holder++)
    check_object(lowering, encoding->keep_object(lowering, left, holder), returned);
}

void lowering_write(Lowering *lowering) {
  Script *script = lowering->script;
  const ProgramPoint between = {.kind = PLACE_CLIENT};
  lowering->encoding->declare(lowering);
  const Point start = script_landmark(script, between, "start");
  const Point returned = script_landmark(script, between, "returned");
  lowering->invariant = script_landmark(script, between, "client");

  // The input may hold structures of two objects, for the methods that take one (see objects.h).
  Point unbuilt = start;
  Point paired = NO_POINT;
  if (lowering->model->problem->interface->passes_objects) {
    unbuilt = script_assume(script, start, "no object yet", "!paired()");
    paired = script_action(script, start, "two objects", "%p paired() { paired() = 0 }");
  }
  unbuilt = lowering->encoding->start(lowering, unbuilt);
  FOR_EACH (const CallCase, scenario, lowering->model->scenarios) {
    lowering->scenario = scenario;
    const Point one_object = scenario->operation->constructor ? unbuilt : lowering->invariant;
    write_scenario(lowering, scenario->passes_other ? paired : one_object, returned);
  }
  script_link(script, returned, lowering->invariant);
  script_finish(script);
}
