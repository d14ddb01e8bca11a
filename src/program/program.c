// The life cycle of a Program, and look-ups in it.
#include "program/program.h"

#include "program/claim.h"

static void class_free(Class *class) {
  g_ptr_array_unref(class->structs);
  g_ptr_array_unref(class->fields);
  g_ptr_array_unref(class->methods);
  g_ptr_array_unref(class->constructors);
  g_free(class);
}

static void struct_free(Struct *node) {
  g_ptr_array_unref(node->fields);
  g_free(node);
}

void method_free(Method *method) {
  if (!method)
    return;
  for (size_t i = 0; i < method->statement_count; i++)
    g_free(method->statements[i].arguments);
  g_free(method->statements);
  g_free(method->locals);
  g_free(method);
}

Program *program_new(void) {
  Program *program = g_new0(Program, 1);
  program->classes = g_ptr_array_new_with_free_func((GDestroyNotify)class_free);
  program->exceptions = g_ptr_array_new();
  g_ptr_array_add(program->exceptions, NULL);
  program->claims = g_ptr_array_new_with_free_func((GDestroyNotify)claim_free);
  program->structs = g_ptr_array_new_with_free_func((GDestroyNotify)struct_free);
  program->fields = g_ptr_array_new_with_free_func(g_free);
  program->methods = g_ptr_array_new_with_free_func((GDestroyNotify)method_free);
  program->names = g_string_chunk_new(1024);
  return program;
}

void program_free(Program *program) {
  if (!program)
    return;
  g_ptr_array_unref(program->claims);
  g_ptr_array_unref(program->classes);
  g_ptr_array_unref(program->exceptions);
  g_ptr_array_unref(program->structs);
  g_ptr_array_unref(program->fields);
  g_ptr_array_unref(program->methods);
  g_string_chunk_free(program->names);
  g_free(program);
}

const Class *program_find_class(const Program *program, const char *name) {
  for (size_t i = 0; i < program->classes->len; i++) {
    const Class *class = program->classes->pdata[i];
    if (g_str_equal(class->name, name))
      return class;
  }
  return NULL;
}

// From the end, since a subclass may reuse the name of a private method of its base.
const Method *class_find_method(const Class *class, const char *name) {
  for (size_t i = class->methods->len; i-- > 0;) {
    const Method *method = class->methods->pdata[i];
    if (g_str_equal(method->name, name))
      return method;
  }
  return NULL;
}

const Struct *class_find_struct(const Class *class, const char *name) {
  for (size_t i = 0; i < class->structs->len; i++) {
    const Struct *node = class->structs->pdata[i];
    if (g_str_equal(node->name, name))
      return node;
  }
  return NULL;
}

const Field *class_find_field(const Class *class, const Struct *node, const char *name) {
  const GPtrArray *fields = node ? node->fields : class->fields;
  for (size_t i = fields->len; i-- > 0;) {
    const Field *field = fields->pdata[i];
    if (g_str_equal(field->name, name) && class_sees(class, field))
      return field;
  }
  return NULL;
}

bool class_extends(const Class *class, const Class *base) {
  while (class && class != base)
    class = class->base;
  return class != NULL;
}

bool class_sees(const Class *class, const Field *field) {
  return class_extends(class, field->owner);
}

const Method *class_dispatch(const Class *receiver, const Statement *call) {
  return call->dispatch ? receiver->methods->pdata[call->callee->slot] : call->callee;
}

bool type_is_pointer(Type type) {
  return type.kind == TYPE_NODE || type.kind == TYPE_OBJECT;
}

bool type_equal(Type a, Type b) {
  return a.kind == b.kind && (a.kind != TYPE_NODE || a.node == b.node) &&
         (a.kind != TYPE_OBJECT || a.object == b.object);
}

const char *type_name(Type type) {
  static const char *const names[] = {[TYPE_VOID] = "void",
                                      [TYPE_BOOL] = "bool",
                                      [TYPE_INT] = "int",
                                      [TYPE_DATA] = "data",
                                      [TYPE_EXCEPTION] = "exception"};
  if (type.kind == TYPE_NODE)
    return type.node->name;
  return type.kind == TYPE_OBJECT ? type.object->name : names[type.kind];
}

const char *operator_symbol(Operator op) {
  static const char *const symbols[] = {
      [OPERATOR_ADD] = "+",        [OPERATOR_SUBTRACT] = "-",      [OPERATOR_MULTIPLY] = "*",
      [OPERATOR_DIVIDE] = "/",     [OPERATOR_REMAINDER] = "%",     [OPERATOR_EQUAL] = "==",
      [OPERATOR_NOT_EQUAL] = "!=", [OPERATOR_LESS] = "<",          [OPERATOR_LESS_EQUAL] = "<=",
      [OPERATOR_GREATER] = ">",    [OPERATOR_GREATER_EQUAL] = ">="};
  return symbols[op];
}

void method_format_signature(const Method *method, GString *out) {
  if (!method->is_constructor)
    g_string_append_printf(out, "%s ", type_name(method->result));
  g_string_append_printf(out, "%s(", method->name);
  for (size_t i = 1; i <= method->parameter_count; i++)
    g_string_append_printf(out, "%s%s", i > 1 ? ", " : "", type_name(method->locals[i].type));
  g_string_append_c(out, ')');
}

size_t statement_successors(const Statement *statement,
                            size_t successors[STATEMENT_MAX_SUCCESSORS]) {
  size_t count = 0;
  if (statement->next != NO_INDEX)
    successors[count++] = statement->next;
  if (statement->kind == STATEMENT_BRANCH)
    successors[count++] = statement->otherwise;
  else if (statement->handler != NO_INDEX)
    successors[count++] = statement->handler;
  return count;
}

bool operator_apply(Operator op, int64_t left, int64_t right, int64_t *result) {
  switch (op) {
  case OPERATOR_ADD:
    return !__builtin_add_overflow(left, right, result);
  case OPERATOR_SUBTRACT:
    return !__builtin_sub_overflow(left, right, result);
  case OPERATOR_MULTIPLY:
    return !__builtin_mul_overflow(left, right, result);
  case OPERATOR_DIVIDE:
  case OPERATOR_REMAINDER:
    if (right == 0 || (left == INT64_MIN && right == -1))
      return false;
    *result = op == OPERATOR_DIVIDE ? left / right : left % right;
    return true;
  case OPERATOR_EQUAL:
  case OPERATOR_NOT_EQUAL:
    *result = (left == right) == (op == OPERATOR_EQUAL);
    return true;
  case OPERATOR_LESS:
  case OPERATOR_GREATER_EQUAL:
    *result = (left < right) == (op == OPERATOR_LESS);
    return true;
  case OPERATOR_GREATER:
  case OPERATOR_LESS_EQUAL:
    *result = (left > right) == (op == OPERATOR_GREATER);
    return true;
  }
  return false;
}
