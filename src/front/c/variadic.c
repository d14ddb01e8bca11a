// <stdarg.h>. The caller puts the arguments beyond the last parameter into a block on the stack,
// and passes its address. A `va_list` points to the next of them. So to read too many is out of
// bounds.
#include "front/c/body.h"

// A machine passes floats apart from the rest. Each argument has room for both, and one is unset.
enum { HALF_SLOT = 8, SLOT = 2 * HALF_SLOT };

static enum CXChildVisitResult find_start(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                          G_GNUC_UNUSED CXClientData data) {
  g_autofree char *name =
      cursor.kind == CXCursor_CallExpr ? string_take(clang_getCursorSpelling(cursor)) : NULL;
  return g_strcmp0(name, C_BUILTIN "va_start") == 0 ? CXChildVisit_Break : CXChildVisit_Recurse;
}

bool reads_rest(CXCursor definition) {
  return clang_isFunctionTypeVariadic(cursor_type(definition)) &&
         clang_visitChildren(definition, find_start, NULL);
}

static CPlace place_of_bytes(CBody *body, CXCursor where, Operand address) {
  return place_at(cursor_type(where), unit_bytes(body->unit, 1), address);
}

Operand pack_rest(CBody *body, CXCursor call, const GArray *values, size_t first) {
  g_autoptr(GArray) arguments = call_arguments(call);
  const Operand block = build_new(&body->builder, type_address_of(unit_bytes(body->unit, 1)),
                                  STORAGE_STACK, VALUE_UNSET);
  graph_last(body->builder.graph)->left =
      operand_constant(C_LONG, (int64_t)(SLOT * (values->len - first)));
  for (size_t i = first; i < values->len; i++) {
    const Operand value = g_array_index(values, Operand, i);
    if (cursor_type(cursor_at(arguments, i)).kind == CXType_Record)
      body_refuse(body, call, "a struct that is passed for `...`");
    place_store_part(body, call, place_of_bytes(body, call, block),
                     SLOT * (i - first) + (value.type.is_float ? HALF_SLOT : 0), value);
  }
  return block;
}

// A `va_list` is an array of one struct, or a pointer. The position is kept in its last word.
static CPlace place_of_position(CBody *body, CXCursor where, Operand list) {
  const Record *record = list.type.record;
  CPlace place = place_at(cursor_type(where), record, list);
  place.offset = record && record->size >= HALF_SLOT ? record->size - HALF_SLOT : 0;
  if (!record)
    body_refuse(body, where, "this `va_list`");
  return place;
}

static void set_position(CBody *body, CXCursor where, Operand list, Operand position) {
  place_store_part(body, where, place_of_position(body, where, list), 0,
                   lower_conversion(body, where, position, type_address_of(NULL)));
}

static Operand get_position(CBody *body, CXCursor where, Operand list) {
  return place_load_part(body, where, place_of_position(body, where, list), 0,
                         type_address_of(NULL));
}

Operand lower_va_start(const LibraryCall *call) {
  CBody *body = call->body;
  g_autoptr(GArray) arguments = call_arguments(call->call);
  if (!operand_exists(body->rest) || arguments->len == 0)
    return body_refuse(body, call->call, "`va_start` in a function that is not called by its name");
  set_position(body, call->call, lower_value(body, cursor_at(arguments, 0)), body->rest);
  return operand_none();
}

Operand lower_va_copy(const LibraryCall *call) {
  set_position(call->body, call->call, call->arguments[0],
               get_position(call->body, call->call, call->arguments[1]));
  return operand_none();
}

Operand lower_va_end(const LibraryCall *call) {
  set_position(call->body, call->call, call->arguments[0],
               operand_constant(type_address_of(NULL), VALUE_UNSET));
  return operand_none();
}

// No argument is narrower than an int or a double, and GCC traps where one is asked for.
Operand lower_va_arg(CBody *body, CXCursor expression, Type type) {
  if (type.kind != TYPE_ADDRESS && type.bits < (type.is_float ? 64 : C_INT.bits))
    return body_refuse(body, expression, "`va_arg` of this type");
  const Operand list = lower_value(body, cursor_last_child(expression));
  const Operand position = get_position(body, expression, list);
  const Operand value =
      place_load_part(body, expression, place_of_bytes(body, expression, position),
                      type.is_float ? HALF_SLOT : 0, type);
  CPlace next = place_of_bytes(body, expression, position);
  next.offset = SLOT;
  set_position(body, expression, list, place_address(body, expression, next, position.type));
  return value;
}
