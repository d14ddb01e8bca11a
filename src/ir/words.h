// The strings that values of the type CLIENT_STRING stand for.
#pragma once

#include "ir/type.h"

// The client picks its *words* as it does other data: 1, 2, and so on, in the order of strcmp. Any
// other text that a run has produced gets a larger number, which is the same in the whole process.
void word_spell(int64_t word, GString *out);
// `is_unterminated`: the characters are all that a buffer holds.
int64_t word_of_text(const char *text, bool is_unterminated);
bool word_is_unterminated(int64_t word);

// Appends an int, a bool, an item or a word, such as 3, true, d1 or "pear". A TEXT_DATUM is its
// text.
void plain_value_format(Type type, int64_t value, GString *out);
