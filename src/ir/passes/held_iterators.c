// The prover needs the objects that last from call to call to be the same ones all the time
// (scalarize.h), but the client's iterator comes and goes. So for each class of iterator the client
// gets a field that always holds one, and a flag that says whether that is open. A closed one is a
// dummy, which holds objects as a real one is likely to, and which nothing ever uses.
#include "ir/passes/objects.h"

#include "base/each.h"
#include "ir/passes/representation.h"
#include "ir/passes/rewrite.h"

enum { MAX_DEPTH = 3 };

typedef struct IteratorSlot {
  size_t class;
  const Field *object;
  const Field *is_open;
} IteratorSlot;

typedef struct IteratorKeeper {
  const ClassFlow *flow;
  size_t client;        // the number of its class
  const Field *held;    // its field for the iterator
  GArray *slots;        // IteratorSlot; a class comes before those that it extends
  GHashTable *lookers;  // see find_lookers
  GHashTable *meddlers; // see find_meddlers
} IteratorKeeper;

// The one class of the objects in a field, or MAX_MEMBERS.
static size_t class_in(const ClassFlow *flow, size_t owner, size_t slot) {
  const FlowClass *class = class_flow_class(flow, owner);
  const size_t held = class_set_next(class->fields[slot], FIRST_CLASS);
  return class->is_read[slot] && held < MAX_MEMBERS &&
                 class_set_next(class->fields[slot], held + 1) == MAX_MEMBERS &&
                 class_representation(flow, held) == AS_OBJECT
             ? held
             : MAX_MEMBERS;
}

// Extends the path, which has come to `from`, until it leads to an object of the class.
static bool find_path(const IteratorKeeper *keeper, size_t from, size_t class, Path *path) {
  if (from == class || from == MAX_MEMBERS || path->length == MAX_DEPTH)
    return from == class;
  FOR_EACH (const Field, field, class_flow_class(keeper->flow, from)->declared) {
    path->fields[path->length++] = field;
    if (field != keeper->held &&
        find_path(keeper, class_in(keeper->flow, from, field_index), class, path))
      return true;
    path->length--;
  }
  return false;
}

static Operand follow_path(Builder *builder, Operand client, const Path *path) {
  Operand object = client;
  for (size_t i = 0; i < path->length; i++) {
    build_guard(builder, object, OPERATOR_NOT_EQUAL, operand_zero_like(object),
                "a field whose object is not fixed by the constructor");
    object = build_load(builder, object, path->fields[i]);
  }
  return object;
}

// An iterator and a node may inherit the same field, and Field.leads_back means more in a node.
static bool is_in_some_node(const ClassFlow *flow, const Field *field) {
  for (size_t number = FIRST_CLASS; number < flow->classes->len; number++)
    if (g_ptr_array_find(class_flow_class(flow, number)->declared, field, NULL) &&
        class_representation(flow, number) == AS_NODE)
      return true;
  return false;
}

static Operand write_dummy(const IteratorKeeper *keeper, Builder *builder, Operand client,
                           size_t class, int depth) {
  const Record *record = class_flow_class(keeper->flow, class)->record;
  const Operand dummy = build_new(builder, keeper->held->type, STORAGE_COLLECTED, 0);
  graph_last(builder->graph)->record = record;
  FOR_EACH (Field, field, record->fields) {
    const size_t held = class_in(keeper->flow, class, field_index);
    Path path = {0};
    if (held == MAX_MEMBERS || depth == MAX_DEPTH)
      continue;
    field->leads_back |=
        find_path(keeper, keeper->client, held, &path) && !is_in_some_node(keeper->flow, field);
    build_store(builder, dummy, field,
                path.length > 0 ? follow_path(builder, client, &path)
                                : write_dummy(keeper, builder, client, held, depth + 1));
  }
  return dummy;
}

static void write_dummies(const IteratorKeeper *keeper, Builder *builder, Operand client) {
  FOR_EACH_VALUE (const IteratorSlot, slot, keeper->slots) {
    build_store(builder, client, slot->object,
                write_dummy(keeper, builder, client, slot->class, 0));
    build_store(builder, client, slot->is_open, operand_bool(false));
  }
}

// Turns an iterator into a dummy. Nothing else holds it, or scalarize_objects would refuse the call
// that has left it so. Were it only replaced, a proof would carry it along to the end of this call.
static void write_clearing(const IteratorKeeper *keeper, Builder *builder, Operand iterator,
                           size_t class, int depth) {
  build_guard(builder, iterator, OPERATOR_NOT_EQUAL, operand_zero_like(iterator), "this iterator");
  FOR_EACH (const Field, field, class_flow_class(keeper->flow, class)->declared) {
    const size_t held = class_in(keeper->flow, class, field_index);
    if (!field) // a stand-in lacks it
      continue;
    if (held == MAX_MEMBERS || depth == MAX_DEPTH)
      build_store(builder, iterator, field, operand_constant(field->type, 0));
    else if (!find_path(keeper, keeper->client, held, &(Path){0}))
      write_clearing(keeper, builder, build_load(builder, iterator, field), held, depth + 1);
  }
}

static void write_closing(const IteratorKeeper *keeper, Builder *builder, Operand client) {
  FOR_EACH_VALUE (const IteratorSlot, slot, keeper->slots) {
    write_clearing(keeper, builder, build_load(builder, client, slot->object), slot->class, 0);
    build_store(builder, client, slot->is_open, operand_bool(false));
  }
}

static void write_opening(Rewriter *rewriter, const Statement *store) {
  const IteratorKeeper *keeper = rewriter->context;
  Builder *builder = &rewriter->builder;
  FOR_EACH_VALUE (const IteratorSlot, slot, keeper->slots) {
    const JumpTarget otherwise = graph_mark(builder->graph);
    build_class_branch(builder, store->right, class_flow_class(keeper->flow, slot->class)->record,
                       otherwise);
    build_store(builder, store->left, slot->object, store->right);
    build_store(builder, store->left, slot->is_open, operand_bool(true));
    build_jump(builder, rewriter_target(rewriter, store->next));
    graph_place(builder->graph, otherwise);
  }
  build_guard(builder, store->right, OPERATOR_EQUAL, operand_zero_like(store->right),
              "this iterator");
}

static void write_lookup(Rewriter *rewriter, const Statement *load) {
  const IteratorKeeper *keeper = rewriter->context;
  Builder *builder = &rewriter->builder;
  const Operand target = operand_local(builder->function, load->target);
  FOR_EACH_VALUE (const IteratorSlot, slot, keeper->slots) {
    const JumpTarget otherwise = graph_mark(builder->graph);
    build_branch(builder, build_load(builder, load->left, slot->is_open), OPERATOR_EQUAL,
                 operand_bool(true), otherwise);
    build_copy(builder, target, build_load(builder, load->left, slot->object));
    build_jump(builder, rewriter_target(rewriter, load->next));
    graph_place(builder->graph, otherwise);
  }
  build_copy(builder, target, operand_zero_like(target));
}

// ---- Calls that only look

// Whether the instance may write to an object of these classes.
static bool may_write(ClassFlow *flow, FlowInstance *start, ClassSet classes) {
  g_autoptr(GPtrArray) instances = g_ptr_array_new();
  g_ptr_array_add(instances, start);
  FOR_EACH (const FlowInstance, instance, instances)
    FOR_EACH_STATEMENT (const Statement, at, instance->function) {
      if (!instance->is_reached[at - instance->function->statements] || class_flow_obstacle(at))
        continue;
      const bool is_static = at->kind == STATEMENT_CALL && !at->callee->owner;
      const ClassSet bases =
          is_static ? class_set_of(FIRST_CLASS) : class_flow_of(instance, at->left);
      FOR_EACH_CLASS (base, bases) {
        FlowInstance *callee =
            at->kind == STATEMENT_CALL ? class_flow_callee(flow, instance, at, base) : NULL;
        if (callee && !g_ptr_array_find(instances, callee, NULL))
          g_ptr_array_add(instances, callee);
        if (at->kind == STATEMENT_STORE && class_set_has(classes, base))
          return true;
      }
    }
  return false;
}

static bool may_change(ClassFlow *flow, const Function *driver) {
  const GPtrArray *versions = g_hash_table_lookup(flow->versions, driver);
  const size_t client = class_flow_number(flow, driver->owner);
  return may_write(flow, versions->pdata[0],
                   class_flow_lasting(flow, class_flow_class(flow, client)->fields[0]));
}

// It neither uses the iterator nor gives the client an object.
static bool only_looks(ClassFlow *flow, const Function *driver) {
  FOR_EACH_STATEMENT (const Statement, at, driver)
    if (at->field == driver->owner->fields->pdata[1] ||
        (at->kind == STATEMENT_STORE && at->field->record == driver->owner))
      return false;
  return !may_change(flow, driver);
}

// A call that changes nothing on either side, and does not use the iterator, leaves a state that
// the client has been in. So a proof may as well close the iterator first, and has fewer cases.
static GHashTable *find_lookers(ClassFlow *flow, const Interface *interface) {
  GHashTable *drivers = g_hash_table_new(NULL, NULL);
  FOR_EACH (const Operation, operation, interface->methods)
    if (only_looks(flow, operation->method[SIDE_SUPER]) &&
        only_looks(flow, operation->method[SIDE_SUB]))
      for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
        g_hash_table_add(drivers, (gpointer)operation->method[side]);
  return drivers;
}

// The client closes its iterator before a call that may store anywhere, if only in a list that it
// returns. Where that changes nothing that lasts in the reference, a real client may go on with the
// iterator. So if the replacement does change something, the proof leaves it open.
static GHashTable *find_meddlers(ClassFlow *flow, const Interface *interface) {
  GHashTable *drivers = g_hash_table_new(NULL, NULL);
  FOR_EACH (const Operation, operation, interface->methods)
    if (!may_change(flow, operation->method[SIDE_SUPER]) &&
        may_change(flow, operation->method[SIDE_SUB]))
      for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
        g_hash_table_add(drivers, (gpointer)operation->method[side]);
  return drivers;
}

// ---- The pass

// A new client's object gets its dummies once its own object is complete.
static void rewrite(Rewriter *rewriter, const Statement *at) {
  const IteratorKeeper *keeper = rewriter->context;
  Builder *builder = &rewriter->builder;
  const Function *driver = builder->function;
  for (size_t i = 0; rewriter->index == 0 && i <= driver->parameter_count; i++)
    if (g_hash_table_contains(keeper->lookers, driver) &&
        driver->locals[i].type.kind == TYPE_REFERENCE)
      write_closing(keeper, builder, operand_local(driver, i));
  if (at->field == keeper->held && at->kind == STATEMENT_LOAD) {
    write_lookup(rewriter, at);
  } else if (at->field == keeper->held) {
    const bool opens = at->right.local != NO_INDEX;
    if (opens || !g_hash_table_contains(keeper->meddlers, driver))
      write_closing(keeper, builder, at->left);
    if (opens)
      write_opening(rewriter, at);
  } else {
    if (driver->is_constructor && at->kind == STATEMENT_RETURN)
      write_dummies(keeper, builder, operand_local(driver, 0));
    rewriter_keep(rewriter, at);
    if (!driver->is_constructor && at->kind == STATEMENT_STORE && at->field->slot == 0 &&
        at->field->record == driver->owner)
      write_dummies(keeper, builder, at->left);
  }
}

static void add_slots(Program *program, Record *client, IteratorKeeper *keeper) {
  const ClassFlow *flow = keeper->flow;
  const ClassSet classes = class_flow_class(flow, keeper->client)->fields[keeper->held->slot];
  FOR_EACH_CLASS (number, classes) {
    const Record *record = class_flow_class(flow, number)->record;
    const char *name = keeper->slots->len == 0 ? keeper->held->name
                                               : program_name(program, "%s%u", keeper->held->name,
                                                              keeper->slots->len + 1);
    IteratorSlot slot = {
        number, program_add_field(program, client, name, keeper->held->type, client->location),
        NULL};
    slot.is_open = program_add_field(program, client, program_name(program, "%s is open", name),
                                     operand_bool(true).type, client->location);
    guint at = 0;
    while (
        at < keeper->slots->len &&
        !class_extends(
            record,
            class_flow_class(flow, g_array_index(keeper->slots, IteratorSlot, at).class)->record))
      at++;
    g_array_insert_val(keeper->slots, at, slot);
  }
}

// A node needs no place of its own. Nor may it be cleared, since nothing checks who else holds it.
static bool are_iterators_objects(ClassFlow *flow, const Record *client) {
  const ClassSet classes = class_flow_class(flow, class_flow_number(flow, client))->fields[1];
  FOR_EACH_CLASS (number, classes)
    if (class_representation(flow, number) != AS_OBJECT)
      return false;
  return true;
}

// The client's fields are its object, and then its iterator if it has one (ir/object_client.h).
void keep_iterators_in_place(Program *program, SubtypeClaim *claim) {
  const Interface *interface = claim->interface;
  if (interface->classes[SIDE_SUPER]->fields->len < 2)
    return;
  g_autoptr(ClassFlow) flow = class_flow_new(interface);
  if (!are_iterators_objects(flow, interface->classes[SIDE_SUPER]) ||
      !are_iterators_objects(flow, interface->classes[SIDE_SUB]))
    return;
  g_autoptr(GHashTable) lookers = find_lookers(flow, interface);
  g_autoptr(GHashTable) meddlers = find_meddlers(flow, interface);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    Record *client = (Record *)interface->classes[side];
    g_autoptr(GArray) slots = g_array_new(false, false, sizeof(IteratorSlot));
    IteratorKeeper keeper = {
        flow, class_flow_number(flow, client), client->fields->pdata[1], slots, lookers, meddlers};
    add_slots(program, client, &keeper);
    FOR_EACH (Function, driver, program->functions)
      if (driver->owner == client)
        function_rewrite(driver, rewrite, &keeper);
  }
}
