// The most general client: it builds a pair of objects, and then calls any method with any
// arguments, for ever. The structures between its calls are the invariant that relates the classes.
//
//   start -> constructors -> returned -> client -> methods -> returned
//
// Every call goes through `returned`, which makes the engine finish one round of all methods before
// it starts the next. An alarm then shows early, before other methods have explored a broken state.
#include "prove/abstractions/brands.h"
#include "prove/ranks.h"

static Point exit_point(Lowering *lowering, const char *suffix) {
  const ProgramPoint place = {.kind = POINT_EXIT, .call_case = lowering->call_case};
  return script_landmark(
      lowering->script, place,
      script_text(lowering->script, "%s.%s", lowering->call_case->label, suffix));
}

static Point forget_results(Lowering *lowering, Point from, const Statement *const at[SIDE_COUNT]) {
  g_autoptr(GPtrArray) dead = g_ptr_array_new();
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (at[side])
      g_ptr_array_extend(dead, routine_facts(lowering->call_case->routine[side], at[side])->live,
                         NULL, NULL);
  return dead->len ? lowering->encoding->forget(lowering, from, dead) : from;
}

// Number 0 is the result, and the further results follow.
static const Operand *result_of(const Statement *exit, size_t number) {
  return number == 0 ? &exit->left : &exit->arguments[number - 1];
}

static const char *disagreement(const Program *program, Routine *const routines[SIDE_COUNT],
                                const Statement *super, const Statement *sub) {
  if (super->kind != sub->kind)
    return "one side may throw where the other returns";
  if (super->kind == STATEMENT_THROW)
    return exception_stands_for(program, sub->left.constant, super->left.constant)
               ? NULL
               : "the sides may throw different exceptions";
  bool alike = super->argument_count == sub->argument_count;
  for (size_t i = 0; alike && i <= sub->argument_count; i++)
    alike = type_alike(result_of(super, i)->type, result_of(sub, i)->type);
  if (!alike)
    return "the results differ in their types";
  return routine_returned(routines[SIDE_SUPER], super) == routine_returned(routines[SIDE_SUB], sub)
             ? NULL
             : "the sides may return different objects";
}

static Point compare_results(Lowering *lowering, Point from, const Statement *super,
                             const Statement *sub) {
  Routine *const *routines = lowering->call_case->routine;
  for (size_t i = 0; i <= sub->argument_count; i++) {
    const Operand *a = result_of(super, i), *b = result_of(sub, i);
    if (!operand_exists(*b) || type_is_object(b->type))
      continue;
    const Sort sort = routine_sort(routines[SIDE_SUB], sub, b);
    g_assert(sort == routine_sort(routines[SIDE_SUPER], super, a));
    from = lowering->encoding->compare_results(
        lowering, from, sort, routine_value(routines[SIDE_SUPER], *a),
        routine_value(routines[SIDE_SUB], *b), (Alarm){ALARM_RESULTS, "the results may differ"});
  }
  return from;
}

// The exception that a side ends in, or the entry that stands for none.
static const Exception *exception_of(const Lowering *lowering, const Statement *exit) {
  return program_exception(lowering->model->problem->program,
                           exit && exit->kind == STATEMENT_THROW ? exit->left.constant : 0);
}

// Nothing is compared and no call follows, so all that is left to show is that Sub has lost
// nothing.
static Point abandon_call(Lowering *lowering, Point from, const Statement *const at[SIDE_COUNT]) {
  const CallCase *call_case = lowering->call_case;
  if (exception_of(lowering, at[SIDE_SUPER])->is_final ||
      exception_of(lowering, at[SIDE_SUB])->is_final)
    return from;
  const bool drops = call_case->operation->is_destructor && !call_case->operation->constructor;
  return lowering->encoding->drop_object(lowering, from, drops ? 0 : call_case_holders(call_case));
}

static void finish_call(Lowering *lowering, Point from, const Statement *const at[SIDE_COUNT],
                        Point end) {
  const CallCase *call_case = lowering->call_case;
  const Statement *super = at[SIDE_SUPER], *sub = at[SIDE_SUB];
  const Point last = g_array_index(lowering->ends, CallEnds, call_case->index).last;
  // A checkpoint cuts the call short, so there Sub has not been shown to be safe to its end.
  if (!call_case->operation->is_checkpoint && (exception_of(lowering, super)->is_incomparable ||
                                               exception_of(lowering, sub)->is_incomparable)) {
    script_link(lowering->script, abandon_call(lowering, from, at), last);
    return;
  }
  const char *problem =
      super ? disagreement(lowering->model->problem->program, call_case->routine, super, sub)
            : NULL;
  if (problem) {
    script_alarm(lowering->script, from, (Alarm){ALARM_RESULTS, problem});
    return;
  }
  const bool throws = sub->kind == STATEMENT_THROW;
  if (super && !throws)
    from = compare_results(lowering, from, super, sub);
  const bool is_alone = lowering->model->problem->interface->is_alone;
  if (is_alone && !throws && type_is_node(sub->left.type))
    from = lowering->encoding->give_node(lowering, from,
                                         routine_value(call_case->routine[SIDE_SUB], sub->left));
  if (is_alone && throws && call_case->operation->constructor)
    from = lowering->encoding->drop_object(lowering, from, 0);
  if (exception_of(lowering, sub)->is_final)
    script_link(lowering->script, from, last);
  else if (call_case->operation->is_destructor || (throws && call_case->operation->constructor))
    script_link(lowering->script, lowering->encoding->drop_object(lowering, from, 0), last);
  else
    script_link(lowering->script, forget_results(lowering, from, at), end);
}

// What must hold of an object between calls, apart from the correspondence.
static void check_object(Lowering *lowering, Point from, Point returned) {
  FOR_EACH (Routine, relation, lowering->model->relations)
    from = schedule_alone(lowering, from, relation);
  lowering->encoding->check_invariants(lowering, from);
  script_link(lowering->script, from, returned);
}

static void write_call_case(Lowering *lowering, Point from, Point returned) {
  const CallCase *call_case = lowering->call_case;
  const Encoding *encoding = lowering->encoding;
  const Point entry =
      script_point(lowering->script, (ProgramPoint){.kind = POINT_ENTRY, .call_case = call_case},
                   call_case->label);
  const Point end = exit_point(lowering, "end");
  g_array_append_vals(lowering->ends, &(CallEnds){end, exit_point(lowering, "last")}, 1);
  script_link(lowering->script, from, entry);
  schedule_call(lowering, encoding->enter(lowering, entry), call_case->routine, finish_call, end);
  if (call_case->operation->is_destructor)
    return;

  // Where a method only sometimes returns a new object, the other holder keeps its zeroed fields.
  // That is one more state to cover, which is sound.
  const bool two_objects = call_case_holders(call_case) == HOLDER_COUNT;
  const Point left = encoding->leave(lowering, end, two_objects);
  if (call_case->operation->is_checkpoint)
    return;
  if (!two_objects) {
    check_object(lowering, left, returned);
    return;
  }
  for (Holder holder = HOLDER_RECEIVER; holder <= HOLDER_OTHER; holder++)
    check_object(lowering, encoding->keep_object(lowering, left, holder), returned);
}

bool lowering_write(Lowering *lowering) {
  Script *script = lowering->script;
  const ProgramPoint between = {.kind = POINT_CLIENT};
  lowering->encoding->declare(lowering);
  if (!script_read_library(script))
    return false;
  brands_define(lowering);
  ranks_declare(lowering);
  const Point start = script_landmark(script, between, "start");
  const Point returned = script_landmark(script, between, "returned");
  lowering->invariant = script_landmark(script, between, "client");

  // The input may hold structures of two objects, for the methods that take one (see objects.h).
  Point unbuilt = start;
  Point paired = NO_POINT;
  if (lowering->model->problem->interface->passes_objects) {
    unbuilt = ACTION(script, start, "no object yet", "%p !paired()");
    paired = ACTION(script, start, "two objects", "%p paired() { paired() = 0 }");
  }
  unbuilt = lowering->encoding->start(lowering, unbuilt);
  FOR_EACH (const CallCase, call_case, lowering->model->call_cases) {
    lowering->call_case = call_case;
    const Point one_object = call_case->operation->constructor ? unbuilt : lowering->invariant;
    write_call_case(lowering, call_case->passes_other ? paired : one_object, returned);
  }
  script_link(script, returned, lowering->invariant);
  return true;
}
