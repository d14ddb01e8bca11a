// `invokedynamic`, which javac writes for lambdas and for `+` on strings. The JVM would link each
// by running a *bootstrap method*; here the usual ones are known by name (see also records.c).
#include "front/java/body.h"

#include "base/each.h"

#include <string.h>

enum { MAX_ARGUMENTS = 255 };

static size_t pop_arguments(JavaBody *body, const char *descriptor, const char **types,
                            Operand *values) {
  size_t count = 0;
  FOR_EACH_PARAMETER (type, descriptor)
    types[count++] = type;
  for (size_t i = count; i-- > 0;)
    values[i] = body_pop(body, side_type(body->side, types[i]));
  return count;
}

static const PoolConstant *bootstrap_argument(const BootstrapMethod *bootstrap, size_t index) {
  static const PoolConstant none = {0};
  return index < bootstrap->arguments->len ? bootstrap->arguments->pdata[index] : &none;
}

// ---- Strings

// The text so far is on the stack, beneath the next piece.
static void join(JavaBody *body) {
  body_call_static(body, "tvla3/Natives", "join", "(Ltvla3/Text;Ltvla3/Text;)Ltvla3/Text;");
}

void body_append_literal(JavaBody *body, const char *characters) {
  body_push(body, operand_constant(TEXT_TYPE, text_constant(characters)));
  join(body);
}

void body_append_value(JavaBody *body, const char *type, Operand value) {
  g_autofree char *descriptor =
      descriptor_is_reference(type)
          ? g_strdup("(Ljava/lang/Object;)Ltvla3/Text;")
          : g_strdup_printf("(%c)Ltvla3/Text;", *type == 'B' || *type == 'S' ? 'I' : *type);
  body_push(body, value);
  body_call_static(body, "tvla3/Texts", "of", descriptor);
  join(body);
}

// In the recipe, \1 stands for the next argument and \2 for the next constant.
static void translate_concatenation(JavaBody *body, const PoolConstant *site,
                                    const BootstrapMethod *bootstrap) {
  const char *types[MAX_ARGUMENTS];
  Operand values[MAX_ARGUMENTS];
  const size_t count = pop_arguments(body, site->member.descriptor, types, values);
  const PoolConstant *recipe = bootstrap_argument(bootstrap, 0);
  body->is_damaged |= recipe->tag != CONSTANT_STRING;
  body_push(body, operand_constant(TEXT_TYPE, 0));
  size_t argument = 0, constant = 1;
  for (const char *at = recipe->text; !body->is_damaged && *at != '\0';) {
    const size_t length = strcspn(at, "\1\2");
    const PoolConstant *next = bootstrap_argument(bootstrap, constant);
    g_autofree char *literal = g_strndup(at, length);
    if (length > 0)
      body_append_literal(body, literal);
    else if (*at == '\1' && argument < count)
      body_append_value(body, types[argument], values[argument]), argument++;
    else if (*at == '\2' && next->tag == CONSTANT_STRING)
      body_append_literal(body, next->text), constant++;
    else
      body->is_damaged = true;
    at += MAX(length, 1);
  }
  body_call_static(body, "java/lang/String", "of", "(Ltvla3/Text;)Ljava/lang/String;");
}

// ---- Lambdas. Each is a class with a field for each value that it captures, and one method.

struct LambdaShape {
  const PoolConstant *target; // a method handle
  const char *captured;       // a descriptor, with those values as its parameters
  const char *specialized;    // the descriptor of the method, before its generics were erased
};

static void unbox(JavaBody *body, char primitive) {
  const char *class = descriptor_box_class(primitive);
  g_autofree char *type = descriptor_spell(&primitive), *name = g_strconcat(type, "Value", NULL);
  translate_cast(body, class);
  translate_call(body, JVM_INVOKE_VIRTUAL,
                 (MemberName){class, name, (char[]){'(', ')', primitive, 0}});
}

void body_adapt(JavaBody *body, const char *from, const char *to) {
  if (*to == 'V' || *from == 'V') {
    if (*from != 'V')
      body_pop_any(body);
  } else if (!descriptor_is_reference(to)) {
    const char boxed = descriptor_unboxed(from);
    const char primitive = !descriptor_is_reference(from) ? *from : boxed ? boxed : *to;
    if (descriptor_is_reference(from))
      unbox(body, primitive);
    if (primitive != *to)
      body_convert_primitive(body, primitive, *to);
  } else if (!descriptor_is_reference(from)) {
    const char *class = descriptor_box_class(*from);
    g_autofree char *descriptor = g_strdup_printf("(%c)L%s;", *from, class);
    body_call_static(body, class, "valueOf", descriptor);
  } else {
    g_autofree char *given = descriptor_class(from), *wanted = descriptor_class(to);
    if (!java_class_is(body->side, side_class(body->side, given), wanted))
      translate_cast(body, wanted);
  }
}

// The types that the target takes, with its receiver, as the parameters of a descriptor.
static char *target_parameters(const PoolConstant *target) {
  const bool has_receiver = target->number != HANDLE_STATIC && target->number != HANDLE_NEW;
  g_autofree char *receiver = descriptor_of_class(target->member.class);
  return g_strconcat("(", has_receiver ? receiver : "", target->member.descriptor + 1, NULL);
}

static void push_lambda_arguments(JavaBody *body, const JavaMethod *method) {
  const Function *function = method->function;
  const LambdaShape *shape = method->class->lambda;
  g_autofree char *parameters = target_parameters(shape->target);
  const char *wanted = parameters + 1, *specialized = shape->specialized + 1;
  FOR_EACH (const Field, field, method->class->record->fields) {
    body_push(body, build_load(&body->builder, operand_local(function, 0), field));
    wanted = *wanted == ')' ? wanted : descriptor_skip(wanted);
  }
  size_t local = 1;
  FOR_EACH_PARAMETER (type, method->member.descriptor) {
    body->is_damaged |= *wanted == ')' || *specialized == ')';
    if (body->is_damaged)
      return;
    body_push(body, operand_local(function, local++));
    body_adapt(body, type, specialized);
    body_adapt(body, specialized, wanted);
    wanted = descriptor_skip(wanted);
    specialized = descriptor_skip(specialized);
  }
}

static void write_lambda(JavaSide *side, const JavaMethod *method) {
  const PoolConstant *target = method->class->lambda->target;
  const HandleKind kind = (HandleKind)target->number;
  JavaBody body = body_start(side, method, method->function);
  if (kind == HANDLE_NEW) {
    translate_new(&body, target->member.class);
    translate_shuffle(&body, &(JvmInstruction){.operation = JVM_DUPLICATE, .count = 1});
  }
  push_lambda_arguments(&body, method);
  translate_call(&body,
                 kind == HANDLE_STATIC                          ? JVM_INVOKE_STATIC
                 : kind == HANDLE_NEW || kind == HANDLE_SPECIAL ? JVM_INVOKE_SPECIAL
                                                                : JVM_INVOKE_VIRTUAL,
                 target->member);
  g_autofree char *created = descriptor_of_class(target->member.class);
  const char *result = descriptor_result(method->member.descriptor);
  body_adapt(&body, kind == HANDLE_NEW ? created : descriptor_result(target->member.descriptor),
             result);
  const Operand value = *result == 'V' ? operand_none() : body_pop(&body, side_type(side, result));
  build_statement(&body.builder, STATEMENT_RETURN)->left = value;
  body_finish(&body);
}

// A lambda may be Serializable, but have no further interface or method.
static bool is_plain_lambda(const PoolConstant *site, const BootstrapMethod *bootstrap) {
  for (size_t i = 4; i < bootstrap->arguments->len; i++)
    if (bootstrap_argument(bootstrap, i)->number != 0)
      return false;
  return *descriptor_result(site->member.descriptor) == 'L' &&
         bootstrap_argument(bootstrap, 0)->tag == CONSTANT_METHOD_TYPE &&
         bootstrap_argument(bootstrap, 1)->tag == CONSTANT_METHOD_HANDLE &&
         bootstrap_argument(bootstrap, 1)->number >= HANDLE_VIRTUAL &&
         bootstrap_argument(bootstrap, 2)->tag == CONSTANT_METHOD_TYPE;
}

// NULL if its interface is missing.
static JavaClass *add_lambda_class(JavaSide *side, const PoolConstant *site,
                                   const BootstrapMethod *bootstrap) {
  enum { FLAG_SERIALIZABLE = 1 };
  g_autofree char *declared = descriptor_class(descriptor_result(site->member.descriptor));
  g_autoptr(GPtrArray) interfaces = g_ptr_array_new();
  g_ptr_array_add(interfaces, side_class(side, declared));
  if (!interfaces->pdata[0])
    return NULL;
  if (bootstrap_argument(bootstrap, 3)->number & FLAG_SERIALIZABLE)
    g_ptr_array_add(interfaces, side_class(side, "java/io/Serializable"));
  g_autofree char *name = g_strdup_printf("%u.$lambda", g_hash_table_size(side->classes));
  JavaClass *class = side_add_class(side, name, interfaces);
  LambdaShape *shape = g_new(LambdaShape, 1);
  *shape = (LambdaShape){bootstrap_argument(bootstrap, 1), site->member.descriptor,
                         bootstrap_argument(bootstrap, 2)->text};
  g_ptr_array_add(side->owned, shape);
  class->lambda = shape;
  FOR_EACH_PARAMETER (type, shape->captured)
    program_add_field(side->program, class->record,
                      program_name(side->program, "captured%u", class->record->fields->len),
                      side_type(side, type), class->record->location);
  const ClassMember member = {.flags = ACCESS_PUBLIC,
                              .name = site->member.name,
                              .descriptor = bootstrap_argument(bootstrap, 0)->text};
  side_add_method(side, class, member, write_lambda);
  return class;
}

void translate_call_site(JavaBody *body, const PoolConstant *site) {
  const BootstrapMethod *bootstrap =
      &g_array_index(body->method->file->bootstraps, BootstrapMethod, site->number);
  const MemberName linker = bootstrap->method;
  if (g_str_equal(linker.class, "java/lang/invoke/StringConcatFactory") &&
      g_str_equal(linker.name, "makeConcatWithConstants")) {
    translate_concatenation(body, site, bootstrap);
    return;
  }
  if ((g_str_equal(linker.class, "java/lang/runtime/ObjectMethods") &&
       translate_record_method(body, site->member, bootstrap)) ||
      (g_str_equal(linker.class, "java/lang/runtime/SwitchBootstraps") &&
       translate_type_switch(body, site->member, bootstrap)))
    return;
  const char *types[MAX_ARGUMENTS];
  Operand values[MAX_ARGUMENTS];
  pop_arguments(body, site->member.descriptor, types, values);
  const bool is_lambda = g_str_equal(linker.class, "java/lang/invoke/LambdaMetafactory");
  JavaClass *class = is_lambda && is_plain_lambda(site, bootstrap)
                         ? add_lambda_class(body->side, site, bootstrap)
                         : NULL;
  if (!class) {
    body_unsupported(body, "%s",
                     is_lambda ? "this lambda"

                     : g_str_has_suffix(linker.class, "/SwitchBootstraps")
                         ? "a switch on both patterns and constants"
                         : "this dynamic call");
    body_push_nothing(body, descriptor_result(site->member.descriptor));
    return;
  }
  translate_new(body, class->name);
  const Operand lambda = body_pop_any(body);
  FOR_EACH (const Field, field, class->record->fields)
    build_store(&body->builder, lambda, field, values[field_index]);
  body_push(body, lambda);
}
