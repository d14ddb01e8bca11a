// What assumptions, assignments and counting do to the numbers of a structure.
#include "numeric/domain.h"

// The arguments of both operations: one word of its own, the constant, and then each term.
enum { FIRST_TERM_WORD = 2, MOST_WORDS = FIRST_TERM_WORD + 2 * MOST_AFFINE_TERMS };

static const Polyhedron *apply(const Structure *structure, PolyhedronOperation *operation,
                               int64_t own, const Affine *affine) {
  int64_t words[MOST_WORDS];
  size_t count = 0;
  words[count++] = own;
  words[count++] = affine->constant;
  for (size_t i = 0; i < affine->count; i++) {
    words[count++] = affine->terms[i].coefficient;
    words[count++] = affine->terms[i].dimension;
  }
  return domain_apply(structure->layout->domain, operation, stored_numbers(structure), words,
                      count);
}

static Affine affine_from_words(const int64_t *words, size_t count) {
  Affine affine = {.constant = words[1]};
  for (size_t i = FIRST_TERM_WORD; i < count; i += 2)
    affine.terms[affine.count++] = (AffineTerm){words[i], words[i + 1]};
  return affine;
}

static Polyhedron *assume(const Polyhedron *operand, const int64_t *words, size_t count) {
  LinearConstraint constraint = {affine_from_words(words, count), words[0]};
  if (polyhedron_entails(operand, &constraint))
    return NULL;
  g_autoptr(GArray) system = polyhedron_constraints(operand);
  linear_system_add(system, constraint);
  return polyhedron_new(system, NULL, 0);
}

void numbers_assume(Structure *structure, const LinearConstraint *constraint) {
  if (!constraint->expression.unknown)
    structure->numbers = apply(structure, assume, constraint->is_equality, &constraint->expression);
}

// Refuting the opposite has the help of rounding.
bool numbers_entail(const Structure *structure, const LinearConstraint *constraint) {
  for (int sign = -1; sign <= (constraint->is_equality ? 1 : -1); sign += 2) {
    Affine opposite = affine_add(affine_constant(-1), sign, constraint->expression);
    if (opposite.unknown || !polyhedron_is_empty(apply(structure, assume, false, &opposite)))
      return false;
  }
  return true;
}

// A temporary takes the value, and then the place of the variable.
static Polyhedron *assign(const Polyhedron *operand, const int64_t *words, size_t count) {
  g_autoptr(GArray) system = polyhedron_constraints(operand);
  linear_system_add(system,
                    linear_equal(affine_of(FIRST_TEMPORARY), affine_from_words(words, count)));
  DimensionChange changes[] = {{words[0], NO_DIMENSION}, {FIRST_TEMPORARY, words[0]}};
  return polyhedron_new(system, changes, G_N_ELEMENTS(changes));
}

static Polyhedron *forget(const Polyhedron *operand, const int64_t *words, size_t count) {
  (void)count;
  g_autoptr(GArray) system = polyhedron_constraints(operand);
  return polyhedron_new(system, &(DimensionChange){words[0], NO_DIMENSION}, 1);
}

void numbers_assign(Structure *structure, Dimension variable, const Affine *value) {
  if (!value->unknown)
    structure->numbers = apply(structure, assign, variable, value);
  else if (polyhedron_constrains(stored_numbers(structure), variable))
    structure->numbers = apply(structure, forget, variable, value);
}

// Of a node with the value 1/2, any number of cells may be in the set.
void numbers_count(Structure *structure, Dimension variable, const Kleene *members) {
  Affine least = {0};
  Affine most = {0};
  for (size_t node = 0; node < structure->node_count; node++) {
    if (members[node] == KLEENE_TRUE)
      least = affine_add(least, 1, numbers_size(structure, node));
    if (members[node] != KLEENE_FALSE)
      most = affine_add(most, 1, numbers_size(structure, node));
  }
  numbers_assign(structure, variable, &(Affine){.unknown = true});
  LinearConstraint bounds[] = {linear_at_least(affine_of(variable), least),
                               linear_at_least(most, affine_of(variable))};
  numbers_assume(structure, &bounds[0]);
  numbers_assume(structure, &bounds[1]);
}
