#include "tvp/classic/library.h"

#include "tvp/classic/elaborate.h"
#include "tvp/classic/parse.h"
#include "tvp/preprocessor/input_limits.h"

// The text of a template is parsed once, and elaborated with the fillers of each use.
typedef struct ParsedTemplate {
  Preprocessed *text;
  const FormulaSyntax *formula;
  const GSList *clauses;
  const EdgeSyntax *call;
} ParsedTemplate;

struct Library {
  Sources *sources;
  Preprocessed *text;
  Reporter reporter;
  Elaborator elaborator;
  // Text -> ParsedTemplate. One text, such as "$1($2)", may be read in more than one way.
  GHashTable *formulas, *clauses, *calls;
};

static void parsed_template_free(void *data) {
  preprocessed_free(((ParsedTemplate *)data)->text);
  g_free(data);
}

static GHashTable *template_table_new(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, parsed_template_free);
}

Library *library_new(Analysis *analysis, Sources *sources, Diagnostics *diagnostics) {
  Library *library = g_new(Library, 1);
  *library = (Library){.sources = sources,
                       .reporter = {.diagnostics = diagnostics},
                       .formulas = template_table_new(),
                       .clauses = template_table_new(),
                       .calls = template_table_new()};
  elaborator_init(&library->elaborator, &library->reporter, classic_tree_new(),
                  (FormulaScope){.vocabulary = analysis->vocabulary});
  library->elaborator.analysis = analysis;
  return library;
}

void library_free(Library *library) {
  g_hash_table_unref(library->formulas);
  g_hash_table_unref(library->clauses);
  g_hash_table_unref(library->calls);
  elaborator_clear(&library->elaborator);
  classic_tree_free(library->elaborator.tree);
  preprocessed_free(library->text);
  g_free(library);
}

void library_add_member(Library *library, const char *set, const char *member) {
  g_assert(!library->text);
  elaborator_add_member(&library->elaborator, set, member);
}

static bool parse(Library *library, const Preprocessed *text, StartSymbol start) {
  library->reporter.text = text;
  library->reporter.errors += !text;
  return text && classic_parse_into(library->elaborator.tree, &library->reporter, start, 0,
                                    preprocessed_length(text));
}

bool library_read(Library *library, const char *text) {
  library->text = preprocess(library->sources, sources_add(library->sources, "proof.tvp", text),
                             NULL, library->reporter.diagnostics);
  if (!parse(library, library->text, START_LIBRARY))
    return false;
  elaborate_declarations(&library->elaborator);
  elaborator_collect_actions(&library->elaborator);
  return library->reporter.errors == 0;
}

Location library_location(const Library *library) {
  return (Location){preprocessed_source(library->text), 1, 1};
}

// Makes the elaborator ready for the template. NULL once there has been an error.
static const ParsedTemplate *begin(Library *library, const Template *template, GHashTable *known,
                                   StartSymbol start) {
  if (library->reporter.errors > 0)
    return NULL;
  ParsedTemplate *parsed = g_hash_table_lookup(known, template_text(template));
  if (!parsed) {
    const Source *source = sources_add(library->sources, "template", template_text(template));
    parsed = g_new0(ParsedTemplate, 1);
    g_hash_table_insert(known, source->text, parsed);
    parsed->text =
        preprocess_after(library->text, library->sources, source, library->reporter.diagnostics);
    if (!parse(library, parsed->text, start))
      return NULL;
    const ClassicTree *tree = library->elaborator.tree;
    *parsed = (ParsedTemplate){parsed->text, tree->formula, tree->clauses, tree->call};
  }
  library->reporter.text = parsed->text;
  library->elaborator.template = template;
  library->elaborator.steps = 0;
  return parsed;
}

const Formula *library_formula(Library *library, const Template *formula) {
  const ParsedTemplate *parsed = begin(library, formula, library->formulas, START_FORMULA_TEMPLATE);
  return parsed ? elaborate_open(&library->elaborator, parsed->formula, NULL)
                : formula_constant(library->elaborator.scope.vocabulary, KLEENE_FALSE);
}

void library_add_clauses(Library *library, Action *action, const Template *clauses) {
  const ParsedTemplate *parsed = begin(library, clauses, library->clauses, START_CLAUSES_TEMPLATE);
  if (parsed)
    elaborate_further_clauses(&library->elaborator, action, parsed->clauses);
}

const Action *library_call(Library *library, const Template *call) {
  const ParsedTemplate *parsed = begin(library, call, library->calls, START_CALL_TEMPLATE);
  return parsed ? elaborate_call(&library->elaborator, parsed->call) : NULL;
}

bool library_finish(Library *library, const char *input, const LoadOptions *options) {
  Reporter *reporter = &library->reporter;
  Analysis *analysis = library->elaborator.analysis;
  reporter->text = library->text;
  if (ints_count(analysis->vocabulary) > LIMIT_INTS)
    reporter_error(reporter, 0, "this passes the limit of %d ints", LIMIT_INTS);
  if (reporter->errors > 0)
    return false;
  g_autoptr(Preprocessed) structures =
      preprocess(library->sources, sources_add(library->sources, "proof.tvs", input), NULL,
                 reporter->diagnostics);
  analysis->settings = options->settings;
  return structures && classic_complete(analysis, structures, options, reporter->diagnostics);
}
