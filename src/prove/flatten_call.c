// Calls, returns and exceptions.
//
// A call is inlined. A recursive call cannot be, and becomes a loop in one of three ways:
//
// - If the caller only passes the result on, the callee takes its place.
// - If it only links the result into a node that it then returns (`n.left = put(n.left); return
// n`),
//   each such store is made on the way down, as soon as its value is known.
// - Otherwise the caller is suspended. A recursion down a list or a tree needs just one node from
//   each suspended activation, and never the same node twice, so the stack is threaded through
//   those nodes: each points to the one below by a bookkeeping field, and *which* field that is
//   tells where the activation will return. The prover then sees a list with back pointers.
#include "prove/flattener.h"

#include "prove/recursion.h"
#include "prove/sorts.h"

// Keys for flatten_slot, beyond a method's locals.
typedef enum Extra { EXTRA_TOP, EXTRA_RESULT, EXTRA_MARK, EXTRA_OLD, EXTRA_ARGUMENT } Extra;

static Slot *extra_slot(Flattener *flattener, const Function *method, size_t extra, Sort sort) {
  return flatten_slot(flattener, method, method->local_count + extra, sort, NULL);
}

static const Statement *statement_of(const Activation *activation) {
  return &activation->method->statements[activation->statement];
}

static void give_up_here(Flattener *flattener, const char *construct) {
  flatten_emit(flattener,
               (Instruction){.kind = INSTRUCTION_UNMODELLED, .text = construct, .avoidable = true});
}

// ---- Passing arguments

// Starts the callee, after ending the activations from `depth` on. The arguments are all read
// before any parameter is written, because a recursive call reads its own parameters.
static void enter(Flattener *flattener, Context *context, const Function *callee, guint depth,
                  size_t site) {
  const Statement *call = statement_of(context_top(context));
  g_autofree StaticBinding *known = g_new(StaticBinding, callee->parameter_count + 1);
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
      context_bind(context, (StaticBinding){callee, i, known[i].entity, 0});
  flatten_goto(flattener, context, 0);
}

// ---- Tail calls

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

static const Column *mark_column(Flattener *flattener) {
  return model_bookkeeping_column(flattener->model, flattener->routine->side, SORT_FLAG, "stacked");
}

// The field that leads down the stack from an activation that will return to `site`.
static const Column *stack_column(Flattener *flattener, const Function *method, size_t site) {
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

static void store(Flattener *flattener, Slot *node, const Column *column, FlatOperand value) {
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
      flatten_branch(flattener, SORT_FLAG, term_of(mark), OPERATOR_NOT_EQUAL, (FlatOperand){0});
  give_up_here(flattener, "a recursion that meets a node twice");
  flattener->cursor = fresh;
  store(flattener, carrier, mark_column(flattener), (FlatOperand){NULL, 1});
  if (caller.site != NO_INDEX)
    store(flattener, carrier, stack_column(flattener, caller.method, caller.site), term_of(top));
  flatten_copy(flattener, top, term_of(carrier));
  enter(flattener, context, caller.method, context->activations->len - 1, caller.statement);
}

// Continues the top activation after its call has ended, with `value` or with an exception.
static void after_call(Flattener *flattener, const Context *ended, FlatOperand value,
                       Entity *object) {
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
    context_bind(context, (StaticBinding){top->method, call->target, object, 0});
  flatten_goto(flattener, context, call->next);
}

static Slot *result_slot(Flattener *flattener, const Function *method) {
  if (method->result.kind == TYPE_VOID)
    return NULL;
  return extra_slot(flattener, method, EXTRA_RESULT,
                    sort_of(flattener->model, method->result, method));
}

// Pops the threaded stack. Where the resumed activation will return to is read from its node.
void flatten_resume(Flattener *flattener, Context *context) {
  const Function *method = context_top(context)->method;
  const Statement *call = statement_of(context_top(context));
  const FlatOperand result = term_of(context->thrown ? NULL : result_slot(flattener, method));
  Slot *carrier = flatten_local(flattener, method, carrier_of(method, call));
  Slot *top = extra_slot(flattener, method, EXTRA_TOP, SORT_NODE);
  flattener->location = call->location;

  flatten_copy(flattener, carrier, term_of(top));
  store(flattener, carrier, mark_column(flattener), (FlatOperand){0});
  for (size_t site = 0; site < method->statement_count; site++) {
    if (!is_site(method, site) || !can_suspend(method, &method->statements[site]))
      continue;
    const Column *below = stack_column(flattener, method, site);
    load(flattener, top, carrier, below);
    Instruction *elsewhere =
        flatten_branch(flattener, SORT_NODE, term_of(top), OPERATOR_NOT_EQUAL, (FlatOperand){0});
    store(flattener, carrier, below, (FlatOperand){0});
    context_top(context)->site = site;
    after_call(flattener, context, result, NULL);
    flattener->cursor = elsewhere;
  }
  context_top(context)->site = NO_INDEX;
  after_call(flattener, context, result, NULL);
}

// ---- Relinking
//
// The activation at hand owes the store `top.f = result`, and the outermost one will return
// EXTRA_RESULT. A nested call tells what this activation will return, so its store can be made now.
// That is too early only if a deeper activation touches the field or throws, and both are checked.

static bool relinks(const Flattener *flattener, const Function *method) {
  return !flattener->model->modelling.suspends && only_relinks(method);
}

static const Column *owed_column(Flattener *flattener, const Activation *activation) {
  const Function *method = activation->method;
  const Statement *owed = relinking_store(method, &method->statements[activation->site]);
  return model_column(flattener->model, flattener->routine->side, owed->field);
}

static void guard(Flattener *flattener, FlatOperand node, Slot *top, const Column *column) {
  flatten_emit(flattener, (Instruction){.kind = INSTRUCTION_GUARD,
                                        .left = node,
                                        .right = term_of(top),
                                        .guarded = column});
}

void flatten_guard_access(Flattener *flattener, const Context *context, FlatOperand node) {
  FOR_EACH_VALUE (const Activation, activation, context->activations)
    if (activation->site != NO_INDEX && relinks(flattener, activation->method))
      guard(flattener, node, extra_slot(flattener, activation->method, EXTRA_TOP, SORT_NODE),
            owed_column(flattener, activation));
}

// Mostly the field has that value already. EXTRA_MARK remembers if it did not.
static void pay_store(Flattener *flattener, const Context *context, FlatOperand value) {
  const Activation *owing = context_top(context);
  Slot *top = extra_slot(flattener, owing->method, EXTRA_TOP, SORT_NODE);
  Slot *old = extra_slot(flattener, owing->method, EXTRA_OLD, SORT_NODE);
  const Column *column = owed_column(flattener, owing);
  flatten_guard_access(flattener, context, term_of(top));
  load(flattener, old, top, column);
  Instruction *done = flatten_branch(flattener, SORT_NODE, term_of(old), OPERATOR_NOT_EQUAL, value);
  store(flattener, top, column, value);
  flatten_copy(flattener, extra_slot(flattener, owing->method, EXTRA_MARK, SORT_FLAG),
               (FlatOperand){NULL, 1});
  flattener->cursor->next = done;
  flattener->cursor = done;
}

static void descend(Flattener *flattener, Context *context, const Statement *call) {
  const Activation caller = *context_top(context);
  const FlatOperand node =
      flatten_term(flattener, context, relinking_store(caller.method, call)->left);
  if (caller.site == NO_INDEX) {
    flatten_copy(flattener, result_slot(flattener, caller.method), node);
    flatten_copy(flattener, extra_slot(flattener, caller.method, EXTRA_MARK, SORT_FLAG),
                 (FlatOperand){0});
  } else {
    pay_store(flattener, context, node);
  }
  flatten_copy(flattener, extra_slot(flattener, caller.method, EXTRA_TOP, SORT_NODE), node);
  enter(flattener, context, caller.method, context->activations->len - 1, caller.statement);
}

// Ends all the activations of the method at once, and returns the result of the outermost.
static FlatOperand finish_relinking(Flattener *flattener, Context *context, FlatOperand value) {
  const Function *method = context_top(context)->method;
  if (!context->thrown) {
    pay_store(flattener, context, value);
    return term_of(result_slot(flattener, method));
  }
  const FlatOperand changed = term_of(extra_slot(flattener, method, EXTRA_MARK, SORT_FLAG));
  Instruction *unchanged =
      flatten_branch(flattener, SORT_FLAG, changed, OPERATOR_NOT_EQUAL, (FlatOperand){0});
  give_up_here(flattener, "an exception in a recursion that relinks");
  flattener->cursor = unchanged;
  return value;
}

// ---- The statements

void flatten_call(Flattener *flattener, Context *context, const Statement *call) {
  const Entity *receiver = flatten_known(context, call->left).entity;
  if (!receiver) {
    flatten_stop(flattener, INSTRUCTION_FAULT, "a null object may be used");
    return;
  }
  const Function *callee = class_dispatch(receiver->class, call);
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
  else if (direct && relinks(flattener, callee))
    descend(flattener, context, call);
  else if (direct && can_suspend(callee, call))
    suspend(flattener, context, carrier_of(callee, call));
  else
    flatten_stop(flattener, INSTRUCTION_UNMODELLED,
                 "a recursion that needs more than one node from each call in progress");
}

// Ends the top activation, by a return or else by context->thrown.
static void end_activation(Flattener *flattener, Context *context, FlatOperand value,
                           Entity *object) {
  const Activation ended = *context_top(context);
  if (ended.site != NO_INDEX && relinks(flattener, ended.method)) {
    value = finish_relinking(flattener, context, value);
  } else if (ended.site != NO_INDEX) {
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
    end_activation(flattener, context, (FlatOperand){0}, NULL);
    return;
  }
  context_bind(context, (StaticBinding){top->method, statement->caught, NULL, exception});
  flatten_goto(flattener, context, statement->handler);
}
