// Every new function is a method of the client's class, so that it can reach what were globals. Its
// old receiver is its first parameter.
#include "ir/passes/objects.h"

#include "base/each.h"
#include "ir/passes/monomorphizer.h"
#include "ir/passes/simplify.h"

// ---- Functions and their locals

static void specialization_free(SpecializedFunction *specialization) {
  g_free(specialization->locals);
  g_free(specialization);
}

static const SpecializedFunction *specialize(Monomorphizer *pass, const FlowInstance *instance,
                                             const Record *client) {
  SpecializedFunction *known = g_hash_table_lookup(pass->by_instance, instance);
  if (known)
    return known;
  const Function *old = instance->function;
  Function *function = function_new(old->name, client, old->location);
  function->end = old->end;
  function->origin = old->origin;
  function->result =
      old->is_driver ? old->result : layouts_type(pass->layouts, old->result, instance->result);
  known = g_new(SpecializedFunction, 1);
  *known = (SpecializedFunction){instance, function, g_new(size_t, old->local_count)};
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

// ---- Statements on plain values

static void keep(Monomorphizer *pass, const Statement *at) {
  Statement copy = statement_copy(at);
  for (size_t i = 0; i < statement_operand_count(&copy); i++)
    *statement_operand(&copy, i) = mono_operand(pass, *statement_operand(&copy, i));
  copy.target = mono_operand(pass, mono_old_local(pass, at->target)).local;
  copy.otherwise = at->otherwise == NO_INDEX ? NO_INDEX : pass->starts[at->otherwise];
  Statement *kept = build_statement(&pass->builder, at->kind);
  copy.next = kept->next;
  *kept = copy;
}

static void write_branch(Monomorphizer *pass, const Statement *at) {
  const ClassSet outcomes = class_flow_outcomes(pass->current->instance, at);
  if (!class_set_has(outcomes, MEMBER_TRUE))
    mono_jump(pass, at->otherwise);
  else if (class_set_has(outcomes, MEMBER_FALSE))
    (at->left.type.kind == TYPE_REFERENCE ? mono_write_comparison : keep)(pass, at);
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
  const SpecializedFunction *callee = specialize(pass, instance, builder->function->owner);
  const Function *function = callee->function;
  g_autofree Operand *arguments = g_new(Operand, function->parameter_count);
  for (size_t i = 0; i <= at->argument_count; i++) {
    const size_t local = callee->locals[i];
    if (local != NO_INDEX)
      arguments[local - 1] = i == 0 ? mono_operand(pass, at->left)
                                    : mono_convert(pass, at->arguments[i - 1], instance->locals[i],
                                                   function->locals[local].type);
  }
  const Operand place = function->result.kind == TYPE_VOID
                            ? operand_none()
                            : mono_place_for(pass, at->target, function->result);
  build_call(builder, operand_local(builder->function, 0), function, arguments);
  graph_last(builder->graph)->target = place.local;
  set_handler(pass, at);
  if (!instance->returns)
    build_unsupported(builder, "the end of a call that never returns");
  else if (operand_exists(place))
    mono_settle(pass, at->target, place, instance->result);
  else
    mono_assign(pass, at->target, place, instance->result);
}

static void write_exit(Monomorphizer *pass, const Statement *at) {
  Builder *builder = &pass->builder;
  const Type type = builder->function->result;
  const Operand thrown = mono_operand(pass, at->left);
  if (at->kind == STATEMENT_RETURN) {
    const Operand result =
        type.kind == TYPE_VOID
            ? operand_none()
            : mono_convert(pass, at->left, pass->current->instance->result, type);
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
    mono_assign(pass, at->target, mono_operand(pass, at->left), mono_classes(pass, at->left));
    break;
  case STATEMENT_NEW:
  case STATEMENT_BOX:
  case STATEMENT_GLOBAL:
    mono_write_creation(pass, at);
    break;
  case STATEMENT_LOAD:
  case STATEMENT_STORE:
    mono_write_access(pass, at);
    break;
  case STATEMENT_IS_A:
    mono_write_is_a(pass, at);
    break;
  case STATEMENT_BRANCH:
    write_branch(pass, at);
    break;
  case STATEMENT_CALL:
    if (at->callee->owner)
      mono_write_use(pass, at, write_call);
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

static void write_function(Monomorphizer *pass, const SpecializedFunction *specialization) {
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
      mono_jump(pass, at->next);
  }
  builder_finish(&pass->builder);
  function_simplify(specialization->function);
}

// The claim refers to the drivers, so they stay where they are and trade bodies with their copies.
static void replace_functions(Monomorphizer *pass) {
  Program *program = pass->program;
  const guint count = program->functions->len;
  FOR_EACH (const SpecializedFunction, specialization, pass->functions) {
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
  FOR_EACH (const SpecializedFunction, specialization, functions)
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
