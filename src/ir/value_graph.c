// The edges are read off the statements, and reachability is a depth-first search.
#include "ir/value_graph.h"

#include "base/each.h"

struct ValueGraph {
  GArray *edges;       // ValueEdge
  GHashTable *targets; // holder -> GPtrArray of holders
  GPtrArray *indirect; // Field: what is read or written through a pointer to one scalar
  GHashTable *members; // Field, by its declaration
  bool has_addresses;
};

// Each side has its own records, but they are named alike in all of its files.
static bool have_one_type(const Field *a, const Field *b) {
  return type_alike(a->type, b->type) && g_str_equal(type_name(a->type), type_name(b->type));
}

static guint hash_declaration(gconstpointer field) {
  const Location at = ((const Field *)field)->location;
  return 101 * at.line + at.column;
}

static gboolean have_one_declaration(gconstpointer left, gconstpointer right) {
  const Field *a = left, *b = right;
  return a->location.source == b->location.source && a->location.line == b->location.line &&
         a->location.column == b->location.column && have_one_type(a, b);
}

// A pointer to one scalar may lead to any field of that type.
const void *holder_of_field(ValueGraph *graph, const Field *field) {
  if (!graph->has_addresses)
    return field;
  FOR_EACH (const Field, indirect, graph->indirect)
    if (have_one_type(indirect, field))
      return indirect;
  if (!g_hash_table_contains(graph->members, field))
    g_hash_table_add(graph->members, (gpointer)field);
  return g_hash_table_lookup(graph->members, field);
}

static void add_edge(ValueGraph *graph, ValueEdge edge) {
  g_array_append_val(graph->edges, edge);
  if (!edge.source)
    return;
  if (!g_hash_table_contains(graph->targets, edge.source))
    g_hash_table_insert(graph->targets, (gpointer)edge.source, g_ptr_array_new());
  g_ptr_array_add(g_hash_table_lookup(graph->targets, edge.source), (gpointer)edge.target);
}

static void add_operand(ValueGraph *graph, const Function *function, const Statement *at,
                        Operand operand, const void *target) {
  if (operand_exists(operand))
    add_edge(graph,
             (ValueEdge){holder_of(function, operand), target, operand.type, operand.constant, at});
}

static void add_edges(ValueGraph *graph, const Function *function, const Statement *at) {
  const Local *target = at->target == NO_INDEX ? NULL : &function->locals[at->target];
  if (at->kind == STATEMENT_COPY || at->kind == STATEMENT_CONVERT)
    add_operand(graph, function, at, at->left, target);
  else if (at->kind == STATEMENT_RETURN)
    add_operand(graph, function, at, at->left, function);
  else if (at->kind == STATEMENT_STORE)
    add_operand(graph, function, at, at->right, holder_of_field(graph, at->field));
  else if (at->kind == STATEMENT_LOAD)
    add_edge(graph, (ValueEdge){holder_of_field(graph, at->field), target, at->field->type, 0, at});
  else if (at->kind == STATEMENT_CALL && target)
    add_edge(graph, (ValueEdge){at->callee, target, at->callee->result, 0, at});
  for (size_t i = 0; at->kind == STATEMENT_CALL && i < at->argument_count; i++)
    add_operand(graph, function, at, at->arguments[i], &at->callee->locals[1 + i]);
}

ValueGraph *value_graph_new(const GPtrArray *functions) {
  ValueGraph *graph = g_new(ValueGraph, 1);
  *graph = (ValueGraph){g_array_new(false, false, sizeof(ValueEdge)),
                        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
                        g_ptr_array_new(), g_hash_table_new(hash_declaration, have_one_declaration),
                        false};
  FOR_EACH (const Function, function, functions)
    FOR_EACH_STATEMENT (const Statement, at, function) {
      if (!at->field || at->left.type.kind != TYPE_ADDRESS)
        continue;
      graph->has_addresses = true;
      if (at->field->record->is_scalar && !g_ptr_array_find(graph->indirect, at->field, NULL))
        g_ptr_array_add(graph->indirect, (gpointer)at->field);
    }
  FOR_EACH (const Function, function, functions)
    FOR_EACH_STATEMENT (const Statement, at, function)
      add_edges(graph, function, at);
  return graph;
}

void value_graph_free(ValueGraph *graph) {
  g_array_unref(graph->edges);
  g_hash_table_unref(graph->targets);
  g_ptr_array_unref(graph->indirect);
  g_hash_table_unref(graph->members);
  g_free(graph);
}

const GArray *value_graph_edges(const ValueGraph *graph) {
  return graph->edges;
}

void value_graph_spread(const ValueGraph *graph, GHashTable *holders) {
  GList *pending = g_hash_table_get_keys(holders);
  while (pending) {
    const GPtrArray *targets = g_hash_table_lookup(graph->targets, pending->data);
    pending = g_list_delete_link(pending, pending);
    if (targets)
      FOR_EACH (void, target, targets)
        if (g_hash_table_add(holders, target))
          pending = g_list_prepend(pending, target);
  }
}

void value_graph_spread_back(const ValueGraph *graph, GHashTable *holders) {
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    FOR_EACH_VALUE (const ValueEdge, edge, graph->edges)
      if (edge->source && g_hash_table_contains(holders, edge->target))
        has_grown |= g_hash_table_add(holders, (gpointer)edge->source);
  }
}

GHashTable *value_graph_reach(const ValueGraph *graph, const void *holder) {
  GHashTable *holders = g_hash_table_new(NULL, NULL);
  g_hash_table_add(holders, (gpointer)holder);
  value_graph_spread(graph, holders);
  return holders;
}
