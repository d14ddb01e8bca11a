// Writes expressions back as text, with the parentheses that they need.
#include "front/paired/unparse.h"

#include <inttypes.h>

// From the loosest to the tightest.
typedef enum Precedence {
  PRECEDENCE_ASSIGNMENT,
  PRECEDENCE_CONDITIONAL,
  PRECEDENCE_OR,
  PRECEDENCE_AND,
  PRECEDENCE_EQUALITY,
  PRECEDENCE_ORDER,
  PRECEDENCE_SUM,
  PRECEDENCE_PRODUCT,
  PRECEDENCE_PREFIX,
  PRECEDENCE_PRIMARY,
} Precedence;

static Precedence precedence_of(const Expr *expr) {
  switch (expr->kind) {
  case EXPR_ASSIGN:
  case EXPR_UPDATE:
    return PRECEDENCE_ASSIGNMENT;
  case EXPR_CONDITIONAL:
    return PRECEDENCE_CONDITIONAL;
  case EXPR_OR:
    return PRECEDENCE_OR;
  case EXPR_AND:
    return PRECEDENCE_AND;
  case EXPR_ARITHMETIC:
    return expr->op <= OPERATOR_SUBTRACT ? PRECEDENCE_SUM : PRECEDENCE_PRODUCT;
  case EXPR_COMPARE:
    return expr->op <= OPERATOR_NOT_EQUAL ? PRECEDENCE_EQUALITY : PRECEDENCE_ORDER;
  case EXPR_NOT:
  case EXPR_NEGATE:
    return PRECEDENCE_PREFIX;
  default:
    return PRECEDENCE_PRIMARY;
  }
}

static void format_operand(const Expr *expr, Precedence least, GHashTable *arguments,
                           GString *out) {
  bool parenthesise = precedence_of(expr) < least;
  g_string_append(out, parenthesise ? "(" : "");
  expr_format(expr, arguments, out);
  g_string_append(out, parenthesise ? ")" : "");
}

static void format_call(const Expr *call, GHashTable *arguments, GString *out) {
  const char *given = arguments ? g_hash_table_lookup(arguments, call->name) : NULL;
  g_string_append_printf(out, "%s(%s", call->name, given ? given : "");
  for (size_t i = 0; i < call->arguments->len; i++) {
    g_string_append(out, i > 0 ? ", " : "");
    expr_format(call->arguments->pdata[i], arguments, out);
  }
  g_string_append_c(out, ')');
}

static void format_infix(const Expr *expr, GHashTable *arguments, GString *out) {
  Precedence precedence = precedence_of(expr);
  const char *symbol = expr->kind == EXPR_AND      ? "&&"
                       : expr->kind == EXPR_OR     ? "||"
                       : expr->kind == EXPR_ASSIGN ? ""
                                                   : operator_symbol(expr->op);
  // A comparison of comparisons is easier to read with parentheses, needed or not.
  bool compares = expr->kind == EXPR_COMPARE;
  Precedence right = precedence == PRECEDENCE_ASSIGNMENT ? precedence : precedence + 1;
  format_operand(expr->left, compares ? PRECEDENCE_SUM : precedence, arguments, out);
  g_string_append_printf(out, " %s%s ", symbol, precedence == PRECEDENCE_ASSIGNMENT ? "=" : "");
  format_operand(expr->right, compares ? PRECEDENCE_SUM : right, arguments, out);
}

void expr_format(const Expr *expr, GHashTable *arguments, GString *out) {
  const char *symbol = operator_symbol(expr->op);
  switch (expr->kind) {
  case EXPR_INTEGER:
    g_string_append_printf(out, "%" PRId64, expr->value);
    break;
  case EXPR_BOOL:
    g_string_append(out, expr->value ? "true" : "false");
    break;
  case EXPR_NAME:
    g_string_append(out, expr->name);
    break;
  case EXPR_FIELD:
    g_string_append_printf(out, "%s.%s", expr->left->name, expr->name);
    break;
  case EXPR_CALL:
    format_call(expr, arguments, out);
    break;
  case EXPR_NOT:
  case EXPR_NEGATE:
    g_string_append_c(out, expr->kind == EXPR_NOT ? '!' : '-');
    format_operand(expr->left, PRECEDENCE_PRIMARY, arguments, out);
    break;
  case EXPR_POSTFIX:
    g_string_append_printf(out, "%s%s%s", expr->left->name, symbol, symbol);
    break;
  case EXPR_CONDITIONAL:
    format_operand(expr->condition, PRECEDENCE_OR, arguments, out);
    g_string_append(out, " ? ");
    format_operand(expr->left, PRECEDENCE_CONDITIONAL, arguments, out);
    g_string_append(out, " : ");
    format_operand(expr->right, PRECEDENCE_CONDITIONAL, arguments, out);
    break;
  default:
    format_infix(expr, arguments, out);
  }
}

char *expr_text(const Expr *expr) {
  GString *text = g_string_new(NULL);
  expr_format(expr, NULL, text);
  return g_string_free(text, false);
}
