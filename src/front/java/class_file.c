// The order of the functions is that of the file: constants, members, attributes.
#include "front/java/class_file.h"

#include "base/each.h"
#include "front/java/descriptor.h"

#include <string.h>

static const uint32_t MAGIC = 0xcafebabe;
enum { FIRST_VERSION = 45 };

static void clear_bootstrap(gpointer bootstrap) {
  g_ptr_array_unref(((BootstrapMethod *)bootstrap)->arguments);
}

void class_file_free(ClassFile *file) {
  if (!file)
    return;
  g_ptr_array_unref(file->interfaces);
  g_array_unref(file->fields);
  g_array_unref(file->methods);
  g_array_unref(file->bootstraps);
  g_array_unref(file->constants);
  g_bytes_unref(file->bytes);
  g_string_chunk_free(file->strings);
  g_free(file);
}

const PoolConstant *class_file_constant(const ClassFile *file, size_t index) {
  return &g_array_index(file->constants, PoolConstant, index < file->constants->len ? index : 0);
}

const char *class_file_text(const ClassFile *file, size_t index, ConstantTag tag) {
  const PoolConstant *constant = class_file_constant(file, index);
  return constant->tag == tag ? constant->text : NULL;
}

const ClassMember *members_find(const GArray *members, const char *name, const char *descriptor) {
  FOR_EACH_VALUE (const ClassMember, member, members)
    if (g_str_equal(member->name, name) && g_str_equal(member->descriptor, descriptor))
      return member;
  return NULL;
}

// ---- The constant pool. Each function that returns a bool says whether its part is intact.

// Each character has one to three bytes, and none of them is zero.
static bool is_modified_utf8(ByteReader text) {
  while (text.position < text.length) {
    const uint8_t first = reader_u1(&text);
    if (first == 0 || (first & 0xc0) == 0x80 || first >= 0xf0)
      return false;
    for (int more = g_utf8_skip[first] - 1; more > 0; more--)
      if ((reader_u1(&text) & 0xc0) != 0x80)
        return false;
  }
  return !text.has_overrun;
}

static bool read_constant(ClassFile *file, ByteReader *reader, PoolConstant *constant) {
  switch (constant->tag = reader_u1(reader)) {
  case CONSTANT_UTF8: {
    const ByteReader text = reader_take(reader, reader_u2(reader));
    if (!is_modified_utf8(text))
      return false;
    constant->text =
        g_string_chunk_insert_len(file->strings, (const char *)text.bytes, (gssize)text.length);
    return true;
  }
  case CONSTANT_INTEGER:
  case CONSTANT_FLOAT:
    constant->number = (int32_t)reader_u4(reader);
    return true;
  case CONSTANT_LONG:
  case CONSTANT_DOUBLE:
    constant->number = (int64_t)reader_number(reader, 8);
    return true;
  case CONSTANT_METHOD_HANDLE:
    constant->number = reader_u1(reader);
    G_GNUC_FALLTHROUGH;
  case CONSTANT_CLASS:
  case CONSTANT_STRING:
  case CONSTANT_METHOD_TYPE:
  case CONSTANT_MODULE:
  case CONSTANT_PACKAGE:
    constant->references[0] = reader_u2(reader);
    return true;
  case CONSTANT_FIELD:
  case CONSTANT_METHOD:
  case CONSTANT_INTERFACE_METHOD:
  case CONSTANT_NAME_AND_TYPE:
  case CONSTANT_DYNAMIC:
  case CONSTANT_INVOKE_DYNAMIC:
    constant->references[0] = reader_u2(reader);
    constant->references[1] = reader_u2(reader);
    return true;
  default:
    return false;
  }
}

static bool link_text(const ClassFile *file, PoolConstant *constant) {
  const ConstantTag tag = constant->tag;
  if (tag != CONSTANT_CLASS && tag != CONSTANT_STRING && tag != CONSTANT_METHOD_TYPE)
    return true;
  const char *text = constant->text = class_file_text(file, constant->references[0], CONSTANT_UTF8);
  return text && (tag != CONSTANT_CLASS || class_name_is_valid(text)) &&
         (tag != CONSTANT_METHOD_TYPE || descriptor_is_of_method(text));
}

static bool names_member(ConstantTag tag) {
  return tag >= CONSTANT_FIELD && tag <= CONSTANT_INTERFACE_METHOD;
}

static bool link_member(const ClassFile *file, PoolConstant *constant) {
  const ConstantTag tag = constant->tag;
  if (!names_member(tag) && tag != CONSTANT_DYNAMIC && tag != CONSTANT_INVOKE_DYNAMIC)
    return true;
  const PoolConstant *typed = class_file_constant(file, constant->references[1]);
  MemberName *member = &constant->member;
  *member = (MemberName){class_file_text(file, constant->references[0], CONSTANT_CLASS),
                         class_file_text(file, typed->references[0], CONSTANT_UTF8),
                         class_file_text(file, typed->references[1], CONSTANT_UTF8)};
  constant->number = constant->references[0];
  if (typed->tag != CONSTANT_NAME_AND_TYPE || !member->name || !member->descriptor ||
      (names_member(tag) && !member->class))
    return false;
  return tag == CONSTANT_FIELD || tag == CONSTANT_DYNAMIC
             ? descriptor_is_of_field(member->descriptor)
             : descriptor_is_of_method(member->descriptor);
}

static bool link_handle(const ClassFile *file, PoolConstant *constant) {
  if (constant->tag != CONSTANT_METHOD_HANDLE)
    return true;
  const PoolConstant *target = class_file_constant(file, constant->references[0]);
  constant->member = target->member;
  return names_member(target->tag) && constant->number >= HANDLE_GET_FIELD &&
         constant->number <= HANDLE_INTERFACE &&
         (target->tag == CONSTANT_FIELD) == (constant->number < HANDLE_VIRTUAL);
}

static bool read_pool(ClassFile *file, ByteReader *reader) {
  const guint count = reader_u2(reader);
  g_array_set_size(file->constants, MAX(count, 1));
  for (guint i = 1; i < count; i++) {
    PoolConstant *constant = &g_array_index(file->constants, PoolConstant, i);
    if (!read_constant(file, reader, constant))
      return false;
    i += constant->tag == CONSTANT_LONG || constant->tag == CONSTANT_DOUBLE;
  }
  // Each kind refers only to those before it.
  bool (*const links[])(const ClassFile *, PoolConstant *) = {link_text, link_member, link_handle};
  for (size_t i = 0; i < G_N_ELEMENTS(links); i++)
    FOR_EACH_VALUE (PoolConstant, constant, file->constants)
      if (!links[i](file, constant))
        return false;
  return true;
}

// ---- The class

ByteReader class_file_attribute(const ClassFile *file, ByteReader *reader, const char **name) {
  const char *text = class_file_text(file, reader_u2(reader), CONSTANT_UTF8);
  *name = text ? text : "";
  return reader_take(reader, reader_u4(reader));
}

static const char *read_class_name(const ClassFile *file, ByteReader *reader) {
  const char *name = class_file_text(file, reader_u2(reader), CONSTANT_CLASS);
  return name && *name != '[' ? name : NULL;
}

static bool read_header(ClassFile *file, ByteReader *reader) {
  file->flags = reader_u2(reader);
  file->name = read_class_name(file, reader);
  file->base = read_class_name(file, reader);
  for (size_t count = reader_u2(reader); count > 0; count--) {
    const char *name = read_class_name(file, reader);
    if (!name)
      return false;
    g_ptr_array_add(file->interfaces, (char *)name);
  }
  return file->name && (file->base == NULL) == g_str_equal(file->name, "java/lang/Object");
}

static bool read_members(ClassFile *file, ByteReader *reader, GArray *members,
                         bool (*is_descriptor)(const char *)) {
  for (size_t count = reader_u2(reader); count > 0; count--) {
    ClassMember member = {.flags = reader_u2(reader)};
    member.name = class_file_text(file, reader_u2(reader), CONSTANT_UTF8);
    member.descriptor = class_file_text(file, reader_u2(reader), CONSTANT_UTF8);
    if (!member.name || !member.descriptor || !is_descriptor(member.descriptor))
      return false;
    for (size_t attributes = reader_u2(reader); attributes > 0; attributes--) {
      const char *name = NULL;
      ByteReader attribute = class_file_attribute(file, reader, &name);
      if (g_str_equal(name, "Code"))
        member.code = attribute;
      else if (g_str_equal(name, "ConstantValue") && (member.flags & ACCESS_STATIC))
        member.value = class_file_constant(file, reader_u2(&attribute));
    }
    g_array_append_val(members, member);
  }
  return true;
}

static bool read_bootstraps(ClassFile *file, ByteReader *reader) {
  for (size_t count = reader_u2(reader); count > 0; count--) {
    const PoolConstant *handle = class_file_constant(file, reader_u2(reader));
    ByteReader indices = reader_take(reader, 2 * (size_t)reader_u2(reader));
    if (handle->tag != CONSTANT_METHOD_HANDLE || reader->has_overrun)
      return false;
    const BootstrapMethod bootstrap = {handle->member, g_ptr_array_new()};
    while (indices.position < indices.length)
      g_ptr_array_add(bootstrap.arguments,
                      (gpointer)class_file_constant(file, reader_u2(&indices)));
    g_array_append_val(file->bootstraps, bootstrap);
  }
  return true;
}

static bool read_attributes(ClassFile *file, ByteReader *reader) {
  for (size_t count = reader_u2(reader); count > 0; count--) {
    const char *name = NULL;
    ByteReader attribute = class_file_attribute(file, reader, &name);
    if (g_str_equal(name, "SourceFile"))
      file->source_name = class_file_text(file, reader_u2(&attribute), CONSTANT_UTF8);
    else if (g_str_equal(name, "BootstrapMethods") && !read_bootstraps(file, &attribute))
      return false;
  }
  return true;
}

// Returns the part that is damaged, or NULL. Later versions than those we know have so far added
// only attributes, and a new kind of constant or instruction would be noticed.
static const char *read_parts(ClassFile *file, ByteReader *reader) {
  if (reader_u4(reader) != MAGIC || (uint16_t)reader_u4(reader) < FIRST_VERSION)
    return "it does not start like a class file";
  if (!read_pool(file, reader))
    return "its constants are damaged";
  if (!read_header(file, reader))
    return "the names of its class and its bases are damaged";
  if (!read_members(file, reader, file->fields, descriptor_is_of_field))
    return "its fields are damaged";
  if (!read_members(file, reader, file->methods, descriptor_is_of_method))
    return "its methods are damaged";
  return read_attributes(file, reader) ? NULL : "its attributes are damaged";
}

ClassFile *class_file_read(GBytes *bytes, GError **error) {
  g_autoptr(ClassFile) file = g_new(ClassFile, 1);
  *file = (ClassFile){.interfaces = g_ptr_array_new(),
                      .fields = g_array_new(false, false, sizeof(ClassMember)),
                      .methods = g_array_new(false, false, sizeof(ClassMember)),
                      .bootstraps = g_array_new(false, false, sizeof(BootstrapMethod)),
                      .constants = g_array_new(false, true, sizeof(PoolConstant)),
                      .bytes = g_bytes_ref(bytes),
                      .strings = g_string_chunk_new(1024)};
  g_array_set_clear_func(file->bootstraps, clear_bootstrap);
  ByteReader reader = {.bytes = g_bytes_get_data(bytes, NULL), .length = g_bytes_get_size(bytes)};
  const char *damage = read_parts(file, &reader);
  if (!damage && !reader.has_overrun)
    return g_steal_pointer(&file);
  g_set_error_literal(error, CLASS_FILE_ERROR, 0, reader.has_overrun ? "it ends too soon" : damage);
  return NULL;
}
