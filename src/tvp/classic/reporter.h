// Reports problems at offsets into a preprocessed text.
#pragma once

#include "tvp/preprocessor/preprocess.h"

typedef struct Reporter {
  const Preprocessed *text;
  Diagnostics *diagnostics;
  size_t errors;
  size_t repeated_errors;
  size_t warnings;
  bool stopped;     // by a limit, or by too many errors; nothing more is reported
  const char *call; // if set, each error gets a note that it arose in this call of an action
  size_t call_offset;
} Reporter;

Location reporter_locate(const Reporter *reporter, size_t offset);

// Grows with each error, shown or not, so that a caller can tell whether a step went wrong.
static inline size_t reporter_failures(const Reporter *reporter) {
  return reporter->errors + reporter->repeated_errors + reporter->stopped;
}

void reporter_error(Reporter *reporter, size_t offset, const char *format, ...) G_GNUC_PRINTF(3, 4);
void reporter_warning(Reporter *reporter, size_t offset, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
// An error after which reading cannot go on.
void reporter_fatal(Reporter *reporter, size_t offset, const char *format, ...) G_GNUC_PRINTF(3, 4);

// "unknown KIND 'NAME'", with the nearest of the candidates, which are strings, if one is near.
void reporter_unknown(Reporter *reporter, size_t offset, const char *kind, const char *name,
                      const GPtrArray *candidates);

// The keys of a table from strings, sorted, as candidates.
GPtrArray *sorted_keys(GHashTable *table);

// "" for one, "s" otherwise.
const char *plural_s(size_t count);
