// Warnings about code in classes that is legal, but hardly what its author meant.
#include "front/paired/front.h"

#include "base/each.h"

typedef struct Linter {
  Diagnostics *diagnostics;
  GHashTable *thrown; // the names of exceptions
  GPtrArray *names;   // the same, in order
  GPtrArray *catches; // Stmt, those with a name
} Linter;

enum { MAX_CATCH_WARNINGS = 100 };

// Only a block in braces has an end.
static bool has_braces(const Stmt *stmt) {
  return stmt->kind == STMT_BLOCK && stmt->end.source;
}

// As in `while (more); { ... }`. A for loop is a block that ends with a while loop.
static void lint_header(const Linter *linter, const Stmt *stmt) {
  if (stmt->kind == STMT_BLOCK && !has_braces(stmt) && stmt->list->len > 0)
    stmt = stmt->list->pdata[stmt->list->len - 1];
  bool is_header = stmt->kind == STMT_WHILE || (stmt->kind == STMT_IF && !stmt->other);
  if (is_header && stmt->body->kind == STMT_BLOCK && !has_braces(stmt->body) &&
      stmt->body->list->len == 0)
    diagnostics_warning(linter->diagnostics, stmt->body->location,
                        "this ';' is the whole body of the %s; the block after it is not",
                        stmt->kind == STMT_IF ? "'if'" : "loop");
}

static void lint_assignment(const Linter *linter, const Expr *expr) {
  if (expr->kind == EXPR_ASSIGN && expr->left->kind == EXPR_NAME &&
      expr->right->kind == EXPR_NAME && g_str_equal(expr->left->name, expr->right->name))
    diagnostics_warning(linter->diagnostics, expr->location,
                        "'%s' is assigned to itself; a field of that name is 'this.%s'",
                        expr->left->name, expr->left->name);
}

static void lint_statement(Linter *linter, const Stmt *stmt) {
  if (!stmt || stmt->kind == STMT_DECLARATION)
    return;
  if (stmt->kind == STMT_THROW && g_hash_table_add(linter->thrown, (char *)stmt->name))
    g_ptr_array_add(linter->names, (char *)stmt->name);
  else if (stmt->kind == STMT_CATCH && stmt->name)
    g_ptr_array_add(linter->catches, (Stmt *)stmt);
  else if (stmt->kind == STMT_EXPRESSION)
    lint_assignment(linter, stmt->expr);
  lint_statement(linter, stmt->body);
  for (size_t i = 0; stmt->list && i < stmt->list->len; i++) {
    if (i > 0 && has_braces(stmt->list->pdata[i]))
      lint_header(linter, stmt->list->pdata[i - 1]);
    lint_statement(linter, stmt->list->pdata[i]);
  }
  lint_statement(linter, stmt->other);
}

// Exceptions are not declared and have no hierarchy, so such a clause takes nothing.
static void lint_catches(const Linter *linter) {
  size_t warnings = 0;
  for (size_t i = 0; i < linter->catches->len && warnings < MAX_CATCH_WARNINGS; i++) {
    const Stmt *clause = linter->catches->pdata[i];
    if (g_hash_table_contains(linter->thrown, clause->name))
      continue;
    warnings++;
    const char *nearest = diagnostics_nearest_name(
        clause->name, (const char *const *)linter->names->pdata, linter->names->len);
    if (nearest)
      diagnostics_warning(linter->diagnostics, clause->location,
                          "nothing throws '%s'; did you mean '%s'?", clause->name, nearest);
    else
      diagnostics_warning(linter->diagnostics, clause->location,
                          "nothing throws '%s'; a 'catch' without a name takes every exception",
                          clause->name);
  }
}

void lint_classes(Diagnostics *diagnostics, const GPtrArray *classes) {
  g_autoptr(GHashTable) thrown = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  g_autoptr(GPtrArray) catches = g_ptr_array_new();
  Linter linter = {diagnostics, thrown, names, catches};
  FOR_EACH (const ClassSyntax, class, classes)
    FOR_EACH (const MethodSyntax, method, class->methods)
      lint_statement(&linter, method->body);
  lint_catches(&linter);
}
