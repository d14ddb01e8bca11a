// Copies of statements. Whatever reaches out of the unit, other than a call, stops the proof here.
#include "apps/preserve/copier.h"

#include "base/each.h"
#include "ir/graph.h"

// A call on null is a fault, so the method of a node starts by asserting that it has one.
enum { NODE_PROLOGUE = 2 };

typedef struct Body {
  Copier *copier;
  const Function *original;
  Function *copy;
  bool of_node;
} Body;

static size_t copy_local(const Body *body, size_t local) {
  return local == NO_INDEX ? NO_INDEX : local + body->of_node;
}

static size_t copy_jump(const Body *body, size_t statement) {
  return statement == NO_INDEX || !body->of_node ? statement : statement + NODE_PROLOGUE;
}

static Operand copy_operand(const Body *body, Operand operand, Location use) {
  if (operand.local != NO_INDEX)
    return operand_local(body->copy, copy_local(body, operand.local));
  return operand_constant(copier_type(body->copier, operand.type, use), operand.constant);
}

// The one method that a call runs where a new class has taken the place of the receiver's.
static const Function *replacement(const Body *body, const Statement *call, const Record *class) {
  const Function *callee = class ? class_dispatch_substituted(class, call) : NULL;
  if (!callee)
    return NULL;
  for (size_t i = 0; callee != call->callee && i <= callee->parameter_count; i++) {
    const Type written = i ? call->callee->locals[i].type : call->callee->result;
    const Type actual = i ? callee->locals[i].type : callee->result;
    if (!type_equal(copier_type(body->copier, written, call->location),
                    copier_type(body->copier, actual, call->location)))
      return NULL;
  }
  return callee;
}

// Returns NULL after an obstacle.
static const Function *resolve_callee(const Body *body, const Statement *call, bool *dispatch) {
  Copier *copier = body->copier;
  const Record *type = type_object(call->left.type);
  const Record *receiver = copier_only_class(copier, type);
  if (statement_constructs(call)) {
    receiver = revision_creates(copier->inside->revision, copier->inside->version,
                                body->original->owner, call->callee->owner);
  } else if (call->left.local == 0 || copier_all_extend(copier, type, call->callee->owner)) {
    return call->callee;
  }
  *dispatch = false;
  const Function *callee = replacement(body, call, receiver);
  if (!callee)
    obstacle_set(copier->obstacle, call->location, "this call of '%s' may not fit the new class",
                 call->callee->name);
  return callee;
}

static void copy_call(const Body *body, const Statement *call, Statement *copy) {
  const bool leaves = reachable_classes_call_leaves(body->copier->inside, call);
  const Function *callee = leaves ? call->callee : resolve_callee(body, call, &copy->dispatch);
  statement_new_arguments(copy, 0);
  if (!callee)
    return;
  const size_t shift = !leaves && copier_makes_node(body->copier, callee->owner);
  copy->callee = leaves ? callee : copier_method(body->copier, callee);
  statement_new_arguments(copy, callee->parameter_count + shift);
  for (size_t i = 0; i < callee->parameter_count; i++)
    copy->arguments[i + shift] = copy_operand(body, call->arguments[i], call->location);
  if (shift) {
    copy->arguments[0] = copy->left;
    copy->left = operand_local(body->copy, 0);
    copy->dispatch = false;
  }
}

static void check_own_object(const Body *body, const Statement *statement) {
  const Record *type = type_object(statement->left.type);
  if (!type_is_object(statement->left.type) || statement->left.local == 0)
    return;
  if (!copier_is_internal(body->copier, type))
    obstacle_set(body->copier->obstacle, statement->location, "it %s a %s from outside",
                 statement->field ? "uses a field of" : "locks", type->name);
  else if (statement->field && !copier_all_extend(body->copier, type, statement->field->owner))
    obstacle_set(body->copier->obstacle, statement->location,
                 "the new class may lack the field '%s'", statement->field->name);
}

static void copy_creation(const Body *body, const Statement *creation, Statement *copy) {
  const ReachableClasses *inside = body->copier->inside;
  const Record *record = creation->record->is_node
                             ? creation->record
                             : revision_creates(inside->revision, inside->version,
                                                body->original->owner, creation->record);
  copy->record = copier_record(body->copier, record);
}

static Statement copy_statement(const Body *body, const Statement *statement) {
  Statement copy = *statement;
  copy.target = copy_local(body, statement->target);
  copy.caught = copy_local(body, statement->caught);
  copy.next = copy_jump(body, statement->next);
  copy.otherwise = copy_jump(body, statement->otherwise);
  copy.handler = copy_jump(body, statement->handler);
  copy.left = copy_operand(body, statement->left, statement->location);
  copy.right = copy_operand(body, statement->right, statement->location);
  if (statement->field)
    copy.field = copier_field(body->copier, statement->field);
  if (statement->field || statement->kind == STATEMENT_LOCK)
    check_own_object(body, statement);
  else if (statement->kind == STATEMENT_CALL)
    copy_call(body, statement, &copy);
  else if (statement->kind == STATEMENT_NEW)
    copy_creation(body, statement, &copy);
  return copy;
}

Statement statement_failure(Location location) {
  Statement failure = statement_make(STATEMENT_FAULT, location);
  failure.fault = FAULT_ASSERT;
  return failure;
}

static void write_node_prologue(Function *copy) {
  Statement *test = &copy->statements[0];
  *test = copy->statements[1] = statement_failure(copy->location);
  test->kind = STATEMENT_BRANCH;
  test->left = operand_local(copy, 1);
  test->op = OPERATOR_NOT_EQUAL;
  test->right = operand_constant(test->left.type, 0);
  test->next = NODE_PROLOGUE;
  test->otherwise = 1;
}

static void fill_method(Copier *copier, const Function *original) {
  const Body body = {copier, original, copier_method(copier, original),
                     copier_makes_node(copier, original->owner)};
  Function *copy = body.copy;
  copy->statement_count = original->statement_count + (body.of_node ? NODE_PROLOGUE : 0);
  copy->statements = g_new(Statement, copy->statement_count);
  if (body.of_node)
    write_node_prologue(copy);
  for (size_t i = 0; i < original->statement_count; i++)
    copy->statements[copy_jump(&body, i)] = copy_statement(&body, &original->statements[i]);
}

void copier_fill_methods(Copier *copier) {
  FOR_EACH (const Function, method, copier->inside->methods)
    fill_method(copier, method);
  FOR_EACH (Function, copy, copier->program->functions)
    if (!copy->statements) {
      copy->statements = g_new(Statement, 1);
      copy->statements[copy->statement_count++] = statement_failure(copy->location);
    }
}
