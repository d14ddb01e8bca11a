// Two multisets are equal if each item is in both equally often. So the client picks any item, the
// *witness*, and each driver returns how often each destructor has got it. The order of the calls
// then plays no part, and nothing has to be stored.
#include "ir/passes/values.h"

#include "base/each.h"
#include "ir/call_graph.h"
#include "ir/client_values.h"
#include "ir/passes/rewrite.h"

static const Type COUNT = {.kind = TYPE_INT};

typedef struct DestructionCounting {
  GPtrArray *names; // of the destructors
  const Global *witness;
  GPtrArray *counts; // Global, by name
  size_t parameter;  // the witness, in the driver at hand; 0 elsewhere
} DestructionCounting;

static bool destroys(const Statement *statement, G_GNUC_UNUSED const void *context) {
  return statement->kind == STATEMENT_DESTROY;
}

static void count(Rewriter *rewriter, const Statement *destruction) {
  const DestructionCounting *counting = rewriter->context;
  Builder *builder = &rewriter->builder;
  guint number = 0;
  g_ptr_array_find_with_equal_func(counting->names, destruction->text, g_str_equal, &number);
  const Global *global = counting->counts->pdata[number];
  build_guard(builder, destruction->left, OPERATOR_NOT_EQUAL, operand_zero_like(destruction->left),
              "a destructor that is called with NULL");
  build_branch(builder, destruction->left, OPERATOR_EQUAL,
               build_load_global(builder, counting->witness),
               rewriter_target(rewriter, destruction->next));
  build_store_global(builder, global,
                     build_arithmetic(builder, build_load_global(builder, global), OPERATOR_ADD,
                                      operand_constant(COUNT, 1)));
}

static void return_counts(Rewriter *rewriter, const Statement *exit) {
  const DestructionCounting *counting = rewriter->context;
  Builder *builder = &rewriter->builder;
  Operand counts[FUNCTION_MAX_FURTHER_RESULTS];
  FOR_EACH (const Global, global, counting->counts) {
    counts[global_index] = build_load_global(builder, global);
    build_store_global(builder, global, operand_constant(COUNT, 0));
  }
  build_store_global(builder, counting->witness, operand_constant(CLIENT_ITEM, 0));
  statement_add_arguments(rewriter_keep(rewriter, exit), counts, counting->counts->len);
}

// A call that ends the process has no results to compare.
static void rewrite(Rewriter *rewriter, const Statement *statement) {
  const DestructionCounting *counting = rewriter->context;
  Builder *builder = &rewriter->builder;
  if (rewriter->index == 0 && counting->parameter != 0)
    build_store_global(builder, counting->witness,
                       operand_local(builder->function, counting->parameter));
  if (statement->kind == STATEMENT_THROW)
    FOR_EACH (const Global, global, counting->counts)
      build_guard(builder, build_load_global(builder, global), OPERATOR_EQUAL,
                  operand_constant(COUNT, 0), "an exit after the call of a destructor");
  if (statement->kind == STATEMENT_DESTROY)
    count(rewriter, statement);
  else if (statement->kind == STATEMENT_RETURN && counting->parameter != 0)
    return_counts(rewriter, statement);
  else
    rewriter_keep(rewriter, statement);
}

static GPtrArray *find_destructors(const Program *program) {
  GPtrArray *names = g_ptr_array_new();
  FOR_EACH (const Function, function, program->functions)
    FOR_EACH_STATEMENT (const Statement, statement, function)
      if (destroys(statement, NULL) &&
          !g_ptr_array_find_with_equal_func(names, statement->text, g_str_equal, NULL))
        g_ptr_array_add(names, (char *)statement->text);
  return names;
}

// The operations that may call a destructor on either side; none if one has no room for the counts.
static GPtrArray *find_operations(const Interface *interface, size_t counts) {
  g_autoptr(GPtrArray) operations = interface_operations(interface);
  GPtrArray *found = g_ptr_array_new();
  FOR_EACH (Operation, operation, operations) {
    if (!call_graph_find(operation->method[SIDE_SUPER], destroys, NULL) &&
        !call_graph_find(operation->method[SIDE_SUB], destroys, NULL))
      continue;
    if (operation->arity == OPERATION_MAX_ARITY ||
        operation->method[SIDE_SUB]->further_result_count + counts > FUNCTION_MAX_FURTHER_RESULTS) {
      g_ptr_array_set_size(found, 0);
      break;
    }
    g_ptr_array_add(found, operation);
  }
  return found;
}

static void count_on_side(Program *program, const Record *class, Side side, GPtrArray *names,
                          const GPtrArray *operations) {
  g_autoptr(GPtrArray) counts = g_ptr_array_new();
  g_autoptr(GPtrArray) functions = g_ptr_array_new();
  FOR_EACH (const char, name, names)
    g_ptr_array_add(counts,
                    program_add_call_global(program, program_name(program, "calls of %s", name),
                                            COUNT, class->location));
  DestructionCounting counting = {
      names, program_add_call_global(program, "witness", CLIENT_ITEM, class->location), counts, 0};
  FOR_EACH (const Operation, operation, operations)
    g_ptr_array_add(functions, (Function *)operation->method[side]);
  call_graph_close(class, functions);
  FOR_EACH (Function, function, functions) {
    counting.parameter = function->is_driver ? function->parameter_count : 0;
    FOR_EACH (const Global, global, counts)
      if (function->is_driver)
        function->further_results[function->further_result_count++] =
            (Local){.name = global->name, .type = COUNT};
    function_rewrite(function, rewrite, &counting);
  }
}

void count_destructions(Program *program, SubtypeClaim *claim) {
  g_autoptr(GPtrArray) names = find_destructors(program);
  if (names->len == 0)
    return;
  g_autoptr(GPtrArray) operations = find_operations(claim->interface, names->len);
  FOR_EACH (Operation, operation, operations)
    operation_add_parameter(claim->interface, operation, "witness", CLIENT_ITEM);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    count_on_side(program, claim->interface->classes[side], side, names, operations);
}
