// Lowers statements and whole methods.
//
// Code that must run however a statement is left (a `finally` block, an unlock) is copied once
// for each kind of exit that is taken, and each copy then carries on with its exit.
#include "base/each.h"
#include "front/paired/lower.h"
#include "front/paired/typing.h"

static const Type exception_type = {.kind = TYPE_EXCEPTION};
static const Operand no_value = {.local = NO_INDEX};

static void lower_statement(BodyLowering *lowering, const Stmt *stmt);

static bool is_too_large(const BodyLowering *lowering) {
  size_t size = graph_size(lowering->graph);
  return size > MAX_METHOD_STATEMENTS ||
         lowering->front->statement_count + size > MAX_PROGRAM_STATEMENTS;
}

static void enter(BodyLowering *lowering, Enclosure *enclosure) {
  *enclosure = (Enclosure){.outer = lowering->enclosure};
  lowering->enclosure = enclosure;
}

static void leave(BodyLowering *lowering) {
  lowering->enclosure = lowering->enclosure->outer;
}

// Makes the innermost enclosure intercept the exit, and returns where it then goes.
static JumpTarget intercept(BodyLowering *lowering, Exit exit) {
  Type type = exit == EXIT_THROW    ? exception_type
              : exit == EXIT_RETURN ? lowering->method->result
                                    : no_value.type;
  Enclosure *enclosure = lowering->enclosure;
  enclosure->exits[exit].intercepted = true;
  enclosure->exits[exit].carrier =
      type.kind == TYPE_VOID ? NO_INDEX : lower_temporary(lowering, type);
  return enclosure->exits[exit].mark = graph_mark(lowering->graph);
}

// The enclosure that the exit goes to, or NULL if it leaves the method.
static const Enclosure *take_exit(BodyLowering *lowering, Exit exit) {
  Enclosure *enclosure = lowering->enclosure;
  while (enclosure && !enclosure->exits[exit].intercepted)
    enclosure = enclosure->outer;
  if (enclosure)
    enclosure->exits[exit].taken = true;
  return enclosure;
}

static Operand carried_value(const BodyLowering *lowering, const Enclosure *enclosure, Exit exit) {
  size_t carrier = enclosure->exits[exit].carrier;
  return carrier == NO_INDEX ? no_value : operand_local(lowering->method, carrier);
}

void lower_attach_handler(BodyLowering *lowering, Statement *statement) {
  const Enclosure *enclosure = take_exit(lowering, EXIT_THROW);
  if (enclosure) {
    statement->handler = enclosure->exits[EXIT_THROW].mark;
    statement->caught = enclosure->exits[EXIT_THROW].carrier;
  }
}

void lower_exit(BodyLowering *lowering, Exit exit, Operand value, Location location) {
  const Enclosure *enclosure = take_exit(lowering, exit);
  if (exit == EXIT_THROW) {
    Statement *statement = graph_add(lowering->graph, STATEMENT_THROW, location);
    statement->left = value;
    lower_attach_handler(lowering, statement);
  } else if (!enclosure) {
    graph_add(lowering->graph, STATEMENT_RETURN, location)->left = value;
  } else {
    if (value.type.kind != TYPE_VOID)
      lower_copy(lowering, enclosure->exits[exit].carrier, value, location);
    graph_jump(lowering->graph, enclosure->exits[exit].mark, location);
  }
}

static void lower_declaration(BodyLowering *lowering, const Declarator *variable) {
  const ExprInfo *declared = expr_info(lowering->front, variable->use);
  Location location = variable->name.location;
  Destination destination = {
      .kind = TO_LOCAL, .location = location, .local = declared->local, .fresh = true};
  if (variable->initialiser)
    lower_to(lowering, variable->initialiser, destination);
  else
    lower_copy(lowering, declared->local, operand_constant(declared->type, 0), location);
}

static void lower_if(BodyLowering *lowering, const Stmt *stmt) {
  Graph *graph = lowering->graph;
  JumpTarget then = graph_mark(graph), otherwise = graph_mark(graph), end = graph_mark(graph);
  lower_condition(lowering, stmt->expr, then, otherwise);
  graph_place(graph, then);
  lower_statement(lowering, stmt->body);
  graph_jump(graph, end, stmt->location);
  graph_place(graph, otherwise);
  lower_statement(lowering, stmt->other);
  graph_place(graph, end);
}

static void lower_loop(BodyLowering *lowering, const Stmt *stmt) {
  Graph *graph = lowering->graph;
  Enclosure loop;
  enter(lowering, &loop);
  JumpTarget end = intercept(lowering, EXIT_BREAK), step = intercept(lowering, EXIT_CONTINUE);
  JumpTarget top = graph_mark(graph), body = graph_mark(graph);
  graph_place(graph, top);
  if (stmt->kind == STMT_WHILE)
    lower_condition(lowering, stmt->expr, body, end);
  graph_place(graph, body);
  lower_statement(lowering, stmt->body);
  graph_place(graph, step);
  lower_statement(lowering, stmt->other);
  if (stmt->kind == STMT_WHILE)
    graph_jump(graph, top, stmt->location);
  else
    lower_condition(lowering, stmt->expr, top, end);
  graph_place(graph, end);
  leave(lowering);
}

static void lower_catch(BodyLowering *lowering, const Stmt *clause, Operand exception,
                        JumpTarget end) {
  Graph *graph = lowering->graph;
  JumpTarget matches = graph_mark(graph), next = graph_mark(graph);
  if (clause->name) {
    size_t wanted = front_exception(lowering->front, clause->name);
    lower_branch(lowering, exception, OPERATOR_EQUAL, operand_constant(exception_type, wanted),
                 matches, next, clause->location);
  }
  graph_place(graph, matches);
  lower_statement(lowering, clause->body);
  graph_jump(graph, end, clause->location);
  graph_place(graph, next);
}

static void lower_try_and_catches(BodyLowering *lowering, const Stmt *stmt) {
  if (stmt->list->len == 0) {
    lower_statement(lowering, stmt->body);
    return;
  }
  Enclosure attempt;
  enter(lowering, &attempt);
  JumpTarget handler = intercept(lowering, EXIT_THROW), end = graph_mark(lowering->graph);
  lower_statement(lowering, stmt->body);
  leave(lowering);
  graph_jump(lowering->graph, end, stmt->location);

  graph_place(lowering->graph, handler);
  Operand exception = carried_value(lowering, &attempt, EXIT_THROW);
  FOR_EACH (const Stmt, clause, stmt->list)
    lower_catch(lowering, clause, exception, end);
  lower_exit(lowering, EXIT_THROW, exception, stmt->location);
  graph_place(lowering->graph, end);
}

static void begin_cleanup(BodyLowering *lowering, Enclosure *enclosure) {
  enter(lowering, enclosure);
  for (Exit exit = EXIT_BREAK; exit <= EXIT_THROW; exit++)
    intercept(lowering, exit);
}

// A `finally` block, or else the release of a monitor.
typedef struct Cleanup {
  const Stmt *block;
  Operand monitor;
  Location location;
} Cleanup;

static void lower_cleanup(BodyLowering *lowering, Cleanup cleanup) {
  if (cleanup.block)
    lower_statement(lowering, cleanup.block);
  else
    graph_add(lowering->graph, STATEMENT_UNLOCK, cleanup.location)->left = cleanup.monitor;
}

static void end_cleanup(BodyLowering *lowering, Cleanup cleanup) {
  const Enclosure *enclosure = lowering->enclosure;
  leave(lowering);
  JumpTarget end = graph_mark(lowering->graph);
  lower_cleanup(lowering, cleanup);
  graph_jump(lowering->graph, end, cleanup.location);
  for (Exit exit = EXIT_BREAK; exit <= EXIT_THROW; exit++) {
    if (!enclosure->exits[exit].taken)
      continue;
    graph_place(lowering->graph, enclosure->exits[exit].mark);
    lower_cleanup(lowering, cleanup);
    lower_exit(lowering, exit, carried_value(lowering, enclosure, exit), cleanup.location);
  }
  graph_place(lowering->graph, end);
}

static void lower_try(BodyLowering *lowering, const Stmt *stmt) {
  Enclosure enclosure;
  if (stmt->other)
    begin_cleanup(lowering, &enclosure);
  lower_try_and_catches(lowering, stmt);
  if (stmt->other)
    end_cleanup(lowering, (Cleanup){.block = stmt->other, .location = stmt->other->end});
}

static void lower_locked(BodyLowering *lowering, Operand monitor, const Stmt *body,
                         Location location) {
  graph_add(lowering->graph, STATEMENT_LOCK, location)->left = monitor;
  Enclosure enclosure;
  begin_cleanup(lowering, &enclosure);
  lower_statement(lowering, body);
  end_cleanup(lowering, (Cleanup){.monitor = monitor, .location = body->end});
}

// The body may assign the variable that named the monitor, so a temporary holds it.
static void lower_synchronized(BodyLowering *lowering, const Stmt *stmt) {
  size_t monitor = 0;
  if (stmt->expr->kind != EXPR_THIS) {
    monitor = lower_temporary(lowering, expr_info(lowering->front, stmt->expr)->type);
    lower_to(lowering, stmt->expr,
             (Destination){.kind = TO_LOCAL, .location = stmt->location, .local = monitor});
  }
  lower_locked(lowering, operand_local(lowering->method, monitor), stmt->body, stmt->location);
}

static void lower_statement(BodyLowering *lowering, const Stmt *stmt) {
  if (!stmt || is_too_large(lowering))
    return;
  switch (stmt->kind) {
  case STMT_BLOCK:
    // The skip counts towards the limit, which thereby bounds the time spent on empty blocks too.
    graph_add(lowering->graph, STATEMENT_SKIP, stmt->location);
    FOR_EACH (const Stmt, inner, stmt->list)
      lower_statement(lowering, inner);
    break;
  case STMT_EXPRESSION:
    graph_add(lowering->graph, STATEMENT_SKIP, stmt->location);
    if (stmt->expr->kind != EXPR_SUPER_CALL)
      lower_effect(lowering, stmt->expr);
    break;
  case STMT_DECLARATION:
    FOR_EACH (const Declarator, variable, stmt->list)
      lower_declaration(lowering, variable);
    break;
  case STMT_IF:
    lower_if(lowering, stmt);
    break;
  case STMT_WHILE:
  case STMT_DO:
    lower_loop(lowering, stmt);
    break;
  case STMT_BREAK:
    lower_exit(lowering, EXIT_BREAK, no_value, stmt->location);
    break;
  case STMT_CONTINUE:
    lower_exit(lowering, EXIT_CONTINUE, no_value, stmt->location);
    break;
  case STMT_RETURN:
    if (stmt->expr)
      lower_to(lowering, stmt->expr, (Destination){.kind = TO_CALLER, .location = stmt->location});
    else
      lower_exit(lowering, EXIT_RETURN, no_value, stmt->location);
    break;
  case STMT_THROW:
    lower_exit(lowering, EXIT_THROW,
               operand_constant(exception_type, front_exception(lowering->front, stmt->name)),
               stmt->location);
    break;
  case STMT_TRY:
    lower_try(lowering, stmt);
    break;
  case STMT_SYNCHRONIZED:
    lower_synchronized(lowering, stmt);
    break;
  case STMT_CATCH:
    g_assert_not_reached();
  }
}

static void finish(BodyLowering *lowering) {
  Front *front = lowering->front;
  Function *method = lowering->method;
  if (is_too_large(lowering)) {
    if (front->statement_count <= MAX_PROGRAM_STATEMENTS)
      front_error(front, method->location,
                  "'%s' makes the code too large: with 'finally' blocks copied to each exit, "
                  "the limits are %d steps a method and %d in all",
                  method->name, MAX_METHOD_STATEMENTS, MAX_PROGRAM_STATEMENTS);
    front->statement_count = MAX_PROGRAM_STATEMENTS + 1;
  }
  front->statement_count += graph_size(lowering->graph);
  if (method->result.kind == TYPE_VOID)
    graph_add(lowering->graph, STATEMENT_RETURN, method->end);
  else
    graph_add(lowering->graph, STATEMENT_FAULT, method->end)->fault = FAULT_NO_RESULT;
  graph_finish(lowering->graph, method);
}

static bool does_nothing(const Function *method) {
  return method->statements[0].kind == STATEMENT_RETURN;
}

// What a constructor does before its body: super(...), then the initialisers of its fields.
static void lower_prologue(BodyLowering *lowering, const ClassSyntax *syntax, const Stmt *body) {
  const Record *base = lowering->method->owner->base;
  const Expr *call = leading_super_call(body);
  if (base) {
    size_t arity = call ? call->arguments->len : 0;
    const Function *constructor = resolve_constructor(lowering->front, base, arity, base->location);
    if (arity > 0 || !does_nothing(constructor))
      lower_super_call(lowering, constructor, call);
  }
  for (size_t i = 0; i < syntax->fields->len && !is_too_large(lowering); i++) {
    const Declarator *field = syntax->fields->pdata[i];
    if (field->initialiser)
      lower_to(lowering, field->initialiser,
               (Destination){.kind = TO_FIELD,
                             .location = field->name.location,
                             .holder = operand_local(lowering->method, 0),
                             .field = expr_info(lowering->front, field->use)->field});
  }
}

void lower_bodies(Front *front, const ClassDefinition *definition) {
  const GPtrArray *methods = definition->syntax->methods;
  for (size_t i = 0; i < definition->methods->len; i++) {
    Function *method = definition->methods->pdata[i];
    const MethodSyntax *syntax = i < methods->len ? methods->pdata[i] : NULL;
    const Stmt *body = syntax ? syntax->body : NULL;
    BodyLowering lowering = {.front = front, .method = method, .graph = graph_new()};
    if (method->is_constructor)
      lower_prologue(&lowering, definition->syntax, body);
    if (syntax && syntax->modifiers.is_synchronized)
      lower_locked(&lowering, operand_local(method, 0), body, method->location);
    else
      lower_statement(&lowering, body);
    finish(&lowering);
  }
}

void lower_function(Front *front, Function *method, const Expr *expr) {
  g_auto(Checker) checker = checker_make(front, NULL, method);
  if (!check_value_of_type(&checker, expr, method->result))
    return;
  BodyLowering lowering = {.front = front, .method = method, .graph = graph_new()};
  lower_to(&lowering, expr, (Destination){.kind = TO_CALLER, .location = expr->location});
  finish(&lowering);
}
