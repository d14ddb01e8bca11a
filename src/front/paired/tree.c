// Allocation of syntax trees.
#include "front/paired/tree.h"

Tree *tree_new(void) {
  Tree *tree = g_atomic_rc_box_new0(Tree);
  tree->lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  tree->names = g_string_chunk_new(1024);
  tree->classes = tree_list(tree, NULL);
  tree->claims = tree_list(tree, NULL);
  return tree;
}

Tree *tree_share(Tree *tree) {
  return g_atomic_rc_box_acquire(tree);
}

static void tree_clear(Tree *tree) {
  arena_clear(&tree->nodes);
  g_ptr_array_unref(tree->lists);
  g_string_chunk_free(tree->names);
}

void tree_free(Tree *tree) {
  if (tree)
    g_atomic_rc_box_release_full(tree, (GDestroyNotify)tree_clear);
}

void *tree_keep(Tree *tree, const void *node, size_t size) {
  return arena_copy(&tree->nodes, node, size);
}

GPtrArray *tree_list(Tree *tree, void *first) {
  GPtrArray *list = g_ptr_array_new();
  g_ptr_array_add(tree->lists, list);
  if (first)
    g_ptr_array_add(list, first);
  return list;
}

static size_t above_expr(size_t depth, const Expr *child) {
  return child ? MAX(depth, child->depth + 1) : depth;
}

static size_t above_stmt(size_t depth, const Stmt *child) {
  return child ? MAX(depth, child->depth + 1) : depth;
}

Expr *tree_expr(Tree *tree, Expr expr) {
  expr.depth = above_expr(above_expr(above_expr(1, expr.condition), expr.left), expr.right);
  for (size_t i = 0; expr.arguments && i < expr.arguments->len; i++)
    expr.depth = above_expr(expr.depth, expr.arguments->pdata[i]);
  expr.index = tree->expr_count++;
  return tree_keep(tree, &expr, sizeof expr);
}

Stmt *tree_stmt(Tree *tree, Stmt stmt) {
  stmt.depth = above_stmt(above_stmt(1, stmt.body), stmt.other);
  if (stmt.kind == STMT_BLOCK || stmt.kind == STMT_TRY)
    for (size_t i = 0; i < stmt.list->len; i++)
      stmt.depth = above_stmt(stmt.depth, stmt.list->pdata[i]);
  return tree_keep(tree, &stmt, sizeof stmt);
}

char *span_text(Span span) {
  GString *text = g_string_new(NULL);
  for (const char *at = span.begin; at < span.end; at++) {
    if (!g_ascii_isspace(*at))
      g_string_append_c(text, *at);
    else if (text->len > 0 && text->str[text->len - 1] != ' ')
      g_string_append_c(text, ' ');
  }
  return g_strchomp(g_string_free(text, false));
}
