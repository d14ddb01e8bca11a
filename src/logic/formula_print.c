// Prints formulas in TVP syntax, so that reading one back gives the same tree.
#include "logic/formula.h"

// How tightly a formula holds together. A quantifier's body reaches as far right as it can, so it
// is the loosest.
typedef enum BindingStrength {
  BINDS_BODY,
  BINDS_IFF,
  BINDS_OR,
  BINDS_AND,
  BINDS_TIGHT
} BindingStrength;

static void print(const Vocabulary *vocabulary, const Formula *formula, BindingStrength least,
                  GString *out);

// Whether it is p+(a,b).
static bool is_plus(const Formula *formula) {
  if (formula->kind != FORMULA_TC)
    return false;
  const Formula *step = formula->operands[0];
  return step->kind == FORMULA_ATOM && step->variable_count == 2 && step->free_count == 2 &&
         step->variables[0] == formula->variables[2] && step->variables[1] == formula->variables[3];
}

// Whether it is p*(a,b).
static bool is_star(const Formula *formula) {
  if (formula->kind != FORMULA_OR)
    return false;
  const Formula *equal = formula->operands[0];
  const Formula *plus = formula->operands[1];
  return equal->kind == FORMULA_EQUAL && is_plus(plus) &&
         equal->variables[0] == plus->variables[0] && equal->variables[1] == plus->variables[1];
}

static BindingStrength binding_of(const Formula *formula) {
  switch (formula->kind) {
  case FORMULA_AND:
    return BINDS_AND;
  case FORMULA_OR:
    return is_star(formula) ? BINDS_TIGHT : BINDS_OR;
  case FORMULA_IFF:
    return BINDS_IFF;
  case FORMULA_EXISTS:
  case FORMULA_FORALL:
  case FORMULA_TC:
    return is_plus(formula) ? BINDS_TIGHT : BINDS_BODY;
  default:
    return BINDS_TIGHT;
  }
}

static void print_variables(const Variable *variables, size_t count, GString *out) {
  g_string_append_c(out, '(');
  for (size_t i = 0; i < count; i++)
    g_string_append_printf(out, "%s%s", i ? "," : "", variable_name(variables[i]));
  g_string_append_c(out, ')');
}

static void print_comparison(const Formula *equal, const char *sign, GString *out) {
  g_string_append_printf(out, "%s %s %s", variable_name(equal->variables[0]), sign,
                         variable_name(equal->variables[1]));
}

static void print_path(const Vocabulary *vocabulary, const Formula *plus, char sign, GString *out) {
  g_string_append(out, vocabulary_at(vocabulary, plus->operands[0]->predicate)->name);
  g_string_append_c(out, sign);
  print_variables(plus->variables, 2, out);
}

static void print_infix(const Vocabulary *vocabulary, const Formula *formula, const char *sign,
                        GString *out) {
  BindingStrength binding = binding_of(formula);
  print(vocabulary, formula->operands[0], binding, out);
  g_string_append(out, sign);
  print(vocabulary, formula->operands[1], binding + 1, out);
}

static void print_quantifier(const Vocabulary *vocabulary, const Formula *formula, GString *out) {
  FormulaKind kind = formula->kind;
  g_string_append(out, kind == FORMULA_EXISTS ? "E(" : "A(");
  for (; formula->kind == kind; formula = formula->operands[0])
    g_string_append_printf(out, "%s%s", variable_name(formula->variables[0]),
                           formula->operands[0]->kind == kind ? "," : ") ");
  print(vocabulary, formula, BINDS_TIGHT, out);
}

static void print_bare(const Vocabulary *vocabulary, const Formula *formula, GString *out) {
  const Formula *first = formula->operands[0];
  switch (formula->kind) {
  case FORMULA_CONSTANT:
    g_string_append(out, kleene_name(formula->value));
    break;
  case FORMULA_ATOM:
    g_string_append(out, vocabulary_at(vocabulary, formula->predicate)->name);
    print_variables(formula->variables, formula->variable_count, out);
    break;
  case FORMULA_EQUAL:
    print_comparison(formula, "==", out);
    break;
  case FORMULA_NOT:
    if (first->kind == FORMULA_EQUAL)
      print_comparison(first, "!=", out);
    else
      print(vocabulary, first, BINDS_TIGHT, g_string_append_c(out, '!'));
    break;
  case FORMULA_AND:
    print_infix(vocabulary, formula, " & ", out);
    break;
  case FORMULA_OR:
    if (is_star(formula))
      print_path(vocabulary, formula->operands[1], '*', out);
    else
      print_infix(vocabulary, formula, " | ", out);
    break;
  case FORMULA_IFF:
    print_infix(vocabulary, formula, " <-> ", out);
    break;
  case FORMULA_IF:
    print(vocabulary, first, BINDS_IFF, g_string_append_c(out, '('));
    print(vocabulary, formula->operands[1], BINDS_IFF, g_string_append(out, " ? "));
    print(vocabulary, formula->operands[2], BINDS_IFF, g_string_append(out, " : "));
    g_string_append_c(out, ')');
    break;
  case FORMULA_EXISTS:
  case FORMULA_FORALL:
    print_quantifier(vocabulary, formula, out);
    break;
  case FORMULA_TC:
    if (is_plus(formula)) {
      print_path(vocabulary, formula, '+', out);
      break;
    }
    print_variables(formula->variables, 2, g_string_append(out, "TC"));
    print_variables(formula->variables + 2, 2, out);
    print(vocabulary, first, BINDS_TIGHT, g_string_append_c(out, ' '));
    break;
  }
}

static void print(const Vocabulary *vocabulary, const Formula *formula, BindingStrength least,
                  GString *out) {
  bool bracketed = binding_of(formula) < least;
  if (bracketed)
    g_string_append_c(out, '(');
  print_bare(vocabulary, formula, out);
  if (bracketed)
    g_string_append_c(out, ')');
}

void formula_print(const Vocabulary *vocabulary, const Formula *formula, GString *out) {
  print(vocabulary, formula, BINDS_BODY, out);
}

char *formula_to_string(const Vocabulary *vocabulary, const Formula *formula) {
  GString *out = g_string_new(NULL);
  formula_print(vocabulary, formula, out);
  return g_string_free(out, false);
}
