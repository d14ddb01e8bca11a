// Writes a recipe as a person would: a result that is used once and at once gets no variable.
#include "apps/adapt/writer.h"

#include "base/each.h"

#include <inttypes.h>

typedef struct BodyWriter {
  const AdapterNames *naming;
  const Function *goal;
  const Move *moves;
  size_t uses[RECIPE_MAX_VARIABLES];
  const char *texts[RECIPE_MAX_VARIABLES]; // a name, or the call itself
  bool is_crowded;                         // every read gets a variable, to keep the lines short
  GPtrArray *strings;
  GPtrArray *names; // of the locals
} BodyWriter;

G_GNUC_PRINTF(2, 3) static char *say(BodyWriter *scribe, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_ptr_array_add(scribe->strings, text);
  return text;
}

static const char *integer_text(BodyWriter *scribe, const Sum *sum) {
  g_autoptr(GString) out = g_string_new(NULL);
  // What is added comes before what is subtracted, and results before parameters.
  for (int round = 0; round < 4; round++)
    for (size_t i = 0; i <= sum->count; i++) {
      Value factor = i < sum->count ? sum->factors[i] : sum->constant;
      bool is_result = i < sum->count && sum->variables[i] > scribe->goal->parameter_count;
      int sign = round < 2 ? 1 : -1;
      if (factor == 0 || (factor > 0) != (sign > 0) || is_result != (round % 2 == 0))
        continue;
      uint64_t size = sign > 0 ? (uint64_t)factor : -(uint64_t)factor;
      g_string_append(out, out->len > 0 ? (sign > 0 ? " + " : " - ") : sign > 0 ? "" : "-");
      if (i == sum->count || size != 1)
        g_string_append_printf(out, "%" PRIu64 "%s", size, i < sum->count ? " * " : "");
      g_string_append(out, i < sum->count ? scribe->texts[sum->variables[i]] : "");
    }
  return say(scribe, "%s", out->len > 0 ? out->str : "0");
}

static const char *sum_text(BodyWriter *scribe, const Sum *sum, TypeKind type) {
  if (type == TYPE_INT)
    return integer_text(scribe, sum);
  if (sum->count == 0)
    return type != TYPE_BOOL ? "null" : sum->constant ? "true" : "false";
  return say(scribe, "%s%s", sum->factors[0] < 0 ? "!" : "", scribe->texts[sum->variables[0]]);
}

static const char *operand_text(BodyWriter *scribe, const Clause *clause, const Sum *sum) {
  const char *text = sum_text(scribe, sum, clause->type);
  bool is_compound = sum->count + (sum->constant != 0) > 1;
  return clause->op < OPERATOR_EQUAL && is_compound ? say(scribe, "(%s)", text) : text;
}

static const char *phrase_text(BodyWriter *scribe, const Phrase *phrase) {
  const char *text = "";
  for (size_t i = 0; i < phrase->count; i++) {
    const Clause *clause = &phrase->clauses[i];
    const char *own =
        clause->is_binary
            ? say(scribe, "%s %s %s", operand_text(scribe, clause, &clause->left),
                  operator_symbol(clause->op), operand_text(scribe, clause, &clause->right))
            : sum_text(scribe, &clause->left, clause->type);
    text = i == 0 ? own : say(scribe, "%s %s %s", text, phrase->is_disjunction ? "||" : "&&", own);
  }
  return text;
}

static Phrase negated(Phrase phrase) {
  static const Operator opposites[] = {OPERATOR_NOT_EQUAL,     OPERATOR_EQUAL,
                                       OPERATOR_GREATER_EQUAL, OPERATOR_GREATER,
                                       OPERATOR_LESS_EQUAL,    OPERATOR_LESS};
  phrase.is_disjunction = !phrase.is_disjunction;
  for (size_t i = 0; i < phrase.count; i++) {
    Clause *clause = &phrase.clauses[i];
    if (clause->is_binary)
      clause->op = opposites[clause->op - OPERATOR_EQUAL];
    else
      clause->left =
          sum_times(-clause->left.factors[0], clause->left.variables[0], 1 - clause->left.constant);
  }
  return phrase;
}

static const char *call_text(BodyWriter *scribe, const Move *call) {
  const Function *method = call->tool->method;
  const char *text = method->is_constructor
                         ? say(scribe, "new %s(", call->tool->class->name)
                         : say(scribe, "%s.%s(", scribe->texts[call->receiver], method->name);
  for (size_t i = 0; i < method->parameter_count; i++)
    text = say(scribe, "%s%s%s", text, i > 0 ? ", " : "",
               sum_text(scribe, &call->arguments[i], parameter_type(method, i).kind));
  return say(scribe, "%s)", text);
}

static const char *exception_name(const BodyWriter *scribe, const Move *move) {
  return program_exception(scribe->naming->task->program, move->exception)->name;
}

// An adapter stands for the object that it holds.
static const char *adapter_text(BodyWriter *scribe, size_t variable) {
  if (variable <= scribe->goal->parameter_count)
    return variable == 0 ? "this" : scribe->goal->locals[variable].name;
  const char *text = say(scribe, "new %s(%s", scribe->naming->class, scribe->texts[variable]);
  for (size_t i = 0; i < scribe->naming->padding; i++)
    text = say(scribe, "%s, true", text);
  return say(scribe, "%s)", text);
}

static const char *exit_text(BodyWriter *scribe, const Move *exit) {
  if (exit->kind == MOVE_THROW)
    return say(scribe, "throw %s;", exception_name(scribe, exit));
  if (exit->phrase.count == 0)
    return "return;";
  const Sum *result = &exit->phrase.clauses[0].left;
  bool is_adapter =
      type_object(scribe->goal->result) == scribe->naming->task->old && result->count > 0;
  return say(scribe, "return %s;",
             is_adapter ? adapter_text(scribe, result->variables[0])
                        : phrase_text(scribe, &exit->phrase));
}

// Variables

static bool uses_variable(const Move *move, size_t variable) {
  size_t uses[RECIPE_MAX_VARIABLES] = {0};
  move_count_uses(move, uses);
  return uses[variable] > 0;
}

// A read may move to its one use, as long as no other call comes first.
static bool is_read_in_place(const BodyWriter *scribe, size_t index) {
  size_t variable = scribe->moves[index].target;
  for (size_t i = index + 1; scribe->uses[variable] == 1 && !scribe->is_crowded; i++) {
    const Move *move = &scribe->moves[i];
    if (uses_variable(move, variable))
      return true;
    if (move->kind == MOVE_CALL && !move->is_read)
      break;
  }
  return false;
}

// Whether the move returns just what the call gave, so that the two can be one statement.
static bool returns_result(const BodyWriter *scribe, const Move *move, const Move *call) {
  const Clause *clause = &move->phrase.clauses[0];
  return move->kind == MOVE_RETURN && call->target != 0 &&
         !(scribe->is_crowded && clause->type == TYPE_REFERENCE) &&
         scribe->uses[call->target] == 1 && move->phrase.count == 1 &&
         uses_variable(move, call->target) &&
         clause->left.count + (clause->is_binary ? clause->right.count : 0) == 1;
}

static bool is_taken(const BodyWriter *scribe, const char *name) {
  bool taken = g_str_equal(name, scribe->naming->field) ||
               program_find_class(scribe->naming->task->program, name) ||
               g_ptr_array_find_with_equal_func(scribe->names, name, g_str_equal, NULL);
  for (size_t i = 1; i <= scribe->goal->parameter_count; i++)
    taken |= g_str_equal(name, scribe->goal->locals[i].name);
  return taken;
}

// `getWidth` gives `width`, unless that is a reserved word.
static const char *name_of_read(BodyWriter *scribe, const char *method) {
  if (!g_str_has_prefix(method, "get") || !g_ascii_isupper(method[3]))
    return method;
  const char *name = say(scribe, "%c%s", g_ascii_tolower(method[3]), method + 4);
  return adapter_is_name(name) ? name : method;
}

static const char *name_result(BodyWriter *scribe, const Move *call) {
  TypeKind type = tool_result(call->tool).kind;
  const char *stem = call->is_read            ? name_of_read(scribe, call->tool->method->name)
                     : type == TYPE_REFERENCE ? "made"
                     : type == TYPE_BOOL      ? "answer"
                                              : "value";
  char *name = say(scribe, "%s", stem);
  for (size_t number = 2; is_taken(scribe, name); number++)
    name = say(scribe, "%s%zu", stem, number);
  g_ptr_array_add(scribe->names, name);
  return scribe->texts[call->target] = name;
}

// Statements

static void add_line(GPtrArray *lines, const char *text) {
  g_ptr_array_add(lines, g_strdup(text));
}

// Writes a call and its handlers. Returns the index of the next move, or NO_INDEX if the call is
// part of the return that ends its block; `*end` is then the move after that.
static size_t write_call(BodyWriter *scribe, size_t index, GPtrArray *lines, size_t *end) {
  const Move *call = &scribe->moves[index];
  const char *text = scribe->texts[call->target] =
      call->target ? call_text(scribe, call) : scribe->naming->field;
  if (call->is_read && is_read_in_place(scribe, index))
    return index + 1;
  size_t next = index + 1;
  const char *handlers = "";
  for (; scribe->moves[next].kind == MOVE_CATCH; next += 2)
    handlers =
        say(scribe, "%s catch (%s) { %s }", handlers, exception_name(scribe, &scribe->moves[next]),
            exit_text(scribe, &scribe->moves[next + 1]));
  const char *type = type_name(tool_result(call->tool));
  if (returns_result(scribe, &scribe->moves[next], call)) {
    text = exit_text(scribe, &scribe->moves[next]);
    *end = next + 1;
    next = NO_INDEX;
  } else if (call->target == 0) {
    text = say(scribe, "%s = %s;", text, call_text(scribe, call));
  } else if (scribe->uses[call->target] == 0) {
    text = say(scribe, "%s;", text);
  } else if (*handlers) {
    add_line(lines, say(scribe, "%s %s;", type, name_result(scribe, call)));
    text = say(scribe, "%s = %s;", scribe->texts[call->target], text);
  } else {
    text = say(scribe, "%s %s = %s;", type, name_result(scribe, call), text);
  }
  add_line(lines, *handlers ? say(scribe, "try { %s }%s", text, handlers) : text);
  return next;
}

static void add_conditional(BodyWriter *scribe, const char *head, const GPtrArray *body,
                            GPtrArray *lines) {
  if (body->len == 1 && !g_str_has_prefix(body->pdata[0], "if ")) {
    add_line(lines, say(scribe, "%s %s", head, (const char *)body->pdata[0]));
  } else if (body->len > 0) {
    add_line(lines, say(scribe, "%s {", head));
    FOR_EACH (const char, line, body)
      add_line(lines, say(scribe, "  %s", line));
    add_line(lines, "}");
  }
}

static size_t write_block(BodyWriter *scribe, size_t index, bool is_last, GPtrArray *lines);

static bool is_bare_return(const Move *move) {
  return move->kind == MOVE_RETURN && move->phrase.count == 0;
}

static size_t end_of_block(const BodyWriter *scribe, size_t index) {
  for (size_t depth = 1; depth > 0; depth -= move_exits(&scribe->moves[index++]))
    depth += move_opens_block(&scribe->moves[index]);
  return index;
}

// In a method with no result, `if (c) { A; return; } B` reads better as `if (c) A else B`.
static size_t write_alternatives(BodyWriter *scribe, size_t index, GPtrArray *lines) {
  const Phrase *test = &scribe->moves[index].phrase;
  g_autoptr(GPtrArray) then = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) otherwise = g_ptr_array_new_with_free_func(g_free);
  size_t end = write_block(scribe, write_block(scribe, index + 1, true, then), true, otherwise);
  Phrase opposite = negated(*test);
  add_conditional(scribe, say(scribe, "if (%s)", phrase_text(scribe, test)), then, lines);
  add_conditional(scribe,
                  then->len > 0 ? "else" : say(scribe, "if (%s)", phrase_text(scribe, &opposite)),
                  otherwise, lines);
  return end;
}

// Returns the index after the block. The last block of a method needs no bare return.
static size_t write_block(BodyWriter *scribe, size_t index, bool is_last, GPtrArray *lines) {
  for (size_t end = 0;;) {
    const Move *move = &scribe->moves[index];
    if (move_exits(move)) {
      if (!is_last || !is_bare_return(move))
        add_line(lines, exit_text(scribe, move));
      return index + 1;
    }
    if (move->kind == MOVE_CALL) {
      index = write_call(scribe, index, lines, &end);
      if (index == NO_INDEX)
        return end;
    } else if (is_last && is_bare_return(&scribe->moves[end_of_block(scribe, index + 1) - 1])) {
      return write_alternatives(scribe, index, lines);
    } else {
      g_autoptr(GPtrArray) body = g_ptr_array_new_with_free_func(g_free);
      index = write_block(scribe, index + 1, false, body);
      add_conditional(scribe, say(scribe, "if (%s)", phrase_text(scribe, &move->phrase)), body,
                      lines);
    }
  }
}

static void write_recipe(const AdapterNames *naming, const Function *goal, const GArray *recipe,
                         bool is_crowded, GPtrArray *lines) {
  g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  BodyWriter scribe = {.naming = naming,
                       .goal = goal,
                       .moves = (const Move *)recipe->data,
                       .texts = {naming->field},
                       .is_crowded = is_crowded,
                       .strings = strings,
                       .names = names};
  FOR_EACH_VALUE (const Move, move, recipe)
    move_count_uses(move, scribe.uses);
  for (size_t v = 1; v <= goal->parameter_count; v++) {
    const Local *local = &goal->locals[v];
    scribe.texts[v] = type_object(local->type) == naming->task->old
                          ? say(&scribe, "%s.%s", local->name, naming->field)
                          : local->name;
  }
  write_block(&scribe, 0, true, lines);
}

void writer_recipe(const AdapterNames *naming, const Function *goal, const GArray *recipe,
                   GPtrArray *lines) {
  write_recipe(naming, goal, recipe, false, lines);
  bool is_crowded = false;
  FOR_EACH (const char, line, lines)
    is_crowded |= strlen(line) + 4 > WRITER_WIDTH;
  if (!is_crowded)
    return;
  g_ptr_array_set_size(lines, 0);
  write_recipe(naming, goal, recipe, true, lines);
}
