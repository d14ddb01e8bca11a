// Short ways to write the commonest statements.
#include "ir/builder.h"

#include "ir/program.h"

#include <string.h>

Builder builder_start(Function *function) {
  return (Builder){function, graph_new(), function->location};
}

void builder_finish(Builder *builder) {
  graph_finish(g_steal_pointer(&builder->graph), builder->function);
}

Operand build_temporary(Builder *builder, Type type) {
  return operand_local(builder->function, function_add_local(builder->function, NULL, type));
}

Statement *build_statement(Builder *builder, StatementKind kind) {
  return graph_add(builder->graph, kind, builder->location);
}

Statement *build_value(Builder *builder, StatementKind kind, Type type, Operand *result) {
  *result = build_temporary(builder, type);
  Statement *statement = build_statement(builder, kind);
  statement->target = result->local;
  return statement;
}

void build_copy(Builder *builder, Operand target, Operand value) {
  g_assert(target.local != NO_INDEX && target.type.kind == value.type.kind);
  Statement *copy = build_statement(builder, STATEMENT_COPY);
  copy->target = target.local;
  copy->left = value;
}

Operand build_arithmetic(Builder *builder, Operand left, Operator op, Operand right) {
  Operand result;
  Statement *arithmetic = build_value(builder, STATEMENT_ARITHMETIC, left.type, &result);
  arithmetic->left = left;
  arithmetic->op = op;
  arithmetic->right = right;
  return result;
}

Operand build_load(Builder *builder, Operand base, const Field *field) {
  Operand value;
  Statement *load = build_value(builder, STATEMENT_LOAD, field->type, &value);
  load->left = base;
  load->field = field;
  return value;
}

void build_store(Builder *builder, Operand base, const Field *field, Operand value) {
  g_assert(field->type.kind == value.type.kind);
  Statement *store = build_statement(builder, STATEMENT_STORE);
  store->left = base;
  store->field = field;
  store->right = value;
}

static Operand address_of(Builder *builder, const Global *global) {
  Operand address;
  build_value(builder, STATEMENT_GLOBAL, type_address_of(global->record), &address)->global =
      global;
  return address;
}

Operand build_load_global(Builder *builder, const Global *global) {
  return build_load(builder, address_of(builder, global), global->record->fields->pdata[0]);
}

void build_store_global(Builder *builder, const Global *global, Operand value) {
  build_store(builder, address_of(builder, global), global->record->fields->pdata[0], value);
}

Operand build_new(Builder *builder, Type pointer, Storage storage, int64_t initial) {
  Operand block;
  Statement *creation = build_value(builder, STATEMENT_NEW, pointer, &block);
  creation->record = pointer.record;
  creation->storage = storage;
  creation->right = operand_constant((Type){.kind = TYPE_INT}, initial);
  return block;
}

void build_free(Builder *builder, Operand block, Storage storage) {
  Statement *release = build_statement(builder, STATEMENT_FREE);
  release->left = block;
  release->storage = storage;
}

Operand build_call(Builder *builder, Operand receiver, const Function *callee,
                   const Operand *arguments) {
  Operand result = operand_none();
  Statement *call = callee->result.kind == TYPE_VOID
                        ? build_statement(builder, STATEMENT_CALL)
                        : build_value(builder, STATEMENT_CALL, callee->result, &result);
  call->left = receiver;
  call->callee = callee;
  statement_new_arguments(call, callee->parameter_count);
  for (size_t i = 0; i < callee->parameter_count; i++)
    call->arguments[i] = arguments[i];
  return result;
}

static Operand build_with_arguments(Builder *builder, StatementKind kind, Type result,
                                    const Operand *arguments, size_t count) {
  Operand value = operand_none();
  Statement *statement = result.kind == TYPE_VOID ? build_statement(builder, kind)
                                                  : build_value(builder, kind, result, &value);
  memcpy(statement_new_arguments(statement, count), arguments, count * sizeof(Operand));
  return value;
}

Operand build_string(Builder *builder, StringFunction function, Type result,
                     const Operand *arguments, size_t count) {
  const Operand value = build_with_arguments(builder, STATEMENT_STRING, result, arguments, count);
  graph_last(builder->graph)->string_function = function;
  return value;
}

Operand build_primitive(Builder *builder, Primitive primitive, Type result,
                        const Operand *arguments, size_t count) {
  const Operand value =
      build_with_arguments(builder, STATEMENT_PRIMITIVE, result, arguments, count);
  graph_last(builder->graph)->primitive = primitive;
  return value;
}

void build_branch(Builder *builder, Operand left, Operator op, Operand right,
                  JumpTarget otherwise) {
  g_assert(operator_compares(op) && left.type.kind == right.type.kind);
  Statement *branch = build_statement(builder, STATEMENT_BRANCH);
  branch->left = left;
  branch->op = op;
  branch->right = right;
  branch->otherwise = otherwise;
}

void build_class_branch(Builder *builder, Operand reference, const Record *class,
                        JumpTarget otherwise) {
  Operand holds;
  Statement *test = build_value(builder, STATEMENT_IS_A, operand_bool(true).type, &holds);
  test->left = reference;
  test->record = class;
  build_branch(builder, holds, OPERATOR_EQUAL, operand_bool(true), otherwise);
}

void build_jump(Builder *builder, JumpTarget target) {
  graph_jump(builder->graph, target, builder->location);
}

// The statement that ends the run unless `left op right` holds.
static Statement *build_exit_unless(Builder *builder, Operand left, Operator op, Operand right,
                                    StatementKind kind) {
  const JumpTarget fails = graph_mark(builder->graph), holds = graph_mark(builder->graph);
  build_branch(builder, left, op, right, fails);
  build_jump(builder, holds);
  graph_place(builder->graph, fails);
  Statement *exit = build_statement(builder, kind);
  graph_place(builder->graph, holds);
  return exit;
}

void build_check(Builder *builder, Operand left, Operator op, Operand right, Fault fault) {
  build_exit_unless(builder, left, op, right, STATEMENT_FAULT)->fault = fault;
}

void build_guard(Builder *builder, Operand left, Operator op, Operand right,
                 const char *construct) {
  Statement *exit = build_exit_unless(builder, left, op, right, STATEMENT_UNSUPPORTED);
  exit->text = construct;
  exit->is_guarded = true;
}

void build_require(Builder *builder, Operand left, Operator op, Operand right) {
  build_exit_unless(builder, left, op, right, STATEMENT_FAIL_REQUIRE);
}

void build_fault(Builder *builder, Fault fault) {
  build_statement(builder, STATEMENT_FAULT)->fault = fault;
}

void build_unsupported(Builder *builder, const char *construct) {
  build_statement(builder, STATEMENT_UNSUPPORTED)->text = construct;
}
