// What an invariant might say beyond linear equations. A wrong guess costs time, never soundness.
//
// The best guesses come from the code, as in MASK: if a call agrees only when two expressions over
// the fields are equal, perhaps they always are.
#include "base/each.h"
#include "smt/integer/induction.h"

enum { MAX_HINT_SIZE = 80, MAX_HINTS = 200, MAX_GUESSES = 1500, MAX_CONSTANTS = 10 };
enum { MAX_SPLITTERS = 7, MAX_VISITS = 2000 };

static bool is_about_the_pair(const Quantity *quantity) {
  return quantity->last_group < SIDE_COUNT;
}

static void note(GPtrArray *list, const Quantity *fact, size_t limit) {
  if (list->len < limit && fact->kind != QUANTITY_CONSTANT && is_about_the_pair(fact) &&
      fact->size <= MAX_HINT_SIZE && !g_ptr_array_find(list, fact, NULL))
    g_ptr_array_add(list, (gpointer)fact);
}

// What a condition says of the pair alone, as far as its conjuncts show.
static const Quantity *without_arguments(Quantities *pool, const Quantity *condition) {
  if (is_about_the_pair(condition))
    return condition;
  if (condition->kind != QUANTITY_AND)
    return quantity_truth(pool, true);
  return quantity_and(pool, without_arguments(pool, condition->parts[0]),
                      without_arguments(pool, condition->parts[1]));
}

static bool may_fault(const Quantity *quantity) {
  if (!quantity)
    return false;
  bool orders_data = quantity->op > OPERATOR_NOT_EQUAL && quantity->parts[0]->type == TYPE_DATA;
  bool divides = (quantity->op == OPERATOR_DIVIDE || quantity->op == OPERATOR_REMAINDER) &&
                 quantity->parts[1]->kind != QUANTITY_CONSTANT;
  return orders_data || divides || may_fault(quantity->parts[0]) || may_fault(quantity->parts[1]) ||
         may_fault(quantity->parts[2]);
}

// A test is noted without those that guard it, so it must be one that cannot fault.
static void note_tests(Quantities *pool, ObjectLayout *layout, const Quantity *quantity,
                       size_t *visits) {
  if (!quantity || ++*visits > MAX_VISITS)
    return;
  if (quantity->kind == QUANTITY_OPERATION && quantity->type == TYPE_BOOL &&
      quantity->parts[0]->type != TYPE_BOOL && quantity->size <= MAX_HINT_SIZE &&
      !may_fault(quantity) && !g_ptr_array_find(layout->tests, quantity_not(pool, quantity), NULL))
    note(layout->tests, quantity, MAX_HINTS);
  for (size_t i = 0; i < QUANTITY_MAX_PARTS; i++)
    note_tests(pool, layout, quantity->parts[i], visits);
}

void guesses_read_code(IntegerInduction *induction, size_t first) {
  Quantities *pool = induction->pool;
  ObjectLayout *layout = induction->layouts->pdata[induction->layouts->len - 1];
  for (size_t i = first; i < induction->transitions->len; i++) {
    const Transition *transition = induction->transitions->pdata[i];
    if (layout_find(induction, &g_array_index(transition->before, SymbolicPair, 0)) != layout)
      continue;
    size_t visits = 0;
    note_tests(pool, layout, transition->condition, &visits);
    const Quantity *guard = without_arguments(pool, transition->condition);
    FOR_EACH_VALUE (const ProofObligation, obligation, transition->obligations)
      note(layout->hints, quantity_implies(pool, guard, obligation->holds), MAX_HINTS);
  }
}

static void guess(GPtrArray *guesses, const Quantity *fact) {
  note(guesses, fact, MAX_GUESSES);
}

static void guess_either_ended(Quantities *pool, GPtrArray *guesses, const Quantity *fact) {
  guess(guesses, fact);
  guess(guesses, quantity_not(pool, fact));
}

static const Quantity *is_null(Quantities *pool, const Quantity *data) {
  return quantity_equal(pool, data, quantity_constant(pool, TYPE_DATA, 0));
}

static void guess_pair(const IntegerInduction *induction, GPtrArray *guesses, const Quantity *a,
                       const Quantity *b) {
  Quantities *pool = induction->pool;
  if (a->type != TYPE_INT)
    guess_either_ended(pool, guesses, quantity_equal(pool, a, b));
  if (a->type == TYPE_BOOL ||
      induction->template <TEMPLATE_BOUNDS ||
                           (a->type == TYPE_DATA && !induction->problem->orders_data))
    return;
  const Quantity *unordered = a->type == TYPE_DATA
                                  ? quantity_or(pool, is_null(pool, a), is_null(pool, b))
                                  : quantity_truth(pool, false);
  for (Operator op = OPERATOR_LESS; op <= OPERATOR_GREATER_EQUAL; op++)
    guess(guesses, quantity_or(pool, unordered, quantity_apply(pool, op, a, b)));
}

static void guess_bounds(const IntegerInduction *induction, GPtrArray *guesses,
                         const Quantity *variable) {
  Quantities *pool = induction->pool;
  const GArray *constants = induction->problem->constants;
  const Quantity *zero = quantity_constant(pool, TYPE_INT, 0);
  guess(guesses, quantity_apply(pool, OPERATOR_NOT_EQUAL, variable, zero));
  for (size_t i = 0; i <= MIN(constants->len, MAX_CONSTANTS); i++) {
    Value value = i == 0 ? 0 : g_array_index(constants, Value, i - 1);
    const Quantity *constant = quantity_constant(pool, TYPE_INT, value);
    for (Operator op = OPERATOR_LESS; op <= OPERATOR_GREATER_EQUAL; op++)
      guess(guesses, quantity_apply(pool, op, variable, constant));
    if (value == 2)
      guess_either_ended(
          pool, guesses,
          quantity_equal(pool, quantity_apply(pool, OPERATOR_REMAINDER, variable, constant), zero));
  }
}

static GPtrArray *all_variables(const ObjectLayout *layout) {
  GPtrArray *variables = g_ptr_array_new();
  for (size_t side = 0; side < SIDE_COUNT; side++)
    g_ptr_array_extend(variables, layout->variables[side], NULL, NULL);
  return variables;
}

// The plainest come first, since the last are the first to be left out of the printed relation.
GPtrArray *guesses_list(IntegerInduction *induction, const ObjectLayout *layout) {
  Quantities *pool = induction->pool;
  GPtrArray *guesses = g_ptr_array_new();
  g_autoptr(GPtrArray) variables = all_variables(layout);
  for (size_t i = 0; i < variables->len; i++) {
    const Quantity *variable = variables->pdata[i];
    if (variable->type != TYPE_INT)
      guess_either_ended(pool, guesses,
                         variable->type == TYPE_BOOL ? variable : is_null(pool, variable));
    else if (induction->template >= TEMPLATE_BOUNDS)
      guess_bounds(induction, guesses, variable);
    else
      guess(guesses, quantity_apply(pool, OPERATOR_GREATER_EQUAL, variable,
                                    quantity_constant(pool, TYPE_INT, 0)));
    for (size_t j = i + 1; j < variables->len; j++)
      if (((const Quantity *)variables->pdata[j])->type == variable->type)
        guess_pair(induction, guesses, variable, variables->pdata[j]);
  }
  for (size_t i = 0; i < layout->tests->len && induction->template >= TEMPLATE_BOUNDS; i++)
    guess_either_ended(pool, guesses, layout->tests->pdata[i]);
  FOR_EACH (const Quantity, hint, layout->hints)
    note(guesses, hint, MAX_GUESSES + MAX_HINTS);
  return guesses;
}

GPtrArray *guesses_splitters(IntegerInduction *induction, const ObjectLayout *layout) {
  GPtrArray *splitters = g_ptr_array_new();
  if (induction->template <TEMPLATE_FLAGS)
    return splitters;
  g_autoptr(GPtrArray) variables = all_variables(layout);
  FOR_EACH (const Quantity, variable, variables)
    if (variable->type == TYPE_BOOL)
      note(splitters, variable, MAX_SPLITTERS);
  FOR_EACH (const Quantity, variable, variables)
    if (variable->type == TYPE_DATA)
      note(splitters, is_null(induction->pool, variable), MAX_SPLITTERS);
  FOR_EACH (const Quantity, test, layout->tests)
    if (induction->template >= TEMPLATE_TESTS && test->is_linear)
      note(splitters, test, MAX_SPLITTERS);
  return splitters;
}
