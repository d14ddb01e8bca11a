// What makes the compiled program differ from the one that clang reads, or lets it do so: a test of
// which compiler runs, an order that only GCC obeys, or a promise to the optimizer that may be
// false. The search can go on without knowing, but a proof cannot.
#include "front/c/unit.h"

#include <string.h>

static void rule_out_proof(CUnit *unit, Location location, const char *name, const char *reason) {
  if (unit->obstacle)
    return;
  unit->obstacle = program_name(unit->program, "`%s`, which %s", name, reason);
  unit->obstacle_location = location;
}

static const char DEPENDS[] = "depends on the compiler";
static const char PROMISES[] = "is a promise to the compiler that is not checked";

// ---- Tokens

// Both compilers define __GNUC__, so it tells them apart only by its value.
static bool names_compiler(const char *token, bool is_tested_for_definition) {
  static const char *const PREFIXES[] = {
      "__clang",
      "__llvm",
      "__GNUC",
      "__GCC_",
      "__GXX_",
      "__VERSION__",
      "__glibc_clang",
      "__glibc_has_",
      "__has_",
      "__is_identifier",
      "__is_target_",
      "__building_module",
      "__BITINT_MAXWIDTH__",
  };
  if ((is_tested_for_definition && g_str_equal(token, "__GNUC__")) ||
      g_str_equal(token, "__has_include"))
    return false;
  for (size_t i = 0; i < G_N_ELEMENTS(PREFIXES); i++)
    if (g_str_has_prefix(token, PREFIXES[i]))
      return true;
  return false;
}

// These leave no trace in clang's tree. They may stand in the string of a `_Pragma`.
static bool is_unseen_order(const char *token, const char *previous) {
  return strstr(token, "scalar_storage_order") || strstr(token, "redefine_extname") ||
         strstr(token, "ms_abi") ||
         (g_str_equal(previous, "pragma") && g_str_equal(token, "weak")) ||
         (g_str_has_prefix(token, "\"weak ") && strchr(token, '='));
}

void promises_find_in_tokens(CUnit *unit, CXTranslationUnit tree, const CXToken *tokens,
                             unsigned count) {
  static const char *const TESTS[] = {"defined", "ifdef", "ifndef", "elifdef", "elifndef", NULL};
  static const char *const RESTRICT[] = {"restrict", "__restrict", "__restrict__", NULL};
  g_autofree char *previous = g_strdup("");
  bool follows_test = false;
  for (unsigned i = 0; !unit->obstacle && i < count; i++) {
    if (clang_getTokenKind(tokens[i]) == CXToken_Comment)
      continue;
    char *token = string_take(clang_getTokenSpelling(tree, tokens[i]));
    const bool depends = names_compiler(token, follows_test) || is_unseen_order(token, previous);
    if (depends || g_strv_contains(RESTRICT, token))
      rule_out_proof(unit, unit_locate(unit, clang_getTokenLocation(tree, tokens[i])), token,
                     depends ? DEPENDS : PROMISES);
    follows_test = g_strv_contains(TESTS, token) || (follows_test && g_str_equal(token, "("));
    g_free(previous);
    previous = token;
  }
}

// ---- Declarations

// Before the first mention of a function that it knows, clang declares it with a prototype that has
// no text but the name. A compiler may use its own `abs` or `malloc` in place of the file's.
static bool redefines_library(CUnit *unit, CXCursor cursor) {
  if (cursor.kind != CXCursor_FunctionDecl || !clang_isCursorDefinition(cursor) ||
      clang_getCursorLinkage(cursor) != CXLinkage_External)
    return false;
  const CXCursor first = clang_getCanonicalCursor(cursor);
  const bool is_built_in = clang_Cursor_getStorageClass(first) == CX_SC_Extern &&
                           cursor_type(first).kind == CXType_FunctionProto &&
                           clang_equalLocations(clang_getCursorLocation(first),
                                                clang_getRangeStart(clang_getCursorExtent(first)));
  return (is_built_in || unit_is_system(unit, first)) &&
         clang_equalTypes(cursor_type(first), cursor_type(cursor));
}

void promises_find_in_declaration(CUnit *unit, CXCursor declaration) {
  static const char *const ATTRIBUTES[] = {
      "const",           "pure",       "malloc",         "nonnull",
      "returns_nonnull", "gnu_inline", "assume_aligned", NULL};
  if (unit_is_system(unit, declaration))
    return;
  if (redefines_library(unit, declaration))
    rule_out_proof(unit, unit_locate_cursor(unit, declaration), unit_name(unit, declaration),
                   "the C library defines too");
  const char *attribute = cursor_find_attribute(declaration, ATTRIBUTES);
  if (attribute)
    rule_out_proof(unit, unit_locate_cursor(unit, declaration), attribute, PROMISES);
}
