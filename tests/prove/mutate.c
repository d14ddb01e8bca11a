#include "prove/mutate.h"

#include <stdbool.h>
#include <string.h>

typedef struct Span {
  size_t start;
  size_t end;
} Span;

typedef struct Region {
  const char *text;
  Span span;
  GRand *random;
} Region;

size_t line_start(const char *text, size_t line) {
  const char *at = text;
  while (--line > 0 && strchr(at, '\n'))
    at = strchr(at, '\n') + 1;
  return (size_t)(at - text);
}

// A random match of the pattern's first group; an empty span if there is none.
static Span any_match(const Region *region, const char *pattern) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  g_regex_match_full(regex, region->text, (gssize)region->span.end, (gint)region->span.start, 0,
                     &match, NULL);
  Span chosen = {region->span.start, region->span.start};
  for (gint32 seen = 1; g_match_info_matches(match); g_match_info_next(match, NULL), seen++) {
    gint start = 0;
    gint end = 0;
    g_match_info_fetch_pos(match, 1, &start, &end);
    if (g_rand_int_range(region->random, 0, seen) == 0)
      chosen = (Span){(size_t)start, (size_t)end};
  }
  return chosen;
}

#define NAME "[a-z_]\\w*"
#define VARIABLE "(?<![.\\w])(" NAME ")(?=[.;,)]| [=!<>])"
#define FIELD "\\.(" NAME ")\\b(?!\\()"
#define SIMPLE                                                                                     \
  "(?:" NAME "(?:\\." NAME ")*(?: [-+]?= [^;{}]*|\\+\\+|--|\\([^;{}]*\\))|(?:\\+\\+|--)" NAME ");"
#define STATEMENT "(?<=[;{})\\n]) +(?!if|for|while|return)(" SIMPLE ")"
#define CONDITION "\\b(?:if|while) \\(([^()]*)\\)"

// A match of `where` becomes `becomes`, in which & is the match and @ is any match of `other`.
static const struct {
  const char *where;
  const char *becomes;
  const char *other;
} changes[] = {
    {STATEMENT, ";", NULL},
    {STATEMENT, "{ & & }", NULL},
    {STATEMENT, "{ @ & }", STATEMENT},
    {STATEMENT, "{ & @ }", STATEMENT},
    {STATEMENT, "if (@) &", CONDITION},
    {STATEMENT, "if (!(@)) &", CONDITION},
    {VARIABLE, "@", VARIABLE},
    {VARIABLE, "@", VARIABLE},
    {VARIABLE, "null", NULL},
    {VARIABLE, "&.@", FIELD},
    {"\\b(null)\\b", "@", VARIABLE},
    {FIELD, "@", FIELD},
    {"(\\." NAME ")\\b(?!\\()", "", NULL},
    {CONDITION, "!(&)", NULL},
    {CONDITION, "(&) || (@)", CONDITION},
    {CONDITION, "!(!(&) || !(@))", CONDITION},
    {" (==|!=|<|>|<=|>=) ", "@", " (==|!=|<|>|<=|>=) "},
    {" ([<>]) ", "&=", NULL},
    {" [<>](=) ", "", NULL},
    {"\\b(\\d+)\\b", "(& + 1)", NULL},
    {"\\b(\\d+)\\b", "(& - 1)", NULL},
    {"(\\+\\+|--)", "@", "(\\+\\+|--)"},
    {" ([-+*/%])=? ", "@", " ([-+*/%])=? "},
    {" (\\+)=? ", "-", NULL},
    {" (-)=? ", "+", NULL},
    {VARIABLE, "(& + 1)", NULL},
    {VARIABLE, "(& - 1)", NULL},
    {VARIABLE, "(& / 2 * 2)", NULL},
    {VARIABLE, "(& % 4)", NULL},
    {"\\b(true|false)\\b", "!&", NULL},
    {"\\b(while) \\(", "if", NULL},
    // These tend to make loops that never end.
    {"\\b(if) \\(", "while", NULL},
    {STATEMENT, "while (@) &", CONDITION},
    {STATEMENT, "{ & while (@) {} }", CONDITION},
    {"\\b(" NAME ") = \\1\\." NAME ";", "if (@) &", CONDITION},
    {"\\bthrow (\\w+)", "Other", NULL},
};

char *mutate(const char *text, size_t first_line, size_t last_line, GRand *random) {
  const Region region = {
      text, {line_start(text, first_line), line_start(text, last_line + 1)}, random};
  const size_t kind = (size_t)g_rand_int_range(random, 0, G_N_ELEMENTS(changes));
  const Span where = any_match(&region, changes[kind].where);
  const Span other = changes[kind].other ? any_match(&region, changes[kind].other) : where;
  if (where.start == where.end)
    return g_strdup(text);
  GString *mutant = g_string_new_len(text, (gssize)where.start);
  for (const char *c = changes[kind].becomes; *c; c++) {
    const Span copied = *c == '&' ? where : other;
    if (*c == '&' || *c == '@')
      g_string_append_len(mutant, text + copied.start, (gssize)(copied.end - copied.start));
    else
      g_string_append_c(mutant, *c);
  }
  g_string_append(mutant, text + where.end);
  return g_string_free(mutant, false);
}
