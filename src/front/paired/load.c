// From the text of paired files to a checked, lowered Program.
#include "front/paired/load.h"

#include "base/each.h"
#include "front/paired/front.h"
#include "front/paired/lower.h"
#include "front/paired/reader.h"
#include "front/paired/typing.h"

enum { MAX_CLAIMS = 1000, MAX_CLAIM_LINES = 1000 };

static Claim *read_claim(Front *front, const ClaimSyntax *syntax) {
  if (syntax->lines->len > MAX_CLAIM_LINES) {
    front_error(front, syntax->location, "too many lines in one claim: the limit is %d",
                MAX_CLAIM_LINES);
    return NULL;
  }
  if (syntax->kind == CLAIM_REFACTORING)
    return claim_read_refactoring(front, syntax);
  return syntax->kind == CLAIM_SUBTYPE ? claim_read_subtype(front, syntax)
                                       : claim_read_preserve(front, syntax);
}

static void read_claims(Front *front, const GPtrArray *claims) {
  for (size_t i = 0; i < claims->len; i++) {
    const ClaimSyntax *syntax = claims->pdata[i];
    if (i == MAX_CLAIMS) {
      front_error(front, syntax->location, "too many claims: the limit is %d", MAX_CLAIMS);
      return;
    }
    Claim *claim = read_claim(front, syntax);
    if (claim)
      g_ptr_array_add(front->program->claims, claim);
  }
}

// A stage is left out if an earlier error would make it report nonsense.
static Program *program_from_tree(Tree *tree, Diagnostics *diagnostics) {
  size_t errors = diagnostics_error_count(diagnostics);
  g_auto(Front) front = front_make(tree, diagnostics);
  if (!check_classes(&front, tree->classes))
    return NULL;
  lint_classes(diagnostics, tree->classes);
  FOR_EACH_VALUE (const ClassDefinition, definition, front.definitions)
    if (diagnostics_error_count(diagnostics) == errors)
      lower_bodies(&front, definition);
  read_claims(&front, tree->claims);
  return diagnostics_error_count(diagnostics) == errors ? g_steal_pointer(&front.program) : NULL;
}

Program *program_load(const Preprocessed *const *files, size_t file_count,
                      Diagnostics *diagnostics) {
  g_autoptr(Tree) tree = tree_new();
  bool valid = true;
  for (size_t i = 0; i < file_count; i++)
    valid &= paired_read(tree, files[i], diagnostics);
  return valid ? program_from_tree(tree, diagnostics) : NULL;
}

// Drops each class from `first` on that has the name of one before `first`.
static void drop_redefinitions(GPtrArray *classes, size_t first, Diagnostics *diagnostics) {
  g_autoptr(GHashTable) given = g_hash_table_new(g_str_hash, g_str_equal);
  size_t kept = 0;
  for (size_t i = 0; i < classes->len; i++) {
    Name name = ((const ClassSyntax *)classes->pdata[i])->name;
    if (i < first)
      g_hash_table_add(given, (char *)name.text);
    if (i >= first && g_hash_table_contains(given, name.text))
      diagnostics_warning(diagnostics, name.location,
                          "the reference's class %s is used instead of this one", name.text);
    else
      classes->pdata[kept++] = classes->pdata[i];
  }
  g_ptr_array_set_size(classes, kept);
}

Program *program_load_submission(const Preprocessed *reference, const Preprocessed *submission,
                                 Diagnostics *diagnostics) {
  g_autoptr(Tree) tree = tree_new();
  if (!paired_read(tree, reference, diagnostics))
    return NULL;
  size_t classes = tree->classes->len, claims = tree->claims->len;
  if (!paired_read(tree, submission, diagnostics))
    return NULL;
  drop_redefinitions(tree->classes, classes, diagnostics);
  g_ptr_array_set_size(tree->claims, claims);
  return program_from_tree(tree, diagnostics);
}

Program *program_load_text(Sources *sources, const char *name, const char *text,
                           Diagnostics *diagnostics) {
  g_autoptr(Preprocessed) file =
      preprocess(sources, sources_add(sources, name, text), &(PreprocessOptions){0}, diagnostics);
  const Preprocessed *files[] = {file};
  return file ? program_load(files, 1, diagnostics) : NULL;
}
