// rand() is a free choice, whatever its seed.
#include "front/c/body.h"

Operand lower_rand(const LibraryCall *call) {
  const Type type = unit_type(call->body->unit, cursor_type(call->call));
  if (type.kind != TYPE_INT || !type_is_number(type) || type.bits < C_INT.bits)
    return body_refuse(call->body, call->call, "a function that is declared with this result");
  return lower_operation(
      call->body, call->call,
      lower_free_choice(call->body, unit_name(call->body->unit, call->call), type), OPERATOR_AND,
      operand_constant(type, INT32_MAX));
}

// It is `time(NULL)`, `clock()` or `getpid()`, maybe with a cast.
static bool only_asks_system(const CUnit *unit, CXCursor seed) {
  static const char *const NAMES[] = {"time", "clock", "getpid", NULL};
  for (seed = cursor_bare(seed); seed.kind == CXCursor_CStyleCastExpr;)
    seed = cursor_bare(cursor_last_child(seed));
  if (seed.kind != CXCursor_CallExpr || !g_strv_contains(NAMES, unit_name(unit, seed)) ||
      !clang_Cursor_isNull(call_definition(unit, seed)))
    return false;
  g_autoptr(GArray) arguments = call_arguments(seed);
  return arguments->len == 0 || (arguments->len == 1 && cursor_is_null(cursor_at(arguments, 0)));
}

Operand lower_srand(const LibraryCall *call) {
  g_autoptr(GArray) arguments = call_arguments(call->call);
  if (arguments->len != 1)
    return body_refuse(call->body, call->call, "a call of srand with %u arguments", arguments->len);
  if (!only_asks_system(call->body->unit, cursor_at(arguments, 0)))
    lower_effect(call->body, cursor_at(arguments, 0));
  return operand_none();
}
