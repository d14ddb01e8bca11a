// The syntax tree of paired files: classes and claims as written, with no name resolved.
//
// A Tree owns all of its nodes, lists and names. A part that is absent is NULL.
#pragma once

#include "ir/claim.h"
#include "logic/arena.h"

// The greatest depth of a statement or expression, so that walking it cannot overflow the stack.
enum { TREE_MAX_DEPTH = 1000 };

// A piece of preprocessed text, valid as long as that text is.
typedef struct Span {
  const char *begin;
  const char *end;
} Span;

// An optional name that was left out has a NULL text.
typedef struct Name {
  const char *text;
  Location location;
} Name;

// The Name of an array type is that of its elements, with this at the end.
#define ARRAY_SUFFIX "[]"

typedef enum ExprKind {
  EXPR_INTEGER,     // value
  EXPR_BOOL,        // value
  EXPR_NULL,        // null
  EXPR_THIS,        // this
  EXPR_SUPER,       // super, before a dot
  EXPR_ANY,         // the `?` of %construct
  EXPR_NAME,        // name
  EXPR_FIELD,       // left.name
  EXPR_INDEX,       // left[right]
  EXPR_CALL,        // left.name(arguments); left may be NULL
  EXPR_SUPER_CALL,  // super(arguments)
  EXPR_NEW_NODE,    // new name
  EXPR_NEW_ARRAY,   // new name[left]
  EXPR_NEW_OBJECT,  // new name(arguments)
  EXPR_NOT,         // !left
  EXPR_NEGATE,      // -left
  EXPR_ARITHMETIC,  // left op right
  EXPR_COMPARE,     // left op right
  EXPR_AND,         // left && right
  EXPR_OR,          // left || right
  EXPR_CONDITIONAL, // condition ? left : right
  EXPR_ASSIGN,      // left = right
  EXPR_UPDATE,      // left op= right; ++left is left += 1
  EXPR_POSTFIX,     // the same, with the old value as its result: left++
} ExprKind;

typedef struct Expr Expr;
struct Expr {
  ExprKind kind;
  size_t index; // below Tree.expr_count, so that later stages can keep tables about expressions
  size_t depth;
  Location location; // of its operator or name
  Operator op;       // of the kinds that have one; otherwise OPERATOR_ADD
  int64_t value;
  const char *name;
  Expr *condition;
  Expr *left;
  Expr *right;
  GPtrArray *arguments; // Expr; NULL unless it has parentheses for them
};

// A field, local or parameter.
typedef struct Declarator {
  Name type;
  Name name;
  Expr *use;         // its name as an expression
  Expr *initialiser; // or NULL
} Declarator;

typedef enum StmtKind {
  STMT_BLOCK,        // { list }
  STMT_EXPRESSION,   // expr;
  STMT_DECLARATION,  // list of Declarator
  STMT_IF,           // if (expr) body else other; other may be NULL
  STMT_WHILE,        // while (expr) body, with `other` as the step of a for loop, or NULL
  STMT_DO,           // do body while (expr);
  STMT_BREAK,        // break;
  STMT_CONTINUE,     // continue;
  STMT_RETURN,       // return expr; expr may be NULL
  STMT_THROW,        // throw name;
  STMT_TRY,          // try body, list of STMT_CATCH, finally other; other may be NULL
  STMT_CATCH,        // catch (name) body; name is NULL for a bare catch
  STMT_SYNCHRONIZED, // synchronized (expr) body
} StmtKind;

typedef struct Stmt Stmt;
struct Stmt {
  StmtKind kind;
  size_t depth;
  Location location;
  Location end; // the closing brace of a block
  const char *name;
  Expr *expr;
  Stmt *body;
  Stmt *other;
  GPtrArray *list;
};

typedef struct StructSyntax {
  Name name;
  GPtrArray *fields; // Declarator
} StructSyntax;

typedef struct Modifiers {
  bool is_private;
  bool is_protected;
  bool is_synchronized;
} Modifiers;

typedef struct MethodSyntax {
  Modifiers modifiers;
  Name result; // left out for a constructor
  Name name;
  GPtrArray *parameters; // Declarator
  Stmt *body;
} MethodSyntax;

typedef struct ClassSyntax {
  Name name;
  Name base;
  GPtrArray *structs; // StructSyntax
  GPtrArray *fields;  // Declarator
  GPtrArray *methods; // MethodSyntax
  Location end;
} ClassSyntax;

typedef enum LineKind {
  LINE_FIELD,     // %field left ~ right: paths, empty for null
  LINE_METHOD,    // %method first ~ second
  LINE_CONSTRUCT, // %construct first(expressions) ~ second(right)
  LINE_RELATION,  // %relation expr
  LINE_INVARIANT, // %invariant text
  LINE_BRAND,     // %brand first(second) = text
  LINE_CHANGE,    // %change first => second
  LINE_AFFECTED,  // %affected left
  LINE_ELEMENT,   // %statement first, or %expression second first; then assigns left reads right
  LINE_OBSERVE,   // %observe left
  LINE_ASSUME,    // %assume expressions
  LINE_LOOP,      // %invariant expressions, in a rule
  LINE_COUPLE,    // %couple expressions
  LINE_BEFORE,    // %before block
  LINE_AFTER,     // %after block
} LineKind;

// A line in the braces of a claim.
typedef struct Line {
  LineKind kind;
  Location location;
  Name first;
  Name second;
  GPtrArray *left;        // Name; in a rule Expr, where `x!` is an EXPR_NOT
  GPtrArray *right;       // the same
  GPtrArray *expressions; // Expr
  Expr *expr;
  Stmt *block;
  Span text; // what follows the keyword; of a brand, the formula
} Line;

// `%subtype first <: second`, `%preserve first.second` or `%refactoring first`
typedef struct ClaimSyntax {
  ClaimKind kind;
  Location location;
  const struct Preprocessed *file;
  Name first;
  Name second;
  GPtrArray *lines;     // Line
  ClassSyntax *members; // the variables and helper methods of a rule
} ClaimSyntax;

typedef struct Tree {
  GPtrArray *classes; // ClassSyntax
  GPtrArray *claims;  // ClaimSyntax
  size_t expr_count;
  Arena nodes;
  GPtrArray *lists;
  GStringChunk *names;
} Tree;

Tree *tree_new(void);
// Adds an owner. The tree lives until each has called tree_free.
Tree *tree_share(Tree *tree);
void tree_free(Tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, tree_free)

// Each returns a copy that the tree owns. Expressions and statements get their depth.
void *tree_keep(Tree *tree, const void *node, size_t size);
Expr *tree_expr(Tree *tree, Expr expr);
Stmt *tree_stmt(Tree *tree, Stmt stmt);

// A new list, which holds `first` unless that is NULL.
GPtrArray *tree_list(Tree *tree, void *first);

// The text on one line, with single spaces. The caller frees it.
char *span_text(Span span);
