#include "cli/operand.h"

#include "cli/submission.h"

bool operand_is_c(const char *path, const InputOptions *options) {
  return input_is_c(path) || (options->reference && input_is_c(options->reference));
}

void operand_list_files(const char *path, const InputOptions *options, GPtrArray *paths) {
  g_ptr_array_add(paths, (gpointer)path);
  if (options->reference)
    g_ptr_array_add(paths, (gpointer)options->reference);
  for (const char *const *with = options->c.with; with && *with; with++)
    g_ptr_array_add(paths, (gpointer)*with);
}

static GPtrArray *list_side(const char *path, const InputOptions *options) {
  GPtrArray *files = input_list_c_files(path);
  if (files->len == 0)
    g_ptr_array_add(files, g_strdup(g_str_equal(path, "-") ? "stdin.c" : path));
  for (const char *const *with = options->c.with; with && *with; with++)
    g_ptr_array_add(files, g_strdup(*with));
  return files;
}

CBuild *operand_describe_build(const char *path, const InputOptions *options, const char *output) {
  if (!output)
    return NULL;
  CBuild *build = g_new(CBuild, 1);
  *build =
      (CBuild){output,
               {options->reference ? list_side(options->reference, options) : g_ptr_array_new(),
                list_side(path, options)},
               options->preprocess.defines,
               options->preprocess.search_path,
               options->c.standard};
  return build;
}

static bool read_c(Input *input, const char *path, const InputOptions *options) {
  COptions c = options->c;
  c.defines = options->preprocess.defines;
  c.search_path = options->preprocess.search_path;
  c.operations = options->methods;
  c.confine = options->confine && !options->reference;
  return submission_read_c(input, path, options->reference, &c);
}

// A class is named only where there is no such file.
static bool names_class(const char *path, const InputOptions *options) {
  return (options->java.class_path || g_str_has_prefix(path, "java.")) && !strchr(path, '/') &&
         !g_str_has_suffix(path, ".java") && !g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool is_java(const char *path, const InputOptions *options) {
  return path && (g_str_has_suffix(path, ".java") || names_class(path, options));
}

static bool read_java(Input *input, const char *path, const InputOptions *options) {
  JavaInput inputs[] = {[SIDE_SUPER] = {.name = options->reference}, [SIDE_SUB] = {.name = path}};
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    const char *name = inputs[side].name;
    if (!is_java(name, options)) {
      diagnostics_error(input->diagnostics, (Location){0},
                        "a Java class is compared with another, as in 'tvla3 check --reference "
                        "Old.java New.java'");
      return false;
    }
    if (names_class(name, options))
      input->source = sources_add(input->sources, name, "");
    else if (!(inputs[side].source = input_read_source(input, name)))
      return false;
  }
  JavaOptions java = options->java;
  java.source_roots = options->preprocess.search_path;
  java.operations = options->methods;
  input->program = program_load_java(input->sources, inputs, &java, input->diagnostics);
  return input->program != NULL;
}

static bool read_tvp(Input *input, const char *path, const InputOptions *options) {
  g_autofree char *folder = g_path_get_dirname(path);
  PreprocessOptions preprocess = options->preprocess;
  preprocess.confine_to = options->confine && !options->reference ? folder : NULL;
  return (options->reference ? submission_read(input, path, options->reference, &preprocess)
                             : input_read(input, path, &preprocess)) &&
         input_keep_methods(input, options->methods);
}

bool operand_read(Input *input, const char *path, const InputOptions *options) {
  if (options->confine && !submission_stays_home(input, path))
    return false;
  if (is_java(path, options) || is_java(options->reference, options))
    return read_java(input, path, options);
  return operand_is_c(path, options) ? read_c(input, path, options)
                                     : read_tvp(input, path, options);
}

Input *operand_load(const Invocation *invocation, const InputOptions *options) {
  g_autoptr(Input) input = input_new();
  const bool loaded = operand_read(input, invocation->operands[0], options);
  input_print_diagnostics(invocation, input);
  return loaded ? g_steal_pointer(&input) : NULL;
}

Input *operand_load_program(const Invocation *invocation) {
  g_autoptr(Input) input = operand_load(invocation, &invocation->input);
  if (input && !input->program) {
    diagnostics_error(input->diagnostics, (Location){input->source, 1, 1},
                      "'tvla3 %s' needs a paired file, with %%class blocks and no %%%%",
                      invocation->command->name);
    input_print_diagnostics(invocation, input);
    return NULL;
  }
  return g_steal_pointer(&input);
}
