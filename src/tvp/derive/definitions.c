// Indexes the instrumentation predicates: see definitions.h.
#include "tvp/derive/definitions.h"

#include "base/each.h"
#include "tvp/derive/simplify.h"

#include <string.h>

static void collect_mentions(const Formula *formula, GHashTable *seen, GArray *mentions) {
  if (!g_hash_table_add(seen, (gpointer)formula))
    return;
  if (formula->kind == FORMULA_ATOM)
    g_array_append_val(mentions, formula->predicate);
  for (size_t i = 0; i < formula->operand_count; i++)
    collect_mentions(formula->operands[i], seen, mentions);
}

typedef enum DefinitionVisit { VISIT_NOT_YET, VISIT_UNDER_WAY, VISIT_DONE } DefinitionVisit;

// Depth first. It rarely goes deep, since a TVP file declares a predicate before it uses it.
static void visit(Definitions *definitions, size_t index, DefinitionVisit *visits) {
  const Predicate *predicate = vocabulary_at(definitions->vocabulary, index);
  if (!predicate->definition || visits[index] != VISIT_NOT_YET)
    return;
  visits[index] = VISIT_UNDER_WAY;
  Definition definition = {.predicate = predicate,
                           .mentions = g_array_new(false, false, sizeof(size_t))};
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  collect_mentions(predicate->definition, seen, definition.mentions);
  FOR_EACH_VALUE (const size_t, mentioned, definition.mentions) {
    definition.circular |= visits[*mentioned] == VISIT_UNDER_WAY;
    visit(definitions, *mentioned, visits);
  }
  visits[index] = VISIT_DONE;
  g_array_append_val(definitions->in_order, definition);
  g_ptr_array_add(definitions->by_name, (gpointer)predicate);
}

static int compare_by_name(gconstpointer left, gconstpointer right) {
  const Predicate *a = *(const Predicate *const *)left, *b = *(const Predicate *const *)right;
  if (a->arity != b->arity)
    return a->arity < b->arity ? -1 : 1;
  return strcmp(a->name, b->name);
}

Definitions *definitions_new(Vocabulary *vocabulary) {
  Definitions *definitions = g_new(Definitions, 1);
  *definitions = (Definitions){.vocabulary = vocabulary,
                               .in_order = g_array_new(false, false, sizeof(Definition)),
                               .by_name = g_ptr_array_new()};
  g_autofree DefinitionVisit *visits = g_new0(DefinitionVisit, vocabulary_count(vocabulary));
  for (size_t i = 0; i < vocabulary_count(vocabulary); i++)
    visit(definitions, i, visits);
  g_ptr_array_sort(definitions->by_name, compare_by_name);
  return definitions;
}

void definitions_free(Definitions *definitions) {
  if (!definitions)
    return;
  FOR_EACH_VALUE (const Definition, definition, definitions->in_order)
    g_array_unref(definition->mentions);
  g_array_unref(definitions->in_order);
  g_ptr_array_unref(definitions->by_name);
  g_free(definitions);
}

const Formula *definitions_look_up(const Definitions *definitions, const Formula *formula,
                                   const Variable *arguments, size_t count) {
  Vocabulary *vocabulary = definitions->vocabulary;
  if (formula->operand_count == 0)
    return formula;
  FOR_EACH (const Predicate, candidate, definitions->by_name) {
    const Formula *definition = candidate->definition;
    if (definition->kind != formula->kind || definition->depth != formula->depth)
      continue;
    if (formulas_alike(definition, formula))
      return formula_atom(vocabulary, candidate->index, candidate->parameters);
    if (candidate->arity == count &&
        formulas_alike(
            formula_rename(vocabulary, definition, candidate->parameters, arguments, count),
            formula))
      return formula_atom(vocabulary, candidate->index, arguments);
  }
  return formula;
}

static Variable variable_apart_from(Vocabulary *vocabulary, Variable variable,
                                    const Formula *other) {
  return formula_has_free(other, variable) ? variable_fresh(vocabulary) : variable;
}

static const Formula *bind_apart_from(Vocabulary *vocabulary, const Formula *formula,
                                      const Formula *other) {
  if (formula->operand_count == 0)
    return formula;
  const Formula *operands[3] = {NULL};
  for (size_t i = 0; i < formula->operand_count; i++)
    operands[i] = bind_apart_from(vocabulary, formula->operands[i], other);
  if (formula->variable_count == 0)
    return formula_with_operands(vocabulary, formula, operands);

  size_t count = formula->kind == FORMULA_TC ? 2 : 1;
  const Variable *bound = formula->variables + formula->variable_count - count;
  Variable apart[2] = {0};
  for (size_t i = 0; i < count; i++)
    apart[i] = variable_apart_from(vocabulary, bound[i], other);
  const Formula *body = formula_rename(vocabulary, operands[0], bound, apart, count);
  if (formula->kind == FORMULA_TC)
    return formula_tc(vocabulary, formula->variables[0], formula->variables[1], apart[0], apart[1],
                      body);
  return formula->kind == FORMULA_EXISTS ? formula_exists(vocabulary, apart[0], body)
                                         : formula_forall(vocabulary, apart[0], body);
}

Predicate definition_apart_from(Vocabulary *vocabulary, const Predicate *predicate,
                                const Formula *other) {
  bool may_clash = other && other->free_count > 0;
  Predicate copy = *predicate;
  copy.parameters = g_new(Variable, predicate->arity);
  for (size_t i = 0; i < predicate->arity; i++) {
    Variable parameter = predicate->parameters[i];
    copy.parameters[i] = may_clash ? variable_apart_from(vocabulary, parameter, other) : parameter;
  }
  if (may_clash)
    copy.definition =
        formula_rename(vocabulary, bind_apart_from(vocabulary, predicate->definition, other),
                       predicate->parameters, copy.parameters, predicate->arity);
  return copy;
}
