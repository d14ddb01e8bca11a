// The life cycle of claims, and the text of a correspondence.
#include "program/claim.h"

void path_format(const Path *path, GString *out) {
  if (path->length == 0)
    g_string_append(out, "null");
  for (size_t i = 0; i < path->length; i++)
    g_string_append_printf(out, "%s%s", i > 0 ? "." : "", path->fields[i]->name);
}

Correspondence *correspondence_new(void) {
  Correspondence *correspondence = g_new(Correspondence, 1);
  correspondence->roots = g_array_new(false, true, sizeof(RootPair));
  correspondence->fields = g_array_new(false, true, sizeof(FieldPair));
  return correspondence;
}

void correspondence_free(Correspondence *correspondence) {
  if (!correspondence)
    return;
  g_array_unref(correspondence->roots);
  g_array_unref(correspondence->fields);
  g_free(correspondence);
}

bool correspondence_is_empty(const Correspondence *correspondence) {
  return correspondence->roots->len == 0 && correspondence->fields->len == 0;
}

void correspondence_format(const Correspondence *correspondence, const char *indent, GString *out) {
  for (size_t i = 0; i < correspondence->roots->len; i++) {
    const RootPair *pair = &g_array_index(correspondence->roots, RootPair, i);
    g_string_append_printf(out, "%s%%field ", indent);
    path_format(&pair->path[SIDE_SUB], out);
    g_string_append(out, " ~ ");
    path_format(&pair->path[SIDE_SUPER], out);
    g_string_append_c(out, '\n');
  }
  for (size_t i = 0; i < correspondence->fields->len; i++) {
    const FieldPair *pair = &g_array_index(correspondence->fields, FieldPair, i);
    const Field *sub = pair->field[SIDE_SUB], *super = pair->field[SIDE_SUPER];
    g_string_append_printf(out, "%s%%field %s.%s ~ %s.%s\n", indent, sub->node->name, sub->name,
                           super->node->name, super->name);
  }
}

static void subtype_claim_free(SubtypeClaim *claim) {
  g_array_unref(claim->constructors);
  g_array_unref(claim->methods);
  correspondence_free(claim->declared);
  g_array_unref(claim->relations);
  g_array_unref(claim->invariants);
  g_array_unref(claim->brands);
  g_array_unref(claim->atoms);
  g_free(claim);
}

static void preserve_claim_free(PreserveClaim *claim) {
  g_array_unref(claim->changes);
  g_ptr_array_unref(claim->affected);
  g_free(claim);
}

void claim_free(Claim *claim) {
  if (!claim)
    return;
  if (claim->kind == CLAIM_SUBTYPE)
    subtype_claim_free(claim->subtype);
  else if (claim->kind == CLAIM_PRESERVE)
    preserve_claim_free(claim->preserve);
  g_free(claim->name);
  g_free(claim);
}

const char *claim_kind_name(ClaimKind kind) {
  static const char *const names[] = {[CLAIM_SUBTYPE] = "subtype",
                                      [CLAIM_PRESERVE] = "preserve",
                                      [CLAIM_REFACTORING] = "refactoring"};
  return names[kind];
}
