#include "prove/recursion.h"

#include "ir/liveness.h"

// Whether the method returns `result` at once, if the call gave that. Only a bool may be tested or
// replaced by a constant on the way; any other value must be copied unchanged.
static bool passes_on(const Function *method, const Statement *call, int64_t result) {
  size_t holder = call->target;
  int64_t value = result;
  const Statement *at = &method->statements[call->next];
  for (size_t steps = 0; steps < method->statement_count; steps++) {
    const bool constant = at->left.local == NO_INDEX;
    if (at->kind == STATEMENT_RETURN && at->left.type.kind == TYPE_VOID)
      return true;
    if (!constant && at->left.local != holder)
      return false;
    const int64_t left = constant ? at->left.constant : value;
    size_t next = at->next;
    if (at->kind == STATEMENT_RETURN)
      return left == result && call->target != NO_INDEX &&
             (!constant || method->result.kind == TYPE_BOOL);
    if (at->kind == STATEMENT_COPY && (!constant || at->left.type.kind == TYPE_BOOL)) {
      holder = at->target;
      value = left;
    } else if (at->kind == STATEMENT_BRANCH && at->left.type.kind == TYPE_BOOL &&
               at->right.local == NO_INDEX) {
      next = (left == at->right.constant) == (at->op == OPERATOR_EQUAL) ? next : at->otherwise;
    } else if (at->kind != STATEMENT_SKIP) {
      return false;
    }
    at = &method->statements[next];
  }
  return false;
}

bool is_tail_call(const Function *method, const Statement *call) {
  if (call->handler != NO_INDEX)
    return false;
  if (method->result.kind != TYPE_VOID && !type_equal(method->result, call->callee->result))
    return false;
  return passes_on(method, call, 0) && passes_on(method, call, 1);
}

static bool calls_itself(const Function *method, const Statement *statement) {
  return statement->kind == STATEMENT_CALL &&
         (statement->callee == method || (statement->dispatch && !method->is_constructor &&
                                          statement->callee->slot == method->slot));
}

bool is_site(const Function *method, size_t index) {
  const Statement *statement = &method->statements[index];
  return calls_itself(method, statement) && !is_tail_call(method, statement);
}

// A parameter with the same value in every activation needs no saving. That includes `this`.
static bool is_constant_parameter(const Function *method, size_t local) {
  for (size_t i = 0; local <= method->parameter_count && i < method->statement_count; i++) {
    const Statement *statement = &method->statements[i];
    if (statement->target == local)
      return false;
    if (calls_itself(method, statement) && statement->callee->parameter_count >= local &&
        (local ? statement->arguments[local - 1] : statement->left).local != local)
      return false;
  }
  return local <= method->parameter_count;
}

size_t carrier_of(const Function *method, const Statement *call) {
  g_autoptr(Liveness) liveness = liveness_new(method);
  size_t carrier = NO_INDEX;
  for (size_t local = 0; local < method->local_count; local++) {
    if (local == call->target || !liveness_is_live(liveness, call->next, local) ||
        is_constant_parameter(method, local))
      continue;
    if (carrier != NO_INDEX || !type_is_node(method->locals[local].type))
      return NO_INDEX;
    carrier = local;
  }
  for (size_t local = 1; carrier == NO_INDEX && local <= method->parameter_count; local++)
    if (type_is_node(method->locals[local].type) && !is_constant_parameter(method, local))
      carrier = local;
  return carrier;
}

bool can_suspend(const Function *method, const Statement *call) {
  return call->handler == NO_INDEX && !type_is_object(method->result) &&
         carrier_of(method, call) != NO_INDEX;
}

const Statement *relinking_store(const Function *method, const Statement *call) {
  const Statement *store = &method->statements[call->next];
  if (call->handler != NO_INDEX || call->target == NO_INDEX || store->kind != STATEMENT_STORE ||
      !field_node(store->field) || !type_is_node(store->field->type) ||
      store->right.local != call->target || store->left.local == call->target)
    return NULL;
  const Statement *after = &method->statements[store->next];
  const bool returns_it = after->kind == STATEMENT_RETURN && after->left.local != NO_INDEX &&
                          after->left.local == store->left.local;
  return returns_it ? store : NULL;
}

bool only_relinks(const Function *method) {
  for (size_t i = 0; i < method->statement_count; i++)
    if (is_site(method, i) && !relinking_store(method, &method->statements[i]))
      return false;
  return true;
}
