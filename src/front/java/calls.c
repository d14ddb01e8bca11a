// The calls of methods that are named in the code.
#include "front/java/body.h"

enum { MAX_ARGUMENTS = 255 };

Operand body_call(JavaBody *body, Operand receiver, const Function *callee,
                  const Operand *arguments) {
  const Operand result = build_call(&body->builder, receiver, callee, arguments);
  Statement *call = graph_last(body->builder.graph);
  call->handler = body->handler;
  call->caught = body->handler == NO_INDEX ? NO_INDEX : body->exception.local;
  return result;
}

static bool is_never_overridden(const JavaClass *receiver, const JavaMethod *method) {
  const bool is_final = (method->member.flags & ACCESS_FINAL) ||
                        (receiver->file && (receiver->file->flags & ACCESS_FINAL));
  return is_final || (method->member.flags & ACCESS_PRIVATE);
}

// `super.f()` starts looking at the base of the calling class, whichever ancestor it names.
static JavaMethod *resolve(JavaBody *body, JvmOperation operation, JavaClass *class,
                           MemberName name) {
  JavaClass *own = body->method ? body->method->class : NULL;
  if (operation == JVM_INVOKE_SPECIAL && *name.name != '<' && own && own != class && class->file &&
      !(class->file->flags & ACCESS_INTERFACE) && java_class_extends(own, class))
    class = own->base;
  JavaMethod *method = side_resolve_method(body->side, class, name.name, name.descriptor);
  const bool is_static = method && (method->member.flags & ACCESS_STATIC);
  return is_static == (operation == JVM_INVOKE_STATIC) ? method : NULL;
}

// The native methods of Object differ from class to class, even for `super.getClass()`.
static bool is_dispatched(JvmOperation operation, const JavaClass *class,
                          const JavaMethod *method) {
  return ((method->member.flags & ACCESS_NATIVE) && method->class->is_of_jdk) ||
         (operation == JVM_INVOKE_VIRTUAL && !is_never_overridden(class, method));
}

// In a proof, a new ArrayList is a tvla3.ResultList, which has a constructor of its own.
static void start_stand_in(JavaBody *body, JavaClass *class, const char *descriptor, Operand list,
                           const Operand *arguments, JumpTarget end) {
  const bool has_capacity = g_str_equal(descriptor, "(I)V");
  if (!g_str_equal(class->name, "java/util/ArrayList") ||
      (!has_capacity && !g_str_equal(descriptor, "()V")))
    return;
  JavaClass *stand_in = side_class(body->side, "tvla3/ResultList");
  const JumpTarget is_real = graph_mark(body->builder.graph);
  class->record->stand_in = stand_in->record;
  side_create(body->side, stand_in);
  body_branch_on_class(body, list, stand_in, is_real);
  body_push(body, list);
  body_push(body, has_capacity ? arguments[0] : java_int(0));
  translate_call(body, JVM_INVOKE_VIRTUAL, (MemberName){stand_in->name, "start", "(I)V"});
  build_jump(&body->builder, end);
  graph_place(body->builder.graph, is_real);
}

void translate_call(JavaBody *body, JvmOperation operation, MemberName name) {
  JavaSide *side = body->side;
  Operand arguments[MAX_ARGUMENTS];
  size_t count = 0;
  FOR_EACH_PARAMETER (type, name.descriptor)
    arguments[count++].type = side_type(side, type);
  while (count-- > 0)
    arguments[count] = body_pop(body, arguments[count].type);
  const bool is_static = operation == JVM_INVOKE_STATIC;
  const Operand receiver = is_static ? operand_none() : body_pop(body, side->reference);

  JavaClass *class = side_class(side, name.class);
  JavaMethod *method = class ? resolve(body, operation, class, name) : NULL;
  if (!method) {
    const bool constructs = g_str_equal(name.name, "<init>");
    body_unsupported(body, "%s %s%s%s%s", constructs ? "this constructor of" : "the method",
                     java_simple_name(side->program, name.class), constructs ? "" : ".",
                     constructs ? "" : name.name, class ? "" : ", which is not on the class path");
    body_push_nothing(body, descriptor_result(name.descriptor));
  } else if (is_static && (method->member.flags & ACCESS_NATIVE)) {
    translate_native(body, method, arguments);
  } else if (is_static) {
    body_initialize(body, method->class);
    body_push_result(body, body_call(body, receiver, side_function(side, method), arguments));
  } else {
    const JumpTarget end = graph_mark(body->builder.graph);
    if (*name.name == '<')
      start_stand_in(body, class, name.descriptor, receiver, arguments, end);
    else
      body_check_null(body, receiver);
    const bool dispatches = is_dispatched(operation, class, method);
    const Function *callee =
        dispatches ? side_virtual(side, class, method) : side_function(side, method);
    body_push_result(body, body_call(body, receiver, callee, arguments));
    graph_last(body->builder.graph)->dispatch = dispatches;
    graph_place(body->builder.graph, end);
  }
}

void body_call_static(JavaBody *body, const char *class, const char *name, const char *descriptor) {
  translate_call(body, JVM_INVOKE_STATIC, (MemberName){class, name, descriptor});
}
