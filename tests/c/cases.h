// The comparisons of C files that the `// expect:` lines in examples/c and tests/c/cases ask for.
#pragma once

#include "base/diagnostics.h"
#include "base/verdict.h"
#include "ir/claim.h"

typedef struct CCase {
  char *title;
  char *reference;
  char *replacement;
  char **defines;
  char **operations;
  bool malloc_fails;
  Verdict verdict;
} CCase;

// Whether tvla3 was built with libclang. The second skips the test if not.
bool has_c(void);
void skip_without_c(void);

// CCase, in a fixed order. The caller frees the array.
GPtrArray *c_cases_list(void);
// Fails the test if the files do not load.
Program *c_case_load(const CCase *c_case, Sources *sources);
// The same with these texts for the two files, but it returns NULL after an error.
Program *c_case_load_texts(const CCase *c_case, const char *const texts[SIDE_COUNT],
                           Sources *sources, Diagnostics *diagnostics);
