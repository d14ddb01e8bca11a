// A command of tvla3 is one file that exports a Command: its options, its help and its job.
//
// The tables drive parsing, range checks, suggestions, --help, the man page and completion.
#pragma once

#include "base/budget.h"
#include "front/c/load.h"
#include "front/java/load.h"
#include "report/results.h"
#include "tvp/preprocessor/preprocess.h"

// Each kind names the type of the field that receives the value.
typedef enum OptionKind {
  OPTION_FLAG,   // bool
  OPTION_COUNT,  // size_t, within minimum..maximum
  OPTION_NUMBER, // double, within minimum..maximum
  OPTION_BYTES,  // size_t; written as 512M or 2G
  OPTION_TEXT,   // const char *
  OPTION_PATH,   // const char *; a file or a folder
  OPTION_CHOICE, // const char *; one of `choices`
  OPTION_LIST,   // const char *const *, NULL-terminated or NULL; the option may be repeated
} OptionKind;

typedef struct Option {
  const char *name; // without the dashes; NULL ends a table
  OptionKind kind;
  size_t offset;     // of the field, in the command's settings
  const char *value; // what --help calls the value, such as "N"; NULL for a flag or a choice
  const char *help;  // a phrase in lower case, with no full stop
  char letter;       // the short form, or 0
  double minimum;
  double maximum;             // 0: no upper bound
  const char *const *choices; // NULL-terminated
  bool required;
} Option;

// Starts a row of a table: {OPTION("seed", OPTION_COUNT, Settings, seed), "N", "help", .letter =
// 's'}
#define OPTION(option_name, option_kind, Settings, field)                                          \
  .name = (option_name), .kind = (option_kind), .offset = offsetof(Settings, field)

// Options that mean the same in every command that takes them. All take --help and --color. An
// option in the command's own table hides a shared one of its name.
typedef enum SharedOptions {
  SHARED_PREPROCESS = 1 << 0, // -D, -I
  SHARED_LIMITS = 1 << 1,     // --timeout, --memory
  SHARED_JSON = 1 << 2,       // --json
  SHARED_JOBS = 1 << 3,       // -j
  SHARED_INPUT = 1 << 4,      // the rest of InputOptions
} SharedOptions;

// How each operand is read (cli/operand.h).
typedef struct InputOptions {
  PreprocessOptions preprocess;
  const char *reference;       // the teacher's file, or NULL
  bool confine;                // an operand may include only from its own folder and the libraries
  const char *const *methods;  // only these form the interface; NULL-terminated or NULL
  COptions c;                  // those of its fields that the others do not give
  JavaOptions java;            // likewise
  const JavaBuild *java_build; // NULL unless the reference is Java
  char *words;                 // all of these as they are typed, each after a space
} InputOptions;

typedef struct Command Command;

// A parsed command line, apart from the command's own settings.
typedef struct Invocation {
  const Command *command;
  const char *const *operands; // NULL-terminated
  size_t operand_count;
  InputOptions input;
  double timeout; // seconds, or 0; pass both limits to budget_new
  size_t memory;  // bytes, or 0
  size_t threads; // at least 1
  bool json;
  const char *colour_choice;
  bool colour;       // on standard output
  bool error_colour; // on standard error
} Invocation;

typedef struct Example {
  const char *line; // such as "tvla3 check list.tvp"; NULL ends a table
  const char *effect;
} Example;

// Returns the exit status. Ctrl-C exhausts budgets by then, and main reports a failed write to
// standard output.
typedef int CommandRun(const Invocation *invocation, const void *settings);

struct Command {
  const char *name;
  const char *operands;    // such as "FILE.tvp [INPUT.tvs]"
  const char *summary;     // a phrase in lower case, with no full stop
  const char *description; // sentences; "\n" starts a paragraph, and lines are wrapped for you
  const Example *examples;
  size_t minimum_operands;
  size_t maximum_operands;
  SharedOptions shared;
  const Option *options;
  const void *defaults; // the settings before any option is read; NULL for all zero
  size_t settings_size;

  CommandRun *run;
  // Instead of `run`, for a command with a syntax of its own. argv[0] is the command's name.
  int (*run_raw)(int argc, char **argv);
};

extern const Command command_check, command_test, command_adapt, command_expand, command_draw,
    command_tvla;

// Prints "tvla3: error: ..." and returns the exit status of an error.
int command_error(const Invocation *invocation, const char *format, ...) G_GNUC_PRINTF(2, 3);

// The same for work that a limit or Ctrl-C left without a result, with the status of unknown.
int command_stopped(const Invocation *invocation, Exhaustion exhaustion);

// Flushes standard output. Returns `status`, or that of an error after printing it: a verdict that
// nobody could read must not pass for success.
int command_flush(int status);

// Writes an output file as files_write does, or standard output for "-". Returns false after
// printing the error.
bool command_write(const Invocation *invocation, const char *path, const char *bytes,
                   size_t length);
// Finds out before the work, not after it, whether all these outputs can be written, and none over
// another or over a file that has been read. A path may be NULL. Returns false after printing the
// error.
bool command_may_write(const Invocation *invocation, const char *const *paths, size_t count);

// To standard error.
void command_print_diagnostics(const Invocation *invocation, const Diagnostics *diagnostics);

// The diagnostics go to standard error; the report, as text or JSON, to standard output.
void command_print_result(const Invocation *invocation, const FileResult *result, bool with_title);
