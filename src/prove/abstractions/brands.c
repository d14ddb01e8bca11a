#include "prove/abstractions/brands.h"

#include "prove/fused/formula.h"

const char *brand_predicate(const Lowering *lowering, const ClaimFormula *brand) {
  g_autofree char *name =
      g_strcanon(g_strdup(brand->name), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
  return script_text(lowering->script, "brand_%s", name);
}

void brands_declare(Lowering *lowering) {
  script_set(lowering->script, "Brand", NULL);
  FOR_EACH_VALUE (const ClaimFormula, brand, lowering->model->problem->claim->brands)
    script_set(lowering->script, "Brand", brand_predicate(lowering, brand));
}

void brands_define(Lowering *lowering) {
  Script *script = lowering->script;
  FOR_EACH_VALUE (const ClaimFormula, brand, lowering->model->problem->claim->brands) {
    const Formula *definition = formula_on_all_nodes(lowering, brand->formula);
    const char *v =
        brand->formula->free_count ? formula_variable(script, brand->formula->free[0]) : "v";
    const Formula *atom = FORMULA(script, "$1($2)", brand_predicate(lowering, brand), v);
    script_rule(script, FORMULA(script, "@1 & $2 == $2", definition, v), atom);
    script_rule(script, FORMULA(script, "!@1 & $2 == $2", definition, v), script_not(script, atom));
  }
}

static bool may_change(const Action *action, const Formula *definition) {
  FOR_EACH (const Update, update, action->updates)
    if (formula_mentions(definition, update->predicate))
      return true;
  return action->new_formula || action->retain_formula;
}

const Action *brands_find_careless_action(const Lowering *lowering, const Analysis *analysis) {
  FOR_EACH_VALUE (const ClaimFormula, brand, lowering->model->problem->claim->brands) {
    const size_t predicate =
        vocabulary_find(analysis->vocabulary, brand_predicate(lowering, brand));
    FOR_EACH (const Constraint, rule, analysis->constraints)
      if (rule->head->kind == FORMULA_ATOM && rule->head->predicate == predicate)
        FOR_EACH (const Action, action, analysis->actions)
          if (may_change(action, rule->body) && !action_find_update(action, predicate))
            return action;
  }
  return NULL;
}

// Focus takes only existential conjunctions of atoms.
static bool can_focus(const Formula *formula) {
  if (formula->kind == FORMULA_EXISTS || formula->kind == FORMULA_AND ||
      formula->kind == FORMULA_OR)
    return can_focus(formula->operands[0]) &&
           can_focus(formula->operands[formula->operand_count - 1]);
  return formula->kind == FORMULA_ATOM;
}

Point brands_focus(Lowering *lowering, Point from) {
  Script *script = lowering->script;
  FOR_EACH_VALUE (const ClaimFormula, brand, lowering->model->problem->claim->brands)
    if (!lowering->plan->features.lazy_brands && can_focus(brand->formula))
      from = ACTION(script, from, "find the branded nodes", "%f { @1 }",
                    formula_on_all_nodes(lowering, brand->formula));
  return from;
}

static void explain(const Legend *legend) {
  FOR_EACH_VALUE (const ClaimFormula, brand, legend->lowering->model->problem->claim->brands)
    legend_add(legend, brand_predicate(legend->lowering, brand),
               (PredicateMeaning){.role = ROLE_BRAND, .name = brand->name});
}

static Point at_exit(Lowering *lowering, Point from, ExitStage stage,
                     G_GNUC_UNUSED size_t holders) {
  return stage == EXIT_CHECKING ? brands_focus(lowering, from) : from;
}

// Less focus makes fewer structures, and cures no alarm.
static void suggest(const Setback *setback, GArray *features) {
  Features lazy = setback->plan->features;
  lazy.lazy_brands = true;
  if (setback->alarm == ALARM_NONE && setback->model->problem->claim->brands->len)
    g_array_append_val(features, lazy);
}

const Abstraction brands_abstraction = {
    .declare = brands_declare, .explain = explain, .at_exit = at_exit, .suggest = suggest};
