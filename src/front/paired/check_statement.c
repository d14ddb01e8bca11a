// Scopes and types in statements, and warnings about code that cannot be reached.
//
// Checking a statement yields the ways in which it can end. As in Java, only the literal `true`
// makes a loop endless, and `if (false)` hides nothing, so that macros can switch code off.
#include "base/each.h"
#include "front/paired/typing.h"

typedef struct Endings {
  bool normally;
  bool by_break;
  bool by_continue;
} Endings;

static Endings either(Endings a, Endings b) {
  return (Endings){a.normally || b.normally, a.by_break || b.by_break,
                   a.by_continue || b.by_continue};
}

static const Endings ends_normally = {.normally = true};

static Endings check_statement(Checker *checker, const Stmt *stmt, bool in_loop);

Checker checker_make(Front *front, const Record *class, Function *method) {
  Checker checker = {.front = front,
                     .class = class,
                     .method = method,
                     .scope = g_array_new(false, false, sizeof(size_t)),
                     .declaring = NO_INDEX};
  for (size_t local = 1; local <= method->parameter_count; local++)
    g_array_append_val(checker.scope, local);
  return checker;
}

void checker_clear(Checker *checker) {
  g_array_unref(checker->scope);
}

size_t checker_find_local(const Checker *checker, const char *name) {
  FOR_EACH_VALUE (const size_t, local, checker->scope)
    if (g_str_equal(checker->method->locals[*local].name, name))
      return *local;
  return NO_INDEX;
}

static void check_declaration(Checker *checker, const GPtrArray *variables) {
  Front *front = checker->front;
  Type type = resolve_type(front, checker->class, ((const Declarator *)variables->pdata[0])->type);
  FOR_EACH (const Declarator, variable, variables) {
    if (checker_find_local(checker, variable->name.text) != NO_INDEX)
      front_error(front, variable->name.location, "variable '%s' is already declared",
                  variable->name.text);
    if (checker->method->local_count > MAX_VARIABLES) {
      front_error(front, variable->name.location,
                  "too many variables in one method: the limit is %d", MAX_VARIABLES);
      return;
    }
    size_t local =
        function_add_local(checker->method, front_keep_name(front, variable->name.text), type);
    g_array_append_val(checker->scope, local);
    *expr_info(front, variable->use) = (ExprInfo){.type = type, .local = local};
    checker->declaring = local;
    if (variable->initialiser && type.kind != TYPE_VOID)
      check_value_of_type(checker, variable->initialiser, type);
    checker->declaring = NO_INDEX;
  }
}

static Endings check_in_own_scope(Checker *checker, const Stmt *stmt, bool in_loop) {
  if (!stmt)
    return ends_normally;
  size_t outer = checker->scope->len;
  Endings endings = check_statement(checker, stmt, in_loop);
  g_array_set_size(checker->scope, outer);
  return endings;
}

static Endings check_block(Checker *checker, const Stmt *block, size_t first, bool in_loop) {
  size_t outer = checker->scope->len;
  Endings endings = ends_normally;
  bool warned = false;
  for (size_t i = first; i < block->list->len; i++) {
    const Stmt *stmt = block->list->pdata[i];
    bool is_empty = stmt->kind == STMT_BLOCK && stmt->list->len == 0;
    if (!endings.normally && !warned && !is_empty) {
      diagnostics_warning(checker->front->diagnostics, stmt->location, "unreachable code");
      warned = true;
    }
    Endings next = check_statement(checker, stmt, in_loop);
    if (endings.normally) {
      endings.normally = false;
      endings = either(endings, next);
    }
  }
  g_array_set_size(checker->scope, outer);
  return endings;
}

static void check_condition(Checker *checker, const Expr *condition) {
  check_value_of_type(checker, condition, (Type){.kind = TYPE_BOOL});
}

static Endings check_loop(Checker *checker, const Stmt *loop) {
  if (loop->kind == STMT_WHILE)
    check_condition(checker, loop->expr);
  check_in_own_scope(checker, loop->other, false);
  Endings body = check_in_own_scope(checker, loop->body, true);
  if (loop->kind == STMT_DO)
    check_condition(checker, loop->expr);
  bool endless = loop->expr->kind == EXPR_BOOL && loop->expr->value;
  bool tests = loop->kind == STMT_WHILE || body.normally || body.by_continue;
  return (Endings){.normally = body.by_break || (tests && !endless)};
}

static void check_return(Checker *checker, const Stmt *stmt) {
  const Function *method = checker->method;
  if (stmt->expr && method->result.kind == TYPE_VOID)
    front_error(checker->front, stmt->expr->location, "'%s' returns no value", method->name);
  else if (stmt->expr)
    check_value_of_type(checker, stmt->expr, method->result);
  else if (method->result.kind != TYPE_VOID)
    front_error(checker->front, stmt->location, "'%s' must return a value of type %s", method->name,
                type_name(method->result));
}

static Endings check_try(Checker *checker, const Stmt *stmt, bool in_loop) {
  Diagnostics *diagnostics = checker->front->diagnostics;
  if (stmt->list->len == 0 && !stmt->other)
    diagnostics_warning(diagnostics, stmt->location, "this 'try' has no 'catch' or 'finally'");
  Endings endings = check_statement(checker, stmt->body, in_loop);
  g_autoptr(GHashTable) caught = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH (const Stmt, clause, stmt->list) {
    if (g_hash_table_contains(caught, "") ||
        !g_hash_table_add(caught, (char *)(clause->name ? clause->name : "")))
      diagnostics_warning(diagnostics, clause->location,
                          "unreachable code: an earlier 'catch' takes these exceptions");
    endings = either(endings, check_statement(checker, clause->body, in_loop));
  }
  Endings cleanup = check_in_own_scope(checker, stmt->other, in_loop);
  if (!cleanup.normally)
    return cleanup;
  cleanup.normally = false;
  return either(endings, cleanup);
}

static void check_monitor(Checker *checker, const Expr *expr) {
  const ExprInfo *monitor = expr_info(checker->front, expr);
  if (check_value(checker, expr) && !type_is_pointer(monitor->type))
    front_error(checker->front, expr->location,
                "'synchronized' takes an object or a struct, not %s", describe_value(monitor));
}

// The grammar reads `List<Node> all` as two comparisons, which no types can satisfy.
static bool looks_generic(const Expr *expr) {
  if (expr->kind == EXPR_ASSIGN)
    expr = expr->left;
  return expr->op == OPERATOR_GREATER && expr->left->op == OPERATOR_LESS;
}

static void check_expression_statement(Checker *checker, const Expr *expr) {
  if (looks_generic(expr)) {
    front_error(checker->front, expr->location, "there are no generics");
    return;
  }
  if (!(expr->kind == EXPR_CALL ? check_effect : check_value)(checker, expr))
    return;
  if (expr->kind == EXPR_COMPARE || expr->kind == EXPR_ARITHMETIC || expr->kind == EXPR_NAME ||
      expr->kind == EXPR_FIELD || expr->kind == EXPR_INDEX)
    diagnostics_warning(checker->front->diagnostics, expr->location, "this value is not used%s",
                        expr->op == OPERATOR_EQUAL ? "; did you mean '='?" : "");
}

static Endings check_statement(Checker *checker, const Stmt *stmt, bool in_loop) {
  switch (stmt->kind) {
  case STMT_BLOCK:
    return check_block(checker, stmt, 0, in_loop);
  case STMT_EXPRESSION:
    check_expression_statement(checker, stmt->expr);
    return ends_normally;
  case STMT_DECLARATION:
    check_declaration(checker, stmt->list);
    return ends_normally;
  case STMT_IF: {
    check_condition(checker, stmt->expr);
    Endings then = check_in_own_scope(checker, stmt->body, in_loop);
    return either(then, check_in_own_scope(checker, stmt->other, in_loop));
  }
  case STMT_WHILE:
  case STMT_DO:
    return check_loop(checker, stmt);
  case STMT_BREAK:
  case STMT_CONTINUE:
    if (!in_loop)
      front_error(checker->front, stmt->location, "'%s' is outside any loop",
                  stmt->kind == STMT_BREAK ? "break" : "continue");
    return (Endings){!in_loop, stmt->kind == STMT_BREAK, stmt->kind == STMT_CONTINUE};
  case STMT_RETURN:
    check_return(checker, stmt);
    break;
  case STMT_TRY:
    return check_try(checker, stmt, in_loop);
  case STMT_SYNCHRONIZED:
    check_monitor(checker, stmt->expr);
    return check_statement(checker, stmt->body, in_loop);
  case STMT_THROW:
  case STMT_CATCH:
    break;
  }
  return (Endings){0};
}

const Expr *leading_super_call(const Stmt *body) {
  const Stmt *first = body && body->list->len > 0 ? body->list->pdata[0] : NULL;
  bool found = first && first->kind == STMT_EXPRESSION && first->expr->kind == EXPR_SUPER_CALL;
  return found ? first->expr : NULL;
}

// `syntax` is NULL for a default constructor.
static void check_method(Front *front, Function *method, const MethodSyntax *syntax) {
  g_auto(Checker) checker = checker_make(front, method->owner, method);
  const Stmt *body = syntax ? syntax->body : NULL;
  for (size_t i = 0; syntax && i < syntax->parameters->len; i++) {
    Name name = ((const Declarator *)syntax->parameters->pdata[i])->name;
    if (checker_find_local(&checker, name.text) != i + 1)
      front_error(front, name.location, "parameter '%s' is already declared", name.text);
  }
  const Expr *super_call = method->is_constructor ? leading_super_call(body) : NULL;
  if (method->is_constructor)
    check_super_call(&checker, super_call);
  bool reaches_end = body && check_block(&checker, body, super_call ? 1 : 0, false).normally;
  if (reaches_end && method->result.kind != TYPE_VOID && !front->is_rule)
    diagnostics_warning(front->diagnostics, method->end,
                        "'%s' may get here without returning a value, which is a fault",
                        method->name);
}

// Initialisers use no local but `this`, so that their meanings hold in every constructor.
static void check_initialisers(Front *front, const ClassDefinition *definition) {
  Function *context = function_new("", definition->class, definition->class->location);
  g_auto(Checker) checker = checker_make(front, definition->class, context);
  FOR_EACH (const Declarator, field, definition->syntax->fields)
    if (field->initialiser && check_value(&checker, field->use))
      check_value_of_type(&checker, field->initialiser, expr_info(front, field->use)->type);
  function_free(context);
}

static void check_bodies(Front *front, const ClassDefinition *definition) {
  check_initialisers(front, definition);
  const GPtrArray *syntax = definition->syntax->methods;
  for (size_t i = 0; i < definition->methods->len; i++)
    check_method(front, definition->methods->pdata[i], i < syntax->len ? syntax->pdata[i] : NULL);
}

bool check_classes(Front *front, const GPtrArray *classes) {
  size_t errors = diagnostics_error_count(front->diagnostics);
  declare_classes(front, classes);
  if (diagnostics_error_count(front->diagnostics) > errors)
    return false;
  FOR_EACH_VALUE (const ClassDefinition, definition, front->definitions)
    check_bodies(front, definition);
  return true;
}
