// The client's side of its callbacks, strings and buffers, as functions and statements of drivers.
#include "ir/client_values.h"

#include "base/each.h"
#include "ir/client.h"

const char BUFFER_TOO_LARGE[] = "a buffer of this size";
const char ALLOCATION_TOO_LARGE[] = "an allocation of this size";

static const Type SIZE = {
    .kind = TYPE_INT, .bits = 64, .is_unsigned = true, .overflow = OVERFLOW_WRAPS};

const char *callback_describe(const Callback *callback) {
  static const char *const kinds[] = {
      [CALLBACK_COMPARATOR] = "a comparator", [CALLBACK_EQUALITY] = "an equality test",
      [CALLBACK_PREDICATE] = "a predicate",   [CALLBACK_VISITOR] = "a visitor",
      [CALLBACK_DESTRUCTOR] = "a destructor",
  };
  return kinds[callback->kind];
}

// ---- Callbacks

static void write_print(Builder *builder, const char *text, Operand value) {
  Statement *output = build_statement(builder, STATEMENT_OUTPUT);
  output->text = text;
  output->left = value;
}

// The front end writes none of these for printf, so no proof takes that for a call of a visitor.
static const char *label_of(Type type) {
  if (type.kind == TYPE_ADDRESS)
    return "%.9999s";
  return type.kind == TYPE_DATA ? "item" : type.is_unsigned ? "%ju" : "%jd";
}

static void write_printed_call(Builder *builder, const Callback *callback) {
  write_print(builder, callback->name, operand_none());
  write_print(builder, "(", operand_none());
  for (size_t i = 0; i < callback->arity; i++) {
    const Operand argument = operand_local(builder->function, 1 + i);
    if (i > 0)
      write_print(builder, ", ", operand_none());
    write_print(builder, label_of(argument.type), argument);
  }
  write_print(builder, ")\n", operand_none());
}

static Operand write_answer(Builder *builder, const Callback *callback, Side side) {
  const Function *function = builder->function;
  if (callback_has_context(callback))
    build_check(builder, operand_local(function, callback->arity), OPERATOR_EQUAL,
                build_load_global(builder, callback->context[side]), FAULT_CONTEXT);
  const Operand other = callback_has_sample(callback)
                            ? build_load_global(builder, callback->sample[side])
                            : operand_local(function, 2);
  Operand answer;
  Statement *comparison = build_value(builder, STATEMENT_COMPARE, callback->result, &answer);
  comparison->left = operand_local(function, 1);
  comparison->right = other;
  comparison->criterion = callback_has_sample(callback)           ? CRITERION_LIKENESS
                          : callback->kind == CALLBACK_COMPARATOR ? CRITERION_ORDER
                                                                  : CRITERION_TIE;
  return answer;
}

static const Function *write_callback(Program *program, const Callback *callback, Side side,
                                      Location location) {
  Function *function = program_add_function(program, callback->name, NULL, location);
  function->address = callback->address;
  function->result = callback->result;
  for (size_t i = 0; i < callback->arity; i++)
    function->parameter_count = function_add_local(function, NULL, callback->parameters[i]);
  Builder builder = builder_start(function);
  if (callback->kind == CALLBACK_VISITOR)
    write_printed_call(&builder, callback);
  if (callback->kind == CALLBACK_DESTRUCTOR) {
    Statement *destruction = build_statement(&builder, STATEMENT_DESTROY);
    destruction->text = callback->name;
    destruction->left = operand_local(function, 1);
  }
  const Operand result =
      callback->result.kind == TYPE_VOID ? operand_none() : write_answer(&builder, callback, side);
  build_statement(&builder, STATEMENT_RETURN)->left = result;
  builder_finish(&builder);
  return function;
}

void client_values_declare(Program *program, const Client *client, Side side, Location location) {
  FOR_EACH (Callback, callback, client->callbacks) {
    if (callback_has_context(callback))
      callback->context[side] = program_add_call_global(program, "context", CLIENT_ITEM, location);
    if (callback_has_sample(callback))
      callback->sample[side] = program_add_call_global(program, "sample", CLIENT_ITEM, location);
    callback->function[side] = write_callback(program, callback, side, location);
  }
}

static void write_environment(Builder *builder, const Callback *callback, Side side,
                              Operand context, Operand sample) {
  if (callback_has_context(callback))
    build_store_global(builder, callback->context[side], context);
  if (callback_has_sample(callback))
    build_store_global(builder, callback->sample[side], sample);
}

// ---- Strings and buffers

static Operand write_characters(Builder *builder, Type pointer, Storage storage, Operand size) {
  const Operand block = build_new(builder, pointer, storage, VALUE_UNSET);
  graph_last(builder->graph)->left = size;
  return block;
}

static Operand write_string(Builder *builder, Type pointer, Storage storage, Operand word) {
  const Operand length = build_string(builder, STRING_LENGTH, SIZE, &word, 1);
  const Operand size = build_arithmetic(builder, length, OPERATOR_ADD, operand_constant(SIZE, 1));
  const Operand block = write_characters(builder, pointer, storage, size);
  build_string(builder, STRING_COPY, operand_none().type, (Operand[]){block, word}, 2);
  return block;
}

static Operand write_buffer(Builder *builder, Type pointer, Operand size) {
  if (size.local != NO_INDEX) {
    build_require(builder, size, OPERATOR_GREATER_EQUAL, operand_zero_like(size));
    build_require(builder, size, OPERATOR_LESS_EQUAL,
                  operand_constant(size.type, type_clamp(size.type, INT32_MAX)));
    build_guard(builder, size, OPERATOR_LESS_EQUAL,
                operand_constant(size.type, type_clamp(size.type, BUFFER_ROOM)), BUFFER_TOO_LARGE);
  }
  return write_characters(builder, pointer, STORAGE_STACK, size);
}

Operand client_values_read_result(Builder *builder, const Signature *signature, Operand string) {
  const Operand characters = build_temporary(builder, CLIENT_STRING);
  const JumpTarget end = graph_mark(builder->graph);
  build_copy(builder, characters, operand_zero_like(characters));
  build_branch(builder, string, OPERATOR_NOT_EQUAL, operand_zero_like(string), end);
  build_copy(builder, characters, build_string(builder, STRING_VALUE, CLIENT_STRING, &string, 1));
  if (signature->frees_result)
    build_free(builder, string, STORAGE_MALLOC);
  graph_place(builder->graph, end);
  return characters;
}

void client_values_read_buffer(Builder *builder, Operand buffer, Operand results[2]) {
  results[0] = build_string(builder, STRING_IS_WRITTEN, operand_bool(true).type, &buffer, 1);
  results[1] = build_string(builder, STRING_CONTENTS, CLIENT_STRING, &buffer, 1);
}

// ---- Both

void client_values_pass(Builder *builder, const Signature *signature, Side side,
                        Operand *arguments) {
  for (size_t i = 0; i < signature_arity(signature); i++) {
    const Type type = signature->function[side]->locals[1 + i].type;
    const ArgumentDetail *detail = &signature->details[i];
    const Operand partner =
        detail->partner ? arguments[detail->partner - 1] : operand_constant(SIZE, BUFFER_ROOM);
    if (signature->passing[i] == PASSING_STRING) {
      arguments[i] = write_string(builder, type, detail->storage, arguments[i]);
    } else if (signature->passing[i] == PASSING_BUFFER) {
      arguments[i] = write_buffer(builder, type, partner);
    } else if (passing_is_callback(signature->passing[i])) {
      write_environment(builder, detail->callback, side, partner, arguments[i]);
      arguments[i] = operand_constant(type, detail->callback->address);
    }
  }
}

void client_values_release(Builder *builder, const Signature *signature, Side side,
                           const Operand *arguments) {
  const Operand null = operand_constant(CLIENT_ITEM, 0);
  for (size_t i = 0; i < signature_arity(signature); i++) {
    const Passing passing = signature->passing[i];
    if (passing == PASSING_BUFFER ||
        (passing == PASSING_STRING && signature->details[i].storage == STORAGE_STACK))
      build_free(builder, arguments[i], STORAGE_STACK);
    if (passing_is_callback(passing))
      write_environment(builder, signature->details[i].callback, side, null, null);
  }
}
