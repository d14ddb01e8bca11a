#include "ir/failing_allocations.h"

#include "base/each.h"
#include "ir/call_graph.h"
#include "ir/passes/rewrite.h"

const char ALLOCATION_FAILS[] = "the allocation fails";

static bool allocates(const Statement *statement, G_GNUC_UNUSED const void *context) {
  return statement->kind == STATEMENT_NEW && statement->storage == STORAGE_MALLOC;
}

static bool allocates_or_exits(const Statement *statement, const void *context) {
  return allocates(statement, context) || statement->kind == STATEMENT_THROW;
}

void client_add_failing_signatures(Client *client) {
  g_autoptr(GArray) plain = client->signatures;
  client->signatures = g_array_new(false, true, sizeof(Signature));
  FOR_EACH_VALUE (Signature, signature, plain) {
    g_array_append_vals(client->signatures, signature, 1);
    for (Side side = SIDE_SUPER; !signature->obstacle && side <= SIDE_SUB; side++)
      signature->fails_allocations |=
          signature->function[side] && call_graph_find(signature->function[side], allocates, NULL);
    if (signature->fails_allocations)
      g_array_append_vals(client->signatures, signature, 1);
  }
}

// ---- One side

typedef struct FailingSide {
  Program *program;
  const Global *has_met;
  int64_t unmet_return; // the two exceptions
  int64_t unmet_exit;
  GHashTable *copies;    // Function -> Function
  const Function *start; // these two are called by the driver at hand, but on the client's behalf
  const Function *renew;
  bool makes_structure; // that driver
} FailingSide;

// Goes on only if the side has met the failure. The flag is false again between calls.
static void write_ending(const FailingSide *side, Builder *builder, int64_t exception) {
  const JumpTarget has_met = graph_mark(builder->graph);
  build_branch(builder, build_load_global(builder, side->has_met), OPERATOR_EQUAL,
               operand_bool(false), has_met);
  build_statement(builder, STATEMENT_THROW)->left =
      operand_constant((Type){.kind = TYPE_EXCEPTION}, exception);
  graph_place(builder->graph, has_met);
  build_store_global(builder, side->has_met, operand_bool(false));
}

static void build_null(Builder *builder, const Statement *allocation) {
  const Operand block = operand_local(builder->function, allocation->target);
  build_copy(builder, block, operand_zero_like(block));
}

static const Function *failing_copy(FailingSide *side, const Function *function);

static void rewrite_copy(Rewriter *rewriter, const Statement *statement) {
  FailingSide *side = rewriter->context;
  if (allocates(statement, NULL)) {
    build_store_global(&rewriter->builder, side->has_met, operand_bool(true));
    build_null(&rewriter->builder, statement);
    return;
  }
  if (statement->kind == STATEMENT_THROW)
    write_ending(side, &rewriter->builder, side->unmet_exit);
  const Function *callee = statement->callee ? failing_copy(side, statement->callee) : NULL;
  rewriter_keep(rewriter, statement)->callee = callee;
}

static const Function *failing_copy(FailingSide *side, const Function *function) {
  Function *copy = g_hash_table_lookup(side->copies, function);
  if (copy || !call_graph_find(function, allocates_or_exits, NULL))
    return copy ? copy : function;
  copy = function_copy(function);
  g_ptr_array_add(side->program->functions, copy);
  g_hash_table_insert(side->copies, (Function *)function, copy);
  function_rewrite(copy, rewrite_copy, side);
  return copy;
}

// What the client allocates itself does not fail. An exception drops a new structure, which is then
// no leak of the side's.
static void rewrite_driver(Rewriter *rewriter, const Statement *statement) {
  FailingSide *side = rewriter->context;
  if (statement->kind == STATEMENT_RETURN || statement->kind == STATEMENT_THROW)
    write_ending(side, &rewriter->builder,
                 statement->kind == STATEMENT_RETURN && !side->makes_structure ? side->unmet_return
                                                                               : side->unmet_exit);
  const Function *callee = statement->callee;
  if (callee && callee != side->start && callee != side->renew)
    callee = failing_copy(side, callee);
  rewriter_keep(rewriter, statement)->callee = callee;
}

void interface_fail_allocations(Program *program, const Interface *interface) {
  g_autoptr(GPtrArray) operations = interface_operations(interface);
  const Exception returns = {.name = "returns without allocating", .is_incomparable = true};
  const Exception exits = {
      .name = "ends without allocating", .is_final = true, .is_incomparable = true};
  FailingSide failing = {.program = program,
                         .unmet_return = (int64_t)program_add_exception(program, returns),
                         .unmet_exit = (int64_t)program_add_exception(program, exits)};
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    g_autoptr(GHashTable) copies = failing.copies = g_hash_table_new(NULL, NULL);
    failing.has_met = program_add_call_global(program, "met_failure", operand_bool(true).type,
                                              interface->classes[side]->location);
    FOR_EACH (const Operation, operation, operations) {
      failing.start = interface->client->start[side];
      failing.renew = operation->signature->renew[side];
      failing.makes_structure =
          side == SIDE_SUB && operation->signature->returning == RETURNING_NEW;
      if (operation->signature->fails_allocations)
        function_rewrite((Function *)operation->method[side], rewrite_driver, &failing);
    }
  }
}

// ---- A whole program

static void rewrite_by_choice(Rewriter *rewriter, const Statement *statement) {
  Builder *builder = &rewriter->builder;
  if (allocates(statement, NULL)) {
    const JumpTarget succeeds = graph_mark(builder->graph);
    Operand fails;
    build_value(builder, STATEMENT_CHOOSE, operand_bool(true).type, &fails)->text =
        ALLOCATION_FAILS;
    build_branch(builder, fails, OPERATOR_EQUAL, operand_bool(true), succeeds);
    build_null(builder, statement);
    build_jump(builder, rewriter_target(rewriter, statement->next));
    graph_place(builder->graph, succeeds);
  }
  rewriter_keep(rewriter, statement);
}

void program_let_allocations_fail(const Function *entry) {
  g_autoptr(GPtrArray) functions = call_graph_from(entry);
  FOR_EACH (Function, function, functions)
    function_rewrite(function, rewrite_by_choice, NULL);
}
