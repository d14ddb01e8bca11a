// Makes the replay commands of a report work as they stand.
#include "cli/replay_hint.h"

#include <string.h>

static const char hint[] = "replay: tvla3 test ";

static void append_option(GString *out, const char *option, const char *value) {
  static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-./=";
  bool is_plain = *value != '\0' && value[strspn(value, plain)] == '\0';
  g_autofree char *word = is_plain ? g_strdup(value) : g_shell_quote(value);
  g_string_append_printf(out, "%s%s ", option, word);
}

// Only `draw` can run calls on a submission together with its reference.
static void append_hint(GString *out, const char *operands, const char *reference,
                        const PreprocessOptions *options) {
  g_string_append(out, reference ? "replay: tvla3 draw " : hint);
  if (reference)
    append_option(out, "--reference ", reference);
  for (const char *const *define = options->defines; define && *define; define++)
    append_option(out, "-D", *define);
  for (const char *const *folder = options->search_path; folder && *folder; folder++)
    append_option(out, "-I ", *folder);
  g_string_append_printf(out, "%s%s", operands, reference ? " -o run.svg" : "");
}

void replay_hints_complete(GString *text, const char *reference, const PreprocessOptions *options,
                           ClaimKind kind) {
  g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
  g_string_truncate(text, 0);
  for (char **line = lines; *line; line++) {
    size_t indent = strspn(*line, " ");
    if (!g_str_has_prefix(*line + indent, hint))
      g_string_append(text, *line);
    else if (!reference || kind == CLAIM_SUBTYPE)
      append_hint(g_string_append_len(text, *line, (gssize)indent), *line + indent + strlen(hint),
                  reference, options);
    else
      continue; // no command replays it
    if (line[1])
      g_string_append_c(text, '\n');
  }
}
