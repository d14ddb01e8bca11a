// Finds the units, and what the client asks of each.
#include "preserve/unit.h"

#include "base/each.h"
#include "program/front.h"
#include "program/graph.h"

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

static Unit *unit_new(const Class *before, const Class *after) {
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
  return signature_type(entrance->method[VERSION_BEFORE], index).object ==
         unit->classes[VERSION_BEFORE];
}

static bool ever_passes_own(const Unit *unit) {
  FOR_EACH_VALUE (const Entrance, entrance, unit->entrances)
    for (size_t i = 0; i <= entrance->method[VERSION_BEFORE]->parameter_count; i++)
      if (unit_passes_own(unit, entrance, i))
        return true;
  return false;
}

Census *unit_census(const Revision *revision, const Unit *unit, Version version) {
  Census *inside = census_new(revision, version);
  const Class *class = unit->classes[version];
  census_add_instance(
      inside, (Instance){ever_passes_own(unit) ? unit->classes[VERSION_BEFORE] : class, class});
  FOR_EACH_VALUE (const Entrance, entrance, unit->entrances)
    census_add_method(inside, entrance->method[version]);
  census_complete(inside, NULL);
  return inside;
}

// ---- The two cuts

static bool is_changed(G_GNUC_UNUSED const Revision *revision, Instance instance) {
  return instance.written != instance.class;
}

// Any answer would be sound for an affected class that is not changed itself.
static bool holds_a_change(const Revision *revision, Instance instance) {
  if (!revision_affects(revision, instance.class))
    return false;
  g_autoptr(Census) inside = census_new(revision, VERSION_AFTER);
  census_add_instance(inside, instance);
  for (guint i = 0; i < instance.class->constructors->len; i++)
    census_add_method(inside, instance.class->constructors->pdata[i]);
  for (guint i = 0; i < instance.class->methods->len; i++)
    census_add_method(inside, instance.class->methods->pdata[i]);
  census_complete(inside, NULL);
  for (guint i = 0; i < inside->instances->len; i++)
    if (is_changed(revision, g_array_index(inside->instances, Instance, i)))
      return true;
  return false;
}

// ---- Null

static bool may_be_null(const Census *client, const Method *method, Operand operand, size_t hops);

// The census has every call of the client's methods, those that units make included.
static bool may_be_passed_null(const Census *client, const Method *callee, size_t parameter,
                               size_t hops) {
  for (guint m = 0; m < client->methods->len; m++) {
    const Method *caller = client->methods->pdata[m];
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

static bool may_be_null(const Census *client, const Method *method, Operand operand, size_t hops) {
  if (operand.local == 0 || (operand.type.kind != TYPE_DATA && operand.type.kind != TYPE_OBJECT))
    return false;
  if (operand.local == NO_INDEX || hops == MAX_HOPS)
    return true;
  for (size_t s = 0; s < method->statement_count; s++) {
    const Statement *at = &method->statements[s];
    if (at->target == operand.local && at->kind != STATEMENT_CHOOSE &&
        at->kind != STATEMENT_NEW_OBJECT &&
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
static void note_use(Unit *unit, const Census *client, const Method *method,
                     const Statement *statement) {
  const Instance instance = {unit->classes[VERSION_BEFORE], unit->classes[VERSION_AFTER]};
  if (statement->left.local == 0 || statement->left.type.kind != TYPE_OBJECT)
    return;
  if (statement->field && instance_fits(instance, statement->left.type.object))
    obstacle_set(&unit->obstacle, statement->location, "its field '%s' is used from outside",
                 statement->field->name);
  if (statement->kind != STATEMENT_CALL || !census_may_receive(client, instance, method, statement))
    return;
  if (!add_entrance(unit, statement))
    obstacle_set(&unit->obstacle, statement->location,
                 "'%s' is called from outside, and is not public in both versions",
                 statement->callee->name);
  for (size_t i = 0; i < statement->callee->parameter_count; i++)
    unit->takes_null |= may_be_null(client, method, statement->arguments[i], 0);
}

static Unit *unit_as_used(const Census *client, guint index) {
  const Instance instance = g_array_index(client->instances, Instance, index);
  Unit *unit = unit_new(instance.written, instance.class);
  for (guint i = 0; i < client->instances->len; i++)
    unit->has_kin |= i != index &&
                     instance_fits(g_array_index(client->instances, Instance, i), instance.written);
  for (guint m = 0; m < client->methods->len; m++) {
    const Method *method = client->methods->pdata[m];
    for (size_t s = 0; s < method->statement_count; s++)
      note_use(unit, client, method, &method->statements[s]);
  }
  return unit;
}

// ---- What a unit does with the client

// A method that only makes the call, with null wherever the unit passes anything but itself.
static Method *echo_new(const Statement *call) {
  Method *echo = method_new("echo", NULL, call->location);
  echo->statement_count = 1;
  echo->statements = g_new(Statement, 1);
  *echo->statements = *call;
  echo->statements->arguments = g_new(Operand, call->callee->parameter_count);
  for (size_t i = 0; i < call->callee->parameter_count; i++) {
    const Operand argument = call->arguments[i];
    echo->statements->arguments[i] =
        argument.local == 0 ? argument : operand_constant(argument.type, 0);
  }
  return echo;
}

// Counts each call that leaves the unit among the client's. Returns whether any is new.
static bool add_echoes(Census *client, const Unit *unit, GHashTable *echoes) {
  const guint known = client->methods->len;
  g_autoptr(Census) inside = unit_census(client->revision, unit, VERSION_AFTER);
  FOR_EACH (const Method, method, inside->methods)
    for (size_t i = 0; i < method->statement_count; i++) {
      Statement *call = &method->statements[i];
      if (!census_call_leaves(inside, call) || g_hash_table_contains(echoes, call))
        continue;
      Method *echo = echo_new(call);
      g_hash_table_insert(echoes, call, echo);
      census_add_method(client, echo);
    }
  return client->methods->len > known;
}

GPtrArray *units_find(const Revision *revision, Cut cut) {
  InstanceTest *is_unit = cut == CUT_CHANGED ? is_changed : holds_a_change;
  g_autoptr(GHashTable) echoes =
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)method_free);
  g_autoptr(Census) client = census_of_program(revision, is_unit);
  GPtrArray *units = g_ptr_array_new_with_free_func((GDestroyNotify)unit_free);
  for (bool grew = true; grew; census_complete(client, is_unit)) {
    grew = false;
    g_ptr_array_set_size(units, 0);
    for (guint i = 0; i < client->instances->len; i++)
      if (is_unit(revision, g_array_index(client->instances, Instance, i)))
        g_ptr_array_add(units, unit_as_used(client, i));
    FOR_EACH (const Unit, unit, units)
      grew |= add_echoes(client, unit, echoes);
  }
  return units;
}

// ---- Any client

static bool takes_pointer_or_data(const Method *method) {
  for (size_t i = 1; i <= method->parameter_count; i++)
    if (method->locals[i].type.kind == TYPE_DATA || method->locals[i].type.kind == TYPE_OBJECT)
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
    const Method *method = methods->pdata[i];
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
