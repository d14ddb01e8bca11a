// Decides "for all arguments there is a choice", with questions that have no quantifier.
//
// Each round takes arguments that no choice is known for, finds one for them, and generalizes it:
// the value 7 where n is 4 suggests both 7 and n + 3. The arguments that these serve are then ruled
// out. A poor guess only costs rounds, since each is checked by putting it into the condition.
#include "base/each.h"
#include "smt/integer/induction.h"

enum { MAX_ROUNDS = 8, MAX_BASES = 16, MAX_CONDITION_SIZE = 2000 };

// Lists the parts of a condition that a choice can be built on: ints and data that depend on no
// choice. Returns whether the quantity itself depends on one.
static bool list_bases(const Quantity *quantity, size_t first, GPtrArray *bases) {
  bool is_chosen = quantity->kind == QUANTITY_VARIABLE && (size_t)quantity->value >= first;
  for (size_t i = 0; i < QUANTITY_MAX_PARTS && quantity->parts[i]; i++)
    is_chosen |= list_bases(quantity->parts[i], first, bases);
  if (!is_chosen && quantity->kind != QUANTITY_CONSTANT && quantity->type != TYPE_BOOL &&
      bases->len < MAX_BASES && !g_ptr_array_find(bases, quantity, NULL))
    g_ptr_array_add(bases, (gpointer)quantity);
  return is_chosen;
}

// Its value in the decider's witness. Any other would do as a guess, so 0 stands for a huge one.
static const Quantity *value_of(IntegerInduction *induction, const Quantity *quantity) {
  int64_t value = 0;
  const bool fits = decider_value(induction->decider, quantity, &value);
  return quantity_constant(induction->pool, quantity->type, fits ? value : 0);
}

static const Quantity *guess(IntegerInduction *induction, const Quantity *variable,
                             const Quantity *base) {
  Quantities *pool = induction->pool;
  const Quantity *value = value_of(induction, variable);
  if (base->type != variable->type || base->type == TYPE_BOOL)
    return value;
  if (base->type == TYPE_DATA)
    return base;
  return quantity_apply(pool, OPERATOR_ADD, base,
                        quantity_apply(pool, OPERATOR_SUBTRACT, value, value_of(induction, base)));
}

bool choice_exists(IntegerInduction *induction, const Quantity *given, const Quantity *wanted,
                   const GPtrArray *variables, size_t first) {
  Quantities *pool = induction->pool;
  g_autoptr(GPtrArray) bases = g_ptr_array_new();
  g_ptr_array_add(bases, (gpointer)quantity_truth(pool, true)); // gives plain values
  if (wanted->size <= MAX_CONDITION_SIZE)
    list_bases(wanted, first, bases);
  g_autoptr(GPtrArray) values = g_ptr_array_copy((GPtrArray *)variables, NULL, NULL);
  const GPtrArray *groups[GROUP_ARGUMENTS + 1] = {[GROUP_ARGUMENTS] = values};

  const Quantity *unserved = given;
  for (size_t round = 0;; round++) {
    const Answer answer = decider_is_possible(induction->decider, unserved);
    if (answer == ANSWER_NO)
      return true;
    if (round == MAX_ROUNDS ||
        decider_is_possible(induction->decider, quantity_and(pool, unserved, wanted)) != ANSWER_YES)
      return false;
    FOR_EACH (const Quantity, base, bases) {
      for (size_t i = first; i < variables->len; i++)
        values->pdata[i] = (gpointer)guess(induction, variables->pdata[i], base);
      unserved = quantity_and(pool, unserved,
                              quantity_not(pool, quantity_substitute(pool, wanted, groups)));
    }
  }
}
