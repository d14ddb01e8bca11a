// Generates the constraints with which coerce sharpens structures (Sagiv, Reps and Wilhelm, section
// 6.4; Lev-Ami and Sagiv, section 4). Each holds in every concrete heap whose predicates have their
// declared properties and agree with their definitions.
//
// Coerce only ever changes the head of a constraint. So one fact is stated several times, once for
// each literal that can be usefully concluded from the others.
#include "tvp/derive/constraints.h"

#include "base/each.h"
#include "logic/closure.h"
#include "logic/normal_form.h"

#include <string.h>

typedef struct Generator {
  Analysis *analysis;
  Vocabulary *vocabulary;
  const Predicate *predicate; // whose constraints are being generated
  const char *property;       // the one they follow from; NULL for the definition
  bool automatic;
  Variable a, b, c;
} Generator;

static void add(const Generator *generator, const Formula *body, const Formula *head) {
  ConstraintOrigin origin = generator->property ? CONSTRAINT_PROPERTY : CONSTRAINT_DEFINITION;
  analysis_add_constraint(generator->analysis,
                          (Constraint){.body = body,
                                       .head = head,
                                       .origin = origin,
                                       .predicate = generator->predicate->index,
                                       .property = generator->property,
                                       .location = generator->predicate->location});
}

// Properties

static const Formula *holds(const Generator *generator, Variable v) {
  return formula_unary(generator->vocabulary, generator->predicate->index, v);
}

static const Formula *edge(const Generator *generator, Variable v, Variable w) {
  return formula_binary(generator->vocabulary, generator->predicate->index, v, w);
}

// `given` and `also` hold together only if a and b are one node.
static void add_identity(const Generator *generator, const Formula *given, const Formula *also) {
  Vocabulary *vocabulary = generator->vocabulary;
  add(generator, formula_and(vocabulary, given, also),
      formula_equal(vocabulary, generator->a, generator->b));
}

// The contrapositive of add_identity: on two nodes, `given` rules out `also`.
static void add_exclusion(const Generator *generator, const Formula *given, const Formula *also) {
  Vocabulary *vocabulary = generator->vocabulary;
  const Formula *distinct = formula_unequal(vocabulary, generator->a, generator->b);
  add(generator, formula_and(vocabulary, given, distinct), formula_not(vocabulary, also));
}

static void add_at_most_one(const Generator *generator, const Formula *given, const Formula *also) {
  add_identity(generator, given, also);
  add_exclusion(generator, given, also);
}

// Whether the predicate has the property, which the next constraints are then credited to.
static bool declares(Generator *generator, Property property, size_t arity, const char *name) {
  generator->property = name;
  return generator->predicate->arity == arity && predicate_has(generator->predicate, property);
}

// Each of these is the textbook definition of its property.
static void add_plain_properties(Generator *generator) {
  Vocabulary *vocabulary = generator->vocabulary;
  Variable a = generator->a, b = generator->b, c = generator->c;
  if (declares(generator, PROPERTY_UNIQUE, 1, "unique"))
    add_at_most_one(generator, holds(generator, a), holds(generator, b));
  if (declares(generator, PROPERTY_FUNCTION, 2, "function"))
    add_at_most_one(generator, edge(generator, c, a), edge(generator, c, b));
  if (declares(generator, PROPERTY_INVFUNCTION, 2, "invfunction"))
    add_at_most_one(generator, edge(generator, a, c), edge(generator, b, c));
  if (declares(generator, PROPERTY_SYMMETRIC, 2, "symmetric"))
    add(generator, edge(generator, a, b), edge(generator, b, a));
  if (declares(generator, PROPERTY_ANTISYMMETRIC, 2, "antisymmetric"))
    add_at_most_one(generator, edge(generator, a, b), edge(generator, b, a));
  if (declares(generator, PROPERTY_REFLEXIVE, 2, "reflexive"))
    add(generator, formula_equal(vocabulary, a, b), edge(generator, a, b));
  if (declares(generator, PROPERTY_ANTIREFLEXIVE, 2, "antireflexive"))
    add(generator, formula_equal(vocabulary, a, b), formula_not(vocabulary, edge(generator, a, b)));
  if (declares(generator, PROPERTY_TRANSITIVE, 2, "transitive"))
    add(generator, formula_and(vocabulary, edge(generator, a, b), edge(generator, b, c)),
        edge(generator, a, c));
}

// Whether the candidate is defined as edges*(v, w) or as edges*(w, v). The direction does not
// matter below, where every constraint comes with its mirror image.
static bool defined_as_reachability(const Predicate *candidate, size_t edges) {
  Closure closure;
  return candidate->arity == 2 && candidate->definition &&
         closure_match(candidate->definition, &closure) && closure.reflexive &&
         closure.from != closure.to && closure_edge_predicate(&closure) == edges;
}

// The predicate that stores the reflexive transitive closure of `edges`, or NO_PREDICATE. By TVLA's
// convention a core predicate declares itself to be that by its name, rtc[edges].
static size_t find_reachability(const Vocabulary *vocabulary, size_t edges) {
  g_autofree char *conventional =
      g_strdup_printf("rtc[%s]", vocabulary_at(vocabulary, edges)->name);
  const Predicate *best = NULL;
  for (size_t i = 0; i < vocabulary_count(vocabulary); i++) {
    const Predicate *candidate = vocabulary_at(vocabulary, i);
    bool defined = defined_as_reachability(candidate, edges);
    bool core = candidate->arity == 2 && !candidate->definition;
    if ((defined || core) && strcmp(candidate->name, conventional) == 0)
      return i;
    if (defined && (!best || strcmp(candidate->name, best->name) < 0))
      best = candidate;
  }
  return best ? best->index : NO_PREDICATE;
}

static const Formula *reaches(Vocabulary *vocabulary, size_t edges, size_t stored, Variable from,
                              Variable to) {
  return stored == NO_PREDICATE ? formula_star(vocabulary, edges, from, to)
                                : formula_binary(vocabulary, stored, from, to);
}

// A loop is a cycle, and so are two paths in opposite directions between two nodes.
static void add_acyclic(const Generator *generator) {
  Vocabulary *vocabulary = generator->vocabulary;
  Variable a = generator->a, b = generator->b;
  size_t edges = generator->predicate->index;
  size_t stored = find_reachability(vocabulary, edges);
  const Formula *there = reaches(vocabulary, edges, stored, a, b);
  const Formula *back = reaches(vocabulary, edges, stored, b, a);
  if (generator->automatic)
    add(generator, edge(generator, a, a), formula_constant(vocabulary, KLEENE_FALSE));
  add_identity(generator, there, back);
  if (stored != NO_PREDICATE)
    add_exclusion(generator, there, back);
}

// No path joins two different nodes that both have the predicate. An edge is such a path.
static void add_unique_per_component(const Generator *generator) {
  Vocabulary *vocabulary = generator->vocabulary;
  Variable a = generator->a, b = generator->b;
  size_t edges = generator->predicate->unique_per_component;
  size_t stored = find_reachability(vocabulary, edges);
  const Formula *path = reaches(vocabulary, edges, stored, a, b);
  const Formula *start = holds(generator, a), *end = holds(generator, b);
  if (generator->automatic)
    add_identity(generator, formula_and(vocabulary, start, formula_binary(vocabulary, edges, a, b)),
                 end);
  add_at_most_one(generator, formula_and(vocabulary, start, path), end);
  add_exclusion(generator, formula_and(vocabulary, end, path), start);
  if (stored != NO_PREDICATE)
    add_exclusion(generator, formula_and(vocabulary, start, end), path);
}

static void add_properties(Generator *generator) {
  if (generator->automatic)
    add_plain_properties(generator);
  if (declares(generator, PROPERTY_ACYCLIC, 2, "acyclic"))
    add_acyclic(generator);
  generator->property = "uniquePerCC";
  if (generator->predicate->unique_per_component != NO_PREDICATE)
    add_unique_per_component(generator);
}

// Definitions

// Whether all quantifiers are of this kind, and their variables can be left free in a constraint.
// They cannot if the matrix has none: the constraint would then also apply when there is no node.
static bool may_drop_quantifiers(const Prenex *prenex, FormulaKind kind) {
  if (prenex->quantifiers->len > 0 && prenex->matrix->free_count == 0)
    return false;
  for (size_t i = 0; i < prenex->quantifiers->len; i++)
    if (g_array_index(prenex->quantifiers, FormulaKind, i) != kind)
      return false;
  return true;
}

// The literals, if the formula is E(...) l1 & ... & ln; otherwise NULL.
static GPtrArray *existential_conjunction(const Prenex *prenex) {
  if (!prenex || !may_drop_quantifiers(prenex, FORMULA_EXISTS))
    return NULL;
  g_autoptr(GPtrArray) literals = chain_operands(prenex->matrix, FORMULA_AND);
  FOR_EACH (const Formula, literal, literals)
    if (literal->kind == FORMULA_OR)
      return NULL;
  return g_steal_pointer(&literals);
}

// `premise` says that the literals are never all true: if all but one are, that one is false.
static void add_contrapositives(const Generator *generator, const Formula *premise,
                                const GPtrArray *literals) {
  enum { MOST_LITERALS = 256 }; // the work is quadratic, and to leave out a constraint is safe
  Vocabulary *vocabulary = generator->vocabulary;
  if (literals->len < 2 || literals->len > MOST_LITERALS)
    return;
  for (size_t i = 0; i < literals->len; i++) {
    const Formula *literal = literals->pdata[i];
    const Formula *atom = literal_atom(literal);
    bool inequality = atom->kind == FORMULA_EQUAL && atom != literal;
    if (atom->kind != FORMULA_ATOM && !inequality)
      continue;
    const Formula *body = premise;
    for (size_t other = 0; other < literals->len; other++)
      if (other != i)
        body = formula_and(vocabulary, body, literals->pdata[other]);
    add(generator, body, atom == literal ? formula_not(vocabulary, atom) : atom);
  }
}

static void add_definition(Generator *generator) {
  Vocabulary *vocabulary = generator->vocabulary;
  const Predicate *predicate = generator->predicate;
  const Formula *stored = formula_atom(vocabulary, predicate->index, predicate->parameters);
  const Formula *negated = formula_not(vocabulary, predicate->definition);
  generator->property = NULL;

  // The predicate and its definition agree.
  add(generator, predicate->definition, stored);
  add(generator, negated, formula_not(vocabulary, stored));

  // What holds of all nodes holds of each.
  g_autoptr(Prenex) prenex = prenex_new(vocabulary, predicate->definition);
  if (prenex && prenex->quantifiers->len > 0 && may_drop_quantifiers(prenex, FORMULA_FORALL) &&
      prenex->matrix->kind == FORMULA_ATOM)
    add(generator, stored, prenex->matrix);

  // Where the predicate is false its definition has no witness; where it is true, no refutation.
  g_autoptr(GPtrArray) witness = existential_conjunction(prenex);
  if (witness) {
    add_contrapositives(generator, formula_not(vocabulary, stored), witness);
    return;
  }
  g_autoptr(Prenex) opposite = prenex_new(vocabulary, negated);
  g_autoptr(GPtrArray) refutation = existential_conjunction(opposite);
  if (refutation)
    add_contrapositives(generator, stored, refutation);
}

void derive_constraints(Analysis *analysis, bool automatic) {
  Generator generator = {.analysis = analysis,
                         .vocabulary = analysis->vocabulary,
                         .automatic = automatic,
                         .a = variable_named("v1"),
                         .b = variable_named("v2"),
                         .c = variable_named("v3")};
  for (size_t i = 0; i < vocabulary_count(analysis->vocabulary); i++) {
    generator.predicate = vocabulary_at(analysis->vocabulary, i);
    add_properties(&generator);
    if (automatic && generator.predicate->definition)
      add_definition(&generator);
  }
}

char *constraint_describe_origin(const Vocabulary *vocabulary, const Constraint *constraint) {
  if (constraint->origin == CONSTRAINT_WRITTEN)
    return g_strdup("a written rule");
  const char *name = vocabulary_at(vocabulary, constraint->predicate)->name;
  if (constraint->origin == CONSTRAINT_DEFINITION)
    return g_strdup_printf("the definition of %s", name);
  return g_strdup_printf("the property `%s` of %s", constraint->property, name);
}
