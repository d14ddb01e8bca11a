// The way into a routine and the ways out of it, and the worklist in between.
#include "prove/flatten.h"

#include "prove/flattener.h"
#include "prove/flow.h"
#include "prove/simplify.h"
#include "prove/sorts.h"

// Inlining can grow a method exponentially.
enum { MAX_INSTRUCTIONS = 6000 };

Instruction *flatten_placeholder(Flattener *flattener) {
  Instruction *instruction = g_new0(Instruction, 1);
  instruction->location = flattener->location;
  g_ptr_array_add(flattener->routine->instructions, instruction);
  return instruction;
}

Instruction *flatten_emit(Flattener *flattener, Instruction instruction) {
  Instruction *emitted = flattener->cursor;
  *emitted = instruction;
  emitted->location = flattener->location;
  flattener->cursor = instruction_ends(emitted) ? NULL : flatten_placeholder(flattener);
  emitted->next = flattener->cursor;
  return emitted;
}

void flatten_copy(Flattener *flattener, Slot *target, FlatOperand value) {
  g_assert(!value.slot || value.slot->sort == target->sort);
  flatten_emit(flattener, (Instruction){.kind = INSTRUCTION_COPY, .target = target, .left = value});
}

Instruction *flatten_branch(Flattener *flattener, Sort sort, FlatOperand left, Operator op,
                            FlatOperand right) {
  Instruction *branch = flatten_emit(
      flattener,
      (Instruction){
          .kind = INSTRUCTION_BRANCH, .sort = sort, .left = left, .op = op, .right = right});
  branch->otherwise = flatten_placeholder(flattener);
  return branch->otherwise;
}

void flatten_stop(Flattener *flattener, InstructionKind kind, const char *text) {
  flatten_emit(flattener, (Instruction){.kind = kind, .text = text});
}

void flatten_exit(Flattener *flattener, Instruction exit) {
  FOR_EACH (Instruction, known, flattener->exits)
    if (known->kind == exit.kind && known->left.constant == exit.left.constant &&
        known->returned == exit.returned) {
      flattener->cursor->next = known;
      return;
    }
  g_ptr_array_add(flattener->exits, flatten_emit(flattener, exit));
}

void flatten_goto(Flattener *flattener, const Context *context, size_t statement) {
  g_autoptr(Context) next = context_copy(context);
  context_top(next)->statement = statement;
  g_autoptr(GBytes) key = context_key(next);
  Instruction *entry = g_hash_table_lookup(flattener->entries, key);
  if (!entry) {
    entry = flatten_placeholder(flattener);
    g_hash_table_insert(flattener->entries, g_steal_pointer(&key), entry);
    g_queue_push_tail(&flattener->pending, g_steal_pointer(&next));
    g_queue_push_tail(&flattener->pending, entry);
  }
  flattener->cursor->next = entry;
}

Slot *flatten_slot(Flattener *flattener, const void *owner, size_t key, Sort sort,
                   const char *name) {
  const uintptr_t place[] = {(uintptr_t)owner, key};
  g_autoptr(GBytes) bytes = g_bytes_new(place, sizeof place);
  Slot *slot = g_hash_table_lookup(flattener->slots, bytes);
  if (!slot) {
    slot = model_add_local(flattener->model, flattener->routine, sort, name);
    g_hash_table_insert(flattener->slots, g_steal_pointer(&bytes), slot);
  }
  return slot;
}

Slot *flatten_local(Flattener *flattener, const Function *method, size_t local) {
  if (local == NO_INDEX || type_is_static(method->locals[local].type))
    return NULL;
  const Local *declared = &method->locals[local];
  return flatten_slot(flattener, method, local, sort_of(flattener->model, declared->type, declared),
                      declared->name);
}

Slot *flatten_object_field(Flattener *flattener, const Entity *entity, const Field *field) {
  if (entity->holder != NO_INDEX)
    return model_root(flattener->model, entity, field);
  return flatten_slot(flattener, entity, field->slot, sort_of(flattener->model, field->type, field),
                      field->name);
}

static GHashTable *table_by_bytes(void) {
  return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
}

static Flattener flattener_start(Model *model, Side side, const Function *method) {
  Flattener flattener = {.model = model,
                         .routine = model_add_routine(model, side, method),
                         .location = method->location,
                         .entries = table_by_bytes(),
                         .slots = table_by_bytes(),
                         .exits = g_ptr_array_new(),
                         .holder = method->is_constructor ? HOLDER_RECEIVER : NO_INDEX};
  flattener.cursor = flatten_placeholder(&flattener);
  return flattener;
}

static Routine *flattener_finish(Flattener *flattener) {
  g_hash_table_unref(flattener->entries);
  g_hash_table_unref(flattener->slots);
  g_ptr_array_unref(flattener->exits);
  return flattener->routine;
}

// Flattens all that follows from the start of the context's method.
static void run(Flattener *flattener, const Context *start, Sequel *sequel) {
  flattener->sequel = sequel;
  g_hash_table_remove_all(flattener->entries);
  flatten_goto(flattener, start, 0);
  while (!g_queue_is_empty(&flattener->pending)) {
    g_autoptr(Context) context = g_queue_pop_head(&flattener->pending);
    flattener->cursor = g_queue_pop_head(&flattener->pending);
    if (flattener->routine->instructions->len > MAX_INSTRUCTIONS)
      flatten_stop(flattener, INSTRUCTION_UNMODELLED, "a method that is this long once inlined");
    else if (context->resuming)
      flatten_resume(flattener, context);
    else
      flatten_statement(flattener, context);
  }
}

// ---- The way out

// A new object that is returned becomes the client's other object.
static bool hand_over(Flattener *flattener, const Entity *object) {
  const Side side = flattener->routine->side;
  if (flattener->scenario->passes_other ||
      object->class != flattener->model->problem->interface->classes[side])
    return false;
  const Entity *other = model_entity(flattener->model, side, object->class, HOLDER_OTHER, 0);
  FOR_EACH (const Field, field, object->class->fields) {
    if (type_is_object(field->type))
      return false;
    flatten_copy(flattener, model_root(flattener->model, other, field),
                 term_of(flatten_object_field(flattener, object, field)));
  }
  return true;
}

// The objects that an object holds are known by name, so every call must leave them in place.
static bool keeps_its_objects(Flattener *flattener, const Context *context) {
  g_autoptr(GArray) lasting = context_lasting_bindings(context);
  Model *model = flattener->model;
  const Side side = flattener->routine->side;
  if (!model->held)
    model->held = g_array_new(false, false, sizeof(StaticBinding));
  if (!model->constructed[side] && flattener->routine->method->is_constructor) {
    model->constructed[side] = true;
    g_array_append_vals(model->held, lasting->data, lasting->len);
  }
  g_autoptr(Context) expected = flatten_lasting_context(model, side);
  return bindings_equal(lasting, expected->bindings) &&
         !(model->problem->interface->passes_objects && lasting->len);
}

void flatten_leave(Flattener *flattener, const Context *context, Instruction exit) {
  const bool failed_to_build =
      exit.kind == INSTRUCTION_THROW && flattener->routine->method->is_constructor;
  if (failed_to_build || keeps_its_objects(flattener, context))
    flatten_exit(flattener, exit);
  else
    flatten_stop(flattener, INSTRUCTION_UNMODELLED,
                 "a field whose object is not fixed by the constructor");
}

// The fields of all objects that a constructor creates are roots. Those of the objects that the
// receiver does not hold in the end are cleared, so that the roots reach only what it reaches.
static void clear_abandoned_objects(Flattener *flattener, const Context *context) {
  Model *model = flattener->model;
  const Side side = flattener->routine->side;
  g_autoptr(GPtrArray) held = g_ptr_array_new();
  g_ptr_array_add(held, model_entity(model, side, model->problem->interface->classes[side],
                                     HOLDER_RECEIVER, 0));
  FOR_EACH (const Entity, owner, held)
    FOR_EACH_VALUE (const StaticBinding, binding, context->bindings)
      if (binding->owner == owner && !g_ptr_array_find(held, binding->entity, NULL))
        g_ptr_array_add(held, binding->entity);
  FOR_EACH (Slot, slot, model->slots)
    if (slot->kind == SLOT_ROOT && slot->side == side && slot->entity->holder == HOLDER_RECEIVER &&
        !g_ptr_array_find(held, slot->entity, NULL))
      flatten_copy(flattener, slot, (FlatOperand){0});
}

static void return_to_client(Flattener *flattener, Context *context, FlatOperand value,
                             const Entity *object) {
  Instruction exit = {.kind = INSTRUCTION_RETURN};
  if (flattener->routine->method->is_constructor)
    clear_abandoned_objects(flattener, context);
  if (flattener->result) {
    flatten_copy(flattener, flattener->result, value);
    exit.has_value = true;
    exit.left = term_of(flattener->result);
    exit.sort = flattener->result->sort;
  }
  if (object && object->holder != NO_INDEX && object->serial == 0) {
    exit.returned = object->holder == HOLDER_RECEIVER ? RETURNED_RECEIVER : RETURNED_ARGUMENT;
  } else if (object && object->holder == NO_INDEX && hand_over(flattener, object)) {
    exit.returned = RETURNED_NEW;
  } else if (object) {
    flatten_stop(flattener, INSTRUCTION_UNMODELLED, "returning this object");
    return;
  }
  flatten_leave(flattener, context, exit);
}

static void return_argument(Flattener *flattener, G_GNUC_UNUSED Context *context, FlatOperand value,
                            G_GNUC_UNUSED const Entity *object) {
  flatten_copy(flattener, flattener->result, value);
  flattener->cursor->next = flattener->after_result;
}

// ---- The way in

Context *flatten_lasting_context(const Model *model, Side side) {
  Context *context = context_new(NULL);
  if (model->held)
    FOR_EACH_VALUE (const StaticBinding, binding, model->held)
      if (binding->entity->side == side)
        context_bind(context, *binding);
  return context;
}

// The slots that the client fills for the parameters of a method, all of them plain values or
// nodes. Arguments are numbered within their sort, so both sides agree on them.
static void add_parameters(Flattener *flattener, const Function *method) {
  size_t numbers[SORT_COUNT_OF_SORTS] = {0};
  for (size_t i = 1; i <= method->parameter_count; i++) {
    const Local *local = &method->locals[i];
    const Sort sort = sort_of(flattener->model, local->type, local);
    if (!type_is_object(local->type))
      g_ptr_array_add(flattener->routine->parameters,
                      sort == SORT_NODE
                          ? model_add_local(flattener->model, flattener->routine, sort, local->name)
                          : model_argument(flattener->model, sort, numbers[sort]++));
  }
}

static void pass_parameters(Flattener *flattener, Context *context, Entity *object) {
  const Function *method = context_top(context)->method;
  guint passed = 0;
  for (size_t i = 1; i <= method->parameter_count; i++)
    if (type_is_object(method->locals[i].type))
      context_bind(context, (StaticBinding){method, i, object, 0});
    else
      flatten_copy(flattener, flatten_local(flattener, method, i),
                   term_of(flattener->routine->parameters->pdata[passed++]));
}

// Computes the arguments of Sub's constructor from those of Super's. A `?` is any value.
static void map_arguments(Flattener *flattener, const Operation *pair) {
  const Function *constructor = pair->method[SIDE_SUB];
  for (size_t i = 0; i < constructor->parameter_count; i++) {
    flattener->result = flatten_local(flattener, constructor, i + 1);
    if (!pair->constructor->arguments[i]) {
      flatten_emit(flattener,
                   (Instruction){.kind = INSTRUCTION_CHOOSE, .target = flattener->result});
      continue;
    }
    g_autoptr(Context) context = context_new(NULL);
    context_push(context, pair->constructor->arguments[i], NO_INDEX);
    pass_parameters(flattener, context, NULL);
    flattener->after_result = flatten_placeholder(flattener);
    run(flattener, context, return_argument);
    flattener->cursor = flattener->after_result;
  }
  flattener->result = NULL;
}

static const char *unmodelled_signature(const Operation *operation) {
  size_t objects = 0;
  for (size_t i = 0; i < operation->arity; i++) {
    const ParameterRole kind = operation->parameters[i];
    objects += kind == PARAMETER_OBJECT;
    if (kind == PARAMETER_FOREIGN)
      return "a parameter that is an object of another class";
  }
  for (Side side = SIDE_SUPER; operation->constructor && side <= SIDE_SUB; side++)
    for (size_t i = 1; i <= operation->method[side]->parameter_count; i++) {
      const TypeKind kind = operation->method[side]->locals[i].type.kind;
      if (kind == TYPE_REFERENCE)
        return "a constructor that takes an object or a node";
    }
  return objects > 1 ? "a method with two object parameters" : NULL;
}

static void expect_result(Flattener *flattener, const Function *method) {
  if (method->result.kind != TYPE_VOID && !type_is_object(method->result))
    flattener->result =
        model_add_local(flattener->model, flattener->routine,
                        sort_of(flattener->model, method->result, method), "result");
}

Routine *flatten_scenario(Model *model, const CallCase *scenario, Side side) {
  const Operation *operation = scenario->operation;
  const Function *method = operation->method[side];
  const Record *class = model->problem->interface->classes[side];
  Flattener flattener = flattener_start(model, side, method);
  flattener.scenario = scenario;
  Entity *receiver = model_entity(model, side, class, HOLDER_RECEIVER, 0);
  const char *unmodelled = unmodelled_signature(operation);
  if (unmodelled) {
    flatten_stop(&flattener, INSTRUCTION_UNMODELLED, unmodelled);
    return flattener_finish(&flattener);
  }

  g_autoptr(Context) context =
      operation->constructor ? context_new(NULL) : flatten_lasting_context(model, side);
  context_push(context, method, NO_INDEX);
  context_bind(context, (StaticBinding){method, 0, receiver, 0});
  if (operation->constructor && side == SIDE_SUB) {
    add_parameters(&flattener, operation->method[SIDE_SUPER]);
    map_arguments(&flattener, operation);
  } else {
    add_parameters(&flattener, method);
    pass_parameters(&flattener, context,
                    scenario->passes_other ? model_entity(model, side, class, HOLDER_OTHER, 0)
                                           : receiver);
    expect_result(&flattener, method);
  }
  run(&flattener, context, return_to_client);
  return flattener_finish(&flattener);
}

// ---- Relations

static void return_truth(Flattener *flattener, G_GNUC_UNUSED Context *context, FlatOperand value,
                         G_GNUC_UNUSED const Entity *object) {
  Instruction *broken =
      flatten_branch(flattener, SORT_FLAG, value, OPERATOR_NOT_EQUAL, (FlatOperand){0});
  flatten_exit(flattener, (Instruction){.kind = INSTRUCTION_RETURN});
  flattener->cursor = broken;
  flatten_stop(flattener, INSTRUCTION_FAULT, "a %relation may not hold");
}

static bool is_foreign_pointer(const Routine *routine, FlatOperand term) {
  return term.slot && term.slot->sort == SORT_NODE && term.slot->side != routine->side;
}

// A relation runs as code of one side. It may change nothing, and may only test the pointers of the
// other side for null.
static bool oversteps(const Routine *routine, const Instruction *instruction) {
  if (instruction->kind == INSTRUCTION_BRANCH &&
      !(instruction->left.slot && instruction->right.slot))
    return false;
  return is_foreign_pointer(routine, instruction->left) ||
         is_foreign_pointer(routine, instruction->right) ||
         instruction->kind == INSTRUCTION_STORE || instruction->kind == INSTRUCTION_FREE ||
         instruction->kind == INSTRUCTION_NEW ||
         (instruction->target && instruction->target->kind == SLOT_ROOT);
}

static Routine *flatten_relation_on(Model *model, const Relation *relation, Side side,
                                    bool *whole) {
  Flattener flattener = flattener_start(model, side, relation->holds);
  g_autoptr(Context) context = context_new(NULL);
  if (model->held)
    FOR_EACH_VALUE (const StaticBinding, binding, model->held)
      context_bind(context, *binding);
  context_push(context, relation->holds, NO_INDEX);
  for (Side of = SIDE_SUPER; of <= SIDE_SUB; of++) {
    Entity *object =
        model_entity(model, of, model->problem->interface->classes[of], HOLDER_RECEIVER, 0);
    context_bind(context, (StaticBinding){relation->holds, 1 + (size_t)of, object, 0});
  }
  run(&flattener, context, return_truth);
  Routine *routine = flattener_finish(&flattener);
  simplify_routine(routine);
  *whole = true;
  FOR_EACH (Instruction, instruction, routine->instructions)
    if (oversteps(routine, instruction)) {
      flow_give_up(instruction, "a %relation that follows the pointers of both sides");
      *whole = false;
    }
  return routine;
}

Routine *flatten_relation(Model *model, const Relation *relation) {
  bool whole = false;
  const guint columns = model->columns->len;
  Routine *routine = flatten_relation_on(model, relation, SIDE_SUPER, &whole);
  if (whole)
    return routine;
  g_ptr_array_remove(model->routines, routine);
  g_ptr_array_set_size(model->columns, (gint)columns);
  return flatten_relation_on(model, relation, SIDE_SUB, &whole);
}
