// printf and its kin, with literal formats. What goes to standard error is seen by no client, but
// its format must fit its arguments all the same.
#include "front/c/body.h"

#include <string.h>

// Where the text goes.
typedef struct TextSink {
  CBody *body;
  bool is_seen;
  size_t buffer_arguments; // 1 for sprintf, 2 for snprintf, and otherwise 0
  Operand buffer;
  Operand size;
  Operand position;
} TextSink;

// Plain text, or one conversion of a value.
static void print_piece(TextSink *sink, const char *text, Operand value) {
  Builder *builder = &sink->body->builder;
  if (sink->buffer_arguments > 0) {
    sink->position = build_string(builder, STRING_PRINT, C_INT,
                                  (Operand[]){sink->buffer, sink->size, sink->position, value},
                                  3 + operand_exists(value));
    graph_last(builder->graph)->text = text;
  } else if (sink->is_seen) {
    Statement *output = build_statement(builder, STATEMENT_OUTPUT);
    output->text = text;
    output->left = value;
  } else if (value.type.kind == TYPE_ADDRESS) { // into a buffer without room
    print_piece(&(TextSink){sink->body, false, 2, operand_zero_like(value),
                            operand_constant(C_SIZE, 0), operand_constant(C_INT, 0)},
                text, value);
    graph_last(builder->graph)->target = NO_INDEX;
  } else if (operand_exists(value)) {
    build_check(builder, value, OPERATOR_NOT_EQUAL, operand_constant(value.type, VALUE_UNSET),
                FAULT_UNSET);
  }
}

static void print_text(TextSink *sink, const char *text, size_t length) {
  if (length > 0)
    print_piece(sink, program_name(sink->body->unit->program, "%.*s", (int)length, text),
                operand_none());
}

static bool is_string(CXCursor argument) {
  return cursor_bare(argument).kind == CXCursor_StringLiteral;
}

// The value of each argument but the stream. That of a literal string is of TYPE_VOID.
static Operand *lower_scalars(const TextSink *sink, const GArray *arguments, size_t format) {
  const size_t first = format - sink->buffer_arguments;
  g_autoptr(GArray) scalars = g_array_new(false, false, sizeof(CXCursor));
  for (size_t i = first; i < arguments->len; i++)
    if (!is_string(cursor_at(arguments, i)))
      g_array_append_vals(scalars, &g_array_index(arguments, CXCursor, i), 1);
  g_autofree Operand *found = g_new(Operand, scalars->len);
  lower_operands(sink->body, (const CXCursor *)scalars->data, scalars->len, found);
  Operand *values = g_new0(Operand, arguments->len);
  for (size_t i = first, used = 0; i < arguments->len; i++)
    values[i] = is_string(cursor_at(arguments, i)) ? operand_none() : found[used++];
  return values;
}

// %[flags][width][.precision][length]kind, where printf would read the value, or on this platform
// its low half.
static bool print_conversion(TextSink *sink, CXCursor argument, const GMatchInfo *conversion,
                             Operand value) {
  CBody *body = sink->body;
  g_autofree char *layout = g_match_info_fetch(conversion, 1);
  g_autofree char *length = g_match_info_fetch(conversion, 2);
  g_autofree char *kind = g_match_info_fetch(conversion, 3);
  const bool is_text = *kind == 'c' || *kind == 's';
  const bool is_float = strchr("aAeEfFgG", *kind) != NULL;
  const char *format =
      program_name(body->unit->program, "%%%s%s%s", layout, is_text || is_float ? "" : "ll", kind);
  const bool is_long = length[0] != '\0' && length[0] != 'h';
  if (is_text && *length)
    return false;
  if (*kind == 's') {
    value = is_string(argument) ? lower_value(body, argument) : value;
    if (value.type.kind == TYPE_ADDRESS)
      print_piece(sink, format, value);
    return value.type.kind == TYPE_ADDRESS;
  }
  if (*kind == 'p' || (value.type.kind == TYPE_ADDRESS && !is_float)) {
    // Which number an address is, is left open. Nobody compares what a whole program prints.
    const bool is_ignored =
        sink->buffer_arguments == 0 && (!sink->is_seen || body->unit->is_whole_program);
    if (is_ignored && value.type.kind == TYPE_ADDRESS)
      lower_conversion(body, argument, value, operand_bool(true).type); // it must be set
    return is_ignored && value.type.kind == TYPE_ADDRESS;
  }
  if (is_float) {
    const bool fits = value.type.is_float && (!*length || g_str_equal(length, "l"));
    if (fits)
      print_piece(sink, format, value);
    return fits;
  }
  if (value.type.kind != TYPE_INT || value.type.is_function || value.type.is_float ||
      value.type.bits < (is_long ? 64 : 32))
    return false;
  const bool is_unsigned = !strchr("dic", *kind);
  const Type read = {.kind = TYPE_INT,
                     .bits = length[0] == 'h' ? (length[1] ? 8 : 16)
                             : is_long        ? 64
                                              : 32,
                     .is_unsigned = is_unsigned,
                     .overflow = is_unsigned ? OVERFLOW_WRAPS : OVERFLOW_FAULTS};
  const bool is_kept = sink->is_seen || sink->buffer_arguments > 0;
  print_piece(sink, format, is_kept ? lower_conversion(body, argument, value, read) : value);
  return true;
}

static bool open_buffer(TextSink *sink, const Operand *values, const char *format) {
  sink->buffer = values[0];
  sink->size = sink->buffer_arguments > 1 ? values[1] : operand_constant(C_SIZE, INT64_MAX);
  sink->position = operand_constant(C_INT, 0);
  if (sink->buffer.type.kind != TYPE_ADDRESS || !type_alike(sink->size.type, C_SIZE))
    return false;
  if (*format == '\0') // each piece ends with a zero
    print_piece(sink, "", operand_none());
  return true;
}

static bool print_formatted(TextSink *sink, const GArray *arguments, size_t next) {
  g_autofree char *format =
      next < arguments->len ? cursor_string(cursor_at(arguments, next)) : NULL;
  if (!format)
    return false;
  g_autofree Operand *values = lower_scalars(sink, arguments, next++);
  if (sink->buffer_arguments > 0 && !open_buffer(sink, values, format))
    return false;
  g_autoptr(GRegex) pattern =
      g_regex_new("%([-+ #0]*\\d{0,3}(?:\\.\\d{0,3})?)(hh?|ll?|[zjt]|)([diuxXocspaAeEfFgG])",
                  G_REGEX_ANCHORED | G_REGEX_RAW, 0, NULL);
  for (const char *at = format; *at;) {
    g_autoptr(GMatchInfo) conversion = NULL;
    g_autofree char *string =
        next < arguments->len ? cursor_string(cursor_at(arguments, next)) : NULL;
    int length = 2;
    if (*at != '%') {
      length = (int)strcspn(at, "%");
      print_text(sink, at, length);
    } else if (at[1] == '%') {
      print_text(sink, at, 1);
    } else if (at[1] == 's' && string && sink->buffer_arguments == 0) {
      print_text(sink, string, strlen(string));
      next++;
    } else if (!g_regex_match(pattern, at, 0, &conversion) || next == arguments->len ||
               !print_conversion(sink, cursor_at(arguments, next), conversion, values[next])) {
      return false;
    } else {
      g_match_info_fetch_pos(conversion, 0, NULL, &length);
      next++;
    }
    at += length;
  }
  return true;
}

static bool print_string(TextSink *sink, const GArray *arguments, const char *end) {
  g_autofree char *text = cursor_string(cursor_at(arguments, 0));
  const Operand string = text ? operand_none() : lower_value(sink->body, cursor_at(arguments, 0));
  if (!text && string.type.kind != TYPE_ADDRESS)
    return false;
  if (text)
    print_text(sink, text, strlen(text));
  else
    print_piece(sink, "%s", string);
  print_text(sink, end, strlen(end));
  return true;
}

static bool print_character(TextSink *sink, const GArray *arguments) {
  const CXCursor given = cursor_at(arguments, 0);
  print_piece(sink, "%c",
              lower_conversion(sink->body, given, lower_value(sink->body, given), C_INT));
  return true;
}

bool call_names_stream(const CBody *body, const GArray *arguments, size_t index, const char *name) {
  const CXCursor stream =
      index < arguments->len ? cursor_bare(cursor_at(arguments, index)) : clang_getNullCursor();
  return stream.kind == CXCursor_DeclRefExpr && g_str_equal(unit_name(body->unit, stream), name) &&
         unit_is_system(body->unit, clang_getCursorReferenced(stream));
}

bool lower_unseen_output(CBody *body, CXCursor call, size_t format) {
  g_autoptr(GArray) arguments = call_arguments(call);
  return print_formatted(&(TextSink){.body = body}, arguments, format);
}

Operand lower_print_to_buffer(CBody *body, CXCursor call, bool has_size, bool is_used) {
  g_autoptr(GArray) arguments = call_arguments(call);
  TextSink sink = {.body = body, .buffer_arguments = 1 + has_size};
  if (!print_formatted(&sink, arguments, sink.buffer_arguments))
    return body_refuse(body, call, "a call of %s", has_size ? "snprintf" : "sprintf");
  if (!is_used)
    graph_last(body->builder.graph)->target = NO_INDEX;
  return sink.position;
}

bool lower_output(CBody *body, CXCursor call, const char *name) {
  g_autoptr(GArray) arguments = call_arguments(call);
  TextSink seen = {.body = body, .is_seen = true}, unseen = {.body = body};
  if (arguments->len == 0)
    return false;
  if (g_str_equal(name, "printf"))
    return print_formatted(&seen, arguments, 0);
  if (g_str_equal(name, "fprintf") && call_names_stream(body, arguments, 0, "stdout"))
    return print_formatted(&seen, arguments, 1);
  if (g_str_equal(name, "puts"))
    return print_string(&seen, arguments, "\n");
  if (g_str_equal(name, "fputs") && call_names_stream(body, arguments, 1, "stdout"))
    return print_string(&seen, arguments, "");
  if (g_str_equal(name, "fputs"))
    return call_names_stream(body, arguments, 1, "stderr") && print_string(&unseen, arguments, "");
  // When the bytes appear is not observed.
  if (g_str_equal(name, "fflush") ||
      (g_str_equal(name, "setbuf") && cursor_is_null(cursor_at(arguments, arguments->len - 1))))
    return call_names_stream(body, arguments, 0, "stdout") ||
           call_names_stream(body, arguments, 0, "stderr") ||
           call_names_stream(body, arguments, 0, "stdin") ||
           cursor_is_null(cursor_at(arguments, 0));
  if (g_str_equal(name, "putchar"))
    return print_character(&seen, arguments);
  if (g_str_equal(name, "putc") || g_str_equal(name, "fputc"))
    return call_names_stream(body, arguments, 1, "stdout")
               ? print_character(&seen, arguments)
               : call_names_stream(body, arguments, 1, "stderr") &&
                     print_character(&unseen, arguments);
  if (g_str_equal(name, "perror"))
    return cursor_is_null(cursor_at(arguments, 0)) || print_string(&unseen, arguments, "");
  if (g_str_equal(name, "warn") || g_str_equal(name, "warnx"))
    return lower_unseen_output(body, call, 0);
  return g_str_equal(name, "fprintf") && call_names_stream(body, arguments, 0, "stderr") &&
         lower_unseen_output(body, call, 1);
}
