// The lives of nodes that C manages by hand: leaks, and local variables whose address is taken.
// predicates/fused/storage.tvp has the predicates. A program without such nodes gets none of this.
#include "prove/abstractions/reachability.h"

// Super may leak, unless the client has nodes. One that has left the structure without being freed
// would then be the client's to read or to free, and no proof follows it there.
static bool tracks_leaks(const Lowering *lowering, Side side) {
  return (side == SIDE_SUB || interface_uses_nodes(lowering->model->problem->interface)) &&
         model_side_has(lowering->model, side, statement_mallocs);
}

static bool tracks_stack(const Lowering *lowering, Side side) {
  return model_side_has(lowering->model, side, statement_uses_stack);
}

static void declare(Lowering *lowering) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    const bool leaks = tracks_leaks(lowering, side), stack = tracks_stack(lowering, side);
    if (leaks || stack)
      script_include(
          lowering->script, LIBRARY_BOTH, "fused/storage",
          script_text(lowering->script, "S=%s LEAKS=%d STACK=%d", side_letter(side), leaks, stack));
  }
}

static Successors after_free(const Translation *translation, Successors after) {
  const Lowering *lowering = translation->lowering;
  Script *script = lowering->script;
  const Side side = translation->routine->side;
  const char *x = translation_left(translation);
  if (tracks_leaks(lowering, side))
    after.next = CALL(script, after.next, "Repay_$1($2)", side_letter(side), x);
  if (translation->faults && tracks_stack(lowering, side)) {
    const Formula *automatic = FORMULA(script, "automatic[$1](v)", side_letter(side));
    const Formula *misfits = FORMULA(
        script, "E(v) $1(v) & @2", x,
        translation->at->storage == STORAGE_STACK ? script_not(script, automatic) : automatic);
    script_link(script, script_assume(script, translation->from, "freed in the wrong way", misfits),
                after.fault);
    after.alarm.text = "a node may be freed twice, or a local variable may be passed to free";
  }
  return after;
}

static Successors after_statement(const Translation *translation, Successors after) {
  const Side side = translation->routine->side;
  if (translation->at->kind == STATEMENT_FREE)
    return after_free(translation, after);
  if (statement_mallocs(translation->routine, translation->at) &&
      tracks_leaks(translation->lowering, side))
    after.next = CALL(translation->lowering->script, after.next, "Owe_$1($2)", side_letter(side),
                      translation_target(translation));
  return after;
}

// ---- Leaks

static Point disown_unreached(Lowering *lowering, Point from, const char *title, Side side,
                              size_t holders) {
  return ACTION(lowering->script, from, title, "{ unfreed[$1](v) = unfreed[$1](v) & @2  REBRAND }",
                side_letter(side), holders_reach(lowering, side, holders));
}

static Point check_leaks(Lowering *lowering, Point from, Side side, ExitStage stage,
                         size_t holders) {
  Script *script = lowering->script;
  const char *letter = side_letter(side);
  const bool is_excused = lowering->call_case->operation->leaks_alike;
  if (stage == EXIT_FORGETTING && is_excused)
    return disown_unreached(lowering, from, "excuse what both sides lose", side, holders);
  if (stage == EXIT_DROPPED && !is_excused)
    return script_check(
        script, from,
        FORMULA(script, "E(v) unfreed[$1](v) & !@2", letter,
                holders_reach(lowering, side, holders)),
        (Alarm){ALARM_LEAK, script_text(script, "in %s, " LEAK_TEXT,
                                        lowering->model->problem->interface->classes[side]->name)});
  // That check has shown that each block belongs to one of the two objects.
  if (stage == EXIT_PARTING)
    return disown_unreached(lowering, from, "leave the other object's nodes to it", side, holders);
  return from;
}

static Point at_exit(Lowering *lowering, Point from, ExitStage stage, size_t holders) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (tracks_leaks(lowering, side))
      from = check_leaks(lowering, from, side, stage, holders);
  return from;
}

const Abstraction storage_abstraction = {
    .declare = declare, .after_statement = after_statement, .at_exit = at_exit};
