// What the stages between the syntax tree and the Program share. In order, they are:
//
//   declare.c        classes, structs, fields and the signatures of methods
//   check_*.c        names and types in bodies, recorded as an ExprInfo per expression
//   lint.c           warnings about code that is legal, but hardly what its author meant
//   lower_*.c        control-flow graphs
//   claim_*.c        claims
#pragma once

#include "base/diagnostics.h"
#include "front/paired/tree.h"

// Limits that keep the time and memory of loading small, whatever the input.
enum {
  MAX_CLASSES = 1000,
  MAX_MEMBERS = 1000, // of each kind in a class or struct, inherited ones included
  MAX_PARAMETERS = 255,
  MAX_VARIABLES = 1000, // in a method
  MAX_METHOD_STATEMENTS = 50000,
  MAX_PROGRAM_STATEMENTS = 500000,
};

typedef enum Builtin {
  BUILTIN_NONE,
  BUILTIN_FREE,
  BUILTIN_ASSERT,
  BUILTIN_REQUIRE,
  BUILTIN_CHOOSE,
} Builtin;

// What the type checker found out about an expression.
typedef struct ExprInfo {
  Type type;
  bool is_null;           // always null; `type` is then the one that its context wants
  size_t local;           // that a name stands for, or NO_INDEX
  const Field *field;     // that a name, `x.f` or `x[i]` stands for
  const Function *method; // that a call or `new` runs
  Builtin builtin;
  const Record *viewer; // in a claim: the class of the last object on the path
  uint64_t assigned;    // has local_bit(n) for each local n that evaluating it may assign
} ExprInfo;

static inline uint64_t local_bit(size_t local) {
  return UINT64_C(1) << (local % 64);
}

// A class with its source.
typedef struct ClassDefinition {
  Record *class;
  const ClassSyntax *syntax;
  GPtrArray *methods; // Function, one for each of syntax->methods, then a default constructor
} ClassDefinition;

typedef struct Front {
  Tree *tree;
  Program *program;
  Diagnostics *diagnostics;
  ExprInfo *expr_infos;   // by Expr.index
  GArray *definitions;    // ClassDefinition, each class after its base
  GHashTable *exceptions; // name -> index in Program.exceptions
  GHashTable *arrays;     // the Record or the TypeKind of the elements -> Record
  size_t statement_count; // lowered so far
  bool is_rule;           // the code has abstract statements, any of which may return
} Front;

// Starts an empty program.
Front front_make(Tree *tree, Diagnostics *diagnostics);
void front_clear(Front *front);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Front, front_clear)

static inline ExprInfo *expr_info(const Front *front, const Expr *expr) {
  return &front->expr_infos[expr->index];
}

// Whether a checked expression is the `a.length` of an array.
static inline bool expr_is_length(const Front *front, const Expr *expr) {
  return expr->kind == EXPR_FIELD && type_is_array(expr_info(front, expr->left)->type);
}

// A copy of the name that lives as long as the program.
const char *front_keep_name(Front *front, const char *name);
size_t front_exception(Front *front, const char *name);

// Reports an error. Returns false, for a check to return in turn.
bool front_error(const Front *front, Location location, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

// Reports "TEXT; did you mean 'x'?". It takes `candidates`, an array of names.
void report_unknown(Diagnostics *diagnostics, Name name, GPtrArray *candidates, const char *format,
                    ...) G_GNUC_PRINTF(4, 5);
// Each adds names to `names`, and returns it.
GPtrArray *add_field_names(GPtrArray *names, const Record *class, const Record *node);
GPtrArray *add_method_names(GPtrArray *names, const Record *class);
GPtrArray *add_struct_names(GPtrArray *names, const Record *class);

// These report a name that they cannot resolve.
const Record *resolve_class(Front *front, Name name);
const Function *resolve_method(Front *front, const Record *class, Name name);
const Function *resolve_constructor(Front *front, const Record *class, size_t arity, Location use);
// The type of a variable, or TYPE_VOID after an error.
Type resolve_type(Front *front, const Record *class, Name name);

// The type of the arrays with such elements. There is one for each type of elements.
Type front_array_type(Front *front, Type element);

Builtin builtin_named(const char *name);

// `classes` holds ClassSyntax.
void declare_classes(Front *front, const GPtrArray *classes);
void lint_classes(Diagnostics *diagnostics, const GPtrArray *classes);

// NULL after an error.
Claim *claim_read_subtype(Front *front, const ClaimSyntax *syntax);
Claim *claim_read_refactoring(Front *front, const ClaimSyntax *syntax);
Claim *claim_read_preserve(Front *front, const ClaimSyntax *syntax);
