// The doors of a unit: its entrances, the answers to its calls, and the windows.
#include "preserve/facade.h"

#include "base/each.h"
#include "preserve/inliner.h"
#include "preserve/splice.h"
#include "preserve/suspension.h"

static const Type NOTHING = {.kind = TYPE_VOID};
static const Type TRUTH = {.kind = TYPE_BOOL};

typedef struct Facade {
  Copier *const *copiers;
  const Unit *unit;
  Outlets *outlets;
  // Suspension by entrance, in both versions if it calls out in either; else NULL.
  GPtrArray *suspensions[VERSION_COUNT];
  const Field *is_blank[VERSION_COUNT]; // if a constructor calls out
  bool null_data;
} Facade;

static const Entrance *entrance_at(const Facade *facade, guint index) {
  return &g_array_index(facade->unit->entrances, Entrance, index);
}

static const Method *inner_method(const Facade *facade, guint index, Version version) {
  return copier_method(facade->copiers[version], entrance_at(facade, index)->method[version]);
}

// Code that never compares data moves it along the same paths whatever it is. If the versions agree
// when all arguments differ, they hand on the same arguments, and so agree on null too.
static bool compares_data(const Program *program) {
  FOR_EACH (const Method, method, program->methods)
    for (size_t i = 0; i < method->statement_count; i++)
      if (method->statements[i].kind == STATEMENT_BRANCH &&
          method->statements[i].left.type.kind == TYPE_DATA)
        return true;
  return false;
}

static void suspend_entrance(Facade *facade, guint index, Inliner *const *inliners) {
  Method *flats[VERSION_COUNT];
  for (size_t version = 0; version < VERSION_COUNT; version++)
    flats[version] = inliner_run(inliners[version], inner_method(facade, index, version));
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    Copier *copier = facade->copiers[version];
    const Method *inner = inner_method(facade, index, version);
    facade->suspensions[version]->pdata[index] = suspension_new(copier, facade->outlets, flats);
    if (inner->is_constructor && !facade->is_blank[version])
      facade->is_blank[version] = copier_add_field(
          copier, outlets_new_name(facade->outlets, "is_blank"), TRUTH, inner->location);
  }
}

static void suspend_entrances(Facade *facade) {
  g_autoptr(Inliner) before = inliner_new(facade->copiers[VERSION_BEFORE]);
  g_autoptr(Inliner) after = inliner_new(facade->copiers[VERSION_AFTER]);
  for (guint i = 0; i < facade->unit->entrances->len; i++) {
    for (size_t version = 0; version < VERSION_COUNT; version++)
      g_ptr_array_add(facade->suspensions[version], NULL);
    if (inliner_calls_out(before, inner_method(facade, i, VERSION_BEFORE)) ||
        inliner_calls_out(after, inner_method(facade, i, VERSION_AFTER)))
      suspend_entrance(facade, i, (Inliner *[]){before, after});
  }
}

// ---- Entrances

static void require_flag(const Door *door, const Field *flag, bool wanted) {
  const Location location = door->method->location;
  const Mark unset = graph_mark(door->graph);
  const Mark on = graph_mark(door->graph);
  add_jump_unless(door->graph, door_load(door, flag, NO_INDEX, location), wanted ? unset : on,
                  location);
  if (wanted)
    graph_jump(door->graph, on, location);
  graph_place(door->graph, unset);
  graph_add(door->graph, STATEMENT_FAIL_REQUIRE, location);
  graph_place(door->graph, on);
}

// While the unit waits, the client makes only the calls that the program can make from there. One
// set of fields holds one waiting call, so none of those may call out again.
static void guard_entrance(const Facade *facade, guint index, const Door *door) {
  const Version version = door->copier->inside->version;
  const Method *entered = entrance_at(facade, index)->method[VERSION_AFTER];
  FOR_EACH (const Suspension, waiting, facade->suspensions[version])
    FOR_EACH_VALUE (const Site, site, waiting->sites) {
      if (!g_hash_table_contains(site->outlet->reach->known, entered) || entered->is_constructor)
        require_flag(door, site->flag, false);
      else if (facade->suspensions[version]->pdata[index])
        obstacle_set(door->copier->obstacle, site->flag->location,
                     "this call of '%s' may come back to '%s', which calls out too",
                     site->outlet->name, entered->name);
    }
}

// If some constructor calls out, the object starts blank, and each constructor is a method.
static void add_entrance(const Facade *facade, guint index, Version version, const char *name) {
  const Method *inner = inner_method(facade, index, version);
  const Field *is_blank = facade->is_blank[version];
  const Door door = door_begin(facade->copiers[version], name, inner->result, inner->location);
  door.method->is_constructor = inner->is_constructor && !is_blank;
  for (size_t i = 1; i <= inner->parameter_count; i++)
    door_add_parameter(&door, inner->locals[i].name, inner->locals[i].type);
  if (facade->unit->takes_null)
    door_allow_null(&door, facade->null_data);
  if (is_blank)
    require_flag(&door, is_blank, inner->is_constructor);
  if (is_blank && inner->is_constructor)
    door_store(&door, is_blank, operand_constant(TRUTH, false), inner->location);
  if (!inner->is_constructor)
    guard_entrance(facade, index, &door);
  if (facade->suspensions[version]->pdata[index])
    suspension_start(facade->suspensions[version]->pdata[index], &door);
  else
    door_forward(&door, inner);
  door_finish(&door);
}

static void add_blank_constructor(Copier *copier, const Field *is_blank) {
  const Door door = door_begin(copier, copier->unit->name, NOTHING, copier->unit->location);
  door.method->is_constructor = true;
  door_store(&door, is_blank, operand_constant(TRUTH, true), copier->unit->location);
  graph_add(door.graph, STATEMENT_RETURN, copier->unit->location);
  door_finish(&door);
}

// ---- Answers and windows

static bool uses_outlet(const Facade *facade, guint index, const Outlet *outlet) {
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    const Suspension *suspension = facade->suspensions[version]->pdata[index];
    for (guint i = 0; suspension && i < suspension->sites->len; i++)
      if (g_array_index(suspension->sites, Site, i).outlet == outlet)
        return true;
  }
  return false;
}

static void add_answer(const Facade *facade, guint index, const Outlet *outlet, int64_t exception) {
  const char *thrown = facade->outlets->program->exceptions->pdata[exception];
  const char *name = outlets_new_name(facade->outlets, "%s_%s%s", outlet->name,
                                      thrown ? "throws_" : "returns", thrown ? thrown : "");
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    const Suspension *suspension = facade->suspensions[version]->pdata[index];
    const Method *flat = suspension->flat;
    const Door door = door_begin(facade->copiers[version], name, flat->result, flat->location);
    if (!thrown && outlet->result.kind != TYPE_VOID)
      door_add_parameter(&door, "result", outlet->result);
    if (outlet->callee)
      door_allow_null(&door, facade->null_data);
    suspension_resume(suspension, &door, outlet, exception);
    door_finish(&door);
  }
}

static void add_window(Copier *copier, Window *window) {
  const Location location = copier->unit->location;
  const Field *field = window->field[copier->inside->version] =
      copier_add_field(copier, window->name, (Type){.kind = window->kind}, location);
  const Door door = door_begin(copier, window->name, field->type, location);
  const Operand value = door_load(&door, field, NO_INDEX, location);
  graph_add(door.graph, STATEMENT_RETURN, location)->left = value;
  door_finish(&door);
}

static void add_doors_of(const Facade *facade, guint index) {
  const bool starts_blank = facade->is_blank[VERSION_BEFORE] != NULL;
  const char *name = starts_blank && inner_method(facade, index, VERSION_BEFORE)->is_constructor
                         ? outlets_new_name(facade->outlets, "construct")
                         : NULL;
  for (size_t version = 0; version < VERSION_COUNT; version++)
    add_entrance(facade, index, version, name ? name : inner_method(facade, index, version)->name);
  FOR_EACH (const Outlet, outlet, facade->outlets->list) {
    if (!uses_outlet(facade, index, outlet))
      continue;
    add_answer(facade, index, outlet, 0);
    FOR_EACH_VALUE (const int64_t, exception, outlet->throws)
      add_answer(facade, index, outlet, *exception);
  }
}

// The methods that were inlined never run, and hold calls that no other code could read.
static void disarm(const Program *program) {
  FOR_EACH (const Method, method, program->methods)
    for (size_t i = 0; i < method->statement_count; i++) {
      Statement *statement = &method->statements[i];
      if (statement_calls_out(statement)) {
        g_free(statement->arguments);
        *statement = statement_failure(statement->location);
      }
    }
}

bool facade_build(Copier *const *copiers, const Unit *unit) {
  Program *program = copiers[VERSION_BEFORE]->program;
  g_autoptr(Outlets) outlets = outlets_new(copiers[VERSION_BEFORE]->inside->revision, program);
  g_autoptr(GPtrArray) before = g_ptr_array_new_with_free_func((GDestroyNotify)suspension_free);
  g_autoptr(GPtrArray) after = g_ptr_array_new_with_free_func((GDestroyNotify)suspension_free);
  Facade facade = {copiers, unit, outlets, {before, after}, .null_data = compares_data(program)};
  suspend_entrances(&facade);
  if (copiers[VERSION_BEFORE]->obstacle->reason)
    return false;
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    Copier *copier = copiers[version];
    g_ptr_array_set_size(copier_class(copier, copier->unit)->constructors, 0);
    if (facade.is_blank[version])
      add_blank_constructor(copier, facade.is_blank[version]);
    FOR_EACH (Window, window, outlets->windows)
      add_window(copier, window);
  }
  for (guint i = 0; i < unit->entrances->len; i++)
    add_doors_of(&facade, i);
  disarm(program);
  return outlets->list->len > 0;
}
