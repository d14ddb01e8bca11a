// C leaves open in which order the operands of most operators, and the arguments of a call, are
// evaluated. A verdict must hold for every compiler, so a run is supported only where the order
// makes no difference.
//
// Usually no operand has a side effect. If just one writes memory, the others are evaluated before
// it and again after it, and must give the same values.
#include "front/c/body.h"

#include "base/each.h"

typedef struct SideEffects {
  CBody *body;
  bool reads_memory;
  bool writes_memory;
  bool may_leave;        // by a jump out of `({ ... })`, before or after the other operands
  GHashTable *mentioned; // the declarations of the variables in locals
  GHashTable *assigned;  // the same
} SideEffects;

static bool is_assignment(CXCursor cursor) {
  if (cursor.kind == CXCursor_UnaryOperator)
    return clang_getCursorUnaryOperatorKind(cursor) <= CXUnaryOperator_PreDec;
  return cursor.kind == CXCursor_CompoundAssignOperator ||
         (cursor.kind == CXCursor_BinaryOperator &&
          clang_getCursorBinaryOperatorKind(cursor) == CXBinaryOperator_Assign);
}

static CXCursor first_child(CXCursor cursor) {
  g_autoptr(GArray) children = cursor_children(cursor);
  return cursor_at(children, 0);
}

// The local variable or parameter of which an lvalue is a part, or else the null cursor.
static CXCursor automatic_variable(CXCursor lvalue) {
  lvalue = cursor_without_parentheses(lvalue);
  while (!clang_Cursor_isNull(lvalue) && lvalue.kind != CXCursor_DeclRefExpr)
    lvalue = cursor_enclosing_lvalue(lvalue);
  const CXCursor variable = lvalue.kind == CXCursor_DeclRefExpr ? clang_getCursorReferenced(lvalue)
                                                                : clang_getNullCursor();
  const bool is_automatic =
      variable.kind == CXCursor_ParmDecl ||
      (variable.kind == CXCursor_VarDecl && !clang_Cursor_hasVarDeclGlobalStorage(variable));
  return is_automatic ? variable : clang_getNullCursor();
}

// ---- Functions

typedef struct WriteSearch {
  const CUnit *unit;
  GHashTable *visited; // the declarations of the functions that have been looked at
} WriteSearch;

static bool call_writes(CXCursor call, WriteSearch *search);

static enum CXChildVisitResult find_write(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                          CXClientData search) {
  const bool writes =
      cursor_is_va_arg(cursor) ||
      (is_assignment(cursor) && clang_Cursor_isNull(automatic_variable(first_child(cursor)))) ||
      (cursor.kind == CXCursor_CallExpr && call_writes(cursor, search));
  return writes ? CXChildVisit_Break : CXChildVisit_Recurse;
}

static bool call_writes(CXCursor call, WriteSearch *search) {
  const CXCursor definition = call_definition(search->unit, call);
  if (clang_Cursor_isNull(definition))
    return !library_call_is_pure(call);
  if (declaration_table_find(search->visited, definition))
    return false;
  declaration_table_set(search->visited, definition, search);
  return clang_visitChildren(definition, find_write, search) != 0;
}

// Whether the call may write what its caller can see, or print.
static bool may_write(const CUnit *unit, CXCursor call) {
  g_autoptr(GHashTable) visited = declaration_table_new(NULL);
  return call_writes(call, &(WriteSearch){unit, visited});
}

// ---- Operands

static CXCursor variable_in_locals(const CBody *body, CXCursor lvalue) {
  const CXCursor variable = automatic_variable(lvalue);
  const CPlace *place =
      clang_Cursor_isNull(variable) ? NULL : declaration_table_find(body->variables, variable);
  return place && place->first_local == NO_INDEX ? clang_getNullCursor() : variable;
}

static bool is_lvalue(CXCursor cursor) {
  return cursor.kind == CXCursor_MemberRefExpr || cursor.kind == CXCursor_ArraySubscriptExpr ||
         (cursor.kind == CXCursor_DeclRefExpr &&
          clang_getCursorReferenced(cursor).kind != CXCursor_FunctionDecl &&
          clang_getCursorReferenced(cursor).kind != CXCursor_EnumConstantDecl) ||
         (cursor.kind == CXCursor_UnaryOperator &&
          clang_getCursorUnaryOperatorKind(cursor) == CXUnaryOperator_Deref);
}

static bool is_jump(CXCursor cursor) {
  return cursor.kind == CXCursor_ReturnStmt || cursor.kind == CXCursor_GotoStmt ||
         cursor.kind == CXCursor_BreakStmt || cursor.kind == CXCursor_ContinueStmt;
}

// An lvalue is read where clang converts it to a value, unless it is an array.
static enum CXChildVisitResult note_effects(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                            CXClientData data) {
  SideEffects *effects = data;
  if (cursor.kind == CXCursor_UnaryExpr)
    return CXChildVisit_Continue;
  effects->may_leave |= is_jump(cursor);
  effects->writes_memory |= cursor_is_va_arg(cursor);
  if (cursor.kind == CXCursor_CallExpr) {
    effects->reads_memory |= !clang_Cursor_isNull(call_definition(effects->body->unit, cursor)) ||
                             library_call_reads(cursor);
    effects->writes_memory |= may_write(effects->body->unit, cursor);
  } else if (is_assignment(cursor)) {
    const CXCursor variable = variable_in_locals(effects->body, first_child(cursor));
    effects->writes_memory |= clang_Cursor_isNull(variable);
    if (!clang_Cursor_isNull(variable))
      declaration_table_set(effects->assigned, variable, effects);
  } else if (cursor_is_implicit_cast(cursor)) {
    const CXCursor operand = cursor_without_parentheses(cursor_last_child(cursor));
    effects->reads_memory |= is_lvalue(operand) && !ctype_is_array(cursor_type(operand)) &&
                             clang_Cursor_isNull(variable_in_locals(effects->body, operand));
  } else if (cursor.kind == CXCursor_DeclRefExpr) {
    declaration_table_set(effects->mentioned, clang_getCursorReferenced(cursor), effects);
  }
  return CXChildVisit_Recurse;
}

static void side_effects_clear(SideEffects *effects) {
  g_hash_table_unref(effects->mentioned);
  g_hash_table_unref(effects->assigned);
}

// The left side of `+=` is read, although it is not converted.
static SideEffects side_effects_of(CBody *body, CXCursor operand, bool is_place) {
  SideEffects effects = {.body = body,
                         .mentioned = declaration_table_new(NULL),
                         .assigned = declaration_table_new(NULL)};
  effects.reads_memory = !is_place && is_lvalue(cursor_without_parentheses(operand)) &&
                         clang_Cursor_isNull(variable_in_locals(body, operand));
  if (note_effects(operand, operand, &effects) == CXChildVisit_Recurse)
    clang_visitChildren(operand, note_effects, &effects);
  return effects;
}

static gboolean is_key_of(gpointer key, G_GNUC_UNUSED gpointer value, gpointer table) {
  return g_hash_table_contains(table, key);
}

static bool assigns_what_others_use(const GArray *all, const SideEffects *one) {
  if (g_hash_table_size(one->assigned) > 0)
    FOR_EACH_VALUE (const SideEffects, other, all)
      if (other != one && g_hash_table_find(one->assigned, is_key_of, other->mentioned))
        return true;
  return false;
}

Interference operands_interfere(CBody *body, const CXCursor *operands, size_t count, bool is_place,
                                size_t *writer) {
  g_autoptr(GArray) all = g_array_new(false, false, sizeof(SideEffects));
  g_array_set_clear_func(all, (GDestroyNotify)side_effects_clear);
  size_t writers = 0;
  for (size_t i = 0; i < count; i++) {
    const SideEffects effects = side_effects_of(body, operands[i], is_place && i == 0);
    g_array_append_val(all, effects);
    writers += effects.writes_memory;
    *writer = effects.writes_memory ? i : *writer;
  }
  // In `x = ({ ... })`, finding the place computes nothing.
  const bool has_rivals =
      count > 1 && !(is_place && cursor_bare(operands[0]).kind == CXCursor_DeclRefExpr);
  bool others_read = false, others_assign = false;
  FOR_EACH_VALUE (const SideEffects, effects, all) {
    if (assigns_what_others_use(all, effects) || (effects->may_leave && has_rivals))
      return INTERFERENCE_WRITES;
    others_read |= !effects->writes_memory && effects->reads_memory;
    others_assign |= !effects->writes_memory && g_hash_table_size(effects->assigned) > 0;
  }
  if (writers > 1 || (writers == 1 && others_read && others_assign))
    return INTERFERENCE_WRITES;
  return writers == 1 && others_read ? INTERFERENCE_READS : INTERFERENCE_NONE;
}

// Whether two lvalues in memory may be one object.
static bool may_alias(const CBody *body, CXCursor a, CXCursor b) {
  if (!clang_Cursor_isNull(variable_in_locals(body, a)) ||
      !clang_Cursor_isNull(variable_in_locals(body, b)))
    return false;
  const bool are_named =
      a.kind == b.kind && (a.kind == CXCursor_MemberRefExpr || a.kind == CXCursor_DeclRefExpr);
  return are_named ? clang_equalCursors(clang_getCanonicalCursor(clang_getCursorReferenced(a)),
                                        clang_getCanonicalCursor(clang_getCursorReferenced(b)))
                   : clang_equalTypes(cursor_type(a), cursor_type(b));
}

// The step of `*p = (*q)++` may come before or after the store.
bool value_may_step_place(const CBody *body, CXCursor value, CXCursor place) {
  if (is_lvalue(value) || value.kind == CXCursor_CallExpr)
    return false;
  if (value.kind == CXCursor_UnaryOperator &&
      clang_getCursorUnaryOperatorKind(value) <= CXUnaryOperator_PostDec)
    return may_alias(body, cursor_without_parentheses(first_child(value)),
                     cursor_without_parentheses(place));
  g_autoptr(GArray) children = cursor_children(value);
  FOR_EACH_VALUE (const CXCursor, child, children)
    if (value_may_step_place(body, *child, place))
      return true;
  return false;
}

static const char ORDER[] = "an expression whose result depends on the order of evaluation";

void refuse_order(CBody *body, CXCursor where) {
  body_refuse(body, where, "%s", ORDER);
}

void guard_order(CBody *body, Operand before, Operand after) {
  if (operand_exists(before) && before.type.kind == after.type.kind && before.local != after.local)
    build_guard(&body->builder, before, OPERATOR_EQUAL, after, ORDER);
}

static Operand lower_operand(CBody *body, CXCursor operand) {
  const CXType type = cursor_type(operand);
  if (type.kind != CXType_Record || !unit_record(body->unit, type))
    return lower_value(body, operand);
  g_autoptr(GArray) parts = lower_parts(body, operand, type);
  const CPlace copy = place_on_stack(body, type, "argument");
  place_assign(body, operand, copy, parts, false);
  return copy.address;
}

void lower_operands(CBody *body, const CXCursor *operands, size_t count, Operand *values) {
  size_t writer = 0;
  const Interference interference = operands_interfere(body, operands, count, false, &writer);
  if (interference == INTERFERENCE_WRITES)
    refuse_order(body, operands[0]);
  const bool twice = interference == INTERFERENCE_READS;
  for (size_t i = 0; i < count; i++)
    if (!twice || i != writer)
      values[i] = lower_operand(body, operands[i]);
  if (!twice)
    return;
  values[writer] = lower_operand(body, operands[writer]);
  for (size_t i = 0; i < count; i++)
    if (i != writer)
      guard_order(body, values[i], lower_operand(body, operands[i]));
}
