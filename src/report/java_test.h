// A counterexample as a Java program, which shows the difference on the JVM.
//
// The two sides may have classes of the same names, so the program mentions none. It compiles each
// side apart, and makes the calls by reflection. It holds what the reference did in the
// interpreter, and so needs only the replacement's file.
#pragma once

#include "report/test_build.h"
#include "run/replay.h"

// Adds the statements for one sequence of calls, from the loading of the classes on, as strings
// that g_free frees. `last_faults`: the replacement has a fault in the last call.
void java_test_add_run(const SubtypeProblem *problem, const GArray *calls, bool last_faults,
                       GPtrArray *statements);

typedef struct JavaTest {
  const char *summary; // a phrase on what goes wrong
  bool is_endless;
  const GPtrArray *statements;
} JavaTest;

void java_test_format(const JavaTest *test, const TestBuild *build, GString *out);

// The test for calls that tell a replacement from its reference.
void java_test_format_calls(const Replay *replay, const TestBuild *build, GString *out);

// Appends an expression for a text in UTF-8, modified or not.
void java_string_format(const char *text, GString *out);
