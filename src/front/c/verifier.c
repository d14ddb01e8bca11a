// The functions through which a whole program makes free choices and states what must not happen,
// as in the Competition on Software Verification.
#include "front/c/body.h"

static const char CHOOSES[] = "__VERIFIER_nondet_";

Operand lower_free_choice(CBody *body, const char *name, Type type) {
  Operand value;
  build_value(&body->builder, STATEMENT_CHOOSE, type, &value)->text =
      program_name(body->unit->program, "%s", name);
  return value;
}

// If it does not hold, the run ends as at `exit`. What went wrong before still counts.
static void lower_assumption(CBody *body, CXCursor condition) {
  Builder *builder = &body->builder;
  const JumpTarget fails = graph_mark(builder->graph), holds = graph_mark(builder->graph);
  lower_condition(body, condition, fails);
  build_jump(builder, holds);
  graph_place(builder->graph, fails);
  build_statement(builder, STATEMENT_THROW)->left =
      operand_constant((Type){.kind = TYPE_EXCEPTION}, body->unit->exit);
  graph_place(builder->graph, holds);
}

bool verifier_call_is_pure(const char *name) {
  return g_str_has_prefix(name, CHOOSES);
}

// To call reach_error is the failure, even where a program gives it a body.
bool verifier_ignores_body(const CUnit *unit, const char *name) {
  return unit->is_whole_program && g_str_equal(name, "reach_error");
}

bool lower_verifier_call(CBody *body, CXCursor call, const char *name, bool is_defined,
                         Operand *result) {
  g_autoptr(GArray) arguments = call_arguments(call);
  const Type type = unit_type(body->unit, cursor_type(call));
  const bool is_plain_int = type.kind == TYPE_INT && !type.is_function;
  *result = operand_none();
  if (!body->unit->is_whole_program || (is_defined && !verifier_ignores_body(body->unit, name)))
    return false;
  if (g_str_equal(name, "reach_error") || g_str_equal(name, "__VERIFIER_error"))
    build_fault(&body->builder, FAULT_ASSERT);
  else if (g_str_equal(name, "__VERIFIER_assume") && arguments->len == 1)
    lower_assumption(body, cursor_at(arguments, 0));
  else if (g_str_has_prefix(name, CHOOSES) && arguments->len == 0 &&
           (is_plain_int || type.kind == TYPE_BOOL))
    *result = lower_free_choice(body, name, type);
  else
    return false;
  return true;
}
