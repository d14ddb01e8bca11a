// TVLA's own command line.
#pragma once

#include "tvp/classic/job.h"

typedef struct TvlaLine {
  GPtrArray *names;          // the program and the input, as typed
  GPtrArray *defines;        // NULL-terminated, like the next two
  GPtrArray *folders;        // of -path
  GPtrArray *property_files; // of -props
  GArray *overrides;         // of PropertyOverride
  guint64 threads;
  bool statistics;
  bool help;
  bool has_unknown_option;
} TvlaLine;

// `arguments` end with NULL, and must outlive the result. Mistakes go to `diagnostics`.
TvlaLine *tvla_line_parse(char *const *arguments, Diagnostics *diagnostics);
void tvla_line_free(TvlaLine *line);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TvlaLine, tvla_line_free)

void tvla_format_usage(GString *out);
