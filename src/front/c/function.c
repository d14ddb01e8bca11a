// A function's body as a whole, and the lives of its variables.
//
// A variable is kept in locals, one for each of its scalars. Only if its address is taken, or if it
// holds an array, does it get a block of memory, which is released when its scope ends.
#include "front/c/body.h"

#include "base/each.h"

enum { MAX_DEPTH = 400, MAX_SCALARS_IN_LOCALS = 64 };

CBody *body_new(CUnit *unit, Function *function) {
  CBody *body = g_new(CBody, 1);
  *body = (CBody){.unit = unit,
                  .builder = builder_start(function),
                  .addressed = declaration_table_new(NULL),
                  .known = declaration_table_new(NULL),
                  .result = operand_none(),
                  .rest = operand_none(),
                  .initialized = clang_getNullCursor(),
                  .temporaries = g_ptr_array_new_with_free_func(g_free),
                  .variables = declaration_table_new(g_free),
                  .labels = g_hash_table_new(g_str_hash, g_str_equal)};
  return body;
}

void body_free(CBody *body) {
  g_hash_table_unref(body->addressed);
  g_hash_table_unref(body->variables);
  g_hash_table_unref(body->known);
  g_ptr_array_unref(body->temporaries);
  g_hash_table_unref(body->labels);
  g_clear_pointer(&body->for_headers, g_array_unref);
  g_free(body);
}

Operand body_refuse(CBody *body, CXCursor cursor, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *construct = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  body->builder.location = unit_locate_cursor(body->unit, cursor);
  build_unsupported(&body->builder, program_name(body->unit->program, "%s", construct));
  const Type type = unit_type(body->unit, cursor_type(cursor));
  return operand_constant(type.kind == TYPE_VOID ? C_INT : type, 0);
}

bool body_descend(CBody *body, CXCursor cursor) {
  if (body->depth == MAX_DEPTH) {
    body_refuse(body, cursor, "code that is nested more than %d deep", MAX_DEPTH);
    body->has_gap = true;
    return false;
  }
  body->depth++;
  return true;
}

// ---- Scopes

static void unset_locals(CBody *body, const CPlace *variable) {
  FOR_EACH (const Field, field, variable->record->fields)
    build_copy(&body->builder,
               operand_local(body->builder.function, variable->first_local + field->slot),
               operand_constant(field->type, VALUE_UNSET));
}

static void end_life(CBody *body, const CPlace *variable) {
  if (variable->first_local != NO_INDEX) {
    if (scope_unsets_variables(body))
      unset_locals(body, variable);
    return;
  }
  build_free(&body->builder, variable->address, STORAGE_STACK);
  if (body->has_jumps || variable->is_temporary)
    build_copy(&body->builder, variable->address, operand_zero_like(variable->address));
}

void scope_open(CBody *body, CScope *scope, CXCursor statement) {
  *scope = (CScope){body->scope, statement, g_ptr_array_new(), NULL};
  body->scope = scope;
}

void scope_leave_to(CBody *body, const CScope *scope) {
  for (const CScope *left = body->scope; left != scope; left = left->outer)
    FOR_EACH (const CPlace, variable, left->variables)
      end_life(body, variable);
}

void scope_close(CBody *body) {
  CScope *scope = body->scope;
  scope_leave_to(body, scope->outer);
  g_ptr_array_unref(scope->variables);
  g_clear_pointer(&scope->labels, g_hash_table_unref);
  body->scope = scope->outer;
}

// ---- Variables

static bool holds_array(const Record *record) {
  FOR_EACH (const Field, field, record->fields)
    if (strchr(field->name, '['))
      return true;
  return false;
}

static CPlace variable_in_locals(CBody *body, CXType type, const Record *record, const char *name) {
  Function *function = body->builder.function;
  const CPlace place = {.type = type, .record = record, .first_local = function->local_count};
  FOR_EACH (const Field, field, record->fields)
    function_add_local(function,
                       type.kind == CXType_Record && name
                           ? program_name(body->unit->program, "%s.%s", name, field->name)
                           : name,
                       field->type);
  return place;
}

static bool fits_in_locals(const Record *record) {
  return record && record->fields->len <= MAX_SCALARS_IN_LOCALS && !holds_array(record);
}

// With a `length`, the type is an array of so many elements.
static CPlace new_block(CBody *body, CXType type, const char *name, Operand length,
                        int64_t initial) {
  Builder *builder = &body->builder;
  size_t count = 0;
  const Record *record = unit_variable_record(body->unit, type, name, builder->location, &count);
  if (!record)
    return (CPlace){.type = type};
  Operand bytes = operand_constant(C_LONG, (int64_t)(count * record->size));
  if (operand_exists(length))
    bytes = lower_operation(body, clang_getNullCursor(), length, OPERATOR_MULTIPLY, bytes);
  CPlace place = place_at(type, record,
                          build_new(builder, type_address_of(record),
                                    body->scope ? STORAGE_STACK : STORAGE_STATIC, initial));
  body->unit->global_changes += !body->scope; // a compound literal, which is used by its address
  if (!operand_is_constant(bytes, (int64_t)record->size))
    graph_last(builder->graph)->left = bytes;
  place.bytes = operand_exists(length) ? bytes : operand_none();
  return place;
}

CPlace place_on_stack(CBody *body, CXType type, const char *name) {
  return new_block(body, type, name, operand_none(), VALUE_UNSET);
}

// GCC lets it be 0.
static Operand lower_length(CBody *body, CXCursor variable) {
  const CXCursor written = cursor_last_child(variable);
  const Operand length = lower_conversion(body, written, lower_value(body, written), C_LONG);
  build_check(&body->builder, length, OPERATOR_GREATER_EQUAL, operand_zero_like(length),
              FAULT_BOUNDS);
  return length;
}

static CPlace variable_in_memory(CBody *body, CXCursor variable, CXType type, int64_t initial) {
  Builder *builder = &body->builder;
  const Operand length =
      type.kind == CXType_VariableArray ? lower_length(body, variable) : operand_none();
  CPlace place = new_block(body, type, unit_name(body->unit, variable), length, initial);
  if (!place.record)
    return place;
  const Operand address = build_temporary(builder, place.address.type);
  if (body->has_jumps)
    build_guard(builder, address, OPERATOR_EQUAL, operand_zero_like(address),
                "a jump back over a variable whose address is taken");
  build_copy(builder, address, place.address);
  place.address = address;
  return place;
}

CPlace lower_temporary(CBody *body, CXCursor value, bool is_addressed) {
  Builder *builder = &body->builder;
  const CXType type = cursor_type(value);
  g_autoptr(GArray) parts = lower_parts(body, value, type);
  const Record *record = is_addressed ? NULL : unit_record(body->unit, type);
  const bool in_locals = fits_in_locals(record);
  CPlace place = in_locals ? variable_in_locals(body, type, record, NULL)
                           : new_block(body, type, "value", operand_none(), 0);
  if (!place.record)
    body_refuse(body, value, "a value of type %s", unit_spell_type(body->unit, type));
  place_assign(body, value, place, parts, !in_locals);
  if (in_locals || !place.record || !body->scope)
    return place;
  // In the condition of a loop, it is made again within one scope.
  CPlace *kept = g_new(CPlace, 1);
  *kept = place;
  kept->address = build_temporary(builder, place.address.type);
  kept->is_temporary = true;
  kept->is_value = !is_addressed;
  build_free(builder, kept->address, STORAGE_STACK);
  build_copy(builder, kept->address, place.address);
  g_ptr_array_add(body->temporaries, kept);
  g_ptr_array_add(body->scope->variables, kept);
  return place;
}

void end_temporary_values(CBody *body, guint first) {
  for (guint i = first; i < body->temporaries->len; i++) {
    const CPlace *temporary = body->temporaries->pdata[i];
    if (temporary->is_value)
      end_life(body, temporary);
  }
}

static const CPlace *add_variable(CBody *body, CXCursor variable, CPlace place) {
  CPlace *added = g_new(CPlace, 1);
  *added = place;
  declaration_table_set(body->variables, variable, added);
  if (place.record)
    g_ptr_array_add(body->scope->variables, added);
  return added;
}

static void initialize(CBody *body, CXCursor initializer, CPlace place, bool is_zero) {
  g_autoptr(GArray) parts = lower_parts(body, initializer, place.type);
  place_assign(body, initializer, place, parts, is_zero);
}

void lower_declaration(CBody *body, CXCursor variable) {
  if (clang_Cursor_hasVarDeclGlobalStorage(variable))
    return;
  const CXType type = cursor_type(variable);
  const CXCursor initializer = clang_Cursor_getVarDeclInitializer(variable);
  const bool is_initialized = !clang_Cursor_isNull(initializer);
  if (cursor_has_attribute(variable, "cleanup")) {
    body_refuse(body, variable, "the attribute `cleanup`");
    return;
  }
  const Record *record = ctype_is_array(type) ? NULL : unit_record(body->unit, type);
  const bool in_locals =
      fits_in_locals(record) && !declaration_table_find(body->addressed, variable);
  // In `s = {1, s.x}` the initializer must not find a zero.
  const bool starts_zero = !in_locals && initializer.kind == CXCursor_InitListExpr &&
                           !cursor_mentions(initializer, variable);
  const CPlace *place = add_variable(
      body, variable,
      in_locals ? variable_in_locals(body, type, record, unit_name(body->unit, variable))
                : variable_in_memory(body, variable, type, starts_zero ? 0 : VALUE_UNSET));
  if (in_locals)
    unset_locals(body, place);
  const CXCursor outer = body->initialized;
  body->initialized = variable;
  if (is_initialized && !place->record)
    body_refuse(body, variable, "a variable of type %s", unit_spell_type(body->unit, type));
  else if (is_initialized)
    initialize(body, initializer, *place, starts_zero);
  body->initialized = outer;
}

// No file defines it, so it may hold anything. Of a pointer, only null can be followed further.
static void choose_contents(CBody *body, CXCursor variable, CPlace place) {
  Builder *builder = &body->builder;
  const Record *record = unit_record(body->unit, place.type);
  if (!record || record->fields->len > MAX_SCALARS_IN_LOCALS) {
    body_refuse(body, variable, "so large a variable that no file defines");
    return;
  }
  FOR_EACH (const Field, field, record->fields) {
    const bool is_number = field->type.kind != TYPE_ADDRESS && !field->type.is_function;
    Operand chosen;
    Statement *choice = build_value(builder, STATEMENT_CHOOSE,
                                    is_number ? field->type : operand_bool(true).type, &chosen);
    choice->text = unit_name(body->unit, variable);
    choice->left = operand_constant(C_INT, (int64_t)field->offset);
    if (is_number)
      place_store_part(body, variable, place, field->offset, chosen);
    else
      build_guard(builder, chosen, OPERATOR_EQUAL, operand_bool(false),
                  "a pointer that no file defines, and that is not null");
  }
}

void lower_global_initializer(CBody *body, CXCursor variable) {
  const CXCursor initializer = clang_Cursor_getVarDeclInitializer(variable);
  body->builder.location = unit_locate_cursor(body->unit, variable);
  const CPlace place = place_of_global(body, variable);
  if (clang_Cursor_isNull(initializer))
    choose_contents(body, variable, place);
  else
    initialize(body, initializer, place, true);
}

// ---- Functions

// The caller has made the copy, and releases it.
static void declare_struct_parameter(CBody *body, CXCursor parameter, Operand address) {
  CPlace *place = g_new(CPlace, 1);
  *place = place_at(cursor_type(parameter), address.type.record, address);
  declaration_table_set(body->variables, parameter, place);
}

static void declare_parameter(CBody *body, CXCursor parameter, Operand value) {
  const CXType type = cursor_type(parameter);
  const bool is_addressed = declaration_table_find(body->addressed, parameter) != NULL;
  if (value.type.kind == TYPE_VOID ||
      (is_addressed && (ctype_is_array(type) || ctype_is_function(type)))) {
    body_refuse(body, parameter, "a parameter of type %s", unit_spell_type(body->unit, type));
  } else if (type.kind == CXType_Record) {
    declare_struct_parameter(body, parameter, value);
  } else if (is_addressed) {
    const CPlace *place =
        add_variable(body, parameter, variable_in_memory(body, parameter, type, 0));
    place_store(body, parameter, *place, value);
  } else {
    Record *record = program_add_record(body->unit->program, "parameter", body->builder.location);
    record->size = type_size(value.type);
    program_add_field(body->unit->program, record, "value", value.type, body->builder.location);
    add_variable(body, parameter,
                 (CPlace){.type = type, .record = record, .first_local = value.local});
  }
}

// Reaching the end of a function is legal, as long as the caller does not use the result.
static void lower_body(CBody *body, CXCursor definition) {
  Builder *builder = &body->builder;
  const Function *function = builder->function;
  CScope parameters;
  scope_open(body, &parameters, definition);
  for (unsigned i = 0; (int)i < clang_Cursor_getNumArguments(definition); i++)
    declare_parameter(body, clang_Cursor_getArgument(definition, i),
                      operand_local(function, i + 1));
  lower_statement(body, cursor_last_child(definition));
  builder->location = function->end;
  scope_close(body);
  build_statement(builder, STATEMENT_RETURN)->left =
      operand_constant(function->result, function->result.kind == TYPE_VOID ? 0 : VALUE_UNSET);
}

// The variables are known only at the end, so the prologue is written last.
void lower_function(CUnit *unit, CXCursor definition, Function *function, const CVariant *variant) {
  g_autoptr(CBody) body = body_new(unit, function);
  Builder *builder = &body->builder;
  body->allocates = variant->allocates;
  for (unsigned i = 0; i < C_MAX_KNOWN_ARGUMENTS; i++)
    if (operand_exists(variant->known[i]))
      declaration_table_set(body->known, clang_Cursor_getArgument(definition, i),
                            (Operand *)&variant->known[i]);
  const JumpTarget prologue = graph_mark(builder->graph), start = graph_mark(builder->graph);
  build_jump(builder, prologue);
  graph_place(builder->graph, start);
  const CXType result = ctype_plain(clang_getCursorResultType(definition));
  if (result.kind == CXType_Record && variant->passes_structs)
    body->result = operand_local(function, function->parameter_count);
  if (variant->passes_rest)
    body->rest = operand_local(function, 1 + (size_t)clang_Cursor_getNumArguments(definition));
  if (unit->lowered_functions++ >= C_MAX_FUNCTIONS)
    body_refuse(body, definition, "more than %d functions", C_MAX_FUNCTIONS);
  else if (function->result.kind == TYPE_VOID && result.kind != CXType_Void &&
           !operand_exists(body->result))
    body_refuse(body, definition, "a result of type %s", unit_spell_type(unit, result));
  else if (survey_function(body, definition))
    lower_body(body, definition);

  builder->location = function->location;
  graph_place(builder->graph, prologue);
  if (body->has_jumps && body->has_gap)
    body_refuse(body, definition, "a function that may jump into code that is not supported");
  for (size_t i = function->parameter_count + 1; body->has_jumps && i < function->local_count; i++)
    if (function->locals[i].name)
      build_copy(builder, operand_local(function, i),
                 operand_constant(function->locals[i].type, VALUE_UNSET));
  build_jump(builder, start);
  builder_finish(builder);
}
