// <ctype.h> in the "C" locale, as comparisons.
#include "front/c/body.h"

// The GNU C library answers yes with one bit of a table.
typedef struct CharacterClass {
  const char *name;
  const char *ranges; // pairs of a first and a last character
  int answer;
  int shift; // or else the character itself, plus this if it is in the class
} CharacterClass;

static const CharacterClass CLASSES[] = {
    {"isupper", "AZ", 1 << 8, 0},       {"islower", "az", 1 << 9, 0},
    {"isalpha", "AZaz", 1 << 10, 0},    {"isdigit", "09", 1 << 11, 0},
    {"isxdigit", "09AFaf", 1 << 12, 0}, {"isspace", "\t\r  ", 1 << 13, 0},
    {"isprint", " ~", 1 << 14, 0},      {"isgraph", "!~", 1 << 15, 0},
    {"isblank", "\t\t  ", 1 << 0, 0},   {"ispunct", "!/:@[`{~", 1 << 2, 0},
    {"isalnum", "09AZaz", 1 << 3, 0},   {"tolower", "AZ", 0, 'a' - 'A'},
    {"toupper", "az", 0, 'A' - 'a'},
};

static const CharacterClass *find_class(const char *name) {
  for (size_t i = 0; i < G_N_ELEMENTS(CLASSES); i++)
    if (g_str_equal(CLASSES[i].name, name))
      return &CLASSES[i];
  return NULL;
}

bool names_character_function(const char *name) {
  return find_class(name) != NULL;
}

// C defines them for EOF and for an unsigned char. The GNU C library also classifies a signed one.
Operand lower_character_function(CBody *body, CXCursor call, const char *name) {
  Builder *builder = &body->builder;
  const CharacterClass *class = find_class(name);
  g_autoptr(GArray) values = lower_arguments(body, call);
  if (values->len != 1)
    return body_refuse(body, call, "a call of %s with %u arguments", name, values->len);
  const Operand given = lower_conversion(body, call, g_array_index(values, Operand, 0), C_INT);
  const char *outside = "<ctype.h> on what is no character";
  build_guard(builder, given, OPERATOR_GREATER_EQUAL,
              operand_constant(C_INT, class->shift ? -1 : INT8_MIN), outside);
  build_guard(builder, given, OPERATOR_LESS_EQUAL, operand_constant(C_INT, UINT8_MAX), outside);
  const Operand result = build_temporary(builder, C_INT);
  const JumpTarget end = graph_mark(builder->graph);
  for (const char *range = class->ranges; *range; range += 2) {
    const JumpTarget next = graph_mark(builder->graph);
    lower_test(body, given, OPERATOR_GREATER_EQUAL, operand_constant(C_INT, range[0]), next);
    lower_test(body, given, OPERATOR_LESS_EQUAL, operand_constant(C_INT, range[1]), next);
    build_copy(builder, result,
               class->shift ? lower_operation(body, call, given, OPERATOR_ADD,
                                              operand_constant(C_INT, class->shift))
                            : operand_constant(C_INT, class->answer));
    build_jump(builder, end);
    graph_place(builder->graph, next);
  }
  build_copy(builder, result, class->shift ? given : operand_constant(C_INT, 0));
  graph_place(builder->graph, end);
  return result;
}
