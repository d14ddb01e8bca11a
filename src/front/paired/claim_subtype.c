// Reads a %subtype claim.
#include "front/paired/claim_subtype.h"

#include "base/each.h"
#include "front/paired/load.h"
#include "front/paired/lower.h"

static void read_relation(Front *front, SubtypeClaim *claim, const Line *line) {
  Function *method = function_new("%relation", claim->interface->classes[SIDE_SUB], line->location);
  method->result.kind = TYPE_BOOL;
  method->parameter_count = SIDE_COUNT;
  function_add_local(method, "super", type_reference_to(claim->interface->classes[SIDE_SUPER]));
  function_add_local(method, "sub", type_reference_to(claim->interface->classes[SIDE_SUB]));
  Relation relation = {method, span_text(line->text), line->location};
  g_array_append_val(claim->relations, relation);
  lower_function(front, method, line->expr);
}

static void reach_class(GPtrArray *classes, const Record *class) {
  for (; class && !g_ptr_array_find(classes, class, NULL); class = class->base)
    g_ptr_array_add(classes, (Record *)class);
}

// Adds the classes that the method creates or is handed, and returns its first free choice.
static const Statement *scan_method(GPtrArray *classes, const Function *method) {
  for (size_t i = 1; i <= method->parameter_count; i++)
    reach_class(classes, type_object(method->locals[i].type));
  FOR_EACH_STATEMENT (const Statement, statement, method) {
    if (statement->kind == STATEMENT_CHOOSE)
      return statement;
    if (statement->kind == STATEMENT_NEW)
      reach_class(classes, type_object(type_reference_to(statement->record)));
  }
  return NULL;
}

// "Returns equal values" means nothing for a method that may return any.
static void forbid_choices(Front *front, const SubtypeClaim *claim, Location location) {
  g_autoptr(GPtrArray) classes = g_ptr_array_new();
  reach_class(classes, claim->interface->classes[SIDE_SUPER]);
  reach_class(classes, claim->interface->classes[SIDE_SUB]);
  FOR_EACH (const Record, class, classes) {
    g_autoptr(GPtrArray) methods = g_ptr_array_copy(class->constructors, NULL, NULL);
    g_ptr_array_extend(methods, class->methods, NULL, NULL);
    FOR_EACH (const Function, method, methods) {
      const Statement *choice = method->owner == class ? scan_method(classes, method) : NULL;
      if (!choice)
        continue;
      front_error(front, choice->location,
                  "a free choice is for the drivers of %%preserve: the classes of a "
                  "%%subtype claim must be deterministic");
      diagnostics_note(front->diagnostics, location, "this claim uses %s", class->name);
    }
  }
}

static void limit_arity(Front *front, const Function *method, size_t arity) {
  if (MAX(arity, method->parameter_count) > OPERATION_MAX_ARITY)
    front_error(front, method->location,
                "too many parameters: a call in a %%subtype claim takes at most %d",
                OPERATION_MAX_ARITY);
}

// The client chooses the arguments of Super's constructor, and those of Sub's that are `?`.
static void limit_arities(Front *front, const SubtypeClaim *claim) {
  FOR_EACH (const Operation, pair, claim->interface->methods)
    limit_arity(front, pair->method[SIDE_SUB], 0);
  FOR_EACH (const Operation, pair, claim->interface->constructors) {
    size_t arity = pair->method[SIDE_SUPER]->parameter_count;
    for (size_t i = 0; i < pair->method[SIDE_SUB]->parameter_count; i++)
      arity += !pair->constructor->arguments[i];
    limit_arity(front, pair->method[SIDE_SUB], arity);
  }
}

static Claim *read_claim(Front *front, const Record *sub, const Record *super,
                         const ClaimSyntax *syntax) {
  size_t errors = diagnostics_error_count(front->diagnostics);
  g_autoptr(Claim) claim = claim_new(CLAIM_SUBTYPE, syntax->location);
  claim->name = g_strdup_printf("%s <: %s", sub->name, super->name);
  SubtypeClaim *subtype = claim->subtype;
  subtype->interface = interface_new(super, sub);

  read_field_lines(front, subtype, syntax->lines);
  if (diagnostics_error_count(front->diagnostics) == errors)
    pair_methods(front, subtype, syntax);
  pair_constructors(front, subtype, syntax);
  if (diagnostics_error_count(front->diagnostics) == errors)
    limit_arities(front, subtype);
  FOR_EACH (const Line, line, syntax->lines)
    if (line->kind == LINE_RELATION)
      read_relation(front, subtype, line);
  read_formula_lines(front, subtype, syntax);
  forbid_choices(front, subtype, syntax->location);
  if (diagnostics_error_count(front->diagnostics) > errors)
    return NULL;
  interface_infer_roles(subtype->interface);
  return g_steal_pointer(&claim);
}

Claim *claim_read_subtype(Front *front, const ClaimSyntax *syntax) {
  const Record *sub = resolve_class(front, syntax->first);
  const Record *super = resolve_class(front, syntax->second);
  return sub && super ? read_claim(front, sub, super, syntax) : NULL;
}

// A claim without lines needs nothing but its two classes.
Claim *claim_new_subtype(const Program *program, const Record *sub, const Record *super,
                         Diagnostics *diagnostics) {
  (void)program;
  Front front = {.diagnostics = diagnostics};
  g_autoptr(GPtrArray) lines = g_ptr_array_new();
  return read_claim(&front, sub, super, &(ClaimSyntax){.location = sub->location, .lines = lines});
}
