// Classes after checking and lowering: control-flow graphs of simple statements.
//
// The interpreter, the prover and the symbolic checker all read this one form. It knows nothing of
// the class syntax. A Program owns everything reachable from it, and never changes once built.
#pragma once

#include "base/source.h"

typedef struct Class Class;
typedef struct Struct Struct;
typedef struct Method Method;

typedef enum TypeKind {
  TYPE_VOID,
  TYPE_BOOL,
  TYPE_INT,
  TYPE_DATA,
  TYPE_NODE,
  TYPE_OBJECT,
  TYPE_EXCEPTION, // only for the temporaries that carry an exception to its handler
} TypeKind;

typedef struct Type {
  TypeKind kind;
  const Struct *node;  // TYPE_NODE
  const Class *object; // TYPE_OBJECT
} Type;

// A field of a node or of an object.
typedef struct Field {
  const char *name;
  Type type;
  const Class *owner; // the class that declares it
  const Struct *node; // NULL for a field of the object itself
  size_t slot;        // its index in Struct.fields or Class.fields
  Location location;
} Field;

// A struct together with the fields that any subclass adds to it. So a node has one layout
// whichever class allocates it; class_sees() tells which of the fields a class can use.
struct Struct {
  const char *name;
  const Class *owner; // the class that declares it first
  GPtrArray *fields;  // Field
  Location location;
};

struct Class {
  const char *name;
  const Class *base;       // or NULL
  GPtrArray *structs;      // Struct, inherited ones first
  GPtrArray *fields;       // Field, inherited ones first
  GPtrArray *methods;      // Method by Method.slot: inherited, overriding and new ones
  GPtrArray *constructors; // Method, at least one; each runs super(...) and the initialisers
  Location location;
  Location end; // the closing brace
};

// "No local" or "no statement".
#define NO_INDEX SIZE_MAX

// A local or a constant. Null and false are the constant 0, true is 1, and an exception is its
// index in Program.exceptions. A null has the type of what it is assigned to or compared with.
typedef struct Operand {
  Type type;
  size_t local; // NO_INDEX for a constant
  int64_t constant;
} Operand;

typedef enum Operator {
  OPERATOR_ADD,
  OPERATOR_SUBTRACT,
  OPERATOR_MULTIPLY,
  OPERATOR_DIVIDE,
  OPERATOR_REMAINDER,
  OPERATOR_EQUAL,
  OPERATOR_NOT_EQUAL,
  OPERATOR_LESS,
  OPERATOR_LESS_EQUAL,
  OPERATOR_GREATER,
  OPERATOR_GREATER_EQUAL,
} Operator;

// A statement reads or writes at most one field. Conditions are branches, never values, and
// `finally` blocks are copied to each way out of their `try`.
typedef enum StatementKind {
  STATEMENT_SKIP,
  STATEMENT_COPY,       // target = left
  STATEMENT_LOAD,       // target = left.field
  STATEMENT_STORE,      // left.field = right
  STATEMENT_ARITHMETIC, // target = left op right
  STATEMENT_BRANCH,     // if (left op right) goto next; else goto otherwise
  STATEMENT_NEW_NODE,   // target = a zeroed node of target's type
  STATEMENT_NEW_OBJECT, // target = a zeroed object of class `created`; a constructor call follows
  STATEMENT_CALL,       // target = left.callee(arguments); target may be NO_INDEX
  STATEMENT_RETURN,     // return left, whose type is TYPE_VOID if there is no value
  STATEMENT_THROW,      // throw left
  STATEMENT_FREE,       // free(left)
  STATEMENT_LOCK,       // enter the monitor of left
  STATEMENT_UNLOCK,     // leave it
  STATEMENT_CHOOSE,     // target = any bool, any int or any non-null data, by target's type
  STATEMENT_FAIL_ASSERT,
  STATEMENT_FAIL_REQUIRE,
  STATEMENT_FAIL_RETURN, // the end of a non-void method
} StatementKind;

typedef struct Statement {
  StatementKind kind;
  Location location;
  size_t target;
  Operand left;
  Operand right;
  Operator op;
  const Field *field;
  const Class *created;

  const Method *callee;
  bool dispatch;      // run the receiver's method in callee's slot instead of callee itself
  Operand *arguments; // as many as callee has parameters

  size_t next;      // NO_INDEX after a return, throw or failure
  size_t otherwise; // STATEMENT_BRANCH

  // Where an exception from this call or throw goes, after being stored in the local `caught`.
  // NO_INDEX: it leaves the method.
  size_t handler;
  size_t caught;
} Statement;

typedef struct Local {
  const char *name; // NULL for a temporary
  Type type;
} Local;

typedef enum Visibility { VISIBILITY_PUBLIC, VISIBILITY_PROTECTED, VISIBILITY_PRIVATE } Visibility;

// Local 0 is `this` and locals 1 to parameter_count are the parameters. Every other local is
// assigned before it is read. Execution starts at statement 0, and every statement is reachable.
struct Method {
  const char *name;
  const Class *owner;
  Visibility visibility;
  bool is_constructor;
  size_t slot; // its index in Class.methods
  Type result;
  size_t parameter_count;
  Local *locals;
  size_t local_count;
  Statement *statements;
  size_t statement_count;
  Location location;
  Location end; // the closing brace
};

typedef struct Program {
  GPtrArray *classes;    // Class, in source order
  GPtrArray *exceptions; // their names; entry 0 is NULL, for "no exception"
  GPtrArray *claims;     // Claim (program/claim.h), in source order

  // Everything that the classes declare, once each, in order of declaration.
  GPtrArray *structs; // Struct
  GPtrArray *fields;  // Field
  GPtrArray *methods; // Method, constructors included
  GStringChunk *names;
} Program;

Program *program_new(void);
void method_free(Method *method);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

// NULL if there is none of that name.
const Class *program_find_class(const Program *program, const char *name);
const Method *class_find_method(const Class *class, const char *name);
const Struct *class_find_struct(const Class *class, const char *name);
// A field that `class` sees: of `node`, or of the object itself if that is NULL.
const Field *class_find_field(const Class *class, const Struct *node, const char *name);

// Whether `class` is `base` or inherits from it.
bool class_extends(const Class *class, const Class *base);
bool class_sees(const Class *class, const Field *field);

// The method that a call statement runs on a receiver of exactly this class.
const Method *class_dispatch(const Class *receiver, const Statement *call);

bool type_is_pointer(Type type);
bool type_equal(Type a, Type b);
const char *type_name(Type type);
const char *operator_symbol(Operator op);
// False if it divides by zero or overflows. A comparison yields 0 or 1.
bool operator_apply(Operator op, int64_t left, int64_t right, int64_t *result);

// Appends such as "data remove(Cell, int)".
void method_format_signature(const Method *method, GString *out);

// Stores the statements that may run next, and returns how many there are.
enum { STATEMENT_MAX_SUCCESSORS = 2 };
size_t statement_successors(const Statement *statement,
                            size_t successors[STATEMENT_MAX_SUCCESSORS]);
