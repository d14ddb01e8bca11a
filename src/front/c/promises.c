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

void promises_note_dependence(CUnit *unit, CXCursor where, const char *name) {
  rule_out_proof(unit, unit_locate_cursor(unit, where), name, DEPENDS);
}

// ---- Tokens

// The starts of the names of macros that differ between compilers, or with their options.
static const char *const COMPILER_NAMES[] = {"__clang",
                                             "__CLANG_",
                                             "__llvm",
                                             "__GNUC",
                                             "__GCC_",
                                             "__GXX_",
                                             "__VERSION__",
                                             "__glibc_clang",
                                             "__glibc_has_",
                                             "__has_attribute",
                                             "__has_builtin",
                                             "__has_c_attribute",
                                             "__has_constexpr",
                                             "__has_declspec",
                                             "__has_embed",
                                             "__has_extension",
                                             "__has_feature",
                                             "__has_warning",
                                             "__is_identifier",
                                             "__is_target_",
                                             "__building_module",
                                             "__BITINT_MAXWIDTH__",
                                             "__LITTLE_ENDIAN__",
                                             "__FLOAT_WORD_ORDER__",
                                             "__POINTER_WIDTH__",
                                             "__OPTIMIZE",
                                             "__NO_INLINE__",
                                             "__SANITIZE_",
                                             "__NO_CTYPE",
                                             NULL};

static const char *const UNSEEN_ORDERS[] = {"scalar_storage_order", "redefine_extname", "ms_abi",
                                            NULL};

// Both compilers define __GNUC__, so it tells them apart only by its value.
static bool names_compiler(const char *token, bool is_tested_for_definition) {
  if (is_tested_for_definition && g_str_equal(token, "__GNUC__"))
    return false;
  for (const char *const *name = COMPILER_NAMES; *name; name++)
    if (g_str_has_prefix(token, *name))
      return true;
  return false;
}

// These leave no trace in clang's tree. They may stand in the string of a `_Pragma`.
static bool is_unseen_order(const char *token, const char *previous) {
  for (const char *const *order = UNSEEN_ORDERS; *order; order++)
    if (strstr(token, *order))
      return true;
  return (g_str_equal(previous, "pragma") && g_str_equal(token, "weak")) ||
         (g_str_has_prefix(token, "\"weak ") && strchr(token, '='));
}

void promises_find_in_tokens(CUnit *unit, CXTranslationUnit tree, const CXToken *tokens,
                             unsigned count) {
  static const char *const TESTS[] = {"defined", "ifdef", "ifndef", "elifdef", "elifndef", NULL};
  g_autofree char *previous = g_strdup("");
  bool follows_test = false;
  for (unsigned i = 0; !unit->obstacle && i < count; i++) {
    if (clang_getTokenKind(tokens[i]) == CXToken_Comment)
      continue;
    char *token = string_take(clang_getTokenSpelling(tree, tokens[i]));
    if (names_compiler(token, follows_test) || is_unseen_order(token, previous))
      rule_out_proof(unit, unit_locate(unit, clang_getTokenLocation(tree, tokens[i])), token,
                     DEPENDS);
    const bool pastes = g_str_equal(token, "##") || g_str_equal(token, "%:%:") ||
                        g_str_has_prefix(token, "__CONCAT");
    if (pastes && !unit->pasting.source)
      unit->pasting = unit_locate(unit, clang_getTokenLocation(tree, tokens[i]));
    if (!g_str_equal(token, "__GNUC__") && !g_hash_table_contains(unit->words, token))
      g_hash_table_add(unit->words, g_strdup(token));
    follows_test = g_strv_contains(TESTS, token) || (follows_test && g_str_equal(token, "("));
    g_free(previous);
    previous = token;
  }
}

void promises_find_in_definition(CUnit *unit, const char *definition) {
  const Location start = {unit->source, 1, 1};
  g_auto(GStrv) words = g_regex_split_simple("\\W+", definition, G_REGEX_RAW, 0);
  if (strchr(definition, '#') && !unit->pasting.source)
    unit->pasting = start;
  for (char **word = words; *word; word++) {
    if (names_compiler(*word, false) || is_unseen_order(*word, ""))
      rule_out_proof(unit, start, *word, "-D brings in, and which depends on the compiler");
    g_hash_table_add(unit->words, g_strdup(*word));
  }
}

// Whether some words, one behind the other, make a name that starts like this.
static bool can_be_pasted(GHashTable *words, const char *name) {
  const size_t length = strlen(name);
  g_autofree bool *is_reached = g_new0(bool, length + 1);
  is_reached[0] = true;
  for (size_t at = 0; at < length; at++) {
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, words);
    for (gpointer word; is_reached[at] && g_hash_table_iter_next(&iterator, &word, NULL);) {
      const size_t taken = MIN(strlen(word), length - at);
      is_reached[at + taken] |= strncmp(word, name + at, taken) == 0;
    }
  }
  return is_reached[length];
}

// libclang does not show what `##` has made.
void promises_find_pasted(CUnit *unit) {
  const char *const *lists[] = {COMPILER_NAMES, UNSEEN_ORDERS};
  for (size_t i = 0; unit->pasting.source && i < G_N_ELEMENTS(lists); i++)
    for (const char *const *name = lists[i]; *name; name++)
      if (can_be_pasted(unit->words, *name))
        rule_out_proof(unit, unit->pasting, *name,
                       "`##` may make, and which depends on the compiler");
}

// ---- Declarations

// clang shows `int a[restrict]` only in the type of the function, and there only as text.
static bool has_restricted_parameter(CUnit *unit, CXCursor function) {
  return strstr(unit_spell_type(unit, clang_getCursorType(function)), "restrict") != NULL;
}

void promises_find_in_code(CUnit *unit, CXCursor cursor) {
  const CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
  const bool is_restricted =
      cursor.kind == CXCursor_ParmDecl && ctype_is_array(type)
          ? has_restricted_parameter(unit, clang_getCursorSemanticParent(cursor))
          : type.kind == CXType_Pointer && clang_isRestrictQualifiedType(type);
  if (is_restricted && !unit_is_system(unit, cursor))
    rule_out_proof(unit, unit_locate_cursor(unit, cursor), "restrict", PROMISES);
  if (cursor.kind == CXCursor_FunctionDecl ||
      (cursor.kind == CXCursor_DeclRefExpr && ctype_is_function(type)))
    g_hash_table_add(unit->used_functions, (char *)unit_name(unit, cursor));
}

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

// A promise about a function matters only if that runs.
static bool concerns_used_code(CUnit *unit, CXCursor declaration) {
  const CXCursor function = declaration.kind == CXCursor_ParmDecl
                                ? clang_getCursorSemanticParent(declaration)
                                : declaration;
  return function.kind != CXCursor_FunctionDecl ||
         g_hash_table_contains(unit->used_functions, unit_name(unit, function));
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
  if (attribute && concerns_used_code(unit, declaration))
    rule_out_proof(unit, unit_locate_cursor(unit, declaration), attribute, PROMISES);
}
