// Writes the calls of a counterexample as C. Each is made as its driver makes it (ir/client.c), and
// is expected to do what the reference did in the interpreter.
#include "base/each.h"
#include "ir/words.h"
#include "report/c_test_writer.h"

enum { UNSET_BYTE = 0xbe }; // what AddressSanitizer puts into a new block

const char *test_text(TestWriter *writer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return g_string_chunk_insert_const(writer->texts, text);
}

void test_add_line(TestWriter *writer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_string_append_vprintf(writer->lines, format, arguments);
  va_end(arguments);
  g_string_append_c(writer->lines, '\n');
}

const char *test_new_name(TestWriter *writer, const char *wish) {
  g_autofree char *stem = g_strcanon(g_strdup(wish), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
  const char *name = test_text(writer, "%s", stem);
  for (size_t number = 2; !g_hash_table_add(writer->taken, (char *)name); number++)
    name = test_text(writer, "%s%zu", stem, number);
  return name;
}

const char *test_constant(TestWriter *writer, Type type, Value value) {
  g_autoptr(GString) text = g_string_new(NULL);
  c_constant_format(type, value, text);
  return test_text(writer, "%s", text->str);
}

void test_expect_value(TestWriter *writer, const char *expression, Type type, Value value) {
  test_add_line(writer, "EXPECT_%s(%s, %s);", type.is_float ? "FLOAT" : "EQUAL", expression,
                test_constant(writer, type, value));
}

const char *test_by_side(TestWriter *writer, size_t super, size_t sub) {
  return super == sub ? test_text(writer, "%zu", sub)
                      : test_text(writer, "BY_SIDE(%zu, %zu)", super, sub);
}

const char *test_type_name(Type type) {
  return type_is_pointer(type) || type.is_function || type.kind == TYPE_DATA ? "void *"
                                                                             : type_name(type);
}

const char *test_declarator(TestWriter *writer, Type type, const char *name) {
  const char *type_text = test_type_name(type);
  return test_text(writer, "%s%s%s", type_text, g_str_has_suffix(type_text, "*") ? "" : " ", name);
}

// ---- Declarations

static const char *declare_function(TestWriter *writer, const Function *function) {
  if (!g_hash_table_insert(writer->declared, (Function *)function, (char *)function->name))
    return function->name;
  GString *out = writer->declarations;
  g_ptr_array_add(writer->functions, (char *)function->name);
  g_string_append(out, test_declarator(writer, function->result, function->name));
  for (size_t i = 1; i <= function->parameter_count; i++)
    g_string_append_printf(out, "%s%s", i == 1 ? "(" : ", ",
                           test_type_name(function->locals[i].type));
  g_string_append(out, function->parameter_count == 0 ? "(void);\n" : ");\n");
  return function->name;
}

// The variables are static, so that the search for leaks starts from them.
static const char *holder_name(TestWriter *writer, size_t number) {
  const Client *client = writer->client;
  while (writer->holders->len <= number) {
    const char *name = test_new_name(writer, client->variable ? client->variable : "structure");
    g_ptr_array_add(writer->holders, (char *)name);
    if (client->holding == HOLDING_STRUCT)
      g_string_append_printf(writer->variables, "  static _Alignas(16) char %s[%s];\n", name,
                             test_by_side(writer, client->type[SIDE_SUPER].record->size,
                                          client->type[SIDE_SUB].record->size));
    else
      g_string_append_printf(writer->variables, "  static void *%s;\n", name);
  }
  return writer->holders->pdata[number];
}

// ---- One call

typedef struct WrittenCall {
  const Call *call;
  const Signature *signature;
  const char *holder; // NULL if the client holds nothing
  const char *other;  // the variable of a second structure, or NULL
  const char *arguments[OPERATION_MAX_ARITY];
  Value given[OPERATION_MAX_ARITY]; // by parameter: what the client has chosen
  Step step;
} WrittenCall;

static const char *parameter_variable(TestWriter *writer, const Local *parameter, Type type) {
  const char *name = g_hash_table_lookup(writer->declared, parameter);
  if (name)
    return name;
  name = test_new_name(writer, parameter->name && *parameter->name ? parameter->name : "out");
  g_hash_table_insert(writer->declared, (Local *)parameter, (char *)name);
  g_string_append_printf(writer->variables, "  %s;\n", test_declarator(writer, type, name));
  return name;
}

// Before the call runs, since a node is named by where it is then.
static const char *write_argument(TestWriter *writer, WrittenCall *written, size_t index) {
  const Local *parameter = &written->signature->function[SIDE_SUPER]->locals[1 + index];
  const ArgumentDetail *detail = &written->signature->details[index];
  const Value given = written->given[index];
  const Value partner = detail->partner ? written->given[detail->partner - 1] : BUFFER_ROOM;
  switch (written->signature->passing[index]) {
  case PASSING_VALUE:
    return test_constant(writer, parameter->type, given);
  case PASSING_STRUCTURE:
    return written->holder;
  case PASSING_HOLDER:
    return test_text(writer, "&%s", written->holder);
  case PASSING_OTHER:
    return written->other = holder_name(writer, (size_t)given);
  case PASSING_OTHER_HOLDER:
    return test_text(writer, "&%s", written->other = holder_name(writer, (size_t)given));
  case PASSING_NODE:
    return test_node_argument(writer, written->call->receiver, (size_t)given);
  case PASSING_CALLBACK:
  case PASSING_PREDICATE:
    return test_callback(writer, detail->callback, partner, given);
  case PASSING_STRING:
    return test_string_argument(writer, detail->storage, given);
  case PASSING_BUFFER: {
    const char *name = parameter_variable(writer, parameter, parameter->type);
    test_add_line(writer, "%s = tvla3_buffer(%" G_GINT64_FORMAT ");", name, partner);
    return name;
  }
  case PASSING_NULL:
    return "NULL";
  case PASSING_NULL_HOLDER:
    return "&(void *){NULL}";
  case PASSING_OUT:
  case PASSING_IN_OUT:
    break;
  }
  return test_text(writer, "&%s",
                   parameter_variable(writer, parameter, pointee_of(parameter->type)));
}

static bool has_returned(const WrittenCall *written, Side side) {
  return written->step.ran[side] && written->step.ending[side].status == STATUS_RETURNED;
}

// A side that is alone has no reference to say what a call that faults should have done.
static bool is_compared(const TestWriter *writer, const WrittenCall *written) {
  return written->step.ending[SIDE_SUPER].status != STATUS_FAULTED &&
         !step_is_incomparable(writer->pair->problem->program, &written->step);
}

// "Untouched" is shown by a value that neither side stores, if the type has one.
static Value choose_untouched(const TestWriter *writer, const WrittenCall *written, Type type,
                              size_t result) {
  Value value = type.kind == TYPE_BOOL ? 0 : type_wrap(type, 77);
  for (int round = 0; round < SIDE_COUNT; round++)
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
      const Value *results = writer->pair->further_results[side] + result;
      if (has_returned(written, side) && results[0] && results[1] == value)
        value = type.kind == TYPE_BOOL ? !value : value + 1;
    }
  return value;
}

// Sets each out-parameter before the call, or expects its value after it.
static void write_out_parameters(TestWriter *writer, const WrittenCall *written, bool is_after) {
  const Signature *signature = written->signature;
  for (size_t i = 0, result = 0; i < signature_arity(signature); i++) {
    const Value *left = writer->pair->further_results[SIDE_SUPER] + result;
    if (signature->passing[i] == PASSING_BUFFER && is_after)
      test_add_line(writer, "EXPECT_BUFFER(%s, %s, %s);", written->arguments[i],
                    test_word(writer, left[1]), word_is_unterminated(left[1]) ? "false" : "true");
    result += signature->passing[i] == PASSING_BUFFER ? 2 : 0;
    if (!passing_is_out(signature->passing[i]))
      continue;
    const Type type = pointee_of(signature->function[SIDE_SUPER]->locals[1 + i].type);
    const Value before = signature->passing[i] == PASSING_IN_OUT
                             ? written->given[i]
                             : choose_untouched(writer, written, type, result);
    const char *variable = written->arguments[i] + strlen("&");
    if (is_after && !left[0])
      test_add_line(writer, "// It stays untouched.");
    if (is_after)
      test_expect_value(writer, variable, type, left[0] ? left[1] : before);
    else
      test_add_line(writer, "%s = %s;", variable, test_constant(writer, type, before));
    result += 2;
  }
}

static const char *call_text(TestWriter *writer, const WrittenCall *written) {
  g_autoptr(GString) text =
      g_string_new(declare_function(writer, written->signature->function[SIDE_SUPER]));
  g_string_append_c(text, '(');
  for (size_t i = 0; i < signature_arity(written->signature); i++)
    g_string_append_printf(text, "%s%s", i > 0 ? ", " : "", written->arguments[i]);
  return test_text(writer, "%s)", text->str);
}

static void write_assignment(TestWriter *writer, const char *holder, const char *call,
                             bool is_made) {
  test_add_line(writer, "%s = %s;", holder, call);
  if (writer->client->holding == HOLDING_HANDLE)
    test_add_line(writer, "EXPECT(%s %s NULL);", holder, is_made ? "!=" : "==");
}

// `objects` is how many the client held before the call.
static void write_result(TestWriter *writer, const WrittenCall *written, size_t objects) {
  const char *call = call_text(writer, written);
  const CallEnd *endings = written->step.ending;
  const Value result = endings[SIDE_SUPER].value;
  if (!is_compared(writer, written) && written->signature->returning == RETURNING_STRUCTURE) {
    test_add_line(writer, "%s = %s;", written->holder, call);
    return;
  }
  if (!is_compared(writer, written) && written->signature->returning == RETURNING_NODE &&
      writer->client->uses_results) {
    test_add_line(writer, "{ const volatile char *node = (void *)%s; if (node) (void)*node; }",
                  call);
    return;
  }
  switch (is_compared(writer, written) ? written->signature->returning : RETURNING_NOTHING) {
  case RETURNING_NOTHING:
    test_add_line(writer, "%s;", call);
    break;
  case RETURNING_VALUE:
    test_expect_value(writer, call, written->signature->function[SIDE_SUPER]->result, result);
    break;
  case RETURNING_STRING:
    test_add_line(writer, "EXPECT_STRING(%s, %s, %s);", call, test_word(writer, result),
                  written->signature->frees_result ? "true" : "false");
    break;
  case RETURNING_STRUCTURE:
    write_assignment(writer, written->holder, call, has_returned(written, SIDE_SUPER));
    break;
  case RETURNING_SAME:
    test_add_line(writer, "EXPECT(%s == %s);", call, result ? written->holder : "NULL");
    break;
  case RETURNING_NEW:
    write_assignment(writer, holder_name(writer, objects), call, result != 0);
    break;
  case RETURNING_NODE:
    test_expect_node(
        writer, call, written->call->receiver,
        (Couple){{result, has_returned(written, SIDE_SUB) ? endings[SIDE_SUB].value : 0}});
    break;
  }
}

static const char *output_literal(TestWriter *writer) {
  return test_string(writer, writer->pair->output[SIDE_SUPER]);
}

static void clear_holder(TestWriter *writer, const char *holder, int byte) {
  if (writer->client->holding == HOLDING_STRUCT)
    test_add_line(writer, "tvla3_fill(%s, %#x, sizeof %s);", holder, byte, holder);
  else if (holder)
    test_add_line(writer, "%s = NULL;", holder);
}

static void write_aftermath(TestWriter *writer, const WrittenCall *written) {
  const Signature *signature = written->signature;
  const Function *renew = signature->renew[SIDE_SUPER];
  if (signature->consumes_other)
    test_add_line(writer, "%s = %s%s;", written->other,
                  renew ? declare_function(writer, renew) : "NULL", renew ? "()" : "");
  if (is_compared(writer, written)) {
    if (has_returned(written, SIDE_SUPER))
      write_out_parameters(writer, written, true);
    if (writer->pair->output[SIDE_SUPER]->len + writer->pair->output[SIDE_SUB]->len > 0)
      test_add_line(writer, "EXPECT_OUTPUT(%s);", output_literal(writer));
    test_expect_destructions(writer);
  }
  for (size_t i = 0; i < signature_arity(signature); i++)
    if (signature->passing[i] == PASSING_BUFFER ||
        (signature->passing[i] == PASSING_STRING &&
         signature->details[i].storage == STORAGE_STACK)) {
      test_add_line(writer, "tvla3_end_loans();");
      break;
    }
  if (signature->clears_handle)
    test_add_line(writer, "EXPECT(%s == NULL);", written->holder);
  if (signature->kind == SIGNATURE_DESTRUCTOR)
    clear_holder(writer, written->holder, 0);
}

static void write_input(TestWriter *writer, const Call *call) {
  const InputList *input = &call->operation->signature->input;
  const Value *values = call->arguments + call->operation->arity - input->count;
  g_autoptr(GString) text = g_string_new(NULL);
  for (size_t i = 0; i < input->count; i++) {
    if (input_is_character(input->values[i].type))
      g_string_append_c(text, (char)values[i]);
    else
      scalar_format(input->values[i].type, values[i], text);
    g_string_append_c(text, '\n');
  }
  if (input->count > 0)
    test_add_line(writer, "SET_INPUT(%s);", test_string(writer, text));
  if (operation_takes_seed(call->operation))
    test_add_line(writer, "srand(%uU);",
                  (unsigned)call->arguments[operation_seed_index(call->operation)]);
}

static void write_call(TestWriter *writer, const Call *call) {
  const Signature *signature = call->operation->signature;
  const size_t objects = writer->pair->state->objects->len;
  const Call given = call_with_floats(call);
  WrittenCall written = {.call = call, .signature = signature};
  if (writer->client->holding != HOLDING_NOTHING)
    written.holder = holder_name(writer, call->receiver);
  for (size_t i = 0, chosen = 0; i < signature_arity(signature); i++)
    written.given[i] = passing_is_chosen(signature->passing[i]) ? given.arguments[chosen++] : 0;
  for (size_t i = 0; i < signature_arity(signature); i++)
    written.arguments[i] = write_argument(writer, &written, i);
  pair_call(writer->pair, call, &written.step);
  if (!signature->function[SIDE_SUPER])
    return; // a static variable starts zeroed
  if (signature->kind == SIGNATURE_CONSTRUCTOR && writer->client->holding == HOLDING_STRUCT)
    clear_holder(writer, written.holder, UNSET_BYTE);
  write_out_parameters(writer, &written, false);
  write_input(writer, &given);
  if (signature->fails_allocations)
    test_add_line(writer, "tvla3_fail_allocations(true);");
  writer->fails_allocations |= signature->fails_allocations;
  const CallEnd *endings = written.step.ending;
  if (endings[SIDE_SUPER].status == STATUS_THREW &&
      program_exception(writer->pair->problem->program, endings[SIDE_SUPER].value)->is_final &&
      endings[SIDE_SUPER].value != writer->client->no_structure) {
    // A failed assertion aborts too, but that is a fault.
    test_add_line(writer, "EXPECT_EXIT(%s, %s);", output_literal(writer),
                  test_by_side(writer, true, endings[SIDE_SUB].fault != FAULT_ASSERT));
    test_add_line(writer, "%s;", call_text(writer, &written));
    return;
  }
  write_result(writer, &written, objects);
  if (signature->fails_allocations)
    test_add_line(writer, "tvla3_fail_allocations(false);");
  write_aftermath(writer, &written);
  test_expect_state(writer, &written.step);
}

// ---- The sequence

static void append_lines(const char *lines, size_t count, GString *out) {
  const bool loops = count > 2;
  g_auto(GStrv) split = g_strsplit(lines, "\n", -1);
  if (loops)
    g_string_append_printf(out, "  for (int tvla3_i = 0; tvla3_i < %zu; tvla3_i++) {\n", count);
  for (size_t i = 0; i < (loops ? 1 : count); i++)
    for (char **line = split; *line && **line; line++)
      g_string_append_printf(out, "  %s%s\n", loops ? "  " : "", *line);
  g_string_append(out, loops ? "  }\n" : "");
}

// Returns whether any call prints.
static bool write_calls(TestWriter *writer, const Replay *replay, GString *out) {
  const char *pending = "";
  size_t count = 0;
  bool prints = false;
  FOR_EACH_VALUE (const Call, call, replay->calls) {
    g_string_assign(writer->lines,
                    call_index + 1 == replay->calls->len ? "// This call goes wrong.\n" : "");
    write_call(writer, call);
    prints |= writer->pair->output[SIDE_SUPER]->len + writer->pair->output[SIDE_SUB]->len > 0;
    if (!g_str_equal(pending, writer->lines->str)) {
      append_lines(pending, count, out);
      pending = test_text(writer, "%s", writer->lines->str);
      count = 0;
    }
    count++;
  }
  append_lines(pending, count, out);
  return prints;
}

void c_test_format_calls(const Replay *replay, const TestBuild *build, GString *out) {
  g_autoptr(Pair) pair = pair_new(replay->problem);
  g_autoptr(GStringChunk) texts = g_string_chunk_new(1024);
  g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) declared = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) functions = g_ptr_array_new(), holders = g_ptr_array_new();
  g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(NodeVariable));
  g_autoptr(GString) declarations = g_string_new(NULL), variables = g_string_new(NULL);
  g_autoptr(GString) lines = g_string_new(NULL), calls = g_string_new(NULL);
  TestWriter writer = {replay->problem->interface->client,
                       pair,
                       texts,
                       taken,
                       declared,
                       functions,
                       holders,
                       nodes,
                       declarations,
                       variables,
                       lines,
                       false};
  pair->oracle = replay->oracle;
  pair->collect_at = SIZE_MAX; // so a reference names one cell throughout
  FOR_EACH_VALUE (const Signature, signature, writer.client->signatures)
    if (signature->function[SIDE_SUPER])
      g_hash_table_add(taken, (char *)signature->function[SIDE_SUPER]->name);

  const bool prints = write_calls(&writer, replay, calls);
  g_string_append(variables, prints ? "  tvla3_capture_output();\n\n" : "\n");
  const Step *last = replay_last(replay);
  c_test_format(&(CTest){.summary = replay->summary,
                         .fault = last->ending[SIDE_SUB].fault,
                         .is_leak = last->violation == VIOLATION_LEAK,
                         .is_endless = last->violation == VIOLATION_ENDLESS,
                         .fails_allocations = writer.fails_allocations,
                         .names = functions,
                         .declarations = declarations->str,
                         .statements = g_string_append(variables, calls->str)->str},
                build, out);
}
