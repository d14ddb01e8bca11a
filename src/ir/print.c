// Lowered statements as text.
#include "ir/print.h"

#include <inttypes.h>

static char *local_text(const Function *function, size_t local) {
  const char *name = local == NO_INDEX ? "" : function->locals[local].name;
  return name ? g_strdup(name) : g_strdup_printf("$%zu", local);
}

static char *operand_text(const Program *program, const Function *function, Operand operand) {
  if (operand.local != NO_INDEX)
    return local_text(function, operand.local);
  if (operand.constant == VALUE_UNSET)
    return g_strdup("unset");
  if (operand.type.kind == TYPE_INT)
    return g_strdup_printf("%" PRId64, operand.constant);
  if (operand.type.kind == TYPE_BOOL)
    return g_strdup(operand.constant ? "true" : "false");
  if (operand.type.kind == TYPE_EXCEPTION && operand.constant != 0)
    return g_strdup(program_exception(program, operand.constant)->name);
  return g_strdup("null");
}

static void format_arguments(const Program *program, const Function *function,
                             const Statement *statement, GString *out) {
  for (size_t i = 0; i < statement->argument_count; i++) {
    g_autofree char *argument = operand_text(program, function, statement->arguments[i]);
    g_string_append_printf(out, "%s%s", i > 0 ? ", " : "", argument);
  }
}

static void format_call(const Program *program, const Function *function, const Statement *call,
                        const char *receiver, GString *out) {
  if (call->callee->owner)
    g_string_append_printf(out, "%s.", receiver);
  if (call->callee->owner && !call->dispatch)
    g_string_append_printf(out, "%s::", call->callee->owner->name);
  g_string_append_printf(out, "%s(", call->callee->name);
  format_arguments(program, function, call, out);
  g_string_append_c(out, ')');
}

// Such as "n.next", "n->next" or "items[i].value".
static void format_place(const Program *program, const Function *function,
                         const Statement *statement, const char *base, GString *out) {
  g_autofree char *index = operand_text(program, function, statement->index);
  if (operand_exists(statement->index))
    g_string_append_printf(out, "%s[%s].", base, index);
  else
    g_string_append_printf(out, statement->left.type.kind == TYPE_ADDRESS ? "%s->" : "%s.", base);
  g_string_append(out, statement->field->name);
}

static void format_output(const Statement *statement, const char *value, GString *out) {
  g_autofree char *text = g_strescape(statement->text, NULL);
  g_string_append_printf(out, "print(\"%s\"", text);
  if (operand_exists(statement->left))
    g_string_append_printf(out, ", %s", value);
  g_string_append_c(out, ')');
}

static void format_string_function(const Program *program, const Function *function,
                                   const Statement *statement, GString *out) {
  static const char *const names[] = {
      [STRING_LENGTH] = "strlen",
      [STRING_COMPARE] = "strcmp",
      [STRING_COMPARE_CASELESS] = "strcasecmp",
      [STRING_FIND_CHARACTER] = "strchr",
      [STRING_FIND_LAST_CHARACTER] = "strrchr",
      [STRING_FIND] = "strstr",
      [STRING_FIND_ANY] = "strpbrk",
      [STRING_SPAN] = "strspn",
      [STRING_COMPLEMENT_SPAN] = "strcspn",
      [STRING_TO_INT] = "atoi",
      [STRING_VALUE] = "characters",
      [STRING_IS_WRITTEN] = "is_written",
      [STRING_CONTENTS] = "contents",
      [STRING_ALLOCATE] = "allocate",
      [STRING_RELEASE] = "release",
      [STRING_FILL] = "fill",
      [STRING_TERMINATE] = "terminate",
      [STRING_COPY] = "strcpy",
      [STRING_APPEND] = "strcat",
      [STRING_PRINT] = "snprintf",
  };
  g_string_append_printf(out, "%s(", names[statement->string_function]);
  format_arguments(program, function, statement, out);
  g_string_append_c(out, ')');
}

void statement_format(const Program *program, const Function *function, const Statement *statement,
                      GString *out) {
  g_autofree char *target = local_text(function, statement->target);
  g_autofree char *left = operand_text(program, function, statement->left);
  g_autofree char *right = operand_text(program, function, statement->right);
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
  case STATEMENT_CONVERT:
    g_string_append_printf(out, "(%s)%s", type_name(function->locals[statement->target].type),
                           left);
    break;
  case STATEMENT_IS_A:
    g_string_append_printf(out, "%s is a %s", left,
                           statement->record ? statement->record->name : right);
    break;
  case STATEMENT_LENGTH:
    g_string_append_printf(out, "%s.length", left);
    break;
  case STATEMENT_BOX:
    g_string_append_printf(out, "box %s(%s)", statement->record->name, left);
    break;
  case STATEMENT_TEXT:
    g_string_append_printf(out, "%s(%s%s%s)", text_function_name(statement->text_function), left,
                           operand_exists(statement->right) ? ", " : "", right);
    break;
  case STATEMENT_LOAD:
    format_place(program, function, statement, left, out);
    break;
  case STATEMENT_STORE:
    format_place(program, function, statement, left, out);
    g_string_append_printf(out, " = %s", right);
    break;
  case STATEMENT_ADDRESS:
    format_place(program, function, statement, left, g_string_append_c(out, '&'));
    break;
  case STATEMENT_PRIMITIVE:
    g_string_append_printf(out, "%s(", primitive_name(statement->primitive));
    format_arguments(program, function, statement, out);
    g_string_append_c(out, ')');
    break;
  case STATEMENT_GLOBAL:
    g_string_append_printf(out, "&%s", statement->global->name);
    break;
  case STATEMENT_OUTPUT:
    format_output(statement, left, out);
    break;
  case STATEMENT_STRING:
    format_string_function(program, function, statement, out);
    break;
  case STATEMENT_COMPARE:
    g_string_append_printf(out, "compare(%s, %s)", left, right);
    break;
  case STATEMENT_DESTROY:
    g_string_append_printf(out, "%s(%s)", statement->text, left);
    break;
  case STATEMENT_ARITHMETIC:
    g_string_append_printf(out, "%s %s %s", left, op, right);
    break;
  case STATEMENT_BRANCH:
    g_string_append_printf(out, "if (%s %s %s)", left, op, right);
    break;
  case STATEMENT_NEW:
    g_string_append_printf(out, "new %s", statement->record->name);
    if (statement->record->is_array)
      g_string_append_printf(out, " of %s", left);
    break;
  case STATEMENT_CHECK_PATH:
    g_string_append_printf(out, "check_path(%s, %s, %s)", left, right, statement->field->name);
    break;
  case STATEMENT_CALL:
    format_call(program, function, statement, left, out);
    break;
  case STATEMENT_RETURN:
    g_string_append(out, "return");
    if (statement->left.type.kind != TYPE_VOID)
      g_string_append_printf(out, " %s", left);
    if (statement->argument_count > 0)
      format_arguments(program, function, statement, g_string_append(out, " and "));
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
    g_string_append_printf(out, "choose_%s()", type_name(function->locals[statement->target].type));
    break;
  case STATEMENT_FAULT:
    g_string_append(out, statement->fault == FAULT_ASSERT ? "assert(false)"
                                                          : fault_describe(statement->fault));
    break;
  case STATEMENT_FAIL_REQUIRE:
    g_string_append(out, "require(false)");
    break;
  case STATEMENT_UNSUPPORTED:
    g_string_append_printf(out, "unsupported: %s", statement->text);
    break;
  }
}

void function_format(const Program *program, const Function *function, GString *out) {
  for (size_t i = 0; i < function->statement_count; i++) {
    const Statement *statement = &function->statements[i];
    g_string_append_printf(out, "%zu: ", i);
    statement_format(program, function, statement, out);
    if (statement->next != NO_INDEX && statement->next != i + 1)
      g_string_append_printf(out, " goto %zu", statement->next);
    if (statement->otherwise != NO_INDEX)
      g_string_append_printf(out, " else %zu", statement->otherwise);
    if (statement->handler != NO_INDEX) {
      g_autofree char *caught = local_text(function, statement->caught);
      g_string_append_printf(out, " catch %s at %zu", caught, statement->handler);
    }
    g_string_append_c(out, '\n');
  }
}
