// The life cycle of a Rule, and look-ups in it.
#include "front/paired/rule.h"

#include "base/each.h"
#include "front/paired/unparse.h"

Rule *rule_new(Tree *tree) {
  Rule *rule = g_new(Rule, 1);
  *rule = (Rule){.tree = tree_share(tree),
                 .variables = g_array_new(false, false, sizeof(RuleVariable)),
                 .sets = g_ptr_array_new(),
                 .elements = g_array_new(false, false, sizeof(Element)),
                 .assumptions = g_array_new(false, false, sizeof(Assumption)),
                 .hints = g_array_new(false, false, sizeof(Hint)),
                 .exceptions = g_ptr_array_new(),
                 .loops = g_ptr_array_new(),
                 .literals = g_array_new(false, false, sizeof(int64_t)),
                 .locals = g_hash_table_new(g_str_hash, g_str_equal)};
  return rule;
}

void rule_free(Rule *rule) {
  if (!rule)
    return;
  g_array_unref(rule->variables);
  g_ptr_array_unref(rule->sets);
  g_array_unref(rule->elements);
  g_array_unref(rule->assumptions);
  g_array_unref(rule->hints);
  g_ptr_array_unref(rule->exceptions);
  g_array_unref(rule->literals);
  g_ptr_array_unref(rule->loops);
  g_hash_table_unref(rule->locals);
  tree_free(rule->tree);
  g_free(rule);
}

size_t rule_find_variable(const Rule *rule, const char *name) {
  for (size_t i = 0; i < rule->variables->len; i++)
    if (g_str_equal(rule_variable(rule, i)->name, name))
      return i;
  return NO_INDEX;
}

size_t rule_find_element(const Rule *rule, const char *name) {
  for (size_t i = 0; i < rule->elements->len; i++)
    if (g_str_equal(rule_element(rule, i)->name, name))
      return i;
  return NO_INDEX;
}

size_t rule_find_exception(const Rule *rule, const char *name) {
  guint index;
  return g_ptr_array_find_with_equal_func(rule->exceptions, name, g_str_equal, &index) ? index
                                                                                       : NO_INDEX;
}

const MethodSyntax *rule_find_helper(const Rule *rule, const char *name) {
  FOR_EACH (const MethodSyntax, method, rule->helpers)
    if (g_str_equal(method->name.text, name))
      return method;
  return NULL;
}

bool rule_assumes_termination(const Rule *rule) {
  FOR_EACH_VALUE (const Assumption, assumption, rule->assumptions)
    if (!assumption->expr)
      return true;
  return false;
}

TypeKind rule_type_named(const char *name) {
  return g_str_equal(name, "int") ? TYPE_INT : g_str_equal(name, "bool") ? TYPE_BOOL : TYPE_VOID;
}

const char *rule_location_name(const Rule *rule, size_t index) {
  size_t variables = rule->variables->len;
  return index < variables ? rule_variable(rule, index)->name
                           : rule->sets->pdata[index - variables];
}

static bool add_named_region(const Rule *rule, const char *name, Region *region) {
  for (size_t i = 0; i < rule->variables->len + rule->sets->len; i++) {
    if (g_str_equal(rule_location_name(rule, i), name)) {
      *region |= rule_bit(i);
      return true;
    }
  }
  if (g_str_equal(name, "everything"))
    *region |= REGION_EVERYTHING;
  else if (g_str_equal(name, "observed"))
    *region |= rule->observed;
  else
    return g_str_equal(name, "nothing");
  return true;
}

static bool add_element_region(const Rule *rule, const Expr *call, Region *region) {
  const Expr *argument = call->arguments->len == 1 ? call->arguments->pdata[0] : NULL;
  size_t index =
      argument && argument->kind == EXPR_NAME ? rule_find_element(rule, argument->name) : NO_INDEX;
  bool assigns = g_str_equal(call->name, "assigns");
  if (call->left || index == NO_INDEX || !(assigns || g_str_equal(call->name, "reads")))
    return false;
  *region |= assigns ? rule_element(rule, index)->assigns : rule_element(rule, index)->reads;
  return true;
}

const Expr *rule_region(const Rule *rule, const Expr *expr, Region *region) {
  if (expr->kind == EXPR_ARITHMETIC && expr->op == OPERATOR_ADD) {
    const Expr *wrong = rule_region(rule, expr->left, region);
    return wrong ? wrong : rule_region(rule, expr->right, region);
  }
  bool valid = (expr->kind == EXPR_NAME && add_named_region(rule, expr->name, region)) ||
               (expr->kind == EXPR_CALL && add_element_region(rule, expr, region));
  return valid ? NULL : expr;
}

const char *function_name(RuleFunction function) {
  static const char *const names[] = {[FUNCTION_NORMAL] = "normal",
                                      [FUNCTION_RETURNS] = "returns",
                                      [FUNCTION_THROWS] = "throws",
                                      [FUNCTION_BREAKS] = "breaks",
                                      [FUNCTION_CONTINUES] = "continues",
                                      [FUNCTION_ABRUPT] = "abrupt",
                                      [FUNCTION_RESULT] = "result",
                                      [FUNCTION_AFTER] = "after",
                                      [FUNCTION_OLD] = "old",
                                      [FUNCTION_IMPLIES] = "implies",
                                      [FUNCTION_EXCLUSIVE] = "exclusive",
                                      [FUNCTION_DISJOINT] = "disjoint",
                                      [FUNCTION_SUBSET] = "subset",
                                      [FUNCTION_INDEPENDENT] = "independent",
                                      [FUNCTION_OVERWRITES] = "overwrites",
                                      [FUNCTION_UNCHANGED] = "unchanged"};
  return names[function];
}

RuleFunction function_named(const char *name) {
  RuleFunction function = FUNCTION_NORMAL;
  while (function != FUNCTION_NONE && !g_str_equal(name, function_name(function)))
    function++;
  return function;
}

char *assumption_text(const Assumption *assumption) {
  return assumption->expr ? expr_text(assumption->expr) : g_strdup("terminates");
}
