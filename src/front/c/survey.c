// One look at a function before it is lowered: whose address it takes, whether it jumps, and which
// parts its `for` loops have.
#include "front/c/body.h"

#include "base/each.h"

// libclang leaves out the absent parts of a `for`, so that `for (c;;)` and `for (;c;)` look alike.
// The function as clang prints it, with macros expanded, shows them apart.
typedef struct ForHeader {
  CXSourceLocation location;
  bool is_known;
  bool has[FOR_BODY];
} ForHeader;

typedef struct FunctionSurvey {
  CBody *body;
  GHashTable *labels;
  CXCursor obstacle;
} FunctionSurvey;

// In `&s.link.next`, that is `s`.
static void note_address(CBody *body, CXCursor lvalue) {
  lvalue = cursor_without_parentheses(lvalue);
  while (lvalue.kind == CXCursor_MemberRefExpr)
    lvalue = cursor_without_parentheses(cursor_last_child(lvalue));
  if (lvalue.kind == CXCursor_DeclRefExpr)
    declaration_table_set(body->addressed, clang_getCursorReferenced(lvalue), body);
}

static bool has_variable_length(CXType type) {
  while (type.kind != CXType_VariableArray && (type.kind == CXType_Pointer || ctype_is_array(type)))
    type = ctype_pointee(type);
  return type.kind == CXType_VariableArray;
}

// Such a length is computed where the type is written, even in `int (*p)[f()]`. The parameter
// `int a[n]` is just a pointer, and to compute its length has no effect.
static bool computes_length(CXCursor cursor) {
  const CXType type = cursor_type(cursor);
  if (cursor.kind == CXCursor_ParmDecl && type.kind == CXType_VariableArray &&
      cursor_bare(cursor_last_child(cursor)).kind == CXCursor_DeclRefExpr)
    return has_variable_length(ctype_pointee(type));
  if (cursor.kind == CXCursor_VarDecl && clang_getCursorType(cursor).kind == CXType_VariableArray &&
      clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(cursor)))
    return has_variable_length(ctype_pointee(type)); // lower_declaration computes the first length
  return (clang_isDeclaration(cursor.kind) || cursor.kind == CXCursor_CStyleCastExpr) &&
         has_variable_length(type);
}

static enum CXChildVisitResult survey_cursor(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                             CXClientData data) {
  FunctionSurvey *survey = data;
  CBody *body = survey->body;
  promises_find_in_code(body->unit, cursor);
  if (cursor.kind == CXCursor_UnaryOperator &&
      clang_getCursorUnaryOperatorKind(cursor) == CXUnaryOperator_AddrOf)
    note_address(body, cursor_last_child(cursor));
  if (cursor.kind == CXCursor_LabelStmt
          ? !g_hash_table_add(survey->labels, (char *)unit_name(body->unit, cursor))
          : computes_length(cursor)) {
    survey->obstacle = cursor;
    return CXChildVisit_Break;
  }
  if (cursor.kind == CXCursor_ForStmt)
    g_array_append_vals(body->for_headers,
                        &(ForHeader){.location = clang_getCursorLocation(cursor)}, 1);
  body->has_jumps |= cursor.kind == CXCursor_LabelStmt || cursor.kind == CXCursor_SwitchStmt;
  return CXChildVisit_Recurse;
}

// The character after the one at `at`, or after the literal that starts there.
static const char *skip(const char *at) {
  const char quote = *at++;
  if (quote != '"' && quote != '\'')
    return at;
  while (*at && *at != quote)
    at += at[0] == '\\' && at[1] ? 2 : 1;
  return *at ? at + 1 : at;
}

// `at` follows the opening parenthesis.
static void read_header(const char *at, ForHeader *header) {
  size_t part = FOR_START;
  for (int depth = 0; *at && part < FOR_BODY; at = skip(at)) {
    if (depth == 0 && (*at == ';' || *at == ')'))
      part++;
    else if (!g_ascii_isspace(*at))
      header->has[part] = true;
    depth += (*at == '(' || *at == '{') - (depth > 0 && (*at == ')' || *at == '}'));
  }
  header->is_known = true;
}

// The loops come in the same order in the tree and in the text.
static void read_headers(CXCursor definition, GArray *headers) {
  static const char KEYWORD[] = " for (";
  g_autofree char *text = string_take(clang_getCursorPrettyPrinted(definition, NULL));
  g_autoptr(GPtrArray) starts = g_ptr_array_new();
  for (const char *at = text; *at; at = skip(at))
    if (strncmp(at, KEYWORD, strlen(KEYWORD)) == 0)
      g_ptr_array_add(starts, (char *)at + strlen(KEYWORD));
  for (guint i = 0; starts->len == headers->len && i < starts->len; i++)
    read_header(starts->pdata[i], &g_array_index(headers, ForHeader, i));
}

bool survey_function(CBody *body, CXCursor definition) {
  g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
  FunctionSurvey survey = {body, labels, clang_getNullCursor()};
  promises_find_in_code(body->unit, definition);
  body->for_headers = g_array_new(false, false, sizeof(ForHeader));
  if (clang_visitChildren(definition, survey_cursor, &survey)) {
    body_refuse(body, survey.obstacle,
                survey.obstacle.kind == CXCursor_LabelStmt ? "two labels of one name"
                                                           : "this array of variable length");
    return false;
  }
  if (body->for_headers->len > 0)
    read_headers(definition, body->for_headers);
  return true;
}

// ---- Parameters that are sizes

typedef struct SizeSurvey {
  CXCursor parameter;
  bool is_passed_on;
} SizeSurvey;

// Only a conversion reads a variable.
static enum CXChildVisitResult find_change(CXCursor cursor, CXCursor parent, CXClientData data) {
  SizeSurvey *survey = data;
  if (cursor.kind == CXCursor_CallExpr && cursor_type(cursor).kind == CXType_Pointer)
    survey->is_passed_on |= cursor_mentions(cursor, survey->parameter);
  const CXCursor operand = cursor_without_parentheses(cursor);
  if (operand.kind != CXCursor_DeclRefExpr ||
      !clang_equalCursors(clang_getCursorReferenced(operand), survey->parameter))
    return CXChildVisit_Recurse;
  return cursor_is_implicit_cast(parent) ? CXChildVisit_Continue : CXChildVisit_Break;
}

bool survey_is_size(CXCursor definition, CXCursor parameter) {
  SizeSurvey survey = {parameter, false};
  return !clang_visitChildren(definition, find_change, &survey) && survey.is_passed_on;
}

// ---- Loops

bool survey_for(const CBody *body, CXCursor loop, CXCursor parts[FOR_PART_COUNT]) {
  g_autoptr(GArray) children = cursor_children(loop);
  FOR_EACH_VALUE (const ForHeader, header, body->for_headers) {
    if (!header->is_known || !clang_equalLocations(header->location, clang_getCursorLocation(loop)))
      continue;
    guint used = 0;
    for (size_t part = 0; part < FOR_PART_COUNT; part++) {
      const bool is_present = part == FOR_BODY || header->has[part];
      parts[part] =
          is_present && used < children->len ? cursor_at(children, used) : clang_getNullCursor();
      used += is_present;
    }
    return used == children->len;
  }
  return false;
}
