// Writes a body as a person would: a result that is used once and at once gets no variable.
#include "apps/adapt/writer.h"

#include "base/each.h"

#include <inttypes.h>

typedef struct BodyWriter {
  const AdapterNames *adapter_names;
  const Function *goal;
  const Instruction *instructions;
  size_t uses[BODY_MAX_VARIABLES];
  const char *texts[BODY_MAX_VARIABLES]; // a name, or the call itself
  bool is_crowded;                       // every read gets a variable, to keep the lines short
  GPtrArray *strings;
  GPtrArray *names; // of the locals
} BodyWriter;

G_GNUC_PRINTF(2, 3) static char *say(BodyWriter *writer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_ptr_array_add(writer->strings, text);
  return text;
}

static const char *integer_text(BodyWriter *writer, const Sum *sum) {
  g_autoptr(GString) out = g_string_new(NULL);
  // What is added comes before what is subtracted, and results before parameters.
  for (int round = 0; round < 4; round++)
    for (size_t i = 0; i <= sum->count; i++) {
      Value factor = i < sum->count ? sum->factors[i] : sum->constant;
      bool is_result = i < sum->count && sum->variables[i] > writer->goal->parameter_count;
      int sign = round < 2 ? 1 : -1;
      if (factor == 0 || (factor > 0) != (sign > 0) || is_result != (round % 2 == 0))
        continue;
      uint64_t size = sign > 0 ? (uint64_t)factor : -(uint64_t)factor;
      g_string_append(out, out->len > 0 ? (sign > 0 ? " + " : " - ") : sign > 0 ? "" : "-");
      if (i == sum->count || size != 1)
        g_string_append_printf(out, "%" PRIu64 "%s", size, i < sum->count ? " * " : "");
      g_string_append(out, i < sum->count ? writer->texts[sum->variables[i]] : "");
    }
  return say(writer, "%s", out->len > 0 ? out->str : "0");
}

static const char *sum_text(BodyWriter *writer, const Sum *sum, TypeKind type) {
  if (type == TYPE_INT)
    return integer_text(writer, sum);
  if (sum->count == 0)
    return type != TYPE_BOOL ? "null" : sum->constant ? "true" : "false";
  return say(writer, "%s%s", sum->factors[0] < 0 ? "!" : "", writer->texts[sum->variables[0]]);
}

static const char *operand_text(BodyWriter *writer, const Clause *clause, const Sum *sum) {
  const char *text = sum_text(writer, sum, clause->type);
  bool is_compound = sum->count + (sum->constant != 0) > 1;
  return clause->op < OPERATOR_EQUAL && is_compound ? say(writer, "(%s)", text) : text;
}

static const char *expression_text(BodyWriter *writer, const Expression *expression) {
  const char *text = "";
  for (size_t i = 0; i < expression->count; i++) {
    const Clause *clause = &expression->clauses[i];
    const char *own =
        clause->is_binary
            ? say(writer, "%s %s %s", operand_text(writer, clause, &clause->left),
                  operator_symbol(clause->op), operand_text(writer, clause, &clause->right))
            : sum_text(writer, &clause->left, clause->type);
    text =
        i == 0 ? own : say(writer, "%s %s %s", text, expression->is_disjunction ? "||" : "&&", own);
  }
  return text;
}

static Expression negated(Expression expression) {
  static const Operator opposites[] = {OPERATOR_NOT_EQUAL,     OPERATOR_EQUAL,
                                       OPERATOR_GREATER_EQUAL, OPERATOR_GREATER,
                                       OPERATOR_LESS_EQUAL,    OPERATOR_LESS};
  expression.is_disjunction = !expression.is_disjunction;
  for (size_t i = 0; i < expression.count; i++) {
    Clause *clause = &expression.clauses[i];
    if (clause->is_binary)
      clause->op = opposites[clause->op - OPERATOR_EQUAL];
    else
      clause->left =
          sum_times(-clause->left.factors[0], clause->left.variables[0], 1 - clause->left.constant);
  }
  return expression;
}

static const char *call_text(BodyWriter *writer, const Instruction *call) {
  const Function *method = call->component->method;
  const char *text = method->is_constructor
                         ? say(writer, "new %s(", call->component->class->name)
                         : say(writer, "%s.%s(", writer->texts[call->receiver], method->name);
  for (size_t i = 0; i < method->parameter_count; i++)
    text = say(writer, "%s%s%s", text, i > 0 ? ", " : "",
               sum_text(writer, &call->arguments[i], parameter_type(method, i).kind));
  return say(writer, "%s)", text);
}

static const char *exception_name(const BodyWriter *writer, const Instruction *instruction) {
  return program_exception(writer->adapter_names->task->program, instruction->exception)->name;
}

// An adapter stands for the object that it holds.
static const char *adapter_text(BodyWriter *writer, size_t variable) {
  if (variable <= writer->goal->parameter_count)
    return variable == 0 ? "this" : writer->goal->locals[variable].name;
  const char *text =
      say(writer, "new %s(%s", writer->adapter_names->class, writer->texts[variable]);
  for (size_t i = 0; i < writer->adapter_names->padding; i++)
    text = say(writer, "%s, true", text);
  return say(writer, "%s)", text);
}

static const char *exit_text(BodyWriter *writer, const Instruction *exit) {
  if (exit->kind == INSTRUCTION_THROW)
    return say(writer, "throw %s;", exception_name(writer, exit));
  if (exit->expression.count == 0)
    return "return;";
  const Sum *result = &exit->expression.clauses[0].left;
  bool is_adapter =
      type_object(writer->goal->result) == writer->adapter_names->task->old && result->count > 0;
  return say(writer, "return %s;",
             is_adapter ? adapter_text(writer, result->variables[0])
                        : expression_text(writer, &exit->expression));
}

// Variables

static bool uses_variable(const Instruction *instruction, size_t variable) {
  size_t uses[BODY_MAX_VARIABLES] = {0};
  instruction_count_uses(instruction, uses);
  return uses[variable] > 0;
}

// A read may move to its one use, as long as no other call comes first.
static bool is_read_in_place(const BodyWriter *writer, size_t index) {
  size_t variable = writer->instructions[index].target;
  for (size_t i = index + 1; writer->uses[variable] == 1 && !writer->is_crowded; i++) {
    const Instruction *instruction = &writer->instructions[i];
    if (uses_variable(instruction, variable))
      return true;
    if (instruction->kind == INSTRUCTION_CALL && !instruction->is_read)
      break;
  }
  return false;
}

// Whether the instruction returns just what the call gave, so that the two can be one statement.
static bool returns_result(const BodyWriter *writer, const Instruction *instruction,
                           const Instruction *call) {
  const Clause *clause = &instruction->expression.clauses[0];
  return instruction->kind == INSTRUCTION_RETURN && call->target != 0 &&
         !(writer->is_crowded && clause->type == TYPE_REFERENCE) &&
         writer->uses[call->target] == 1 && instruction->expression.count == 1 &&
         uses_variable(instruction, call->target) &&
         clause->left.count + (clause->is_binary ? clause->right.count : 0) == 1;
}

static bool is_taken(const BodyWriter *writer, const char *name) {
  bool taken = g_str_equal(name, writer->adapter_names->field) ||
               program_find_class(writer->adapter_names->task->program, name) ||
               g_ptr_array_find_with_equal_func(writer->names, name, g_str_equal, NULL);
  for (size_t i = 1; i <= writer->goal->parameter_count; i++)
    taken |= g_str_equal(name, writer->goal->locals[i].name);
  return taken;
}

// `getWidth` gives `width`, unless that is a reserved word.
static const char *name_of_read(BodyWriter *writer, const char *method) {
  if (!g_str_has_prefix(method, "get") || !g_ascii_isupper(method[3]))
    return method;
  const char *name = say(writer, "%c%s", g_ascii_tolower(method[3]), method + 4);
  return adapter_is_name(name) ? name : method;
}

static const char *name_result(BodyWriter *writer, const Instruction *call) {
  TypeKind type = component_result(call->component).kind;
  const char *stem = call->is_read            ? name_of_read(writer, call->component->method->name)
                     : type == TYPE_REFERENCE ? "made"
                     : type == TYPE_BOOL      ? "answer"
                                              : "value";
  char *name = say(writer, "%s", stem);
  for (size_t number = 2; is_taken(writer, name); number++)
    name = say(writer, "%s%zu", stem, number);
  g_ptr_array_add(writer->names, name);
  return writer->texts[call->target] = name;
}

// Statements

static void add_line(GPtrArray *lines, const char *text) {
  g_ptr_array_add(lines, g_strdup(text));
}

// Writes a call and its handlers. Returns the index of the next instruction, or NO_INDEX if the
// call is part of the return that ends its block; `*end` is then the instruction after that.
static size_t write_call(BodyWriter *writer, size_t index, GPtrArray *lines, size_t *end) {
  const Instruction *call = &writer->instructions[index];
  const char *text = writer->texts[call->target] =
      call->target ? call_text(writer, call) : writer->adapter_names->field;
  if (call->is_read && is_read_in_place(writer, index))
    return index + 1;
  size_t next = index + 1;
  const char *handlers = "";
  for (; writer->instructions[next].kind == INSTRUCTION_CATCH; next += 2)
    handlers = say(writer, "%s catch (%s) { %s }", handlers,
                   exception_name(writer, &writer->instructions[next]),
                   exit_text(writer, &writer->instructions[next + 1]));
  const char *type = type_name(component_result(call->component));
  if (returns_result(writer, &writer->instructions[next], call)) {
    text = exit_text(writer, &writer->instructions[next]);
    *end = next + 1;
    next = NO_INDEX;
  } else if (call->target == 0) {
    text = say(writer, "%s = %s;", text, call_text(writer, call));
  } else if (writer->uses[call->target] == 0) {
    text = say(writer, "%s;", text);
  } else if (*handlers) {
    add_line(lines, say(writer, "%s %s;", type, name_result(writer, call)));
    text = say(writer, "%s = %s;", writer->texts[call->target], text);
  } else {
    text = say(writer, "%s %s = %s;", type, name_result(writer, call), text);
  }
  add_line(lines, *handlers ? say(writer, "try { %s }%s", text, handlers) : text);
  return next;
}

static void add_conditional(BodyWriter *writer, const char *head, const GPtrArray *block,
                            GPtrArray *lines) {
  if (block->len == 1 && !g_str_has_prefix(block->pdata[0], "if ")) {
    add_line(lines, say(writer, "%s %s", head, (const char *)block->pdata[0]));
  } else if (block->len > 0) {
    add_line(lines, say(writer, "%s {", head));
    FOR_EACH (const char, line, block)
      add_line(lines, say(writer, "  %s", line));
    add_line(lines, "}");
  }
}

static size_t write_block(BodyWriter *writer, size_t index, bool is_last, GPtrArray *lines);

static bool is_bare_return(const Instruction *instruction) {
  return instruction->kind == INSTRUCTION_RETURN && instruction->expression.count == 0;
}

// In a method with no result, `if (c) { A; return; } B` reads better as `if (c) A else B`.
static size_t write_alternatives(BodyWriter *writer, size_t index, GPtrArray *lines) {
  const Expression *test = &writer->instructions[index].expression;
  g_autoptr(GPtrArray) then = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) otherwise = g_ptr_array_new_with_free_func(g_free);
  size_t end = write_block(writer, write_block(writer, index + 1, true, then), true, otherwise);
  Expression opposite = negated(*test);
  add_conditional(writer, say(writer, "if (%s)", expression_text(writer, test)), then, lines);
  add_conditional(
      writer, then->len > 0 ? "else" : say(writer, "if (%s)", expression_text(writer, &opposite)),
      otherwise, lines);
  return end;
}

// Returns the index after the block. The last block of a method needs no bare return.
static size_t write_block(BodyWriter *writer, size_t index, bool is_last, GPtrArray *lines) {
  for (size_t end = 0;;) {
    const Instruction *instruction = &writer->instructions[index];
    if (instruction_exits(instruction)) {
      if (!is_last || !is_bare_return(instruction))
        add_line(lines, exit_text(writer, instruction));
      return index + 1;
    }
    if (instruction->kind == INSTRUCTION_CALL) {
      index = write_call(writer, index, lines, &end);
      if (index == NO_INDEX)
        return end;
    } else if (is_last && is_bare_return(instruction_end_of_block(instruction))) {
      return write_alternatives(writer, index, lines);
    } else {
      g_autoptr(GPtrArray) block = g_ptr_array_new_with_free_func(g_free);
      index = write_block(writer, index + 1, false, block);
      add_conditional(writer,
                      say(writer, "if (%s)", expression_text(writer, &instruction->expression)),
                      block, lines);
    }
  }
}

static void write_body(const AdapterNames *adapter_names, const Function *goal, const GArray *body,
                       bool is_crowded, GPtrArray *lines) {
  g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  BodyWriter writer = {.adapter_names = adapter_names,
                       .goal = goal,
                       .instructions = (const Instruction *)body->data,
                       .texts = {adapter_names->field},
                       .is_crowded = is_crowded,
                       .strings = strings,
                       .names = names};
  FOR_EACH_VALUE (const Instruction, instruction, body)
    instruction_count_uses(instruction, writer.uses);
  for (size_t v = 1; v <= goal->parameter_count; v++) {
    const Local *local = &goal->locals[v];
    writer.texts[v] = type_object(local->type) == adapter_names->task->old
                          ? say(&writer, "%s.%s", local->name, adapter_names->field)
                          : local->name;
  }
  write_block(&writer, 0, true, lines);
}

void writer_body(const AdapterNames *adapter_names, const Function *goal, const GArray *body,
                 GPtrArray *lines) {
  write_body(adapter_names, goal, body, false, lines);
  bool is_crowded = false;
  FOR_EACH (const char, line, lines)
    is_crowded |= strlen(line) + 4 > WRITER_WIDTH;
  if (!is_crowded)
    return;
  g_ptr_array_set_size(lines, 0);
  write_body(adapter_names, goal, body, true, lines);
}
