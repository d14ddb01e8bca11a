// Where objects pass between the client and a function: the way into a body, and the ways out.
#include "base/each.h"
#include "ir/passes/scalarize.h"
#include "ir/passes/scalarizer.h"

// One way for a body to end.
typedef struct SharedExit {
  Statement last;               // a return or a throw
  const StaticObject *returned; // one of the client's own, or NULL
  JumpTarget target;
} SharedExit;

static const StaticObject *client_object(const Scalarizer *scalarizer, Holder holder) {
  return claim_client_object(scalarizer->claim, scalarizer->side, holder);
}

static GPtrArray *array_of(const StaticObject *object) {
  GPtrArray *objects = g_ptr_array_new();
  g_ptr_array_add(objects, (gpointer)object);
  return objects;
}

// One of the client's objects and all that it holds between calls, in the order of bindings_reach.
static GPtrArray *layout_of(const Scalarizer *scalarizer, const StaticObject *own) {
  GPtrArray *layout = g_ptr_array_new();
  FOR_EACH (StaticObject, object, scalarizer->claim->objects)
    if (object->side == own->side && object->holder == own->holder)
      g_ptr_array_add(layout, object);
  return layout;
}

static Operand reference_to(const Scalarizer *scalarizer, const StaticObject *object) {
  g_assert(g_hash_table_contains(scalarizer->references, object));
  return operand_local(scalarizer->builder.function,
                       GPOINTER_TO_SIZE(g_hash_table_lookup(scalarizer->references, object)));
}

static void set_reference(Scalarizer *scalarizer, const StaticObject *object, size_t local) {
  g_hash_table_insert(scalarizer->references, (gpointer)object, GSIZE_TO_POINTER(local));
}

static bool constructs(const Scalarizer *scalarizer) {
  return scalarizer->operation && scalarizer->operation->constructor;
}

// ---- Keeping the objects in place

static size_t index_in(GPtrArray *objects, const StaticObject *object) {
  guint index = 0;
  return g_ptr_array_find(objects, object, &index) ? index : NO_INDEX;
}

// The first way in which a constructor returns decides what the receiver holds.
static void define_layout(Scalarizer *scalarizer, const StaticBindings *bindings) {
  g_autoptr(GPtrArray) actual = array_of(client_object(scalarizer, HOLDER_RECEIVER));
  g_autoptr(GPtrArray) layout = g_ptr_array_copy(actual, NULL, NULL);
  bindings_reach(bindings, actual);
  FOR_EACH (StaticObject, owner, layout)
    FOR_EACH (const Field, field, owner->record->fields) {
      const StaticObject *held =
          bindings_get(bindings, actual->pdata[owner_index], field->slot).object;
      if (held && index_in(actual, held) == layout->len) {
        StaticObject *added =
            static_object_new(held->record, held->storage, owner->side, owner->holder);
        added->name = program_name(scalarizer->program, "%s%s.", owner->name, field->name);
        g_ptr_array_add(scalarizer->claim->objects, added);
        g_ptr_array_add(layout, added);
      }
      owner->holds[field->slot] = held ? layout->pdata[index_in(actual, held)] : NULL;
    }
}

// Either object can be the receiver of the next call, so the other one holds the same.
static void mirror_layout(Scalarizer *scalarizer) {
  g_autoptr(GPtrArray) layout = layout_of(scalarizer, client_object(scalarizer, HOLDER_RECEIVER));
  g_autoptr(GPtrArray) mirror = array_of(client_object(scalarizer, HOLDER_OTHER));
  for (guint i = 1; i < layout->len; i++) {
    const StaticObject *twin = layout->pdata[i];
    StaticObject *added = static_object_new(twin->record, twin->storage, twin->side, HOLDER_OTHER);
    added->name = program_name(scalarizer->program, "%s%s", added->name, twin->name);
    added->twin = twin;
    g_ptr_array_add(scalarizer->claim->objects, added);
    g_ptr_array_add(mirror, added);
  }
  FOR_EACH (StaticObject, object, mirror)
    FOR_EACH (const Field, field, object->record->fields) {
      const StaticObject *held = object->twin->holds[field->slot];
      object->holds[field->slot] = held ? mirror->pdata[index_in(layout, held)] : NULL;
    }
}

// Whether the first leads to all the others without a ghost field. One that only a ghost holds
// would be lost to the program.
static bool are_all_held(const StaticBindings *bindings, const GPtrArray *objects) {
  g_autoptr(GPtrArray) held = array_of(objects->pdata[0]);
  FOR_EACH (const StaticObject, owner, held)
    FOR_EACH (const Field, field, owner->record->fields) {
      const StaticObject *object = bindings_get(bindings, owner, field->slot).object;
      if (object && !field->is_ghost && index_in(held, object) == NO_INDEX)
        g_ptr_array_add(held, (gpointer)object);
    }
  return held->len == objects->len;
}

// Which object at the end of a call goes on as which lasting one.
typedef struct Settlement {
  GPtrArray *actual;
  GPtrArray *lasting;
} Settlement;

// Whether `actual` and what it holds can last as the client's object `own`, and shares none of that
// with those that are settled already. Both graphs are listed breadth first, so they are isomorphic
// just if like positions match.
static bool settle(const Scalarizer *scalarizer, const StaticBindings *bindings,
                   const StaticObject *actual, const StaticObject *own, Settlement *settlement) {
  g_autoptr(GPtrArray) layout = layout_of(scalarizer, own);
  g_autoptr(GPtrArray) objects = array_of(actual);
  const bool moves = constructs(scalarizer) || scalarizer->claim->interface->passes_objects;
  bindings_reach(bindings, objects);
  if (objects->len != layout->len || !are_all_held(bindings, objects))
    return false;
  FOR_EACH (const StaticObject, object, objects) {
    const StaticObject *lasting = layout->pdata[object_index];
    if ((object != lasting && !moves && object->storage != STORAGE_COLLECTED) ||
        object->record != lasting->record || object->storage != lasting->storage ||
        object->storage == STORAGE_STACK || bindings_lifetime(bindings, object) != LIFETIME_ALIVE ||
        index_in(settlement->actual, object) != NO_INDEX)
      return false;
    FOR_EACH (const Field, field, object->record->fields)
      if (index_in(objects, bindings_get(bindings, object, field->slot).object) !=
          index_in(layout, lasting->holds[field->slot]))
        return false;
  }
  g_ptr_array_extend(settlement->actual, objects, NULL, NULL);
  g_ptr_array_extend(settlement->lasting, layout, NULL, NULL);
  return true;
}

static bool settle_given(Scalarizer *scalarizer, const StaticBindings *bindings,
                         Settlement *settlement) {
  bool *defined = &scalarizer->has_layout[scalarizer->side];
  if (constructs(scalarizer) && !*defined) {
    define_layout(scalarizer, bindings);
    if (scalarizer->claim->interface->passes_objects)
      mirror_layout(scalarizer);
  }
  *defined |= constructs(scalarizer);
  FOR_EACH (const StaticObject, own, scalarizer->given)
    if (!settle(scalarizer, bindings, own, own, settlement))
      return false;
  return true;
}

// No client can see which object a lasting one is, so it may take over the fields of another. Two
// may trade places, so all are read before any is written. One that nothing holds now is lost.
static void move_objects(Scalarizer *scalarizer, const StaticBindings *bindings,
                         const Settlement *settlement) {
  Builder *builder = &scalarizer->builder;
  g_autoptr(GArray) values = g_array_new(false, false, sizeof(Operand));
  g_autoptr(GArray) places = g_array_new(false, false, sizeof(Operand));
  FOR_EACH (const StaticObject, object, settlement->actual) {
    const StaticObject *lasting = settlement->lasting->pdata[object_index];
    FOR_EACH (const Field, field, object->record->fields) {
      if (object == lasting || type_is_static(field->type))
        continue;
      const Operand source = scalarizer_field(scalarizer, object, field);
      const Operand place = scalarizer_field(scalarizer, lasting, field);
      const Operand value =
          object->holder == HOLDER_NONE ? source : build_temporary(builder, field->type);
      if (object->holder != HOLDER_NONE)
        build_copy(builder, value, source);
      g_array_append_val(values, value);
      g_array_append_val(places, place);
    }
  }
  FOR_EACH_VALUE (const Operand, place, places)
    build_copy(builder, *place, g_array_index(values, Operand, place_index));
  FOR_EACH (const StaticObject, object, scalarizer->loaded)
    if (index_in(settlement->actual, object) == NO_INDEX)
      scalarizer_lose(scalarizer, bindings, object);
}

// ---- The ways out

static bool is_final(const Scalarizer *scalarizer, const Statement *last) {
  return last->kind == STATEMENT_THROW &&
         program_exception(scalarizer->program, last->left.constant)->is_final;
}

static bool drops_receiver(const Scalarizer *scalarizer, const Statement *last) {
  return constructs(scalarizer) ? last->kind == STATEMENT_THROW
                                : scalarizer->operation && scalarizer->operation->is_destructor;
}

// Each result goes to a local that all the returns share. The test of a %relation is written at
// each of its returns, where a constant decides it.
static void share_results(Scalarizer *scalarizer, Statement *last) {
  for (size_t i = 0; scalarizer->operation && i <= last->argument_count; i++) {
    Operand *value = i ? &last->arguments[i - 1] : &last->left;
    Operand *shared = &scalarizer->results[i];
    if (!operand_exists(*value) || type_is_static(value->type))
      continue;
    Function *function = scalarizer->builder.function;
    const Local declared =
        i ? function->further_results[i - 1] : (Local){.name = "result", .type = function->result};
    if (!operand_exists(*shared))
      *shared = operand_local(function, function_add_local(function, declared.name, declared.type));
    build_copy(&scalarizer->builder, *shared, *value);
    *value = *shared;
  }
}

static void jump_to_exit(Scalarizer *scalarizer, Statement last, const StaticObject *returned) {
  share_results(scalarizer, &last);
  FOR_EACH_VALUE (const SharedExit, exit, scalarizer->exits)
    if (scalarizer->operation && exit->last.kind == last.kind && exit->returned == returned &&
        exit->last.left.constant == last.left.constant) {
      g_free(last.arguments);
      build_jump(&scalarizer->builder, exit->target);
      return;
    }
  const SharedExit exit = {last, returned, graph_mark(scalarizer->builder.graph)};
  g_array_append_val(scalarizer->exits, exit);
  build_jump(&scalarizer->builder, exit.target);
}

// A new object that is returned becomes the client's other object.
static const StaticObject *hand_over(const Scalarizer *scalarizer, const StaticBindings *bindings,
                                     const StaticObject *object, Settlement *settlement) {
  if (index_in(scalarizer->given, object) != NO_INDEX)
    return object;
  if (object->holder != HOLDER_NONE || scalarizer->given->len > 1 ||
      !scalarizer->claim->interface->passes_objects)
    return NULL;
  const StaticObject *other = client_object(scalarizer, HOLDER_OTHER);
  return settle(scalarizer, bindings, object, other, settlement) ? other : NULL;
}

// Returns what stands in the way, or NULL. `*returned` becomes the object as the client knows it.
static const char *prepare_exit(Scalarizer *scalarizer, StaticBindings *bindings,
                                const Statement *last, const StaticObject **returned) {
  if (is_final(scalarizer, last))
    return NULL;
  if (last->kind == STATEMENT_RETURN && last->left.type.kind == TYPE_EXCEPTION)
    return "returning an exception";
  g_autoptr(GPtrArray) roots = array_of(*returned);
  scalarizer_collect(scalarizer, bindings, roots);
  g_autoptr(GPtrArray) actual = g_ptr_array_new();
  g_autoptr(GPtrArray) lasting = g_ptr_array_new();
  Settlement settlement = {actual, lasting};
  if (*returned && !(*returned = hand_over(scalarizer, bindings, *returned, &settlement)))
    return "returning this object";
  if (!drops_receiver(scalarizer, last)) {
    if (!settle_given(scalarizer, bindings, &settlement))
      return "a field whose object is not fixed by the constructor";
    move_objects(scalarizer, bindings, &settlement);
    return NULL;
  }
  if (*returned || scalarizer->given->len > 1)
    return "a destructor that takes or returns an object";
  FOR_EACH (const StaticObject, object, roots)
    scalarizer_lose(scalarizer, bindings, object);
  return NULL;
}

void scalarizer_leave(Scalarizer *scalarizer, StaticBindings *bindings,
                      const Statement *statement) {
  Statement last = statement_copy(statement);
  StaticValue value = {0};
  if (type_is_static(statement->left.type)) {
    value = scalarizer_value(bindings, statement->left);
    last.left = operand_constant(statement->left.type, value.number);
  }
  const char *obstacle = prepare_exit(scalarizer, bindings, &last, &value.object);
  if (!obstacle) {
    jump_to_exit(scalarizer, last, value.object);
    return;
  }
  g_free(last.arguments);
  build_unsupported(&scalarizer->builder, obstacle);
}

static size_t build_object(Builder *builder, const Record *record, Storage storage) {
  Operand object;
  Statement *creation = build_value(builder, STATEMENT_NEW, type_reference_to(record), &object);
  creation->record = record;
  creation->storage = storage;
  return object.local;
}

static void store_objects(Scalarizer *scalarizer, const SharedExit *exit) {
  Builder *builder = &scalarizer->builder;
  const bool has_built = constructs(scalarizer) && exit->last.kind == STATEMENT_RETURN;
  g_autoptr(GPtrArray) objects =
      has_built ? layout_of(scalarizer, client_object(scalarizer, HOLDER_RECEIVER))
                : g_ptr_array_copy(scalarizer->loaded, NULL, NULL);
  if (exit->returned && index_in(objects, exit->returned) == NO_INDEX)
    g_ptr_array_extend_and_steal(objects, layout_of(scalarizer, exit->returned));
  FOR_EACH (const StaticObject, object, objects)
    if (index_in(scalarizer->loaded, object) == NO_INDEX)
      set_reference(scalarizer, object, build_object(builder, object->record, object->storage));
  FOR_EACH (const StaticObject, object, objects) {
    const Operand reference = reference_to(scalarizer, object);
    FOR_EACH (const Field, field, object->record->fields)
      if (!type_is_static(field->type))
        build_store(builder, reference, field, scalarizer_field(scalarizer, object, field));
      else if ((has_built || index_in(scalarizer->loaded, object) == NO_INDEX) &&
               object->holds[field->slot])
        build_store(builder, reference, field,
                    reference_to(scalarizer, object->holds[field->slot]));
    if (drops_receiver(scalarizer, &exit->last) && object->storage == STORAGE_MALLOC)
      build_statement(builder, STATEMENT_FREE)->left = reference;
  }
}

static void write_loss(Scalarizer *scalarizer) {
  Builder *builder = &scalarizer->builder;
  const JumpTarget done = graph_mark(builder->graph);
  builder->location = scalarizer->lost_at;
  build_branch(builder, scalarizer->has_lost, OPERATOR_EQUAL, operand_bool(true), done);
  build_object(builder, scalarizer->lost, STORAGE_MALLOC);
  graph_place(builder->graph, done);
}

static void write_exit(Scalarizer *scalarizer, SharedExit *exit) {
  graph_place(scalarizer->builder.graph, exit->target);
  scalarizer->builder.location = exit->last.location;
  if (!is_final(scalarizer, &exit->last)) {
    store_objects(scalarizer, exit);
    if (scalarizer->lost)
      write_loss(scalarizer);
  }
  if (exit->returned)
    exit->last.left = reference_to(scalarizer, exit->returned);
  *build_statement(&scalarizer->builder, exit->last.kind) = exit->last;
}

// ---- The way in

// A constructor's receiver holds nothing yet.
static void load_objects(Scalarizer *scalarizer, StaticBindings *bindings) {
  Builder *builder = &scalarizer->builder;
  FOR_EACH (const StaticObject, object, scalarizer->loaded) {
    bindings_set_lifetime(bindings, object, LIFETIME_ALIVE);
    FOR_EACH (const Field, field, object->record->fields) {
      const StaticObject *held = constructs(scalarizer) ? NULL : object->holds[field->slot];
      bindings_set(bindings, object, field->slot, (StaticValue){.object = held});
      if (held && index_in(scalarizer->loaded, held) == NO_INDEX) {
        g_ptr_array_add(scalarizer->loaded, (gpointer)held);
        set_reference(scalarizer, held,
                      build_load(builder, reference_to(scalarizer, object), field).local);
      } else if (!type_is_static(field->type)) {
        const size_t local = scalarizer_field(scalarizer, object, field).local;
        Statement *load = build_statement(builder, STATEMENT_LOAD);
        load->target = local;
        load->left = reference_to(scalarizer, object);
        load->field = field;
      }
    }
  }
}

// The function is given two objects, which may be the same, in two of its locals.
static void write_body(Scalarizer *scalarizer, const size_t locals[2],
                       const StaticObject *const objects[2]) {
  g_autoptr(StateWorklist) worklist = scalarizer->worklist =
      worklist_new(scalarizer->builder.graph, sizeof(StaticBinding));
  g_autoptr(GHashTable) references = scalarizer->references = g_hash_table_new(NULL, NULL);
  g_autoptr(GArray) exits = scalarizer->exits = g_array_new(false, false, sizeof(SharedExit));
  g_autoptr(GPtrArray) given = scalarizer->given = array_of(objects[0]);
  if (objects[1] != objects[0])
    g_ptr_array_add(given, (gpointer)objects[1]);
  g_autoptr(GPtrArray) loaded = scalarizer->loaded = g_ptr_array_copy(given, NULL, NULL);
  g_autoptr(GArray) bindings = g_array_new(false, false, sizeof(StaticBinding));
  for (size_t i = 2; i-- > 0;) {
    bindings_set(bindings, NULL, locals[i], (StaticValue){.object = objects[i]});
    set_reference(scalarizer, objects[i], locals[i]);
  }
  scalarizer->builder.location = scalarizer->builder.function->location;
  load_objects(scalarizer, bindings);
  build_copy(&scalarizer->builder, scalarizer->has_lost, operand_bool(false));
  scalarizer_run(scalarizer, bindings);
  FOR_EACH_VALUE (SharedExit, exit, exits)
    write_exit(scalarizer, exit);
}

// Returns what is wrong with the signature, or NULL. `*parameter` is the object's, or else 0.
static const char *find_object_parameter(const Scalarizer *scalarizer, size_t *parameter) {
  const Function *function = scalarizer->builder.function;
  for (size_t i = 0; i < scalarizer->operation->arity; i++)
    if (scalarizer->operation->parameters[i] == PARAMETER_FOREIGN)
      return "a parameter that is an object of another class";
  for (size_t i = 1; i <= function->parameter_count; i++) {
    if (constructs(scalarizer) && type_is_pointer(function->locals[i].type))
      return "a constructor that takes an object or a node";
    if (!type_is_object(function->locals[i].type))
      continue;
    if (*parameter != 0)
      return "a method with two object parameters";
    *parameter = i;
  }
  return NULL;
}

static void write_operation(Scalarizer *scalarizer) {
  Builder *builder = &scalarizer->builder;
  size_t locals[2] = {0, 0};
  const char *obstacle = find_object_parameter(scalarizer, &locals[1]);
  if (obstacle) {
    build_unsupported(builder, obstacle);
    return;
  }
  const StaticObject *receiver = client_object(scalarizer, HOLDER_RECEIVER);
  const JumpTarget apart = graph_mark(builder->graph);
  if (locals[1] != 0)
    build_branch(builder, operand_local(builder->function, 0), OPERATOR_EQUAL,
                 operand_local(builder->function, locals[1]), apart);
  write_body(scalarizer, locals, (const StaticObject *[]){receiver, receiver});
  graph_place(builder->graph, apart);
  if (locals[1] != 0)
    write_body(scalarizer, locals,
               (const StaticObject *[]){receiver, client_object(scalarizer, HOLDER_OTHER)});
}

static void write_relation(Scalarizer *scalarizer) {
  write_body(
      scalarizer, (size_t[]){1, 2},
      (const StaticObject *[]){claim_client_object(scalarizer->claim, SIDE_SUPER, HOLDER_RECEIVER),
                               claim_client_object(scalarizer->claim, SIDE_SUB, HOLDER_RECEIVER)});
}

// ---- The pass

// `scalarizer` has what does not depend on the function.
static void scalarize_function(Scalarizer scalarizer, Function *function) {
  const size_t count = function->statement_count;
  g_autofree Statement *old = function->statements;
  g_autoptr(Liveness) liveness = liveness_new(function);
  g_autoptr(GHashTable) fields = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  g_autoptr(GPtrArray) temporaries = g_ptr_array_new_with_free_func(g_free);
  scalarizer.builder = builder_start(function);
  scalarizer.statements = old;
  scalarizer.liveness = liveness;
  scalarizer.fields = fields;
  scalarizer.temporaries = temporaries;
  scalarizer.has_lost = build_temporary(&scalarizer.builder, operand_bool(true).type);
  if (scalarizer.operation)
    write_operation(&scalarizer);
  else
    write_relation(&scalarizer);
  builder_finish(&scalarizer.builder);
  for (size_t i = 0; i < count; i++)
    g_free(old[i].arguments);
}

static void scalarize_operations(Scalarizer scalarizer, const GPtrArray *operations) {
  FOR_EACH (const Operation, operation, operations)
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
      scalarizer.operation = operation;
      scalarizer.side = side;
      if (operation->method[side])
        scalarize_function(scalarizer, (Function *)operation->method[side]);
    }
}

void scalarize_objects(Program *program, SubtypeClaim *claim) {
  const Interface *interface = claim->interface;
  for (size_t holder = 0; holder < (interface->passes_objects ? HOLDER_COUNT : 1); holder++)
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
      StaticObject *own =
          static_object_new(interface->classes[side], STORAGE_COLLECTED, side, holder);
      own->twin = holder == HOLDER_OTHER ? claim_client_object(claim, side, HOLDER_RECEIVER) : NULL;
      g_ptr_array_add(claim->objects, own);
    }
  bool has_layout[SIDE_COUNT] = {false, false};
  const Scalarizer scalarizer = {.program = program, .claim = claim, .has_layout = has_layout};
  scalarize_operations(scalarizer, interface->constructors);
  scalarize_operations(scalarizer, interface->methods);
  FOR_EACH_VALUE (const Relation, relation, claim->relations)
    scalarize_function(scalarizer, (Function *)relation->holds);
}
