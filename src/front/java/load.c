// The one part of this folder that is in the program itself.
#include "front/java/load.h"

#include "base/plugin.h"

struct JavaBuild {
  const JavaFrontEnd *front_end; // NULL if the plug-in cannot be loaded
  GError *error;                 // why not
  JavaProject *project;
};

bool java_is_source(const char *path) {
  const char *suffix = strrchr(path, '.');
  return suffix && g_ascii_strcasecmp(suffix, ".java") == 0;
}

JavaBuild *java_build_new(const char *reference, const char *const *operands,
                          const JavaOptions *options) {
  JavaBuild *build = g_new0(JavaBuild, 1);
  build->front_end = plugin_load("java", "default-jdk-headless and libarchive-dev", &build->error);
  if (build->front_end)
    build->project = build->front_end->compile(reference, operands, options);
  return build;
}

void java_build_free(JavaBuild *build) {
  if (!build)
    return;
  if (build->front_end)
    build->front_end->free(build->project);
  g_clear_error(&build->error);
  g_free(build);
}

Program *program_load_java(const JavaBuild *build, const char *operand, Sources *sources,
                           Diagnostics *diagnostics) {
  if (build->front_end)
    return build->front_end->load(build->project, operand, sources, diagnostics);
  diagnostics_error(diagnostics, (Location){0}, "cannot read '%s' as Java: %s", operand,
                    build->error->message);
  return NULL;
}

const Source *java_build_source(const JavaBuild *build, const char *operand) {
  return build->front_end ? build->front_end->source(build->project, operand) : NULL;
}
