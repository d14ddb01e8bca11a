// Writes the sets that the two-heap library ranges over, and tells a figure what its predicates
// mean.
#include "prove/two_heap/two_heap.h"

#include "prove/abstractions/brands.h"

// A method with more stores than this shares their brands, which costs precision only.
enum { MAX_SITES = 4 };

bool two_heap_has(const Features *features) {
  return features_equal(
      features, &(Features){.defer_gc = features->defer_gc, .lazy_brands = features->lazy_brands});
}

const char *two_heap_link(const Lowering *lowering, const HeapField *field) {
  return plan_tracks(lowering->plan, field) ? "n" : field->predicate;
}

const HeapField *two_heap_data_field(const Lowering *lowering, Side side) {
  const HeapField *first = NULL;
  FOR_EACH (const HeapField, field, lowering->model->fields) {
    if (field->side != side || field->sort != SORT_DATA || !field->declared)
      continue;
    if (model_data_partner(lowering->model, field))
      return field;
    first = first ? first : field;
  }
  return first;
}

// How many stores that place brands come before the statement at `end`.
static size_t count_sites(const Lowering *lowering, const Routine *routine, size_t end) {
  size_t count = 0;
  FOR_EACH_STATEMENT (const Statement, at, routine->function)
    count += routine_index(routine, at) < end && at->kind == STATEMENT_STORE &&
             (statement_stores_data(routine, at) ||
              plan_tracks(lowering->plan, routine_field(routine, at)));
  return count;
}

static const char *site_name(const Lowering *lowering, Side side, size_t number) {
  return script_text(lowering->script, "site_%s%zu", side_letter(side), number % MAX_SITES + 1);
}

const char *two_heap_site(const Lowering *lowering, const Routine *routine,
                          const Statement *store) {
  return site_name(lowering, routine->side,
                   count_sites(lowering, routine, routine_index(routine, store)));
}

bool two_heap_paired_roots(const Lowering *lowering, const RootPair *pair,
                           ProgramVariable *roots[SIDE_COUNT]) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    size_t used = 0;
    roots[side] = model_path_root(lowering->model, side, HOLDER_RECEIVER, &pair->path[side], &used);
    if (!roots[side] || used != pair->path[side].length)
      return false;
  }
  return roots[SIDE_SUPER]->sort == roots[SIDE_SUB]->sort && roots[SIDE_SUB]->sort != SORT_COUNT;
}

// ---- The sets

static void write_sites(const Lowering *lowering) {
  script_set(lowering->script, "Site", NULL);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    size_t most = 0;
    FOR_EACH (const Routine, routine, lowering->model->routines)
      if (routine->side == side)
        most = MAX(most, count_sites(lowering, routine, SIZE_MAX));
    for (size_t number = 0; number < MIN(most, (size_t)MAX_SITES); number++)
      script_set(lowering->script, "Site", site_name(lowering, side, number));
  }
}

static bool allocates_many(const Model *model) {
  FOR_EACH (const Routine, routine, model->routines) {
    size_t count = 0;
    FOR_EACH_STATEMENT (const Statement, at, routine->function)
      count += statement_allocates(routine, at);
    if (count > 2)
      return true;
  }
  return false;
}

void two_heap_declare(Lowering *lowering) {
  Script *script = lowering->script;
  const Model *model = lowering->model;
  declare_variables(lowering, "Root", SORT_NODE, ROOTS, NULL);
  declare_variables(lowering, "Local", SORT_NODE, LOCALS, NULL);
  declare_variables(lowering, "Argument", SORT_DATA, ARGUMENTS, NULL);
  declare_variables(lowering, "Data", SORT_DATA, LOCALS | ROOTS, NULL);
  declare_variables(lowering, "Flag", SORT_FLAG, ALL_VARIABLES, NULL);
  if (model->problem->interface->passes_objects)
    script_set(script, "Flag", "paired"); // the client reads it
  write_sites(lowering);

  script_set(script, "Back", NULL);
  FOR_EACH (const HeapField, field, model->fields)
    if (is_link(field) && !plan_tracks(lowering->plan, field))
      script_set(script, "Back", field->predicate);

  if (model_has(model, statement_compares_order))
    script_define(script, "ORDERED_DATA");
  if (allocates_many(model))
    script_define(script, "LONG_QUEUE");
  script_define(script, "FAULTS_BLOCK");
  script_include(script, LIBRARY_BOTH, "two_heap", NULL);
  brands_declare(lowering);
}

// In the formula of a %brand an individual is a pair, so a root also stands for its partner.
const Formula *two_heap_claim_atom(const Lowering *lowering, const Atom *atom, const char *v,
                                   const char *w) {
  Script *script = lowering->script;
  if (!field_node(atom->field)) {
    FOR_EACH (const ProgramVariable, root, lowering->model->variables) {
      const bool named = root->kind == VARIABLE_ROOT && root->field == atom->field &&
                         root->side == atom->side &&
                         root->object == claim_client_object(lowering->model->lowered->claim,
                                                             atom->side, root->object->holder);
      if (named && root->sort == SORT_NODE)
        return FORMULA(script, "$1($2) | twin[$1]($2)", root->predicate, v);
      if (named && root->sort == SORT_FLAG)
        return FORMULA(script, "$1()", root->predicate);
    }
    return script_constant(script, KLEENE_HALF);
  }
  const HeapField *field = model_heap_field(lowering->model, atom->side, atom->field);
  if (atom->kind == ATOM_FIELD && is_link(field))
    return FORMULA(script, "$1($2, $3)", two_heap_link(lowering, field), v, w);
  if (atom->kind == ATOM_FIELD || field != two_heap_data_field(lowering, atom->side) ||
      (atom->kind == ATOM_LESS_EQUAL && !model_has(lowering->model, statement_compares_order)))
    return script_constant(script, KLEENE_HALF);
  return FORMULA(script, "$1($2, $3)", atom->kind == ATOM_EQUAL ? "eq" : "le", v, w);
}

// ---- What the predicates mean

typedef struct Glossary {
  const Lowering *lowering;
  const Vocabulary *vocabulary;
  GArray *meanings;
} Glossary;

static void define(const Glossary *glossary, const char *predicate, PredicateRole role, Side side,
                   const char *name) {
  const PredicateMeaning meaning = {.predicate = vocabulary_find(glossary->vocabulary, predicate),
                                    .role = role,
                                    .side = side,
                                    .name = name,
                                    .backbone = g_str_equal(predicate, "n")};
  if (meaning.predicate != NO_PREDICATE)
    g_array_append_val(glossary->meanings, meaning);
}

static void define_variable(const Glossary *glossary, const ProgramVariable *variable) {
  if (variable->sort == SORT_DATA && variable->predicate)
    define(glossary, variable->predicate, ROLE_VALUE, variable->side,
           variable->name ? variable->name : "value");
  else if (variable->sort == SORT_NODE && variable->name)
    define(glossary, variable->predicate, variable->kind == VARIABLE_ROOT ? ROLE_ROOT : ROLE_LOCAL,
           variable->side, variable->name);
}

static void define_brands(const Glossary *glossary, const CallCase *call_case) {
  static const char *const roles[][2] = {
      {"source", "written"}, {"old", "old target"}, {"new", "new target"}};
  const Lowering *lowering = glossary->lowering;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    for (size_t site = 0; site < MAX_SITES; site++)
      for (size_t i = 0; i < G_N_ELEMENTS(roles); i++)
        define(glossary,
               script_text(lowering->script, "brand[%s,%s]", roles[i][0],
                           site_name(lowering, side, site)),
               ROLE_BRAND, side, roles[i][1]);
  FOR_EACH (const ProgramVariable, variable, lowering->model->variables)
    if (variable->kind == VARIABLE_ARGUMENT)
      define(glossary, script_text(lowering->script, "matches[%s]", variable->predicate),
             ROLE_BRAND, SIDE_SUPER,
             script_text(lowering->script, "= %s", call_case_argument_name(call_case, variable)));
  FOR_EACH_VALUE (const ClaimFormula, brand, lowering->model->problem->claim->brands)
    define(glossary, brand_predicate(lowering, brand), ROLE_BRAND, SIDE_SUPER, brand->name);
}

void two_heap_explain(const Lowering *lowering, const Vocabulary *vocabulary,
                      const ProgramPoint *place, GArray *meanings) {
  const Glossary glossary = {lowering, vocabulary, meanings};
  FOR_EACH (const ProgramVariable, variable, lowering->model->variables)
    if (variable->kind != VARIABLE_LOCAL || variable->sort == SORT_DATA)
      define_variable(&glossary, variable);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    define(&glossary, side == SIDE_SUPER ? "on[a]" : "on[b]", ROLE_ON_SIDE, side, "node");
    define(&glossary, "freed", ROLE_FREED, side, "freed");
    if (place->at[side])
      FOR_EACH (const ProgramVariable, variable,
                routine_facts(place->routine[side], place->at[side])->live)
        if (variable->sort == SORT_NODE)
          define_variable(&glossary, variable);
  }
  FOR_EACH (const HeapField, field, lowering->model->fields)
    if (field->declared && is_link(field))
      define(&glossary, two_heap_link(lowering, field), ROLE_LINK, field->side, field->name);
  define(&glossary, "c", ROLE_PARTNER, SIDE_SUPER, "partner");
  define_brands(&glossary, place->call_case);
}
