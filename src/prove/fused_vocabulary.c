// Which predicates a claim gets. This writes the sets that the library in predicates/fused/ and
// tvp/fused/ ranges over, and includes its files once for each side, pointer field and data class.
#include "prove/fused.h"

#include "prove/sorts.h"

const char *fused_term(Rvalue term, Sort sort) {
  if (term.variable)
    return term.variable->predicate;
  if (sort == SORT_FLAG)
    return term.constant ? "true" : "false";
  g_assert(sort != SORT_DATA || term.constant == 0); // constants.c has replaced the others
  return "null";
}

const char *fused_operand(const Routine *routine, const Statement *at, const Operand *operand) {
  return fused_term(routine_value(routine, *operand), routine_sort(routine, at, operand));
}

// ---- Pins

size_t fused_sentinel_count(const Lowering *lowering, Side side) {
  size_t most = 0;
  FOR_EACH (const CallCase, call_case, lowering->model->call_cases)
    if (call_case->operation->constructor && lowering->plan->features.sentinels)
      most = MAX(most, routine_straight_allocations(call_case->routine[side]));
  return MIN(most, (size_t)MAX_SENTINELS);
}

const char *fused_sentinel(const Lowering *lowering, Side side, size_t number) {
  return script_text(lowering->script, "sentinel%zu_%s", number + 1, side_letter(side));
}

const HeapField *fused_list_link(const Lowering *lowering, Side side) {
  if (lowering->plan->backbone[side].count == 1)
    FOR_EACH (const HeapField, field, lowering->model->fields)
      if (field->side == side && plan_tracks(lowering->plan, field))
        return field;
  return NULL;
}

const char *fused_loop_pin(const Lowering *lowering, Side side) {
  if (!lowering->plan->features.cycles[side] || !fused_list_link(lowering, side))
    return NULL;
  return side == SIDE_SUPER ? "loop_a" : "loop_b";
}

const char **fused_pins(const Lowering *lowering, Side side) {
  const size_t count = fused_sentinel_count(lowering, side);
  const char **pins = g_new0(const char *, count + 2);
  for (size_t i = 0; i < count; i++)
    pins[i] = fused_sentinel(lowering, side, i);
  pins[count] = fused_loop_pin(lowering, side);
  return pins;
}

static bool is_pointer_root(const ProgramVariable *variable, Side side) {
  return variable->kind == VARIABLE_ROOT && variable->sort == SORT_NODE && variable->side == side;
}

const char *fused_reach(const Lowering *lowering, Side side, Holder holder,
                        const StaticObject *object, const char *v) {
  Script *script = lowering->script;
  const char *reach = NULL;
  FOR_EACH (const ProgramVariable, variable, lowering->model->variables)
    if (is_pointer_root(variable, side) && variable->object->holder == holder &&
        (!object || variable->object == object))
      reach = script_or(script, reach, "r[%s](%s)", variable->predicate, v);
  const char *loop = fused_loop_pin(lowering, side);
  if (reach && loop)
    reach = script_or(script, reach, "r[%s](%s)", loop, v);
  return script_any(script, reach);
}

// ---- Which pointer fields are related
//
// In lists, all are: a field that goes stale must not let its node melt into a summary. In trees
// that would tell left children from right ones, and multiply the structures.

static bool has_trees(const Lowering *lowering) {
  return plan_has_trees(lowering->plan, SIDE_SUPER) || plan_has_trees(lowering->plan, SIDE_SUB);
}

static guint position_of(const Lowering *lowering, const HeapField *field) {
  guint position = 0;
  g_ptr_array_find(lowering->model->fields, field, &position);
  return position;
}

static bool are_partners(const Plan *plan, const HeapField *super, const HeapField *sub) {
  FOR_EACH_VALUE (const FieldPair, pair, plan->correspondence->fields)
    if (pair->field[SIDE_SUPER] == super->declared && pair->field[SIDE_SUB] == sub->declared)
      return true;
  const Backbone *backbone = plan->backbone;
  for (size_t i = 0; i < MIN(backbone[SIDE_SUPER].count, backbone[SIDE_SUB].count); i++)
    if (backbone[SIDE_SUPER].fields[i] == super->declared &&
        backbone[SIDE_SUB].fields[i] == sub->declared)
      return true;
  return false;
}

// Of two fields, that of Super or else the earlier one comes first in same[f,g].
static bool declares_same(const Lowering *lowering, const HeapField *f, const HeapField *g) {
  if (!is_link(f) || !is_link(g) || f->side > g->side)
    return false;
  if (f->side == g->side)
    return !has_trees(lowering) && position_of(lowering, f) < position_of(lowering, g);
  return !has_trees(lowering) || are_partners(lowering->plan, f, g);
}

const char *fused_same(const Lowering *lowering, const HeapField *f, const HeapField *g) {
  if (declares_same(lowering, f, g))
    return script_text(lowering->script, "same[%s, %s]", f->predicate, g->predicate);
  return declares_same(lowering, g, f) ? fused_same(lowering, g, f) : NULL;
}

const char *fused_inverse(const Lowering *lowering, const HeapField *f, const HeapField *g) {
  if (!is_link(f) || !is_link(g) || f == g)
    return NULL;
  const Plan *plan = lowering->plan;
  const bool down_then_up = plan_tracks(plan, f) && !plan_tracks(plan, g) && g->declared;
  const bool stack_then_down = !f->declared && plan_tracks(plan, g);
  if (has_trees(lowering) && (f->side != g->side || !(down_then_up || stack_then_down)))
    return NULL;
  return script_text(lowering->script, "inv[%s, %s]", f->predicate, g->predicate);
}

bool fused_points_upward(const Lowering *lowering, const HeapField *f) {
  return is_link(f) && f->declared && plan_has_trees(lowering->plan, f->side) &&
         !plan_tracks(lowering->plan, f);
}

// ---- Classes of data

typedef enum DataUse { USE_ORDER, USE_COPY, USE_NODE_COMPARISON } DataUse;

static bool is_variable(Rvalue term) {
  return term.variable && term.variable->kind != VARIABLE_ARGUMENT;
}

static bool has_use(const Routine *routine, const Statement *at, size_t data_class, DataUse use) {
  if (use == USE_COPY)
    return statement_stores_data(routine, at) &&
           routine_field(routine, at)->data_class == data_class &&
           is_variable(routine_value(routine, at->right));
  if (!statement_compares_data(routine, at))
    return false;
  const Rvalue left = routine_value(routine, at->left), right = routine_value(routine, at->right);
  return data_class_of(left, right) == data_class &&
         (use == USE_ORDER ? statement_compares_order(routine, at)
                           : is_variable(left) && is_variable(right));
}

static bool class_has_use(const Lowering *lowering, size_t data_class, DataUse use) {
  FOR_EACH (const Routine, routine, lowering->model->routines)
    FOR_EACH_STATEMENT (const Statement, statement, routine->function)
      if (has_use(routine, statement, data_class, use))
        return true;
  return false;
}

bool fused_class_copies(const Lowering *lowering, size_t data_class) {
  return class_has_use(lowering, data_class, USE_COPY);
}

bool fused_class_has_pivot(const Lowering *lowering, size_t data_class) {
  return class_has_use(lowering, data_class, USE_NODE_COMPARISON);
}

size_t fused_sorted_class(const Lowering *lowering) {
  if (lowering->plan->features.order == ORDER_NONE || !fused_list_link(lowering, SIDE_SUPER) ||
      !fused_list_link(lowering, SIDE_SUB))
    return NO_INDEX;
  for (size_t data_class = 0; data_class < lowering->model->data_classes; data_class++)
    if (class_has_use(lowering, data_class, USE_ORDER))
      return data_class;
  return 0;
}

// ---- Writing the sets

// A set in the making, without repetitions.
typedef GPtrArray SetMembers;

static void add(SetMembers *members, const char *name) {
  if (name && !g_ptr_array_find_with_equal_func(members, name, g_str_equal, NULL))
    g_ptr_array_add(members, (gpointer)name);
}

// Writes the set NAME_SUFFIX, and empties `members` for the next.
static void write_set(const Lowering *lowering, SetMembers *members, const char *name,
                      const char *suffix) {
  Script *script = lowering->script;
  const char *list = NULL;
  FOR_EACH (const char, member, members)
    list = script_list(script, list, member);
  script_set(script, suffix ? script_text(script, "%s_%s", name, suffix) : name, list);
  g_ptr_array_set_size(members, 0);
}

// A bit for each VariableKind.
enum {
  LOCALS = 1 << VARIABLE_LOCAL,
  ROOTS = 1 << VARIABLE_ROOT,
  ARGUMENTS = 1 << VARIABLE_ARGUMENT
};

static void add_variables(const Lowering *lowering, SetMembers *members, Sort sort, unsigned kinds,
                          const Side *side) {
  FOR_EACH (const ProgramVariable, variable, lowering->model->variables)
    if (variable->sort == sort && (kinds & 1U << variable->kind) &&
        (!side || variable->side == *side))
      add(members, variable->predicate);
}

typedef bool HeapFieldTest(const Lowering *lowering, const HeapField *field);

static bool is_any(G_GNUC_UNUSED const Lowering *lowering, G_GNUC_UNUSED const HeapField *field) {
  return true;
}

static bool is_tracked(const Lowering *lowering, const HeapField *field) {
  return plan_tracks(lowering->plan, field);
}

static void add_fields(const Lowering *lowering, SetMembers *members, Sort sort, const Side *side,
                       HeapFieldTest *test) {
  FOR_EACH (const HeapField, field, lowering->model->fields)
    if (field->sort == sort && (!side || field->side == *side) && test(lowering, field))
      add(members, field->predicate);
}

static void add_pins(const Lowering *lowering, SetMembers *members, Side side) {
  g_autofree const char **pins = fused_pins(lowering, side);
  for (size_t i = 0; pins[i]; i++)
    add(members, pins[i]);
}

static void write_side_sets(const Lowering *lowering, SetMembers *members, Side side) {
  const char *letter = side_letter(side);
  add_variables(lowering, members, SORT_NODE, ROOTS | LOCALS, &side);
  add_pins(lowering, members, side);
  if (fused_loop_pin(lowering, side))
    add(members, script_text(lowering->script, "behind_%s", letter));
  write_set(lowering, members, "Var", letter);
  add_variables(lowering, members, SORT_NODE, ROOTS, &side);
  write_set(lowering, members, "Root", letter);
  add_pins(lowering, members, side);
  write_set(lowering, members, "Pin", letter);
  for (size_t i = 0; i < fused_sentinel_count(lowering, side); i++)
    add(members, fused_sentinel(lowering, side, i));
  write_set(lowering, members, "Sentinel", letter);
  add_fields(lowering, members, SORT_NODE, &side, is_any);
  write_set(lowering, members, "Link", letter);
  add_fields(lowering, members, SORT_NODE, &side, is_tracked);
  write_set(lowering, members, "Tracked", letter);
  add_fields(lowering, members, SORT_NODE, &side, fused_points_upward);
  write_set(lowering, members, "Upward", letter);
  add_fields(lowering, members, SORT_DATA, &side, is_any);
  write_set(lowering, members, "Datum", letter);
  add_fields(lowering, members, SORT_FLAG, &side, is_any);
  write_set(lowering, members, "Own", letter);
}

typedef enum LinkRelation {
  LINKS_SAME,
  LINKS_SAME_AS,
  LINKS_INV,
  LINKS_INV_OF,
  LINKS_ACROSS,
  LINKS_COUNT
} LinkRelation;

static void write_link_sets(const Lowering *lowering, SetMembers *members, const HeapField *f) {
  static const char *const names[LINKS_COUNT] = {"Same", "SameAs", "Inv", "InvOf", "Across"};
  for (LinkRelation relation = 0; relation < LINKS_COUNT; relation++) {
    FOR_EACH (const HeapField, g, lowering->model->fields) {
      const bool related[LINKS_COUNT] = {
          declares_same(lowering, f, g), declares_same(lowering, g, f),
          fused_inverse(lowering, f, g), fused_inverse(lowering, g, f),
          is_link(g) && g->side != f->side};
      if (related[relation])
        add(members, g->predicate);
    }
    write_set(lowering, members, names[relation], f->predicate);
  }
}

static void add_copies(const Lowering *lowering, SetMembers *members, size_t data_class) {
  for (int copy = 1; copy <= 2 && fused_class_copies(lowering, data_class); copy++)
    add(members, script_text(lowering->script, "copy%d_k%zu", copy, data_class));
}

static void add_pivot(const Lowering *lowering, SetMembers *members, size_t data_class) {
  if (fused_class_has_pivot(lowering, data_class))
    add(members, script_text(lowering->script, "pivot_k%zu", data_class));
}

static void add_memos(const Lowering *lowering, SetMembers *members) {
  g_autoptr(GPtrArray) variables = fused_memo_variables(lowering);
  FOR_EACH (const char, v, variables)
    add(members, v);
}

static void write_class_sets(const Lowering *lowering, SetMembers *members, size_t data_class) {
  const char *name = script_text(lowering->script, "k%zu", data_class);
  FOR_EACH (const HeapField, field, lowering->model->fields)
    if (field->sort == SORT_DATA && field->data_class == data_class)
      add(members, field->predicate);
  write_set(lowering, members, "Data", name);
  add_variables(lowering, members, SORT_DATA, ARGUMENTS, NULL);
  add_copies(lowering, members, data_class);
  write_set(lowering, members, "Source", name);
  add_variables(lowering, members, SORT_DATA, ARGUMENTS, NULL);
  add_pivot(lowering, members, data_class);
  write_set(lowering, members, "Pivot", name);
  FOR_EACH (const ProgramVariable, variable, lowering->model->variables)
    if (variable->sort == SORT_DATA && variable->kind == VARIABLE_ROOT &&
        (variable->data_class == data_class || variable->data_class == DATA_CLASS_MIXED))
      add(members, variable->predicate);
  write_set(lowering, members, "Lasting", name);
}

// Adds the sets of the ints, or else their offsets.
static void add_counts(const Lowering *lowering, SetMembers *members, bool sets) {
  FOR_EACH (const ProgramVariable, variable, lowering->model->variables) {
    if (variable->sort != SORT_COUNT || !variable->predicate)
      continue;
    g_autoptr(GPtrArray) predicates = fused_count_predicates(lowering, variable->predicate);
    for (guint i = 0; i < predicates->len; i++)
      if ((i == 0) == sets)
        add(members, predicates->pdata[i]);
  }
}

static void write_shared_sets(const Lowering *lowering, SetMembers *members) {
  const Model *model = lowering->model;
  add_fields(lowering, members, SORT_NODE, NULL, is_any);
  write_set(lowering, members, "Link", NULL);
  add_variables(lowering, members, SORT_NODE, LOCALS, NULL);
  write_set(lowering, members, "Local", NULL);
  add_variables(lowering, members, SORT_DATA, ARGUMENTS, NULL);
  write_set(lowering, members, "Argument", NULL);
  add_memos(lowering, members);
  write_set(lowering, members, "Memo", NULL);
  add_memos(lowering, members);
  add_variables(lowering, members, SORT_DATA, LOCALS | ROOTS | ARGUMENTS, NULL);
  for (size_t data_class = 0; data_class < model->data_classes; data_class++) {
    add_copies(lowering, members, data_class);
    add_pivot(lowering, members, data_class);
  }
  write_set(lowering, members, "DataVar", NULL);
  add_variables(lowering, members, SORT_FLAG, ARGUMENTS, NULL);
  write_set(lowering, members, "ArgumentFlag", NULL);
  add_variables(lowering, members, SORT_FLAG, LOCALS | ROOTS | ARGUMENTS, NULL);
  add_counts(lowering, members, false);
  add(members, model->problem->interface->passes_objects ? "paired" : NULL);
  write_set(lowering, members, "Flag", NULL);
  add_fields(lowering, members, SORT_FLAG, NULL, is_any);
  write_set(lowering, members, "Mark", NULL);
  add(members, lowering->plan->features.tokens == TOKENS_NONE ? NULL : "token");
  write_set(lowering, members, "Token", NULL);
  add_counts(lowering, members, true);
  write_set(lowering, members, "Counted", NULL);
  FOR_EACH_VALUE (const ClaimFormula, brand, model->problem->claim->brands)
    add(members, fused_brand_name(lowering, brand));
  write_set(lowering, members, "Brand", NULL);
}

// ---- Including the library

// Includes predicates/fused/FILE.tvp and tvp/fused/FILE.tvp, after the same #defines.
static void include(const Lowering *lowering, const char *file, const char *defines) {
  script_declare(lowering->script, "%s#include <predicates/fused/%s.tvp>", defines, file);
  script_include_actions(lowering->script, "%s#include <tvp/fused/%s.tvp>", defines, file);
}

static const char *side_defines(const Lowering *lowering, Side side) {
  return script_text(
      lowering->script, "#define S %s\n#define OTHER %s\n#define TREES %d\n#define LINKED %d\n",
      side_letter(side), side_letter(side_other(side)), plan_has_trees(lowering->plan, side),
      lowering->plan->backbone[side].count > 0);
}

// The queue of spares is as long as the most allocations that a side has in one call.
static void define_ranks(const Lowering *lowering) {
  Script *script = lowering->script;
  size_t most = 0;
  FOR_EACH (const Routine, routine, lowering->model->routines)
    most = MAX(most, routine_straight_allocations(routine));
  const char *ranks = "n1";
  const char *pairs = "";
  for (size_t rank = 2; rank <= CLAMP(most, 2, MAX_SPARES); rank++) {
    ranks = script_text(script, "%s, n%zu", ranks, rank);
    pairs = script_text(script, "%s EACH(n%zu, n%zu)", pairs, rank - 1, rank);
  }
  script_set(script, "Rank", ranks);
  script_declare(script, "#define EACH_RANK(EACH)%s", pairs);
}

static void define_switches(const Lowering *lowering) {
  Script *script = lowering->script;
  const char *links = "";
  FOR_EACH (const HeapField, field, lowering->model->fields)
    if (is_link(field))
      links = script_text(script, "%s EACH(%s)", links, field->predicate);
  const char *classes = "";
  for (size_t data_class = 0; data_class < lowering->model->data_classes; data_class++)
    classes = script_text(script, "%s EACH(k%zu)", classes, data_class);
  bool trailing = false;
  FOR_EACH_VALUE (const Schedule, schedule, lowering->plan->schedules)
    trailing |= schedule->trailing;
  script_declare(script, "#define TRAILING %d", trailing);
  script_declare(script, "#define EACH_LINK(EACH)%s\n#define EACH_CLASS(EACH)%s", links, classes);
  script_declare(script, "#define REPAIRING %d\n#define SORTING %d\n#define IN_ORDER(v, w) %s",
                 lowering->plan->features.rematch_nodes, fused_sorted_class(lowering) != NO_INDEX,
                 lowering->plan->features.order == ORDER_DESCENDING ? "le(w, v)" : "le(v, w)");
}

void fused_declare(Lowering *lowering) {
  Script *script = lowering->script;
  const Model *model = lowering->model;
  g_autoptr(GPtrArray) members = g_ptr_array_new();
  write_shared_sets(lowering, members);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    write_side_sets(lowering, members, side);
  FOR_EACH (const HeapField, field, model->fields)
    if (is_link(field))
      write_link_sets(lowering, members, field);
  for (size_t data_class = 0; data_class < model->data_classes; data_class++)
    write_class_sets(lowering, members, data_class);

  define_ranks(lowering);
  define_switches(lowering);
  include(lowering, "common", script_text(script, "#define FOREST %d\n", has_trees(lowering)));
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    include(lowering, "side", side_defines(lowering, side));
    FOR_EACH (const HeapField, field, model->fields)
      if (is_link(field) && field->side == side)
        include(lowering, "link",
                script_text(script, "#define F %s\n#define TRACKED %d\n#define UPWARD %d\n",
                            field->predicate, is_tracked(lowering, field),
                            fused_points_upward(lowering, field)));
    const bool leaks = fused_tracks_leaks(lowering, side),
               stack = fused_tracks_stack(lowering, side);
    if (leaks || stack)
      include(lowering, "storage",
              script_text(script, "#define LEAKS %d\n#define STACK %d\n", leaks, stack));
  }
  const size_t sorted = fused_sorted_class(lowering);
  for (size_t data_class = 0; data_class < model->data_classes; data_class++)
    include(lowering, "data",
            script_text(
                script,
                "#define K k%zu\n#define ORDERED %d\n#define SORTED %d\n#define COPYING %d\n",
                data_class, data_class == sorted || class_has_use(lowering, data_class, USE_ORDER),
                data_class == sorted, fused_class_copies(lowering, data_class)));
  if (sorted != NO_INDEX)
    script_declare(script, "#define K k%zu\n#include <predicates/fused/order.tvp>", sorted);
  fused_declare_brands(lowering);
}
