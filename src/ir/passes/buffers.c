// The state of a buffer is in locals of its driver, into which all but recursion has been inlined.
#include "ir/passes/buffers.h"

#include "base/each.h"
#include "ir/client_values.h"

static const Type LENGTH = {.kind = TYPE_INT, .bits = 64};
static const char OTHER_USE[] = "this way to fill a buffer";

// The length of a string that was copied whole.
enum { UNCUT = -1 };

typedef struct Buffer {
  size_t creation; // the statement
  bool *may_point; // by local
  bool has_size;
  Operand address;
  Operand size;
  Operand is_written;
  Operand source; // null if no string has been copied
  Operand length;
  Operand is_terminated;
} Buffer;

struct Buffers {
  Program *program;
  size_t local_count;
  GArray *all; // Buffer
};

static bool is_read_as_buffer(const Function *function, GHashTable *holders) {
  FOR_EACH_STATEMENT (const Statement, at, function)
    if (at->kind == STATEMENT_STRING && at->string_function == STRING_CONTENTS &&
        g_hash_table_contains(holders, holder_of(function, at->arguments[0])))
      return true;
  return false;
}

static void buffer_clear(Buffer *buffer) {
  g_free(buffer->may_point);
}

Buffers *buffers_find(Program *program, const ValueGraph *graph, Function *function) {
  Buffers *buffers = g_new(Buffers, 1);
  *buffers = (Buffers){program, function->local_count, g_array_new(false, false, sizeof(Buffer))};
  g_array_set_clear_func(buffers->all, (GDestroyNotify)buffer_clear);
  for (size_t i = 0; function->is_driver && i < function->statement_count; i++) {
    const Statement *at = &function->statements[i];
    if (at->kind != STATEMENT_NEW || !operand_exists(at->left))
      continue;
    g_autoptr(GHashTable) holders = value_graph_reach(graph, &function->locals[at->target]);
    if (!is_read_as_buffer(function, holders))
      continue;
    Buffer buffer = {i, g_new(bool, function->local_count), .has_size = at->left.local != NO_INDEX};
    for (size_t local = 0; local < function->local_count; local++)
      buffer.may_point[local] = g_hash_table_contains(holders, &function->locals[local]);
    g_array_append_val(buffers->all, buffer);
  }
  return buffers;
}

void buffers_free(Buffers *buffers) {
  g_array_unref(buffers->all);
  g_free(buffers);
}

static void declare(Buffer *buffer, Builder *builder) {
  buffer->address = build_temporary(builder, type_address_of(NULL));
  buffer->size = build_temporary(builder, LENGTH);
  buffer->is_written = build_temporary(builder, operand_bool(true).type);
  buffer->source = build_temporary(builder, CLIENT_STRING);
  buffer->length = build_temporary(builder, LENGTH);
  buffer->is_terminated = build_temporary(builder, operand_bool(true).type);
}

static Operand as_length(Builder *builder, Operand value) {
  Operand converted;
  build_value(builder, STATEMENT_CONVERT, LENGTH, &converted)->left = value;
  return converted;
}

static void set(const Buffer *buffer, Builder *builder, bool is_written, Operand source,
                Operand length, bool is_terminated) {
  build_copy(builder, buffer->is_written, operand_bool(is_written));
  build_copy(builder, buffer->source, source);
  build_copy(builder, buffer->length, length);
  build_copy(builder, buffer->is_terminated, operand_bool(is_terminated));
}

static void create(const Buffers *buffers, const Buffer *buffer, Builder *builder,
                   const Statement *creation) {
  const Record *record = program_add_variable_record(buffers->program, "buffer",
                                                     operand_bool(true).type, creation->location);
  const Operand block = build_new(builder, type_address_of(record), STORAGE_STACK, 0);
  build_copy(builder, buffer->address, block);
  build_copy(builder, operand_local(builder->function, creation->target), block);
  build_copy(builder, buffer->size, as_length(builder, creation->left));
  set(buffer, builder, false, operand_zero_like(buffer->source), operand_constant(LENGTH, 0),
      false);
}

// ---- Writing

// strcpy without a `limit`, strncpy, or with `terminates` snprintf.
static void copy(const Buffer *buffer, Builder *builder, Operand string, const Operand *limit,
                 bool terminates, JumpTarget end) {
  const Operand source = build_string(builder, STRING_VALUE, CLIENT_STRING, &string, 1);
  Operand length = limit ? as_length(builder, *limit) : operand_constant(LENGTH, UNCUT);
  build_guard(builder, buffer->source, OPERATOR_EQUAL, operand_zero_like(source), OTHER_USE);
  if (limit) {
    build_guard(builder, length, OPERATOR_LESS_EQUAL, buffer->size,
                "a copy that may overflow a buffer");
    build_branch(builder, length, OPERATOR_GREATER, operand_zero_like(length), end);
  } else if (buffer->has_size) {
    build_unsupported(builder, "a copy that may overflow a buffer");
  }
  if (limit && terminates)
    length = build_arithmetic(builder, length, OPERATOR_SUBTRACT, operand_constant(LENGTH, 1));
  set(buffer, builder, true, source, length, terminates);
}

// A zero ends the string if all before it has been copied.
static void terminate(const Buffer *buffer, Builder *builder, Operand index) {
  index = operand_exists(index) ? as_length(builder, index) : operand_constant(LENGTH, 0);
  build_guard(builder, index, OPERATOR_GREATER_EQUAL, operand_zero_like(index), OTHER_USE);
  build_guard(builder, index, OPERATOR_LESS, buffer->size, "a store that may overflow a buffer");
  build_guard(builder, index, OPERATOR_LESS_EQUAL, buffer->length, OTHER_USE);
  set(buffer, builder, true, buffer->source, index, true);
}

static bool prints_one_string(const Statement *at) {
  return at->string_function == STRING_PRINT && at->argument_count == 4 && at->target == NO_INDEX &&
         g_str_equal(at->text, "%s") && at->arguments[3].type.is_string &&
         operand_is_constant(at->arguments[2], 0);
}

// ---- Reading

// Of a string that is cut off at once, nothing is left to tell which it was.
static void read_source(const Buffer *buffer, Builder *builder, Operand target, JumpTarget end) {
  build_copy(builder, target, buffer->source);
  build_branch(builder, buffer->length, OPERATOR_EQUAL, operand_zero_like(buffer->length), end);
  build_copy(builder, target, operand_zero_like(target));
}

static bool rewrite_use(const Buffer *buffer, Rewriter *rewriter, const Statement *at) {
  Builder *builder = &rewriter->builder;
  const JumpTarget end = rewriter_target(rewriter, at->next);
  if (at->kind == STATEMENT_STORE) {
    if (at->field->record->size != 1 || !operand_is_constant(at->right, 0))
      return false;
    terminate(buffer, builder, at->index);
  } else if (at->string_function == STRING_IS_WRITTEN) {
    build_copy(builder, operand_local(builder->function, at->target), buffer->is_written);
  } else if (at->string_function == STRING_CONTENTS) {
    read_source(buffer, builder, operand_local(builder->function, at->target), end);
  } else if (at->string_function == STRING_COPY && at->arguments[1].type.is_string) {
    const Operand *limit = statement_string_limit(at);
    if (at->argument_count > 2 && !limit)
      return false;
    copy(buffer, builder, at->arguments[1], limit, !limit, end);
  } else if (prints_one_string(at) && at->arguments[1].type.kind == TYPE_INT) {
    const bool has_limit = !operand_is_constant(at->arguments[1], INT64_MAX);
    copy(buffer, builder, at->arguments[3], has_limit ? &at->arguments[1] : NULL, true, end);
  } else {
    return false;
  }
  return true;
}

// ---- Statements

static bool may_point(const Buffers *buffers, const Buffer *buffer, Operand operand) {
  return operand.local < buffers->local_count && buffer->may_point[operand.local] &&
         operand.type.kind == TYPE_ADDRESS;
}

// Whether it does more with the address of one than to move it, to test it or to end its life.
static bool may_touch_buffer(const Buffers *buffers, const Statement *at) {
  if (at->kind == STATEMENT_COPY || at->kind == STATEMENT_CONVERT || at->kind == STATEMENT_BRANCH ||
      at->kind == STATEMENT_FREE)
    return false;
  FOR_EACH_VALUE (const Buffer, buffer, buffers->all)
    for (size_t i = 0; i < statement_operand_count(at); i++)
      if (may_point(buffers, buffer, *statement_operand(at, i)))
        return true;
  return false;
}

static void add_results(const Buffers *buffers, Rewriter *rewriter, const Statement *exit) {
  Function *driver = rewriter->builder.function;
  if (exit->argument_count + 2 * buffers->all->len > FUNCTION_MAX_FURTHER_RESULTS) {
    build_unsupported(&rewriter->builder, "so many buffers");
    return;
  }
  Statement *kept = rewriter_keep(rewriter, exit);
  FOR_EACH_VALUE (const Buffer, buffer, buffers->all)
    statement_add_arguments(kept, (Operand[]){buffer->is_terminated, buffer->length}, 2);
  driver->further_result_count = kept->argument_count;
  for (size_t i = exit->argument_count; i < kept->argument_count; i++)
    driver->further_results[i] = (Local){.name = "buffer", .type = kept->arguments[i].type};
}

bool buffers_rewrite(Buffers *buffers, Rewriter *rewriter, const Statement *at) {
  Builder *builder = &rewriter->builder;
  const Statement *statements = builder->function->statements;
  if (buffers->all->len == 0)
    return false;
  if (rewriter->index == 0)
    FOR_EACH_VALUE (Buffer, buffer, buffers->all)
      declare(buffer, builder);
  if (at->kind == STATEMENT_BRANCH && statements[at->otherwise].text == BUFFER_TOO_LARGE)
    return true;
  if (at->kind == STATEMENT_RETURN) {
    add_results(buffers, rewriter, at);
    return true;
  }
  const Operand address = at->kind == STATEMENT_STRING  ? at->arguments[0]
                          : at->kind == STATEMENT_STORE ? at->left
                                                        : operand_none();
  FOR_EACH_VALUE (const Buffer, buffer, buffers->all) {
    if (buffer->creation == rewriter->index) {
      create(buffers, buffer, builder, at);
      return true;
    }
    if (may_point(buffers, buffer, address)) {
      build_guard(builder, address, OPERATOR_EQUAL, buffer->address, OTHER_USE);
      if (!rewrite_use(buffer, rewriter, at))
        build_unsupported(builder, OTHER_USE);
      return true;
    }
  }
  if (!may_touch_buffer(buffers, at))
    return false;
  build_unsupported(builder, OTHER_USE);
  return true;
}
