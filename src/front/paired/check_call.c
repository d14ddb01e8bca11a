// Names and types in calls: of methods, of constructors, and of what is built in.
#include "front/paired/typing.h"

#include <string.h>

static bool check_access(Checker *checker, const Function *method, Location use) {
  if (method->visibility == VISIBILITY_PUBLIC || method->owner == checker->class ||
      (method->visibility == VISIBILITY_PROTECTED && class_extends(checker->class, method->owner)))
    return true;
  return front_error(checker->front, use, "%s '%s' is %s in %s",
                     method->is_constructor ? "this constructor" : "method", method->name,
                     method->visibility == VISIBILITY_PRIVATE ? "private" : "protected",
                     method->owner->name);
}

static bool check_arity(Checker *checker, const Expr *call, size_t arity) {
  if (call->arguments->len != arity)
    front_error(checker->front, call->location, "'%s' takes %zu argument%s, not %u", call->name,
                arity, arity == 1 ? "" : "s", call->arguments->len);
  return call->arguments->len == arity;
}

// `method` is NULL if it could not be found.
static bool check_arguments(Checker *checker, const Expr *call, const Function *method) {
  bool matches = method && check_access(checker, method, call->location) &&
                 check_arity(checker, call, method->parameter_count);
  bool valid = matches;
  for (size_t i = 0; i < call->arguments->len; i++) {
    const Expr *argument = call->arguments->pdata[i];
    valid &= matches ? check_value_of_type(checker, argument, method->locals[i + 1].type)
                     : check_value(checker, argument);
  }
  expr_info(checker->front, call)->method = method;
  return valid;
}

static bool check_builtin(Checker *checker, const Expr *call, Builtin builtin) {
  ExprInfo *result = expr_info(checker->front, call);
  result->builtin = builtin;
  if (builtin == BUILTIN_CHOOSE) {
    Name type = {call->name + strlen("choose_"), call->location};
    result->type = resolve_type(checker->front, checker->class, type);
    return check_arity(checker, call, 0);
  }
  if (!check_arity(checker, call, 1))
    return false;
  const Expr *argument = call->arguments->pdata[0];
  if (builtin != BUILTIN_FREE)
    return check_value_of_type(checker, argument, (Type){.kind = TYPE_BOOL});
  if (!check_value(checker, argument))
    return false;
  const ExprInfo *freed = expr_info(checker->front, argument);
  if (freed->is_null || type_is_node(freed->type))
    return true;
  return front_error(checker->front, argument->location, "free takes a struct, not %s",
                     type_name(freed->type));
}

static const char *advice_on_receiver(const ExprInfo *receiver) {
  if (type_is_node(receiver->type))
    return ", only fields";
  if (type_is_array(receiver->type))
    return ", only elements and 'length'";
  return receiver->is_null ? "" : "; compare it with operators such as '==' and '<'";
}

static const Record *check_receiver(Checker *checker, const Expr *call) {
  if (!call->left)
    return check_this(checker, call) ? checker->class : NULL;
  if (!(call->left->kind == EXPR_SUPER ? check_effect : check_value)(checker, call->left))
    return NULL;
  const ExprInfo *receiver = expr_info(checker->front, call->left);
  if (type_is_object(receiver->type) && !type_is_array(receiver->type))
    return receiver->type.record;
  front_error(checker->front, call->location, "%s has no methods%s", describe_value(receiver),
              advice_on_receiver(receiver));
  return NULL;
}

bool check_call(Checker *checker, const Expr *call) {
  Builtin builtin = builtin_named(call->name);
  if (builtin != BUILTIN_NONE && !call->left && !class_find_method(checker->class, call->name))
    return check_builtin(checker, call, builtin);
  const Record *class = check_receiver(checker, call);
  const Function *method =
      class ? resolve_method(checker->front, class, (Name){call->name, call->location}) : NULL;
  if (method)
    expr_info(checker->front, call)->type = method->result;
  return check_arguments(checker, call, method);
}

bool check_new_object(Checker *checker, const Expr *creation) {
  Front *front = checker->front;
  if (class_find_struct(checker->class, creation->name))
    return front_error(front, creation->location,
                       "a struct has no constructor; write 'new %s', then set its fields",
                       creation->name);
  const Record *class = resolve_class(front, (Name){creation->name, creation->location});
  expr_info(front, creation)->type = type_reference_to(class);
  size_t arity = creation->arguments->len;
  return check_arguments(checker, creation,
                         class ? resolve_constructor(front, class, arity, creation->location)
                               : NULL);
}

void check_super_call(Checker *checker, const Expr *call) {
  const Record *base = checker->class->base;
  Location location = call ? call->location : checker->method->location;
  size_t arity = call ? call->arguments->len : 0;
  if (!base) {
    if (arity > 0)
      front_error(checker->front, location, "%s extends no class", checker->class->name);
    return;
  }
  const Function *constructor = resolve_constructor(checker->front, base, arity, location);
  if (call) {
    checker->before_super = true;
    check_arguments(checker, call, constructor);
    checker->before_super = false;
  } else if (!constructor || !check_access(checker, constructor, location)) {
    diagnostics_note(checker->front->diagnostics, location,
                     "a constructor of %s calls super() unless it starts with super(...)",
                     checker->class->name);
  }
}
