// Loads and stores of data, and the commit that makes what both sides have stored a node's own.
#include "prove/abstractions/data.h"

// ---- Statements

static Point store(const Translation *translation) {
  Script *script = translation->lowering->script;
  const HeapField *field = routine_field(translation->routine, translation->at);
  const Rvalue value = routine_value(translation->routine, translation->at->right);
  const char *x = translation_left(translation), *y = rvalue_predicate(value, SORT_DATA);
  Point from = translation->from;
  if (value.variable && !rvalue_is_argument(value))
    from = CALL(script, from, "Remember_k$1($2, $3)", field->data_class, x, y);
  return CALL(script, from, "StoreData_k$1($2, $3, $4, $5)", field->data_class, x, field->predicate,
              y, side_letter(field->side));
}

static Successors execute(const Translation *translation) {
  Lowering *lowering = translation->lowering;
  Script *script = lowering->script;
  const Point from = translation->from;
  const HeapField *field = routine_field(translation->routine, translation->at);
  switch (translation->at->kind) {
  case STATEMENT_BRANCH:
    return data_compare(lowering, from, translation->routine, translation->at);
  case STATEMENT_ARITHMETIC:
    return goes_to(data_compute(lowering, from, translation->routine, translation->at));
  case STATEMENT_LOAD:
    return goes_to(CALL(script, from, "LoadData_k$1($2, $3, $4, $5)", field->data_class,
                        translation_target(translation), translation_left(translation),
                        field->predicate, side_letter(field->side)));
  case STATEMENT_STORE:
    return goes_to(store(translation));
  case STATEMENT_CHOOSE:
    return goes_to(CALL(script, from, "AnyData($1)", translation_target(translation)));
  default:
    g_assert(translation->at->kind == STATEMENT_COPY);
    return goes_to(CALL(
        script, from, "Point($1, $2)", translation_target(translation),
        rvalue_predicate(routine_value(translation->routine, translation->at->left), SORT_DATA)));
  }
}

static void copy(const Lowering *lowering, Action *draft, const ProgramVariable *variable,
                 Rvalue value) {
  CLAUSES(lowering->script, draft, "{ $1(v) = $2(v) }", variable->predicate,
          rvalue_predicate(value, SORT_DATA));
}

static const Formula *keeps(const Lowering *lowering, const ProgramVariable *variable) {
  return FORMULA(lowering->script, "$1(v)", variable->predicate);
}

static Point pass(Lowering *lowering, Point from, guint position) {
  return CALL(lowering->script, from, "Argument($1)",
              call_case_parameter(lowering->call_case, position)->predicate);
}

const Representation data_representation = {
    .predicates = own_predicate,
    .copy = copy,
    .equal = data_equal,
    .keeps = keeps,
    .pass = pass,
    .execute = execute,
};

// ---- Commits

// The fields of a class: Super's first. A class with one field has it twice; one with none, NULL.
static void class_fields(const Model *model, size_t data_class,
                         const HeapField *fields[SIDE_COUNT]) {
  fields[SIDE_SUPER] = fields[SIDE_SUB] = NULL;
  FOR_EACH (const HeapField, field, model->fields)
    if (field->sort == SORT_DATA && field->data_class == data_class)
      fields[field->side] = field;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (!fields[side])
      fields[side] = fields[side_other(side)];
}

// A field of an object keeps its value when the node that it was read from gets another.
static Point detach_lasting(Lowering *lowering, Point from, size_t data_class,
                            const HeapField *fields[SIDE_COUNT]) {
  Script *script = lowering->script;
  const char *a = fields[SIDE_SUPER]->predicate, *b = fields[SIDE_SUB]->predicate;
  g_autoptr(GPtrArray) lasting = data_lasting_variables(lowering, data_class);
  FOR_EACH (const char, x, lasting) {
    const Point done = CALL(script, from, "Undisturbed_k$1($2, $3, $4)", data_class, x, a, b);
    script_link(script, CALL(script, from, "Detach_k$1($2, $3, $4)", data_class, x, a, b), done);
    from = done;
  }
  return from;
}

static Point commit_class(Lowering *lowering, Point from, size_t data_class,
                          const HeapField *fields[SIDE_COUNT]) {
  from = detach_lasting(lowering, from, data_class, fields);
  // The pivot stands for a datum too, and that may be about to change.
  if (data_class_has_use(lowering, data_class, DATA_COMPARED_APART))
    from = CALL(lowering->script, from, "Aim_k$1(pivot_k$1, null)", data_class);
  return CALL(lowering->script, from, "Commit_k$1($2, $3)", data_class,
              fields[SIDE_SUPER]->predicate, fields[SIDE_SUB]->predicate);
}

static Point commit(Lowering *lowering, Point from) {
  for (size_t data_class = 0; data_class < lowering->model->data_classes; data_class++) {
    const HeapField *fields[SIDE_COUNT];
    class_fields(lowering->model, data_class, fields);
    if (fields[SIDE_SUPER])
      from = commit_class(lowering, from, data_class, fields);
  }
  return from;
}

// A local that points to an individual would change its value with that individual's datum.
static Point commit_if_agreed(Lowering *lowering, Point from) {
  Script *script = lowering->script;
  for (size_t k = 0; k < lowering->model->data_classes; k++) {
    const HeapField *fields[SIDE_COUNT];
    class_fields(lowering->model, k, fields);
    if (!fields[SIDE_SUPER])
      continue;
    const char *a = fields[SIDE_SUPER]->predicate;
    const char *b = fields[SIDE_SUB]->predicate;
    const Formula *borrows = FORMULA(script, "|/{holds[$1, p](v) : p in Source_k$2}", a, k);
    const Formula *agreed =
        FORMULA(script,
                "(E(v) @1) & (A(v) &/{holds[$2, p](v) <-> holds[$3, p](v) : p in Source_k$4})"
                " & !(E(v) @1 & (|/{z(v) : z in DataVar - Source_k$4 - Pivot_k$4}))",
                borrows, a, b, k);
    const Point done = script_assume(script, from, "data not agreed", script_not(script, agreed));
    // Where the test is 1/2 both ways are taken, so the check must be made again.
    from = script_assume(script, from, "data agreed", agreed);
    from = script_check(
        script, from, script_not(script, agreed),
        (Alarm){ALARM_LOST_TRACK, "data is overwritten that a variable may still hold"});
    script_link(script, commit_class(lowering, from, k, fields), done);
    from = done;
  }
  return from;
}

static bool stores_data_in_loop(const Routine *routine, const Statement *at) {
  return routine_facts(routine, at)->in_loop && statement_stores_data(routine, at);
}

static bool frees_in_loop(const Routine *routine, const Statement *at) {
  return routine_facts(routine, at)->in_loop && at->kind == STATEMENT_FREE;
}

// A loop that frees a list without unlinking it leaves nodes behind whose brands come in any order.
// Nothing can read their data again, and without brands they make one summary.
static Point unbrand_freed(Lowering *lowering, Point from) {
  if (!call_case_has(lowering->call_case, frees_in_loop) ||
      !call_case_has(lowering->call_case, statement_compares_data))
    return from;
  for (size_t k = 0; k < lowering->model->data_classes; k++)
    if (data_class_has_use(lowering, k, DATA_COMPARED))
      from = CALL(lowering->script, from, "Unbrand_k$1()", k);
  return from;
}

static Point at_loop_head(Lowering *lowering, Point from, const Arrival *arrival) {
  from = unbrand_freed(lowering, from);
  const bool is_due = arrival->in_step && call_case_has(lowering->call_case, stores_data_in_loop);
  return is_due ? commit_if_agreed(lowering, from) : from;
}

static Point at_exit(Lowering *lowering, Point from, ExitStage stage,
                     G_GNUC_UNUSED size_t holders) {
  const bool is_due =
      stage == EXIT_COMMITTING && call_case_has(lowering->call_case, statement_stores_data);
  return is_due ? commit(lowering, from) : from;
}

const Abstraction data_abstraction = {
    .declare = data_declare,
    .explain = data_explain,
    .at_loop_head = at_loop_head,
    .at_exit = at_exit,
};
