// Reads a %preserve claim.
#include "base/each.h"
#include "front/paired/front.h"

static const Record *after_change(const PreserveClaim *claim, const Record *class) {
  FOR_EACH_VALUE (const ClassChange, change, claim->changes)
    if (change->before == class)
      return change->after;
  return class;
}

static void read_change(Front *front, PreserveClaim *claim, const Line *line) {
  ClassChange change = {resolve_class(front, line->first), NULL, line->location};
  change.after = resolve_class(front, line->second);
  if (!change.before || !change.after)
    return;
  if (change.before == change.after)
    front_error(front, line->second.location,
                "this changes nothing; name the class that replaces %s", line->first.text);
  else if (after_change(claim, change.before) != change.before)
    front_error(front, line->first.location, "%s is already changed to %s", line->first.text,
                after_change(claim, change.before)->name);
  else
    g_array_append_val(claim->changes, change);
}

static void read_affected(Front *front, PreserveClaim *claim, const Line *line) {
  FOR_EACH (const Name, name, line->left) {
    const Record *class = resolve_class(front, *name);
    if (class && !g_ptr_array_find(claim->affected, class, NULL))
      g_ptr_array_add(claim->affected, (Record *)class);
  }
}

static bool type_survives(const PreserveClaim *claim, Type before, Type after) {
  return before.kind == after.kind &&
         (!type_is_object(before) || type_object(before) == type_object(after) ||
          after_change(claim, type_object(before)) == type_object(after));
}

static bool replaces(const PreserveClaim *claim, const Function *before, const Function *after) {
  bool same = after->visibility == VISIBILITY_PUBLIC &&
              (before->is_constructor || g_str_equal(before->name, after->name)) &&
              before->parameter_count == after->parameter_count &&
              type_survives(claim, before->result, after->result);
  for (size_t i = 1; same && i <= before->parameter_count; i++)
    same = type_survives(claim, before->locals[i].type, after->locals[i].type);
  return same;
}

// The rest of the program stays as it is, so the new class must accept every call of the old.
static void check_interface(Front *front, const PreserveClaim *claim, const ClassChange *change,
                            const GPtrArray *before, const GPtrArray *after) {
  FOR_EACH (const Function, method, before) {
    bool found = method->visibility != VISIBILITY_PUBLIC;
    for (size_t j = 0; j < after->len && !found; j++)
      found = replaces(claim, method, after->pdata[j]);
    if (found)
      continue;
    g_autoptr(GString) signature = g_string_new(NULL);
    function_format_signature(method, signature);
    front_error(front, change->location, "%s has no public %s to replace '%s'", change->after->name,
                method->is_constructor ? "constructor" : "method", signature->str);
    diagnostics_note(front->diagnostics, method->location, "%s declares it here",
                     method->owner->name);
  }
}

static void read_entry(Front *front, PreserveClaim *claim, const ClaimSyntax *syntax) {
  claim->driver = resolve_class(front, syntax->first);
  if (!claim->driver)
    return;
  resolve_constructor(front, claim->driver, 0, syntax->first.location);
  claim->entry = resolve_method(front, claim->driver, syntax->second);
  for (size_t i = 1; claim->entry && i <= claim->entry->parameter_count; i++)
    if (type_is_pointer(claim->entry->locals[i].type))
      front_error(front, syntax->second.location,
                  "an entry method can take only int, bool and data, but '%s' is a %s",
                  claim->entry->locals[i].name, type_name(claim->entry->locals[i].type));
}

Claim *claim_read_preserve(Front *front, const ClaimSyntax *syntax) {
  size_t errors = diagnostics_error_count(front->diagnostics);
  g_autoptr(Claim) claim = claim_new(CLAIM_PRESERVE, syntax->location);
  claim->name = g_strdup_printf("%s.%s", syntax->first.text, syntax->second.text);
  PreserveClaim *preserve = claim->preserve;
  read_entry(front, preserve, syntax);
  bool has_change = false;
  FOR_EACH (const Line, line, syntax->lines) {
    has_change |= line->kind == LINE_CHANGE;
    (line->kind == LINE_CHANGE ? read_change : read_affected)(front, preserve, line);
  }
  if (!has_change)
    front_error(front, syntax->location, "this claim needs a line such as '%%change Old => New'");
  FOR_EACH_VALUE (const ClassChange, change, preserve->changes) {
    const Record *before = change->before, *after = change->after;
    check_interface(front, preserve, change, before->constructors, after->constructors);
    check_interface(front, preserve, change, before->methods, after->methods);
  }
  return diagnostics_error_count(front->diagnostics) == errors ? g_steal_pointer(&claim) : NULL;
}
