// The values of structs and arrays, as lists of scalars.
#include "front/c/body.h"

#include "base/each.h"

// All is read before anything is written, as `p = (Point){p.y, p.x}` needs.
static void add_part(CBody *body, GArray *parts, size_t offset, Operand value) {
  CPart part = {.offset = offset, .value = value};
  if (value.local != NO_INDEX)
    build_copy(&body->builder, part.value = build_temporary(&body->builder, value.type), value);
  g_array_append_val(parts, part);
}

static void cover_padding(CBody *body, StatementKind kind) {
  Statement *access = graph_last(body->builder.graph);
  if (access->kind == kind)
    access->fills_padding = field_padded_size(access->field) > type_size(access->field->type);
}

// The padding at the end is read too, so a block must have room for it.
static void add_copy(CBody *body, CXCursor where, CPlace place, size_t offset, GArray *parts) {
  const Record *record = unit_record(body->unit, place.type);
  if (!record) {
    body_refuse(body, where, "a value of type %s", unit_spell_type(body->unit, place.type));
    return;
  }
  FOR_EACH (const Field, field, record->fields) {
    const Operand value = place_load_part(body, where, place, field->offset, field->type);
    if (place.first_local == NO_INDEX && field_index + 1 == record->fields->len)
      cover_padding(body, STATEMENT_LOAD);
    add_part(body, parts, offset + field->offset, value);
  }
}

GArray *place_parts(CBody *body, CXCursor where, CPlace place) {
  GArray *parts = g_array_new(false, false, sizeof(CPart));
  add_copy(body, where, place, 0, parts);
  return parts;
}

// condition ? a : b
static CPlace lower_struct_choice(CBody *body, CXCursor choice) {
  Builder *builder = &body->builder;
  g_autoptr(GArray) operands = cursor_children(choice);
  const JumpTarget targets[] = {graph_mark(builder->graph), graph_mark(builder->graph)};
  const CPlace place = place_on_stack(body, cursor_type(choice), "value");
  lower_condition(body, cursor_at(operands, 0), targets[0]);
  for (size_t i = 0; i < 2; i++) {
    g_autoptr(GArray) parts = lower_parts(body, cursor_at(operands, 1 + i), place.type);
    place_assign(body, choice, place, parts, false);
    build_jump(builder, targets[1]);
    graph_place(builder->graph, targets[i]);
  }
  return place;
}

static void add_struct(CBody *body, CXCursor value, size_t offset, GArray *parts) {
  const enum CXBinaryOperatorKind op = clang_getCursorBinaryOperatorKind(value);
  if (value.kind == CXCursor_CallExpr || value.kind == CXCursor_ConditionalOperator) {
    const CPlace place = value.kind == CXCursor_CallExpr ? lower_struct_call(body, value)
                                                         : lower_struct_choice(body, value);
    add_copy(body, value, place, offset, parts);
    if (place.record)
      build_free(&body->builder, place.address, STORAGE_STACK);
  } else if (op == CXBinaryOperator_Assign) {
    add_copy(body, value, lower_struct_assignment(body, value), offset, parts);
  } else if (op == CXBinaryOperator_Comma) {
    g_autoptr(GArray) operands = cursor_children(value);
    lower_effect(body, cursor_at(operands, 0));
    parts_add_value(body, cursor_at(operands, 1), cursor_type(value), offset, parts);
  } else {
    add_copy(body, value, lower_place(body, value), offset, parts);
  }
}

// A scalar may stand in braces too.
static void add_scalar(CBody *body, CXCursor value, Type type, size_t offset, GArray *parts) {
  g_autoptr(GArray) items = value.kind == CXCursor_InitListExpr ? cursor_children(value) : NULL;
  if (items && items->len == 0)
    add_part(body, parts, offset, operand_constant(type, 0));
  else if (items && items->len == 1)
    add_scalar(body, cursor_at(items, 0), type, offset, parts);
  else
    add_part(body, parts, offset, lower_conversion(body, value, lower_value(body, value), type));
}

void parts_add_value(CBody *body, CXCursor value, CXType type, size_t offset, GArray *parts) {
  if (!body_descend(body, value))
    return;
  const Type scalar = ctype_is_array(type) ? (Type){0} : unit_type(body->unit, type);
  CXCursor bare = cursor_bare(value);
  if (bare.kind == CXCursor_CompoundLiteralExpr && clang_equalTypes(cursor_type(bare), type))
    value = bare = cursor_last_child(bare);
  if (scalar.kind != TYPE_VOID)
    add_scalar(body, value, scalar, offset, parts);
  else if (bare.kind == CXCursor_InitListExpr && ctype_is_aggregate(type))
    parts_add_list(body, bare, type, offset, parts);
  else if (type.kind == CXType_Record && clang_equalTypes(cursor_type(bare), type))
    add_struct(body, bare, offset, parts);
  else if (!ctype_is_array(type) || !string_literal_parts(body, bare, type, offset, parts))
    body_refuse(body, value, "this value of type %s", unit_spell_type(body->unit, type));
  body->depth--;
}

GArray *lower_parts(CBody *body, CXCursor value, CXType type) {
  GArray *parts = g_array_new(false, false, sizeof(CPart));
  parts_add_value(body, value, type, 0, parts);
  return parts;
}

// The whole is written, and not just its scalars. That shows if the block is of another type.
static Statement *store_padded(CBody *body, CXCursor where, CPlace place, size_t offset,
                               Operand value) {
  place_store_part(body, where, place, offset, value);
  cover_padding(body, STATEMENT_STORE);
  return graph_last(body->builder.graph);
}

void place_clear(CBody *body, CXCursor where, CPlace place) {
  FOR_EACH (const Field, field, place.record->fields) {
    Statement *store =
        store_padded(body, where, place, field->offset, operand_constant(field->type, 0));
    store->clears_padding = store->fills_padding;
  }
}

// The zeros come first, since a member of a union or a bit-field is stored over their bytes.
void place_assign(CBody *body, CXCursor where, CPlace place, const GArray *parts, bool is_zero) {
  const Record *record = is_zero ? NULL : unit_record(body->unit, place.type);
  g_autoptr(GHashTable) given = g_hash_table_new(NULL, NULL);
  FOR_EACH_VALUE (const CPart, part, parts) {
    const Field *field = record ? record_field_at(record, part->offset) : NULL;
    if (field && type_alike(field->type, part->value.type))
      g_hash_table_add(given, (Field *)field);
  }
  if (record)
    FOR_EACH (const Field, field, record->fields)
      if (!g_hash_table_contains(given, field))
        store_padded(body, where, place, field->offset, operand_constant(field->type, 0));
  FOR_EACH_VALUE (const CPart, part, parts) {
    place.first_bit = part->first_bit;
    place.width = part->width;
    store_padded(body, where, place, part->offset, part->value);
  }
}
