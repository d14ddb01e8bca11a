// A naive model of the logic. It uses only structure_get and structure_set.
#include "logic/model.h"

static size_t node_of(const Assignment *assignment, Variable variable) {
  while (assignment->variable != variable)
    assignment = assignment->outer;
  return assignment->node;
}

static Kleene active(const Structure *structure, size_t node) {
  return structure_get1(structure, PREDICATE_AC, node);
}

static Kleene evaluate_quantifier(const Formula *formula, const Structure *structure,
                                  const Assignment *assignment) {
  bool exists = formula->kind == FORMULA_EXISTS;
  Kleene witnessed = KLEENE_FALSE;
  for (size_t node = 0; node < structure_node_count(structure) && witnessed != KLEENE_TRUE;
       node++) {
    Assignment inner = {formula->variables[0], node, assignment};
    Kleene body = model_evaluate(formula->operands[0], structure, &inner);
    witnessed =
        kleene_or(witnessed, kleene_and(active(structure, node), exists ? body : kleene_not(body)));
  }
  return exists ? witnessed : kleene_not(witnessed);
}

// Extends the best paths from the start, step by step, until none improves.
static Kleene evaluate_closure(const Formula *formula, const Structure *structure,
                               const Assignment *assignment) {
  size_t count = structure_node_count(structure);
  size_t start = node_of(assignment, formula->variables[0]);
  g_autofree Kleene *reached = g_new0(Kleene, count);
  g_autofree Kleene *extended = g_new0(Kleene, count);
  for (bool improved = true; improved;) {
    improved = false;
    for (size_t tail = 0; tail < count; tail++) {
      Kleene path =
          tail == start ? KLEENE_TRUE : kleene_and(reached[tail], active(structure, tail));
      if (path == extended[tail])
        continue;
      extended[tail] = path;
      improved = true;
      for (size_t head = 0; head < count; head++) {
        Assignment from = {formula->variables[2], tail, assignment};
        Assignment to = {formula->variables[3], head, &from};
        Kleene step = model_evaluate(formula->operands[0], structure, &to);
        reached[head] = kleene_or(reached[head], kleene_and(path, step));
      }
    }
  }
  return reached[node_of(assignment, formula->variables[1])];
}

static Kleene evaluate_connective(const Formula *formula, const Structure *structure,
                                  const Assignment *assignment) {
  Kleene values[3] = {0};
  for (size_t i = 0; i < formula->operand_count; i++)
    values[i] = model_evaluate(formula->operands[i], structure, assignment);
  Kleene a = values[0];
  Kleene b = values[1];
  switch (formula->kind) {
  case FORMULA_NOT:
    return kleene_not(a);
  case FORMULA_AND:
    return kleene_and(a, b);
  case FORMULA_OR:
    return kleene_or(a, b);
  case FORMULA_IFF:
    return kleene_and(kleene_or(kleene_not(a), b), kleene_or(kleene_not(b), a));
  default:
    return a == KLEENE_TRUE ? b : a == KLEENE_FALSE ? values[2] : kleene_join(b, values[2]);
  }
}

Kleene model_evaluate(const Formula *formula, const Structure *structure,
                      const Assignment *assignment) {
  size_t *tuple = g_newa(size_t, formula->variable_count + 1);
  switch (formula->kind) {
  case FORMULA_CONSTANT:
    return formula->value;
  case FORMULA_ATOM:
    for (size_t i = 0; i < formula->variable_count; i++)
      tuple[i] = node_of(assignment, formula->variables[i]);
    return structure_get(structure, formula->predicate, tuple);
  case FORMULA_EQUAL:
    tuple[0] = node_of(assignment, formula->variables[0]);
    if (formula->variables[0] == formula->variables[1])
      return KLEENE_TRUE;
    if (tuple[0] != node_of(assignment, formula->variables[1]))
      return KLEENE_FALSE;
    return kleene_not(structure_get1(structure, PREDICATE_SM, tuple[0]));
  case FORMULA_EXISTS:
  case FORMULA_FORALL:
    return evaluate_quantifier(formula, structure, assignment);
  case FORMULA_TC:
    return evaluate_closure(formula, structure, assignment);
  default:
    return evaluate_connective(formula, structure, assignment);
  }
}

Kleene model_evaluate_on(const Formula *formula, const Structure *structure,
                         const Variable *variables, const size_t *nodes, size_t count) {
  Assignment *chain = g_newa(Assignment, count + 1);
  chain[0] = (Assignment){0};
  for (size_t i = 0; i < count; i++)
    chain[i + 1] = (Assignment){variables[i], nodes[i], &chain[i]};
  return model_evaluate(formula, structure, &chain[count]);
}

void model_declare(Vocabulary *vocabulary, bool wide) {
  static const char *const names[] = {"p", "q", "c", "k", "x", "m", "n", "t"};
  static const size_t arities[] = {0, 0, 1, 1, 1, 2, 2, 3};
  for (size_t i = 0; i < G_N_ELEMENTS(names) - !wide; i++) {
    Predicate *predicate = vocabulary_add(vocabulary, names[i], arities[i], (Location){0});
    predicate->properties |= names[i][0] == 'x' ? PROPERTY_UNIQUE : 0;
  }
}

Variable model_variable(size_t index) {
  static const char *const names[MODEL_VARIABLES] = {"u", "v", "w", "y", "z"};
  return variable_named(names[index]);
}

size_t random_below(GRand *random, size_t limit) {
  return (size_t)g_rand_int_range(random, 0, (gint32)limit);
}

static const Formula *random_atom(GRand *random, Vocabulary *vocabulary, const Variable *variables,
                                  size_t count) {
  size_t choice = random_below(random, 20);
  if (choice == 0)
    return formula_constant(vocabulary, (Kleene)random_below(random, 3));
  Variable arguments[3] = {0};
  for (size_t i = 0; count > 0 && i < G_N_ELEMENTS(arguments); i++)
    arguments[i] = variables[random_below(random, count)];
  if (choice < 4 && count > 0)
    return formula_equal(vocabulary, arguments[0], arguments[1]);
  size_t declared = count ? vocabulary_count(vocabulary) - BUILT_IN_PREDICATES : 2;
  // The larger of two draws favours the predicates with more arguments.
  size_t first = random_below(random, declared);
  size_t second = random_below(random, declared);
  return formula_atom(vocabulary, BUILT_IN_PREDICATES + MAX(first, second), arguments);
}

static const Formula *random_binder(GRand *random, Vocabulary *vocabulary, FormulaShape shape,
                                    const Variable *variables, size_t count) {
  bool closure = shape.binders >= 2 && count > 0 && random_below(random, 5) == 0;
  size_t bound = closure ? 2 : 1;
  Variable *inner = g_newa(Variable, count + 2);
  for (size_t i = 0; i < count; i++)
    inner[i] = variables[i];
  size_t first = random_below(random, 4) ? count : random_below(random, MODEL_VARIABLES);
  inner[count] = model_variable(first % MODEL_VARIABLES);
  inner[count + 1] = model_variable((first + 1) % MODEL_VARIABLES);
  shape.binders -= bound;
  const Formula *body = random_formula(random, vocabulary, shape, inner, count + bound);
  if (!closure)
    return (g_rand_boolean(random) ? formula_exists : formula_forall)(vocabulary, inner[count],
                                                                      body);
  Variable from = variables[random_below(random, count)];
  Variable to = variables[random_below(random, count)];
  return formula_tc(vocabulary, from, to, inner[count], inner[count + 1], body);
}

const Formula *random_formula(GRand *random, Vocabulary *vocabulary, FormulaShape shape,
                              const Variable *variables, size_t count) {
  size_t choice = random_below(random, 16);
  if (shape.depth == 0 || choice == 0)
    return random_atom(random, vocabulary, variables, count);
  if (choice < 6 && shape.binders > 0)
    return random_binder(random, vocabulary, shape, variables, count);
  shape.depth--;
  const Formula *a = random_formula(random, vocabulary, shape, variables, count);
  if (choice == 6 || choice == 7)
    return formula_not(vocabulary, a);
  const Formula *b = random_formula(random, vocabulary, shape, variables, count);
  if (choice == 8)
    return formula_iff(vocabulary, a, b);
  if (choice == 9)
    return formula_if(vocabulary, a, b,
                      random_formula(random, vocabulary, shape, variables, count));
  return (choice % 2 ? formula_and : formula_or)(vocabulary, a, b);
}

Structure *random_structure(GRand *random, const Vocabulary *vocabulary, size_t node_count,
                            StructureKind kind) {
  Structure *structure = structure_new(vocabulary, node_count);
  for (size_t node = 0; node < node_count && kind != CONCRETE; node++) {
    if (random_below(random, 3) == 0)
      structure_set1(structure, PREDICATE_SM, node, KLEENE_HALF);
    if (kind == MAYBE_ACTIVE && random_below(random, 3) == 0)
      structure_set1(structure, PREDICATE_AC, node, KLEENE_HALF);
  }
  for (size_t p = BUILT_IN_PREDICATES; p < vocabulary_count(vocabulary); p++) {
    size_t arity = vocabulary_at(vocabulary, p)->arity;
    if (arity > 0 && node_count == 0)
      continue;
    size_t one_in = 2 + (g_rand_boolean(random) ? random_below(random, node_count + 1) : 0);
    size_t tuple[3] = {0};
    do {
      if (random_below(random, one_in) == 0)
        structure_set(structure, p, tuple,
                      kind != CONCRETE && random_below(random, 3) == 0 ? KLEENE_HALF : KLEENE_TRUE);
    } while (tuple_next(tuple, arity, node_count));
  }
  return structure;
}

Structure *model_image(const Structure *structure, const size_t *map, size_t count) {
  const Vocabulary *vocabulary = structure_vocabulary(structure);
  size_t nodes = structure_node_count(structure);
  Structure *image = structure_new(vocabulary, count);
  // The first pass gives each tuple the value of some preimage, and the second joins them all.
  for (size_t pass = 0; pass < 2; pass++)
    for (size_t p = 0; p < vocabulary_count(vocabulary); p++) {
      size_t arity = vocabulary_at(vocabulary, p)->arity;
      size_t tuple[3] = {0};
      for (bool more = nodes > 0 || arity == 0; more; more = tuple_next(tuple, arity, nodes)) {
        size_t mapped[3] = {0};
        for (size_t i = 0; i < arity; i++)
          mapped[i] = map[tuple[i]];
        Kleene value = structure_get(structure, p, tuple);
        structure_set(image, p, mapped,
                      pass ? kleene_join(value, structure_get(image, p, mapped)) : value);
      }
    }
  for (size_t a = 0; a < nodes; a++)
    for (size_t b = 0; b < a; b++)
      if (map[a] == map[b])
        structure_set1(image, PREDICATE_SM, map[a], KLEENE_HALF);
  return image;
}

Structure *random_renumbering(GRand *random, const Structure *structure) {
  size_t count = structure_node_count(structure);
  g_autofree size_t *map = g_new0(size_t, count + 1);
  for (size_t node = 0; node < count; node++) {
    size_t other = random_below(random, node + 1);
    map[node] = map[other];
    map[other] = node;
  }
  return model_image(structure, map, count);
}

bool model_is_covered(const Fixpoint *fixpoint, size_t label, const Structure *heap) {
  for (size_t i = 0; i < fixpoint_structure_count(fixpoint, label); i++)
    if (numbers_embed(heap, fixpoint_peek(fixpoint, label, i)))
      return true;
  return false;
}
