// String literals, and the functions of <string.h> on strings that end in a zero.
#include "front/c/body.h"

#include "base/each.h"

static const Type C_CHAR = {.kind = TYPE_INT, .bits = 8};

// ---- Literals

// Equal literals are one block, as compilers make them.
static const Global *find_literal(CUnit *unit, const GString *text, Location location) {
  enum { MAX_LITERAL_BYTES = 1 << 20 };
  const GPtrArray *globals = unit->program->globals;
  size_t bytes = text->len;
  FOR_EACH (const Global, global, globals) {
    if (global->record != unit->literal)
      continue;
    if (global->count == text->len + 1 && memcmp(global->text, text->str, text->len) == 0)
      return global;
    bytes += global->count;
  }
  if (bytes > MAX_LITERAL_BYTES)
    return NULL;
  if (!unit->literal) {
    unit->literal = program_add_record(unit->program, "string literal", location);
    unit->literal->size = 1;
    unit->literal->is_read_only = true;
    program_add_field(unit->program, unit->literal, "value", C_CHAR, location);
  }
  g_autofree char *escaped = g_strescape(text->str, NULL);
  Global *global = program_add_global(unit->program, program_name(unit->program, "\"%s\"", escaped),
                                      unit->literal, text->len + 1, location);
  global->text = g_string_chunk_insert_len(unit->program->names, text->str, (gssize)text->len);
  return global;
}

Operand lower_string_literal(CBody *body, CXCursor literal, Type type) {
  g_autoptr(GString) text = cursor_bytes(literal);
  const Global *global = text ? find_literal(body->unit, text, body->builder.location) : NULL;
  if (!global)
    return body_refuse(body, literal, "this string");
  Operand address;
  build_value(&body->builder, STATEMENT_GLOBAL, type, &address)->global = global;
  return address;
}

bool string_literal_parts(CBody *body, CXCursor literal, CXType array, size_t offset,
                          GArray *parts) {
  g_autoptr(GString) text = cursor_bytes(literal);
  const Type element = unit_type(body->unit, ctype_pointee(array));
  if (!text || element.bits != C_CHAR.bits)
    return false;
  for (long long i = 0; i < MIN((long long)text->len, clang_getArraySize(array)); i++) {
    const CPart part = {.offset = offset + (size_t)i,
                        .value = operand_constant(element, type_wrap(element, text->str[i]))};
    g_array_append_val(parts, part);
  }
  return true;
}

// ---- Functions

static const StringPrototype PROTOTYPES[] = {
    {"strlen", STRING_LENGTH, "s", 'n'},
    {"strnlen", STRING_LENGTH, "sn", 'n'},
    {"strcmp", STRING_COMPARE, "ss", 'i'},
    {"strncmp", STRING_COMPARE, "ssn", 'i'},
    {"strcasecmp", STRING_COMPARE_CASELESS, "ss", 'i'},
    {"strncasecmp", STRING_COMPARE_CASELESS, "ssn", 'i'},
    {"strchr", STRING_FIND_CHARACTER, "si", 's'},
    {"strrchr", STRING_FIND_LAST_CHARACTER, "si", 's'},
    {"strstr", STRING_FIND, "ss", 's'},
    {"strpbrk", STRING_FIND_ANY, "ss", 's'},
    {"strspn", STRING_SPAN, "ss", 'n'},
    {"strcspn", STRING_COMPLEMENT_SPAN, "ss", 'n'},
    {"atoi", STRING_TO_INT, "s", 'i'},
    {"strcpy", STRING_COPY, "ss", 's'},
    {"strncpy", STRING_COPY, "ssn", 's'},
    {"strcat", STRING_APPEND, "ss", 's'},
    {"strncat", STRING_APPEND, "ssn", 's'},
};

const StringPrototype *string_prototype(const char *name) {
  name += g_str_has_prefix(name, "__builtin_") ? strlen("__builtin_") : 0;
  for (size_t i = 0; i < G_N_ELEMENTS(PROTOTYPES); i++)
    if (g_str_equal(PROTOTYPES[i].name, name))
      return &PROTOTYPES[i];
  return NULL;
}

static bool is_of_kind(Type type, char letter) {
  return type_alike(type, letter == 's' ? type_address_of(NULL) : letter == 'i' ? C_INT : C_SIZE);
}

bool string_prototype_fits(CUnit *unit, const StringPrototype *prototype, CXType type) {
  bool fits = clang_getNumArgTypes(type) == (int)strlen(prototype->parameters) &&
              is_of_kind(unit_type(unit, clang_getResultType(type)), prototype->result);
  for (unsigned i = 0; fits && prototype->parameters[i]; i++)
    fits = is_of_kind(unit_type(unit, clang_getArgType(type, i)), prototype->parameters[i]);
  return fits;
}

Operand lower_string_call(CBody *body, CXCursor call, const StringPrototype *prototype,
                          bool is_used) {
  g_autoptr(GArray) values = lower_arguments(body, call);
  const Type result = unit_type(body->unit, cursor_type(call));
  bool fits = values->len == strlen(prototype->parameters) && is_of_kind(result, prototype->result);
  FOR_EACH_VALUE (const Operand, value, values)
    fits = fits && is_of_kind(value->type, prototype->parameters[value_index]);
  if (!fits)
    return body_refuse(body, call, "a call of %s, without its prototype", prototype->name);
  const Operand *arguments = (const Operand *)values->data;
  const bool writes = string_function_writes(prototype->function);
  const Operand value =
      build_string(&body->builder, prototype->function,
                   writes || !is_used ? (Type){.kind = TYPE_VOID} : result, arguments, values->len);
  return writes ? arguments[0] : value;
}

Operand string_size_of_copy(CBody *body, CXCursor call, const Operand *arguments, size_t count) {
  const Operand length = build_string(&body->builder, STRING_LENGTH, C_SIZE, arguments, count);
  return lower_operation(body, call, length, OPERATOR_ADD, operand_constant(C_SIZE, 1));
}

// With a limit, the source need not end in a zero. strncat adds one.
void string_fill_copy(CBody *body, CXCursor call, Operand block, const Operand *arguments,
                      size_t count) {
  Builder *builder = &body->builder;
  const JumpTarget end = graph_mark(builder->graph);
  build_branch(builder, block, OPERATOR_NOT_EQUAL, operand_zero_like(block), end);
  if (count > 1)
    place_store_part(
        body, call, place_at(cursor_type(call), block.type.record, block), 0,
        operand_constant(((const Field *)block.type.record->fields->pdata[0])->type, 0));
  build_string(builder, count > 1 ? STRING_APPEND : STRING_COPY, (Type){.kind = TYPE_VOID},
               (Operand[]){block, arguments[0], arguments[count - 1]}, 1 + count);
  graph_place(builder->graph, end);
}
