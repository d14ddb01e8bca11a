// The parts of a model, and the order in which they are built.
#include "prove/model.h"

#include "prove/constants.h"
#include "prove/context.h"
#include "prove/flatten.h"
#include "prove/flow.h"
#include "prove/registers.h"
#include "prove/simplify.h"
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

static Slot *add_slot(Model *model, Slot slot) {
  Slot *added = g_new(Slot, 1);
  *added = slot;
  added->index = model->slots->len;
  added->data_class = DATA_CLASS_ANY;
  g_ptr_array_add(model->slots, added);
  return added;
}

Slot *model_add_local(Model *model, Routine *routine, Sort sort, const char *name) {
  Slot *slot = add_slot(
      model, (Slot){.name = name, .kind = SLOT_LOCAL, .sort = sort, .side = routine->side});
  g_ptr_array_add(routine->slots, slot);
  return slot;
}

Slot *model_root(Model *model, const Entity *entity, const Field *field) {
  FOR_EACH (Slot, slot, model->slots)
    if (slot->kind == SLOT_ROOT && slot->entity == entity && slot->field == field)
      return slot;
  return add_slot(model, (Slot){.kind = SLOT_ROOT,
                                .sort = sort_of(model, field->type, field),
                                .side = entity->side,
                                .entity = entity,
                                .field = field});
}

static Slot *argument_named(Model *model, Sort sort, const char *predicate) {
  FOR_EACH (Slot, slot, model->slots)
    if (slot->kind == SLOT_ARGUMENT && g_str_equal(slot->predicate, predicate))
      return slot;
  return add_slot(
      model,
      (Slot){.name = predicate, .kind = SLOT_ARGUMENT, .sort = sort, .predicate = predicate});
}

Slot *model_argument(Model *model, Sort sort, size_t number) {
  static const char *const stems[] = {
      [SORT_DATA] = "arg", [SORT_COUNT] = "int", [SORT_FLAG] = "bool"};
  return argument_named(model, sort, model_string(model, "%s%zu", stems[sort], number + 1));
}

Slot *model_constant(Model *model, Sort sort, int64_t value) {
  const char *name = model_string(model, "%" G_GINT64_FORMAT, value);
  const char *stem = sort == SORT_COUNT ? "limit" : value < 0 ? "minus" : "plus";
  Slot *slot = argument_named(model, sort, model_string(model, "%s%s", stem, name + (value < 0)));
  slot->name = name;
  slot->is_constant = true;
  slot->value = value;
  slot->history.given = true;
  return slot;
}

Entity *model_entity(Model *model, Side side, const Record *class, size_t holder, size_t serial) {
  FOR_EACH (Entity, entity, model->entities)
    if (entity->side == side && entity->class == class && entity->holder == holder &&
        entity->serial == serial)
      return entity;
  Entity *entity = g_new(Entity, 1);
  *entity = (Entity){class, side, holder == HOLDER_OTHER ? "other." : "", holder, serial};
  g_ptr_array_add(model->entities, entity);
  if (holder != NO_INDEX)
    FOR_EACH (const Field, field, class->fields)
      if (!type_is_object(field->type))
        model_root(model, entity, field);
  return entity;
}

static Column *add_column(Model *model, Column column) {
  Column *added = g_new(Column, 1);
  *added = column;
  g_ptr_array_add(model->columns, added);
  return added;
}

Column *model_column(Model *model, Side side, const Field *field) {
  FOR_EACH (Column, column, model->columns)
    if (column->side == side && column->field == field)
      return column;
  const Sort sort = sort_of(model, field->type, field);
  return add_column(model, (Column){field, field->name, sort, side, NULL, DATA_CLASS_ANY});
}

Column *model_bookkeeping_column(Model *model, Side side, Sort sort, const char *name) {
  FOR_EACH (Column, column, model->columns)
    if (column->side == side && !column->field && g_str_equal(column->name, name))
      return column;
  return add_column(model, (Column){NULL, name, sort, side, NULL, DATA_CLASS_ANY});
}

Slot *model_path_root(Model *model, Side side, size_t holder, const Path *path, size_t *used) {
  const Entity *entity =
      model_entity(model, side, model->problem->interface->classes[side], holder, 0);
  for (size_t i = 0; entity && i < path->length; i++) {
    const Field *field = path->fields[i];
    if (!type_is_object(field->type)) {
      *used = i + 1;
      return model_root(model, entity, field);
    }
    entity = model->held ? bindings_find(model->held, entity, field->slot).entity : NULL;
  }
  return NULL;
}

const Column *model_data_partner(const Model *model, const Column *column) {
  FOR_EACH (const Column, other, model->columns)
    if (other->sort == SORT_DATA && other->side != column->side &&
        other->data_class == column->data_class)
      return other;
  return NULL;
}

// ---- Questions about instructions

bool comparison_holds(Operator op, int64_t left, int64_t right) {
  int64_t truth = 0;
  return integer_apply(op, left, right, &truth) && truth;
}

bool instruction_ends(const Instruction *instruction) {
  return instruction->kind >= INSTRUCTION_RETURN;
}

bool instruction_heads_loop(const Instruction *instruction) {
  return instruction->loop != NULL;
}

bool instruction_heads_followed_loop(const Instruction *instruction) {
  return instruction->loop && instruction->loop->followed;
}

bool instruction_compares_data(const Instruction *instruction) {
  return instruction->kind == INSTRUCTION_BRANCH && instruction->sort == SORT_DATA &&
         instruction->left.slot && instruction->right.slot;
}

bool instruction_orders_data(const Instruction *instruction) {
  return instruction_compares_data(instruction) && instruction->op != OPERATOR_EQUAL &&
         instruction->op != OPERATOR_NOT_EQUAL;
}

bool instruction_stores_data(const Instruction *instruction) {
  return instruction->kind == INSTRUCTION_STORE && instruction->column->sort == SORT_DATA;
}

bool instruction_writes(const Instruction *instruction) {
  return (instruction->kind == INSTRUCTION_STORE && instruction->column->field) ||
         instruction->kind == INSTRUCTION_FREE ||
         (instruction->target && instruction->target->kind == SLOT_ROOT);
}

bool instruction_relinks_in_loop(const Instruction *instruction) {
  return instruction->in_loop &&
         (instruction_writes(instruction) || instruction_allocates(instruction));
}

bool instruction_allocates(const Instruction *instruction) {
  return instruction->kind == INSTRUCTION_NEW;
}

bool instruction_is_live(const Instruction *instruction, const Slot *slot) {
  return slot->kind != SLOT_LOCAL || g_ptr_array_find(instruction->live, slot, NULL);
}

bool routine_has(const Routine *routine, InstructionTest *test) {
  if (routine)
    FOR_EACH (const Instruction, instruction, routine->instructions)
      if (test(instruction))
        return true;
  return false;
}

size_t routine_straight_allocations(const Routine *routine) {
  size_t count = 0;
  FOR_EACH (const Instruction, instruction, routine->instructions)
    count += instruction_allocates(instruction) && !instruction->in_loop;
  return count;
}

bool scenario_has(const CallCase *scenario, InstructionTest *test) {
  return routine_has(scenario->routine[SIDE_SUPER], test) ||
         routine_has(scenario->routine[SIDE_SUB], test);
}

const char *scenario_argument_name(const CallCase *scenario, const Slot *argument) {
  if (!scenario || argument->is_constant)
    return argument->name;
  const Routine *routine = scenario->routine[scenario->routine[SIDE_SUPER] ? SIDE_SUPER : SIDE_SUB];
  size_t local = 0;
  FOR_EACH (const Slot, slot, routine->parameters) {
    if (slot->is_constant)
      continue;
    while (type_is_object(routine->method->locals[++local].type))
      continue;
    if (slot == argument)
      return routine->method->locals[local].name;
  }
  return argument->name;
}

bool model_has(const Model *model, InstructionTest *test) {
  FOR_EACH (const CallCase, scenario, model->scenarios)
    if (scenario_has(scenario, test))
      return true;
  return false;
}

// ---- Building

static void instruction_free(gpointer data) {
  Instruction *instruction = data;
  g_clear_pointer(&instruction->live, g_ptr_array_unref);
  if (instruction->loop) {
    g_free(instruction->loop->contains);
    g_ptr_array_unref(instruction->loop->counters);
    g_free(instruction->loop);
  }
  g_free(instruction);
}

static void routine_free(gpointer data) {
  Routine *routine = data;
  g_ptr_array_unref(routine->instructions);
  g_ptr_array_unref(routine->slots);
  g_ptr_array_unref(routine->parameters);
  g_free(routine);
}

Routine *model_add_routine(Model *model, Side side, const Function *method) {
  Routine *routine = g_new(Routine, 1);
  *routine = (Routine){.side = side,
                       .method = method,
                       .instructions = g_ptr_array_new_with_free_func(instruction_free),
                       .slots = g_ptr_array_new(),
                       .parameters = g_ptr_array_new()};
  g_ptr_array_add(model->routines, routine);
  return routine;
}

static void add_scenario(Model *model, const Operation *operation, bool passes_other) {
  CallCase *scenario = g_new(CallCase, 1);
  *scenario = (CallCase){.index = model->scenarios->len,
                         .operation = operation,
                         .name = operation->name,
                         .passes_other = passes_other};
  g_autofree char *label =
      g_strcanon(g_strdup(operation->name), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
  scenario->label = model_string(model, "%s_%s%s", operation->constructor ? "new" : "call", label,
                                 passes_other ? "_other" : "");
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (operation->method[side])
      scenario->routine[side] = flatten_scenario(model, scenario, side);
  g_ptr_array_add(model->scenarios, scenario);
}

static bool takes_object(const Operation *operation) {
  for (size_t i = 0; i < operation->arity; i++)
    if (operation->parameters[i] == PARAMETER_OBJECT)
      return true;
  return false;
}

// A field that the claim names has its predicates, even if no method touches it.
static void add_named_columns(Model *model) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    FOR_EACH_VALUE (const FieldPair, pair, model->correspondence->fields)
      model_column(model, side, pair->field[side]);
    FOR_EACH_VALUE (const RootPair, pair, model->correspondence->roots)
      for (size_t i = 0; i < pair->path[side].length; i++)
        if (field_node(pair->path[side].fields[i]))
          model_column(model, side, pair->path[side].fields[i]);
  }
  const SubtypeClaim *claim = model->problem->claim;
  if (claim->atoms)
    FOR_EACH_VALUE (const Atom, atom, claim->atoms)
      if (field_node(atom->field))
        model_column(model, atom->side, atom->field);
}

Model *model_new(const SubtypeProblem *problem, const Correspondence *correspondence,
                 Modelling modelling) {
  Model *model = g_new(Model, 1);
  *model = (Model){.problem = problem,
                   .correspondence = correspondence,
                   .modelling = modelling,
                   .scenarios = g_ptr_array_new_with_free_func(g_free),
                   .relations = g_ptr_array_new(),
                   .routines = g_ptr_array_new_with_free_func(routine_free),
                   .slots = g_ptr_array_new_with_free_func(g_free),
                   .columns = g_ptr_array_new_with_free_func(g_free),
                   .entities = g_ptr_array_new_with_free_func(g_free),
                   .counts = sorts_find_counts(problem, correspondence),
                   .strings = g_string_chunk_new(1024)};
  FOR_EACH (const Operation, constructor, problem->interface->constructors)
    add_scenario(model, constructor, false);
  FOR_EACH (const Operation, method, problem->interface->methods) {
    add_scenario(model, method, false);
    if (takes_object(method))
      add_scenario(model, method, true);
  }
  FOR_EACH_VALUE (const Relation, relation, problem->claim->relations)
    g_ptr_array_add(model->relations, flatten_relation(model, relation));
  add_named_columns(model);
  if (problem->interface->passes_objects)
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
      model_entity(model, side, problem->interface->classes[side], HOLDER_OTHER, 0);

  FOR_EACH (Routine, routine, model->routines)
    simplify_routine(routine);
  constants_replace(model);
  sorts_classify(model);
  FOR_EACH (Routine, routine, model->routines)
    flow_find_loops(routine);
  registers_assign(model);
  return model;
}

void model_free(Model *model) {
  g_ptr_array_unref(model->scenarios);
  g_ptr_array_unref(model->relations);
  g_ptr_array_unref(model->routines);
  g_ptr_array_unref(model->slots);
  g_ptr_array_unref(model->columns);
  g_ptr_array_unref(model->entities);
  g_clear_pointer(&model->held, g_array_unref);
  g_hash_table_unref(model->counts);
  g_string_chunk_free(model->strings);
  g_free(model);
}
