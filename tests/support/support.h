// What the test programs share: cmocka, scratch files, and running the tvla3 binary.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>
#include <stdbool.h>

// A number from the environment, or `otherwise` if the variable is not set.
size_t test_setting(const char *variable, size_t otherwise);

// The rounds of a property test: TVLA3_TEST_ROUNDS times the usual number.
size_t test_rounds(size_t usual);

// Keeps every Nth file of a list, where N is TVLA3_TEST_STRIDE. A build that runs several times
// slower, as under AddressSanitizer, can make do with a sample of the examples.
size_t test_stride(void);
void keep_sample(GPtrArray *files);

// A path below the top of the source tree. The caller frees it.
char *source_path(const char *relative);

// The same for the build folder.
char *build_path(const char *relative);

// A path in a folder that is removed when the test program ends. The caller frees it.
char *scratch_path(const char *name);
// The same, after writing `text` there.
char *scratch_file(const char *name, const char *text);

typedef struct CommandResult {
  int status; // 128 plus the signal, if one ended the process
  char *out;
  char *err;
} CommandResult;

// Runs the built tvla3 at the top of the source tree.
CommandResult *run_tvla3(const char *argument, ...) G_GNUC_NULL_TERMINATED;
CommandResult *run_tvla3_argv(const char *const *arguments);
// Runs a bash script in the scratch folder, with the built tvla3 on PATH and the source tree in
// $TOP.
CommandResult *run_shell(const char *script);
// The same for a script whose own programs may trip a sanitizer.
CommandResult *run_program_script(const char *script);
// Asserts nothing, so any thread may call it. Pass the outcome to assert_sound afterwards.
CommandResult *spawn_tvla3(const char *folder, const char *const *arguments);
void command_result_free(CommandResult *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CommandResult, command_result_free)

// No sanitizer complained: its exit status can look like a verdict.
void assert_sound(const CommandResult *outcome);

// Each shows the whole text when it fails.
void assert_status(const CommandResult *outcome, int status);
void assert_contains(const char *text, const char *part);
void assert_lacks(const char *text, const char *part);
