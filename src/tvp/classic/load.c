// The steps from text to an analysis that is ready to run.
#include "tvp/classic/load.h"

#include "base/each.h"
#include "tvp/classic/elaborate.h"
#include "tvp/classic/parse.h"
#include "tvp/classic/tvs.h"
#include "tvp/derive/constraints.h"

LoadOptions load_options_default(void) {
  return (LoadOptions){.settings = settings_default(),
                       .differencing = differencing_options_default(),
                       .automatic_constraints = true,
                       .check_graph = true};
}

// A convention of TVLA's, which analyses of threads rely on: any ready thread may be the next to
// run.
static void mark_runnable_threads(Structure *structure) {
  for (size_t node = 0; node < structure_node_count(structure); node++)
    if (structure_get1(structure, PREDICATE_IS_THREAD, node) == KLEENE_TRUE &&
        structure_get1(structure, PREDICATE_READY, node) == KLEENE_TRUE)
      structure_set1(structure, PREDICATE_RUNNABLE, node, KLEENE_HALF);
}

// The witnesses of messages in an earlier run's output are not states of that run.
static void add_initial_structures(Analysis *analysis, const TvsFile *file,
                                   Diagnostics *diagnostics) {
  const char *first_label = NULL;
  bool warned = false;
  FOR_EACH (TvsStructure, entry, file->structures) {
    if (entry->is_witness)
      continue;
    if (!first_label)
      first_label = entry->label;
    if (entry->label && entry->label != first_label && !warned) {
      diagnostics_warning(diagnostics, entry->location,
                          "the structures of all the locations in this file, such as '%s' and "
                          "'%s', are put at the entry",
                          first_label, entry->label);
      warned = true;
    }
    mark_runnable_threads(entry->structure);
    analysis_add_initial(analysis, g_steal_pointer(&entry->structure), entry->location);
  }
}

// Returns whether the vocabulary is complete, so that structures can be read over it.
static bool elaborate_program(Reporter *reporter, Analysis *analysis, const LoadOptions *options) {
  g_autoptr(ClassicTree) tree =
      classic_parse(reporter, START_PROGRAM, 0, preprocessed_length(reporter->text));
  if (!tree)
    return false;
  g_auto(Elaborator) elaborator;
  elaborator_init(&elaborator, reporter, tree, (FormulaScope){.vocabulary = analysis->vocabulary});
  elaborator.analysis = analysis;
  elaborate_declarations(&elaborator);
  bool declared = reporter->errors == 0;
  elaborate_graph(&elaborator, options->backward);
  if (reporter->errors == 0 && options->check_graph)
    check_graph(analysis, tree->printed != NULL, reporter->diagnostics);
  return declared;
}

bool classic_complete(Analysis *analysis, const Preprocessed *input, const LoadOptions *options,
                      Diagnostics *diagnostics) {
  g_autoptr(TvsFile) file = input ? tvs_read(input, analysis->vocabulary, diagnostics) : NULL;
  if (input && !file)
    return false;
  if (file)
    add_initial_structures(analysis, file, diagnostics);
  derive_constraints(analysis, options->automatic_constraints);
  return derive_updates(analysis, &options->differencing, diagnostics);
}

Analysis *classic_load(const Preprocessed *program, const Preprocessed *input,
                       const LoadOptions *options, Diagnostics *diagnostics) {
  const LoadOptions chosen = options ? *options : load_options_default();
  g_autoptr(Analysis) analysis = analysis_new();
  analysis->settings = chosen.settings;
  Reporter reporter = {.text = program, .diagnostics = diagnostics};
  bool declared = elaborate_program(&reporter, analysis, &chosen);
  if (reporter.errors == 0)
    return classic_complete(analysis, input, &chosen, diagnostics) ? g_steal_pointer(&analysis)
                                                                   : NULL;
  // The input is read for its errors alone.
  G_GNUC_UNUSED g_autoptr(TvsFile) file =
      input ? tvs_read(input, declared ? analysis->vocabulary : NULL, diagnostics) : NULL;
  return NULL;
}

static Preprocessed *preprocess_text(Sources *sources, const char *stem, const char *suffix,
                                     const char *text, const PreprocessOptions *options,
                                     Diagnostics *diagnostics) {
  g_autofree char *name = g_strconcat(stem, suffix, NULL);
  return preprocess(sources, sources_add(sources, name, text), options, diagnostics);
}

Analysis *classic_load_text(Sources *sources, const char *stem, const char *program,
                            const char *input, const PreprocessOptions *preprocess_options,
                            const LoadOptions *options, Diagnostics *diagnostics) {
  g_autoptr(Preprocessed) program_text =
      preprocess_text(sources, stem, ".tvp", program, preprocess_options, diagnostics);
  g_autoptr(Preprocessed) input_text =
      input ? preprocess_text(sources, stem, ".tvs", input, preprocess_options, diagnostics) : NULL;
  if (!program_text || (input && !input_text))
    return NULL;
  return classic_load(program_text, input_text, options, diagnostics);
}

const Formula *classic_read_formula(const Preprocessed *text, size_t start, size_t end,
                                    const FormulaScope *scope, Diagnostics *diagnostics) {
  Reporter reporter = {.text = text, .diagnostics = diagnostics};
  g_autoptr(ClassicTree) tree = classic_parse(&reporter, START_FORMULA, start, end);
  if (!tree)
    return NULL;
  g_auto(Elaborator) elaborator;
  elaborator_init(&elaborator, &reporter, tree, *scope);
  const Formula *formula = elaborate_closed(&elaborator, tree->formula, NULL);
  return reporter.errors == 0 ? formula : NULL;
}
