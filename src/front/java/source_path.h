// The sources that one Java file may use: its neighbours.
//
// As for javac, the class a.b.C is in the file a/b/C.java under a *root*. The roots are the folder
// that the file's `package` line implies, its own folder, and those of -I. Students' folders seldom
// match their packages, so the file's own folder is searched for every package too. A source counts
// only for the package that it declares, and not if a link leads to it from out of its root.
#pragma once

#include "base/source.h"
#include "front/java/load.h"

typedef struct SourcePath SourcePath;

// `hidden` has the real paths of files that it must not offer. It borrows all arguments.
SourcePath *source_path_new(const Source *own, const JavaOptions *options, GHashTable *hidden,
                            Sources *sources);
void source_path_free(SourcePath *path);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourcePath, source_path_free)

// The full names of a package's classes, sorted. Both have dots. The caller frees the array.
GPtrArray *source_path_list(SourcePath *path, const char *package);

// The source of a class that has been listed, or NULL. The empty name stands for the file itself.
const Source *source_path_read(SourcePath *path, const char *class);

// The path of a hidden file that would have been offered for this simple name, or NULL.
const char *source_path_withheld(const SourcePath *path, const char *name);
