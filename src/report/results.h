// What `check` or `test` found in a file, and the forms in which it is printed.
#pragma once

#include "base/diagnostics.h"
#include "base/verdict.h"

enum { JSON_VERSION = 1 };

// No string of either result is NULL.
typedef struct ClaimResult {
  char *kind;
  char *name;
  Verdict verdict;
  char *summary; // one line on why the claim is not proved, or empty
  char *text;
  char *fields; // the report's members of the JSON object, without braces
  bool pending; // it is not decided yet, and so unknown
} ClaimResult;

typedef struct FileResult {
  char *file;
  char *input; // the .tvs file, or empty
  Verdict verdict;
  char *summary;
  char *diagnostics; // as plain text
  char *coloured_diagnostics;
  char *json_diagnostics;
  char *exports;  // as in Claim, or empty
  GArray *claims; // ClaimResult
  double seconds; // NAN unless times were asked for
} FileResult;

// A result with no claim and the verdict unknown.
FileResult *file_result_new(const char *file, const char *input);
void file_result_free(FileResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FileResult, file_result_free)

// Takes the claim's strings, and puts it in place of the claim with that index, or after the last.
// The file's verdict and summary become those of its first worst claim.
void file_result_set_claim(FileResult *result, size_t index, ClaimResult claim);
// Call it after setting claims. An error among the diagnostics makes the verdict error.
void file_result_set_diagnostics(FileResult *result, const Diagnostics *diagnostics);
void file_result_set_verdict(FileResult *result, Verdict verdict, const char *summary);
// Says why the pending claims, or a file that has not yet loaded, stay unknown.
void file_result_cut_short(FileResult *result, const char *why);

// For the way from a child process to its parent.
GString *file_result_pack(const FileResult *result);
FileResult *file_result_unpack(const GString *bytes);

// On one line, such as "reverse.tvp" or "reverse.tvp list.tvs". The caller frees it.
char *file_result_title(const FileResult *result);

void file_result_format_text(const FileResult *result, bool colour, GString *out);
void file_result_format_json(const FileResult *result, GString *out);

// For an array of FileResult: a table with a line each, and a JUnit document with a case each.
void results_format_table(const GPtrArray *results, bool colour, GString *out);
void results_format_junit(const GPtrArray *results, GString *out);

// Notes the first two C files that were checked apart although one has all the other's functions.
void results_note_uncompared(const GPtrArray *results, const char *command,
                             Diagnostics *diagnostics);

// That of the worst verdict.
int results_exit_status(const GPtrArray *results);
