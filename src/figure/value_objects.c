#include "figure/value_objects.h"

#include "figure/text.h"
#include "ir/boxes.h"
#include "ir/texts.h"
#include "ir/words.h"
#include "run/ropes.h"

enum { MOST_CHARACTERS = 16 };

// A class that has boxes keeps its larger values in cells.
static bool holds_one_value(const Record *class) {
  return class->fields->len == 1 && (class->box != 0 || box_field(class)->type.kind == TYPE_TEXT);
}

bool is_value_object(const Heap *heap, Type type, Value value) {
  return type.kind == TYPE_TEXT ||
         (type.kind == TYPE_REFERENCE && value != 0 &&
          (reference_is_box(value) || holds_one_value(heap_cell(heap, value)->record)));
}

static char *quote(const char *characters) {
  g_autofree char *valid = g_utf8_make_valid(characters, -1);
  const glong length = g_utf8_strlen(valid, -1);
  g_autofree char *start = g_utf8_substring(valid, 0, MIN(length, MOST_CHARACTERS));
  for (char *c = start; *c; c++)
    *c = g_ascii_iscntrl(*c) ? ' ' : *c;
  return g_strdup_printf("\"%s%s\"", start, length > MOST_CHARACTERS ? "…" : "");
}

static char *content_text(const Heap *heap, Type type, Value content) {
  if (type.kind == TYPE_DATA)
    return text_with_subscript("d", (size_t)content);
  g_autoptr(GString) text = g_string_new(NULL);
  if (type.kind != TYPE_TEXT) {
    plain_value_format(type, content, text);
    return g_strdup(text->str);
  }
  rope_spell(heap, content, text);
  return quote(text->str);
}

char *value_object_text(const Program *program, const Heap *heap, Type type, Value value) {
  if (type.kind == TYPE_TEXT)
    return content_text(heap, type, value);
  const bool is_box = reference_is_box(value);
  const Record *class = is_box ? box_class(program, value) : heap_cell(heap, value)->record;
  const Field *field = box_field(class);
  if (!field) // such as the client's comparator
    return g_strconcat(
        "a ", (class->interfaces->len > 0 ? (Record *)class->interfaces->pdata[0] : class)->name,
        NULL);
  const Value content = is_box ? box_content(value, field->type) : heap_get(heap, value, field);
  const Field *first = class->fields->pdata[0];
  if (field->type.kind != TYPE_DATA || first->type.kind != TYPE_TEXT)
    return content_text(heap, field->type, content);
  g_autofree char *spelling = item_spelling(content); // a string of the client's
  return quote(spelling);
}
