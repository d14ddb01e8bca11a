// The interpreter agrees with the JVM. Each class in cases/javaN gets seeded calls in the
// interpreter. What they do there is written as one test of --emit-test, which the JVM then runs.
//
// A class whose name starts with Null also gets null elements. No call may meet a construct that is
// not supported, so a gap in the models fails the test too.
#include "base/each.h"
#include "front/java/load.h"
#include "ir/object_client.h"
#include "java/pairs.h"
#include "report/java_test.h"
#include "run/describe.h"
#include "search/prepare.h"

enum { RUNS = 3, CALLS_PER_METHOD = 4, ITEMS = 14, MOST_OBJECTS = 3 };

static const int RELEASES[] = {8, 17, 21};

static int compare_names(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

static void list_classes(int release, GPtrArray *names) {
  g_autofree char *relative = g_strdup_printf("tests/java/cases/java%d", release);
  g_autofree char *path = source_path(relative);
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  for (const char *file; (file = g_dir_read_name(folder));)
    g_ptr_array_add(names, g_strndup(file, strcspn(file, ".")));
  g_ptr_array_sort(names, compare_names);
}

// ---- Calls

// A parameter with a name such as `i` or `size` stays small.
static Value random_int(Type type, const char *name, GRand *random) {
  static const Value edges[] = {INT64_MIN, INT64_MAX, 0,   1,    -1,    127,       128,
                                -128,      -129,      255, 1000, 65535, INT32_MIN, INT32_MAX};
  if (!g_str_equal(name, "a") && !g_str_equal(name, "b"))
    return type_clamp(type, g_rand_int_range(random, -1, 6));
  const int kind = g_rand_int_range(random, 0, 4);
  if (kind == 0)
    return type_clamp(type, edges[g_rand_int_range(random, 0, G_N_ELEMENTS(edges))]);
  const uint64_t high = g_rand_int(random);
  return kind == 1 ? type_wrap(type, (Value)(high << 32 | g_rand_int(random)))
                   : type_clamp(type, g_rand_int_range(random, -9, 70));
}

static Call random_call(const Pair *pair, const Operation *operation, GRand *random) {
  const gint32 objects = (gint32)MAX(pair->state->objects->len, 1);
  Call call = {operation, .receiver = g_rand_int_range(random, 0, 3) > 0
                                          ? 0
                                          : (size_t)g_rand_int_range(random, 0, objects)};
  for (size_t i = 0; i < operation->arity; i++) {
    const Local *parameter = &operation->method[SIDE_SUPER]->locals[1 + i];
    const ParameterRole role = operation->parameters[i];
    call.arguments[i] = role == PARAMETER_INT ? random_int(parameter->type, parameter->name, random)
                        : role == PARAMETER_BOOL ? g_rand_int_range(random, 0, 3) == 0
                        : role == PARAMETER_DATA ? g_rand_int_range(random, 1, ITEMS + 1)
                                                 : g_rand_int_range(random, 0, objects);
  }
  return call;
}

static void fail_call(Pair *pair, const Call *call, const Step *step) {
  const Statement *at = step->ending[SIDE_SUPER].statement;
  g_autoptr(GString) text = g_string_new(NULL);
  g_autofree char *outcome = describe_side(pair, call, step, SIDE_SUPER);
  call_format(pair->problem, call, text);
  print_error("%s: %s %s: %s, at %s:%u\n",
              pair->problem->interface->object_client->classes[SIDE_SUPER], text->str, outcome,
              at->text ? at->text : "", at->location.source->name, (unsigned)at->location.line);
}

// A fault ends the run. Returns false if the interpreter cannot make a call.
static bool generate_run(const SubtypeProblem *problem, GRand *random, GArray *calls) {
  const Interface *interface = problem->interface;
  g_autoptr(Pair) pair = pair_new(problem);
  pair->super_only = true;
  for (size_t tries = 0; tries < (size_t)CALLS_PER_METHOD * interface->methods->len; tries++) {
    const guint objects = pair->state->objects->len;
    const bool builds = objects == 0 || (interface->passes_objects && objects < MOST_OBJECTS &&
                                         g_rand_int_range(random, 0, 10) == 0);
    const GPtrArray *operations = builds ? interface->constructors : interface->methods;
    // Each method has a turn. Between turns, the first ones fill the container.
    const guint number = builds           ? g_rand_int(random)
                         : tries % 3 == 0 ? g_rand_int(random) % 2
                         : tries % 3 == 1 ? (guint)tries / 3
                                          : g_rand_int(random);
    const Call call = random_call(pair, operations->pdata[number % operations->len], random);
    Step step;
    const Judgement judgement = pair_call(pair, &call, &step);
    const Status status = step.ending[SIDE_SUPER].status;
    if (status == STATUS_REQUIRE)
      continue;
    if (status != STATUS_RETURNED && status != STATUS_THREW && status != STATUS_FAULTED) {
      fail_call(pair, &call, &step);
      return false;
    }
    g_array_append_val(calls, call);
    if (judgement != JUDGEMENT_AGREED)
      break;
  }
  return true;
}

// Returns false if the interpreter cannot make a call.
static bool add_runs(const char *class, const char *folder, GPtrArray *statements) {
  const JavaOptions options = {.class_path = folder, .nulls = g_str_has_prefix(class, "Null")};
  g_autoptr(JavaBuild) build = java_build_new(class, (const char *[]){class, NULL}, &options);
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Program) program = java_load(build, class, sources);
  g_autoptr(SubtypeProblem) problem =
      problem_new(program, ((const Claim *)program->claims->pdata[0])->subtype, NULL);
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)test_setting("TVLA3_SEED", 1));
  bool is_supported = true;
  for (size_t run = 0; run < test_rounds(RUNS); run++) {
    g_autoptr(GArray) calls = sequence_new();
    is_supported &= generate_run(problem, random, calls);
    java_test_add_run(problem, calls, false, statements);
  }
  return is_supported;
}

// ---- Both ways

// The cases up to that release, as its class files. Returns their folder, or NULL if javac is
// older.
static char *compile(int release) {
  if (release > javac_release())
    return NULL;
  g_autofree char *name = g_strdup_printf("classes%d", release);
  g_autoptr(GString) script = g_string_new(NULL);
  g_string_printf(script, JAVAC " -encoding UTF-8 --release %d -d %s", release, name);
  for (size_t i = 0; i < G_N_ELEMENTS(RELEASES) && RELEASES[i] <= release; i++)
    g_string_append_printf(script, " \"$TOP\"/tests/java/cases/java%d/*.java", RELEASES[i]);
  g_autoptr(CommandResult) result = run_shell(script->str);
  assert_status(result, 0);
  return scratch_path(name);
}

static GPtrArray *interpret(const GPtrArray *classes, const char *folder, bool *is_supported) {
  GPtrArray *statements = g_ptr_array_new_with_free_func(g_free);
  FOR_EACH (const char, class, classes)
    *is_supported &= add_runs(class, folder, statements);
  return statements;
}

static void assert_jvm_agrees(const GPtrArray *statements, const char *folder) {
  g_autoptr(GPtrArray) none = g_ptr_array_new();
  g_autoptr(GString) text = g_string_new(NULL);
  java_test_format(&(JavaTest){"the interpreter's runs", .statements = statements},
                   &(TestBuild){"Runs.java", {none, none}, .class_path = folder}, text);
  g_free(scratch_file("Runs.java", text->str));
  g_autoptr(CommandResult) result = run_shell(
      JAVA " Runs.java >calls; status=$?; grep -B2 '^!' calls; grep -c '^  ' calls; exit $status");
  assert_status(result, 0);
  print_message("# calls on the JVM, for both sides: %s", result->out);
}

// Java 8 builds strings, and reaches private members, in other ways. The JVM need not run both
// kinds of class file, since they must do the same.
static void the_interpreter_does_what_the_jvm_does(G_GNUC_UNUSED void **state) {
  skip_without_java();
  g_autoptr(GPtrArray) classes = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *oldest = compile(RELEASES[0]), *newest = NULL;
  bool is_supported = true;
  size_t last = G_N_ELEMENTS(RELEASES) - 1;
  while (!(newest = compile(RELEASES[last])))
    last--;
  list_classes(RELEASES[0], classes);
  g_autoptr(GPtrArray) old = interpret(classes, oldest, &is_supported);
  g_autoptr(GPtrArray) statements = interpret(classes, newest, &is_supported);
  for (size_t i = 1; i <= last; i++) {
    list_classes(RELEASES[i], g_ptr_array_remove_range(classes, 0, classes->len));
    g_ptr_array_extend_and_steal(statements, interpret(classes, newest, &is_supported));
  }
  assert_jvm_agrees(statements, newest);
  FOR_EACH (const char, statement, old)
    assert_string_equal(statement, statements->pdata[statement_index]);
  assert_true(is_supported);
  assert_true(statements->len > 1000);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(the_interpreter_does_what_the_jvm_does)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
