// Turns a pair of objects into a two-valued structure, on which a formula has a definite value.
//
// The individuals are the nodes of the sides that the formula speaks of; partners are one.
#include "run/invariants.h"

#include "logic/evaluate.h"

struct Invariants {
  const SubtypeClaim *claim;
  GPtrArray *queries; // Query, one per invariant
};

Invariants *invariants_new(const SubtypeClaim *claim) {
  Invariants *invariants = g_new(Invariants, 1);
  invariants->claim = claim;
  invariants->queries = g_ptr_array_new_with_free_func((GDestroyNotify)query_free);
  for (size_t i = 0; i < claim->invariants->len; i++) {
    const Formula *formula = g_array_index(claim->invariants, ClaimFormula, i).formula;
    g_ptr_array_add(invariants->queries, query_new(claim->vocabulary, formula, NULL, 0));
  }
  return invariants;
}

void invariants_free(Invariants *invariants) {
  if (!invariants)
    return;
  g_ptr_array_unref(invariants->queries);
  g_free(invariants);
}

typedef struct Universe {
  const Heap *heap;
  GArray *cells[SIDE_COUNT]; // Value: the object, then what it reaches
  size_t *individual;        // by reference: its number plus 1, or 0
  size_t size;
} Universe;

static void add_side(Universe *universe, Side side, Value object, const Pairing *pairing) {
  GArray *cells = universe->cells[side];
  if (cells->len > 0)
    return;
  heap_reach(universe->heap, object, cells);
  for (size_t i = 0; i < cells->len; i++) {
    Value cell = g_array_index(cells, Value, i);
    size_t partner = pairing ? universe->individual[pairing_partner(pairing, cell)] : 0;
    if (heap_cell(universe->heap, cell)->record->is_node)
      universe->individual[cell] = partner ? partner : ++universe->size;
  }
}

static void set_field(const Universe *universe, const Atom *atom, Value holder,
                      Structure *structure) {
  Value value = heap_get(universe->heap, holder, atom->field);
  size_t tuple[2] = {0};
  size_t arity = 0;
  if (value == 0 || type_is_object(atom->field->type))
    return;
  if (field_node(atom->field))
    tuple[arity++] = universe->individual[holder] - 1;
  if (type_is_node(atom->field->type))
    tuple[arity] = universe->individual[value] - 1;
  structure_set(structure, atom->predicate, tuple, KLEENE_TRUE);
}

static bool has_value(const Universe *universe, const Atom *atom, Value holder) {
  const Cell *cell = heap_cell(universe->heap, holder);
  return cell_has_field(cell, atom->field) && !cell->freed;
}

static void set_comparisons(const Universe *universe, const Atom *atom, Value holder,
                            Structure *structure) {
  const GArray *cells = universe->cells[atom->side];
  Value a = heap_get(universe->heap, holder, atom->field);
  for (size_t i = 0; i < cells->len; i++) {
    Value other = g_array_index(cells, Value, i);
    if (!has_value(universe, atom, other))
      continue;
    Value b = heap_get(universe->heap, other, atom->field);
    bool are_ordered = atom->field->type.kind != TYPE_DATA || (a != 0 && b != 0);
    if (atom->kind == ATOM_EQUAL ? a == b : are_ordered && a <= b)
      structure_set2(structure, atom->predicate, universe->individual[holder] - 1,
                     universe->individual[other] - 1, KLEENE_TRUE);
  }
}

static void set_atom(const Universe *universe, const Atom *atom, Structure *structure) {
  const GArray *cells = universe->cells[atom->side];
  for (size_t i = 0; i < cells->len; i++) {
    Value holder = g_array_index(cells, Value, i);
    if (!has_value(universe, atom, holder))
      continue;
    if (atom->kind == ATOM_FIELD)
      set_field(universe, atom, holder, structure);
    else
      set_comparisons(universe, atom, holder, structure);
  }
}

static Structure *encode(const SubtypeClaim *claim, const Formula *formula, const Heap *heap,
                         Couple objects, const Pairing *pairing) {
  g_autofree size_t *individual = g_new0(size_t, heap->length);
  g_autoptr(GArray) super_cells = g_array_new(FALSE, FALSE, sizeof(Value));
  g_autoptr(GArray) sub_cells = g_array_new(FALSE, FALSE, sizeof(Value));
  g_autoptr(GPtrArray) atoms = g_ptr_array_new();
  Universe universe = {heap, {super_cells, sub_cells}, individual, 0};
  for (size_t i = 0; i < claim->atoms->len; i++) {
    Atom *atom = &g_array_index(claim->atoms, Atom, i);
    if (formula_mentions(formula, atom->predicate)) {
      g_ptr_array_add(atoms, atom);
      add_side(&universe, atom->side, objects.side[atom->side], pairing);
    }
  }
  for (size_t side = 0; atoms->len == 0 && side < SIDE_COUNT; side++)
    add_side(&universe, side, objects.side[side], pairing);
  Structure *structure = structure_new(claim->vocabulary, universe.size);
  for (size_t i = 0; i < atoms->len; i++)
    set_atom(&universe, atoms->pdata[i], structure);
  return structure;
}

static bool speaks_only_of_sub(const SubtypeClaim *claim, const Formula *formula) {
  bool speaks = false;
  for (size_t i = 0; i < claim->atoms->len; i++) {
    const Atom *atom = &g_array_index(claim->atoms, Atom, i);
    if (!formula_mentions(formula, atom->predicate))
      continue;
    if (atom->side == SIDE_SUPER)
      return false;
    speaks = true;
  }
  return speaks;
}

const ClaimFormula *invariants_first_broken(Invariants *invariants, const Heap *heap,
                                            Couple objects, const Pairing *pairing,
                                            uint64_t *work) {
  const SubtypeClaim *claim = invariants->claim;
  for (size_t i = 0; i < claim->invariants->len; i++) {
    const ClaimFormula *invariant = &g_array_index(claim->invariants, ClaimFormula, i);
    if (!pairing && !speaks_only_of_sub(claim, invariant->formula))
      continue;
    g_autoptr(Structure) structure = encode(claim, invariant->formula, heap, objects, pairing);
    size_t size = structure_node_count(structure);
    *work += 300 + 4 * size * size;
    if (query_value(invariants->queries->pdata[i], structure, NULL) == KLEENE_FALSE)
      return invariant;
  }
  return NULL;
}
