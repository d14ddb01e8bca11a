// One side of a comparison, while it is translated: its classes, and the methods that it may run.
//
// This is a linker that works on demand. It starts from the client's calls, and translates a method
// once a call may go to it: directly, or because some class that is created has it (Bacon and
// Sweeney's rapid type analysis). The two sides share nothing, not even the classes of the JDK.
//
// classes.c loads classes, members.c finds fields and methods, and dispatch.c completes the tables.
#pragma once

#include "front/java/descriptor.h"
#include "front/java/operand.h"
#include "ir/program.h"

// A null dereference or a bad index is a fault, unless some handler may catch it. That is known
// only once all is translated, and the translation is then repeated.
typedef struct CaughtFaults {
  bool null;
  bool bounds;
} CaughtFaults;

typedef struct JavaSide JavaSide;
typedef struct JavaClass JavaClass;
typedef struct JavaMethod JavaMethod;
typedef struct LambdaShape LambdaShape; // see dynamic.c

struct JavaClass {
  const char *name;
  const ClassFile *file; // NULL for an array or a lambda
  Origin origin;
  bool is_of_jdk; // or a model
  bool is_created;
  JavaClass *base;
  GPtrArray *interfaces; // JavaClass: all that it has, directly or not
  JavaClass *component;  // of an array of references
  Record *record;
  const Global *statics; // once one is used. Its first field says whether the class is initialized.
  GHashTable *fields;    // a ClassMember -> its Field
  GHashTable *methods;   // a name and a descriptor -> JavaMethod
  JavaMethod *initializer;
  const LambdaShape *lambda;
};

typedef void WriteMethod(JavaSide *side, const JavaMethod *method);

struct JavaMethod {
  JavaClass *class;
  const ClassFile *file; // that holds its code
  ClassMember member;
  WriteMethod *write; // gives the function its statements
  Function *function; // once it may be called
};

struct JavaSide {
  Program *program;
  Sources *sources;
  const JavaLibrary *library;
  const JavaOperand *operand;
  bool passes_nulls;
  CaughtFaults *caught;
  bool has_shared_state; // in static fields, through which two objects may affect each other
  GError *error;         // the first damage that was met

  Type reference; // the type of every one
  const Record *rope;
  GHashTable *classes;  // a name -> JavaClass; NULL if it is missing or still being loaded
  GHashTable *elements; // the letter of a JVM type -> the Field of all such arrays
  GHashTable *files;    // the name of a source file -> Source
  GPtrArray *owned;     // JavaMethod, and whatever else g_free frees
  GPtrArray *created;   // JavaClass
  GPtrArray *called;    // JavaMethod
  size_t written;       // how many of those have their statements
  GHashTable *slots;    // a selector -> its index in Record.methods, plus 1
  GHashTable *stubs;    // a class and a selector -> VirtualCall
  GPtrArray *virtuals;  // VirtualCall
};

static const Type JAVA_BOOLEAN = {.kind = TYPE_BOOL};
static const Type JAVA_INT = {.kind = TYPE_INT, .bits = 32, .overflow = OVERFLOW_WRAPS};
static const Type JAVA_LONG = {.kind = TYPE_INT, .bits = 64, .overflow = OVERFLOW_WRAPS};

// ---- classes.c

// Check `error`: the JDK or the models may be missing.
JavaSide *side_new(Program *program, Sources *sources, const JavaLibrary *library,
                   const JavaOperand *operand, CaughtFaults *caught);
void side_free(JavaSide *side);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JavaSide, side_free)

void side_report_damage(JavaSide *side, const char *format, ...) G_GNUC_PRINTF(2, 3);

// A byte, a char and a short are held as an int.
Type side_type(const JavaSide *side, const char *type);
// The field of the arrays of that type. A boolean is held as an int there.
const Field *side_element(const JavaSide *side, char type);

// NULL if the class or one of its supertypes is missing.
JavaClass *side_class(JavaSide *side, const char *name);
// A class that has no file.
JavaClass *side_add_class(JavaSide *side, const char *name, const GPtrArray *interfaces);
// Notes that there may be objects of exactly this class.
void side_create(JavaSide *side, JavaClass *class);

bool java_class_extends(const JavaClass *class, const JavaClass *base);
// The class may be NULL.
bool java_class_is(JavaSide *side, const JavaClass *class, const char *base);
// Such as "Entry" for java/util/Map$Entry.
const char *java_simple_name(Program *program, const char *name);
// A line of the class's source. Without a text, that only has a name.
Location side_locate(JavaSide *side, const JavaClass *class, uint32_t line);

// ---- members.c

typedef struct JavaField {
  JavaClass *class; // that declares it; NULL if there is no such field
  const ClassMember *member;
} JavaField;

JavaField class_resolve_field(JavaClass *class, const char *name, const char *descriptor);
const Field *side_field(JavaSide *side, JavaField field);
const Global *side_statics(JavaSide *side, JavaClass *class);

JavaMethod *side_add_method(JavaSide *side, JavaClass *class, ClassMember member,
                            WriteMethod *write);
// Each returns NULL if there is no such method. The first looks only at the class itself.
JavaMethod *side_declared_method(JavaSide *side, JavaClass *class, const char *name,
                                 const char *descriptor);
JavaMethod *side_resolve_method(JavaSide *side, JavaClass *class, const char *name,
                                const char *descriptor);
// The one that a class inherits from its interfaces. It may be abstract.
JavaMethod *side_interface_method(JavaSide *side, JavaClass *class, const char *name,
                                  const char *descriptor);

// A new function with the parameters of the method.
Function *side_declare(JavaSide *side, const JavaMethod *method);
// The function of a method that may be called. Its statements are written later.
const Function *side_function(JavaSide *side, JavaMethod *method);

// ---- dispatch.c

// What a call of the method on a receiver of this class or a subclass names as its callee.
const Function *side_virtual(JavaSide *side, JavaClass *receiver, JavaMethod *resolved);
// The method that runs for an object of exactly this class, or NULL.
JavaMethod *side_select(JavaSide *side, JavaClass *class, const JavaMethod *resolved);
// Writes all that may be called, and gives the classes their tables of methods.
void side_complete(JavaSide *side);

// Extends `functions` by all that they may call, once the side is complete.
void side_close_calls(const JavaSide *side, GPtrArray *functions);

// ---- objects.c

// Whether it can matter which call is the first to use a class. The side must be complete.
bool side_initialization_shows(const JavaSide *side);

// ---- The writers of methods

WriteMethod write_bytecode;      // control.c
WriteMethod write_object_method; // natives.c: getClass and the like, for one class
WriteMethod write_array_table;   // natives.c: it comes last, when all classes are known
