// A whole program has no objects. So the client's object becomes a global, and each driver a free
// function.
#include "ir/client_main.h"

#include "base/each.h"
#include "ir/passes/rewrite.h"

typedef struct MainWriter {
  Program *program;
  const Global *holder;  // the client's object, or NULL if the client holds nothing
  const Field *variable; // its one field
  bool holds_struct;
  Builder builder;
} MainWriter;

static Operand holder_address(const MainWriter *writer, Builder *builder) {
  Operand address;
  build_value(builder, STATEMENT_GLOBAL, type_address_of(writer->holder->record), &address)
      ->global = writer->holder;
  return address;
}

// A struct of the client's becomes a local variable, whose life can end.
static void rewrite(Rewriter *rewriter, const Statement *original) {
  MainWriter *writer = rewriter->context;
  Statement statement = *original;
  if (statement.left.local == 0)
    statement.left = holder_address(writer, &rewriter->builder);
  if (statement.kind == STATEMENT_NEW && statement.storage == STORAGE_STATIC && writer->holder &&
      statement.record == writer->variable->type.record) {
    statement.storage = STORAGE_STACK;
    writer->holds_struct = true;
  }
  rewriter_keep(rewriter, &statement);
}

static void write_call(MainWriter *writer, const Operation *operation) {
  Function *driver = function_copy(operation->method[SIDE_SUB]);
  g_ptr_array_add(writer->program->functions, driver);
  function_rewrite(driver, rewrite, writer);
  driver->owner = NULL;
  driver->locals[0].type = (Type){.kind = TYPE_VOID};
  Operand arguments[OPERATION_MAX_ARITY];
  for (size_t i = 0; i < driver->parameter_count; i++)
    build_value(&writer->builder, STATEMENT_CHOOSE, driver->locals[1 + i].type, &arguments[i]);
  build_call(&writer->builder, operand_none(), driver, arguments);
}

// What only the client's variable leads to after a destructor is lost.
static void write_end(MainWriter *writer) {
  Builder *builder = &writer->builder;
  if (writer->holds_struct)
    build_free(builder, build_load_global(builder, writer->holder), STORAGE_STACK);
  if (writer->holder)
    build_store_global(builder, writer->holder, operand_constant(writer->variable->type, 0));
  build_statement(builder, STATEMENT_RETURN);
}

// Makes any one of the calls, and goes on at `next`.
static void write_choice(MainWriter *writer, const GPtrArray *operations, JumpTarget next) {
  Builder *builder = &writer->builder;
  FOR_EACH (const Operation, operation, operations) {
    const JumpTarget other = graph_mark(builder->graph);
    Operand is_chosen;
    build_value(builder, STATEMENT_CHOOSE, operand_bool(true).type, &is_chosen);
    build_branch(builder, is_chosen, OPERATOR_EQUAL, operand_bool(!operation->constructor), other);
    write_call(writer, operation);
    if (operation->is_destructor)
      write_end(writer);
    else
      build_jump(builder, next);
    graph_place(builder->graph, other);
  }
}

// Destructors come last, so that random runs, which choose the first calls most, go on for longer.
static GPtrArray *order_methods(const Interface *interface) {
  GPtrArray *methods = g_ptr_array_new();
  for (int destructors = 0; destructors <= 1; destructors++)
    FOR_EACH (Operation, operation, interface->methods)
      if (operation->is_destructor == destructors)
        g_ptr_array_add(methods, operation);
  return methods;
}

const Function *client_write_main(Program *program, const Interface *interface) {
  if (interface->passes_objects || interface_takes(interface, PARAMETER_NODE) ||
      interface_takes(interface, PARAMETER_DATA))
    return NULL;
  const Record *class = interface->classes[SIDE_SUB];
  Function *main = program_add_function(program, "client", NULL, class->location);
  main->is_driver = true;
  MainWriter writer = {program, .builder = builder_start(main)};
  if (class->fields->len > 0) {
    writer.variable = class->fields->pdata[0];
    writer.holder = program_add_global(program, writer.variable->name, class, 1, class->location);
  }
  Builder *builder = &writer.builder;
  const JumpTarget between_calls = graph_mark(builder->graph);
  g_autoptr(GPtrArray) methods = order_methods(interface);
  write_choice(&writer, interface->constructors, between_calls);
  build_statement(builder, STATEMENT_RETURN);
  graph_place(builder->graph, between_calls);
  write_choice(&writer, methods, between_calls);
  build_jump(builder, between_calls);
  builder_finish(builder);
  return main;
}
