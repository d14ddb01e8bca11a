// Class files and jars with seeded damage: each is read or refused, and what is read can be run.
#include "java/pairs.h"

#include <string.h>

static const char *const CLASSES[] = {"Mine", "Mine$1", "Mine$Node"};

#define RUN "--run 'push(d1); push(d2); iterator(); it.next(); pop(); size(); equals(o0)'"

static int compile_classes(G_GNUC_UNUSED void **state) {
  if (!has_java())
    return 0;
  g_autoptr(CommandResult) outcome =
      run_shell(JAVAC " -d intact \"$TOP\"/tests/java/commands/{Given,Mine}.java && mkdir damaged "
                      "&& jar --create --no-compress --file intact.jar -C intact .");
  return outcome->status;
}

static GString *read_scratch(const char *name) {
  g_autofree char *path = scratch_path(name), *bytes = NULL;
  gsize length = 0;
  assert_true(g_file_get_contents(path, &bytes, &length, NULL));
  return g_string_new_len(bytes, (gssize)length);
}

static void write_scratch(const char *name, const GString *bytes) {
  g_autofree char *path = scratch_path(name);
  assert_true(g_file_set_contents(path, bytes->str, (gssize)bytes->len, NULL));
}

// Most changes are in the second half, where a class file has its code and a jar its index.
static void damage(GRand *random, GString *bytes) {
  const gint32 length = (gint32)bytes->len;
  for (int count = g_rand_int_range(random, 1, 4); count > 0; count--) {
    const gint32 at =
        g_rand_int_range(random, g_rand_int_range(random, 0, 4) ? length / 2 : 0, length);
    bytes->str[at] =
        (char)(g_rand_boolean(random) ? g_rand_int_range(random, 0, 256) : bytes->str[at] + 1);
  }
  if (g_rand_int_range(random, 0, 20) == 0)
    g_string_truncate(bytes, (gsize)g_rand_int_range(random, 0, length));
}

// All copies lie in one folder, so each gets a name of its own, which is as long as the old one.
static void write_copy(GRand *random, const char *name) {
  const gint32 victim = g_rand_int_range(random, 0, G_N_ELEMENTS(CLASSES));
  for (gint32 i = 0; i < (gint32)G_N_ELEMENTS(CLASSES); i++) {
    g_autofree char *from = g_strdup_printf("intact/%s.class", CLASSES[i]);
    g_autofree char *to = g_strdup_printf("damaged/%s%s.class", name, CLASSES[i] + strlen(name));
    g_autoptr(GString) bytes = read_scratch(from);
    for (size_t at = 0; at < bytes->len; at++)
      if (g_str_has_prefix(bytes->str + at, CLASSES[0]))
        memcpy(bytes->str + at, name, strlen(CLASSES[0]));
    if (i == victim)
      damage(random, bytes);
    write_scratch(to, bytes);
  }
}

static void damaged_classes_are_read_or_refused(G_GNUC_UNUSED void **state) {
  skip_without_java();
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GString) script =
      g_string_new("tvla3 test --class-path damaged:intact --reference Given " RUN);
  for (size_t i = 0; i < MIN(test_rounds(150), 0x1000); i++) {
    g_autofree char *name = g_strdup_printf("M%03zx", i);
    write_copy(random, name);
    g_string_append_printf(script, " %s", name);
  }
  g_autoptr(CommandResult) outcome = run_shell(script->str);
  assert_status(outcome, 2);
  assert_lacks(outcome->err, "broke off");
  assert_lacks(outcome->err, "CRITICAL");
  assert_contains(outcome->err, "its constants are damaged");
  assert_contains(outcome->out, "passed: M");
  assert_true(g_utf8_validate(outcome->out, -1, NULL) && g_utf8_validate(outcome->err, -1, NULL));
}

static void damaged_jars_are_read_or_refused(G_GNUC_UNUSED void **state) {
  skip_without_java();
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  size_t refused = 0;
  for (size_t i = 0; i < test_rounds(20); i++) {
    g_autoptr(GString) bytes = read_scratch("intact.jar");
    damage(random, bytes);
    write_scratch("damaged.jar", bytes);
    g_autoptr(CommandResult) outcome =
        run_shell("tvla3 test --class-path damaged.jar --reference Given Mine " RUN);
    assert_lacks(outcome->err, "broke off");
    assert_status(outcome, strstr(outcome->err, "error: ") ? 2 : outcome->status == 3 ? 3 : 0);
    refused += strstr(outcome->err, "cannot read 'damaged.jar' as a jar") != NULL;
  }
  assert_true(refused > 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(damaged_classes_are_read_or_refused),
      cmocka_unit_test(damaged_jars_are_read_or_refused),
  };
  return cmocka_run_group_tests(tests, compile_classes, NULL);
}
