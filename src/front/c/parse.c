// Has clang parse a file, and passes on its errors.
#include "front/c/unit.h"

#include "base/each.h"
#include "base/files.h"
#include "base/files_read.h"

#include <string.h>

// clang rejects some old habits at which GCC 12 only warns.
static const char *const LENIENCE[] = {"-xc",
                                       "-w",
                                       "-ferror-limit=10",
                                       "-Wno-error=implicit-int",
                                       "-Wno-error=implicit-function-declaration",
                                       "-Wno-error=int-conversion",
                                       "-Wno-error=return-mismatch",
                                       "-Wno-error=incompatible-function-pointer-types"};

static const Source *source_of(CUnit *unit, CXFile file) {
  const Source *source = g_hash_table_lookup(unit->files, file);
  if (source || !file)
    return source;
  g_autofree char *name = string_take(clang_getFileName(file));
  source = g_str_equal(name, unit->source->name)
               ? unit->source
               : sources_read(unit->sources, name, (Location){0}, NULL);
  g_hash_table_insert(unit->files, file, (gpointer)source);
  return source;
}

// clang counts columns in bytes, and a Location in characters.
Location unit_locate(CUnit *unit, CXSourceLocation location) {
  CXFile file = NULL;
  unsigned line = 0, column = 0, offset = 0;
  clang_getExpansionLocation(location, &file, &line, &column, &offset);
  const Source *source = source_of(unit, file);
  if (!source)
    return (Location){unit->source, 1, 1};
  if (source == unit->source)
    column = 1 + g_utf8_strlen(source->text + offset - (column - 1), column - 1);
  return (Location){source, line, column};
}

Location unit_locate_cursor(CUnit *unit, CXCursor cursor) {
  return unit_locate(unit, clang_getCursorLocation(cursor));
}

const char *unit_name(const CUnit *unit, CXCursor cursor) {
  g_autofree char *name = string_take(clang_getCursorSpelling(cursor));
  return program_name(unit->program, "%s", name);
}

const char *unit_spell_type(const CUnit *unit, CXType type) {
  g_autofree char *name = string_take(clang_getTypeSpelling(type));
  return program_name(unit->program, "%s", name);
}

// A submission may lack the header that it shares with the reference.
static GPtrArray *list_arguments(const COptions *options, const CUnit *reference) {
  GPtrArray *arguments = g_ptr_array_new_with_free_func(g_free);
  for (size_t i = 0; i < G_N_ELEMENTS(LENIENCE); i++)
    g_ptr_array_add(arguments, g_strdup(LENIENCE[i]));
  g_ptr_array_add(arguments, g_strconcat("-std=", options->standard ?: "gnu17", NULL));
  for (const char *const *define = options->defines; define && *define; define++)
    g_ptr_array_add(arguments, g_strconcat("-D", *define, NULL));
  for (const char *const *folder = options->search_path; folder && *folder; folder++)
    g_ptr_array_add(arguments, g_strconcat("-I", *folder, NULL));
  if (reference) {
    g_ptr_array_add(arguments, g_strdup("-idirafter"));
    g_ptr_array_add(arguments, g_path_get_dirname(reference->source->name));
  }
  return arguments;
}

// ---- Headers

typedef struct HeaderCheck {
  CUnit *unit;
  const CUnit *reference;
  bool is_confined;
} HeaderCheck;

static bool lies_beside(const char *real_path, const Source *source) {
  g_autofree char *folder = g_path_get_dirname(source->name);
  g_autofree char *real_folder = files_real_path(folder);
  g_autofree char *prefix = g_build_filename(real_folder ?: folder, "/", NULL);
  return g_str_has_prefix(real_path, prefix);
}

// With `..` a name can leave the system's folders, and clang would still call it a system header.
static bool may_include(const HeaderCheck *check, CXFile file, const char *real_path) {
  g_autofree char *reference = files_real_path(check->reference->source->name);
  if (g_strcmp0(real_path, reference) == 0)
    return false;
  const CXSourceLocation start = clang_getLocationForOffset(check->unit->tree, file, 0);
  return (clang_Location_isInSystemHeader(start) &&
          !lies_beside(real_path, check->reference->source) && strstr(real_path, "/include/")) ||
         lies_beside(real_path, check->unit->source) ||
         g_ptr_array_find_with_equal_func(check->reference->included, real_path, g_str_equal, NULL);
}

// `#`, in any of its spellings.
static bool is_hash(const char *token) {
  return strchr(token, '#') || (token[0] == '%' && strchr(token, ':')) ||
         g_str_has_prefix(token, "??");
}

// libclang does not list the files that `#embed` reads, so no replacement may use it.
static void check_embedding(HeaderCheck *check, CXFile file) {
  CXTranslationUnit tree = check->unit->tree;
  size_t length = 0;
  clang_getFileContents(tree, file, &length);
  CXToken *tokens = NULL;
  unsigned count = 0;
  clang_tokenize(tree,
                 clang_getRange(clang_getLocationForOffset(tree, file, 0),
                                clang_getLocationForOffset(tree, file, (unsigned)length)),
                 &tokens, &count);
  bool follows_hash = false;
  for (unsigned i = 0; check->is_confined && i < count; i++) {
    if (clang_getTokenKind(tokens[i]) == CXToken_Comment)
      continue;
    g_autofree char *token = string_take(clang_getTokenSpelling(tree, tokens[i]));
    if (follows_hash && g_str_equal(token, "embed")) {
      check->is_confined = false;
      diagnostics_error(check->unit->diagnostics,
                        unit_locate(check->unit, clang_getTokenLocation(tree, tokens[i])),
                        "a replacement may not use #embed");
    }
    follows_hash = clang_getTokenKind(tokens[i]) == CXToken_Punctuation && is_hash(token);
  }
  clang_disposeTokens(tree, tokens, count);
}

static void check_header(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
  HeaderCheck *check = data;
  g_autofree char *name = string_take(clang_getFileName(file));
  char *real_path = depth > 0 ? files_real_path(name) : NULL;
  if (check->reference && (!real_path || lies_beside(real_path, check->unit->source)))
    check_embedding(check, file);
  if (!real_path)
    return;
  files_note_read(real_path);
  g_ptr_array_add(check->unit->included, real_path);
  if (!check->is_confined || !check->reference || may_include(check, file, real_path))
    return;
  check->is_confined = false;
  diagnostics_error(check->unit->diagnostics, unit_locate(check->unit, stack[0]),
                    "a replacement may not include '%s', but only its own folder, the reference's "
                    "headers and the system's",
                    name);
}

// ---- Errors

static void report_diagnostic(CUnit *unit, CXDiagnostic diagnostic) {
  g_autofree char *spelling = string_take(clang_getDiagnosticSpelling(diagnostic));
  g_autofree char *text = g_utf8_make_valid(spelling, -1);
  const Location location = unit_locate(unit, clang_getDiagnosticLocation(diagnostic));
  if (clang_getDiagnosticSeverity(diagnostic) == CXDiagnostic_Note)
    diagnostics_note(unit->diagnostics, location, "%s", text);
  else
    diagnostics_error(unit->diagnostics, location, "%s", text);
}

static bool report_errors(CUnit *unit) {
  bool is_valid = true;
  for (unsigned i = 0; i < clang_getNumDiagnostics(unit->tree); i++) {
    CXDiagnostic diagnostic = clang_getDiagnostic(unit->tree, i);
    if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
      is_valid = false;
      report_diagnostic(unit, diagnostic);
      CXDiagnosticSet notes = clang_getChildDiagnostics(diagnostic);
      for (unsigned j = 0; j < clang_getNumDiagnosticsInSet(notes); j++)
        report_diagnostic(unit, clang_getDiagnosticInSet(notes, j));
    }
    clang_disposeDiagnostic(diagnostic);
  }
  return is_valid;
}

// The headers are checked first, since an error message would quote a forbidden one.
bool unit_parse(CUnit *unit, const COptions *options, const CUnit *reference) {
  g_autoptr(GPtrArray) arguments = list_arguments(options, reference);
  const Source *source = unit->source;
  struct CXUnsavedFile text = {source->name, source->text, source->length};
  unit->index = clang_createIndex(false, false);
  const enum CXErrorCode code =
      clang_parseTranslationUnit2(unit->index, source->name, (const char *const *)arguments->pdata,
                                  (int)arguments->len, &text, 1, 0, &unit->tree);
  if (code != CXError_Success) {
    diagnostics_error(unit->diagnostics, (Location){0}, "clang cannot parse '%s'%s", source->name,
                      code == CXError_Crashed ? ": it crashed" : " with these options");
    return false;
  }
  HeaderCheck check = {unit, reference, true};
  clang_getInclusions(unit->tree, check_header, &check);
  return check.is_confined && report_errors(unit);
}
