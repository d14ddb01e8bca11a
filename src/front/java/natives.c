// What the models cannot say in Java: the methods of tvla3.Natives, which are each one statement;
// the method `box` of any model; and the native methods of Object and of reflect.Array.
#include "front/java/body.h"

#include "base/each.h"

#include <string.h>

static const struct {
  const char *name;
  TextFunction function;
} TEXT_NATIVES[] = {
    {"text", TEXT_OF},     {"character", TEXT_CHARACTER}, {"spelling", TEXT_SPELLING},
    {"join", TEXT_JOIN},   {"length", TEXT_LENGTH},       {"characterAt", TEXT_CHARACTER_AT},
    {"datum", TEXT_DATUM},
};

static const struct {
  const char *name;
  Criterion criterion;
} COMPARING_NATIVES[] = {
    {"ties", CRITERION_TIE},  {"order", CRITERION_ORDER},
    {"rank", CRITERION_RANK}, {"spellingOrder", CRITERION_SPELLING},
    {"hash", CRITERION_HASH}, {"alike", CRITERION_LIKENESS},
};

// The argument is a string literal, whose box has just been written.
static int64_t take_literal(JavaBody *body) {
  Statement *box = graph_last(body->builder.graph);
  g_assert(box->kind == STATEMENT_BOX && box->left.local == NO_INDEX);
  const int64_t text = box->left.constant;
  const size_t next = box->next;
  *box = statement_make(STATEMENT_SKIP, box->location);
  box->next = next;
  return text;
}

static Statement *push_operation(JavaBody *body, StatementKind kind, const JavaMethod *method,
                                 const Operand *arguments) {
  const char *descriptor = method->member.descriptor;
  Operand result;
  Statement *statement = build_value(&body->builder, kind,
                                     side_type(body->side, descriptor_result(descriptor)), &result);
  statement->left = arguments[0];
  if (*descriptor_skip(descriptor + 1) != ')')
    statement->right = arguments[1];
  body_push_result(body, result);
  return statement;
}

static void translate_primitive(JavaBody *body, const JavaMethod *method,
                                const Operand *arguments) {
  const char *name = method->member.name;
  if (g_str_equal(name, "literal")) {
    body_push(body, operand_constant(TEXT_TYPE, take_literal(body)));
  } else if (g_str_equal(name, "unsupported")) {
    body_unsupported(body, "%s", text_constant_characters(take_literal(body)));
    body_push_nothing(body, "L");
  } else if (g_str_equal(name, "print")) {
    Statement *output = build_statement(&body->builder, STATEMENT_OUTPUT);
    output->left = arguments[0];
    output->text = "text";
  } else if (g_str_equal(name, "passesNulls")) {
    body_push(body, operand_bool(body->side->passes_nulls));
  } else if (g_str_equal(name, "join") && operand_is_constant(arguments[0], 0)) {
    body_push(body, arguments[1]);
  } else if (g_str_has_prefix(name, "bits")) {
    push_operation(body, STATEMENT_CONVERT, method, arguments);
  } else {
    for (size_t i = 0; i < G_N_ELEMENTS(COMPARING_NATIVES); i++)
      if (g_str_equal(name, COMPARING_NATIVES[i].name))
        push_operation(body, STATEMENT_COMPARE, method, arguments)->criterion =
            COMPARING_NATIVES[i].criterion;
    for (size_t i = 0; i < G_N_ELEMENTS(TEXT_NATIVES); i++)
      if (g_str_equal(name, TEXT_NATIVES[i].name)) {
        Statement *statement = push_operation(body, STATEMENT_TEXT, method, arguments);
        statement->text_function = TEXT_NATIVES[i].function;
        statement->record = body->side->rope;
      }
  }
}

// Only a model may call them, since they trust their arguments.
void translate_native(JavaBody *body, JavaMethod *method, const Operand *arguments) {
  const bool is_ours = method->class->origin == ORIGIN_MODEL && method->file == method->class->file;
  if (is_ours && g_str_equal(method->member.name, "box")) {
    body_push_box(body, method->class,
                  method->member.descriptor[1] == ')' ? operand_none() : arguments[0]);
  } else if (is_ours && g_str_equal(method->class->name, "java/lang/reflect/Array")) {
    method->write = write_array_table;
    side_create(body->side, side_class(body->side, "java/lang/Class"));
    body_push(body, body_call(body, operand_none(), side_function(body->side, method), arguments));
  } else if (is_ours && (g_str_equal(method->member.name, "join") ||
                         body->builder.function->origin == ORIGIN_MODEL)) {
    translate_primitive(body, method, arguments);
  } else {
    body_unsupported(body, "the native method %s.%s", method->class->record->name,
                     method->member.name);
    body_push_nothing(body, descriptor_result(method->member.descriptor));
  }
}

// ---- The native methods of Object

// A model that extends a class of the JDK is only a special kind of it, as the client's strings
// are.
static void push_class(JavaBody *body, const JavaClass *class) {
  while (g_str_has_prefix(class->name, "tvla3/") && class->base->base)
    class = class->base;
  translate_constant(body, &(PoolConstant){.tag = CONSTANT_CLASS, .text = class->name});
}

static void push_copy(JavaBody *body, JavaClass *class, Operand original) {
  Builder *builder = &body->builder;
  translate_new(body, class->name);
  const Operand copy = body_pop_any(body);
  FOR_EACH (const Field, field, class->record->fields)
    build_store(builder, copy, field, build_load(builder, original, field));
  body_push(body, copy);
}

void write_object_method(JavaSide *side, const JavaMethod *method) {
  JavaClass *class = method->class;
  const char *name = method->member.name;
  const bool is_array = *class->name == '[';
  JavaBody body = body_start(side, method, method->function);
  const Operand self = operand_local(method->function, 0);
  if (g_str_equal(name, "getClass"))
    push_class(&body, class);
  else if (g_str_equal(name, "newArray$") && is_array)
    body_push(&body, body_new_array(&body, class, operand_local(method->function, 1)));
  else if (g_str_equal(name, "length$"))
    body_push(&body, is_array ? body_array_length(&body, self) : java_int(-1));
  else if (g_str_equal(name, "copy$") && !is_array &&
           java_class_is(side, class, "java/lang/Cloneable"))
    push_copy(&body, class, self);
  else
    body_push_nothing(&body, "L");
  const Operand result = body_pop(&body, method->function->result);
  build_statement(&body.builder, STATEMENT_RETURN)->left = result;
  body_finish(&body);
}

// ---- The native methods of reflect.Array

static Operand class_object(JavaBody *body, const JavaClass *class) {
  translate_constant(body, &(PoolConstant){.tag = CONSTANT_CLASS, .text = class->name});
  return body_pop_any(body);
}

// A class is only its name, so it is compared with those of all the arrays of references.
void write_array_table(JavaSide *side, const JavaMethod *method) {
  const bool creates = method->function->parameter_count == 2;
  JavaBody body = body_start(side, method, method->function);
  Builder *builder = &body.builder;
  FOR_EACH (JavaClass, array, side->created) {
    if (!array->component)
      continue;
    const JumpTarget otherwise = graph_mark(builder->graph);
    build_branch(builder, operand_local(method->function, 1), OPERATOR_EQUAL,
                 class_object(&body, creates ? array->component : array), otherwise);
    const Operand result = creates
                               ? body_new_array(&body, array, operand_local(method->function, 2))
                               : class_object(&body, array->component);
    build_statement(builder, STATEMENT_RETURN)->left = result;
    graph_place(builder->graph, otherwise);
  }
  build_unsupported(builder, "reflection on this class");
  graph_last(builder->graph)->is_guarded = true;
  body_finish(&body);
}
