// The life cycle of a Program, and look-ups in it.
#include "ir/program.h"

#include "base/each.h"
#include "ir/claim.h"

static void record_free(Record *record) {
  g_ptr_array_unref(record->fields);
  g_ptr_array_unref(record->methods);
  g_ptr_array_unref(record->constructors);
  g_ptr_array_unref(record->nested);
  g_ptr_array_unref(record->interfaces);
  g_free(record);
}

Program *program_new(void) {
  Program *program = g_new(Program, 1);
  *program = (Program){.records = g_ptr_array_new_with_free_func((GDestroyNotify)record_free),
                       .classes = g_ptr_array_new(),
                       .fields = g_ptr_array_new_with_free_func(g_free),
                       .globals = g_ptr_array_new_with_free_func(g_free),
                       .functions = g_ptr_array_new_with_free_func((GDestroyNotify)function_free),
                       .exceptions = g_array_new(false, false, sizeof(Exception)),
                       .claims = g_ptr_array_new_with_free_func((GDestroyNotify)claim_free),
                       .boxes = g_ptr_array_new(),
                       .names = g_string_chunk_new(1024)};
  g_ptr_array_add(program->boxes, NULL);
  program_add_exception(program, (Exception){0});
  return program;
}

void program_free(Program *program) {
  if (!program)
    return;
  g_ptr_array_unref(program->claims);
  g_ptr_array_unref(program->classes);
  g_ptr_array_unref(program->boxes);
  g_ptr_array_unref(program->records);
  g_ptr_array_unref(program->fields);
  g_ptr_array_unref(program->globals);
  g_ptr_array_unref(program->functions);
  g_array_unref(program->exceptions);
  g_string_chunk_free(program->names);
  g_free(program);
}

const char *program_name(Program *program, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return g_string_chunk_insert_const(program->names, text);
}

Record *program_add_record(Program *program, const char *name, Location location) {
  Record *record = g_new(Record, 1);
  *record = (Record){.name = name,
                     .fields = g_ptr_array_new(),
                     .methods = g_ptr_array_new(),
                     .constructors = g_ptr_array_new(),
                     .nested = g_ptr_array_new(),
                     .interfaces = g_ptr_array_new(),
                     .location = location,
                     .end = location};
  g_ptr_array_add(program->records, record);
  return record;
}

Record *program_add_class(Program *program, const char *name, Location location) {
  Record *class = program_add_record(program, name, location);
  g_ptr_array_add(program->classes, class);
  return class;
}

Field *program_add_field(Program *program, Record *record, const char *name, Type type,
                         Location location) {
  Field *field = g_new(Field, 1);
  *field = (Field){.name = name,
                   .type = type,
                   .record = record,
                   .owner = record->owner ? record->owner : record,
                   .slot = record->fields->len,
                   .location = location};
  g_ptr_array_add(program->fields, field);
  g_ptr_array_add(record->fields, field);
  return field;
}

Global *program_add_global(Program *program, const char *name, const Record *record, size_t count,
                           Location location) {
  Global *global = g_new(Global, 1);
  *global = (Global){.name = name,
                     .record = record,
                     .count = count,
                     .index = program->globals->len,
                     .location = location};
  if (global->index > 0) {
    const Global *last = program->globals->pdata[global->index - 1];
    global->fields_before = last->fields_before + last->count * last->record->fields->len;
  }
  g_ptr_array_add(program->globals, global);
  return global;
}

Record *program_add_variable_record(Program *program, const char *name, Type type,
                                    Location location) {
  Record *record = program_add_record(program, name, location);
  record->size = type_size(type);
  program_add_field(program, record, name, type, location);
  return record;
}

Global *program_add_call_global(Program *program, const char *name, Type type, Location location) {
  Global *global = program_add_global(
      program, name, program_add_variable_record(program, name, type, location), 1, location);
  global->is_per_call = true;
  return global;
}

Function *program_add_function(Program *program, const char *name, const Record *owner,
                               Location location) {
  Function *function = function_new(name, owner, location);
  g_ptr_array_add(program->functions, function);
  return function;
}

size_t program_add_exception(Program *program, Exception exception) {
  g_assert(exception.base == 0 || exception.base < program->exceptions->len);
  g_array_append_val(program->exceptions, exception);
  return program->exceptions->len - 1;
}

bool exception_extends(const Program *program, int64_t exception, int64_t base) {
  while (exception != 0 && exception != base)
    exception = (int64_t)program_exception(program, exception)->base;
  return exception != 0;
}

bool exception_stands_for(const Program *program, int64_t thrown, int64_t expected) {
  const char *name = program_exception(program, expected)->name;
  while (thrown != 0 && !g_str_equal(program_exception(program, thrown)->name, name))
    thrown = (int64_t)program_exception(program, thrown)->base;
  return thrown != 0;
}

bool program_has_layouts(const Program *program) {
  FOR_EACH (const Record, record, program->records)
    if (record->size > 0)
      return true;
  return false;
}

bool program_has_statement(const Program *program, StatementKind kind) {
  FOR_EACH (const Function, function, program->functions)
    FOR_EACH_STATEMENT (const Statement, statement, function)
      if (statement->kind == kind)
        return true;
  return false;
}

const Record *program_find_class(const Program *program, const char *name) {
  FOR_EACH (const Record, class, program->classes)
    if (g_str_equal(class->name, name))
      return class;
  return NULL;
}
