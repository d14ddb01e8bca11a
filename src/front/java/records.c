// The `invokedynamic` of newer Java: the methods that javac generates for a record, and a switch on
// patterns. Each does what the bootstrap method of the JDK is specified to link.
#include "front/java/body.h"

#include "base/each.h"

// ---- Records. The bootstrap's arguments are the class, the names, and a getter for each field.

enum { FIRST_GETTER = 2 };

static void push_component(JavaBody *body, Operand record, const PoolConstant *getter) {
  body_push(body, record);
  translate_field(body, JVM_GET_FIELD, getter->member);
}

// Calls the static method of the component's box, or of Objects, on `count` components.
static void call_for_type(JavaBody *body, const char *type, const char *name, int count,
                          char result) {
  const bool is_object = descriptor_is_reference(type);
  type = is_object ? "Ljava/lang/Object;" : type;
  g_autofree char *descriptor = g_strdup_printf("(%s%s)%c", type, count == 2 ? type : "", result);
  body_call_static(body, is_object ? "java/util/Objects" : descriptor_box_class(*type), name,
                   descriptor);
}

static void translate_to_string(JavaBody *body, const char *class, const GPtrArray *getters) {
  const Operand record = body_pop(body, body->side->reference);
  g_autofree char *start = g_strconcat(java_simple_name(body->side->program, class), "[", NULL);
  body_push(body, operand_constant(TEXT_TYPE, text_constant(start)));
  FOR_EACH (const PoolConstant, getter, getters) {
    g_autofree char *label =
        g_strconcat(getter_index > 0 ? ", " : "", getter->member.name, "=", NULL);
    body_append_literal(body, label);
    push_component(body, record, getter);
    body_append_value(body, getter->member.descriptor, body_pop_any(body));
  }
  body_append_literal(body, "]");
  body_call_static(body, "java/lang/String", "of", "(Ltvla3/Text;)Ljava/lang/String;");
}

static void translate_hash_code(JavaBody *body, const GPtrArray *getters) {
  enum { FACTOR = 31 };
  const Operand record = body_pop(body, body->side->reference);
  Operand hash = java_int(0);
  FOR_EACH (const PoolConstant, getter, getters) {
    push_component(body, record, getter);
    call_for_type(body, getter->member.descriptor, "hashCode", 1, 'I');
    const Operand part = body_pop(body, JAVA_INT);
    hash = body_compute(body, body_compute(body, hash, OPERATOR_MULTIPLY, java_int(FACTOR)),
                        OPERATOR_ADD, part);
  }
  body_push(body, hash);
}

// The JDK compares the last component first.
static void translate_equals(JavaBody *body, const GPtrArray *getters) {
  Builder *builder = &body->builder;
  const Operand other = body_pop(body, body->side->reference);
  const Operand record = body_pop(body, body->side->reference);
  const Operand result = build_temporary(builder, JAVA_BOOLEAN);
  const JumpTarget end = graph_mark(builder->graph);
  build_copy(builder, result, operand_bool(false));
  body_branch_on_class(body, other, body->method->class, end);
  for (guint i = getters->len; i-- > 0;) {
    const PoolConstant *getter = getters->pdata[i];
    const bool is_object = descriptor_is_reference(getter->member.descriptor);
    push_component(body, record, getter);
    push_component(body, other, getter);
    call_for_type(body, getter->member.descriptor, is_object ? "equals" : "compare", 2,
                  is_object ? 'Z' : 'I');
    const Operand answer = body_pop_any(body);
    build_branch(builder, answer, OPERATOR_EQUAL, operand_constant(answer.type, is_object), end);
  }
  build_copy(builder, result, operand_bool(true));
  graph_place(builder->graph, end);
  body_push(body, result);
}

bool translate_record_method(JavaBody *body, MemberName site, const BootstrapMethod *bootstrap) {
  g_autoptr(GPtrArray) getters = g_ptr_array_new();
  for (guint i = FIRST_GETTER; i < bootstrap->arguments->len; i++) {
    PoolConstant *getter = bootstrap->arguments->pdata[i];
    if (getter->tag != CONSTANT_METHOD_HANDLE || getter->number != HANDLE_GET_FIELD ||
        !descriptor_is_of_field(getter->member.descriptor))
      return false;
    g_ptr_array_add(getters, getter);
  }
  if (g_str_equal(site.name, "toString"))
    translate_to_string(body, body->method->class->name, getters);
  else if (g_str_equal(site.name, "hashCode"))
    translate_hash_code(body, getters);
  else if (g_str_equal(site.name, "equals"))
    translate_equals(body, getters);
  else
    return false;
  return true;
}

// ---- Patterns

// The result is the number of the first label that fits, from the second argument on. That is the
// number of labels if none does, and -1 for null.
bool translate_type_switch(JavaBody *body, MemberName site, const BootstrapMethod *bootstrap) {
  Builder *builder = &body->builder;
  FOR_EACH (const PoolConstant, label, bootstrap->arguments)
    if (label->tag != CONSTANT_CLASS)
      return false;
  if (!descriptor_is_reference(site.descriptor + 1))
    return false;
  const Operand first = body_pop(body, JAVA_INT), object = body_pop(body, body->side->reference);
  const Operand result = build_temporary(builder, JAVA_INT);
  const JumpTarget end = graph_mark(builder->graph);
  build_copy(builder, result, java_int(-1));
  build_branch(builder, object, OPERATOR_NOT_EQUAL, operand_zero_like(object), end);
  FOR_EACH (const PoolConstant, label, bootstrap->arguments) {
    const JumpTarget otherwise = graph_mark(builder->graph);
    build_copy(builder, result, java_int(label_index));
    build_branch(builder, first, OPERATOR_LESS_EQUAL, java_int(label_index), otherwise);
    body_push(body, object);
    translate_instance_of(body, label->text);
    build_branch(builder, body_pop_any(body), OPERATOR_EQUAL, operand_bool(false), end);
    graph_place(builder->graph, otherwise);
  }
  build_copy(builder, result, java_int(bootstrap->arguments->len));
  graph_place(builder->graph, end);
  body_push(body, result);
  return true;
}
