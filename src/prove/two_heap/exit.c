// The end of a call: the results must agree, and the declared fields must correspond.
//
// If paired roots point to partners, and every node that they reach has a partner and is in sync,
// then c is the one-to-one map that the claim asks for, by induction along each list.
#include "prove/abstractions/brands.h"
#include "prove/two_heap/two_heap.h"

// A disjunction over the paired pointer roots of a side. In the template, $1 is the root and $2 is
// `argument`.
static const Formula *some_root(const Lowering *lowering, Side side, const char *template,
                                const char *argument) {
  Script *script = lowering->script;
  const Formula *formula = script_constant(script, KLEENE_FALSE);
  FOR_EACH_VALUE (const RootPair, pair, lowering->plan->correspondence->roots) {
    ProgramVariable *roots[SIDE_COUNT];
    if (two_heap_paired_roots(lowering, pair, roots) && roots[side]->sort == SORT_NODE)
      formula =
          script_or(script, formula, FORMULA(script, template, roots[side]->predicate, argument));
  }
  return formula;
}

const Formula *two_heap_live(const Lowering *lowering, Side side, const char *v) {
  return some_root(lowering, side, "r[$1]($2)", v);
}

// One of the library's tests, such as ORDER_DIFFERS($1), holds of some list of either side.
static const Formula *some_list(const Lowering *lowering, const char *test) {
  return script_or(lowering->script, some_root(lowering, SIDE_SUPER, test, NULL),
                   some_root(lowering, SIDE_SUB, test, NULL));
}

static const Formula *values_agree(const Lowering *lowering, Sort sort, Rvalue a, Rvalue b) {
  static const char *const tests[] = {[SORT_NODE] = "PARTNERS($1, $2)",
                                      [SORT_DATA] = "SAME_DATA($1, $2)",
                                      [SORT_FLAG] = "$1() <-> $2()"};
  return FORMULA(lowering->script, tests[sort], rvalue_predicate(a, sort),
                 rvalue_predicate(b, sort));
}

Point two_heap_compare_results(Lowering *lowering, Point from, Sort sort, Rvalue a, Rvalue b,
                               Alarm alarm) {
  Script *script = lowering->script;
  if (sort == SORT_COUNT) {
    if (a.variable || b.variable || a.constant != b.constant)
      two_heap_unmodelled(lowering, from, "ints that are counted or computed");
    return from;
  }
  const Formula *agree = values_agree(lowering, sort, a, b);
  // Two nodes may also differ if both are about to be dropped: no later call can reach them.
  if (sort == SORT_NODE && a.variable && b.variable)
    agree = FORMULA(script,
                    "@1 | SET($2) & SET($3)"
                    " & !(E(v) ($2(v) | $3(v)) & (|/{r[z](v) | r[twin[z]](v) : z in Root}))",
                    agree, a.variable->predicate, b.variable->predicate);
  return script_check(script, from, script_not(script, agree), alarm);
}

// ---- The correspondence

static Point check_roots(Lowering *lowering, Point from, const RootPair *pair) {
  ProgramVariable *roots[SIDE_COUNT];
  if (!two_heap_paired_roots(lowering, pair, roots)) {
    two_heap_unmodelled(lowering, from, "a %field line with a sentinel, a path or a counter");
    return from;
  }
  const Formula *agree = values_agree(lowering, roots[SIDE_SUB]->sort,
                                      (Rvalue){roots[SIDE_SUPER], 0}, (Rvalue){roots[SIDE_SUB], 0});
  return script_check(
      lowering->script, from, script_not(lowering->script, agree),
      (Alarm){ALARM_CORRESPONDENCE, script_text(lowering->script, "%s ~ %s may not hold",
                                                roots[SIDE_SUB]->name, roots[SIDE_SUPER]->name)});
}

// Two back fields correspond if each inverts n, and leads to no node outside the structure.
static const Formula *back_field_strays(const Lowering *lowering, const HeapField *back) {
  return FORMULA(lowering->script, "@1 | (E(v, w) @2 & $3(v, w) & !@4)",
                 some_root(lowering, back->side, "NOT_INVERSE($1, $2)", back->predicate),
                 two_heap_live(lowering, back->side, "v"), back->predicate,
                 two_heap_live(lowering, back->side, "w"));
}

// A closed formula that is 0 if the two fields correspond, or NULL if there is no way to tell.
static const Formula *fields_differ(const Lowering *lowering, const HeapField *a,
                                    const HeapField *b) {
  if (a == two_heap_data_field(lowering, SIDE_SUPER) &&
      b == two_heap_data_field(lowering, SIDE_SUB))
    return some_list(lowering, "DATA_DIFFERS($1)");
  if (!is_link(a) || plan_tracks(lowering->plan, a) != plan_tracks(lowering->plan, b))
    return NULL;
  if (plan_tracks(lowering->plan, a))
    return some_list(lowering, "ORDER_DIFFERS($1)");
  return script_or(lowering->script, back_field_strays(lowering, a),
                   back_field_strays(lowering, b));
}

static Point check_fields(Lowering *lowering, Point from, const FieldPair *pair) {
  const HeapField *a = model_heap_field(lowering->model, SIDE_SUPER, pair->field[SIDE_SUPER]);
  const HeapField *b = model_heap_field(lowering->model, SIDE_SUB, pair->field[SIDE_SUB]);
  const Formula *differ = fields_differ(lowering, a, b);
  if (!differ) {
    two_heap_unmodelled(lowering, from, "a %field line on a second data field, a bool or an int");
    return from;
  }
  return script_check(
      lowering->script, from, differ,
      (Alarm){ALARM_CORRESPONDENCE, script_text(lowering->script, "%s.%s ~ %s.%s may not hold",
                                                field_node(b->declared)->name, b->name,
                                                field_node(a->declared)->name, a->name)});
}

static Point check_correspondence(Lowering *lowering, Point from) {
  const Correspondence *correspondence = lowering->plan->correspondence;
  FOR_EACH_VALUE (const RootPair, pair, correspondence->roots)
    from = check_roots(lowering, from, pair);
  FOR_EACH_VALUE (const FieldPair, pair, correspondence->fields)
    from = check_fields(lowering, from, pair);
  // The checks above take c for the map on all that n reaches, whether or not a line pairs n.
  from = script_check(
      lowering->script, from, some_list(lowering, "ORDER_DIFFERS($1)"),
      (Alarm){ALARM_CORRESPONDENCE, "the lists may differ in their nodes or their order"});
  return script_check(
      lowering->script, from, some_list(lowering, "FREED_ALONE($1)"),
      (Alarm){ALARM_CORRESPONDENCE, "a node of the structure may be freed on one side only"});
}

Point two_heap_leave(Lowering *lowering, Point from, G_GNUC_UNUSED bool two_objects) {
  Script *script = lowering->script;
  const CallCase *call_case = lowering->call_case;
  FOR_EACH (const ProgramVariable, variable, call_case->routine[SIDE_SUB]->parameters)
    if (variable->sort == SORT_FLAG)
      from = CALL(script, from, "Copy_Flag($1, false)", variable->predicate);
  from = CALL(script, CALL(script, from, "End_Call()"), "Drop()");
  // A call that writes nothing leaves a state that has passed the checks before.
  if (!call_case->operation->constructor && !call_case_has(call_case, statement_writes))
    return from;
  return check_correspondence(lowering, brands_focus(lowering, from));
}
