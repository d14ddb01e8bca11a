// Finds the units, and what the client asks of each.
#include "apps/preserve/unit.h"

#include "base/each.h"
#include "front/paired/front.h"
#include "ir/graph.h"

// How many copies and calls an argument is followed back through.
enum { MAX_HOPS = 4 };

void obstacle_set(Obstacle *obstacle, Location location, const char *format, ...) {
  if (obstacle->reason)
    return;
  va_list arguments;
  va_start(arguments, format);
  *obstacle = (Obstacle){g_strdup_vprintf(format, arguments), location};
  va_end(arguments);
}

static Unit *unit_new(const Record *before, const Record *after) {
  Unit *unit = g_new(Unit, 1);
  *unit =
      (Unit){.classes = {before, after}, .entrances = g_array_new(false, false, sizeof(Entrance))};
  return unit;
}

void unit_free(Unit *unit) {
  if (!unit)
    return;
  g_array_unref(unit->entrances);
  g_free(unit->obstacle.reason);
  g_free(unit);
}

bool unit_passes_own(const Unit *unit, const Entrance *entrance, size_t index) {
  return type_object(signature_type(entrance->method[VERSION_BEFORE], index)) ==
         unit->classes[VERSION_BEFORE];
}

static bool ever_passes_own(const Unit *unit) {
  FOR_EACH_VALUE (const Entrance, entrance, unit->entrances)
    for (size_t i = 0; i <= entrance->method[VERSION_BEFORE]->parameter_count; i++)
      if (unit_passes_own(unit, entrance, i))
        return true;
  return false;
}

ReachableClasses *unit_reachable_classes(const Revision *revision, const Unit *unit,
                                         Version version) {
  ReachableClasses *inside = reachable_classes_new(revision, version);
  const Record *class = unit->classes[version];
  reachable_classes_add_instance(
      inside, (CreatedClass){ever_passes_own(unit) ? unit->classes[VERSION_BEFORE] : class, class});
  FOR_EACH_VALUE (const Entrance, entrance, unit->entrances)
    reachable_classes_add_method(inside, entrance->method[version]);
  reachable_classes_complete(inside, NULL);
  return inside;
}

// ---- The two cuts

static bool is_changed(G_GNUC_UNUSED const Revision *revision, CreatedClass instance) {
  return instance.written != instance.class;
}

// Any answer would be sound for an affected class that is not changed itself.
static bool holds_a_change(const Revision *revision, CreatedClass instance) {
  if (!revision_affects(revision, instance.class))
    return false;
  g_autoptr(ReachableClasses) inside = reachable_classes_new(revision, VERSION_AFTER);
  reachable_classes_add_instance(inside, instance);
  for (guint i = 0; i < instance.class->constructors->len; i++)
    reachable_classes_add_method(inside, instance.class->constructors->pdata[i]);
  for (guint i = 0; i < instance.class->methods->len; i++)
    reachable_classes_add_method(inside, instance.class->methods->pdata[i]);
  reachable_classes_complete(inside, NULL);
  for (guint i = 0; i < inside->instances->len; i++)
    if (is_changed(revision, g_array_index(inside->instances, CreatedClass, i)))
      return true;
  return false;
}

// ---- Null

static bool may_be_null(const ReachableClasses *client, const Function *method, Operand operand,
                        size_t hops);

// The set of reachable classes has every call of the client's methods, those that units make
// included.
static bool may_be_passed_null(const ReachableClasses *client, const Function *callee,
                               size_t parameter, size_t hops) {
  for (guint m = 0; m < client->methods->len; m++) {
    const Function *caller = client->methods->pdata[m];
    for (size_t s = 0; s < caller->statement_count; s++) {
      const Statement *call = &caller->statements[s];
      if (call->kind == STATEMENT_CALL && g_str_equal(call->callee->name, callee->name) &&
          call->callee->parameter_count == callee->parameter_count &&
          may_be_null(client, caller, call->arguments[parameter - 1], hops + 1))
        return true;
    }
  }
  return false;
}

static bool may_be_null(const ReachableClasses *client, const Function *method, Operand operand,
                        size_t hops) {
  if (operand.local == 0 || (operand.type.kind != TYPE_DATA && !type_is_object(operand.type)))
    return false;
  if (operand.local == NO_INDEX || hops == MAX_HOPS)
    return true;
  for (size_t s = 0; s < method->statement_count; s++) {
    const Statement *at = &method->statements[s];
    if (at->target == operand.local && at->kind != STATEMENT_CHOOSE &&
        !(at->kind == STATEMENT_NEW && !at->record->is_node) &&
        (at->kind != STATEMENT_COPY || may_be_null(client, method, at->left, hops + 1)))
      return true;
  }
  return operand.local <= method->parameter_count &&
         may_be_passed_null(client, method, operand.local, hops);
}

// ---- What the client does with a unit

// Returns whether both versions have the method that the call names, and let a client call it.
static bool add_entrance(Unit *unit, const Statement *call) {
  Entrance entrance;
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    entrance.method[version] = class_dispatch_substituted(unit->classes[version], call);
    if (!entrance.method[version] || entrance.method[version]->visibility != VISIBILITY_PUBLIC)
      return false;
  }
  for (guint i = 0; i < unit->entrances->len; i++)
    if (memcmp(&g_array_index(unit->entrances, Entrance, i), &entrance, sizeof entrance) == 0)
      return true;
  g_array_append_val(unit->entrances, entrance);
  return true;
}

// The client's own `this` is never a unit.
static void note_use(Unit *unit, const ReachableClasses *client, const Function *method,
                     const Statement *statement) {
  const CreatedClass instance = {unit->classes[VERSION_BEFORE], unit->classes[VERSION_AFTER]};
  if (statement->left.local == 0 || !type_is_object(statement->left.type))
    return;
  if (statement->field && instance_fits(instance, type_object(statement->left.type)))
    obstacle_set(&unit->obstacle, statement->location, "its field '%s' is used from outside",
                 statement->field->name);
  if (statement->kind != STATEMENT_CALL ||
      !reachable_classes_may_receive(client, instance, method, statement))
    return;
  if (!add_entrance(unit, statement))
    obstacle_set(&unit->obstacle, statement->location,
                 "'%s' is called from outside, and is not public in both versions",
                 statement->callee->name);
  for (size_t i = 0; i < statement->callee->parameter_count; i++)
    unit->takes_null |= may_be_null(client, method, statement->arguments[i], 0);
}

static Unit *unit_as_used(const ReachableClasses *client, guint index) {
  const CreatedClass instance = g_array_index(client->instances, CreatedClass, index);
  Unit *unit = unit_new(instance.written, instance.class);
  for (guint i = 0; i < client->instances->len; i++)
    unit->has_kin |= i != index && instance_fits(g_array_index(client->instances, CreatedClass, i),
                                                 instance.written);
  for (guint m = 0; m < client->methods->len; m++) {
    const Function *method = client->methods->pdata[m];
    for (size_t s = 0; s < method->statement_count; s++)
      note_use(unit, client, method, &method->statements[s]);
  }
  return unit;
}

// ---- What a unit does with the client

// A method that only makes the call, with null wherever the unit passes anything but itself.
static Function *echo_new(const Statement *call) {
  Function *echo = function_new("echo", NULL, call->location);
  echo->statement_count = 1;
  echo->statements = g_new(Statement, 1);
  *echo->statements = statement_copy(call);
  for (size_t i = 0; i < call->callee->parameter_count; i++) {
    const Operand argument = call->arguments[i];
    echo->statements->arguments[i] =
        argument.local == 0 ? argument : operand_constant(argument.type, 0);
  }
  return echo;
}

// Counts each call that leaves the unit among the client's. Returns whether any is new.
static bool add_echoes(ReachableClasses *client, const Unit *unit, GHashTable *echoes) {
  const guint known = client->methods->len;
  g_autoptr(ReachableClasses) inside =
      unit_reachable_classes(client->revision, unit, VERSION_AFTER);
  FOR_EACH (const Function, method, inside->methods)
    for (size_t i = 0; i < method->statement_count; i++) {
      Statement *call = &method->statements[i];
      if (!reachable_classes_call_leaves(inside, call) || g_hash_table_contains(echoes, call))
        continue;
      Function *echo = echo_new(call);
      g_hash_table_insert(echoes, call, echo);
      reachable_classes_add_method(client, echo);
    }
  return client->methods->len > known;
}

GPtrArray *units_find(const Revision *revision, Cut cut) {
  InstanceTest *is_unit = cut == CUT_CHANGED ? is_changed : holds_a_change;
  g_autoptr(GHashTable) echoes =
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)function_free);
  g_autoptr(ReachableClasses) client = reachable_classes_of_program(revision, is_unit);
  GPtrArray *units = g_ptr_array_new_with_free_func((GDestroyNotify)unit_free);
  for (bool grew = true; grew; reachable_classes_complete(client, is_unit)) {
    grew = false;
    g_ptr_array_set_size(units, 0);
    for (guint i = 0; i < client->instances->len; i++)
      if (is_unit(revision, g_array_index(client->instances, CreatedClass, i)))
        g_ptr_array_add(units, unit_as_used(client, i));
    FOR_EACH (const Unit, unit, units)
      grew |= add_echoes(client, unit, echoes);
  }
  return units;
}

// ---- Any client

static bool takes_pointer_or_data(const Function *method) {
  for (size_t i = 1; i <= method->parameter_count; i++)
    if (method->locals[i].type.kind == TYPE_DATA || type_is_object(method->locals[i].type))
      return true;
  return false;
}

bool unit_is_spared_null(const Unit *unit) {
  for (guint i = 0; !unit->takes_null && i < unit->entrances->len; i++)
    if (takes_pointer_or_data(g_array_index(unit->entrances, Entrance, i).method[VERSION_BEFORE]))
      return true;
  return false;
}

static void add_public(Unit *unit, const GPtrArray *methods) {
  for (guint i = 0; i < methods->len; i++) {
    const Function *method = methods->pdata[i];
    const Statement call = {
        .callee = method, .dispatch = !method->is_constructor, .left.local = NO_INDEX};
    if (method->visibility == VISIBILITY_PUBLIC && add_entrance(unit, &call))
      unit->takes_null |= takes_pointer_or_data(method);
  }
}

Unit *unit_widen(const Unit *unit) {
  g_autoptr(Unit) wide = unit_new(unit->classes[VERSION_BEFORE], unit->classes[VERSION_AFTER]);
  wide->has_kin = unit->has_kin;
  wide->takes_null = unit->takes_null;
  g_array_append_vals(wide->entrances, unit->entrances->data, unit->entrances->len);
  add_public(wide, unit->classes[VERSION_BEFORE]->constructors);
  add_public(wide, unit->classes[VERSION_BEFORE]->methods);
  const bool same =
      wide->entrances->len == unit->entrances->len && wide->takes_null == unit->takes_null;
  return same ? NULL : g_steal_pointer(&wide);
}
