// The functions and the global variables of a file. Only those that the interface reaches are
// translated, so a `main` or a debugging aid may use anything.
#include "front/c/body.h"

#include "base/each.h"

// A function that returns a `void *` is translated once for each type that it allocates.
typedef struct FunctionInstance {
  CXCursor definition;
  const Record *allocates;
  Function *function;
} FunctionInstance;

CUnit *unit_new(Program *program, Sources *sources, const Source *source, int64_t exit,
                Diagnostics *diagnostics) {
  CUnit *unit = g_new(CUnit, 1);
  *unit = (CUnit){.program = program,
                  .sources = sources,
                  .diagnostics = diagnostics,
                  .source = source,
                  .files = g_hash_table_new(NULL, NULL),
                  .included = g_ptr_array_new_with_free_func(g_free),
                  .system_files = g_hash_table_new(NULL, NULL),
                  .records = type_records_new(),
                  .globals = declaration_table_new(NULL),
                  .to_initialize = g_array_new(false, false, sizeof(CXCursor)),
                  .instances = g_array_new(false, false, sizeof(FunctionInstance)),
                  .exit = exit};
  return unit;
}

void unit_free(CUnit *unit) {
  if (!unit)
    return;
  g_hash_table_unref(unit->files);
  g_ptr_array_unref(unit->included);
  g_clear_pointer(&unit->system_folders, g_ptr_array_unref);
  g_hash_table_unref(unit->system_files);
  g_array_unref(unit->records);
  g_clear_pointer(&unit->definitions, g_hash_table_unref);
  g_hash_table_unref(unit->globals);
  g_array_unref(unit->to_initialize);
  g_array_unref(unit->instances);
  g_clear_pointer(&unit->tree, clang_disposeTranslationUnit);
  g_clear_pointer(&unit->index, clang_disposeIndex);
  g_free(unit);
}

static GArray *top_level(const CUnit *unit) {
  return cursor_children(clang_getTranslationUnitCursor(unit->tree));
}

static bool defines_function(CXCursor cursor) {
  return cursor.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor);
}

GArray *unit_exports(CUnit *unit) {
  g_autoptr(GArray) declarations = top_level(unit);
  GArray *exports = g_array_new(false, false, sizeof(CXCursor));
  FOR_EACH_VALUE (const CXCursor, cursor, declarations)
    if (defines_function(*cursor) && clang_getCursorLinkage(*cursor) == CXLinkage_External &&
        !unit_is_system(unit, *cursor) && !g_str_equal(unit_name(unit, *cursor), "main"))
      g_array_append_vals(exports, cursor, 1);
  return exports;
}

// ---- Functions

const Function *unit_function(CUnit *unit, CXCursor definition, const Record *allocates) {
  FOR_EACH_VALUE (const FunctionInstance, known, unit->instances)
    if (known->allocates == allocates && clang_equalCursors(known->definition, definition))
      return known->function;
  Function *function = program_add_function(unit->program, unit_name(unit, definition), NULL,
                                            unit_locate_cursor(unit, definition));
  function->end = unit_locate(unit, clang_getRangeEnd(clang_getCursorExtent(definition)));
  function->end.column -= function->end.column > 1;
  function->result = unit_type(unit, clang_getCursorResultType(definition));
  function->parameter_count = (size_t)MAX(clang_Cursor_getNumArguments(definition), 0);
  for (unsigned i = 0; i < function->parameter_count; i++) {
    const CXCursor parameter = clang_Cursor_getArgument(definition, i);
    function_add_local(function, unit_name(unit, parameter),
                       unit_type(unit, cursor_type(parameter)));
  }
  const FunctionInstance added = {definition, allocates, function};
  g_array_append_val(unit->instances, added);
  return function;
}

// ---- Global variables

static bool has_initializer(CXCursor variable) {
  return !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(variable));
}

// `int n;` at file scope defines n, although clang does not call it a definition.
static GHashTable *find_definitions(const CUnit *unit) {
  GHashTable *definitions = declaration_table_new(g_free);
  g_autoptr(GArray) declarations = top_level(unit);
  FOR_EACH_VALUE (const CXCursor, cursor, declarations) {
    if (cursor->kind != CXCursor_VarDecl)
      continue;
    const CXCursor *known = declaration_table_find(definitions, *cursor);
    if (has_initializer(*cursor) || (clang_Cursor_getStorageClass(*cursor) != CX_SC_Extern &&
                                     !(known && has_initializer(*known)))) {
      CXCursor *definition = g_new(CXCursor, 1);
      *definition = *cursor;
      declaration_table_set(definitions, *cursor, definition);
    }
  }
  return definitions;
}

const Global *unit_shown_global(CUnit *unit) {
  g_autoptr(GArray) declarations = top_level(unit);
  FOR_EACH_VALUE (const CXCursor, cursor, declarations) {
    const Global *global =
        cursor->kind == CXCursor_VarDecl ? declaration_table_find(unit->globals, *cursor) : NULL;
    if (global && clang_getCursorLinkage(*cursor) == CXLinkage_External &&
        unit_locate_cursor(unit, *cursor).source != unit->source)
      return global;
  }
  return NULL;
}

const Global *unit_global(CUnit *unit, CXCursor declaration) {
  enum { MAX_GLOBAL_FIELDS = 1 << 21 };
  Global *global = declaration_table_find(unit->globals, declaration);
  if (global)
    return global;
  if (!unit->definitions)
    unit->definitions = find_definitions(unit);
  const bool is_local = clang_getCursorLinkage(declaration) == CXLinkage_NoLinkage;
  const CXCursor *definition =
      is_local ? &declaration : declaration_table_find(unit->definitions, declaration);
  const GPtrArray *globals = unit->program->globals;
  const Global *last = globals->len > 0 ? globals->pdata[globals->len - 1] : NULL;
  if (!definition || g_hash_table_size(unit->globals) == C_MAX_GLOBALS ||
      (last && last->fields_before > MAX_GLOBAL_FIELDS) ||
      cursor_has_attribute(*definition, "alias"))
    return NULL;
  const char *name = unit_name(unit, *definition);
  const Location location = unit_locate_cursor(unit, *definition);
  size_t count = 0;
  const Record *record =
      unit_variable_record(unit, cursor_type(*definition), name, location, &count);
  if (!record)
    return NULL;
  global = program_add_global(unit->program, name, record, count, location);
  declaration_table_set(unit->globals, declaration, global);
  if (has_initializer(*definition))
    g_array_append_vals(unit->to_initialize, definition, 1);
  return global;
}

// These tell the linker to run code that nothing calls, or to give a name another meaning. The C
// library does the latter for its own functions, which keep their meaning.
static enum CXChildVisitResult refuse_linker_orders(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                                    CXClientData setup) {
  static const char *const attributes[] = {"constructor", "destructor", "ifunc", "section", NULL};
  const char *attribute =
      clang_isDeclaration(cursor.kind) ? cursor_find_attribute(cursor, attributes) : NULL;
  if (attribute)
    body_refuse(setup, cursor, "the attribute `%s`", attribute);
  else if (cursor_is_assembly(cursor))
    body_refuse(setup, cursor, "assembly code");
  CUnit *unit = ((CBody *)setup)->unit;
  if (clang_isDeclaration(cursor.kind))
    promises_find_in_declaration(unit, cursor);
  return unit_is_system(unit, cursor) ? CXChildVisit_Continue : CXChildVisit_Recurse;
}

// An initializer is a constant, so it asks for no function, but it may ask for another global.
const Function *unit_translate(CUnit *unit) {
  for (guint i = 0; i < unit->instances->len; i++) {
    const FunctionInstance instance = g_array_index(unit->instances, FunctionInstance, i);
    lower_function(unit, instance.definition, instance.function, instance.allocates);
  }
  Function *function =
      program_add_function(unit->program, "initialize", NULL, (Location){unit->source, 1, 1});
  g_autoptr(CBody) setup = body_new(unit, function);
  clang_visitChildren(clang_getTranslationUnitCursor(unit->tree), refuse_linker_orders, setup);
  for (guint i = 0; i < unit->to_initialize->len; i++)
    lower_global_initializer(setup, cursor_at(unit->to_initialize, i));
  build_statement(&setup->builder, STATEMENT_RETURN);
  builder_finish(&setup->builder);
  return function;
}
