// Resolving one call lets values flow into its targets, so it is repeated until none gains another.
#include "ir/indirect_calls.h"

#include "base/each.h"
#include "ir/builder.h"
#include "ir/call_graph.h"
#include "ir/value_graph.h"

// C asks for the very type of the function. But GLib and others pass further arguments and ignore
// results, which no calling convention minds.
static bool may_call(const Function *dispatcher, const Function *target) {
  bool fits =
      target->parameter_count < dispatcher->parameter_count &&
      (dispatcher->result.kind == TYPE_VOID || type_alike(dispatcher->result, target->result));
  for (size_t i = 1; fits && i <= target->parameter_count; i++)
    fits = type_alike(dispatcher->locals[1 + i].type, target->locals[i].type);
  return fits;
}

static Operand as_type(Builder *builder, Operand value, Type type) {
  Operand converted = value;
  if (!type_equal(value.type, type))
    build_value(builder, STATEMENT_CONVERT, type, &converted)->left = value;
  return converted;
}

static void write_case(Builder *builder, const Function *target) {
  const Function *dispatcher = builder->function;
  g_autofree Operand *arguments = g_new(Operand, target->parameter_count);
  for (size_t i = 0; i < target->parameter_count; i++)
    arguments[i] = as_type(builder, operand_local(dispatcher, 2 + i), target->locals[1 + i].type);
  Operand result = build_call(builder, operand_none(), target, arguments);
  if (dispatcher->result.kind == TYPE_VOID)
    graph_last(builder->graph)->target = NO_INDEX;
  result = dispatcher->result.kind == TYPE_VOID ? operand_none()
                                                : as_type(builder, result, dispatcher->result);
  build_statement(builder, STATEMENT_RETURN)->left = result;
}

static void write_dispatcher(Function *dispatcher, const GPtrArray *targets) {
  FOR_EACH_STATEMENT (Statement, statement, dispatcher)
    g_free(statement->arguments);
  g_free(dispatcher->statements);
  Builder builder = builder_start(dispatcher);
  const Operand pointer = operand_local(dispatcher, 1);
  FOR_EACH (const Function, target, targets) {
    const JumpTarget next = graph_mark(builder.graph);
    build_branch(&builder, pointer, OPERATOR_EQUAL, operand_constant(pointer.type, target->address),
                 next);
    write_case(&builder, target);
    graph_place(builder.graph, next);
  }
  build_guard(&builder, pointer, OPERATOR_EQUAL, operand_zero_like(pointer),
              "a call through a pointer to a function of another type");
  build_fault(&builder, FAULT_NULL);
  builder_finish(&builder);
}

const Function *dispatcher_new(Program *program, const Operand *operands, size_t count, Type result,
                               Location location) {
  Function *dispatcher = program_add_function(program, "a function pointer", NULL, location);
  dispatcher->is_dispatcher = true;
  dispatcher->result = result;
  for (size_t i = 0; i < count; i++)
    dispatcher->parameter_count = function_add_local(dispatcher, NULL, operands[i].type);
  write_dispatcher(dispatcher, &(GPtrArray){0});
  return dispatcher;
}

static GHashTable *holders_of_address(const ValueGraph *graph, const Function *target) {
  GHashTable *holders = g_hash_table_new(NULL, NULL);
  FOR_EACH_VALUE (const ValueEdge, edge, value_graph_edges(graph))
    if (!edge->source && edge->type.is_function && edge->constant == target->address)
      g_hash_table_add(holders, (gpointer)edge->target);
  value_graph_spread(graph, holders);
  return holders;
}

static bool calls(const Function *function, const Function *callee) {
  FOR_EACH_STATEMENT (const Statement, statement, function)
    if (statement->callee == callee)
      return true;
  return false;
}

// Returns whether it has gained one. `holders` has those of each target's address.
static bool add_targets(Function *dispatcher, const GPtrArray *targets, const GPtrArray *holders) {
  g_autoptr(GPtrArray) found = g_ptr_array_new();
  bool has_grown = false;
  FOR_EACH (Function, target, targets) {
    const bool is_known = calls(dispatcher, target);
    if (is_known || (may_call(dispatcher, target) &&
                     g_hash_table_contains(holders->pdata[target_index], &dispatcher->locals[1]))) {
      g_ptr_array_add(found, target);
      has_grown |= !is_known;
    }
  }
  if (has_grown)
    write_dispatcher(dispatcher, found);
  return has_grown;
}

// Returns whether a dispatcher has gained a target.
static bool resolve_once(const GPtrArray *entries, const GPtrArray *targets) {
  g_autoptr(GPtrArray) functions = g_ptr_array_new();
  g_ptr_array_extend(functions, (GPtrArray *)entries, NULL, NULL);
  call_graph_close(NULL, functions);
  g_autoptr(ValueGraph) graph = value_graph_new(functions);
  g_autoptr(GPtrArray) holders = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
  FOR_EACH (const Function, target, targets)
    g_ptr_array_add(holders, holders_of_address(graph, target));
  bool has_grown = false;
  FOR_EACH (Function, function, functions)
    has_grown |= function->is_dispatcher && add_targets(function, targets, holders);
  return has_grown;
}

void dispatchers_resolve(const GPtrArray *entries, const GPtrArray *targets) {
  while (targets->len > 0 && resolve_once(entries, targets))
    continue;
}
