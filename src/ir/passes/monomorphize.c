// Every new function is a method of the client's class, so that it can reach what were globals. Its
// old receiver is its first parameter.
#include "ir/passes/objects.h"

#include "base/each.h"
#include "ir/boxes.h"
#include "ir/builder.h"
#include "ir/passes/representation.h"
#include "ir/passes/simplify.h"

// The new function of a FlowInstance.
typedef struct Specialization {
  const FlowInstance *instance;
  Function *function;
  size_t *locals; // by the old local; NO_INDEX for one that needs none
} Specialization;

typedef struct Monomorphizer {
  Program *program;
  const Interface *interface;
  ClassFlow *flow;
  const Layouts *layouts;
  GPtrArray *functions;    // Specialization, in the order in which they are needed
  GHashTable *by_instance; // the same

  // Of the function at hand:
  const Specialization *current;
  Builder builder;
  JumpTarget *starts; // by statement
} Monomorphizer;

// ---- Functions and their locals

static void specialization_free(Specialization *specialization) {
  g_free(specialization->locals);
  g_free(specialization);
}

static const Specialization *specialize(Monomorphizer *pass, const FlowInstance *instance,
                                        const Record *client) {
  Specialization *known = g_hash_table_lookup(pass->by_instance, instance);
  if (known)
    return known;
  const Function *old = instance->function;
  Function *function = function_new(old->name, client, old->location);
  function->end = old->end;
  function->origin = old->origin;
  function->result =
      old->is_driver ? old->result : layouts_type(pass->layouts, old->result, instance->result);
  known = g_new(Specialization, 1);
  *known = (Specialization){instance, function, g_new(size_t, old->local_count)};
  for (size_t i = 0; i < old->local_count; i++) {
    const Type type = layouts_type(pass->layouts, old->locals[i].type, instance->locals[i]);
    known->locals[i] = i == 0 && old->is_driver ? 0
                       : type.kind == TYPE_VOID
                           ? NO_INDEX
                           : function_add_local(function, old->locals[i].name, type);
    if (i == old->parameter_count)
      function->parameter_count = function->local_count - 1;
  }
  g_ptr_array_add(pass->functions, known);
  g_hash_table_insert(pass->by_instance, (gpointer)instance, known);
  return known;
}

static ClassSet classes_of(const Monomorphizer *pass, Operand operand) {
  return class_flow_of(pass->current->instance, operand);
}

// Of TYPE_VOID for a reference that is always null, or of a global.
static Operand renamed(const Monomorphizer *pass, Operand operand) {
  const size_t local = operand.local == NO_INDEX ? NO_INDEX : pass->current->locals[operand.local];
  if (local != NO_INDEX)
    return operand_local(pass->builder.function, local);
  return operand.type.kind == TYPE_REFERENCE ? operand_none() : operand;
}

static Operand old_local(const Monomorphizer *pass, size_t local) {
  return local == NO_INDEX ? operand_none()
                           : operand_local(pass->current->instance->function, local);
}

static void jump_to(Monomorphizer *pass, size_t statement) {
  build_jump(&pass->builder, pass->starts[statement]);
}

// ---- Values

// Both are for the new type of a reference.
static Operand null_of(Type type) {
  return operand_constant(type, type.kind == TYPE_INT ? VALUE_UNSET : 0);
}

static Operand null_like(Operand value) {
  return null_of(value.type);
}

// `value` is of the classes `from`, and goes where those are among the classes `to`.
static Operand convert(Monomorphizer *pass, Operand value, ClassSet from, ClassSet to, Type type) {
  Builder *builder = &pass->builder;
  const size_t main = layouts_main_class(pass->layouts, from);
  if (!operand_exists(value))
    return null_of(type);
  if (main == MAX_MEMBERS || !layouts_is_foreign(pass->layouts, to, main))
    return value;
  if (type.kind == TYPE_INT) {
    build_guard(builder, value, OPERATOR_EQUAL, null_like(value), "numbers among other objects");
    return null_of(type);
  }
  if (!class_set_has(from, MEMBER_NULL))
    return operand_constant(type, VALUE_UNSET);
  const Operand result = build_temporary(builder, type);
  const JumpTarget end = graph_mark(builder->graph);
  build_copy(builder, result, operand_constant(type, 0));
  build_branch(builder, value, OPERATOR_NOT_EQUAL, null_like(value), end);
  build_copy(builder, result, operand_constant(type, VALUE_UNSET));
  graph_place(builder->graph, end);
  return result;
}

static Operand convert_operand(Monomorphizer *pass, Operand old, ClassSet to, Type type) {
  return convert(pass, renamed(pass, old), classes_of(pass, old), to, type);
}

static void assign(Monomorphizer *pass, size_t target, Operand value, ClassSet from) {
  const Operand old = old_local(pass, target), local = renamed(pass, old);
  if (operand_exists(local))
    build_copy(&pass->builder, local,
               convert(pass, value, from, classes_of(pass, old), local.type));
}

// A statement may assign the target itself if the value needs no conversion.
static Operand place_for(Monomorphizer *pass, size_t target, Type type) {
  const Operand local = renamed(pass, old_local(pass, target));
  return operand_exists(local) && type_equal(local.type, type) && type.kind != TYPE_DATA &&
                 type.kind != TYPE_BOOL &&
                 layouts_representation(pass->layouts, classes_of(pass, old_local(pass, target))) !=
                     AS_NUMBER
             ? local
             : build_temporary(&pass->builder, type);
}

static void settle(Monomorphizer *pass, size_t target, Operand place, ClassSet from) {
  if (place.local != renamed(pass, old_local(pass, target)).local)
    assign(pass, target, place, from);
}

// ---- Cases, one for each class that a reference may have

static bool has_foreign(const Monomorphizer *pass, ClassSet set) {
  FOR_EACH_CLASS(number, set)
  if (layouts_is_foreign(pass->layouts, set, number))
    return true;
  return false;
}

// Goes on if the value, which is not null, is of the class.
static void branch_on_class(Monomorphizer *pass, Operand value, size_t class,
                            JumpTarget otherwise) {
  const ClassLayout *layout = &pass->layouts->classes[class];
  Builder *builder = &pass->builder;
  if (layout->representation == AS_EXCEPTION) {
    build_branch(builder, value, OPERATOR_EQUAL, operand_constant(value.type, layout->exception),
                 otherwise);
    return;
  }
  build_class_branch(builder, value, layout->record, otherwise);
}

// Writes the statement for a `left` that is of the class. That may lead on.
typedef void WriteCase(Monomorphizer *pass, const Statement *at, size_t class);

// The test for null is also the use that rules out a foreign value.
static void write_cases(Monomorphizer *pass, const Statement *at, WriteCase *write,
                        JumpTarget if_null) {
  Builder *builder = &pass->builder;
  const ClassSet set = classes_of(pass, at->left);
  const Operand value = renamed(pass, at->left);
  if (if_null != NO_INDEX && operand_exists(value) &&
      (class_set_has(set, MEMBER_NULL) || has_foreign(pass, set)))
    build_branch(builder, value, OPERATOR_NOT_EQUAL, null_like(value), if_null);
  size_t last = MAX_MEMBERS;
  FOR_EACH_CLASS(number, set)
  last = layouts_is_foreign(pass->layouts, set, number) ? last : number;
  FOR_EACH_CLASS(number, set) {
    if (layouts_is_foreign(pass->layouts, set, number))
      continue;
    const JumpTarget otherwise = graph_mark(builder->graph);
    if (number != last)
      branch_on_class(pass, value, number, otherwise);
    write(pass, at, number);
    jump_to(pass, at->next);
    graph_place(builder->graph, otherwise);
  }
  if (if_null != NO_INDEX)
    build_jump(builder, if_null);
}

static void write_use(Monomorphizer *pass, const Statement *at, WriteCase *write) {
  const JumpTarget if_null = graph_mark(pass->builder.graph);
  write_cases(pass, at, write, if_null);
  graph_place(pass->builder.graph, if_null);
  build_fault(&pass->builder, FAULT_NULL);
}

// ---- Objects and their fields

static bool is_unboxed(const ClassLayout *layout) {
  return layout->representation == AS_DATUM || layout->representation == AS_NUMBER;
}

// The null of a number is not what a new field starts as.
static void clear_numbers(Monomorphizer *pass, Operand object, size_t class) {
  FOR_EACH (const Field, old, class_flow_class(pass->flow, class)->declared) {
    const Field *field = pass->layouts->classes[class].fields[old_index];
    if (field && field->type.kind == TYPE_INT && old->type.kind == TYPE_REFERENCE)
      build_store(&pass->builder, object, field, null_of(field->type));
  }
}

static void write_creation(Monomorphizer *pass, const Statement *at) {
  Builder *builder = &pass->builder;
  const size_t number = class_flow_number(pass->flow, class_flow_created(at));
  if (number == MAX_MEMBERS || (at->global && pass->interface->shares_globals)) {
    build_unsupported(builder, at->global ? "a static field that several objects may share"
                                          : "so many classes");
    return;
  }
  const ClassLayout *layout = &pass->layouts->classes[number];
  const ClassSet set = class_set_of(number);
  const Type type = layouts_type(pass->layouts, old_local(pass, at->target).type, set);
  Operand value = is_unboxed(layout)                  ? renamed(pass, at->left)
                  : layout->representation == AS_FLAG ? operand_bool(true)
                                                      : operand_constant(type, layout->exception);
  if (layout->representation == AS_NODE || layout->representation == AS_OBJECT) {
    value = build_new(builder, type, STORAGE_COLLECTED, 0);
    clear_numbers(pass, value, number);
    const Field *content =
        operand_exists(at->left) ? layout->fields[box_field(at->record)->slot] : NULL;
    if (content)
      build_store(builder, value, content, renamed(pass, at->left));
  } else if (at->kind == STATEMENT_NEW && layout->representation != AS_EXCEPTION) {
    build_unsupported(builder, "a box that is made with `new`");
    return;
  }
  assign(pass, at->target, value, set);
}

static void write_store(Monomorphizer *pass, const Statement *at, Operand base, const Field *field,
                        ClassSet held) {
  Builder *builder = &pass->builder;
  const Operand value = convert_operand(pass, at->right, held, field->type);
  if (at->field->leads_back && base.local == 0) {
    const Operand before = build_load(builder, base, field);
    const JumpTarget is_first = graph_mark(builder->graph);
    build_branch(builder, before, OPERATOR_NOT_EQUAL, operand_zero_like(before), is_first);
    build_guard(builder, before, OPERATOR_EQUAL, value, "nodes of several outer objects");
    graph_place(builder->graph, is_first);
  }
  build_store(builder, base, field, value);
}

static const char *find_access_obstacle(const Monomorphizer *pass, const Statement *at,
                                        size_t class) {
  const ClassLayout *layout = &pass->layouts->classes[class];

  const size_t slot = at->field->slot;
  if (!class_flow_has_field(pass->flow, class, at))
    return at->field->record->stand_in ? "an array, as in an ArrayList that is not just returned"
                                       : "a field of another class";
  const FlowClass *owner = class_flow_class(pass->flow, class);
  if (is_unboxed(layout))
    return at->kind == STATEMENT_LOAD && at->field == box_field(owner->record) ? NULL
                                                                               : "this field";
  if (owner->is_global && layouts_representation(pass->layouts, owner->fields[slot]) == AS_NUMBER)
    return "a static field that holds a box";
  if (layout->representation == AS_EXCEPTION && at->kind == STATEMENT_LOAD)
    return "what an exception holds";
  return layout->fields[slot] && at->field->leads_back && layout->representation == AS_NODE &&
                 pass->interface->passes_objects
             ? "the outer object of a node, where the client has several"
             : NULL;
}

static void write_access(Monomorphizer *pass, const Statement *at, size_t class) {
  Builder *builder = &pass->builder;
  const char *obstacle = find_access_obstacle(pass, at, class);
  if (obstacle) {
    build_unsupported(builder, obstacle);
    return;
  }
  const ClassLayout *layout = &pass->layouts->classes[class];
  const Field *field = layout->fields[at->field->slot];
  const ClassSet held = class_flow_class(pass->flow, class)->fields[at->field->slot];
  const Operand base = field && field->record != layout->record
                           ? operand_local(builder->function, 0)
                           : renamed(pass, at->left);
  if (at->kind == STATEMENT_STORE) {
    if (field)
      write_store(pass, at, base, field, held);
  } else if (!field) {
    assign(pass, at->target, is_unboxed(layout) ? base : operand_none(), held);
  } else {
    const Operand place = place_for(pass, at->target, field->type);
    Statement *load = build_statement(builder, STATEMENT_LOAD);
    load->target = place.local;
    load->left = base;
    load->field = field;
    settle(pass, at->target, place, held);
  }
}

// The access itself faults on null, if it stays one to a node.
static bool checks_itself(const Monomorphizer *pass, const Statement *at) {
  const ClassSet set = classes_of(pass, at->left);
  const size_t main = layouts_main_class(pass->layouts, set);
  return layouts_representation(pass->layouts, set) == AS_NODE &&
         !find_access_obstacle(pass, at, main) && !at->field->leads_back &&
         pass->layouts->classes[main].fields[at->field->slot];
}

// ---- Tests

static void write_class_test(Monomorphizer *pass, const Statement *at, size_t class) {
  const bool holds = class_extends(class_flow_class(pass->flow, class)->record, at->record);
  assign(pass, at->target, operand_bool(holds), (ClassSet){0});
}

static void write_is_a(Monomorphizer *pass, const Statement *at) {
  const ClassSet outcomes = classes_of(pass, old_local(pass, at->target));
  const bool may_hold = class_set_has(outcomes, MEMBER_TRUE);
  const JumpTarget if_null = graph_mark(pass->builder.graph);
  if (may_hold && class_set_has(outcomes, MEMBER_FALSE))
    write_cases(pass, at, write_class_test, if_null);
  graph_place(pass->builder.graph, if_null);
  assign(pass, at->target, operand_bool(may_hold && !class_set_has(outcomes, MEMBER_FALSE)),
         (ClassSet){0});
}

// A box that has become an object has lost its identity, as has an exception. And a box of the
// client may be the very one that the program has.
static bool keeps_identity(const Monomorphizer *pass, ClassSet set, ClassSet other) {
  FOR_EACH_CLASS(number, set) {
    const Representation own = pass->layouts->classes[number].representation;
    const bool is_lost = own == AS_EXCEPTION || own == AS_NOTHING || own == AS_NUMBER ||
                         (own == AS_OBJECT && class_flow_class(pass->flow, number)->record->box);
    const bool meets_datum =
        layouts_representation(pass->layouts, other) == AS_DATUM && !class_set_has(other, number);
    if (is_lost ? class_set_has(other, number) || meets_datum : own == AS_DATUM && meets_datum)
      return false;
  }
  return !has_foreign(pass, set);
}

// Two that are held in different ways are equal only if both are null.
static void write_comparison(Monomorphizer *pass, const Statement *at) {
  Builder *builder = &pass->builder;
  const ClassSet a = classes_of(pass, at->left), b = classes_of(pass, at->right);
  const Operand values[] = {renamed(pass, at->left), renamed(pass, at->right)};
  const bool are_both = operand_exists(values[0]) && operand_exists(values[1]);
  const size_t if_equal = at->op == OPERATOR_EQUAL ? at->next : at->otherwise;
  const size_t if_not = at->op == OPERATOR_EQUAL ? at->otherwise : at->next;
  if (are_both && !(keeps_identity(pass, a, b) && keeps_identity(pass, b, a))) {
    build_unsupported(builder, "`==` on strings, boxes or exceptions");
  } else if (are_both &&
             (type_equal(values[0].type, values[1].type) ||
              (type_is_object(values[0].type) && type_is_object(values[1].type))) &&
             (type_is_pointer(values[0].type) ||
              layouts_main_class(pass->layouts, a) == layouts_main_class(pass->layouts, b))) {
    build_branch(builder, values[0], at->op, values[1], pass->starts[at->otherwise]);
  } else if (operand_exists(values[0]) != operand_exists(values[1])) {
    const Operand value = values[operand_exists(values[1])];
    build_branch(builder, value, at->op, null_like(value), pass->starts[at->otherwise]);
  } else {
    for (size_t i = 0; are_both && i < 2; i++)
      build_branch(builder, values[i], OPERATOR_EQUAL, null_like(values[i]), pass->starts[if_not]);
    jump_to(pass, if_equal);
  }
}

static void keep(Monomorphizer *pass, const Statement *at) {
  Statement copy = statement_copy(at);
  for (size_t i = 0; i < statement_operand_count(&copy); i++)
    *statement_operand(&copy, i) = renamed(pass, *statement_operand(&copy, i));
  copy.target = renamed(pass, old_local(pass, at->target)).local;
  copy.otherwise = at->otherwise == NO_INDEX ? NO_INDEX : pass->starts[at->otherwise];
  Statement *kept = build_statement(&pass->builder, at->kind);
  copy.next = kept->next;
  *kept = copy;
}

static void write_branch(Monomorphizer *pass, const Statement *at) {
  const ClassSet outcomes = class_flow_outcomes(pass->current->instance, at);
  if (!class_set_has(outcomes, MEMBER_TRUE))
    jump_to(pass, at->otherwise);
  else if (class_set_has(outcomes, MEMBER_FALSE))
    (at->left.type.kind == TYPE_REFERENCE ? write_comparison : keep)(pass, at);
}

// ---- Calls

static void set_handler(Monomorphizer *pass, const Statement *at) {
  if (at->handler == NO_INDEX || !pass->current->instance->is_reached[at->handler])
    return;
  graph_last(pass->builder.graph)->handler = pass->starts[at->handler];
  graph_last(pass->builder.graph)->caught = pass->current->locals[at->caught];
}

static void write_call(Monomorphizer *pass, const Statement *at, size_t class) {
  Builder *builder = &pass->builder;
  const FlowInstance *instance = class_flow_callee(pass->flow, pass->current->instance, at, class);
  if (!instance) {
    build_unsupported(builder, "this call");
    return;
  }
  const Specialization *callee = specialize(pass, instance, builder->function->owner);
  const Function *function = callee->function;
  g_autofree Operand *arguments = g_new(Operand, function->parameter_count);
  for (size_t i = 0; i <= at->argument_count; i++) {
    const size_t local = callee->locals[i];
    if (local != NO_INDEX)
      arguments[local - 1] = i == 0
                                 ? renamed(pass, at->left)
                                 : convert_operand(pass, at->arguments[i - 1], instance->locals[i],
                                                   function->locals[local].type);
  }
  const Operand place = function->result.kind == TYPE_VOID
                            ? operand_none()
                            : place_for(pass, at->target, function->result);
  build_call(builder, operand_local(builder->function, 0), function, arguments);
  graph_last(builder->graph)->target = place.local;
  set_handler(pass, at);
  if (!instance->returns)
    build_unsupported(builder, "the end of a call that never returns");
  else if (operand_exists(place))
    settle(pass, at->target, place, instance->result);
  else
    assign(pass, at->target, place, instance->result);
}

static void write_exit(Monomorphizer *pass, const Statement *at) {
  Builder *builder = &pass->builder;
  const Type type = builder->function->result;
  const Operand thrown = renamed(pass, at->left);
  if (at->kind == STATEMENT_RETURN) {
    const Operand result =
        type.kind == TYPE_VOID
            ? operand_none()
            : convert_operand(pass, at->left, pass->current->instance->result, type);
    build_statement(builder, STATEMENT_RETURN)->left = result;
  } else if (thrown.type.kind == TYPE_EXCEPTION) {
    build_statement(builder, STATEMENT_THROW)->left = thrown;
    set_handler(pass, at);
  } else {
    build_unsupported(builder, "throwing this");
  }
}

// ---- The pass

static void write_statement(Monomorphizer *pass, const Statement *at) {
  switch (at->kind) {
  case STATEMENT_COPY:
    assign(pass, at->target, renamed(pass, at->left), classes_of(pass, at->left));
    break;
  case STATEMENT_NEW:
  case STATEMENT_BOX:
  case STATEMENT_GLOBAL:
    write_creation(pass, at);
    break;
  case STATEMENT_LOAD:
  case STATEMENT_STORE:
    if (checks_itself(pass, at))
      write_cases(pass, at, write_access, NO_INDEX);
    else
      write_use(pass, at, write_access);
    break;
  case STATEMENT_IS_A:
    write_is_a(pass, at);
    break;
  case STATEMENT_BRANCH:
    write_branch(pass, at);
    break;
  case STATEMENT_CALL:
    if (at->callee->owner)
      write_use(pass, at, write_call);
    else
      write_call(pass, at, 0);
    break;
  case STATEMENT_RETURN:
  case STATEMENT_THROW:
    write_exit(pass, at);
    break;
  default:
    keep(pass, at);
  }
}

static void write_function(Monomorphizer *pass, const Specialization *specialization) {
  const Function *old = specialization->instance->function;
  g_autofree JumpTarget *starts = pass->starts = g_new(JumpTarget, old->statement_count);
  pass->current = specialization;
  pass->builder = builder_start(specialization->function);
  for (size_t i = 0; i < old->statement_count; i++)
    starts[i] = graph_mark(pass->builder.graph);
  for (size_t i = 0; i < old->statement_count; i++) {
    const Statement *at = &old->statements[i];
    const char *obstacle = specialization->instance->is_reached[i] ? class_flow_obstacle(at)
                                                                   : "code that is never reached";
    pass->builder.location = at->location;
    graph_place(pass->builder.graph, starts[i]);
    if (obstacle)
      build_unsupported(&pass->builder, obstacle);
    else
      write_statement(pass, at);
    if (at->next != NO_INDEX)
      jump_to(pass, at->next);
  }
  builder_finish(&pass->builder);
  function_simplify(specialization->function);
}

// The claim refers to the drivers, so they stay where they are and trade bodies with their copies.
static void replace_functions(Monomorphizer *pass) {
  Program *program = pass->program;
  const guint count = program->functions->len;
  FOR_EACH (const Specialization, specialization, pass->functions) {
    Function *old = (Function *)specialization->instance->function;
    if (old->is_driver) {
      function_swap_bodies(old, specialization->function);
      function_free(specialization->function);
    } else {
      g_ptr_array_add(program->functions, specialization->function);
    }
  }
  for (guint i = count; i-- > 0;)
    if (!((Function *)program->functions->pdata[i])->is_driver)
      g_ptr_array_remove_index(program->functions, i);
}

// Removes the first so many declarations, but for those of the client's classes and of texts.
static void drop_old_records(Program *program, const Interface *interface, guint records,
                             guint fields) {
  g_autoptr(GHashTable) kept = g_hash_table_new(NULL, NULL);
  FOR_EACH (const Function, function, program->functions)
    FOR_EACH_STATEMENT (const Statement, at, function)
      if (at->kind == STATEMENT_TEXT)
        g_hash_table_add(kept, (gpointer)at->record);
  for (guint i = fields; i-- > 0;)
    if (!g_hash_table_contains(kept, ((Field *)program->fields->pdata[i])->record))
      g_ptr_array_remove_index(program->fields, i);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    g_hash_table_add(kept, (gpointer)interface->classes[side]);
  for (guint i = records; i-- > 0;)
    if (!g_hash_table_contains(kept, program->records->pdata[i])) {
      g_ptr_array_remove(program->classes, program->records->pdata[i]);
      g_ptr_array_remove_index(program->records, i);
    }
  g_ptr_array_set_size(program->globals, 0);
  g_ptr_array_set_size(program->boxes, 1);
  program->is_dynamically_typed = false;
}

void monomorphize(Program *program, SubtypeClaim *claim) {
  const Interface *interface = claim->interface;
  const guint records = program->records->len, fields = program->fields->len;
  g_autoptr(ClassFlow) flow = class_flow_new(interface);
  g_autoptr(Layouts) layouts = layouts_new(program, interface, flow);
  g_autoptr(GPtrArray) functions =
      g_ptr_array_new_with_free_func((GDestroyNotify)specialization_free);
  g_autoptr(GHashTable) by_instance = g_hash_table_new(NULL, NULL);
  Monomorphizer pass = {program, interface, flow, layouts, functions, .by_instance = by_instance};
  FOR_EACH (const FlowInstance, instance, flow->instances)
    if (instance->function->is_driver)
      specialize(&pass, instance, instance->function->owner);
  FOR_EACH (const Specialization, specialization, functions)
    write_function(&pass, specialization);
  replace_functions(&pass);
  drop_old_records(program, interface, records, fields);
}

void excuse_foreign_values(Program *program, G_GNUC_UNUSED SubtypeClaim *claim) {
  FOR_EACH (const Function, function, program->functions)
    FOR_EACH_STATEMENT (Statement, at, function)
      if (at->kind == STATEMENT_FAULT && at->fault == FAULT_UNSET) {
        statement_give_up(at, "a use of a value that is not of the same class as its like");
        at->is_guarded = true;
      }
}
