#include "same/statements.h"

#include "base/each.h"
#include "ir/call_graph.h"

static bool reaches_outside(const Statement *statement) {
  return statement->kind == STATEMENT_GLOBAL || statement->kind == STATEMENT_OUTPUT ||
         statement->kind == STATEMENT_THROW;
}

// A constructor that gets only plain values can touch nothing but the new object, and what it
// creates itself.
static bool builds_in_isolation(const Statement *call) {
  if (!call->callee->is_constructor || call->left.local == 0)
    return false;
  for (size_t i = 0; i < call->argument_count; i++)
    if (type_is_pointer(call->arguments[i].type))
      return false;
  g_autoptr(GPtrArray) functions = g_ptr_array_new();
  g_ptr_array_add(functions, (gpointer)call->callee);
  call_graph_close(call->callee->owner, functions);
  FOR_EACH (const Function, function, functions)
    FOR_EACH_STATEMENT (const Statement, statement, function)
      if (reaches_outside(statement))
        return false;
  return true;
}

static bool may_move(const Statement *statement) {
  switch (statement->kind) {
  case STATEMENT_COPY:
  case STATEMENT_CONVERT:
  case STATEMENT_ARITHMETIC:
  case STATEMENT_LOAD:
  case STATEMENT_STORE:
  case STATEMENT_ADDRESS:
  case STATEMENT_GLOBAL:
  case STATEMENT_NEW:
    return true;
  default:
    return statement->kind == STATEMENT_CALL && builds_in_isolation(statement);
  }
}

static bool mentions(const Statement *statement, size_t local) {
  bool found = statement->target == local;
  for (size_t i = 0; i < statement_operand_count(statement); i++)
    found |= statement_operand(statement, i)->local == local;
  return found && local != NO_INDEX;
}

// One address may lead to a field by several names. Any two elements of arrays of one type have the
// same field, so they count as one place, whatever their indexes.
static bool may_overlap(const Statement *a, const Statement *b) {
  return a->field == b->field || a->left.type.kind == TYPE_ADDRESS ||
         b->left.type.kind == TYPE_ADDRESS;
}

// Whether `writer` changes something that `other` reads or writes. Until its constructor has run,
// only one local holds an object, and so stands for it.
static bool disturbs(const Statement *writer, const Statement *other) {
  if (writer->kind == STATEMENT_STORE)
    return (other->kind == STATEMENT_LOAD || other->kind == STATEMENT_STORE) &&
           may_overlap(writer, other);
  return mentions(other, writer->target) ||
         (writer->kind == STATEMENT_CALL && mentions(other, writer->left.local));
}

bool statements_commute(const Statement *a, const Statement *b) {
  return !disturbs(a, b) && !disturbs(b, a) && may_move(a) && may_move(b);
}
