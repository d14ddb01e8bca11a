// The coarse tokens that the preprocessor works on. Only names matter to it; the scanners of the
// three languages look at the text again afterwards.
#pragma once

#include "base/source.h"

typedef enum LexemeKind {
  LEXEME_END,
  LEXEME_NEWLINE,
  LEXEME_BLANK,
  LEXEME_COMMENT,
  LEXEME_NAME,
  LEXEME_KEYWORD, // such as %p, whose p is never a macro
  LEXEME_NUMBER,
  LEXEME_STRING,
  LEXEME_SIGN,      // any other single character, or ##
  LEXEME_DIRECTIVE, // a # that opens its line
  LEXEME_UNCLOSED,  // a comment or string that never ends
  LEXEME_MACRO_END, // marks where the expansion of `macro` ends
} LexemeKind;

typedef struct Macro Macro;

typedef struct Lexeme {
  LexemeKind kind;
  bool frozen; // a name met inside its own macro, which is never expanded
  const char *text;
  size_t length;
  Location location;
  Macro *macro; // the macro whose body this comes from, or NULL
} Lexeme;

typedef struct Cursor {
  const char *start;
  const char *next;
  const char *end;
  Location location;
  bool line_is_blank;    // so far
  bool one_line_strings; // in directives and skipped text, a lone quote is just a sign
} Cursor;

// `text` must end with a NUL at `length`.
Cursor cursor_over(const char *text, size_t length, Location location);
Lexeme cursor_next(Cursor *cursor);

// Appends the Lexemes up to the end of the line, and skips that end.
void cursor_read_line(Cursor *cursor, GArray *line);

// Moves a location over the text that starts there.
void location_advance(Location *location, const char *text, size_t length);

bool lexeme_is(const Lexeme *lexeme, const char *text);
bool lexeme_is_space(const Lexeme *lexeme);
char *lexeme_dup(const Lexeme *lexeme);

// A view of consecutive lexemes.
typedef struct Lexemes {
  const Lexeme *first;
  const Lexeme *end;
} Lexemes;

GArray *lexemes_new(void);
Lexemes lexemes_of(const GArray *array);
Lexemes lexemes_trim(Lexemes lexemes);
char *lexemes_text(Lexemes lexemes);

// Removes and returns the first lexeme that is no space; NULL if there is none.
const Lexeme *lexemes_take(Lexemes *lexemes);
// Removes that lexeme only if it is spelt `text`.
bool lexemes_accept(Lexemes *lexemes, const char *text);
