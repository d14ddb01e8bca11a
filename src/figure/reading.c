// Decides which predicates a figure shows, and as what.
//
// By default that is the pointers and the variables. Instrumentation predicates follow from those,
// and would bury them.
#include "figure/reading.h"

#include "base/each.h"
#include "prove/safety/meanings.h"

#include <string.h>

enum { MOST_MENTIONED = 4 };

bool patterns_match(const char *const *patterns, const char *name) {
  for (; patterns != NULL && *patterns != NULL; patterns++)
    if (g_pattern_match_simple(*patterns, name))
      return true;
  return false;
}

static void usage_clear(void *usage) {
  g_free(((Usage *)usage)->name);
}

static Reading *reading_new(void) {
  Reading *reading = g_new0(Reading, 1);
  reading->usages = g_array_new(FALSE, FALSE, sizeof(Usage));
  g_array_set_clear_func(reading->usages, usage_clear);
  return reading;
}

void reading_free(Reading *reading) {
  if (reading == NULL)
    return;
  g_array_unref(reading->usages);
  g_strfreev(reading->int_names);
  g_free(reading);
}

static Usage *add_usage(Reading *reading, size_t predicate, PredicateUse use, size_t heap,
                        const char *name) {
  Usage usage = {.predicate = predicate, .use = use, .heap = heap, .name = g_strdup(name)};
  g_array_append_val(reading->usages, usage);
  return &g_array_index(reading->usages, Usage, reading->usages->len - 1);
}

// Draws the predicate as USE_EXTRA, unless it has a use already.
static void add_extra(Reading *reading, const Vocabulary *vocabulary, const Predicate *predicate) {
  FOR_EACH_VALUE (Usage, usage, reading->usages) {
    if (usage->predicate == predicate->index && usage->use != USE_MEMBER) {
      usage->requested = true;
      return;
    }
  }
  g_autofree char *name = reading_reword(reading, vocabulary, predicate->name);
  add_usage(reading, predicate->index, USE_EXTRA, EVERY_HEAP, name)->requested = true;
}

static void add_requested(Reading *reading, const Vocabulary *vocabulary, Selection selection) {
  for (size_t i = BUILT_IN_PREDICATES; i < vocabulary_count(vocabulary); i++) {
    const Predicate *predicate = vocabulary_at(vocabulary, i);
    if (patterns_match(selection.show, predicate->name) &&
        !patterns_match(selection.hide, predicate->name))
      add_extra(reading, vocabulary, predicate);
  }
}

void reading_add_mentioned(Reading *reading, const Vocabulary *vocabulary, const Formula *formula,
                           Selection selection) {
  size_t before = reading->usages->len;
  for (size_t i = BUILT_IN_PREDICATES; i < vocabulary_count(vocabulary); i++) {
    const Predicate *predicate = vocabulary_at(vocabulary, i);
    if (predicate->arity < 2 && !patterns_match(selection.hide, predicate->name) &&
        formula_mentions(formula, i))
      add_extra(reading, vocabulary, predicate);
  }
  if (reading->usages->len > before + MOST_MENTIONED)
    g_array_set_size(reading->usages, before);
}

// Gives a core predicate the use that its properties suggest, if any.
static void add_core(Reading *reading, const Predicate *predicate, unsigned properties) {
  PredicateUse use = USE_EXTRA;
  if (predicate->arity == 1 && g_str_has_prefix(predicate->name, "brand"))
    use = USE_BRAND;
  else if (predicate->arity == 1 &&
           properties & (PROPERTY_UNIQUE | PROPERTY_POINTER | PROPERTY_BOX))
    use = USE_VARIABLE;
  else if (predicate->arity == 2 && properties & PROPERTY_SYMMETRIC &&
           properties & PROPERTY_FUNCTION)
    use = USE_PARTNER;
  else if (predicate->arity == 2 && !(properties & (PROPERTY_REFLEXIVE | PROPERTY_TRANSITIVE)))
    use = USE_FIELD;
  else if (predicate->arity >= 2)
    return; // an order on data, for one
  if (use == USE_PARTNER)
    reading->sides = SIDES_GUESSED;
  add_usage(reading, predicate->index, use, EVERY_HEAP, predicate->name);
}

Reading *reading_of_vocabulary(const Vocabulary *vocabulary, Selection selection) {
  Reading *reading = reading_new();
  for (size_t i = BUILT_IN_PREDICATES; i < vocabulary_count(vocabulary); i++) {
    const Predicate *predicate = vocabulary_at(vocabulary, i);
    if (predicate->definition == NULL && !patterns_match(selection.hide, predicate->name))
      add_core(reading, predicate, predicate->properties);
  }
  add_requested(reading, vocabulary, selection);
  return reading;
}

// The properties that a unary or binary predicate visibly lacks in a structure.
static unsigned refuted_properties(const Structure *structure, const Predicate *predicate) {
  unsigned refuted = 0;
  size_t count = structure_node_count(structure);
  size_t holders = 0;
  for (size_t u = 0; u < count && predicate->arity == 1; u++)
    if (structure_get1(structure, predicate->index, u) == KLEENE_TRUE)
      holders += structure_is_summary(structure, u) ? 2 : 1;
  refuted |= holders > 1 ? PROPERTY_UNIQUE : 0;
  for (size_t u = 0; u < count && predicate->arity == 2; u++) {
    size_t targets = 0;
    for (size_t v = 0; v < count; v++) {
      Kleene value = structure_get2(structure, predicate->index, u, v);
      targets += value == KLEENE_TRUE;
      refuted |=
          value != structure_get2(structure, predicate->index, v, u) ? PROPERTY_SYMMETRIC : 0;
      refuted |= u == v && value == KLEENE_FALSE ? PROPERTY_REFLEXIVE : 0;
      refuted |= u == v && value == KLEENE_TRUE ? PROPERTY_ANTIREFLEXIVE : 0;
    }
    refuted |= targets > 1 ? PROPERTY_FUNCTION : 0;
  }
  return refuted;
}

static unsigned guess_properties(const Predicate *predicate, const GPtrArray *structures) {
  unsigned properties = PROPERTY_UNIQUE | PROPERTY_FUNCTION | PROPERTY_SYMMETRIC |
                        PROPERTY_REFLEXIVE | PROPERTY_ANTIREFLEXIVE;
  for (size_t i = 0; i < structures->len; i++)
    properties &= ~refuted_properties(structures->pdata[i], predicate);
  // A small ring is symmetric, and a ring of one node is reflexive too.
  bool may_be_partner = strchr("cC", predicate->name[0]) != NULL &&
                        (properties & PROPERTY_ANTIREFLEXIVE) && !(properties & PROPERTY_REFLEXIVE);
  if (!may_be_partner)
    properties &= ~(unsigned)PROPERTY_SYMMETRIC;
  if (properties & PROPERTY_FUNCTION)
    properties &= ~(unsigned)PROPERTY_REFLEXIVE;
  else
    properties |= PROPERTY_TRANSITIVE;
  return properties;
}

// By custom, instrumentation predicates have names like r[n,x].
Reading *reading_of_examples(const Vocabulary *vocabulary, const GPtrArray *structures,
                             Selection selection) {
  Reading *reading = reading_new();
  for (size_t i = BUILT_IN_PREDICATES; i < vocabulary_count(vocabulary); i++) {
    const Predicate *predicate = vocabulary_at(vocabulary, i);
    if (strchr(predicate->name, '[') == NULL && !patterns_match(selection.hide, predicate->name))
      add_core(reading, predicate, guess_properties(predicate, structures));
  }
  add_requested(reading, vocabulary, selection);
  return reading;
}

static PredicateUse use_of_role(PredicateRole role) {
  switch (role) {
  case ROLE_ROOT:
  case ROLE_LOCAL:
    return USE_VARIABLE;
  case ROLE_LINK:
    return USE_FIELD;
  case ROLE_PIN_LINK:
    return USE_PINNED_FIELD;
  case ROLE_FREED:
    return USE_FREED;
  case ROLE_BRAND:
    return USE_BRAND;
  case ROLE_REACH:
  case ROLE_ON_SIDE:
    return USE_MEMBER;
  case ROLE_PARTNER:
    return USE_PARTNER;
  case ROLE_VALUE:
    return USE_NOT_A_NODE;
  default:
    return USE_EXTRA;
  }
}

static void add_meaning(Reading *reading, const PredicateMeaning *meaning) {
  PredicateUse use = use_of_role(meaning->role);
  bool is_shared = use == USE_BRAND || use == USE_PARTNER || use == USE_NOT_A_NODE;
  // Next to a variable k, a bare "= d" would read as "k = d".
  bool compares = use == USE_BRAND && !g_ascii_isalpha(meaning->name[0]) && meaning->name[0] != '_';
  const char *lead = meaning->role == ROLE_HOLDS ? "holds " : compares ? "data " : "";
  g_autofree char *name = g_strconcat(lead, meaning->name, NULL);
  const size_t heap = is_shared || reading->sides == SIDES_ONE ? EVERY_HEAP : meaning->side;
  Usage *usage = add_usage(reading, meaning->predicate, use, heap, name);
  usage->target = meaning->target;
  usage->says_null = use == USE_VARIABLE;
}

static void add_meanings(Reading *reading, const Vocabulary *vocabulary, const GArray *meanings,
                         Selection selection) {
  // The fields that give a list its order go first, so that the layout follows them.
  for (size_t i = 0; i < 2 * (size_t)meanings->len; i++) {
    const PredicateMeaning *meaning = &g_array_index(meanings, PredicateMeaning, i % meanings->len);
    PredicateUse use = use_of_role(meaning->role);
    bool is_hidden =
        use != USE_MEMBER && use != USE_NOT_A_NODE &&
        ((meaning->name != NULL && patterns_match(selection.hide, meaning->name)) ||
         patterns_match(selection.hide, vocabulary_at(vocabulary, meaning->predicate)->name));
    if (meaning->backbone == (i < meanings->len) && !is_hidden)
      add_meaning(reading, meaning);
  }
  add_requested(reading, vocabulary, selection);
}

Reading *reading_of_proof(const Proof *proof, size_t label, Selection selection) {
  const Interface *interface = proof->model->problem->interface;
  Reading *reading = reading_new();
  reading->sides = interface->is_alone                      ? SIDES_ONE
                   : proof->plan.encoding == ENCODING_FUSED ? SIDES_FUSED
                                                            : SIDES_APART;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB && !interface->is_alone; side++)
    reading->heap_names[side] = interface->classes[side]->name;
  reading->int_names = proof_int_names(proof, label);
  g_autoptr(GArray) meanings = proof_meanings(proof, label);
  add_meanings(reading, proof->analysis->vocabulary, meanings, selection);
  return reading;
}

// Its ints are numbered anew wherever paths meet, and have no names.
Reading *reading_of_program(const SafetyProof *proof, size_t label, Selection selection) {
  Reading *reading = reading_new();
  reading->hides_ints = true;
  g_autoptr(GArray) meanings = safety_proof_meanings(proof, label);
  add_meanings(reading, proof->analysis->vocabulary, meanings, selection);
  return reading;
}

static bool is_pointer(const Usage *usage) {
  return usage->use == USE_VARIABLE || usage->use == USE_FIELD;
}

// A name that both sides use gets its class in front.
static void append_word(const Reading *reading, size_t predicate, const char *word, GString *out) {
  const Usage *usages = (const Usage *)reading->usages->data;
  const Usage *found = NULL;
  for (size_t i = 0; i < reading->usages->len && found == NULL; i++)
    found = usages[i].predicate == predicate && is_pointer(&usages[i]) ? &usages[i] : NULL;
  bool is_shared = false;
  for (size_t i = 0; i < reading->usages->len && found != NULL; i++)
    is_shared |= is_pointer(&usages[i]) && usages[i].heap != found->heap &&
                 strcmp(usages[i].name, found->name) == 0;
  if (is_shared)
    g_string_append_printf(out, "%s.", reading->heap_names[found->heap]);
  g_string_append(out, found != NULL ? found->name : word);
}

char *reading_reword(const Reading *reading, const Vocabulary *vocabulary, const char *text) {
  GString *out = g_string_new(NULL);
  while (*text != '\0') {
    size_t length = MAX(strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"), 1);
    g_autofree char *word = g_strndup(text, length);
    append_word(reading, vocabulary_find(vocabulary, word), word, out);
    text += length;
  }
  return g_string_free(out, FALSE);
}
