// Lowered statements as text.
#include "program/print.h"

#include <inttypes.h>

static char *local_text(const Method *method, size_t local) {
  const char *name = local == NO_INDEX ? "" : method->locals[local].name;
  return name ? g_strdup(name) : g_strdup_printf("$%zu", local);
}

static char *operand_text(const Program *program, const Method *method, Operand operand) {
  if (operand.local != NO_INDEX)
    return local_text(method, operand.local);
  if (operand.type.kind == TYPE_INT)
    return g_strdup_printf("%" PRId64, operand.constant);
  if (operand.type.kind == TYPE_BOOL)
    return g_strdup(operand.constant ? "true" : "false");
  if (operand.type.kind == TYPE_EXCEPTION && operand.constant != 0)
    return g_strdup(program->exceptions->pdata[operand.constant]);
  return g_strdup("null");
}

static void format_call(const Program *program, const Method *method, const Statement *call,
                        const char *receiver, GString *out) {
  g_string_append_printf(out, "%s.", receiver);
  if (!call->dispatch)
    g_string_append_printf(out, "%s::", call->callee->owner->name);
  g_string_append_printf(out, "%s(", call->callee->name);
  for (size_t i = 0; i < call->callee->parameter_count; i++) {
    g_autofree char *argument = operand_text(program, method, call->arguments[i]);
    g_string_append_printf(out, "%s%s", i > 0 ? ", " : "", argument);
  }
  g_string_append_c(out, ')');
}

void statement_format(const Program *program, const Method *method, const Statement *statement,
                      GString *out) {
  g_autofree char *target = local_text(method, statement->target);
  g_autofree char *left = operand_text(program, method, statement->left);
  g_autofree char *right = operand_text(program, method, statement->right);
  const char *op = operator_symbol(statement->op);
  if (statement->target != NO_INDEX)
    g_string_append_printf(out, "%s = ", target);
  switch (statement->kind) {
  case STATEMENT_SKIP:
    g_string_append(out, "skip");
    break;
  case STATEMENT_COPY:
    g_string_append(out, left);
    break;
  case STATEMENT_LOAD:
    g_string_append_printf(out, "%s.%s", left, statement->field->name);
    break;
  case STATEMENT_STORE:
    g_string_append_printf(out, "%s.%s = %s", left, statement->field->name, right);
    break;
  case STATEMENT_ARITHMETIC:
    g_string_append_printf(out, "%s %s %s", left, op, right);
    break;
  case STATEMENT_BRANCH:
    g_string_append_printf(out, "if (%s %s %s)", left, op, right);
    break;
  case STATEMENT_NEW_NODE:
    g_string_append_printf(out, "new %s", type_name(method->locals[statement->target].type));
    break;
  case STATEMENT_NEW_OBJECT:
    g_string_append_printf(out, "new %s", statement->created->name);
    break;
  case STATEMENT_CALL:
    format_call(program, method, statement, left, out);
    break;
  case STATEMENT_RETURN:
    g_string_append(out, "return");
    if (statement->left.type.kind != TYPE_VOID)
      g_string_append_printf(out, " %s", left);
    break;
  case STATEMENT_THROW:
    g_string_append_printf(out, "throw %s", left);
    break;
  case STATEMENT_FREE:
    g_string_append_printf(out, "free(%s)", left);
    break;
  case STATEMENT_LOCK:
    g_string_append_printf(out, "lock(%s)", left);
    break;
  case STATEMENT_UNLOCK:
    g_string_append_printf(out, "unlock(%s)", left);
    break;
  case STATEMENT_CHOOSE:
    g_string_append_printf(out, "choose_%s()", type_name(method->locals[statement->target].type));
    break;
  case STATEMENT_FAIL_ASSERT:
    g_string_append(out, "assert(false)");
    break;
  case STATEMENT_FAIL_REQUIRE:
    g_string_append(out, "require(false)");
    break;
  case STATEMENT_FAIL_RETURN:
    g_string_append(out, "no value to return");
    break;
  }
}

void method_format(const Program *program, const Method *method, GString *out) {
  for (size_t i = 0; i < method->statement_count; i++) {
    const Statement *statement = &method->statements[i];
    g_string_append_printf(out, "%zu: ", i);
    statement_format(program, method, statement, out);
    if (statement->next != NO_INDEX && statement->next != i + 1)
      g_string_append_printf(out, " goto %zu", statement->next);
    if (statement->otherwise != NO_INDEX)
      g_string_append_printf(out, " else %zu", statement->otherwise);
    if (statement->handler != NO_INDEX) {
      g_autofree char *caught = local_text(method, statement->caught);
      g_string_append_printf(out, " catch %s at %zu", caught, statement->handler);
    }
    g_string_append_c(out, '\n');
  }
}
