// Symbolic execution of a rule's programs.
#include "apps/refactor/execute.h"

#include "base/each.h"
#include "front/paired/front.h"

enum { MAX_DEPTH = 2 * TREE_MAX_DEPTH, STEP_WORK = 8 };

typedef struct HelperCall {
  const MethodSyntax *helper;
  const struct HelperCall *caller;
} HelperCall;

static Term evaluate(Executor *executor, const Expr *expr);
static void execute(Executor *executor, const Stmt *stmt);

// Paths

static size_t slot_count(const Executor *executor) {
  return executor->semantics->place_count + executor->names.names->len;
}

static bool is_dead(const Executor *executor, const Store *store) {
  return !store || smt_is(executor->semantics->z3, store->reached, false);
}

static Store *merge(const Executor *executor, Store *a, Store *b) {
  if (is_dead(executor, a) || is_dead(executor, b))
    return is_dead(executor, a) && b ? b : a;
  Store *merged = store_select(executor->semantics, a->reached, a, b);
  merged->reached = smt_or(executor->semantics->z3, a->reached, b->reached);
  return merged;
}

// Takes the paths on which the condition holds out of the current ones.
static Store *split(Executor *executor, Term condition) {
  const Z3 *z3 = executor->semantics->z3;
  Store *taken = store_copy(executor->semantics, executor->now, slot_count(executor));
  taken->reached = smt_and(z3, executor->now->reached, condition);
  executor->now->reached = smt_and(z3, executor->now->reached, smt_not(z3, condition));
  return taken;
}

// Adds paths, which may be NULL, to the current ones.
static void join(Executor *executor, Store *store) {
  if (!is_dead(executor, store))
    executor->now = merge(executor, store_copy(executor->semantics, store, slot_count(executor)),
                          executor->now);
}

// Sets the current paths aside, and goes on with `store`.
static Store *switch_to(Executor *executor, Store *store) {
  Store *aside = executor->now;
  executor->now = store;
  return aside;
}

static void defer(Executor *executor, Completion completion, Store *store) {
  if (!is_dead(executor, store))
    executor->pending[completion] = merge(executor, executor->pending[completion], store);
}

// `payload` may be NULL.
static void leave_if(Executor *executor, Term condition, Completion completion, Term payload) {
  if ((completion == COMPLETION_BREAK || completion == COMPLETION_CONTINUE) && !executor->may_jump)
    completion = COMPLETION_FAULT;
  Store *leaving = split(executor, condition);
  leaving->payload = payload ? payload : leaving->payload;
  defer(executor, completion, leaving);
}

static void leave(Executor *executor, Completion completion, Term payload) {
  leave_if(executor, smt_bool(executor->semantics->z3, true), completion, payload);
}

// An executor for a part whose abrupt endings the caller wants to see. It starts with the paths
// of `executor`, and end_part or gather ends it.
static Executor begin_part(const Executor *executor) {
  Executor part = *executor;
  for (size_t i = 0; i < COMPLETION_COUNT; i++)
    part.pending[i] = NULL;
  return part;
}

static void end_part(Executor *executor, const Executor *part) {
  executor->now = part->now;
  for (size_t i = 0; i < COMPLETION_COUNT; i++)
    defer(executor, i, part->pending[i]);
}

// Merges all paths. The current ones end as `completion`.
static MergedState gather(Executor *part, Completion completion) {
  Semantics *semantics = part->semantics;
  MergedState merged = {.store = store_copy(semantics, part->now, slot_count(part))};
  defer(part, completion, part->now);
  merged.store->reached = smt_bool(semantics->z3, false);
  for (size_t i = 0; i < COMPLETION_COUNT; i++) {
    Store *paths = g_steal_pointer(&part->pending[i]);
    merged.is[i] = paths ? paths->reached : smt_bool(semantics->z3, false);
    merged.store = merge(part, paths, merged.store);
  }
  merged.store = store_copy(semantics, merged.store, slot_count(part));
  return merged;
}

// The reverse: sends each of the current paths on as `is` says.
static void scatter(Executor *executor, const Term is[COMPLETION_COUNT], Term payload) {
  const Z3 *z3 = executor->semantics->z3;
  for (size_t i = COMPLETION_NORMAL + 1; i < COMPLETION_COUNT; i++) {
    Store *paths = store_copy(executor->semantics, executor->now, slot_count(executor));
    paths->reached = smt_and(z3, paths->reached, is[i]);
    paths->payload = payload;
    defer(executor, i, paths);
  }
  executor->now->reached = smt_and(z3, executor->now->reached, is[COMPLETION_NORMAL]);
}

// Variables

static Term *variable(const Executor *executor, const char *name) {
  return &executor->now->slots[names_find(executor->semantics, executor->names, name)];
}

static void declare(Executor *executor, const char *name, Term value) {
  g_ptr_array_add(executor->names.names, (char *)name);
  executor->now = store_copy(executor->semantics, executor->now, slot_count(executor));
  *variable(executor, name) = value;
}

static void close_scope(Executor *executor, size_t name_count) {
  g_ptr_array_set_size(executor->names.names, name_count);
  executor->now->count = slot_count(executor);
}

// Expressions

// What `return` carries for a value; an abstract statement's int is adapted to the method's type.
static Term payload_of(const Executor *executor, Term value) {
  const Z3 *z3 = executor->semantics->z3;
  Term zero = smt_int(z3, 0);
  if (executor->result != TYPE_BOOL)
    return executor->result == TYPE_INT ? value : zero;
  if (smt_sort_of(z3, value) != smt_bool_sort(z3))
    value = smt_not(z3, smt_equal(z3, value, zero));
  return smt_if(z3, value, smt_int(z3, 1), zero);
}

static Term run_element(Executor *executor, size_t element) {
  Semantics *semantics = executor->semantics;
  const ElementEffect *effect = store_effect(semantics, executor->now, executor->names, element);
  store_apply(semantics, executor->now, executor->names, effect);
  leave_if(executor, effect->is[COMPLETION_THROW], COMPLETION_THROW, effect->exception);
  leave_if(executor, effect->is[COMPLETION_RETURN], COMPLETION_RETURN,
           payload_of(executor, effect->result));
  leave_if(executor, effect->is[COMPLETION_BREAK], COMPLETION_BREAK, NULL);
  leave_if(executor, effect->is[COMPLETION_CONTINUE], COMPLETION_CONTINUE, NULL);
  return effect->value;
}

// A search follows recursion some way and cuts the rest. A proof must not, and gives up.
static void limit_recursion(Executor *executor, const MethodSyntax *helper) {
  Semantics *semantics = executor->semantics;
  size_t running = 0;
  for (const HelperCall *call = executor->calls; call; call = call->caller)
    running += call->helper == helper;
  if (running <= semantics->recursions || is_dead(executor, executor->now))
    return;
  if (semantics->recursions == 0)
    semantics->gave_up = "a helper method is recursive";
  leave(executor, COMPLETION_CUT, NULL);
}

static Term call_helper(Executor *executor, const MethodSyntax *helper, const Expr *call) {
  const Z3 *z3 = executor->semantics->z3;
  g_autoptr(GPtrArray) arguments = g_ptr_array_new();
  FOR_EACH (const Expr, argument, call->arguments)
    g_ptr_array_add(arguments, evaluate(executor, argument));
  limit_recursion(executor, helper);
  Executor callee = begin_part(executor);
  callee.calls = &(HelperCall){helper, executor->calls};
  callee.names.frame = callee.names.names->len;
  callee.result = rule_type_named(helper->result.text);
  callee.may_jump = false;
  FOR_EACH (const Declarator, parameter, helper->parameters)
    declare(&callee, parameter->name.text, arguments->pdata[parameter_index]);
  execute(&callee, helper->body);
  if (callee.result != TYPE_VOID)
    leave(&callee, COMPLETION_FAULT, NULL);
  close_scope(&callee, callee.names.frame);
  join(&callee, g_steal_pointer(&callee.pending[COMPLETION_RETURN]));
  end_part(executor, &callee);
  Term payload = executor->now->payload;
  return callee.result == TYPE_BOOL ? smt_equal(z3, payload, smt_int(z3, 1)) : payload;
}

static Term evaluate_call(Executor *executor, const Expr *call) {
  const Rule *rule = executor->semantics->rule;
  size_t element = rule_find_element(rule, call->name);
  if (element != NO_INDEX)
    return run_element(executor, element);
  const MethodSyntax *helper = rule_find_helper(rule, call->name);
  if (helper)
    return call_helper(executor, helper, call);
  Term holds = evaluate(executor, call->arguments->pdata[0]);
  bool is_require = builtin_named(call->name) == BUILTIN_REQUIRE;
  leave_if(executor, smt_not(executor->semantics->z3, holds),
           is_require ? COMPLETION_REQUIRE : COMPLETION_FAULT, NULL);
  return holds;
}

// `condition ? a : b`, where a missing branch yields the condition itself.
static Term evaluate_choice(Executor *executor, const Expr *condition, const Expr *a,
                            const Expr *b) {
  const Z3 *z3 = executor->semantics->z3;
  Term holds = evaluate(executor, condition);
  Store *aside = split(executor, smt_not(z3, holds));
  Term first = a ? evaluate(executor, a) : smt_bool(z3, true);
  aside = switch_to(executor, aside);
  Term second = b ? evaluate(executor, b) : smt_bool(z3, false);
  join(executor, aside);
  return smt_if(z3, holds, first, second);
}

static Term evaluate_operation(Executor *executor, const Expr *expr) {
  const Z3 *z3 = executor->semantics->z3;
  Term left = evaluate(executor, expr->left);
  Term right = evaluate(executor, expr->right);
  if (expr->op == OPERATOR_DIVIDE || expr->op == OPERATOR_REMAINDER)
    leave_if(executor, smt_equal(z3, right, smt_int(z3, 0)), COMPLETION_FAULT, NULL);
  Term value = expr->kind == EXPR_ASSIGN
                   ? right
                   : semantics_operate(executor->semantics, expr->op, left, right);
  if (expr->kind != EXPR_ARITHMETIC && expr->kind != EXPR_COMPARE)
    *variable(executor, expr->left->name) = value;
  return expr->kind == EXPR_POSTFIX ? left : value;
}

static Term evaluate_by_kind(Executor *executor, const Expr *expr) {
  const Z3 *z3 = executor->semantics->z3;
  switch (expr->kind) {
  case EXPR_INTEGER:
    return smt_int(z3, expr->value);
  case EXPR_BOOL:
    return smt_bool(z3, expr->value);
  case EXPR_NAME:
    return *variable(executor, expr->name);
  case EXPR_CALL:
    return evaluate_call(executor, expr);
  case EXPR_NOT:
    return smt_not(z3, evaluate(executor, expr->left));
  case EXPR_NEGATE:
    return smt_subtract(z3, smt_int(z3, 0), evaluate(executor, expr->left));
  case EXPR_AND:
    return evaluate_choice(executor, expr->left, expr->right, NULL);
  case EXPR_OR:
    return evaluate_choice(executor, expr->left, NULL, expr->right);
  case EXPR_CONDITIONAL:
    return evaluate_choice(executor, expr->condition, expr->left, expr->right);
  default:
    return evaluate_operation(executor, expr);
  }
}

static Term evaluate(Executor *executor, const Expr *expr) {
  semantics_spend(executor->semantics, STEP_WORK);
  executor->depth++;
  Term value = evaluate_by_kind(executor, expr);
  executor->depth--;
  return value;
}

// Statements

static void execute_scoped(Executor *executor, const Stmt *stmt) {
  size_t name_count = executor->names.names->len;
  execute(executor, stmt);
  close_scope(executor, name_count);
}

static void execute_block(Executor *executor, const Stmt *block, size_t first, size_t end) {
  size_t name_count = executor->names.names->len;
  for (size_t i = first; i < end; i++)
    execute(executor, block->list->pdata[i]);
  close_scope(executor, name_count);
}

// As in Java, the variable is in scope in its initialiser, where an element may read it.
static void execute_declaration(Executor *executor, const Declarator *local) {
  declare(executor, local->name.text,
          semantics_constant(executor->semantics, rule_type_named(local->type.text), 0));
  if (local->initialiser) {
    Term value = evaluate(executor, local->initialiser);
    *variable(executor, local->name.text) = value;
  }
}

static void execute_if(Executor *executor, const Stmt *stmt) {
  Store *aside = split(executor, smt_not(executor->semantics->z3, evaluate(executor, stmt->expr)));
  execute_scoped(executor, stmt->body);
  aside = switch_to(executor, aside);
  execute_scoped(executor, stmt->other);
  join(executor, aside);
}

static bool is_break(const Stmt *stmt) {
  bool is_wrapped = stmt->kind == STMT_BLOCK && stmt->list->len == 1;
  return is_wrapped ? is_break(stmt->list->pdata[0]) : stmt->kind == STMT_BREAK;
}

// A local that the head declares would not live on into the tail.
size_t loop_middle(const Stmt *loop) {
  if (loop->kind != STMT_WHILE || loop->body->kind != STMT_BLOCK)
    return 0;
  FOR_EACH (const Stmt, stmt, loop->body->list) {
    if (stmt->kind == STMT_DECLARATION)
      break;
    if (stmt->kind == STMT_IF && is_break(stmt->body))
      return stmt_index;
  }
  return 0;
}

MergedState execute_segment(const Executor *executor, const Stmt *loop, CodeSegment segment,
                            MergedState from) {
  Semantics *semantics = executor->semantics;
  const Z3 *z3 = semantics->z3;
  Term running = from.is[COMPLETION_RUNNING];
  if (smt_is(z3, running, false))
    return from;
  Executor round = begin_part(executor);
  round.context = smt_and(z3, smt_and(z3, executor->context, executor->now->reached), running);
  round.now = store_copy(semantics, from.store, slot_count(executor));
  round.now->reached = smt_bool(z3, true);
  if (segment == SEGMENT_ROUND || segment == SEGMENT_HEAD)
    leave_if(&round, smt_not(z3, evaluate(&round, loop->expr)), COMPLETION_NORMAL, NULL);
  round.may_jump = true;
  if (segment == SEGMENT_HEAD) {
    execute_block(&round, loop->body, 0, loop_middle(loop));
    defer(&round, COMPLETION_CUT, g_steal_pointer(&round.pending[COMPLETION_CONTINUE]));
  } else {
    if (segment == SEGMENT_TAIL)
      execute_block(&round, loop->body, loop_middle(loop), loop->body->list->len);
    else
      execute_scoped(&round, loop->body);
    join(&round, g_steal_pointer(&round.pending[COMPLETION_CONTINUE]));
    round.may_jump = false;
    execute_scoped(&round, loop->other);
  }
  return merged_select(semantics, running, gather(&round, COMPLETION_RUNNING), from);
}

// `do B while (g)` is one round without the guard, and then `while (g) B`.
static void execute_loop(Executor *executor, const Stmt *loop) {
  Semantics *semantics = executor->semantics;
  MergedState merged = merged_as(semantics, executor->now, COMPLETION_RUNNING);
  if (loop->kind == STMT_DO)
    merged = execute_segment(executor, loop, SEGMENT_BODY, merged);
  merged = semantics->run_loop(semantics, executor, loop, merged);
  merged_rename(semantics, &merged, COMPLETION_BREAK, COMPLETION_NORMAL);
  Term reached = executor->now->reached;
  executor->now = store_copy(semantics, merged.store, slot_count(executor));
  executor->now->reached = reached;
  scatter(executor, merged.is, merged.store->payload);
}

static void execute_try_and_catches(Executor *executor, const Stmt *stmt) {
  Semantics *semantics = executor->semantics;
  Executor attempt = begin_part(executor);
  execute(&attempt, stmt->body);
  Store *thrown = g_steal_pointer(&attempt.pending[COMPLETION_THROW]);
  end_part(executor, &attempt);
  if (!thrown)
    return;
  Store *done = switch_to(executor, store_copy(semantics, thrown, slot_count(executor)));
  FOR_EACH (const Stmt, clause, stmt->list) {
    Term matches = smt_bool(semantics->z3, true);
    if (clause->name)
      matches =
          smt_equal(semantics->z3, thrown->payload,
                    smt_int(semantics->z3, rule_find_exception(semantics->rule, clause->name)));
    Store *uncaught = switch_to(executor, split(executor, matches));
    execute(executor, clause->body);
    done = merge(executor, switch_to(executor, uncaught), done);
  }
  leave(executor, COMPLETION_THROW, thrown->payload);
  join(executor, done);
}

// The block runs once, on all paths that a fault or an endless loop has not ended.
static void execute_try(Executor *executor, const Stmt *stmt) {
  if (!stmt->other) {
    execute_try_and_catches(executor, stmt);
    return;
  }
  Executor attempt = begin_part(executor);
  execute_try_and_catches(&attempt, stmt);
  for (size_t i = ELEMENT_COMPLETIONS; i < COMPLETION_COUNT; i++)
    defer(executor, i, g_steal_pointer(&attempt.pending[i]));
  MergedState merged = gather(&attempt, COMPLETION_NORMAL);
  Term payload = merged.store->payload;
  executor->now = merged.store;
  execute(executor, stmt->other);
  scatter(executor, merged.is, payload);
}

static void execute_by_kind(Executor *executor, const Stmt *stmt) {
  const Z3 *z3 = executor->semantics->z3;
  switch (stmt->kind) {
  case STMT_BLOCK:
    execute_block(executor, stmt, 0, stmt->list->len);
    break;
  case STMT_EXPRESSION:
    evaluate(executor, stmt->expr);
    break;
  case STMT_DECLARATION:
    FOR_EACH (const Declarator, local, stmt->list)
      execute_declaration(executor, local);
    break;
  case STMT_IF:
    execute_if(executor, stmt);
    break;
  case STMT_WHILE:
  case STMT_DO:
    execute_loop(executor, stmt);
    break;
  case STMT_BREAK:
  case STMT_CONTINUE:
    leave(executor, stmt->kind == STMT_BREAK ? COMPLETION_BREAK : COMPLETION_CONTINUE, NULL);
    break;
  case STMT_RETURN:
    leave(executor, COMPLETION_RETURN,
          payload_of(executor, stmt->expr ? evaluate(executor, stmt->expr) : NULL));
    break;
  case STMT_THROW:
    leave(executor, COMPLETION_THROW,
          smt_int(z3, rule_find_exception(executor->semantics->rule, stmt->name)));
    break;
  case STMT_TRY:
    execute_try(executor, stmt);
    break;
  case STMT_CATCH:
  case STMT_SYNCHRONIZED:
    g_assert_not_reached();
  }
}

// Skipping a statement skips the rest of its scope too, so no name goes undeclared.
static void execute(Executor *executor, const Stmt *stmt) {
  Semantics *semantics = executor->semantics;
  if (executor->depth > MAX_DEPTH && !semantics->gave_up)
    semantics->gave_up = "calls nest too deeply";
  if (!stmt || is_dead(executor, executor->now) || !semantics_spend(semantics, STEP_WORK))
    return;
  executor->depth++;
  execute_by_kind(executor, stmt);
  executor->depth--;
}

MergedState execute_version(Semantics *semantics, Version version, const Store *start) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  Executor executor = {.semantics = semantics,
                       .version = version,
                       .now = store_copy(semantics, start, start->count),
                       .names = {names, 0},
                       .context = smt_bool(semantics->z3, true),
                       .result = semantics->rule->result,
                       .may_jump = true};
  execute(&executor, semantics->rule->body[version]);
  return gather(&executor, COMPLETION_NORMAL);
}
