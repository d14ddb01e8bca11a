// The one part of this folder that is in the program itself.
#include "front/c/load.h"

#include "base/plugin.h"

Program *program_load_c(Sources *sources, const GPtrArray *reference, const GPtrArray *replacement,
                        const COptions *options, Diagnostics *diagnostics) {
  g_autoptr(GError) error = NULL;
  const CFrontEnd *front_end = plugin_load("c", "libclang-19-dev", &error);
  if (front_end)
    return front_end->load(sources, reference, replacement, options, diagnostics);
  diagnostics_error(diagnostics, (Location){0}, "cannot read the C file '%s': %s",
                    ((const Source *)replacement->pdata[0])->name, error->message);
  return NULL;
}
