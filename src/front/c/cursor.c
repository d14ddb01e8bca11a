// The ways around what libclang does not tell directly.
#include "front/c/cursor.h"

#include <string.h>

char *string_take(CXString string) {
  const char *text = clang_getCString(string);
  char *copy = g_strdup(text ? text : "");
  clang_disposeString(string);
  return copy;
}

static enum CXChildVisitResult append_child(CXCursor child, G_GNUC_UNUSED CXCursor parent,
                                            CXClientData children) {
  g_array_append_val(children, child);
  return CXChildVisit_Continue;
}

GArray *cursor_children(CXCursor cursor) {
  GArray *children = g_array_new(false, false, sizeof(CXCursor));
  clang_visitChildren(cursor, append_child, children);
  return children;
}

CXCursor cursor_last_child(CXCursor cursor) {
  g_autoptr(GArray) children = cursor_children(cursor);
  return children->len > 0 ? cursor_at(children, children->len - 1) : clang_getNullCursor();
}

// Several things are "unexposed". Only an implicit cast has no text of its own.
bool cursor_is_implicit_cast(CXCursor cursor) {
  if (cursor.kind != CXCursor_UnexposedExpr)
    return false;
  g_autoptr(GArray) children = cursor_children(cursor);
  return children->len == 1 && clang_equalRanges(clang_getCursorExtent(cursor),
                                                 clang_getCursorExtent(cursor_at(children, 0)));
}

CXCursor cursor_without_parentheses(CXCursor cursor) {
  while (cursor.kind == CXCursor_ParenExpr ||
         (cursor.kind == CXCursor_UnaryOperator &&
          clang_getCursorUnaryOperatorKind(cursor) == CXUnaryOperator_Extension))
    cursor = cursor_last_child(cursor);
  return cursor;
}

CXCursor cursor_bare(CXCursor cursor) {
  cursor = cursor_without_parentheses(cursor);
  while (cursor_is_implicit_cast(cursor))
    cursor = cursor_without_parentheses(cursor_last_child(cursor));
  return cursor;
}

CXCursor cursor_enclosing_lvalue(CXCursor lvalue) {
  if (lvalue.kind != CXCursor_MemberRefExpr && lvalue.kind != CXCursor_ArraySubscriptExpr)
    return clang_getNullCursor();
  g_autoptr(GArray) operands = cursor_children(lvalue);
  const CXCursor whole = cursor_bare(cursor_at(operands, 0));
  const CXType type = cursor_type(whole);
  const bool is_parameter = whole.kind == CXCursor_DeclRefExpr &&
                            clang_getCursorReferenced(whole).kind == CXCursor_ParmDecl;
  return type.kind == CXType_Record || (ctype_is_array(type) && !is_parameter)
             ? whole
             : clang_getNullCursor();
}

bool cursor_evaluate(CXCursor cursor, int64_t *value) {
  CXEvalResult result = clang_Cursor_Evaluate(cursor);
  const bool is_int = result && clang_EvalResult_getKind(result) == CXEval_Int;
  if (is_int)
    *value = clang_EvalResult_isUnsignedInt(result)
                 ? (int64_t)clang_EvalResult_getAsUnsigned(result)
                 : clang_EvalResult_getAsLongLong(result);
  if (result)
    clang_EvalResult_dispose(result);
  return is_int;
}

bool cursor_is_zero(CXCursor cursor) {
  int64_t value = 0;
  cursor = cursor_bare(cursor);
  return cursor.kind == CXCursor_IntegerLiteral && cursor_evaluate(cursor, &value) && value == 0;
}

bool cursor_is_null(CXCursor cursor) {
  cursor = cursor_bare(cursor);
  return cursor_is_zero(cursor.kind == CXCursor_CStyleCastExpr ? cursor_last_child(cursor)
                                                               : cursor);
}

// It is the only unexposed expression, but for a cast, whose last operand is a `va_list`.
bool cursor_is_va_arg(CXCursor cursor) {
  if (cursor.kind != CXCursor_UnexposedExpr || cursor_is_implicit_cast(cursor))
    return false;
  const CXType list = cursor_type(cursor_last_child(cursor));
  if (list.kind != CXType_Pointer && !ctype_is_array(list))
    return false;
  g_autofree char *name = string_take(clang_getTypeSpelling(ctype_pointee(list)));
  return g_str_has_suffix(name, "__va_list_tag") && cursor_type(cursor).kind != CXType_Void &&
         !clang_equalTypes(cursor_type(cursor), list);
}

bool cursor_evaluate_float(CXCursor cursor, double *value) {
  CXEvalResult result = clang_Cursor_Evaluate(cursor);
  const bool is_float = result && clang_EvalResult_getKind(result) == CXEval_Float;
  if (is_float)
    *value = clang_EvalResult_getAsDouble(result);
  if (result)
    clang_EvalResult_dispose(result);
  return is_float;
}

// clang spells a literal in one piece, with C's simple escapes and octal ones of three digits.
GString *cursor_bytes(CXCursor cursor) {
  static const char letters[] = "abfnrtv", controls[] = "\a\b\f\n\r\t\v";
  cursor = cursor_bare(cursor);
  if (cursor.kind != CXCursor_StringLiteral)
    return NULL;
  g_autofree char *spelling = string_take(clang_getCursorSpelling(cursor));
  if (spelling[0] != '"')
    return NULL;
  GString *bytes = g_string_new(NULL);
  for (const char *at = spelling + 1; at[1] != '\0'; at++) {
    char byte = *at;
    if (byte == '\\' && g_ascii_isdigit(*++at)) {
      byte = (char)g_ascii_strtoull((char[]){at[0], at[1], at[2], '\0'}, NULL, 8);
      at += 2;
    } else if (byte == '\\') {
      byte = *(strchr(letters, *at) ? &controls[strchr(letters, *at) - letters] : at);
    }
    g_string_append_c(bytes, byte);
  }
  return bytes;
}

char *cursor_string(CXCursor cursor) {
  GString *bytes = cursor_bytes(cursor);
  return bytes ? g_string_free(bytes, false) : NULL;
}

// Without the body of a function. The caller frees it.
static char *print_declaration(CXCursor declaration) {
  CXPrintingPolicy policy = clang_getCursorPrintingPolicy(declaration);
  clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, true);
  char *text = string_take(clang_getCursorPrettyPrinted(declaration, policy));
  clang_PrintingPolicy_dispose(policy);
  return text;
}

// libclang does not say which attribute a cursor is, but it prints them all in one way.
const char *cursor_find_attribute(CXCursor declaration, const char *const *attributes) {
  g_autofree char *text =
      clang_Cursor_hasAttrs(declaration) ? print_declaration(declaration) : NULL;
  for (; text && *attributes; attributes++) {
    g_autofree char *gnu = g_strconcat("__attribute__((", *attributes, NULL);
    g_autofree char *standard = g_strconcat("[[gnu::", *attributes, NULL);
    if (strstr(text, gnu) || strstr(text, standard))
      return *attributes;
  }
  return NULL;
}

bool cursor_has_attribute(CXCursor declaration, const char *attribute) {
  return cursor_find_attribute(declaration, (const char *const[]){attribute, NULL}) != NULL;
}

// C's spellings stay with the declaration that has them, and GNU's becomes a part of the type.
bool cursor_never_returns(CXCursor function) {
  g_autofree char *first = print_declaration(clang_getCanonicalCursor(function));
  g_autofree char *last = print_declaration(function);
  g_autofree char *type = string_take(clang_getTypeSpelling(clang_getCursorType(function)));
  g_autofree char *all = g_strjoin(" ", first, last, type, NULL);
  return strstr(all, "_Noreturn") || strstr(all, "noreturn))") || strstr(all, "noreturn]]");
}

bool cursor_is_assembly(CXCursor cursor) {
  g_autofree char *text = cursor.kind == CXCursor_UnexposedDecl ? print_declaration(cursor) : NULL;
  return cursor.kind == CXCursor_AsmLabelAttr || (text && g_str_has_prefix(text, "__asm"));
}

// The GNU C library gives scanf and its kin a label that asks for just the meaning of the standard.
static bool names_standard_version(CXCursor label, CXCursor declaration) {
  g_autofree char *written = string_take(clang_getCursorSpelling(label));
  g_autofree char *name = string_take(clang_getCursorSpelling(declaration));
  return (g_str_has_prefix(written, "__isoc99_") || g_str_has_prefix(written, "__isoc23_")) &&
         g_str_equal(written + strlen("__isoc99_"), name);
}

// A macro of the user's can give an `asm` label even to what a header of the system declares.
bool cursor_is_renamed(CXCursor declaration) {
  g_autoptr(GArray) children = cursor_children(declaration);
  for (guint i = 0; i < children->len; i++)
    if (cursor_is_assembly(cursor_at(children, i)) &&
        !names_standard_version(cursor_at(children, i), declaration))
      return true;
  return cursor_find_attribute(declaration, (const char *const[]){"alias", "weakref", NULL}) !=
         NULL;
}

static enum CXChildVisitResult find_mention(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                            CXClientData variable) {
  const bool found = cursor.kind == CXCursor_DeclRefExpr &&
                     clang_equalCursors(clang_getCursorReferenced(cursor), *(CXCursor *)variable);
  return found ? CXChildVisit_Break : CXChildVisit_Recurse;
}

bool cursor_mentions(CXCursor cursor, CXCursor variable) {
  return clang_visitChildren(cursor, find_mention, &variable) != 0;
}

CXType ctype_plain(CXType type) {
  return type.kind == CXType_Invalid ? type
                                     : clang_getUnqualifiedType(clang_getCanonicalType(type));
}

bool cursor_is_const(CXCursor cursor) {
  return clang_isConstQualifiedType(clang_getCanonicalType(clang_getCursorType(cursor)));
}

CXType cursor_type(CXCursor cursor) {
  return ctype_plain(clang_getCursorType(cursor));
}

bool ctype_is_array(CXType type) {
  return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray ||
         type.kind == CXType_VariableArray;
}

bool ctype_is_function(CXType type) {
  return type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto;
}

bool ctype_is_union(CXType type) {
  return clang_getTypeDeclaration(type).kind == CXCursor_UnionDecl;
}

bool ctype_is_aggregate(CXType type) {
  return type.kind == CXType_Record || ctype_is_array(type);
}

CXType ctype_pointee(CXType type) {
  return ctype_plain(ctype_is_array(type) ? clang_getArrayElementType(type)
                                          : clang_getPointeeType(type));
}

static guint hash_cursor(gconstpointer cursor) {
  return clang_hashCursor(*(const CXCursor *)cursor);
}

static gboolean equal_cursors(gconstpointer a, gconstpointer b) {
  return clang_equalCursors(*(const CXCursor *)a, *(const CXCursor *)b) != 0;
}

GHashTable *declaration_table_new(GDestroyNotify free_value) {
  return g_hash_table_new_full(hash_cursor, equal_cursors, g_free, free_value);
}

void *declaration_table_find(GHashTable *table, CXCursor declaration) {
  const CXCursor key = clang_getCanonicalCursor(declaration);
  return g_hash_table_lookup(table, &key);
}

void declaration_table_set(GHashTable *table, CXCursor declaration, void *value) {
  CXCursor *key = g_new(CXCursor, 1);
  *key = clang_getCanonicalCursor(declaration);
  g_hash_table_insert(table, key, value);
}
