// The client that is run has elements of one class, one comparator and one consumer. That is enough
// to refute, since it is a real client too. But a proof speaks of all clients, so this pass gives
// up wherever another one could make a difference.
#include "ir/passes/objects.h"

#include "base/each.h"
#include "ir/boxes.h"
#include "ir/passes/class_flow.h"
#include "ir/passes/rewrite.h"

static bool holds_datum(const Record *class) {
  return box_field(class) && box_field(class)->type.kind == TYPE_DATA;
}

static bool is_callback(const Record *class) {
  return class->box && !box_field(class);
}

// ---- Classes. A real element may be a string, a number or a list, so a test of its class that
// fails here may hold there. The same goes for a callback.

// Unlike the client's string, it extends only Object.
static bool stands_for_any_class(const Record *box) {
  return box && (holds_datum(box) || is_callback(box)) && !box->base->base;
}

// `equals` is also called with the client's objects, which covers the case that its argument is of
// the class under test. A constructor's driver starts by creating one of those.
static bool is_covered(const Interface *interface, const Function *function, const Record *tested) {
  const Operation *constructor = interface->constructors->pdata[0];
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    FOR_EACH_STATEMENT (const Statement, at, constructor->method[side])
      if (at->kind == STATEMENT_NEW && at->record == tested)
        return interface->passes_objects && g_str_equal(function->name, "equals");
  return false;
}

typedef struct ClassTests {
  const Program *program;
  const Interface *interface;
} ClassTests;

// Only the models name the client's classes. An element asks for its own to compare itself.
static void guard_class_test(Rewriter *rewriter, const Statement *test) {
  const ClassTests *tests = rewriter->context;
  Builder *builder = &rewriter->builder;
  const Record *owner = builder->function->owner;
  if (test->record == owner && stands_for_any_class(owner)) {
    const JumpTarget is_other = graph_mark(builder->graph), end = graph_mark(builder->graph);
    build_class_branch(builder, test->left, owner, is_other);
    build_jump(builder, end);
    graph_place(builder->graph, is_other);
    build_guard(builder, test->left, OPERATOR_EQUAL, operand_zero_like(test->left),
                "comparing an element with an object of another class");
    graph_place(builder->graph, end);
  }
  if (holds_datum(test->record) || is_covered(tests->interface, builder->function, test->record))
    return;
  FOR_EACH (const Record, box, tests->program->boxes) {
    if (!stands_for_any_class(box) || class_extends(box, test->record))
      continue;
    const JumpTarget is_other = graph_mark(builder->graph);
    build_class_branch(builder, test->left, box, is_other);
    build_unsupported(builder, "a test for the class of what the client has passed");
    graph_last(builder->graph)->is_guarded = true;
    graph_place(builder->graph, is_other);
  }
}

static void guard_class_tests(Rewriter *rewriter, const Statement *at) {
  if (at->kind == STATEMENT_IS_A && at->record)
    guard_class_test(rewriter, at);
  rewriter_keep(rewriter, at);
}

// ---- Callbacks. One can stand for several only if no call can get at two of them.

static size_t count_passed(const Function *driver, const Record *callback) {
  size_t count = 0;
  FOR_EACH_STATEMENT (const Statement, at, driver)
    count += at->kind == STATEMENT_BOX && at->record == callback;
  return count;
}

static bool goes_to_method(const Program *program, const Record *callback) {
  FOR_EACH (const Function, function, program->functions)
    if (function->is_driver && !function->is_constructor && count_passed(function, callback) > 0)
      return true;
  return false;
}

static bool ranks(const Program *program, const Record *callback) {
  FOR_EACH (const Function, function, program->functions)
    FOR_EACH_STATEMENT (const Statement, at, function)
      if (function->owner == callback && at->kind == STATEMENT_COMPARE &&
          at->criterion == CRITERION_RANK)
        return true;
  return false;
}

static bool outlives_call(const Interface *interface, const Record *callback) {
  g_autoptr(ClassFlow) flow = class_flow_new(interface);
  ClassSet clients = {0};
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    class_set_add(&clients, class_flow_number(flow, interface->classes[side]));
  const ClassSet lasting = class_flow_lasting(flow, clients);
  FOR_EACH_CLASS (number, lasting)
    if (class_flow_class(flow, number)->record == callback)
      return true;
  return false;
}

static void guard_callback(Program *program, Interface *interface, const Record *callback) {
  const bool is_per_call = goes_to_method(program, callback);
  const bool meets_earlier =
      (is_per_call || interface->passes_objects) && outlives_call(interface, callback);
  interface->ranks_per_call |= is_per_call && ranks(program, callback);
  FOR_EACH (Function, driver, program->functions)
    if (driver->is_driver && count_passed(driver, callback) > (meets_earlier ? 0 : 1)) {
      statement_give_up(&driver->statements[0], "several comparators or consumers at once");
      function_reorder(driver);
    }
}

void allow_for_real_clients(Program *program, SubtypeClaim *claim) {
  FOR_EACH (Function, function, program->functions)
    if (function->statement_count > 0)
      function_rewrite(function, guard_class_tests, &(ClassTests){program, claim->interface});
  FOR_EACH (const Record, box, program->boxes)
    if (box && is_callback(box))
      guard_callback(program, claim->interface, box);
}
