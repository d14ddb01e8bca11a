// Which predicates on data a claim gets, and what they mean.
#include "prove/abstractions/data.h"
#include "prove/sorts.h"

static bool is_variable(Rvalue term) {
  return term.variable && !rvalue_is_argument(term);
}

static bool has_use(const Routine *routine, const Statement *at, size_t data_class, DataUse use) {
  if (use == DATA_COPIED)
    return statement_stores_data(routine, at) &&
           routine_field(routine, at)->data_class == data_class &&
           is_variable(routine_value(routine, at->right));
  if (!statement_compares_data(routine, at))
    return false;
  const Rvalue left = routine_value(routine, at->left), right = routine_value(routine, at->right);
  if (data_class_of(left, right) != data_class)
    return false;
  if (use == DATA_COMPARED_APART)
    return is_variable(left) && is_variable(right);
  return use == DATA_COMPARED || statement_compares_order(routine, at);
}

bool data_class_has_use(const Lowering *lowering, size_t data_class, DataUse use) {
  FOR_EACH (const Routine, routine, lowering->model->routines)
    FOR_EACH_STATEMENT (const Statement, statement, routine->function)
      if (has_use(routine, statement, data_class, use))
        return true;
  return false;
}

bool class_is_ordered(const Lowering *lowering, size_t data_class) {
  return data_class == sorted_class(lowering) ||
         data_class_has_use(lowering, data_class, DATA_ORDERED);
}

GPtrArray *data_lasting_variables(const Lowering *lowering, size_t data_class) {
  GPtrArray *names = g_ptr_array_new();
  FOR_EACH (const ProgramVariable, variable, lowering->model->variables) {
    if (variable->sort != SORT_DATA || variable->kind != VARIABLE_ROOT ||
        (variable->data_class != data_class && variable->data_class != DATA_CLASS_MIXED))
      continue;
    g_ptr_array_add(names, (gpointer)variable->predicate);
    if (remembered_pivot(lowering, variable))
      g_ptr_array_add(names, (gpointer)remembered_pivot(lowering, variable));
  }
  return names;
}

// Adds a variable of the proof to the set of its class, and to that of all data variables.
static void declare_helper(const Lowering *lowering, const char *set, const char *stem,
                           size_t data_class) {
  const char *name = script_text(lowering->script, "%s_k%zu", stem, data_class);
  script_set(lowering->script, set, name);
  script_set(lowering->script, "DataVar", name);
}

static void declare_class(const Lowering *lowering, size_t data_class) {
  Script *script = lowering->script;
  const char *fields = script_text(script, "Data_k%zu", data_class);
  script_set(script, fields, NULL);
  FOR_EACH (const HeapField, field, lowering->model->fields)
    if (field->sort == SORT_DATA && field->data_class == data_class)
      script_set(script, fields, field->predicate);

  const char *sources = script_text(script, "Source_k%zu", data_class);
  const bool copies = data_class_has_use(lowering, data_class, DATA_COPIED);
  declare_variables(lowering, sources, SORT_DATA, ARGUMENTS, NULL);
  if (copies) {
    declare_helper(lowering, sources, "copy1", data_class);
    declare_helper(lowering, sources, "copy2", data_class);
  }
  const char *pivots = script_text(script, "Pivot_k%zu", data_class);
  declare_variables(lowering, pivots, SORT_DATA, ARGUMENTS, NULL);
  if (data_class_has_use(lowering, data_class, DATA_COMPARED_APART))
    declare_helper(lowering, pivots, "pivot", data_class);

  const char *lasting = script_text(script, "Lasting_k%zu", data_class);
  script_set(script, lasting, NULL);
  g_autoptr(GPtrArray) names = data_lasting_variables(lowering, data_class);
  FOR_EACH (const char, name, names)
    script_set(script, lasting, name);

  const bool sorted = data_class == sorted_class(lowering);
  script_include(script, LIBRARY_BOTH, "fused/data",
                 script_text(script, "K=k%zu ORDERED=%d SORTED=%d COPYING=%d DISTINCT=%d",
                             data_class, class_is_ordered(lowering, data_class), sorted, copies,
                             class_is_distinct(lowering, data_class)));
}

void data_declare(Lowering *lowering) {
  declare_variables(lowering, "Argument", SORT_DATA, ARGUMENTS, NULL);
  data_declare_memos(lowering, "Memo");
  data_declare_memos(lowering, "DataVar");
  declare_variables(lowering, "DataVar", SORT_DATA, ALL_VARIABLES, NULL);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    declare_fields(lowering, side_set(lowering, "Datum", side), SORT_DATA, &side);
  const char *classes = "";
  for (size_t data_class = 0; data_class < lowering->model->data_classes; data_class++) {
    classes = script_text(lowering->script, "%s EACH(k%zu)", classes, data_class);
    declare_class(lowering, data_class);
  }
  script_define(lowering->script, "EACH_CLASS(EACH)%s", classes);
}

// ---- Meanings

static void explain_argument(const Legend *legend, const char *argument, const char *name) {
  Script *script = legend->lowering->script;
  const Model *model = legend->lowering->model;
  static const char *const relations[][2] = {{"eq", "="}, {"lt", "<"}, {"gt", ">"}};
  legend_add(legend, argument, (PredicateMeaning){.role = ROLE_VALUE, .name = name});
  for (size_t data_class = 0; data_class < model->data_classes; data_class++)
    for (size_t i = 0; i < G_N_ELEMENTS(relations); i++)
      legend_add(legend, script_text(script, "%s[k%zu,%s]", relations[i][0], data_class, argument),
                 (PredicateMeaning){.role = ROLE_BRAND,
                                    .name = script_text(script, "%s %s", relations[i][1], name)});
  FOR_EACH (const HeapField, field, model->fields)
    legend_add(legend, script_text(script, "holds[%s,%s]", field->predicate, argument),
               (PredicateMeaning){.role = ROLE_HOLDS, .side = field->side, .name = name});
}

void data_explain(const Legend *legend) {
  const CallCase *call_case = legend->place->call_case;
  if (call_case)
    FOR_EACH (const ProgramVariable, variable, call_case->routine[SIDE_SUB]->parameters)
      if (variable->sort == SORT_DATA)
        explain_argument(legend, variable->predicate, call_case_argument_name(call_case, variable));
}
