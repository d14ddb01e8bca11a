#include "cli/input.h"

#include "front/paired/load.h"

Input *input_new(void) {
  Input *input = g_new0(Input, 1);
  input->sources = sources_new();
  input->diagnostics = diagnostics_new();
  return input;
}

void input_free(Input *input) {
  if (!input)
    return;
  g_clear_pointer(&input->program, program_free);
  g_clear_pointer(&input->text, preprocessed_free);
  diagnostics_free(input->diagnostics);
  sources_free(input->sources);
  g_free(input);
}

Preprocessed *input_preprocess(Input *input, const char *path, const PreprocessOptions *options) {
  g_autoptr(GError) error = NULL;
  const Source *source = sources_read(input->sources, path, (Location){0}, &error);
  if (!source) {
    diagnostics_error(input->diagnostics, (Location){0}, "%s", error->message);
    return NULL;
  }
  input->source = source;
  return preprocess(input->sources, source, options, input->diagnostics);
}

bool input_read(Input *input, const char *path, const PreprocessOptions *options) {
  input->text = input_preprocess(input, path, options);
  if (!input->text)
    return false;
  if (!preprocessed_is_paired(input->text))
    return true;
  preprocess_warn_unread_defines(options, input->text, NULL, input->diagnostics);
  const Preprocessed *files[] = {input->text};
  input->program = program_load(files, 1, input->diagnostics);
  return input->program != NULL;
}

void input_print_diagnostics(const Invocation *invocation, Input *input) {
  command_print_diagnostics(invocation, input->diagnostics);
  diagnostics_clear(input->diagnostics);
}

Input *input_load(const Invocation *invocation, const char *path) {
  g_autoptr(Input) input = input_new();
  bool loaded = input_read(input, path, &invocation->preprocess);
  input_print_diagnostics(invocation, input);
  return loaded ? g_steal_pointer(&input) : NULL;
}

Input *input_load_paired(const Invocation *invocation, const char *path) {
  g_autoptr(Input) input = input_load(invocation, path);
  if (input && !input->program) {
    diagnostics_error(input->diagnostics, (Location){input->source, 1, 1},
                      "'tvla3 %s' needs a paired file, with %%class blocks and no %%%%",
                      invocation->command->name);
    input_print_diagnostics(invocation, input);
    return NULL;
  }
  return g_steal_pointer(&input);
}
