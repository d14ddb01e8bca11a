// Pairs the public methods of the two classes of a %subtype claim.
#include "base/each.h"
#include "front/paired/claim_subtype.h"

typedef enum Agreement { TYPES_AGREE, TYPES_LACK_FIELD_LINES, TYPES_DIFFER } Agreement;

static Agreement compare_types(const SubtypeClaim *claim, Type super, Type sub) {
  if (!type_alike(super, sub))
    return TYPES_DIFFER;
  if (type_is_node(super))
    return structs_correspond(claim->declared, type_node(super), type_node(sub))
               ? TYPES_AGREE
               : TYPES_LACK_FIELD_LINES;
  bool own_classes = type_is_object(super) &&
                     class_extends(claim->interface->classes[SIDE_SUPER], type_object(super)) &&
                     class_extends(claim->interface->classes[SIDE_SUB], type_object(sub));
  return own_classes || type_equal(super, sub) ? TYPES_AGREE : TYPES_DIFFER;
}

static Agreement compare_signatures(const SubtypeClaim *claim, const Function *super,
                                    const Function *sub) {
  if (super->parameter_count != sub->parameter_count)
    return TYPES_DIFFER;
  Agreement worst = compare_types(claim, super->result, sub->result);
  for (size_t i = 1; i <= super->parameter_count; i++)
    worst = MAX(worst, compare_types(claim, super->locals[i].type, sub->locals[i].type));
  return worst;
}

static bool is_paired(const SubtypeClaim *claim, const Function *super, const Function *sub) {
  FOR_EACH (const Operation, pair, claim->interface->methods)
    if ((!super || pair->method[SIDE_SUPER] == super) && (!sub || pair->method[SIDE_SUB] == sub))
      return true;
  return false;
}

// Whether the %field lines are left to be inferred. A claim that no user wrote has no report to
// show them in, and what an %invariant means depends on them.
static bool infers_lines(const SubtypeClaim *claim, const ClaimSyntax *syntax) {
  FOR_EACH (const Line, line, syntax->lines)
    if (line->kind == LINE_INVARIANT)
      return false;
  return syntax->first.text && correspondence_is_empty(claim->declared);
}

static void add_pair(Front *front, SubtypeClaim *claim, const ClaimSyntax *syntax,
                     const Function *super, const Function *sub, Location location) {
  if (is_paired(claim, super, sub))
    return;
  interface_add(claim->interface, super, sub);
  Agreement agreement = compare_signatures(claim, super, sub);
  if (agreement == TYPES_AGREE ||
      (agreement == TYPES_LACK_FIELD_LINES && infers_lines(claim, syntax)))
    return;
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_append_printf(text, "%s's '", claim->interface->classes[SIDE_SUB]->name);
  function_format_signature(sub, text);
  g_string_append_printf(text, "' and %s's '", claim->interface->classes[SIDE_SUPER]->name);
  function_format_signature(super, text);
  front_error(front, location, "%s' %s", text->str,
              agreement == TYPES_DIFFER
                  ? "have different signatures"
                  : "pass nodes, so they need %field lines that pair those structs");
  diagnostics_note(front->diagnostics, sub->location, "'%s' is declared here", sub->name);
}

static const Function *resolve_public_method(Front *front, const Record *class, Name name) {
  const Function *method = resolve_method(front, class, name);
  if (!method || method->visibility == VISIBILITY_PUBLIC)
    return method;
  front_error(front, name.location, "%s's '%s' is not public", class->name, name.text);
  return NULL;
}

static bool check_method_lines(Front *front, const SubtypeClaim *claim, const GPtrArray *lines) {
  bool valid = true;
  FOR_EACH (const Line, line, lines) {
    if (line->kind != LINE_METHOD)
      continue;
    const Record *sub = claim->interface->classes[SIDE_SUB],
                 *super = claim->interface->classes[SIDE_SUPER];
    if (!class_find_method(sub, line->first.text) && class_find_method(super, line->first.text) &&
        class_find_method(sub, line->second.text)) {
      front_error(front, line->first.location,
                  "the subtype's side comes first: write '%%method %s ~ %s'", line->second.text,
                  line->first.text);
      valid = false;
      continue;
    }
    valid &= resolve_public_method(front, sub, line->first) != NULL;
    valid &= resolve_public_method(front, super, line->second) != NULL;
  }
  return valid;
}

static void find_partners(Front *front, SubtypeClaim *claim, const ClaimSyntax *syntax,
                          const Function *super) {
  const Record *class = claim->interface->classes[SIDE_SUB];
  FOR_EACH (const Line, line, syntax->lines)
    if (line->kind == LINE_METHOD && g_str_equal(line->second.text, super->name))
      add_pair(front, claim, syntax, super, class_find_method(class, line->first.text),
               line->location);
  const Function *namesake = class_find_method(class, super->name);
  if (namesake && namesake->visibility == VISIBILITY_PUBLIC)
    add_pair(front, claim, syntax, super, namesake, syntax->location);
  if (is_paired(claim, super, NULL))
    return;
  report_unknown(front->diagnostics, (Name){super->name, syntax->location},
                 add_method_names(g_ptr_array_new(), class),
                 "%s has no public method to replace %s's '%s'", class->name,
                 claim->interface->classes[SIDE_SUPER]->name, super->name);
  diagnostics_note(front->diagnostics, super->location,
                   "if it has another name, add '%%method NAME ~ %s' to the claim", super->name);
}

static void add_new_method(Front *front, SubtypeClaim *claim, const ClaimSyntax *syntax,
                           const Function *method) {
  for (size_t i = 1; i <= method->parameter_count; i++) {
    if (type_is_node(method->locals[i].type) && correspondence_is_empty(claim->declared) &&
        !infers_lines(claim, syntax)) {
      front_error(front, syntax->location,
                  "%s's new method '%s' takes a node, so the claim needs %%field lines",
                  claim->interface->classes[SIDE_SUB]->name, method->name);
      diagnostics_note(front->diagnostics, method->location, "a helper should be private");
      break;
    }
  }
  interface_add(claim->interface, NULL, method);
}

void pair_methods(Front *front, SubtypeClaim *claim, const ClaimSyntax *syntax) {
  if (!check_method_lines(front, claim, syntax->lines))
    return;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    const GPtrArray *methods = claim->interface->classes[side]->methods;
    FOR_EACH (const Function, method, methods) {
      if (method->visibility != VISIBILITY_PUBLIC)
        continue;
      if (side == SIDE_SUPER)
        find_partners(front, claim, syntax, method);
      else if (!is_paired(claim, NULL, method))
        add_new_method(front, claim, syntax, method);
    }
  }
}
