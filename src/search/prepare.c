// Reads off a claim what the search needs to know: constants, what methods may do, and facts.
#include "search/prepare.h"

#include "base/each.h"
#include "ir/call_graph.h"
#include "run/adopt.h"
#include "run/machine.h"
#include "search/infer.h"

static void add_method(GPtrArray *methods, const Function *method) {
  if (method && !g_ptr_array_find(methods, method, NULL))
    g_ptr_array_add(methods, (gpointer)method);
}

static bool fails_require(const Statement *statement) {
  return statement->kind == STATEMENT_FAIL_REQUIRE;
}

static bool writes(const Statement *statement) {
  return statement->kind == STATEMENT_STORE || statement->kind == STATEMENT_NEW ||
         statement->kind == STATEMENT_FREE;
}

static bool allocates_node(const Statement *statement) {
  return statement->kind == STATEMENT_NEW && statement->record->is_node;
}

// Whether a call can come to a statement that passes the test. A held object may be of any
// subclass, so every override counts.
static bool may_reach(const Program *program, const Function *start,
                      bool (*test)(const Statement *statement)) {
  g_autoptr(GPtrArray) methods = g_ptr_array_new();
  add_method(methods, start);
  for (size_t known = 0; known < methods->len;) {
    known = methods->len;
    for (size_t c = 0; c < program->classes->len; c++)
      call_graph_close(program->classes->pdata[c], methods);
  }
  for (size_t m = 0; m < methods->len; m++) {
    const Function *method = methods->pdata[m];
    for (size_t s = 0; s < method->statement_count; s++)
      if (test(&method->statements[s]))
        return true;
  }
  return false;
}

static void scan_operation(SubtypeProblem *problem, const Operation *operation) {
  const Function *super = operation->method[SIDE_SUPER];
  problem->super_may_require[operation->index] = may_reach(problem->program, super, fails_require);
  problem->totality[operation->index] = (Fact){FACT_TOTAL, .method = super};
  problem->new_methods_write |= operation_is_new(operation) &&
                                may_reach(problem->program, operation->method[SIDE_SUB], writes);
}

static void scan_side(SubtypeProblem *problem, Side side) {
  g_autoptr(GPtrArray) methods = g_ptr_array_new();
  for (size_t i = 0; i < problem->interface->methods->len; i++)
    add_method(methods, ((const Operation *)problem->interface->methods->pdata[i])->method[side]);
  for (size_t i = 0; i < problem->interface->constructors->len; i++) {
    const Operation *operation = problem->interface->constructors->pdata[i];
    add_method(methods, operation->method[side]);
    for (size_t p = 0; p < operation->method[SIDE_SUB]->parameter_count; p++)
      add_method(methods, operation->constructor->arguments[p]);
  }
  for (size_t i = 0; i < problem->claim->relations->len; i++)
    add_method(methods, g_array_index(problem->claim->relations, Relation, i).holds);
  call_graph_close(problem->interface->classes[side], methods);
  FOR_EACH (const Function, method, methods) {
    function_list_constants(method, problem->constants);
    for (size_t s = 0; s < method->statement_count; s++)
      problem->orders_data |= statement_orders_data(&method->statements[s]);
  }
}

// 0, -1, 1, -2, 2, ...
static int compare_magnitudes(gconstpointer left, gconstpointer right) {
  Value a = *(const Value *)left;
  Value b = *(const Value *)right;
  uint64_t rank_a = a < 0 ? 2 * (uint64_t)~a + 1 : 2 * (uint64_t)a;
  uint64_t rank_b = b < 0 ? 2 * (uint64_t)~b + 1 : 2 * (uint64_t)b;
  return (rank_a > rank_b) - (rank_a < rank_b);
}

// In C the client holds nodes without any lines (run/held_nodes.h).
static bool lacks_lines_for_nodes(const Program *program, const SubtypeClaim *claim) {
  FOR_EACH (const Operation, operation, claim->interface->methods)
    if (operation_is_new(operation) ? operation_node_count(operation) > 0 : operation->uses_nodes)
      return !program_has_layouts(program) && correspondence_is_empty(claim->declared);
  return false;
}

static void guess_lines(SubtypeProblem *problem, Budget *budget) {
  problem->guessed = g_new(SubtypeClaim, 1);
  *problem->guessed = *problem->claim;
  problem->guessed->declared = correspondence_new();
  problem->claim = problem->guessed;
  problem->adoptable = false;
  FOR_EACH (const Operation, operation, problem->interface->constructors)
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
      problem->may_have_sentinels |=
          may_reach(problem->program, operation->method[side], allocates_node);
  infer_lines_for_nodes(problem, budget);
}

SubtypeProblem *problem_new(const Program *program, const SubtypeClaim *claim, Budget *budget) {
  SubtypeProblem *problem = g_new(SubtypeProblem, 1);
  *problem = (SubtypeProblem){
      .program = program,
      .claim = claim,
      .budget = budget,
      .holds_nodes = program_has_layouts(program) && interface_uses_nodes(claim->interface) &&
                     claim->declared->roots->len == 0,
      .super_locks = class_locks(claim->interface->classes[SIDE_SUPER]),
      .interface = claim->interface,
      .super_may_require = g_new0(bool, claim->interface->methods->len),
      .totality = g_new0(Fact, claim->interface->methods->len),
      .constants = g_array_new(FALSE, FALSE, sizeof(Value)),
      .adoptable = claim->interface->has_new_methods &&
                   adopt_is_possible(claim->interface->classes[SIDE_SUPER], claim->declared),
  };
  if (claim->interface->has_new_methods)
    FOR_EACH (const Operation, operation, claim->interface->methods)
      scan_operation(problem, operation);
  scan_side(problem, SIDE_SUPER);
  scan_side(problem, SIDE_SUB);
  g_array_sort(problem->constants, compare_magnitudes);
  const bool guesses = lacks_lines_for_nodes(program, claim);
  problem->facts = problem->new_methods_write && problem->adoptable && !guesses
                       ? infer_facts(problem, budget)
                       : g_array_new(FALSE, FALSE, sizeof(Fact));
  if (guesses)
    guess_lines(problem, budget);
  return problem;
}

void problem_free(SubtypeProblem *problem) {
  if (!problem)
    return;
  if (problem->guessed)
    correspondence_free(problem->guessed->declared);
  g_free(problem->guessed);
  g_free(problem->super_may_require);
  g_free(problem->totality);
  g_array_unref(problem->constants);
  g_array_unref(problem->facts);
  g_free(problem);
}
