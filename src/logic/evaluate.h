// The Kleene value of a formula in a structure.
#pragma once

#include "logic/formula.h"
#include "logic/structure.h"

// A formula compiled for evaluation on many structures. One thread may use it at a time.
typedef struct Query Query;

// `variables` must include the free variables of the formula.
Query *query_new(const Vocabulary *vocabulary, const Formula *formula, const Variable *variables,
                 size_t count);
void query_free(Query *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Query, query_free)

// The value when variables[i] denotes nodes[i].
Kleene query_value(Query *query, const Structure *structure, const size_t *nodes);

// Stores the value on every tuple in a predicate that has one argument for each variable.
void query_store(Query *query, Structure *structure, size_t predicate);

// Compiles and evaluates in one go.
Kleene formula_evaluate(const Formula *formula, const Structure *structure,
                        const Variable *variables, const size_t *nodes, size_t count);

// Sets every instrumentation predicate to the value of its definition, in order of declaration.
void structure_evaluate_definitions(Structure *structure);
