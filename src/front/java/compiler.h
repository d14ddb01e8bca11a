// javac, for any number of files in one JVM. Each is compiled apart from the others.
//
// The driver (driver/) opens no file of the user's. It asks for them, so sources are decoded as all
// others are, and javac sees just the classes that the translation will. It has no path from which
// to load an annotation processor or a plug-in, so no code of the user runs.
//
//   we send            and the driver any of these, and then `done`
//   compile FILE-NAME    list SUFFIX PACKAGE      which we answer with the names of classes
//                        read SUFFIX CLASS        which we answer with the file, or with nothing
//                        error|warning SOURCE LINE COLUMN TEXT
//                        class NAME SOURCE BYTES
//                        operand SOURCE LINE COLUMN CLASS  the one that the file stands for
//   base                 class, for each one of the module java.base
//
// A suffix is .java or .class, and a source is named as in source_path.h.
#pragma once

#include "front/java/operand.h"
#include "front/java/source_path.h"

typedef struct JavaCompiler JavaCompiler;

// The JVM starts with the first request, and again after one that has failed. Each request may take
// so many seconds.
JavaCompiler *java_compiler_new(const char *jdk, double seconds);
void java_compiler_free(JavaCompiler *compiler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JavaCompiler, java_compiler_free)

// What one file is compiled against.
typedef struct CompilerPaths {
  SourcePath *sources;
  const GPtrArray *classes; // ClassStore
  const char *hidden_class; // it is not offered, nor those inside it; or NULL
} CompilerPaths;

// Fills the operand from its source, or reports an error.
void java_compiler_compile(JavaCompiler *compiler, const CompilerPaths *paths, JavaOperand *operand,
                           Diagnostics *diagnostics);

// The JDK's own classes, for one that has no jmods. Returns NULL after an error.
ClassStore *java_compiler_read_base(JavaCompiler *compiler, Diagnostics *diagnostics);
