// The variables and fields of a model, and the order in which its parts are built.
#include "prove/model.h"

#include "prove/constants.h"
#include "prove/events.h"
#include "prove/extract.h"
#include "prove/flow.h"
#include "prove/registers.h"
#include "prove/sorts.h"

const char *side_letter(Side side) {
  return side == SIDE_SUPER ? "a" : "b";
}

const char *model_string(const Model *model, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return g_string_chunk_insert(model->strings, text);
}

// A copy keeps the fields in their order, and the ghost fields come after them.
static const Field *declared_field(const Model *model, const Field *lowered) {
  guint index = 0;
  g_ptr_array_find(model->lowered->program->fields, lowered, &index);
  return lowered->is_ghost ? NULL : model->problem->program->fields->pdata[index];
}

// ---- Variables

static ProgramVariable *add_variable(Model *model, ProgramVariable variable) {
  ProgramVariable *added = g_new(ProgramVariable, 1);
  *added = variable;
  added->index = model->variables->len;
  added->data_class = DATA_CLASS_ANY;
  g_ptr_array_add(model->variables, added);
  return added;
}

static void add_roots(Model *model, GHashTable *counts) {
  FOR_EACH (const StaticObject, object, model->lowered->claim->objects)
    FOR_EACH (const Field, field, object->record->fields)
      if (!type_is_object(field->type) &&
          object->side >= interface_first_side(model->problem->interface))
        add_variable(model, (ProgramVariable){
                                .name = model_string(model, "%s%s", object->name, field->name),
                                .kind = VARIABLE_ROOT,
                                .sort = sort_of(field->type, g_hash_table_contains(counts, field)),
                                .side = object->side,
                                .object = object,
                                .field = declared_field(model, field)});
}

static ProgramVariable *root_of(const Model *model, const StaticObject *object,
                                const Field *declared) {
  FOR_EACH (ProgramVariable, variable, model->variables)
    if (variable->object == object && variable->field == declared)
      return variable;
  return NULL;
}

ProgramVariable *model_receiver_root(const Model *model, const ProgramVariable *other) {
  return root_of(model, other->object->twin, other->field);
}

ProgramVariable *model_path_root(const Model *model, Side side, Holder holder, const Path *path,
                                 size_t *used) {
  const StaticObject *object = claim_client_object(model->lowered->claim, side, holder);
  for (size_t i = 0; object && i < path->length; i++) {
    const Field *field = path->fields[i];
    if (!type_is_object(field->type)) {
      *used = i + 1;
      return root_of(model, object, field);
    }
    object = field->slot < object->record->fields->len ? object->holds[field->slot] : NULL;
  }
  return NULL;
}

static ProgramVariable *argument_named(Model *model, Sort sort, const char *predicate) {
  FOR_EACH (ProgramVariable, variable, model->variables)
    if (variable->kind == VARIABLE_ARGUMENT && g_str_equal(variable->predicate, predicate))
      return variable;
  return add_variable(model, (ProgramVariable){.name = predicate,
                                               .kind = VARIABLE_ARGUMENT,
                                               .sort = sort,
                                               .predicate = predicate});
}

// Arguments are numbered within their sort, so both sides agree on them.
static ProgramVariable *next_argument(Model *model, const Routine *routine, Sort sort) {
  static const char *const stems[] = {
      [SORT_DATA] = "arg", [SORT_COUNT] = "int", [SORT_FLAG] = "bool"};
  size_t number = 1;
  FOR_EACH (const ProgramVariable, earlier, routine->parameters)
    number += earlier->sort == sort;
  return argument_named(model, sort, model_string(model, "%s%zu", stems[sort], number));
}

ProgramVariable *model_constant(Model *model, int64_t value) {
  const char *name = model_string(model, "%" G_GINT64_FORMAT, value);
  const char *stem = value < 0 ? "minus" : "plus";
  ProgramVariable *variable =
      argument_named(model, SORT_DATA, model_string(model, "%s%s", stem, name + (value < 0)));
  variable->name = name;
  variable->is_constant = true;
  variable->value = value;
  return variable;
}

static ProgramVariable *variable_for(Model *model, const Routine *routine, size_t index,
                                     GHashTable *counts) {
  const Local *local = &routine->function->locals[index];
  const Sort sort = sort_of(local->type, g_hash_table_contains(counts, local));
  if (index == 0 || type_is_object(local->type) || local->type.kind == TYPE_EXCEPTION)
    return NULL;
  if (local->object)
    return root_of(model, local->object, declared_field(model, local->field));
  if (index <= routine->function->parameter_count && sort != SORT_NODE)
    return next_argument(model, routine, sort);
  return add_variable(
      model, (ProgramVariable){
                 .name = local->name, .kind = VARIABLE_LOCAL, .sort = sort, .side = routine->side});
}

// ---- Fields

static HeapField *find_field(const Model *model, Side side, const Field *lowered) {
  FOR_EACH (HeapField, field, model->fields)
    if (field->side == side && field->lowered == lowered)
      return field;
  return NULL;
}

static void add_field(Model *model, Side side, const Field *lowered) {
  if (!field_node(lowered) || find_field(model, side, lowered))
    return;
  HeapField *field = g_new(HeapField, 1);
  *field = (HeapField){.declared = declared_field(model, lowered),
                       .lowered = lowered,
                       .name = lowered->name,
                       .sort = sort_of(lowered->type, false),
                       .side = side,
                       .data_class = DATA_CLASS_ANY};
  g_ptr_array_add(model->fields, field);
}

// A field that the claim names has its predicates, even if no method touches it.
static void add_named_fields(Model *model) {
  g_autoptr(Correspondence) lines =
      program_copy_correspondence(model->lowered, model->correspondence);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    FOR_EACH_VALUE (const FieldPair, pair, lines->fields)
      add_field(model, side, pair->field[side]);
    FOR_EACH_VALUE (const RootPair, pair, lines->roots)
      for (size_t i = 0; i < pair->path[side].length; i++)
        add_field(model, side, pair->path[side].fields[i]);
  }
  FOR_EACH_VALUE (const Atom, atom, model->lowered->claim->atoms)
    add_field(model, atom->side, atom->field);
}

HeapField *model_heap_field(const Model *model, Side side, const Field *declared) {
  HeapField *field = find_field(model, side, program_copy_of(model->lowered, declared));
  g_assert(field);
  return field;
}

const HeapField *model_data_partner(const Model *model, const HeapField *field) {
  FOR_EACH (const HeapField, other, model->fields)
    if (other->sort == SORT_DATA && other->side != field->side &&
        other->data_class == field->data_class)
      return other;
  return NULL;
}

// ---- Questions about call cases

bool model_class_is_per_call(const Model *model, size_t data_class) {
  FOR_EACH (const HeapField, field, model->fields)
    if (field->sort == SORT_DATA && field->data_class == data_class && field->lowered->is_per_call)
      return true;
  return false;
}

bool model_has_reference(const Model *model) {
  FOR_EACH (const ProgramVariable, variable, model->variables)
    if (variable->kind == VARIABLE_ROOT && variable->side == SIDE_SUPER)
      return true;
  FOR_EACH (const HeapField, field, model->fields)
    if (field->side == SIDE_SUPER)
      return true;
  return false;
}

bool call_case_has(const CallCase *call_case, StatementTest *test) {
  return routine_has(call_case->routine[SIDE_SUPER], test) ||
         routine_has(call_case->routine[SIDE_SUB], test);
}

static bool returns_new_object(const Routine *routine, const Statement *at) {
  return routine_returned(routine, at) == RETURNED_NEW;
}

size_t call_case_holders(const CallCase *call_case) {
  return call_case->passes_other || call_case_has(call_case, returns_new_object) ? HOLDER_COUNT : 1;
}

bool model_side_has(const Model *model, Side side, StatementTest *test) {
  FOR_EACH (const CallCase, call_case, model->call_cases)
    if (routine_has(call_case->routine[side], test))
      return true;
  return false;
}

bool model_has(const Model *model, StatementTest *test) {
  return model_side_has(model, SIDE_SUPER, test) || model_side_has(model, SIDE_SUB, test);
}

const char *call_case_argument_name(const CallCase *call_case, const ProgramVariable *argument) {
  if (!call_case)
    return argument->name;
  const Routine *routine =
      call_case->routine[call_case->routine[SIDE_SUPER] ? SIDE_SUPER : SIDE_SUB];
  for (size_t i = 1; i <= routine->function->parameter_count; i++)
    if (routine_variable(routine, i) == argument && routine->function->locals[i].name)
      return routine->function->locals[i].name;
  return argument->name;
}

// ---- Building

static void fill_tables(Model *model, Routine *routine, GHashTable *counts) {
  const Function *function = routine->function;
  for (size_t i = 0; i < function->local_count; i++) {
    ProgramVariable *variable = variable_for(model, routine, i, counts);
    g_ptr_array_add(routine->variables, variable);
    if (variable && i <= function->parameter_count)
      g_ptr_array_add(routine->parameters, variable);
  }
  for (size_t i = 0; i <= function->further_result_count; i++) {
    const Type *type = sorts_result_type(function, i);
    routine->result_sorts[i] = sort_of(*type, g_hash_table_contains(counts, type));
  }
  routine->fields = model->fields;
  FOR_EACH_STATEMENT (const Statement, at, function)
    if (at->field)
      add_field(model, routine->side, at->field);
}

Model *model_new(const SubtypeProblem *problem, const Correspondence *correspondence,
                 Modelling modelling, const Model *earlier) {
  Model *model = g_new(Model, 1);
  *model = (Model){.problem = problem,
                   .correspondence = correspondence,
                   .modelling = modelling,
                   .call_cases = g_ptr_array_new_with_free_func(g_free),
                   .relations = g_ptr_array_new(),
                   .routines = g_ptr_array_new_with_free_func((GDestroyNotify)routine_free),
                   .variables = g_ptr_array_new_with_free_func(g_free),
                   .fields = g_ptr_array_new_with_free_func(g_free),
                   .strings = g_string_chunk_new(1024)};
  model->lowered = earlier && earlier->modelling.suspends == modelling.suspends
                       ? program_copy_share(earlier->lowered)
                       : extract_lower(problem, modelling.suspends);
  extract_routines(model);
  events_spell_constants(model);
  g_autoptr(GHashTable) counts = sorts_find_counts(model);
  add_roots(model, counts);
  FOR_EACH (Routine, routine, model->routines)
    fill_tables(model, routine, counts);
  add_named_fields(model);
  constants_replace(model);
  sorts_classify(model);
  FOR_EACH (Routine, routine, model->routines)
    flow_describe(routine);
  registers_assign(model);
  return model;
}

void model_free(Model *model) {
  g_ptr_array_unref(model->call_cases);
  g_ptr_array_unref(model->relations);
  g_ptr_array_unref(model->routines);
  g_ptr_array_unref(model->variables);
  g_ptr_array_unref(model->fields);
  program_copy_free(model->lowered);
  g_string_chunk_free(model->strings);
  g_free(model);
}
