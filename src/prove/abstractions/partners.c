// Changes of partner, for classes that keep equal data in different nodes.
//
// Which nodes share an individual is only a device of the proof. One side's nodes at two
// individuals can change places at any time, unless a client holds them, and its heap stays the
// same.
#include "prove/abstractions/reachability.h"

static Point swap_picks(Lowering *lowering, Point from, Side side) {
  Script *script = lowering->script;
  const char *letter = side_letter(side);
  for (int pick = 1; pick <= 2; pick++)
    FOR_EACH (const HeapField, link, lowering->model->fields)
      if (is_link(link)) {
        from = script_call(script, from, "Touch_%s(pick%d, %s)", letter, pick, link->predicate);
        from =
            script_call(script, from, "TouchBefore_%s(pick%d, %s)", letter, pick, link->predicate);
      }
  return script_call(script, from, "Swap_%s()", letter);
}

// This side is about to store y in x, while the other side keeps that datum in another node. That
// node is the better partner for x, so this side's nodes at the two individuals change places.
// This is how removing a node can match copying its successor over it.
static Point follow_datum(Lowering *lowering, Point from, const Routine *routine,
                          const Statement *store, const HeapField *other) {
  Script *script = lowering->script;
  const char *x = routine_predicate(routine, store, &store->left);
  const char *y = routine_predicate(routine, store, &store->right);
  const char *f = other->predicate;
  const char *keeps =
      script_text(script,
                  "(%s(v) & !nil[%s](v) & !lost[%s](v) & !(|/{holds[%s, p](v) : p in Source_k%zu})"
                  " | (|/{holds[%s, p](v) & MEET(p, %s) : p in Source_k%zu}))",
                  y, f, f, f, other->data_class, f, y, other->data_class);
  const char *elsewhere =
      script_text(script, "SET(%s) & (E(v) %s) & !(E(v) %s(v) & %s)", x, keeps, x, keeps);
  const Point done =
      script_assume(script, from, "partners stay", script_text(script, "!(%s)", elsewhere));

  from = script_assume(script, from, "partners change", elsewhere);
  from = pick_node(lowering, from, "pick2", keeps);
  from = script_call(script, from, "Point(pick1, %s)", x);
  script_link(script, swap_picks(lowering, from, routine->side), done);
  return done;
}

// One side has stored the argument in a node that only it keeps, and the other has kept a node with
// an equal datum that the first has let go. This is how removing a value and adding it again can
// match moving its node.
static Point pair_equal_nodes(Lowering *lowering, Point from, const HeapField *field,
                              const ProgramVariable *argument) {
  Script *script = lowering->script;
  const char *own = roots_reach(lowering, field->side, HOLDER_RECEIVER, NULL, "v");
  const char *other = roots_reach(lowering, side_other(field->side), HOLDER_RECEIVER, NULL, "v");
  const char *added = script_text(script, "(holds[%s, %s](v) & %s & !%s)", field->predicate,
                                  argument->predicate, own, other);
  const char *moved = script_text(script, "(eq[k%zu, %s](v) & %s & !%s)", field->data_class,
                                  argument->predicate, other, own);
  const char *both = script_text(script, "(E(v) %s) & (E(v) %s)", added, moved);
  const Point done =
      script_assume(script, from, "no equal nodes apart", script_text(script, "!(%s)", both));
  from =
      pick_node(lowering, script_assume(script, from, "equal nodes apart", both), "pick1", added);
  script_link(script, swap_picks(lowering, pick_node(lowering, from, "pick2", moved), field->side),
              done);
  return done;
}

// ---- The module

static void declare(Lowering *lowering) {
  script_define(lowering->script, "REPAIRING %d", lowering->plan->features.rematch_nodes);
}

static Point before_statement(const Translation *translation, Point from) {
  Lowering *lowering = translation->lowering;
  const Routine *routine = translation->routine;
  if (!lowering->plan->features.rematch_nodes || !statement_stores_data(routine, translation->at) ||
      !routine_value(routine, translation->at->right).variable ||
      !lowering->call_case->routine[SIDE_SUPER])
    return from;
  const HeapField *other =
      model_data_partner(lowering->model, routine_field(routine, translation->at));
  return other ? follow_datum(lowering, from, routine, translation->at, other) : from;
}

static Point at_exit(Lowering *lowering, Point from, ExitStage stage,
                     G_GNUC_UNUSED size_t holders) {
  const CallCase *call_case = lowering->call_case;
  if (!lowering->plan->features.rematch_nodes)
    return from;
  if (stage == EXIT_RETURNED && !operation_is_new(call_case->operation) &&
      call_case_has(call_case, statement_stores_data))
    FOR_EACH (const HeapField, field, lowering->model->fields)
      FOR_EACH (const ProgramVariable, argument, call_case->routine[SIDE_SUB]->parameters)
        if (field->sort == SORT_DATA && argument->sort == SORT_DATA)
          from = pair_equal_nodes(lowering, from, field, argument);
  if (stage == EXIT_CHECKING)
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
      from = script_call(lowering->script, from, "Scrub_%s()", side_letter(side));
  return from;
}

// A client that holds nodes can tell when their partners change.
static bool hands_out_nodes(const Model *model) {
  FOR_EACH (const Operation, operation, model->problem->interface->methods)
    if (operation->uses_nodes)
      return true;
  return false;
}

static void suggest(const Setback *setback, GArray *features) {
  Features rematching = setback->plan->features;
  rematching.rematch_nodes = true;
  if (!alarm_is_about_one_shape(setback->alarm) &&
      model_has(setback->model, statement_stores_data) && !hands_out_nodes(setback->model))
    g_array_append_val(features, rematching);
}

const Abstraction partners_abstraction = {
    .declare = declare,
    .before_statement = before_statement,
    .at_exit = at_exit,
    .suggest = suggest,
};
