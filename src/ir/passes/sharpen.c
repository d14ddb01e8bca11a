// The analyses of addresses and of unset values have one answer for each local. So a helper that is
// called with a head and with a node, or a cursor that later holds a new block, would blur them
// all. This pass gives each such use locals of its own: it inlines into the drivers all that is not
// recursive, and splits each address into its *webs*.
#include "ir/passes/memory.h"

#include "base/each.h"
#include "ir/call_graph.h"
#include "ir/graph.h"
#include "ir/liveness.h"
#include "ir/passes/inline.h"
#include "ir/passes/passes.h"

// Those analyses take quadratic time, so a driver that would be longer keeps its calls.
enum { MAX_INLINED = 1500 };

// ---- Inlining

static bool calls(const Statement *statement, const void *callee) {
  return statement->kind == STATEMENT_CALL && statement->callee == callee;
}

// `known` maps each Function that was asked about to the answer.
static bool is_not_recursive(void *known, const Statement *call) {
  if (!g_hash_table_contains(known, call->callee))
    g_hash_table_insert(known, (gpointer)call->callee,
                        GINT_TO_POINTER(!call_graph_find(call->callee, calls, call->callee)));
  return g_hash_table_lookup(known, call->callee) != NULL;
}

// What nothing calls any more must not add to the analyses.
static void empty_unused_functions(Program *program, const SubtypeClaim *claim) {
  g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) functions = claim_entry_functions(claim);
  call_graph_close(NULL, functions);
  FOR_EACH (Function, function, functions)
    g_hash_table_add(used, function);
  FOR_EACH (Function, function, program->functions)
    if (!g_hash_table_contains(used, function) && function->statement_count > 0) {
      statement_give_up(&function->statements[0], "a function that nothing calls");
      function_reorder(function);
    }
}

// ---- Webs: an assignment belongs to one with each use that it reaches

static size_t find_web(size_t *parents, size_t point) {
  while (parents[point] != point)
    point = parents[point] = parents[parents[point]];
  return point;
}

// The points are the statements before which the local is live. The first keeps the local's number.
static void split_local(Function *function, const Liveness *liveness, size_t local) {
  const size_t count = function->statement_count;
  g_autofree size_t *parents = g_new(size_t, count);
  g_autofree size_t *renamed = g_new(size_t, count);
  for (size_t i = 0; i < count; i++)
    parents[i] = i, renamed[i] = NO_INDEX;
  for (size_t i = 0; i < count; i++) {
    size_t successors[STATEMENT_MAX_SUCCESSORS];
    if (function->statements[i].target == local || !liveness_is_live(liveness, i, local))
      continue;
    for (size_t j = statement_successors(&function->statements[i], successors); j-- > 0;)
      if (liveness_is_live(liveness, successors[j], local))
        parents[find_web(parents, successors[j])] = find_web(parents, i);
  }
  bool is_first = true;
  for (size_t i = 0; i < count; i++) {
    size_t *web = &renamed[find_web(parents, i)];
    if (*web != NO_INDEX || !liveness_is_live(liveness, i, local))
      continue;
    const Local declared = function->locals[local];
    *web = is_first ? local : function_add_local(function, declared.name, declared.type);
    is_first = false;
  }
  size_t unread = NO_INDEX;
  FOR_EACH_STATEMENT (Statement, statement, function) {
    const size_t before = (size_t)(statement - function->statements);
    for (size_t i = 0; i < statement_operand_count(statement); i++)
      if (statement_operand(statement, i)->local == local)
        statement_operand(statement, i)->local = renamed[find_web(parents, before)];
    if (statement->target != local)
      continue;
    const bool is_read = liveness_is_live(liveness, statement->next, local);
    if (!is_read && unread == NO_INDEX)
      unread = function_add_local(function, NULL, function->locals[local].type);
    statement->target = is_read ? renamed[find_web(parents, statement->next)] : unread;
  }
}

// No statement of a function with addresses has a handler, and an inlined one assigns each local
// before it reads it.
static void split_webs(Function *function) {
  const size_t count = function->local_count;
  g_autofree size_t *assignments = g_new0(size_t, count);
  FOR_EACH_STATEMENT (const Statement, statement, function)
    if (statement->target != NO_INDEX)
      assignments[statement->target]++;
  g_autoptr(Liveness) liveness = liveness_new(function);
  for (size_t local = 0; local < count; local++)
    if (assignments[local] > 1 && function->locals[local].type.kind == TYPE_ADDRESS)
      split_local(function, liveness, local);
}

void sharpen_drivers(Program *program, SubtypeClaim *claim) {
  g_autoptr(GPtrArray) drivers = claim_entry_functions(claim);
  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  const InlinePolicy policy = {
      .classes = program->classes, .wants = is_not_recursive, .context = known};
  FOR_EACH (Function, driver, drivers) {
    Function *flat = function_inline(driver, driver->owner, &policy);
    if (flat->statement_count <= MAX_INLINED) {
      function_swap_bodies(driver, flat);
      split_webs(driver);
    }
    function_free(flat);
  }
  empty_unused_functions(program, claim);
}
