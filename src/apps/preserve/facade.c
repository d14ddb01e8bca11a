// The entry methods of a unit: its entrances, the answers to its calls, and the argument fields.
#include "apps/preserve/facade.h"

#include "apps/preserve/calling_out.h"
#include "apps/preserve/splice.h"
#include "apps/preserve/suspension.h"
#include "base/each.h"

static const Type NOTHING = {.kind = TYPE_VOID};
static const Type TRUTH = {.kind = TYPE_BOOL};

typedef struct Facade {
  Copier *const *copiers;
  const Unit *unit;
  ExternalCalls *external_calls;
  // Suspension by entrance, in both versions if it calls out in either; else NULL.
  GPtrArray *suspensions[VERSION_COUNT];
  const Field *is_blank[VERSION_COUNT]; // if a constructor calls out
  bool null_data;
} Facade;

static const Entrance *entrance_at(const Facade *facade, guint index) {
  return &g_array_index(facade->unit->entrances, Entrance, index);
}

static const Function *inner_method(const Facade *facade, guint index, Version version) {
  return copier_method(facade->copiers[version], entrance_at(facade, index)->method[version]);
}

// Code that never compares data moves it along the same paths whatever it is. If the versions agree
// when all arguments differ, they hand on the same arguments, and so agree on null too.
static bool compares_data(const Program *program) {
  FOR_EACH (const Function, method, program->functions)
    for (size_t i = 0; i < method->statement_count; i++)
      if (method->statements[i].kind == STATEMENT_BRANCH &&
          method->statements[i].left.type.kind == TYPE_DATA)
        return true;
  return false;
}

static void suspend_entrance(Facade *facade, guint index, CallingOut *const *calling_out) {
  Function *flats[VERSION_COUNT];
  for (size_t version = 0; version < VERSION_COUNT; version++)
    flats[version] = calling_out_gather(calling_out[version], inner_method(facade, index, version));
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    Copier *copier = facade->copiers[version];
    const Function *inner = inner_method(facade, index, version);
    facade->suspensions[version]->pdata[index] =
        suspension_new(copier, facade->external_calls, flats);
    if (inner->is_constructor && !facade->is_blank[version])
      facade->is_blank[version] =
          copier_add_field(copier, external_calls_new_name(facade->external_calls, "is_blank"),
                           TRUTH, inner->location);
  }
}

static void suspend_entrances(Facade *facade) {
  g_autoptr(CallingOut) before = calling_out_new(facade->copiers[VERSION_BEFORE]);
  g_autoptr(CallingOut) after = calling_out_new(facade->copiers[VERSION_AFTER]);
  for (guint i = 0; i < facade->unit->entrances->len; i++) {
    for (size_t version = 0; version < VERSION_COUNT; version++)
      g_ptr_array_add(facade->suspensions[version], NULL);
    if (calling_out_contains(before, inner_method(facade, i, VERSION_BEFORE)) ||
        calling_out_contains(after, inner_method(facade, i, VERSION_AFTER)))
      suspend_entrance(facade, i, (CallingOut *[]){before, after});
  }
}

// ---- Entrances

static void require_flag(const EntryMethod *entry_method, const Field *flag, bool wanted) {
  const Location location = entry_method->method->location;
  const JumpTarget unset = graph_mark(entry_method->graph);
  const JumpTarget on = graph_mark(entry_method->graph);
  add_jump_unless(entry_method->graph, entry_method_load(entry_method, flag, NO_INDEX, location),
                  wanted ? unset : on, location);
  if (wanted)
    graph_jump(entry_method->graph, on, location);
  graph_place(entry_method->graph, unset);
  graph_add(entry_method->graph, STATEMENT_FAIL_REQUIRE, location);
  graph_place(entry_method->graph, on);
}

// While the unit waits, the client makes only the calls that the program can make from there. One
// set of fields holds one waiting call, so none of those may call out again.
static void guard_entrance(const Facade *facade, guint index, const EntryMethod *entry_method) {
  const Version version = entry_method->copier->inside->version;
  const Function *entered = entrance_at(facade, index)->method[VERSION_AFTER];
  FOR_EACH (const Suspension, waiting, facade->suspensions[version])
    FOR_EACH_VALUE (const SuspensionPoint, site, waiting->sites) {
      if (!g_hash_table_contains(site->external_call->reach->known, entered) ||
          entered->is_constructor)
        require_flag(entry_method, site->flag, false);
      else if (facade->suspensions[version]->pdata[index])
        obstacle_set(entry_method->copier->obstacle, site->flag->location,
                     "this call of '%s' may come back to '%s', which calls out too",
                     site->external_call->name, entered->name);
    }
}

// If some constructor calls out, the object starts blank, and each constructor is a method.
static void add_entrance(const Facade *facade, guint index, Version version, const char *name) {
  const Function *inner = inner_method(facade, index, version);
  const Field *is_blank = facade->is_blank[version];
  const EntryMethod entry_method =
      entry_method_begin(facade->copiers[version], name, inner->result, inner->location);
  entry_method.method->is_constructor = inner->is_constructor && !is_blank;
  for (size_t i = 1; i <= inner->parameter_count; i++)
    entry_method_add_parameter(&entry_method, inner->locals[i].name, inner->locals[i].type);
  if (facade->unit->takes_null)
    entry_method_allow_null(&entry_method, facade->null_data);
  if (is_blank)
    require_flag(&entry_method, is_blank, inner->is_constructor);
  if (is_blank && inner->is_constructor)
    entry_method_store(&entry_method, is_blank, operand_constant(TRUTH, false), inner->location);
  if (!inner->is_constructor)
    guard_entrance(facade, index, &entry_method);
  if (facade->suspensions[version]->pdata[index])
    suspension_start(facade->suspensions[version]->pdata[index], &entry_method);
  else
    entry_method_forward(&entry_method, inner);
  entry_method_finish(&entry_method);
}

static void add_blank_constructor(Copier *copier, const Field *is_blank) {
  const EntryMethod entry_method =
      entry_method_begin(copier, copier->unit->name, NOTHING, copier->unit->location);
  entry_method.method->is_constructor = true;
  entry_method_store(&entry_method, is_blank, operand_constant(TRUTH, true),
                     copier->unit->location);
  graph_add(entry_method.graph, STATEMENT_RETURN, copier->unit->location);
  entry_method_finish(&entry_method);
}

// ---- Answers and argument fields

static bool uses_external_call(const Facade *facade, guint index,
                               const ExternalCall *external_call) {
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    const Suspension *suspension = facade->suspensions[version]->pdata[index];
    for (guint i = 0; suspension && i < suspension->sites->len; i++)
      if (g_array_index(suspension->sites, SuspensionPoint, i).external_call == external_call)
        return true;
  }
  return false;
}

static void add_answer(const Facade *facade, guint index, const ExternalCall *external_call,
                       int64_t exception) {
  const char *thrown = program_exception(facade->external_calls->program, exception)->name;
  const char *name = external_calls_new_name(facade->external_calls, "%s_%s%s", external_call->name,
                                             thrown ? "throws_" : "returns", thrown ? thrown : "");
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    const Suspension *suspension = facade->suspensions[version]->pdata[index];
    const Function *flat = suspension->flat;
    const EntryMethod entry_method =
        entry_method_begin(facade->copiers[version], name, flat->result, flat->location);
    if (!thrown && external_call->result.kind != TYPE_VOID)
      entry_method_add_parameter(&entry_method, "result", external_call->result);
    if (external_call->callee)
      entry_method_allow_null(&entry_method, facade->null_data);
    suspension_resume(suspension, &entry_method, external_call, exception);
    entry_method_finish(&entry_method);
  }
}

static void add_argument_field(Copier *copier, ArgumentField *argument_field) {
  const Location location = copier->unit->location;
  const Field *field = argument_field->field[copier->inside->version] = copier_add_field(
      copier, argument_field->name, (Type){.kind = argument_field->kind}, location);
  const EntryMethod entry_method =
      entry_method_begin(copier, argument_field->name, field->type, location);
  const Operand value = entry_method_load(&entry_method, field, NO_INDEX, location);
  graph_add(entry_method.graph, STATEMENT_RETURN, location)->left = value;
  entry_method_finish(&entry_method);
}

static void add_entry_methods_of(const Facade *facade, guint index) {
  const bool starts_blank = facade->is_blank[VERSION_BEFORE] != NULL;
  const char *name = starts_blank && inner_method(facade, index, VERSION_BEFORE)->is_constructor
                         ? external_calls_new_name(facade->external_calls, "construct")
                         : NULL;
  for (size_t version = 0; version < VERSION_COUNT; version++)
    add_entrance(facade, index, version, name ? name : inner_method(facade, index, version)->name);
  FOR_EACH (const ExternalCall, external_call, facade->external_calls->list) {
    if (!uses_external_call(facade, index, external_call))
      continue;
    add_answer(facade, index, external_call, 0);
    FOR_EACH_VALUE (const int64_t, exception, external_call->throws)
      add_answer(facade, index, external_call, *exception);
  }
}

// The methods that were inlined never run, and hold calls that no other code could read.
static void disarm(const Program *program) {
  FOR_EACH (const Function, method, program->functions)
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
  g_autoptr(ExternalCalls) external_calls =
      external_calls_new(copiers[VERSION_BEFORE]->inside->revision, program);
  g_autoptr(GPtrArray) before = g_ptr_array_new_with_free_func((GDestroyNotify)suspension_free);
  g_autoptr(GPtrArray) after = g_ptr_array_new_with_free_func((GDestroyNotify)suspension_free);
  Facade facade = {
      copiers, unit, external_calls, {before, after}, .null_data = compares_data(program)};
  suspend_entrances(&facade);
  if (copiers[VERSION_BEFORE]->obstacle->reason)
    return false;
  for (size_t version = 0; version < VERSION_COUNT; version++) {
    Copier *copier = copiers[version];
    g_ptr_array_set_size(copier_class(copier, copier->unit)->constructors, 0);
    if (facade.is_blank[version])
      add_blank_constructor(copier, facade.is_blank[version]);
    FOR_EACH (ArgumentField, argument_field, external_calls->argument_fields)
      add_argument_field(copier, argument_field);
  }
  for (guint i = 0; i < unit->entrances->len; i++)
    add_entry_methods_of(&facade, i);
  disarm(program);
  return external_calls->list->len > 0;
}
