// Follows a chosen int through copies, arguments and results, regardless of their order. If it is
// only ever compared with constants, then those constants and their neighbours stand for all ints.
#include "search/choices.h"

#include "base/each.h"

enum { MAX_VALUES = 24 };

typedef struct ChoiceFlow {
  const GPtrArray *functions;
  Type type;
  GHashTable *seen; // Local
  GQueue pending;   // Function and then the number of its local, in turn
  ChoiceValues *result;
  bool is_ordered; // a test compares it by order
} ChoiceFlow;

static void add_value(ChoiceFlow *flow, Value value) {
  GArray *values = flow->result->values;
  FOR_EACH_VALUE (const Value, known, values)
    if (*known == value)
      return;
  if (values->len == MAX_VALUES || value == VALUE_UNSET)
    flow->result->is_complete = false;
  else
    g_array_append_val(values, value);
}

static void add_local(ChoiceFlow *flow, const Function *function, size_t local) {
  if (local == NO_INDEX || !g_hash_table_add(flow->seen, &function->locals[local]))
    return;
  g_queue_push_tail(&flow->pending, (gpointer)function);
  g_queue_push_tail(&flow->pending, GSIZE_TO_POINTER(local));
}

// The constants cut the type into ranges, and each range begins just after one of them, except the
// lowest. Only a test of order tells that one from the others. At the ends of the type a neighbour
// wraps round, which only adds a value.
static void add_comparison(ChoiceFlow *flow, Operator op, Value constant) {
  add_value(flow, constant);
  add_value(flow, type_wrap(flow->type, (Value)((uint64_t)constant + 1)));
  if (op != OPERATOR_EQUAL && op != OPERATOR_NOT_EQUAL) {
    add_value(flow, type_wrap(flow->type, (Value)((uint64_t)constant - 1)));
    flow->is_ordered = true;
  }
}

static void add_lowest_range(ChoiceFlow *flow) {
  Value least = 0;
  FOR_EACH_VALUE (const Value, value, flow->result->values)
    least = MIN(least, *value);
  if (!flow->type.is_unsigned && least > type_least(flow->type))
    add_value(flow, least - 1);
}

static void add_callers(ChoiceFlow *flow, const Function *callee) {
  FOR_EACH (const Function, caller, flow->functions)
    FOR_EACH_STATEMENT (const Statement, call, caller)
      if (call->kind == STATEMENT_CALL && call->callee == callee)
        add_local(flow, caller, call->target);
}

static void follow_use(ChoiceFlow *flow, const Function *function, const Statement *at,
                       const Operand *use) {
  const Operand *other = use == &at->left ? &at->right : &at->left;
  if (at->kind == STATEMENT_COPY)
    add_local(flow, function, at->target);
  else if (at->kind == STATEMENT_RETURN && use == &at->left)
    add_callers(flow, function);
  else if (at->kind == STATEMENT_CALL && !at->dispatch && use != &at->left)
    add_local(flow, at->callee, 1 + (size_t)(use - at->arguments));
  else if (at->kind == STATEMENT_BRANCH && other->local == NO_INDEX &&
           type_equal(use->type, flow->type))
    add_comparison(flow, at->op, other->constant);
  else
    flow->result->is_complete = false;
}

// The int has gone where it is not followed, so any constant of a test may be the one that matters.
static void add_all_comparisons(ChoiceFlow *flow) {
  FOR_EACH (const Function, function, flow->functions)
    FOR_EACH_STATEMENT (const Statement, at, function)
      if (at->kind == STATEMENT_BRANCH && at->right.local == NO_INDEX &&
          at->right.type.kind == TYPE_INT)
        add_value(flow, type_wrap(flow->type, at->right.constant));
}

ChoiceValues *choice_values_new(const GPtrArray *functions, const Function *function,
                                const Statement *choice) {
  ChoiceValues *result = g_new(ChoiceValues, 1);
  *result = (ChoiceValues){g_array_new(false, false, sizeof(Value)), true};
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  ChoiceFlow flow = {functions, function->locals[choice->target].type, seen, G_QUEUE_INIT,
                     .result = result};
  add_value(&flow, 0);
  add_value(&flow, 1);
  if (flow.type.kind != TYPE_BOOL)
    add_local(&flow, function, choice->target);
  while (flow.pending.length > 0) {
    const Function *user = g_queue_pop_head(&flow.pending);
    const size_t local = GPOINTER_TO_SIZE(g_queue_pop_head(&flow.pending));
    FOR_EACH_STATEMENT (const Statement, at, user)
      for (size_t i = 0; i < statement_operand_count(at); i++)
        if (operand_exists(*statement_operand(at, i)) && statement_operand(at, i)->local == local)
          follow_use(&flow, user, at, statement_operand(at, i));
  }
  if (flow.is_ordered)
    add_lowest_range(&flow);
  if (!result->is_complete)
    add_all_comparisons(&flow);
  return result;
}

void choice_values_free(ChoiceValues *choices) {
  g_array_unref(choices->values);
  g_free(choices);
}
