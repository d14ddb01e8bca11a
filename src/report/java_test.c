// The frame of a Java test: the comment that says how to run it, and the code that supports it.
#include "report/java_test.h"

#include "base/each.h"
#include "report/format.h"

static const unsigned char support[] = {
#include "report/java_test_support.inc"
    0};
static const char test_marker[] = "@TEST@\n";

enum { SECONDS_IF_ENDLESS = 5, SECONDS_OTHERWISE = 60 };
// A class file has room for 65,535 bytes in a literal, and as many in a method.
enum { LITERAL_LENGTH = 10000, STATEMENTS_PER_METHOD = 200 };

// The compiler reads \u escapes before all else, so one cannot stand for a quote or a new line.
static void format_character(gunichar code, GString *out) {
  if (code > 0xffff)
    g_string_append_printf(out, "\\u%04x\\u%04x", 0xd7c0 + (code >> 10), 0xdc00 + (code & 0x3ff));
  else if (code > 0x7f)
    g_string_append_printf(out, "\\u%04x", code);
  else if (code == '\n')
    g_string_append(out, "\\n");
  else if (!g_ascii_isprint(code))
    g_string_append_printf(out, "\\%03o", code);
  else
    g_string_append_printf(out, "%s%c", code == '"' || code == '\\' ? "\\" : "", (char)code);
}

void java_string_format(const char *text, GString *out) {
  g_string_append_c(out, '"');
  size_t count = 0;
  for (; *text != '\0'; count++) {
    if (count > 0 && count % LITERAL_LENGTH == 0)
      g_string_append(out, count == LITERAL_LENGTH ? "\".concat(\"" : "\").concat(\"");
    format_character(text_next_character(&text), out);
  }
  g_string_append(out, count > LITERAL_LENGTH ? "\")" : "\"");
}

// ---- The comment

// It is ASCII, whatever the locale, and has no \u.
static void append_comment_line(const char *line, GString *out) {
  g_string_append(out, "// ");
  for (const char *c = line; *c != '\0'; c++) {
    g_string_append_c(out, g_ascii_isprint(*c) ? *c : '?');
    g_string_append(out, c[0] == '\\' && c[1] == 'u' ? " " : "");
  }
  g_string_append_c(out, '\n');
}

static void append_instructions(const JavaTest *test, const TestBuild *build, GString *out) {
  g_autofree char *summary =
      g_strdup_printf("%c%s.", g_ascii_toupper(test->summary[0]), test->summary + 1);
  g_autoptr(GString) wrapped = g_string_new(NULL), command = g_string_new("    java ");
  wrap_text(wrapped, g_strdelimit(summary, "\n", ' '), 0, REPORT_WIDTH - strlen("// "));
  g_auto(GStrv) lines = g_strsplit(wrapped->str, "\n", -1);
  g_string_append(out, TEST_MARK);
  for (char **line = lines; *line && **line; line++)
    append_comment_line(*line, out);

  const char *path = g_str_equal(build->output, "-") ? "Counterexample.java" : build->output;
  g_string_append(command, g_str_has_suffix(path, ".java") ? "" : "--source 11 ");
  shell_word_format(path, g_string_append(command, *path == '-' || *path == '@' ? "./" : ""));
  g_string_append(out, "//\n// In the folder in which tvla3 ran, this fails with status 1:\n//\n");
  append_comment_line(command->str, out);
  g_string_append(out, "//\n// An argument names another file for the replacement. The reference "
                       "runs first, if it is there.\n"
                       "// The code runs on the JVM, so read a stranger's files first.\n");
}

// ---- The code

// The class is named like the file, unless that name is no good or already has a meaning here.
static char *class_name(const char *path) {
  g_autofree char *name = g_path_get_basename(path);
  name[strcspn(name, ".")] = '\0';
  g_autofree char *word = g_strdup_printf("\\b%s\\b", name);
  return g_regex_match_simple("^[A-Z][A-Za-z0-9_]*\\z", name, 0, 0) &&
                 !g_regex_match_simple(word, (const char *)support, 0, 0)
             ? g_steal_pointer(&name)
             : g_strdup("Counterexample");
}

static void append_constant(const char *name, const char *text, GString *out) {
  g_string_append_printf(out, "    static final String %s = ", name);
  text ? java_string_format(text, out) : (void)g_string_append(out, "null");
  g_string_append(out, ";\n");
}

static void append_settings(const JavaTest *test, const TestBuild *build, GString *out) {
  g_autofree char *roots = build->search_path ? g_strjoinv(":", (char **)build->search_path) : NULL;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    append_constant(side == SIDE_SUPER ? "REFERENCE" : "REPLACEMENT",
                    build->files[side]->len > 0 ? build->files[side]->pdata[0] : NULL, out);
  append_constant("SOURCE_PATH", roots ? roots : "", out);
  append_constant("CLASS_PATH", build->class_path ? build->class_path : "", out);
  g_string_append_printf(out, "    static final int SECONDS_PER_CALL = %d;\n\n",
                         test->is_endless ? SECONDS_IF_ENDLESS : SECONDS_OTHERWISE);
}

static void append_statements(const GPtrArray *statements, GString *out) {
  g_string_append(out, "    static void run() throws Exception {\n");
  for (guint part = 1; statements->len > STATEMENTS_PER_METHOD &&
                       (part - 1) * STATEMENTS_PER_METHOD < statements->len;
       part++)
    g_string_append_printf(out, "        part%u();\n", part);
  FOR_EACH (const char, statement, statements) {
    if (statements->len > STATEMENTS_PER_METHOD && statement_index % STATEMENTS_PER_METHOD == 0)
      g_string_append_printf(out, "    }\n\n    static void part%u() throws Exception {\n",
                             (guint)statement_index / STATEMENTS_PER_METHOD + 1);
    g_string_append_printf(out, "        %s\n", statement);
  }
  g_string_append(out, "    }\n");
}

void java_test_format(const JavaTest *test, const TestBuild *build, GString *out) {
  const char *head = (const char *)support, *marker = strstr(head, test_marker);
  g_autofree char *name = class_name(build->output);
  append_instructions(test, build, out);
  g_string_append_len(out, head, marker - head);
  g_string_append_printf(out, "class %s {\n", name);
  append_settings(test, build, out);
  append_statements(test->statements, out);
  g_string_append(out, marker + strlen(test_marker));
}

void java_test_format_calls(const Replay *replay, const TestBuild *build, GString *out) {
  const Violation violation = replay_last(replay)->violation;
  g_autoptr(GPtrArray) statements = g_ptr_array_new_with_free_func(g_free);
  java_test_add_run(replay->problem, replay->calls, violation == VIOLATION_FAULT, statements);
  java_test_format(&(JavaTest){replay->summary, violation == VIOLATION_ENDLESS, statements}, build,
                   out);
}
