// Tells a figure what the predicates of the fused encoding mean.
#include "prove/fused.h"

typedef struct Explanation {
  const Lowering *lowering;
  const Vocabulary *vocabulary;
  GArray *meanings;
} Explanation;

// A predicate that this claim's vocabulary lacks is passed over.
static void add(const Explanation *explanation, const char *predicate, PredicateMeaning meaning) {
  meaning.predicate = vocabulary_find(explanation->vocabulary, predicate);
  if (meaning.predicate != NO_PREDICATE)
    g_array_append_val(explanation->meanings, meaning);
}

static void explain_pointer(const Explanation *explanation, const Slot *slot) {
  const PredicateRole role = slot->kind == SLOT_ROOT ? ROLE_ROOT : ROLE_LOCAL;
  if (slot->name)
    add(explanation, slot->predicate,
        (PredicateMeaning){.role = role, .side = slot->side, .name = slot->name});
  add(explanation, script_text(explanation->lowering->script, "r[%s]", slot->predicate),
      (PredicateMeaning){
          .role = ROLE_REACH, .side = slot->side, .name = slot->name ? slot->name : "temporary"});
}

static void explain_column(const Explanation *explanation, const Column *column) {
  const Lowering *lowering = explanation->lowering;
  PredicateMeaning meaning = {.role = is_link(column) ? ROLE_LINK : ROLE_FLAG,
                              .side = column->side,
                              .name = column->name,
                              .backbone = plan_tracks(lowering->plan, column)};
  add(explanation, column->predicate, meaning);
  g_autofree const char **pins = fused_pins(lowering, column->side);
  for (size_t i = 0; pins[i]; i++) {
    meaning.role = ROLE_PIN_LINK;
    meaning.target = vocabulary_find(explanation->vocabulary, pins[i]);
    add(explanation, script_text(lowering->script, "via[%s,%s]", column->predicate, pins[i]),
        meaning);
  }
}

static void explain_argument(const Explanation *explanation, const char *argument,
                             const char *name) {
  Script *script = explanation->lowering->script;
  const Model *model = explanation->lowering->model;
  static const char *const relations[][2] = {{"eq", "="}, {"lt", "<"}, {"gt", ">"}};
  add(explanation, argument, (PredicateMeaning){.role = ROLE_VALUE, .name = name});
  for (size_t data_class = 0; data_class < model->data_classes; data_class++)
    for (size_t i = 0; i < G_N_ELEMENTS(relations); i++)
      add(explanation, script_text(script, "%s[k%zu,%s]", relations[i][0], data_class, argument),
          (PredicateMeaning){.role = ROLE_BRAND,
                             .name = script_text(script, "%s %s", relations[i][1], name)});
  FOR_EACH (const Column, column, model->columns)
    add(explanation, script_text(script, "holds[%s,%s]", column->predicate, argument),
        (PredicateMeaning){.role = ROLE_HOLDS, .side = column->side, .name = name});
}

static void explain_arguments(const Explanation *explanation, const CallCase *scenario) {
  FOR_EACH (const Slot, slot, scenario->routine[SIDE_SUB]->parameters)
    if (slot->sort == SORT_DATA)
      explain_argument(explanation, slot->predicate, scenario_argument_name(scenario, slot));
}

void fused_explain(const Lowering *lowering, const Vocabulary *vocabulary,
                   const ProgramPoint *place, GArray *meanings) {
  const Explanation explanation = {lowering, vocabulary, meanings};
  Script *script = lowering->script;
  FOR_EACH (const Slot, slot, lowering->model->slots)
    if (slot->kind == SLOT_ROOT && slot->sort == SORT_NODE)
      explain_pointer(&explanation, slot);
  FOR_EACH (const Column, column, lowering->model->columns)
    if (column->field)
      explain_column(&explanation, column);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    add(&explanation, script_text(script, "freed[%s]", side_letter(side)),
        (PredicateMeaning){.role = ROLE_FREED, .side = side, .name = "freed"});
    g_autofree const char **pins = fused_pins(lowering, side);
    for (size_t i = 0; pins[i]; i++)
      add(&explanation, script_text(script, "r[%s]", pins[i]),
          (PredicateMeaning){.role = ROLE_REACH, .side = side, .name = "ring"});
    if (place->at[side])
      FOR_EACH (const Slot, slot, place->at[side]->live)
        if (slot->sort == SORT_NODE)
          explain_pointer(&explanation, slot);
  }
  if (place->scenario)
    explain_arguments(&explanation, place->scenario);
  FOR_EACH_VALUE (const ClaimFormula, brand, lowering->model->problem->claim->brands)
    add(&explanation, fused_brand_name(lowering, brand),
        (PredicateMeaning){.role = ROLE_BRAND, .name = brand->name});
}
