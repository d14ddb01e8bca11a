// Options, help, the man page and completion, and the isolation of tasks.
#include "support/support.h"

#include "cli/isolate.h"
#include "cli/options.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

typedef struct SampleSettings {
  bool flag;
  size_t count;
  const char *output;
} SampleSettings;

static void every_spelling_of_an_option_is_read(G_GNUC_UNUSED void **state) {
  static const Option options[] = {{OPTION("flag", OPTION_FLAG, SampleSettings, flag), NULL, ""},
                                   {OPTION("count", OPTION_COUNT, SampleSettings, count), "N", ""},
                                   {OPTION("output", OPTION_PATH, SampleSettings, output), "OUT",
                                    "", .letter = 'o', .required = true},
                                   {0}};
  const Command command = {.name = "try",
                           .maximum_operands = 2,
                           .shared = SHARED_PREPROCESS | SHARED_LIMITS | SHARED_JOBS,
                           .options = options,
                           .defaults = &(const SampleSettings){.count = 7},
                           .settings_size = sizeof(SampleSettings)};
  g_auto(GStrv) arguments = g_strsplit(
      "-DA=1 a --flag -D B -o - -j3 --timeout=1.5 --memory 1.5GiB --define=C=2 -- --b", " ", -1);
  g_autoptr(CommandLine) line = command_line_parse(&command, arguments);
  const SampleSettings *settings = line->settings;
  assert_true(settings->flag);
  assert_int_equal(settings->count, 7);
  assert_string_equal(settings->output, "-");
  assert_int_equal(line->invocation.threads, 3);
  assert_true(line->invocation.timeout == 1.5);
  assert_int_equal(line->invocation.memory, (size_t)1536 << 20);
  g_autofree char *defines = g_strjoinv(" ", (char **)line->invocation.input.preprocess.defines);
  g_autofree char *operands = g_strjoinv(" ", (char **)line->invocation.operands);
  assert_string_equal(defines, "A=1 B C=2");
  assert_string_equal(operands, "a --b");
}

static void usage_errors_say_what_to_type(G_GNUC_UNUSED void **state) {
  static const char *const cases[][2] = {
      {"", "Usage: tvla3 COMMAND"},
      {"chekc a.tvp", "did you mean 'check'?"},
      {"a.tvp", "did you mean 'tvla3 check a.tvp'?"},
      {"help nothing", "unknown command 'nothing'"},
      {"check", "too few arguments"},
      {"check a --timout 1", "did you mean '--timeout'?"},
      {"check a --prove", "did you mean '--prove-only'?"},
      {"check a -json", "did you mean '--json'?"},
      {"check a -z", "see 'tvla3 check --help'"},
      {"check a --json=yes", "--json takes no value"},
      {"check a --timeout", "--timeout needs a value"},
      {"check a --dot --json", "--dot needs a value"},
      {"check a --timeout -1", "a number, at least 0, not '-1'"},
      {"check a --timeout nan", "not 'nan'"},
      {"check a --timeout 5min", "not '5min'"},
      {"check a -j 0", "a whole number from 1 to 1024"},
      {"check a --max-structures 99999999999999999999", "a whole number"},
      {"check a --memory 2X", "such as 500M"},
      {"check a --encoding fuse", "takes fused|two-heap"},
      {"check a.tvs", "name the program first"},
      {"check --junit a.tvp b.tvp", "'a.tvp' is no name for a report"},
      {"check a --dot x --html x", "cannot both go to 'x'"},
      {"check a b --dot -", "cannot all go to '-'"},
      {"check a --summary --json", "cannot be combined"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_auto(GStrv) arguments = g_strsplit(cases[i][0], " ", -1);
    g_autoptr(CommandResult) outcome = run_tvla3_argv((const char *const *)arguments);
    assert_status(outcome, 2);
    assert_contains(outcome->err, cases[i][1]);
    assert_string_equal(outcome->out, "");
  }
}

// `complete_line WORD...` prints what Tab offers for the last word.
#define COMPLETION                                                                                 \
  ". \"$TOP/contrib/bash/tvla3\"\n"                                                                \
  "complete_line() {\n"                                                                            \
  "  COMP_WORDS=(tvla3 \"$@\") COMP_CWORD=$#\n"                                                    \
  "  _tvla3 tvla3 \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"\n"                                   \
  "  printf '%s\\n' \"${COMPREPLY[@]}\" | LC_ALL=C sort\n"                                         \
  "}\n"

static void completion_knows_commands_values_and_files(G_GNUC_UNUSED void **state) {
  g_autoptr(CommandResult) outcome = run_shell(
      COMPLETION "mkdir -p tab/folder && cd tab && touch 'a b.tvp' a.tvs a.txt\n"
                 "complete_line ch; complete_line check --prov; complete_line check --encoding t\n"
                 "complete_line check --color = n; complete_line check --json a\n"
                 "complete_line check -I ''; complete_line check --html a.tx\n"
                 "complete_line check --timeout ''");
  assert_string_equal(outcome->out,
                      "check\n--prove-only\ntwo-heap\nnever\na b.tvp\na.tvs\nfolder\na.txt\n\n");
}

// Completion reads --help and the man page is written apart from it, so this compares all three.
static void the_man_page_and_completion_agree_on_every_option(G_GNUC_UNUSED void **state) {
  g_autoptr(CommandResult) outcome = run_shell(
      COMPLETION "page=$(dirname \"$(command -v tvla3)\")/tvla3.1\n"
                 "for command in $(complete_line '' | grep -vx -e '-.*' -e tvla); do\n"
                 "  sed -n \"/^.SS tvla3 $command /,/^Examples/p\" \"$page\" | grep '^.fB' |\n"
                 "    sed 's/\\\\-/-/g' | grep -o 'fB--[a-z-]*' | cut -c3- | LC_ALL=C sort >man\n"
                 "  test -s man && complete_line $command -- | diff - man || exit\n"
                 "  tvla3 $command --help | grep -q \"^  tvla3 $command \" || exit\n"
                 "  echo $command\n"
                 "done; ! grep '@[A-Za-z]*@' \"$page\"");
  assert_status(outcome, 0);
  assert_contains(outcome->out, "check\n");
}

static void lost_output_is_an_error(G_GNUC_UNUSED void **state) {
  g_autoptr(CommandResult) outcome = run_shell("tvla3 --version >/dev/full");
  assert_status(outcome, 2);
  assert_contains(outcome->err, "cannot write to standard output");
}

enum { TASK_LARGE, TASK_CRASH, TASK_HANG, TASK_GREEDY, TASK_SLOW, TASK_FINE };
enum { LARGE_OUTPUT = 1 << 20, GREED = 96 << 20 };

typedef struct IsolationTrial {
  const int *tasks;
  GString *log;
  size_t received[4];
} IsolationTrial;

static void misbehave(void *context, size_t index, TaskChannel *channel) {
  int task = ((const IsolationTrial *)context)->tasks[index];
  size_t length = task == TASK_GREEDY ? GREED : task == TASK_LARGE ? LARGE_OUTPUT : 1;
  g_autoptr(GString) output = g_string_set_size(g_string_new(NULL), length);
  memset(output->str, 'x', length);
  if (task == TASK_SLOW)
    task_ask_for_time(channel, 60);
  if (task == TASK_HANG || task == TASK_GREEDY || task == TASK_SLOW)
    sleep(task == TASK_SLOW ? 2 : 60);
  task_send(channel, task, output);
  if (task == TASK_CRASH)
    raise(SIGTERM);
}

static void count_bytes(void *context, size_t index, int kind, const GString *bytes) {
  IsolationTrial *trial = context;
  assert_int_equal(kind, trial->tasks[index]);
  trial->received[index] += bytes->len;
}

static void log_ending(void *context, size_t index, const TaskEnding *ending) {
  const IsolationTrial *trial = context;
  const char *why = ending->exhaustion ? exhaustion_describe(ending->exhaustion) : ending->failure;
  g_string_append_printf(trial->log, "%zu: %zu bytes, %s\n", index, trial->received[index],
                         why ? why : "done");
}

static void assert_endings(Isolation isolation, const int *tasks, const char *expected) {
  g_autoptr(GString) log = g_string_new(NULL);
  isolation.context = &(IsolationTrial){tasks, log, {0}};
  isolation.run = misbehave;
  isolation.receive = count_bytes;
  isolation.finish = log_ending;
  isolation_run(&isolation);
  assert_string_equal(log->str, expected);
}

static void a_bad_task_stops_no_other(G_GNUC_UNUSED void **state) {
  size_t bytes = budget_process_bytes(getpid()) + GREED / 2;
  assert_endings((Isolation){.task_count = 4, .workers = 2, .limits.bytes = bytes},
                 (int[]){TASK_GREEDY, TASK_LARGE, TASK_CRASH, TASK_FINE},
                 "0: 0 bytes, the memory limit\n1: 1048576 bytes, done\n2: 1 bytes, Terminated\n3: "
                 "1 bytes, done\n");
  assert_endings((Isolation){.task_count = 2, .workers = 1, .limits.seconds = 0.05},
                 (int[]){TASK_HANG, TASK_HANG},
                 "0: 0 bytes, the time limit\n1: 0 bytes, the time limit\n");
  assert_endings((Isolation){.task_count = 1, .workers = 1, .limits.seconds = 1},
                 (int[]){TASK_SLOW}, "0: 1 bytes, done\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_bad_task_stops_no_other),
      cmocka_unit_test(every_spelling_of_an_option_is_read),
      cmocka_unit_test(usage_errors_say_what_to_type),
      cmocka_unit_test(completion_knows_commands_values_and_files),
      cmocka_unit_test(the_man_page_and_completion_agree_on_every_option),
      cmocka_unit_test(lost_output_is_an_error),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
