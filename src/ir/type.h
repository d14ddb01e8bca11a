// The types of the intermediate form, and the records that memory is made of.
#pragma once

#include "base/source.h"

typedef struct Record Record;
typedef struct Function Function;

// "No local", "no statement" or "no slot".
#define NO_INDEX SIZE_MAX

typedef enum TypeKind {
  TYPE_VOID,
  TYPE_BOOL,
  TYPE_INT,
  TYPE_DATA,      // the client's elements, which can only be copied and compared
  TYPE_REFERENCE, // null, or one whole record of that type or of a type that extends it
  TYPE_ADDRESS,   // a pointer of C: null, or any byte of a block, whatever the block holds
  TYPE_EXCEPTION, // an index in Program.exceptions
  TYPE_TEXT,      // characters that never change, and have no identity (ir/texts.h)
} TypeKind;

// What becomes of a result that an int with a width cannot hold.
typedef enum Overflow { OVERFLOW_FAULTS, OVERFLOW_WRAPS } Overflow;

typedef struct Type {
  TypeKind kind;
  uint8_t bits; // of an int; 0 for the mathematical integers
  bool is_unsigned;
  Overflow overflow : 8;
  bool is_function : 1; // an int that is a Function.address, or 0 for null
  bool is_float : 1;    // the int is the bits of a floating-point number (ir/floats.h)
  bool is_string : 1;   // data that is the characters of a string (ir/words.h)
  const Record *record; // what a reference or an address points to; NULL for `void *`
} Type;

// A field holds one value. A struct or an array within a struct is spelled out, as `link.next`.
typedef struct Field {
  const char *name;
  Type type;
  const Record *record; // the first that has it
  const Record *owner;  // the class that declares it; outside a class, its record
  size_t slot;          // its index in Record.fields
  size_t offset;        // in bytes, if its record has a size
  // A pass has added it for its own bookkeeping. To use it on a null or freed node is no fault of
  // the program, and acts as STATEMENT_UNSUPPORTED.
  bool is_ghost;
  // In C, the innermost struct that has it, with the member's name; or "" if it is in none. NULL
  // for a field that does not come from C's text.
  const char *member;
  // It stands for such a Global. In a node it holds data that the client may choose anew between
  // calls, so a proof may keep nothing of it but that corresponding fields agree.
  bool is_per_call;
  // It leads to an object that holds its own, as Java's this$0 does. In a node it is set first of
  // all, and never again.
  bool leads_back;
  Location location;
} Field;

// A class, a struct, or the one variable that an address points to.
//
// A struct that is nested in a class has the fields that any subclass adds to it, so it has one
// layout whichever class allocates it. class_sees() tells which of them a class can use.
struct Record {
  const char *name;
  const Record *base;      // or NULL
  const Record *owner;     // the class in which it is nested, or NULL
  GPtrArray *fields;       // Field, inherited ones first
  GPtrArray *methods;      // Function by Function.slot: inherited, overriding and new ones
  GPtrArray *constructors; // Function; each runs super(...) and the initialisers
  GPtrArray *nested;       // Record, inherited ones first
  GPtrArray *interfaces;   // Record: all that it extends beside its bases, and that those do not
  const Record *component; // of an array of references: what they must extend
  // A subclass that behaves alike, or else comes to one of the inherited fields, which it lacks. A
  // proof uses it in place of this class.
  const Record *stand_in;
  uint8_t box; // its index in Program.boxes, or 0 (ir/boxes.h)
  size_t size; // in bytes; 0 in a language that does not tell
  // A structure is made of any number of *nodes*. All other records are *objects*, of which it has
  // a few. Both run alike, but a proof keeps nodes on the heap and turns objects into variables.
  bool is_node;
  // A block of it is an array, which repeats the one field. That is an object too, but of no class.
  bool is_array;
  bool is_scalar;    // it is no struct or array, but the one value that a pointer such as `int *`
                     // leads to
  bool is_read_only; // it is that of string literals
  bool may_alias;    // it may be used for memory of any other type
  bool has_gap;      // a member that is not supported, such as a long double, has no field
  Location location;
  Location end; // the closing brace
};

static inline Type type_reference_to(const Record *record) {
  return (Type){.kind = TYPE_REFERENCE, .record = record};
}

static inline Type type_address_of(const Record *record) {
  return (Type){.kind = TYPE_ADDRESS, .record = record};
}

// A byte of memory that has no type of its own, as in a union. It can only be copied. It counts as
// an address, since it may be a part of one (run/bytes.h).
static inline Type type_byte(void) {
  return (Type){.kind = TYPE_ADDRESS, .bits = 8};
}

static inline bool type_is_byte(Type type) {
  return type.kind == TYPE_ADDRESS && type.bits != 0;
}

// Whether its values keep memory alive.
static inline bool type_is_pointer(Type type) {
  return type.kind == TYPE_REFERENCE || type.kind == TYPE_ADDRESS || type.kind == TYPE_TEXT;
}

// The mathematical integers are never VALUE_UNSET, since they may be any number.
static inline bool type_may_be_unset(Type type) {
  return type.kind != TYPE_INT || type.bits != 0;
}

static inline bool type_is_number(Type type) {
  return type.kind == TYPE_BOOL || (type.kind == TYPE_INT && !type.is_function && !type.is_float);
}

static inline bool type_is_node(Type type) {
  return type.kind == TYPE_REFERENCE && type.record && type.record->is_node;
}

static inline bool type_is_object(Type type) {
  return type.kind == TYPE_REFERENCE && !type_is_node(type);
}

static inline bool type_is_array(Type type) {
  return type.kind == TYPE_REFERENCE && type.record && type.record->is_array;
}

static inline const Field *array_element(const Record *array) {
  return array->fields->pdata[0];
}

// The record that a reference points to if that is a node, or an object; otherwise NULL.
static inline const Record *type_node(Type type) {
  return type_is_node(type) ? type.record : NULL;
}

static inline const Record *type_object(Type type) {
  return type_is_object(type) ? type.record : NULL;
}

// The node that has the field, or NULL for the field of an object.
static inline const Record *field_node(const Field *field) {
  return field->record->is_node ? field->record : NULL;
}

bool type_equal(Type a, Type b);
// Equal, except that any two nodes are alike, and so are any two objects.
bool type_alike(Type a, Type b);
// Such as "int", "uint8_t" or "Node".
const char *type_name(Type type);

// In bytes, of a bool, an address, data or an int with a width.
size_t type_size(Type type);

// An unsigned int of 64 bits is kept as its bit pattern, so its greatest value is -1.
int64_t type_least(Type type);
int64_t type_greatest(Type type);
// The value of this int type that has the same low bits.
int64_t type_wrap(Type type, int64_t value);
// The value of this int type that is nearest to a signed one.
int64_t type_clamp(Type type, int64_t value);

// Appends an int in decimal, or a bool as "true" or "false".
void scalar_format(Type type, int64_t value, GString *out);

// How many fields of a record with a size start before the offset.
size_t record_fields_before(const Record *record, size_t offset);
// The field that starts there, or NULL.
const Field *record_field_at(const Record *record, size_t offset);
// The bytes from the field's start to the next field, or to the end of its record.
size_t field_padded_size(const Field *field);

// Whether C lets a program use the field `found` through an lvalue that names `access` (C17, 6.5
// §7). A compiler may assume that two different structs never overlap, however alike they are.
bool field_is_accessible_as(const Field *found, const Field *access);

// NULL if there is none of that name.
const Function *class_find_method(const Record *class, const char *name);
const Record *class_find_struct(const Record *class, const char *name);
// A field that `class` sees: of `node`, or of the object itself if that is NULL.
const Field *class_find_field(const Record *class, const Record *node, const char *name);

// Whether `class` is `base` or inherits from it.
bool class_extends(const Record *class, const Record *base);
bool class_sees(const Record *class, const Field *field);
