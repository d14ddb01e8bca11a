// The life cycle of functions and statements, and the meaning of the operators.
#include "ir/function.h"

Function *function_new(const char *name, const Record *owner, Location location) {
  Function *function = g_new(Function, 1);
  *function = (Function){
      .name = name, .owner = owner, .slot = NO_INDEX, .location = location, .end = location};
  function_add_local(function, "this", owner ? type_reference_to(owner) : (Type){0});
  return function;
}

void function_free(Function *function) {
  if (!function)
    return;
  for (size_t i = 0; i < function->statement_count; i++)
    g_free(function->statements[i].arguments);
  g_free(function->statements);
  g_free(function->locals);
  g_free(function);
}

Function *function_copy(const Function *function) {
  Function *copy = g_new(Function, 1);
  *copy = *function;
  copy->locals = g_new(Local, function->local_count);
  for (size_t i = 0; i < function->local_count; i++)
    copy->locals[i] = function->locals[i];
  copy->statements = g_new(Statement, function->statement_count);
  for (size_t i = 0; i < function->statement_count; i++)
    copy->statements[i] = statement_copy(&function->statements[i]);
  return copy;
}

Function *function_copy_signature(const Function *function) {
  Function signature = *function;
  signature.local_count = function->parameter_count + 1;
  signature.statement_count = 0;
  return function_copy(&signature);
}

void function_swap_bodies(Function *a, Function *b) {
  const Function saved = *a;
  a->locals = b->locals, a->local_count = b->local_count;
  a->statements = b->statements, a->statement_count = b->statement_count;
  b->locals = saved.locals, b->local_count = saved.local_count;
  b->statements = saved.statements, b->statement_count = saved.statement_count;
}

// Asking for a power of two each time lets realloc return at once, most of the time.
size_t function_add_local(Function *function, const char *name, Type type) {
  const size_t local = function->local_count++;
  function->locals = g_renew(Local, function->locals, (size_t)1 << g_bit_storage(local));
  function->locals[local] = (Local){.name = name, .type = type};
  return local;
}

void function_add_parameter(Function *function, const char *name, Type type) {
  const size_t last = function_add_local(function, name, type), added = ++function->parameter_count;
  const Local parameter = function->locals[last];
  memmove(&function->locals[added + 1], &function->locals[added], (last - added) * sizeof(Local));
  function->locals[added] = parameter;
  FOR_EACH_STATEMENT (Statement, statement, function) {
    statement->target += statement->target != NO_INDEX && statement->target >= added;
    statement->caught += statement->caught != NO_INDEX && statement->caught >= added;
    for (size_t i = 0; i < statement_operand_count(statement); i++) {
      Operand *operand = statement_operand(statement, i);
      operand->local += operand->local != NO_INDEX && operand->local >= added;
    }
  }
}

void function_format_signature(const Function *function, GString *out) {
  if (!function->is_constructor)
    g_string_append_printf(out, "%s ", type_name(function->result));
  g_string_append_printf(out, "%s(", function->name);
  for (size_t i = 1; i <= function->parameter_count; i++)
    g_string_append_printf(out, "%s%s", i > 1 ? ", " : "", type_name(function->locals[i].type));
  g_string_append_c(out, ')');
}

Operand operand_local(const Function *function, size_t local) {
  g_assert(local < function->local_count);
  return (Operand){.type = function->locals[local].type, .local = local};
}

Operand operand_constant(Type type, int64_t constant) {
  return (Operand){.type = type, .local = NO_INDEX, .constant = constant};
}

Statement statement_make(StatementKind kind, Location location) {
  return (Statement){.kind = kind,
                     .location = location,
                     .target = NO_INDEX,
                     .left.local = NO_INDEX,
                     .right.local = NO_INDEX,
                     .index.local = NO_INDEX,
                     .next = NO_INDEX,
                     .otherwise = NO_INDEX,
                     .handler = NO_INDEX,
                     .caught = NO_INDEX};
}

void statement_give_up(Statement *statement, const char *construct) {
  g_free(statement->arguments);
  *statement = statement_make(STATEMENT_UNSUPPORTED, statement->location);
  statement->text = construct;
}

Statement statement_copy(const Statement *statement) {
  Statement copy = *statement;
  statement_new_arguments(&copy, statement->argument_count);
  for (size_t i = 0; i < copy.argument_count; i++)
    copy.arguments[i] = statement->arguments[i];
  return copy;
}

Operand *statement_new_arguments(Statement *statement, size_t count) {
  statement->argument_count = count;
  return statement->arguments = g_new(Operand, count);
}

void statement_add_arguments(Statement *statement, const Operand *arguments, size_t count) {
  statement->arguments = g_renew(Operand, statement->arguments, statement->argument_count + count);
  for (size_t i = 0; i < count; i++)
    statement->arguments[statement->argument_count++] = arguments[i];
}

size_t statement_successors(const Statement *statement,
                            size_t successors[STATEMENT_MAX_SUCCESSORS]) {
  size_t count = 0;
  if (statement->next != NO_INDEX)
    successors[count++] = statement->next;
  if (statement->kind == STATEMENT_BRANCH)
    successors[count++] = statement->otherwise;
  else if (statement->handler != NO_INDEX)
    successors[count++] = statement->handler;
  return count;
}

const Function *class_dispatch(const Record *receiver, const Statement *call) {
  return call->dispatch ? receiver->methods->pdata[call->callee->slot] : call->callee;
}

const char *operator_symbol(Operator op) {
  static const char *const symbols[] = {
      [OPERATOR_ADD] = "+",         [OPERATOR_SUBTRACT] = "-",
      [OPERATOR_MULTIPLY] = "*",    [OPERATOR_DIVIDE] = "/",
      [OPERATOR_REMAINDER] = "%",   [OPERATOR_AND] = "&",
      [OPERATOR_OR] = "|",          [OPERATOR_XOR] = "^",
      [OPERATOR_SHIFT_LEFT] = "<<", [OPERATOR_SHIFT_RIGHT] = ">>",
      [OPERATOR_EQUAL] = "==",      [OPERATOR_NOT_EQUAL] = "!=",
      [OPERATOR_LESS] = "<",        [OPERATOR_LESS_EQUAL] = "<=",
      [OPERATOR_GREATER] = ">",     [OPERATOR_GREATER_EQUAL] = ">="};
  return symbols[op];
}

// Wide enough for every value of every type, and for their sums.
__extension__ typedef __int128 Wide;

static Wide widen(Type type, int64_t value) {
  return type.is_unsigned ? (Wide)(uint64_t)value : (Wide)value;
}

// A product that is too large even for Wide keeps its low bits, and fits no type.
static Wide exact_result(Operator op, Wide a, Wide b) {
  Wide product = 0;
  switch (op) {
  case OPERATOR_ADD:
    return a + b;
  case OPERATOR_SUBTRACT:
    return a - b;
  case OPERATOR_MULTIPLY:
    __builtin_mul_overflow(a, b, &product);
    return product;
  case OPERATOR_DIVIDE:
    return a / b;
  case OPERATOR_REMAINDER:
    return a % b;
  case OPERATOR_AND:
    return a & b;
  case OPERATOR_OR:
    return a | b;
  case OPERATOR_XOR:
    return a ^ b;
  case OPERATOR_SHIFT_LEFT:
    return a * ((Wide)1 << b);
  case OPERATOR_SHIFT_RIGHT:
    return a >> b;
  default: // a comparison, of values that may need 65 bits
    return comparison_holds(op, a > b, a < b);
  }
}

// What C leaves undefined although the exact result would fit.
static bool is_undefined(Operator op, Type type, int64_t left, int64_t right) {
  const bool faults = type.bits != 0 && type.overflow == OVERFLOW_FAULTS;
  if (op == OPERATOR_SHIFT_LEFT || op == OPERATOR_SHIFT_RIGHT)
    return right < 0 || right >= type.bits || (faults && op == OPERATOR_SHIFT_LEFT && left < 0);
  return faults && op == OPERATOR_REMAINDER && left == type_least(type) && right == -1;
}

Fault operator_apply(Operator op, Type type, int64_t left, int64_t right, int64_t *result) {
  if ((op == OPERATOR_DIVIDE || op == OPERATOR_REMAINDER) && right == 0)
    return FAULT_DIVISION;
  if (is_undefined(op, type, left, right))
    return FAULT_OVERFLOW;
  const Wide exact = exact_result(op, widen(type, left), widen(type, right));
  *result = type_wrap(type, (int64_t)exact);
  const bool fits = widen(type, *result) == exact;
  return fits || type.overflow == OVERFLOW_WRAPS ? FAULT_NONE : FAULT_OVERFLOW;
}

bool integer_apply(Operator op, int64_t left, int64_t right, int64_t *result) {
  int64_t value = 0;
  if (operator_apply(op, (Type){.kind = TYPE_INT}, left, right, &value) != FAULT_NONE)
    return false;
  *result = value;
  return true;
}

const char *fault_describe(Fault fault) {
  static const char *const descriptions[] = {
      [FAULT_NONE] = "no fault",
      [FAULT_NULL] = "null dereference",
      [FAULT_USE_AFTER_FREE] = "use after free",
      [FAULT_DOUBLE_FREE] = "double free",
      [FAULT_ASSERT] = "failed assert",
      [FAULT_DIVISION] = "division by zero",
      [FAULT_NO_RESULT] = "no value to return",
      [FAULT_NULL_ORDERED] = "ordering of null data",
      [FAULT_NO_METHOD] = "no such method",
      [FAULT_NO_FIELD] = "no such field",
      [FAULT_UNSET] = "use of an unset value",
      [FAULT_BOUNDS] = "access out of bounds",
      [FAULT_NEGATIVE_LENGTH] = "negative array length",
      [FAULT_BAD_FREE] = "free of what malloc did not return",
      [FAULT_DANGLING] = "use of a variable whose block has ended",
      [FAULT_OVERFLOW] = "integer overflow",
      [FAULT_READ_ONLY] = "write to a constant",
      [FAULT_OVERLAP] = "memcpy between overlapping ranges",
      [FAULT_CONTEXT] = "wrong context for a callback",
      [FAULT_HANDLE_LEFT] = "the client's pointer is not set to NULL",
  };
  return descriptions[fault];
}

static void list_constant(const Operand *operand, GArray *constants) {
  if (operand->type.kind != TYPE_INT || operand->type.is_function || operand->type.is_float ||
      operand->local != NO_INDEX || operand->constant == VALUE_UNSET)
    return;
  for (size_t i = 0; i < constants->len; i++)
    if (g_array_index(constants, int64_t, i) == operand->constant)
      return;
  g_array_append_val(constants, operand->constant);
}

void function_list_constants(const Function *function, GArray *constants) {
  for (size_t s = 0; s < function->statement_count; s++)
    for (size_t i = 0; i < statement_operand_count(&function->statements[s]); i++)
      list_constant(statement_operand(&function->statements[s], i), constants);
}
