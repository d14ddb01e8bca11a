// Fuzzes the reader of structures. Whatever it accepts must survive being written and read again.
#include "harness.h"

#include "tvp/classic/tvs.h"

#include <math.h>

// Writing goes through all tuples, which for a larger structure is slow, but no finding.
static bool is_small(const Structure *structure) {
  enum { MOST_TUPLES = 100000 };
  const Vocabulary *vocabulary = structure_vocabulary(structure);
  for (size_t i = 0; i < vocabulary_count(vocabulary); i++)
    if (pow((double)structure_node_count(structure), (double)vocabulary_at(vocabulary, i)->arity) >
        MOST_TUPLES)
      return false;
  return true;
}

static void check_round_trip(Sources *sources, const Structure *structure) {
  g_autoptr(GString) written = g_string_new(NULL);
  tvs_write_structure(structure, 0, written);
  g_autoptr(Diagnostics) diagnostics = diagnostics_new();
  g_autoptr(Preprocessed) text =
      preprocess(sources, sources_add(sources, "written", written->str), NULL, diagnostics);
  g_assert(text);
  g_autoptr(TvsFile) again = tvs_read(text, structure_vocabulary(structure), diagnostics);
  g_assert(again && again->structures->len == 1);
  g_assert(structure_equal(structure, ((TvsStructure *)again->structures->pdata[0])->structure));
}

static bool read_structures(Sources *sources, const Preprocessed *text, Diagnostics *diagnostics) {
  g_autoptr(TvsFile) file = tvs_read(text, NULL, diagnostics);
  for (guint i = 0; file && i < file->structures->len; i++) {
    const TvsStructure *entry = file->structures->pdata[i];
    if (is_small(entry->structure))
      check_round_trip(sources, entry->structure);
  }
  return file != NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  return fuzz_reader(bytes, length, read_structures);
}
