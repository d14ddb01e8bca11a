// The life cycle of claims, and the text of a correspondence.
#include "ir/claim.h"

#include "base/each.h"
#include "logic/vocabulary.h"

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

Correspondence *correspondence_mirror_super(const Correspondence *lines) {
  Correspondence *mirror = correspondence_new();
  for (size_t i = 0; i < lines->roots->len; i++) {
    RootPair root = g_array_index(lines->roots, RootPair, i);
    if (root.path[SIDE_SUB].length > 0)
      root.path[SIDE_SUB] = root.path[SIDE_SUPER];
    if (root.path[SIDE_SUPER].length > 0)
      g_array_append_val(mirror->roots, root);
  }
  for (size_t i = 0; i < lines->fields->len; i++) {
    FieldPair line = g_array_index(lines->fields, FieldPair, i);
    line.field[SIDE_SUB] = line.field[SIDE_SUPER];
    g_array_append_val(mirror->fields, line);
  }
  return mirror;
}

bool correspondence_is_empty(const Correspondence *correspondence) {
  return correspondence->roots->len == 0 && correspondence->fields->len == 0;
}

GPtrArray *correspondence_fields(const Correspondence *correspondence) {
  GPtrArray *fields = g_ptr_array_new();
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    FOR_EACH_VALUE (const RootPair, pair, correspondence->roots)
      for (size_t i = 0; i < pair->path[side].length; i++)
        g_ptr_array_add(fields, (gpointer)pair->path[side].fields[i]);
    FOR_EACH_VALUE (const FieldPair, pair, correspondence->fields)
      g_ptr_array_add(fields, (gpointer)pair->field[side]);
  }
  return fields;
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
    g_string_append_printf(out, "%s%%field %s.%s ~ %s.%s\n", indent, field_node(sub)->name,
                           sub->name, field_node(super)->name, super->name);
  }
}

static void relation_clear(Relation *relation) {
  function_free((Function *)relation->holds);
  g_free(relation->text);
}

static void claim_formula_clear(ClaimFormula *formula) {
  g_free(formula->text);
}

static GArray *new_array(size_t element_size, GDestroyNotify clear) {
  GArray *array = g_array_new(false, true, element_size);
  g_array_set_clear_func(array, clear);
  return array;
}

static SubtypeClaim *subtype_claim_new(void) {
  SubtypeClaim *claim = g_new0(SubtypeClaim, 1);
  claim->declared = correspondence_new();
  claim->relations = new_array(sizeof(Relation), (GDestroyNotify)relation_clear);
  claim->invariants = new_array(sizeof(ClaimFormula), (GDestroyNotify)claim_formula_clear);
  claim->brands = new_array(sizeof(ClaimFormula), (GDestroyNotify)claim_formula_clear);
  claim->objects = g_ptr_array_new_with_free_func(g_free);
  claim->atoms = new_array(sizeof(Atom), NULL);
  return claim;
}

// It comes before the objects that it holds.
const StaticObject *claim_client_object(const SubtypeClaim *claim, Side side, Holder holder) {
  FOR_EACH (const StaticObject, object, claim->objects)
    if (object->side == side && object->holder == holder)
      return object;
  g_assert_not_reached();
}

Claim *claim_new(ClaimKind kind, Location location) {
  Claim *claim = g_new(Claim, 1);
  *claim = (Claim){.kind = kind, .location = location};
  if (kind == CLAIM_SUBTYPE) {
    claim->subtype = subtype_claim_new();
  } else if (kind == CLAIM_PRESERVE) {
    claim->preserve = g_new0(PreserveClaim, 1);
    claim->preserve->changes = new_array(sizeof(ClassChange), NULL);
    claim->preserve->affected = g_ptr_array_new();
  } else if (kind == CLAIM_SAFETY) {
    claim->safety = g_new0(SafetyClaim, 1);
  }
  return claim;
}

static void subtype_claim_free(SubtypeClaim *claim) {
  interface_free(claim->interface);
  correspondence_free(claim->declared);
  g_array_unref(claim->relations);
  g_array_unref(claim->invariants);
  g_array_unref(claim->brands);
  g_ptr_array_unref(claim->objects);
  g_array_unref(claim->atoms);
  vocabulary_free(claim->vocabulary);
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
  else if (claim->kind == CLAIM_SAFETY)
    g_free(claim->safety);
  else
    claim->free_refactoring(claim->refactoring);
  g_free(claim->name);
  g_free(claim->exports);
  g_free(claim);
}

const char *claim_kind_name(ClaimKind kind) {
  static const char *const names[] = {[CLAIM_SUBTYPE] = "subtype",
                                      [CLAIM_PRESERVE] = "preserve",
                                      [CLAIM_REFACTORING] = "refactoring",
                                      [CLAIM_SAFETY] = "safety"};
  return names[kind];
}
