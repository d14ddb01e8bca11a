// What the %field and %relation lines say of a pair, and how a new method's state is read as one
// of Super.
#include "base/each.h"
#include "smt/integer/induction.h"

// A path that meets null reads as null, 0 or false.
static const Quantity *follow(Quantities *pool, Depot depot, const Quantity *at, const Path *path) {
  for (size_t i = 0; i < path->length; i++) {
    const Field *field = path->fields[i];
    at = quantity_is(at, 0) ? quantity_constant(pool, field->type.kind, 0)
                            : depot_fields(depot, at)[field->slot];
  }
  return at;
}

// A relation holds where it returns true: not where it faults, and not where it is lost.
static const Quantity *relation_holds(Quantities *pool, Depot depot, const Relation *relation,
                                      const Quantity *const *objects) {
  const Quantity *arguments[] = {quantity_constant(pool, TYPE_REFERENCE, 0), objects[SIDE_SUPER],
                                 objects[SIDE_SUB]};
  g_autoptr(GArray) ways = walk_method(pool, depot, relation->holds, arguments);
  const Quantity *holds = quantity_truth(pool, false);
  FOR_EACH_VALUE (const Way, way, ways)
    if (way->kind == WAY_RETURNS)
      holds = quantity_or(pool, holds, quantity_and(pool, way->condition, way->value));
  return holds;
}

// False if a method has returned an object of a base class, of which the lines say nothing.
static bool build_pair(IntegerInduction *induction, const ObjectGraph *const *outlines,
                       GPtrArray *const *values, Depot depot, const Quantity **objects) {
  bool is_as_claimed = true;
  for (size_t side = 0; side < SIDE_COUNT; side++) {
    objects[side] = outline_build(outlines[side], induction->pool, values[side], depot);
    is_as_claimed &= class_extends(depot_class(depot, objects[side]),
                                   induction->problem->interface->classes[side]);
  }
  return is_as_claimed;
}

GArray *declared_duties(IntegerInduction *induction, const SymbolicPair *pair) {
  Quantities *pool = induction->pool;
  const SubtypeClaim *claim = induction->problem->claim;
  GArray *duties = g_array_new(false, false, sizeof(Duty));
  g_auto(Depot) depot = depot_new();
  const Quantity *objects[SIDE_COUNT];
  if (!build_pair(induction, pair->outline, pair->values, depot, objects))
    return duties;
  FOR_EACH_VALUE (const RootPair, line, claim->declared->roots) {
    Duty duty = {quantity_equal(pool,
                                follow(pool, depot, objects[SIDE_SUPER], &line->path[SIDE_SUPER]),
                                follow(pool, depot, objects[SIDE_SUB], &line->path[SIDE_SUB])),
                 "a %field line may not hold afterwards", line->location};
    g_array_append_val(duties, duty);
  }
  FOR_EACH_VALUE (const Relation, relation, claim->relations) {
    Duty duty = {relation_holds(pool, depot, relation, objects),
                 "a %relation line may not hold afterwards", relation->location};
    g_array_append_val(duties, duty);
  }
  return duties;
}

// Adoption

static const Quantity *declared_partner(IntegerInduction *induction, const ObjectLayout *layout,
                                        const Quantity *variable) {
  g_auto(Depot) depot = depot_new();
  const Quantity *objects[SIDE_COUNT];
  if (!build_pair(induction, layout->outline, layout->variables, depot, objects))
    return NULL;
  FOR_EACH_VALUE (const RootPair, line, induction->problem->claim->declared->roots)
    if (follow(induction->pool, depot, objects[SIDE_SUPER], &line->path[SIDE_SUPER]) == variable)
      return follow(induction->pool, depot, objects[SIDE_SUB], &line->path[SIDE_SUB]);
  return NULL;
}

static bool always_equal(IntegerInduction *induction, const ObjectLayout *layout, const Quantity *a,
                         const Quantity *b) {
  Quantities *pool = induction->pool;
  const Quantity *known = quantity_and(pool, layout->declared, layout->formula);
  return a->type == b->type &&
         decider_is_possible(
             induction->decider,
             quantity_and(pool, known, quantity_apply(pool, OPERATOR_NOT_EQUAL, a, b))) ==
             ANSWER_NO;
}

// A field of Sub that has been equal to it so far; a namesake is preferred.
static const Quantity *equal_partner(IntegerInduction *induction, const ObjectLayout *layout,
                                     const Quantity *variable) {
  const Field *own = layout->outline[SIDE_SUPER]->fields->pdata[variable->value];
  const Quantity *partner = NULL;
  FOR_EACH (const Quantity, other, layout->variables[SIDE_SUB]) {
    const Field *field = layout->outline[SIDE_SUB]->fields->pdata[other->value];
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
      const Field *field = layout->outline[SIDE_SUPER]->fields->pdata[variable->value];
      g_autofree char *reason = g_strdup_printf(
          "the method is new, and no correspondence determines the field '%s'", field->name);
      return induction_fail(induction, culprit, field->location, reason);
    }
    g_ptr_array_add(induction->adoption, (gpointer)partner);
  }
  return true;
}
