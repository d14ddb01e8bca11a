// Writes the client's class for each side (ir/object_client.h). A driver turns plain values into
// arguments, makes one call, and turns the result or the exception into a plain value again.
#include "front/java/interface.h"

#include "base/each.h"
#include "front/java/body.h"
#include "ir/passes/rewrite.h"

typedef struct JavaClient {
  JavaSide *side;
  Side which;
  JavaClass *class; // of the objects
  Record *holder;
  const Field *object;
  const Field *iterator; // null while the client has none; NULL if it never has
  const Field *lists;    // whether that is a ListIterator; or NULL
  Function *classify;    // gives an exception object's index in Program.exceptions
} JavaClient;

static const char OBJECT_TYPE[] = "Ljava/lang/Object;";

static Operand self(const JavaBody *body) {
  return operand_local(body->builder.function, 0);
}

// ---- Arguments

static void declare_parameters(const JavaClient *client, const MemberCall *call, Function *driver) {
  for (size_t i = 0; i < call->arity && !call->obstacle; i++) {
    const MemberParameter *parameter = &call->parameters[i];
    const Type type =
        parameter->kind == ARGUMENT_OBJECT ? type_reference_to(client->holder) : parameter->value;
    if (type.kind != TYPE_VOID)
      driver->parameter_count = function_add_local(driver, parameter->name, type);
    if (parameter->may_be_null)
      driver->parameter_count = function_add_local(
          driver, program_name(client->side->program, "%s is null", parameter->name), JAVA_BOOLEAN);
  }
}

// A run goes on here, but a proof, which must cover what other clients pass, does not.
static void stop_proofs(Builder *builder, const char *construct) {
  Operand is_run;
  build_value(builder, STATEMENT_CHOOSE, JAVA_BOOLEAN, &is_run)->right = operand_bool(true);
  build_guard(builder, is_run, OPERATOR_EQUAL, operand_bool(true), construct);
}

static void push_primitive(JavaBody *body, Operand value, const char *type) {
  const char primitive = descriptor_is_reference(type) ? descriptor_unboxed(type) : *type;
  if (value.type.kind == TYPE_INT && value.type.bits < JAVA_INT.bits) {
    const Operand narrow = value;
    build_value(&body->builder, STATEMENT_CONVERT, JAVA_INT, &value)->left = narrow;
  }
  body_push(body, value);
  if (primitive == 'F' || primitive == 'D')
    body_convert_primitive(body, 'I', primitive);
  body_adapt(body, &primitive, type);
}

static Operand new_array_of(JavaBody *body, const int64_t *items) {
  int64_t length = 0;
  while (items[length] != 0)
    length++;
  const Operand array =
      body_new_array(body, side_class(body->side, "[Ljava/lang/Object;"), java_int(length));
  for (int64_t i = 0; i < length; i++) {
    body_push_box(body, side_class(body->side, "tvla3/Element"),
                  operand_constant((Type){.kind = TYPE_DATA}, items[i]));
    build_store(&body->builder, array, side_element(body->side, 'L'), body_pop_any(body));
    graph_last(body->builder.graph)->index = java_int(i);
  }
  return array;
}

// A run always takes one of the samples. A proof must cover other sequences too, and cannot.
static void push_sample(JavaBody *body, ArgumentKind kind, Operand number) {
  Builder *builder = &body->builder;
  stop_proofs(builder, "an argument that is a sequence of any length");
  const Operand array = build_temporary(builder, body->side->reference);
  const Operand chosen =
      body_compute(body, number, OPERATOR_REMAINDER, operand_constant(number.type, SAMPLE_COUNT));
  for (int64_t i = 0; i < SAMPLE_COUNT; i++) {
    const JumpTarget otherwise = graph_mark(builder->graph);
    build_branch(builder, chosen, OPERATOR_EQUAL, operand_constant(number.type, i), otherwise);
    build_copy(builder, array, new_array_of(body, sample_items(i)));
    graph_place(builder->graph, otherwise);
  }
  if (kind == ARGUMENT_ARRAY) {
    body_push(body, array);
    return;
  }
  translate_new(body, "java/util/ArrayList");
  translate_shuffle(body, &(JvmInstruction){.operation = JVM_DUPLICATE, .count = 1});
  body_push(body, array);
  body_call_static(body, "java/util/Arrays", "asList", "([Ljava/lang/Object;)Ljava/util/List;");
  translate_call(body, JVM_INVOKE_SPECIAL,
                 (MemberName){"java/util/ArrayList", "<init>", "(Ljava/util/Collection;)V"});
}

static void push_value(JavaBody *body, const JavaClient *client, ArgumentKind kind, Operand value,
                       const char *type) {
  static const char *const boxes[] = {[ARGUMENT_ELEMENT] = "tvla3/Element",
                                      [ARGUMENT_STRING] = "tvla3/ClientString",
                                      [ARGUMENT_COMPARATOR] = "tvla3/Ranking",
                                      [ARGUMENT_CONSUMER] = "tvla3/Printer",
                                      [ARGUMENT_PREDICATE] = "tvla3/Likeness"};
  if (kind <= ARGUMENT_BOXED)
    push_primitive(body, value, type);
  else if (kind >= ARGUMENT_ARRAY)
    push_sample(body, kind, value);
  else if (kind == ARGUMENT_OBJECT)
    body_push(body, build_load(&body->builder, value, client->object));
  else
    body_push_box(body, side_class(body->side, boxes[kind]), value);
}

static void push_value_or_null(JavaBody *body, const JavaClient *client, ArgumentKind kind,
                               Operand value, Operand is_null, const char *type) {
  Builder *builder = &body->builder;
  const JumpTarget otherwise = graph_mark(builder->graph), end = graph_mark(builder->graph);
  const Operand argument = build_temporary(builder, side_type(body->side, type));
  build_branch(builder, is_null, OPERATOR_EQUAL, operand_bool(true), otherwise);
  if (!descriptor_is_reference(type))
    build_fault(builder, FAULT_NULL);
  build_copy(builder, argument, operand_zero_like(argument));
  build_jump(builder, end);
  graph_place(builder->graph, otherwise);
  push_value(body, client, kind, value, type);
  body_store(body, argument);
  graph_place(builder->graph, end);
  body_push(body, argument);
}

static void push_arguments(JavaBody *body, const JavaClient *client, const MemberCall *call,
                           const char *descriptor) {
  const Function *driver = body->builder.function;
  const MemberParameter *parameter = call->parameters;
  size_t local = 0;
  FOR_EACH_PARAMETER (type, descriptor) {
    const Operand value =
        parameter->value.kind == TYPE_VOID ? operand_none() : operand_local(driver, ++local);
    if (parameter->takes_other_classes)
      stop_proofs(&body->builder, "an argument that may be of another class");
    if (parameter->may_be_null)
      push_value_or_null(body, client, parameter->kind, value, operand_local(driver, ++local),
                         type);
    else
      push_value(body, client, parameter->kind, value, type);
    parameter++;
  }
}

// ---- Results

static bool returns_string(const JavaCall *call) {
  return g_str_has_suffix(call->method[SIDE_SUPER]->member.descriptor, ")Ljava/lang/String;") &&
         g_str_has_suffix(call->method[SIDE_SUB]->member.descriptor, ")Ljava/lang/String;");
}

static Type result_type(const JavaClient *client, const JavaCall *call) {
  const ResultKind kind = call->call->obstacle ? RESULT_NONE : call->call->result;
  if (kind == RESULT_PRIMITIVE)
    return side_type(client->side, descriptor_result(call->method[SIDE_SUPER]->member.descriptor));
  if (kind == RESULT_OBJECT)
    return type_reference_to(client->holder);
  if (kind < RESULT_ELEMENT || kind > RESULT_MEMBERS)
    return (Type){.kind = TYPE_VOID};
  return (Type){.kind = TYPE_DATA, .is_string = returns_string(call)};
}

static void write_return(Builder *builder, Operand value) {
  build_statement(builder, STATEMENT_RETURN)->left = value;
}

static void return_if_same(Builder *builder, Operand object, Operand other, Operand result) {
  const JumpTarget otherwise = graph_mark(builder->graph);
  build_branch(builder, object, OPERATOR_EQUAL, other, otherwise);
  write_return(builder, result);
  graph_place(builder->graph, otherwise);
}

// An object that the call was given is returned in the holder that it has.
static Operand hold(JavaBody *body, const JavaClient *client, Operand object) {
  Builder *builder = &body->builder;
  const Function *driver = builder->function;
  return_if_same(builder, object, operand_zero_like(object), operand_constant(driver->result, 0));
  for (size_t local = 0; local <= driver->parameter_count; local++) {
    const Operand holder = operand_local(driver, local);
    if (holder.type.kind == TYPE_REFERENCE)
      return_if_same(builder, object, build_load(builder, holder, client->object), holder);
  }
  body_push(body, object);
  translate_instance_of(body, client->class->name);
  build_guard(builder, body_pop_any(body), OPERATOR_EQUAL, operand_bool(true),
              "a result that is of another class");
  const Operand holder = build_new(builder, driver->result, STORAGE_COLLECTED, 0);
  build_store(builder, holder, client->object, object);
  return holder;
}

static void open_iterator(JavaBody *body, const JavaClient *client, bool lists) {
  const Operand iterator = body_pop(body, body->side->reference);
  build_check(&body->builder, iterator, OPERATOR_NOT_EQUAL, operand_zero_like(iterator),
              FAULT_NULL);
  build_store(&body->builder, self(body), client->iterator, iterator);
  if (client->lists)
    build_store(&body->builder, self(body), client->lists, operand_bool(lists));
}

static Operand pop_result(JavaBody *body, const JavaClient *client, const JavaCall *call) {
  const ResultKind kind = call->call->result;
  const char *type = descriptor_result(call->method[client->which]->member.descriptor);
  const char *expected = descriptor_result(call->method[SIDE_SUPER]->member.descriptor);
  if (kind == RESULT_ITERATOR || kind == RESULT_LIST_ITERATOR)
    open_iterator(body, client, kind == RESULT_LIST_ITERATOR);
  if (kind == RESULT_OBJECT)
    return hold(body, client, body_pop(body, body->side->reference));
  if (body->builder.function->result.kind == TYPE_VOID)
    return operand_none();
  body_adapt(body, type, kind == RESULT_PRIMITIVE ? expected : OBJECT_TYPE);
  const Type result = body->builder.function->result;
  if (kind == RESULT_PRIMITIVE)
    return body_pop(body, result);
  body_call_static(body, "tvla3/Client",
                   kind == RESULT_ELEMENT   ? "identity"
                   : result.is_string       ? "characters"
                   : kind == RESULT_MEMBERS ? "members"
                                            : "content",
                   "(Ljava/lang/Object;)Ltvla3/Datum;");
  const Operand datum = build_temporary(&body->builder, result);
  build_copy(&body->builder, datum, body_pop_any(body));
  return datum;
}

// ---- Drivers

static void push_receiver(JavaBody *body, const JavaClient *client, const JavaCall *call) {
  Builder *builder = &body->builder;
  const Receiver receiver = call->call->receiver;
  if (receiver == RECEIVER_NEW) {
    translate_new(body, client->class->name);
    build_store(builder, self(body), client->object, g_array_index(body->stack, Operand, 0));
    return;
  }
  const Operand object = build_load(
      builder, self(body), receiver == RECEIVER_OBJECT ? client->object : client->iterator);
  if (receiver == RECEIVER_ITERATOR)
    build_require(builder, object, OPERATOR_NOT_EQUAL, operand_zero_like(object));
  if (receiver == RECEIVER_ITERATOR &&
      !g_str_equal(call->receiver[SIDE_SUPER]->name, "java/util/Iterator"))
    build_require(builder, build_load(builder, self(body), client->lists), OPERATOR_EQUAL,
                  operand_bool(true));
  body_push(body, object);
}

// Whether the call may keep them open is known only later (keep_iterators_open).
static void close_iterators(JavaBody *body, const JavaClient *client) {
  const Function *driver = body->builder.function;
  for (size_t local = 0; client->iterator && local <= driver->parameter_count; local++)
    if (driver->locals[local].type.kind == TYPE_REFERENCE)
      build_store(&body->builder, operand_local(driver, local), client->iterator,
                  operand_constant(client->iterator->type, 0));
}

static void write_call(JavaBody *body, const JavaClient *client, const JavaCall *call) {
  Builder *builder = &body->builder;
  const ClassMember *member = &call->method[client->which]->member;
  const Receiver receiver = call->call->receiver;
  body->handler = graph_mark(builder->graph);
  if (receiver == RECEIVER_OBJECT)
    close_iterators(body, client);
  push_receiver(body, client, call);
  push_arguments(body, client, call->call, member->descriptor);
  translate_call(
      body, receiver == RECEIVER_NEW ? JVM_INVOKE_SPECIAL : JVM_INVOKE_VIRTUAL,
      (MemberName){call->receiver[client->which]->name, member->name, member->descriptor});
  write_return(builder, pop_result(body, client, call));
  graph_place(builder->graph, body->handler);
  body->handler = NO_INDEX;
  body_throw(body, body_call(body, operand_none(), client->classify, &body->exception));
}

static Function *write_driver(const JavaClient *client, const JavaCall *call) {
  const MemberCall *member = call->call;
  Program *program = client->side->program;
  const char *name = member->receiver == RECEIVER_ITERATOR
                         ? program_name(program, "it.%s", member->name)
                         : member->name;
  Function *driver = program_add_function(program, name, client->holder, client->holder->location);
  driver->is_driver = true;
  driver->origin = ORIGIN_MODEL;
  driver->is_constructor = member->receiver == RECEIVER_NEW;
  driver->result = result_type(client, call);
  GPtrArray *table =
      driver->is_constructor ? client->holder->constructors : client->holder->methods;
  driver->slot = driver->is_constructor ? NO_INDEX : table->len;
  g_ptr_array_add(table, driver);
  declare_parameters(client, member, driver);
  JavaBody body = body_start(client->side, NULL, driver);
  if (member->obstacle)
    build_unsupported(&body.builder, member->obstacle);
  else
    write_call(&body, client, call);
  body_finish(&body);
  return driver;
}

// ---- What is known only once all is translated

static size_t exception_of(const JavaClient *client, const JavaClass *class, GHashTable *known) {
  if (!class->base)
    return 0;
  if (!g_hash_table_contains(known, class)) {
    const Exception exception = {.name = class->record->name,
                                 .base = exception_of(client, class->base, known)};
    g_hash_table_insert(known, (gpointer) class,
                        GSIZE_TO_POINTER(program_add_exception(client->side->program, exception)));
  }
  return GPOINTER_TO_SIZE(g_hash_table_lookup(known, class));
}

// JavaClass: those that are created, each before those that it extends.
static GPtrArray *list_exceptions(JavaSide *side) {
  GPtrArray *classes = g_ptr_array_new();
  FOR_EACH (JavaClass, class, side->created) {
    guint at = 0;
    while (at < classes->len && !java_class_extends(class, classes->pdata[at]))
      at++;
    if (java_class_is(side, class, "java/lang/Throwable"))
      g_ptr_array_insert(classes, (gint)at, class);
  }
  return classes;
}

static void write_classify(const JavaClient *client) {
  JavaBody body = body_start(client->side, NULL, client->classify);
  g_autoptr(GPtrArray) classes = list_exceptions(client->side);
  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  FOR_EACH (const JavaClass, class, classes) {
    const JumpTarget otherwise = graph_mark(body.builder.graph);
    body_branch_on_class(&body, operand_local(client->classify, 1), class, otherwise);
    if (g_str_equal(class->name, "tvla3/Errors$NullFault"))
      build_fault(&body.builder, FAULT_NULL);
    else if (g_str_equal(class->name, "tvla3/Errors$BoundsFault"))
      build_fault(&body.builder, FAULT_BOUNDS);
    else
      write_return(&body.builder, operand_constant(client->classify->result,
                                                   (int64_t)exception_of(client, class, known)));
    graph_place(body.builder.graph, otherwise);
  }
  body_unsupported(&body, "throwing what is no exception");
  graph_last(body.builder.graph)->is_guarded = true;
  body_finish(&body);
}

// Iterators, strings, exceptions and the objects that are being built are no part of the structure.
static bool changes_structure(const JavaClient *client, const Function *driver) {
  JavaSide *side = client->side;
  const Record *iterator = side_class(side, "java/util/Iterator")->record;
  g_autoptr(GPtrArray) functions = g_ptr_array_new();
  g_ptr_array_add(functions, (gpointer)driver);
  side_close_calls(side, functions);
  FOR_EACH (const Function, function, functions)
    FOR_EACH_STATEMENT (const Statement, at, function)
      if (at->kind == STATEMENT_STORE && function->origin != ORIGIN_MODEL &&
          !(function->is_constructor && at->left.local == 0) &&
          !class_extends(at->field->record, iterator))
        return true;
  return false;
}

static void keep_iterators_open(const JavaClient *client, Function *driver) {
  FOR_EACH_STATEMENT (Statement, at, driver)
    if (at->kind == STATEMENT_STORE && at->field == client->iterator &&
        at->right.local == NO_INDEX) {
      const size_t next = at->next;
      *at = statement_make(STATEMENT_SKIP, at->location);
      at->next = next;
    }
  function_reorder(driver);
}

// The client never calls forEachRemaining. That of the JDK does what `hasNext` and `next` do.
static bool overrides_traversal(JavaSide *side) {
  JavaClass *iterator = side_class(side, "java/util/Iterator");
  const JavaMethod *traversal =
      side_declared_method(side, iterator, "forEachRemaining", "(Ljava/util/function/Consumer;)V");
  FOR_EACH (JavaClass, class, side->created) {
    const JavaMethod *own =
        java_class_extends(class, iterator) ? side_select(side, class, traversal) : NULL;
    if (own && !own->class->is_of_jdk)
      return true;
  }
  return false;
}

static void stop_proofs_at_start(Rewriter *rewriter, const Statement *at) {
  if (rewriter->index == 0)
    stop_proofs(&rewriter->builder, "an iterator with a forEachRemaining of its own");
  rewriter_keep(rewriter, at);
}

// A driver stands where the method that it calls does.
static void locate_driver(const JavaClient *client, const JavaCall *call, Function *driver) {
  const JavaMethod *method = call->method[client->which];
  if (!method || !method->function || call->call->receiver == RECEIVER_ITERATOR)
    return;
  driver->location = method->function->location;
  driver->end = method->function->end;
  FOR_EACH_STATEMENT (Statement, at, driver)
    at->location = driver->location;
}

// ---- The interface

static JavaClient start_client(const JavaPair *pair, Side which) {
  JavaSide *side = pair->sides[which];
  Program *program = side->program;
  const Location location = pair->classes[which]->record->location;
  JavaClient client = {side, which, pair->classes[which],
                       .holder = program_add_class(program, pair->names[which], location),
                       .classify = program_add_function(program, "classify", NULL, location)};
  client.holder->end = (Location){0};
  client.object = program_add_field(program, client.holder, "this", side->reference, location);
  FOR_EACH (const MemberCall, call, pair->client->calls) {
    if (call->result >= RESULT_ITERATOR && !client.iterator)
      client.iterator = program_add_field(program, client.holder, "it", side->reference, location);
    if (call->result == RESULT_LIST_ITERATOR && !client.lists)
      client.lists = program_add_field(program, client.holder, "lists", JAVA_BOOLEAN, location);
  }
  client.classify->origin = ORIGIN_MODEL;
  client.classify->result = (Type){.kind = TYPE_EXCEPTION};
  client.classify->parameter_count = function_add_local(client.classify, NULL, side->reference);
  return client;
}

Interface *pair_write_drivers(JavaPair *pair) {
  const JavaClient clients[] = {start_client(pair, SIDE_SUPER), start_client(pair, SIDE_SUB)};
  Interface *interface = interface_new(clients[SIDE_SUPER].holder, clients[SIDE_SUB].holder);
  interface->object_client = g_steal_pointer(&pair->client);
  g_autoptr(GPtrArray) operations = g_ptr_array_new();
  FOR_EACH_VALUE (const JavaCall, call, pair->calls) {
    const Function *super = write_driver(&clients[SIDE_SUPER], call);
    Operation *operation = interface_add(interface, super, write_driver(&clients[SIDE_SUB], call));
    operation->member = call->call;
    if (operation->constructor)
      constructor_pass_arguments(operation, super->location);
    g_ptr_array_add(operations, operation);
  }
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    side_complete(pair->sides[side]);
    write_classify(&clients[side]);
    interface->shares_globals |=
        pair->sides[side]->has_shared_state || side_initialization_shows(pair->sides[side]);
  }
  FOR_EACH_VALUE (const JavaCall, call, pair->calls) {
    const Operation *operation = operations->pdata[call_index];
    const bool may_close = clients[SIDE_SUPER].iterator && call->call->receiver == RECEIVER_OBJECT;
    call->call->closes_iterator =
        may_close && changes_structure(&clients[SIDE_SUPER], operation->method[SIDE_SUPER]);
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
      locate_driver(&clients[side], call, (Function *)operation->method[side]);
      if (may_close && !call->call->closes_iterator)
        keep_iterators_open(&clients[side], (Function *)operation->method[side]);
      if (call->call->result >= RESULT_ITERATOR && overrides_traversal(pair->sides[side]))
        function_rewrite((Function *)operation->method[side], stop_proofs_at_start, NULL);
    }
  }
  interface_infer_roles(interface);
  return interface;
}
