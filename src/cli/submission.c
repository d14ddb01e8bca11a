// A submission must not be able to change the question. So the two files are preprocessed apart,
// which keeps its macros out of the reference; its own claims and its copies of the reference's
// classes are dropped; and each claim must really be about something that it wrote.
#include "cli/submission.h"

#include "base/each.h"
#include "base/files.h"
#include "front/paired/load.h"

bool submission_stays_home(Input *input, const char *path) {
  if (g_file_test(path, G_FILE_TEST_IS_DIR))
    return true; // each of its files is asked when it is read
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *real_path = files_real_path(path);
  g_autofree char *real_folder = files_real_path(folder);
  if (!real_path || !real_folder)
    return true; // reading it gives the better message
  g_autofree char *parent = g_path_get_dirname(real_path);
  if (g_str_equal(parent, real_folder))
    return true;
  diagnostics_error(input->diagnostics, (Location){0}, "'%s' is a link out of its folder", path);
  return false;
}

static bool is_submitted(const Input *input, const Record *class) {
  const Source *source = class->location.source;
  while (source->included_from.source)
    source = source->included_from.source;
  return source == input->source;
}

static bool has_submitted_part(const Input *input, const Record *class) {
  while (class && !is_submitted(input, class))
    class = class->base;
  return class != NULL;
}

static void check_roles(const Input *input, const Claim *claim, const Record *given,
                        const Record *asked) {
  if (has_submitted_part(input, given))
    diagnostics_error(input->diagnostics, claim->location,
                      "the reference must define all of '%s', or a submission could weaken it",
                      given->name);
  if (!has_submitted_part(input, asked))
    diagnostics_error(input->diagnostics, claim->location,
                      "the reference defines '%s' itself, so every submission would pass",
                      asked->name);
}

static void check_claim(const Input *input, const Claim *claim) {
  switch (claim->kind) {
  case CLAIM_SUBTYPE:
    check_roles(input, claim, claim->subtype->interface->classes[SIDE_SUPER],
                claim->subtype->interface->classes[SIDE_SUB]);
    break;
  case CLAIM_PRESERVE:
    for (size_t i = 0; i < claim->preserve->changes->len; i++) {
      const ClassChange *change = &g_array_index(claim->preserve->changes, ClassChange, i);
      check_roles(input, claim, change->before, change->after);
      check_roles(input, claim, claim->preserve->driver, change->after);
    }
    break;
  case CLAIM_SAFETY:
    g_assert_not_reached();
  case CLAIM_REFACTORING:
    diagnostics_error(input->diagnostics, claim->location,
                      "a %%refactoring claim does not depend on the submission");
    break;
  }
}

static Preprocessed *read_paired(Input *input, const char *path, const PreprocessOptions *options,
                                 const char *role) {
  g_autoptr(Preprocessed) text = input_preprocess(input, path, options);
  if (!text || preprocessed_is_paired(text))
    return g_steal_pointer(&text);
  diagnostics_error(input->diagnostics, (Location){preprocessed_source(text), 1, 1},
                    "a %s must be a paired file, with %%class blocks and no %%%%", role);
  return NULL;
}

bool submission_read(Input *input, const char *path, const char *reference,
                     const PreprocessOptions *options) {
  g_autofree char *folder = g_path_get_dirname(path);
  PreprocessOptions confined = {.defines = options->defines, .confine_to = folder};
  g_autoptr(Preprocessed) given = read_paired(input, reference, options, "reference");
  input->text = given ? read_paired(input, path, &confined, "submission") : NULL;
  if (!input->text)
    return false;
  preprocess_warn_unread_defines(options, given, input->text, input->diagnostics);
  input->program = program_load_submission(given, input->text, input->diagnostics);
  if (!input->program)
    return false;

  if (input->program->claims->len == 0)
    diagnostics_error(input->diagnostics, (Location){preprocessed_source(given), 1, 1},
                      "the reference makes no claim");
  for (size_t i = 0; i < input->program->claims->len; i++)
    check_claim(input, input->program->claims->pdata[i]);
  return diagnostics_error_count(input->diagnostics) == 0;
}

GPtrArray *submission_read_c_files(Input *input, const char *path, bool is_confined) {
  g_autoptr(GPtrArray) paths = input_list_c_files(path);
  g_autoptr(GPtrArray) files = g_ptr_array_new();
  if (paths->len == 0)
    g_ptr_array_add(paths, g_strdup(path));
  FOR_EACH (char, name, paths)
    if (name[0] == '-' && name[1] != '\0') { // clang would take it for an option
      paths->pdata[name_index] = g_strconcat("./", name, NULL);
      g_free(name);
    }
  FOR_EACH (const char, name, paths) {
    const Source *source =
        !is_confined || submission_stays_home(input, name) ? input_read_source(input, name) : NULL;
    if (!source)
      return NULL;
    // Given the name "-", clang would read standard input once more.
    if (g_str_equal(name, "-"))
      source = sources_add(input->sources, "<stdin>.c", source->text);
    g_ptr_array_add(files, (Source *)source);
  }
  input->source = files->pdata[0];
  return g_steal_pointer(&files);
}

bool submission_read_c(Input *input, const char *path, const char *reference,
                       const COptions *options) {
  g_autoptr(GPtrArray) given = reference ? submission_read_c_files(input, reference, false) : NULL;
  g_autoptr(GPtrArray) own =
      given || !reference ? submission_read_c_files(input, path, reference || options->confine)
                          : NULL;
  if (!own)
    return false;
  if (reference && (g_str_has_suffix(reference, ".tvp") || g_str_has_suffix(path, ".tvp")))
    diagnostics_error(input->diagnostics, (Location){input->source, 1, 1},
                      "this file and the reference '%s' must be in one language", reference);
  else if (!input_is_c(input->source->name))
    diagnostics_error(input->diagnostics, (Location){input->source, 1, 1},
                      "the reference is C, so this file's name must end in '.c'");
  else
    input->program = program_load_c(input->sources, given, own, options, input->diagnostics);
  return input->program != NULL;
}
