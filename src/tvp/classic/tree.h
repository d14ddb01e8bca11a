// The syntax trees of TVP and TVS, as written: sets, foreach and parameters are not yet expanded.
//
// An `offset` points into the preprocessed text. A ClassicTree owns every node, list cell and
// string that is made through it. Equal identifiers share one string.
#pragma once

#include "logic/arena.h"
#include "logic/kleene.h"

// An identifier, a composite such as r[n,x], or a string.
typedef struct NameSyntax {
  size_t offset;
  const char *text; // of the identifier, of the part before the bracket, or between the quotes
  GSList *parts;    // of NameSyntax
  bool quoted;
} NameSyntax;

typedef struct SetSyntax SetSyntax;

// `variable in set`
typedef struct ForeachSyntax {
  const NameSyntax *variable;
  const SetSyntax *set;
} ForeachSyntax;

typedef enum SetKind {
  SET_NAMED,         // name
  SET_LISTED,        // {members}
  SET_COMPREHENSION, // {members : loop}
  SET_UNION,         // left + right
  SET_DIFFERENCE,    // left - right
  SET_INTERSECTION,  // left & right
} SetKind;

struct SetSyntax {
  SetKind kind;
  size_t offset;
  size_t depth;
  const NameSyntax *name;
  GSList *members; // of NameSyntax
  ForeachSyntax loop;
  const SetSyntax *left;
  const SetSyntax *right;
};

typedef enum FormulaSyntaxKind {
  SYNTAX_CONSTANT, // value
  SYNTAX_HOLE,     // @1, as `name`, in a template
  SYNTAX_ATOM,     // name(variables)
  SYNTAX_PLUS,     // name+(variables)
  SYNTAX_STAR,     // name*(variables)
  SYNTAX_EQUAL,    // of two variables
  SYNTAX_UNEQUAL,
  SYNTAX_NOT,
  SYNTAX_AND,
  SYNTAX_OR,
  SYNTAX_IMPLIES,
  SYNTAX_IFF,
  SYNTAX_IF,
  SYNTAX_EXISTS, // E(variables) operand
  SYNTAX_FORALL,
  SYNTAX_TC,  // TC(variables)(step_variables) operand
  SYNTAX_ANY, // |/{operand : loop}
  SYNTAX_ALL, // &/{operand : loop}
} FormulaSyntaxKind;

// A formula as written.
typedef struct FormulaSyntax {
  FormulaSyntaxKind kind;
  Kleene value;
  size_t offset;
  size_t depth;
  const NameSyntax *name;
  GSList *variables;      // of NameSyntax
  GSList *step_variables; // of NameSyntax
  const struct FormulaSyntax *operands[3];
  ForeachSyntax loop;
} FormulaSyntax;

// A word after a declaration: `unique`, or `uniquePerCC(n)`.
typedef struct PropertySyntax {
  const NameSyntax *name;
  GSList *arguments; // of NameSyntax
} PropertySyntax;

// A term of a sum: factor * name, factor * |name|, or the factor alone.
typedef struct TermSyntax {
  size_t offset;
  int64_t factor;
  const NameSyntax *name; // or NULL
  bool is_size;
} TermSyntax;

typedef enum ComparisonKind {
  COMPARE_LESS,
  COMPARE_AT_MOST,
  COMPARE_EQUAL,
  COMPARE_AT_LEAST,
  COMPARE_GREATER,
} ComparisonKind;

typedef struct ComparisonSyntax {
  size_t offset;
  GSList *left; // of TermSyntax
  ComparisonKind kind;
  GSList *right;
} ComparisonSyntax;

typedef enum ItemKind {
  ITEM_SET,        // %s name loop.set
  ITEM_PREDICATE,  // %p name(variables) properties shown, or %i with `= formula`
  ITEM_RULE,       // %r formula ==> head
  ITEM_FOREACH,    // foreach (loop) {body}
  ITEM_FORMULA,    // formula, in the body of %f
  ITEM_UPDATE,     // name(variables) = formula
  ITEM_INTS,       // %int variables
  ITEM_THRESHOLDS, // %thresholds {terms}
  ITEM_ASSUME,     // [premises ->] comparison, in the body of %numbers
  ITEM_ASSIGN,     // name = terms, name = ?, or |*| = ?
  ITEM_COUNT,      // name = count(variables) formula
  // The clauses of an action, in the order in which they must be written.
  ITEM_PARAMETER,    // %param loop
  ITEM_TITLE,        // %t text
  ITEM_FOCUS,        // %f {body}
  ITEM_PRECONDITION, // %p formula
  ITEM_NUMBERS,      // %numbers {body}
  ITEM_MESSAGE,      // %message formula -> text
  ITEM_NEW,          // %new [formula]
  ITEM_CLONE,        // %clone [formula]
  ITEM_UPDATES,      // {body}
  ITEM_RETAIN,       // %retain formula
  ITEM_IGNORED,      // a clause or declaration that only the decomposition engine reads
} ItemKind;

// A declaration, a clause of an action, or a member of a block in either.
typedef struct Item {
  ItemKind kind;
  size_t offset;
  const NameSyntax *name;
  GSList *variables; // of NameSyntax
  const FormulaSyntax *formula;
  const FormulaSyntax *head;
  ForeachSyntax loop;
  GSList *body;       // of Item
  GSList *text;       // of NameSyntax
  GSList *properties; // of PropertySyntax
  GSList *terms;      // of TermSyntax
  GSList *premises;   // of ComparisonSyntax
  const ComparisonSyntax *comparison;
  int shown; // bit k is set if the Kleene value k is drawn; SHOWN_DEFAULT if not given
  bool automatic;
} Item;

enum { SHOWN_DEFAULT = -1 };

typedef struct ActionSyntax {
  const NameSyntax *name;
  GSList *parameters; // of NameSyntax
  GSList *clauses;    // of Item
} ActionSyntax;

typedef struct EdgeSyntax {
  const NameSyntax *source;
  const NameSyntax *action;
  GSList *arguments; // of NameSyntax
  const NameSyntax *target;
} EdgeSyntax;

// One tuple of a predicate. A node such as [a,b] is a NameSyntax with empty text and with parts.
typedef struct EntrySyntax {
  size_t offset;
  GSList *nodes; // of NameSyntax
  Kleene value;
} EntrySyntax;

// `name = {entries}`; `name = value` has one entry, without nodes.
typedef struct BindingSyntax {
  const NameSyntax *name;
  GSList *entries; // of EntrySyntax
} BindingSyntax;

typedef struct StructureSyntax {
  size_t offset;
  GSList *text; // of NameSyntax
  bool has_message;
  GSList *nodes;    // of NameSyntax
  GSList *bindings; // of BindingSyntax
  GSList *numbers;  // of ComparisonSyntax
} StructureSyntax;

// A %location block, or a structure outside any.
typedef struct Block {
  const NameSyntax *label; // or NULL
  GSList *structures;      // of StructureSyntax
} Block;

typedef struct ClassicTree {
  // Of a program.
  GSList *declarations; // of Item
  GSList *actions;      // of ActionSyntax
  GSList *edges;        // of EdgeSyntax
  GSList *printed;      // of NameSyntax
  // Of a single formula.
  const FormulaSyntax *formula;
  // Of a template that is no formula.
  GSList *clauses;        // of Item
  const EdgeSyntax *call; // without its ends
  // Of a TVS file.
  GSList *blocks; // of Block

  GStringChunk *strings;
  Arena nodes;
} ClassicTree;

ClassicTree *classic_tree_new(void);
// It is freed all at once, so the grammar needs no destructors.
void classic_tree_free(ClassicTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClassicTree, classic_tree_free)

// Copies a node into the tree: TREE_NODE(tree, NameSyntax, .offset = 3, .text = "x").
#define TREE_NODE(tree, Type, ...)                                                                 \
  ((Type *)arena_copy(&(tree)->nodes, &(Type){__VA_ARGS__}, sizeof(Type)))
