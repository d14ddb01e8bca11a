// Writes expressions back as text, with the parentheses that they need.
#include "front/paired/unparse.h"

#include <inttypes.h>

// From the loosest to the tightest.
typedef enum Precedence {
  BINDS_ASSIGNMENT,
  BINDS_CONDITIONAL,
  BINDS_OR,
  BINDS_AND,
  BINDS_EQUALITY,
  BINDS_ORDER,
  BINDS_SUM,
  BINDS_PRODUCT,
  BINDS_PREFIX,
  BINDS_PRIMARY,
} Precedence;

static const struct {
  const char *text;
  Precedence binding;
} symbols[] = {
    [SYMBOL_NONE] = {"", BINDS_ASSIGNMENT},  [SYMBOL_PLUS] = {"+", BINDS_SUM},
    [SYMBOL_MINUS] = {"-", BINDS_SUM},       [SYMBOL_TIMES] = {"*", BINDS_PRODUCT},
    [SYMBOL_DIVIDE] = {"/", BINDS_PRODUCT},  [SYMBOL_REMAINDER] = {"%", BINDS_PRODUCT},
    [SYMBOL_EQUAL] = {"==", BINDS_EQUALITY}, [SYMBOL_NOT_EQUAL] = {"!=", BINDS_EQUALITY},
    [SYMBOL_LESS] = {"<", BINDS_ORDER},      [SYMBOL_LESS_EQUAL] = {"<=", BINDS_ORDER},
    [SYMBOL_GREATER] = {">", BINDS_ORDER},   [SYMBOL_GREATER_EQUAL] = {">=", BINDS_ORDER}};

static Precedence binding_of(const Expr *expr) {
  switch (expr->kind) {
  case EXPR_ASSIGN:
  case EXPR_UPDATE:
    return BINDS_ASSIGNMENT;
  case EXPR_CONDITIONAL:
    return BINDS_CONDITIONAL;
  case EXPR_OR:
    return BINDS_OR;
  case EXPR_AND:
    return BINDS_AND;
  case EXPR_ARITHMETIC:
  case EXPR_COMPARE:
    return symbols[expr->symbol].binding;
  case EXPR_NOT:
  case EXPR_NEGATE:
    return BINDS_PREFIX;
  default:
    return BINDS_PRIMARY;
  }
}

static void format_operand(const Expr *expr, Precedence least, GHashTable *arguments,
                           GString *out) {
  bool parenthesise = binding_of(expr) < least;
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
  Precedence binding = binding_of(expr);
  const char *symbol = expr->kind == EXPR_AND  ? "&&"
                       : expr->kind == EXPR_OR ? "||"
                                               : symbols[expr->symbol].text;
  // A comparison of comparisons is easier to read with parentheses, needed or not.
  bool compares = expr->kind == EXPR_COMPARE;
  Precedence right = binding == BINDS_ASSIGNMENT ? binding : binding + 1;
  format_operand(expr->left, compares ? BINDS_SUM : binding, arguments, out);
  g_string_append_printf(out, " %s%s ", symbol, binding == BINDS_ASSIGNMENT ? "=" : "");
  format_operand(expr->right, compares ? BINDS_SUM : right, arguments, out);
}

void expr_format(const Expr *expr, GHashTable *arguments, GString *out) {
  const char *symbol = symbols[expr->symbol].text;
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
    format_operand(expr->left, BINDS_PRIMARY, arguments, out);
    break;
  case EXPR_POSTFIX:
    g_string_append_printf(out, "%s%s%s", expr->left->name, symbol, symbol);
    break;
  case EXPR_CONDITIONAL:
    format_operand(expr->condition, BINDS_OR, arguments, out);
    g_string_append(out, " ? ");
    format_operand(expr->left, BINDS_CONDITIONAL, arguments, out);
    g_string_append(out, " : ");
    format_operand(expr->right, BINDS_CONDITIONAL, arguments, out);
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
