// Statements on pointers. predicates/fused/side.tvp and link.tvp say how they are represented.
#include "prove/abstractions/reachability.h"

#include "prove/fused/paths.h"

Point pick_node(Lowering *lowering, Point from, const char *pick, const Formula *candidates) {
  Script *script = lowering->script;
  from = ACTION(script, from, "pick any of these nodes", "%p E(v) @1  { $2(v) = @1 & 1/2 }",
                candidates, pick);
  return CALL(script, from, "Choose($1)", pick);
}

Point load_link(Lowering *lowering, Point from, const char *x, const char *y,
                const HeapField *link) {
  Script *script = lowering->script;
  Point loaded = CALL(script, from, "Load_$1($2, $3)", link->predicate, x, y);
  // Along a list, what x reaches follows from what y does.
  if (link != list_link(lowering, link->side))
    loaded = CALL(script, loaded, "Settle($1)", x);
  g_autoptr(GPtrArray) pins = side_pins(lowering, link->side);
  FOR_EACH (const char, pin, pins)
    script_link(script, CALL(script, from, "LoadVia_$1($2, $3, $4)", link->predicate, x, y, pin),
                loaded);
  return loaded;
}

Point store_edge(Lowering *lowering, Point from, const char *x, const HeapField *link,
                 const char *y) {
  static const AlarmKind alarms[] = {ALARM_CYCLE, ALARM_SHARING};
  return script_call(lowering->script, from, TEMPLATE("Store_$1($2, $3)", link->predicate, x, y),
                     alarms, G_N_ELEMENTS(alarms));
}

Point store_link(Lowering *lowering, Point from, const char *x, const HeapField *link,
                 const char *y) {
  const LinkStore store = {x, link, y, script_meeting(lowering->script, from)};
  FOR_EACH_ABSTRACTION_WITH (divert_store, abstraction)
    if (from != NO_POINT)
      from = abstraction->divert_store(lowering, from, &store);
  if (from != NO_POINT)
    script_link(lowering->script, store_edge(lowering, from, x, link, y), store.done);
  return store.done;
}

Point drop_unreachable(Lowering *lowering, Point from) {
  FOR_EACH_ABSTRACTION_WITH (before_drop, abstraction)
    from = abstraction->before_drop(lowering, from);
  return CALL(lowering->script, from, "Drop()");
}

// As long as no node of the chain is a pin, it consists of backbone edges, so its earlier nodes are
// among those that reach its last.
Point check_path(Lowering *lowering, Point from, const Routine *routine, const Statement *check) {
  if (!plan_tracks(lowering->plan, routine_field(routine, check)))
    return NO_POINT;
  Script *script = lowering->script;
  const Formula *safe = FORMULA(
      script, "E(v) $1(v) & !freed[$2](v) & !(|/{s(v) : s in Pin_$2}) & ($3(v) | !r[$3](v))",
      routine_predicate(routine, check, &check->right), side_letter(routine->side),
      routine_predicate(routine, check, &check->left));
  return script_check(
      script, from, script_not(script, safe),
      (Alarm){ALARM_UNMODELLED, "a recursion that goes back to the nodes that it relinks"});
}

// ---- Statements

// The node is a new individual, or the one that the other side has just allocated.
static Point allocate(const Translation *translation) {
  Script *script = translation->lowering->script;
  const char *x = translation_target(translation),
             *letter = side_letter(translation->routine->side);
  if (translation->at->storage == STORAGE_STACK)
    return CALL(script, translation->from, "Automatic_$1($2)", letter, x);
  const Point done = CALL(script, translation->from, "New_$1($2)", letter, x);
  script_link(script, CALL(script, translation->from, "Claim_$1($2)", letter, x), done);
  return done;
}

// The fields of a freed node cannot be read, so they may as well be null.
static Successors release(const Translation *translation) {
  Lowering *lowering = translation->lowering;
  Script *script = lowering->script;
  const Side side = translation->routine->side;
  const char *x = translation_left(translation);
  Point from = translation->from;
  Successors after = goes_to(CALL(script, from, "Equal($1, null)", x));
  FOR_EACH (const HeapField, field, lowering->model->fields)
    if (is_link(field) && field->side == side && field->declared)
      from = store_link(lowering, from, x, field, "null");
  script_link(script, CALL(script, from, "Free_$1($2)", side_letter(side), x), after.next);
  if (translation->faults) {
    after.fault = CALL(script, translation->from, "Freed_$1($2)", side_letter(side), x);
    after.alarm = (Alarm){ALARM_FAULT, "a node may be freed twice"};
  }
  return after;
}

// After `n.prev = x.prev`, two pointers lead to a node that no variable may hold. In a summary it
// would no longer be the same for both. That happens where the client passes x, since no walk has
// then come by that node.
static Point keep_target_apart(const Translation *translation, const HeapField *link) {
  Lowering *lowering = translation->lowering;
  if (plan_tracks(lowering->plan, link) ||
      operation_node_count(lowering->call_case->operation) == 0 ||
      routine_facts(translation->routine, translation->at)->in_loop)
    return translation->from;
  return ACTION(lowering->script, translation->from, "keep the target apart",
                "{ touched(v) = touched(v) | $1(v) }", translation_right(translation));
}

static Successors execute(const Translation *translation) {
  Lowering *lowering = translation->lowering;
  const Point from = translation->from;
  const HeapField *link = routine_field(translation->routine, translation->at);
  switch (translation->at->kind) {
  case STATEMENT_BRANCH:
    return branch_on_equality(translation, "Equal", "Unequal");
  case STATEMENT_LOAD:
    return goes_to(load_link(lowering, from, translation_target(translation),
                             translation_left(translation), link));
  case STATEMENT_STORE:
    return goes_to(store_link(lowering, keep_target_apart(translation, link),
                              translation_left(translation), link, translation_right(translation)));
  case STATEMENT_NEW:
    return goes_to(allocate(translation));
  case STATEMENT_FREE:
    return release(translation);
  default:
    g_assert(translation->at->kind == STATEMENT_COPY);
    return goes_to(CALL(lowering->script, from, "Copy($1, $2)", translation_target(translation),
                        translation_left(translation)));
  }
}

// ---- Pointers as values

static GPtrArray *predicates(const Lowering *lowering, const ProgramVariable *variable) {
  GPtrArray *names = own_predicate(lowering, variable);
  g_ptr_array_add(names, (gpointer)script_text(lowering->script, "r[%s]", variable->predicate));
  return names;
}

static void copy(const Lowering *lowering, Action *draft, const ProgramVariable *variable,
                 Rvalue value) {
  CLAUSES(lowering->script, draft, "{ $1(v) = $2(v)  r[$1](v) = r[$2](v) }", variable->predicate,
          rvalue_predicate(value, SORT_NODE));
}

static const Formula *equal(const Lowering *lowering, Rvalue left, Rvalue right) {
  return FORMULA(lowering->script, "A(v) $1(v) <-> $2(v)", rvalue_predicate(left, SORT_NODE),
                 rvalue_predicate(right, SORT_NODE));
}

static const Formula *keeps(const Lowering *lowering, const ProgramVariable *variable) {
  return FORMULA(lowering->script, "r[$1](v)", variable->predicate);
}

// Any node of the structure. Being one individual, it is a pair of nodes that correspond.
static Point pass_node(Lowering *lowering, Point from, guint position) {
  Script *script = lowering->script;
  from = pick_node(lowering, from, "pick1", fused_passable(lowering));
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    const Routine *routine = lowering->call_case->routine[side];
    const ProgramVariable *variable = routine ? routine->parameters->pdata[position] : NULL;
    if (variable && routine_is_live(routine, routine->function->statements, variable)) {
      from = CALL(script, from, "Take_$1($2, pick1)", side_letter(side), variable->predicate);
      from = CALL(script, from, "Settle($1)", variable->predicate);
    }
  }
  return CALL(script, from, "Point(pick1, null)");
}

const Representation node_representation = {
    .predicates = predicates,
    .copy = copy,
    .equal = equal,
    .keeps = keeps,
    .pass = pass_node,
    .execute = execute,
};

// ---- The module

// In a tree, the marks of the path that a loop has taken would keep its nodes apart for ever.
static Point fade_path(Lowering *lowering, Point from, const Arrival *arrival) {
  const Side side = arrival->routine->side;
  const Loop *loop = arrival->loop;
  if (!arrival->in_step || !plan_has_trees(lowering->plan, side))
    return from;
  if (!plan_schedule(lowering->plan, lowering->call_case).trailing)
    return CALL(lowering->script, from, "Fade(null)");
  const bool marks_matter =
      loop->followed || !loop->cursor ||
      routine_has(lowering->call_case->routine[side_other(side)], statement_heads_followed_loop);
  return marks_matter ? from : CALL(lowering->script, from, "Fade($1)", loop->cursor->predicate);
}

static bool checks_path(G_GNUC_UNUSED const Routine *routine, const Statement *at) {
  return at->kind == STATEMENT_CHECK_PATH;
}

static void suggest(const Setback *setback, GArray *features) {
  Features stacked = setback->plan->features;
  stacked.suspending = true;
  if (model_has(setback->model, checks_path))
    g_array_append_val(features, stacked);
}

const Abstraction reachability_abstraction = {
    .declare = reachability_declare,
    .explain = reachability_explain,
    .at_loop_head = fade_path,
    .suggest = suggest,
};
