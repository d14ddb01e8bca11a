// From Java files or classes to Programs, each with the claim that one can replace the reference.
#pragma once

#include "base/diagnostics.h"
#include "ir/claim.h"

// Each list ends with NULL, or is NULL.
typedef struct JavaOptions {
  const char *const *source_roots; // -I
  const char *const *operations;   // only these methods form the interface
  const char *class_path;          // jars and folders, with colons between them; or NULL
  bool nulls;                      // the client passes null elements too
  bool confine;                    // a `package` line opens no folder above that of an operand
  double seconds;                  // the user's time limit, or 0
} JavaOptions;

// Whether the path is that of a Java source. Any other operand names a class.
bool java_is_source(const char *path);

// The class files of a reference and of its operands. Starting javac takes far longer than
// compiling a file, so one build serves all the operands of a command, and its child processes.
typedef struct JavaBuild JavaBuild;

// Compiles them all, and keeps the errors for program_load_java. No code of theirs is run. The
// options' strings must outlive the build.
JavaBuild *java_build_new(const char *reference, const char *const *operands,
                          const JavaOptions *options);
void java_build_free(JavaBuild *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JavaBuild, java_build_free)

// For one of the build's operands. Returns NULL after reporting at least one error. The build owns
// the sources that the user wrote, and `sources` gets the others.
Program *program_load_java(const JavaBuild *build, const char *operand, Sources *sources,
                           Diagnostics *diagnostics);

// The text of an operand, or NULL if it has none.
const Source *java_build_source(const JavaBuild *build, const char *operand);

// ---- What the plug-in exports. It holds all the rest of this folder.

typedef struct JavaProject JavaProject;

typedef struct JavaFrontEnd {
  JavaProject *(*compile)(const char *reference, const char *const *operands,
                          const JavaOptions *options);
  Program *(*load)(const JavaProject *project, const char *operand, Sources *sources,
                   Diagnostics *diagnostics);
  const Source *(*source)(const JavaProject *project, const char *operand);
  void (*free)(JavaProject *project);
} JavaFrontEnd;
