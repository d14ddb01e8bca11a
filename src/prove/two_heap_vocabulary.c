// Writes the sets that the two-heap library ranges over, and tells a figure what its predicates
// mean.
#include "prove/two_heap.h"

#include "prove/fused.h"

// A method with more stores than this shares their brands, which costs precision only.
enum { MAX_SITES = 4 };

bool two_heap_has(const Features *features) {
  return features->hoarding || features->lazy_brands;
}

const char *two_heap_link(const Lowering *lowering, const Column *column) {
  return plan_tracks(lowering->plan, column) ? "n" : column->predicate;
}

const Column *two_heap_data_column(const Lowering *lowering, Side side) {
  const Column *first = NULL;
  FOR_EACH (const Column, column, lowering->model->columns) {
    if (column->side != side || column->sort != SORT_DATA || !column->field)
      continue;
    if (model_data_partner(lowering->model, column))
      return column;
    first = first ? first : column;
  }
  return first;
}

// How many stores that place brands come before the instruction at `end`.
static size_t count_sites(const Lowering *lowering, const Routine *routine, size_t end) {
  size_t count = 0;
  FOR_EACH (const Instruction, at, routine->instructions)
    count += at->index < end && at->kind == INSTRUCTION_STORE &&
             (at->column->sort == SORT_DATA || plan_tracks(lowering->plan, at->column));
  return count;
}

static const char *site_name(const Lowering *lowering, Side side, size_t number) {
  return script_text(lowering->script, "site_%s%zu", side_letter(side), number % MAX_SITES + 1);
}

const char *two_heap_site(const Lowering *lowering, const Routine *routine,
                          const Instruction *store) {
  return site_name(lowering, routine->side, count_sites(lowering, routine, store->index));
}

bool two_heap_paired_roots(const Lowering *lowering, const RootPair *pair,
                           Slot *roots[SIDE_COUNT]) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    size_t used = 0;
    roots[side] = model_path_root(lowering->model, side, HOLDER_RECEIVER, &pair->path[side], &used);
    if (!roots[side] || used != pair->path[side].length)
      return false;
  }
  return roots[SIDE_SUPER]->sort == roots[SIDE_SUB]->sort && roots[SIDE_SUB]->sort != SORT_COUNT;
}

// ---- The sets

// `kinds` has a bit for each SlotKind. A set ignores repeated members, but reads better without.
static void write_slots(const Lowering *lowering, const char *name, Sort sort, unsigned kinds) {
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  const char *members = NULL;
  FOR_EACH (const Slot, slot, lowering->model->slots)
    if (slot->sort == sort && (kinds & 1U << slot->kind) && slot->predicate &&
        g_hash_table_add(seen, (gpointer)slot->predicate))
      members = script_list(lowering->script, members, slot->predicate);
  script_set(lowering->script, name, members);
}

static void write_sites(const Lowering *lowering) {
  const char *members = NULL;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    size_t most = 0;
    FOR_EACH (const Routine, routine, lowering->model->routines)
      if (routine->side == side)
        most = MAX(most, count_sites(lowering, routine, SIZE_MAX));
    for (size_t number = 0; number < MIN(most, (size_t)MAX_SITES); number++)
      members = script_list(lowering->script, members, site_name(lowering, side, number));
  }
  script_set(lowering->script, "Site", members);
}

static bool allocates_many(const Model *model) {
  FOR_EACH (const Routine, routine, model->routines) {
    size_t count = 0;
    FOR_EACH (const Instruction, at, routine->instructions)
      count += instruction_allocates(at);
    if (count > 2)
      return true;
  }
  return false;
}

void two_heap_declare(Lowering *lowering) {
  enum { LOCAL = 1 << SLOT_LOCAL, ROOT = 1 << SLOT_ROOT, ARGUMENT = 1 << SLOT_ARGUMENT };
  Script *script = lowering->script;
  const Model *model = lowering->model;
  write_slots(lowering, "Root", SORT_NODE, ROOT);
  write_slots(lowering, "Local", SORT_NODE, LOCAL);
  write_slots(lowering, "Argument", SORT_DATA, ARGUMENT);
  write_slots(lowering, "Data", SORT_DATA, LOCAL | ROOT);
  write_slots(lowering, "Flag", SORT_FLAG, LOCAL | ROOT | ARGUMENT);
  if (model->problem->interface->passes_objects)
    script_set(script, "Flag", "paired"); // the client reads it
  write_sites(lowering);

  const char *back = NULL;
  FOR_EACH (const Column, column, model->columns)
    if (is_link(column) && !plan_tracks(lowering->plan, column))
      back = script_list(script, back, column->predicate);
  script_set(script, "Back", back);
  const char *brands = NULL;
  FOR_EACH_VALUE (const ClaimFormula, brand, model->problem->claim->brands)
    brands = script_list(script, brands, fused_brand_name(lowering, brand));
  script_set(script, "Brand", brands);

  if (model_has(model, instruction_orders_data))
    script_declare(script, "#define ORDERED_DATA");
  if (allocates_many(model))
    script_declare(script, "#define LONG_QUEUE");
  script_declare(script, "#define FAULTS_BLOCK\n#include <predicates/two_heap.tvp>");
  script_include_actions(script, "#include <tvp/two_heap.tvp>");
  fused_declare_brands(lowering);
}

// In the formula of a %brand an individual is a pair, so a root also stands for its partner.
const char *two_heap_claim_atom(const Lowering *lowering, const Atom *atom, const char *v,
                                const char *w) {
  Script *script = lowering->script;
  if (!field_node(atom->field)) {
    FOR_EACH (const Slot, root, lowering->model->slots) {
      const bool named = root->kind == SLOT_ROOT && root->field == atom->field &&
                         root->side == atom->side && root->entity->serial == 0;
      if (named && root->sort == SORT_NODE)
        return script_text(script, "(%s(%s) | twin[%s](%s))", root->predicate, v, root->predicate,
                           v);
      if (named && root->sort == SORT_FLAG)
        return script_text(script, "%s()", root->predicate);
    }
    return "1/2";
  }
  const Column *column = model_column(lowering->model, atom->side, atom->field);
  if (atom->kind == ATOM_FIELD && is_link(column))
    return script_text(script, "%s(%s, %s)", two_heap_link(lowering, column), v, w);
  if (atom->kind == ATOM_FIELD || column != two_heap_data_column(lowering, atom->side) ||
      (atom->kind == ATOM_LESS_EQUAL && !model_has(lowering->model, instruction_orders_data)))
    return "1/2";
  return script_text(script, "%s(%s, %s)", atom->kind == ATOM_EQUAL ? "eq" : "le", v, w);
}

// ---- PredicateMeanings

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

static void define_variable(const Glossary *glossary, const Slot *slot) {
  if (slot->sort == SORT_DATA && slot->predicate)
    define(glossary, slot->predicate, ROLE_VALUE, slot->side, slot->name ? slot->name : "value");
  else if (slot->sort == SORT_NODE && slot->name)
    define(glossary, slot->predicate, slot->kind == SLOT_ROOT ? ROLE_ROOT : ROLE_LOCAL, slot->side,
           slot->name);
}

static void define_brands(const Glossary *glossary, const CallCase *scenario) {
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
  FOR_EACH (const Slot, slot, lowering->model->slots)
    if (slot->kind == SLOT_ARGUMENT)
      define(glossary, script_text(lowering->script, "matches[%s]", slot->predicate), ROLE_BRAND,
             SIDE_SUPER,
             script_text(lowering->script, "= %s", scenario_argument_name(scenario, slot)));
  FOR_EACH_VALUE (const ClaimFormula, brand, lowering->model->problem->claim->brands)
    define(glossary, fused_brand_name(lowering, brand), ROLE_BRAND, SIDE_SUPER, brand->name);
}

void two_heap_explain(const Lowering *lowering, const Vocabulary *vocabulary,
                      const ProgramPoint *place, GArray *meanings) {
  const Glossary glossary = {lowering, vocabulary, meanings};
  FOR_EACH (const Slot, slot, lowering->model->slots)
    if (slot->kind != SLOT_LOCAL || slot->sort == SORT_DATA)
      define_variable(&glossary, slot);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    define(&glossary, side == SIDE_SUPER ? "on[a]" : "on[b]", ROLE_ON_SIDE, side, "node");
    define(&glossary, "freed", ROLE_FREED, side, "freed");
    if (place->at[side])
      FOR_EACH (const Slot, slot, place->at[side]->live)
        if (slot->sort == SORT_NODE)
          define_variable(&glossary, slot);
  }
  FOR_EACH (const Column, column, lowering->model->columns)
    if (column->field && is_link(column))
      define(&glossary, two_heap_link(lowering, column), ROLE_LINK, column->side, column->name);
  define(&glossary, "c", ROLE_PARTNER, SIDE_SUPER, "partner");
  define_brands(&glossary, place->scenario);
}
