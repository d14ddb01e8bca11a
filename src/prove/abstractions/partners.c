// Changes of partner, for classes that keep equal data in different nodes.
//
// Which nodes share an individual is only a device of the proof. One side's nodes at two
// individuals can change places at any time, unless a client holds them, and its heap stays the
// same.
#include "prove/abstractions/reachability.h"

static Point swap_picks(Lowering *lowering, Point from, Side side) {
  Script *script = lowering->script;
  const char *letter = side_letter(side);
  for (size_t pick = 1; pick <= 2; pick++)
    FOR_EACH (const HeapField, link, lowering->model->fields)
      if (is_link(link)) {
        from = CALL(script, from, "Touch_$1(pick$2, $3)", letter, pick, link->predicate);
        from = CALL(script, from, "TouchBefore_$1(pick$2, $3)", letter, pick, link->predicate);
      }
  return CALL(script, from, "Swap_$1()", letter);
}

// This side is about to store y in x, while the other side keeps that datum in another node. That
// node is the better partner for x, so this side's nodes at the two individuals change places.
// This is how removing a node can match copying its successor over it.
static Point follow_datum(Lowering *lowering, Point from, const Routine *routine,
                          const Statement *store, const HeapField *other) {
  Script *script = lowering->script;
  const char *x = routine_predicate(routine, store, &store->left);
  const char *y = routine_predicate(routine, store, &store->right);
  const Formula *keeps =
      FORMULA(script,
              "$1(v) & !nil[$2](v) & !lost[$2](v) & !(|/{holds[$2, p](v) : p in Source_k$3})"
              " | (|/{holds[$2, p](v) & MEET(p, $1) : p in Source_k$3})",
              y, other->predicate, other->data_class);
  const Formula *elsewhere = FORMULA(script, "SET($1) & (E(v) @2) & !(E(v) $1(v) & @2)", x, keeps);
  const Point done = script_assume(script, from, "partners stay", script_not(script, elsewhere));

  from = script_assume(script, from, "partners change", elsewhere);
  from = pick_node(lowering, from, "pick2", keeps);
  from = CALL(script, from, "Point(pick1, $1)", x);
  script_link(script, swap_picks(lowering, from, routine->side), done);
  return done;
}

// One side has stored the argument in a node that only it keeps, and the other has kept a node with
// an equal datum that the first has let go. This is how removing a value and adding it again can
// match moving its node.
static Point pair_equal_nodes(Lowering *lowering, Point from, const HeapField *field,
                              const ProgramVariable *argument) {
  Script *script = lowering->script;
  const Formula *own = roots_reach(lowering, field->side, HOLDER_RECEIVER, NULL, "v");
  const Formula *other = roots_reach(lowering, side_other(field->side), HOLDER_RECEIVER, NULL, "v");
  const Formula *added = FORMULA(script, "holds[$1, $2](v) & @3 & !@4", field->predicate,
                                 argument->predicate, own, other);
  const Formula *moved = FORMULA(script, "eq[k$1, $2](v) & @3 & !@4", field->data_class,
                                 argument->predicate, other, own);
  const Formula *both = FORMULA(script, "(E(v) @1) & (E(v) @2)", added, moved);
  const Point done = script_assume(script, from, "no equal nodes apart", script_not(script, both));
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
      from = CALL(lowering->script, from, "Scrub_$1()", side_letter(side));
  return from;
}

// A client that holds nodes can tell when their partners change.
static void suggest(const Setback *setback, GArray *features) {
  Features rematching = setback->plan->features;
  rematching.rematch_nodes = true;
  if (!alarm_is_about_one_shape(setback->alarm) &&
      model_has(setback->model, statement_stores_data) &&
      !interface_uses_nodes(setback->model->problem->interface))
    g_array_append_val(features, rematching);
}

const Abstraction partners_abstraction = {
    .declare = declare,
    .before_statement = before_statement,
    .at_exit = at_exit,
    .suggest = suggest,
};
