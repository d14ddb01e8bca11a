// What the scanner does with keywords, and with text that is no token.
#include "tvp/classic/parse.h"

#include "tvp/classic/classic_grammar.h"
#include "tvp/preprocessor/input_limits.h"

#include <string.h>

typedef struct Keyword {
  const char *spelling;
  int token;
  bool in_programs;
  bool in_structures;
  const char *unsupported; // what it belongs to, where it is not accepted
} Keyword;

static const char THREADS[] = "thread analysis (TVM)";
static const char DECOMPOSITION[] = "heap decomposition";

static const Keyword KEYWORDS[] = {
    {"%p", CLASSIC_P, true, true, NULL},
    {"%i", CLASSIC_I, true, false, NULL},
    {"%r", CLASSIC_R, true, false, NULL},
    {"%s", CLASSIC_S, true, false, NULL},
    {"%f", CLASSIC_F, true, false, NULL},
    {"%t", CLASSIC_T, true, false, THREADS},
    {"%action", CLASSIC_ACTION, true, false, NULL},
    {"%param", CLASSIC_PARAM, true, false, NULL},
    {"%message", CLASSIC_MESSAGE, true, true, NULL},
    {"%new", CLASSIC_NEW, true, false, NULL},
    {"%clone", CLASSIC_CLONE, true, false, NULL},
    {"%retain", CLASSIC_RETAIN, true, false, NULL},
    {"%int", CLASSIC_INT, true, false, NULL},
    {"%thresholds", CLASSIC_THRESHOLDS, true, false, NULL},
    {"%numbers", CLASSIC_NUMBERS, true, true, NULL},
    {"%compose", CLASSIC_IGNORED, true, false, NULL},
    {"%decompose", CLASSIC_IGNORED, true, false, NULL},
    {"%frame", CLASSIC_IGNORED, true, false, NULL},
    {"%frame_pre", CLASSIC_IGNORED, true, false, NULL},
    {"%n", CLASSIC_N, false, true, NULL},
    {"%d", CLASSIC_D, false, true, NULL},
    {"%location", CLASSIC_LOCATION, false, true, NULL},
    {"%dname", CLASSIC_COMPONENT, true, false, NULL},
    {"%pset", CLASSIC_S, true, false, NULL},
    {"%closecycle", CLASSIC_CYCLE, true, false, NULL},
    {"%messagecompose", 0, false, false, DECOMPOSITION},
    {"%combine", 0, false, false, DECOMPOSITION},
    {"%a", 0, false, false, THREADS},
    {"%thread", 0, false, false, THREADS},
    {"%method", 0, false, false, THREADS},
    {"%newthread", 0, false, false, THREADS},
    {"%start", 0, false, false, THREADS},
    {"%stop", 0, false, false, THREADS},
    {"%halt", 0, false, false, THREADS},
    {"%explicitat", 0, false, false, THREADS},
};

// What to type for signs from papers, word processors and other languages.
static const struct {
  const char *signs; // separated by blanks
  const char *instead;
} MISTAKES[] = {
    {"“ ” „ ‟ ″ ‘ ’ « » ' `", "\""},
    {"∗ ⋆ ★ ＊ ×", "*"},
    {"∧ && ^ ＆", "&"},
    {"∨ || ∣ ｜ ¦", "|"},
    {"¬ ~ ∼ ˜", "!"},
    {"→ ⟶", "->"},
    {"⇒ ⟹ => ▷ ⊳", "==>' in a rule, or '->"},
    {"↔ ⇔ ⟷ ⟺ <=> ≡", "<->"},
    {"∃", "E(v)"},
    {"∀", "A(v)"},
    {"≠", "!="},
    {"≤", "<="},
    {"≥", ">="},
    {"½ 0.5", "1/2"},
    {"− – — ‐ ‑", "-"},
    {"⁺ ＋", "+"},
    {"∈", "in"},
    {":=", "="},
    {"ﬁ", "fi"},
    {"ﬂ", "fl"},
    {"ﬀ", "ff"},
};

void parser_add_token(Parser *parser, int kind, size_t length) {
  Token token = {kind, (uint32_t)(parser->scanned - length), (uint32_t)length};
  g_array_append_val(parser->tokens, token);
  if (parser->tokens->len > LIMIT_TOKENS)
    reporter_fatal(parser->reporter, token.offset, "the text passes the limit of %d tokens",
                   LIMIT_TOKENS);
  if (kind == CLASSIC_NAME && length > LIMIT_NAME_BYTES)
    reporter_fatal(parser->reporter, token.offset, "this name passes the limit of %d characters",
                   LIMIT_NAME_BYTES);
}

static const char *last_scanned(Parser *parser, size_t length) {
  const char *text = preprocessed_text(parser->reporter->text) + parser->scanned - length;
  g_string_truncate(parser->spelling, 0);
  return g_string_append_len(parser->spelling, text, (gssize)MIN(length, LIMIT_NAME_BYTES))->str;
}

static bool is_accepted(const Parser *parser, const Keyword *keyword) {
  return parser->start_symbol == START_STRUCTURES ? keyword->in_structures : keyword->in_programs;
}

static void reject_keyword(Parser *parser, const Keyword *keyword, size_t offset) {
  if (keyword->unsupported)
    reporter_fatal(parser->reporter, offset, "'%s' is for %s, which is not supported",
                   keyword->spelling, keyword->unsupported);
  else
    reporter_fatal(parser->reporter, offset, "'%s' belongs in a %s file, but this is read as %s",
                   keyword->spelling, keyword->in_programs ? ".tvp" : ".tvs",
                   keyword->in_programs ? "structures" : "a program");
}

void parser_add_keyword(Parser *parser, size_t length) {
  const char *spelling = last_scanned(parser, length);
  for (const Keyword *keyword = KEYWORDS; keyword < KEYWORDS + G_N_ELEMENTS(KEYWORDS); keyword++) {
    if (strcmp(keyword->spelling, spelling) != 0)
      continue;
    parser->has_numbers |=
        keyword->token == CLASSIC_NUMBERS || keyword->token == CLASSIC_THRESHOLDS;
    if (is_accepted(parser, keyword))
      parser_add_token(parser, keyword->token, length);
    else
      reject_keyword(parser, keyword, parser->scanned - length);
    return;
  }
  g_autoptr(GPtrArray) candidates = g_ptr_array_new();
  for (size_t i = 0; i < G_N_ELEMENTS(KEYWORDS); i++)
    if (is_accepted(parser, &KEYWORDS[i]))
      g_ptr_array_add(candidates, (char *)KEYWORDS[i].spelling);
  if (parser->start_symbol == START_PROGRAM)
    g_ptr_array_add(candidates, (char *)"%class");
  reporter_unknown(parser->reporter, parser->scanned - length, "keyword", spelling, candidates);
  parser_add_token(parser, CLASSIC_CLASSIC_YYerror, length);
}

static const char *replacement_for(const char *sign) {
  for (size_t i = 0; i < G_N_ELEMENTS(MISTAKES); i++) {
    g_auto(GStrv) signs = g_strsplit(MISTAKES[i].signs, " ", -1);
    if (g_strv_contains((const char *const *)signs, sign))
      return MISTAKES[i].instead;
  }
  return NULL;
}

void parser_reject(Parser *parser, size_t length) {
  Reporter *reporter = parser->reporter;
  size_t offset = parser->scanned - length;
  const char *sign = last_scanned(parser, length);
  // TVLA skips every stray character. Existing files rely on that for this one, and it is harmless.
  if (strcmp(sign, ";") == 0) {
    reporter_warning(reporter, offset, "this ';' is not needed, and is ignored");
    return;
  }
  const char *instead = replacement_for(sign);
  gunichar character = g_utf8_get_char_validated(sign, -1);
  if (instead)
    reporter_error(reporter, offset, "'%s' is not part of the language; type '%s' instead", sign,
                   instead);
  else if (g_ascii_isdigit(*sign))
    reporter_error(reporter, offset,
                   "'%s' is no value (0, 1 or 1/2), and a name cannot start with a digit%s", sign,
                   parser->start_symbol == START_PROGRAM ? "; a label may be put in quotes" : "");
  else if (!g_unichar_isgraph(character) || g_unichar_isspace(character))
    reporter_error(reporter, offset,
                   "there is an invisible character U+%04X here; delete it, or type a plain space",
                   character);
  else if (g_unichar_isalpha(character))
    reporter_error(reporter, offset, "'%s' cannot be part of a name; use the letters A to Z", sign);
  else
    reporter_error(reporter, offset, "'%s' is not part of the language", sign);
  parser_add_token(parser, CLASSIC_CLASSIC_YYerror, length);
}
