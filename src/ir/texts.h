// A *text* is a sequence of UTF-16 characters that never changes. Java's strings are made of it.
//
// In C it is spelled in the modified UTF-8 of class files, where each character has one sequence of
// bytes, and none of those is zero.
#pragma once

#include "ir/type.h"

static const Type TEXT_TYPE = {.kind = TYPE_TEXT};

// What a STATEMENT_TEXT makes of its operands.
typedef enum TextFunction {
  TEXT_OF,        // a bool, an int or an item, such as "true", "-3" or "d1"
  TEXT_CHARACTER, // an int, as one character
  TEXT_SPELLING,  // an item that is a string. Ties have the same, and no others do.
  TEXT_JOIN,      // two texts
  TEXT_LENGTH,
  TEXT_CHARACTER_AT, // of a text and a position within it
  TEXT_DATUM,        // a datum that is no item, and that is the same just for the same text
} TextFunction;

const char *text_function_name(TextFunction function);

// A constant is the same number in the whole process. The empty text is 0.
int64_t text_constant(const char *characters);
int64_t text_of_character(int64_t code);
const char *text_constant_characters(int64_t constant);

// Returns the character that starts at `*text`, and moves past it.
uint32_t text_next_character(const char **text);

// The items d1 and d2 have the key 1, d3 and d4 the key 2, and so on.
static inline int64_t item_key(int64_t item) {
  return (item + 1) / 2;
}

// Its TEXT_SPELLING, which is ASCII and needs no escapes. The caller frees it.
char *item_spelling(int64_t item);
