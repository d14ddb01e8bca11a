// Questions about types, and look-ups in records.
#include "ir/type.h"

#include "ir/floats.h"

#include <inttypes.h>

bool type_equal(Type a, Type b) {
  return type_alike(a, b) && a.record == b.record;
}

bool type_alike(Type a, Type b) {
  return a.kind == b.kind && a.bits == b.bits && a.is_unsigned == b.is_unsigned &&
         a.overflow == b.overflow && a.is_function == b.is_function && a.is_float == b.is_float &&
         a.is_string == b.is_string && type_is_node(a) == type_is_node(b);
}

// GCC lets a `void *` stand for any pointer.
bool field_is_accessible_as(const Field *found, const Field *access) {
  const Type a = found->type, b = access->type;
  if (found == access || !found->member || !access->member || access->record->may_alias ||
      (b.bits == 8 && !*access->member))
    return true;
  if (*access->member)
    return g_str_equal(found->member, access->member);
  return a.kind == b.kind && a.bits == b.bits && a.is_float == b.is_float &&
         (!a.record || !b.record || a.record == b.record);
}

static const char *sized_int_name(Type type) {
  static const char *const names[][4] = {{"int8_t", "int16_t", "int32_t", "int64_t"},
                                         {"uint8_t", "uint16_t", "uint32_t", "uint64_t"}};
  return names[type.is_unsigned][g_bit_nth_lsf(type.bits / 8U, -1)];
}

const char *type_name(Type type) {
  static const char *const names[] = {
      [TYPE_VOID] = "void", [TYPE_BOOL] = "bool",           [TYPE_INT] = "int",
      [TYPE_DATA] = "data", [TYPE_EXCEPTION] = "exception", [TYPE_TEXT] = "text"};
  if (type.is_float)
    return type.bits == 32 ? "float" : "double";
  if (type_is_pointer(type) && type.kind != TYPE_TEXT)
    return type.record ? type.record->name : "void";
  if (type.is_function)
    return "function";
  return type.bits ? sized_int_name(type) : names[type.kind];
}

size_t type_size(Type type) {
  if (type.kind == TYPE_DATA || (type.kind == TYPE_ADDRESS && !type_is_byte(type)))
    return sizeof(void *);
  if (type.kind == TYPE_INT && type.bits == 0)
    return sizeof(int64_t);
  return type.kind == TYPE_BOOL ? 1 : type.bits / 8U;
}

int64_t type_least(Type type) {
  return type.is_unsigned ? 0 : ~type_greatest(type);
}

int64_t type_greatest(Type type) {
  const unsigned unused = type.bits ? 64U - type.bits : 0;
  return (int64_t)(UINT64_MAX >> unused >> !type.is_unsigned);
}

int64_t type_clamp(Type type, int64_t value) {
  const int64_t greatest = type_greatest(type);
  return CLAMP(value, type_least(type), greatest < 0 ? INT64_MAX : greatest);
}

int64_t type_wrap(Type type, int64_t value) {
  if (type.bits == 0 || type.bits == 64)
    return value;
  const int64_t modulus = INT64_C(1) << type.bits;
  const int64_t low = value & (modulus - 1);
  return low > type_greatest(type) ? low - modulus : low;
}

// With the fewest digits that read as the same number.
static void format_float(Type type, int64_t bits, GString *out) {
  enum { FEWEST_DIGITS = 6, MOST_DIGITS = 17 };
  const size_t start = out->len;
  for (int digits = FEWEST_DIGITS; digits <= MOST_DIGITS; digits++) {
    g_autofree char *format = g_strdup_printf("%%.%dg", digits);
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, format, float_value(type, bits));
    g_string_append(g_string_truncate(out, start), text);
    if (float_bits(type, g_ascii_strtod(text, NULL)) == bits)
      return;
  }
}

void scalar_format(Type type, int64_t value, GString *out) {
  if (type.kind == TYPE_BOOL)
    g_string_append(out, value ? "true" : "false");
  else if (type.is_float)
    format_float(type, value, out);
  else
    g_string_append_printf(out, type.is_unsigned ? "%" PRIu64 : "%" PRId64, value);
}

// The fields are sorted by their offsets.
size_t record_fields_before(const Record *record, size_t offset) {
  size_t low = 0;
  for (size_t high = record->fields->len; low < high;) {
    const size_t middle = (low + high) / 2;
    if (((const Field *)record->fields->pdata[middle])->offset < offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

const Field *record_field_at(const Record *record, size_t offset) {
  const size_t slot = record_fields_before(record, offset);
  const Field *field = slot < record->fields->len ? record->fields->pdata[slot] : NULL;
  return field && field->offset == offset ? field : NULL;
}

size_t field_padded_size(const Field *field) {
  const Record *record = field->record;
  const Field *next =
      field->slot + 1 < record->fields->len ? record->fields->pdata[field->slot + 1] : NULL;
  return (next ? MIN(next->offset, record->size) : record->size) - field->offset;
}

// From the end, since a subclass may reuse the name of a private method of its base.
const Function *class_find_method(const Record *class, const char *name) {
  for (size_t i = class->methods->len; i-- > 0;) {
    const Function *method = class->methods->pdata[i];
    if (g_str_equal(method->name, name))
      return method;
  }
  return NULL;
}

const Record *class_find_struct(const Record *class, const char *name) {
  for (size_t i = 0; i < class->nested->len; i++) {
    const Record *node = class->nested->pdata[i];
    if (g_str_equal(node->name, name))
      return node;
  }
  return NULL;
}

const Field *class_find_field(const Record *class, const Record *node, const char *name) {
  const GPtrArray *fields = node ? node->fields : class->fields;
  for (size_t i = fields->len; i-- > 0;) {
    const Field *field = fields->pdata[i];
    if (g_str_equal(field->name, name) && class_sees(class, field))
      return field;
  }
  return NULL;
}

bool class_extends(const Record *class, const Record *base) {
  for (; class; class = class->base) {
    if (class == base)
      return true;
    for (guint i = 0; i < class->interfaces->len; i++)
      if (class->interfaces->pdata[i] == base)
        return true;
  }
  return false;
}

// A struct that is nested in no class hides nothing.
bool class_sees(const Record *class, const Field *field) {
  return class_extends(class, field->owner) || field->owner->is_node;
}
