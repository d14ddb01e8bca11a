// Lvalues: what they stand for, and how to read them, write them and take their address.
#include "front/c/body.h"

#include "base/each.h"

static CPlace refuse_place(CBody *body, CXCursor where, const char *construct, const char *detail) {
  body_refuse(body, where, "%s%s", construct, detail);
  return (CPlace){.type = cursor_type(where)};
}

CPlace place_at(CXType type, const Record *record, Operand address) {
  return (CPlace){.type = type,
                  .record = record,
                  .first_local = NO_INDEX,
                  .address = address,
                  .index = operand_none(),
                  .is_array = ctype_is_array(type)};
}

CPlace place_of_global(CBody *body, CXCursor variable) {
  const Global *global = unit_global(body->unit, variable);
  if (!global)
    return (CPlace){.type = cursor_type(variable)};
  Operand address;
  build_value(&body->builder, STATEMENT_GLOBAL, type_address_of(global->record), &address)->global =
      global;
  CPlace place = place_at(cursor_type(variable), global->record, address);
  place.is_global = true;
  return place;
}

static CPlace place_of_variable(CBody *body, CXCursor use) {
  const CXCursor variable = clang_getCursorReferenced(use);
  const CPlace *local = declaration_table_find(body->variables, variable);
  CPlace place = local ? *local : (CPlace){0};
  if (variable.kind == CXCursor_VarDecl && clang_Cursor_hasVarDeclGlobalStorage(variable)) {
    place = place_of_global(body, variable);
    if (!place.record && g_hash_table_size(body->unit->globals) == C_MAX_GLOBALS) {
      body_refuse(body, use, "more than %d global variables", C_MAX_GLOBALS);
      return place;
    }
  }
  if (!place.record)
    return refuse_place(body, use, "the variable ", unit_name(body->unit, variable));
  body->unit->global_changes += place.is_global;
  if (local && local->first_local == NO_INDEX && body->has_jumps)
    build_guard(&body->builder, place.address, OPERATOR_NOT_EQUAL, operand_zero_like(place.address),
                "a jump over a variable whose address is taken");
  return place;
}

// *pointer
static CPlace place_behind(CBody *body, CXCursor where, CXType type, Operand pointer) {
  const Record *record = unit_record(body->unit, type);
  if (!record || pointer.type.kind != TYPE_ADDRESS)
    return refuse_place(body, where, "a value of type ", unit_spell_type(body->unit, type));
  return place_at(type, record, pointer);
}

static bool is_pointer(CXType type) {
  return type.kind == CXType_Pointer || ctype_is_array(type);
}

// whole.member or pointer->member
static CPlace place_of_member(CBody *body, CXCursor access) {
  const CXCursor operand = cursor_last_child(access);
  const CXCursor member = clang_getCursorReferenced(access);
  const CXType given = cursor_type(operand);
  const CXType whole = is_pointer(given) ? ctype_pointee(given) : given;
  const long long bits = clang_Type_getOffsetOf(whole, unit_name(body->unit, member));
  if (clang_getCursorSemanticParent(member).kind != CXCursor_StructDecl)
    return refuse_place(body, access, "a union", "");
  if (bits < 0 || clang_Cursor_isBitField(member))
    return refuse_place(body, access, "the member ", unit_name(body->unit, member));
  CPlace place = is_pointer(given) ? place_behind(body, access, whole, lower_value(body, operand))
                                   : lower_place(body, operand);
  place.type = cursor_type(access);
  place.is_array = ctype_is_array(place.type);
  place.offset += (size_t)bits / 8;
  return place;
}

// The length of the array that a pointer expression stands for, or -1. An array of one element at
// the end of a struct is an old way to say "as many as were allocated".
static long long declared_length(CXCursor pointer) {
  const CXCursor array = cursor_bare(pointer);
  const bool is_lvalue =
      array.kind == CXCursor_MemberRefExpr || array.kind == CXCursor_ArraySubscriptExpr;
  const long long length = is_lvalue ? clang_getArraySize(cursor_type(array)) : -1;
  return length > 1 ? length : -1;
}

// An index may not leave its array, even for a neighbour in the same block. The address just past
// the end may be formed, though.
static CPlace place_of_element(CBody *body, CXCursor subscript, bool is_accessed) {
  g_autoptr(GArray) operands = cursor_children(subscript);
  Operand values[2];
  const CXCursor outer = body->subscripted;
  body->subscripted = cursor_bare(cursor_at(operands, 0));
  lower_operands(body, (const CXCursor *)operands->data, 2, values);
  body->subscripted = outer;
  const size_t pointer = values[0].type.kind == TYPE_ADDRESS ? 0 : 1;
  CPlace place = place_behind(body, subscript, cursor_type(subscript), values[pointer]);
  place.index = lower_conversion(body, subscript, values[1 - pointer], C_LONG);
  const long long length = declared_length(cursor_at(operands, pointer));
  if (length > 0) {
    build_check(&body->builder, place.index, OPERATOR_GREATER_EQUAL, operand_constant(C_LONG, 0),
                FAULT_BOUNDS);
    build_check(&body->builder, place.index, is_accessed ? OPERATOR_LESS : OPERATOR_LESS_EQUAL,
                operand_constant(C_LONG, length), FAULT_BOUNDS);
  }
  return place;
}

static CPlace place_by_kind(CBody *body, CXCursor lvalue, bool is_accessed) {
  if (lvalue.kind == CXCursor_DeclRefExpr)
    return place_of_variable(body, lvalue);
  if (lvalue.kind == CXCursor_MemberRefExpr)
    return place_of_member(body, lvalue);
  if (lvalue.kind == CXCursor_ArraySubscriptExpr)
    return place_of_element(body, lvalue, is_accessed);
  if (lvalue.kind == CXCursor_UnaryOperator &&
      clang_getCursorUnaryOperatorKind(lvalue) == CXUnaryOperator_Deref)
    return place_behind(body, lvalue, cursor_type(lvalue),
                        lower_value(body, cursor_last_child(lvalue)));
  return refuse_place(body, lvalue, "this expression", "");
}

static CPlace find_place(CBody *body, CXCursor lvalue, bool is_accessed) {
  if (!body_descend(body, lvalue))
    return (CPlace){.type = cursor_type(lvalue)};
  const CPlace place = place_by_kind(body, cursor_without_parentheses(lvalue), is_accessed);
  body->depth--;
  return place;
}

CPlace lower_place(CBody *body, CXCursor lvalue) {
  return find_place(body, lvalue, true);
}

// The lvalue of which this one is a member or an element, or else the null cursor.
static CXCursor enclosing_lvalue(CXCursor lvalue) {
  if (lvalue.kind != CXCursor_MemberRefExpr && lvalue.kind != CXCursor_ArraySubscriptExpr)
    return clang_getNullCursor();
  g_autoptr(GArray) operands = cursor_children(lvalue);
  const CXCursor whole = cursor_bare(cursor_at(operands, 0));
  const CXType type = cursor_type(whole);
  const bool is_parameter = whole.kind == CXCursor_DeclRefExpr &&
                            clang_getCursorReferenced(whole).kind == CXCursor_ParmDecl;
  return type.kind == CXType_Record || (ctype_is_array(type) && !is_parameter)
             ? whole
             : clang_getNullCursor();
}

static bool lies_in_constant(CXCursor lvalue) {
  lvalue = cursor_without_parentheses(lvalue);
  while (!clang_Cursor_isNull(lvalue) && lvalue.kind != CXCursor_DeclRefExpr)
    lvalue = enclosing_lvalue(lvalue);
  const CXType type = clang_getCursorType(clang_getCursorReferenced(lvalue));
  return !clang_Cursor_isNull(lvalue) && clang_isConstQualifiedType(clang_getCanonicalType(type));
}

// A cast could turn such an address into one to write through, and memory does not know `const`.
static Operand expose_address(CBody *body, CXCursor lvalue, CPlace place, Type type) {
  if (!lies_in_constant(lvalue))
    return place_address(body, lvalue, place, type);
  body_refuse(body, lvalue, "the address of a const variable");
  return operand_constant(type, 0);
}

Operand lower_address(CBody *body, CXCursor lvalue, Type type) {
  return expose_address(body, lvalue, find_place(body, lvalue, false), type);
}

Operand place_decay(CBody *body, CXCursor lvalue, CPlace place, Type type) {
  return clang_equalCursors(lvalue, body->subscripted) ? place_address(body, lvalue, place, type)
                                                       : expose_address(body, lvalue, place, type);
}

// ---- Using a place

// The field so many bytes into the place, which is moved there. NULL in a gap.
static const Field *seek_field(CPlace *place, size_t offset) {
  if (!place->record)
    return NULL;
  offset += place->offset;
  if (offset >= place->record->size && !operand_exists(place->index)) {
    place->index = operand_constant(C_LONG, (int64_t)(offset / place->record->size));
    offset %= place->record->size;
  }
  return record_field_at(place->record, offset);
}

static void name_place(Statement *statement, CPlace place, const Field *field) {
  statement->left = place.address;
  statement->index = place.index;
  statement->field = field;
}

static Operand refuse_access(CBody *body, CXCursor where, CPlace place, Type type) {
  if (place.record)
    body_refuse(body, where, "this member of %s", place.record->name);
  return operand_constant(type, 0);
}

Operand place_load_part(CBody *body, CXCursor where, CPlace place, size_t offset, Type type) {
  const Field *field = seek_field(&place, offset);
  if (!field || !type_alike(field->type, type))
    return refuse_access(body, where, place, type);
  if (place.first_local != NO_INDEX)
    return operand_local(body->builder.function, place.first_local + field->slot);
  Operand value;
  name_place(build_value(&body->builder, STATEMENT_LOAD, field->type, &value), place, field);
  return value;
}

void place_store_part(CBody *body, CXCursor where, CPlace place, size_t offset, Operand value) {
  const Field *field = seek_field(&place, offset);
  if (!field || !type_alike(field->type, value.type)) {
    refuse_access(body, where, place, value.type);
  } else if (place.first_local != NO_INDEX) {
    build_copy(&body->builder,
               operand_local(body->builder.function, place.first_local + field->slot), value);
  } else {
    Statement *store = build_statement(&body->builder, STATEMENT_STORE);
    name_place(store, place, field);
    store->right = value;
  }
}

Operand place_load(CBody *body, CXCursor where, CPlace place) {
  return place_load_part(body, where, place, 0, unit_type(body->unit, place.type));
}

void place_store(CBody *body, CXCursor where, CPlace place, Operand value) {
  place_store_part(body, where, place, 0, value);
}

// The address of a struct or an array is that of its first scalar.
Operand place_address(CBody *body, CXCursor where, CPlace place, Type type) {
  if (!place.record || place.first_local != NO_INDEX)
    return refuse_access(body, where, place, type);
  if (place.offset == 0 && !operand_exists(place.index))
    return lower_conversion(body, where, place.address, type);
  const Field *field = seek_field(&place, 0);
  if (!field)
    return refuse_access(body, where, place, type);
  Operand address;
  name_place(build_value(&body->builder, STATEMENT_ADDRESS, type, &address), place, field);
  return address;
}
