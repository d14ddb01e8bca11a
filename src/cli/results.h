// What `tvla3 check` found in a file, and the forms in which it is printed.
#pragma once

#include "base/verdict.h"
#include "cli/command.h"

// No string of either result is NULL.
typedef struct ClaimResult {
  char *kind;
  char *name;
  Verdict verdict;
  char *summary; // one line on why the claim is not proved, or empty
  char *text;
  char *fields; // the checker's members of the JSON object, without braces
} ClaimResult;

typedef struct FileResult {
  char *file;
  char *input; // the .tvs file, or empty
  Verdict verdict;
  char *summary;
  char *diagnostics; // as plain text
  char *coloured_diagnostics;
  char *json_diagnostics;
  GArray *claims; // ClaimResult
  double seconds; // NAN unless times were asked for
} FileResult;

// A result with no claim and the verdict proved, which each addition can only make worse.
FileResult *file_result_new(const char *file, const char *input);
void file_result_free(FileResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FileResult, file_result_free)

// Takes the claim's strings.
void file_result_add_claim(FileResult *result, ClaimResult claim);
// Call it once, after adding the claims. An error among them makes the verdict error.
void file_result_set_diagnostics(FileResult *result, const Diagnostics *diagnostics);
// The verdict and summary of the file are those of the first of its worst findings.
void file_result_note(FileResult *result, Verdict verdict, const char *summary);

// For the way from a child process to its parent. Unpacking returns NULL if bytes are missing.
GString *file_result_pack(const FileResult *result);
FileResult *file_result_unpack(const GString *bytes);

// Such as "reverse.tvp" or "reverse.tvp list.tvs". The caller frees it.
char *file_result_title(const FileResult *result);

// The diagnostics go to standard error; the report, as text or JSON, to standard output.
void file_result_print(const FileResult *result, const Invocation *invocation, bool with_title);
void file_result_format_text(const FileResult *result, bool colour, GString *out);
void file_result_format_json(const FileResult *result, GString *out);

// For an array of FileResult: a table with a line each, and a JUnit document with a case each.
void results_format_table(const GPtrArray *results, bool colour, GString *out);
void results_format_junit(const GPtrArray *results, GString *out);
