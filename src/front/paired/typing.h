// The type checker. It follows Java's rules, and records an ExprInfo for each expression.
#pragma once

#include "front/paired/front.h"

typedef struct Checker {
  Front *front;
  const Record *class; // NULL in a claim, which sees every field but may only read
  Function *method;    // gains a local for each declaration
  GArray *scope;       // size_t: the locals that are visible
  bool before_super;   // in the arguments of super(...), where there is no `this` yet
  size_t declaring;    // the local whose initialiser this is, or NO_INDEX
} Checker;

// Starts with the method's parameters in scope.
Checker checker_make(Front *front, const Record *class, Function *method);
void checker_clear(Checker *checker);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Checker, checker_clear)

// The visible local of this name, or NO_INDEX.
size_t checker_find_local(const Checker *checker, const char *name);

// Its type, or "null".
static inline const char *describe_value(const ExprInfo *value) {
  return value->is_null ? "null" : type_name(value->type);
}

// Each returns false if the expression has an error. An error is reported once, where it arises.
bool check_value(Checker *checker, const Expr *expr);
bool check_value_of_type(Checker *checker, const Expr *expr, Type type);
// For an expression that stands as a statement, and so needs no value.
bool check_effect(Checker *checker, const Expr *expr);
bool check_call(Checker *checker, const Expr *call);
bool check_new_object(Checker *checker, const Expr *creation);
// `call` is NULL for the implicit super().
void check_super_call(Checker *checker, const Expr *call);
bool check_this(Checker *checker, const Expr *use);

// The `super(...)` that starts a constructor's body, or NULL.
const Expr *leading_super_call(const Stmt *body);

// Declares the classes and checks their bodies. False if errors in the declarations prevented that.
bool check_classes(Front *front, const GPtrArray *classes);
