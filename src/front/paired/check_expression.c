// Names and types in expressions other than calls.
#include "base/each.h"
#include "front/paired/typing.h"

static const Type bool_type = {.kind = TYPE_BOOL};
static const Type int_type = {.kind = TYPE_INT};

static ExprInfo *info(const Checker *checker, const Expr *expr) {
  return expr_info(checker->front, expr);
}

static bool fits(const ExprInfo *value, Type type) {
  if (value->is_null)
    return type_is_pointer(type) || type.kind == TYPE_DATA;
  if (type_is_object(value->type) && type_is_object(type))
    return class_extends(type_object(value->type), type_object(type));
  return type_equal(value->type, type);
}

static void give_null_a_type(const Checker *checker, const Expr *expr, Type type) {
  if (!info(checker, expr)->is_null)
    return;
  info(checker, expr)->type = type;
  if (expr->kind == EXPR_CONDITIONAL) {
    give_null_a_type(checker, expr->left, type);
    give_null_a_type(checker, expr->right, type);
  }
}

static const char *advice_on_mismatch(const Expr *expr, const ExprInfo *found, Type wanted) {
  if (wanted.kind == TYPE_BOOL && expr->kind == EXPR_ASSIGN)
    return "; did you mean '=='?";
  if (wanted.kind == TYPE_BOOL && type_is_pointer(found->type))
    return "; compare it with null";
  if (wanted.kind == TYPE_BOOL && found->type.kind == TYPE_INT)
    return "; compare it with 0";
  if (wanted.kind == TYPE_INT && found->type.kind == TYPE_DATA && !found->is_null)
    return "; data can only be copied and compared";
  if (!found->is_null && g_str_equal(type_name(found->type), type_name(wanted)))
    return " of another class";
  if (type_is_array(found->type) && type_is_array(wanted))
    return "; the elements must have the very same type";
  return "";
}

bool check_value_of_type(Checker *checker, const Expr *expr, Type type) {
  if (!check_value(checker, expr))
    return false;
  const ExprInfo *found = info(checker, expr);
  if (!fits(found, type))
    return front_error(checker->front, expr->location, "expected %s, found %s%s", type_name(type),
                       describe_value(found), advice_on_mismatch(expr, found, type));
  give_null_a_type(checker, expr, type);
  return true;
}

bool check_this(Checker *checker, const Expr *use) {
  if (!checker->class)
    return front_error(checker->front, use->location, "a claim has no 'this'");
  if (checker->before_super)
    return front_error(checker->front, use->location,
                       "the arguments of super(...) cannot use the object being built");
  return true;
}

static bool use_local(Checker *checker, const Expr *expr, size_t local) {
  ExprInfo *result = info(checker, expr);
  if (local == checker->declaring)
    return front_error(checker->front, expr->location, "'%s' is used in its own initialiser",
                       expr->name);
  result->local = local;
  result->type = checker->method->locals[local].type;
  result->viewer = type_object(result->type);
  return result->type.kind != TYPE_VOID; // the type of a local whose declaration has an error
}

static bool check_name(Checker *checker, const Expr *expr) {
  size_t local = checker_find_local(checker, expr->name);
  if (local != NO_INDEX)
    return use_local(checker, expr, local);
  const Field *field = checker->class ? class_find_field(checker->class, NULL, expr->name) : NULL;
  if (field) {
    info(checker, expr)->field = field;
    info(checker, expr)->type = field->type;
    return check_this(checker, expr);
  }
  if (checker->class && class_find_method(checker->class, expr->name))
    return front_error(checker->front, expr->location, "'%s' is a method; call it as %s(...)",
                       expr->name, expr->name);
  GPtrArray *names = g_ptr_array_new();
  FOR_EACH_VALUE (const size_t, visible, checker->scope)
    g_ptr_array_add(names, (char *)checker->method->locals[*visible].name);
  if (checker->class)
    add_field_names(names, checker->class, NULL);
  static const char *const constants[] = {"null", "true", "false"};
  for (size_t i = 0; i < G_N_ELEMENTS(constants); i++)
    g_ptr_array_add(names, (char *)constants[i]);
  report_unknown(checker->front->diagnostics, (Name){expr->name, expr->location}, names,
                 "unknown name '%s'", expr->name);
  return false;
}

// In a %relation, `super` is a parameter.
static bool check_super(Checker *checker, const Expr *expr) {
  size_t local = checker_find_local(checker, "super");
  if (local != NO_INDEX)
    return use_local(checker, expr, local);
  if (!check_this(checker, expr))
    return false;
  if (!checker->class->base)
    return front_error(checker->front, expr->location, "%s extends no class, so it has no 'super'",
                       checker->class->name);
  info(checker, expr)->type = type_reference_to(checker->class->base);
  return true;
}

static const Field *resolve_field(Checker *checker, const Expr *expr, const ExprInfo *holder) {
  const Record *node = type_node(holder->type);
  const Record *viewer = !node ? type_object(holder->type) : checker->class;
  if (!viewer)
    viewer = holder->viewer;
  const Field *field = class_find_field(viewer, node, expr->name);
  for (size_t i = 0; node && !field && i < node->fields->len; i++)
    if (g_str_equal(((const Field *)node->fields->pdata[i])->name, expr->name))
      field = node->fields->pdata[i];
  if (!field) {
    report_unknown(checker->front->diagnostics, (Name){expr->name, expr->location},
                   add_field_names(g_ptr_array_new(), viewer, node), "%s has no field '%s'",
                   type_name(holder->type), expr->name);
  } else if (!class_sees(checker->class ? checker->class : viewer, field)) {
    front_error(checker->front, expr->location,
                "field '%s' is visible only in %s and its subclasses", expr->name,
                field->owner->name);
    return NULL;
  }
  return field;
}

// The class whose fields a path sees once it has gone on from `holder` to a value of this type.
static const Record *viewer_after(const ExprInfo *holder, Type type) {
  return type_is_object(type) && !type_is_array(type) ? type.record : holder->viewer;
}

static bool check_field(Checker *checker, const Expr *expr) {
  if (!(expr->left->kind == EXPR_SUPER ? check_effect : check_value)(checker, expr->left))
    return false;
  const ExprInfo *holder = info(checker, expr->left);
  if (holder->is_null || !type_is_pointer(holder->type))
    return front_error(checker->front, expr->location, "%s has no fields", describe_value(holder));
  ExprInfo *result = info(checker, expr);
  if (type_is_array(holder->type)) {
    result->type = int_type;
    return g_str_equal(expr->name, "length") ||
           front_error(checker->front, expr->location, "an array has no field '%s', only 'length'",
                       expr->name);
  }
  result->field = resolve_field(checker, expr, holder);
  if (!result->field)
    return false;
  result->type = result->field->type;
  result->viewer = viewer_after(holder, result->type);
  return true;
}

static bool check_index(Checker *checker, const Expr *expr) {
  const bool has_array = check_value(checker, expr->left);
  if (!check_value_of_type(checker, expr->right, int_type) || !has_array)
    return false;
  const ExprInfo *array = info(checker, expr->left);
  if (!type_is_array(array->type))
    return front_error(checker->front, expr->location, "%s is not an array", describe_value(array));
  ExprInfo *result = info(checker, expr);
  result->field = array_element(array->type.record);
  result->type = result->field->type;
  result->viewer = viewer_after(array, result->type);
  return true;
}

static bool check_new_array(Checker *checker, const Expr *expr) {
  Type element = resolve_type(checker->front, checker->class, (Name){expr->name, expr->location});
  if (!check_value_of_type(checker, expr->left, int_type) || element.kind == TYPE_VOID)
    return false;
  info(checker, expr)->type = front_array_type(checker->front, element);
  return true;
}

static bool check_new_node(Checker *checker, const Expr *expr) {
  Type type = resolve_type(checker->front, checker->class, (Name){expr->name, expr->location});
  info(checker, expr)->type = type;
  if (type_is_object(type))
    return front_error(checker->front, expr->location, "%s is a class; write 'new %s()'",
                       expr->name, expr->name);
  if (!type_is_node(type) && type.kind != TYPE_VOID)
    return front_error(checker->front, expr->location, "'new' takes a struct or a class");
  return type_is_node(type);
}

static bool check_operands(Checker *checker, const Expr *expr, Type type) {
  info(checker, expr)->type = type;
  bool left = check_value_of_type(checker, expr->left, type);
  return (!expr->right || check_value_of_type(checker, expr->right, type)) && left;
}

static bool check_both_values(Checker *checker, const Expr *expr) {
  bool left = check_value(checker, expr->left);
  return check_value(checker, expr->right) && left;
}

// Finds the type that both operands fit, and gives it to those that are null.
static bool unify(const Checker *checker, const Expr *expr, Type *common) {
  const ExprInfo *left = info(checker, expr->left), *right = info(checker, expr->right);
  *common = !left->is_null && fits(right, left->type) ? left->type : right->type;
  if (!fits(left, *common) || !fits(right, *common))
    return false;
  give_null_a_type(checker, expr->left, *common);
  give_null_a_type(checker, expr->right, *common);
  return true;
}

static bool check_comparison(Checker *checker, const Expr *expr) {
  info(checker, expr)->type = bool_type;
  if (!check_both_values(checker, expr))
    return false;
  const ExprInfo *left = info(checker, expr->left), *right = info(checker, expr->right);
  Type type;
  if (!unify(checker, expr, &type))
    return front_error(checker->front, expr->location, "cannot compare %s with %s",
                       describe_value(left), describe_value(right));
  if (expr->op == OPERATOR_EQUAL || expr->op == OPERATOR_NOT_EQUAL)
    return true;
  if (left->is_null || right->is_null || (type.kind != TYPE_INT && type.kind != TYPE_DATA))
    return front_error(checker->front, expr->location, "%s has no order; use '==' or '!='",
                       describe_value(right->is_null ? right : left));
  return true;
}

static bool check_conditional(Checker *checker, const Expr *expr) {
  bool condition = check_value_of_type(checker, expr->condition, bool_type);
  if (!check_both_values(checker, expr) || !condition)
    return false;
  const ExprInfo *left = info(checker, expr->left), *right = info(checker, expr->right);
  ExprInfo *result = info(checker, expr);
  result->is_null = left->is_null && right->is_null;
  result->viewer = left->viewer ? left->viewer : right->viewer;
  if (unify(checker, expr, &result->type))
    return true;
  for (const Record *base = type_object(left->type); base; base = base->base) {
    result->type = type_reference_to(base);
    if (fits(right, result->type))
      return true;
  }
  return front_error(checker->front, expr->location,
                     "the two branches have different types, %s and %s", describe_value(left),
                     describe_value(right));
}

static bool check_assignment(Checker *checker, const Expr *expr) {
  if (expr->left->kind != EXPR_NAME && expr->left->kind != EXPR_FIELD &&
      expr->left->kind != EXPR_INDEX)
    return front_error(checker->front, expr->location,
                       "only a variable, a field or an element can be assigned");
  if (expr->kind == EXPR_ASSIGN ? !check_value(checker, expr->left)
                                : !check_value_of_type(checker, expr->left, int_type)) {
    check_value(checker, expr->right);
    return false;
  }
  if (expr_is_length(checker->front, expr->left))
    return front_error(checker->front, expr->left->location,
                       "the length of an array cannot change; copy it to a new one");
  const ExprInfo *target = info(checker, expr->left);
  info(checker, expr)->type = target->type;
  if (target->local != NO_INDEX)
    info(checker, expr)->assigned = local_bit(target->local);
  return check_value_of_type(checker, expr->right, target->type);
}

static bool check_action(Checker *checker, const Expr *expr) {
  if (!checker->class)
    return front_error(checker->front, expr->location,
                       "a claim can only read: it cannot call, assign or allocate");
  switch (expr->kind) {
  case EXPR_CALL:
    return check_call(checker, expr);
  case EXPR_SUPER_CALL:
    return front_error(checker->front, expr->location,
                       "super(...) must be the first statement of a constructor");
  case EXPR_NEW_NODE:
    return check_new_node(checker, expr);
  case EXPR_NEW_ARRAY:
    return check_new_array(checker, expr);
  case EXPR_NEW_OBJECT:
    return check_new_object(checker, expr);
  default:
    return check_assignment(checker, expr);
  }
}

static bool check_by_kind(Checker *checker, const Expr *expr) {
  ExprInfo *result = info(checker, expr);
  switch (expr->kind) {
  case EXPR_INTEGER:
  case EXPR_BOOL:
    result->type = expr->kind == EXPR_BOOL ? bool_type : int_type;
    return true;
  case EXPR_NULL:
    *result = (ExprInfo){.type.kind = TYPE_DATA, .is_null = true, .local = NO_INDEX};
    return true;
  case EXPR_THIS:
    result->type = type_reference_to(checker->class);
    return check_this(checker, expr);
  case EXPR_SUPER:
    return check_super(checker, expr);
  case EXPR_NAME:
    return check_name(checker, expr);
  case EXPR_FIELD:
    return check_field(checker, expr);
  case EXPR_INDEX:
    return check_index(checker, expr);
  case EXPR_NOT:
  case EXPR_AND:
  case EXPR_OR:
    return check_operands(checker, expr, bool_type);
  case EXPR_NEGATE:
  case EXPR_ARITHMETIC:
    return check_operands(checker, expr, int_type);
  case EXPR_COMPARE:
    return check_comparison(checker, expr);
  case EXPR_CONDITIONAL:
    return check_conditional(checker, expr);
  default:
    return check_action(checker, expr);
  }
}

static uint64_t assigned_by(const Checker *checker, const Expr *expr) {
  return expr ? info(checker, expr)->assigned : 0;
}

bool check_effect(Checker *checker, const Expr *expr) {
  ExprInfo *result = info(checker, expr);
  *result = (ExprInfo){.local = NO_INDEX};
  if (!check_by_kind(checker, expr))
    return false;
  result->assigned |= assigned_by(checker, expr->condition) | assigned_by(checker, expr->left) |
                      assigned_by(checker, expr->right);
  for (size_t i = 0; expr->arguments && i < expr->arguments->len; i++)
    result->assigned |= assigned_by(checker, expr->arguments->pdata[i]);
  return true;
}

bool check_value(Checker *checker, const Expr *expr) {
  if (!check_effect(checker, expr))
    return false;
  if (expr->kind == EXPR_SUPER && checker->class)
    return front_error(checker->front, expr->location, "'super' is not a value; write 'this'");
  if (info(checker, expr)->type.kind == TYPE_VOID)
    return front_error(checker->front, expr->location, "'%s' returns no value", expr->name);
  return true;
}
