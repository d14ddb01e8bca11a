#include "prove/safety/meanings.h"

#include "base/each.h"
#include "prove/safety/vocabulary.h"

#include <inttypes.h>

const HeapNode *safety_proof_meeting(const SafetyProof *proof, size_t label) {
  FOR_EACH_VALUE (const HeapNode, node, proof->code->nodes)
    if (node->starts_statement &&
        script_label(proof->encoding.script, proof->encoding.points[node_index]) == label)
      return node;
  return NULL;
}

const Statement *safety_proof_statement(const SafetyProof *proof, size_t label) {
  return script_label_place(proof->encoding.script, label).at[SIDE_SUB];
}

static size_t find(const SafetyProof *proof, const char *family, const char *member) {
  g_autofree char *name = family ? g_strdup_printf("%s[%s]", family, member) : g_strdup(member);
  return vocabulary_find(proof->analysis->vocabulary, name);
}

static void add(GArray *meanings, PredicateMeaning meaning) {
  if (meaning.predicate != NO_PREDICATE && meaning.name)
    g_array_append_val(meanings, meaning);
}

// Such as "next=&head" or "colour=1". NULL for what goes without saying: a null pointer has no
// arrow, and an int is just set.
static const char *describe_value(const SafetyProof *proof, const Slot *slot, KnownValue value) {
  Script *script = proof->encoding.script;
  if (value.kind == KNOWN_JUNK)
    return slot->holds_pointers ? script_text(script, "%s unset", slot->name) : NULL;
  if (value.kind == KNOWN_ADDRESS)
    return script_text(script, "%s=&%s", slot->name,
                       layout_fixed_block(proof->code->layout, value.block).name);
  return value.kind == KNOWN_CONSTANT && !slot->holds_pointers && !slot->is_exact
             ? script_text(script, "%s=%" PRId64, slot->name, value.number)
             : NULL;
}

// Whether an edge owns its target is the proof's own business.
static void add_slot(const SafetyProof *proof, const Slot *slot, GArray *meanings) {
  const HeapEncoding *encoding = &proof->encoding;
  FOR_EACH_VALUE (const KnownValue, value, slot->values) {
    const char *name = safety_value(encoding, slot, value_index);
    if (value->kind != KNOWN_POINTER) {
      add(meanings, (PredicateMeaning){find(proof, NULL, name), ROLE_FLAG,
                                       .name = describe_value(proof, slot, *value)});
      continue;
    }
    const bool owns = safety_find_link(encoding, slot, value_index)->owns;
    add(meanings, (PredicateMeaning){find(proof, "own", name), ROLE_LINK, .name = slot->name,
                                     .backbone = true});
    add(meanings, (PredicateMeaning){find(proof, "ref", name), ROLE_LINK, .name = slot->name,
                                     .backbone = owns});
    add(meanings,
        (PredicateMeaning){find(proof, "dangling", name), ROLE_FLAG,
                           .name = script_text(encoding->script, "%s dangles", slot->name)});
  }
}

GArray *safety_proof_meanings(const SafetyProof *proof, size_t label) {
  GArray *meanings = g_array_new(false, false, sizeof(PredicateMeaning));
  const HeapLayout *layout = proof->code->layout;
  const HeapNode *node = safety_proof_meeting(proof, label);
  for (size_t number = 0; number < (node ? node->name_count : proof->code->registers); number++) {
    const char *x = safety_register(&proof->encoding, number);
    add(meanings,
        (PredicateMeaning){find(proof, NULL, x), ROLE_LOCAL, .name = node ? node->names[number] : x,
                           .target = find(proof, "junk", x)});
  }
  add(meanings, (PredicateMeaning){find(proof, NULL, "freed"), ROLE_FREED, .name = "freed"});
  FOR_EACH (const Slot, slot, layout->slots)
    if (safety_tracks(&proof->encoding, slot) && !slot->saves_for)
      add_slot(proof, slot, meanings);
  FOR_EACH_VALUE (const BlockType, type, layout->block_types)
    if (layout->block_types->len > 1)
      add(meanings, (PredicateMeaning){find(proof, NULL, safety_type(&proof->encoding, type_index)),
                                       ROLE_FLAG, .name = type->record->name});
  return meanings;
}
