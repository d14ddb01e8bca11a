#include "cli/operand.h"

#include "cli/submission.h"

bool operand_is_c(const char *path, const InputOptions *options) {
  return !operand_is_java(path, options) &&
         (input_is_c(path) || (options->reference && input_is_c(options->reference)));
}

void operand_list_files(const char *path, const InputOptions *options, GPtrArray *paths) {
  g_ptr_array_add(paths, (gpointer)path);
  if (options->reference)
    g_ptr_array_add(paths, (gpointer)options->reference);
  for (const char *const *with = options->c.with; with && *with; with++)
    g_ptr_array_add(paths, (gpointer)*with);
}

static GPtrArray *list_side(const char *path, const InputOptions *options) {
  if (operand_is_java(path, options)) {
    GPtrArray *file = g_ptr_array_new_with_free_func(g_free);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
      g_ptr_array_add(file, g_strdup(path));
    return file;
  }
  GPtrArray *files = input_list_c_files(path);
  if (files->len == 0)
    g_ptr_array_add(files, g_strdup(g_str_equal(path, "-") ? "stdin.c" : path));
  for (const char *const *with = options->c.with; with && *with; with++)
    g_ptr_array_add(files, g_strdup(*with));
  return files;
}

TestBuild *operand_describe_build(const char *path, const InputOptions *options,
                                  const char *output) {
  if (!output)
    return NULL;
  TestBuild *build = g_new(TestBuild, 1);
  *build =
      (TestBuild){output,
                  {options->reference ? list_side(options->reference, options) : g_ptr_array_new(),
                   list_side(path, options)},
                  options->preprocess.defines,
                  options->preprocess.search_path,
                  options->c.standard,
                  options->java.class_path};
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
static bool is_java(const char *path, const InputOptions *options) {
  if (!path || java_is_source(path))
    return path != NULL;
  return (options->java.class_path || g_str_has_prefix(path, "java.")) && !strchr(path, '/') &&
         !g_str_equal(path, "-") && !g_file_test(path, G_FILE_TEST_EXISTS);
}

bool operand_is_java(const char *path, const InputOptions *options) {
  return is_java(path, options) || is_java(options->reference, options);
}

JavaBuild *operands_compile_java(const Invocation *invocation) {
  const InputOptions *options = &invocation->input;
  if (!is_java(options->reference, options))
    return NULL;
  g_autoptr(Input) ignored = input_new();
  g_autoptr(GPtrArray) operands = g_ptr_array_new();
  for (const char *const *path = invocation->operands; *path; path++)
    if (is_java(*path, options) && submission_stays_home(ignored, *path))
      g_ptr_array_add(operands, (gpointer)*path);
  g_ptr_array_add(operands, NULL);
  JavaOptions java = options->java;
  java.source_roots = options->preprocess.search_path;
  java.operations = options->methods;
  java.seconds = invocation->timeout;
  return java_build_new(options->reference, (const char *const *)operands->pdata, &java);
}

static bool read_java(Input *input, const char *path, const InputOptions *options) {
  if (!options->reference) {
    diagnostics_error(input->diagnostics, (Location){0},
                      "Java is memory safe, so there is nothing to check in '%s' alone; compare it "
                      "with another class, as in 'tvla3 check --reference Old.java New.java'",
                      path);
  } else if (!options->java_build || !is_java(path, options)) {
    diagnostics_error(input->diagnostics, (Location){0},
                      "'%s' must be Java, as '%s' is: a file that ends in '.java', or the name of "
                      "a class with --class-path",
                      options->java_build ? path : options->reference,
                      options->java_build ? options->reference : path);
  } else {
    input->source =
        java_build_source(options->java_build, path) ?: sources_add(input->sources, path, "");
    input->program =
        program_load_java(options->java_build, path, input->sources, input->diagnostics);
  }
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
  if (operand_is_java(path, options))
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
