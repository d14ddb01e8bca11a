// Calls, returns and exceptions.
//
// A call is inlined. A recursive call cannot be, and becomes a loop in one of two ways:
//
// - If the caller only passes the result on, the callee takes its place.
// - Otherwise the caller is suspended. A recursion down a list or a tree needs just one node from
//   each suspended activation, and never the same node twice, so the stack is threaded through
//   those nodes: each points to the one below by a bookkeeping field, and *which* field that is
//   tells where the activation will return. The prover then sees a list with back pointers.
#include "prove/flattener.h"

#include "program/liveness.h"
#include "prove/sorts.h"

// Keys for flatten_slot, beyond a method's locals.
typedef enum Extra { EXTRA_TOP, EXTRA_RESULT, EXTRA_MARK, EXTRA_ARGUMENT } Extra;

static Slot *extra_slot(Flattener *flattener, const Method *method, size_t extra, Sort sort) {
  return flatten_slot(flattener, method, method->local_count + extra, sort, NULL);
}

static const Statement *statement_of(const Activation *activation) {
  return &activation->method->statements[activation->statement];
}

// ---- Passing arguments

// Starts the callee, after ending the activations from `depth` on. The arguments are all read
// before any parameter is written, because a recursive call reads its own parameters.
static void enter(Flattener *flattener, Context *context, const Method *callee, guint depth,
                  size_t site) {
  const Statement *call = statement_of(context_top(context));
  g_autofree Binding *known = g_new(Binding, callee->parameter_count + 1);
  g_autofree Slot **values = g_new0(Slot *, callee->parameter_count + 1);
  for (size_t i = 0; i <= callee->parameter_count; i++) {
    const Operand argument = i ? call->arguments[i - 1] : call->left;
    const Slot *parameter = flatten_local(flattener, callee, i);
    known[i] = flatten_known(context, argument);
    if (parameter) {
      values[i] = extra_slot(flattener, callee, EXTRA_ARGUMENT + i, parameter->sort);
      flatten_copy(flattener, values[i], flatten_term(flattener, context, argument));
    }
  }
  while (context->activations->len > depth)
    context_pop(context);
  context_push(context, callee, site);
  for (size_t i = 0; i <= callee->parameter_count; i++)
    if (values[i])
      flatten_copy(flattener, flatten_local(flattener, callee, i), term_of(values[i]));
    else
      context_bind(context, (Binding){callee, i, known[i].entity, 0});
  flatten_goto(flattener, context, 0);
}

// ---- Tail calls

// Whether the method returns `result` at once, if the call gave that. Only a bool may be tested or
// replaced by a constant on the way; any other value must be copied unchanged.
static bool passes_on(const Method *method, const Statement *call, int64_t result) {
  size_t holder = call->target;
  int64_t value = result;
  const Statement *at = &method->statements[call->next];
  for (size_t steps = 0; steps < method->statement_count; steps++) {
    const bool constant = at->left.local == NO_INDEX;
    if (at->kind == STATEMENT_RETURN && at->left.type.kind == TYPE_VOID)
      return true;
    if (!constant && at->left.local != holder)
      return false;
    const int64_t left = constant ? at->left.constant : value;
    size_t next = at->next;
    if (at->kind == STATEMENT_RETURN)
      return left == result && call->target != NO_INDEX &&
             (!constant || method->result.kind == TYPE_BOOL);
    if (at->kind == STATEMENT_COPY && (!constant || at->left.type.kind == TYPE_BOOL)) {
      holder = at->target;
      value = left;
    } else if (at->kind == STATEMENT_BRANCH && at->left.type.kind == TYPE_BOOL &&
               at->right.local == NO_INDEX) {
      next = (left == at->right.constant) == (at->op == OPERATOR_EQUAL) ? next : at->otherwise;
    } else if (at->kind != STATEMENT_SKIP) {
      return false;
    }
    at = &method->statements[next];
  }
  return false;
}

static bool is_tail_call(const Method *method, const Statement *call) {
  if (call->handler != NO_INDEX)
    return false;
  if (method->result.kind != TYPE_VOID && !type_equal(method->result, call->callee->result))
    return false;
  return passes_on(method, call, 0) && passes_on(method, call, 1);
}

// Whether the activations from `depth` on have nothing left to do but pass a result on.
static bool only_tail_calls(const Context *context, guint depth) {
  for (guint i = depth; i < context->activations->len; i++) {
    const Activation *activation = &g_array_index(context->activations, Activation, i);
    if (!is_tail_call(activation->method, statement_of(activation)) ||
        (i > depth && activation->site != NO_INDEX))
      return false;
  }
  return true;
}

// ---- The threaded stack

static bool calls_itself(const Method *method, const Statement *statement) {
  return statement->kind == STATEMENT_CALL &&
         (statement->callee == method || (statement->dispatch && !method->is_constructor &&
                                          statement->callee->slot == method->slot));
}

static bool is_site(const Method *method, size_t index) {
  const Statement *statement = &method->statements[index];
  return calls_itself(method, statement) && !is_tail_call(method, statement);
}

// A parameter with the same value in every activation needs no saving. That includes `this`.
static bool is_constant_parameter(const Method *method, size_t local) {
  for (size_t i = 0; local <= method->parameter_count && i < method->statement_count; i++) {
    const Statement *statement = &method->statements[i];
    if (statement->target == local)
      return false;
    if (calls_itself(method, statement) && statement->callee->parameter_count >= local &&
        (local ? statement->arguments[local - 1] : statement->left).local != local)
      return false;
  }
  return local <= method->parameter_count;
}

// The local whose node carries the activation suspended at this call, or NO_INDEX if one node is
// not enough to save it.
static size_t carrier_of(const Method *method, const Statement *call) {
  g_autoptr(Liveness) liveness = liveness_new(method);
  size_t carrier = NO_INDEX;
  for (size_t local = 0; local < method->local_count; local++) {
    if (local == call->target || !liveness_is_live(liveness, call->next, local) ||
        is_constant_parameter(method, local))
      continue;
    if (carrier != NO_INDEX || method->locals[local].type.kind != TYPE_NODE)
      return NO_INDEX;
    carrier = local;
  }
  for (size_t local = 1; carrier == NO_INDEX && local <= method->parameter_count; local++)
    if (method->locals[local].type.kind == TYPE_NODE && !is_constant_parameter(method, local))
      carrier = local;
  return carrier;
}

static bool can_suspend(const Method *method, const Statement *call) {
  return call->handler == NO_INDEX && method->result.kind != TYPE_OBJECT &&
         carrier_of(method, call) != NO_INDEX;
}

static const Column *mark_column(Flattener *flattener) {
  return model_bookkeeping_column(flattener->model, flattener->routine->side, SORT_FLAG, "stacked");
}

// The field that leads down the stack from an activation that will return to `site`.
static const Column *stack_column(Flattener *flattener, const Method *method, size_t site) {
  size_t number = 0;
  for (size_t i = 0; i <= site; i++)
    number += is_site(method, i);
  return model_bookkeeping_column(flattener->model, flattener->routine->side, SORT_NODE,
                                  model_string(flattener->model, "caller%zu", number));
}

static void load(Flattener *flattener, Slot *target, Slot *node, const Column *column) {
  flatten_emit(flattener, (Instruction){.kind = INSTRUCTION_LOAD,
                                        .target = target,
                                        .left = term_of(node),
                                        .column = column});
}

static void store(Flattener *flattener, Slot *node, const Column *column, Term value) {
  flatten_emit(flattener, (Instruction){.kind = INSTRUCTION_STORE,
                                        .left = term_of(node),
                                        .column = column,
                                        .right = value});
}

static void suspend(Flattener *flattener, Context *context, size_t carrier_local) {
  const Activation caller = *context_top(context);
  Slot *carrier = flatten_local(flattener, caller.method, carrier_local);
  Slot *top = extra_slot(flattener, caller.method, EXTRA_TOP, SORT_NODE);
  Slot *mark = extra_slot(flattener, caller.method, EXTRA_MARK, SORT_FLAG);

  load(flattener, mark, carrier, mark_column(flattener));
  Instruction *fresh =
      flatten_branch(flattener, SORT_FLAG, term_of(mark), OPERATOR_NOT_EQUAL, (Term){0});
  flatten_stop(flattener, INSTRUCTION_UNMODELLED, "a recursion that meets a node twice");
  flattener->cursor = fresh;
  store(flattener, carrier, mark_column(flattener), (Term){NULL, 1});
  if (caller.site != NO_INDEX)
    store(flattener, carrier, stack_column(flattener, caller.method, caller.site), term_of(top));
  flatten_copy(flattener, top, term_of(carrier));
  enter(flattener, context, caller.method, context->activations->len - 1, caller.statement);
}

// Continues the top activation after its call has ended, with `value` or with an exception.
static void after_call(Flattener *flattener, const Context *ended, Term value, Entity *object) {
  g_autoptr(Context) context = context_copy(ended);
  const Activation *top = context_top(context);
  const Statement *call = statement_of(top);
  const int64_t thrown = context->thrown;
  context->resuming = false;
  context->thrown = 0;
  if (thrown) {
    flatten_throw(flattener, context, thrown);
    return;
  }
  Slot *target = flatten_local(flattener, top->method, call->target);
  if (target)
    flatten_copy(flattener, target, value);
  else if (call->target != NO_INDEX)
    context_bind(context, (Binding){top->method, call->target, object, 0});
  flatten_goto(flattener, context, call->next);
}

static Slot *result_slot(Flattener *flattener, const Method *method) {
  if (method->result.kind == TYPE_VOID)
    return NULL;
  return extra_slot(flattener, method, EXTRA_RESULT,
                    sort_of(flattener->model, method->result, method));
}

// Pops the threaded stack. Where the resumed activation will return to is read from its node.
void flatten_resume(Flattener *flattener, Context *context) {
  const Method *method = context_top(context)->method;
  const Statement *call = statement_of(context_top(context));
  const Term result = term_of(context->thrown ? NULL : result_slot(flattener, method));
  Slot *carrier = flatten_local(flattener, method, carrier_of(method, call));
  Slot *top = extra_slot(flattener, method, EXTRA_TOP, SORT_NODE);
  flattener->location = call->location;

  flatten_copy(flattener, carrier, term_of(top));
  store(flattener, carrier, mark_column(flattener), (Term){0});
  for (size_t site = 0; site < method->statement_count; site++) {
    if (!is_site(method, site) || !can_suspend(method, &method->statements[site]))
      continue;
    const Column *below = stack_column(flattener, method, site);
    load(flattener, top, carrier, below);
    Instruction *elsewhere =
        flatten_branch(flattener, SORT_NODE, term_of(top), OPERATOR_NOT_EQUAL, (Term){0});
    store(flattener, carrier, below, (Term){0});
    context_top(context)->site = site;
    after_call(flattener, context, result, NULL);
    flattener->cursor = elsewhere;
  }
  context_top(context)->site = NO_INDEX;
  after_call(flattener, context, result, NULL);
}

// ---- The statements

void flatten_call(Flattener *flattener, Context *context, const Statement *call) {
  const Entity *receiver = flatten_known(context, call->left).entity;
  if (!receiver) {
    flatten_stop(flattener, INSTRUCTION_FAULT, "a null object may be used");
    return;
  }
  const Method *callee = class_dispatch(receiver->class, call);
  const guint count = context->activations->len;
  guint depth = 0;
  while (depth < count && g_array_index(context->activations, Activation, depth).method != callee)
    depth++;

  const size_t site =
      depth < count ? g_array_index(context->activations, Activation, depth).site : NO_INDEX;
  const bool direct = depth + 1 == count;
  // A suspended activation counts on its constant parameters, which only direct calls keep.
  if (depth == count || (only_tail_calls(context, depth) && (direct || site == NO_INDEX)))
    enter(flattener, context, callee, depth, site);
  else if (direct && can_suspend(callee, call))
    suspend(flattener, context, carrier_of(callee, call));
  else
    flatten_stop(flattener, INSTRUCTION_UNMODELLED,
                 "a recursion that needs more than one node from each call in progress");
}

// Ends the top activation, by a return or else by context->thrown.
static void end_activation(Flattener *flattener, Context *context, Term value, Entity *object) {
  const Activation ended = *context_top(context);
  if (ended.site != NO_INDEX) {
    Slot *result = context->thrown ? NULL : result_slot(flattener, ended.method);
    if (result)
      flatten_copy(flattener, result, value);
    context->resuming = true;
    context_top(context)->site = NO_INDEX;
    flatten_goto(flattener, context, ended.site);
    return;
  }
  context_pop(context);
  if (context->activations->len)
    after_call(flattener, context, value, object);
  else if (context->thrown)
    flatten_leave(flattener, context,
                  (Instruction){.kind = INSTRUCTION_THROW, .left.constant = context->thrown});
  else
    flattener->sequel(flattener, context, value, object);
}

void flatten_return(Flattener *flattener, Context *context, const Statement *statement) {
  end_activation(flattener, context, flatten_term(flattener, context, statement->left),
                 flatten_known(context, statement->left).entity);
}

// The statement at the top of the context, a throw or a call, has raised the exception.
void flatten_throw(Flattener *flattener, Context *context, int64_t exception) {
  const Activation *top = context_top(context);
  const Statement *statement = statement_of(top);
  if (statement->handler == NO_INDEX) {
    context->thrown = exception;
    end_activation(flattener, context, (Term){0}, NULL);
    return;
  }
  context_bind(context, (Binding){top->method, statement->caught, NULL, exception});
  flatten_goto(flattener, context, statement->handler);
}
