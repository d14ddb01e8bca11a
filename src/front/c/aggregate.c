// The values of structs and arrays, as lists of scalars: copies, and initializers in braces.
#include "front/c/body.h"

#include "base/each.h"

// All is read before anything is written, as `p = (Point){p.y, p.x}` needs.
static void add_part(CBody *body, GArray *parts, size_t offset, Operand value) {
  CPart part = {offset, value};
  if (value.local != NO_INDEX)
    build_copy(&body->builder, part.value = build_temporary(&body->builder, value.type), value);
  g_array_append_val(parts, part);
}

static void add_parts(CBody *body, CXCursor value, CXType type, size_t offset, GArray *parts);

static enum CXVisitorResult add_named_member(CXCursor member, CXClientData members) {
  if (!clang_Cursor_isBitField(member) || clang_getFieldDeclBitWidth(member) > 0)
    g_array_append_val(members, member);
  return CXVisit_Continue;
}

// libclang shows `.member = value` and `[index] = value` as an unexposed expression of type void.
// Moves `position` there. Returns false for a longer designator, such as `.link.next`.
static bool follow_designator(CXCursor item, const GArray *members, int64_t *position) {
  g_autoptr(GArray) children = cursor_children(item);
  if (children->len != 2)
    return false;
  if (cursor_at(children, 0).kind != CXCursor_MemberRef)
    return cursor_evaluate(cursor_at(children, 0), position);
  const CXCursor named = clang_getCursorReferenced(cursor_at(children, 0));
  for (*position = 0; *position < members->len; ++*position)
    if (clang_equalLocations(clang_getCursorLocation(cursor_at(members, (size_t)*position)),
                             clang_getCursorLocation(named)))
      return true;
  return false;
}

static bool is_zero(CXCursor item) {
  int64_t value = 0;
  item = cursor_bare(item);
  return item.kind == CXCursor_IntegerLiteral && cursor_evaluate(item, &value) && value == 0;
}

// No member may be given twice, and no inner braces may be left out.
static void add_list(CBody *body, CXCursor list, CXType type, size_t offset, GArray *parts) {
  g_autoptr(GArray) items = cursor_children(list);
  g_autoptr(GArray) members = g_array_new(false, false, sizeof(CXCursor));
  g_autoptr(GHashTable) given = g_hash_table_new(NULL, NULL);
  const bool is_array = ctype_is_array(type);
  if (!is_array)
    clang_Type_visitFields(type, add_named_member, members);
  size_t writer = 0;
  if (operands_interfere(body, (const CXCursor *)items->data, items->len, false, &writer))
    refuse_order(body, list);
  if (items->len == 1 && is_zero(cursor_at(items, 0)))
    return;
  if (is_array && items->len == 1 &&
      string_literal_parts(body, cursor_at(items, 0), type, offset, parts))
    return;
  int64_t position = 0;
  FOR_EACH_VALUE (CXCursor, item, items) {
    const bool is_designated =
        item->kind == CXCursor_UnexposedExpr && cursor_type(*item).kind == CXType_Void;
    if ((is_designated && !follow_designator(*item, members, &position)) ||
        position >= (is_array ? clang_getArraySize(type) : members->len) ||
        (!is_array && clang_Cursor_isBitField(cursor_at(members, (size_t)position))) ||
        !g_hash_table_add(given, GSIZE_TO_POINTER(position))) {
      body_refuse(body, *item, "this initializer");
      return;
    }
    const CXType part =
        is_array ? ctype_pointee(type) : cursor_type(cursor_at(members, (size_t)position));
    const long long bytes =
        is_array ? position * clang_Type_getSizeOf(part)
                 : clang_Cursor_getOffsetOfField(cursor_at(members, (size_t)position)) / 8;
    add_parts(body, is_designated ? cursor_last_child(*item) : *item, part, offset + (size_t)bytes,
              parts);
    position++;
  }
}

static void add_copy(CBody *body, CXCursor lvalue, const Record *record, size_t offset,
                     GArray *parts) {
  const CPlace place = lower_place(body, lvalue);
  FOR_EACH (const Field, field, record->fields)
    add_part(body, parts, offset + field->offset,
             place_load_part(body, lvalue, place, field->offset, field->type));
}

static void add_parts(CBody *body, CXCursor value, CXType type, size_t offset, GArray *parts) {
  const bool is_struct = clang_getTypeDeclaration(type).kind == CXCursor_StructDecl;
  const Type scalar = ctype_is_array(type) ? (Type){0} : unit_type(body->unit, type);
  CXCursor bare = cursor_bare(value);
  if (bare.kind == CXCursor_CompoundLiteralExpr && clang_equalTypes(cursor_type(bare), type))
    bare = cursor_last_child(bare);
  if (scalar.kind != TYPE_VOID)
    add_part(body, parts, offset, lower_conversion(body, value, lower_value(body, value), scalar));
  else if (bare.kind == CXCursor_InitListExpr && (is_struct || ctype_is_array(type)))
    add_list(body, bare, type, offset, parts);
  else if (ctype_is_array(type) && string_literal_parts(body, bare, type, offset, parts))
    return;
  else if (is_struct && clang_equalTypes(cursor_type(bare), type) && unit_record(body->unit, type))
    add_copy(body, bare, unit_record(body->unit, type), offset, parts);
  else
    body_refuse(body, value, "this value of type %s", unit_spell_type(body->unit, type));
}

GArray *lower_parts(CBody *body, CXCursor value, CXType type) {
  GArray *parts = g_array_new(false, false, sizeof(CPart));
  add_parts(body, value, type, 0, parts);
  return parts;
}

// The whole is written, and not just its scalars. That shows if the block is of another type.
static void store_padded(CBody *body, CXCursor where, CPlace place, size_t offset, Operand value) {
  place_store_part(body, where, place, offset, value);
  Statement *store = graph_last(body->builder.graph);
  if (store->kind == STATEMENT_STORE)
    store->fills_padding = field_padded_size(store->field) > type_size(store->field->type);
}

void place_assign(CBody *body, CXCursor where, CPlace place, const GArray *parts, bool is_zero) {
  g_autoptr(GHashTable) given = g_hash_table_new(NULL, NULL);
  FOR_EACH_VALUE (const CPart, part, parts) {
    g_hash_table_add(given, GSIZE_TO_POINTER(part->offset));
    store_padded(body, where, place, part->offset, part->value);
  }
  const Record *record = is_zero ? NULL : unit_record(body->unit, place.type);
  if (record)
    FOR_EACH (const Field, field, record->fields)
      if (!g_hash_table_contains(given, GSIZE_TO_POINTER(field->offset)))
        store_padded(body, where, place, field->offset, operand_constant(field->type, 0));
}
