// Explains errors that come from the habits of other languages, mostly Java and C.
#pragma once

#include "front/paired/tree.h"

#define NO_ARRAYS_OF_ARRAYS                                                                        \
  "there are no arrays of arrays; use an array of structs that each hold one"

typedef struct SyntaxHint {
  const char *advice; // NULL if none was recognised
  const char *place;  // where it shows in the text
} SyntaxHint;

// Looks at the declaration or statement of `text` in which the grammar refused `token`.
SyntaxHint syntax_hint_for_token(const char *text, Span token);

// Advice about a name that nothing declares, or NULL.
const char *syntax_hint_for_name(const char *name);
