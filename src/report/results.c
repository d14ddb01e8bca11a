// Builds the result of a file, and carries it between processes.
#include "report/results.h"

#include "base/each.h"
#include "report/format.h"

#include <math.h>
#include <string.h>

static void claim_result_clear(gpointer data) {
  ClaimResult *claim = data;
  g_free(claim->kind);
  g_free(claim->name);
  g_free(claim->summary);
  g_free(claim->text);
  g_free(claim->fields);
}

static FileResult *file_result_allocate(void) {
  FileResult *result = g_new0(FileResult, 1);
  result->claims = g_array_new(FALSE, TRUE, sizeof(ClaimResult));
  g_array_set_clear_func(result->claims, claim_result_clear);
  result->seconds = NAN;
  return result;
}

FileResult *file_result_new(const char *file, const char *input) {
  FileResult *result = file_result_allocate();
  result->file = g_strdup(file);
  result->input = g_strdup(input ? input : "");
  result->verdict = VERDICT_UNKNOWN;
  result->summary = g_strdup("");
  result->diagnostics = g_strdup("");
  result->coloured_diagnostics = g_strdup("");
  result->json_diagnostics = g_strdup("[]");
  result->exports = g_strdup("");
  return result;
}

void file_result_free(FileResult *result) {
  if (!result)
    return;
  g_free(result->file);
  g_free(result->input);
  g_free(result->summary);
  g_free(result->diagnostics);
  g_free(result->coloured_diagnostics);
  g_free(result->json_diagnostics);
  g_free(result->exports);
  g_array_unref(result->claims);
  g_free(result);
}

static void replace(char **field, char *text) {
  g_free(*field);
  *field = text;
}

void file_result_set_verdict(FileResult *result, Verdict verdict, const char *summary) {
  result->verdict = verdict;
  replace(&result->summary, g_strndup(summary, strcspn(summary, "\n")));
}

static void sum_up_claims(FileResult *result) {
  const ClaimResult *worst = &g_array_index(result->claims, ClaimResult, 0);
  FOR_EACH_VALUE (const ClaimResult, claim, result->claims)
    worst = claim->verdict > worst->verdict ? claim : worst;
  // A classic analysis is named after its file, which the table shows anyway.
  const char *name = strcmp(worst->name, result->file) == 0 ? "" : worst->name;
  g_autofree char *summary =
      g_strconcat(name, *name && *worst->summary ? ": " : "", worst->summary, NULL);
  file_result_set_verdict(result, worst->verdict, worst->verdict == VERDICT_PROVED ? "" : summary);
}

void file_result_set_claim(FileResult *result, size_t index, ClaimResult claim) {
  if (index < result->claims->len)
    g_array_remove_index(result->claims, index);
  g_array_insert_val(result->claims, index, claim);
  sum_up_claims(result);
}

void file_result_cut_short(FileResult *result, const char *why) {
  FOR_EACH_VALUE (ClaimResult, claim, result->claims) {
    if (claim->pending) {
      replace(&claim->summary, g_strdup(why));
      replace(&claim->text, g_strdup_printf("  not decided: %s\n", why));
    }
  }
  if (result->verdict == VERDICT_ERROR)
    return;
  if (result->claims->len > 0)
    sum_up_claims(result);
  else
    file_result_set_verdict(result, VERDICT_UNKNOWN, why);
}

static char *diagnostics_as_text(const Diagnostics *diagnostics, bool colour) {
  GString *text = g_string_new(NULL);
  diagnostics_format(diagnostics, colour, text);
  return g_string_free(text, FALSE);
}

static char *describe_first_error(const Diagnostics *diagnostics, const char *file) {
  size_t index = 0;
  while (diagnostics_at(diagnostics, index)->severity != SEVERITY_ERROR)
    index++;
  const Diagnostic *error = diagnostics_at(diagnostics, index);
  Location location = error->location;
  if (!location.source || location.line == 0)
    return g_strdup(error->text);
  if (strcmp(location.source->name, file) == 0)
    return g_strdup_printf("line %u: %s", location.line, error->text);
  return g_strdup_printf("%s:%u: %s", location.source->name, location.line, error->text);
}

void file_result_set_diagnostics(FileResult *result, const Diagnostics *diagnostics) {
  replace(&result->diagnostics, diagnostics_as_text(diagnostics, false));
  replace(&result->coloured_diagnostics, diagnostics_as_text(diagnostics, true));
  GString *json = g_string_new(NULL);
  diagnostics_format_json(diagnostics, NULL, json);
  replace(&result->json_diagnostics, g_string_free(json, FALSE));
  if (diagnostics_error_count(diagnostics) > 0) {
    g_autofree char *summary = describe_first_error(diagnostics, result->file);
    file_result_set_verdict(result, VERDICT_ERROR, summary);
  }
}

static bool could_replace(const FileResult *replacement, const FileResult *reference) {
  g_auto(GStrv) needed = g_strsplit(reference->exports, " ", -1);
  g_auto(GStrv) offered = g_strsplit(replacement->exports, " ", -1);
  for (char **name = needed; *name; name++)
    if (!g_strv_contains((const char *const *)offered, *name))
      return false;
  return needed[0] && !g_str_equal(replacement->file, reference->file);
}

void results_note_uncompared(const GPtrArray *results, const char *command,
                             Diagnostics *diagnostics) {
  FOR_EACH (const FileResult, reference, results)
    FOR_EACH (const FileResult, replacement, results) {
      if (!*reference->exports || !could_replace(replacement, reference))
        continue;
      g_autoptr(GString) files = g_string_new(NULL);
      shell_word_format(reference->file, files);
      shell_word_format(replacement->file, g_string_append_c(files, ' '));
      diagnostics_warning(diagnostics, (Location){0},
                          "'%s' has the functions of '%s', but each file was checked alone; to "
                          "compare them, run: tvla3 %s --reference %s",
                          replacement->file, reference->file, command, files->str);
      return;
    }
}

int results_exit_status(const GPtrArray *results) {
  g_assert(results->len > 0);
  Verdict worst = ((const FileResult *)results->pdata[0])->verdict;
  FOR_EACH (const FileResult, result, results)
    worst = MAX(worst, result->verdict);
  return verdict_exit_status(worst);
}

// The packed form is a GVariant of byte strings, since a path need not be UTF-8.
#define CLAIM_TYPE "(ayayiayayayb)"
#define FILE_TYPE "(ayayiayayayayaya" CLAIM_TYPE ")"
#define CLAIM_FORMAT "(^ay^ayi^ay^ay^ayb)"
#define FILE_FORMAT "(^ay^ayi^ay^ay^ay^ay^aya" CLAIM_TYPE ")"

GString *file_result_pack(const FileResult *result) {
  GVariantBuilder claims;
  g_variant_builder_init(&claims, G_VARIANT_TYPE("a" CLAIM_TYPE));
  FOR_EACH_VALUE (const ClaimResult, claim, result->claims)
    g_variant_builder_add(&claims, CLAIM_FORMAT, claim->kind, claim->name, claim->verdict,
                          claim->summary, claim->text, claim->fields, claim->pending);
  g_autoptr(GVariant) packed = g_variant_ref_sink(
      g_variant_new(FILE_FORMAT, result->file, result->input, result->verdict, result->summary,
                    result->diagnostics, result->coloured_diagnostics, result->json_diagnostics,
                    result->exports, &claims));
  return g_string_new_len(g_variant_get_data(packed), (gssize)g_variant_get_size(packed));
}

FileResult *file_result_unpack(const GString *bytes) {
  g_autoptr(GVariant) packed = g_variant_ref_sink(g_variant_new_from_data(
      G_VARIANT_TYPE(FILE_TYPE), bytes->str, bytes->len, FALSE, NULL, NULL));
  FileResult *result = file_result_allocate();
  g_autoptr(GVariantIter) claims = NULL;
  g_variant_get(packed, FILE_FORMAT, &result->file, &result->input, &result->verdict,
                &result->summary, &result->diagnostics, &result->coloured_diagnostics,
                &result->json_diagnostics, &result->exports, &claims);
  ClaimResult claim;
  gboolean pending;
  while (g_variant_iter_next(claims, CLAIM_FORMAT, &claim.kind, &claim.name, &claim.verdict,
                             &claim.summary, &claim.text, &claim.fields, &pending)) {
    claim.pending = pending;
    g_array_append_val(result->claims, claim);
  }
  return result;
}
