// The interface is the reference's: its public constructors and instance methods, inherited ones
// too. The types in a descriptor say what the client passes, and what it does with a result.
#include "front/java/interface.h"

#include "base/each.h"
#include "front/java/bytecode.h"

#include <string.h>

static const char OBJECT[] = "java/lang/Object";

// ---- The methods of a class

static size_t arity_of(const char *descriptor) {
  size_t count = 0;
  FOR_EACH_PARAMETER (type, descriptor)
    count++;
  return count;
}

// javac also writes a bridge where a public class inherits a method from one that is not public.
// That bridge stands for the method. Any other calls one with another descriptor, which does.
static bool is_bridge_to_other(const ClassFile *file, const ClassMember *bridge) {
  g_autoptr(Bytecode) code = bytecode_decode(file, bridge);
  for (guint i = 0; code && i < code->instructions->len; i++) {
    const JvmInstruction *at = bytecode_at(code, i);
    if (at->operation == JVM_INVOKE_VIRTUAL || at->operation == JVM_INVOKE_SPECIAL)
      return !g_str_equal(at->constant.member.descriptor, bridge->descriptor);
  }
  return false;
}

static bool is_callable(const ClassFile *file, const ClassMember *member) {
  const bool is_hidden = member->flags & ACCESS_BRIDGE ? is_bridge_to_other(file, member)
                                                       : member->flags & ACCESS_SYNTHETIC;
  return !is_hidden && !(member->flags & (ACCESS_PRIVATE | ACCESS_STATIC | ACCESS_ABSTRACT));
}

static void add_members(JavaSide *side, JavaClass *class, JavaClass *owner, GPtrArray *methods) {
  FOR_EACH_VALUE (const ClassMember, member, owner->file->methods) {
    if (!is_callable(owner->file, member) || (*member->name == '<' && owner != class))
      continue;
    JavaMethod *method = side_declared_method(side, owner, member->name, member->descriptor);
    if (*member->name == '<' || side_select(side, class, method) == method)
      g_ptr_array_add(methods, method);
  }
}

// JavaMethod: the constructors and the instance methods that are not private.
static GPtrArray *list_members(JavaSide *side, JavaClass *class) {
  GPtrArray *methods = g_ptr_array_new();
  for (JavaClass *owner = class; owner; owner = owner->base)
    add_members(side, class, owner, methods);
  FOR_EACH (JavaClass, interface, class->interfaces)
    add_members(side, class, interface, methods);
  return methods;
}

// Such as Iterable.forEach, which only calls the other methods.
static bool is_default_of_jdk(const JavaMethod *method) {
  return method->class->is_of_jdk && (method->class->file->flags & ACCESS_INTERFACE);
}

// ---- Parameters and results

static bool is_element(const char *type) {
  return descriptor_names(type, OBJECT) || descriptor_names(type, "java/lang/Comparable");
}

static JavaClass *class_of_type(JavaSide *side, const char *type) {
  g_autofree char *name = descriptor_is_reference(type) ? descriptor_class(type) : NULL;
  return name ? side_class(side, name) : NULL;
}

// A parameter of these types takes far more than the objects of the class, even if it takes those.
static bool is_collection(const JavaClass *class) {
  static const char *const names[] = {"java/lang/Iterable", "java/util/Collection",
                                      "java/util/List", NULL};
  return g_strv_contains(names, class->name);
}

// The primitive type that it is or that it boxes, or 0.
static char primitive_of(const char *type) {
  return descriptor_is_reference(type) ? descriptor_unboxed(type) : *type;
}

// The client's floating-point numbers are whole.
static Type chosen_primitive(const JavaSide *side, char primitive) {
  Type type = primitive == 'F' || primitive == 'D' ? JAVA_INT : side_type(side, &primitive);
  type.bits = primitive == 'B' ? 8 : primitive == 'C' || primitive == 'S' ? 16 : type.bits;
  type.is_unsigned = primitive == 'C';
  return type;
}

// Returns false if the client has no such values.
static bool infer_parameter(const JavaPair *pair, const char *type, MemberParameter *parameter) {
  JavaSide *side = pair->sides[SIDE_SUPER];
  const JavaClass *class = class_of_type(side, type);
  if (primitive_of(type)) {
    parameter->kind = class ? ARGUMENT_BOXED : ARGUMENT_PRIMITIVE;
    parameter->value = chosen_primitive(side, primitive_of(type));
  } else if (is_element(type) || descriptor_names(type, "java/lang/String")) {
    parameter->kind = is_element(type) ? ARGUMENT_ELEMENT : ARGUMENT_STRING;
    parameter->value = (Type){.kind = TYPE_DATA};
  } else if (descriptor_names(type, "java/util/Comparator")) {
    parameter->kind = ARGUMENT_COMPARATOR;
  } else if (descriptor_names(type, "java/util/function/Consumer")) {
    parameter->kind = ARGUMENT_CONSUMER;
  } else if (descriptor_names(type, "java/util/function/Predicate")) {
    parameter->kind = ARGUMENT_PREDICATE;
    parameter->value = (Type){.kind = TYPE_DATA};
  } else if (class && (g_str_equal(class->name, "[Ljava/lang/Object;") || is_collection(class))) {
    parameter->kind = *type == '[' ? ARGUMENT_ARRAY : ARGUMENT_COLLECTION;
    parameter->value = (Type){.kind = TYPE_INT, .bits = 8, .is_unsigned = true};
  } else if (class && java_class_extends(pair->classes[SIDE_SUPER], class)) {
    parameter->kind = ARGUMENT_OBJECT;
    parameter->value = side->reference;
    parameter->takes_other_classes = class != pair->classes[SIDE_SUPER];
  } else {
    return false;
  }
  parameter->may_be_null =
      side->passes_nulls && parameter->kind >= ARGUMENT_BOXED && parameter->kind <= ARGUMENT_STRING;
  return true;
}

static bool infer_result(const JavaPair *pair, const char *type, ResultKind *result) {
  JavaSide *side = pair->sides[SIDE_SUPER];
  const JavaClass *class = class_of_type(side, type), *own = pair->classes[SIDE_SUPER];
  if (!descriptor_is_reference(type))
    *result = *type == 'V' ? RESULT_NONE : RESULT_PRIMITIVE;
  else if (is_element(type))
    *result = RESULT_ELEMENT;
  else if (class && (class == own || (!class->is_of_jdk && java_class_extends(own, class))))
    *result = RESULT_OBJECT;
  else if (java_class_is(side, class, "java/util/ListIterator"))
    *result = RESULT_LIST_ITERATOR;
  else if (java_class_is(side, class, "java/util/Iterator"))
    *result = RESULT_ITERATOR;
  else
    *result = descriptor_names(type, "java/util/Set") ? RESULT_MEMBERS : RESULT_CONTENT;
  return *result != RESULT_CONTENT || *type == '[' || primitive_of(type) ||
         descriptor_names(type, "java/util/Optional") ||
         java_class_is(side, class, "java/lang/CharSequence") ||
         java_class_is(side, class, "java/lang/Iterable");
}

static const char *spell(Program *program, const char *type) {
  g_autofree char *spelled = descriptor_spell(type), *valid = g_utf8_make_valid(spelled, -1);
  return program_name(program, "%s", valid);
}

// Without debugging information, the parameters are p1, p2 and so on.
static const char *parameter_name(Program *program, const JavaMethod *method, size_t index) {
  g_autoptr(Bytecode) code = bytecode_decode(method->file, &method->member);
  uint16_t slot = 1;
  const char *type = method->member.descriptor + 1;
  for (size_t i = 0; i < index; i++, type = descriptor_skip(type))
    slot += *type == 'J' || *type == 'D' ? 2 : 1;
  const char *name = code ? bytecode_slot_name(code, slot, 0) : NULL;
  return name && g_utf8_validate(name, -1, NULL) ? program_name(program, "%s", name)
                                                 : program_name(program, "p%zu", index + 1);
}

static MemberCall describe_call(const JavaPair *pair, const JavaMethod *method, Receiver receiver) {
  Program *program = pair->sides[SIDE_SUPER]->program;
  const char *descriptor = method->member.descriptor, *result = descriptor_result(descriptor);
  MemberCall call = {.name = program_name(program, "%s",
                                          receiver == RECEIVER_NEW ? method->class->record->name
                                                                   : method->member.name),
                     .receiver = receiver};
  if (!infer_result(pair, result, &call.result))
    call.obstacle = program_name(program, "a result of the type %s", spell(program, result));
  // It is declared to return an Object, but the client casts that and goes on with it.
  if (g_str_equal(call.name, "clone") && g_str_equal(descriptor, "()Ljava/lang/Object;"))
    call.result = RESULT_OBJECT;
  FOR_EACH_PARAMETER (type, descriptor) {
    if (call.arity == G_N_ELEMENTS(call.parameters)) {
      call.obstacle = "a method with so many parameters";
      break;
    }
    MemberParameter *parameter = &call.parameters[call.arity];
    parameter->name = parameter_name(program, method, call.arity++);
    parameter->type[SIDE_SUPER] = parameter->type[SIDE_SUB] = spell(program, type);
    if (!infer_parameter(pair, type, parameter) ||
        (receiver == RECEIVER_NEW && parameter->kind == ARGUMENT_OBJECT))
      call.obstacle = program_name(program, "a parameter of the type %s", spell(program, type));
  }
  return call;
}

// ---- The replacement's methods

// How well a parameter takes the argument: 0 not at all, and 2 as the reference's does.
static int fit_of_parameter(const JavaPair *pair, const MemberParameter *parameter,
                            const char *given, const char *type) {
  static const char *const classes[] = {
      [ARGUMENT_ELEMENT] = "tvla3/Element",         [ARGUMENT_STRING] = "java/lang/String",
      [ARGUMENT_COMPARATOR] = "tvla3/Ranking",      [ARGUMENT_CONSUMER] = "tvla3/Printer",
      [ARGUMENT_PREDICATE] = "tvla3/Likeness",      [ARGUMENT_ARRAY] = "[Ljava/lang/Object;",
      [ARGUMENT_COLLECTION] = "java/util/ArrayList"};
  JavaSide *side = pair->sides[SIDE_SUB];
  const size_t length = (size_t)(descriptor_skip(given) - given);
  const int fit = strncmp(given, type, length) == 0 ? 2 : 1;
  if (parameter->kind <= ARGUMENT_BOXED)
    return primitive_of(type) == primitive_of(given) ? fit : 0;
  const JavaClass *wanted = class_of_type(side, type);
  const JavaClass *passed = parameter->kind == ARGUMENT_OBJECT
                                ? pair->classes[SIDE_SUB]
                                : side_class(side, classes[parameter->kind]);
  if (!wanted || !passed || !java_class_extends(passed, wanted))
    return 0;
  return is_element(given) == is_element(type) ? 2 : fit;
}

static bool result_fits(const JavaPair *pair, ResultKind kind, const char *given,
                        const char *type) {
  JavaSide *side = pair->sides[SIDE_SUB];
  if (kind == RESULT_PRIMITIVE || (kind == RESULT_CONTENT && !descriptor_is_reference(type)))
    return primitive_of(type) == primitive_of(given);
  if (kind == RESULT_ITERATOR || kind == RESULT_LIST_ITERATOR)
    return java_class_is(side, class_of_type(side, type),
                         kind == RESULT_ITERATOR ? "java/util/Iterator" : "java/util/ListIterator");
  return kind == RESULT_NONE || descriptor_is_reference(type);
}

static int fit_of_method(const JavaPair *pair, const MemberCall *call, const JavaMethod *given,
                         const JavaMethod *method) {
  const char *expected = given->member.descriptor, *descriptor = method->member.descriptor;
  if (!g_str_equal(given->member.name, method->member.name) ||
      arity_of(descriptor) != call->arity ||
      !result_fits(pair, call->result, descriptor_result(expected), descriptor_result(descriptor)))
    return 0;
  int total = 1;
  const MemberParameter *parameter = call->parameters;
  const char *other = expected + 1;
  FOR_EACH_PARAMETER (type, descriptor) {
    const int fit = fit_of_parameter(pair, parameter++, other, type);
    if (fit == 0)
      return 0;
    total += fit;
    other = descriptor_skip(other);
  }
  return total;
}

// The one that the client's call would compile to, or NULL.
static const JavaMethod *find_counterpart(const JavaPair *pair, const GPtrArray *candidates,
                                          const MemberCall *call, const JavaMethod *given) {
  const JavaMethod *best = NULL;
  int best_fit = 0;
  FOR_EACH (const JavaMethod, method, candidates) {
    const int fit = fit_of_method(pair, call, given, method);
    best = fit > best_fit ? method : best;
    best_fit = MAX(fit, best_fit);
  }
  return best;
}

// ---- The calls

static void add_call(JavaPair *pair, MemberCall described, JavaCall call) {
  call.call = g_new(MemberCall, 1);
  *call.call = described;
  Program *program = pair->sides[SIDE_SUB]->program;
  MemberParameter *parameter = call.call->parameters;
  if (call.method[SIDE_SUB])
    FOR_EACH_PARAMETER (type, call.method[SIDE_SUB]->member.descriptor)
      parameter++->type[SIDE_SUB] = spell(program, type);
  g_ptr_array_add(pair->client->calls, call.call);
  g_array_append_val(pair->calls, call);
}

static void report_missing(const JavaPair *pair, const MemberCall *call, const JavaMethod *given,
                           Diagnostics *diagnostics) {
  Program *program = pair->sides[SIDE_SUB]->program;
  g_autoptr(GString) text =
      g_string_new(call->receiver == RECEIVER_NEW ? "constructor " : "method ");
  if (call->receiver != RECEIVER_NEW)
    g_string_append_printf(text, "%s ",
                           spell(program, descriptor_result(given->member.descriptor)));
  g_string_append_printf(text, "%s(",
                         call->receiver == RECEIVER_NEW ? pair->classes[SIDE_SUB]->record->name
                                                        : call->name);
  for (size_t i = 0; i < call->arity; i++)
    g_string_append_printf(text, "%s%s", i > 0 ? ", " : "", call->parameters[i].type[SIDE_SUPER]);
  diagnostics_error(diagnostics, pair->classes[SIDE_SUB]->record->location,
                    "%s has no %s), as the reference does", pair->classes[SIDE_SUB]->record->name,
                    text->str);
}

static bool is_overridden_by_user(const JavaMethod *given, const GPtrArray *candidates) {
  FOR_EACH (const JavaMethod, method, candidates)
    if (!method->class->is_of_jdk && g_str_equal(method->member.name, given->member.name) &&
        arity_of(method->member.descriptor) == arity_of(given->member.descriptor))
      return true;
  return false;
}

// `equals` gets the client's objects, and its elements for all that is not of the class.
static void add_member(JavaPair *pair, const JavaMethod *given, const GPtrArray *candidates,
                       Diagnostics *diagnostics) {
  const Receiver receiver = *given->member.name == '<' ? RECEIVER_NEW : RECEIVER_OBJECT;
  MemberCall described = describe_call(pair, given, receiver);
  JavaCall call = {.receiver = {pair->classes[SIDE_SUPER], pair->classes[SIDE_SUB]}};
  const JavaMethod *found =
      described.obstacle ? NULL : find_counterpart(pair, candidates, &described, given);
  if (is_default_of_jdk(given) && (described.obstacle ? !is_overridden_by_user(given, candidates)
                                                      : !found || is_default_of_jdk(found)))
    return;
  if (!found && !described.obstacle) {
    report_missing(pair, &described, given, diagnostics);
    return;
  }
  call.method[SIDE_SUPER] = found ? given : NULL;
  call.method[SIDE_SUB] = found;
  add_call(pair, described, call);
  if (g_str_equal(given->member.name, "equals") &&
      g_str_equal(given->member.descriptor, "(Ljava/lang/Object;)Z")) {
    described.parameters[0].kind = ARGUMENT_OBJECT;
    described.parameters[0].value = pair->sides[SIDE_SUPER]->reference;
    described.parameters[0].may_be_null = false;
    add_call(pair, described, call);
  }
}

static bool returns(const JavaPair *pair, ResultKind kind) {
  FOR_EACH (const MemberCall, call, pair->client->calls)
    if (call->result == kind && !call->obstacle)
      return true;
  return false;
}

static void add_iterator_calls(JavaPair *pair) {
  static const MemberName methods[] = {
      {"java/util/Iterator", "hasNext", "()Z"},
      {"java/util/Iterator", "next", "()Ljava/lang/Object;"},
      {"java/util/Iterator", "remove", "()V"},
      {"java/util/ListIterator", "hasPrevious", "()Z"},
      {"java/util/ListIterator", "previous", "()Ljava/lang/Object;"},
      {"java/util/ListIterator", "nextIndex", "()I"},
      {"java/util/ListIterator", "previousIndex", "()I"},
      {"java/util/ListIterator", "set", "(Ljava/lang/Object;)V"},
      {"java/util/ListIterator", "add", "(Ljava/lang/Object;)V"},
  };
  enum { OF_ITERATOR = 3 };
  const size_t count = returns(pair, RESULT_LIST_ITERATOR) ? G_N_ELEMENTS(methods)
                       : returns(pair, RESULT_ITERATOR)    ? OF_ITERATOR
                                                           : 0;
  for (size_t i = 0; i < count; i++) {
    JavaCall call = {0};
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
      call.receiver[side] = side_class(pair->sides[side], methods[i].class);
      call.method[side] = side_declared_method(pair->sides[side], call.receiver[side],
                                               methods[i].name, methods[i].descriptor);
    }
    add_call(pair, describe_call(pair, call.method[SIDE_SUPER], RECEIVER_ITERATOR), call);
  }
}

static void check_names(const JavaPair *pair, const GPtrArray *members, const char *const *names,
                        Diagnostics *diagnostics) {
  g_autoptr(GPtrArray) known = g_ptr_array_new();
  FOR_EACH (const JavaMethod, method, members)
    if (method->class->base)
      g_ptr_array_add(known, (char *)method->member.name);
  for (; names && *names; names++) {
    if (g_ptr_array_find_with_equal_func(known, *names, g_str_equal, NULL))
      continue;
    const char *nearest = diagnostics_nearest_name(*names, (const char **)known->pdata, known->len);
    diagnostics_error(diagnostics, pair->classes[SIDE_SUPER]->record->location,
                      "%s has no public method '%s'%s%s%s", pair->classes[SIDE_SUPER]->record->name,
                      *names, nearest ? "; did you mean '" : "", nearest ? nearest : "",
                      nearest ? "'?" : "");
  }
}

static size_t count_calls(const JavaPair *pair, Receiver receiver) {
  size_t count = 0;
  FOR_EACH (const MemberCall, call, pair->client->calls)
    count += call->receiver == receiver;
  return count;
}

// With --method, a constructor that is not supported is left out like any other method. A class
// that is not public has a default constructor that is not either.
static bool is_in_interface(const JavaPair *pair, const JavaMethod *method,
                            const char *const *names) {
  const bool is_public = method->member.flags & ACCESS_PUBLIC;
  if (*method->member.name != '<')
    return is_public && method->class->base &&
           (!names || g_strv_contains(names, method->member.name));
  return (is_public || !(method->class->file->flags & ACCESS_PUBLIC)) &&
         !(names && describe_call(pair, method, RECEIVER_NEW).obstacle);
}

bool pair_infer_calls(JavaPair *pair, const JavaOptions *options, Diagnostics *diagnostics) {
  const size_t errors = diagnostics_error_count(diagnostics);
  g_autoptr(GPtrArray) members = list_members(pair->sides[SIDE_SUPER], pair->classes[SIDE_SUPER]);
  g_autoptr(GPtrArray) candidates = list_members(pair->sides[SIDE_SUB], pair->classes[SIDE_SUB]);
  check_names(pair, members, options->operations, diagnostics);
  FOR_EACH (const JavaMethod, method, members)
    if (is_in_interface(pair, method, options->operations))
      add_member(pair, method, candidates, diagnostics);
  if (diagnostics_error_count(diagnostics) > errors) {
    if (!options->operations)
      diagnostics_note(diagnostics, (Location){0},
                       "to compare only some methods, name each with --method");
    return false;
  }
  add_iterator_calls(pair);
  if (count_calls(pair, RECEIVER_NEW) > 0 && count_calls(pair, RECEIVER_OBJECT) > 0)
    return true;
  diagnostics_error(diagnostics, pair->classes[SIDE_SUPER]->record->location,
                    "the reference %s has no public %s", pair->classes[SIDE_SUPER]->record->name,
                    count_calls(pair, RECEIVER_NEW) > 0 ? "instance method"
                                                        : "constructor that a client can call");
  return false;
}
