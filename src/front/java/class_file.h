// A class file, as chapter 4 of the Java Virtual Machine Specification (JVMS) defines it.
//
// Names and descriptors are checked on reading, so the rest of the front end can trust them. The
// code of a method is decoded only when it is needed (bytecode.h).
#pragma once

#include "front/java/byte_reader.h"

#include <glib.h>

#define CLASS_FILE_ERROR (g_quark_from_static_string("tvla3-class-file"))

typedef enum ConstantTag {
  CONSTANT_NONE = 0,
  CONSTANT_UTF8 = 1,
  CONSTANT_INTEGER = 3,
  CONSTANT_FLOAT = 4,
  CONSTANT_LONG = 5,
  CONSTANT_DOUBLE = 6,
  CONSTANT_CLASS = 7,
  CONSTANT_STRING = 8,
  CONSTANT_FIELD = 9,
  CONSTANT_METHOD = 10,
  CONSTANT_INTERFACE_METHOD = 11,
  CONSTANT_NAME_AND_TYPE = 12,
  CONSTANT_METHOD_HANDLE = 15,
  CONSTANT_METHOD_TYPE = 16,
  CONSTANT_DYNAMIC = 17,
  CONSTANT_INVOKE_DYNAMIC = 18,
  CONSTANT_MODULE = 19,
  CONSTANT_PACKAGE = 20,
} ConstantTag;

// What a method handle does.
typedef enum HandleKind {
  HANDLE_GET_FIELD = 1,
  HANDLE_VIRTUAL = 5,
  HANDLE_STATIC = 6,
  HANDLE_SPECIAL = 7,
  HANDLE_NEW = 8,
  HANDLE_INTERFACE = 9,
} HandleKind;

// A field or a method, by name.
typedef struct MemberName {
  const char *class;
  const char *name;
  const char *descriptor;
} MemberName;

// An entry of the constant pool, with its references followed.
typedef struct PoolConstant {
  ConstantTag tag;
  int64_t number;    // the bits of a number; a HandleKind; or the index of a bootstrap method
  const char *text;  // of a string, in modified UTF-8; the name of a class; a method type
  MemberName member; // a dynamic one has no class
  uint16_t references[2];
} PoolConstant;

typedef enum AccessFlag {
  ACCESS_PUBLIC = 0x1,
  ACCESS_PRIVATE = 0x2,
  ACCESS_PROTECTED = 0x4,
  ACCESS_STATIC = 0x8,
  ACCESS_FINAL = 0x10,
  ACCESS_BRIDGE = 0x40,
  ACCESS_NATIVE = 0x100,
  ACCESS_INTERFACE = 0x200,
  ACCESS_ABSTRACT = 0x400,
  ACCESS_SYNTHETIC = 0x1000,
} AccessFlag;

typedef struct ClassMember {
  uint16_t flags; // AccessFlag
  const char *name;
  const char *descriptor;
  const PoolConstant *value; // of a constant field, or NULL
  ByteReader code;           // the Code attribute of a method; it is empty if there is none
} ClassMember;

// What links an `invokedynamic`.
typedef struct BootstrapMethod {
  MemberName method;
  GPtrArray *arguments; // PoolConstant
} BootstrapMethod;

typedef struct ClassFile {
  const char *name;
  const char *base;        // NULL for Object
  const char *source_name; // such as "Deque.java", or NULL
  uint16_t flags;          // AccessFlag
  GPtrArray *interfaces;   // their names
  GArray *fields;          // ClassMember
  GArray *methods;         // ClassMember
  GArray *bootstraps;      // BootstrapMethod
  GArray *constants;       // PoolConstant
  GBytes *bytes;
  GStringChunk *strings;
} ClassFile;

// On failure the message says what is wrong, without the file's name.
ClassFile *class_file_read(GBytes *bytes, GError **error);
void class_file_free(ClassFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClassFile, class_file_free)

// One with CONSTANT_NONE if there is none.
const PoolConstant *class_file_constant(const ClassFile *file, size_t index);
// The text of the constant, or NULL if it has another tag.
const char *class_file_text(const ClassFile *file, size_t index, ConstantTag tag);

// The next attribute. Its name is empty if that is damaged.
ByteReader class_file_attribute(const ClassFile *file, ByteReader *reader, const char **name);

// NULL if there is none.
const ClassMember *members_find(const GArray *members, const char *name, const char *descriptor);
