// A %refactoring claim: two programs with abstract statements and expressions in them.
//
// Unlike a class, a rule stays a syntax tree. An abstract statement may break, continue or return
// from wherever it stands, and an instance is made by writing real statements in its place.
#pragma once

#include "front/paired/tree.h"

typedef RefactoringClaim Rule;

enum { RULE_MAX_NAMES = 60 };

// A union of locations. Bit i is variable i, and the abstract sets follow the variables.
typedef uint64_t Region;
#define REGION_EVERYTHING (UINT64_C(1) << 63)

static inline uint64_t rule_bit(size_t index) {
  return UINT64_C(1) << index;
}

typedef struct RuleVariable {
  const char *name;
  TypeKind type;
  bool hidden; // somewhere a local has its name, and stands in for it there
} RuleVariable;

// An abstract statement or expression. In the trees, a use of it is a call without arguments.
typedef struct Element {
  const char *name;
  TypeKind type; // TYPE_VOID for a statement
  Region assigns;
  Region overwrites; // the part of `assigns` that it has to write
  Region reads;
  Location location;
} Element;

// One that mentions elements holds in every state; any other holds at the start.
typedef struct Assumption {
  const Expr *expr;  // NULL for `terminates`
  uint64_t elements; // those whose behaviour it mentions
  Location location;
} Assumption;

// %invariant or %couple: a guess about loops, which is proved before it is used.
typedef struct Hint {
  const Expr *expr;
  bool couples;
  Location location;
} Hint;

struct RefactoringClaim {
  Tree *tree;
  GArray *variables;   // RuleVariable
  GPtrArray *sets;     // the names of the abstract sets
  GArray *elements;    // Element
  GArray *assumptions; // Assumption
  GArray *hints;       // Hint
  Region observed;
  const GPtrArray *helpers; // MethodSyntax
  const Stmt *body[VERSION_COUNT];
  TypeKind result; // of what the two programs return

  GPtrArray *exceptions; // the names that the rule mentions
  GArray *literals;      // int64_t: the numbers that it mentions
  GHashTable *locals;    // name -> TypeKind, of every local and parameter
  GPtrArray *loops;      // Stmt
  bool nonlinear;        // it multiplies or divides by something other than a number
};

Rule *rule_new(Tree *tree);
void rule_free(Rule *rule);

static inline const RuleVariable *rule_variable(const Rule *rule, size_t index) {
  return &g_array_index(rule->variables, RuleVariable, index);
}

static inline const Element *rule_element(const Rule *rule, size_t index) {
  return &g_array_index(rule->elements, Element, index);
}

static inline const Assumption *rule_assumption(const Rule *rule, size_t index) {
  return &g_array_index(rule->assumptions, Assumption, index);
}

// NO_INDEX or NULL if there is none of that name.
size_t rule_find_variable(const Rule *rule, const char *name);
size_t rule_find_element(const Rule *rule, const char *name);
size_t rule_find_exception(const Rule *rule, const char *name);
const MethodSyntax *rule_find_helper(const Rule *rule, const char *name);

bool rule_assumes_termination(const Rule *rule);
// The type that "int", "bool" or "void" names.
TypeKind rule_type_named(const char *name);

// The name of bit `index` of a Region.
const char *rule_location_name(const Rule *rule, size_t index);

// What an expression such as `frame + v` or `reads(A)` stands for. Returns the part of it that
// names no locations, or NULL if all is well.
const Expr *rule_region(const Rule *rule, const Expr *expr, Region *region);

// The functions that conditions are made of.
typedef enum RuleFunction {
  FUNCTION_NORMAL, // the first six take an element, and tell how it would end
  FUNCTION_RETURNS,
  FUNCTION_THROWS,
  FUNCTION_BREAKS,
  FUNCTION_CONTINUES,
  FUNCTION_ABRUPT,
  FUNCTION_RESULT,
  FUNCTION_AFTER,
  FUNCTION_OLD,
  FUNCTION_IMPLIES,
  FUNCTION_EXCLUSIVE,
  FUNCTION_DISJOINT, // from here on they speak of all locations
  FUNCTION_SUBSET,
  FUNCTION_INDEPENDENT,
  FUNCTION_OVERWRITES,
  FUNCTION_UNCHANGED,
  FUNCTION_NONE,
} RuleFunction;

RuleFunction function_named(const char *name);
const char *function_name(RuleFunction function);

// The caller frees it.
char *assumption_text(const Assumption *assumption);
