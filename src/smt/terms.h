// Z3's terms, in few words. Constants true and false are folded as terms are built.
#pragma once

#include "ir/function.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// A context of Z3, in which terms live until z3_close. It is for one thread at a time.
typedef struct Z3 Z3;

// Loads the plug-in. Without it the result is NULL, and the message says what to install.
Z3 *z3_open(GError **error);
void z3_close(Z3 *z3);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Z3, z3_close)

// Z3 builds each only once, so == compares them.
typedef struct SmtTerm *Term;
typedef struct SmtSort *SmtSort;
typedef struct SmtFunction *SmtFunction;

SmtSort smt_bool_sort(const Z3 *z3);
SmtSort smt_int_sort(const Z3 *z3);
// A sort of which nothing is known.
SmtSort smt_named_sort(const Z3 *z3, const char *name);

Term smt_bool(const Z3 *z3, bool value);
Term smt_int(const Z3 *z3, int64_t value);

// Constants and functions of which nothing is known.
Term smt_fresh(const Z3 *z3, SmtSort sort);
Term smt_fresh_bool(const Z3 *z3);
SmtFunction smt_fresh_function(const Z3 *z3, unsigned arity, const SmtSort *domain, SmtSort range);
Term smt_call(const Z3 *z3, SmtFunction function, unsigned count, const Term *arguments);

Term smt_not(const Z3 *z3, Term a);
Term smt_and(const Z3 *z3, Term a, Term b);
Term smt_or(const Z3 *z3, Term a, Term b);
Term smt_implies(const Z3 *z3, Term a, Term b);
Term smt_all(const Z3 *z3, const GPtrArray *terms);
Term smt_any(const Z3 *z3, const GPtrArray *terms);
Term smt_if(const Z3 *z3, Term condition, Term a, Term b);
Term smt_equal(const Z3 *z3, Term a, Term b);
Term smt_less(const Z3 *z3, Term a, Term b);
Term smt_add(const Z3 *z3, Term a, Term b);
Term smt_subtract(const Z3 *z3, Term a, Term b);
// Arithmetic or a comparison as the interpreter does it, but on ints that do not overflow. A
// quotient rounds toward zero. If `b` is 0, nothing is known of a quotient or a remainder.
Term smt_operate(const Z3 *z3, Operator op, Term a, Term b);

Term smt_substitute(const Z3 *z3, Term term, unsigned count, const Term *from, const Term *to);
Term smt_simplify(const Z3 *z3, Term term);

// What the functions above build terms from.
typedef enum SmtOperator {
  SMT_FALSE,
  SMT_TRUE,
  SMT_NOT,
  SMT_AND,
  SMT_OR,
  SMT_IF,
  SMT_EQUAL,
  SMT_LESS,
  SMT_ADD,
  SMT_SUBTRACT,
  SMT_MULTIPLY,
  SMT_DIV, // these two are Euclid's: the remainder is never negative
  SMT_MOD,
  SMT_OTHER, // a number, a fresh constant or a call
} SmtOperator;

SmtSort smt_sort_of(const Z3 *z3, Term term);
SmtOperator smt_operator_of(const Z3 *z3, Term term);
// NULL past the last.
Term smt_operand(const Z3 *z3, Term term, unsigned index);
bool smt_is(const Z3 *z3, Term term, bool value);
// Whether it is a number that fits, or true or false, which count as 1 and 0.
bool smt_is_literal(const Z3 *z3, Term term, int64_t *value);
