// What the scanner and the grammar of paired files call: keywords, nodes and error messages.
#include "front/paired/reader.h"

#include "front/paired/paired_grammar.h"
#include "front/paired/syntax_hints.h"

#include <errno.h>
#include <string.h>

enum { MAX_SYNTAX_ERRORS = 20, MAX_SHOWN_LENGTH = 40, MAX_EXPECTED_SHOWN = 5 };

bool paired_read(Tree *tree, const Preprocessed *file, Diagnostics *diagnostics) {
  const char *text = preprocessed_text(file);
  PairedReader reader = {.tree = tree,
                         .file = file,
                         .diagnostics = diagnostics,
                         .cursor = text,
                         .token = {text, text},
                         .code_braces = 1};
  reader_run(&reader);
  return reader.errors == 0;
}

Location reader_locate(const PairedReader *reader, Span span) {
  return preprocessed_locate(reader->file, span.begin - preprocessed_text(reader->file));
}

static void report(PairedReader *reader, Location location, const char *text) {
  if (reader->gave_up)
    return;
  diagnostics_error(reader->diagnostics, location, "%s", text);
  reader->gave_up = ++reader->errors == MAX_SYNTAX_ERRORS;
}

void reader_error(PairedReader *reader, Span span, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  report(reader, reader_locate(reader, span), text);
}

static char *shown_text(Span span) {
  return g_strndup(span.begin, MIN(span.end - span.begin, MAX_SHOWN_LENGTH));
}

static bool starts_line(const PairedReader *reader, Span span) {
  return reader->token.begin == reader->token.end ||
         memchr(reader->token.end, '\n', span.begin - reader->token.end);
}

static const struct {
  const char *word;
  int token;
  size_t code_braces; // 0 for a line of a claim
} directives[] = {
    {"%class", TOKEN_CLASS, 1},         {"%subtype", TOKEN_SUBTYPE, 2},
    {"%preserve", TOKEN_PRESERVE, 2},   {"%field", TOKEN_FIELD, 0},
    {"%method", TOKEN_METHOD, 0},       {"%construct", TOKEN_CONSTRUCT, 0},
    {"%relation", TOKEN_RELATION, 0},   {"%invariant", TOKEN_INVARIANT, 0},
    {"%brand", TOKEN_BRAND, 0},         {"%change", TOKEN_CHANGE, 0},
    {"%affected", TOKEN_AFFECTED, 0},   {"%refactoring", TOKEN_REFACTORING, 2},
    {"%statement", TOKEN_STATEMENT, 0}, {"%expression", TOKEN_EXPRESSION, 0},
    {"%assume", TOKEN_ASSUME, 0},       {"%observe", TOKEN_OBSERVE, 0},
    {"%couple", TOKEN_COUPLE, 0},       {"%before", TOKEN_BEFORE, 0},
    {"%after", TOKEN_AFTER, 0},
};

static void report_unknown_directive(PairedReader *reader, Span span, const char *word) {
  const char *words[G_N_ELEMENTS(directives)];
  for (size_t i = 0; i < G_N_ELEMENTS(directives); i++)
    words[i] = directives[i].word;
  const char *nearest = diagnostics_nearest_name(word, words, G_N_ELEMENTS(words));
  if (nearest)
    reader_error(reader, span, "unknown keyword '%s'; did you mean '%s'?", word, nearest);
  else
    reader_error(reader, span, "unknown keyword '%s'", word);
}

// The token for `%word`, which is '%' if it is a remainder. In code, only a class or claim at the
// start of a line counts as a keyword, so that a missing brace is noticed there.
int reader_directive(PairedReader *reader, Span span) {
  g_autofree char *word = shown_text(span);
  bool in_code = reader->braces >= reader->code_braces;
  for (size_t i = 0; i < G_N_ELEMENTS(directives); i++) {
    if (!g_str_equal(word, directives[i].word))
      continue;
    if (in_code && !(directives[i].code_braces > 0 && starts_line(reader, span)))
      return '%';
    if (directives[i].code_braces > 0) {
      reader->braces = 0;
      reader->code_braces = directives[i].code_braces;
      reader->in_rule = directives[i].token == TOKEN_REFACTORING;
    }
    reader->directive = directives[i].token;
    reader->formula_next = reader->directive == TOKEN_INVARIANT && !reader->in_rule;
    return reader->directive;
  }
  bool in_expression = reader->directive == TOKEN_RELATION ||
                       reader->directive == TOKEN_CONSTRUCT || reader->directive == TOKEN_ASSUME ||
                       reader->directive == TOKEN_INVARIANT || reader->directive == TOKEN_COUPLE;
  if (in_code || (in_expression && !starts_line(reader, span)))
    return '%';
  report_unknown_directive(reader, span, word);
  return TOKEN_PAIRED_error;
}

bool reader_in_element(const PairedReader *reader) {
  return reader->braces == 1 &&
         (reader->directive == TOKEN_STATEMENT || reader->directive == TOKEN_EXPRESSION);
}

int64_t reader_integer(PairedReader *reader, Span span) {
  g_autofree char *digits = shown_text(span);
  char *end = NULL;
  errno = 0;
  int64_t value = g_ascii_strtoll(digits, &end, 10);
  if (*end != '\0' || (digits[0] == '0' && digits[1] != '\0'))
    reader_error(reader, span, "write '%s' as a whole decimal number, without leading zeros",
                 digits);
  else if (errno != 0)
    reader_error(reader, span, "this number does not fit in 64 bits");
  return value;
}

Name reader_name(PairedReader *reader, Span span) {
  return (Name){g_string_chunk_insert_len(reader->tree->names, span.begin, span.end - span.begin),
                reader_locate(reader, span)};
}

Name reader_array_type(PairedReader *reader, Name element) {
  g_autofree char *text = g_strconcat(element.text, ARRAY_SUFFIX, NULL);
  return (Name){g_string_chunk_insert(reader->tree->names, text), element.location};
}

// What a word processor or a PDF puts in the place of plain characters.
static const char *plain_form(gunichar character) {
  static const struct {
    gunichar character;
    const char *plain;
  } forms[] = {{0x2018, "'"},  {0x2019, "'"}, {0x201C, "\""}, {0x201D, "\""}, {0x2013, "-"},
               {0x2014, "--"}, {0x2212, "-"}, {0x2264, "<="}, {0x2265, ">="}, {0x2260, "!="},
               {0x223C, "~"},  {0x02DC, "~"}, {0x21D2, "=>"}, {0x2227, "&&"}, {0x2228, "||"},
               {0x00AC, "!"},  {0x00D7, "*"}, {0x2217, "*"}};
  for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
    if (forms[i].character == character)
      return forms[i].plain;
  return NULL;
}

void reader_stray_character(PairedReader *reader, Span span) {
  static const char no_strings[] = "there are no strings: only #include takes quotes";
  gunichar character = g_utf8_get_char_validated(span.begin, span.end - span.begin);
  g_autofree char *text = shown_text(span);
  const char *plain = plain_form(character);
  if (plain && strchr("'\"", plain[0]))
    reader_error(reader, span, "%s is a curly quote; type %s instead (but %s)", text, plain,
                 no_strings);
  else if (plain)
    reader_error(reader, span, "unexpected character '%s'; type %s instead", text, plain);
  else if (character == '"' || character == '\'')
    reader_error(reader, span, "%s", no_strings);
  else if (character == '@')
    reader_error(reader, span, "there are no annotations: leave out '%s'", text);
  else if (character == '&' || character == '|')
    reader_error(reader, span, "there is no operator '%s'; did you mean '%s%s'?", text, text, text);
  else if (g_unichar_isgraph(character))
    reader_error(reader, span, "unexpected character '%s'", text);
  else
    reader_error(reader, span, "unexpected invisible character U+%04X; delete it", character);
}

static void check_depth(PairedReader *reader, Span span, size_t depth) {
  if (depth <= TREE_MAX_DEPTH)
    return;
  reader_error(reader, span, "this is nested more than %d levels deep", TREE_MAX_DEPTH);
  reader->gave_up = true;
}

Expr *reader_expr(PairedReader *reader, Span span, Expr expr) {
  expr.location = reader_locate(reader, span);
  Expr *kept = tree_expr(reader->tree, expr);
  check_depth(reader, span, kept->depth);
  return kept;
}

Stmt *reader_stmt(PairedReader *reader, Span span, Stmt stmt) {
  stmt.location = reader_locate(reader, span);
  Stmt *kept = tree_stmt(reader->tree, stmt);
  check_depth(reader, span, kept->depth);
  return kept;
}

Declarator *reader_declarator(PairedReader *reader, Name type, Name name, Expr *initialiser) {
  Expr use = {.kind = EXPR_NAME, .name = name.text, .location = name.location};
  Declarator variable = {type, name, tree_expr(reader->tree, use), initialiser};
  return tree_keep(reader->tree, &variable, sizeof variable);
}

ClassSyntax *reader_class(PairedReader *reader) {
  ClassSyntax class = {.structs = tree_list(reader->tree, NULL),
                       .fields = tree_list(reader->tree, NULL),
                       .methods = tree_list(reader->tree, NULL)};
  return tree_keep(reader->tree, &class, sizeof class);
}

// A long list of tokens is summed up by what they start or end.
static void append_expected(GString *text, const char *const *expected) {
  const size_t count = g_strv_length((char **)expected);
  if (count <= MAX_EXPECTED_SHOWN) {
    for (size_t i = 0; i < count; i++) {
      bool quote = expected[i][0] == '%' || (!strchr(expected[i], ' ') && expected[i][0] != '\'');
      g_string_append(text, i == 0 ? "" : i + 1 < count ? ", " : " or ");
      g_string_append_printf(text, quote ? "'%s'" : "%s", expected[i]);
    }
    return;
  }
  static const char *const summaries[][2] = {{"while", "a statement"},
                                             {"null", "an expression"},
                                             {"struct", "a field, a method or '}'"},
                                             {"')'", "')'"},
                                             {"']'", "']'"},
                                             {"';'", "';'"},
                                             {"':'", "':'"},
                                             {"'}'", "a line of the claim or '}'"}};
  size_t i = 0;
  while (i + 1 < G_N_ELEMENTS(summaries) && !g_strv_contains(expected, summaries[i][0]))
    i++;
  g_string_append(text, summaries[i][1]);
}

void reader_syntax_error(PairedReader *reader, Span span, const char *const *expected) {
  SyntaxHint hint = syntax_hint_for_token(preprocessed_text(reader->file), span);
  if (hint.advice) {
    report(reader, reader_locate(reader, (Span){hint.place, hint.place}), hint.advice);
    return;
  }
  g_autofree char *word = shown_text(span);
  g_autofree char *before = shown_text(reader->previous);
  g_autoptr(GString) text = g_string_new("expected ");
  bool at_end = span.begin == span.end;
  bool new_line = at_end || memchr(reader->previous.end, '\n', span.begin - reader->previous.end);
  bool is_outside = g_strv_contains(expected, "%class");
  bool missing_semicolon = new_line && g_strv_contains(expected, "';'") &&
                           !g_strv_contains(expected, "'}'") && !is_outside;
  if (is_outside)
    g_string_append(text, "a class or a claim");
  else if (missing_semicolon)
    g_string_append(text, "';'");
  else if (g_strv_contains(expected, "'}'") && (at_end || word[0] == '%') &&
           !g_strv_contains(expected, "%field") && !g_strv_contains(expected, "%assume"))
    g_string_append(text, "'}'");
  else
    append_expected(text, expected);

  Location location = reader_locate(reader, span);
  if ((missing_semicolon || at_end) && before[0] != '\0') {
    g_string_append_printf(text, " after '%s'", before);
    location = reader_locate(reader, (Span){reader->previous.end - 1, reader->previous.end});
    location.column++;
  } else {
    g_string_append_printf(text, " before '%s'", word);
  }
  if (is_outside && g_str_equal(before, "}"))
    g_string_append(text, "; is there a '}' too many above?");
  report(reader, location, text->str);
}
