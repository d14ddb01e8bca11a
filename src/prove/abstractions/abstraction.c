#include "prove/abstractions/abstraction.h"

// Reachability comes first, since the files of the others use its predicates. The others stand in
// the order in which their suggestions are tried. A store meets the sentinels before the rings.
const Abstraction *const abstractions[] = {
    &reachability_abstraction, &flags_abstraction,   &data_abstraction,
    &order_abstraction,        &sizes_abstraction,   &partners_abstraction,
    &storage_abstraction,      &garbage_abstraction, &brands_abstraction,
    &sentinels_abstraction,    &rings_abstraction,   &remembered_abstraction,
    &distinct_abstraction,     &stale_abstraction,   NULL,
};

const Representation *representation_of(Sort sort) {
  static const Representation *const representations[] = {[SORT_NODE] = &node_representation,
                                                          [SORT_DATA] = &data_representation,
                                                          [SORT_COUNT] = &count_representation,
                                                          [SORT_FLAG] = &flag_representation};
  return representations[sort];
}

Assignments assignments_new(Script *script, const char *title) {
  return (Assignments){script_draft(script, NULL), script_draft(script, title)};
}

void assignments_add(const Lowering *lowering, Assignments *assignments,
                     const ProgramVariable *variable, const Rvalue *value) {
  const Representation *values = representation_of(variable->sort);
  values->copy(lowering, assignments->updates, variable, value ? *value : (Rvalue){0});
  if (values->assign)
    values->assign(lowering, assignments->statements, variable, value);
}

Point assignments_run(Script *script, Point from, Assignments assignments) {
  if (assignments.updates->updates->len > 0)
    CLAUSES(script, assignments.updates, "{ REBRAND }");
  return script_take(script, script_take(script, from, assignments.statements),
                     assignments.updates);
}

// ---- Statements

const char *translation_target(const Translation *translation) {
  return routine_variable(translation->routine, translation->at->target)->predicate;
}

const char *translation_left(const Translation *translation) {
  return routine_predicate(translation->routine, translation->at, &translation->at->left);
}

const char *translation_right(const Translation *translation) {
  return routine_predicate(translation->routine, translation->at, &translation->at->right);
}

Successors branch_on_equality(const Translation *translation, const char *equal,
                              const char *unequal) {
  const Operator op = translation->at->op;
  g_assert(op == OPERATOR_EQUAL || op == OPERATOR_NOT_EQUAL);
  Script *script = translation->lowering->script;
  const char *x = translation_left(translation), *y = translation_right(translation);
  const Point ways[] = {CALL(script, translation->from, "$1($2, $3)", equal, x, y),
                        CALL(script, translation->from, "$1($2, $3)", unequal, x, y)};
  return (Successors){.next = ways[op != OPERATOR_EQUAL],
                      .otherwise = ways[op == OPERATOR_EQUAL],
                      .fault = NO_POINT};
}

GPtrArray *own_predicate(G_GNUC_UNUSED const Lowering *lowering, const ProgramVariable *variable) {
  GPtrArray *predicates = g_ptr_array_new();
  g_ptr_array_add(predicates, (gpointer)variable->predicate);
  return predicates;
}

// ---- Vocabulary

void declare_variables(const Lowering *lowering, const char *set, Sort sort, VariableKinds kinds,
                       const Side *side) {
  script_set(lowering->script, set, NULL);
  FOR_EACH (const ProgramVariable, variable, lowering->model->variables)
    if (variable->sort == sort && (kinds & 1U << variable->kind) &&
        (!side || variable->side == *side))
      script_set(lowering->script, set, variable->predicate);
}

void declare_fields(const Lowering *lowering, const char *set, Sort sort, const Side *side) {
  script_set(lowering->script, set, NULL);
  FOR_EACH (const HeapField, field, lowering->model->fields)
    if (field->sort == sort && (!side || field->side == *side))
      script_set(lowering->script, set, field->predicate);
}

const char *side_set(const Lowering *lowering, const char *stem, Side side) {
  return script_text(lowering->script, "%s_%s", stem, side_letter(side));
}

void legend_add(const Legend *legend, const char *predicate, PredicateMeaning meaning) {
  meaning.predicate = vocabulary_find(legend->vocabulary, predicate);
  if (meaning.predicate != NO_PREDICATE)
    g_array_append_val(legend->meanings, meaning);
}
