// The semantics of instances: a sketch whose choices are left to Z3.
#include "apps/refactor/holes.h"

#include "apps/refactor/conditions.h"
#include "apps/refactor/execute.h"

#include <string.h>

Term holes_picks(const Holes *holes, size_t choice, size_t index) {
  g_assert(index < sketch_choice(holes->sketch, choice)->count);
  const Z3 *z3 = holes->semantics.z3;
  bool is_last = index + 1 == sketch_choice(holes->sketch, choice)->count;
  Term picks = is_last ? smt_bool(z3, true) : holes->flags[choice][index];
  for (size_t i = 0; i < index; i++)
    picks = smt_and(z3, picks, smt_not(z3, holes->flags[choice][i]));
  return picks;
}

static Term is_plain(const Holes *holes, size_t choice) {
  return holes_picks(holes, choice, 0);
}

static Term is_set(const Holes *holes, size_t choice) {
  return smt_not(holes->semantics.z3, is_plain(holes, choice));
}

// What `build` makes of the chosen value.
static Term by_choice(Holes *holes, size_t choice, Term (*build)(const Semantics *, int64_t, Term),
                      Term operand) {
  const SketchChoice *domain = sketch_choice(holes->sketch, choice);
  Term term = build(&holes->semantics, domain->values[domain->count - 1], operand);
  for (size_t i = domain->count - 1; i-- > 0;)
    term = smt_if(holes->semantics.z3, holes->flags[choice][i],
                  build(&holes->semantics, domain->values[i], operand), term);
  semantics_spend(&holes->semantics, domain->count);
  return term;
}

// A constant if `operand` is NULL; otherwise the factor is a coefficient, from -1 to 2.
static Term build_multiple(const Semantics *semantics, int64_t factor, Term operand) {
  Term constant = smt_int(semantics->z3, factor);
  if (!operand || factor == 0)
    return constant;
  if (factor == -1)
    return smt_subtract(semantics->z3, smt_int(semantics->z3, 0), operand);
  return factor == 1 ? operand : smt_add(semantics->z3, operand, operand);
}

static Term build_comparison(const Semantics *semantics, int64_t op, Term operand) {
  return semantics_operate(semantics, (Operator)op, operand, smt_int(semantics->z3, 0));
}

static Term sum_term(Holes *holes, SketchSum sum, TypeKind type, const Term *places) {
  const Z3 *z3 = holes->semantics.z3;
  Term total = by_choice(holes, sum.constant, build_multiple, NULL);
  for (size_t place = 0; place < holes->semantics.place_count; place++) {
    Term value = places[place];
    if (sketch_place_type(holes->sketch, place) == TYPE_BOOL)
      value = smt_if(z3, value, smt_int(z3, 1), smt_int(z3, 0));
    total = smt_add(z3, total, by_choice(holes, sum.coefficients + place, build_multiple, value));
  }
  return type == TYPE_BOOL ? by_choice(holes, sum.comparison, build_comparison, total) : total;
}

static Term completes_as(const Holes *holes, const SketchCase *chosen, Completion completion) {
  const SketchChoice *domain = sketch_choice(holes->sketch, chosen->completion);
  for (size_t i = 0; i < domain->count; i++)
    if (domain->values[i] == completion)
      return holes_picks(holes, chosen->completion, i);
  return smt_bool(holes->semantics.z3, false);
}

// The assignments run in turn, so each sum sees those before it.
static ElementEffect *case_effect(Holes *holes, const SketchCase *chosen, TypeKind type,
                                  const Term *view) {
  Semantics *semantics = &holes->semantics;
  ElementEffect *effect = semantics_new_effect(semantics);
  memcpy(effect->after, view, semantics->place_count * sizeof(Term));
  for (size_t place = 0; place < semantics->place_count; place++) {
    effect->writes[place] = is_set(holes, chosen->assigns + place);
    if (smt_is(semantics->z3, effect->writes[place], false))
      continue;
    Term value = sum_term(holes, chosen->values[place], sketch_place_type(holes->sketch, place),
                          effect->after);
    effect->after[place] = smt_if(semantics->z3, effect->writes[place], value, view[place]);
  }
  for (size_t i = 0; i < ELEMENT_COMPLETIONS; i++)
    effect->is[i] = completes_as(holes, chosen, i);
  effect->exception = by_choice(holes, chosen->exception, build_multiple, NULL);
  effect->value = sum_term(holes, chosen->result, type, effect->after);
  effect->result = type == TYPE_VOID ? effect->value : smt_int(semantics->z3, 0);
  return effect;
}

static void select_each(const Z3 *z3, Term guard, const Term *then, Term *otherwise, size_t count) {
  for (size_t i = 0; i < count; i++)
    otherwise[i] = smt_if(z3, guard, then[i], otherwise[i]);
}

static const ElementEffect *effect_of(Semantics *semantics, size_t element, const Term *view) {
  Holes *holes = (Holes *)semantics;
  TypeKind type = rule_element(semantics->rule, element)->type;
  size_t index = holes->sketch->size.cases - 1;
  ElementEffect *effect =
      case_effect(holes, sketch_case(holes->sketch, element, index), type, view);
  while (index-- > 0) {
    const SketchCase *earlier = sketch_case(holes->sketch, element, index);
    Term guard = sum_term(holes, earlier->guard, TYPE_BOOL, view);
    const ElementEffect *then = case_effect(holes, earlier, type, view);
    select_each(semantics->z3, guard, then->is, effect->is, ELEMENT_COMPLETIONS);
    select_each(semantics->z3, guard, then->writes, effect->writes, semantics->place_count);
    select_each(semantics->z3, guard, then->after, effect->after, semantics->place_count);
    select_each(semantics->z3, guard, &then->result, &effect->result, 1);
    select_each(semantics->z3, guard, &then->exception, &effect->exception, 1);
    select_each(semantics->z3, guard, &then->value, &effect->value, 1);
  }
  for (size_t place = 0; place < semantics->place_count; place++) {
    Term changes =
        smt_not(semantics->z3, smt_equal(semantics->z3, effect->after[place], view[place]));
    holes->acts[element] = smt_or(semantics->z3, holes->acts[element], changes);
  }
  return effect;
}

static Term is_member(Semantics *semantics, size_t set, size_t place) {
  const Holes *holes = (const Holes *)semantics;
  return is_set(holes, holes->sketch->members + set * semantics->place_count + place);
}

// The cells are all the locations there are.
static Term everywhere(Semantics *semantics, Term claim) {
  (void)semantics;
  return claim;
}

// Follows a few rounds. A loop whose last round changes nothing is endless; any other is cut.
static MergedState run_loop(Semantics *semantics, Executor *executor, const Stmt *loop,
                            MergedState start) {
  const Z3 *z3 = semantics->z3;
  Holes *holes = (Holes *)semantics;
  MergedState previous = start, last = start;
  Term repeats = smt_and(z3, executor->context, executor->now->reached);
  for (size_t i = 0; i < holes->sketch->size.rounds && !semantics->gave_up; i++) {
    previous = last;
    last = execute_segment(executor, loop, SEGMENT_ROUND, previous);
    repeats = i == 1 ? smt_and(z3, repeats, last.is[COMPLETION_RUNNING]) : repeats;
  }
  holes->repeats =
      smt_or(z3, holes->repeats, smt_and(z3, repeats, smt_not(z3, last.is[COMPLETION_RUNNING])));
  Term stuck = last.is[COMPLETION_RUNNING];
  for (size_t slot = 0; slot < last.store->count; slot++)
    stuck = smt_and(z3, stuck, smt_equal(z3, last.store->slots[slot], previous.store->slots[slot]));
  merged_rename(semantics, &last, COMPLETION_RUNNING, COMPLETION_CUT);
  return merged_select(semantics, stuck, merged_as(semantics, last.store, COMPLETION_ENDLESS),
                       last);
}

void holes_init(Holes *holes, const Z3 *z3, const Sketch *sketch) {
  *holes = (Holes){.semantics = {.z3 = z3,
                                 .rule = sketch->rule,
                                 .place_count = sketch->place_count,
                                 .recursions = sketch->size.rounds,
                                 .memory = g_ptr_array_new_with_free_func(g_free),
                                 .is_member = is_member,
                                 .effect_of = effect_of,
                                 .everywhere = everywhere,
                                 .run_loop = run_loop},
                   .sketch = sketch,
                   .repeats = smt_bool(z3, false)};
  holes->acts = semantics_allocate(&holes->semantics, sketch->rule->elements->len * sizeof(Term));
  for (size_t element = 0; element < sketch->rule->elements->len; element++)
    holes->acts[element] = smt_bool(z3, false);
  holes->flags = semantics_allocate(&holes->semantics, sketch->choices->len * sizeof(Term *));
  for (size_t choice = 0; choice < sketch->choices->len; choice++) {
    size_t count = sketch_choice(sketch, choice)->count - 1;
    holes->flags[choice] = semantics_allocate(&holes->semantics, count * sizeof(Term));
    for (size_t i = 0; i < count; i++)
      holes->flags[choice][i] = smt_fresh_bool(z3);
  }
  holes->start = store_fresh(&holes->semantics, smt_int_sort(z3));
}

void holes_clear(Holes *holes) {
  g_ptr_array_unref(holes->semantics.memory);
}

static void require_reads(Holes *holes, SketchSum sum, Region reads, GPtrArray *conditions) {
  for (size_t place = 0; place < holes->semantics.place_count; place++)
    g_ptr_array_add(conditions,
                    smt_or(holes->semantics.z3, is_plain(holes, sum.coefficients + place),
                           semantics_contains(&holes->semantics, reads, place)));
}

Term holes_respect_frames(Holes *holes) {
  Semantics *semantics = &holes->semantics;
  const Sketch *sketch = holes->sketch;
  g_autoptr(GPtrArray) conditions = g_ptr_array_new();
  for (size_t i = 0; i < semantics->rule->elements->len * sketch->size.cases; i++) {
    const Element *element = rule_element(semantics->rule, i / sketch->size.cases);
    const SketchCase *chosen = &sketch->cases[i];
    require_reads(holes, chosen->guard, element->reads, conditions);
    require_reads(holes, chosen->result, element->reads, conditions);
    for (size_t place = 0; place < semantics->place_count; place++) {
      Term assigns = is_set(holes, chosen->assigns + place);
      Term may = semantics_contains(semantics, element->assigns, place);
      Term must = semantics_contains(semantics, element->overwrites, place);
      g_ptr_array_add(conditions, smt_implies(semantics->z3, assigns, may));
      g_ptr_array_add(conditions, smt_implies(semantics->z3, must, assigns));
      require_reads(holes, chosen->values[place], element->reads, conditions);
    }
  }
  return smt_all(semantics->z3, conditions);
}

static Term is_plain_sum(const Holes *holes, SketchSum sum) {
  const Z3 *z3 = holes->semantics.z3;
  Term plain = smt_and(z3, is_plain(holes, sum.constant), is_plain(holes, sum.comparison));
  for (size_t place = 0; place < holes->semantics.place_count; place++)
    plain = smt_and(z3, plain, is_plain(holes, sum.coefficients + place));
  return plain;
}

Term holes_are_tidy(const Holes *holes) {
  const Z3 *z3 = holes->semantics.z3;
  const Sketch *sketch = holes->sketch;
  g_autoptr(GPtrArray) conditions = g_ptr_array_new();
  for (size_t i = 0; i < sketch->rule->elements->len * sketch->size.cases; i++) {
    const SketchCase *chosen = &sketch->cases[i];
    bool is_statement = rule_element(sketch->rule, i / sketch->size.cases)->type == TYPE_VOID;
    Term has_result =
        completes_as(holes, chosen, is_statement ? COMPLETION_RETURN : COMPLETION_NORMAL);
    g_ptr_array_add(conditions, smt_or(z3, has_result, is_plain_sum(holes, chosen->result)));
    g_ptr_array_add(conditions, smt_or(z3, completes_as(holes, chosen, COMPLETION_THROW),
                                       is_plain(holes, chosen->exception)));
    for (size_t place = 0; place < sketch->place_count; place++)
      g_ptr_array_add(conditions, smt_or(z3, is_set(holes, chosen->assigns + place),
                                         is_plain_sum(holes, chosen->values[place])));
  }
  return smt_all(z3, conditions);
}

Term holes_meet_assumptions(Holes *holes, const Store *store, bool about_elements) {
  Semantics *semantics = &holes->semantics;
  g_autoptr(GPtrArray) conditions = g_ptr_array_new();
  for (size_t i = 0; i < semantics->rule->assumptions->len && !semantics->gave_up; i++) {
    const Assumption *assumption = rule_assumption(semantics->rule, i);
    if (assumption->expr && (assumption->elements != 0) == about_elements)
      g_ptr_array_add(conditions, condition_term(semantics, &(ConditionScope){.store = store},
                                                 assumption->expr));
  }
  return smt_all(semantics->z3, conditions);
}

Term holes_reach_goal(Holes *holes, SynthesisGoal goal) {
  Semantics *semantics = &holes->semantics;
  const Z3 *z3 = semantics->z3;
  if (goal == GOAL_NONE)
    return smt_bool(z3, true);
  MergedState before = execute_version(semantics, VERSION_BEFORE, holes->start);
  MergedState after = execute_version(semantics, VERSION_AFTER, holes->start);
  Term unwanted = before.is[COMPLETION_REQUIRE];
  if (goal != GOAL_ANY_RUN)
    unwanted = smt_or(z3, unwanted, merged_either_is(z3, before, after, COMPLETION_CUT));
  if (goal == GOAL_END || rule_assumes_termination(semantics->rule))
    unwanted = smt_or(z3, unwanted, merged_either_is(z3, before, after, COMPLETION_ENDLESS));
  Term wanted =
      goal == GOAL_DIFFERENCE ? merged_differs(semantics, before, after) : smt_bool(z3, true);
  return smt_and(z3, wanted, smt_not(z3, unwanted));
}

Term holes_activity(const Holes *holes) {
  const Z3 *z3 = holes->semantics.z3;
  Term zero = smt_int(z3, 0);
  Term activity = smt_if(z3, holes->repeats, smt_int(z3, 2), zero);
  for (size_t element = 0; element < holes->semantics.rule->elements->len; element++)
    activity = smt_add(z3, activity, smt_if(z3, holes->acts[element], smt_int(z3, 1), zero));
  return activity;
}

Store *holes_store(Holes *holes, const int64_t *values) {
  const Z3 *z3 = holes->semantics.z3;
  Store *store = store_fresh(&holes->semantics, smt_int_sort(z3));
  for (size_t place = 0; place < store->count; place++)
    store->slots[place] = sketch_place_type(holes->sketch, place) == TYPE_BOOL
                              ? smt_bool(z3, values[place])
                              : smt_int(z3, values[place]);
  return store;
}

Term holes_fill(const Holes *holes, const Instance *instance, Term term) {
  const Z3 *z3 = holes->semantics.z3;
  g_autoptr(GPtrArray) flags = g_ptr_array_new();
  g_autoptr(GPtrArray) values = g_ptr_array_new();
  for (size_t choice = 0; choice < holes->sketch->choices->len; choice++) {
    for (size_t i = 0; i + 1 < sketch_choice(holes->sketch, choice)->count; i++) {
      g_ptr_array_add(flags, holes->flags[choice][i]);
      g_ptr_array_add(values, smt_bool(z3, instance->picks[choice] == i));
    }
  }
  Term filled =
      smt_substitute(z3, term, flags->len, (const Term *)flags->pdata, (const Term *)values->pdata);
  return smt_simplify(z3, filled);
}
