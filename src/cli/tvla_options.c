// Reads TVLA's options. Most of them just set a property.
#include "cli/tvla_options.h"

#include <string.h>

enum { MOST_THREADS = 1024 };

typedef enum OptionEffect {
  SETS_PROPERTY,
  ADDS_FOLDERS,
  READS_PROPERTIES,
  SETS_THREADS,
  SHOWS_STATISTICS,
  SELECTS_MODE,
  IS_UNSUPPORTED,
} OptionEffect;

typedef struct TvlaOption {
  const char *name;
  const char *value; // what the usage calls it; NULL for a flag
  const char *help;  // NULL keeps it out of the usage
  const char *key;
  const char *fixed;   // the value that a flag gives to `key`
  const char *enables; // another property, which becomes true
  OptionEffect effect;
  const char *feature; // that is not supported
} TvlaOption;

static const TvlaOption OPTIONS[] = {
    {"-join", "KIND", "rel, part (the default), part_embedding, ind or conc",
     .key = "tvla.joinType"},
    {"-action", "STAGES", "the stages of an action, [f][c]pu[c][b] (default: fcpucb)",
     .key = "tvla.engine.actionOrder"},
    {"-save", "WHERE", "which locations keep structures: back, ext or all (the default)",
     .key = "tvla.cfg.saveLocations"},
    {"-post", NULL, "reverse the order in which locations are taken", .key = "tvla.cfg.postOrder",
     .fixed = "true"},
    {"-backward", NULL, "reverse every edge", .key = "tvla.cfg.backwardAnalysis", .fixed = "true"},
    {"-ms", "N", "stop after N structures", .key = "tvla.engine.maxStructures"},
    {"-mm", "N", "stop after N messages", .key = "tvla.engine.maxMessages"},
    {"-noautomatic", NULL, "generate no constraints from properties and definitions",
     .key = "tvla.generateAutomaticConstraints", .fixed = "false"},
    {"-nowarnings", NULL, "let focus go on where it would refuse", .key = "tvla.emitWarnings",
     .fixed = "false"},
    {"-terse", NULL, "show no progress, and let focus ignore equalities", .key = "tvla.terse",
     .fixed = "true"},
    {"-path", "FOLDERS", "where to look for includes, separated by ';'", .effect = ADDS_FOLDERS},
    {"-props", "FILE", "read properties from this file; may be repeated",
     .effect = READS_PROPERTIES},
    {"-tvs", "FILE", "where the structures go (default: PROGRAM.out.tvs)",
     .key = "tvla.tvs.outputFile", .enables = "tvla.tvs.enabled"},
    {"-dot", "FILE", "where their drawings go, for Graphviz (default: PROGRAM.dt)",
     .key = "tvla.dot.outputFile", .enables = "tvla.dot.enabled"},
    {"-log", "FILE", "where the log goes (default: standard error)", .key = "tvla.log.logFileName"},
    {"-j", "N", "use N threads (default: one for each processor); not in TVLA",
     .effect = SETS_THREADS},
    {"-stats", NULL, "log where the time and the structures went; not in TVLA",
     .effect = SHOWS_STATISTICS},
    {"-d", .key = "tvla.debug", .fixed = "true"},
    {"-diff", .key = "tvla.differencing.difference", .fixed = "true"},
    {"-mode", "MODE", .effect = SELECTS_MODE},
    {"-td", .effect = IS_UNSUPPORTED, .feature = "termination analysis"},
    {"-td.dot", "FOLDER", .effect = IS_UNSUPPORTED, .feature = "termination analysis"},
    {"-xml", "FILE", .effect = IS_UNSUPPORTED, .feature = "XML output"},
    {"-tr:tvs", "FILE", .effect = IS_UNSUPPORTED, .feature = "output of the transition relation"},
    {"-tr:dot", "FILE", .effect = IS_UNSUPPORTED, .feature = "output of the transition relation"},
};

void tvla_format_usage(GString *out) {
  g_string_append(out, "Usage: tvla3 tvla PROGRAM [INPUT] [OPTIONS]\n\n"
                       "Runs PROGRAM.tvp from the structures of INPUT.tvs, with TVLA's options, "
                       "output files\nand exit status. 'tvla3 check' gives a verdict instead.\n\n"
                       "Options:\n");
  g_string_append_printf(out, "  %-16s  %s\n", "-DNAME[(VALUE)]", "define a macro");
  for (size_t i = 0; i < G_N_ELEMENTS(OPTIONS); i++) {
    g_autofree char *form = g_strjoin(" ", OPTIONS[i].name, OPTIONS[i].value, NULL);
    if (OPTIONS[i].help)
      g_string_append_printf(out, "  %-16s  %s\n", form, OPTIONS[i].help);
  }
  g_string_append_printf(out, "  %-16s  %s\n", "--help", "show this help");
}

static const TvlaOption *find_option(const char *word, Diagnostics *diagnostics) {
  const char *names[G_N_ELEMENTS(OPTIONS)];
  for (size_t i = 0; i < G_N_ELEMENTS(OPTIONS); i++) {
    if (strcmp(OPTIONS[i].name, word) == 0)
      return &OPTIONS[i];
    names[i] = OPTIONS[i].name;
  }
  const char *nearest = diagnostics_nearest_name(word, names, G_N_ELEMENTS(names));
  diagnostics_error(diagnostics, (Location){0}, "unknown option '%s'; %s '%s'%s", word,
                    nearest ? "did you mean" : "see", nearest ? nearest : "tvla3 tvla --help",
                    nearest ? "?" : "");
  return NULL;
}

static void override(TvlaLine *line, const TvlaOption *option, const char *key, const char *value) {
  PropertyOverride entry = {option->name, key, value};
  if (key)
    g_array_append_val(line->overrides, entry);
}

static void add_folders(TvlaLine *line, const char *list) {
  g_auto(GStrv) folders = g_strsplit(list, ";", -1);
  for (char **folder = folders; *folder; folder++)
    if (**folder)
      g_ptr_array_add(line->folders, g_strdup(*folder));
}

static void apply_option(TvlaLine *line, const TvlaOption *option, const char *value,
                         Diagnostics *diagnostics) {
  switch (option->effect) {
  case SETS_PROPERTY:
    override(line, option, option->key, value);
    override(line, option, option->enables, "true");
    break;
  case ADDS_FOLDERS:
    add_folders(line, value);
    break;
  case READS_PROPERTIES:
    g_ptr_array_add(line->property_files, (char *)value);
    break;
  case SETS_THREADS:
    if (!g_ascii_string_to_unsigned(value, 10, 1, MOST_THREADS, &line->threads, NULL))
      diagnostics_error(diagnostics, (Location){0}, "-j cannot be '%s'; expected 1 to %d", value,
                        MOST_THREADS);
    break;
  case SHOWS_STATISTICS:
    line->statistics = true;
    break;
  case SELECTS_MODE:
    if (g_strcmp0(value, "tvla") != 0 && g_strcmp0(value, "tvp") != 0)
      diagnostics_error(diagnostics, (Location){0},
                        "-mode %s is not supported; only the classic engine is", value);
    break;
  case IS_UNSUPPORTED:
    diagnostics_error(diagnostics, (Location){0}, "%s asks for %s, which is not supported",
                      option->name, option->feature);
    break;
  }
}

// Returns the last argument that it used.
static char *const *read_option(TvlaLine *line, char *const *argument, Diagnostics *diagnostics) {
  const TvlaOption *option = find_option(*argument, diagnostics);
  if (!option)
    line->has_unknown_option = true;
  else if (!option->value)
    apply_option(line, option, option->fixed, diagnostics);
  else if (argument[1])
    apply_option(line, option, *++argument, diagnostics);
  else
    diagnostics_error(diagnostics, (Location){0}, "%s needs a value: %s %s", option->name,
                      option->name, option->value);
  return argument;
}

TvlaLine *tvla_line_parse(char *const *arguments, Diagnostics *diagnostics) {
  static const char *const HELP_WORDS[] = {"--help", "-help", "-h", NULL};
  TvlaLine *line = g_new(TvlaLine, 1);
  *line = (TvlaLine){.threads = g_get_num_processors(),
                     .names = g_ptr_array_new(),
                     .defines = g_ptr_array_new(),
                     .folders = g_ptr_array_new_with_free_func(g_free),
                     .property_files = g_ptr_array_new(),
                     .overrides = g_array_new(false, false, sizeof(PropertyOverride))};
  for (char *const *argument = arguments; *argument && !line->has_unknown_option; argument++) {
    if (**argument != '-')
      g_ptr_array_add(line->names, *argument);
    else if (g_strv_contains(HELP_WORDS, *argument))
      line->help = true;
    else if (g_str_has_prefix(*argument, "-D"))
      g_ptr_array_add(line->defines, *argument + strlen("-D"));
    else
      argument = read_option(line, argument, diagnostics);
  }
  if (line->names->len > 2)
    diagnostics_error(diagnostics, (Location){0}, "'%s' is one name too many, after '%s' and '%s'",
                      (char *)line->names->pdata[2], (char *)line->names->pdata[0],
                      (char *)line->names->pdata[1]);
  g_ptr_array_add(line->defines, NULL);
  g_ptr_array_add(line->folders, NULL);
  g_ptr_array_add(line->property_files, NULL);
  return line;
}

void tvla_line_free(TvlaLine *line) {
  g_ptr_array_unref(line->names);
  g_ptr_array_unref(line->defines);
  g_ptr_array_unref(line->folders);
  g_ptr_array_unref(line->property_files);
  g_array_unref(line->overrides);
  g_free(line);
}
