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

static void explain_pointer(const Explanation *explanation, const ProgramVariable *variable) {
  const PredicateRole role = variable->kind == VARIABLE_ROOT ? ROLE_ROOT : ROLE_LOCAL;
  if (variable->name)
    add(explanation, variable->predicate,
        (PredicateMeaning){.role = role, .side = variable->side, .name = variable->name});
  add(explanation, script_text(explanation->lowering->script, "r[%s]", variable->predicate),
      (PredicateMeaning){.role = ROLE_REACH,
                         .side = variable->side,
                         .name = variable->name ? variable->name : "temporary"});
}

static void explain_field(const Explanation *explanation, const HeapField *field) {
  const Lowering *lowering = explanation->lowering;
  PredicateMeaning meaning = {.role = is_link(field) ? ROLE_LINK : ROLE_FLAG,
                              .side = field->side,
                              .name = field->name,
                              .backbone = plan_tracks(lowering->plan, field)};
  add(explanation, field->predicate, meaning);
  g_autofree const char **pins = fused_pins(lowering, field->side);
  for (size_t i = 0; pins[i]; i++) {
    meaning.role = ROLE_PIN_LINK;
    meaning.target = vocabulary_find(explanation->vocabulary, pins[i]);
    add(explanation, script_text(lowering->script, "via[%s,%s]", field->predicate, pins[i]),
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
  FOR_EACH (const HeapField, field, model->fields)
    add(explanation, script_text(script, "holds[%s,%s]", field->predicate, argument),
        (PredicateMeaning){.role = ROLE_HOLDS, .side = field->side, .name = name});
}

static void explain_arguments(const Explanation *explanation, const CallCase *call_case) {
  FOR_EACH (const ProgramVariable, variable, call_case->routine[SIDE_SUB]->parameters)
    if (variable->sort == SORT_DATA)
      explain_argument(explanation, variable->predicate,
                       call_case_argument_name(call_case, variable));
}

void fused_explain(const Lowering *lowering, const Vocabulary *vocabulary,
                   const ProgramPoint *place, GArray *meanings) {
  const Explanation explanation = {lowering, vocabulary, meanings};
  Script *script = lowering->script;
  FOR_EACH (const ProgramVariable, variable, lowering->model->variables)
    if (variable->kind == VARIABLE_ROOT && variable->sort == SORT_NODE)
      explain_pointer(&explanation, variable);
  FOR_EACH (const HeapField, field, lowering->model->fields)
    if (field->declared)
      explain_field(&explanation, field);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    add(&explanation, script_text(script, "freed[%s]", side_letter(side)),
        (PredicateMeaning){.role = ROLE_FREED, .side = side, .name = "freed"});
    g_autofree const char **pins = fused_pins(lowering, side);
    for (size_t i = 0; pins[i]; i++)
      add(&explanation, script_text(script, "r[%s]", pins[i]),
          (PredicateMeaning){.role = ROLE_REACH, .side = side, .name = "ring"});
    if (place->at[side])
      FOR_EACH (const ProgramVariable, variable,
                routine_facts(place->routine[side], place->at[side])->live)
        if (variable->sort == SORT_NODE)
          explain_pointer(&explanation, variable);
  }
  if (place->call_case)
    explain_arguments(&explanation, place->call_case);
  FOR_EACH_VALUE (const ClaimFormula, brand, lowering->model->problem->claim->brands)
    add(&explanation, fused_brand_name(lowering, brand),
        (PredicateMeaning){.role = ROLE_BRAND, .name = brand->name});
}
