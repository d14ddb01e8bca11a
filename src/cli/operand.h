// The one way from an operand and the options to an Input, whatever the command and the language.
#pragma once

#include "cli/input.h"
#include "report/test_build.h"

// Whether it is read by the C front end.
bool operand_is_c(const char *path, const InputOptions *options);

// Likewise for Java: a source, or the name of a class.
bool operand_is_java(const char *path, const InputOptions *options);

// Compiles the reference and all operands, which operand_read then needs in
// InputOptions.java_build. Returns NULL if the reference is not Java.
JavaBuild *operands_compile_java(const Invocation *invocation);

// Adds to `paths` the files that operand_read opens by name.
void operand_list_files(const char *path, const InputOptions *options, GPtrArray *paths);

// How the compiler builds a test at `output` with this operand; NULL if `output` is.
TestBuild *operand_describe_build(const char *path, const InputOptions *options,
                                  const char *output);

// Fills a new input, and prints nothing. Returns false after an error.
bool operand_read(Input *input, const char *path, const InputOptions *options);

// Reads the first operand, and prints the diagnostics. Returns NULL after an error.
Input *operand_load(const Invocation *invocation, const InputOptions *options);

// The same, but a classic file is an error.
Input *operand_load_program(const Invocation *invocation);
