// Single formulas, compiled and evaluated. The engine drives the compiler and evaluator itself, so
// that all its formulas share one circuit.
#include "logic/evaluate.h"

#include "logic/evaluator.h"

struct Query {
  Compiler *compiler;
  Evaluator *evaluator;
  Compiled formula;
  size_t arity;
};

Query *query_new(const Vocabulary *vocabulary, const Formula *formula, const Variable *variables,
                 size_t count) {
  Query *query = g_new(Query, 1);
  query->compiler = compiler_new(vocabulary);
  query->evaluator = evaluator_new(compiler_circuit(query->compiler), kernel_best());
  query->formula =
      compile_formula(query->compiler, formula, &(Frame){.arguments = variables, .arity = count});
  query->arity = count;
  return query;
}

void query_free(Query *query) {
  if (!query)
    return;
  evaluator_free(query->evaluator);
  compiler_free(query->compiler);
  g_free(query);
}

Kleene query_value(Query *query, const Structure *structure, const size_t *nodes) {
  size_t arity = query->arity;
  evaluator_load(query->evaluator, structure);
  for (size_t i = 0; i + 2 < arity; i++)
    evaluator_fix(query->evaluator, i + 1, nodes[i]);
  return evaluator_value(query->evaluator, query->formula, arity > 1 ? nodes[arity - 2] : 0,
                         arity > 0 ? nodes[arity - 1] : 0);
}

void query_store(Query *query, Structure *structure, size_t predicate) {
  g_assert(structure->layout->slots[predicate].arity == query->arity);
  Structure *changed = NULL;
  evaluator_load(query->evaluator, structure);
  evaluator_store(query->evaluator, query->formula, 0, predicate, &changed);
  if (changed)
    structure_take(structure, changed);
}

Kleene formula_evaluate(const Formula *formula, const Structure *structure,
                        const Variable *variables, const size_t *nodes, size_t count) {
  g_autoptr(Query) query = query_new(structure_vocabulary(structure), formula, variables, count);
  return query_value(query, structure, nodes);
}

void structure_evaluate_definitions(Structure *structure) {
  const Vocabulary *vocabulary = structure_vocabulary(structure);
  for (size_t p = 0; p < vocabulary_count(vocabulary); p++) {
    const Predicate *predicate = vocabulary_at(vocabulary, p);
    if (!predicate->definition)
      continue;
    g_autoptr(Query) query =
        query_new(vocabulary, predicate->definition, predicate->parameters, predicate->arity);
    query_store(query, structure, p);
  }
}
