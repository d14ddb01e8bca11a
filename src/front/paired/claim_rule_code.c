// Checks the code of a %refactoring claim.
//
// The type checker sees the rule as a class: its variables are fields, and its elements, helpers
// and two programs are methods. That class is thrown away afterwards.
#include "base/each.h"
#include "front/paired/claim_rule.h"
#include "front/paired/typing.h"

typedef struct RuleCodeChecker {
  Front *front;
  Rule *rule;
  uint64_t used; // the elements that occur
} RuleCodeChecker;

static void refuse(const RuleCodeChecker *checker, Location location) {
  front_error(checker->front, location,
              "the code of a rule has only int and bool, and no objects, arrays, locks or "
              "choices; "
              "abstract statements stand for the rest");
}

// Turns each use of an element into a call.
static void check_expr(RuleCodeChecker *checker, Expr *expr) {
  if (!expr)
    return;
  Rule *rule = checker->rule;
  bool is_named = expr->kind == EXPR_NAME || expr->kind == EXPR_CALL;
  size_t element = is_named ? rule_find_element(rule, expr->name) : NO_INDEX;
  if (element != NO_INDEX) {
    checker->used |= rule_bit(element);
    expr->kind = EXPR_CALL;
    expr->arguments = expr->arguments ? expr->arguments : tree_list(rule->tree, NULL);
  }
  Builtin builtin = expr->kind == EXPR_CALL ? builtin_named(expr->name) : BUILTIN_NONE;
  bool on_the_heap =
      (expr->kind >= EXPR_NULL && expr->kind <= EXPR_NEW_OBJECT) && !(is_named && !expr->left);
  if (on_the_heap || builtin == BUILTIN_FREE || builtin == BUILTIN_CHOOSE) {
    refuse(checker, expr->location);
    return;
  }
  rule_note_arithmetic(rule, expr);
  check_expr(checker, expr->condition);
  check_expr(checker, expr->left);
  check_expr(checker, expr->right);
  for (size_t i = 0; expr->arguments && i < expr->arguments->len; i++)
    check_expr(checker, expr->arguments->pdata[i]);
}

static void check_local(RuleCodeChecker *checker, const Declarator *local) {
  Rule *rule = checker->rule;
  Name name = local->name;
  TypeKind type = resolve_rule_type(checker->front, local->type);
  size_t index = rule_find_variable(rule, name.text);
  g_hash_table_insert(rule->locals, (char *)name.text, GINT_TO_POINTER(type));
  if (index != NO_INDEX) {
    RuleVariable *variable = &g_array_index(rule->variables, RuleVariable, index);
    variable->hidden = true;
    if (type != TYPE_VOID && type != variable->type)
      front_error(checker->front, name.location,
                  "'%s' stands in for the rule's variable, so it must have the same type",
                  name.text);
  } else if (g_ptr_array_find_with_equal_func(rule->sets, name.text, g_str_equal, NULL)) {
    front_error(checker->front, name.location,
                "'%s' is an abstract set; for elements to use this local, also declare "
                "'%s %s;' in the rule",
                name.text, local->type.text, name.text);
  } else if (rule_find_element(rule, name.text) != NO_INDEX) {
    front_error(checker->front, name.location, "'%s' is an abstract element", name.text);
  }
  check_expr(checker, local->initialiser);
}

static void check_statement(RuleCodeChecker *checker, const Stmt *stmt) {
  if (!stmt)
    return;
  if (stmt->kind == STMT_SYNCHRONIZED) {
    refuse(checker, stmt->location);
    return;
  }
  if (stmt->kind == STMT_WHILE || stmt->kind == STMT_DO)
    g_ptr_array_add(checker->rule->loops, (Stmt *)stmt);
  if (stmt->name)
    rule_note_exception(checker->rule, stmt->name);
  check_expr(checker, stmt->expr);
  check_statement(checker, stmt->body);
  for (size_t i = 0; stmt->list && i < stmt->list->len; i++) {
    if (stmt->kind == STMT_DECLARATION)
      check_local(checker, stmt->list->pdata[i]);
    else
      check_statement(checker, stmt->list->pdata[i]);
  }
  check_statement(checker, stmt->other);
}

static void check_helper(RuleCodeChecker *checker, const MethodSyntax *helper) {
  if (!g_str_equal(helper->result.text, "void"))
    resolve_rule_type(checker->front, helper->result);
  FOR_EACH (const Declarator, parameter, helper->parameters)
    check_local(checker, parameter);
  check_statement(checker, helper->body);
}

static void add_method(Tree *tree, GPtrArray *methods, Name name, TypeKind result, Stmt *only) {
  MethodSyntax method = {
      .result = {type_name((Type){.kind = result}), name.location},
      .name = name,
      .parameters = tree_list(tree, NULL),
      .body = tree_stmt(tree, (Stmt){.kind = STMT_BLOCK, .list = tree_list(tree, only)})};
  g_ptr_array_add(methods, tree_keep(tree, &method, sizeof method));
}

static ClassSyntax *as_class(const Rule *rule, const ClaimSyntax *syntax) {
  Tree *tree = rule->tree;
  ClassSyntax class = *syntax->members;
  class.name = (Name){"the rule", syntax->first.location};
  class.methods = tree_list(tree, NULL);
  FOR_EACH_VALUE (const Element, element, rule->elements)
    add_method(tree, class.methods, (Name){element->name, element->location}, element->type, NULL);
  g_ptr_array_extend(class.methods, (GPtrArray *)rule->helpers, NULL, NULL);
  // The two programs may stand in a loop, and so may break and continue.
  for (Version version = VERSION_BEFORE; version <= VERSION_AFTER; version++) {
    Stmt loop = {.kind = STMT_DO,
                 .expr = tree_expr(tree, (Expr){.kind = EXPR_BOOL}),
                 .body = (Stmt *)rule->body[version]};
    Name name = {version == VERSION_BEFORE ? "%before" : "%after", loop.body->location};
    add_method(tree, class.methods, name, rule->result, tree_stmt(tree, loop));
  }
  return tree_keep(tree, &class, sizeof class);
}

static void check_as_class(Front *front, const Rule *rule, const ClaimSyntax *syntax,
                           Diagnostics *diagnostics) {
  GPtrArray *classes = tree_list(rule->tree, as_class(rule, syntax));
  g_auto(Front) scratch = front_make(front->tree, diagnostics);
  scratch.is_rule = true;
  check_classes(&scratch, classes);
}

// The two programs return whichever type their `return` statements agree with best.
static void check_types(Front *front, Rule *rule, const ClaimSyntax *syntax) {
  static const TypeKind results[] = {TYPE_INT, TYPE_BOOL, TYPE_VOID};
  size_t fewest = SIZE_MAX;
  TypeKind best = TYPE_INT;
  for (size_t i = 0; i < G_N_ELEMENTS(results) && fewest > 0; i++) {
    g_autoptr(Diagnostics) trial = diagnostics_new();
    rule->result = results[i];
    check_as_class(front, rule, syntax, trial);
    if (diagnostics_error_count(trial) < fewest) {
      fewest = diagnostics_error_count(trial);
      best = results[i];
    }
  }
  rule->result = best;
  check_as_class(front, rule, syntax, front->diagnostics);
}

void check_rule_code(Front *front, Rule *rule, const ClaimSyntax *syntax) {
  size_t errors = diagnostics_error_count(front->diagnostics);
  RuleCodeChecker checker = {.front = front, .rule = rule};
  FOR_EACH (const MethodSyntax, helper, rule->helpers)
    check_helper(&checker, helper);
  check_statement(&checker, rule->body[VERSION_BEFORE]);
  check_statement(&checker, rule->body[VERSION_AFTER]);
  if (diagnostics_error_count(front->diagnostics) > errors)
    return;
  check_types(front, rule, syntax);
  for (size_t i = 0; i < rule->elements->len; i++)
    if (!(checker.used & rule_bit(i)))
      diagnostics_warning(front->diagnostics, rule_element(rule, i)->location,
                          "'%s' occurs in neither program", rule_element(rule, i)->name);
}
