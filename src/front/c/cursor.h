// libclang's cursors and types, in few words. A cursor is a node of clang's syntax tree.
#pragma once

#include <clang-c/Index.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// Takes the string. The caller frees the result.
char *string_take(CXString string);

// CXCursor. The caller frees the array.
GArray *cursor_children(CXCursor cursor);

static inline CXCursor cursor_at(const GArray *cursors, size_t index) {
  return g_array_index(cursors, CXCursor, index);
}

// The null cursor if there is none. An operand comes after the names of types, and so is last.
CXCursor cursor_last_child(CXCursor cursor);

bool cursor_is_implicit_cast(CXCursor cursor);
CXCursor cursor_without_parentheses(CXCursor cursor);
// Without implicit casts too.
CXCursor cursor_bare(CXCursor cursor);
// The lvalue of which this one is a member or an element, or else the null cursor.
CXCursor cursor_enclosing_lvalue(CXCursor lvalue);

// The value of an int constant. clang drops side effects, so this is only for what has none.
bool cursor_evaluate(CXCursor cursor, int64_t *value);
bool cursor_evaluate_float(CXCursor cursor, double *value);
// Whether it is the literal 0.
bool cursor_is_zero(CXCursor cursor);
// Or that with a cast.
bool cursor_is_null(CXCursor cursor);
bool cursor_is_va_arg(CXCursor cursor);
// The text of a plain string literal, or NULL. The caller frees it.
char *cursor_string(CXCursor cursor);
// The same with any zeros within it.
GString *cursor_bytes(CXCursor cursor);

// Whether a declaration has this attribute of GNU C.
bool cursor_has_attribute(CXCursor declaration, const char *attribute);
// The first of these that it has, or NULL. They end with NULL.
const char *cursor_find_attribute(CXCursor declaration, const char *const *attributes);
// Whether the function is declared `_Noreturn`.
bool cursor_never_returns(CXCursor function);
// Whether it is `asm("...")` at file scope, or after a declarator.
bool cursor_is_assembly(CXCursor cursor);
// Whether it tells the linker to look for another name.
bool cursor_is_renamed(CXCursor declaration);
// Whether the variable is named anywhere below the cursor.
bool cursor_mentions(CXCursor cursor, CXCursor variable);

bool cursor_is_const(CXCursor cursor);
// Its canonical type, without qualifiers.
CXType cursor_type(CXCursor cursor);
CXType ctype_plain(CXType type);
bool ctype_is_array(CXType type);
bool ctype_is_function(CXType type);
bool ctype_is_union(CXType type);
// An array, a struct or a union.
bool ctype_is_aggregate(CXType type);
// What a pointer points to. libclang shows a parameter that is written as an array with that type,
// so this takes arrays too.
CXType ctype_pointee(CXType type);

// A table whose keys are declarations. All declarations of one thing are one key.
GHashTable *declaration_table_new(GDestroyNotify free_value);
void *declaration_table_find(GHashTable *table, CXCursor declaration);
void declaration_table_set(GHashTable *table, CXCursor declaration, void *value);
