// The frame of a test: the comment that says how to run it, and the code that supports it.
#include "report/c_test.h"

#include "base/each.h"
#include "report/format.h"

static const unsigned char support[] = {
#include "report/c_test_support.inc"
    0};
static const char test_marker[] = "@TEST@\n";

enum { SECONDS_IF_ENDLESS = 1, SECONDS_OTHERWISE = 60 };

// A question mark could start a trigraph, and an octal escape ends after three digits.
void c_string_format(const char *bytes, size_t length, GString *out) {
  g_string_append_c(out, '"');
  for (size_t i = 0; i < length; i++) {
    if (bytes[i] == '\n')
      g_string_append(out, "\\n");
    else if (!g_ascii_isprint(bytes[i]))
      g_string_append_printf(out, "\\%03o", (unsigned char)bytes[i]);
    else
      g_string_append_printf(out, "%s%c", strchr("\"\\?", bytes[i]) ? "\\" : "", bytes[i]);
  }
  g_string_append_c(out, '"');
}

// Without a point, -0 would be the int 0.
static void format_float(Type type, Value bits, GString *out) {
  g_autoptr(GString) digits = g_string_new(NULL);
  scalar_format(type, bits, digits);
  g_string_append(out, type.bits == 32 ? "(float)" : "");
  if (g_str_has_suffix(digits->str, "inf"))
    g_string_append(out, digits->str[0] == '-' ? "-1e999" : "1e999");
  else
    g_string_append_printf(out, "%s%s", digits->str, strpbrk(digits->str, ".e") ? "" : ".0");
}

void c_constant_format(Type type, Value value, GString *out) {
  if (type.is_float) {
    format_float(type, value, out);
    return;
  }
  if (type.kind == TYPE_DATA && value != 0)
    g_string_append_printf(out, "ITEM(%" G_GINT64_FORMAT ")", value);
  else if (type.kind == TYPE_DATA)
    g_string_append(out, "NULL");
  else if (value == INT64_MIN && !type.is_unsigned)
    g_string_append(out, "INT64_MIN");
  else
    scalar_format(type, value, out);
  g_string_append(out, type.is_unsigned && value < 0 ? "u" : "");
}

// ---- The comment

// No line may end in a backslash, however it is spelled, or the comment would take in the next.
static void append_comment(const char *text, GString *out) {
  g_autoptr(GString) wrapped = g_string_new(NULL);
  g_autofree char *printable = g_strdup(text);
  for (char *c = printable; *c != '\0'; c++)
    *c = g_ascii_iscntrl(*c) ? ' ' : *c;
  wrap_text(wrapped, printable, 0, REPORT_WIDTH - strlen("// "));
  g_auto(GStrv) lines = g_strsplit(wrapped->str, "\n", -1);
  for (char **line = lines; *line && **line; line++)
    g_string_append_printf(out, "// %s%s\n", *line,
                           g_str_has_suffix(*line, "\\") || g_str_has_suffix(*line, "?\?/") ? "."
                                                                                            : "");
}

static void append_word(const char *prefix, const char *word, GString *out) {
  shell_word_format(word, g_string_append(g_string_append_c(out, ' '), prefix));
}

static void append_path(const char *path, GString *out) {
  append_word(path[0] == '-' || path[0] == '@' ? "./" : "", path, out);
}

// The test itself needs C99.
static bool is_before_c99(const char *standard) {
  return g_regex_match_simple("(89|90|199409)$", standard, 0, 0);
}

static bool guards_empty_blocks(const CTest *test) {
  return test->fault == FAULT_BOUNDS && !test->fails_allocations;
}

static void append_flags(const CTest *test, const TestBuild *build, GString *out) {
  static const char *const allocators[] = {"malloc", "calloc", "realloc", "strdup", "strndup"};
  if (build->standard && !is_before_c99(build->standard))
    append_word("-std=", build->standard, out);
  for (const char *const *define = build->defines; define && *define; define++)
    append_word("-D", *define, out);
  for (const char *const *folder = build->search_path; folder && *folder; folder++)
    append_word("-I", *folder, out);
  // Every allocation must be made, and a function that is never called need not be defined.
  g_string_append(out,
                  test->statements ? "" : " -fno-builtin -ffunction-sections -Wl,--gc-sections");
  g_string_append(out, guards_empty_blocks(test) ? " -Wl,--wrap=malloc" : "");
  for (size_t i = 0; test->fails_allocations && i < G_N_ELEMENTS(allocators); i++)
    g_string_append_printf(out, "%s--wrap=%s", i == 0 ? " -Wl," : ",", allocators[i]);
}

// A replacement may lack the header that it shares with the reference, and a folder may have
// several files with a `main`. A whole program may define reach_error, as the test does.
static void append_files(const CTest *test, const TestBuild *build, Side side, GString *out) {
  const GPtrArray *files = build->files[side], *reference = build->files[SIDE_SUPER];
  g_autofree char *own = g_path_get_dirname(files->pdata[0]);
  g_autofree char *other =
      g_path_get_dirname(reference->len > 0 ? reference->pdata[0] : files->pdata[0]);
  if (!g_str_equal(own, other))
    append_word("-idirafter ", other, out);
  append_path(g_str_equal(build->output, "-") ? "test.c" : build->output, out);
  FOR_EACH (const char, file, files) {
    g_string_append(out, g_str_has_suffix(file, ".c") ? "" : " -x c"); // .C would mean C++
    append_path(file, out);
  }
  g_string_append(out,
                  files->len > 1 || !test->statements ? " -Wl,--allow-multiple-definition" : "");
}

static void append_command(const CTest *test, const TestBuild *build, Side side,
                           const char *compiler, GString *out) {
  g_string_append_printf(out, "//\n//     %s -g -w%s", compiler,
                         side == SIDE_SUPER ? " -DREFERENCE" : "");
  append_flags(test, build, out);
  append_files(test, build, side, out);
  g_string_append(out, " -lm -o counterexample && ./counterexample\n//\n");
}

static void append_instructions(const CTest *test, const TestBuild *build, GString *out) {
  const char *sanitizers = test->fault == FAULT_UNSET
                               ? "cc -fsanitize=address,undefined -ftrivial-auto-var-init=pattern"
                               : "cc -fsanitize=address,undefined";
  g_autofree char *summary =
      g_strdup_printf("%c%s.", g_ascii_toupper(test->summary[0]), test->summary + 1);
  append_comment(summary, g_string_append(out, TEST_MARK));
  g_string_append(out, "//\n// In the folder in which tvla3 ran, this fails:\n");
  append_command(test, build, SIDE_SUB, sanitizers, out);
  if (test->fault == FAULT_UNSET) {
    append_comment("These sanitizers see unset memory only by its effects. This one sees its use:",
                   out);
    append_command(test, build, SIDE_SUB, "clang -fsanitize=memory", out);
  } else if (test->fault == FAULT_OVERFLOW) {
    append_comment("GCC simplifies some overflows away before its sanitizer looks. Clang does not:",
                   out);
    append_command(test, build, SIDE_SUB, "clang -fsanitize=undefined", out);
  } else if (test->order_may_matter) {
    append_comment("GCC may make the choices of one expression from right to left. Clang does not:",
                   out);
    append_command(test, build, SIDE_SUB, "clang -fsanitize=address,undefined", out);
  }
  if (build->files[SIDE_SUPER]->len > 0) {
    append_comment("With the reference it passes:", out);
    append_command(test, build, SIDE_SUPER, sanitizers, out);
  }
  append_comment("It runs the code natively, so read a stranger's files first.", out);
}

// ---- The code

// A constructor runs before `main`, and a weak `main` gives way to the user's.
static void append_statements(const CTest *test, GString *out) {
  g_string_append_printf(out,
                         "__attribute__((constructor)) static void tvla3_test(void) {\n"
                         "  tvla3_start(%d);\n%s  tvla3_finish();\n}\n\n"
                         "// The test has run by now, so that the linked files may have a `main`.\n"
                         "__attribute__((weak)) int main(void) {\n  return 0;\n}\n",
                         test->is_endless ? SECONDS_IF_ENDLESS : SECONDS_OTHERWISE,
                         test->statements);
}

void c_test_format(const CTest *test, const TestBuild *build, GString *out) {
  const char *head = (const char *)support, *marker = strstr(head, test_marker);
  append_instructions(test, build, out);
  g_string_append(out, "#define _DEFAULT_SOURCE\n");
  g_string_append_len(out, head, marker - head);
  g_string_append_printf(out, "\n%s\n", test->declarations);
  if (test->statements)
    append_statements(test, out);
  g_string_append_printf(out, "\n// ---- Support\n\n#define TVLA3_SEEKS_LEAKS %d\n", test->is_leak);
  g_string_append_printf(out, "#define TVLA3_FAILS_ALLOCATIONS %d\n", test->fails_allocations);
  g_string_append_printf(out, "#define TVLA3_GUARDS_EMPTY_BLOCKS %d\n", guards_empty_blocks(test));
  // The library's headers may declare the user's names too, as they do `remove` and `link`.
  for (guint i = 0; test->names && i < test->names->len; i++)
    g_string_append_printf(out, "#define %s tvla3_hidden_%u\n", (char *)test->names->pdata[i], i);
  g_string_append(out, marker + strlen(test_marker));
}
