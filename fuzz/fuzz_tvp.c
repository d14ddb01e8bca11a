// Fuzzes the reader of classic programs, with the constraints and updates that loading generates.
#include "harness.h"

#include "tvp/classic/load.h"

static bool read_program(Sources *sources, const Preprocessed *text, Diagnostics *diagnostics) {
  (void)sources;
  g_autoptr(Analysis) analysis = classic_load(text, NULL, NULL, diagnostics);
  return analysis != NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  return fuzz_reader(bytes, length, read_program);
}
