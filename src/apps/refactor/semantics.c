// Symbolic states.
#include "apps/refactor/semantics.h"

#include <string.h>

enum { MAX_WORK = 1000000 };

void *semantics_allocate(Semantics *semantics, size_t size) {
  void *block = g_malloc0(MAX(size, 1));
  g_ptr_array_add(semantics->memory, block);
  semantics->work += size / sizeof(Term);
  return block;
}

bool semantics_spend(Semantics *semantics, size_t work) {
  semantics->work += work;
  if (semantics->work > MAX_WORK && !semantics->gave_up)
    semantics->gave_up = "the programs are too large once calls and loops are expanded";
  return !semantics->gave_up;
}

SmtSort semantics_sort(const Semantics *semantics, TypeKind type) {
  return type == TYPE_BOOL ? smt_bool_sort(semantics->z3) : smt_int_sort(semantics->z3);
}

Term semantics_constant(const Semantics *semantics, TypeKind type, int64_t value) {
  return type == TYPE_BOOL ? smt_bool(semantics->z3, value > 0) : smt_int(semantics->z3, value);
}

Term semantics_contains(Semantics *semantics, Region region, size_t place) {
  size_t variables = semantics->rule->variables->len;
  bool named = (region & REGION_EVERYTHING) || (place < variables && (region & rule_bit(place)));
  Term contains = smt_bool(semantics->z3, named);
  for (size_t set = 0; set < semantics->rule->sets->len; set++)
    if (region & rule_bit(variables + set))
      contains = smt_or(semantics->z3, contains, semantics->is_member(semantics, set, place));
  return contains;
}

ElementEffect *semantics_new_effect(Semantics *semantics) {
  ElementEffect *effect = semantics_allocate(semantics, sizeof *effect);
  effect->writes = semantics_allocate(semantics, semantics->place_count * sizeof(Term));
  effect->after = semantics_allocate(semantics, semantics->place_count * sizeof(Term));
  return effect;
}

Term semantics_operate(const Semantics *semantics, Operator op, Term left, Term right) {
  const Z3 *z3 = semantics->z3;
  Term term = smt_operate(z3, op, left, right);
  if (op != OPERATOR_DIVIDE && op != OPERATOR_REMAINDER)
    return term;
  // A run that divides by 0 faults, but a condition needs a value.
  Term zero = smt_int(z3, 0);
  return smt_if(z3, smt_equal(z3, right, zero), zero, term);
}

Store *store_new(Semantics *semantics, size_t count) {
  Store *store = semantics_allocate(semantics, sizeof(Store) + count * sizeof(Term));
  store->count = count;
  return store;
}

Store *store_copy(Semantics *semantics, const Store *store, size_t count) {
  Store *copy = store_new(semantics, count);
  copy->reached = store->reached;
  copy->payload = store->payload;
  memcpy(copy->slots, store->slots, MIN(count, store->count) * sizeof(Term));
  return copy;
}

Store *store_fresh(Semantics *semantics, SmtSort cell_sort) {
  const Rule *rule = semantics->rule;
  Store *store = store_new(semantics, semantics->place_count);
  store->reached = smt_bool(semantics->z3, true);
  store->payload = smt_int(semantics->z3, 0);
  for (size_t i = 0; i < store->count; i++)
    store->slots[i] =
        smt_fresh(semantics->z3, i < rule->variables->len
                                     ? semantics_sort(semantics, rule_variable(rule, i)->type)
                                     : cell_sort);
  return store;
}

// Slots of different sorts belong to different blocks, and both blocks are being left.
Store *store_select(Semantics *semantics, Term condition, const Store *a, const Store *b) {
  const Z3 *z3 = semantics->z3;
  Store *store = store_copy(semantics, a, MIN(a->count, b->count));
  store->payload = smt_if(z3, condition, a->payload, b->payload);
  for (size_t i = 0; i < store->count; i++) {
    if (smt_sort_of(z3, a->slots[i]) == smt_sort_of(z3, b->slots[i]))
      store->slots[i] = smt_if(z3, condition, a->slots[i], b->slots[i]);
    else
      store->count = i;
  }
  return store;
}

MergedState merged_as(Semantics *semantics, Store *store, Completion completion) {
  MergedState merged = {.store = store};
  for (size_t i = 0; i < COMPLETION_COUNT; i++)
    merged.is[i] = smt_bool(semantics->z3, i == completion);
  return merged;
}

MergedState merged_select(Semantics *semantics, Term condition, MergedState a, MergedState b) {
  MergedState merged = {.store = store_select(semantics, condition, a.store, b.store)};
  for (size_t i = 0; i < COMPLETION_COUNT; i++)
    merged.is[i] = smt_if(semantics->z3, condition, a.is[i], b.is[i]);
  return merged;
}

void merged_rename(Semantics *semantics, MergedState *merged, Completion from, Completion to) {
  merged->is[to] = smt_or(semantics->z3, merged->is[to], merged->is[from]);
  merged->is[from] = smt_bool(semantics->z3, false);
}

Term merged_either_is(const Z3 *z3, MergedState a, MergedState b, Completion completion) {
  return smt_or(z3, a.is[completion], b.is[completion]);
}

Term merged_differs(Semantics *semantics, MergedState a, MergedState b) {
  const Z3 *z3 = semantics->z3;
  Term agree = smt_implies(z3, smt_or(z3, a.is[COMPLETION_RETURN], a.is[COMPLETION_THROW]),
                           smt_equal(z3, a.store->payload, b.store->payload));
  Term leaves_state = smt_bool(z3, false);
  for (size_t i = 0; i < COMPLETION_COUNT; i++) {
    agree = smt_and(z3, agree, smt_equal(z3, a.is[i], b.is[i]));
    if (i < ELEMENT_COMPLETIONS)
      leaves_state = smt_or(z3, leaves_state, a.is[i]);
  }
  for (size_t place = 0; place < semantics->place_count; place++) {
    Term seen =
        smt_and(z3, leaves_state, semantics_contains(semantics, semantics->rule->observed, place));
    Term equal = smt_equal(z3, a.store->slots[place], b.store->slots[place]);
    agree = smt_and(z3, agree, smt_implies(z3, seen, equal));
  }
  return smt_not(z3, agree);
}

size_t names_find(const Semantics *semantics, Names names, const char *name) {
  for (size_t i = names.names ? names.names->len : 0; i > names.frame; i--)
    if (g_str_equal(names.names->pdata[i - 1], name))
      return semantics->place_count + i - 1;
  return rule_find_variable(semantics->rule, name);
}

size_t names_place(const Semantics *semantics, Names names, size_t place) {
  const Rule *rule = semantics->rule;
  return place < rule->variables->len
             ? names_find(semantics, names, rule_variable(rule, place)->name)
             : place;
}

const ElementEffect *store_effect(Semantics *semantics, const Store *store, Names names,
                                  size_t element) {
  Term *view = semantics_allocate(semantics, semantics->place_count * sizeof(Term));
  for (size_t place = 0; place < semantics->place_count; place++)
    view[place] = store->slots[names_place(semantics, names, place)];
  return semantics->effect_of(semantics, element, view);
}

void store_apply(Semantics *semantics, Store *store, Names names, const ElementEffect *effect) {
  for (size_t place = 0; place < semantics->place_count; place++)
    store->slots[names_place(semantics, names, place)] = effect->after[place];
}
