// C's statements as jumps and branches.
#include "front/c/body.h"

#include "base/each.h"

typedef struct SwitchCase {
  JumpTarget target;
  bool is_default;
  int64_t least; // GNU C has `case 1 ... 3`
  int64_t greatest;
} SwitchCase;

static JumpTarget new_target(const CBody *body) {
  return graph_mark(body->builder.graph);
}

static void place_target(const CBody *body, JumpTarget target) {
  graph_place(body->builder.graph, target);
}

static void jump_out(CBody *body, CExit exit) {
  scope_leave_to(body, exit.scope);
  build_jump(&body->builder, exit.target);
}

// In a `({ ... })` in a loop's condition or step, clang means that loop and GCC the one around it.
static const CExit AMBIGUOUS_EXIT = {.target = NO_INDEX};

// break;
// continue;
static void lower_exit(CBody *body, CXCursor statement, CExit exit) {
  if (exit.target == AMBIGUOUS_EXIT.target)
    body_refuse(body, statement, "a `break` or `continue` in the condition or step of a loop");
  else
    jump_out(body, exit);
}

// { statement... }
static void lower_block(CBody *body, CXCursor block, Operand *value) {
  g_autoptr(GArray) statements = cursor_children(block);
  CScope scope;
  scope_open(body, &scope, block);
  for (guint i = 0; i < statements->len - (value != NULL); i++)
    lower_statement(body, cursor_at(statements, i));
  if (value) {
    const CXCursor last = cursor_at(statements, statements->len - 1);
    build_copy(&body->builder, *value,
               lower_conversion(body, last, lower_value(body, last), value->type));
  }
  scope_close(body);
}

Operand lower_statement_expression(CBody *body, CXCursor expression) {
  const Type type = unit_type(body->unit, cursor_type(expression));
  Operand value = type.kind == TYPE_VOID ? operand_none() : build_temporary(&body->builder, type);
  lower_block(body, cursor_last_child(expression), type.kind == TYPE_VOID ? NULL : &value);
  return value;
}

// It is a block even without braces, so a compound literal in it ends with it.
static void lower_substatement(CBody *body, CXCursor statement) {
  CScope scope;
  scope_open(body, &scope, statement);
  lower_statement(body, statement);
  scope_close(body);
}

// The condition's temporary values are gone on both ways out of it.
static void lower_full_condition(CBody *body, CXCursor condition, JumpTarget otherwise) {
  const guint first = body->temporaries->len;
  const JumpTarget fails = new_target(body), holds = new_target(body);
  lower_condition(body, condition, fails);
  end_temporary_values(body, first);
  build_jump(&body->builder, holds);
  place_target(body, fails);
  end_temporary_values(body, first);
  build_jump(&body->builder, otherwise);
  place_target(body, holds);
}

// if (condition) statement [else statement]
static void lower_if(CBody *body, const GArray *parts) {
  const JumpTarget otherwise = new_target(body), end = new_target(body);
  lower_full_condition(body, cursor_at(parts, 0), otherwise);
  lower_substatement(body, cursor_at(parts, 1));
  build_jump(&body->builder, end);
  place_target(body, otherwise);
  if (parts->len > 2)
    lower_substatement(body, cursor_at(parts, 2));
  place_target(body, end);
}

// All three loops. The condition and the step may be the null cursor.
static void lower_loop(CBody *body, CXCursor condition, CXCursor statement, CXCursor step,
                       bool tests_first) {
  const CExit outer_break = body->on_break, outer_continue = body->on_continue;
  const JumpTarget test = new_target(body), round = new_target(body);
  const CExit end = {new_target(body), body->scope}, next = {new_target(body), body->scope};
  build_jump(&body->builder, tests_first ? test : round);
  place_target(body, test);
  body->on_break = body->on_continue = AMBIGUOUS_EXIT;
  if (!clang_Cursor_isNull(condition)) {
    body->builder.location = unit_locate_cursor(body->unit, condition);
    lower_full_condition(body, condition, end.target);
  }
  place_target(body, round);
  body->on_break = end;
  body->on_continue = next;
  lower_substatement(body, statement);
  body->on_break = body->on_continue = AMBIGUOUS_EXIT;
  place_target(body, next.target);
  if (!clang_Cursor_isNull(step))
    lower_statement(body, step);
  build_jump(&body->builder, test);
  place_target(body, end.target);
  body->on_break = outer_break;
  body->on_continue = outer_continue;
}

// for ([start]; [condition]; [step]) statement
static void lower_for(CBody *body, CXCursor loop) {
  CXCursor parts[FOR_PART_COUNT];
  if (!survey_for(body, loop, parts)) {
    body_refuse(body, loop, "this `for` loop");
    body->has_gap = true;
    return;
  }
  CScope scope;
  scope_open(body, &scope, loop);
  if (!clang_Cursor_isNull(parts[FOR_START]))
    lower_statement(body, parts[FOR_START]);
  lower_loop(body, parts[FOR_CONDITION], parts[FOR_BODY], parts[FOR_STEP], true);
  scope_close(body);
}

// ---- switch

// case constant [... constant]: statement
// default: statement
static void lower_case(CBody *body, CXCursor label, const GArray *parts) {
  SwitchCase added = {.target = new_target(body), .is_default = label.kind == CXCursor_DefaultStmt};
  if (!added.is_default) {
    cursor_evaluate(cursor_at(parts, 0), &added.least);
    cursor_evaluate(cursor_at(parts, parts->len - 2), &added.greatest);
  }
  g_array_append_val(body->cases, added);
  place_target(body, added.target);
  lower_statement(body, cursor_at(parts, parts->len - 1));
}

static void lower_dispatch(CBody *body, Operand value, JumpTarget otherwise) {
  Builder *builder = &body->builder;
  FOR_EACH_VALUE (const SwitchCase, choice, body->cases) {
    if (choice->is_default) {
      otherwise = choice->target;
      continue;
    }
    const JumpTarget next = new_target(body);
    const Operand least = operand_constant(value.type, type_wrap(value.type, choice->least));
    const Operand greatest = operand_constant(value.type, type_wrap(value.type, choice->greatest));
    const bool is_range = choice->least != choice->greatest;
    if (least.constant == VALUE_UNSET || greatest.constant == VALUE_UNSET)
      build_unsupported(builder, "a case with this value");
    build_branch(builder, value, is_range ? OPERATOR_GREATER_EQUAL : OPERATOR_EQUAL, least, next);
    if (is_range)
      build_branch(builder, value, OPERATOR_LESS_EQUAL, greatest, next);
    build_jump(builder, choice->target);
    place_target(body, next);
  }
  build_jump(builder, otherwise);
}

// switch (value) statement
// The cases are known only afterwards, so the tests are written behind the statement.
static void lower_switch(CBody *body, const GArray *parts) {
  const Location location = body->builder.location;
  const guint temporaries = body->temporaries->len;
  const Operand value = lower_value(body, cursor_at(parts, 0));
  end_temporary_values(body, temporaries);
  const CExit outer_break = body->on_break, end = {new_target(body), body->scope};
  GArray *outer_cases = body->cases;
  g_autoptr(GArray) cases = g_array_new(false, false, sizeof(SwitchCase));
  const JumpTarget tests = new_target(body);
  body->on_break = end;
  body->cases = cases;
  build_jump(&body->builder, tests);
  lower_statement(body, cursor_at(parts, 1));
  build_jump(&body->builder, end.target);
  body->builder.location = location;
  place_target(body, tests);
  lower_dispatch(body, value, end.target);
  place_target(body, end.target);
  body->on_break = outer_break;
  body->cases = outer_cases;
}

// ---- Labels

static JumpTarget label_target(CBody *body, CXCursor label) {
  const char *name = unit_name(body->unit, label);
  if (!g_hash_table_contains(body->labels, name))
    g_hash_table_insert(body->labels, (char *)name, GSIZE_TO_POINTER(new_target(body)));
  return GPOINTER_TO_SIZE(g_hash_table_lookup(body->labels, name));
}

static enum CXChildVisitResult collect_label(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                             CXClientData names) {
  if (cursor.kind == CXCursor_LabelStmt)
    g_hash_table_add(names, string_take(clang_getCursorSpelling(cursor)));
  return CXChildVisit_Recurse;
}

// The survey has made sure that no two labels have one name.
static bool scope_has_label(CScope *scope, const char *name) {
  if (!scope->labels) {
    scope->labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    clang_visitChildren(scope->statement, collect_label, scope->labels);
  }
  return g_hash_table_contains(scope->labels, name);
}

// goto label;
static void lower_goto(CBody *body, CXCursor reference) {
  const CXCursor label = clang_getCursorReferenced(reference);
  CScope *scope = body->scope;
  while (scope->outer && !scope_has_label(scope, unit_name(body->unit, label)))
    scope = scope->outer;
  jump_out(body, (CExit){label_target(body, label), scope});
}

static void store_result(CBody *body, CXCursor value) {
  const CPlace place = place_at(cursor_type(value), body->result.type.record, body->result);
  g_autoptr(GArray) parts = lower_parts(body, value, place.type);
  place_assign(body, value, place, parts, false);
}

// return [value];
static void lower_return(CBody *body, const GArray *parts) {
  Builder *builder = &body->builder;
  const Type type = builder->function->result;
  const Location location = builder->location;
  Operand value = operand_constant(type, type.kind == TYPE_VOID ? 0 : VALUE_UNSET);
  if (parts->len > 0 && operand_exists(body->result))
    store_result(body, cursor_at(parts, 0));
  else if (parts->len > 0 && type.kind == TYPE_VOID)
    lower_effect(body, cursor_at(parts, 0));
  else if (parts->len > 0)
    value =
        lower_conversion(body, cursor_at(parts, 0), lower_value(body, cursor_at(parts, 0)), type);
  if (scope_unsets_variables(body) && value.local != NO_INDEX) {
    const Operand variable = value;
    build_copy(builder, value = build_temporary(builder, type), variable);
  }
  builder->location = location;
  scope_leave_to(body, NULL);
  build_statement(builder, STATEMENT_RETURN)->left = value;
}

static void lower_declarations(CBody *body, const GArray *declarations) {
  FOR_EACH_VALUE (const CXCursor, declaration, declarations) {
    const guint temporaries = body->temporaries->len;
    if (declaration->kind == CXCursor_VarDecl)
      lower_declaration(body, *declaration);
    end_temporary_values(body, temporaries);
  }
}

static void refuse_statement(CBody *body, CXCursor statement) {
  body_refuse(body, statement,
              statement.kind == CXCursor_GCCAsmStmt ? "assembly code" : "this statement");
  body->has_gap = true;
}

static void lower_by_kind(CBody *body, CXCursor statement, const GArray *parts) {
  const CXCursor none = clang_getNullCursor();
  switch (statement.kind) {
  case CXCursor_NullStmt:
    break;
  case CXCursor_CompoundStmt:
    lower_block(body, statement, NULL);
    break;
  case CXCursor_DeclStmt:
    lower_declarations(body, parts);
    break;
  case CXCursor_IfStmt:
    lower_if(body, parts);
    break;
  case CXCursor_WhileStmt:
    lower_loop(body, cursor_at(parts, 0), cursor_at(parts, 1), none, true);
    break;
  case CXCursor_DoStmt:
    lower_loop(body, cursor_at(parts, 1), cursor_at(parts, 0), none, false);
    break;
  case CXCursor_ForStmt:
    lower_for(body, statement);
    break;
  case CXCursor_SwitchStmt:
    lower_switch(body, parts);
    break;
  case CXCursor_CaseStmt:
  case CXCursor_DefaultStmt:
    lower_case(body, statement, parts);
    break;
  case CXCursor_BreakStmt:
    lower_exit(body, statement, body->on_break);
    break;
  case CXCursor_ContinueStmt:
    lower_exit(body, statement, body->on_continue);
    break;
  case CXCursor_LabelStmt:
    place_target(body, label_target(body, statement));
    lower_statement(body, cursor_at(parts, parts->len - 1));
    break;
  case CXCursor_GotoStmt:
    lower_goto(body, cursor_at(parts, 0));
    break;
  case CXCursor_ReturnStmt:
    lower_return(body, parts);
    break;
  default:
    // `__attribute__((fallthrough));` is unexposed, and holds an empty statement.
    if (clang_isExpression(statement.kind))
      lower_effect(body, statement);
    else if (statement.kind != CXCursor_UnexposedStmt ||
             cursor_last_child(statement).kind != CXCursor_NullStmt)
      refuse_statement(body, statement);
  }
}

void lower_statement(CBody *body, CXCursor statement) {
  if (!body_descend(body, statement))
    return;
  g_autoptr(GArray) parts = cursor_children(statement);
  body->builder.location = unit_locate_cursor(body->unit, statement);
  const guint temporaries = body->temporaries->len;
  lower_by_kind(body, statement, parts);
  if (clang_isExpression(statement.kind))
    end_temporary_values(body, temporaries);
  body->depth--;
}
