// Decoding, diagnostics, JSON, files and budgets.
#include "support/support.h"

#include "base/budget.h"
#include "base/cgroup.h"
#include "base/diagnostics.h"
#include "base/each.h"
#include "base/encoding.h"
#include "base/files.h"
#include "base/json.h"
#include "base/plugin.h"
#include "base/signals.h"

#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define DECODES(bytes, text) assert_decodes(bytes, sizeof(bytes) - 1, text)

static void assert_decodes(const char *bytes, size_t length, const char *expected) {
  g_autoptr(GString) text = encoding_decode(bytes, length);
  assert_string_equal(text ? text->str : "(binary)", expected);
}

static void every_line_end_becomes_a_newline(G_GNUC_UNUSED void **state) {
  DECODES("a\r\nb\rc\n\r\r\nd", "a\nb\nc\n\n\nd");
  DECODES("", "");
  DECODES("a\r\n\x1A", "a\n");
}

static void narrow_encodings_are_decoded_even_when_mixed(G_GNUC_UNUSED void **state) {
  DECODES("\xEF\xBB\xBFx\n\xEF\xBB\xBFy", "x\ny");
  DECODES("caf\xE9 caf\xC3\xA9", "café café");
  DECODES("\x93q\x94", "“q”");
  DECODES("cut \xC3", "cut Ã");
  DECODES("\xED\xA0\xBD", "í\u00A0½");
}

static void wide_encodings_are_decoded(G_GNUC_UNUSED void **state) {
  static const struct {
    const char *encoding;
    const char *mark;
  } cases[] = {{"UTF-16LE", "\uFEFF"}, {"UTF-16BE", "\uFEFF"}, {"UTF-16LE", ""},
               {"UTF-16BE", ""},       {"UTF-32LE", "\uFEFF"}, {"UTF-32BE", "\uFEFF"}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *text = g_strconcat(cases[i].mark, "%p x(v) // é∗𝒜\r\n", NULL);
    gsize length = 0;
    g_autofree char *bytes = g_convert(text, -1, cases[i].encoding, "UTF-8", NULL, &length, NULL);
    assert_decodes(bytes, length, "%p x(v) // é∗𝒜\n");
  }
  DECODES("\xFF\xFEx\0\0\xD8y\0z", "x\uFFFDy\uFFFD");
}

static void any_bytes_give_clean_text_or_nothing(G_GNUC_UNUSED void **state) {
  static const char alphabet[] = "\0\0ab\r\n\xFF\xFE\xD8\xDC\xC3\xA9\xEF\xBB\xBF\xF4\x90";
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  size_t decoded = 0;
  for (int round = 0; round < 20000; round++) {
    size_t length = (size_t)g_rand_int_range(random, 1, 12);
    g_autofree char *bytes = g_malloc(length);
    for (size_t i = 0; i < length; i++)
      bytes[i] = alphabet[g_rand_int_range(random, 0, sizeof alphabet - 1)];
    g_autoptr(GString) text = encoding_decode(bytes, length);
    decoded += text != NULL;
    assert_true(!text ||
                (g_utf8_validate(text->str, (gssize)text->len, NULL) && !strchr(text->str, '\r')));
  }
  assert_in_range(decoded, 5000, 19000);
}

static void assert_unreadable(const char *path, const char *reason) {
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(GError) error = NULL;
  assert_null(sources_read(sources, path, (Location){0}, &error));
  assert_contains(error->message, path);
  assert_contains(error->message, reason);
}

static void what_is_not_a_text_file_is_refused(G_GNUC_UNUSED void **state) {
  g_autofree char *missing = scratch_path("missing.tvp");
  g_autofree char *folder = scratch_path(".");
  g_autofree char *controls = scratch_file("controls", "\1\2\3\4\5\6");
  assert_unreadable(missing, "No such file");
  assert_unreadable(folder, "directory");
  assert_unreadable(controls, "binary");
  assert_unreadable("/dev/zero", "64 MiB");
  DECODES("\177ELF\2\1\1\0\0\0\0\0\0\0\0\0\3\0>\0", "(binary)");
}

static char *formatted(const Diagnostics *diagnostics) {
  GString *text = g_string_new(NULL);
  diagnostics_format(diagnostics, false, text);
  return g_string_free(text, FALSE);
}

static void an_error_shows_line_caret_and_includes(G_GNUC_UNUSED void **state) {
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  const Source *outer = sources_add(sources, "main.tvp", "\n#include \"a\"");
  Source inner = *sources_add(sources, "a", "first\n\té字 \033x");
  inner.included_from = (Location){outer, 2, 10};
  diagnostics_error(diagnostics, (Location){&inner, 2, 6}, "no '%s'", "x\033");
  diagnostics_note(diagnostics, (Location){0}, "more");
  diagnostics_warning(diagnostics, (Location){outer, 9, 1}, "past the end");
  g_autofree char *text = formatted(diagnostics);
  assert_string_equal(text, "a:2:6: error: no 'x\uFFFD'\n"
                            "    2 | \té字 \uFFFDx\n"
                            "      | \t     ^\n"
                            "  included from main.tvp:2:10\n"
                            "tvla3: note: more\n"
                            "main.tvp:9:1: warning: past the end\n");
}

static void floods_of_errors_stay_readable(G_GNUC_UNUSED void **state) {
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  g_autofree char *line = g_strnfill(100000, 'x');
  const Source *source = sources_add(sources, "long", line);
  for (uint32_t i = 0; i < 2000; i++) {
    diagnostics_error(diagnostics, (Location){source, 1, 5000 + i / 2}, "bad");
    diagnostics_note(diagnostics, (Location){0}, "why");
  }
  assert_int_equal(diagnostics_count(diagnostics), 2000);
  g_autofree char *text = formatted(diagnostics);
  assert_contains(text, "only the first 25 of 1000 errors are shown");
  assert_in_range(strlen(text), 1000, 10000);
}

static void the_nearest_name_is_near(G_GNUC_UNUSED void **state) {
  static const char *const names[] = {"next", "Nest", "remove_last", "remove_first", "x"};
  static const char *const cases[][2] = {
      {"nxet", "next"},   {"nest", "Nest"}, {"remove_lst", "remove_last"},
      {"X", "x"},         {"y", "none"},    {"", "none"},
      {"append", "none"}, {"x", "none"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    const char *nearest = diagnostics_nearest_name(cases[i][0], names, G_N_ELEMENTS(names));
    assert_string_equal(nearest ? nearest : "none", cases[i][1]);
  }
}

static void json_is_punctuated_and_escaped(G_GNUC_UNUSED void **state) {
  g_autoptr(GString) json = g_string_new(NULL);
  json_begin_object(json, NULL);
  json_string(json, "a\"", "{\\\n\t\xFF</script> <:");
  json_begin_array(json, "b");
  json_string(json, NULL, "[");
  json_string(json, NULL, NULL);
  json_integer(json, NULL, INT64_MIN);
  json_number(json, NULL, 0.25);
  json_number(json, NULL, INFINITY);
  json_end_array(json);
  json_bool(json, "c", true);
  json_end_object(json);
  assert_string_equal(json->str, "{\"a\\\"\": \"{\\\\\\n\\u0009\uFFFD\\u003c/script> <:\", \"b\": "
                                 "[\"[\", null, -9223372036854775808, 0.25, null], \"c\": true}");
}

static void assert_holds(const char *path, const char *expected) {
  g_autofree char *text = NULL;
  assert_true(g_file_get_contents(path, &text, NULL, NULL));
  assert_string_equal(text, expected);
}

static void a_failed_write_leaves_the_old_file(G_GNUC_UNUSED void **state) {
  g_autofree char *path = scratch_file("quota/out", "old");
  struct rlimit usual;
  getrlimit(RLIMIT_FSIZE, &usual);
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
  g_autoptr(GError) error = NULL;
  bool written = files_write(path, "much too long", 13, &error);
  setrlimit(RLIMIT_FSIZE, &usual);
  assert_false(written);
  assert_contains(error->message, path);
  assert_holds(path, "old");
  g_autoptr(CommandResult) listing = run_shell("ls -A quota");
  assert_string_equal(listing->out, "out\n");
  assert_false(files_write("/dev/full", "x", 1, NULL));
}

static void a_write_keeps_links_and_permissions(G_GNUC_UNUSED void **state) {
  g_autofree char *path = scratch_file("target", "old");
  g_autofree char *link = scratch_path("link");
  assert_int_equal(chmod(path, 0640), 0);
  assert_int_equal(symlink(path, link), 0);
  assert_true(files_write(link, "new", 3, NULL));
  assert_holds(path, "new");
  assert_true(g_file_test(link, G_FILE_TEST_IS_SYMLINK));
  struct stat status;
  assert_int_equal(stat(path, &status), 0);
  assert_int_equal(status.st_mode & 0777, 0640);
}

static void a_long_text_appears_only_when_whole(G_GNUC_UNUSED void **state) {
  g_autofree char *path = scratch_file("long", "old");
  g_autofree char *expected = g_strnfill(200000, 'x');
  g_autoptr(GString) text = g_string_new(NULL);
  FileSink *sink = file_sink_open(path);
  for (const char *next = expected; *next; next++)
    file_sink_drain(sink, g_string_append_c(text, *next));
  assert_in_range(text->len, 1, 100000);
  assert_holds(path, "old");
  assert_true(file_sink_close(sink, text, NULL));
  assert_holds(path, expected);
}

static void a_signal_leaves_no_draft(G_GNUC_UNUSED void **state) {
  g_autofree char *path = scratch_file("signalled/out", "old");
  const int fatal[] = {SIGTERM, SIGHUP, SIGINT};
  for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++) {
    pid_t child = fork();
    if (child == 0) {
      signal(fatal[i], SIG_DFL);
      signals_catch();
      file_sink_open(path);
      for (int round = 0; round < 2; round++, g_usleep(G_USEC_PER_SEC / 2))
        raise(fatal[i]); // only the second Ctrl-C is fatal
      _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == fatal[i]);
    g_autoptr(CommandResult) listing = run_shell("ls -A signalled; cat signalled/out");
    assert_string_equal(listing->out, "out\nold");
  }
}

static void a_budget_names_what_ran_out(G_GNUC_UNUSED void **state) {
  g_autoptr(Budget) ample = budget_new(0, 0);
  g_autoptr(Budget) brief = budget_new(1e-9, 0);
  g_autoptr(Budget) small = budget_new(1000, 1);
  assert_int_equal(budget_check(NULL), EXHAUSTED_NOTHING);
  assert_int_equal(budget_check(ample), EXHAUSTED_NOTHING);
  assert_int_equal(budget_check(brief), EXHAUSTED_TIME);
  assert_int_equal(budget_check(small), EXHAUSTED_MEMORY);
  assert_int_equal(budget_check(small), EXHAUSTED_MEMORY);
}

static size_t limit_in_mock(const char *script) {
  g_autofree char *setup = g_strconcat(
      "rm -rf mock; mkdir -p mock/proc/self mock/sys/fs/cgroup/{,memory/}{a/b/c,other}\n"
      "groups() { printf '%s\\n' \"$@\" >../../../proc/self/cgroup; }; cd mock/sys/fs/cgroup\n",
      script, NULL);
  g_autoptr(CommandResult) outcome = run_shell(setup);
  assert_status(outcome, 0);
  g_autofree char *root = scratch_path("mock");
  return cgroup_memory_limit(root);
}

static void the_least_limit_above_a_cgroup_counts(G_GNUC_UNUSED void **state) {
  assert_int_equal(limit_in_mock(":"), SIZE_MAX);
  assert_int_equal(limit_in_mock("groups 0::/a/b/c; echo max >a/b/c/memory.max\n"
                                 "echo 700 >a/b/memory.max; echo 500 >a/memory.max\n"
                                 "echo 900 >memory.max; echo 1 >other/memory.max"),
                   500);
  assert_int_equal(limit_in_mock("groups 5:cpu:/other 4:io,memory:/a/b 0::/\n"
                                 "echo 300 >memory/a/memory.limit_in_bytes\n"
                                 "echo 1 >memory/other/memory.limit_in_bytes"),
                   300);
  // In a container the group's own folder is the top one.
  assert_int_equal(limit_in_mock("groups 4:memory:/docker/1f; cd memory\n"
                                 "echo 800 >memory.limit_in_bytes\n"
                                 "printf 'rss 1\\nhierarchical_memory_limit 200\\n' >memory.stat"),
                   200);
}

static void a_missing_plugin_names_its_package(G_GNUC_UNUSED void **state) {
  g_autoptr(GError) error = NULL;
  assert_null(plugin_load("absent", "libabsent-dev", &error));
  assert_contains(error->message, "install libabsent-dev");
}

static void for_each_breaks_and_continues_like_a_loop(G_GNUC_UNUSED void **state) {
  g_autoptr(GPtrArray) words = g_ptr_array_new();
  g_autoptr(GArray) letters = g_array_new(true, false, 1);
  const char *all[] = {"a", NULL, "skip", "b", "stop", "c"};
  for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
    g_ptr_array_add(words, (char *)all[i]);
  g_array_append_vals(letters, "12.3", 4);
  g_autoptr(GString) seen = g_string_new(NULL);
  FOR_EACH (const char, word, words) {
    if (g_str_equal(word, "skip"))
      continue;
    if (g_str_equal(word, "stop"))
      break;
    FOR_EACH_VALUE (const char, letter, letters) {
      if (*letter == '.')
        break;
      g_string_append_printf(seen, "%s%c", word, *letter);
    }
  }
  assert_string_equal(seen->str, "a1a2b1b2");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_line_end_becomes_a_newline),
      cmocka_unit_test(narrow_encodings_are_decoded_even_when_mixed),
      cmocka_unit_test(wide_encodings_are_decoded),
      cmocka_unit_test(any_bytes_give_clean_text_or_nothing),
      cmocka_unit_test(what_is_not_a_text_file_is_refused),
      cmocka_unit_test(an_error_shows_line_caret_and_includes),
      cmocka_unit_test(floods_of_errors_stay_readable),
      cmocka_unit_test(the_nearest_name_is_near),
      cmocka_unit_test(json_is_punctuated_and_escaped),
      cmocka_unit_test(a_failed_write_leaves_the_old_file),
      cmocka_unit_test(a_write_keeps_links_and_permissions),
      cmocka_unit_test(a_long_text_appears_only_when_whole),
      cmocka_unit_test(a_budget_names_what_ran_out),
      cmocka_unit_test(the_least_limit_above_a_cgroup_counts),
      cmocka_unit_test(a_signal_leaves_no_draft),
      cmocka_unit_test(for_each_breaks_and_continues_like_a_loop),
      cmocka_unit_test(a_missing_plugin_names_its_package),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
