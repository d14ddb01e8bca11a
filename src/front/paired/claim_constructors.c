// Pairs the constructors of a %subtype claim: by its %construct lines, or else by signature.
#include "base/each.h"
#include "front/paired/claim_subtype.h"
#include "front/paired/lower.h"

// Before the first object exists, a client has nothing but plain values.
static void check_suppliable(Front *front, const Function *constructor, size_t parameter,
                             Location use) {
  const Local *local = &constructor->locals[parameter];
  if (!type_is_pointer(local->type))
    return;
  front_error(front, use,
              "a client can pass a constructor only int, bool and data, but %s's takes %s",
              constructor->name, type_name(local->type));
  diagnostics_note(front->diagnostics, constructor->location,
                   "make it private if clients do not use it");
}

static Operation *add_pair(Front *front, SubtypeClaim *claim, const Function *super,
                           const Function *sub, Location location) {
  for (size_t i = 1; i <= super->parameter_count; i++)
    check_suppliable(front, super, i, location);
  return interface_add(claim->interface, super, sub);
}

static const Function *resolve_side(Front *front, const SubtypeClaim *claim, Side side, Name name,
                                    size_t arity) {
  const Record *class = claim->interface->classes[side];
  if (!g_str_equal(name.text, class->name)) {
    front_error(front, name.location, "expected %s here, as in '%%construct %s(...) ~ %s(...)'",
                class->name, claim->interface->classes[SIDE_SUB]->name,
                claim->interface->classes[SIDE_SUPER]->name);
    return NULL;
  }
  const Function *constructor = resolve_constructor(front, class, arity, name.location);
  if (!constructor || constructor->visibility == VISIBILITY_PUBLIC)
    return constructor;
  front_error(front, name.location, "this constructor of %s is not public", constructor->name);
  return NULL;
}

static bool check_distinct(Front *front, const GPtrArray *names) {
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH (const Name, name, names)
    if (!g_hash_table_add(seen, (char *)name->text))
      return front_error(front, name->location, "'%s' names two arguments", name->text);
  return true;
}

static void read_construct_line(Front *front, SubtypeClaim *claim, const Line *line) {
  const Function *sub = resolve_side(front, claim, SIDE_SUB, line->first, line->expressions->len);
  const Function *super = resolve_side(front, claim, SIDE_SUPER, line->second, line->right->len);
  if (!sub || !super || !check_distinct(front, line->right))
    return;
  Operation *pair = add_pair(front, claim, super, sub, line->location);
  pair->constructor->text = span_text(line->text);
  for (size_t i = 0; i < sub->parameter_count; i++) {
    const Expr *expr = line->expressions->pdata[i];
    if (expr->kind == EXPR_ANY) {
      check_suppliable(front, sub, i + 1, expr->location);
      continue;
    }
    Function *method = constructor_add_argument(pair, i, expr->location);
    for (size_t j = 0; j < line->right->len; j++)
      method->locals[j + 1].name =
          front_keep_name(front, ((const Name *)line->right->pdata[j])->text);
    lower_function(front, method, expr);
  }
}

static void append_call(GString *text, const Function *constructor, const Function *names) {
  g_string_append_printf(text, "%s(", constructor->name);
  for (size_t i = 1; i <= constructor->parameter_count; i++)
    g_string_append_printf(text, "%s%s", i > 1 ? ", " : "", names ? names->locals[i].name : "?");
  g_string_append_c(text, ')');
}

static void assume_pair(Front *front, SubtypeClaim *claim, const Function *super,
                        const Function *sub, bool same_arguments, Location location) {
  Operation *pair = add_pair(front, claim, super, sub, location);
  pair->constructor->assumed = true;
  GString *text = g_string_new(NULL);
  append_call(text, sub, same_arguments ? super : NULL);
  g_string_append(text, " ~ ");
  append_call(text, super, super);
  pair->constructor->text = g_string_free(text, false);
  if (same_arguments)
    constructor_pass_arguments(pair, location);
  for (size_t i = 1; !same_arguments && i <= sub->parameter_count; i++)
    check_suppliable(front, sub, i, location);
}

static bool same_parameters(const Function *super, const Function *sub) {
  bool same = super->parameter_count == sub->parameter_count;
  for (size_t i = 1; same && i <= super->parameter_count; i++)
    same = type_alike(super->locals[i].type, sub->locals[i].type);
  return same;
}

// With no constructor of the same signature, each one of the subtype must do.
static void assume_partners(Front *front, SubtypeClaim *claim, const Function *super,
                            Location location) {
  const GPtrArray *constructors = claim->interface->classes[SIDE_SUB]->constructors;
  FOR_EACH (const Function, sub, constructors) {
    if (sub->visibility == VISIBILITY_PUBLIC && same_parameters(super, sub)) {
      assume_pair(front, claim, super, sub, true, location);
      return;
    }
  }
  FOR_EACH (const Function, sub, constructors)
    if (sub->visibility == VISIBILITY_PUBLIC)
      assume_pair(front, claim, super, sub, false, location);
}

static bool has_partner(const SubtypeClaim *claim, const Function *super) {
  FOR_EACH (const Operation, pair, claim->interface->constructors)
    if (pair->method[SIDE_SUPER] == super)
      return true;
  return false;
}

void pair_constructors(Front *front, SubtypeClaim *claim, const ClaimSyntax *syntax) {
  size_t errors = diagnostics_error_count(front->diagnostics);
  FOR_EACH (const Line, line, syntax->lines)
    if (line->kind == LINE_CONSTRUCT)
      read_construct_line(front, claim, line);
  if (diagnostics_error_count(front->diagnostics) > errors)
    return;
  const GPtrArray *constructors = claim->interface->classes[SIDE_SUPER]->constructors;
  FOR_EACH (const Function, super, constructors)
    if (super->visibility == VISIBILITY_PUBLIC && !has_partner(claim, super))
      assume_partners(front, claim, super, syntax->location);
  if (claim->interface->constructors->len == 0)
    front_error(front, syntax->location, "%s and %s must each have a public constructor",
                claim->interface->classes[SIDE_SUB]->name,
                claim->interface->classes[SIDE_SUPER]->name);
}
