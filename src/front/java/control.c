// Translates the bytecode of a method: its variables, its jumps and its handlers.
//
// Each instruction is translated once, with the stack that first leads to it. Where several ways
// meet, each copies its stack into the same temporaries.
#include "front/java/body.h"

#include "base/each.h"
#include "front/java/variables.h"

// An instruction to which some jump leads.
typedef struct JumpEntry {
  GArray *stack; // Operand; NULL if nothing leads there yet
  JumpTarget mark;
  bool is_written;
} JumpEntry;

// The code that picks among the handlers of some instructions.
typedef struct HandlerChoice {
  size_t instruction; // one of those
  JumpTarget mark;
} HandlerChoice;

typedef struct MethodTranslator {
  JavaBody body;
  const Bytecode *code;
  Webs *webs;
  GHashTable *variables; // a web -> its local
  JumpEntry *entries;    // by instruction
  size_t first_open;     // no entry before this one is waiting
  GArray *choices;       // HandlerChoice
  guint choices_written;
} MethodTranslator;

// ---- Variables

static void set_variable(MethodTranslator *translator, size_t web, size_t local) {
  g_hash_table_insert(translator->variables, GSIZE_TO_POINTER(web), GSIZE_TO_POINTER(local));
}

static const char *name_of(const MethodTranslator *translator, uint16_t slot, size_t instruction) {
  const char *name = bytecode_slot_name(translator->code, slot, instruction);
  g_autofree char *valid = name ? g_utf8_make_valid(name, -1) : NULL;
  return name ? program_name(translator->body.side->program, "%s", valid) : NULL;
}

// The receiver must stay in its local, so the variable of its slot gets a copy if it may change.
static void declare_parameters(MethodTranslator *translator) {
  Builder *builder = &translator->body.builder;
  Function *function = builder->function;
  uint16_t slot = 0;
  for (size_t local = function->owner ? 0 : 1; local <= function->parameter_count; local++) {
    set_variable(translator, web_of_parameter(translator->webs, slot), local);
    if (local > 0)
      function->locals[local].name = name_of(translator, slot, 0);
    slot += function->locals[local].type.bits == 64 ? 2 : 1;
  }
  FOR_EACH_VALUE (const JvmInstruction, at, translator->code->instructions)
    if (function->owner && at->operation == JVM_STORE && at->slot == 0) {
      const Operand copy = build_temporary(builder, function->locals[0].type);
      build_copy(builder, copy, operand_local(function, 0));
      set_variable(translator, web_of_parameter(translator->webs, 0), copy.local);
      break;
    }
}

// A store declares the variable, since some store comes before each load. In a model, what looks
// like a reference may be a text or a datum.
static Operand variable_of(MethodTranslator *translator, size_t index) {
  JavaBody *body = &translator->body;
  Function *function = body->builder.function;
  const JvmInstruction *at = bytecode_at(translator->code, index);
  const size_t web = web_of_instruction(translator->webs, index);
  gpointer known = NULL;
  if (!g_hash_table_lookup_extended(translator->variables, GSIZE_TO_POINTER(web), NULL, &known)) {
    body->is_damaged |= at->operation != JVM_STORE;
    const Type type = at->type == 'L' && body->stack->len > 0
                          ? g_array_index(body->stack, Operand, body->stack->len - 1).type
                          : side_type(body->side, &at->type);
    known = GSIZE_TO_POINTER(function_add_local(function, NULL, type));
    set_variable(translator, web, GPOINTER_TO_SIZE(known));
  }
  Local *local = &function->locals[GPOINTER_TO_SIZE(known)];
  if (!local->name && GPOINTER_TO_SIZE(known) != 0)
    local->name = name_of(translator, at->slot, index + (at->operation == JVM_STORE));
  return operand_local(function, GPOINTER_TO_SIZE(known));
}

static void increment(JavaBody *body, Operand variable, int32_t amount) {
  body_spill(body, variable);
  body_push_result(body, body_compute(body, body_convert(body, variable, JAVA_INT),
                                      amount < 0 ? OPERATOR_SUBTRACT : OPERATOR_ADD,
                                      java_int(ABS(amount))));
  body_store(body, variable);
}

// ---- Jumps

static GArray *new_entry_stack(MethodTranslator *translator, size_t target) {
  GArray *stack = g_array_copy(translator->body.stack);
  if (webs_is_join(translator->webs, target))
    FOR_EACH_VALUE (Operand, value, stack)
      *value = build_temporary(&translator->body.builder,
                               value->type.kind == TYPE_BOOL ? JAVA_INT : value->type);
  return stack;
}

// The stack stays as it is, for the other ways out of the instruction.
static void jump_to(MethodTranslator *translator, size_t target) {
  JavaBody *body = &translator->body;
  JumpEntry *entry = &translator->entries[target];
  if (!entry->stack) {
    *entry =
        (JumpEntry){new_entry_stack(translator, target), graph_mark(body->builder.graph), false};
    translator->first_open = MIN(translator->first_open, target);
  }
  GArray *stack = body->stack;
  body->stack = g_array_copy(stack);
  body->last_result = NO_INDEX;
  body->is_damaged |= stack->len != entry->stack->len;
  for (guint i = entry->stack->len; i-- > 0 && !body->is_damaged;) {
    const Operand place = g_array_index(entry->stack, Operand, i);
    if (g_array_index(body->stack, Operand, i).local == place.local)
      body_pop_any(body);
    else
      body_store(body, place);
  }
  g_array_unref(body->stack);
  body->stack = stack;
  build_jump(&body->builder, entry->mark);
}

// The test is turned round, so that it reads as in the source.
static void jump_if(MethodTranslator *translator, Operand left, Operator op, Operand right,
                    size_t target) {
  static const Operator opposites[] = {
      [OPERATOR_EQUAL] = OPERATOR_NOT_EQUAL,    [OPERATOR_NOT_EQUAL] = OPERATOR_EQUAL,
      [OPERATOR_LESS] = OPERATOR_GREATER_EQUAL, [OPERATOR_GREATER_EQUAL] = OPERATOR_LESS,
      [OPERATOR_GREATER] = OPERATOR_LESS_EQUAL, [OPERATOR_LESS_EQUAL] = OPERATOR_GREATER};
  Builder *builder = &translator->body.builder;
  const JumpTarget jumps = graph_mark(builder->graph), stays = graph_mark(builder->graph);
  build_branch(builder, left, opposites[op], right, jumps);
  build_jump(builder, stays);
  graph_place(builder->graph, jumps);
  jump_to(translator, target);
  graph_place(builder->graph, stays);
}

// Two longs are compared by `lcmp` and a test of its result, which become one branch.
static bool tests_longs(const MethodTranslator *translator, size_t index) {
  const JvmInstruction *at = bytecode_at(translator->code, index);
  return index > 0 && at->operation == JVM_IF && at->count == 1 && at->type == 'I' &&
         at[-1].operation == JVM_COMPARE && at[-1].type == 'J' &&
         !webs_is_join(translator->webs, index);
}

static void translate_if(MethodTranslator *translator, size_t index) {
  JavaBody *body = &translator->body;
  const JvmInstruction *at = bytecode_at(translator->code, index);
  const bool of_longs = tests_longs(translator, index);
  Type type = of_longs ? JAVA_LONG : side_type(body->side, &at->type);
  const Operand right = at->count == 2 || of_longs ? body_pop(body, type) : operand_none();
  Operand left = body_pop_any(body);
  if (left.type.kind == TYPE_BOOL && !operand_exists(right) && at->type == 'I' &&
      at->op < OPERATOR_LESS)
    type = JAVA_BOOLEAN;
  left = body_convert(body, left, type);
  if (at->type == 'L' && operand_exists(right))
    body_rule_out_literal(body, left, right);
  jump_if(translator, left, at->op, operand_exists(right) ? right : operand_zero_like(left),
          at->target);
}

static void translate_switch(MethodTranslator *translator, const JvmInstruction *at) {
  if (at->cases) {
    const Operand key = body_pop(&translator->body, JAVA_INT);
    FOR_EACH_VALUE (const JvmCase, each, at->cases)
      jump_if(translator, key, OPERATOR_EQUAL, java_int(each->key), each->target);
  }
  jump_to(translator, at->target);
}

// ---- Handlers

static bool covers(const JvmHandler *handler, size_t instruction) {
  return handler->start <= instruction && instruction < handler->end;
}

// Instructions that follow each other share their choice, as long as no handler starts or ends.
static JumpTarget handler_at(MethodTranslator *translator, size_t index) {
  GArray *choices = translator->choices;
  const HandlerChoice *last =
      choices->len > 0 ? &g_array_index(choices, HandlerChoice, choices->len - 1) : NULL;
  bool is_covered = false, is_like_last = last != NULL;
  FOR_EACH_VALUE (const JvmHandler, handler, translator->code->handlers) {
    is_covered |= covers(handler, index);
    is_like_last = is_like_last && covers(handler, index) == covers(handler, last->instruction);
  }
  if (!is_covered || is_like_last)
    return is_covered ? last->mark : NO_INDEX;
  const HandlerChoice choice = {index, graph_mark(translator->body.builder.graph)};
  g_array_append_val(choices, choice);
  return choice.mark;
}

// A `finally` of the JDK passes every exception on.
static void note_catch(JavaBody *body, const JavaClass *caught) {
  JavaSide *side = body->side;
  if (!caught && body->method->class->is_of_jdk)
    return;
  const char *name = caught ? caught->name : "java/lang/Throwable";
  side->caught->null |=
      java_class_is(side, side_class(side, "java/lang/NullPointerException"), name);
  side->caught->bounds |=
      java_class_is(side, side_class(side, "java/lang/ArrayIndexOutOfBoundsException"), name);
}

// No exception is of a class that is missing.
static void write_choice(MethodTranslator *translator, HandlerChoice choice) {
  JavaBody *body = &translator->body;
  graph_place(body->builder.graph, choice.mark);
  body->builder.location.line = MAX(bytecode_at(translator->code, choice.instruction)->line, 1);
  body->handler = NO_INDEX;
  g_array_set_size(body->stack, 0);
  body_push(body, body->exception);
  FOR_EACH_VALUE (const JvmHandler, handler, translator->code->handlers) {
    const JavaClass *class = handler->class ? side_class(body->side, handler->class) : NULL;
    if (!covers(handler, choice.instruction) || (handler->class && !class))
      continue;
    const JumpTarget otherwise = graph_mark(body->builder.graph);
    note_catch(body, class);
    if (class)
      body_branch_on_class(body, body->exception, class, otherwise);
    jump_to(translator, handler->target);
    graph_place(body->builder.graph, otherwise);
  }
  body_throw(body, body->exception);
}

// ---- Instructions

static void translate_return(JavaBody *body) {
  const Type type = body->builder.function->result;
  const Operand result = type.kind == TYPE_VOID ? operand_none() : body_pop(body, type);
  build_statement(&body->builder, STATEMENT_RETURN)->left = result;
}

// Pops a reference that no statement will use, but that must not be null. With one thread, that is
// all that a monitor does.
static Operand pop_object(JavaBody *body) {
  const Operand object = body_pop(body, body->side->reference);
  body_check_null(body, object);
  build_check(&body->builder, object, OPERATOR_NOT_EQUAL, operand_zero_like(object), FAULT_NULL);
  return object;
}

static void translate_instruction(MethodTranslator *translator, size_t index) {
  JavaBody *body = &translator->body;
  const JvmInstruction *at = bytecode_at(translator->code, index);
  switch (at->operation) {
  case JVM_NOTHING:
    break;
  case JVM_NULL:
    body_push(body, operand_constant(body->side->reference, 0));
    break;
  case JVM_CONSTANT:
    translate_constant(body, &at->constant);
    break;
  case JVM_LOAD:
    body_push(body, variable_of(translator, index));
    break;
  case JVM_STORE:
    body_store(body, variable_of(translator, index));
    break;
  case JVM_INCREMENT:
    increment(body, variable_of(translator, index), at->count);
    break;
  case JVM_POP:
  case JVM_DUPLICATE:
  case JVM_SWAP:
    translate_shuffle(body, at);
    break;
  case JVM_ARITHMETIC:
  case JVM_NEGATE:
  case JVM_UNSIGNED_SHIFT:
  case JVM_CONVERT:
  case JVM_COMPARE:
    if (!tests_longs(translator, index + 1))
      translate_arithmetic(body, at);
    break;
  case JVM_ARRAY_LOAD:
  case JVM_ARRAY_STORE:
  case JVM_NEW_ARRAY:
  case JVM_ARRAY_LENGTH:
    translate_array(body, at);
    break;
  case JVM_GET_STATIC:
  case JVM_PUT_STATIC:
  case JVM_GET_FIELD:
  case JVM_PUT_FIELD:
    translate_field(body, at->operation, at->constant.member);
    break;
  case JVM_INVOKE_VIRTUAL:
  case JVM_INVOKE_SPECIAL:
  case JVM_INVOKE_STATIC:
    translate_call(body, at->operation, at->constant.member);
    break;
  case JVM_INVOKE_DYNAMIC:
    translate_call_site(body, &at->constant);
    break;
  case JVM_NEW:
    translate_new(body, at->constant.text);
    break;
  case JVM_CAST:
    translate_cast(body, at->constant.text);
    break;
  case JVM_INSTANCE_OF:
    translate_instance_of(body, at->constant.text);
    break;
  case JVM_MONITOR:
    pop_object(body);
    break;
  case JVM_IF:
    translate_if(translator, index);
    break;
  case JVM_SWITCH:
    translate_switch(translator, at);
    break;
  case JVM_RETURN:
    translate_return(body);
    break;
  case JVM_THROW:
    body_throw(body, pop_object(body));
    break;
  case JVM_SUBROUTINE:
    body_unsupported(body, "a `finally` that was compiled for Java 5 or before");
    break;
  }
}

static void write_from(MethodTranslator *translator, size_t index) {
  JavaBody *body = &translator->body;
  JumpEntry *entry = &translator->entries[index];
  entry->is_written = true;
  graph_place(body->builder.graph, entry->mark);
  g_array_append_vals(g_array_set_size(body->stack, 0), entry->stack->data, entry->stack->len);
  body->last_result = NO_INDEX;
  do {
    const JvmInstruction *at = bytecode_at(translator->code, index);
    body->builder.location.line = MAX(at->line, 1);
    body->handler = handler_at(translator, index);
    translate_instruction(translator, index);
    if (!instruction_goes_on(at))
      return;
  } while (!webs_is_join(translator->webs, ++index));
  jump_to(translator, index);
}

static void write_all(MethodTranslator *translator) {
  jump_to(translator, 0);
  for (const size_t count = translator->code->instructions->len;;) {
    const JumpEntry *entry = &translator->entries[translator->first_open];
    if (translator->first_open < count && entry->stack && !entry->is_written)
      write_from(translator, translator->first_open);
    else if (translator->first_open < count)
      translator->first_open++;
    else if (translator->choices_written < translator->choices->len)
      write_choice(translator, g_array_index(translator->choices, HandlerChoice,
                                             translator->choices_written++));
    else
      return;
  }
}

// The lines of a constructor include those of the fields' initializers, wherever they stand.
static void locate(JavaSide *side, const JavaMethod *method, const Bytecode *code) {
  Function *function = method->function;
  function->location = side_locate(side, method->class, bytecode_at(code, 0)->line);
  function->end = function->location;
  function->end.line =
      MAX(function->end.line, bytecode_at(code, code->instructions->len - 1)->line);
}

// Collections refer to threads, streams, reflection and serialization, on paths that a client does
// not take. No run could get far in those, and they would bring in half of the JDK.
static bool lies_beyond_collections(JavaSide *side, const JavaClass *class) {
  static const char *const packages[] = {"java/lang",          "java/math",         "java/util",
                                         "java/util/function", "jdk/internal/util", NULL};
  g_autofree char *package = g_path_get_dirname(class->name);
  return class->is_of_jdk && class->origin == ORIGIN_LIBRARY &&
         !g_strv_contains(packages, package) && !java_class_is(side, class, "java/lang/Throwable");
}

void write_bytecode(JavaSide *side, const JavaMethod *method) {
  const bool is_left_out = lies_beyond_collections(side, method->class);
  const bool has_code = !is_left_out && !(method->member.flags & (ACCESS_NATIVE | ACCESS_ABSTRACT));
  g_autoptr(Bytecode) code = has_code ? bytecode_decode(method->file, &method->member) : NULL;
  if (code)
    locate(side, method, code);
  MethodTranslator translator = {.body = body_start(side, method, method->function), .code = code};
  if (!code) {
    translator.body.is_damaged = has_code;
    if (is_left_out)
      body_unsupported(&translator.body, "the JDK's class %s", method->class->record->name);
    else
      body_unsupported(&translator.body, "the native method %s.%s", method->class->record->name,
                       method->member.name);
    body_finish(&translator.body);
    return;
  }
  g_autoptr(Webs) webs = translator.webs = webs_new(code);
  g_autoptr(GHashTable) variables = translator.variables = g_hash_table_new(NULL, NULL);
  g_autoptr(GArray) choices = translator.choices = g_array_new(false, false, sizeof(HandlerChoice));
  g_autofree JumpEntry *entries = translator.entries = g_new0(JumpEntry, code->instructions->len);
  declare_parameters(&translator);
  write_all(&translator);
  body_finish(&translator.body);
  for (guint i = 0; i < code->instructions->len; i++)
    g_clear_pointer(&entries[i].stack, g_array_unref);
}
