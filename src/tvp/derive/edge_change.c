// Recognises changes to a single edge, by finding the variables that a formula *pins*: those that
// have at most one value where it is true, thanks to `unique`, `function` and `invfunction`.
#include "tvp/derive/delta.h"

// Beyond either limit variables go unpinned, which costs precision only.
enum { MOST_PINS = 16, MOST_STEPS = 100000 };

// `place` spells out how the value is found, such as "3>9" for the image of unique predicate 3
// under function 9; equal places are the same pointer. In x(v) | y(v), each operand pins v, but to
// a place of its own. Then the place is NULL: v has few values, but perhaps more than one.
typedef struct Pin {
  Variable variable;
  const char *place;
} Pin;

typedef struct Pins {
  Pin items[MOST_PINS];
  size_t count;
} Pins;

typedef struct Pinner {
  Simplifier *simplifier;
  GStringChunk *places;
  size_t steps;
} Pinner;

static Pin *find(Pins *pins, Variable variable) {
  for (size_t i = 0; i < pins->count; i++)
    if (pins->items[i].variable == variable)
      return &pins->items[i];
  return NULL;
}

static void add(Pins *pins, Variable variable, const char *place) {
  Pin *known = find(pins, variable);
  if (known && !known->place)
    known->place = place;
  else if (!known && pins->count < MOST_PINS)
    pins->items[pins->count++] = (Pin){variable, place};
}

static void drop(Pins *pins, Variable variable) {
  Pin *known = find(pins, variable);
  if (known)
    *known = pins->items[--pins->count];
}

// Grows with every `add` that changes something.
static size_t strength(const Pins *pins) {
  size_t total = pins->count;
  for (size_t i = 0; i < pins->count; i++)
    total += pins->items[i].place != NULL;
  return total;
}

static const char *place_after(const Pinner *pinner, const char *start, char direction,
                               size_t predicate) {
  if (!start)
    return NULL;
  g_autofree char *place = g_strdup_printf("%s%c%zu", start, direction, predicate);
  return g_string_chunk_insert_const(pinner->places, place);
}

static void pin_atom(const Pinner *pinner, const Formula *atom, Pins *pins) {
  const Predicate *predicate = vocabulary_at(pinner->simplifier->vocabulary, atom->predicate);
  if (predicate->arity == 1 && predicate_has(predicate, PROPERTY_UNIQUE))
    add(pins, atom->variables[0], place_after(pinner, "", '=', predicate->index));
  if (predicate->arity != 2)
    return;
  const Pin *source = find(pins, atom->variables[0]), *target = find(pins, atom->variables[1]);
  if (source && predicate_has(predicate, PROPERTY_FUNCTION))
    add(pins, atom->variables[1], place_after(pinner, source->place, '>', predicate->index));
  else if (target && predicate_has(predicate, PROPERTY_INVFUNCTION))
    add(pins, atom->variables[0], place_after(pinner, target->place, '<', predicate->index));
}

static void pin_equality(const Formula *equality, Pins *pins) {
  for (size_t side = 0; side < 2; side++) {
    const Pin *known = find(pins, equality->variables[side]);
    if (known)
      add(pins, equality->variables[1 - side], known->place);
  }
}

static void pin(Pinner *pinner, const Formula *formula, Pins *pins);

static void pin_conjunction(Pinner *pinner, const Formula *formula, Pins *pins) {
  size_t before;
  do {
    before = strength(pins);
    pin(pinner, formula->operands[0], pins);
    pin(pinner, formula->operands[1], pins);
  } while (strength(pins) > before);
}

static void pin_disjunction(Pinner *pinner, const Formula *formula, Pins *pins) {
  g_autofree Pins *sides = g_new(Pins, 2);
  for (size_t side = 0; side < 2; side++) {
    sides[side] = *pins;
    pin(pinner, formula->operands[side], &sides[side]);
  }
  for (size_t i = 0; i < sides[0].count; i++) {
    Pin left = sides[0].items[i];
    const Pin *right = find(&sides[1], left.variable);
    if (right)
      add(pins, left.variable, left.place == right->place ? left.place : NULL);
  }
}

static void pin_existential(Pinner *pinner, const Formula *formula, Pins *pins) {
  Variable bound = formula->variables[0];
  g_autofree Pins *inner = g_new(Pins, 1);
  *inner = *pins;
  drop(inner, bound);
  pin(pinner, formula->operands[0], inner);
  drop(inner, bound);
  for (size_t i = 0; i < inner->count; i++)
    add(pins, inner->items[i].variable, inner->items[i].place);
}

// Adds what the formula pins, given that `pins` are pinned.
static void pin(Pinner *pinner, const Formula *formula, Pins *pins) {
  if (++pinner->steps > MOST_STEPS)
    return;
  switch (formula->kind) {
  case FORMULA_ATOM:
    pin_atom(pinner, formula, pins);
    break;
  case FORMULA_EQUAL:
    pin_equality(formula, pins);
    break;
  case FORMULA_AND:
    pin_conjunction(pinner, formula, pins);
    break;
  case FORMULA_OR:
    pin_disjunction(pinner, formula, pins);
    break;
  case FORMULA_EXISTS:
    pin_existential(pinner, formula, pins);
    break;
  case FORMULA_IFF:
  case FORMULA_IF:
    pin(pinner, simple_expand(pinner->simplifier, formula), pins);
    break;
  default:
    break;
  }
}

// Whether the edges on which `changed` holds have one end in common, and few other ends.
static bool is_local(Effect *effect, const Formula *edge, const Formula *changed) {
  Variable from = edge->variables[0], to = edge->variables[1];
  if (!formula_has_free(changed, from) || !formula_has_free(changed, to))
    return false;
  Pinner pinner = {.simplifier = effect->simplifier, .places = g_string_chunk_new(64)};
  Pins pins = {.count = 0};
  pin(&pinner, simple_rebuild(effect->simplifier, changed), &pins);
  const Pin *source = find(&pins, from), *target = find(&pins, to);
  bool local = source && target && (source->place || target->place);
  g_string_chunk_free(pinner.places);
  if (!local)
    effect->several_edges = edge->predicate;
  return local;
}

EdgeChange edge_change(Effect *effect, const Formula *edge) {
  // Until the updates have run, a unique predicate holds of a node and of its clone.
  if (effect->action->clone_formula)
    return EDGES_CHANGED_OTHERWISE;
  const Formula *zero = effect->simplifier->zero;
  Delta delta = effect_delta(effect, edge);
  if (is_local(effect, edge, delta.gain) && delta.loss == zero)
    return EDGE_ADDED;
  if (is_local(effect, edge, delta.loss) && delta.gain == zero)
    return EDGE_REMOVED;
  return EDGES_CHANGED_OTHERWISE;
}
