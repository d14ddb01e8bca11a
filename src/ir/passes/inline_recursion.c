// A recursive call cannot be inlined, and becomes a loop in one of three ways:
//
// - If the caller only passes the result on, the callee takes its place.
// - If it only links the result into a node that it then returns, as in `n.left = put(n.left);
//   return n`, each such store is made on the way down, as soon as its value is known.
// - Otherwise the caller is suspended. A recursion down a list or a tree needs just one node from
//   each suspended activation, and never the same node twice, so the stack is threaded through
//   those nodes: each points to the one below by a ghost field, and *which* field that is tells
//   where the activation will return. The prover then sees a list with back pointers.
#include "base/each.h"
#include "ir/passes/inliner.h"
#include "ir/passes/recursion.h"

static Operand temporary(Inliner *inliner, Operand *known, Type type) {
  if (!operand_exists(*known) && type.kind != TYPE_VOID)
    *known = build_temporary(&inliner->builder, type);
  return *known;
}

static Operand result_of(Inliner *inliner, const Function *function) {
  return temporary(inliner, &inliner_frame(inliner, function)->result, function->result);
}

static void restart(Inliner *inliner, CallStack *stack, Activation callee) {
  callee.site = call_stack_top(stack)->statement;
  inliner_enter(inliner, stack, stack->len - 1, callee);
}

// ---- Tail calls

// Whether the activations from `depth` on have nothing left to do but pass a result on.
static bool only_tail_calls(const CallStack *stack, guint depth) {
  for (guint i = depth; i < stack->len; i++) {
    const Activation *activation = call_stack_at(stack, i);
    if (!is_tail_call(activation->function, activation_statement(activation)) ||
        (i > depth && activation->site != NO_INDEX))
      return false;
  }
  return true;
}

// ---- The threaded stack. The frame's `top` is the node of the innermost suspended activation.

static const Field *ghost_field(Inliner *inliner, const Record *node, const char *name, Type type) {
  FOR_EACH (const Field, field, node->fields)
    if (field->is_ghost && g_str_equal(field->name, name))
      return field;
  Field *added =
      program_add_field(inliner->policy->program, (Record *)node, name, type, node->location);
  added->is_ghost = true;
  return added;
}

static const Field *stacked_field(Inliner *inliner, Operand carrier) {
  return ghost_field(inliner, carrier.type.record, "stacked", operand_bool(true).type);
}

// The field that leads down the stack from an activation that will return to `site`.
static const Field *caller_field(Inliner *inliner, Operand carrier, const Function *function,
                                 size_t site) {
  size_t number = 0;
  for (size_t i = 0; i <= site; i++)
    number += is_recursion_site(function, i);
  return ghost_field(inliner, carrier.type.record,
                     program_name(inliner->policy->program, "caller%zu", number), carrier.type);
}

static Operand carrier_at(Inliner *inliner, const Activation *activation) {
  const Function *function = activation->function;
  return inliner_operand(
      inliner, function,
      operand_local(function, recursion_carrier(function, activation_statement(activation))));
}

// A record that others extend cannot get another field.
static bool may_suspend(const Inliner *inliner, const Activation *caller) {
  const size_t carrier = recursion_carrier(caller->function, activation_statement(caller));
  if (carrier == NO_INDEX)
    return false;
  FOR_EACH (const Record, record, inliner->policy->program->records)
    if (record->base == caller->function->locals[carrier].type.record)
      return false;
  return true;
}

static void suspend(Inliner *inliner, CallStack *stack, Activation callee) {
  Builder *builder = &inliner->builder;
  const Activation *caller = call_stack_top(stack);
  const Operand carrier = carrier_at(inliner, caller);
  const Operand top =
      temporary(inliner, &inliner_frame(inliner, caller->function)->top, carrier.type);
  const Field *stacked = stacked_field(inliner, carrier);
  build_guard(builder, build_load(builder, carrier, stacked), OPERATOR_EQUAL, operand_bool(false),
              "a recursion that meets a node twice");
  build_store(builder, carrier, stacked, operand_bool(true));
  if (caller->site != NO_INDEX)
    build_store(builder, carrier, caller_field(inliner, carrier, caller->function, caller->site),
                top);
  build_copy(builder, top, carrier);
  restart(inliner, stack, callee);
}

static void complete_at_site(Inliner *inliner, const CallStack *stack, size_t site,
                             Completed completed) {
  g_autoptr(GArray) resumed = g_array_copy((GArray *)stack);
  call_stack_top(resumed)->site = site;
  inliner_complete(inliner, resumed, completed);
}

// Pops the threaded stack. Where the resumed activation will return to is read from its node.
void recursion_resume(Inliner *inliner, CallStack *stack, ActivationPhase phase) {
  Builder *builder = &inliner->builder;
  const Function *function = call_stack_top(stack)->function;
  const bool throws = phase == ACTIVATION_GETS_EXCEPTION;
  const Completed completed = {throws ? inliner->exception : result_of(inliner, function), throws};
  const Operand carrier = carrier_at(inliner, call_stack_top(stack));
  const Operand top = inliner_frame(inliner, function)->top;

  build_copy(builder, carrier, top);
  build_store(builder, carrier, stacked_field(inliner, carrier), operand_bool(false));
  for (size_t site = 0; site < function->statement_count; site++) {
    if (!is_recursion_site(function, site) ||
        recursion_carrier(function, &function->statements[site]) == NO_INDEX)
      continue;
    const Field *below = caller_field(inliner, carrier, function, site);
    const JumpTarget elsewhere = graph_mark(builder->graph);
    build_copy(builder, top, build_load(builder, carrier, below));
    build_branch(builder, top, OPERATOR_NOT_EQUAL, operand_zero_like(top), elsewhere);
    build_store(builder, carrier, below, operand_zero_like(top));
    complete_at_site(inliner, stack, site, completed);
    graph_place(builder->graph, elsewhere);
  }
  complete_at_site(inliner, stack, NO_INDEX, completed);
}

static void leave_to_suspended(Inliner *inliner, CallStack *stack, Completed completed) {
  Activation *ended = call_stack_top(stack);
  const Operand kept = completed.throws ? inliner->exception : result_of(inliner, ended->function);
  if (operand_exists(kept))
    build_copy(&inliner->builder, kept, completed.value);
  ended->statement = ended->site;
  ended->site = NO_INDEX;
  build_jump(&inliner->builder,
             worklist_target(inliner->worklist,
                             completed.throws ? ACTIVATION_GETS_EXCEPTION : ACTIVATION_GETS_RESULT,
                             stack));
}

// ---- Relinking
//
// The caller of the activation at hand owes the store `top.f = result`, and the outermost one will
// return the frame's `result`. A nested call tells what this activation will return, so that store
// can be made now. That is too early only if a deeper activation touches the field or throws, and
// both are checked: the nodes with an early store form a path that ends at `top`.

static const Field *owed_field(const Activation *activation) {
  const Function *function = activation->function;
  return recursion_relinking_store(function, &function->statements[activation->site])->field;
}

void recursion_check_access(Inliner *inliner, const CallStack *stack, Operand node) {
  FOR_EACH_VALUE (const Activation, activation, stack)
    if (activation->site != NO_INDEX && activation->function->relinks) {
      Statement *check = build_statement(&inliner->builder, STATEMENT_CHECK_PATH);
      check->left = node;
      check->right = inliner_frame(inliner, activation->function)->top;
      check->field = owed_field(activation);
    }
}

// Mostly the field has that value already. The frame's `changed` remembers if it did not.
static void pay_store(Inliner *inliner, const CallStack *stack, Operand value) {
  Builder *builder = &inliner->builder;
  const InlinedFrame *frame = inliner_frame(inliner, call_stack_top(stack)->function);
  const Field *field = owed_field(call_stack_top(stack));
  const JumpTarget done = graph_mark(builder->graph);
  recursion_check_access(inliner, stack, frame->top);
  build_branch(builder, build_load(builder, frame->top, field), OPERATOR_NOT_EQUAL, value, done);
  build_store(builder, frame->top, field, value);
  build_copy(builder, frame->changed, operand_bool(true));
  graph_place(builder->graph, done);
}

static void descend(Inliner *inliner, CallStack *stack, Activation callee) {
  Builder *builder = &inliner->builder;
  const Activation *caller = call_stack_top(stack);
  const Function *function = caller->function;
  InlinedFrame *frame = inliner_frame(inliner, function);
  const Operand node = inliner_operand(
      inliner, function, recursion_relinking_store(function, activation_statement(caller))->left);
  if (caller->site == NO_INDEX) {
    build_copy(builder, result_of(inliner, function), node);
    build_copy(builder, temporary(inliner, &frame->changed, operand_bool(true).type),
               operand_bool(false));
  } else {
    pay_store(inliner, stack, node);
  }
  build_copy(builder, temporary(inliner, &frame->top, node.type), node);
  restart(inliner, stack, callee);
}

// Ends all the activations of the function at once, with the result of the outermost.
static void finish_relinking(Inliner *inliner, CallStack *stack, Completed completed) {
  const InlinedFrame *frame = inliner_frame(inliner, call_stack_top(stack)->function);
  if (completed.throws) {
    build_guard(&inliner->builder, frame->changed, OPERATOR_EQUAL, operand_bool(false),
                "an exception in a recursion that relinks");
  } else {
    pay_store(inliner, stack, completed.value);
    completed.value = frame->result;
  }
  inliner_leave(inliner, stack, completed);
}

// ---- The choice

void recursion_call(Inliner *inliner, CallStack *stack, guint depth, Activation callee) {
  const bool direct = depth + 1 == stack->len;
  callee.site = call_stack_at(stack, depth)->site;
  // A suspended activation counts on its constant parameters, which only direct calls keep.
  if (only_tail_calls(stack, depth) && (direct || callee.site == NO_INDEX))
    inliner_enter(inliner, stack, depth, callee);
  else if (!inliner->policy->program)
    build_unsupported(&inliner->builder, "a call that is recursive, and no tail call");
  else if (direct && callee.function->relinks &&
           recursion_relinking_store(callee.function, activation_statement(call_stack_top(stack))))
    descend(inliner, stack, callee);
  else if (direct && !callee.function->relinks && may_suspend(inliner, call_stack_top(stack)))
    suspend(inliner, stack, callee);
  else
    build_unsupported(&inliner->builder,
                      "a recursion that needs more than one node from each call in progress");
}

void recursion_leave(Inliner *inliner, CallStack *stack, Completed completed) {
  if (call_stack_top(stack)->function->relinks)
    finish_relinking(inliner, stack, completed);
  else
    leave_to_suspended(inliner, stack, completed);
}
