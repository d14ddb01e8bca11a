// Evaluates the condition of an #if by precedence climbing, on its text after macro expansion.
#include "tvp/preprocessor/macros.h"

#include "base/each.h"
#include "tvp/preprocessor/input_limits.h"

#include <errno.h>
#include <string.h>

typedef struct Evaluation {
  const char *next;
  const char *problem; // the first one, or NULL
  int nesting;
  int unevaluated; // inside an operand that &&, || or ?: skips
} Evaluation;

typedef struct ConditionOperator {
  const char *spelling;
  int precedence;
  char code;
} ConditionOperator;

// Longer spellings come first.
static const ConditionOperator OPERATORS[] = {
    {"||", 2, 'o'}, {"&&", 3, 'a'}, {"==", 7, '='}, {"!=", 7, '!'}, {"<=", 8, 'l'},
    {">=", 8, 'g'}, {"<<", 9, 'L'}, {">>", 9, 'R'}, {"?", 1, '?'},  {"|", 4, '|'},
    {"^", 5, '^'},  {"&", 6, '&'},  {"<", 8, '<'},  {">", 8, '>'},  {"+", 10, '+'},
    {"-", 10, '-'}, {"*", 11, '*'}, {"/", 11, '/'}, {"%", 11, '%'},
};
enum { PRECEDENCE_UNARY = 12 };

static int64_t fail(Evaluation *evaluation, const char *problem) {
  if (!evaluation->problem)
    evaluation->problem = problem;
  evaluation->next = "";
  return 0;
}

static bool accept(Evaluation *evaluation, const char *spelling) {
  evaluation->next += strspn(evaluation->next, " ");
  if (strncmp(evaluation->next, spelling, strlen(spelling)) != 0)
    return false;
  evaluation->next += strlen(spelling);
  return true;
}

static int64_t evaluate(Evaluation *evaluation, int precedence);

static int64_t evaluate_operand(Evaluation *evaluation) {
  if (accept(evaluation, "!"))
    return !evaluate(evaluation, PRECEDENCE_UNARY);
  if (accept(evaluation, "~"))
    return ~evaluate(evaluation, PRECEDENCE_UNARY);
  if (accept(evaluation, "-"))
    return (int64_t)(0 - (uint64_t)evaluate(evaluation, PRECEDENCE_UNARY));
  if (accept(evaluation, "+"))
    return evaluate(evaluation, PRECEDENCE_UNARY);
  if (accept(evaluation, "(")) {
    int64_t value = evaluate(evaluation, 0);
    return accept(evaluation, ")") ? value : fail(evaluation, "a ')' is missing");
  }
  if (!g_ascii_isdigit(*evaluation->next))
    return fail(evaluation, "a number or macro is missing");
  char *after = NULL;
  errno = 0;
  int64_t value = g_ascii_strtoll(evaluation->next, &after, 10);
  evaluation->next = after;
  return errno ? fail(evaluation, "a number is too large") : value;
}

static int64_t divide(Evaluation *evaluation, char code, int64_t left, int64_t right) {
  if (right == 0 || (left == INT64_MIN && right == -1))
    return evaluation->unevaluated ? 0 : fail(evaluation, "a division has no result");
  return code == '/' ? left / right : left % right;
}

// Sums and products wrap around.
static int64_t apply(Evaluation *evaluation, char code, int64_t left, int64_t right) {
  // clang-format off
  switch (code) {
  case 'o': return left || right;
  case 'a': return left && right;
  case '=': return left == right;
  case '!': return left != right;
  case 'l': return left <= right;
  case 'g': return left >= right;
  case '<': return left < right;
  case '>': return left > right;
  case '|': return left | right;
  case '^': return left ^ right;
  case '&': return left & right;
  case 'L': return (int64_t)((uint64_t)left << (right & 63));
  case 'R': return left >> (right & 63);
  case '+': return (int64_t)((uint64_t)left + (uint64_t)right);
  case '-': return (int64_t)((uint64_t)left - (uint64_t)right);
  case '*': return (int64_t)((uint64_t)left * (uint64_t)right);
  default: return divide(evaluation, code, left, right);
  }
  // clang-format on
}

static int64_t evaluate_unless(Evaluation *evaluation, bool skipped, int precedence) {
  evaluation->unevaluated += skipped;
  int64_t value = evaluate(evaluation, precedence);
  evaluation->unevaluated -= skipped;
  return value;
}

static int64_t evaluate_choice(Evaluation *evaluation, bool condition) {
  int64_t then = evaluate_unless(evaluation, !condition, 0);
  if (!accept(evaluation, ":"))
    return fail(evaluation, "a ':' is missing");
  int64_t otherwise = evaluate_unless(evaluation, condition, 0);
  return condition ? then : otherwise;
}

static const ConditionOperator *accept_operator(Evaluation *evaluation, int precedence) {
  for (size_t i = 0; i < G_N_ELEMENTS(OPERATORS); i++) {
    Evaluation attempt = *evaluation;
    if (!accept(&attempt, OPERATORS[i].spelling))
      continue;
    if (OPERATORS[i].precedence <= precedence)
      return NULL;
    *evaluation = attempt;
    return &OPERATORS[i];
  }
  return NULL;
}

// Reads an expression whose operators all bind tighter than `precedence`.
static int64_t evaluate(Evaluation *evaluation, int precedence) {
  if (evaluation->nesting == LIMIT_MACRO_NESTING)
    return fail(evaluation, "it is nested too deeply");
  evaluation->nesting++;
  int64_t left = evaluate_operand(evaluation);
  for (const ConditionOperator *found; (found = accept_operator(evaluation, precedence));) {
    if (found->code == '?') {
      left = evaluate_choice(evaluation, left != 0);
    } else {
      bool skipped = (found->code == 'a' && !left) || (found->code == 'o' && left);
      int64_t right = evaluate_unless(evaluation, skipped, found->precedence);
      left = apply(evaluation, found->code, left, right);
    }
  }
  evaluation->nesting--;
  return left;
}

static Lexeme truth_value(bool value) {
  return (Lexeme){.kind = LEXEME_NUMBER, .text = value ? " 1 " : " 0 ", .length = 3};
}

// Decides `defined X` and `defined(X)`. A plain -DX is empty, yet counts as 1 here, as in C.
static bool decide_definedness(Macros *macros, Lexemes condition, GArray *result) {
  while (condition.first < condition.end) {
    Lexeme lexeme = *condition.first++;
    if (lexeme_is(&lexeme, "defined")) {
      bool bracket = lexemes_accept(&condition, "(");
      const Lexeme *name = lexemes_take(&condition);
      if (!name || name->kind != LEXEME_NAME || (bracket && !lexemes_accept(&condition, ")")))
        return false;
      lexeme = truth_value(macros_find(macros, name) != NULL);
    } else if (lexeme.kind == LEXEME_NAME) {
      const Macro *macro = macros_find(macros, &lexeme);
      if (macro && !macro->location.source && macro->body->len == 0)
        lexeme = truth_value(true);
    }
    g_array_append_val(result, lexeme);
  }
  return true;
}

static char *expand_condition(Macros *macros, Lexemes condition) {
  g_autoptr(GArray) expanded = macros_expand(macros, condition);
  FOR_EACH_VALUE (Lexeme, lexeme, expanded)
    if (lexeme->kind == LEXEME_NAME)
      *lexeme = truth_value(false);
  return lexemes_text(lexemes_of(expanded));
}

bool condition_holds(Macros *macros, Lexemes condition, Location location,
                     Diagnostics *diagnostics) {
  g_autoptr(GArray) decided = lexemes_new();
  if (!decide_definedness(macros, condition, decided)) {
    diagnostics_error(diagnostics, location, "'defined' needs the name of a macro");
    return false;
  }
  g_autofree char *text = expand_condition(macros, lexemes_of(decided));
  if (macros_exhausted(macros))
    return false;
  Evaluation evaluation = {.next = text};
  int64_t value = evaluate(&evaluation, 0);
  if (evaluation.next[strspn(evaluation.next, " ")] != '\0')
    fail(&evaluation, "an operator is missing or unknown");
  if (evaluation.problem)
    diagnostics_error(diagnostics, location, "cannot evaluate this condition: %s",
                      evaluation.problem);
  return !evaluation.problem && value != 0;
}
