// The operand stack, and the ways in which a statement can fail.
#include "front/java/body.h"

#include "base/each.h"

JavaBody body_start(JavaSide *side, const JavaMethod *method, Function *function) {
  JavaBody body = {.side = side,
                   .method = method,
                   .builder = builder_start(function),
                   .stack = g_array_new(false, false, sizeof(Operand)),
                   .literals = g_array_new(false, false, sizeof(size_t)),
                   .handler = NO_INDEX,
                   .last_result = NO_INDEX};
  body.exception = build_temporary(&body.builder, side->reference);
  return body;
}

void body_finish(JavaBody *body) {
  Function *function = body->builder.function;
  builder_finish(&body->builder);
  g_array_unref(body->stack);
  g_array_unref(body->literals);
  if (body->is_damaged)
    side_report_damage(body->side, "the code of the method %s in '%s' is damaged", function->name,
                       function->location.source->name);
  else
    function_find_booleans(function);
}

// ---- The stack

void body_push(JavaBody *body, Operand value) {
  enum { MAX_HEIGHT = 1000 };
  body->is_damaged |= body->stack->len == MAX_HEIGHT;
  if (operand_exists(value) && body->stack->len < MAX_HEIGHT)
    g_array_append_val(body->stack, value);
}

void body_push_result(JavaBody *body, Operand value) {
  body_push(body, value);
  body->last_result = graph_size(body->builder.graph);
}

Operand body_pop_any(JavaBody *body) {
  body->is_damaged |= body->stack->len == 0;
  if (body->stack->len == 0)
    return java_int(0);
  const Operand value = g_array_index(body->stack, Operand, body->stack->len - 1);
  g_array_set_size(body->stack, body->stack->len - 1);
  return value;
}

static bool is_int(Type type) {
  return type_equal(type, JAVA_INT) || type.kind == TYPE_BOOL;
}

Operand body_convert(JavaBody *body, Operand value, Type type) {
  if (type_equal(value.type, type))
    return value;
  if (!is_int(value.type) || !is_int(type)) {
    body->is_damaged |=
        type_is_number(type) || value.type.kind != TYPE_REFERENCE || !operand_is_constant(value, 0);
    return operand_constant(type, 0);
  }
  if (value.local == NO_INDEX)
    return operand_constant(type, value.constant != 0);
  Operand converted;
  build_value(&body->builder, STATEMENT_CONVERT, type, &converted)->left = value;
  return converted;
}

Operand body_pop(JavaBody *body, Type type) {
  return body_convert(body, body_pop_any(body), type);
}

static bool is_on_stack(const JavaBody *body, Operand variable) {
  FOR_EACH_VALUE (const Operand, value, body->stack)
    if (value->local == variable.local)
      return true;
  return false;
}

void body_spill(JavaBody *body, Operand variable) {
  if (!is_on_stack(body, variable))
    return;
  const Operand saved = build_temporary(&body->builder, variable.type);
  build_copy(&body->builder, saved, variable);
  FOR_EACH_VALUE (Operand, value, body->stack)
    if (value->local == variable.local)
      *value = saved;
}

void body_store(JavaBody *body, Operand variable) {
  Graph *graph = body->builder.graph;
  const Operand value = body_pop(body, variable.type);
  body_spill(body, variable);
  if (body->last_result == graph_size(graph) && value.local != NO_INDEX &&
      graph_last(graph)->target == value.local && !is_on_stack(body, value))
    graph_last(graph)->target = variable.local;
  else
    build_copy(&body->builder, variable, value);
  body->last_result = NO_INDEX;
}

// How many values make up so many words, beneath the top `skipped` values.
static guint count_values(JavaBody *body, guint skipped, int words) {
  guint count = 0;
  for (; words > 0 && skipped + count < body->stack->len; count++) {
    const Operand *value =
        &g_array_index(body->stack, Operand, body->stack->len - 1 - skipped - count);
    words -= value->type.bits == 64 ? 2 : 1;
  }
  body->is_damaged |= words != 0;
  return count;
}

void translate_shuffle(JavaBody *body, const JvmInstruction *at) {
  GArray *stack = body->stack;
  if (at->operation == JVM_SWAP) {
    const Operand top = body_pop_any(body), second = body_pop_any(body);
    body_push(body, top);
    body_push(body, second);
    return;
  }
  const guint count = count_values(body, 0, at->count), start = stack->len - count;
  if (at->operation == JVM_POP || count == 0) {
    g_array_set_size(stack, start);
    return;
  }
  const Operand copies[] = {g_array_index(stack, Operand, start),
                            g_array_index(stack, Operand, stack->len - 1)};
  g_array_insert_vals(stack, start - count_values(body, count, at->slot), copies, count);
}

// ---- Failures

void body_unsupported(JavaBody *body, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  build_unsupported(&body->builder, program_name(body->side->program, "%s", valid));
}

void body_push_nothing(JavaBody *body, const char *type) {
  body_push(body, operand_constant(side_type(body->side, type), 0));
}

void body_throw(JavaBody *body, Operand exception) {
  Statement *throw = build_statement(&body->builder, STATEMENT_THROW);
  throw->left = exception;
  throw->handler = body->handler;
  throw->caught = body->handler == NO_INDEX ? NO_INDEX : body->exception.local;
}

void body_raise_unless(JavaBody *body, Operand left, Operator op, Operand right,
                       const char *error) {
  Builder *builder = &body->builder;
  if (left.local == NO_INDEX && right.local == NO_INDEX &&
      comparison_holds(op, left.constant, right.constant))
    return;
  const JumpTarget fails = graph_mark(builder->graph), holds = graph_mark(builder->graph);
  build_branch(builder, left, op, right, fails);
  build_jump(builder, holds);
  graph_place(builder->graph, fails);
  body_call_static(body, "tvla3/Errors", error, "()Ljava/lang/Throwable;");
  body_throw(body, body_pop(body, body->side->reference));
  graph_place(builder->graph, holds);
}

void body_check_null(JavaBody *body, Operand reference) {
  const JavaSide *side = body->side;
  if (reference.local != 0 && (side->caught->null || side->passes_nulls))
    body_raise_unless(body, reference, OPERATOR_NOT_EQUAL, operand_zero_like(reference),
                      "nullPointer");
}

void body_branch_on_class(JavaBody *body, Operand reference, const JavaClass *class,
                          JumpTarget otherwise) {
  build_class_branch(&body->builder, reference, class->record, otherwise);
}
