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
    if (place.record && cursor_is_const(unit_definition(body->unit, variable)) &&
        !cursor_is_const(variable))
      place_protect(body, place);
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

CPlace place_select(CPlace place, CXCursor member, size_t bits) {
  place.type = cursor_type(member);
  place.is_array = ctype_is_array(place.type);
  place.offset += bits / 8;
  place.first_bit = bits % 8;
  place.width = (size_t)MAX(clang_getFieldDeclBitWidth(member), 0);
  return place;
}

// whole.member or pointer->member
static CPlace place_of_member(CBody *body, CXCursor access) {
  const CXCursor operand = cursor_last_child(access);
  const CXCursor member = clang_getCursorReferenced(access);
  const CXType given = cursor_type(operand);
  const CXType whole = is_pointer(given) ? ctype_pointee(given) : given;
  const long long bits = clang_Type_getOffsetOf(whole, unit_name(body->unit, member));
  // GCC computes in the very width of a bit-field that is wider than an int, and clang does not.
  if (bits < 0 || clang_getFieldDeclBitWidth(member) > C_INT.bits)
    return refuse_place(body, access, "the member ", unit_name(body->unit, member));
  const CPlace place = is_pointer(given)
                           ? place_behind(body, access, whole, lower_value(body, operand))
                           : lower_place(body, operand);
  return place_select(place, member, (size_t)bits);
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
  if (lvalue.kind == CXCursor_CompoundLiteralExpr)
    return lower_temporary(body, lvalue, true);
  if (cursor_type(lvalue).kind == CXType_Record &&
      (lvalue.kind == CXCursor_CallExpr || lvalue.kind == CXCursor_ConditionalOperator ||
       lvalue.kind == CXCursor_BinaryOperator))
    return lower_temporary(body, lvalue, false);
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

// The const variable that the lvalue is a part of, or else the null cursor.
static CXCursor enclosing_constant(CXCursor lvalue) {
  lvalue = cursor_without_parentheses(lvalue);
  while (!clang_Cursor_isNull(lvalue) && lvalue.kind != CXCursor_DeclRefExpr &&
         lvalue.kind != CXCursor_CompoundLiteralExpr)
    lvalue = cursor_enclosing_lvalue(lvalue);
  const CXCursor variable =
      lvalue.kind == CXCursor_DeclRefExpr ? clang_getCursorReferenced(lvalue) : lvalue;
  return cursor_is_const(variable) ? variable : clang_getNullCursor();
}

void place_protect(CBody *body, CPlace place) {
  if (place.record && place.first_local == NO_INDEX)
    build_primitive(&body->builder, PRIMITIVE_PROTECT, (Type){0}, &place.address, 1);
}

// A cast could turn the address of a constant into one to write through. So from then on, though
// not before it has its value, its block is protected.
static Operand expose_address(CBody *body, CXCursor lvalue, CPlace place, Type type) {
  const CXCursor constant = enclosing_constant(lvalue);
  if (clang_Cursor_isNull(constant))
    return place_address(body, lvalue, place, type);
  if (!body->scope && constant.kind == CXCursor_VarDecl)
    g_array_append_val(body->unit->to_protect, constant);
  else if (clang_equalCursors(constant, body->initialized))
    body_refuse(body, lvalue, "the address of a const variable in its own initializer");
  else
    place_protect(body, place);
  return place_address(body, lvalue, place, type);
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

// &address[index].field. A constant is folded, as the old way to write `offsetof` needs.
static Operand displace(CBody *body, CPlace place, const Field *field, Type type) {
  enum { MAX_FOLDED = 1 << 24 };
  Operand address = operand_constant(type, 0);
  if (place.address.local == NO_INDEX && place.index.local == NO_INDEX &&
      place.index.constant > -MAX_FOLDED && place.index.constant < MAX_FOLDED &&
      address_from_number(address_number(place.address.constant) + (int64_t)field->offset +
                              place.index.constant * (int64_t)field->record->size,
                          &address.constant))
    return address;
  name_place(build_value(&body->builder, STATEMENT_ADDRESS, type, &address), place, field);
  return address;
}

// The address so many bytes into a place in memory, where no field needs to start.
static Operand address_within(CBody *body, CPlace place, size_t offset, Type type) {
  CPlace moved = place;
  const Field *field = seek_field(&moved, offset);
  if (field)
    return displace(body, moved, field, type);
  const Record *bytes = unit_bytes(body->unit, 1);
  int64_t rest = (int64_t)(place.offset + offset);
  if (operand_exists(place.index)) {
    field = place.record->fields->pdata[0];
    place.address = displace(body, place, field, type_address_of(bytes));
    rest -= (int64_t)field->offset;
  }
  place.index = operand_constant(C_LONG, rest);
  return displace(body, place, bytes->fields->pdata[0], type);
}

static Operand access_bits(CBody *body, CPlace place, size_t offset, Type type, Operand value) {
  const Operand arguments[] = {address_within(body, place, offset, type_address_of(NULL)),
                               operand_constant(C_INT, (int64_t)place.first_bit),
                               operand_constant(C_INT, (int64_t)place.width), value};
  return operand_exists(value)
             ? build_primitive(&body->builder, PRIMITIVE_STORE_BITS, (Type){0}, arguments, 4)
             : build_primitive(&body->builder, PRIMITIVE_LOAD_BITS, type, arguments, 3);
}

// The field for a scalar of this type, to which the place is moved. Where the record has none, as
// in a union, the memory is used as if through a cast. NULL if the place is not supported.
static const Field *seek_scalar(CBody *body, CXCursor where, CPlace *place, size_t offset,
                                Type type) {
  const CPlace whole = *place;
  const Field *field = seek_field(place, offset);
  if (field && type_alike(field->type, type))
    return field;
  if (!whole.record || whole.first_local != NO_INDEX || type.kind == TYPE_VOID)
    return NULL;
  field = unit_scalar(body->unit, type);
  const Operand address = address_within(body, whole, offset, type_address_of(NULL));
  *place = place_at(whole.type, field->record,
                    lower_conversion(body, where, address, type_address_of(field->record)));
  return field;
}

static bool has_bits(CPlace place) {
  return place.width && place.record && place.first_local == NO_INDEX;
}

Operand place_load_part(CBody *body, CXCursor where, CPlace place, size_t offset, Type type) {
  if (has_bits(place))
    return access_bits(body, place, offset, type, operand_none());
  const Field *field = seek_scalar(body, where, &place, offset, type);
  if (!field)
    return refuse_access(body, where, place, type);
  if (place.first_local != NO_INDEX)
    return operand_local(body->builder.function, place.first_local + field->slot);
  Operand value;
  name_place(build_value(&body->builder, STATEMENT_LOAD, field->type, &value), place, field);
  return value;
}

void place_store_part(CBody *body, CXCursor where, CPlace place, size_t offset, Operand value) {
  if (has_bits(place) && operand_exists(value)) {
    access_bits(body, place, offset, value.type, value);
    return;
  }
  const Field *field = seek_scalar(body, where, &place, offset, value.type);
  if (!field) {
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
  // The pointers of a union share a field, which has the type of just one of them.
  const Type type = unit_type(body->unit, place.type);
  return lower_conversion(body, where, place_load_part(body, where, place, 0, type), type);
}

void place_store(CBody *body, CXCursor where, CPlace place, Operand value) {
  place_store_part(body, where, place, 0, value);
}

// The address of a struct or an array is that of its first scalar.
Operand place_address(CBody *body, CXCursor where, CPlace place, Type type) {
  if (!place.record || place.record->fields->len == 0 || place.first_local != NO_INDEX)
    return refuse_access(body, where, place, type);
  if (place.offset == 0 && (!operand_exists(place.index) || operand_is_constant(place.index, 0)))
    return lower_conversion(body, where, place.address, type);
  return address_within(body, place, 0, type);
}
