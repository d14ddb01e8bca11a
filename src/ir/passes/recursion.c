// Looks at what follows a recursive call.
#include "ir/passes/recursion.h"

#include "base/each.h"
#include "ir/liveness.h"

// Whether the function returns `result` at once, if the call gave that. Only a bool may be tested
// or replaced by a constant on the way; any other value must be copied unchanged.
static bool passes_on(const Function *function, const Statement *call, int64_t result) {
  size_t holder = call->target;
  int64_t value = result;
  const Statement *at = &function->statements[call->next];
  for (size_t steps = 0; steps < function->statement_count; steps++) {
    const bool constant = at->left.local == NO_INDEX;
    if (at->kind == STATEMENT_RETURN && at->left.type.kind == TYPE_VOID)
      return true;
    if (!constant && at->left.local != holder)
      return false;
    const int64_t left = constant ? at->left.constant : value;
    size_t next = at->next;
    if (at->kind == STATEMENT_RETURN)
      return left == result && call->target != NO_INDEX &&
             (!constant || function->result.kind == TYPE_BOOL);
    if (at->kind == STATEMENT_COPY && (!constant || at->left.type.kind == TYPE_BOOL)) {
      holder = at->target;
      value = left;
    } else if (at->kind == STATEMENT_BRANCH && at->left.type.kind == TYPE_BOOL &&
               at->right.local == NO_INDEX) {
      next = (left == at->right.constant) == (at->op == OPERATOR_EQUAL) ? next : at->otherwise;
    } else if (at->kind != STATEMENT_SKIP) {
      return false;
    }
    at = &function->statements[next];
  }
  return false;
}

bool is_tail_call(const Function *function, const Statement *call) {
  if (call->handler != NO_INDEX)
    return false;
  if (function->result.kind != TYPE_VOID && !type_equal(function->result, call->callee->result))
    return false;
  return passes_on(function, call, 0) && passes_on(function, call, 1);
}

static bool calls_itself(const Function *function, const Statement *statement) {
  return statement->kind == STATEMENT_CALL &&
         (statement->callee == function || (statement->dispatch && !function->is_constructor &&
                                            statement->callee->slot == function->slot));
}

bool is_recursion_site(const Function *function, size_t statement) {
  const Statement *call = &function->statements[statement];
  return calls_itself(function, call) && !is_tail_call(function, call);
}

// A parameter with the same value in every activation needs no saving. That includes `this`.
static bool is_constant_parameter(const Function *function, size_t local) {
  for (size_t i = 0; local <= function->parameter_count && i < function->statement_count; i++) {
    const Statement *statement = &function->statements[i];
    if (statement->target == local)
      return false;
    if (calls_itself(function, statement) && statement->callee->parameter_count >= local &&
        (local ? statement->arguments[local - 1] : statement->left).local != local)
      return false;
  }
  return local <= function->parameter_count;
}

static size_t only_node_needed(const Function *function, const Statement *call) {
  if (call->handler != NO_INDEX || type_is_object(function->result))
    return NO_INDEX;
  g_autoptr(Liveness) liveness = liveness_new(function);
  size_t carrier = NO_INDEX;
  for (size_t local = 0; local < function->local_count; local++) {
    if (local == call->target || !liveness_is_live(liveness, call->next, local) ||
        is_constant_parameter(function, local))
      continue;
    if (carrier != NO_INDEX || !type_is_node(function->locals[local].type))
      return NO_INDEX;
    carrier = local;
  }
  for (size_t local = 1; carrier == NO_INDEX && local <= function->parameter_count; local++)
    if (type_is_node(function->locals[local].type) && !is_constant_parameter(function, local))
      carrier = local;
  return carrier;
}

size_t recursion_carrier(const Function *function, const Statement *call) {
  const size_t carrier = only_node_needed(function, call);
  for (size_t i = 0; carrier != NO_INDEX && i < function->statement_count; i++) {
    const size_t other = is_recursion_site(function, i)
                             ? only_node_needed(function, &function->statements[i])
                             : NO_INDEX;
    if (other != NO_INDEX &&
        !type_equal(function->locals[other].type, function->locals[carrier].type))
      return NO_INDEX;
  }
  return carrier;
}

const Statement *recursion_relinking_store(const Function *function, const Statement *call) {
  const Statement *store = &function->statements[call->next];
  if (call->handler != NO_INDEX || call->target == NO_INDEX || store->kind != STATEMENT_STORE ||
      !type_is_node(store->left.type) || !type_is_node(store->field->type) ||
      store->right.local != call->target || store->left.local == call->target)
    return NULL;
  const Statement *after = &function->statements[store->next];
  const bool returns_it = after->kind == STATEMENT_RETURN && after->left.local != NO_INDEX &&
                          after->left.local == store->left.local;
  return returns_it ? store : NULL;
}

static bool only_relinks(const Function *function) {
  for (size_t i = 0; i < function->statement_count; i++)
    if (is_recursion_site(function, i) &&
        !recursion_relinking_store(function, &function->statements[i]))
      return false;
  return true;
}

void recursion_mark_relinking(Program *program) {
  FOR_EACH (Function, function, program->functions)
    function->relinks = only_relinks(function);
}
