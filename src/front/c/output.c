// printf and its kin, with literal formats. What goes to standard error is seen by no client, but
// its format must fit its arguments all the same.
#include "front/c/body.h"

#include <string.h>

static void print_text(CBody *body, const char *text, size_t length) {
  if (length > 0)
    build_statement(&body->builder, STATEMENT_OUTPUT)->text =
        program_name(body->unit->program, "%.*s", (int)length, text);
}

static void print_int(CBody *body, const char *format, Operand value) {
  Statement *output = build_statement(&body->builder, STATEMENT_OUTPUT);
  output->text = format;
  output->left = value;
}

static bool is_string(CXCursor argument) {
  return cursor_bare(argument).kind == CXCursor_StringLiteral;
}

// The value of each argument from `first` on. That of a literal string is of TYPE_VOID.
static Operand *lower_scalars(CBody *body, const GArray *arguments, size_t first) {
  g_autoptr(GArray) scalars = g_array_new(false, false, sizeof(CXCursor));
  for (size_t i = first; i < arguments->len; i++)
    if (!is_string(cursor_at(arguments, i)))
      g_array_append_vals(scalars, &g_array_index(arguments, CXCursor, i), 1);
  g_autofree Operand *found = g_new(Operand, scalars->len);
  lower_operands(body, (const CXCursor *)scalars->data, scalars->len, found);
  Operand *values = g_new0(Operand, arguments->len);
  for (size_t i = first, used = 0; i < arguments->len; i++)
    values[i] = is_string(cursor_at(arguments, i)) ? operand_none() : found[used++];
  return values;
}

// %[flags][width][.precision][length]kind, where printf would read the very type of the value.
static bool print_conversion(CBody *body, CXCursor call, const GMatchInfo *conversion,
                             Operand value, bool is_seen) {
  g_autofree char *layout = g_match_info_fetch(conversion, 1);
  g_autofree char *length = g_match_info_fetch(conversion, 2);
  g_autofree char *kind = g_match_info_fetch(conversion, 3);
  const bool is_long = length[0] != '\0' && length[0] != 'h';
  if (value.type.kind != TYPE_INT || value.type.bits != (is_long ? 64 : 32) ||
      (*kind == 'c' && *length))
    return false;
  if (!is_seen) {
    build_check(&body->builder, value, OPERATOR_NOT_EQUAL,
                operand_constant(value.type, VALUE_UNSET), FAULT_UNSET);
    return true;
  }
  const bool is_unsigned = !strchr("dic", *kind);
  const Type read = {.kind = TYPE_INT,
                     .bits = length[0] == 'h' ? (length[1] ? 8 : 16) : value.type.bits,
                     .is_unsigned = is_unsigned,
                     .overflow = is_unsigned ? OVERFLOW_WRAPS : OVERFLOW_FAULTS};
  print_int(body,
            program_name(body->unit->program, "%%%s%s%s", layout, *kind == 'c' ? "" : "ll", kind),
            lower_conversion(body, call, value, read));
  return true;
}

static bool print_formatted(CBody *body, CXCursor call, const GArray *arguments, size_t next,
                            bool is_seen) {
  g_autofree char *format =
      next < arguments->len ? cursor_string(cursor_at(arguments, next++)) : NULL;
  if (!format)
    return false;
  g_autofree Operand *values = lower_scalars(body, arguments, next);
  g_autoptr(GRegex) pattern =
      g_regex_new("%([-+ #0]*\\d{0,3}(?:\\.\\d{0,3})?)(hh?|ll?|[zjt]|)([diuxXoc])",
                  G_REGEX_ANCHORED | G_REGEX_RAW, 0, NULL);
  for (const char *at = format; *at;) {
    g_autoptr(GMatchInfo) conversion = NULL;
    g_autofree char *string =
        next < arguments->len ? cursor_string(cursor_at(arguments, next)) : NULL;
    int length = 2;
    if (*at != '%') {
      length = (int)strcspn(at, "%");
      print_text(body, at, is_seen ? length : 0);
    } else if (at[1] == '%') {
      print_text(body, at, is_seen ? 1 : 0);
    } else if (at[1] == 's' && string) {
      print_text(body, string, is_seen ? strlen(string) : 0);
      next++;
    } else if (!g_regex_match(pattern, at, 0, &conversion) || next == arguments->len ||
               !print_conversion(body, call, conversion, values[next++], is_seen)) {
      return false;
    } else {
      g_match_info_fetch_pos(conversion, 0, NULL, &length);
    }
    at += length;
  }
  return true;
}

static bool print_string(CBody *body, const GArray *arguments, const char *end) {
  g_autofree char *text = cursor_string(cursor_at(arguments, 0));
  if (text) {
    print_text(body, text, strlen(text));
    print_text(body, end, strlen(end));
  }
  return text != NULL;
}

static bool is_stream(const CBody *body, const GArray *arguments, size_t index, const char *name) {
  const CXCursor stream =
      index < arguments->len ? cursor_bare(cursor_at(arguments, index)) : clang_getNullCursor();
  return stream.kind == CXCursor_DeclRefExpr && g_str_equal(unit_name(body->unit, stream), name) &&
         unit_is_system(body->unit, clang_getCursorReferenced(stream));
}

bool lower_unseen_output(CBody *body, CXCursor call, size_t format) {
  g_autoptr(GArray) arguments = call_arguments(call);
  return print_formatted(body, call, arguments, format, false);
}

bool lower_output(CBody *body, CXCursor call, const char *name) {
  g_autoptr(GArray) arguments = call_arguments(call);
  if (arguments->len == 0)
    return false;
  if (g_str_equal(name, "printf"))
    return print_formatted(body, call, arguments, 0, true);
  if (g_str_equal(name, "fprintf") && is_stream(body, arguments, 0, "stdout"))
    return print_formatted(body, call, arguments, 1, true);
  if (g_str_equal(name, "puts"))
    return print_string(body, arguments, "\n");
  if (g_str_equal(name, "fputs") && is_stream(body, arguments, 1, "stdout"))
    return print_string(body, arguments, "");
  if (g_str_equal(name, "fputs"))
    return is_stream(body, arguments, 1, "stderr") && is_string(cursor_at(arguments, 0));
  if (g_str_equal(name, "fflush"))
    return is_stream(body, arguments, 0, "stdout") || is_stream(body, arguments, 0, "stderr");
  if (g_str_equal(name, "putchar")) {
    print_int(body, "%c",
              lower_conversion(body, call, lower_value(body, cursor_at(arguments, 0)), C_INT));
    return true;
  }
  if (g_str_equal(name, "perror"))
    return is_string(cursor_at(arguments, 0));
  return g_str_equal(name, "fprintf") && is_stream(body, arguments, 0, "stderr") &&
         lower_unseen_output(body, call, 1);
}
