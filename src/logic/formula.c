// Builds formulas, each distinct one only once.
#include "logic/formula.h"

#include "logic/vocabulary_private.h"

// Parts are shared, so a formula may be exponentially smaller than its text. A walk therefore
// remembers what it found for each part, unless the part is at most this deep.
enum { SHALLOW = 4 };

Variable variable_named(const char *name) {
  return g_quark_from_string(name);
}

const char *variable_name(Variable variable) {
  return g_quark_to_string(variable);
}

Variable variable_fresh(Vocabulary *vocabulary) {
  while (true) {
    char name[32];
    g_snprintf(name, sizeof name, "_v%zu", ++vocabulary->fresh_count);
    Variable variable = variable_named(name);
    if (g_hash_table_add(vocabulary->variables, GUINT_TO_POINTER(variable)))
      return variable;
  }
}

static guint formula_hash(const void *key) {
  const Formula *formula = key;
  uint64_t hash = hash_step(formula->kind * 4 + formula->value, formula->predicate << 8);
  for (size_t i = 0; i < formula->operand_count; i++)
    hash = hash_step(hash, (uintptr_t)formula->operands[i]);
  for (size_t i = 0; i < formula->variable_count; i++)
    hash = hash_step(hash, formula->variables[i]);
  return (guint)hash;
}

static gboolean formula_same(const void *left, const void *right) {
  const Formula *a = left;
  const Formula *b = right;
  if (a->kind != b->kind || a->value != b->value || a->predicate != b->predicate ||
      a->variable_count != b->variable_count)
    return false;
  for (size_t i = 0; i < a->variable_count; i++)
    if (a->variables[i] != b->variables[i])
      return false;
  return memcmp(a->operands, b->operands, sizeof a->operands) == 0;
}

GHashTable *formula_table_new(void) {
  return g_hash_table_new(formula_hash, formula_same);
}

static bool contains(const Variable *variables, size_t count, Variable variable) {
  for (size_t i = 0; i < count; i++)
    if (variables[i] == variable)
      return true;
  return false;
}

// A node binds the last few of its variables; the others are its arguments.
static size_t bound_count(const Formula *formula) {
  if (formula->kind == FORMULA_TC)
    return 2;
  return formula->kind == FORMULA_EXISTS || formula->kind == FORMULA_FORALL ? 1 : 0;
}

static void find_free_variables(Vocabulary *vocabulary, Formula *formula) {
  size_t bound = bound_count(formula);
  size_t arguments = formula->variable_count - bound;
  size_t most = arguments;
  for (size_t i = 0; i < formula->operand_count; i++)
    most += formula->operands[i]->free_count;
  Variable *found = arena_new(&vocabulary->arena, Variable, most);
  size_t count = 0;
  for (size_t i = 0; i < arguments; i++)
    if (!contains(found, count, formula->variables[i]))
      found[count++] = formula->variables[i];
  for (size_t i = 0; i < formula->operand_count; i++)
    for (size_t j = 0; j < formula->operands[i]->free_count; j++) {
      Variable variable = formula->operands[i]->free[j];
      if (!contains(formula->variables + arguments, bound, variable) &&
          !contains(found, count, variable))
        found[count++] = variable;
    }
  formula->free = found;
  formula->free_count = count;
}

static const Formula *intern(Vocabulary *vocabulary, Formula draft) {
  const Formula *known = g_hash_table_lookup(vocabulary->formulas, &draft);
  if (known)
    return known;
  Formula *formula = arena_copy(&vocabulary->arena, &draft, sizeof draft);
  formula->variables =
      arena_copy(&vocabulary->arena, draft.variables, draft.variable_count * sizeof(Variable));
  for (size_t i = 0; i < draft.variable_count; i++)
    g_hash_table_add(vocabulary->variables, GUINT_TO_POINTER(draft.variables[i]));
  formula->depth = 1;
  for (size_t i = 0; i < draft.operand_count; i++)
    formula->depth = MAX(formula->depth, draft.operands[i]->depth + 1);
  find_free_variables(vocabulary, formula);
  g_hash_table_add(vocabulary->formulas, formula);
  return formula;
}

const Formula *formula_constant(Vocabulary *vocabulary, Kleene value) {
  return intern(vocabulary, (Formula){.kind = FORMULA_CONSTANT, .value = value});
}

const Formula *formula_atom(Vocabulary *vocabulary, size_t predicate, const Variable *arguments) {
  return intern(vocabulary, (Formula){.kind = FORMULA_ATOM,
                                      .predicate = predicate,
                                      .variable_count = vocabulary_at(vocabulary, predicate)->arity,
                                      .variables = arguments});
}

const Formula *formula_unary(Vocabulary *vocabulary, size_t predicate, Variable v) {
  g_assert(vocabulary_at(vocabulary, predicate)->arity == 1);
  return formula_atom(vocabulary, predicate, &v);
}

const Formula *formula_binary(Vocabulary *vocabulary, size_t predicate, Variable v, Variable w) {
  g_assert(vocabulary_at(vocabulary, predicate)->arity == 2);
  return formula_atom(vocabulary, predicate, (Variable[]){v, w});
}

const Formula *formula_equal(Vocabulary *vocabulary, Variable v, Variable w) {
  return intern(
      vocabulary,
      (Formula){.kind = FORMULA_EQUAL, .variable_count = 2, .variables = (Variable[]){v, w}});
}

static const Formula *connective(Vocabulary *vocabulary, FormulaKind kind, const Formula *first,
                                 const Formula *second, const Formula *third) {
  return intern(vocabulary, (Formula){.kind = kind,
                                      .operand_count = 1 + (second != NULL) + (third != NULL),
                                      .operands = {first, second, third}});
}

const Formula *formula_not(Vocabulary *vocabulary, const Formula *operand) {
  return connective(vocabulary, FORMULA_NOT, operand, NULL, NULL);
}

const Formula *formula_and(Vocabulary *vocabulary, const Formula *left, const Formula *right) {
  return connective(vocabulary, FORMULA_AND, left, right, NULL);
}

const Formula *formula_or(Vocabulary *vocabulary, const Formula *left, const Formula *right) {
  return connective(vocabulary, FORMULA_OR, left, right, NULL);
}

const Formula *formula_iff(Vocabulary *vocabulary, const Formula *left, const Formula *right) {
  return connective(vocabulary, FORMULA_IFF, left, right, NULL);
}

const Formula *formula_if(Vocabulary *vocabulary, const Formula *condition, const Formula *then,
                          const Formula *otherwise) {
  return connective(vocabulary, FORMULA_IF, condition, then, otherwise);
}

static const Formula *binder(Vocabulary *vocabulary, FormulaKind kind, const Variable *variables,
                             size_t count, const Formula *body) {
  return intern(vocabulary, (Formula){.kind = kind,
                                      .operand_count = 1,
                                      .operands = {body},
                                      .variable_count = count,
                                      .variables = variables});
}

const Formula *formula_exists(Vocabulary *vocabulary, Variable v, const Formula *body) {
  return binder(vocabulary, FORMULA_EXISTS, &v, 1, body);
}

const Formula *formula_forall(Vocabulary *vocabulary, Variable v, const Formula *body) {
  return binder(vocabulary, FORMULA_FORALL, &v, 1, body);
}

const Formula *formula_tc(Vocabulary *vocabulary, Variable from, Variable to, Variable v,
                          Variable w, const Formula *step) {
  return binder(vocabulary, FORMULA_TC, (Variable[]){from, to, v, w}, 4, step);
}

const Formula *formula_unequal(Vocabulary *vocabulary, Variable v, Variable w) {
  return formula_not(vocabulary, formula_equal(vocabulary, v, w));
}

const Formula *formula_implies(Vocabulary *vocabulary, const Formula *premise,
                               const Formula *conclusion) {
  return formula_or(vocabulary, conclusion, formula_not(vocabulary, premise));
}

const Formula *formula_plus(Vocabulary *vocabulary, size_t predicate, Variable from, Variable to) {
  Variable v = variable_named("_tail");
  Variable w = variable_named("_head");
  return formula_tc(vocabulary, from, to, v, w, formula_binary(vocabulary, predicate, v, w));
}

const Formula *formula_star(Vocabulary *vocabulary, size_t predicate, Variable from, Variable to) {
  return formula_or(vocabulary, formula_equal(vocabulary, from, to),
                    formula_plus(vocabulary, predicate, from, to));
}

const Formula *formula_with_operands(Vocabulary *vocabulary, const Formula *formula,
                                     const Formula *const *operands) {
  Formula draft = *formula;
  for (size_t i = 0; i < formula->operand_count; i++)
    draft.operands[i] = operands[i];
  return intern(vocabulary, draft);
}

bool formula_has_free(const Formula *formula, Variable variable) {
  return contains(formula->free, formula->free_count, variable);
}

typedef struct VariableRenaming {
  Variable *from;
  Variable *to;
  size_t count;
} VariableRenaming;

static Variable renamed(const VariableRenaming *renaming, Variable variable) {
  for (size_t i = 0; i < renaming->count; i++)
    if (renaming->from[i] == variable)
      return renaming->to[i];
  return variable;
}

static void add_pair(VariableRenaming *renaming, Variable from, Variable to) {
  renaming->from[renaming->count] = from;
  renaming->to[renaming->count++] = to;
}

// Renames the body of a binder. Those of the `bound` variables that would capture are replaced.
static const Formula *rename_body(Vocabulary *vocabulary, const Formula *body, Variable *bound,
                                  size_t count, const VariableRenaming *outer) {
  VariableRenaming inner = {g_newa(Variable, outer->count + count),
                            g_newa(Variable, outer->count + count), 0};
  for (size_t i = 0; i < outer->count; i++)
    if (formula_has_free(body, outer->from[i]) && !contains(bound, count, outer->from[i]))
      add_pair(&inner, outer->from[i], outer->to[i]);
  size_t incoming = inner.count;
  for (size_t i = 0; i < count; i++)
    if (contains(inner.to, incoming, bound[i])) {
      add_pair(&inner, bound[i], variable_fresh(vocabulary));
      bound[i] = renamed(&inner, bound[i]);
    }
  return formula_rename(vocabulary, body, inner.from, inner.to, inner.count);
}

static const Formula *rename_node(Vocabulary *vocabulary, const Formula *formula,
                                  const VariableRenaming *renaming) {
  size_t bound = bound_count(formula);
  size_t arguments = formula->variable_count - bound;
  Variable *variables = g_newa(Variable, formula->variable_count + 1);
  for (size_t i = 0; i < formula->variable_count; i++)
    variables[i] = i < arguments ? renamed(renaming, formula->variables[i]) : formula->variables[i];
  Formula draft = *formula;
  draft.variables = variables;
  for (size_t i = 0; i < formula->operand_count; i++)
    draft.operands[i] = bound ? rename_body(vocabulary, formula->operands[i], variables + arguments,
                                            bound, renaming)
                              : formula_rename(vocabulary, formula->operands[i], renaming->from,
                                               renaming->to, renaming->count);
  return intern(vocabulary, draft);
}

const Formula *formula_rename(Vocabulary *vocabulary, const Formula *formula, const Variable *from,
                              const Variable *to, size_t count) {
  VariableRenaming renaming = {g_newa(Variable, count + 1), g_newa(Variable, count + 1), 0};
  for (size_t i = 0; i < count; i++)
    if (from[i] != to[i] && formula_has_free(formula, from[i]))
      add_pair(&renaming, from[i], to[i]);
  if (renaming.count == 0)
    return formula;
  if (formula->depth <= SHALLOW)
    return rename_node(vocabulary, formula, &renaming);

  // The key is no real formula: it has this one as its operand, and the new free variables.
  Variable *images = g_newa(Variable, formula->free_count);
  for (size_t i = 0; i < formula->free_count; i++)
    images[i] = renamed(&renaming, formula->free[i]);
  Formula key = {.operand_count = 1,
                 .operands = {formula},
                 .variable_count = formula->free_count,
                 .variables = images};
  const Formula *result = g_hash_table_lookup(vocabulary->renamings, &key);
  if (!result) {
    result = rename_node(vocabulary, formula, &renaming);
    key.variables = arena_copy(&vocabulary->arena, images, key.variable_count * sizeof(Variable));
    g_hash_table_insert(vocabulary->renamings, arena_copy(&vocabulary->arena, &key, sizeof key),
                        (Formula *)result);
  }
  return result;
}

static bool mentions(const Formula *formula, size_t predicate, GHashTable *seen) {
  if (formula->kind == FORMULA_ATOM)
    return formula->predicate == predicate;
  if (formula->depth > SHALLOW && !g_hash_table_add(seen, (Formula *)formula))
    return false;
  for (size_t i = 0; i < formula->operand_count; i++)
    if (mentions(formula->operands[i], predicate, seen))
      return true;
  return false;
}

bool formula_mentions(const Formula *formula, size_t predicate) {
  g_autoptr(GHashTable) seen = formula->depth > SHALLOW ? g_hash_table_new(NULL, NULL) : NULL;
  return mentions(formula, predicate, seen);
}
