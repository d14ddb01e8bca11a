// Redraws one line of standard error in place.
#include "cli/progress.h"

#include "base/terminal.h"
#include "engine/statistics.h"

#include <stdio.h>

static const char ERASE_LINE[] = "\r\033[K";

// A line that wrapped could not be erased.
enum { MOST_CHARACTERS = 79 };

void progress_show(const Progress *progress, void *shown) {
  if (progress->seconds < 1)
    return;
  g_autoptr(GString) line = g_string_new(NULL);
  progress_format(progress, line);
  g_autoptr(GString) safe = g_string_new(NULL);
  terminal_append(safe, g_strdelimit(line->str, "\n\t", ' '), STYLE_PLAIN, false);
  if (g_utf8_strlen(safe->str, -1) > MOST_CHARACTERS)
    *g_utf8_offset_to_pointer(safe->str, MOST_CHARACTERS) = '\0';
  fprintf(stderr, "%s%s", ERASE_LINE, safe->str);
  *(bool *)shown = true;
}

void progress_erase(bool shown) {
  if (shown)
    fputs(ERASE_LINE, stderr);
}

Fixpoint *run_showing_progress(const Analysis *analysis, FixpointOptions options, bool show) {
  bool shown = false;
  options.progress = show ? progress_show : NULL;
  options.progress_data = &shown;
  Fixpoint *fixpoint = fixpoint_run(analysis, &options);
  progress_erase(shown);
  return fixpoint;
}
