// Constants, fields, new objects and casts; and the initialization of classes (JVMS 5.5).
#include "front/java/body.h"

#include "base/each.h"
#include "ir/boxes.h"

static const char ASSERTIONS_FLAG[] = "$assertionsDisabled";

static JavaClass *need_class(JavaBody *body, const char *name) {
  JavaClass *class = side_class(body->side, name);
  if (!class) {
    g_autofree char *type = descriptor_of_class(name), *spelled = descriptor_spell(type);
    body_unsupported(body, "the class %s, which is not on the class path", spelled);
  }
  return class;
}

// ---- Constants

void body_push_box(JavaBody *body, JavaClass *class, Operand value) {
  GPtrArray *boxes = body->side->program->boxes;
  if (class->record->box == 0) {
    g_assert(boxes->len <= BOX_MAX_CLASS); // only models have boxes
    class->record->box = (uint8_t)boxes->len;
    g_ptr_array_add(boxes, class->record);
  }
  side_create(body->side, class);
  Operand box;
  Statement *statement = build_value(&body->builder, STATEMENT_BOX, body->side->reference, &box);
  statement->record = class->record;
  statement->left = value;
  body_push_result(body, box);
}

static void push_text_box(JavaBody *body, const char *name, const char *text) {
  JavaClass *class = need_class(body, name);
  if (class)
    body_push_box(body, class, operand_constant(TEXT_TYPE, text_constant(text)));
  else
    body_push_nothing(body, "L");
}

static void push_literal(JavaBody *body, const char *text) {
  push_text_box(body, "java/lang/String", text);
  if (!body->is_damaged)
    g_array_append_vals(body->literals,
                        &g_array_index(body->stack, Operand, body->stack->len - 1).local, 1);
}

// A real client may pass the very literal, and ours never does. The drivers are written first, so
// it is known by now whether it passes strings.
void body_rule_out_literal(JavaBody *body, Operand left, Operand right) {
  const JavaClass *strings =
      body->method->class->is_of_jdk ? NULL : side_class(body->side, "tvla3/ClientString");
  FOR_EACH_VALUE (const size_t, literal, body->literals)
    if (strings && strings->is_created && (*literal == left.local || *literal == right.local)) {
      body_push(body, *literal == left.local ? right : left);
      body_push(body, *literal == left.local ? left : right);
      body_call_static(body, strings->name, "ruleOut", "(Ljava/lang/Object;Ljava/lang/String;)V");
    }
}

// Array.newInstance makes arrays only of the classes that count as created.
static void allow_array_of(JavaBody *body, const char *component) {
  if (!body->method || body->method->write != write_bytecode || body->method->class->is_of_jdk)
    return;
  g_autofree char *type = descriptor_of_class(component), *name = g_strconcat("[", type, NULL);
  JavaClass *array = class_name_is_valid(name) ? side_class(body->side, name) : NULL;
  if (array)
    side_create(body->side, array);
}

void translate_constant(JavaBody *body, const PoolConstant *constant) {
  const ConstantTag tag = constant->tag;
  if (tag >= CONSTANT_INTEGER && tag <= CONSTANT_DOUBLE) {
    if (constant->number == VALUE_UNSET)
      body_unsupported(body, "this constant");
    body_push(body, operand_constant(side_type(body->side, &"IFJD"[tag - CONSTANT_INTEGER]),
                                     constant->number));
  } else if (tag == CONSTANT_STRING) {
    push_literal(body, constant->text);
  } else if (tag == CONSTANT_CLASS) {
    g_autofree char *name = g_strdelimit(g_strdup(constant->text), "/", '.');
    push_text_box(body, "java/lang/Class", name);
    allow_array_of(body, constant->text);
  } else {
    body_unsupported(body, "a method handle or a computed constant");
    body_push_nothing(body, tag == CONSTANT_DYNAMIC ? constant->member.descriptor : "L");
  }
}

// ---- Initialization

// `assert` is off, so the code with which javac asks for that is left out.
static bool only_asks_for_assertions(const JavaMethod *initializer) {
  enum { LENGTH = 8 };
  g_autoptr(Bytecode) code = bytecode_decode(initializer->file, &initializer->member);
  const JvmInstruction *store =
      code && code->instructions->len == LENGTH ? bytecode_at(code, LENGTH - 2) : NULL;
  return store && store->operation == JVM_PUT_STATIC &&
         g_str_equal(store->constant.member.name, ASSERTIONS_FLAG);
}

static JavaMethod *static_block(JavaSide *side, JavaClass *class) {
  JavaMethod *block = side_declared_method(side, class, "<clinit>", "()V");
  return block && (block->member.flags & ACCESS_STATIC) && !only_asks_for_assertions(block) ? block
                                                                                            : NULL;
}

static bool has_default_method(const JavaClass *interface) {
  FOR_EACH_VALUE (const ClassMember, method, interface->file->methods)
    if (!(method->flags & (ACCESS_ABSTRACT | ACCESS_STATIC)))
      return true;
  return false;
}

// Each interface comes after those that it extends.
static void add_interfaces(JavaSide *side, const JavaClass *class, GPtrArray *interfaces) {
  FOR_EACH (const char, name, class->file->interfaces) {
    JavaClass *interface = side_class(side, name);
    if (interface->is_of_jdk || g_ptr_array_find(interfaces, interface, NULL))
      continue;
    add_interfaces(side, interface, interfaces);
    g_ptr_array_add(interfaces, interface);
  }
}

// Those that are initialized just before the class. The caller frees the array.
static GPtrArray *initialized_before(JavaSide *side, const JavaClass *class) {
  GPtrArray *classes = g_ptr_array_new();
  if (class->is_of_jdk || (class->file->flags & ACCESS_INTERFACE))
    return classes;
  if (!class->base->is_of_jdk)
    g_ptr_array_add(classes, class->base);
  g_autoptr(GPtrArray) interfaces = g_ptr_array_new();
  add_interfaces(side, class, interfaces);
  FOR_EACH (JavaClass, interface, interfaces)
    if (has_default_method(interface))
      g_ptr_array_add(classes, interface);
  return classes;
}

static bool needs_initialization(JavaSide *side, JavaClass *class) {
  g_autoptr(GPtrArray) before = initialized_before(side, class);
  FOR_EACH (JavaClass, other, before)
    if (needs_initialization(side, other))
      return true;
  return static_block(side, class) != NULL;
}

static Operand statics_of(JavaBody *body, JavaClass *class) {
  const Global *global = side_statics(body->side, class);
  Operand statics;
  build_value(&body->builder, STATEMENT_GLOBAL, type_reference_to(global->record), &statics)
      ->global = global;
  return statics;
}

static void run_initializer(JavaBody *body, JavaClass *class);

static void write_initializer(JavaSide *side, const JavaMethod *method) {
  JavaClass *class = method->class;
  JavaBody body = body_start(side, method, method->function);
  Builder *builder = &body.builder;
  const JumpTarget end = graph_mark(builder->graph);
  const Operand statics = statics_of(&body, class);
  const Field *flag = statics.type.record->fields->pdata[0];
  build_branch(builder, build_load(builder, statics, flag), OPERATOR_EQUAL, operand_bool(false),
               end);
  build_store(builder, statics, flag, operand_bool(true));
  body.handler = graph_mark(builder->graph);
  g_autoptr(GPtrArray) before = initialized_before(side, class);
  FOR_EACH (JavaClass, other, before)
    run_initializer(&body, other);
  JavaMethod *block = static_block(side, class);
  if (block)
    body_call(&body, operand_none(), side_function(side, block), NULL);
  graph_place(builder->graph, end);
  build_statement(builder, STATEMENT_RETURN);
  graph_place(builder->graph, body.handler);
  build_unsupported(builder, "an exception while a class is initialized");
  graph_last(builder->graph)->is_guarded = true;
  body_finish(&body);
}

static void run_initializer(JavaBody *body, JavaClass *class) {
  const ClassMember member = {.flags = ACCESS_STATIC, .name = "<initialize>", .descriptor = "()V"};
  if (!class->initializer && needs_initialization(body->side, class))
    class->initializer = side_add_method(body->side, class, member, write_initializer);
  if (class->initializer)
    body_call(body, operand_none(), side_function(body->side, class->initializer), NULL);
}

// Nobody can tell when a class of the JDK is initialized, so that waits until a field is used.
void body_initialize(JavaBody *body, JavaClass *class) {
  if (!class->is_of_jdk && !(body->method && body->method->class == class))
    run_initializer(body, class);
}

// All that the static block may run. The caller frees the array.
static GPtrArray *run_by(const JavaSide *side, const JavaMethod *block) {
  GPtrArray *functions = g_ptr_array_new();
  g_ptr_array_add(functions, block->function);
  side_close_calls(side, functions);
  return functions;
}

static bool is_static_block(const JavaMethod *method) {
  return !method->class->is_of_jdk && g_str_equal(method->member.name, "<clinit>");
}

// A block that prints does so only for the first object. Of two that need each other, the one that
// starts second sees the other's fields unset.
bool side_initialization_shows(const JavaSide *side) {
  FOR_EACH (const JavaMethod, block, side->called) {
    if (!is_static_block(block))
      continue;
    g_autoptr(GPtrArray) functions = run_by(side, block);
    FOR_EACH (const Function, function, functions)
      FOR_EACH_STATEMENT (const Statement, at, function)
        if (at->kind == STATEMENT_OUTPUT)
          return true;
    FOR_EACH (const JavaMethod, other, side->called) {
      if (other == block || !is_static_block(other) ||
          !g_ptr_array_find(functions, other->function, NULL))
        continue;
      g_autoptr(GPtrArray) further = run_by(side, other);
      if (g_ptr_array_find(further, block->function, NULL))
        return true;
    }
  }
  return false;
}

// ---- Fields

// In a model, a static method stands for the field of its name, such as System.out.
static void translate_missing_field(JavaBody *body, JvmOperation operation, JavaClass *class,
                                    MemberName name) {
  g_autofree char *getter = g_strconcat("()", name.descriptor, NULL);
  if (operation == JVM_GET_STATIC && class && class->origin == ORIGIN_MODEL &&
      side_declared_method(body->side, class, name.name, getter)) {
    body_call_static(body, class->name, name.name, getter);
    return;
  }
  if (class)
    body_unsupported(body, "the field %s.%s", class->record->name, name.name);
  if (operation == JVM_PUT_STATIC || operation == JVM_PUT_FIELD)
    body_pop_any(body);
  if (operation >= JVM_GET_FIELD)
    body_pop_any(body);
  if (operation == JVM_GET_STATIC || operation == JVM_GET_FIELD)
    body_push_nothing(body, name.descriptor);
}

// The objects in the JDK's static fields never change in a way that a program could see.
static Operand reach_statics(JavaBody *body, JavaField field, bool writes) {
  const bool is_initializing = body->method && body->method->class == field.class &&
                               g_str_equal(body->method->member.name, "<clinit>");
  const char *type = field.member->descriptor;
  if (writes ? !is_initializing
             : !field.class->is_of_jdk && descriptor_is_reference(type) &&
                   !descriptor_names(type, "java/lang/String") &&
                   !(field.member->flags & ACCESS_SYNTHETIC))
    body->side->has_shared_state = true;
  if (field.class->is_of_jdk && !is_initializing)
    run_initializer(body, field.class);
  body_initialize(body, field.class);
  return statics_of(body, field.class);
}

void translate_field(JavaBody *body, JvmOperation operation, MemberName name) {
  const bool is_static = operation <= JVM_PUT_STATIC;
  const bool writes = operation == JVM_PUT_STATIC || operation == JVM_PUT_FIELD;
  if (is_static && g_str_equal(name.name, ASSERTIONS_FLAG)) {
    writes ? (void)body_pop_any(body) : body_push(body, operand_bool(true));
    return;
  }
  JavaClass *class = need_class(body, name.class);
  const JavaField found = class_resolve_field(class, name.name, name.descriptor);
  if (!found.class || is_static != ((found.member->flags & ACCESS_STATIC) != 0) ||
      (found.member->value && writes)) {
    translate_missing_field(body, operation, class, name);
    return;
  }
  if (found.member->value) {
    translate_constant(body, found.member->value);
    return;
  }
  const Field *field = side_field(body->side, found);
  const Operand value = writes ? body_pop(body, field->type) : operand_none();
  const Operand base =
      is_static ? reach_statics(body, found, writes) : body_pop(body, body->side->reference);
  if (!is_static)
    body_check_null(body, base);
  if (writes)
    build_store(&body->builder, base, field, value);
  else
    body_push_result(body, build_load(&body->builder, base, field));
}

// ---- Objects

void translate_new(JavaBody *body, const char *name) {
  JavaClass *class = need_class(body, name);
  body->is_damaged |= *name == '[';
  if (!class || body->is_damaged) {
    body_push_nothing(body, "L");
    return;
  }
  body_initialize(body, class);
  side_create(body->side, class);
  const Operand object = build_new(&body->builder, body->side->reference, STORAGE_COLLECTED, 0);
  graph_last(body->builder.graph)->record = class->record;
  body_push(body, object);
}

// A real client's elements may be strings or numbers, and ours are neither.
static void rule_out_element(JavaBody *body, Operand object, const JavaClass *tested) {
  static const char *const wider[] = {"java/lang/Number", "java/lang/CharSequence",
                                      "java/io/Serializable", NULL};
  const bool is_model =
      tested->origin == ORIGIN_MODEL && tested->file && !g_str_has_prefix(tested->name, "tvla3/");
  if (!tested->base || !(is_model || g_strv_contains(wider, tested->name)))
    return;
  const JumpTarget is_other = graph_mark(body->builder.graph);
  body_branch_on_class(body, object, side_class(body->side, "tvla3/Element"), is_other);
  body_unsupported(body, "asking whether an element is a %s", tested->record->name);
  graph_last(body->builder.graph)->is_guarded = true;
  graph_place(body->builder.graph, is_other);
}

void translate_cast(JavaBody *body, const char *name) {
  Builder *builder = &body->builder;
  const Operand object = body_pop(body, body->side->reference);
  const JumpTarget fits = graph_mark(builder->graph), fails = graph_mark(builder->graph);
  build_branch(builder, object, OPERATOR_NOT_EQUAL, operand_zero_like(object), fits);
  const JavaClass *class = need_class(body, name);
  if (class)
    body_branch_on_class(body, object, class, fails);
  build_jump(builder, fits);
  graph_place(builder->graph, fails);
  if (class)
    rule_out_element(body, object, class);
  body_call_static(body, "tvla3/Errors", "classCast", "()Ljava/lang/Throwable;");
  body_throw(body, body_pop(body, body->side->reference));
  graph_place(builder->graph, fits);
  body_push(body, object);
}

void translate_instance_of(JavaBody *body, const char *name) {
  const Operand object = body_pop(body, body->side->reference);
  const JavaClass *class = need_class(body, name);
  Operand holds = operand_bool(false);
  if (class) {
    if (body->method && !body->method->class->is_of_jdk)
      rule_out_element(body, object, class);
    Statement *test = build_value(&body->builder, STATEMENT_IS_A, JAVA_BOOLEAN, &holds);
    test->left = object;
    test->record = class->record;
  }
  body_push(body, holds);
}
