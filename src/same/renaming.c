// Two hash tables, one for each direction, and a trail by which pairs are taken back.
#include "same/renaming.h"

#include "base/each.h"

struct Renaming {
  GHashTable *partners[SIDE_COUNT];
  GPtrArray *trail; // Super's half of each pair, the oldest first
};

Renaming *renaming_new(void) {
  Renaming *renaming = g_new(Renaming, 1);
  *renaming =
      (Renaming){{g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)}, g_ptr_array_new()};
  return renaming;
}

void renaming_free(Renaming *renaming) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    g_hash_table_unref(renaming->partners[side]);
  g_ptr_array_unref(renaming->trail);
  g_free(renaming);
}

const void *renaming_partner(const Renaming *renaming, Side side, const void *declaration) {
  return g_hash_table_lookup(renaming->partners[side], declaration);
}

size_t renaming_size(const Renaming *renaming) {
  return renaming->trail->len;
}

void renaming_undo(Renaming *renaming, size_t size) {
  while (renaming->trail->len > size) {
    const void *super = g_ptr_array_steal_index(renaming->trail, renaming->trail->len - 1);
    g_hash_table_remove(renaming->partners[SIDE_SUB],
                        renaming_partner(renaming, SIDE_SUPER, super));
    g_hash_table_remove(renaming->partners[SIDE_SUPER], super);
  }
}

bool renaming_pair(Renaming *renaming, const void *super, const void *sub) {
  const void *known = renaming_partner(renaming, SIDE_SUPER, super);
  if (known || renaming_partner(renaming, SIDE_SUB, sub))
    return known == sub;
  g_hash_table_insert(renaming->partners[SIDE_SUPER], (gpointer)super, (gpointer)sub);
  g_hash_table_insert(renaming->partners[SIDE_SUB], (gpointer)sub, (gpointer)super);
  g_ptr_array_add(renaming->trail, (gpointer)super);
  return true;
}

// The static class of an object decides nothing: what counts is the class that it was created with.
bool renaming_pair_types(Renaming *renaming, Type super, Type sub) {
  if (!type_alike(super, sub))
    return false;
  if (super.kind == TYPE_ADDRESS)
    return renaming_pair_layouts(renaming, super.record, sub.record);
  return !type_is_node(super) || renaming_pair(renaming, super.record, sub.record);
}

bool renaming_pair_fields(Renaming *renaming, const Field *super, const Field *sub) {
  return renaming_pair(renaming, super, sub) &&
         renaming_pair_types(renaming, super->type, sub->type) &&
         renaming_pair_types(renaming, type_reference_to(super->record),
                             type_reference_to(sub->record));
}

// If both sides used one global, each would see what the other has done to it.
bool renaming_pair_globals(Renaming *renaming, const Global *super, const Global *sub) {
  return renaming_pair(renaming, super, sub) && !renaming_partner(renaming, SIDE_SUB, super) &&
         !renaming_partner(renaming, SIDE_SUPER, sub) && super->count == sub->count &&
         (super->text && sub->text ? memcmp(super->text, sub->text, super->count) == 0
                                   : super->text == sub->text) &&
         renaming_pair_layouts(renaming, super->record, sub->record);
}

// A layout is noted under the record's list of fields, since two nodes can be partners without it.
bool renaming_pair_layouts(Renaming *renaming, const Record *super, const Record *sub) {
  if (!super || !sub)
    return super == sub;
  if (renaming_partner(renaming, SIDE_SUPER, super->fields) == sub->fields)
    return true;
  if (super->size != sub->size || super->fields->len != sub->fields->len ||
      !renaming_pair(renaming, super->fields, sub->fields))
    return false;
  FOR_EACH (const Field, field, super->fields) {
    const Field *partner = sub->fields->pdata[field_index];
    if (field->offset != partner->offset || !renaming_pair_fields(renaming, field, partner))
      return false;
  }
  return true;
}

// The path to a sentinel has an empty partner, so such a line is refused.
static bool pair_paths(Renaming *renaming, const Path *super, const Path *sub) {
  bool alike = super->length == sub->length;
  for (size_t i = 0; alike && i < super->length; i++)
    alike = renaming_pair_fields(renaming, super->fields[i], sub->fields[i]);
  return alike;
}

bool renaming_pair_lines(Renaming *renaming, const Correspondence *lines) {
  FOR_EACH_VALUE (const RootPair, line, lines->roots)
    if (!pair_paths(renaming, &line->path[SIDE_SUPER], &line->path[SIDE_SUB]))
      return false;
  FOR_EACH_VALUE (const FieldPair, line, lines->fields)
    if (!renaming_pair_fields(renaming, line->field[SIDE_SUPER], line->field[SIDE_SUB]))
      return false;
  return true;
}
