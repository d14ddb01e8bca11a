// Some functions of the C library are best modelled in C. They are linked as a real library is:
// only where no file defines the name.
#include "front/c/unit.h"

#include "base/each.h"

#include <string.h>

static const char MODELS[] = {
#include "front/c/library_models.inc"
    0};

// To parse the models takes a moment, which few files need.
static bool may_need_models(const CUnit *unit) {
  static const char *const NAMES[] = {"iscntrl", "fabs",  "memchr", "strtok_r", "strtok",
                                      "strtol",  "atol",  "qsort",  "bsearch",  "fgets",
                                      "gets",    "scanf", "fscanf"};
  for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
    if (g_hash_table_contains(unit->words, NAMES[i]))
      return true;
  return false;
}

void library_load(CUnit *unit) {
  static const char *const ARGUMENTS[] = {"-xc", "-fno-builtin", "-nostdinc"};
  struct CXUnsavedFile text = {"(C library)", MODELS, strlen(MODELS)};
  CXTranslationUnit tree = may_need_models(unit)
                               ? clang_parseTranslationUnit(unit->index, text.Filename, ARGUMENTS,
                                                            G_N_ELEMENTS(ARGUMENTS), &text, 1, 0)
                               : NULL;
  if (!tree)
    return;
  unit->library = g_new(CFile, 1);
  *unit->library = (CFile){.source = sources_add(unit->sources, text.Filename, MODELS),
                           .is_shared = true,
                           .tree = tree,
                           .declarations = cursor_children(clang_getTranslationUnitCursor(tree))};
  g_hash_table_insert(unit->files, clang_getFile(tree, text.Filename),
                      (gpointer)unit->library->source);
}

CXCursor library_model(const CUnit *unit, const char *name) {
  if (unit->library)
    FOR_EACH_VALUE (const CXCursor, cursor, unit->library->declarations)
      if (clang_isCursorDefinition(*cursor) &&
          clang_getCursorLinkage(*cursor) == CXLinkage_External &&
          g_str_equal(unit_name(unit, *cursor), name))
        return *cursor;
  return clang_getNullCursor();
}
