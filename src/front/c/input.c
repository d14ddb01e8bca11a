// scanf and getchar, as free choices that are marked as input. In a whole program they stay that.
// In an operation, ir/client_input.h makes arguments of them.
#include "front/c/body.h"

#include "base/each.h"
#include "ir/client_input.h"
#include "ir/client_values.h"

static const Type C_UNSIGNED_CHAR = {
    .kind = TYPE_INT, .bits = 8, .is_unsigned = true, .overflow = OVERFLOW_WRAPS};

static Operand read_input(CBody *body, ReadKind kind, Type type, const char *name) {
  Operand value;
  Statement *choice = build_value(&body->builder, STATEMENT_CHOOSE, type, &value);
  choice->reads = kind;
  choice->text = name;
  return value;
}

// Jumps if there is nothing to read, or nothing of the right form.
static void branch_on_failure(CBody *body, JumpTarget fails) {
  const Operand no = operand_bool(false);
  build_branch(&body->builder, read_input(body, READ_FAILURE, no.type, "fails"), OPERATOR_EQUAL, no,
               fails);
}

static Operand lower_getchar(CBody *body, CXCursor call, bool is_used) {
  Builder *builder = &body->builder;
  const Operand result = build_temporary(builder, C_INT);
  const JumpTarget end = graph_mark(builder->graph);
  build_copy(builder, result, operand_constant(C_INT, -1));
  if (is_used)
    branch_on_failure(body, end);
  const Operand character = read_input(body, READ_CHARACTER, C_UNSIGNED_CHAR, "character");
  build_copy(builder, result, lower_conversion(body, call, character, C_INT));
  graph_place(builder->graph, end);
  return result;
}

typedef struct InputConversion {
  ReadKind kind;
  Type type;
  int64_t width; // the most characters of a string, or 0
  bool is_line;  // a string ends only with the line
  bool skips_spaces;
} InputConversion;

// InputConversion, or NULL if the format has anything but spaces and plain conversions.
static GArray *parse_format(const char *format) {
  g_autoptr(GRegex) pattern = g_regex_new(
      "(\\s*)%(?|(h|ll?|z|)([diu])|(l?)([feg])|()(c)|([1-9]\\d{0,5}|)(s|\\[\\^\\n\\]s?))",
      G_REGEX_ANCHORED | G_REGEX_RAW, 0, NULL);
  g_autoptr(GArray) conversions = g_array_new(false, false, sizeof(InputConversion));
  for (int end = 0; format[strspn(format, INPUT_SPACES)] != '\0'; format += end) {
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, format, 0, &match))
      return NULL;
    g_match_info_fetch_pos(match, 0, NULL, &end);
    g_autofree char *length = g_match_info_fetch(match, 2);
    // The `s` of the common `%[^\n]s` is plain text, which stores nothing.
    const char letter = format[end - 1 - (format[end - 2] == ']')];
    InputConversion added = {letter == 'c' && format[0] == '%' ? READ_CHARACTER : READ_VALUE,
                             .type = {.kind = TYPE_INT,
                                      .bits = *length == 'h'  ? 16
                                              : *length       ? 64
                                              : letter == 'c' ? 8
                                                              : 32,
                                      .is_unsigned = letter == 'u',
                                      .overflow = letter == 'u' ? OVERFLOW_WRAPS : OVERFLOW_FAULTS,
                                      .is_float = strchr("feg", letter) != NULL}};
    if (letter == 's' || letter == ']')
      added = (InputConversion){READ_VALUE, CLIENT_STRING, g_ascii_strtoll(length, NULL, 10),
                                letter == ']', letter == 's' || format[0] != '%'};
    g_array_append_val(conversions, added);
  }
  return g_steal_pointer(&conversions);
}

// In `&node->value`, that is "value".
static const char *name_target(const CBody *body, CXCursor argument) {
  CXCursor named = cursor_bare(argument);
  if (named.kind == CXCursor_UnaryOperator)
    named = cursor_bare(cursor_last_child(named));
  const char *name = unit_name(body->unit, named);
  return *name ? name : "value";
}

static void store_input(CBody *body, CXCursor argument, Operand address, Operand value) {
  const Record *record = address.type.record;
  if (value.type.is_string) {
    build_string(
        &body->builder, STRING_COPY, operand_none().type,
        (Operand[]){lower_conversion(body, argument, address, type_address_of(record)), value}, 2);
    return;
  }
  if (!record || !record->is_scalar || record->fields->len == 0)
    record = unit_scalar(body->unit, value.type)->record;
  place_store(body, argument,
              place_at(cursor_type(argument), record,
                       lower_conversion(body, argument, address, type_address_of(record))),
              value);
}

static void require_visible(Builder *builder, Operand character) {
  for (const char *space = INPUT_SPACES; *space; space++)
    build_require(builder, character, OPERATOR_NOT_EQUAL, operand_constant(character.type, *space));
}

// In an operation a word is one argument, and in a whole program each character is a choice.
static void read_string(CBody *body, CXCursor argument, Operand address,
                        const InputConversion *conversion) {
  const Type character = {.kind = TYPE_INT, .bits = 8};
  const Operand first = read_input(body, conversion->skips_spaces ? READ_VALUE : READ_CHARACTER,
                                   character, "character");
  if (conversion->skips_spaces)
    require_visible(&body->builder, first);
  else
    build_guard(&body->builder, first, OPERATOR_NOT_EQUAL, operand_constant(character, '\n'),
                "an empty line for %[^\\n]");
  lower_model_call(body, argument, "__read_word",
                   (Operand[]){address, operand_constant(C_LONG, conversion->width),
                               operand_constant(C_INT, conversion->is_line), first});
}

// fgets(line, size, stdin), or gets(line)
static Operand lower_line(CBody *body, CXCursor call, const CXCursor *arguments, bool has_size,
                          bool is_used) {
  if (!body->unit->is_whole_program)
    return body_refuse(body, call, "reading a whole line in an operation");
  Operand values[] = {operand_none(), operand_constant(C_LONG, INT64_MAX),
                      operand_constant(C_INT, has_size), operand_constant(C_INT, is_used)};
  lower_operands(body, arguments, 1 + has_size, values);
  return lower_model_call(body, call, "__read_line", values);
}

static bool is_supported(const CBody *body, const GArray *conversions) {
  FOR_EACH_VALUE (const InputConversion, conversion, conversions)
    if (!body->unit->is_whole_program && (conversion->width || conversion->is_line))
      return false;
  return conversions->len > 0;
}

// A program that ignores the result relies on well-formed input, and gets it.
static Operand lower_scanf(CBody *body, CXCursor call, const CXCursor *arguments, size_t count,
                           bool is_used) {
  Builder *builder = &body->builder;
  g_autofree char *format = count > 0 ? cursor_string(arguments[0]) : NULL;
  g_autoptr(GArray) conversions = format ? parse_format(format) : NULL;
  if (!conversions || !is_supported(body, conversions) || conversions->len != count - 1)
    return body_refuse(body, call, "this format of scanf");
  g_autofree Operand *addresses = g_new(Operand, conversions->len);
  lower_operands(body, arguments + 1, conversions->len, addresses);
  const Operand result = build_temporary(builder, C_INT);
  const JumpTarget end = graph_mark(builder->graph);
  build_copy(builder, result, operand_constant(C_INT, -1));
  if (is_used)
    branch_on_failure(body, end);
  FOR_EACH_VALUE (const InputConversion, conversion, conversions) {
    const CXCursor argument = arguments[1 + conversion_index];
    const bool is_character = input_is_character(conversion->type);
    build_copy(builder, result, operand_constant(C_INT, conversion_index));
    if (is_used && (conversion_index > 0 || !(is_character || conversion->type.is_string)))
      branch_on_failure(body, end);
    if (conversion->type.is_string && body->unit->is_whole_program) {
      read_string(body, argument, addresses[conversion_index], conversion);
      continue;
    }
    const Operand value =
        read_input(body, conversion->kind, conversion->type, name_target(body, argument));
    if (is_character && conversion->kind == READ_VALUE)
      require_visible(builder, value);
    store_input(body, argument, addresses[conversion_index], value);
  }
  if (g_ascii_isspace(format[strlen(format) - 1]))
    read_input(body, READ_SPACE, C_UNSIGNED_CHAR, "space");
  build_copy(builder, result, operand_constant(C_INT, conversions->len));
  graph_place(builder->graph, end);
  return result;
}

bool lower_input(CBody *body, CXCursor call, const char *name, bool is_used, Operand *result) {
  g_autoptr(GArray) arguments = call_arguments(call);
  const CXCursor *all = (const CXCursor *)arguments->data;
  const bool names_stdin = call_names_stream(body, arguments, 0, "stdin");
  if (g_str_equal(name, "scanf"))
    *result = lower_scanf(body, call, all, arguments->len, is_used);
  else if (g_str_equal(name, "fscanf") && names_stdin)
    *result = lower_scanf(body, call, all + 1, arguments->len - 1, is_used);
  else if ((g_str_equal(name, "gets") && arguments->len == 1) ||
           (g_str_equal(name, "fgets") && call_names_stream(body, arguments, 2, "stdin")))
    *result = lower_line(body, call, all, arguments->len > 1, is_used);
  else if ((g_str_equal(name, "getchar") && arguments->len == 0) ||
           ((g_str_equal(name, "getc") || g_str_equal(name, "fgetc")) && names_stdin))
    *result = lower_getchar(body, call, is_used);
  else
    return false;
  return true;
}
