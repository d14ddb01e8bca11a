// The file's own addresses are followed through the value graph, and what they miss is an item.
#include "front/c/items.h"

#include "base/each.h"
#include "ir/client_values.h"
#include "ir/passes/rewrite.h"
#include "ir/retype.h"

// A pointer to a struct that no file defines is as opaque as a `void *`.
static bool is_untyped(Type type) {
  return type.kind == TYPE_ADDRESS && !type.record && !type_is_byte(type);
}

bool functions_take_items(const GPtrArray *functions) {
  FOR_EACH (const Function, function, functions)
    for (size_t i = 1; i <= function->parameter_count; i++)
      if (is_untyped(function->locals[i].type))
        return true;
  return false;
}

static bool only_moves(const Statement *statement) {
  return statement->kind == STATEMENT_COPY || statement->kind == STATEMENT_CONVERT ||
         statement->kind == STATEMENT_LOAD || statement->kind == STATEMENT_CALL;
}

// An item that is cast to a typed pointer stops the run, so only a `void *` is followed onwards.
static GHashTable *find_own_addresses(const ValueGraph *graph, const GPtrArray *functions) {
  GHashTable *own = g_hash_table_new(NULL, NULL);
  FOR_EACH_VALUE (const ValueEdge, edge, value_graph_edges(graph))
    if (edge->source ? !is_untyped(edge->type)
                     : edge->constant != 0 && edge->constant != VALUE_UNSET)
      g_hash_table_add(own, (gpointer)edge->target);
  FOR_EACH (const Function, function, functions)
    FOR_EACH_STATEMENT (const Statement, statement, function)
      if (statement->target != NO_INDEX && !only_moves(statement))
        g_hash_table_add(own, &function->locals[statement->target]);
  value_graph_spread(graph, own);
  return own;
}

static void consider(GHashTable *items, GHashTable *own, const void *holder, Type type) {
  if (is_untyped(type) && !(own && g_hash_table_contains(own, holder)))
    g_hash_table_add(items, (gpointer)holder);
}

static void rewrite(Rewriter *rewriter, const Statement *original) {
  Builder *builder = &rewriter->builder;
  Statement statement = statement_copy(original);
  if (retype_statement(builder->function, &statement)) {
    rewriter_keep(rewriter, &statement);
  } else if (statement.kind == STATEMENT_FREE && statement.storage == STORAGE_MALLOC) {
    build_branch(builder, statement.left, OPERATOR_NOT_EQUAL, operand_zero_like(statement.left),
                 rewriter_target(rewriter, statement.next));
    Statement *destruction = build_statement(builder, STATEMENT_DESTROY);
    destruction->text = "free";
    destruction->storage = STORAGE_MALLOC;
    destruction->left = statement.left;
  } else {
    build_unsupported(builder, "a use of the client's `void *` as an address");
  }
  g_free(statement.arguments);
}

void find_items(Program *program, guint first_function, guint first_field,
                const GPtrArray *operations) {
  g_autoptr(GPtrArray) functions = g_ptr_array_new();
  for (guint i = first_function; i < program->functions->len; i++)
    g_ptr_array_add(functions, program->functions->pdata[i]);
  g_autoptr(ValueGraph) graph = value_graph_new(functions);
  g_autoptr(GHashTable) own = find_own_addresses(graph, functions);
  g_autoptr(GHashTable) items = g_hash_table_new(NULL, NULL);
  FOR_EACH (const Field, field, program->fields)
    consider(items, own, holder_of_field(graph, field), field->type);
  FOR_EACH (const Function, function, functions) {
    consider(items, own, function, function->result);
    const bool is_operation = g_ptr_array_find((GPtrArray *)operations, function, NULL);
    for (size_t i = 0; i < function->local_count; i++)
      consider(items, is_operation && i <= function->parameter_count ? NULL : own,
               &function->locals[i], function->locals[i].type);
  }
  retype_holders(program, first_field, functions, graph, items, CLIENT_ITEM);
  FOR_EACH (Function, function, functions)
    function_rewrite(function, rewrite, NULL);
}
