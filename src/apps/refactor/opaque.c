// The semantics of proofs, in which nothing is known of an element but its frame and footprint.
//
// Everything that an element does is an unknown function of a snapshot: the part of the state that
// it may read. Two snapshots are equal unless the states differ at some place in the footprint. If
// that place is a location, a fresh constant names it: the witness of that pair of uses.
#include "apps/refactor/opaque.h"

#include "apps/refactor/conditions.h"

#include <string.h>

enum {
  // With more uses than this, those that only assumptions ask about are not compared in pairs.
  FEW_USES = 8,
  MAX_WITNESSES = 600,
  MAX_INSTANCES = 8000000, // witnesses times work
};

typedef struct ElementUse {
  const Term *view;
  Term snapshot;
  const ElementEffect *effect;
  size_t nesting; // 0 in code, more if only assumptions ask about it
  UseContext use_context;
} ElementUse;

typedef struct Unknown {
  GArray *uses;
  GPtrArray *functions; // in the order in which build_effect asks for them
  size_t next_function;
} Unknown;

static Term fresh_by_location(const Opaque *opaque, SmtSort sort) {
  const Z3 *z3 = opaque->semantics.z3;
  SmtFunction function = smt_fresh_function(z3, 1, &opaque->location_sort, sort);
  return smt_call(z3, function, 1, &opaque->location);
}

static bool is_cell(const Opaque *opaque, size_t slot) {
  return slot == opaque->semantics.rule->variables->len;
}

static Term is_member(Semantics *semantics, size_t set, size_t place) {
  Opaque *opaque = (Opaque *)semantics;
  Term *member = &opaque->membership[set * semantics->place_count + place];
  if (!*member)
    *member = is_cell(opaque, place) ? fresh_by_location(opaque, smt_bool_sort(semantics->z3))
                                     : smt_fresh_bool(semantics->z3);
  return *member;
}

static Term everywhere(Semantics *semantics, Term claim) {
  Term holds = smt_fresh_bool(semantics->z3);
  g_ptr_array_add(((Opaque *)semantics)->facts, smt_implies(semantics->z3, holds, claim));
  return holds;
}

Store *opaque_store(Opaque *opaque, const Store *like) {
  Semantics *semantics = &opaque->semantics;
  Store *store =
      like ? store_copy(semantics, like, like->count) : store_fresh(semantics, opaque->cell_sort);
  store->payload = smt_fresh(semantics->z3, smt_int_sort(semantics->z3));
  for (size_t i = 0; i < store->count; i++)
    store->slots[i] = is_cell(opaque, i)
                          ? fresh_by_location(opaque, opaque->cell_sort)
                          : smt_fresh(semantics->z3, smt_sort_of(semantics->z3, store->slots[i]));
  return store;
}

void opaque_choose(const Z3 *z3, const Term *flags, Term *is, size_t count) {
  Term none_yet = smt_bool(z3, true);
  for (size_t i = 0; i + 1 < count; i++) {
    is[i] = smt_and(z3, none_yet, flags[i]);
    none_yet = smt_and(z3, none_yet, smt_not(z3, flags[i]));
  }
  is[count - 1] = none_yet;
}

// The element's next unknown function, applied to the snapshot and perhaps to the location.
static Term apply_unknown(const Opaque *opaque, Unknown *unknown, Term snapshot, bool by_location,
                          SmtSort sort) {
  const Z3 *z3 = opaque->semantics.z3;
  SmtSort domain[] = {smt_sort_of(z3, snapshot), opaque->location_sort};
  if (unknown->next_function == unknown->functions->len)
    g_ptr_array_add(unknown->functions, smt_fresh_function(z3, 1 + by_location, domain, sort));
  return smt_call(z3, unknown->functions->pdata[unknown->next_function++], 1 + by_location,
                  (Term[]){snapshot, opaque->location});
}

static const ElementEffect *build_effect(Opaque *opaque, size_t index, const Term *view,
                                         Term snapshot) {
  Semantics *semantics = &opaque->semantics;
  const Z3 *z3 = semantics->z3;
  const Element *element = rule_element(semantics->rule, index);
  Unknown *unknown = &opaque->unknowns[index];
  unknown->next_function = 0;
  ElementEffect *effect = semantics_new_effect(semantics);

  Term flags[ELEMENT_COMPLETIONS - 1];
  for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
    flags[i] = element->type == TYPE_VOID || i == COMPLETION_NORMAL
                   ? apply_unknown(opaque, unknown, snapshot, false, smt_bool_sort(z3))
                   : smt_bool(z3, i == COMPLETION_THROW);
  opaque_choose(z3, flags, effect->is, ELEMENT_COMPLETIONS);
  effect->result = apply_unknown(opaque, unknown, snapshot, false, smt_int_sort(z3));
  effect->exception = apply_unknown(opaque, unknown, snapshot, false, smt_int_sort(z3));
  effect->value =
      apply_unknown(opaque, unknown, snapshot, false, semantics_sort(semantics, element->type));

  // What is left alone keeps its value, which the element need not have read.
  for (size_t place = 0; place < semantics->place_count; place++) {
    bool by_location = is_cell(opaque, place);
    Term chooses = apply_unknown(opaque, unknown, snapshot, by_location, smt_bool_sort(z3));
    Term value =
        apply_unknown(opaque, unknown, snapshot, by_location, smt_sort_of(z3, view[place]));
    Term writes =
        smt_or(z3, semantics_contains(semantics, element->overwrites, place),
               smt_and(z3, semantics_contains(semantics, element->assigns, place), chooses));
    effect->writes[place] = writes;
    effect->after[place] = smt_if(z3, writes, value, view[place]);
  }
  return effect;
}

static void assume(Opaque *opaque, size_t index, const Store *store) {
  Semantics *semantics = &opaque->semantics;
  const Expr *expr = rule_assumption(semantics->rule, index)->expr;
  if (!expr || !semantics_spend(semantics, 1))
    return;
  Term holds = condition_term(semantics, &(ConditionScope){.store = store}, expr);
  g_ptr_array_add(opaque->facts, smt_implies(semantics->z3, opaque->assumed[index], holds));
}

void opaque_assume(Opaque *opaque, const Store *store, bool about_elements) {
  for (size_t i = 0; i < opaque->semantics.rule->assumptions->len; i++)
    if ((rule_assumption(opaque->semantics.rule, i)->elements != 0) == about_elements)
      assume(opaque, i, store);
}

// An assumption holds in every state, so also where its element is used. It may ask about other
// elements there; of those, only what is assumed of each alone is added, and there it stops.
static void assume_of_use(Opaque *opaque, size_t element, const Term *view) {
  Semantics *semantics = &opaque->semantics;
  Store *store = store_new(semantics, semantics->place_count);
  memcpy(store->slots, view, store->count * sizeof(Term));
  size_t nesting = opaque->nesting++;
  for (size_t i = 0; i < semantics->rule->assumptions->len && nesting < 2; i++) {
    uint64_t elements = rule_assumption(semantics->rule, i)->elements;
    if (nesting == 0 ? (elements & rule_bit(element)) != 0 : elements == rule_bit(element))
      assume(opaque, i, store);
  }
  opaque->nesting--;
}

static const ElementEffect *effect_of(Semantics *semantics, size_t element, const Term *view) {
  Opaque *opaque = (Opaque *)semantics;
  GArray *uses = opaque->unknowns[element].uses;
  size_t index = 0;
  while (index < uses->len && memcmp(g_array_index(uses, ElementUse, index).view, view,
                                     semantics->place_count * sizeof(Term)) != 0)
    index++;
  semantics_spend(semantics, index);
  if (index == uses->len) {
    Term snapshot = smt_fresh(semantics->z3, smt_named_sort(semantics->z3, "Snapshot"));
    ElementUse use = {view, snapshot, build_effect(opaque, element, view, snapshot), SIZE_MAX,
                      opaque->use_context};
    g_array_append_val(uses, use);
  }
  if (opaque->nesting < g_array_index(uses, ElementUse, index).nesting) {
    g_array_index(uses, ElementUse, index).nesting = opaque->nesting;
    assume_of_use(opaque, element, view);
  }
  return g_array_index(uses, ElementUse, index).effect;
}

static Term at_location(const Opaque *opaque, Term term, Term location) {
  return smt_substitute(opaque->semantics.z3, term, 1, &opaque->location, &location);
}

static Term link_uses(Opaque *opaque, Region reads, const ElementUse *a, const ElementUse *b,
                      GPtrArray *witnesses) {
  Semantics *semantics = &opaque->semantics;
  const Z3 *z3 = semantics->z3;
  Term agree = smt_bool(z3, true);
  for (size_t place = 0; place < semantics->place_count; place++) {
    Term here = smt_implies(z3, semantics_contains(semantics, reads, place),
                            smt_equal(z3, a->view[place], b->view[place]));
    if (is_cell(opaque, place) && !smt_is(z3, here, true)) {
      Term witness = smt_fresh(z3, opaque->location_sort);
      g_ptr_array_add(witnesses, witness);
      here = at_location(opaque, here, witness);
    }
    agree = smt_and(z3, agree, here);
  }
  return smt_implies(z3, agree, smt_equal(z3, a->snapshot, b->snapshot));
}

// Leaving a link out only makes the proof know less.
static bool are_worth_linking(const ElementUse *a, const ElementUse *b, size_t use_count) {
  if (MAX(a->use_context, b->use_context) == USED_LAST_ROUND &&
      MIN(a->use_context, b->use_context) != USED_OUTSIDE)
    return false;
  return a->nesting == 0 || b->nesting == 0 || use_count <= FEW_USES;
}

static void link_all_uses(Opaque *opaque, size_t element, GPtrArray *witnesses, Solver *solver) {
  Semantics *semantics = &opaque->semantics;
  const GArray *uses = opaque->unknowns[element].uses;
  Region reads = rule_element(semantics->rule, element)->reads;
  for (size_t i = 0; i < uses->len; i++) {
    for (size_t j = 0; j < i && witnesses->len <= MAX_WITNESSES; j++) {
      const ElementUse *a = &g_array_index(uses, ElementUse, i),
                       *b = &g_array_index(uses, ElementUse, j);
      if (are_worth_linking(a, b, uses->len) && semantics_spend(semantics, semantics->place_count))
        solver_assert(solver, link_uses(opaque, reads, a, b, witnesses));
    }
  }
}

void opaque_assert_facts(Opaque *opaque, Solver *solver) {
  Semantics *semantics = &opaque->semantics;
  g_autoptr(GPtrArray) witnesses = g_ptr_array_new();
  for (size_t element = 0; element < semantics->rule->elements->len; element++)
    link_all_uses(opaque, element, witnesses, solver);
  if (witnesses->len > MAX_WITNESSES || witnesses->len * semantics->work > MAX_INSTANCES)
    semantics->gave_up = "the abstract elements are used too often";
  if (semantics->gave_up)
    return;
  Term facts = smt_all(semantics->z3, opaque->facts);
  solver_assert(solver, facts);
  for (size_t i = 0; i < witnesses->len; i++)
    solver_assert(solver, at_location(opaque, facts, witnesses->pdata[i]));
}

void opaque_init(Opaque *opaque, const Z3 *z3, const Rule *rule) {
  *opaque = (Opaque){.semantics = {.z3 = z3,
                                   .rule = rule,
                                   .place_count = rule->variables->len + 1,
                                   .memory = g_ptr_array_new_with_free_func(g_free),
                                   .is_member = is_member,
                                   .effect_of = effect_of,
                                   .everywhere = everywhere},
                     .location_sort = smt_named_sort(z3, "Location"),
                     .cell_sort = smt_named_sort(z3, "Cell"),
                     .facts = g_ptr_array_new()};
  Semantics *semantics = &opaque->semantics;
  opaque->location = smt_fresh(z3, opaque->location_sort);
  opaque->membership =
      semantics_allocate(semantics, rule->sets->len * semantics->place_count * sizeof(Term));
  opaque->assumed = semantics_allocate(semantics, rule->assumptions->len * sizeof(Term));
  for (size_t i = 0; i < rule->assumptions->len; i++)
    opaque->assumed[i] = smt_fresh_bool(z3);
  opaque->unknowns = semantics_allocate(semantics, rule->elements->len * sizeof(Unknown));
  for (size_t i = 0; i < rule->elements->len; i++)
    opaque->unknowns[i] =
        (Unknown){g_array_new(false, false, sizeof(ElementUse)), g_ptr_array_new(), 0};
}

void opaque_clear(Opaque *opaque) {
  for (size_t i = 0; i < opaque->semantics.rule->elements->len; i++) {
    g_array_unref(opaque->unknowns[i].uses);
    g_ptr_array_unref(opaque->unknowns[i].functions);
  }
  g_ptr_array_unref(opaque->facts);
  g_ptr_array_unref(opaque->semantics.memory);
}
