#include "prove/safety/vocabulary.h"

#include "base/each.h"

#include <inttypes.h>

bool safety_tracks(const HeapEncoding *encoding, const Slot *slot) {
  FOR_EACH_VALUE (const HeapLink, link, encoding->links)
    if (link->slot == slot && link->owns)
      return true;
  return slot->is_loaded;
}

const HeapLink *safety_find_link(const HeapEncoding *encoding, const Slot *slot, size_t value) {
  FOR_EACH_VALUE (const HeapLink, link, encoding->links)
    if (link->slot == slot && link->value == value)
      return link;
  return NULL;
}

// ---- Names. A number at the end keeps them apart, whatever the source calls things.

static const char *numbered(const HeapEncoding *encoding, const char *name, size_t number) {
  g_autofree char *word =
      g_strcanon(g_strndup(name, 40), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
  return script_text(encoding->script, "%s%s_%zu", g_ascii_isalpha(*word) ? "" : "a", word, number);
}

const char *safety_register(const HeapEncoding *encoding, size_t number) {
  return script_text(encoding->script, "x%zu", number + 1);
}

const char *safety_type(const HeapEncoding *encoding, size_t block_type) {
  const Record *record = layout_block_type(encoding->code->layout, block_type).record;
  return script_text(encoding->script, "is[%s]", numbered(encoding, record->name, block_type));
}

const char *safety_slot(const HeapEncoding *encoding, const Slot *slot) {
  return numbered(encoding, slot->name, slot->index);
}

const char *safety_value(const HeapEncoding *encoding, const Slot *slot, size_t value) {
  const char *field = safety_slot(encoding, slot);
  const KnownValue held = slot_value(slot, value);
  if (held.kind == KNOWN_POINTER)
    return script_text(encoding->script, "%s_to%zu", field, value - SLOT_ZERO);
  const char *what = held.kind == KNOWN_JUNK  ? "junk"
                     : held.kind == KNOWN_ANY ? "set"
                     : value == SLOT_ZERO
                         ? "zero"
                         : script_text(encoding->script, "c%zu", value - SLOT_ZERO);
  return script_text(encoding->script, "has[%s,%s]", field, what);
}

const char *safety_site(const HeapEncoding *encoding, const HeapStep *step) {
  const Location at = heap_program_node(encoding->code, step->to)->at->location;
  return encoding->sharpness == SHARPNESS_HIGH
             ? script_text(encoding->script, "from[line%u_%u]", at.line, at.column)
             : NULL;
}

// ---- Sets

// Whether the blocks of this type form trees: two of their slots own blocks of the same type.
static bool branches(const HeapEncoding *encoding, size_t block_type) {
  size_t children = 0;
  FOR_EACH_VALUE (const HeapLink, link, encoding->links)
    children += link->owns && !link->slot->saves_for && link->slot->block_type == block_type &&
                link_target(link).block == block_type;
  return children > 1;
}

static void rate(const HeapEncoding *encoding, const char *predicate, Sharpness least) {
  script_set(encoding->script, encoding->sharpness >= least ? "Sharp" : "Marked", predicate);
}

static void declare_link(const HeapEncoding *encoding, const HeapLink *link) {
  static const char *const SETS[] = {"Up", "Near", "Far", "Mutual"};
  static const char *const TRAITS[] = {"up", "near", "far", "mutual"};
  static const char *const ALWAYS[] = {"referred", "shared", "dangling"};
  Script *script = encoding->script;
  const char *name = safety_value(encoding, link->slot, link->value);
  script_set(script, "Link", name);
  if (link->owns) {
    script_set(script, "Backbone", name);
    rate(encoding, script_text(script, "by[%s]", name), SHARPNESS_HIGH);
    rate(encoding, script_text(script, "refers[%s]", name), SHARPNESS_USUAL);
  }
  for (EdgeTrait trait = EDGE_UP; trait < EDGE_TRAIT_COUNT; trait++)
    if (link->traits[trait]) {
      script_set(script, SETS[trait], name);
      rate(encoding, script_text(script, "%s[%s]", TRAITS[trait], name), SHARPNESS_USUAL);
    }
  // In a tree, being pointed to from below is having a child.
  const bool leads_up = link->traits[EDGE_UP] && !link->slot->saves_for &&
                        branches(encoding, link_target(link).block);
  for (size_t i = 0; i < G_N_ELEMENTS(ALWAYS); i++)
    if (!leads_up)
      rate(encoding, script_text(script, "%s[%s]", ALWAYS[i], name), SHARPNESS_USUAL);
}

static void declare_slot(const HeapEncoding *encoding, const Slot *slot) {
  Script *script = encoding->script;
  const char *name = safety_slot(encoding, slot);
  const char *links = script_text(script, "Links_%s", name);
  const char *values = script_text(script, "Values_%s", name);

  script_set(script, links, NULL);
  FOR_EACH_VALUE (const KnownValue, value, slot->values) {
    const char *member = safety_value(encoding, slot, value_index);
    script_set(script, value->kind == KNOWN_POINTER ? links : values, member);
    if (value->kind == KNOWN_POINTER) {
      declare_link(encoding, safety_find_link(encoding, slot, value_index));
    } else {
      script_set(script, "Value", member);
      if (!slot->holds_pointers || value_index != SLOT_ZERO)
        rate(encoding, member, SHARPNESS_USUAL);
      else if (encoding->marks_recent || encoding->sharpness == SHARPNESS_HIGH)
        rate(encoding, member, SHARPNESS_HIGH);
    }
  }
  script_include(
      script, slot->holds_pointers ? LIBRARY_BOTH : LIBRARY_PREDICATES, "safety/slot",
      script_text(script, "S=%s TYPE=%s", name, safety_type(encoding, slot->block_type)));
}

void safety_declare(const HeapEncoding *encoding) {
  static const char *const SETS[] = {"Origin", "Value", "Link",   "Backbone", "Up",
                                     "Near",   "Far",   "Mutual", "Sharp",    "Marked"};
  Script *script = encoding->script;
  const HeapProgram *code = encoding->code;
  for (size_t i = 0; i < G_N_ELEMENTS(SETS); i++)
    script_set(script, SETS[i], NULL);
  script_set(script, "Register", "old");
  for (size_t number = 0; number < code->registers; number++)
    script_set(script, "Register", safety_register(encoding, number));
  for (size_t type = 0; type < code->layout->block_types->len; type++)
    script_set(script, "Origin", safety_type(encoding, type));
  FOR_EACH_VALUE (const HeapStep, step, code->steps)
    if (step->kind == HEAP_NEW)
      script_set(script, "Origin", safety_site(encoding, step));
  script_define(script, "MARKS_LOADS %d", encoding->marks_recent);
  script_include(script, LIBRARY_BOTH, "safety/forest", NULL);
  FOR_EACH (const Slot, slot, code->layout->slots)
    if (safety_tracks(encoding, slot))
      declare_slot(encoding, slot);
}
