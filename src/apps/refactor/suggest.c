// Looks for assumptions that repair a wrong rule.
//
// It assumes every condition of a few usual forms, as far as they are consistent. If the rule then
// holds, it drops them one by one, the most drastic first, keeping those that the proof needs.
// Drastic conditions can make any rule true, so it first tries without them.
#include "apps/refactor/attempt.h"
#include "apps/refactor/decide.h"
#include "base/each.h"

#include <string.h>

// Conditions on two elements make each use of one a use of the other too, which is costly.
enum { MAX_CANDIDATES = 1000, MAX_PAIRED_ELEMENTS = 6, ALIGNMENTS_TRIED = 2 };
enum { ABRUPT_ENDINGS = FUNCTION_CONTINUES - FUNCTION_NORMAL };

typedef struct RuleRepair {
  Rule rule; // the user's, with the candidates after its assumptions
  size_t given;
  size_t first_gentle; // the candidates before it are drastic
  Tree *tree;          // owns the candidates
} RuleRepair;

static Expr *name(const RuleRepair *repair, const char *text) {
  return tree_expr(repair->tree, (Expr){.kind = EXPR_NAME, .name = text});
}

// `second` may be NULL.
static Expr *call(const RuleRepair *repair, const char *function, Expr *first, Expr *second) {
  GPtrArray *arguments = tree_list(repair->tree, first);
  if (second)
    g_ptr_array_add(arguments, second);
  return tree_expr(repair->tree,
                   (Expr){.kind = EXPR_CALL, .name = function, .arguments = arguments});
}

static Expr *of_element(const RuleRepair *repair, const char *function, size_t element) {
  return call(repair, function, name(repair, rule_element(&repair->rule, element)->name), NULL);
}

static void propose(RuleRepair *repair, const Expr *expr, uint64_t elements) {
  Assumption assumption = {.expr = expr, .elements = elements};
  if (repair->rule.assumptions->len < repair->given + MAX_CANDIDATES)
    g_array_append_val(repair->rule.assumptions, assumption);
}

static bool is_statement(const Rule *rule, size_t element) {
  return rule_element(rule, element)->type == TYPE_VOID;
}

static void propose_never(RuleRepair *repair, RuleFunction function, size_t element) {
  if (function != FUNCTION_THROWS && !is_statement(&repair->rule, element))
    return;
  Expr never = {.kind = EXPR_NOT, .left = of_element(repair, function_name(function), element)};
  propose(repair, tree_expr(repair->tree, never), rule_bit(element));
}

static void propose_endings(RuleRepair *repair, bool of_pairs) {
  const Rule *rule = &repair->rule;
  for (size_t a = 0; a < rule->elements->len; a++)
    for (RuleFunction function = FUNCTION_RETURNS; function <= FUNCTION_CONTINUES; function++)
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

// How much it takes from a rule to keep two sets or variables apart.
typedef enum Restrictiveness {
  RESTRICTION_MILD,
  RESTRICTION_UNOBSERVED, // a variable's final value no longer counts
  RESTRICTION_DRASTIC,    // the same of a whole set, or one element mentions both sets
} Restrictiveness;

// Variables come before sets, and a < b.
static Restrictiveness restrictiveness_of(const Rule *rule, size_t a, size_t b) {
  Region both = rule_bit(a) | rule_bit(b);
  if (a < rule->variables->len)
    return rule->observed & both ? RESTRICTION_UNOBSERVED : RESTRICTION_MILD;
  FOR_EACH_VALUE (const Element, element, rule->elements)
    if (((element->assigns | element->reads) & both) == both)
      return RESTRICTION_DRASTIC;
  return rule->observed & both ? RESTRICTION_DRASTIC : RESTRICTION_MILD;
}

// Two sets that are only read never conflict. A variable may be assigned by the rule's own code.
static void propose_disjointness(RuleRepair *repair, Restrictiveness restrictiveness) {
  const Rule *rule = &repair->rule;
  size_t variables = rule->variables->len, count = variables + rule->sets->len;
  Region written = rule_bit(variables) - 1;
  FOR_EACH_VALUE (const Element, element, rule->elements)
    written |= element->assigns;
  for (size_t a = 0; a < count; a++) {
    for (size_t b = MAX(a + 1, variables); b < count; b++) {
      if (!(written & (rule_bit(a) | rule_bit(b))) ||
          restrictiveness_of(rule, a, b) != restrictiveness)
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
static void propose_all(RuleRepair *repair) {
  const Rule *rule = &repair->rule;
  propose_disjointness(repair, RESTRICTION_DRASTIC);
  repair->first_gentle = rule->assumptions->len;
  propose_disjointness(repair, RESTRICTION_UNOBSERVED);
  propose_endings(repair, rule->loops->len == 0 && rule->elements->len <= MAX_PAIRED_ELEMENTS);
  propose_disjointness(repair, RESTRICTION_MILD);
  if (rule->loops->len > 0 && !rule_assumes_termination(rule))
    propose(repair, NULL, 0);
}

// Switches on the given assumptions, and each candidate from `first` on that agrees with those
// before it.
static void assume_consistent(const RuleRepair *repair, Attempt *checker, size_t first,
                              bool backward, bool *assumed) {
  size_t count = repair->rule.assumptions->len;
  for (size_t i = 0; i < count; i++)
    assumed[i] = i < repair->given;
  for (size_t step = 0; step < count - first; step++) {
    size_t i = backward ? count - 1 - step : first + step;
    assumed[i] = true;
    assumed[i] = !attempt_is_contradictory(checker, assumed);
  }
}

// Whether the four candidates from `index` on rule out each abrupt ending of one statement.
static bool say_normal(const RuleRepair *repair, const bool *assumed, size_t index) {
  const Rule *rule = &repair->rule;
  for (size_t i = index; i < index + ABRUPT_ENDINGS; i++) {
    const Assumption *next =
        i < rule->assumptions->len && assumed[i] ? rule_assumption(rule, i) : NULL;
    if (!next || !next->expr || next->expr->kind != EXPR_NOT ||
        next->elements != rule_assumption(rule, index)->elements)
      return false;
  }
  return true;
}

static GPtrArray *chosen_texts(const RuleRepair *repair, const bool *assumed) {
  GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
  for (size_t i = repair->given; i < repair->rule.assumptions->len; i++) {
    const Assumption *assumption = rule_assumption(&repair->rule, i);
    if (say_normal(repair, assumed, i)) {
      const Expr *statement = assumption->expr->left->arguments->pdata[0];
      g_ptr_array_add(texts, g_strdup_printf("normal(%s)", statement->name));
      i += ABRUPT_ENDINGS - 1;
    } else if (assumed[i]) {
      g_ptr_array_add(texts, assumption_text(assumption));
    }
  }
  return texts;
}

static bool can_be_met(const Z3 *z3, const RuleRepair *repair, const bool *assumed,
                       Budget *budget) {
  g_autoptr(GArray) kept = g_array_new(false, false, sizeof(Assumption));
  for (size_t i = 0; i < repair->rule.assumptions->len; i++)
    if (assumed[i])
      g_array_append_vals(kept, rule_assumption(&repair->rule, i), 1);
  Rule repaired = repair->rule;
  repaired.assumptions = kept;
  g_autoptr(Instance) example = rule_find_example(z3, &repaired, budget);
  return example != NULL;
}

// The text of those of the offered candidates that a proof needs; or NULL.
static GPtrArray *try_offer(const Z3 *z3, const RuleRepair *repair, const bool *offer,
                            Budget *budget) {
  const Rule *rule = &repair->rule;
  size_t end = attempt_is_cheap(rule) ? SIZE_MAX : ALIGNMENTS_TRIED;
  g_autofree bool *assumed = g_new(bool, rule->assumptions->len);
  Alignment alignment;
  for (size_t i = 0; i < end && attempt_alignment(rule, i, &alignment); i++) {
    g_autoptr(Attempt) attempt = attempt_new(z3, rule, alignment, budget);
    if (attempt_prove(attempt, offer) != PROGRESS_PROVED)
      continue;
    memcpy(assumed, offer, rule->assumptions->len * sizeof(bool));
    attempt_minimise(attempt, assumed, repair->given);
    if (can_be_met(z3, repair, assumed, budget))
      return chosen_texts(repair, assumed);
  }
  return NULL;
}

GPtrArray *rule_suggest(const Z3 *z3, const Rule *rule, Budget *budget) {
  g_autoptr(Tree) tree = tree_new();
  g_autoptr(GArray) assumptions = g_array_copy(rule->assumptions);
  RuleRepair repair = {.rule = *rule, .given = rule->assumptions->len, .tree = tree};
  repair.rule.assumptions = assumptions;
  propose_all(&repair);
  if (assumptions->len == repair.given)
    return NULL;

  // Where candidates exclude each other, the order in which they are added decides.
  g_autoptr(Attempt) checker = attempt_new_for_contradictions(z3, &repair.rule, budget);
  g_autofree bool *offer = g_new(bool, assumptions->len);
  g_autofree bool *previous = g_new(bool, assumptions->len);
  size_t size = assumptions->len * sizeof(bool);
  GPtrArray *texts = NULL;
  for (size_t i = 0; i < 4 && !texts; i++) {
    assume_consistent(&repair, checker, i < 2 ? repair.first_gentle : repair.given, i % 2 == 0,
                      offer);
    if (i == 0 || memcmp(offer, previous, size) != 0)
      texts = try_offer(z3, &repair, offer, budget);
    memcpy(previous, offer, size);
  }
  return texts;
}
