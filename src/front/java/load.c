// The one part of this folder that is in the program itself.
#include "front/java/load.h"

#include "base/plugin.h"

Program *program_load_java(Sources *sources, const JavaInput inputs[SIDE_COUNT],
                           const JavaOptions *options, Diagnostics *diagnostics) {
  g_autoptr(GError) error = NULL;
  const JavaFrontEnd *front_end =
      plugin_load("java", "default-jdk-headless and libarchive-dev", &error);
  if (front_end)
    return front_end->load(sources, inputs, options, diagnostics);
  diagnostics_error(diagnostics, (Location){0}, "cannot read '%s' as Java: %s",
                    inputs[SIDE_SUB].name, error->message);
  return NULL;
}
