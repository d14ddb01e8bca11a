// Arrays. An access faults by itself if it is out of bounds; it is tested only if a handler may
// catch that.
#include "front/java/body.h"

#include "base/each.h"

Operand body_array_length(JavaBody *body, Operand array) {
  Operand length;
  build_value(&body->builder, STATEMENT_LENGTH, JAVA_INT, &length)->left = array;
  return length;
}

static void check_index(JavaBody *body, Operand array, Operand index) {
  body_check_null(body, array);
  if (!body->side->caught->bounds && !body->side->passes_nulls)
    return;
  const Operand length = body_array_length(body, array);
  body_raise_unless(body, index, OPERATOR_GREATER_EQUAL, java_int(0), "badIndex");
  body_raise_unless(body, index, OPERATOR_LESS, length, "badIndex");
}

// The element is loaded first, since a bad index comes before a bad class.
static void check_class(JavaBody *body, Operand array, Operand index, Operand value) {
  Builder *builder = &body->builder;
  const JumpTarget fits = graph_mark(builder->graph);
  build_branch(builder, value, OPERATOR_NOT_EQUAL, operand_zero_like(value), fits);
  Operand holds;
  Statement *test = build_value(builder, STATEMENT_IS_A, JAVA_BOOLEAN, &holds);
  test->left = value;
  test->right = array;
  build_branch(builder, holds, OPERATOR_EQUAL, operand_bool(false), fits);
  build_load(builder, array, side_element(body->side, 'L'));
  graph_last(builder->graph)->index = index;
  body_call_static(body, "tvla3/Errors", "arrayStore", "()Ljava/lang/Throwable;");
  body_throw(body, body_pop(body, body->side->reference));
  graph_place(builder->graph, fits);
}

static void translate_access(JavaBody *body, char type, bool stores) {
  Builder *builder = &body->builder;
  const Field *field = side_element(body->side, type);
  Operand value = stores ? body_pop(body, field->type) : operand_none();
  const Operand index = body_pop(body, JAVA_INT), array = body_pop(body, body->side->reference);
  check_index(body, array, index);
  if (stores && type == 'L' && value.local != NO_INDEX)
    check_class(body, array, index, value);
  if (stores)
    build_store(builder, array, field, value);
  else
    value = build_load(builder, array, field);
  graph_last(builder->graph)->index = index;
  if (!stores)
    body_push_result(body, value);
}

Operand body_new_array(JavaBody *body, JavaClass *class, Operand length) {
  side_create(body->side, class);
  const Operand array = build_new(&body->builder, body->side->reference, STORAGE_COLLECTED, 0);
  graph_last(body->builder.graph)->record = class->record;
  graph_last(body->builder.graph)->left = length;
  return array;
}

static Operand new_nested_arrays(JavaBody *body, JavaClass *class, const Operand *lengths,
                                 size_t count) {
  Builder *builder = &body->builder;
  const Operand array = body_new_array(body, class, lengths[0]);
  if (count == 1)
    return array;
  const Operand index = build_temporary(builder, JAVA_INT);
  const JumpTarget again = graph_mark(builder->graph), end = graph_mark(builder->graph);
  build_copy(builder, index, java_int(0));
  graph_place(builder->graph, again);
  build_branch(builder, index, OPERATOR_LESS, lengths[0], end);
  const Operand inner = new_nested_arrays(body, class->component, lengths + 1, count - 1);
  build_store(builder, array, side_element(body->side, 'L'), inner);
  graph_last(builder->graph)->index = index;
  build_copy(builder, index, body_compute(body, index, OPERATOR_ADD, java_int(1)));
  build_jump(builder, again);
  graph_place(builder->graph, end);
  return array;
}

static void translate_new_array(JavaBody *body, const char *name, size_t count) {
  g_autofree Operand *lengths = g_new(Operand, count);
  for (size_t i = count; i-- > 0;) {
    lengths[i] = body_pop(body, JAVA_INT);
    body_raise_unless(body, lengths[i], OPERATOR_GREATER_EQUAL, java_int(0), "negativeLength");
  }
  JavaClass *class = side_class(body->side, name);
  if (class) {
    body_push(body, new_nested_arrays(body, class, lengths, count));
  } else {
    body_unsupported(body, "an array of a class that is not on the class path");
    body_push_nothing(body, name);
  }
}

void translate_array(JavaBody *body, const JvmInstruction *at) {
  if (at->operation == JVM_NEW_ARRAY) {
    translate_new_array(body, at->constant.text, (size_t)at->count);
  } else if (at->operation == JVM_ARRAY_LENGTH) {
    const Operand array = body_pop(body, body->side->reference);
    body_check_null(body, array);
    body_push_result(body, body_array_length(body, array));
  } else {
    translate_access(body, at->type, at->operation == JVM_ARRAY_STORE);
  }
}
