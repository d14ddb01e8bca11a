// Lowers expressions, from left to right as Java evaluates them.
#include "front/paired/lower.h"

static const Type bool_type = {.kind = TYPE_BOOL};
static const Type int_type = {.kind = TYPE_INT};

static const ExprInfo *info(const BodyLowering *lowering, const Expr *expr) {
  return expr_info(lowering->front, expr);
}

// Whether both are constants and the operation neither faults nor overflows.
static bool fold(Operand left, Operator op, Operand right, int64_t *result) {
  return left.local == NO_INDEX && right.local == NO_INDEX &&
         integer_apply(op, left.constant, right.constant, result);
}

size_t lower_temporary(BodyLowering *lowering, Type type) {
  return function_add_local(lowering->method, NULL, type);
}

static Statement *add_assignment(BodyLowering *lowering, StatementKind kind, size_t target,
                                 Location location) {
  Statement *statement = graph_add(lowering->graph, kind, location);
  statement->target = target;
  return statement;
}

void lower_copy(BodyLowering *lowering, size_t target, Operand value, Location location) {
  if (value.local != target)
    add_assignment(lowering, STATEMENT_COPY, target, location)->left = value;
}

static Operand copy_to_temporary(BodyLowering *lowering, Operand value, Location location) {
  size_t copy = lower_temporary(lowering, value.type);
  lower_copy(lowering, copy, value, location);
  return operand_local(lowering->method, copy);
}

// Saves a variable that a later operand may assign, as in `x + x++`.
static Operand protect(BodyLowering *lowering, Operand value, uint64_t assigned,
                       Location location) {
  bool at_risk = value.local != NO_INDEX && value.local != 0 &&
                 lowering->method->locals[value.local].name && (assigned & local_bit(value.local));
  return at_risk ? copy_to_temporary(lowering, value, location) : value;
}

static Operand lower_before(BodyLowering *lowering, const Expr *expr, const Expr *later) {
  return protect(lowering, lower_value(lowering, expr), info(lowering, later)->assigned,
                 expr->location);
}

static Statement *add_access(BodyLowering *lowering, StatementKind kind, Destination place) {
  Statement *access = graph_add(lowering->graph, kind, place.location);
  access->left = place.holder;
  access->field = place.field;
  if (operand_exists(place.index))
    access->index = place.index;
  return access;
}

static void deliver(BodyLowering *lowering, Operand value, Destination destination) {
  if (destination.kind == TO_LOCAL) {
    lower_copy(lowering, destination.local, value, destination.location);
  } else if (destination.kind == TO_CALLER) {
    lower_exit(lowering, EXIT_RETURN, value, destination.location);
  } else {
    add_access(lowering, STATEMENT_STORE, destination)->right = value;
  }
}

// The functions below compute a value. They may leave it in `target`, which is NO_INDEX if the
// caller has no local in mind, and they write that local only with their last statement.

static size_t target_or_temporary(BodyLowering *lowering, size_t target, Type type) {
  return target != NO_INDEX ? target : lower_temporary(lowering, type);
}

static Operand load(BodyLowering *lowering, Destination place, size_t target) {
  if (place.kind == TO_LOCAL)
    return operand_local(lowering->method, place.local);
  target = target_or_temporary(lowering, target, place.field->type);
  add_access(lowering, STATEMENT_LOAD, place)->target = target;
  return operand_local(lowering->method, target);
}

static Operand calculate(BodyLowering *lowering, Operand left, Operator op, Operand right,
                         size_t target, Location location) {
  int64_t result;
  if (fold(left, op, right, &result))
    return operand_constant(int_type, result);
  target = target_or_temporary(lowering, target, int_type);
  Statement *statement = add_assignment(lowering, STATEMENT_ARITHMETIC, target, location);
  statement->left = left;
  statement->op = op;
  statement->right = right;
  return operand_local(lowering->method, target);
}

static Operand lower_receiver(BodyLowering *lowering, const Expr *expr, uint64_t assigned_later) {
  if (!expr->left)
    return operand_local(lowering->method, 0);
  return protect(lowering, lower_value(lowering, expr->left), assigned_later, expr->location);
}

// The variable, field or element that a name, `x.f` or `x[i]` stands for. As in Java, null and a
// bad index fault only at the access, so after the right side of a plain assignment.
static Destination lower_place(BodyLowering *lowering, const Expr *expr, uint64_t assigned_later) {
  const ExprInfo *named = info(lowering, expr);
  if (!named->field)
    return (Destination){.kind = TO_LOCAL, .location = expr->location, .local = named->local};
  const Expr *index = expr->kind == EXPR_INDEX ? expr->right : NULL;
  const uint64_t assigned_by_index = index ? info(lowering, index)->assigned : 0;
  Destination place = {.kind = TO_FIELD,
                       .location = expr->location,
                       .local = NO_INDEX,
                       .holder = lower_receiver(lowering, expr, assigned_by_index | assigned_later),
                       .field = named->field};
  if (index)
    place.index = protect(lowering, lower_value(lowering, index), assigned_later, index->location);
  return place;
}

static Operand lower_length(BodyLowering *lowering, const Expr *expr, size_t target) {
  Operand array = lower_value(lowering, expr->left);
  target = target_or_temporary(lowering, target, int_type);
  add_assignment(lowering, STATEMENT_LENGTH, target, expr->location)->left = array;
  return operand_local(lowering->method, target);
}

static Operand lower_new_array(BodyLowering *lowering, const Expr *expr, size_t target) {
  Graph *graph = lowering->graph;
  Operand length = lower_value(lowering, expr->left);
  JumpTarget negative = graph_mark(graph), valid = graph_mark(graph);
  lower_branch(lowering, length, OPERATOR_LESS, operand_constant(int_type, 0), negative, valid,
               expr->location);
  graph_place(graph, negative);
  graph_add(graph, STATEMENT_FAULT, expr->location)->fault = FAULT_NEGATIVE_LENGTH;
  graph_place(graph, valid);
  target = target_or_temporary(lowering, target, info(lowering, expr)->type);
  Statement *creation = add_assignment(lowering, STATEMENT_NEW, target, expr->location);
  creation->record = info(lowering, expr)->type.record;
  creation->left = length;
  return operand_local(lowering->method, target);
}

static uint64_t assigned_by_arguments(const BodyLowering *lowering, const Expr *call,
                                      size_t first) {
  uint64_t assigned = 0;
  for (size_t i = first; i < call->arguments->len; i++)
    assigned |= info(lowering, call->arguments->pdata[i])->assigned;
  return assigned;
}

static Operand *lower_arguments(BodyLowering *lowering, const Expr *call) {
  Operand *arguments = g_new(Operand, call->arguments->len);
  for (size_t i = 0; i < call->arguments->len; i++) {
    const Expr *argument = call->arguments->pdata[i];
    arguments[i] = protect(lowering, lower_value(lowering, argument),
                           assigned_by_arguments(lowering, call, i + 1), argument->location);
  }
  return arguments;
}

static Statement *add_call(BodyLowering *lowering, Operand receiver, const Function *callee,
                           Operand *arguments, Location location) {
  Statement *call = graph_add(lowering->graph, STATEMENT_CALL, location);
  call->left = receiver;
  call->callee = callee;
  call->arguments = arguments;
  call->argument_count = callee->parameter_count;
  lower_attach_handler(lowering, call);
  return call;
}

void lower_super_call(BodyLowering *lowering, const Function *constructor, const Expr *call) {
  Operand *arguments = call ? lower_arguments(lowering, call) : NULL;
  add_call(lowering, operand_local(lowering->method, 0), constructor, arguments,
           call ? call->location : lowering->method->location);
}

static void lower_method_call(BodyLowering *lowering, const Expr *expr, size_t target) {
  const Function *callee = info(lowering, expr)->method;
  Operand receiver = lower_receiver(lowering, expr, assigned_by_arguments(lowering, expr, 0));
  Statement *call =
      add_call(lowering, receiver, callee, lower_arguments(lowering, expr), expr->location);
  call->target = target;
  call->dispatch =
      callee->visibility != VISIBILITY_PRIVATE && !(expr->left && expr->left->kind == EXPR_SUPER);
}

// A constructor may throw, and its arguments may read the target: `target` must be fresh.
static Operand lower_new_object(BodyLowering *lowering, const Expr *expr, size_t target) {
  const ExprInfo *creation = info(lowering, expr);
  Operand *arguments = lower_arguments(lowering, expr);
  target = target_or_temporary(lowering, target, creation->type);
  add_assignment(lowering, STATEMENT_NEW, target, expr->location)->record =
      type_object(creation->type);
  Operand object = operand_local(lowering->method, target);
  add_call(lowering, object, creation->method, arguments, expr->location);
  return object;
}

static Operand lower_allocation_or_call(BodyLowering *lowering, const Expr *expr, size_t target) {
  target = target_or_temporary(lowering, target, info(lowering, expr)->type);
  if (expr->kind == EXPR_NEW_NODE)
    add_assignment(lowering, STATEMENT_NEW, target, expr->location)->record =
        info(lowering, expr)->type.record;
  else if (info(lowering, expr)->builtin == BUILTIN_CHOOSE)
    add_assignment(lowering, STATEMENT_CHOOSE, target, expr->location);
  else
    lower_method_call(lowering, expr, target);
  return operand_local(lowering->method, target);
}

static Operand lower_update(BodyLowering *lowering, const Expr *expr, bool wants_old_value) {
  uint64_t assigned = info(lowering, expr->right)->assigned;
  Destination place = lower_place(lowering, expr->left, assigned);
  if (wants_old_value)
    assigned = UINT64_MAX;
  Operand old = protect(lowering, load(lowering, place, NO_INDEX), assigned, expr->location);
  Operand change = lower_value(lowering, expr->right);
  Operand new = calculate(lowering, old, expr->op, change, place.local, expr->location);
  deliver(lowering, new, place);
  return wants_old_value ? old : new;
}

static Operand lower_assignment(BodyLowering *lowering, const Expr *expr, bool wants_value) {
  Destination place = lower_place(lowering, expr->left, info(lowering, expr->right)->assigned);
  if (place.kind == TO_FIELD && wants_value) {
    Operand value = lower_value(lowering, expr->right);
    deliver(lowering, value, place);
    return value;
  }
  lower_to(lowering, expr->right, place);
  return place.kind == TO_LOCAL ? load(lowering, place, NO_INDEX) : place.holder;
}

static bool needs_branches(const Expr *expr) {
  return expr->kind == EXPR_NOT || expr->kind == EXPR_AND || expr->kind == EXPR_OR ||
         expr->kind == EXPR_COMPARE || expr->kind == EXPR_CONDITIONAL;
}

static Operand lower_with_target(BodyLowering *lowering, const Expr *expr, size_t target,
                                 bool fresh) {
  const ExprInfo *value = info(lowering, expr);
  switch (expr->kind) {
  case EXPR_THIS:
  case EXPR_SUPER:
    return operand_local(lowering->method, value->local == NO_INDEX ? 0 : value->local);
  case EXPR_NAME:
  case EXPR_FIELD:
  case EXPR_INDEX:
    return expr_is_length(lowering->front, expr)
               ? lower_length(lowering, expr, target)
               : load(lowering, lower_place(lowering, expr, 0), target);
  case EXPR_NEW_ARRAY:
    return lower_new_array(lowering, expr, target);
  case EXPR_CALL:
  case EXPR_NEW_NODE:
    return lower_allocation_or_call(lowering, expr, target);
  case EXPR_NEW_OBJECT:
    return lower_new_object(lowering, expr, fresh ? target : NO_INDEX);
  case EXPR_NEGATE:
    return calculate(lowering, operand_constant(int_type, 0), OPERATOR_SUBTRACT,
                     lower_value(lowering, expr->left), target, expr->location);
  case EXPR_ARITHMETIC: {
    Operand left = lower_before(lowering, expr->left, expr->right);
    return calculate(lowering, left, expr->op, lower_value(lowering, expr->right), target,
                     expr->location);
  }
  case EXPR_ASSIGN:
    return lower_assignment(lowering, expr, true);
  case EXPR_UPDATE:
  case EXPR_POSTFIX:
    return lower_update(lowering, expr, expr->kind == EXPR_POSTFIX);
  default:
    return operand_constant(value->type, expr->value);
  }
}

Operand lower_value(BodyLowering *lowering, const Expr *expr) {
  if (!needs_branches(expr))
    return lower_with_target(lowering, expr, NO_INDEX, false);
  size_t local = lower_temporary(lowering, info(lowering, expr)->type);
  lower_to(
      lowering, expr,
      (Destination){.kind = TO_LOCAL, .location = expr->location, .local = local, .fresh = true});
  return operand_local(lowering->method, local);
}

void lower_to(BodyLowering *lowering, const Expr *expr, Destination destination) {
  if (!needs_branches(expr)) {
    size_t target = destination.kind == TO_LOCAL ? destination.local : NO_INDEX;
    deliver(lowering, lower_with_target(lowering, expr, target, destination.fresh), destination);
    return;
  }
  Graph *graph = lowering->graph;
  JumpTarget cases[] = {graph_mark(graph), graph_mark(graph)}, end = graph_mark(graph);
  lower_condition(lowering, expr->condition ? expr->condition : expr, cases[0], cases[1]);
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    graph_place(graph, cases[i]);
    if (expr->condition)
      lower_to(lowering, i == 0 ? expr->left : expr->right, destination);
    else
      deliver(lowering, operand_constant(bool_type, i == 0), destination);
    graph_jump(graph, end, expr->location);
  }
  graph_place(graph, end);
}

void lower_branch(BodyLowering *lowering, Operand left, Operator op, Operand right,
                  JumpTarget if_true, JumpTarget if_false, Location location) {
  int64_t holds;
  if (fold(left, op, right, &holds) &&
      !(lowering->unfolded && *lowering->unfolded == (holds ? if_true : if_false))) {
    graph_jump(lowering->graph, holds ? if_true : if_false, location);
    return;
  }
  Statement *branch = graph_add(lowering->graph, STATEMENT_BRANCH, location);
  branch->left = left;
  branch->op = op;
  branch->right = right;
  branch->next = if_true;
  branch->otherwise = if_false;
}

void lower_condition(BodyLowering *lowering, const Expr *expr, JumpTarget if_true,
                     JumpTarget if_false) {
  Graph *graph = lowering->graph;
  if (expr->kind == EXPR_NOT) {
    JumpTarget operand_true = if_false, operand_false = if_true;
    lower_condition(lowering, expr->left, operand_true, operand_false);
  } else if (expr->kind == EXPR_AND || expr->kind == EXPR_OR) {
    JumpTarget second = graph_mark(graph);
    lower_condition(lowering, expr->left, expr->kind == EXPR_AND ? second : if_true,
                    expr->kind == EXPR_AND ? if_false : second);
    graph_place(graph, second);
    lower_condition(lowering, expr->right, if_true, if_false);
  } else if (expr->kind == EXPR_CONDITIONAL) {
    JumpTarget first = graph_mark(graph), second = graph_mark(graph);
    lower_condition(lowering, expr->condition, first, second);
    graph_place(graph, first);
    lower_condition(lowering, expr->left, if_true, if_false);
    graph_place(graph, second);
    lower_condition(lowering, expr->right, if_true, if_false);
  } else if (expr->kind == EXPR_COMPARE) {
    Operand left = lower_before(lowering, expr->left, expr->right);
    lower_branch(lowering, left, expr->op, lower_value(lowering, expr->right), if_true, if_false,
                 expr->location);
  } else {
    lower_branch(lowering, lower_value(lowering, expr), OPERATOR_NOT_EQUAL,
                 operand_constant(bool_type, false), if_true, if_false, expr->location);
  }
}

static void lower_free(BodyLowering *lowering, const Expr *call) {
  const Expr *argument = call->arguments->pdata[0];
  Operand node = lower_value(lowering, argument);
  if (!info(lowering, argument)->is_null)
    graph_add(lowering->graph, STATEMENT_FREE, call->location)->left = node;
}

static void lower_assertion(BodyLowering *lowering, const Expr *call, StatementKind failure) {
  JumpTarget holds = graph_mark(lowering->graph), fails = graph_mark(lowering->graph);
  // The code behind `require(false)` stays, so that a claim can tell that no run gets there.
  lowering->unfolded = failure == STATEMENT_FAIL_REQUIRE ? &fails : NULL;
  lower_condition(lowering, call->arguments->pdata[0], holds, fails);
  lowering->unfolded = NULL;
  graph_place(lowering->graph, fails);
  graph_add(lowering->graph, failure, call->location)->fault =
      failure == STATEMENT_FAULT ? FAULT_ASSERT : FAULT_NONE;
  graph_place(lowering->graph, holds);
}

void lower_effect(BodyLowering *lowering, const Expr *expr) {
  Builtin builtin = info(lowering, expr)->builtin;
  if (builtin == BUILTIN_FREE)
    lower_free(lowering, expr);
  else if (builtin == BUILTIN_ASSERT)
    lower_assertion(lowering, expr, STATEMENT_FAULT);
  else if (builtin == BUILTIN_REQUIRE)
    lower_assertion(lowering, expr, STATEMENT_FAIL_REQUIRE);
  else if (expr->kind == EXPR_CALL && builtin == BUILTIN_NONE)
    lower_method_call(lowering, expr, NO_INDEX);
  else if (expr->kind == EXPR_ASSIGN)
    lower_assignment(lowering, expr, false);
  else if (expr->kind == EXPR_POSTFIX)
    lower_update(lowering, expr, false);
  else
    lower_value(lowering, expr);
}
