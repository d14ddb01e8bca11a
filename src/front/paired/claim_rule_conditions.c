// Checks the conditions of a %refactoring claim: its %assume, %invariant and %couple lines.
#include "base/each.h"
#include "front/paired/claim_rule.h"

// A checker yields TYPE_INT or TYPE_BOOL, or else this after an error.
#define FAIL(checker, expr, ...)                                                                   \
  (diagnostics_error((checker)->diagnostics, (expr)->location, __VA_ARGS__), TYPE_VOID)

typedef struct ConditionChecker {
  Diagnostics *diagnostics;
  Rule *rule;
  LineKind line;
  uint64_t elements; // mentioned so far
} ConditionChecker;

// A statement about all locations is used by applying it to some of them. That is sound only
// where the statement is assumed, so it must not stand under a negation.
typedef enum Polarity { NEGATIVE = -1, MIXED, POSITIVE } Polarity;

static TypeKind check(ConditionChecker *checker, const Expr *expr, Polarity polarity);

static bool expect(ConditionChecker *checker, const Expr *expr, TypeKind type, Polarity polarity) {
  TypeKind found = check(checker, expr, polarity);
  if (found != type && found != TYPE_VOID)
    diagnostics_error(checker->diagnostics, expr->location, "expected %s, found %s",
                      type_name((Type){.kind = type}), type_name((Type){.kind = found}));
  return found == type;
}

static GPtrArray *add_element_names(GPtrArray *names, const Rule *rule) {
  FOR_EACH_VALUE (const Element, element, rule->elements)
    g_ptr_array_add(names, (char *)element->name);
  return names;
}

static GPtrArray *location_names(const Rule *rule, bool with_sets) {
  GPtrArray *names = g_ptr_array_new();
  for (size_t i = 0; i < rule->variables->len + (with_sets ? rule->sets->len : 0); i++)
    g_ptr_array_add(names, (char *)rule_location_name(rule, i));
  return names;
}

static TypeKind check_name(ConditionChecker *checker, const Expr *expr) {
  const Rule *rule = checker->rule;
  size_t variable = rule_find_variable(rule, expr->name);
  if (variable != NO_INDEX)
    return rule_variable(rule, variable)->type;
  size_t element = rule_find_element(rule, expr->name);
  if (element != NO_INDEX) {
    checker->elements |= rule_bit(element);
    TypeKind type = rule_element(rule, element)->type;
    return type != TYPE_VOID ? type
                             : FAIL(checker, expr, "'%s' is a statement; did you mean abrupt(%s)?",
                                    expr->name, expr->name);
  }
  if (g_hash_table_contains(rule->locals, expr->name))
    return checker->line != LINE_ASSUME
               ? (TypeKind)GPOINTER_TO_INT(g_hash_table_lookup(rule->locals, expr->name))
               : FAIL(checker, expr, "an assumption cannot use the local '%s'", expr->name);
  if (g_ptr_array_find_with_equal_func(rule->sets, expr->name, g_str_equal, NULL))
    return FAIL(checker, expr, "'%s' is a set of locations, not a value", expr->name);
  if (g_str_equal(expr->name, "running") && checker->line != LINE_ASSUME)
    return TYPE_BOOL;
  if (g_str_equal(expr->name, "terminates"))
    return FAIL(checker, expr, "'terminates' must be an assumption by itself");
  GPtrArray *names = add_element_names(location_names(rule, false), rule);
  g_ptr_array_add(names, (char *)"terminates");
  report_unknown(checker->diagnostics, (Name){expr->name, expr->location}, names,
                 "unknown name '%s'", expr->name);
  return TYPE_VOID;
}

static TypeKind check_version(ConditionChecker *checker, const Expr *expr) {
  const char *version = expr->left->kind == EXPR_NAME ? expr->left->name : "";
  if (checker->line == LINE_COUPLE &&
      (g_str_equal(version, "before") || g_str_equal(version, "after")))
    return check_name(checker, expr);
  return FAIL(checker, expr, "only a %%couple line has dots, as in 'before.i == after.i'");
}

static bool check_element(ConditionChecker *checker, const Expr *expr, bool behaviour) {
  size_t index = expr->kind == EXPR_NAME ? rule_find_element(checker->rule, expr->name) : NO_INDEX;
  if (index == NO_INDEX)
    report_unknown(checker->diagnostics, (Name){expr->name ? expr->name : "", expr->location},
                   add_element_names(g_ptr_array_new(), checker->rule),
                   "expected the name of an abstract statement or expression");
  else if (behaviour)
    checker->elements |= rule_bit(index);
  return index != NO_INDEX;
}

static bool check_region(ConditionChecker *checker, const Expr *expr) {
  const Rule *rule = checker->rule;
  const Expr *wrong = rule_region(rule, expr, &(Region){0});
  if (wrong && wrong->kind == EXPR_NAME && rule_find_element(rule, wrong->name) == NO_INDEX)
    report_unknown(checker->diagnostics, (Name){wrong->name, wrong->location},
                   location_names(rule, true), "no frame, footprint or %%observe line has '%s'",
                   wrong->name);
  else if (wrong)
    diagnostics_error(
        checker->diagnostics, wrong->location,
        "expected locations: a set, a variable, assigns(X), reads(X) or a sum of them");
  return !wrong;
}

static bool check_argument(ConditionChecker *checker, RuleFunction function, size_t index,
                           const Expr *argument, Polarity polarity) {
  switch (function) {
  case FUNCTION_IMPLIES:
    return expect(checker, argument, TYPE_BOOL, index == 0 ? -polarity : polarity);
  case FUNCTION_EXCLUSIVE:
    return expect(checker, argument, TYPE_BOOL, -polarity);
  case FUNCTION_DISJOINT:
  case FUNCTION_SUBSET:
    return check_region(checker, argument);
  case FUNCTION_INDEPENDENT:
    return check_element(checker, argument, false);
  default:
    break;
  }
  if (index == 0)
    return check_element(checker, argument, true);
  if (function != FUNCTION_THROWS)
    return check_region(checker, argument);
  if (argument->kind == EXPR_NAME)
    rule_note_exception(checker->rule, argument->name);
  else
    diagnostics_error(checker->diagnostics, argument->location, "expected an exception's name");
  return argument->kind == EXPR_NAME;
}

static bool check_arity(ConditionChecker *checker, const Expr *call, RuleFunction function) {
  enum { MAX_ARGUMENTS = 64 };
  bool takes_many = function == FUNCTION_DISJOINT || function == FUNCTION_EXCLUSIVE ||
                    function == FUNCTION_INDEPENDENT;
  size_t least = function <= FUNCTION_RESULT || function == FUNCTION_OLD ? 1 : 2;
  size_t most = takes_many ? MAX_ARGUMENTS : least + (function == FUNCTION_THROWS);
  size_t count = call->arguments->len;
  if (count >= least && count <= most)
    return true;
  size_t bound = count < least ? least : most;
  const char *qualifier = least == most ? "" : count < least ? "at least " : "at most ";
  diagnostics_error(checker->diagnostics, call->location, "'%s' takes %s%zu argument%s", call->name,
                    qualifier, bound, bound == 1 ? "" : "s");
  return false;
}

static TypeKind check_function(ConditionChecker *checker, const Expr *call, Polarity polarity) {
  RuleFunction function = call->left ? FUNCTION_NONE : function_named(call->name);
  if (function == FUNCTION_NONE) {
    GPtrArray *names = g_ptr_array_new();
    for (RuleFunction known = FUNCTION_NORMAL; known != FUNCTION_NONE; known++)
      g_ptr_array_add(names, (char *)function_name(known));
    report_unknown(checker->diagnostics, (Name){call->name, call->location}, names,
                   "conditions have no function '%s'", call->name);
    return TYPE_VOID;
  }
  if (!check_arity(checker, call, function))
    return TYPE_VOID;
  Expr *const *arguments = (Expr *const *)call->arguments->pdata;
  if (function == FUNCTION_AFTER)
    return check_element(checker, arguments[0], true) ? check(checker, arguments[1], polarity)
                                                      : TYPE_VOID;
  if (function == FUNCTION_OLD)
    return checker->line != LINE_ASSUME
               ? check(checker, arguments[0], polarity)
               : FAIL(checker, call,
                      "old(...) is for loops; a postcondition is written as in "
                      "'after(A, x) == x + 1'");
  if (function >= FUNCTION_DISJOINT && polarity != POSITIVE)
    return FAIL(checker, call, "%s(...) can only be assumed: it cannot be negated or tested",
                call->name);
  bool valid = true;
  for (size_t i = 0; i < call->arguments->len; i++)
    valid &= check_argument(checker, function, i, arguments[i], polarity);
  return !valid ? TYPE_VOID : function == FUNCTION_RESULT ? TYPE_INT : TYPE_BOOL;
}

// The type that both operands have.
static TypeKind check_pair(ConditionChecker *checker, const Expr *expr, Polarity polarity) {
  TypeKind type = check(checker, expr->left, polarity);
  return type != TYPE_VOID && expect(checker, expr->right, type, polarity) ? type : TYPE_VOID;
}

static TypeKind check_operands(ConditionChecker *checker, const Expr *expr, TypeKind operand,
                               TypeKind result, Polarity polarity) {
  bool valid = expect(checker, expr->left, operand, polarity);
  valid &= !expr->right || expect(checker, expr->right, operand, polarity);
  return valid ? result : TYPE_VOID;
}

static TypeKind check(ConditionChecker *checker, const Expr *expr, Polarity polarity) {
  rule_note_arithmetic(checker->rule, expr);
  switch (expr->kind) {
  case EXPR_INTEGER:
    return TYPE_INT;
  case EXPR_BOOL:
    return TYPE_BOOL;
  case EXPR_NAME:
    return check_name(checker, expr);
  case EXPR_FIELD:
    return check_version(checker, expr);
  case EXPR_CALL:
    return check_function(checker, expr, polarity);
  case EXPR_NOT:
    return check_operands(checker, expr, TYPE_BOOL, TYPE_BOOL, -polarity);
  case EXPR_AND:
  case EXPR_OR:
    return check_operands(checker, expr, TYPE_BOOL, TYPE_BOOL, polarity);
  case EXPR_NEGATE:
  case EXPR_ARITHMETIC:
    return check_operands(checker, expr, TYPE_INT, TYPE_INT, MIXED);
  case EXPR_COMPARE:
    if (expr->op != OPERATOR_EQUAL && expr->op != OPERATOR_NOT_EQUAL)
      return check_operands(checker, expr, TYPE_INT, TYPE_BOOL, MIXED);
    return check_pair(checker, expr, MIXED) == TYPE_VOID ? TYPE_VOID : TYPE_BOOL;
  case EXPR_CONDITIONAL:
    return expect(checker, expr->condition, TYPE_BOOL, MIXED) ? check_pair(checker, expr, polarity)
                                                              : TYPE_VOID;
  default:
    return FAIL(checker, expr, "a condition can only read ints and bools");
  }
}

static void read_condition(Front *front, Rule *rule, LineKind line, const Expr *expr) {
  if (expr->kind == EXPR_AND) {
    read_condition(front, rule, line, expr->left);
    read_condition(front, rule, line, expr->right);
    return;
  }
  ConditionChecker checker = {.diagnostics = front->diagnostics, .rule = rule, .line = line};
  bool terminates =
      line == LINE_ASSUME && expr->kind == EXPR_NAME && g_str_equal(expr->name, "terminates");
  if (!terminates && !expect(&checker, expr, TYPE_BOOL, line == LINE_ASSUME ? POSITIVE : MIXED))
    return;
  Assumption assumption = {terminates ? NULL : expr, checker.elements, expr->location};
  Hint hint = {expr, line == LINE_COUPLE, expr->location};
  if (line == LINE_ASSUME)
    g_array_append_val(rule->assumptions, assumption);
  else
    g_array_append_val(rule->hints, hint);
}

void read_rule_conditions(Front *front, Rule *rule, const GPtrArray *lines) {
  FOR_EACH (const Line, line, lines)
    for (size_t j = 0; line->expressions && j < line->expressions->len; j++)
      read_condition(front, rule, line->kind, line->expressions->pdata[j]);
}
