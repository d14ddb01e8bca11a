// The addresses of functions, and calls through them (ir/indirect_calls.h).
#include "front/c/body.h"

#include "base/each.h"
#include "ir/indirect_calls.h"

// A function of the library has no body, so one is written that does what a call of it does.
static Function *wrap_library_function(CBody *body, CXCursor use, CXCursor declaration) {
  CUnit *unit = body->unit;
  const char *name = unit_name(unit, declaration);
  const CXType type = cursor_type(declaration);
  const bool frees = g_str_equal(name, "free") && clang_getNumArgTypes(type) == 1;
  const StringPrototype *string = string_prototype(name);
  if (cursor_is_renamed(declaration) ||
      !(frees || (string && string_prototype_fits(unit, string, type))))
    return NULL;
  FOR_EACH (Function, known, unit->addressed)
    if (g_hash_table_contains(unit->wrappers, known) && g_str_equal(known->name, name))
      return known;
  Function *function =
      program_add_function(unit->program, name, NULL, unit_locate_cursor(unit, use));
  g_hash_table_add(unit->wrappers, function);
  function->result = unit_type(unit, clang_getResultType(type));
  Operand arguments[STRING_MAX_ARGUMENTS] = {0};
  for (int i = 0; i < clang_getNumArgTypes(type); i++) {
    function->parameter_count =
        function_add_local(function, NULL, unit_type(unit, clang_getArgType(type, (unsigned)i)));
    arguments[i] = operand_local(function, function->parameter_count);
  }
  Builder builder = builder_start(function);
  Operand result = operand_none();
  if (frees)
    build_free(&builder, arguments[0], STORAGE_MALLOC);
  else
    result = build_string(&builder, string->function, function->result, arguments,
                          function->parameter_count);
  build_statement(&builder, STATEMENT_RETURN)->left = result;
  builder_finish(&builder);
  return function;
}

// The compiler writes no code behind a call that is declared not to return.
Operand lower_function_address(CBody *body, CXCursor use) {
  CUnit *unit = body->unit;
  const CXCursor declaration = clang_getCursorReferenced(use);
  const CXCursor definition = unit_definition(unit, declaration);
  Function *function = clang_Cursor_isNull(definition)
                           ? wrap_library_function(body, use, declaration)
                           : (Function *)unit_function(unit, definition, NULL);
  if (!function || cursor_never_returns(declaration) || verifier_ignores_body(unit, function->name))
    return body_refuse(body, use, "the address of %s", unit_name(unit, declaration));
  if (function->address == 0) {
    g_ptr_array_add(unit->addressed, function);
    function->address = unit->addressed->len;
  }
  return operand_constant(FUNCTION_POINTER, function->address);
}

Operand lower_indirect_call(CBody *body, CXCursor call, bool is_used) {
  g_autoptr(GArray) operands = cursor_children(call);
  g_autofree Operand *values = g_new(Operand, operands->len);
  lower_operands(body, (const CXCursor *)operands->data, operands->len, values);
  const Type result =
      is_used ? unit_type(body->unit, cursor_type(call)) : (Type){.kind = TYPE_VOID};
  const bool never_returns =
      strstr(unit_spell_type(body->unit, cursor_type(cursor_at(operands, 0))), "noreturn") != NULL;
  bool is_supported = values[0].type.is_function && !never_returns;
  for (guint i = 1; i < operands->len; i++)
    is_supported &= operand_exists(values[i]);
  if (!is_supported)
    return body_refuse(body, call, "this call through a function pointer");
  const Function *dispatcher =
      dispatcher_new(body->unit->program, values, operands->len, result, body->builder.location);
  return build_call(&body->builder, operand_none(), dispatcher, values);
}
