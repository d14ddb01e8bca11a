// The statements of a body. Whatever concerns objects and exceptions is done now, in the bindings;
// whatever concerns nodes and plain values stays.
#include "base/each.h"
#include "ir/passes/scalarizer.h"

enum {
  MAX_ALIKE = 8, // objects of one record that are in use at once
  MAX_STATEMENTS = 8000,
};

StaticObject *static_object_new(const Record *record, Storage storage, Side side, Holder holder) {
  StaticObject *object = g_malloc0(sizeof *object + record->fields->len * sizeof(StaticObject *));
  object->record = record;
  object->storage = storage;
  object->side = side;
  object->holder = holder;
  object->name = holder == HOLDER_OTHER ? "other." : "";
  return object;
}

Operand scalarizer_field(Scalarizer *scalarizer, const StaticObject *object, const Field *field) {
  Function *function = scalarizer->builder.function;
  size_t *locals = g_hash_table_lookup(scalarizer->fields, object);
  if (!locals) {
    locals = g_new(size_t, object->record->fields->len);
    for (size_t slot = 0; slot < object->record->fields->len; slot++)
      locals[slot] = NO_INDEX;
    g_hash_table_insert(scalarizer->fields, (gpointer)object, locals);
  }
  if (locals[field->slot] == NO_INDEX) {
    const size_t local = locals[field->slot] =
        function_add_local(function, field->name, field->type);
    if (object->holder != HOLDER_NONE)
      function->locals[local] = (Local){field->name, field->type, object, field};
  }
  return operand_local(function, locals[field->slot]);
}

StaticValue scalarizer_value(const StaticBindings *bindings, Operand operand) {
  return operand.local == NO_INDEX ? (StaticValue){.number = operand.constant}
                                   : bindings_get(bindings, NULL, operand.local);
}

// ---- Forgetting. What can no longer be read must not tell two states apart: an object that is
// made and dropped in each round of a loop then leaves no trace at its head.

void scalarizer_lose(Scalarizer *scalarizer, const StaticBindings *bindings,
                     const StaticObject *object) {
  if (object->storage != STORAGE_MALLOC || bindings_lifetime(bindings, object) != LIFETIME_ALIVE)
    return;
  build_copy(&scalarizer->builder, scalarizer->has_lost, operand_bool(true));
  scalarizer->lost = object->record;
  scalarizer->lost_at = scalarizer->builder.location;
}

void scalarizer_collect(Scalarizer *scalarizer, StaticBindings *bindings, GPtrArray *roots) {
  g_ptr_array_extend(roots, scalarizer->loaded, NULL, NULL);
  bindings_reach(bindings, roots);
  FOR_EACH (const StaticObject, object, scalarizer->temporaries)
    if (!g_ptr_array_find(roots, object, NULL)) {
      scalarizer_lose(scalarizer, bindings, object);
      bindings_set_lifetime(bindings, object, LIFETIME_ABSENT);
    }
}

static void go_to(Scalarizer *scalarizer, const StaticBindings *before, size_t statement) {
  g_autoptr(GArray) bindings = g_array_new(false, false, sizeof(StaticBinding));
  g_autoptr(GPtrArray) roots = g_ptr_array_new();
  FOR_EACH_VALUE (const StaticBinding, binding, before) {
    if (!binding->owner && !liveness_is_live(scalarizer->liveness, statement, binding->key))
      continue;
    g_array_append_vals(bindings, binding, 1);
    if (!binding->owner && binding->value.object)
      g_ptr_array_add(roots, (gpointer)binding->value.object);
  }
  scalarizer_collect(scalarizer, bindings, roots);
  build_jump(&scalarizer->builder, worklist_target(scalarizer->worklist, statement, bindings));
}

// ---- Statements on objects. Each of the functions that returns a bool says whether it leads on.

static bool fail(Scalarizer *scalarizer, Fault fault) {
  build_fault(&scalarizer->builder, fault);
  return false;
}

static bool give_up(Scalarizer *scalarizer, const char *construct) {
  build_unsupported(&scalarizer->builder, construct);
  return false;
}

static bool use(Scalarizer *scalarizer, const StaticBindings *bindings,
                const StaticObject *object) {
  if (!object)
    return fail(scalarizer, FAULT_NULL);
  return bindings_lifetime(bindings, object) == LIFETIME_ALIVE ||
         fail(scalarizer, FAULT_USE_AFTER_FREE);
}

static bool access_field(Scalarizer *scalarizer, StaticBindings *bindings,
                         const Statement *statement) {
  Builder *builder = &scalarizer->builder;
  const Field *field = statement->field;
  const StaticObject *object = scalarizer_value(bindings, statement->left).object;
  const bool loads = statement->kind == STATEMENT_LOAD;
  if (!use(scalarizer, bindings, object))
    return false;
  if (!class_extends(object->record, field->record))
    return give_up(scalarizer, "a field of another class");
  if (type_is_static(field->type) && loads)
    bindings_set(bindings, NULL, statement->target, bindings_get(bindings, object, field->slot));
  else if (type_is_static(field->type))
    bindings_set(bindings, object, field->slot, scalarizer_value(bindings, statement->right));
  else if (loads)
    build_copy(builder, operand_local(builder->function, statement->target),
               scalarizer_field(scalarizer, object, field));
  else
    build_copy(builder, scalarizer_field(scalarizer, object, field), statement->right);
  return true;
}

// A temporary that is absent is one to which nothing points, so its locals can serve again.
static const StaticObject *unused_temporary(Scalarizer *scalarizer, const StaticBindings *bindings,
                                            const Statement *creation) {
  size_t alike = 0;
  FOR_EACH (const StaticObject, object, scalarizer->temporaries) {
    if (object->record != creation->record || object->storage != creation->storage)
      continue;
    if (bindings_lifetime(bindings, object) == LIFETIME_ABSENT)
      return object;
    alike++;
  }
  if (alike == MAX_ALIKE)
    return NULL;
  StaticObject *object =
      static_object_new(creation->record, creation->storage, scalarizer->side, HOLDER_NONE);
  g_ptr_array_add(scalarizer->temporaries, object);
  return object;
}

static bool create(Scalarizer *scalarizer, StaticBindings *bindings, const Statement *creation) {
  const StaticObject *object = unused_temporary(scalarizer, bindings, creation);
  if (!object)
    return give_up(scalarizer, "objects that are created in a loop, and kept");
  FOR_EACH (const Field, field, object->record->fields)
    if (!type_is_static(field->type))
      build_copy(&scalarizer->builder, scalarizer_field(scalarizer, object, field),
                 operand_constant(field->type, 0));
  bindings_set_lifetime(bindings, object, LIFETIME_ALIVE);
  bindings_set(bindings, NULL, creation->target, (StaticValue){.object = object});
  return true;
}

static bool release(Scalarizer *scalarizer, StaticBindings *bindings, const Statement *statement) {
  const StaticObject *object = scalarizer_value(bindings, statement->left).object;
  if (!object)
    return true;
  if ((object->storage == STORAGE_STACK) != (statement->storage == STORAGE_STACK))
    return fail(scalarizer, FAULT_BAD_FREE);
  if (bindings_lifetime(bindings, object) == LIFETIME_FREED)
    return fail(scalarizer, FAULT_DOUBLE_FREE);
  bindings_set_lifetime(bindings, object, LIFETIME_FREED);
  return true;
}

// The statement must have a static operand or target.
static bool evaluate(Scalarizer *scalarizer, StaticBindings *bindings, const Statement *statement) {
  switch (statement->kind) {
  case STATEMENT_COPY:
    bindings_set(bindings, NULL, statement->target, scalarizer_value(bindings, statement->left));
    return true;
  case STATEMENT_LOAD:
  case STATEMENT_STORE:
    return access_field(scalarizer, bindings, statement);
  case STATEMENT_NEW:
    return create(scalarizer, bindings, statement);
  case STATEMENT_FREE:
    return release(scalarizer, bindings, statement);
  case STATEMENT_LOCK: // with one thread a lock is always free
    return use(scalarizer, bindings, scalarizer_value(bindings, statement->left).object);
  default:
    return statement->kind == STATEMENT_UNLOCK || give_up(scalarizer, "this statement");
  }
}

// ---- Tests

static size_t branch_on(const Statement *branch, bool equal) {
  return equal == (branch->op == OPERATOR_EQUAL) ? branch->next : branch->otherwise;
}

static void branch(Scalarizer *scalarizer, const StaticBindings *bindings,
                   const Statement *statement) {
  if (type_is_static(statement->left.type)) {
    const StaticValue a = scalarizer_value(bindings, statement->left);
    const StaticValue b = scalarizer_value(bindings, statement->right);
    go_to(scalarizer, bindings, branch_on(statement, a.object == b.object && a.number == b.number));
    return;
  }
  Builder *builder = &scalarizer->builder;
  const JumpTarget otherwise = graph_mark(builder->graph);
  build_branch(builder, statement->left, statement->op, statement->right, otherwise);
  go_to(scalarizer, bindings, statement->next);
  graph_place(builder->graph, otherwise);
  go_to(scalarizer, bindings, statement->otherwise);
}

// A branch on the outcome is taken at once, so that no object is followed into another class's
// code.
static void test_class(Scalarizer *scalarizer, const StaticBindings *bindings,
                       const Statement *test) {
  Builder *builder = &scalarizer->builder;
  if (!type_is_static(test->left.type)) {
    build_unsupported(builder, "a test for the class of a node");
    return;
  }
  const StaticValue value = scalarizer_value(bindings, test->left);
  const bool holds = test->record
                         ? value.object && class_extends(value.object->record, test->record)
                         : exception_extends(scalarizer->program, value.number,
                                             scalarizer_value(bindings, test->right).number);
  build_copy(builder, operand_local(builder->function, test->target), operand_bool(holds));
  const Statement *next = &scalarizer->statements[test->next];
  const bool decides = next->kind == STATEMENT_BRANCH && next->left.local == test->target &&
                       next->right.local == NO_INDEX;
  go_to(scalarizer, bindings,
        decides ? branch_on(next, holds == next->right.constant) : test->next);
}

// ---- The body

static bool is_static(const Function *function, const Statement *statement) {
  return statement->kind == STATEMENT_COPY || statement->kind == STATEMENT_NEW
             ? type_is_static(function->locals[statement->target].type)
             : type_is_static(statement->left.type);
}

static bool keep(Scalarizer *scalarizer, const Statement *statement) {
  Statement *kept = build_statement(&scalarizer->builder, statement->kind);
  const JumpTarget next = kept->next;
  *kept = statement_copy(statement);
  kept->next = next;
  return !statement_ends(statement);
}

static void scalarize_statement(Scalarizer *scalarizer, StaticBindings *bindings,
                                const Statement *statement) {
  g_assert(statement->kind != STATEMENT_CALL && statement->handler == NO_INDEX);
  if (statement->kind == STATEMENT_BRANCH)
    branch(scalarizer, bindings, statement);
  else if (statement->kind == STATEMENT_IS_A)
    test_class(scalarizer, bindings, statement);
  else if (statement->kind == STATEMENT_RETURN || statement->kind == STATEMENT_THROW)
    scalarizer_leave(scalarizer, bindings, statement);
  else if (is_static(scalarizer->builder.function, statement)
               ? evaluate(scalarizer, bindings, statement)
               : keep(scalarizer, statement))
    go_to(scalarizer, bindings, statement->next);
}

void scalarizer_run(Scalarizer *scalarizer, StaticBindings *bindings) {
  go_to(scalarizer, bindings, 0);
  size_t at = 0;
  for (GArray *state; (state = worklist_next(scalarizer->worklist, &at)); g_array_unref(state)) {
    scalarizer->builder.location = scalarizer->statements[at].location;
    if (worklist_taken(scalarizer->worklist) > MAX_STATEMENTS)
      build_unsupported(&scalarizer->builder, "a method that is this long once inlined");
    else
      scalarize_statement(scalarizer, state, &scalarizer->statements[at]);
  }
}
