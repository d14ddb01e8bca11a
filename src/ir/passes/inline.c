// Calls, returns and exceptions.
#include "base/each.h"
#include "ir/passes/inliner.h"

// Inlining can grow a function exponentially.
enum { MAX_STATEMENTS = 6000 };

// ---- Locals

static void frame_free(InlinedFrame *frame) {
  g_free(frame->locals);
  liveness_free(frame->liveness);
  g_free(frame);
}

InlinedFrame *inliner_frame(Inliner *inliner, const Function *function) {
  InlinedFrame *frame = g_hash_table_lookup(inliner->frames, function);
  if (frame)
    return frame;
  frame = g_new(InlinedFrame, 1);
  *frame = (InlinedFrame){g_new(size_t, function->local_count), liveness_new(function),
                          operand_none(), operand_none(), operand_none()};
  for (size_t i = 0; i < function->local_count; i++)
    frame->locals[i] = NO_INDEX;
  g_hash_table_insert(inliner->frames, (gpointer)function, frame);
  return frame;
}

static size_t renamed(Inliner *inliner, const Function *function, size_t local) {
  if (local == NO_INDEX)
    return NO_INDEX;
  size_t *known = &inliner_frame(inliner, function)->locals[local];
  if (*known == NO_INDEX)
    *known = function_add_local(inliner->builder.function, function->locals[local].name,
                                function->locals[local].type);
  return *known;
}

Operand inliner_operand(Inliner *inliner, const Function *function, Operand operand) {
  operand.local = renamed(inliner, function, operand.local);
  return operand;
}

static void assign(Inliner *inliner, const Function *function, size_t local, Operand value) {
  if (local != NO_INDEX)
    build_copy(&inliner->builder,
               inliner_operand(inliner, function, operand_local(function, local)), value);
}

static JumpTarget target_at(Inliner *inliner, const CallStack *stack, size_t statement) {
  if (statement == NO_INDEX)
    return NO_INDEX;
  g_autoptr(GArray) next = g_array_copy((GArray *)stack);
  call_stack_top(next)->statement = statement;
  return worklist_target(inliner->worklist, ACTIVATION_RUNS, next);
}

// ---- Entering and leaving

// `values` has the receiver and the arguments. The locals may hold what an earlier activation left,
// so those that are read before they are assigned are set to 0. A node that is passed but never
// read may still carry the activation.
static void start(Inliner *inliner, CallStack *stack, Activation callee, const Operand *values) {
  const Function *function = callee.function;
  for (size_t i = 0; i < function->local_count; i++)
    if (liveness_is_live(inliner_frame(inliner, function)->liveness, 0, i) ||
        (i <= function->parameter_count && type_is_node(function->locals[i].type)))
      assign(inliner, function, i,
             i <= function->parameter_count ? values[i]
                                            : operand_constant(function->locals[i].type, 0));
  g_array_append_val(stack, callee);
  build_jump(&inliner->builder, target_at(inliner, stack, 0));
}

// A recursive call reads the parameters that it sets, so its arguments go through temporaries.
void inliner_enter(Inliner *inliner, CallStack *stack, guint depth, Activation callee) {
  const Function *caller = call_stack_top(stack)->function;
  const Statement *call = activation_statement(call_stack_top(stack));
  g_assert(call->argument_count == callee.function->parameter_count);
  g_autofree Operand *values = g_new(Operand, call->argument_count + 1);
  for (size_t i = 0; i <= call->argument_count; i++) {
    const Operand value = inliner_operand(inliner, caller, i ? call->arguments[i - 1] : call->left);
    values[i] = value;
    if (depth < stack->len && value.local != NO_INDEX) {
      values[i] = build_temporary(&inliner->builder, value.type);
      build_copy(&inliner->builder, values[i], value);
    }
  }
  start(inliner, g_array_set_size(stack, depth), callee, values);
}

void inliner_leave(Inliner *inliner, CallStack *stack, Completed completed) {
  if (stack->len > 1)
    inliner_complete(inliner, g_array_set_size(stack, stack->len - 1), completed);
  else
    build_statement(&inliner->builder, completed.throws ? STATEMENT_THROW : STATEMENT_RETURN)
        ->left = completed.value;
}

static void end_activation(Inliner *inliner, CallStack *stack, Completed completed) {
  if (call_stack_top(stack)->site == NO_INDEX)
    inliner_leave(inliner, stack, completed);
  else
    recursion_leave(inliner, stack, completed);
}

void inliner_complete(Inliner *inliner, CallStack *stack, Completed completed) {
  const Statement *statement = activation_statement(call_stack_top(stack));
  const size_t next = completed.throws ? statement->handler : statement->next;
  if (next == NO_INDEX) {
    end_activation(inliner, stack, completed);
    return;
  }
  assign(inliner, call_stack_top(stack)->function,
         completed.throws ? statement->caught : statement->target, completed.value);
  build_jump(&inliner->builder, target_at(inliner, stack, next));
}

// ---- Calls

static void call_function(Inliner *inliner, const CallStack *before, const Function *function,
                          const Record *class) {
  g_autoptr(GArray) stack = g_array_copy((GArray *)before);
  const Activation callee = {function, class, 0, NO_INDEX};
  guint depth = 0;
  while (depth < stack->len && call_stack_at(stack, depth)->function != function)
    depth++;
  if (depth == stack->len)
    inliner_enter(inliner, stack, depth, callee);
  else
    recursion_call(inliner, stack, depth, callee);
}

// The classes that the receiver may have, each before those that it extends.
static GPtrArray *receiver_classes(const Inliner *inliner, const Activation *caller) {
  const Statement *call = activation_statement(caller);
  GPtrArray *classes = g_ptr_array_new();
  if (call->left.local == 0 && caller->class) {
    g_ptr_array_add(classes, (gpointer)caller->class);
    return classes;
  }
  FOR_EACH (Record, class, inliner->policy->classes) {
    guint at = 0;
    while (at < classes->len && !class_extends(class, classes->pdata[at]))
      at++;
    if (class_extends(class, call->left.type.record) && class_extends(class, call->callee->owner))
      g_ptr_array_insert(classes, (gint)at, class);
  }
  return classes;
}

// Where the classes have different methods, the receiver is tested for each class but the last.
static void call_method(Inliner *inliner, const CallStack *stack, const Statement *call) {
  Builder *builder = &inliner->builder;
  const Operand receiver = inliner_operand(inliner, call_stack_top(stack)->function, call->left);
  if (call->left.local != 0)
    build_check(builder, receiver, OPERATOR_NOT_EQUAL, operand_zero_like(receiver), FAULT_NULL);
  g_autoptr(GPtrArray) classes = receiver_classes(inliner, call_stack_top(stack));
  if (classes->len == 0) {
    build_unsupported(builder, "a call on an object of a class that is never created");
    return;
  }
  const Record *last = g_ptr_array_steal_index(classes, classes->len - 1);
  bool differ = false;
  FOR_EACH (const Record, class, classes)
    differ |= class_dispatch(class, call) != class_dispatch(last, call);
  for (guint i = 0; differ && i < classes->len; i++) {
    const JumpTarget otherwise = graph_mark(builder->graph);
    build_class_branch(builder, receiver, classes->pdata[i], otherwise);
    call_function(inliner, stack, class_dispatch(classes->pdata[i], call), classes->pdata[i]);
    graph_place(builder->graph, otherwise);
  }
  call_function(inliner, stack, class_dispatch(last, call),
                differ || classes->len == 0 ? last : NULL);
}

// ---- Other statements

static bool has_handler(const CallStack *stack) {
  FOR_EACH_VALUE (const Activation, activation, stack)
    if (activation_statement(activation)->handler != NO_INDEX || activation->site != NO_INDEX)
      return true;
  return false;
}

// Code that has no text, as in a library, is shown at the call that has led to it.
static Location location_to_show(const CallStack *stack) {
  const Activation *shown = call_stack_top(stack);
  for (guint depth = stack->len - 1; depth-- > 0;) {
    const Activation *caller = &g_array_index(stack, Activation, depth);
    if (caller->function->origin < shown->function->origin ||
        (caller->function->is_driver && shown->function->origin == ORIGIN_MODEL))
      shown = caller;
  }
  return activation_statement(shown)->location;
}

static void keep_statement(Inliner *inliner, CallStack *stack, const Statement *statement) {
  const Function *function = call_stack_top(stack)->function;
  g_assert(statement->target != 0); // Activation.class would go stale
  if (statement->kind == STATEMENT_FREE ? type_is_node(statement->left.type)
                                        : statement->field && field_node(statement->field) &&
                                              type_is_node(statement->field->type))
    recursion_check_access(inliner, stack, inliner_operand(inliner, function, statement->left));
  Statement copy = statement_copy(statement);
  for (size_t i = 0; i < statement_operand_count(&copy); i++)
    *statement_operand(&copy, i) = inliner_operand(inliner, function, *statement_operand(&copy, i));
  if (statement->kind != STATEMENT_NEW) // allocation sites are told apart by their places
    copy.location = location_to_show(stack);
  copy.target = renamed(inliner, function, statement->target);
  copy.next = target_at(inliner, stack, statement->next);
  copy.otherwise = target_at(inliner, stack, statement->otherwise);
  const bool catches = statement->kind == STATEMENT_CALL && has_handler(stack);
  copy.handler = catches ? graph_mark(inliner->builder.graph) : NO_INDEX;
  copy.caught = catches ? inliner->exception.local : NO_INDEX;
  *build_statement(&inliner->builder, copy.kind) = copy;
  if (catches) {
    graph_place(inliner->builder.graph, copy.handler);
    inliner_complete(inliner, stack, (Completed){inliner->exception, true});
  }
}

static void inline_statement(Inliner *inliner, CallStack *stack) {
  const InlinePolicy *policy = inliner->policy;
  const Activation *top = call_stack_top(stack);
  const Statement *statement = activation_statement(top);
  const Operand left = inliner_operand(inliner, top->function, statement->left);
  const bool inlines = statement->kind == STATEMENT_CALL &&
                       (!policy->wants || policy->wants(policy->context, statement));
  if (inlines && statement->callee->owner)
    call_method(inliner, stack, statement);
  else if (inlines)
    call_function(inliner, stack, statement->callee, NULL);
  else if (statement->kind == STATEMENT_THROW)
    inliner_complete(inliner, stack, (Completed){left, true});
  else if (statement->kind == STATEMENT_RETURN && (stack->len > 1 || top->site != NO_INDEX))
    end_activation(inliner, stack, (Completed){left, false});
  else
    keep_statement(inliner, stack, statement);
}

static void inline_all(Inliner *inliner) {
  size_t phase = 0;
  for (CallStack *stack; (stack = worklist_next(inliner->worklist, &phase)); g_array_unref(stack)) {
    inliner->builder.location = location_to_show(stack);
    if (worklist_taken(inliner->worklist) > MAX_STATEMENTS)
      build_unsupported(&inliner->builder, "a method that is this long once inlined");
    else if (phase == ACTIVATION_RUNS)
      inline_statement(inliner, stack);
    else
      recursion_resume(inliner, stack, phase);
  }
}

Function *function_inline(const Function *function, const Record *class,
                          const InlinePolicy *policy) {
  Function *flat = function_copy_signature(function);
  Inliner inliner = {.builder = builder_start(flat),
                     .policy = policy,
                     .frames = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)frame_free)};
  inliner.worklist = worklist_new(inliner.builder.graph, sizeof(Activation));
  inliner.exception = build_temporary(&inliner.builder, (Type){.kind = TYPE_EXCEPTION});

  g_autofree Operand *parameters = g_new(Operand, flat->parameter_count + 1);
  for (size_t i = 0; i <= flat->parameter_count; i++)
    parameters[i] = operand_local(flat, i);
  g_autoptr(GArray) stack = g_array_new(false, false, sizeof(Activation));
  start(&inliner, stack, (Activation){function, class, 0, NO_INDEX}, parameters);
  inline_all(&inliner);

  builder_finish(&inliner.builder);
  worklist_free(inliner.worklist);
  g_hash_table_unref(inliner.frames);
  return flat;
}
