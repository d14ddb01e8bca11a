#include "run/ropes.h"

#include "ir/words.h"

enum { LEFT, RIGHT, LENGTH };
enum { MAX_LENGTH = 1 << 20 };

static bool is_constant(Value text) {
  return address_cell(text) == 0;
}

static Value length_of(const Heap *heap, Value text) {
  return is_constant(text) ? g_utf8_strlen(text_constant_characters(text), -1)
                           : heap_cell(heap, text)->fields[LENGTH];
}

uint64_t rope_spell(const Heap *heap, Value text, GString *out) {
  const size_t start = out->len;
  g_autoptr(GArray) pending = g_array_new(false, false, sizeof(Value));
  g_array_append_val(pending, text);
  while (pending->len > 0) {
    Value part = g_array_index(pending, Value, pending->len - 1);
    g_array_set_size(pending, pending->len - 1);
    for (; !is_constant(part); part = heap_cell(heap, part)->fields[LEFT])
      g_array_append_vals(pending, &heap_cell(heap, part)->fields[RIGHT], 1);
    g_string_append(out, text_constant_characters(part));
  }
  return out->len - start;
}

static Value character_at(const Heap *heap, Value text, Value position, uint64_t *steps) {
  for (; !is_constant(text); ++*steps) {
    const Value *parts = heap_cell(heap, text)->fields;
    const Value before = length_of(heap, parts[LEFT]);
    text = parts[position < before ? LEFT : RIGHT];
    position -= position < before ? 0 : before;
  }
  *steps += (uint64_t)position / 16;
  const char *character = g_utf8_offset_to_pointer(text_constant_characters(text), position);
  return text_next_character(&character);
}

static bool join(Heap *heap, const Record *record, Value left, Value right, Value *result) {
  const Value length = length_of(heap, left) + length_of(heap, right);
  if (length > MAX_LENGTH || heap->length > HEAP_MAX_WORDS)
    return false;
  *result = left == 0 ? right : right == 0 ? left : heap_allocate(heap, record);
  if (left != 0 && right != 0)
    memcpy(heap_cell(heap, *result)->fields, (Value[]){left, right, length}, 3 * sizeof(Value));
  return true;
}

bool rope_apply(Heap *heap, const Statement *statement, Value left, Value right, Value *result,
                uint64_t *steps) {
  switch (statement->text_function) {
  case TEXT_OF: {
    g_autoptr(GString) text = g_string_new(NULL);
    plain_value_format(statement->left.type, left, text);
    *result = text_constant(text->str);
    return true;
  }
  case TEXT_CHARACTER:
    *result = text_of_character(left);
    return true;
  case TEXT_SPELLING: {
    g_autofree char *word = item_spelling(left);
    *result = text_constant(word);
    return true;
  }
  case TEXT_JOIN:
    return join(heap, statement->record, left, right, result);
  case TEXT_LENGTH:
    *result = length_of(heap, left);
    return true;
  case TEXT_CHARACTER_AT:
    g_assert(right >= 0 && right < length_of(heap, left));
    *result = character_at(heap, left, right, steps);
    return true;
  case TEXT_DATUM: {
    g_autoptr(GString) text = g_string_new(NULL);
    *steps += rope_spell(heap, left, text);
    *result = word_of_text(text->str, false);
    return true;
  }
  }
  g_assert_not_reached();
}
