// Cuts source text into the coarse tokens of the preprocessor.
#include "tvp/preprocessor/lexeme.h"

#include <string.h>

Cursor cursor_over(const char *text, size_t length, Location location) {
  g_assert(text[length] == '\0');
  return (Cursor){.start = text,
                  .next = text,
                  .end = text + length,
                  .location = location,
                  .line_is_blank = true};
}

static bool is_name_character(char c) {
  return g_ascii_isalnum(c) || c == '_' || c == '$';
}

static bool is_blank(char c) {
  return c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\v' || c == '\x1a';
}

static const char *skip_while(const char *text, bool (*belongs)(char)) {
  while (belongs(*text))
    text++;
  return text;
}

static LexemeKind scan_string(const Cursor *cursor, const char **after) {
  const char *close = *after + strcspn(*after, cursor->one_line_strings ? "\"\n" : "\"");
  if (*close != '"')
    return cursor->one_line_strings ? LEXEME_SIGN : LEXEME_UNCLOSED;
  *after = close + 1;
  return LEXEME_STRING;
}

static LexemeKind scan_slash(const Cursor *cursor, const char **after) {
  if (**after == '/') {
    *after += strcspn(*after, "\n");
    return LEXEME_COMMENT;
  }
  if (**after != '*')
    return LEXEME_SIGN;
  for (const char *c = *after + 1; c < cursor->end; c++) {
    if (c[0] == '*' && c[1] == '/') {
      *after = c + 2;
      return LEXEME_COMMENT;
    }
  }
  *after = cursor->end;
  return LEXEME_UNCLOSED;
}

// In `a%n` the sign is the remainder of a division.
static LexemeKind scan_percent(const Cursor *cursor, const char **after) {
  bool follows_name = cursor->next > cursor->start && is_name_character(cursor->next[-1]);
  if (follows_name || !g_ascii_islower(**after))
    return LEXEME_SIGN;
  *after = skip_while(*after, is_name_character);
  return LEXEME_KEYWORD;
}

static LexemeKind scan_backslash(const char **after) {
  const char *line_end = skip_while(*after, is_blank);
  if (*line_end != '\n')
    return LEXEME_SIGN;
  *after = line_end + 1;
  return LEXEME_BLANK;
}

// On entry `after` points behind the first byte of the lexeme; on return, behind its last.
static LexemeKind scan(const Cursor *cursor, const char **after) {
  char first = *cursor->next;
  if (is_name_character(first)) {
    *after = skip_while(*after, is_name_character);
    return g_ascii_isdigit(first) ? LEXEME_NUMBER : LEXEME_NAME;
  }
  if (is_blank(first)) {
    *after = skip_while(*after, is_blank);
    return LEXEME_BLANK;
  }
  switch (first) {
  case '\n':
    return LEXEME_NEWLINE;
  case '"':
    return scan_string(cursor, after);
  case '/':
    return scan_slash(cursor, after);
  case '%':
    return scan_percent(cursor, after);
  case '\\':
    return scan_backslash(after);
  case '#':
    if (cursor->line_is_blank)
      return LEXEME_DIRECTIVE;
    *after += **after == '#';
    return LEXEME_SIGN;
  default:
    while ((**after & 0xC0) == 0x80)
      ++*after;
    return LEXEME_SIGN;
  }
}

void location_advance(Location *location, const char *text, size_t length) {
  for (size_t i = 0; i < length; i++) {
    if (text[i] == '\n') {
      location->line++;
      location->column = 1;
    } else if ((text[i] & 0xC0) != 0x80) {
      location->column++;
    }
  }
}

Lexeme cursor_next(Cursor *cursor) {
  Lexeme lexeme = {.kind = LEXEME_END, .text = cursor->next, .location = cursor->location};
  if (cursor->next >= cursor->end)
    return lexeme;
  const char *after = cursor->next + 1;
  lexeme.kind = scan(cursor, &after);
  lexeme.length = (size_t)(after - cursor->next);
  location_advance(&cursor->location, lexeme.text, lexeme.length);
  cursor->next = after;
  cursor->line_is_blank =
      lexeme.kind == LEXEME_NEWLINE || (cursor->line_is_blank && lexeme_is_space(&lexeme));
  return lexeme;
}

void cursor_read_line(Cursor *cursor, GArray *line) {
  cursor->one_line_strings = true;
  for (;;) {
    Lexeme lexeme = cursor_next(cursor);
    if (lexeme.kind == LEXEME_END || lexeme.kind == LEXEME_NEWLINE)
      return;
    g_array_append_val(line, lexeme);
  }
}

bool lexeme_is(const Lexeme *lexeme, const char *text) {
  return lexeme->length == strlen(text) && memcmp(lexeme->text, text, lexeme->length) == 0;
}

bool lexeme_is_space(const Lexeme *lexeme) {
  return lexeme->kind == LEXEME_BLANK || lexeme->kind == LEXEME_NEWLINE ||
         lexeme->kind == LEXEME_COMMENT;
}

char *lexeme_dup(const Lexeme *lexeme) {
  return g_strndup(lexeme->text, lexeme->length);
}

GArray *lexemes_new(void) {
  return g_array_sized_new(false, false, sizeof(Lexeme), 4);
}

Lexemes lexemes_of(const GArray *array) {
  const Lexeme *first = &g_array_index(array, Lexeme, 0);
  return (Lexemes){first, first + array->len};
}

Lexemes lexemes_trim(Lexemes lexemes) {
  while (lexemes.first < lexemes.end && lexeme_is_space(lexemes.first))
    lexemes.first++;
  while (lexemes.first < lexemes.end && lexeme_is_space(lexemes.end - 1))
    lexemes.end--;
  return lexemes;
}

char *lexemes_text(Lexemes lexemes) {
  GString *text = g_string_new(NULL);
  lexemes = lexemes_trim(lexemes);
  for (const Lexeme *lexeme = lexemes.first; lexeme < lexemes.end; lexeme++) {
    if (lexeme_is_space(lexeme))
      g_string_append_c(text, ' ');
    else
      g_string_append_len(text, lexeme->text, (gssize)lexeme->length);
  }
  return g_string_free(text, false);
}

const Lexeme *lexemes_take(Lexemes *lexemes) {
  *lexemes = lexemes_trim(*lexemes);
  return lexemes->first < lexemes->end ? lexemes->first++ : NULL;
}

bool lexemes_accept(Lexemes *lexemes, const char *text) {
  *lexemes = lexemes_trim(*lexemes);
  if (lexemes->first == lexemes->end || !lexeme_is(lexemes->first, text))
    return false;
  lexemes->first++;
  return true;
}
