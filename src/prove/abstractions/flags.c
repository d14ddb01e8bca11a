// Bools, which are kept exactly: a variable is a nullary predicate, and a field a unary one.
#include "prove/abstractions/abstraction.h"

static void declare(Lowering *lowering) {
  declare_variables(lowering, "ArgumentFlag", SORT_FLAG, ARGUMENTS, NULL);
  declare_variables(lowering, "Flag", SORT_FLAG, ALL_VARIABLES, NULL);
  if (lowering->model->problem->interface->passes_objects)
    script_set(lowering->script, "Flag", "paired"); // the client reads it
  declare_fields(lowering, "Mark", SORT_FLAG, NULL);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    declare_fields(lowering, side_set(lowering, "Own", side), SORT_FLAG, &side);
}

static void explain(const Legend *legend) {
  FOR_EACH (const HeapField, field, legend->lowering->model->fields)
    if (field->declared && field->sort == SORT_FLAG)
      legend_add(legend, field->predicate,
                 (PredicateMeaning){.role = ROLE_FLAG, .side = field->side, .name = field->name});
}

const Abstraction flags_abstraction = {.declare = declare, .explain = explain};

static void copy(const Lowering *lowering, Action *draft, const ProgramVariable *variable,
                 Rvalue value) {
  CLAUSES(lowering->script, draft, "{ $1() = $2() }", variable->predicate,
          rvalue_predicate(value, SORT_FLAG));
}

static const Formula *equal(const Lowering *lowering, Rvalue left, Rvalue right) {
  return FORMULA(lowering->script, "$1() <-> $2()", rvalue_predicate(left, SORT_FLAG),
                 rvalue_predicate(right, SORT_FLAG));
}

static Point any_flag(Lowering *lowering, Point from, const char *flag) {
  Script *script = lowering->script;
  const Point done = CALL(script, from, "CopyFlag($1, true)", flag);
  script_link(script, CALL(script, from, "CopyFlag($1, false)", flag), done);
  return done;
}

static Point pass(Lowering *lowering, Point from, guint position) {
  return any_flag(lowering, from, call_case_parameter(lowering->call_case, position)->predicate);
}

static Successors execute(const Translation *translation) {
  Script *script = translation->lowering->script;
  const Point from = translation->from;
  const HeapField *field = routine_field(translation->routine, translation->at);
  const char *letter = side_letter(translation->routine->side);
  switch (translation->at->kind) {
  case STATEMENT_BRANCH:
    return branch_on_equality(translation, "EqualFlags", "UnequalFlags");
  case STATEMENT_LOAD:
    return goes_to(CALL(script, from, "LoadFlag_$1($2, $3, $4)", letter,
                        translation_target(translation), translation_left(translation),
                        field->predicate));
  case STATEMENT_STORE:
    return goes_to(CALL(script, from, "StoreFlag_$1($2, $3, $4)", letter,
                        translation_left(translation), field->predicate,
                        translation_right(translation)));
  case STATEMENT_CHOOSE:
    return goes_to(any_flag(translation->lowering, from, translation_target(translation)));
  default:
    g_assert(translation->at->kind == STATEMENT_COPY);
    return goes_to(CALL(script, from, "CopyFlag($1, $2)", translation_target(translation),
                        translation_left(translation)));
  }
}

const Representation flag_representation = {
    .predicates = own_predicate,
    .copy = copy,
    .equal = equal,
    .pass = pass,
    .execute = execute,
};
