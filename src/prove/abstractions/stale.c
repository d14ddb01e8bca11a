// Stale pointers: fields at the ends of a structure that a class never reads, and so never clears.
//
// Each node that such a field may lead to makes another structure. So the field of a root's node
// becomes junk when a call ends. That is sound whatever the field, since reading junk is an alarm.
// The module first takes all of them to be stale, and each such alarm then rules one out.
#include "prove/abstractions/reachability.h"

// A pointer field of the node that a root points to.
typedef struct RootLink {
  const ProgramVariable *root;
  const HeapField *link;
  uint64_t bit; // in Features.fresh_links
} RootLink;

// The backbone keeps nodes alive, and a %field line reads its fields.
static bool may_be_stale(const Plan *plan, const HeapField *link) {
  FOR_EACH_VALUE (const FieldPair, pair, plan->correspondence->fields)
    if (pair->field[link->side] == link->declared)
      return false;
  return is_link(link) && link->declared && !plan_tracks(plan, link);
}

// Those that the plan has not ruled out. The caller frees the array.
static GArray *suspects(const Model *model, const Plan *plan) {
  GArray *found = g_array_new(false, false, sizeof(RootLink));
  uint64_t bit = 1;
  FOR_EACH (const ProgramVariable, root, model->variables)
    FOR_EACH (const HeapField, link, model->fields) {
      if (root->kind != VARIABLE_ROOT || root->sort != SORT_NODE || root->side != link->side ||
          !may_be_stale(plan, link))
        continue;
      if (bit & ~plan->features.fresh_links)
        g_array_append_vals(found, &(RootLink){root, link, bit}, 1);
      bit <<= 1;
    }
  return found;
}

static GArray *stale_links(const Lowering *lowering) {
  return lowering->plan->features.stale_links ? suspects(lowering->model, lowering->plan)
                                              : g_array_new(false, false, sizeof(RootLink));
}

static const char *mark_of(const Lowering *lowering, const RootLink *stale) {
  return script_text(lowering->script, "stale[%s,%s]", stale->root->predicate,
                     stale->link->predicate);
}

static void declare(Lowering *lowering) {
  g_autoptr(GArray) links = stale_links(lowering);
  FOR_EACH_VALUE (const RootLink, stale, links)
    script_set(lowering->script, "Stale", mark_of(lowering, stale));
  if (links->len > 0)
    script_include(lowering->script, LIBRARY_BOTH, "fused/stale", NULL);
}

// The load has its own check for junk. This one comes first, and says who made it.
static Point before_statement(const Translation *translation, Point from) {
  const Lowering *lowering = translation->lowering;
  Script *script = lowering->script;
  if (translation->at->kind != STATEMENT_LOAD || !lowering->plan->features.stale_links)
    return from;
  Action *draft = script_draft(script, "is the field stale?");
  g_autoptr(GArray) links = stale_links(lowering);
  FOR_EACH_VALUE (const RootLink, stale, links)
    if (stale->link == routine_field(translation->routine, translation->at))
      script_add_check(script, draft,
                       FORMULA(script, "E(v) $1(v) & junk[$2](v) & $3(v)",
                               translation_left(translation), stale->link->predicate,
                               mark_of(lowering, stale)),
                       (Alarm){ALARM_STALE, "a pointer is read that was taken to be stale"});
  return script_take(script, from, draft);
}

static Point at_exit(Lowering *lowering, Point from, ExitStage stage,
                     G_GNUC_UNUSED size_t holders) {
  if (stage != EXIT_NORMALIZING)
    return from;
  Script *script = lowering->script;
  g_autoptr(GArray) links = stale_links(lowering);
  FOR_EACH_VALUE (const RootLink, stale, links)
    from = CALL(script, from, "Refresh($1, $2)", mark_of(lowering, stale), stale->link->predicate);
  FOR_EACH_VALUE (const RootLink, stale, links) {
    const char *x = stale->root->predicate;
    const Point done = CALL(script, from, "Unusable_$1($2)", side_letter(stale->root->side), x);
    from = store_link(lowering, from, x, stale->link, "null");
    from = CALL(script, from, "GiveUp($1, $2, $3)", x, stale->link->predicate,
                mark_of(lowering, stale));
    script_link(script, from, done);
    from = done;
  }
  return from;
}

// ---- Refinement

// Rules out the guess whose mark has raised the alarm.
static bool cure(const Setback *setback, Features *features) {
  if (setback->alarm != ALARM_STALE)
    return false;
  const Proof *proof = setback->proof;
  g_autoptr(GArray) links = stale_links(proof->lowering);
  FOR_EACH_VALUE (const RootLink, stale, links) {
    const size_t mark =
        vocabulary_find(proof->analysis->vocabulary, mark_of(proof->lowering, stale));
    if (formula_mentions(proof->alarm->message->condition, mark))
      features->fresh_links |= stale->bit;
  }
  return !features_equal(features, &setback->plan->features);
}

// Forgetting makes fewer structures, and cures no alarm.
static void suggest(const Setback *setback, GArray *features) {
  g_autoptr(GArray) links = suspects(setback->model, setback->plan);
  Features forgetting = setback->plan->features;
  forgetting.stale_links = true;
  if (setback->alarm == ALARM_NONE && links->len > 0)
    g_array_append_val(features, forgetting);
}

const Abstraction stale_abstraction = {.declare = declare,
                                       .before_statement = before_statement,
                                       .at_exit = at_exit,
                                       .cure = cure,
                                       .suggest = suggest};
