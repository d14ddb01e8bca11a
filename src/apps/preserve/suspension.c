// Saving and restoring a method's place and locals.
#include "apps/preserve/suspension.h"

#include "apps/preserve/splice.h"
#include "base/each.h"

static const Type TRUTH = {.kind = TYPE_BOOL};

Suspension *suspension_new(Copier *copier, ExternalCalls *external_calls, Function *const *flats) {
  Function *flat = flats[copier->inside->version];
  Suspension *suspension = g_new(Suspension, 1);
  *suspension = (Suspension){copier,
                             external_calls,
                             flat,
                             liveness_new(flat),
                             g_array_new(false, false, sizeof(SuspensionPoint)),
                             g_new0(const Field *, flat->local_count)};
  for (size_t i = 0; i < flat->statement_count; i++) {
    const Statement *statement = &flat->statements[i];
    if (!statement_calls_out(statement))
      continue;
    SuspensionPoint site = {.statement = i,
                            .external_call =
                                external_calls_find(external_calls, copier, flats, statement)};
    site.flag = copier_add_field(
        copier, external_calls_new_name(external_calls, "in_%s", site.external_call->name), TRUTH,
        statement->location);
    g_array_append_val(suspension->sites, site);
  }
  return suspension;
}

void suspension_free(Suspension *suspension) {
  if (!suspension)
    return;
  function_free(suspension->flat);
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
  FOR_EACH (const Function, original, suspension->copier->inside->methods) {
    const Function *method = copier_method(suspension->copier, original);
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
  const Function *flat = suspension->flat;
  const Field *field = NULL;
  if (!type_is_object(flat->locals[local].type) || local <= flat->parameter_count)
    return NULL;
  for (size_t i = 0; i < flat->statement_count; i++) {
    const Statement *statement = &flat->statements[i];
    if (statement->target != local)
      continue;
    if (statement->kind != STATEMENT_LOAD || statement->left.local != 0 ||
        (field && field != statement->field))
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
  const char *name = external_calls_new_name(suspension->external_calls, "saved_%s",
                                             local.name ? local.name : "value");
  return suspension->saved[index] =
             copier_add_field(suspension->copier, name, local.type, suspension->flat->location);
}

// ---- Leaving and coming back

static void add_leaving(const Suspension *suspension, const EntryMethod *entry_method,
                        const Splice *splice, const SuspensionPoint *site) {
  const Statement *call = &suspension->flat->statements[site->statement];
  for (size_t local = 1; local < suspension->flat->local_count; local++)
    if (outlives(suspension, call, local) && !source_of(suspension, local))
      entry_method_store(entry_method, saved_field(suspension, local),
                         operand_local(entry_method->method, splice->locals[local]),
                         call->location);
  FOR_EACH (const ArgumentField, argument_field, site->external_call->argument_fields)
    entry_method_store(entry_method, argument_field->field[suspension->copier->inside->version],
                       splice_operand(splice, call_operand(call, argument_field_index)),
                       call->location);
  entry_method_store(entry_method, site->flag, operand_constant(TRUTH, true), call->location);
  graph_add(entry_method->graph, STATEMENT_THROW, call->location)->left =
      operand_constant((Type){.kind = TYPE_EXCEPTION}, site->external_call->signal);
}

static void clear_field(const EntryMethod *entry_method, const Field *field, Location location) {
  entry_method_store(entry_method, field, operand_constant(field->type, 0), location);
}

// The fields are cleared, so that nothing stale tells the two versions apart.
static void add_coming_back(const Suspension *suspension, const EntryMethod *entry_method,
                            const Splice *splice, const SuspensionPoint *site) {
  const Statement *call = &suspension->flat->statements[site->statement];
  clear_field(entry_method, site->flag, call->location);
  FOR_EACH (const ArgumentField, argument_field, site->external_call->argument_fields)
    clear_field(entry_method, argument_field->field[suspension->copier->inside->version],
                call->location);
  for (size_t local = 1; local < suspension->flat->local_count; local++) {
    if (!outlives(suspension, call, local))
      continue;
    const Field *source = source_of(suspension, local);
    const Field *field = source ? source : saved_field(suspension, local);
    entry_method_load(entry_method, field, splice->locals[local], call->location);
    if (!source)
      clear_field(entry_method, field, call->location);
  }
}

static void add_pieces(const Suspension *suspension, const EntryMethod *entry_method,
                       const Splice *splice) {
  const SuspensionPoint *site = &g_array_index(suspension->sites, SuspensionPoint, 0);
  for (size_t i = 0; i < suspension->flat->statement_count; i++) {
    graph_place(entry_method->graph, splice->marks[i]);
    if (statement_calls_out(&suspension->flat->statements[i]))
      add_leaving(suspension, entry_method, splice, site++);
    else
      splice_statement(splice, &suspension->flat->statements[i]);
  }
}

void suspension_start(const Suspension *suspension, const EntryMethod *entry_method) {
  const Function *flat = suspension->flat;
  g_autoptr(Splice) splice = splice_new(entry_method->graph, entry_method->method, flat);
  for (size_t i = 1; i <= flat->parameter_count; i++)
    add_assignment(entry_method->graph, splice->locals[i], operand_local(entry_method->method, i),
                   flat->location);
  add_pieces(suspension, entry_method, splice);
}

static void add_answer(const EntryMethod *entry_method, const Splice *splice, const Statement *call,
                       int64_t exception) {
  if (exception != 0) {
    Statement raise = statement_make(STATEMENT_THROW, call->location);
    raise.left = operand_constant((Type){.kind = TYPE_EXCEPTION}, exception);
    raise.handler = call->handler;
    raise.caught = call->caught;
    splice_statement(splice, &raise);
    return;
  }
  if (call->target != NO_INDEX)
    add_assignment(entry_method->graph, splice->locals[call->target],
                   operand_local(entry_method->method, 1), call->location);
  graph_jump(entry_method->graph, splice->marks[call->next], call->location);
}

void suspension_resume(const Suspension *suspension, const EntryMethod *entry_method,
                       const ExternalCall *external_call, int64_t exception) {
  g_autoptr(Splice) splice =
      splice_new(entry_method->graph, entry_method->method, suspension->flat);
  FOR_EACH_VALUE (const SuspensionPoint, site, suspension->sites) {
    if (site->external_call != external_call)
      continue;
    const Statement *call = &suspension->flat->statements[site->statement];
    const JumpTarget elsewhere = graph_mark(entry_method->graph);
    add_jump_unless(entry_method->graph,
                    entry_method_load(entry_method, site->flag, NO_INDEX, call->location),
                    elsewhere, call->location);
    add_coming_back(suspension, entry_method, splice, site);
    add_answer(entry_method, splice, call, exception);
    graph_place(entry_method->graph, elsewhere);
  }
  graph_add(entry_method->graph, STATEMENT_FAIL_REQUIRE, entry_method->method->location);
  add_pieces(suspension, entry_method, splice);
}
