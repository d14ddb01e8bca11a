// What a counterexample that is written as a program (--emit-test) must know of the user's files.
#pragma once

#include "ir/interface.h"

// How they are compiled. Each list ends with NULL, or is NULL.
typedef struct TestBuild {
  const char *output; // the path of the test
  // Paths. A side has none if it is a class on the class path, and Super none if a program is
  // checked alone.
  GPtrArray *files[SIDE_COUNT];
  const char *const *defines;
  const char *const *search_path;
  const char *standard;   // of C, or NULL
  const char *class_path; // of Java, or NULL
} TestBuild;

static inline void test_build_free(TestBuild *build) {
  for (Side side = SIDE_SUPER; build && side <= SIDE_SUB; side++)
    g_ptr_array_unref(build->files[side]);
  g_free(build);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestBuild, test_build_free)

// The first bytes of every test.
#define TEST_MARK "// A counterexample, written by tvla3.\n"
