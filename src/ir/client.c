// Writes the drivers.
#include "ir/client.h"

#include "base/each.h"
#include "ir/builder.h"
#include "ir/call_graph.h"
#include "ir/words.h"

static const Type SEED = {
    .kind = TYPE_INT, .bits = 32, .is_unsigned = true, .overflow = OVERFLOW_WRAPS};

typedef struct DriverWriter {
  Program *program;
  const Client *client;
  Side side;
  Record *class;
  const Global *started; // whether Client.start has run, if there can be several structures
  const Signature *signature;
  Builder builder;
  Operand new_struct; // what a constructor is about to set up, if the client holds a struct
  Operand other;      // the driver's parameter for a second structure
} DriverWriter;

void client_free(Client *client) {
  if (!client)
    return;
  g_array_unref(client->signatures);
  g_ptr_array_unref(client->callbacks);
  g_free(client);
}

const Field *client_variable(const Record *class) {
  return class->fields->pdata[0];
}

static Operand self(const DriverWriter *writer) {
  return operand_local(writer->builder.function, 0);
}

static Operand convert(Builder *builder, Operand value, Type type) {
  Operand result;
  build_value(builder, STATEMENT_CONVERT, type, &result)->left = value;
  return result;
}

static Operand with_sign_of(Builder *builder, Operand value, Type type) {
  return value.type.is_unsigned == type.is_unsigned ? value : convert(builder, value, type);
}

// ---- Arguments and results

// A driver takes and returns a node as a reference, which the search and the provers can pair.
static Type node_reference(const DriverWriter *writer) {
  return type_reference_to(writer->client->node[writer->side].record);
}

static Type chosen_type(const DriverWriter *writer, Passing passing, Type declared) {
  if (passing_is_other(passing))
    return type_reference_to(writer->class);
  if (passing == PASSING_NODE)
    return node_reference(writer);
  if (passing == PASSING_PREDICATE || passing == PASSING_STRING)
    return passing == PASSING_STRING ? CLIENT_STRING : CLIENT_ITEM;
  return passing == PASSING_IN_OUT ? pointee_of(declared) : declared;
}

// The driver's parameters are the values that the client chooses.
static void add_parameters(const DriverWriter *writer, Function *driver) {
  const Signature *signature = writer->signature;
  for (size_t i = 0; i < signature_arity(signature); i++) {
    const Local *parameter = &signature->function[SIDE_SUPER]->locals[1 + i];
    if (passing_is_chosen(signature->passing[i]))
      driver->parameter_count = function_add_local(
          driver, parameter->name, chosen_type(writer, signature->passing[i], parameter->type));
  }
  if (signature->takes_seed)
    driver->parameter_count = function_add_local(driver, "seed", SEED);
  for (size_t i = 0; i < signature->input.count; i++)
    driver->parameter_count = function_add_local(driver, signature->input.values[i].name,
                                                 signature->input.values[i].type);
}

static Operand write_other(DriverWriter *writer, Passing passing, Type type) {
  Builder *builder = &writer->builder;
  if (!writer->signature->may_alias) {
    const JumpTarget are_apart = graph_mark(builder->graph);
    build_branch(builder, self(writer), OPERATOR_EQUAL, writer->other, are_apart);
    build_statement(builder, STATEMENT_FAIL_REQUIRE);
    graph_place(builder->graph, are_apart);
  }
  return passing == PASSING_OTHER
             ? build_load(builder, writer->other, client_variable(writer->class))
             : convert(builder, writer->other, type);
}

static Operand write_argument(DriverWriter *writer, size_t index, size_t *chosen) {
  Builder *builder = &writer->builder;
  const Passing passing = writer->signature->passing[index];
  const Type type = writer->signature->function[writer->side]->locals[1 + index].type;
  if (passing == PASSING_VALUE)
    return with_sign_of(builder, operand_local(builder->function, ++*chosen), type);
  if (passing == PASSING_PREDICATE || passing == PASSING_STRING)
    return operand_local(builder->function, ++*chosen);
  if (passing == PASSING_STRUCTURE && operand_exists(writer->new_struct))
    return writer->new_struct;
  if (passing == PASSING_CALLBACK || passing == PASSING_BUFFER)
    return operand_none();
  if (passing == PASSING_STRUCTURE)
    return build_load(builder, self(writer), client_variable(writer->class));
  if (passing == PASSING_HOLDER)
    return convert(builder, self(writer), type);
  if (passing_is_other(passing)) {
    writer->other = operand_local(builder->function, ++*chosen);
    return write_other(writer, passing, type);
  }
  if (passing == PASSING_NODE)
    return convert(builder, operand_local(builder->function, ++*chosen), type);
  if (passing == PASSING_NULL)
    return operand_constant(type, 0);
  if (passing == PASSING_NULL_HOLDER)
    return build_new(builder, type, STORAGE_STACK, 0);
  const Local *parameter = &writer->signature->function[SIDE_SUPER]->locals[1 + index];
  const Record *record = program_add_variable_record(
      writer->program, parameter->name, pointee_of(parameter->type), builder->location);
  const Operand address = build_new(builder, type_address_of(record), STORAGE_STACK, VALUE_UNSET);
  if (passing == PASSING_IN_OUT)
    build_store(builder, address, record->fields->pdata[0],
                operand_local(builder->function, ++*chosen));
  return address;
}

static void add_further_result(Function *driver, Operand *results, const char *name,
                               Operand value) {
  g_assert(driver->further_result_count < FUNCTION_MAX_FURTHER_RESULTS);
  driver->further_results[driver->further_result_count] = (Local){.name = name, .type = value.type};
  results[driver->further_result_count++] = value;
}

// An out-parameter gives two results: whether it was set, and its value or else 0.
static void write_out_results(Builder *builder, Operand address, Operand *results) {
  const Field *field = address.type.record->fields->pdata[0];
  const Operand value = build_load(builder, address, field);
  const Operand is_set = build_temporary(builder, (Type){.kind = TYPE_BOOL});
  const JumpTarget end = graph_mark(builder->graph);
  build_copy(builder, is_set, operand_bool(true));
  build_branch(builder, value, OPERATOR_EQUAL, operand_constant(value.type, VALUE_UNSET), end);
  build_copy(builder, is_set, operand_bool(false));
  build_copy(builder, value, operand_zero_like(value));
  graph_place(builder->graph, end);
  build_free(builder, address, STORAGE_STACK);
  add_further_result(builder->function, results, NULL, is_set);
  add_further_result(builder->function, results, field->name, value);
}

static void write_buffer_results(DriverWriter *writer, size_t index, Operand buffer,
                                 Operand *results) {
  Function *driver = writer->builder.function;
  Operand read[2];
  client_values_read_buffer(&writer->builder, buffer, read);
  add_further_result(driver, results, NULL, read[0]);
  add_further_result(driver, results,
                     writer->signature->function[SIDE_SUPER]->locals[1 + index].name, read[1]);
}

static void write_use(Builder *builder, Operand value) {
  build_check(builder, value, OPERATOR_NOT_EQUAL, operand_constant(value.type, VALUE_UNSET),
              FAULT_UNSET);
}

static void write_structure_result(DriverWriter *writer, Operand structure) {
  Builder *builder = &writer->builder;
  build_store(builder, self(writer), client_variable(writer->class), structure);
  if (writer->client->holding != HOLDING_HANDLE)
    return;
  const JumpTarget is_built = graph_mark(builder->graph);
  build_branch(builder, structure, OPERATOR_EQUAL, operand_zero_like(structure), is_built);
  build_statement(builder, STATEMENT_THROW)->left =
      operand_constant((Type){.kind = TYPE_EXCEPTION}, writer->client->no_structure);
  graph_place(builder->graph, is_built);
}

static Operand write_same_result(DriverWriter *writer, Operand result) {
  Builder *builder = &writer->builder;
  const Operand is_same = build_temporary(builder, operand_bool(true).type);
  const Operand passed = build_load(builder, self(writer), client_variable(writer->class));
  const JumpTarget end = graph_mark(builder->graph);
  build_copy(builder, is_same, operand_bool(true));
  build_branch(builder, result, OPERATOR_NOT_EQUAL, passed, end);
  build_guard(builder, result, OPERATOR_EQUAL, operand_zero_like(result),
              "a result that is another structure than the one that was passed");
  build_copy(builder, is_same, operand_bool(false));
  graph_place(builder->graph, end);
  return is_same;
}

// A null head is an empty list, but a null handle is no structure.
static Operand write_new_result(DriverWriter *writer, Operand result) {
  Builder *builder = &writer->builder;
  const Operand holder = build_temporary(builder, type_reference_to(writer->class));
  const JumpTarget end = graph_mark(builder->graph);
  if (writer->client->holding == HOLDING_HANDLE) {
    build_copy(builder, holder, operand_zero_like(holder));
    build_branch(builder, result, OPERATOR_NOT_EQUAL, operand_zero_like(result), end);
  }
  build_copy(builder, holder, build_new(builder, holder.type, STORAGE_COLLECTED, 0));
  build_store(builder, holder, client_variable(writer->class), result);
  graph_place(builder->graph, end);
  return holder;
}

static Operand write_node_result(DriverWriter *writer, Operand result) {
  Builder *builder = &writer->builder;
  const Operand node = convert(builder, result, node_reference(writer));
  if (writer->client->uses_results) {
    const JumpTarget end = graph_mark(builder->graph);
    build_branch(builder, node, OPERATOR_NOT_EQUAL, operand_zero_like(node), end);
    build_load(builder, node, node.type.record->fields->pdata[0]);
    graph_place(builder->graph, end);
  }
  return node;
}

// Returns what the driver returns.
static Operand write_result(DriverWriter *writer, Operand result) {
  switch (writer->signature->returning) {
  case RETURNING_NOTHING:
    graph_last(writer->builder.graph)->target = NO_INDEX;
    return operand_none();
  case RETURNING_STRUCTURE:
    write_structure_result(writer, result);
    return operand_none();
  case RETURNING_SAME:
    return write_same_result(writer, result);
  case RETURNING_NEW:
    return write_new_result(writer, result);
  case RETURNING_NODE:
    return write_node_result(writer, result);
  case RETURNING_STRING:
    return client_values_read_result(&writer->builder, writer->signature, result);
  case RETURNING_VALUE:
    break;
  }
  write_use(&writer->builder, result);
  return with_sign_of(&writer->builder, result, writer->signature->function[SIDE_SUPER]->result);
}

static void write_renewal(DriverWriter *writer) {
  const Function *renew = writer->signature->renew[writer->side];
  const Field *variable = client_variable(writer->class);
  build_store(&writer->builder, writer->other, variable,
              renew ? build_call(&writer->builder, operand_none(), renew, NULL)
                    : operand_constant(variable->type, 0));
}

// Where the reference does not clear it, nothing is known of what a client may expect.
static void write_handle_check(DriverWriter *writer) {
  Builder *builder = &writer->builder;
  const Operand handle = build_load(builder, self(writer), client_variable(writer->class));
  if (writer->side == SIDE_SUB)
    build_check(builder, handle, OPERATOR_EQUAL, operand_zero_like(handle), FAULT_HANDLE_LEFT);
  else
    build_guard(builder, handle, OPERATOR_EQUAL, operand_zero_like(handle),
                "a destructor that does not always set the client's pointer to NULL");
}

static Operand write_reading_call(DriverWriter *writer, const Operand *arguments) {
  const Function *driver = writer->builder.function;
  const InputList *list = &writer->signature->input;
  Operand inputs[INPUT_MAX_VALUES];
  for (size_t i = 0; i < list->count; i++)
    inputs[i] = operand_local(driver, driver->parameter_count - list->count + 1 + i);
  return input_build_call(writer->program, &writer->builder,
                          writer->signature->function[writer->side], arguments, list, inputs);
}

static void write_call(DriverWriter *writer) {
  Builder *builder = &writer->builder;
  const Signature *signature = writer->signature;
  Operand arguments[OPERATION_MAX_ARITY], further[FUNCTION_MAX_FURTHER_RESULTS];
  const size_t arity = signature_arity(signature);
  for (size_t i = 0, chosen = 0; i < arity; i++)
    arguments[i] = write_argument(writer, i, &chosen);
  client_values_pass(builder, signature, writer->side, arguments);
  const Operand result = write_result(writer, write_reading_call(writer, arguments));
  builder->function->result = result.type;
  if (signature->consumes_other)
    write_renewal(writer);
  if (signature->clears_handle)
    write_handle_check(writer);
  for (size_t i = 0; i < arity; i++)
    if (signature->passing[i] == PASSING_NULL_HOLDER)
      build_free(builder, arguments[i], STORAGE_STACK);
    else if (passing_is_out(signature->passing[i]))
      write_out_results(builder, arguments[i], further);
    else if (signature->passing[i] == PASSING_BUFFER)
      write_buffer_results(writer, i, arguments[i], further);
  client_values_release(builder, signature, writer->side, arguments);
  Statement *exit = build_statement(builder, STATEMENT_RETURN);
  exit->left = result;
  statement_new_arguments(exit, builder->function->further_result_count);
  for (size_t i = 0; i < exit->argument_count; i++)
    exit->arguments[i] = further[i];
}

// ---- Drivers

// The globals are initialized before the first structure is built.
static void write_start(DriverWriter *writer) {
  Builder *builder = &writer->builder;
  const JumpTarget end = graph_mark(builder->graph);
  if (writer->started) {
    build_branch(builder, build_load_global(builder, writer->started), OPERATOR_EQUAL,
                 operand_bool(false), end);
    build_store_global(builder, writer->started, operand_bool(true));
  }
  build_call(builder, operand_none(), writer->client->start[writer->side], NULL);
  graph_place(builder->graph, end);
  if (writer->client->holding == HOLDING_STRUCT) {
    const int64_t initial = writer->signature->function[writer->side] ? VALUE_UNSET : 0;
    writer->new_struct =
        build_new(builder, writer->client->type[writer->side], STORAGE_STATIC, initial);
    build_store(builder, self(writer), client_variable(writer->class), writer->new_struct);
  }
}

static Function *write_driver(DriverWriter *writer) {
  const Signature *signature = writer->signature;
  const Function *called = signature->function[writer->side];
  Function *driver =
      program_add_function(writer->program, called ? called->name : "start", writer->class,
                           called ? called->location : writer->class->location);
  driver->is_driver = true;
  driver->is_constructor = signature->kind == SIGNATURE_CONSTRUCTOR;
  driver->end = called ? called->end : driver->end;
  GPtrArray *table = driver->is_constructor ? writer->class->constructors : writer->class->methods;
  driver->slot = driver->is_constructor ? NO_INDEX : table->len;
  g_ptr_array_add(table, driver);
  add_parameters(writer, driver);

  writer->builder = builder_start(driver);
  writer->new_struct = operand_none();
  if (driver->is_constructor)
    write_start(writer);
  if (signature->obstacle)
    build_unsupported(&writer->builder, signature->obstacle);
  else if (called)
    write_call(writer);
  else
    build_statement(&writer->builder, STATEMENT_RETURN);
  builder_finish(&writer->builder);
  return driver;
}

static DriverWriter start_class(Program *program, const Client *client, Side side, const char *name,
                                Location location) {
  DriverWriter writer = {.program = program,
                         .client = client,
                         .side = side,
                         .class = program_add_class(program, name, location)};
  if (client->holding != HOLDING_NOTHING)
    program_add_field(program, writer.class, client->variable, client->type[side], location);
  if (client->node[side].record) // even if its links point into a member of it
    ((Record *)client->node[side].record)->is_node = true;
  writer.class->size = sizeof(void *);
  writer.class->end = (Location){0}; // it stands for the whole file
  if (client->shares_globals) {
    const Record *flag =
        program_add_variable_record(program, "started", (Type){.kind = TYPE_BOOL}, location);
    writer.started = program_add_global(program, flag->name, flag, 1, location);
  }
  return writer;
}

// A side is named after its file, with the folders only where the two names would be equal.
static const char *side_name(Program *program, const Location files[SIDE_COUNT], Side side) {
  g_autofree char *own = g_path_get_basename(files[side].source->name);
  g_autofree char *other = g_path_get_basename(files[side_other(side)].source->name);
  const bool clash = g_str_equal(own, other) && files[SIDE_SUPER].source != files[SIDE_SUB].source;
  return program_name(program, "%s", clash ? files[side].source->name : own);
}

static bool draws(const Statement *statement, G_GNUC_UNUSED const void *context) {
  return statement_draws(statement);
}

static bool needs_seed(const Signature *signature) {
  return signature->function[SIDE_SUB] && !signature->obstacle &&
         signature_arity(signature) + signature->input.count < OPERATION_MAX_ARITY &&
         call_graph_find(signature->function[SIDE_SUB], draws, NULL);
}

Interface *client_build(Program *program, Client *client, const Location files[SIDE_COUNT]) {
  client->no_structure = (int64_t)program_add_exception(
      program, (Exception){.name = "returns NULL", .is_final = true});
  DriverWriter writers[SIDE_COUNT];
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    writers[side] =
        start_class(program, client, side, side_name(program, files, side), files[side]);
    client_values_declare(program, client, side, files[side]);
  }
  Interface *interface = interface_new(writers[SIDE_SUPER].class, writers[SIDE_SUB].class);
  interface->client = client;
  interface->shares_globals = client->shares_globals;
  FOR_EACH_VALUE (Signature, signature, client->signatures) {
    if (signature->function[SIDE_SUPER] && !signature->obstacle &&
        signature_arity(signature) + INPUT_MAX_VALUES <= OPERATION_MAX_ARITY)
      signature->input = input_list_of(signature->function[SIDE_SUPER]);
    signature->takes_seed = needs_seed(signature);
    writers[SIDE_SUPER].signature = writers[SIDE_SUB].signature = signature;
    const Function *super = write_driver(&writers[SIDE_SUPER]);
    Operation *operation = interface_add(interface, super, write_driver(&writers[SIDE_SUB]));
    operation->signature = signature;
    operation->may_never_end = signature->fails_allocations;
    operation->is_destructor = signature_is_last(client, signature);
    if (operation->constructor)
      constructor_pass_arguments(operation, super->location);
  }
  interface_infer_roles(interface);
  return interface;
}

void client_add_obstacle(Program *program, Interface *interface, const char *name,
                         const char *obstacle, Location location) {
  Signature *signature = &interface->client->left_out;
  interface->client->left_out_name = name;
  *signature = (Signature){.obstacle = obstacle};
  Function *drivers[SIDE_COUNT];
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    const Record *class = interface->classes[side];
    Function *driver = drivers[side] = program_add_function(program, name, class, location);
    driver->is_driver = true;
    driver->slot = class->methods->len;
    g_ptr_array_add(class->methods, driver);
    Builder builder = builder_start(driver);
    build_unsupported(&builder, obstacle);
    builder_finish(&builder);
  }
  interface_add(interface, drivers[SIDE_SUPER], drivers[SIDE_SUB])->signature = signature;
}

// ---- Calls as text

static void format_holder(const Client *client, size_t holder, GString *out) {
  g_string_append(out, client->variable);
  if (holder > 0)
    g_string_append_printf(out, "%zu", holder + 1);
}

static void format_argument(const Client *client, const Signature *signature, size_t index,
                            size_t holder, const int64_t *value, GString *out) {
  const Local *parameter = &signature->function[SIDE_SUPER]->locals[1 + index];
  const Passing passing = signature->passing[index];
  if (passing == PASSING_NULL) {
    g_string_append(out, "NULL");
  } else if (passing == PASSING_NULL_HOLDER) {
    g_string_append_printf(out, "&(%s *){NULL}", type_name(client->type[SIDE_SUPER]));
  } else if (passing == PASSING_STRUCTURE || passing == PASSING_HOLDER) {
    const bool by_address = passing == PASSING_HOLDER || client->holding == HOLDING_STRUCT;
    format_holder(client, holder, g_string_append(out, by_address ? "&" : ""));
  } else if (passing_is_other(passing)) {
    const bool by_address = passing == PASSING_OTHER_HOLDER || client->holding == HOLDING_STRUCT;
    format_holder(client, value ? (size_t)*value : 1, g_string_append(out, by_address ? "&" : ""));
  } else if (passing == PASSING_NODE && value) {
    g_string_append_printf(out, "#%" G_GINT64_FORMAT, *value);
  } else if (passing_is_callback(passing)) {
    g_string_append(out, signature->details[index].callback->name);
    if (passing == PASSING_PREDICATE && value)
      g_string_append(out, *value & 1 ? "_odd" : "_even");
  } else if (passing == PASSING_STRING && value) {
    const bool is_given = signature->details[index].storage == STORAGE_MALLOC;
    plain_value_format(CLIENT_STRING, *value, g_string_append(out, is_given ? "strdup(" : ""));
    g_string_append(out, is_given ? ")" : "");
  } else if (passing == PASSING_OUT || passing == PASSING_BUFFER || !value) {
    g_string_append_printf(out, "%s%s", passing_is_out(passing) ? "&" : "", parameter->name);
  } else if (passing == PASSING_VALUE) {
    plain_value_format(parameter->type, *value, out);
  } else {
    g_string_append_printf(out, "&(%s){", parameter->type.record->name);
    plain_value_format(pointee_of(parameter->type), *value, out);
    g_string_append_c(out, '}');
  }
}

void signature_format(const Client *client, const Signature *signature, size_t holder,
                      const int64_t *arguments, GString *out) {
  const Function *function = signature->function[SIDE_SUPER];
  if (!function && (signature->obstacle || client->holding == HOLDING_NOTHING)) {
    g_string_append(out, signature->obstacle ? client->left_out_name : "start");
    return;
  }
  if (!function || signature->returning == RETURNING_STRUCTURE) {
    format_holder(client, holder, out);
    g_string_append(out, " = ");
  }
  if (!function) {
    g_string_append(out, client->holding == HOLDING_STRUCT ? "{0}" : "NULL");
    return;
  }
  g_string_append_printf(out, "%s(%s", function->name, signature->obstacle ? "..." : "");
  size_t other = 1, chosen = 0;
  for (size_t i = 0; i < signature_arity(signature); i++) {
    format_argument(client, signature, i, holder, arguments ? &arguments[chosen] : NULL,
                    g_string_append(out, i > 0 ? ", " : ""));
    other =
        arguments && passing_is_other(signature->passing[i]) ? (size_t)arguments[chosen] : other;
    chosen += passing_is_chosen(signature->passing[i]);
  }
  g_string_append_c(out, ')');
  g_string_append(out, signature->fails_allocations ? " [malloc fails]" : "");
  if (signature->returning == RETURNING_SAME)
    format_holder(client, holder, g_string_append(out, " == "));
  if (signature->takes_seed && arguments)
    g_string_append_printf(out, " after srand(%" G_GINT64_FORMAT ")", arguments[chosen++]);
  for (size_t i = 0; i < signature->input.count; i++)
    input_format(&signature->input.values[i], arguments ? &arguments[chosen + i] : NULL,
                 g_string_append(out, i > 0 ? ", " : " with input "));
  if (signature->consumes_other) {
    const Function *renew = signature->renew[SIDE_SUPER];
    format_holder(client, other, g_string_append(out, ", "));
    g_string_append_printf(out, " = %s%s", renew ? renew->name : "NULL", renew ? "()" : "");
  }
}
