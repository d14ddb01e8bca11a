// C's types as Types and Records. A struct or an array is spelled out as its scalars, each at the
// offset that clang gives it.
#include "front/c/unit.h"

#include "base/each.h"
#include "front/c/usage.h"
#include "ir/indirect_calls.h"

// A larger array within a struct is a gap. A variable that is an array may be longer.
enum { MAX_FIELDS = 1 << 12, MAX_VARIABLE_FIELDS = 1 << 20, MAX_RECORD_BYTES = 1 << 24 };
enum { MAX_TYPE_DEPTH = 1000 };

// CXType has no function that hashes it, but clang_equalTypes compares just these two words.
static guint hash_type(gconstpointer type) {
  return g_direct_hash(((const CXType *)type)->data[0]);
}

static gboolean equal_types(gconstpointer a, gconstpointer b) {
  return clang_equalTypes(*(const CXType *)a, *(const CXType *)b) != 0;
}

GHashTable *type_table_new(void) {
  return g_hash_table_new_full(hash_type, equal_types, g_free, NULL);
}

static Type int_type(CXType type, bool is_unsigned) {
  return (Type){.kind = TYPE_INT,
                .bits = (uint8_t)(8 * clang_Type_getSizeOf(type)),
                .is_unsigned = is_unsigned,
                .overflow = is_unsigned ? OVERFLOW_WRAPS : OVERFLOW_FAULTS};
}

static Record *find_or_add_record(CUnit *unit, CXType type);

Type unit_type(CUnit *unit, CXType type) {
  type = ctype_plain(type);
  switch (type.kind) {
  case CXType_Bool:
    return (Type){.kind = TYPE_BOOL};
  case CXType_Char_U:
  case CXType_UChar:
  case CXType_UShort:
  case CXType_UInt:
  case CXType_ULong:
  case CXType_ULongLong:
    return int_type(type, true);
  case CXType_Char_S:
  case CXType_SChar:
  case CXType_Short:
  case CXType_Int:
  case CXType_Long:
  case CXType_LongLong:
    return int_type(type, false);
  case CXType_Float:
  case CXType_Double:
    return (Type){
        .kind = TYPE_INT, .bits = (uint8_t)(8 * clang_Type_getSizeOf(type)), .is_float = true};
  case CXType_Enum:
    return unit_type(unit, clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
  default:
    break;
  }
  if (ctype_is_function(type))
    return FUNCTION_POINTER;
  if (type.kind != CXType_Pointer && !ctype_is_array(type))
    return (Type){.kind = TYPE_VOID};
  const CXType pointee = ctype_pointee(type);
  if (ctype_is_function(pointee))
    return FUNCTION_POINTER;
  return type_address_of(find_or_add_record(unit, pointee));
}

// A part of a record that is being spelled out.
typedef struct Member {
  CUnit *unit;
  Record *record;
  const char *name; // such as "link.next" or "items[2]"; empty for the whole
  size_t offset;
  Location location;
  const char *declared; // see Field.member
} Member;

static void add_fields(Member member, CXType type);

// Neighbouring bit-fields share a byte.
static void add_bytes(Member member, size_t count) {
  Program *program = member.unit->program;
  const GPtrArray *fields = member.record->fields;
  member.record->has_gap |= count > MAX_FIELDS;
  for (size_t i = 0; count <= MAX_FIELDS && i < count; i++)
    if (fields->len == 0 || ((Field *)fields->pdata[fields->len - 1])->offset < member.offset + i)
      program_add_field(program, member.record, program_name(program, "%s[%zu]", member.name, i),
                        type_byte(), member.location)
          ->offset = member.offset + i;
}

static enum CXVisitorResult add_member(CXCursor declaration, CXClientData outer) {
  Member member = *(const Member *)outer;
  const char *name = unit_name(member.unit, declaration);
  const bool is_anonymous =
      clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(cursor_type(declaration)));
  if (!is_anonymous)
    member.name =
        program_name(member.unit->program, "%s%s%s", member.name, *member.name ? "." : "", name);
  const size_t bits = (size_t)clang_Cursor_getOffsetOfField(declaration);
  member.offset += bits / 8;
  member.location = unit_locate_cursor(member.unit, declaration);
  member.declared = program_name(
      member.unit->program, "%s.%s",
      unit_spell_type(member.unit, cursor_type(clang_getCursorSemanticParent(declaration))), name);
  if (clang_Cursor_isBitField(declaration))
    add_bytes(member, (bits % 8 + (size_t)clang_getFieldDeclBitWidth(declaration) + 7) / 8);
  else
    add_fields(member, cursor_type(declaration));
  if (ctype_is_array(cursor_type(declaration)) && clang_getArraySize(cursor_type(declaration)) <= 1)
    g_hash_table_add(member.unit->flexible, member.record);
  return CXVisit_Continue;
}

static enum CXVisitorResult append_member(CXCursor declaration, CXClientData members) {
  g_array_append_val(members, declaration);
  return CXVisit_Continue;
}

// A union of pointers, or of ints of one type, is just its first member. Any other is bytes.
static void add_union(Member member, CXType type) {
  g_autoptr(GArray) members = g_array_new(false, false, sizeof(CXCursor));
  clang_Type_visitFields(type, append_member, members);
  bool is_uniform = members->len > 0;
  FOR_EACH_VALUE (const CXCursor, other, members) {
    const CXType own = cursor_type(*other);
    is_uniform &= !ctype_is_aggregate(own) && !clang_Cursor_isBitField(*other) &&
                  clang_Type_getSizeOf(own) == clang_Type_getSizeOf(type) &&
                  type_alike(unit_type(member.unit, own),
                             unit_type(member.unit, cursor_type(cursor_at(members, 0))));
  }
  if (is_uniform)
    add_member(cursor_at(members, 0), &member);
  else
    add_bytes(member, (size_t)clang_Type_getSizeOf(type));
}

static void add_elements(Member array, CXType type) {
  const CXType element = ctype_pointee(type);
  const long long count = clang_getArraySize(type);
  array.record->has_gap |= count > MAX_FIELDS;
  for (long long i = 0; count <= MAX_FIELDS && i < count; i++) {
    Member member = array;
    member.name = program_name(array.unit->program, "%s[%lld]", array.name, i);
    member.offset += (size_t)(i * clang_Type_getSizeOf(element));
    add_fields(member, element);
  }
}

// Empty structs take no room, so no limit on bytes would bound an array of them.
static void add_fields_by_kind(Member member, CXType type) {
  if (clang_Type_getSizeOf(type) <= 0)
    return;
  if (member.record->fields->len >= 4 * MAX_FIELDS) {
    member.record->has_gap = true;
  } else if (ctype_is_array(type)) {
    add_elements(member, type);
  } else if (clang_getTypeDeclaration(type).kind == CXCursor_StructDecl) {
    clang_Type_visitFields(type, add_member, &member);
  } else if (ctype_is_union(type)) {
    add_union(member, type);
  } else {
    const Type scalar = unit_type(member.unit, type);
    member.record->has_gap |= scalar.kind == TYPE_VOID;
    if (scalar.kind == TYPE_VOID)
      return;
    Field *field = program_add_field(member.unit->program, member.record,
                                     *member.name ? member.name : "value", scalar, member.location);
    field->offset = member.offset;
    field->member = member.declared;
  }
}

// A pointer leads on to its record, so a chain of structs counts as well.
static void add_fields(Member member, CXType type) {
  CUnit *unit = member.unit;
  if (unit->type_depth < MAX_TYPE_DEPTH) {
    unit->type_depth++;
    add_fields_by_kind(member, type);
    unit->type_depth--;
  } else if (!unit->has_deep_type) {
    unit->has_deep_type = true;
    diagnostics_error(unit->diagnostics, member.location,
                      "types hold or point to each other more than %d deep", MAX_TYPE_DEPTH);
  }
}

static Record *add_record(CUnit *unit, CXType type, const char *name, Location location) {
  const long long size = clang_Type_getSizeOf(type);
  if (size <= 0 || size > MAX_RECORD_BYTES)
    return NULL;
  Record *record = program_add_record(unit->program, name, location);
  record->size = (size_t)size;
  return record;
}

static void describe_type(CXType type, GString *out);

static enum CXVisitorResult describe_member(CXCursor member, CXClientData out) {
  g_autofree char *name = string_take(clang_getCursorSpelling(member));
  g_string_append_printf(out, " %s@%lld:%d ", name, clang_Cursor_getOffsetOfField(member),
                         clang_getFieldDeclBitWidth(member));
  describe_type(cursor_type(member), out);
  return CXVisit_Continue;
}

// Structs of different files are one type if their tags and members are the same (C17, 6.2.7).
// Each level of nesting can double a description, so a long one ends in the type's own address.
static void describe_type(CXType type, GString *out) {
  enum { MAX_DESCRIPTION = 1 << 14 };
  g_autofree char *name = string_take(clang_getTypeSpelling(type));
  g_string_append_printf(out, "%s/%lld{", name, clang_Type_getSizeOf(type));
  if (out->len > MAX_DESCRIPTION)
    g_string_append_printf(out, "%p", type.data[0]);
  else if (ctype_is_array(type))
    describe_type(ctype_pointee(type), out);
  else if (type.kind == CXType_Record)
    clang_Type_visitFields(type, describe_member, out);
  g_string_append_c(out, '}');
}

static Record *remember_record(CUnit *unit, CXType type, Record *record) {
  CXType *key = g_new(CXType, 1);
  *key = type;
  g_hash_table_insert(unit->records, key, record);
  return record;
}

// The record is known before its fields are, since they may point to it. NULL for an incomplete
// type.
static Record *find_or_add_record(CUnit *unit, CXType type) {
  gpointer known = NULL;
  type = unit_complete_type(unit, type);
  if (g_hash_table_lookup_extended(unit->records, &type, NULL, &known))
    return known;
  g_autoptr(GString) description = g_string_new(NULL);
  describe_type(type, description);
  if ((known = g_hash_table_lookup(unit->layouts, description->str)))
    return remember_record(unit, type, known);
  const CXCursor declaration = clang_getTypeDeclaration(type);
  const bool is_struct = type.kind == CXType_Record;
  const Location location =
      is_struct ? unit_locate_cursor(unit, declaration) : (Location){unit->source, 1, 1};
  const char *name = is_struct ? unit_name(unit, declaration) : unit_spell_type(unit, type);
  Record *record = remember_record(
      unit, type, type.kind == CXType_Void ? NULL : add_record(unit, type, name, location));
  if (!record)
    return NULL;
  g_hash_table_insert(unit->layouts, g_strdup(description->str), record);
  add_fields((Member){unit, record, "", 0, location, ""}, type);
  record->may_alias = is_struct && cursor_has_attribute(declaration, "may_alias");
  record->is_scalar = type.kind != CXType_Record && !ctype_is_array(type);
  record->is_node = record_is_recursive(record);
  return record;
}

Record *unit_record(CUnit *unit, CXType type) {
  Record *record = find_or_add_record(unit, ctype_plain(type));
  return record && record->fields->len > 0 ? record : NULL;
}

bool unit_is_flexible(const CUnit *unit, const Record *record) {
  return g_hash_table_contains(unit->flexible, record);
}

static Record *add_plain_record(CUnit *unit, char *key, const char *name, size_t size) {
  Record *record = program_add_record(unit->program, name, (Location){unit->source, 1, 1});
  record->size = size;
  g_hash_table_insert(unit->layouts, key, record);
  return record;
}

const Record *unit_bytes(CUnit *unit, size_t count) {
  enum { MAX_BYTES = 256 };
  count = count == 0 || count > MAX_BYTES ? 1 : count;
  g_autofree char *key = g_strdup_printf("%zu bytes", count);
  Record *record = g_hash_table_lookup(unit->layouts, key);
  if (!record) {
    record = add_plain_record(unit, g_steal_pointer(&key), "block", count);
    add_bytes((Member){unit, record, "byte", 0, record->location, ""}, count);
  }
  return record;
}

const Field *unit_scalar(CUnit *unit, Type type) {
  g_autofree char *key = g_strdup_printf("one %d %s %d", type.kind, type_name(type), type.bits);
  Record *record = g_hash_table_lookup(unit->layouts, key);
  if (!record) {
    record = add_plain_record(unit, g_steal_pointer(&key), type_name(type), type_size(type));
    record->is_scalar = true;
    program_add_field(unit->program, record, "value", type, record->location)->member = "";
  }
  return record->fields->pdata[0];
}

Record *unit_variable_record(CUnit *unit, CXType type, const char *name, Location location,
                             size_t *count) {
  const bool is_array = ctype_is_array(type);
  if (type.kind == CXType_VariableArray)
    type = ctype_pointee(type);
  const long long bytes = clang_Type_getSizeOf(type);
  while (type.kind == CXType_ConstantArray)
    type = ctype_pointee(type);
  Record *record = bytes > 0 ? add_record(unit, type, name, location) : NULL;
  if (!record)
    return NULL;
  *count = (size_t)bytes / record->size;
  const bool is_struct = type.kind == CXType_Record;
  add_fields((Member){unit, record, is_array || is_struct ? "" : name, 0, location, ""}, type);
  const size_t fields = record->fields->len;
  return fields > 0 && *count <= MAX_VARIABLE_FIELDS / fields ? record : NULL;
}
