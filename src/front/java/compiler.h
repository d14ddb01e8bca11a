// The JDK: where it is, and its compiler. Annotation processing is off, so no code of the user
// runs.
#pragma once

#include "front/java/load.h"
#include "front/java/side.h"

// Returns NULL after an error.
JavaLibrary *java_library_new(const JavaOptions *options, Diagnostics *diagnostics);
void java_library_free(JavaLibrary *library);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JavaLibrary, java_library_free)

// Compiles a source, with the neighbours that it needs. Returns NULL after an error.
JavaOperand *java_operand_new(JavaInput input, const JavaOptions *options,
                              Diagnostics *diagnostics);
void java_operand_free(JavaOperand *operand);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JavaOperand, java_operand_free)
