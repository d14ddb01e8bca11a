// Fuzzes the reader of paired files, with its type checker and its lowering.
#include "harness.h"

#include "front/paired/load.h"

static bool read_classes(Sources *sources, const Preprocessed *text, Diagnostics *diagnostics) {
  (void)sources;
  g_autoptr(Program) program = program_load(&text, 1, diagnostics);
  return program != NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  return fuzz_reader(bytes, length, read_classes);
}
