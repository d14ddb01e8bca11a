// The functions and the global variables of a side. Only those that the interface reaches are
// translated, so a `main` or a debugging aid may use anything.
#include "front/c/body.h"

#include "base/each.h"
#include "base/files.h"
#include "ir/indirect_calls.h"

typedef struct FunctionInstance {
  CXCursor definition;
  CVariant variant;
  Function *function;
} FunctionInstance;

static void file_free(CFile *file) {
  g_clear_pointer(&file->declarations, g_array_unref);
  g_clear_pointer(&file->tree, clang_disposeTranslationUnit);
  g_free(file);
}

static void add_file(CUnit *unit, const Source *source, bool is_shared) {
  CFile *file = g_new(CFile, 1);
  *file = (CFile){.source = source, .is_shared = is_shared};
  g_ptr_array_add(unit->parsed, file);
}

static bool add_shared_files(CUnit *unit, const char *const *paths) {
  for (; paths && *paths; paths++) {
    g_autoptr(GError) error = NULL;
    const Source *source = sources_read(unit->sources, *paths, (Location){0}, &error);
    if (!source) {
      diagnostics_error(unit->diagnostics, (Location){0}, "%s", error->message);
      return false;
    }
    g_autofree char *real_path = files_real_path(*paths);
    if (!real_path || !unit_compiles(unit, real_path))
      add_file(unit, source, true);
  }
  return true;
}

CUnit *unit_load(Program *program, Sources *sources, const GPtrArray *files,
                 const COptions *options, const CUnit *reference, Diagnostics *diagnostics) {
  const Exception exit = {.name = "exits", .is_final = true};
  g_autoptr(CUnit) unit = g_new(CUnit, 1);
  *unit =
      (CUnit){.program = program,
              .sources = sources,
              .diagnostics = diagnostics,
              .source = files->pdata[0],
              .parsed = g_ptr_array_new_with_free_func((GDestroyNotify)file_free),
              .files = g_hash_table_new(NULL, NULL),
              .included = g_ptr_array_new_with_free_func(g_free),
              .system_files = g_hash_table_new(NULL, NULL),
              .records = type_table_new(),
              .layouts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
              .definitions = declaration_table_new(g_free),
              .words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
              .used_functions = g_hash_table_new(g_str_hash, g_str_equal),
              .flexible = g_hash_table_new(NULL, NULL),
              .to_protect = g_array_new(false, false, sizeof(CXCursor)),
              .symbols = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
              .structs = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
              .second_main = clang_getNullCursor(),
              .globals = declaration_table_new(NULL),
              .to_initialize = g_array_new(false, false, sizeof(CXCursor)),
              .instances = g_array_new(false, false, sizeof(FunctionInstance)),
              .addressed = g_ptr_array_new(),
              .wrappers = g_hash_table_new(NULL, NULL),
              .exit = reference ? reference->exit : (int64_t)program_add_exception(program, exit)};
  FOR_EACH (const Source, source, files)
    add_file(unit, source, false);
  bool is_parsed = add_shared_files(unit, options->with);
  // A file may include what a shared one does, so those come first.
  for (int shared = 1; shared >= 0 && is_parsed; shared--)
    FOR_EACH (CFile, file, unit->parsed)
      if (file->is_shared == shared)
        is_parsed &= unit_parse(unit, file, options, reference);
  for (const char *const *definition = options->defines; definition && *definition; definition++)
    promises_find_in_definition(unit, *definition);
  promises_find_pasted(unit);
  if (is_parsed)
    library_load(unit);
  return is_parsed && unit_link(unit) ? g_steal_pointer(&unit) : NULL;
}

void unit_free(CUnit *unit) {
  if (!unit)
    return;
  g_hash_table_unref(unit->files);
  g_ptr_array_unref(unit->included);
  g_clear_pointer(&unit->system_folders, g_ptr_array_unref);
  g_hash_table_unref(unit->system_files);
  g_hash_table_unref(unit->records);
  g_hash_table_unref(unit->layouts);
  g_hash_table_unref(unit->flexible);
  g_hash_table_unref(unit->words);
  g_hash_table_unref(unit->used_functions);
  g_array_unref(unit->to_protect);
  g_hash_table_unref(unit->definitions);
  g_hash_table_unref(unit->symbols);
  g_hash_table_unref(unit->structs);
  g_hash_table_unref(unit->globals);
  g_array_unref(unit->to_initialize);
  g_array_unref(unit->instances);
  g_ptr_array_unref(unit->addressed);
  g_hash_table_unref(unit->wrappers);
  roles_free(unit->roles);
  g_ptr_array_unref(unit->parsed);
  g_clear_pointer(&unit->library, file_free);
  g_clear_pointer(&unit->index, clang_disposeIndex);
  g_free(unit);
}

static bool is_export(CUnit *unit, CXCursor cursor) {
  if (cursor.kind != CXCursor_FunctionDecl || !clang_isCursorDefinition(cursor))
    return false;
  const char *name = unit_name(unit, cursor);
  const CXCursor *symbol = g_hash_table_lookup(unit->symbols, name);
  return symbol && clang_equalCursors(*symbol, cursor) && !unit_is_system(unit, cursor) &&
         !g_str_equal(name, "main");
}

GArray *unit_exports(CUnit *unit) {
  GArray *exports = g_array_new(false, false, sizeof(CXCursor));
  FOR_EACH (const CFile, file, unit->parsed)
    FOR_EACH_VALUE (const CXCursor, cursor, file->declarations)
      if (!file->is_shared && is_export(unit, *cursor))
        g_array_append_vals(exports, cursor, 1);
  return exports;
}

// ---- Functions

static bool variants_equal(const CVariant *a, const CVariant *b) {
  bool are_equal = a->allocates == b->allocates && a->passes_structs == b->passes_structs &&
                   a->passes_rest == b->passes_rest;
  for (size_t i = 0; i < C_MAX_KNOWN_ARGUMENTS; i++)
    are_equal &= a->known[i].type.kind == b->known[i].type.kind &&
                 a->known[i].constant == b->known[i].constant;
  return are_equal;
}

static Type type_of_parameter(CUnit *unit, CXType type, const CVariant *variant) {
  return type.kind == CXType_Record && variant->passes_structs
             ? type_address_of(unit_record(unit, type))
             : unit_type(unit, type);
}

static CVariant forget_arguments(CVariant variant) {
  memset(variant.known, 0, sizeof variant.known);
  return variant;
}

const Function *unit_function(CUnit *unit, CXCursor definition, const CVariant *variant) {
  enum { MAX_VARIANTS = 32 }; // a recursion may have ever new arguments
  const CVariant plain = {0};
  variant = variant ? variant : &plain;
  size_t variants = 0;
  FOR_EACH_VALUE (const FunctionInstance, known, unit->instances) {
    if (!clang_equalCursors(known->definition, definition))
      continue;
    if (variants_equal(&known->variant, variant))
      return known->function;
    variants++;
  }
  const CVariant general = forget_arguments(*variant);
  if (variants >= MAX_VARIANTS && !variants_equal(variant, &general))
    return unit_function(unit, definition, &general);
  Function *function = program_add_function(unit->program, unit_name(unit, definition), NULL,
                                            unit_locate_cursor(unit, definition));
  function->end = unit_locate(unit, clang_getRangeEnd(clang_getCursorExtent(definition)));
  function->end.column -= function->end.column > 1;
  function->result = unit_type(unit, clang_getCursorResultType(definition));
  function->parameter_count = (size_t)MAX(clang_Cursor_getNumArguments(definition), 0);
  for (unsigned i = 0; i < function->parameter_count; i++) {
    const CXCursor parameter = clang_Cursor_getArgument(definition, i);
    function_add_local(function, unit_name(unit, parameter),
                       type_of_parameter(unit, cursor_type(parameter), variant));
  }
  if (variant->passes_rest)
    function->parameter_count = function_add_local(function, NULL, type_address_of(NULL));
  const CXType result = ctype_plain(clang_getCursorResultType(definition));
  if (result.kind == CXType_Record && variant->passes_structs)
    function->parameter_count =
        function_add_local(function, "result", type_of_parameter(unit, result, variant));
  const FunctionInstance added = {definition, *variant, function};
  g_array_append_val(unit->instances, added);
  return function;
}

CXCursor unit_function_definition(const CUnit *unit, const Function *function) {
  FOR_EACH_VALUE (const FunctionInstance, known, unit->instances)
    if (known->function == function)
      return known->definition;
  g_assert_not_reached();
}

// ---- Global variables

const Global *unit_shown_global(CUnit *unit) {
  FOR_EACH (const CFile, file, unit->parsed)
    FOR_EACH_VALUE (const CXCursor, cursor, file->declarations) {
      const Global *global =
          cursor->kind == CXCursor_VarDecl && !file->is_shared
              ? declaration_table_find(unit->globals, unit_definition(unit, *cursor))
              : NULL;
      if (global && clang_getCursorLinkage(*cursor) == CXLinkage_External &&
          unit_is_header(unit, unit_locate_cursor(unit, *cursor).source))
        return global;
    }
  return NULL;
}

const Global *unit_global(CUnit *unit, CXCursor declaration) {
  enum { MAX_GLOBAL_FIELDS = 1 << 21 };
  if (unit->is_whole_program && clang_getCursorLinkage(declaration) == CXLinkage_External &&
      !unit_is_system(unit, clang_getCanonicalCursor(declaration)))
    unit_link_outside(unit, declaration);
  const CXCursor definition = unit_definition(unit, declaration);
  if (clang_Cursor_isNull(definition))
    return NULL;
  Global *global = declaration_table_find(unit->globals, definition);
  if (global)
    return global;
  const GPtrArray *globals = unit->program->globals;
  const Global *last = globals->len > 0 ? globals->pdata[globals->len - 1] : NULL;
  if (g_hash_table_size(unit->globals) == C_MAX_GLOBALS ||
      (last && last->fields_before > MAX_GLOBAL_FIELDS) ||
      cursor_has_attribute(definition, "alias"))
    return NULL;
  const char *name = unit_name(unit, definition);
  const Location location = unit_locate_cursor(unit, definition);
  size_t count = 0;
  const Record *record =
      unit_variable_record(unit, cursor_type(definition), name, location, &count);
  if (!record)
    return NULL;
  global = program_add_global(unit->program, name, record, count, location);
  declaration_table_set(unit->globals, definition, global);
  if (!clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(definition)) ||
      clang_Cursor_getStorageClass(definition) == CX_SC_Extern)
    g_array_append_val(unit->to_initialize, definition);
  return global;
}

// A header that has been preprocessed into the file asks for versions such as `__xpg_strerror_r`
// and `fopen64`. That matters only where they are called.
static bool selects_library_version(CUnit *unit, CXCursor label, CXCursor function) {
  const char *written = unit_name(unit, label), *name = unit_name(unit, function);
  g_autofree char *large = g_strconcat(name, "64", NULL);
  return label.kind == CXCursor_AsmLabelAttr && function.kind == CXCursor_FunctionDecl &&
         !clang_isCursorDefinition(clang_getCursorDefinition(function)) &&
         !g_hash_table_contains(unit->symbols, written) &&
         (g_str_equal(written, large) ||
          ((g_str_has_prefix(written, "__xpg_") || g_str_has_prefix(written, "__isoc")) &&
           g_str_has_suffix(written, name)));
}

// These tell the linker to run code that nothing calls, or to give a name another meaning. The C
// library does the latter for its own functions, which keep their meaning.
static enum CXChildVisitResult refuse_linker_orders(CXCursor cursor, CXCursor parent,
                                                    CXClientData setup) {
  static const char *const attributes[] = {"constructor", "destructor", "ifunc", "section", NULL};
  const char *attribute =
      clang_isDeclaration(cursor.kind) ? cursor_find_attribute(cursor, attributes) : NULL;
  if (attribute)
    body_refuse(setup, cursor, "the attribute `%s`", attribute);
  else if (cursor_is_assembly(cursor) &&
           !selects_library_version(((CBody *)setup)->unit, cursor, parent))
    body_refuse(setup, cursor, "assembly code");
  return unit_is_system(((CBody *)setup)->unit, cursor) ? CXChildVisit_Continue
                                                        : CXChildVisit_Recurse;
}

static enum CXChildVisitResult find_promises(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                             CXClientData unit) {
  if (clang_isDeclaration(cursor.kind))
    promises_find_in_declaration(unit, cursor);
  return unit_is_system(unit, cursor) ? CXChildVisit_Continue : CXChildVisit_Recurse;
}

// A function may ask for a global, and its initializer for the address of another function.
const Function *unit_translate(CUnit *unit) {
  Function *function =
      program_add_function(unit->program, "initialize", NULL, (Location){unit->source, 1, 1});
  g_autoptr(CBody) setup = body_new(unit, function);
  FOR_EACH (const CFile, file, unit->parsed)
    clang_visitChildren(clang_getTranslationUnitCursor(file->tree), refuse_linker_orders, setup);
  g_autoptr(GPtrArray) functions = g_ptr_array_new();
  for (guint globals = 0;
       functions->len < unit->instances->len || globals < unit->to_initialize->len;) {
    if (functions->len == unit->instances->len) {
      lower_global_initializer(setup, cursor_at(unit->to_initialize, globals++));
      continue;
    }
    const FunctionInstance instance =
        g_array_index(unit->instances, FunctionInstance, functions->len);
    lower_function(unit, instance.definition, instance.function, &instance.variant);
    g_ptr_array_add(functions, instance.function);
  }
  FOR_EACH (const CFile, file, unit->parsed)
    clang_visitChildren(clang_getTranslationUnitCursor(file->tree), find_promises, unit);
  FOR_EACH_VALUE (const CXCursor, variable, unit->to_protect)
    place_protect(setup, place_of_global(setup, *variable));
  build_statement(&setup->builder, STATEMENT_RETURN);
  builder_finish(&setup->builder);
  g_ptr_array_add(functions, function);
  dispatchers_resolve(functions, unit->addressed);
  return function;
}
