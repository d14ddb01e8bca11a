// A grammar, as tables of templates. In a template, `@X` stands for another from the table of X.
//
// Each is safe whatever fills it: signed operands are narrowed first, an index is reduced to its
// array, and a statement has just one side effect.
#include "c/generate.h"

#include <string.h>

static const char PRELUDE[] =
    "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n#include <stdio.h>\n"
    "#include <ctype.h>\n#include <stdarg.h>\n#include <stdlib.h>\n#include <string.h>\n"
    "typedef unsigned long U;\n"
    "enum colour { RED, GREEN = 5, BLUE };\n"
    "struct point { short x; long y; };\n"
    "union word { U all; int half[2]; unsigned char bytes[8]; struct { short lo, hi; }; };\n"
    "struct flags { unsigned a : 1; int b : 5; bool c : 1; int : 0; unsigned d : 19; char e; };\n"
    "struct item { char tag; struct point at; int list[3]; union word w; struct flags f;\n"
    "              float weight; union { struct item *next; void *link; }; };\n"
    "struct text { size_t length; short units[]; };\n"
    "static int8_t g0 = -7; static uint16_t g1 = 65000; static int g2; static U g3 = -1;\n"
    "static bool g4 = 2; static enum colour g5 = BLUE; static double real = 0.1;\n"
    "static int grid[3][4] = {1, 2, 3, 4, {5}, [2] = {[1] = 9, 8}};\n"
    "static const int table[4] = {3, -1, 4, -1};\n"
    "static struct item items[2] = {{'a', 1, 2, {3, 4}, {77}, {1, -3, 1, 9}, 2.5f, {&items[1]}},\n"
    "                               {.at.y = 6, 7, .w.half = {8, 9}, .f.d = 5, .next = items}};\n"
    "static int *heap; static size_t room;\n"
    "static struct point swap(struct point p) { p = (struct point){p.y, p.x}; return p; }\n"
    "static struct item mark(struct item i, int n) { i.list[1] = n; i.f.b = n; return i; }\n"
    "static long sum(const int *at, size_t n) { return n ? *at + sum(at + 1, n - 1) : 0; }\n"
    "static unsigned next(void) { static unsigned calls = 3; return calls++; }\n"
    "static void *grab(size_t n) { void *p = malloc(n); return memset(p, 1, n); }\n"
    "static void grow(size_t n) {\n"
    "  heap = realloc(heap, n * sizeof *heap);\n"
    "  for (size_t i = room; i < n; i++) heap[i] = i;\n"
    "  room = n;\n}\n"
    "static char text[24] = \" -0x1f, 077 Zz\";\n"
    "static int rising(const void *a, const void *b) { return *(short *)a - *(short *)b; }\n"
    "static int falling(const void *a, const void *b) { return rising(b, a); }\n"
    "static int (*const orders[])(const void *, const void *) = {rising, &falling};\n"
    "static int (*order)(const void *, const void *) = rising;\n"
    "static U mix(const char *kinds, ...) {\n"
    "  va_list rest, copy; va_start(rest, kinds); va_copy(copy, rest); va_end(rest); U all = 0;\n"
    "  for (; *kinds; kinds++, all *= 3)\n"
    "    all += *kinds == 'i' ? (U)va_arg(copy, int) : *kinds == 'u' ? va_arg(copy, U)\n"
    "         : *kinds == 'd' ? va_arg(copy, double) > 1 : strlen(va_arg(copy, char *));\n"
    "  va_end(copy); return all;\n}\n"
    "static U digest(const struct item *i) {\n"
    "  return i->tag + 3UL * i->at.x + 5UL * i->at.y + sum(i->list, 3) + 7 * i->w.all + i->f.a +\n"
    "         11 * i->f.b + 13 * i->f.c + 17 * i->f.d + i->f.e + (long)(i->weight * 64);\n}\n";

static const char FUNCTION[] =
    "(int a, int b) {\n"
    "@T v0 = a; @T v1 = b; @T v2 = @C; double d = b;\n"
    "struct point s = {a}; struct item t = items[a & 1]; union word u = {.all = @C};\n"
    "int row[4] = {[1] = b, a}, *p = &row[1]; struct item *q = &t;\n"
    "if (!heap) grow(2);\n"
    "@S@S@S@S@S@S"
    "printf(\"%lu %lu %lu %ld %a\\n\", digest(items), digest(items + 1), digest(&t),\n"
    "       sum(grid[0], 4) + sum(grid[1], 4) + sum(grid[2], 4) + sum(heap, room), d + real);\n"
    "puts(text);\n"
    "return (U)v0 + 3UL * v1 + 5UL * v2 + s.x + s.y + u.all + sum(row, 4) + g0 + g1 + g2 + g3 +\n"
    "       g4 + g5;\n}\n";

// The first `leaves` of the templates lead no deeper.
typedef struct Production {
  char symbol;
  size_t leaves;
  const char *const *templates;
} Production;

static const char *const TYPES[] = {"bool", "char",     "int8_t", "uint8_t", "short", "uint16_t",
                                    "int",  "unsigned", "long",   "U",       NULL};

static const char *const CONSTANTS[] = {"0",
                                        "1",
                                        "2",
                                        "(-1)",
                                        "7",
                                        "'z'",
                                        "GREEN",
                                        "255",
                                        "2147483647",
                                        "4294967295U",
                                        "(-32769L)",
                                        "0x8000000000000001UL",
                                        "65536",
                                        "128",
                                        "sizeof items",
                                        "offsetof(struct item, w.hi)",
                                        "(U)&((struct item *)0)->list[2]",
                                        NULL};

// Lvalues of an integer type.
static const char *const PLACES[] = {"v0",
                                     "v1",
                                     "v2",
                                     "g0",
                                     "g1",
                                     "g2",
                                     "g3",
                                     "g4",
                                     "s.x",
                                     "s.y",
                                     "u.all",
                                     "u.lo",
                                     "u.hi",
                                     "*p",
                                     "q->tag",
                                     "q->at.x",
                                     "t.at.y",
                                     "q->f.a",
                                     "q->f.b",
                                     "t.f.c",
                                     "q->f.d",
                                     "t.f.e",
                                     "q->w.hi",
                                     "items->next->tag",
                                     "row[(U)@E % 4]",
                                     "grid[(U)@E % 3][(U)@E % 4]",
                                     "u.bytes[(U)@E % 8]",
                                     "q->w.half[@E & 1]",
                                     "items[@E & 1].list[(U)@E % 3]",
                                     "heap[(U)@E % room]",
                                     "((unsigned char *)row)[(U)@E % 16]",
                                     "(*(row + (U)@E % 4))",
                                     NULL};

static const char *const EXPRESSIONS[] = {
    "a",
    "b",
    "@C",
    "@L",
    "@L",
    "@L",
    "((U)@E + @E)",
    "((unsigned)@E * (unsigned)@E)",
    "(@E - (U)@E)",
    "((short)@E * (int8_t)@E)",
    "((uint16_t)@E - (short)@E)",
    "((long)(int)@E + (int)@E)",
    "((short)@E / ((short)@E | 1))",
    "((short)@E % ((int8_t)@E | 1))",
    "(@E / ((unsigned)@E | 1))",
    "(@E & @E)",
    "(@E | @E)",
    "(@E ^ @E)",
    "(~@E)",
    "(-(short)@E)",
    "(-(unsigned)@E)",
    "(!@E)",
    "(@E >> (@E & 31))",
    "((U)@E << (@E & 63))",
    "((uint8_t)@E << (@E & 15))",
    "(@E < @E)",
    "(@E >= @E)",
    "(@E == @E)",
    "(@E && @E)",
    "(@E || @E)",
    "(@E ? @E : @E)",
    "(@E ?: @E)",
    "((@T)@E)",
    "((@T)@E)",
    "(@E, @E)",
    "table[(U)@E % 4]",
    "strlen(@W)",
    "(strcmp(@W, @W) > 0)",
    "(strncmp(@W, @W, @E & 3) < 0)",
    "strspn(@W, @W)",
    "strcspn(@W, @W)",
    "(strchr(@W, 'a' + (@E & 3)) != NULL)",
    "(!strstr(@W, @W))",
    "(strrchr(text, 0) - text)",
    "(!memchr(row, @E, (U)@E % 17))",
    "@W[0]",

    "toupper((uint8_t)(@E))",
    "(!isalnum((uint8_t)(@E)) + 2 * !ispunct(*(@W)) + 4 * !iscntrl((@E) & 127))",
    "(order == falling)",

    "sum(table, (U)@E % 5)",
    "abs((short)@E)",
    "(@F < @F)",
    "((long)d)",
    "((int)q->weight)",
    "((bool)@F)",
    "swap((struct point){@E, @E}).x",
    "mark(t, @E).f.b",
    "(@E ? s : q->at).y",
    "(int[]){@E, @E}[@E & 1]",
    "(&row[3] - (row + (U)@E % 4))",
    "(q == &t)",
    "(&row[2] - row == &u.bytes[@E & 3] - u.bytes)",
    "({ @T local = @E; local; })",
    NULL};

static const char *const FLOATS[] = {"d",
                                     "real",
                                     "q->weight",
                                     "0.1f",
                                     "(-2.75)",
                                     "1e-3",
                                     "((float)(short)@E)",
                                     "((double)(uint8_t)@E)",
                                     "((float)(U)@E / 1e15f)",
                                     "(@F + @F)",
                                     "(@F - (int8_t)@E)",
                                     "(@F * 0.3f)",
                                     "(@F / 7)",
                                     "(-@F)",
                                     "((float)@F)",
                                     NULL};

static const char *const WORDS[] = {"text",
                                    "\"\"",
                                    "\"abc\"",
                                    "\"12a\"",
                                    "\" ,\"",
                                    "\"-99999999999999999999\"",
                                    "(text + (U)@E % (strlen(text) + 1))",
                                    "(@E ? @W : @W)",
                                    NULL};

static const char *const REALS[] = {"d", "real", "t.weight", NULL};

static const char *const STATEMENTS[] = {
    "@L = @E;\n",
    "@L = @E;\n",
    "@L ^= @E;\n",
    "@L += (U)@E;\n",
    "@L *= (U)@E;\n",
    "@L >>= @E & 7;\n",
    "@L /= (uint8_t)@E + 1;\n",
    "@L = next();\n",
    "g3 = g1++;\n",
    "g3 = --q->f.b;\n",
    "g3 = t.f.d += (uint8_t)@E;\n",
    "g3 = (q->f.b = @E);\n",
    "g4--;\n",
    "{ double x = @F; @R = x < 1e6 && x > -1e6 ? x : 1; }\n",
    "@R++;\n",
    "@R /= 1.5f;\n",
    "p = &grid[(U)@E % 3][@E & 3];\n",
    "p = q->list + (U)@E % 3;\n",
    "q = q->next;\n",
    "q = (struct item *)((char *)&items[@E & 1].w - offsetof(struct item, w));\n",
    "q = (struct item *)((uintptr_t)&t.f - offsetof(struct item, f));\n",
    "s = swap(s);\n",
    "q->at = s = swap(t.at);\n",
    "t = mark(*q, @E);\n",
    "items[1] = t;\n",
    "u = q->w;\n",
    "t.f = (struct flags){.b = @E, @E};\n",
    "u = (union word){@E};\n",
    "memset(row, @E, (U)@E % 17);\n",
    "memmove(row + 1, row, (U)@E % 13);\n",
    "memcpy(&u, grid[1], (U)@E % 9);\n",
    "memcpy(&s, &q->at, sizeof s);\n",
    "{ struct item copy; memcpy(&copy, (char *)q, sizeof t); q = copy.next; }\n",
    "g2 = memcmp(row, grid[0], (U)@E % 17) > 0;\n",
    "grow(1 + (U)@E % 6);\n",
    ("{ size_t n = 1 + (U)@E % 4; short many[n]; memset(many, 3, sizeof many); @L = many[n - 1]; "
     "}\n"),
    ("{ struct text *x = grab(sizeof *x + 6); x->units[1] = @E; g2 = x->units[(U)@E % 3]; free(x); "
     "}\n"),
    ("{ void *raw = grab(20); ((int **)raw)[1] = p; g2 = *((int **)raw)[1] ^ *(int *)raw; "
     "free(raw); }\n"),
    ("printf(\"%d %5u|%-3ld|%lx %hhd%c\\n\", (int)@E, (unsigned)@E, (long)@E, (U)@E, (int)@E,"
     " 'a' + (int)(@E & 7));\n"),
    "printf(\"%f %8.2e %g\\n\", @F, @F, @F);\n",
    "order = orders[@E & 1];\n",
    "g3 = atol(@W);\n",
    ("{ short key = @E; int i = @E & 1; g2 = orders[i](&key, &s.x); g3 = (*order)(&u.lo, &u.hi); "
     "}\n"),
    "qsort(row, (U)@E % 5, sizeof *row, order);\n",
    ("{ short keys[] = {1, 4, 7}, key = @E & 7, *at = bsearch(&key, keys, 3, 2, rising); g2 = at ? "
     "at - keys : -1; }\n"),
    "g3 = mix(\"iudsi\", (int8_t)@E, (U)@E, @F, @W, (int)@E);\n",
    ("{ char *copy = strdup(@W); snprintf(text, 1 + (U)@E % 24, \"%.5s%d, %x\", copy, (int)@E, "
     "(int)@E); free(copy); }\n"),
    "{ char line[48]; strcpy(line, @W); strncat(line, @W, @E & 7); strncpy(text, line, 23); }\n",
    "{ char *end; g3 = strtol(text, &end, (int[]){0, 2, 10, 16}[@E & 3]); g2 = end - text; }\n",
    ("{ char line[24]; strcpy(line, @W); for (char *w = strtok(line, \" ,\"); w; w = strtok(NULL, "
     "\"1,\")) printf(\"<%-4s>\", w); }\n"),
    "if (@E) {\n@S} else {\n@S}\n",
    "if (@E && !@E)\n@S",
    "for (int i = @E & 3; i > 0; i--) {\n@Sif (@E) continue;\n@Sif (@E) break;\n}\n",
    "{ int n = 2; do {\n@S} while (n-- && @E); }\n",
    "switch (@E % 6) {\ncase 0:\n@Scase 1 ... 2: {\n@Sbreak; }\ndefault:\n@Scase -1:\n@S}\n",
    "{ if (@E) goto out#;\n@S@Sout#:; }\n",
    "{ int n = 0; again#:\n@Sif (n++ < 2 && @E) goto again#; }\n",
    NULL};

// A leaf statement has expressions, but no statement.
static const Production GRAMMAR[] = {
    {'T', 10, TYPES}, {'C', 17, CONSTANTS}, {'L', 24, PLACES},     {'E', 6, EXPRESSIONS},
    {'F', 6, FLOATS}, {'R', 3, REALS},      {'S', 50, STATEMENTS}, {'W', 6, WORDS},
};

typedef struct ProgramWriter {
  GRand *random;
  GString *out;
  size_t labels;
} ProgramWriter;

// Each `#` in one template is the same new number.
static void expand(ProgramWriter *writer, const char *template, size_t depth) {
  enum { MAX_DEPTH = 3 };
  const size_t label = writer->labels++;
  for (const char *at = template; *at; at++) {
    if (*at == '#') {
      g_string_append_printf(writer->out, "%zu", label);
    } else if (*at != '@') {
      g_string_append_c(writer->out, *at);
    } else {
      const Production *production = GRAMMAR;
      for (at++; production->symbol != *at;)
        production++;
      const size_t count =
          depth < MAX_DEPTH ? g_strv_length((char **)production->templates) : production->leaves;
      expand(writer, production->templates[g_rand_int_range(writer->random, 0, (gint32)count)],
             depth + 1);
    }
  }
}

char *generate_program(GRand *random, size_t functions) {
  ProgramWriter writer = {random, g_string_new(PRELUDE), 0};
  for (size_t i = 0; i < functions; i++) {
    g_string_append_printf(writer.out, "long f%zu", i);
    expand(&writer, FUNCTION, 0);
  }
  return g_string_free(writer.out, FALSE);
}
