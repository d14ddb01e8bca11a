// Saving and restoring a method's place and locals.
#include "preserve/suspension.h"

#include "base/each.h"
#include "preserve/splice.h"

static const Type TRUTH = {.kind = TYPE_BOOL};

Suspension *suspension_new(Copier *copier, Outlets *outlets, Method *const *flats) {
  Method *flat = flats[copier->inside->version];
  Suspension *suspension = g_new(Suspension, 1);
  *suspension = (Suspension){copier,
                             outlets,
                             flat,
                             liveness_new(flat),
                             g_array_new(false, false, sizeof(Site)),
                             g_new0(const Field *, flat->local_count)};
  for (size_t i = 0; i < flat->statement_count; i++) {
    const Statement *statement = &flat->statements[i];
    if (!statement_calls_out(statement))
      continue;
    Site site = {.statement = i, .outlet = outlets_find(outlets, copier, flats, statement)};
    site.flag = copier_add_field(copier, outlets_new_name(outlets, "in_%s", site.outlet->name),
                                 TRUTH, statement->location);
    g_array_append_val(suspension->sites, site);
  }
  return suspension;
}

void suspension_free(Suspension *suspension) {
  if (!suspension)
    return;
  method_free(suspension->flat);
  liveness_free(suspension->liveness);
  g_array_unref(suspension->sites);
  g_free(suspension->saved);
  g_free(suspension);
}

// ---- Which locals are kept, and how

static bool outlives(const Suspension *suspension, const Statement *call, size_t local) {
  return (local != call->target && liveness_is_live(suspension->liveness, call->next, local)) ||
         (call->handler != NO_INDEX && local != call->caught &&
          liveness_is_live(suspension->liveness, call->handler, local));
}

// Whether nothing but a constructor that is over could have set it, in its own object.
static bool is_final(const Suspension *suspension, const Field *field) {
  FOR_EACH (const Method, original, suspension->copier->inside->methods) {
    const Method *method = copier_method(suspension->copier, original);
    for (size_t i = 0; i < method->statement_count; i++) {
      const Statement *store = &method->statements[i];
      if (store->kind == STATEMENT_STORE && store->field == field &&
          !(method->is_constructor && store->left.local == 0))
        return false;
    }
  }
  for (size_t i = 0; i < suspension->flat->statement_count; i++)
    if (suspension->flat->statements[i].kind == STATEMENT_STORE &&
        suspension->flat->statements[i].field == field)
      return false;
  return true;
}

// The provers follow an object by the field that holds it, and would lose one that is saved in
// another. So a local that always holds `this.field`, of a final field, is loaded again instead.
// Returns that field, or NULL.
static const Field *source_of(const Suspension *suspension, size_t local) {
  const Method *flat = suspension->flat;
  const Field *field = NULL;
  if (flat->locals[local].type.kind != TYPE_OBJECT || local <= flat->parameter_count)
    return NULL;
  for (size_t i = 0; i < flat->statement_count; i++) {
    const Statement *statement = &flat->statements[i];
    if (statement->target != local)
      continue;
    if (field || statement->kind != STATEMENT_LOAD || statement->left.local != 0)
      return NULL;
    field = statement->field;
  }
  return field && is_final(suspension, field) ? field : NULL;
}

static const Field *saved_field(const Suspension *suspension, size_t index) {
  const Local local = suspension->flat->locals[index];
  if (suspension->saved[index])
    return suspension->saved[index];
  if (local.type.kind == TYPE_EXCEPTION)
    obstacle_set(suspension->copier->obstacle, suspension->flat->location,
                 "'%s' calls an object from outside while it holds on to an exception",
                 suspension->flat->name);
  const char *name =
      outlets_new_name(suspension->outlets, "saved_%s", local.name ? local.name : "value");
  return suspension->saved[index] =
             copier_add_field(suspension->copier, name, local.type, suspension->flat->location);
}

// ---- Leaving and coming back

static void add_leaving(const Suspension *suspension, const Door *door, const Splice *splice,
                        const Site *site) {
  const Statement *call = &suspension->flat->statements[site->statement];
  for (size_t local = 1; local < suspension->flat->local_count; local++)
    if (outlives(suspension, call, local) && !source_of(suspension, local))
      door_store(door, saved_field(suspension, local),
                 operand_local(door->method, splice->locals[local]), call->location);
  FOR_EACH (const Window, window, site->outlet->windows)
    door_store(door, window->field[suspension->copier->inside->version],
               splice_operand(splice, call_operand(call, window_index)), call->location);
  door_store(door, site->flag, operand_constant(TRUTH, true), call->location);
  graph_add(door->graph, STATEMENT_THROW, call->location)->left =
      operand_constant((Type){.kind = TYPE_EXCEPTION}, site->outlet->signal);
}

static void clear_field(const Door *door, const Field *field, Location location) {
  door_store(door, field, operand_constant(field->type, 0), location);
}

// The fields are cleared, so that nothing stale tells the two versions apart.
static void add_coming_back(const Suspension *suspension, const Door *door, const Splice *splice,
                            const Site *site) {
  const Statement *call = &suspension->flat->statements[site->statement];
  clear_field(door, site->flag, call->location);
  FOR_EACH (const Window, window, site->outlet->windows)
    clear_field(door, window->field[suspension->copier->inside->version], call->location);
  for (size_t local = 1; local < suspension->flat->local_count; local++) {
    if (!outlives(suspension, call, local))
      continue;
    const Field *source = source_of(suspension, local);
    const Field *field = source ? source : saved_field(suspension, local);
    door_load(door, field, splice->locals[local], call->location);
    if (!source)
      clear_field(door, field, call->location);
  }
}

static void add_pieces(const Suspension *suspension, const Door *door, const Splice *splice) {
  const Site *site = &g_array_index(suspension->sites, Site, 0);
  for (size_t i = 0; i < suspension->flat->statement_count; i++) {
    graph_place(door->graph, splice->marks[i]);
    if (statement_calls_out(&suspension->flat->statements[i]))
      add_leaving(suspension, door, splice, site++);
    else
      splice_statement(splice, &suspension->flat->statements[i]);
  }
}

void suspension_start(const Suspension *suspension, const Door *door) {
  const Method *flat = suspension->flat;
  g_autoptr(Splice) splice = splice_new(door->graph, door->method, flat, 0);
  for (size_t i = 1; i <= flat->parameter_count; i++)
    add_assignment(door->graph, splice->locals[i], operand_local(door->method, i), flat->location);
  add_pieces(suspension, door, splice);
}

static void add_answer(const Door *door, const Splice *splice, const Statement *call,
                       int64_t exception) {
  if (exception != 0) {
    splice_statement(
        splice, &(Statement){.kind = STATEMENT_THROW,
                             .location = call->location,
                             .target = NO_INDEX,
                             .left = operand_constant((Type){.kind = TYPE_EXCEPTION}, exception),
                             .right.local = NO_INDEX,
                             .next = NO_INDEX,
                             .otherwise = NO_INDEX,
                             .handler = call->handler,
                             .caught = call->caught});
    return;
  }
  if (call->target != NO_INDEX)
    add_assignment(door->graph, splice->locals[call->target], operand_local(door->method, 1),
                   call->location);
  graph_jump(door->graph, splice->marks[call->next], call->location);
}

void suspension_resume(const Suspension *suspension, const Door *door, const Outlet *outlet,
                       int64_t exception) {
  g_autoptr(Splice) splice = splice_new(door->graph, door->method, suspension->flat, 0);
  FOR_EACH_VALUE (const Site, site, suspension->sites) {
    if (site->outlet != outlet)
      continue;
    const Statement *call = &suspension->flat->statements[site->statement];
    const Mark elsewhere = graph_mark(door->graph);
    add_jump_unless(door->graph, door_load(door, site->flag, NO_INDEX, call->location), elsewhere,
                    call->location);
    add_coming_back(suspension, door, splice, site);
    add_answer(door, splice, call, exception);
    graph_place(door->graph, elsewhere);
  }
  graph_add(door->graph, STATEMENT_FAIL_REQUIRE, door->method->location);
  add_pieces(suspension, door, splice);
}
