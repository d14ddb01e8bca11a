// The libraries in predicates/ and tvp/ agree with their own definitions on concrete heaps.
#include "derive/worlds.h"
#include "logic/evaluate.h"

#include <string.h>

#define POINTER_CALLS "Malloc(#) Malloc(#) Copy(#,#) Set_Null(#) Free(#) "
#define LIST_CALLS POINTER_CALLS "Get_Next(#,#) Set_Next(#,#) Set_Next(#,#) Set_Next_Null(#) "
#define TREE_CALLS(field)                                                                          \
  "Get_Child(#,#," field ") Set_Child(#," field ",#) Set_Child_Null(#," field ") "

// Adds an edge for each way to put a variable for each # of the call.
static void add_edges(GString *program, char *call) {
  char *hole = strchr(call, '#');
  if (!hole) {
    g_string_append_printf(program, "here %s here\n", call);
    return;
  }
  for (const char *variable = "xyz"; *variable; variable++) {
    *hole = *variable;
    add_edges(program, call);
  }
  *hole = '#';
}

// `libraries` and `calls` are lists of words.
static World *load(const char *libraries, const char *calls, const char *input) {
  g_autoptr(GString) program = g_string_new("%s PVar {x, y, z}\n");
  g_auto(GStrv) names = g_strsplit(libraries, " ", -1);
  for (size_t section = 0; section < 2; section++) {
    for (char **name = names; *name; name++)
      g_string_append_printf(program, "#include \"%s/%s.tvp\"\n", section ? "tvp" : "predicates",
                             *name);
    g_string_append(program, "%%\n");
  }
  g_auto(GStrv) words = g_strsplit(calls, " ", -1);
  for (char **call = words; *call; call++)
    if (**call)
      add_edges(program, *call);
  World *world = world_load(program->str, input, NULL);
  g_autofree char *diagnostics = world_diagnostics(world);
  assert_string_equal(diagnostics, "");
  return world;
}

// Random runs

// Gives each new node a random place in the order `dle`, if there is one.
static void choose_data(Structure *heap, GRand *random) {
  size_t dle = vocabulary_find(structure_vocabulary(heap), "dle");
  size_t count = structure_node_count(heap), last = count - 1;
  if (dle == NO_PREDICATE || count < 2 || structure_get2(heap, dle, 0, last) != KLEENE_HALF)
    return;
  size_t model = g_rand_int_range(random, 0, (int)last);
  int offset = g_rand_int_range(random, -1, 2); // just below it, equal to it, or just above it
  for (size_t node = 0; node < last; node++) {
    bool below = structure_get2(heap, dle, node, model) == KLEENE_TRUE;
    bool above = structure_get2(heap, dle, model, node) == KLEENE_TRUE;
    structure_set2(heap, dle, node, last, kleene_from_bool(below && !(above && offset < 0)));
    structure_set2(heap, dle, last, node, kleene_from_bool(above && !(below && offset > 0)));
  }
}

static const Snapshot *find_stage(const GPtrArray *snapshots, Stage stage) {
  for (size_t i = 0; i < snapshots->len; i++)
    if (((const Snapshot *)snapshots->pdata[i])->stage == stage)
      return snapshots->pdata[i];
  return NULL;
}

// The next heap. Even after a message, it must agree with all definitions and rules.
static Structure *step(Stepper *stepper, const Action *action, const Structure *heap,
                       GRand *random) {
  const Vocabulary *vocabulary = structure_vocabulary(heap);
  g_autofree char *refusal = NULL;
  g_autoptr(GPtrArray) snapshots = stepper_apply(stepper, action, heap, &refusal);
  const Snapshot *updated = find_stage(snapshots, STAGE_UPDATE);
  assert_non_null(updated);
  Structure *next = structure_copy(updated->structure);
  choose_data(next, random);

  g_autofree char *before = structure_to_string(heap);
  g_autofree char *context = g_strdup_printf("%s on %s", action->name, before);
  assert_definitions_hold(next, context);
  const Constraint *breached = stepper_coerce(stepper, next);
  if (breached)
    fail_msg("%s\nbreaks %s", context, constraint_to_string(vocabulary, breached));
  for (size_t i = BUILT_IN_PREDICATES; i < vocabulary_count(vocabulary); i++)
    assert_true(heap_has_properties(next, vocabulary_at(vocabulary, i)));
  return next;
}

// Each run starts from a random heap if `random_start`, and otherwise from the empty one.
static void check_runs(const char *libraries, const char *calls, bool random_start) {
  g_autoptr(World) world = load(libraries, calls, NULL);
  g_autoptr(Stepper) stepper = stepper_new(world->analysis);
  g_autoptr(GRand) random = g_rand_new_with_seed(5);
  const GPtrArray *edges = world->analysis->edges;
  for (size_t run = 0; run < test_rounds(random_start ? 500 : 60); run++) {
    Structure *heap = random_heap(world->analysis->vocabulary, random_start ? 6 : 0, random);
    for (size_t steps = random_start ? 10 : 100; steps > 0; steps--) {
      const Edge *edge = edges->pdata[g_rand_int_range(random, 0, (int)edges->len)];
      Structure *next = step(stepper, edge->action, heap, random);
      structure_free(heap);
      heap = next;
    }
    structure_free(heap);
  }
}

static void test_singly_linked_lists(G_GNUC_UNUSED void **state) {
  check_runs("sll", LIST_CALLS, true);
}

static void test_doubly_linked_lists(G_GNUC_UNUSED void **state) {
  check_runs("dll", LIST_CALLS "Get_Prev(#,#) Set_Prev(#,#) Set_Prev_Null(#)", true);
}

static void test_cyclic_lists(G_GNUC_UNUSED void **state) {
  check_runs("cyclic", LIST_CALLS, true);
}

static void test_sorted_lists(G_GNUC_UNUSED void **state) {
  check_runs("sll sorted", LIST_CALLS, false);
  check_runs("cyclic sorted", LIST_CALLS, false);
}

static void test_trees(G_GNUC_UNUSED void **state) {
  check_runs("search_tree", POINTER_CALLS TREE_CALLS("left") TREE_CALLS("right"), false);
}

// Conditions and messages

// What the call does on the heap, whose instrumentation predicates are filled in: "" if it passes
// in silence, "blocked" if its precondition is false, and otherwise its first message.
static void check_call(const char *libraries, const char *call, const char *nodes,
                       const char *values, const char *expected) {
  g_autofree char *input = g_strdup_printf("%%n = {%s} %%p = {%s}", nodes, values);
  g_autoptr(World) world = load(libraries, call, input);
  g_autoptr(Structure) heap = structure_copy(world_input(world, 0));
  structure_evaluate_definitions(heap);
  g_autoptr(Stepper) stepper = stepper_new(world->analysis);
  assert_null(stepper_coerce(stepper, heap));
  g_autofree char *refusal = NULL;
  g_autoptr(GPtrArray) snapshots = stepper_apply(stepper, world_action(world), heap, &refusal);
  const Snapshot *tested = find_stage(snapshots, STAGE_PRECONDITION);
  const char *outcome = !tested || tested->dropped ? "blocked" : "";
  if (tested && tested->messages && tested->messages->len > 0)
    outcome = ((const Message *)tested->messages->pdata[0])->text;
  assert_string_equal(outcome, expected);
}

static void test_faults_are_reported(G_GNUC_UNUSED void **state) {
  check_call("sll", "Set_Next(x,y)", "a", "y={a}", "NULL dereference of x");
  check_call("sll", "Set_Next(y,x)", "a,b", "x={a} y={b} n={a->b}", "y->n = x closes a cycle");
  check_call("sll", "Free(x)", "a", "x={a} freed={a}", "double free of x");
  check_call("sll", "Free(x)", "", "", "");
  check_call("dll", "Get_Prev(y,x)", "a", "x={a} freed={a}", "use of x after free");
  check_call("tree", "Set_Child(x,left,x)", "a", "x={a}", "x->left = x closes a cycle");
  check_call("tree", "Set_Child(x,left,y)", "a,b", "x={a} left={a->b}",
             "x->left is not NULL: use Set_Child_Null first");
  check_call("tree", "Free(x)", "a,b", "x={a} right={a->b}",
             "x has children: use Set_Child_Null first");
}

static void test_assertions_can_fail(G_GNUC_UNUSED void **state) {
  const char *rising = "x={a} n={a->b} dle={a->a, a->b, b->b}";
  check_call("sll", "Assert_Null(x)", "a", "x={a}", "x is not NULL");
  check_call("sll", "Assert_Reaches(x,y)", "a,b", "x={a} y={b}", "y is not reachable from x");
  check_call("sll", "Assert_No_Leak()", "a,b", "x={a}", "a node has leaked");
  check_call("sll", "Assert_No_Leak()", "a,b", "x={a} freed={b}", "");
  check_call("sll", "Assert_List(x)", "a,b,c", "x={a} n={a->b, c->b}",
             "the list x has a shared node");
  check_call("sll", "Assert_List(x)", "a,b", "x={b} n={a->b}", "x is not the head of its list");
  check_call("sll", "Assert_List(x)", "a", "x={a} freed={a}", "the list x has a freed node");
  check_call("dll", "Assert_Doubly_Linked(x)", "a,b", "x={a} n={a->b}",
             "in the list x, some v->n->p is not v");
  check_call("dll", "Assert_Doubly_Linked(x)", "a,b", "x={a} n={a->b} p={b->a, a->b}",
             "in the list x, some v->p->n is not v");
  check_call("cyclic", "Assert_Circular(x)", "a,b", "x={a} n={a->b, b->b}",
             "the list x has a node off its cycle");
  check_call("cyclic", "Assert_Acyclic(x)", "a", "x={a} n={a->a}", "the list x has a cycle");
  check_call("sll sorted", "Assert_Ascending(x)", "a,b", rising, "");
  check_call("sll sorted", "Assert_Descending(x)", "a,b", rising,
             "the list x is not in descending order");
  check_call("tree", "Assert_Tree(x)", "a,b", "x={a} left={a->b} right={a->b}",
             "the tree x has a shared node");
  check_call("search_tree", "Assert_Search_Order(x)", "a,b",
             "x={a} left={a->b} dle={a->a, a->b, b->b}", "the tree x is not in search order");
}

static void test_conditions_choose_one_branch(G_GNUC_UNUSED void **state) {
  const char *less = "x={a} y={b} dle={a->a, a->b, b->b}";
  check_call("sll order", "Is_Less_Equal(x,y)", "a,b", less, "");
  check_call("sll order", "Is_Less_Equal(y,x)", "a,b", less, "blocked");
  check_call("sll order", "Is_Greater(x,y)", "a,b", less, "blocked");
  check_call("sll order", "Is_Greater(y,x)", "a,b", less, "");
  check_call("sll order", "Is_Greater(x,z)", "a,b", less, "NULL dereference of z");
  check_call("sll order", "Has_Equal_Data(x,y)", "a,b", less, "blocked");
  check_call("sll order", "Has_Other_Data(x,y)", "a,b", less, "");
  check_call("sll order", "Is_Equal(x,y)", "a,b", less, "blocked");
  check_call("sll order", "Is_Not_Equal(x,z)", "a,b", less, "");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_singly_linked_lists),
      cmocka_unit_test(test_doubly_linked_lists),
      cmocka_unit_test(test_cyclic_lists),
      cmocka_unit_test(test_sorted_lists),
      cmocka_unit_test(test_trees),
      cmocka_unit_test(test_faults_are_reported),
      cmocka_unit_test(test_assertions_can_fail),
      cmocka_unit_test(test_conditions_choose_one_branch),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
