// The meaning of assumptions and hints, as terms.
#include "apps/refactor/conditions.h"

static const Expr *argument(const Expr *call, size_t index) {
  return call->arguments->pdata[index];
}

static const ElementEffect *effect_in(Semantics *semantics, const ConditionScope *scope,
                                      const char *element) {
  return store_effect(semantics, scope->store, scope->names,
                      rule_find_element(semantics->rule, element));
}

static Term name_term(Semantics *semantics, const ConditionScope *scope, const char *name) {
  gpointer type = g_hash_table_lookup(semantics->rule->locals, name);
  size_t slot = names_find(semantics, scope->names, name);
  if (slot != NO_INDEX) {
    // Two locals of one name may differ in type, and the condition was checked against one.
    Term value = scope->store->slots[slot];
    bool fits = !type || smt_sort_of(semantics->z3, value) ==
                             semantics_sort(semantics, GPOINTER_TO_INT(type));
    return fits ? value : NULL;
  }
  if (rule_find_element(semantics->rule, name) != NO_INDEX)
    return effect_in(semantics, scope, name)->value;
  return type ? NULL : scope->running;
}

static Region region_of(const Semantics *semantics, const Expr *expr) {
  Region region = 0;
  rule_region(semantics->rule, expr, &region);
  return region;
}

static Term overlap(Semantics *semantics, Region a, Region b, size_t place) {
  return smt_and(semantics->z3, semantics_contains(semantics, a, place),
                 semantics_contains(semantics, b, place));
}

// Whether the place shows that the two are not disjoint, or not independent.
static Term conflict(Semantics *semantics, RuleFunction function, const Expr *a, const Expr *b,
                     size_t place) {
  if (function == FUNCTION_DISJOINT)
    return overlap(semantics, region_of(semantics, a), region_of(semantics, b), place);
  const Element *first = rule_element(semantics->rule, rule_find_element(semantics->rule, a->name));
  const Element *second =
      rule_element(semantics->rule, rule_find_element(semantics->rule, b->name));
  return smt_or(semantics->z3,
                overlap(semantics, first->assigns, second->assigns | second->reads, place),
                overlap(semantics, second->assigns, first->reads, place));
}

// What a function about all locations says of one place. `effect` is that of its element, if any.
static Term holds_at(Semantics *semantics, const ConditionScope *scope, const Expr *call,
                     const ElementEffect *effect, size_t place) {
  const Z3 *z3 = semantics->z3;
  RuleFunction function = function_named(call->name);
  if (function == FUNCTION_DISJOINT || function == FUNCTION_INDEPENDENT) {
    Term any = smt_bool(z3, false);
    for (size_t i = 0; i < call->arguments->len; i++)
      for (size_t j = 0; j < i; j++)
        any = smt_or(z3, any,
                     conflict(semantics, function, argument(call, j), argument(call, i), place));
    semantics_spend(semantics, call->arguments->len * call->arguments->len);
    return smt_not(z3, any);
  }
  Term in_second = semantics_contains(semantics, region_of(semantics, argument(call, 1)), place);
  if (!effect)
    return smt_implies(
        z3, semantics_contains(semantics, region_of(semantics, argument(call, 0)), place),
        in_second);
  Term old = scope->store->slots[names_place(semantics, scope->names, place)];
  return smt_implies(z3, in_second,
                     function == FUNCTION_OVERWRITES ? effect->writes[place]
                                                     : smt_equal(z3, effect->after[place], old));
}

static Term everywhere_term(Semantics *semantics, const ConditionScope *scope, const Expr *call,
                            RuleFunction function) {
  const ElementEffect *effect =
      function >= FUNCTION_OVERWRITES ? effect_in(semantics, scope, argument(call, 0)->name) : NULL;
  Term all = smt_bool(semantics->z3, true);
  for (size_t place = 0; place < semantics->place_count; place++)
    all = smt_and(semantics->z3, all, holds_at(semantics, scope, call, effect, place));
  return semantics->everywhere(semantics, all);
}

static Term behaviour_term(Semantics *semantics, const ConditionScope *scope, const Expr *call,
                           RuleFunction function) {
  static const Completion completions[] = {[FUNCTION_NORMAL] = COMPLETION_NORMAL,
                                           [FUNCTION_RETURNS] = COMPLETION_RETURN,
                                           [FUNCTION_THROWS] = COMPLETION_THROW,
                                           [FUNCTION_BREAKS] = COMPLETION_BREAK,
                                           [FUNCTION_CONTINUES] = COMPLETION_CONTINUE};
  const Z3 *z3 = semantics->z3;
  const ElementEffect *effect = effect_in(semantics, scope, argument(call, 0)->name);
  if (function == FUNCTION_ABRUPT)
    return smt_not(z3, effect->is[COMPLETION_NORMAL]);
  if (function == FUNCTION_RESULT)
    return smt_if(z3, effect->is[COMPLETION_RETURN], effect->result, smt_int(z3, 0));
  if (function == FUNCTION_AFTER) {
    Store *store = store_copy(semantics, scope->store, scope->store->count);
    store_apply(semantics, store, scope->names, effect);
    ConditionScope later = *scope;
    later.store = store;
    return condition_term(semantics, &later, argument(call, 1));
  }
  Term ends_so = effect->is[completions[function]];
  if (call->arguments->len == 1)
    return ends_so;
  Term exception = smt_int(z3, rule_find_exception(semantics->rule, argument(call, 1)->name));
  return smt_and(z3, ends_so, smt_equal(z3, effect->exception, exception));
}

static Term old_term(Semantics *semantics, const ConditionScope *scope, const Expr *expr) {
  ConditionScope earlier = *scope, earlier_after = scope->after ? *scope->after : *scope;
  earlier.store = earlier.old;
  earlier_after.store = earlier_after.old;
  earlier.after = &earlier_after;
  return condition_term(semantics, &earlier, expr);
}

static Term logic_term(Semantics *semantics, const ConditionScope *scope, const Expr *call,
                       RuleFunction function) {
  const Z3 *z3 = semantics->z3;
  Term some = smt_bool(z3, false), two = some;
  for (size_t i = 0; i < call->arguments->len; i++) {
    Term next = condition_term(semantics, scope, argument(call, i));
    if (!next || (function == FUNCTION_IMPLIES && i == 1))
      return next ? smt_implies(z3, some, next) : NULL;
    two = smt_or(z3, two, smt_and(z3, some, next));
    some = smt_or(z3, some, next);
  }
  return smt_not(z3, two);
}

static Term call_term(Semantics *semantics, const ConditionScope *scope, const Expr *call) {
  RuleFunction function = function_named(call->name);
  if (function <= FUNCTION_AFTER)
    return behaviour_term(semantics, scope, call, function);
  if (function == FUNCTION_OLD)
    return old_term(semantics, scope, argument(call, 0));
  return function < FUNCTION_DISJOINT ? logic_term(semantics, scope, call, function)
                                      : everywhere_term(semantics, scope, call, function);
}

static Term operator_term(Semantics *semantics, const ConditionScope *scope, const Expr *expr) {
  const Z3 *z3 = semantics->z3;
  Term left = condition_term(semantics, scope, expr->left);
  Term right = expr->right ? condition_term(semantics, scope, expr->right) : left;
  Term condition = expr->condition ? condition_term(semantics, scope, expr->condition) : left;
  if (!left || !right || !condition)
    return NULL;
  switch (expr->kind) {
  case EXPR_NOT:
    return smt_not(z3, left);
  case EXPR_NEGATE:
    return smt_subtract(z3, smt_int(z3, 0), left);
  case EXPR_AND:
    return smt_and(z3, left, right);
  case EXPR_OR:
    return smt_or(z3, left, right);
  case EXPR_CONDITIONAL:
    return smt_if(z3, condition, left, right);
  default:
    return semantics_operate(semantics, expr->op, left, right);
  }
}

Term condition_term(Semantics *semantics, const ConditionScope *scope, const Expr *expr) {
  semantics_spend(semantics, 1);
  switch (expr->kind) {
  case EXPR_INTEGER:
    return smt_int(semantics->z3, expr->value);
  case EXPR_BOOL:
    return smt_bool(semantics->z3, expr->value);
  case EXPR_NAME:
    return name_term(semantics, scope, expr->name);
  case EXPR_FIELD:
    return name_term(semantics, g_str_equal(expr->left->name, "after") ? scope->after : scope,
                     expr->name);
  case EXPR_CALL:
    return call_term(semantics, scope, expr);
  default:
    return operator_term(semantics, scope, expr);
  }
}
