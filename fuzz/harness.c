// The part of a fuzzer that comes before and after its reader.
#include "harness.h"

#include "base/encoding.h"

int fuzz_reader(const uint8_t *bytes, size_t length, Reader *read) {
  g_autoptr(GString) decoded = encoding_decode((const char *)bytes, length);
  if (!decoded)
    return 0;
  g_autoptr(Sources) sources = sources_new();
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  // Nothing lies inside a file, so an input can include only the libraries.
  const PreprocessOptions options = {.confine_to = "/dev/null"};
  g_autoptr(Preprocessed) text =
      preprocess(sources, sources_add(sources, "input", decoded->str), &options, diagnostics);
  bool accepted = text && read(sources, text, diagnostics);
  g_assert(accepted == (diagnostics_error_count(diagnostics) == 0));
  g_autoptr(GString) report = g_string_new(NULL);
  diagnostics_format(diagnostics, false, report);
  g_assert(g_utf8_validate(report->str, (gssize)report->len, NULL));
  return 0;
}
