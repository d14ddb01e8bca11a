// The linker's work: which definition a name stands for, among the files of one side.
#include "front/c/unit.h"

#include "base/each.h"

static bool has_initializer(CXCursor variable) {
  return !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(variable));
}

// `int n;` at file scope defines n, although clang does not call it a definition.
static bool defines_variable(CXCursor cursor) {
  return cursor.kind == CXCursor_VarDecl &&
         (has_initializer(cursor) || clang_Cursor_getStorageClass(cursor) != CX_SC_Extern);
}

static CXCursor *copy_cursor(CXCursor cursor) {
  CXCursor *copy = g_new(CXCursor, 1);
  *copy = cursor;
  return copy;
}

static CXCursor cursor_or_null(const CXCursor *cursor) {
  return cursor ? *cursor : clang_getNullCursor();
}

// An inline function may be defined in each file, and a weak definition gives way to any other.
static bool gives_way(CXCursor definition) {
  return (definition.kind == CXCursor_FunctionDecl && clang_Cursor_isFunctionInlined(definition)) ||
         cursor_has_attribute(definition, "weak");
}

static void report_duplicate(CUnit *unit, CXCursor first, CXCursor second) {
  diagnostics_error(unit->diagnostics, unit_locate_cursor(unit, second), "'%s' is defined twice",
                    unit_name(unit, second));
  diagnostics_note(unit->diagnostics, unit_locate_cursor(unit, first), "it is also defined here");
}

// A folder often holds a program and its tests, so two `main`s matter only if one is to run.
static bool add_symbol(CUnit *unit, CXCursor definition) {
  const char *name = unit_name(unit, definition);
  const CXCursor *known = g_hash_table_lookup(unit->symbols, name);
  if (!known || (gives_way(*known) && !gives_way(definition))) {
    g_hash_table_insert(unit->symbols, (char *)name, copy_cursor(definition));
  } else if (g_str_equal(name, "main")) {
    unit->second_main = definition;
  } else if (!gives_way(definition)) {
    report_duplicate(unit, *known, definition);
    return false;
  }
  return true;
}

static bool link_file(CUnit *unit, const CFile *file) {
  FOR_EACH_VALUE (const CXCursor, cursor, file->declarations) {
    const CXCursor *known =
        defines_variable(*cursor) ? declaration_table_find(unit->definitions, *cursor) : NULL;
    if (defines_variable(*cursor) && !(known && has_initializer(*known)))
      declaration_table_set(unit->definitions, *cursor, copy_cursor(*cursor));
    if (cursor->kind == CXCursor_StructDecl && clang_isCursorDefinition(*cursor) &&
        unit->parsed->len > 1)
      g_hash_table_insert(unit->structs, (char *)unit_name(unit, *cursor), copy_cursor(*cursor));
  }
  bool is_linked = true;
  FOR_EACH_VALUE (const CXCursor, cursor, file->declarations) {
    const bool defines =
        cursor->kind == CXCursor_VarDecl
            ? clang_equalCursors(cursor_or_null(declaration_table_find(unit->definitions, *cursor)),
                                 *cursor)
            : cursor->kind == CXCursor_FunctionDecl && clang_isCursorDefinition(*cursor);
    if (defines && clang_getCursorLinkage(*cursor) == CXLinkage_External)
      is_linked &= add_symbol(unit, *cursor);
  }
  return is_linked;
}

bool unit_link(CUnit *unit) {
  bool is_linked = true;
  FOR_EACH (const CFile, file, unit->parsed)
    is_linked &= link_file(unit, file);
  return is_linked;
}

CXCursor unit_definition(const CUnit *unit, CXCursor declaration) {
  if (clang_Cursor_isNull(declaration) ||
      clang_getCursorLinkage(declaration) == CXLinkage_NoLinkage)
    return declaration;
  const CXCursor own = declaration.kind == CXCursor_VarDecl
                           ? cursor_or_null(declaration_table_find(unit->definitions, declaration))
                           : clang_getCursorDefinition(declaration);
  if (clang_getCursorLinkage(declaration) != CXLinkage_External ||
      (!clang_Cursor_isNull(own) && !cursor_has_attribute(own, "weak")))
    return own;
  const char *name = unit_name(unit, declaration);
  const CXCursor *symbol = g_hash_table_lookup(unit->symbols, name);
  const CXCursor linked = symbol ? *symbol : library_model(unit, name);
  return linked.kind == declaration.kind && !cursor_is_renamed(declaration) ? linked
                                                                            : clang_getNullCursor();
}

void unit_link_outside(CUnit *unit, CXCursor declaration) {
  if (!g_hash_table_contains(unit->symbols, unit_name(unit, declaration)))
    add_symbol(unit, declaration);
}

CXType unit_complete_type(const CUnit *unit, CXType type) {
  if (type.kind != CXType_Record || clang_Type_getSizeOf(type) != CXTypeLayoutError_Incomplete)
    return type;
  const CXCursor *definition =
      g_hash_table_lookup(unit->structs, unit_name(unit, clang_getTypeDeclaration(type)));
  return definition ? cursor_type(*definition) : type;
}

CXCursor unit_main(CUnit *unit) {
  const CXCursor first = cursor_or_null(g_hash_table_lookup(unit->symbols, "main"));
  if (!clang_Cursor_isNull(unit->second_main))
    report_duplicate(unit, first, unit->second_main);
  return first.kind == CXCursor_FunctionDecl ? first : clang_getNullCursor();
}
