#include "prove/abstractions/brands.h"

#include "prove/fused/formula.h"

const char *brand_predicate(const Lowering *lowering, const ClaimFormula *brand) {
  g_autofree char *name =
      g_strcanon(g_strdup(brand->name), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
  return script_text(lowering->script, BRAND_PREFIX "%s", name);
}

// A brand is an instrumentation predicate. The rules are its definition; each action that might
// change it sets it to 1/2, and proof.c checks that none has been left out.
void brands_declare(Lowering *lowering) {
  Script *script = lowering->script;
  script_set(script, "Brand", NULL);
  FOR_EACH_VALUE (const ClaimFormula, brand, lowering->model->problem->claim->brands) {
    const char *definition = formula_on_all_nodes(lowering, brand->formula);
    const char *v =
        brand->formula->free_count ? formula_variable(script, brand->formula->free[0]) : "v";
    const char *name = brand_predicate(lowering, brand);
    script_set(script, "Brand", name);
    script_declare(script, "%%r %s & %s == %s ==> %s(%s)\n%%r !%s & %s == %s ==> !%s(%s)",
                   definition, v, v, name, v, definition, v, v, name, v);
  }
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
      from = script_action(
          script, from, "find the branded nodes",
          script_text(script, "%%f { %s }", formula_on_all_nodes(lowering, brand->formula)));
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
