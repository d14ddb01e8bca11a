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

static const Source *find_compiled(const CUnit *unit, const char *name) {
  FOR_EACH (const CFile, file, unit->parsed)
    if (g_str_equal(name, file->source->name))
      return file->source;
  return NULL;
}

bool unit_is_header(const CUnit *unit, const Source *source) {
  return !find_compiled(unit, source->name);
}

static const Source *source_of(CUnit *unit, CXFile file) {
  const Source *source = g_hash_table_lookup(unit->files, file);
  if (source || !file)
    return source;
  g_autofree char *name = string_take(clang_getFileName(file));
  source = find_compiled(unit, name) ?: sources_read(unit->sources, name, (Location){0}, NULL);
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
  if (!unit_is_header(unit, source))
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
  // promises.c cannot see a name that `##` makes.
  g_ptr_array_add(arguments, g_strdup("-U__clang__"));
  g_ptr_array_add(arguments, g_strdup("-U__llvm__"));
  // The GNU C library then declares <ctype.h> as functions, and not as macros over its tables.
  g_ptr_array_add(arguments, g_strdup("-D__NO_CTYPE"));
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

// ---- The system's headers

static void add_folder(CXFile file, G_GNUC_UNUSED CXSourceLocation *stack, unsigned depth,
                       CXClientData folders) {
  g_autofree char *name = string_take(clang_getFileName(file));
  g_autofree char *folder = g_path_get_dirname(name);
  g_autofree char *real_folder = depth == 1 ? files_real_path(folder) : NULL;
  if (real_folder)
    g_ptr_array_add(folders, g_build_filename(real_folder, "/", NULL));
}

// libclang does not tell its search path, so it is asked for a header of its own and one of libc.
static GPtrArray *find_system_folders(CXIndex index) {
  static const char PROBE[] = "#include <stdbool.h>\n#include <errno.h>\n";
  struct CXUnsavedFile text = {"probe.c", PROBE, strlen(PROBE)};
  GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(folders, g_strdup("/usr/local/include/"));
  CXTranslationUnit tree = clang_parseTranslationUnit(index, text.Filename, NULL, 0, &text, 1, 0);
  if (tree)
    clang_getInclusions(tree, add_folder, folders);
  clang_disposeTranslationUnit(tree);
  return folders;
}

// Only the real path counts. clang also believes a pragma, a line marker and `<../../name>`.
static bool is_system_file(CUnit *unit, CXFile file) {
  gpointer known = NULL;
  if (!file || g_hash_table_lookup_extended(unit->system_files, file, NULL, &known))
    return known != NULL;
  g_autofree char *name = string_take(clang_getFileName(file));
  g_autofree char *real_path = find_compiled(unit, name) ? NULL : files_real_path(name);
  bool is_system = false;
  FOR_EACH (const char, folder, unit->system_folders)
    is_system |= real_path && g_str_has_prefix(real_path, folder);
  g_hash_table_insert(unit->system_files, file, GINT_TO_POINTER(is_system));
  return is_system;
}

bool unit_is_system(CUnit *unit, CXCursor cursor) {
  CXFile file = NULL;
  clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, NULL);
  return is_system_file(unit, file);
}

bool unit_is_spelled_by_system(CUnit *unit, CXCursor cursor) {
  CXFile file = NULL;
  clang_getSpellingLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, NULL);
  return is_system_file(unit, file);
}

// ---- The user's headers

typedef struct HeaderCheck {
  CUnit *unit;
  const CFile *file;
  const COptions *options;
  const CUnit *reference;
  bool must_stay; // the file is a replacement, or --confine is given
  bool is_confined;
} HeaderCheck;

static const char *describe_confined(const HeaderCheck *check) {
  return check->reference ? "a replacement" : "with --confine, a file";
}

static bool lies_in(const char *real_path, const char *folder) {
  g_autofree char *real_folder = files_real_path(folder);
  g_autofree char *prefix = g_build_filename(real_folder ?: folder, "/", NULL);
  return g_str_has_prefix(real_path, prefix);
}

static bool lies_beside(const char *real_path, const Source *source) {
  g_autofree char *folder = g_path_get_dirname(source->name);
  return lies_in(real_path, folder);
}

bool unit_compiles(const CUnit *unit, const char *real_path) {
  FOR_EACH (const CFile, file, unit->parsed) {
    g_autofree char *compiled = files_real_path(file->source->name);
    if (g_strcmp0(real_path, compiled) == 0)
      return true;
  }
  return false;
}

static bool may_include(const HeaderCheck *check, CXFile file, const char *real_path) {
  const CUnit *reference = check->reference;
  if (reference && unit_compiles(reference, real_path))
    return false;
  for (const char *const *folder = check->options->search_path; !reference && folder && *folder;
       folder++)
    if (lies_in(real_path, *folder))
      return true;
  return (is_system_file(check->unit, file) &&
          !(reference && lies_beside(real_path, reference->source))) ||
         lies_beside(real_path, check->file->source) ||
         g_ptr_array_find_with_equal_func((reference ?: check->unit)->included, real_path,
                                          g_str_equal, NULL);
}

// `#`, in any of its spellings.
static bool is_hash(const char *token) {
  return strchr(token, '#') || (token[0] == '%' && strchr(token, ':')) ||
         g_str_has_prefix(token, "??");
}

// libclang does not list the files that `#embed` reads, so no replacement may use it.
static void check_embedding(HeaderCheck *check, const CXToken *tokens, unsigned count) {
  CXTranslationUnit tree = check->file->tree;
  bool follows_hash = false;
  for (unsigned i = 0; check->is_confined && i < count; i++) {
    if (clang_getTokenKind(tokens[i]) == CXToken_Comment)
      continue;
    g_autofree char *token = string_take(clang_getTokenSpelling(tree, tokens[i]));
    if (follows_hash && g_str_equal(token, "embed")) {
      check->is_confined = false;
      diagnostics_error(check->unit->diagnostics,
                        unit_locate(check->unit, clang_getTokenLocation(tree, tokens[i])),
                        "%s may not use #embed", describe_confined(check));
    }
    follows_hash = clang_getTokenKind(tokens[i]) == CXToken_Punctuation && is_hash(token);
  }
}

static void check_tokens(HeaderCheck *check, CXFile file, bool is_submitted) {
  CXTranslationUnit tree = check->file->tree;
  size_t length = 0;
  clang_getFileContents(tree, file, &length);
  CXToken *tokens = NULL;
  unsigned count = 0;
  clang_tokenize(tree,
                 clang_getRange(clang_getLocationForOffset(tree, file, 0),
                                clang_getLocationForOffset(tree, file, (unsigned)length)),
                 &tokens, &count);
  if (is_submitted)
    check_embedding(check, tokens, count);
  promises_find_in_tokens(check->unit, tree, tokens, count);
  clang_disposeTokens(tree, tokens, count);
}

static void check_header(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data) {
  HeaderCheck *check = data;
  g_autofree char *name = string_take(clang_getFileName(file));
  g_autofree char *real_path = depth > 0 ? files_real_path(name) : NULL;
  if (!is_system_file(check->unit, file))
    check_tokens(check, file,
                 check->must_stay && (!real_path || lies_beside(real_path, check->file->source)));
  if (!real_path)
    return;
  files_note_read(real_path);
  const bool is_allowed = !check->must_stay || may_include(check, file, real_path);
  if (!check->must_stay)
    g_ptr_array_add(check->unit->included, g_strdup(real_path));
  if (!check->is_confined || is_allowed)
    return;
  check->is_confined = false;
  diagnostics_error(check->unit->diagnostics, unit_locate(check->unit, stack[0]),
                    "%s may not include '%s', but only its own folder, %s and the system's",
                    describe_confined(check), name,
                    check->reference ? "the reference's headers" : "the headers of -I");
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

static bool report_errors(CUnit *unit, CXTranslationUnit tree) {
  bool is_valid = true;
  for (unsigned i = 0; i < clang_getNumDiagnostics(tree); i++) {
    CXDiagnostic diagnostic = clang_getDiagnostic(tree, i);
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

// GCC lets a file declare a builtin with other types, and clang does not. Under another name it is
// an ordinary function of the library. Returns whether any has been renamed.
static bool rename_redeclared_builtins(CXTranslationUnit tree, GPtrArray *arguments) {
  const guint before = arguments->len;
  g_autoptr(GArray) declarations = cursor_children(clang_getTranslationUnitCursor(tree));
  FOR_EACH_VALUE (const CXCursor, declaration, declarations) {
    g_autofree char *name = clang_isInvalidDeclaration(*declaration)
                                ? string_take(clang_getCursorSpelling(*declaration))
                                : NULL;
    if (name && g_str_has_prefix(name, C_BUILTIN))
      g_ptr_array_add(arguments, g_strconcat("-D", name, "=", C_BUILTIN, name, NULL));
  }
  return arguments->len > before;
}

static enum CXErrorCode run_clang(CUnit *unit, CFile *file, const GPtrArray *arguments) {
  const Source *source = file->source;
  struct CXUnsavedFile text = {source->name, source->text, source->length};
  g_clear_pointer(&file->tree, clang_disposeTranslationUnit);
  return clang_parseTranslationUnit2(unit->index, source->name,
                                     (const char *const *)arguments->pdata, (int)arguments->len,
                                     &text, 1, 0, &file->tree);
}

// The headers are checked first, since an error message would quote a forbidden one.
bool unit_parse(CUnit *unit, CFile *file, const COptions *options, const CUnit *reference) {
  g_autoptr(GPtrArray) arguments = list_arguments(options, file->is_shared ? NULL : reference);
  const Source *source = file->source;
  if (!unit->index) {
    unit->index = clang_createIndex(false, false);
    unit->system_folders =
        reference ? g_ptr_array_ref(reference->system_folders) : find_system_folders(unit->index);
  }
  enum CXErrorCode code = run_clang(unit, file, arguments);
  if (code == CXError_Success && rename_redeclared_builtins(file->tree, arguments))
    code = run_clang(unit, file, arguments);
  if (code != CXError_Success) {
    diagnostics_error(unit->diagnostics, (Location){0}, "clang cannot parse '%s'%s", source->name,
                      code == CXError_Crashed ? ": it crashed" : " with these options");
    return false;
  }
  file->declarations = cursor_children(clang_getTranslationUnitCursor(file->tree));
  const bool must_stay = !file->is_shared && (reference || options->confine);
  HeaderCheck check = {unit, file, options, reference, must_stay, true};
  clang_getInclusions(file->tree, check_header, &check);
  return check.is_confined && report_errors(unit, file->tree);
}
