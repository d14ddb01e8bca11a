// What the %field and %relation lines say of a pair, and how a new method's state is read as one
// of Super.
#include "base/each.h"
#include "smt/integer/induction.h"

// A path that meets null reads as null, 0 or false.
static const Quantity *follow(Quantities *pool, SymbolicHeap heap, const Quantity *at,
                              const Path *path) {
  for (size_t i = 0; i < path->length; i++) {
    const Field *field = path->fields[i];
    at = quantity_is(at, 0) ? quantity_constant(pool, field->type.kind, 0)
                            : symbolic_heap_fields(heap, at)[field->slot];
  }
  return at;
}

// A relation holds where it returns true: not where it faults, and not where it is abandoned.
static const Quantity *relation_holds(Quantities *pool, SymbolicHeap heap, const Relation *relation,
                                      const Quantity *const *objects) {
  const Quantity *arguments[] = {quantity_constant(pool, TYPE_REFERENCE, 0), objects[SIDE_SUPER],
                                 objects[SIDE_SUB]};
  g_autoptr(GArray) ended_paths = execute_symbolically(pool, heap, relation->holds, arguments);
  const Quantity *holds = quantity_truth(pool, false);
  FOR_EACH_VALUE (const EndedPath, ended, ended_paths)
    if (ended->kind == PATH_RETURNS)
      holds = quantity_or(pool, holds, quantity_and(pool, ended->condition, ended->value));
  return holds;
}

// False if a method has returned an object of a base class, of which the lines say nothing.
static bool build_pair(IntegerInduction *induction, const ObjectGraph *const *graphs,
                       GPtrArray *const *values, SymbolicHeap heap, const Quantity **objects) {
  bool is_as_claimed = true;
  for (size_t side = 0; side < SIDE_COUNT; side++) {
    objects[side] = object_graph_build(graphs[side], induction->pool, values[side], heap);
    is_as_claimed &= class_extends(symbolic_heap_class(heap, objects[side]),
                                   induction->problem->interface->classes[side]);
  }
  return is_as_claimed;
}

GArray *declared_obligations(IntegerInduction *induction, const SymbolicPair *pair) {
  Quantities *pool = induction->pool;
  const SubtypeClaim *claim = induction->problem->claim;
  GArray *obligations = g_array_new(false, false, sizeof(ProofObligation));
  g_auto(SymbolicHeap) heap = symbolic_heap_new();
  const Quantity *objects[SIDE_COUNT];
  if (!build_pair(induction, pair->graph, pair->values, heap, objects))
    return obligations;
  FOR_EACH_VALUE (const RootPair, line, claim->declared->roots) {
    ProofObligation obligation = {
        quantity_equal(pool, follow(pool, heap, objects[SIDE_SUPER], &line->path[SIDE_SUPER]),
                       follow(pool, heap, objects[SIDE_SUB], &line->path[SIDE_SUB])),
        "a %field line may not hold afterwards", line->location};
    g_array_append_val(obligations, obligation);
  }
  FOR_EACH_VALUE (const Relation, relation, claim->relations) {
    ProofObligation obligation = {relation_holds(pool, heap, relation, objects),
                                  "a %relation line may not hold afterwards", relation->location};
    g_array_append_val(obligations, obligation);
  }
  return obligations;
}

// Adoption

static const Quantity *declared_partner(IntegerInduction *induction, const ObjectLayout *layout,
                                        const Quantity *variable) {
  g_auto(SymbolicHeap) heap = symbolic_heap_new();
  const Quantity *objects[SIDE_COUNT];
  if (!build_pair(induction, layout->graph, layout->variables, heap, objects))
    return NULL;
  FOR_EACH_VALUE (const RootPair, line, induction->problem->claim->declared->roots)
    if (follow(induction->pool, heap, objects[SIDE_SUPER], &line->path[SIDE_SUPER]) == variable)
      return follow(induction->pool, heap, objects[SIDE_SUB], &line->path[SIDE_SUB]);
  return NULL;
}

// Where the claim has %field lines, they say what state a new method leaves. That two other fields
// have been equal so far must not add to that.
static bool always_equal(IntegerInduction *induction, const ObjectLayout *layout, const Quantity *a,
                         const Quantity *b) {
  Quantities *pool = induction->pool;
  const SubtypeProblem *problem = induction->problem;
  const Quantity *known =
      problem->new_methods_write && !correspondence_is_empty(problem->claim->declared)
          ? layout->declared
          : quantity_and(pool, layout->declared, layout->formula);
  return a->type == b->type &&
         decider_is_possible(
             induction->decider,
             quantity_and(pool, known, quantity_apply(pool, OPERATOR_NOT_EQUAL, a, b))) ==
             ANSWER_NO;
}

// A field of Sub that has been equal to it so far; a namesake is preferred.
static const Quantity *equal_partner(IntegerInduction *induction, const ObjectLayout *layout,
                                     const Quantity *variable) {
  const Field *own = layout->graph[SIDE_SUPER]->fields->pdata[variable->value];
  const Quantity *partner = NULL;
  FOR_EACH (const Quantity, other, layout->variables[SIDE_SUB]) {
    const Field *field = layout->graph[SIDE_SUB]->fields->pdata[other->value];
    if ((!partner || g_str_equal(field->name, own->name)) &&
        always_equal(induction, layout, variable, other))
      partner = other;
  }
  return partner;
}

static bool mentions(const Quantity *quantity, Side side) {
  if (!quantity)
    return false;
  return (quantity->kind == QUANTITY_VARIABLE && quantity->group == side) ||
         mentions(quantity->parts[0], side) || mentions(quantity->parts[1], side) ||
         mentions(quantity->parts[2], side);
}

// The other side of an equation that is solved for it, and has only fields of Sub.
static const Quantity *computed_partner(IntegerInduction *induction, const ObjectLayout *layout,
                                        const Quantity *variable) {
  FOR_EACH (const StateRegion, region, layout->regions)
    FOR_EACH (const int64_t, row, region->equations) {
      const Quantity *equation = equation_quantity(induction->pool, row, layout->integers);
      const Quantity *value = equation->parts[1];
      if (equation->parts[0] == variable && mentions(value, SIDE_SUB) &&
          !mentions(value, SIDE_SUPER) && always_equal(induction, layout, variable, value))
        return value;
    }
  return NULL;
}

static const Operation *first_new_method(const SubtypeProblem *problem) {
  FOR_EACH (const Operation, operation, problem->interface->methods)
    if (operation_is_new(operation))
      return operation;
  return NULL;
}

bool declared_find_adoption(IntegerInduction *induction) {
  const Operation *culprit = first_new_method(induction->problem);
  if (induction->layouts->len != 1)
    return induction_fail(induction, culprit, (Location){0},
                          "the method is new, and which objects are held varies");
  const ObjectLayout *layout = induction->layouts->pdata[0];
  induction->adoption = induction_keep(induction, g_ptr_array_new());
  FOR_EACH (const Quantity, variable, layout->variables[SIDE_SUPER]) {
    const Quantity *partner = declared_partner(induction, layout, variable);
    partner = partner ? partner : equal_partner(induction, layout, variable);
    partner = partner ? partner : computed_partner(induction, layout, variable);
    if (!partner) {
      const Field *field = layout->graph[SIDE_SUPER]->fields->pdata[variable->value];
      g_autofree char *reason = g_strdup_printf(
          "the method is new, and no correspondence determines the field '%s'", field->name);
      return induction_fail(induction, culprit, field->location, reason);
    }
    g_ptr_array_add(induction->adoption, (gpointer)partner);
  }
  return true;
}
