// Symbolic states.
#include "symbolic/rules/world.h"

#include <string.h>

enum { MAX_WORK = 1000000 };

void *world_allocate(World *world, size_t size) {
  void *block = g_malloc0(MAX(size, 1));
  g_ptr_array_add(world->memory, block);
  world->work += size / sizeof(Term);
  return block;
}

bool world_spend(World *world, size_t work) {
  world->work += work;
  if (world->work > MAX_WORK && !world->gave_up)
    world->gave_up = "the programs are too large once calls and loops are expanded";
  return !world->gave_up;
}

Z3_sort world_sort(const World *world, TypeKind type) {
  return type == TYPE_BOOL ? smt_bool_sort(world->z3) : smt_int_sort(world->z3);
}

Term world_zero(const World *world, TypeKind type) {
  return type == TYPE_BOOL ? smt_bool(world->z3, false) : smt_int(world->z3, 0);
}

Term world_contains(World *world, Region region, size_t place) {
  size_t variables = world->rule->variables->len;
  bool named = (region & REGION_EVERYTHING) || (place < variables && (region & rule_bit(place)));
  Term contains = smt_bool(world->z3, named);
  for (size_t set = 0; set < world->rule->sets->len; set++)
    if (region & rule_bit(variables + set))
      contains = smt_or(world->z3, contains, world->is_member(world, set, place));
  return contains;
}

Effect *world_new_effect(World *world) {
  Effect *effect = world_allocate(world, sizeof *effect);
  effect->writes = world_allocate(world, world->place_count * sizeof(Term));
  effect->after = world_allocate(world, world->place_count * sizeof(Term));
  return effect;
}

Term world_operate(const World *world, Symbol symbol, Term left, Term right) {
  static const struct {
    Term (*build)(const Z3 *, Term, Term);
    bool swapped;
    bool negated;
  } operations[] = {[SYMBOL_PLUS] = {smt_add, false, false},
                    [SYMBOL_MINUS] = {smt_subtract, false, false},
                    [SYMBOL_TIMES] = {smt_multiply, false, false},
                    [SYMBOL_DIVIDE] = {smt_divide, false, false},
                    [SYMBOL_REMAINDER] = {smt_remainder, false, false},
                    [SYMBOL_EQUAL] = {smt_equal, false, false},
                    [SYMBOL_NOT_EQUAL] = {smt_equal, false, true},
                    [SYMBOL_LESS] = {smt_less, false, false},
                    [SYMBOL_LESS_EQUAL] = {smt_less, true, true},
                    [SYMBOL_GREATER] = {smt_less, true, false},
                    [SYMBOL_GREATER_EQUAL] = {smt_less, false, true}};
  bool swapped = operations[symbol].swapped;
  Term term = operations[symbol].build(world->z3, swapped ? right : left, swapped ? left : right);
  return operations[symbol].negated ? smt_not(world->z3, term) : term;
}

static Store *store_new(World *world, size_t count) {
  Store *store = world_allocate(world, sizeof(Store) + count * sizeof(Term));
  store->count = count;
  return store;
}

Store *store_copy(World *world, const Store *store, size_t count) {
  Store *copy = store_new(world, count);
  copy->reached = store->reached;
  copy->payload = store->payload;
  memcpy(copy->slots, store->slots, MIN(count, store->count) * sizeof(Term));
  return copy;
}

Store *store_fresh(World *world, Z3_sort cell_sort) {
  const Rule *rule = world->rule;
  Store *store = store_new(world, world->place_count);
  store->reached = smt_bool(world->z3, true);
  store->payload = smt_int(world->z3, 0);
  for (size_t i = 0; i < store->count; i++)
    store->slots[i] = smt_fresh(world->z3, i < rule->variables->len
                                               ? world_sort(world, rule_variable(rule, i)->type)
                                               : cell_sort);
  return store;
}

// Slots of different sorts belong to different blocks, and both blocks are being left.
Store *store_select(World *world, Term condition, const Store *a, const Store *b) {
  const Z3 *z3 = world->z3;
  Store *store = store_copy(world, a, MIN(a->count, b->count));
  store->payload = smt_if(z3, condition, a->payload, b->payload);
  for (size_t i = 0; i < store->count; i++) {
    if (smt_sort_of(z3, a->slots[i]) == smt_sort_of(z3, b->slots[i]))
      store->slots[i] = smt_if(z3, condition, a->slots[i], b->slots[i]);
    else
      store->count = i;
  }
  return store;
}

Finish finish_as(World *world, Store *store, Completion completion) {
  Finish finish = {.store = store};
  for (size_t i = 0; i < COMPLETION_COUNT; i++)
    finish.is[i] = smt_bool(world->z3, i == completion);
  return finish;
}

Finish finish_select(World *world, Term condition, Finish a, Finish b) {
  Finish finish = {.store = store_select(world, condition, a.store, b.store)};
  for (size_t i = 0; i < COMPLETION_COUNT; i++)
    finish.is[i] = smt_if(world->z3, condition, a.is[i], b.is[i]);
  return finish;
}

void finish_rename(World *world, Finish *finish, Completion from, Completion to) {
  finish->is[to] = smt_or(world->z3, finish->is[to], finish->is[from]);
  finish->is[from] = smt_bool(world->z3, false);
}

Term finish_differs(World *world, Finish a, Finish b) {
  const Z3 *z3 = world->z3;
  Term agree = smt_implies(z3, smt_or(z3, a.is[COMPLETION_RETURN], a.is[COMPLETION_THROW]),
                           smt_equal(z3, a.store->payload, b.store->payload));
  Term leaves_state = smt_bool(z3, false);
  for (size_t i = 0; i < COMPLETION_COUNT; i++) {
    agree = smt_and(z3, agree, smt_equal(z3, a.is[i], b.is[i]));
    if (i < ELEMENT_COMPLETIONS)
      leaves_state = smt_or(z3, leaves_state, a.is[i]);
  }
  for (size_t place = 0; place < world->place_count; place++) {
    Term seen = smt_and(z3, leaves_state, world_contains(world, world->rule->observed, place));
    Term equal = smt_equal(z3, a.store->slots[place], b.store->slots[place]);
    agree = smt_and(z3, agree, smt_implies(z3, seen, equal));
  }
  return smt_not(z3, agree);
}

size_t names_find(const World *world, Names names, const char *name) {
  for (size_t i = names.names ? names.names->len : 0; i > names.frame; i--)
    if (g_str_equal(names.names->pdata[i - 1], name))
      return world->place_count + i - 1;
  return rule_find_variable(world->rule, name);
}

size_t names_place(const World *world, Names names, size_t place) {
  const Rule *rule = world->rule;
  return place < rule->variables->len ? names_find(world, names, rule_variable(rule, place)->name)
                                      : place;
}

const Effect *store_effect(World *world, const Store *store, Names names, size_t element) {
  Term *view = world_allocate(world, world->place_count * sizeof(Term));
  for (size_t place = 0; place < world->place_count; place++)
    view[place] = store->slots[names_place(world, names, place)];
  return world->effect_of(world, element, view);
}

void store_apply(World *world, Store *store, Names names, const Effect *effect) {
  for (size_t place = 0; place < world->place_count; place++)
    store->slots[names_place(world, names, place)] = effect->after[place];
}
