// Looks for assumptions that repair a wrong rule.
//
// It assumes every condition of a few usual forms, as far as they are consistent. If the rule then
// holds, it drops them one by one, the most drastic first, keeping those that the proof needs.
#include "symbolic/rules/attempt.h"
#include "symbolic/rules/decide.h"

// Conditions on two elements make each use of one a use of the other too, which is costly.
enum { MAX_CANDIDATES = 1000, MAX_PAIRED_ELEMENTS = 6, ALIGNMENTS_TRIED = 2 };

typedef struct Repair {
  Rule rule; // the user's, with the candidates after its assumptions
  size_t given;
  Tree *tree; // owns the candidates
} Repair;

static Expr *name(const Repair *repair, const char *text) {
  return tree_expr(repair->tree, (Expr){.kind = EXPR_NAME, .name = text});
}

// `second` may be NULL.
static Expr *call(const Repair *repair, const char *function, Expr *first, Expr *second) {
  GPtrArray *arguments = tree_list(repair->tree, first);
  if (second)
    g_ptr_array_add(arguments, second);
  return tree_expr(repair->tree,
                   (Expr){.kind = EXPR_CALL, .name = function, .arguments = arguments});
}

static Expr *of_element(const Repair *repair, const char *function, size_t element) {
  return call(repair, function, name(repair, rule_element(&repair->rule, element)->name), NULL);
}

static void propose(Repair *repair, const Expr *expr, uint64_t elements) {
  Assumption assumption = {.expr = expr, .elements = elements};
  if (repair->rule.assumptions->len < repair->given + MAX_CANDIDATES)
    g_array_append_val(repair->rule.assumptions, assumption);
}

static bool is_statement(const Rule *rule, size_t element) {
  return rule_element(rule, element)->type == TYPE_VOID;
}

static void propose_never(Repair *repair, Function function, size_t element) {
  if (function != FUNCTION_THROWS && !is_statement(&repair->rule, element))
    return;
  Expr never = {.kind = EXPR_NOT, .left = of_element(repair, function_name(function), element)};
  propose(repair, tree_expr(repair->tree, never), rule_bit(element));
}

static void propose_endings(Repair *repair, bool of_pairs) {
  const Rule *rule = &repair->rule;
  for (size_t a = 0; a < rule->elements->len; a++)
    for (Function function = FUNCTION_RETURNS; function <= FUNCTION_CONTINUES; function++)
      propose_never(repair, function, a);
  for (size_t a = 0; of_pairs && a < rule->elements->len; a++) {
    for (size_t b = 0; b < rule->elements->len; b++) {
      Expr *abrupt = of_element(repair, "abrupt", a);
      if (a < b)
        propose(repair, call(repair, "exclusive", abrupt, of_element(repair, "abrupt", b)),
                rule_bit(a) | rule_bit(b));
      if (a != b && rule_element(rule, b)->assigns && rule->observed != REGION_EVERYTHING) {
        Expr *unseen =
            call(repair, "disjoint", of_element(repair, "assigns", b), name(repair, "observed"));
        propose(repair, call(repair, "implies", abrupt, unseen), rule_bit(a));
      }
    }
  }
}

// Whether one element mentions both, as in its frame and its own footprint.
static bool belong_together(const Rule *rule, size_t a, size_t b) {
  Region both = rule_bit(a) | rule_bit(b);
  for (size_t i = 0; i < rule->elements->len; i++)
    if (((rule_element(rule, i)->assigns | rule_element(rule, i)->reads) & both) == both)
      return true;
  return (rule->observed & both) != 0;
}

// Two sets that are only read never conflict. A variable may be assigned by the rule's own code.
static void propose_disjointness(Repair *repair, bool drastic) {
  const Rule *rule = &repair->rule;
  size_t variables = rule->variables->len, count = variables + rule->sets->len;
  Region written = rule_bit(variables) - 1;
  for (size_t i = 0; i < rule->elements->len; i++)
    written |= rule_element(rule, i)->assigns;
  for (size_t a = 0; a < count; a++) {
    for (size_t b = MAX(a + 1, variables); b < count; b++) {
      if (!(written & (rule_bit(a) | rule_bit(b))) || belong_together(rule, a, b) != drastic)
        continue;
      bool swap = !(written & rule_bit(a));
      propose(repair,
              call(repair, "disjoint", name(repair, rule_location_name(rule, swap ? b : a)),
                   name(repair, rule_location_name(rule, swap ? a : b))),
              0);
    }
  }
}

// From the most drastic to the mildest.
static void propose_all(Repair *repair) {
  const Rule *rule = &repair->rule;
  propose_disjointness(repair, true);
  propose_endings(repair, rule->loops->len == 0 && rule->elements->len <= MAX_PAIRED_ELEMENTS);
  propose_disjointness(repair, false);
  if (rule->loops->len > 0 && !rule_assumes_termination(rule))
    propose(repair, NULL, 0);
}

// Switches on the given assumptions, and each candidate that agrees with those before it.
static void assume_consistent(const Repair *repair, Attempt *checker, bool backward,
                              bool *assumed) {
  size_t count = repair->rule.assumptions->len;
  for (size_t i = 0; i < count; i++)
    assumed[i] = i < repair->given;
  for (size_t step = 0; step < count - repair->given; step++) {
    size_t i = backward ? count - 1 - step : repair->given + step;
    assumed[i] = true;
    assumed[i] = !attempt_is_contradictory(checker, assumed);
  }
}

// The text of the chosen candidates, or NULL unless an instance shows that they can be met.
static GPtrArray *confirm(const Z3 *z3, const Repair *repair, const bool *assumed, Budget *budget) {
  g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GArray) kept = g_array_new(false, false, sizeof(Assumption));
  for (size_t i = 0; i < repair->rule.assumptions->len; i++) {
    const Assumption *assumption = rule_assumption(&repair->rule, i);
    if (assumed[i])
      g_array_append_vals(kept, assumption, 1);
    if (assumed[i] && i >= repair->given)
      g_ptr_array_add(texts, assumption_text(assumption));
  }
  Rule repaired = repair->rule;
  repaired.assumptions = kept;
  g_autoptr(Instance) example = rule_find_example(z3, &repaired, budget);
  return example ? g_steal_pointer(&texts) : NULL;
}

GPtrArray *rule_suggest(const Z3 *z3, const Rule *rule, Budget *budget) {
  g_autoptr(Tree) tree = tree_new();
  g_autoptr(GArray) assumptions = g_array_copy(rule->assumptions);
  Repair repair = {*rule, rule->assumptions->len, tree};
  repair.rule.assumptions = assumptions;
  propose_all(&repair);

  g_autoptr(Attempt) checker = attempt_new_for_contradictions(z3, &repair.rule, budget);
  g_autofree bool *assumed = g_new(bool, assumptions->len);
  Alignment alignment;
  for (size_t i = 0; i < 2 * ALIGNMENTS_TRIED && attempt_alignment(rule, i / 2, &alignment); i++) {
    assume_consistent(&repair, checker, i % 2 == 0, assumed);
    g_autoptr(Attempt) attempt = attempt_new(z3, &repair.rule, alignment, budget);
    if (attempt_prove(attempt, assumed) != PROGRESS_PROVED)
      continue;
    attempt_minimise(attempt, assumed, repair.given);
    GPtrArray *texts = confirm(z3, &repair, assumed, budget);
    if (texts)
      return texts;
  }
  return NULL;
}
