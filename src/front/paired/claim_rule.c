// Reads a %refactoring claim: its variables, abstract elements and sets of locations.
#include "front/paired/claim_rule.h"

#include "base/each.h"

static bool is_number(const Expr *expr) {
  return (expr->kind == EXPR_NEGATE ? expr->left : expr)->kind == EXPR_INTEGER;
}

void rule_note_arithmetic(Rule *rule, const Expr *expr) {
  if (expr->kind == EXPR_INTEGER)
    g_array_append_val(rule->literals, expr->value);
  else if (expr->op == OPERATOR_MULTIPLY)
    rule->nonlinear |= !is_number(expr->left) && !is_number(expr->right);
  else if (expr->op == OPERATOR_DIVIDE || expr->op == OPERATOR_REMAINDER)
    rule->nonlinear |= !is_number(expr->right);
}

void rule_note_exception(Rule *rule, const char *name) {
  if (rule->exceptions->len <= MAX_MEMBERS && rule_find_exception(rule, name) == NO_INDEX)
    g_ptr_array_add(rule->exceptions, (char *)name);
}

TypeKind resolve_rule_type(Front *front, Name name) {
  TypeKind type = rule_type_named(name.text);
  if (type == TYPE_VOID)
    front_error(front, name.location,
                "expected int or bool: in a rule, abstract sets stand for all other state");
  return type;
}

static bool names_region(const Rule *rule, const char *name, Region *region) {
  return !rule_region(rule, &(Expr){.kind = EXPR_NAME, .name = name}, region);
}

static bool is_free_name(Front *front, const Rule *rule, Name name, size_t count) {
  if (count == RULE_MAX_NAMES)
    return front_error(front, name.location,
                       "a rule has at most %d abstract elements, and as many variables and sets",
                       RULE_MAX_NAMES);
  if (names_region(rule, name.text, &(Region){0}) || g_str_equal(name.text, "terminates") ||
      rule_find_element(rule, name.text) != NO_INDEX)
    return front_error(front, name.location, "'%s' already means something else here", name.text);
  return true;
}

static void read_variables(Front *front, Rule *rule, const ClassSyntax *members) {
  FOR_EACH (const Declarator, field, members->fields) {
    RuleVariable variable = {field->name.text, resolve_rule_type(front, field->type), false};
    if (field->initialiser)
      front_error(front, field->initialiser->location,
                  "a variable of a rule starts with any value; restrict it with %%assume");
    if (is_free_name(front, rule, field->name, rule->variables->len))
      g_array_append_val(rule->variables, variable);
  }
}

// A name that is not a variable declares an abstract set.
static Region read_location(Front *front, Rule *rule, const Expr *expr) {
  Region region = 0;
  size_t count = rule->variables->len + rule->sets->len;
  if (g_str_equal(expr->name, "observed")) {
    front_error(front, expr->location, "'observed' is for conditions only");
  } else if (!names_region(rule, expr->name, &region) &&
             is_free_name(front, rule, (Name){expr->name, expr->location}, count)) {
    g_ptr_array_add(rule->sets, (char *)expr->name);
    region = rule_bit(count);
  }
  return region;
}

// `required` gains the locations marked with `!`, which only a frame may have.
static Region read_locations(Front *front, Rule *rule, const GPtrArray *list, Region *required) {
  Region all = 0;
  FOR_EACH (const Expr, item, list) {
    bool marked = item->kind == EXPR_NOT;
    Region region = read_location(front, rule, marked ? item->left : item);
    all |= region;
    if (marked && required)
      *required |= region;
    else if (marked)
      front_error(front, item->location, "'!' belongs only after 'assigns'");
  }
  return all;
}

// What a line leaves open is taken at its worst, except that expressions are pure by default.
static void read_element(Front *front, Rule *rule, const Line *line) {
  bool is_statement = !line->second.text;
  Element element = {.name = line->first.text,
                     .type = is_statement ? TYPE_VOID : resolve_rule_type(front, line->second),
                     .assigns = is_statement ? REGION_EVERYTHING : 0,
                     .reads = REGION_EVERYTHING,
                     .location = line->first.location};
  if (line->left)
    element.assigns = read_locations(front, rule, line->left, &element.overwrites);
  if (line->right)
    element.reads = read_locations(front, rule, line->right, NULL);
  if (is_free_name(front, rule, line->first, rule->elements->len))
    g_array_append_val(rule->elements, element);
}

static void read_version(Front *front, Rule *rule, const Line *line) {
  Version version = line->kind == LINE_BEFORE ? VERSION_BEFORE : VERSION_AFTER;
  if (rule->body[version])
    front_error(front, line->location, "a rule has only one %s",
                version == VERSION_BEFORE ? "%before" : "%after");
  rule->body[version] = line->block;
}

static void read_declarations(Front *front, Rule *rule, const ClaimSyntax *syntax) {
  read_variables(front, rule, syntax->members);
  bool observes = false;
  FOR_EACH (const Line, line, syntax->lines) {
    observes |= line->kind == LINE_OBSERVE;
    if (line->kind == LINE_ELEMENT)
      read_element(front, rule, line);
    else if (line->kind == LINE_OBSERVE)
      rule->observed |= read_locations(front, rule, line->left, NULL);
    else if (line->kind == LINE_BEFORE || line->kind == LINE_AFTER)
      read_version(front, rule, line);
  }
  if (!observes)
    rule->observed = REGION_EVERYTHING;
  if (!rule->body[VERSION_BEFORE] || !rule->body[VERSION_AFTER])
    front_error(front, syntax->location,
                "a rule needs both '%%before { ... }' and '%%after { ... }'");
}

Claim *claim_read_refactoring(Front *front, const ClaimSyntax *syntax) {
  size_t errors = diagnostics_error_count(front->diagnostics);
  g_autoptr(Claim) claim = claim_new(CLAIM_REFACTORING, syntax->location);
  claim->name = g_strdup(syntax->first.text);
  Rule *rule = claim->refactoring = rule_new(front->tree);
  claim->free_refactoring = (GDestroyNotify)rule_free;
  rule->helpers = syntax->members->methods;
  read_declarations(front, rule, syntax);
  if (diagnostics_error_count(front->diagnostics) > errors)
    return NULL;
  check_rule_code(front, rule, syntax);
  read_rule_conditions(front, rule, syntax->lines);
  if (rule->exceptions->len > MAX_MEMBERS)
    front_error(front, syntax->location, "too many exceptions: the limit is %d", MAX_MEMBERS);
  return diagnostics_error_count(front->diagnostics) == errors ? g_steal_pointer(&claim) : NULL;
}
