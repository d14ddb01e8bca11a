// Finds and reads the files of a classic analysis, in the order in which TVLA does.
#include "tvp/classic/job.h"

#include <string.h>

typedef struct Loader {
  const ClassicJob *job;
  Configuration *configuration;
  Sources *sources;
  Diagnostics *diagnostics;
  const char *stem;
} Loader;

char *classic_stem(const char *program) {
  size_t length = strlen(program);
  bool has_suffix = length > 4 && g_ascii_strcasecmp(program + length - 4, ".tvp") == 0;
  return g_strndup(program, has_suffix ? length - 4 : length);
}

static const Source *read_source(const Loader *loader, const char *path, Location wanted_at) {
  g_autoptr(GError) error = NULL;
  const Source *source = sources_read(loader->sources, path, wanted_at, &error);
  if (!source)
    diagnostics_error(loader->diagnostics, wanted_at, "%s", error->message);
  return source;
}

// Properties

static void read_properties(const Loader *loader, const char *path, Location mention) {
  const Source *source = read_source(loader, path, mention);
  if (source)
    configuration_read(loader->configuration, source, mention.source != NULL, loader->diagnostics);
}

static bool is_available(const Loader *loader, const char *path) {
  return g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
         preprocess_may_read(&loader->job->preprocess, path);
}

static void read_properties_if_present(const Loader *loader, const char *start, const char *end) {
  g_autofree char *path = g_strconcat(start, end, NULL);
  if (is_available(loader, path))
    read_properties(loader, path, (Location){0});
}

static void read_early_properties(const Loader *loader) {
  const ClassicJob *job = loader->job;
  if (job->home) {
    read_properties_if_present(loader, job->home, "/tvla.properties");
    read_properties_if_present(loader, job->home, "/user.properties");
  }
  read_properties_if_present(loader, loader->stem, ".properties");
  for (const char *const *path = job->property_files; path && *path; path++)
    read_properties(loader, *path, (Location){0});
  for (size_t i = 0; i < job->override_count; i++)
    configuration_set(loader->configuration, job->overrides[i].key, job->overrides[i].value,
                      job->overrides[i].option, (Location){0}, loader->diagnostics);
}

// TVLA looks only in the current folder, which is normally the program's.
static void read_mentioned_properties(const Loader *loader, const PropertiesMention *mention) {
  g_autofree char *folder = g_path_get_dirname(loader->job->program);
  g_autofree char *beside = g_build_filename(folder, mention->path, NULL);
  bool current_first = loader->job->preprocess.current_folder_first ||
                       g_path_is_absolute(mention->path) || strcmp(folder, ".") == 0;
  const char *first = current_first ? mention->path : beside;
  const char *second = current_first ? beside : mention->path;
  if (is_available(loader, first))
    read_properties(loader, first, mention->location);
  else if (is_available(loader, second))
    read_properties(loader, second, mention->location);
  else
    diagnostics_warning(loader->diagnostics, mention->location,
                        "cannot find the properties file '%s'; it is ignored", mention->path);
}

// Other engines

static void refuse_other_engines(const Loader *loader) {
  static const struct {
    const char *suffix;
    const char *engine;
  } OTHERS[] = {{".tvm", "thread analysis (TVM)"},
                {".buc", "temporal verification"},
                {".pts", "interprocedural analysis (PTS)"}};
  const Configuration *configuration = loader->configuration;
  bool has_program = g_file_test(loader->job->program, G_FILE_TEST_EXISTS);
  for (size_t i = 0; i < G_N_ELEMENTS(OTHERS); i++) {
    bool is_named = g_str_has_suffix(loader->stem, OTHERS[i].suffix);
    g_autofree char *path = g_strconcat(loader->stem, is_named ? "" : OTHERS[i].suffix, NULL);
    if ((is_named || !has_program) && g_file_test(path, G_FILE_TEST_EXISTS))
      diagnostics_error(loader->diagnostics, (Location){0},
                        "'%s' is for %s, which is not supported", path, OTHERS[i].engine);
  }
  if (!configuration->engine || strcmp(configuration->engine, "tvla") == 0)
    return;
  if (configuration->resolves_engine)
    diagnostics_warning(loader->diagnostics, (Location){0},
                        "the engine '%s' is not supported; as in TVLA, a .tvp file selects the "
                        "classic engine",
                        configuration->engine);
  else
    diagnostics_error(loader->diagnostics, (Location){0},
                      "tvla.engine.type: the engine '%s' is not supported, only the classic 'tvla'",
                      configuration->engine);
}

// Texts

static void add_words(GPtrArray *list, const char *text, const char *separators) {
  g_auto(GStrv) words = g_strsplit_set(text ? text : "", separators, -1);
  for (char **word = words; *word; word++)
    if (*g_strstrip(*word))
      g_ptr_array_add(list, g_strdup(*word));
}

static void add_all(GPtrArray *list, const char *const *words) {
  for (; words && *words; words++)
    g_ptr_array_add(list, g_strdup(*words));
}

// The job's options, with the macros and folders that properties add. The arrays own the strings.
static PreprocessOptions combine_options(const Loader *loader, GPtrArray *defines,
                                         GPtrArray *folders) {
  PreprocessOptions options = loader->job->preprocess;
  add_words(defines, loader->configuration->macros, " \t");
  add_all(defines, options.defines);
  add_all(folders, options.search_path);
  add_words(folders, loader->configuration->search_path, ";");
  add_words(folders, loader->job->home, ";");
  g_ptr_array_add(defines, NULL);
  g_ptr_array_add(folders, NULL);
  options.defines = (const char *const *)defines->pdata;
  options.search_path = (const char *const *)folders->pdata;
  return options;
}

static Preprocessed *read_text(const Loader *loader, const Source *source,
                               const PreprocessOptions *options) {
  return source ? preprocess(loader->sources, source, options, loader->diagnostics) : NULL;
}

static Preprocessed *read_input(const Loader *loader, const PreprocessOptions *options) {
  g_autofree char *usual = g_strconcat(loader->stem, ".tvs", NULL);
  if (!loader->job->input && !(g_file_test(usual, G_FILE_TEST_EXISTS) &&
                               preprocess_may_read(&loader->job->preprocess, usual))) {
    diagnostics_error(loader->diagnostics, (Location){0},
                      "a classic analysis starts from the structures of a .tvs file, but there is "
                      "no '%s'; name one after the program",
                      usual);
    return NULL;
  }
  const char *path = loader->job->input ? loader->job->input : usual;
  return read_text(loader, read_source(loader, path, (Location){0}), options);
}

static LoadOptions load_options(const Loader *loader) {
  LoadOptions options = loader->configuration->load;
  if (loader->job->for_verdict) {
    options.differencing.verify_acyclic = true;
    // Otherwise the next action would drop the result of a wrong update as merely infeasible.
    options.settings.coerce_after_update |=
        options.settings.coerce_after_focus || options.settings.coerce_during_focus;
  }
  return options;
}

static Analysis *load_texts(const Loader *loader, const Preprocessed *program,
                            const PreprocessOptions *options) {
  if (preprocessed_is_paired(program)) {
    diagnostics_error(loader->diagnostics, (Location){0},
                      "'%s' is a paired file, not a classic analysis; use 'tvla3 check'",
                      loader->job->program);
    return NULL;
  }
  size_t count = 0;
  const PropertiesMention *mentions = preprocessed_properties(program, &count);
  for (size_t i = 0; i < count; i++)
    read_mentioned_properties(loader, &mentions[i]);
  // The program's own errors come first, even if the input cannot be read.
  Loader deferring = *loader;
  g_autoptr(Diagnostics) deferred = deferring.diagnostics = diagnostics_new();
  g_autoptr(Preprocessed) input = read_input(&deferring, options);
  if (input)
    preprocess_warn_unread_defines(&loader->job->preprocess, program, input, deferred);
  LoadOptions chosen = load_options(loader);
  Analysis *analysis = classic_load(program, input, &chosen, loader->diagnostics);
  diagnostics_append(loader->diagnostics, deferred);
  if (analysis)
    configuration_bound_nodes(loader->configuration, analysis, loader->diagnostics);
  return analysis;
}

static Analysis *load_program(const Loader *loader) {
  g_autoptr(GPtrArray) defines = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
  PreprocessOptions options = combine_options(loader, defines, folders);
  const Preprocessed *given = loader->job->program_text;
  if (given && !loader->configuration->macros && !loader->configuration->search_path)
    return load_texts(loader, given, &options);
  const Source *source =
      given ? preprocessed_source(given) : read_source(loader, loader->job->program, (Location){0});
  g_autoptr(Preprocessed) program = read_text(loader, source, &options);
  return program ? load_texts(loader, program, &options) : NULL;
}

Analysis *classic_job_load(const ClassicJob *job, Configuration *configuration, Sources *sources,
                           Diagnostics *diagnostics) {
  g_autofree char *stem = classic_stem(job->program);
  const Loader loader = {job, configuration, sources, diagnostics, stem};
  size_t errors = diagnostics_error_count(diagnostics);
  read_early_properties(&loader);
  refuse_other_engines(&loader);
  if (diagnostics_error_count(diagnostics) > errors)
    return NULL;
  g_autoptr(Analysis) analysis = load_program(&loader);
  return diagnostics_error_count(diagnostics) == errors ? g_steal_pointer(&analysis) : NULL;
}
