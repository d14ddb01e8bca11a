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
typedef struct TextChange {
  const char *where;
  const char *becomes;
  const char *other;
} TextChange;

static const TextChange changes[] = {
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

#define C_VARIABLE                                                                                 \
  "(?<![.>\\w]|struct )(?!(?:return|break|continue|else|int|sizeof)\\b)(" NAME                     \
  ")(?=[.;,)[]|->| ?[=!<>]| [-+&|?])"
#define C_FIELD "(?:->|\\.)(" NAME ")\\b"
#define C_PLACE "\\(?\\**" NAME "\\)?(?:(?:->|\\.)" NAME ")*"
#define C_STATEMENT                                                                                \
  "(?m)(?:^|(?<=[;{})]|else))[ \\t]+(?!(?:if|for|while|return|switch)\\b)(" C_PLACE                \
  "(?: ?[-+]?= ?[^;{}]*|\\+\\+|--|\\([^;{}]*\\));)"
#define C_CONDITION "\\b(?:if|while) ?\\(((?:[^()]|\\((?1)\\))*)\\)"
#define C_COMPARISON " (==|!=|<|>|<=|>=) "

static const TextChange c_changes[] = {
    {C_STATEMENT, ";", NULL},
    {C_STATEMENT, ";", NULL},
    {C_STATEMENT, "{ & & }", NULL},
    {C_STATEMENT, "{ @ & }", C_STATEMENT},
    {C_STATEMENT, "{ & @ }", C_STATEMENT},
    {C_STATEMENT, "{ if (@) & }", C_CONDITION},
    {C_STATEMENT, "{ if (!(@)) & }", C_CONDITION},
    {C_STATEMENT, "{ while (@) & }", C_CONDITION},
    {C_STATEMENT, "{ & free(@); }", C_VARIABLE},
    {C_VARIABLE, "@", C_VARIABLE},
    {C_VARIABLE, "@", C_VARIABLE},
    {C_VARIABLE, "0", NULL},
    {C_VARIABLE, "&->@", C_FIELD},
    {C_VARIABLE, "(& + 1)", NULL},
    {C_VARIABLE, "(& - 1)", NULL},
    {C_FIELD, "@", C_FIELD},
    {"(->" NAME ")\\b", "", NULL},
    {"\\b(NULL)\\b", "@", C_VARIABLE},
    {C_CONDITION, "!(&)", NULL},
    {C_CONDITION, "(&) || (@)", C_CONDITION},
    {C_CONDITION, "!(!(&) || !(@))", C_CONDITION},
    {C_COMPARISON, "@", C_COMPARISON},
    {" (==) ", "<=", NULL},
    {" ([<>]) ", "&=", NULL},
    {" [<>](=) ", "", NULL},
    {"( && | \\|\\| )", " | ", NULL},
    {"\\b(\\d+)\\b", "(& + 1)", NULL},
    {"\\b(\\d+)\\b", "(& - 1)", NULL},
    {"\\b(true|false)\\b", "!&", NULL},
    {"(\\+\\+)", "--", NULL},
    {"(--)", "++", NULL},
    {"\\b(while) ?\\(", "if", NULL},
    {"\\b(if) ?\\(", "while", NULL},
    {"\\b(break|continue|return);", "", NULL},
    // These are C's own: memory that is unset or too small, and ints that are too narrow.
    {"\\b(calloc\\(1, ?)", "malloc(", NULL},
    {"\\bsizeof ?\\(?(\\*)", "", NULL},
    {"\\b(int|size_t|unsigned|long) " NAME " ?=", "unsigned char", NULL},
    {"\\b(int|size_t|unsigned|long) " NAME " ?=", "static &", NULL},
    {"\\*" NAME "( = [^;,()]*);", "", NULL},
    {"\\breturn ([^;]+);", "(char)(&)", NULL},
    {"\\b(strdup|strcmp)\\(", "", NULL},
};

static Region region_of(const char *text, size_t first_line, size_t last_line, GRand *random) {
  return (Region){text, {line_start(text, first_line), line_start(text, last_line + 1)}, random};
}

// The change is made in `target`, with another match from `source`.
static char *apply(const TextChange *change, const Region *target, const Region *source) {
  const char *text = target->text;
  const Span where = any_match(target, change->where);
  const Span other = change->other ? any_match(source, change->other) : where;
  if (where.start == where.end)
    return g_strdup(text);
  GString *mutant = g_string_new_len(text, (gssize)where.start);
  for (const char *c = change->becomes; *c; c++) {
    const Span copied = *c == '&' ? where : other;
    if (*c == '&' || *c == '@')
      g_string_append_len(mutant, text + copied.start, (gssize)(copied.end - copied.start));
    else
      g_string_append_c(mutant, *c);
  }
  g_string_append(mutant, text + where.end);
  return g_string_free(mutant, false);
}

char *mutate(const char *text, size_t first_line, size_t last_line, GRand *random) {
  const Region region = region_of(text, first_line, last_line, random);
  return apply(&changes[g_rand_int_range(random, 0, G_N_ELEMENTS(changes))], &region, &region);
}

char *mutate_c(const char *text, MutableLine line, GRand *random) {
  const Region target = region_of(text, line.line, line.line, random);
  const Region function = region_of(text, line.first, line.last, random);
  return apply(&c_changes[g_rand_int_range(random, 0, G_N_ELEMENTS(c_changes))], &target,
               &function);
}
