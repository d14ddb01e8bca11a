// The claim about two files: the reference's functions are the interface, and the replacement must
// have each of them. The types of the structure are matched by their role, since layouts differ.
#include "front/c/unit.h"

#include "base/each.h"
#include "front/c/calling_style.h"
#include "front/c/items.h"
#include "front/c/usage.h"
#include "front/c/value_roles.h"
#include "ir/call_graph.h"
#include "ir/failing_allocations.h"
#include "ir/indirect_calls.h"

static const Function *find_export(CUnit *unit, const GArray *exports, const char *name) {
  FOR_EACH_VALUE (const CXCursor, definition, exports)
    if (g_str_equal(unit_name(unit, *definition), name))
      return unit_function(unit, *definition, NULL);
  return NULL;
}

static void report_missing(CUnit *unit, const GArray *exports, const char *name) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  FOR_EACH_VALUE (const CXCursor, definition, exports)
    g_ptr_array_add(names, (char *)unit_name(unit, *definition));
  const char *nearest = diagnostics_nearest_name(name, (const char **)names->pdata, names->len);
  g_autofree char *hint = nearest ? g_strdup_printf("; did you mean '%s'?", nearest) : NULL;
  diagnostics_error(unit->diagnostics, (Location){unit->source, 1, 1},
                    "this file defines no function '%s' that other files can call%s", name,
                    hint ? hint : "");
}

static bool takes_all(const COptions *options) {
  return !c_options_name_operations(options);
}

static GPtrArray *choose_functions(CUnit *reference, const COptions *options, bool is_alone) {
  g_autoptr(GArray) exports = unit_exports(reference);
  GPtrArray *functions = g_ptr_array_new();
  if (takes_all(options) && exports->len > C_MAX_FUNCTIONS) {
    diagnostics_error(
        reference->diagnostics, unit_locate_cursor(reference, cursor_at(exports, C_MAX_FUNCTIONS)),
        "an interface has at most %d functions; choose some with --method", C_MAX_FUNCTIONS);
    return functions;
  }
  FOR_EACH_VALUE (const CXCursor, definition, exports)
    if (takes_all(options) ||
        g_strv_contains(options->operations, unit_name(reference, *definition)))
      g_ptr_array_add(functions, (Function *)unit_function(reference, *definition, NULL));
  for (const char *const *name = options->operations; !takes_all(options) && *name; name++)
    if (!find_export(reference, exports, *name))
      report_missing(reference, exports, *name);
  if (exports->len == 0)
    diagnostics_error(reference->diagnostics, (Location){reference->source, 1, 1},
                      is_alone
                          ? "there is nothing to check: this file has no main, and no "
                            "function that other files can call"
                          : "the reference has no function to compare: all are static, or main");
  return functions;
}

// ---- The replacement's side

// Any pointer can play the part of the structure, as long as it is of one type throughout.
static bool plays_structure(Client *client, Type type) {
  Type *known = &client->type[SIDE_SUB];
  if (known->kind == TYPE_VOID)
    *known = type;
  const bool is_allocated =
      client->holding != HOLDING_STRUCT || (type.record && type.record->fields->len > 0);
  return type.kind == TYPE_ADDRESS && is_allocated && type_equal(*known, type);
}

static bool plays_node(Client *client, Type type) {
  Type *known = &client->node[SIDE_SUB];
  if (type.kind != TYPE_ADDRESS || !type.record || type.record->is_scalar)
    return false;
  if (known->kind == TYPE_VOID)
    *known = type;
  return type_equal(*known, type);
}

static Type scalar_behind(Type pointer) {
  const Record *record = pointer.record;
  return record && record->is_scalar && record->fields->len == 1
             ? ((const Field *)record->fields->pdata[0])->type
             : (Type){0};
}

// An int may differ in its sign, as an enum does from `int`. The driver converts it.
static bool value_fits(Type super, Type sub) {
  sub.is_unsigned = super.is_unsigned;
  sub.overflow = super.overflow;
  return type_alike(super, sub);
}

static bool parameter_fits(Client *client, Passing passing, Type super, Type sub) {
  switch (passing) {
  case PASSING_STRUCTURE:
  case PASSING_OTHER:
    return plays_structure(client, sub);
  case PASSING_HOLDER:
  case PASSING_OTHER_HOLDER:
  case PASSING_NULL_HOLDER:
    return plays_structure(client, scalar_behind(sub));
  case PASSING_NODE:
    return plays_node(client, sub);
  case PASSING_STRING:
  case PASSING_BUFFER:
    return type_size(scalar_behind(sub)) == 1;
  case PASSING_OUT:
  case PASSING_IN_OUT:
    return type_alike(scalar_behind(super), scalar_behind(sub));
  default:
    return value_fits(super, sub);
  }
}

static bool signature_fits(Client *client, const Signature *signature) {
  const Function *super = signature->function[SIDE_SUPER], *sub = signature->function[SIDE_SUB];
  bool fits = super->parameter_count == sub->parameter_count;
  for (size_t i = 0; fits && i < signature_arity(signature); i++)
    fits = parameter_fits(client, signature->passing[i], super->locals[1 + i].type,
                          sub->locals[1 + i].type);
  if (!fits || signature->obstacle)
    return fits;
  switch (signature->returning) {
  case RETURNING_NOTHING:
    return true;
  case RETURNING_VALUE:
    return value_fits(super->result, sub->result);
  case RETURNING_STRING:
    return type_size(scalar_behind(sub->result)) == 1;
  case RETURNING_NODE:
    return plays_node(client, sub->result);
  default:
    return plays_structure(client, sub->result);
  }
}

// Returns the function that gives its globals their initial values.
static const Function *translate_replacement(CUnit *replacement, const GPtrArray *operations,
                                             bool has_items) {
  Program *program = replacement->program;
  const guint first_function = program->functions->len, first_field = program->fields->len;
  g_autoptr(GArray) exports = unit_exports(replacement);
  g_autoptr(GPtrArray) own = g_ptr_array_new();
  FOR_EACH (const Function, operation, operations)
    g_ptr_array_add(own, (Function *)find_export(replacement, exports, operation->name));
  const Function *start = unit_translate(replacement);
  if (has_items)
    find_items(program, first_function, first_field, own);
  return start;
}

static void match_signatures(Client *client, CUnit *replacement) {
  g_autoptr(GArray) exports = unit_exports(replacement);
  const Function *previous = NULL;
  FOR_EACH_VALUE (Signature, signature, client->signatures) {
    const Function *super = signature->function[SIDE_SUPER];
    const Function *sub = super ? find_export(replacement, exports, super->name) : NULL;
    signature->function[SIDE_SUB] = sub;
    if (signature->renew[SIDE_SUPER])
      signature->renew[SIDE_SUB] =
          find_export(replacement, exports, signature->renew[SIDE_SUPER]->name);
    if (!super || super == previous || (sub && signature_fits(client, signature))) {
      previous = super;
      continue;
    }
    previous = super;
    if (sub)
      diagnostics_error(replacement->diagnostics, sub->location,
                        "'%s' has other parameters, or another result, than in the reference",
                        sub->name);
    else
      report_missing(replacement, exports, super->name);
    diagnostics_note(replacement->diagnostics, super->location,
                     sub ? "the reference defines it here"
                         : "the reference defines it here; if it is only a helper, make it static, "
                           "or name the operations with --method");
  }
  if (client->holding == HOLDING_STRUCT && client->type[SIDE_SUB].kind == TYPE_VOID)
    client->holding = HOLDING_HEAD; // every function that takes it has an obstacle
  if (client->type[SIDE_SUB].kind == TYPE_VOID)
    client->type[SIDE_SUB] = type_address_of(NULL);
}

// ---- Lists that the client can walk

typedef struct ShownLists {
  const CUnit *reference;
  Correspondence *lines;
  const Field *left_out;  // the client can read it, but it is not compared
  bool must_walk;         // it passes nodes that no function returns, so it must know the structs
  bool has_own_functions; // a pointer may lead to one, and the two sides share only callbacks
} ShownLists;

static bool is_in_header(const ShownLists *shown, const Record *record) {
  return !record->is_scalar &&
         (shown->must_walk ||
          roles_decide(shown->reference->roles, of_struct(record), ROLE_SHOWN,
                       unit_is_header(shown->reference, record->location.source)));
}

// Whether a header shows the reference's struct, and the replacement's has the same members. That
// may be a copy in its own file: the client is compiled with the header all the same.
static bool is_shown(const ShownLists *shown, const Record *super, const Record *sub) {
  bool is_same =
      super && sub && is_in_header(shown, super) && super->fields->len == sub->fields->len;
  for (guint i = 0; is_same && i < super->fields->len; i++) {
    const Field *a = super->fields->pdata[i], *b = sub->fields->pdata[i];
    is_same = g_str_equal(a->name, b->name) && type_alike(a->type, b->type);
  }
  return is_same;
}

static bool is_shown_link(const ShownLists *shown, const Field *super, const Field *sub) {
  return is_shown(shown, super->type.record, sub->type.record) &&
         record_is_recursive(super->type.record);
}

// Nothing tells how much of an array of ints is in use, or what lies behind another pointer.
static bool is_compared(ShownLists *shown, const Field *super, const Field *sub) {
  const bool compares =
      super->type.kind == TYPE_ADDRESS
          ? is_shown_link(shown, super, sub)
          : !strchr(super->name, '[') && !(super->type.is_function && shown->has_own_functions);
  if (!compares && !shown->left_out)
    shown->left_out = super;
  return compares;
}

static void pair_nodes(ShownLists *shown, const Record *super, const Record *sub) {
  FOR_EACH_VALUE (const FieldPair, known, shown->lines->fields)
    if (known->field[SIDE_SUPER]->record == super)
      return;
  for (int links = 0; links <= 1; links++)
    FOR_EACH (const Field, field, super->fields) {
      const FieldPair pair = {{field, sub->fields->pdata[field->slot]}, field->location};
      if (!is_compared(shown, field, pair.field[SIDE_SUB]))
        continue;
      if (!links)
        g_array_append_val(shown->lines->fields, pair);
      else if (field->type.kind == TYPE_ADDRESS)
        pair_nodes(shown, field->type.record, pair.field[SIDE_SUB]->type.record);
    }
}

static void pair_roots(ShownLists *shown, RootPair roots) {
  const Type type = path_type(&roots.path[SIDE_SUPER]);
  g_array_append_val(shown->lines->roots, roots);
  if (type.kind == TYPE_ADDRESS)
    pair_nodes(shown, type.record, path_type(&roots.path[SIDE_SUB]).record);
}

static bool leads_to_shown_nodes(const ShownLists *shown, const Record *holder) {
  FOR_EACH (const Record, record, shown->reference->program->records)
    if (record->is_node && is_in_header(shown, record) && record_leads_to(holder, record))
      return true;
  return false;
}

// If a header shows the nodes, then the lists themselves must be equal after each call, and so must
// the rest of a struct that holds them.
static void pair_shown_lists(ShownLists *shown, const Interface *interface) {
  if (interface->client->holding == HOLDING_NOTHING)
    return;
  const Field *super = client_variable(interface->classes[SIDE_SUPER]);
  const Field *sub = client_variable(interface->classes[SIDE_SUB]);
  if (is_shown_link(shown, super, sub)) {
    pair_roots(shown, (RootPair){{{{super}, 1}, {{sub}, 1}}, super->type.record->location});
  } else if (is_shown(shown, super->type.record, sub->type.record) &&
             leads_to_shown_nodes(shown, super->type.record)) {
    FOR_EACH (const Field, field, super->type.record->fields) {
      const Field *partner = sub->type.record->fields->pdata[field->slot];
      if (is_compared(shown, field, partner))
        pair_roots(shown, (RootPair){{{{super, field}, 2}, {{sub, partner}, 2}}, field->location});
    }
  }
}

// Even if the structure is opaque, the client can read a node that it is given, and walk on.
static void pair_given_nodes(ShownLists *shown, const Client *client) {
  const Record *super = client->node[SIDE_SUPER].record, *sub = client->node[SIDE_SUB].record;
  if (!super || !sub || !is_in_header(shown, super))
    return;
  if (is_shown(shown, super, sub))
    pair_nodes(shown, super, sub);
  else if (!shown->must_walk)
    shown->left_out = super->fields->pdata[0];
}

static bool only_takes_nodes(const Client *client) {
  FOR_EACH_VALUE (const Signature, signature, client->signatures)
    if (signature->returning == RETURNING_NODE)
      return false;
  return client->node[SIDE_SUB].record != NULL;
}

// A proof must not pass over what a client can see without a call. With --method the user has said
// that the client only calls those functions, and so leaves the variables alone. Returns false
// if something is left out.
static bool compare_shown_memory(CUnit *const units[SIDE_COUNT], const COptions *options,
                                 SubtypeClaim *claim) {
  CUnit *reference = units[SIDE_SUPER];
  Program *program = reference->program;
  ShownLists shown = {reference, claim->declared, NULL, only_takes_nodes(claim->interface->client),
                      reference->addressed->len + units[SIDE_SUB]->addressed->len > 0};
  pair_shown_lists(&shown, claim->interface);
  pair_given_nodes(&shown, claim->interface->client);
  const Field *field = shown.left_out;
  const Global *global = takes_all(options) ? unit_shown_global(reference) : NULL;
  if (field || global)
    client_add_obstacle(program, claim->interface, "direct access",
                        program_name(program, "the %s '%s', which a header shows to the client",
                                     field ? "member" : "variable",
                                     field ? field->name : global->name),
                        field ? field->location : global->location);
  return !field && !global;
}

static const Statement *find_freed_item(const Record *class) {
  g_autoptr(GPtrArray) functions = call_graph_of_class(class);
  FOR_EACH (const Function, function, functions)
    FOR_EACH_STATEMENT (const Statement, statement, function)
      if (statement->kind == STATEMENT_DESTROY && statement->storage == STORAGE_MALLOC)
        return statement;
  return NULL;
}

// Nothing is compared, so the lists matter only to a client that must walk them to get nodes. An
// item is a value and no block, so nothing would notice if it were freed twice. Returns false if
// that may happen.
static bool prepare_alone(CUnit *unit, SubtypeClaim *claim) {
  ShownLists shown = {.reference = unit,
                      .lines = claim->declared,
                      .must_walk = only_takes_nodes(claim->interface->client)};
  if (shown.must_walk)
    pair_shown_lists(&shown, claim->interface);
  const Statement *freeing = find_freed_item(claim->interface->classes[SIDE_SUB]);
  if (freeing)
    client_add_obstacle(unit->program, claim->interface, "freeing items",
                        "the question whether an item is freed twice", freeing->location);
  return !freeing;
}

// The search may go on with clang's reading, but another compiler may build other code.
static void add_obstacle(CUnit *const units[SIDE_COUNT], Interface *interface) {
  const CUnit *unit = units[units[SIDE_SUB]->obstacle ? SIDE_SUB : SIDE_SUPER];
  if (unit->obstacle)
    client_add_obstacle(unit->program, interface, "compiling", unit->obstacle,
                        unit->obstacle_location);
}

// Of several files, the one that has the first operation names the side.
static Location locate_side(const CUnit *unit, const Client *client, Side side) {
  FOR_EACH_VALUE (const Signature, signature, client->signatures) {
    const Function *function = signature->function[side];
    if (function && !unit_is_header(unit, function->location.source))
      return (Location){function->location.source, 1, 1};
  }
  return (Location){unit->source, 1, 1};
}

static void resolve_callbacks(const CUnit *unit, const Interface *interface, Side side) {
  g_autoptr(GPtrArray) functions = call_graph_of_class(interface->classes[side]);
  g_autoptr(GPtrArray) targets = g_ptr_array_copy(unit->addressed, NULL, NULL);
  FOR_EACH (const Callback, callback, interface->client->callbacks)
    g_ptr_array_add(targets, (Function *)callback->function[side]);
  dispatchers_resolve(functions, targets);
}

// The replacement has to agree with some choice of the reference, and not with each. So one run of
// a reference that has drawn refutes nothing, not even a copy of itself.
static void refuse_draws(const Record *reference) {
  g_autoptr(GPtrArray) functions = call_graph_of_class(reference);
  FOR_EACH (Function, function, functions) {
    FOR_EACH_STATEMENT (Statement, statement, function)
      if (statement_draws(statement))
        statement_give_up(statement, "a call of rand in the reference");
    function_reorder(function);
  }
}

void units_claim(CUnit *const units[SIDE_COUNT], const COptions *options, bool is_alone) {
  CUnit *reference = units[SIDE_SUPER], *replacement = units[SIDE_SUB];
  const size_t errors = diagnostics_error_count(reference->diagnostics);
  g_autoptr(GPtrArray) functions = choose_functions(reference, options, is_alone);
  const Function *start = unit_translate(reference);
  const bool has_items = functions_take_items(functions);
  if (has_items)
    find_items(reference->program, 0, 0, functions);
  reference->roles = roles_read(options->roles, reference->diagnostics);
  g_autoptr(Client) client = infer_client(reference, functions);
  if (diagnostics_error_count(reference->diagnostics) > errors)
    return;
  client->start[SIDE_SUPER] = start;
  client->start[SIDE_SUB] = translate_replacement(replacement, functions, has_items);
  match_signatures(client, replacement);
  if (diagnostics_error_count(reference->diagnostics) > errors)
    return;
  client->shares_globals = client->holding != HOLDING_NOTHING &&
                           reference->global_changes + replacement->global_changes > 0;

  add_callback_variants(reference->program, client);
  client->uses_results = is_alone;
  client->malloc_fails = options->malloc_fails;
  if (client->malloc_fails)
    client_add_failing_signatures(client);

  const Location files[] = {[SIDE_SUPER] = locate_side(reference, client, SIDE_SUPER),
                            [SIDE_SUB] = locate_side(replacement, client, SIDE_SUB)};
  Claim *claim = claim_new(CLAIM_SUBTYPE, files[SIDE_SUB]);
  const Interface *interface = claim->subtype->interface =
      client_build(reference->program, g_steal_pointer(&client), files);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    resolve_callbacks(units[side], interface, side);
  if (!is_alone)
    refuse_draws(interface->classes[SIDE_SUPER]);
  if (options->malloc_fails)
    interface_fail_allocations(reference->program, interface);
  claim->subtype->interface->is_alone = is_alone;
  claim->name = is_alone ? g_strdup(SAFETY_CLAIM_NAME)
                         : g_strdup_printf("%s <: %s", interface->classes[SIDE_SUB]->name,
                                           interface->classes[SIDE_SUPER]->name);
  if (is_alone ? prepare_alone(reference, claim->subtype)
               : compare_shown_memory(units, options, claim->subtype))
    add_obstacle(units, claim->subtype->interface);
  roles_report_unused(reference->roles, functions, reference->diagnostics);
  if (diagnostics_error_count(reference->diagnostics) > errors)
    claim_free(claim);
  else
    g_ptr_array_add(reference->program->claims, claim);
}
