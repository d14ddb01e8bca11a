// The inputs of a call are put into an object. Each function that may read gets a copy that takes
// this object as one more parameter.
#include "ir/client_input.h"

#include "base/each.h"
#include "ir/call_graph.h"
#include "ir/passes/rewrite.h"
#include "ir/words.h"

static bool is_input(const Statement *statement, G_GNUC_UNUSED const void *context) {
  return statement->kind == STATEMENT_CHOOSE && statement->reads != READ_NONE;
}

static bool may_read(const Function *function) {
  return call_graph_find(function, is_input, NULL) != NULL;
}

// ---- How much is read

// A set of counts of the values that have been read, as bits.
typedef unsigned CountSet;

typedef struct InputSurvey {
  InputList list;
  GHashTable *exits[INPUT_MAX_VALUES + 1]; // by count at the entry: Function -> CountSet
} InputSurvey;

static CountSet survey_function(InputSurvey *survey, const Function *function, size_t count);

static CountSet survey_statement(InputSurvey *survey, const Function *function,
                                 const Statement *statement, size_t count) {
  if (statement->kind == STATEMENT_CALL)
    return survey_function(survey, statement->callee, count);
  if (statement->kind != STATEMENT_CHOOSE || statement->reads != READ_VALUE)
    return 1U << count;
  if (count == INPUT_MAX_VALUES)
    return 0;
  if (count == survey->list.count)
    survey->list.values[survey->list.count++] =
        (Local){.name = statement->text, .type = function->locals[statement->target].type};
  return 1U << (count + 1);
}

// A recursive call is taken to read nothing. Too short a list only makes some runs unsupported.
static CountSet survey_function(InputSurvey *survey, const Function *function, size_t count) {
  gpointer known = NULL;
  if (g_hash_table_lookup_extended(survey->exits[count], function, NULL, &known))
    return GPOINTER_TO_UINT(known);
  g_hash_table_insert(survey->exits[count], (Function *)function, GUINT_TO_POINTER(1U << count));
  g_autofree CountSet *before = g_new0(CountSet, function->statement_count);
  CountSet exit = 0;
  before[0] = 1U << count;
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (size_t i = 0; i < function->statement_count; i++) {
      const Statement *statement = &function->statements[i];
      CountSet after = 0;
      for (size_t read = 0; read <= INPUT_MAX_VALUES; read++)
        after |= before[i] >> read & 1 ? survey_statement(survey, function, statement, read) : 0;
      exit |= statement->kind == STATEMENT_RETURN ? after : 0;
      size_t successors[STATEMENT_MAX_SUCCESSORS];
      for (size_t j = statement_successors(statement, successors); j-- > 0;) {
        has_grown |= (after & ~before[successors[j]]) != 0;
        before[successors[j]] |= after;
      }
    }
  }
  g_hash_table_insert(survey->exits[count], (Function *)function, GUINT_TO_POINTER(exit));
  return exit;
}

InputList input_list_of(const Function *function) {
  InputSurvey survey = {0};
  if (!may_read(function))
    return survey.list;
  for (size_t i = 0; i <= INPUT_MAX_VALUES; i++)
    survey.exits[i] = g_hash_table_new(NULL, NULL);
  survey_function(&survey, function, 0);
  for (size_t i = 0; i <= INPUT_MAX_VALUES; i++)
    g_hash_table_unref(survey.exits[i]);
  return survey.list;
}

// ---- Reading

typedef struct InputThreading {
  Program *program;
  const InputList *list;
  Record *record;
  const Field *values[INPUT_MAX_VALUES];
  const Field *is_taken[INPUT_MAX_VALUES];
  const Field *is_at_line_end; // a value has been read, and the newline behind it not yet
  GHashTable *copies;          // Function -> Function
} InputThreading;

static Operand input_object(const Builder *builder) {
  return operand_local(builder->function, builder->function->parameter_count);
}

static void write_value_read(const InputThreading *threading, Builder *builder, Operand target) {
  const Operand input = input_object(builder);
  const JumpTarget end = graph_mark(builder->graph);
  for (size_t i = 0; i < threading->list->count; i++) {
    const JumpTarget next = graph_mark(builder->graph);
    build_branch(builder, build_load(builder, input, threading->is_taken[i]), OPERATOR_EQUAL,
                 operand_bool(false), next);
    if (type_equal(threading->values[i]->type, target.type)) {
      build_copy(builder, target, build_load(builder, input, threading->values[i]));
      build_store(builder, input, threading->is_taken[i], operand_bool(true));
      build_jump(builder, end);
    } else {
      build_unsupported(builder, "input that is read as two different types");
      graph_last(builder->graph)->is_guarded = true;
    }
    graph_place(builder->graph, next);
  }
  build_unsupported(builder, "reading more values than the call is given");
  graph_last(builder->graph)->is_guarded = threading->list->count % INPUT_MAX_VALUES != 0;
  graph_place(builder->graph, end);
  build_store(builder, input, threading->is_at_line_end, operand_bool(true));
}

static void write_character_read(const InputThreading *threading, Builder *builder,
                                 Operand target) {
  const Operand input = input_object(builder);
  build_guard(builder, build_load(builder, input, threading->is_at_line_end), OPERATOR_EQUAL,
              operand_bool(true), "reading a character other than the newline behind a value");
  build_store(builder, input, threading->is_at_line_end, operand_bool(false));
  build_copy(builder, target, operand_constant(target.type, '\n'));
}

static const Function *thread_function(InputThreading *threading, const Function *function);

static Operand call_with_input(InputThreading *threading, Builder *builder, const Function *callee,
                               const Operand *arguments, Operand input) {
  g_autoptr(GArray) passed = g_array_new(false, false, sizeof(Operand));
  g_array_append_vals(passed, arguments, (guint)callee->parameter_count);
  g_array_append_val(passed, input);
  return build_call(builder, operand_none(), thread_function(threading, callee),
                    (const Operand *)passed->data);
}

static void rewrite(Rewriter *rewriter, const Statement *statement) {
  InputThreading *threading = rewriter->context;
  Builder *builder = &rewriter->builder;
  if (statement->kind == STATEMENT_CALL && may_read(statement->callee)) {
    call_with_input(threading, builder, statement->callee, statement->arguments,
                    input_object(builder));
    graph_last(builder->graph)->target = statement->target;
    return;
  }
  if (!is_input(statement, NULL)) {
    rewriter_keep(rewriter, statement);
    return;
  }
  const Operand target = operand_local(builder->function, statement->target);
  if (statement->reads == READ_VALUE)
    write_value_read(threading, builder, target);
  else if (statement->reads == READ_CHARACTER || statement->reads == READ_SPACE)
    write_character_read(threading, builder, target);
  else
    build_copy(builder, target, operand_bool(false));
}

static size_t shift_local(const Function *function, size_t local) {
  return local != NO_INDEX && local >= function->parameter_count ? local + 1 : local;
}

static void add_last_parameter(Function *function, Type type) {
  const size_t last = function_add_local(function, NULL, type), added = ++function->parameter_count;
  memmove(&function->locals[added + 1], &function->locals[added], (last - added) * sizeof(Local));
  function->locals[added] = (Local){.name = "input", .type = type};
  FOR_EACH_STATEMENT (Statement, statement, function) {
    statement->target = shift_local(function, statement->target);
    for (size_t i = 0; i < statement_operand_count(statement); i++)
      statement_operand(statement, i)->local =
          shift_local(function, statement_operand(statement, i)->local);
  }
}

static const Function *thread_function(InputThreading *threading, const Function *function) {
  Function *copy = g_hash_table_lookup(threading->copies, function);
  if (copy)
    return copy;
  copy = function_copy(function);
  g_ptr_array_add(threading->program->functions, copy);
  g_hash_table_insert(threading->copies, (Function *)function, copy);
  add_last_parameter(copy, type_reference_to(threading->record));
  function_rewrite(copy, rewrite, threading);
  return copy;
}

bool input_is_readable(Type type, int64_t value) {
  g_autoptr(GString) text = g_string_new(NULL);
  if (type.is_string)
    word_spell(value, text);
  else if (input_is_character(type))
    g_string_append_c(text, (char)value);
  else
    return true;
  return text->len > 0 && !strpbrk(text->str, INPUT_SPACES);
}

Operand input_build_call(Program *program, Builder *builder, const Function *function,
                         const Operand *arguments, const InputList *list, const Operand *inputs) {
  if (!may_read(function))
    return build_call(builder, operand_none(), function, arguments);
  const Type flag = operand_bool(false).type;
  const Location location = function->location;
  g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
  Record *record = program_add_record(program, "input", location);
  InputThreading threading = {.program = program, .list = list, .record = record, .copies = copies};
  threading.is_at_line_end = program_add_field(program, record, "is_at_line_end", flag, location);
  const Operand input = build_new(builder, type_reference_to(record), STORAGE_COLLECTED, 0);
  for (size_t i = 0; i < list->count; i++) {
    threading.values[i] = program_add_field(program, record, program_name(program, "value%zu", i),
                                            list->values[i].type, location);
    threading.is_taken[i] =
        program_add_field(program, record, program_name(program, "is_taken%zu", i), flag, location);
    build_store(builder, input, threading.values[i], inputs[i]);
  }
  return call_with_input(&threading, builder, function, arguments, input);
}

void input_format(const Local *input, const int64_t *value, GString *out) {
  if (!value)
    g_string_append(out, input->name);
  else if (input_is_character(input->type) && g_ascii_isalnum(*value))
    g_string_append_printf(out, "'%c'", (char)*value);
  else
    plain_value_format(input->type, *value, out);
}
