// Macros: their definitions and their expansion, by the rules of C.
#pragma once

#include "base/diagnostics.h"
#include "tvp/preprocessor/lexeme.h"

struct Macro {
  char *name;
  Location location;  // nowhere if it comes from the command line
  GArray *parameters; // of Lexeme; NULL if the macro takes no brackets
  GArray *body;       // of Lexeme
  bool expanding;
};

typedef struct Macros Macros;

Macros *macros_new(Diagnostics *diagnostics);
void macros_free(Macros *macros);

// `definition` is the rest of the line of the #define at `location`.
void macros_define(Macros *macros, Lexemes definition, Location location);
// `option` is "NAME", "NAME=value" or "NAME(value)".
void macros_define_option(Macros *macros, const char *option);
void macros_undefine(Macros *macros, const Lexeme *name);

// NULL if `name` is no macro. A macro that is found counts as read.
Macro *macros_find(Macros *macros, const Lexeme *name);
bool macros_option_was_read(const Macros *macros, const char *option);

// Whether expansion has passed a limit. That has been reported.
bool macros_exhausted(const Macros *macros);

// Yields the lexemes of a text, with macros expanded.
typedef struct Expansion {
  Macros *macros;
  Cursor *cursor;  // read when nothing is pending; may be NULL
  GArray *pending; // of Lexeme, the next one last
} Expansion;

Lexeme expansion_next(Expansion *expansion);

// Returns the fully expanded lexemes. The caller frees the array.
GArray *macros_expand(Macros *macros, Lexemes text);

// condition.c: the conditions of #if and #elif are C's integer expressions, with `defined`.

// A malformed condition is reported, and is false. `location` is that of the directive.
bool condition_holds(Macros *macros, Lexemes condition, Location location,
                     Diagnostics *diagnostics);
