// Calls: of the file's own functions, and of those of the C library that have a model.
#include "front/c/body.h"

#include "base/each.h"

static CXCursor callee_of(CXCursor call) {
  g_autoptr(GArray) children = cursor_children(call);
  const CXCursor name = cursor_bare(cursor_at(children, 0));
  const CXCursor callee = clang_getCursorReferenced(name);
  return name.kind == CXCursor_DeclRefExpr && callee.kind == CXCursor_FunctionDecl
             ? callee
             : clang_getNullCursor();
}

CXCursor call_definition(const CUnit *unit, CXCursor call) {
  return unit_definition(unit, callee_of(call));
}

GArray *call_arguments(CXCursor call) {
  return g_array_remove_index(cursor_children(call), 0);
}

GArray *lower_arguments(CBody *body, CXCursor call) {
  g_autoptr(GArray) arguments = call_arguments(call);
  GArray *values = g_array_set_size(g_array_new(false, false, sizeof(Operand)), arguments->len);
  lower_operands(body, (const CXCursor *)arguments->data, arguments->len, (Operand *)values->data);
  return values;
}

// A constant that the callee never looks at, such as the name of a plot, need not be built.
static bool is_ignored_constant(CXCursor argument, CXCursor definition, size_t position) {
  return cursor_bare(argument).kind == CXCursor_StringLiteral &&
         (position >= (size_t)clang_Cursor_getNumArguments(definition) ||
          !cursor_mentions(definition, clang_Cursor_getArgument(definition, (unsigned)position)));
}

static GArray *lower_own_arguments(CBody *body, CXCursor call, CXCursor definition) {
  g_autoptr(GArray) arguments = call_arguments(call);
  g_autoptr(GArray) needed = g_array_new(false, false, sizeof(CXCursor));
  FOR_EACH_VALUE (const CXCursor, argument, arguments)
    if (!is_ignored_constant(*argument, definition, argument_index))
      g_array_append_vals(needed, argument, 1);
  GArray *values = g_array_set_size(g_array_new(false, false, sizeof(Operand)), needed->len);
  lower_operands(body, (const CXCursor *)needed->data, needed->len, (Operand *)values->data);
  const Operand null = operand_constant(type_address_of(NULL), 0);
  FOR_EACH_VALUE (const CXCursor, argument, arguments)
    if (is_ignored_constant(*argument, definition, argument_index))
      g_array_insert_val(values, (guint)argument_index, null);
  return values;
}

// Without a prototype, or with a wrong one in another file, the arguments and the result may differ
// from the definition's. Further arguments are only evaluated: `va_start` is not supported.
static Operand lower_own_call(CBody *body, CXCursor call, CXCursor definition,
                              const Record *allocates, bool is_used) {
  const CXType returned = ctype_plain(clang_getCursorResultType(definition));
  const bool is_untyped =
      returned.kind == CXType_Pointer && ctype_pointee(returned).kind == CXType_Void;
  const Function *callee = unit_function(body->unit, definition, is_untyped ? allocates : NULL);
  g_autoptr(GArray) values = lower_own_arguments(body, call, definition);
  if (values->len < callee->parameter_count ||
      (values->len > callee->parameter_count &&
       !clang_isFunctionTypeVariadic(cursor_type(definition))))
    return body_refuse(body, call, "a call of %s with %u arguments", callee->name, values->len);
  if (is_used && !type_alike(callee->result, unit_type(body->unit, cursor_type(call))))
    return body_refuse(body, call, "a call of %s, which is declared with another result",
                       callee->name);
  g_array_set_size(values, (guint)callee->parameter_count);
  FOR_EACH_VALUE (Operand, value, values) {
    const Type wanted = callee->locals[1 + value_index].type;
    if (value->type.kind == TYPE_INT && wanted.kind == TYPE_INT && value->type.bits < wanted.bits)
      return body_refuse(body, call,
                         "a call of %s, without a prototype, with too narrow an argument",
                         callee->name);
    *value = lower_conversion(body, call, *value, wanted);
  }
  const Operand result =
      build_call(&body->builder, operand_none(), callee, (const Operand *)values->data);
  if (!is_used)
    graph_last(body->builder.graph)->target = NO_INDEX;
  // The compiler writes no code behind such a call.
  if (cursor_never_returns(definition) || cursor_never_returns(callee_of(call))) {
    body_refuse(body, call, "a return from %s, which is declared not to return", callee->name);
    graph_last(body->builder.graph)->is_guarded = true;
  }
  return result;
}

// ---- The library

typedef struct LibraryCall {
  CBody *body;
  CXCursor call;
  const Record *allocates;
  const Operand *arguments;
} LibraryCall;

static Operand allocate(const LibraryCall *call, Operand bytes, int64_t initial) {
  const Record *record = call->allocates;
  if (!record || record->fields->len == 0)
    return body_refuse(call->body, call->call,
                       "an allocation that is not at once given a supported type");
  Builder *builder = &call->body->builder;
  const Operand block = build_new(builder, type_address_of(record), STORAGE_MALLOC, initial);
  if (!operand_is_constant(bytes, (int64_t)record->size))
    graph_last(builder->graph)->left = bytes;
  return block;
}

static Operand as_long(const LibraryCall *call, size_t argument) {
  return lower_conversion(call->body, call->call, call->arguments[argument], C_LONG);
}

static Operand lower_malloc(const LibraryCall *call) {
  return allocate(call, as_long(call, 0), VALUE_UNSET);
}

// The real one would return null where the product overflows.
static Operand lower_calloc(const LibraryCall *call) {
  const Type size = C_SIZE;
  Operand factors[2];
  for (size_t i = 0; i < 2; i++) {
    factors[i] = lower_conversion(call->body, call->call, call->arguments[i], size);
    if (factors[i].local != NO_INDEX || (uint64_t)factors[i].constant > UINT32_MAX)
      build_guard(&call->body->builder, factors[i], OPERATOR_LESS_EQUAL,
                  operand_constant(size, UINT32_MAX), "an allocation of this size");
  }
  return allocate(
      call, lower_operation(call->body, call->call, factors[0], OPERATOR_MULTIPLY, factors[1]), 0);
}

static Operand duplicate_string(const LibraryCall *call, size_t count) {
  LibraryCall typed = *call;
  typed.allocates = unit_type(call->body->unit, cursor_type(call->call)).record;
  if (!typed.allocates || typed.allocates->size != 1 ||
      call->arguments[0].type.kind != TYPE_ADDRESS ||
      (count > 1 && !type_alike(call->arguments[1].type, C_SIZE)))
    return body_refuse(call->body, call->call, "a copy of a string, without the prototype");
  const Operand block = allocate(
      &typed, string_size_of_copy(call->body, call->call, call->arguments, count), VALUE_UNSET);
  string_fill_copy(call->body, call->call, block, call->arguments, count);
  return block;
}

static Operand lower_strdup(const LibraryCall *call) {
  return duplicate_string(call, 1);
}

static Operand lower_strndup(const LibraryCall *call) {
  return duplicate_string(call, 2);
}

static Operand lower_free(const LibraryCall *call) {
  const Operand block =
      lower_conversion(call->body, call->call, call->arguments[0], type_address_of(NULL));
  build_free(&call->body->builder, block, STORAGE_MALLOC);
  return operand_none();
}

// Only `memset(p, 0, sizeof *p)`.
static Operand lower_memset(const LibraryCall *call) {
  CBody *body = call->body;
  g_autoptr(GArray) arguments = call_arguments(call->call);
  const CXType type = cursor_type(cursor_bare(cursor_at(arguments, 0)));
  const Record *record =
      type.kind == CXType_Pointer ? unit_record(body->unit, ctype_pointee(type)) : NULL;
  if (!record || call->arguments[0].type.kind != TYPE_ADDRESS ||
      !operand_is_constant(call->arguments[1], 0) ||
      !operand_is_constant(call->arguments[2], (int64_t)record->size))
    return body_refuse(body, call->call, "a memset that does not just clear one struct");
  g_autoptr(GArray) no_parts = g_array_new(false, false, sizeof(CPart));
  place_assign(body, call->call, place_at(ctype_pointee(type), record, call->arguments[0]),
               no_parts, false);
  return call->arguments[0];
}

static Operand lower_exit(const LibraryCall *call) {
  build_statement(&call->body->builder, STATEMENT_THROW)->left =
      operand_constant((Type){.kind = TYPE_EXCEPTION}, call->body->unit->exit);
  return operand_none();
}

// err(status, format, ...)
static Operand lower_err(const LibraryCall *call) {
  g_autoptr(GArray) arguments = call_arguments(call->call);
  if (!lower_unseen_output(call->body, call->call, 1))
    return body_refuse(call->body, call->call, "this message");
  lower_effect(call->body, cursor_at(arguments, 0));
  return lower_exit(call);
}

static Operand lower_failed_assert(const LibraryCall *call) {
  build_fault(&call->body->builder, FAULT_ASSERT);
  return operand_none();
}

static Operand lower_expect(const LibraryCall *call) {
  return call->arguments[0];
}

// The arity of a function that gets no values of its arguments, since some are strings.
enum { ARITY_ANY = -1 };

typedef struct LibraryFunction {
  const char *name;
  int arity;
  bool is_pure; // it changes nothing that another operand could see
  Operand (*lower)(const LibraryCall *call);
} LibraryFunction;

static const LibraryFunction LIBRARY[] = {
    {"malloc", 1, true, lower_malloc},
    {"calloc", 2, true, lower_calloc},
    {"strdup", 1, true, lower_strdup},
    {"strndup", 2, true, lower_strndup},
    {"free", 1, false, lower_free},
    {"memset", 3, false, lower_memset},
    {"exit", 1, false, lower_exit},
    {"_Exit", 1, false, lower_exit},
    {"abort", 0, false, lower_exit},
    {"err", ARITY_ANY, false, lower_err},
    {"errx", ARITY_ANY, false, lower_err},
    {"__assert_fail", ARITY_ANY, true, lower_failed_assert},
    {"__builtin_expect", 2, true, lower_expect},
};

static const LibraryFunction *find_in_library(CXCursor call) {
  g_autofree char *name = string_take(clang_getCursorSpelling(callee_of(call)));
  for (size_t i = 0; i < G_N_ELEMENTS(LIBRARY); i++)
    if (g_str_equal(LIBRARY[i].name, name))
      return &LIBRARY[i];
  return NULL;
}

static const StringPrototype *find_string_function(CXCursor call) {
  g_autofree char *name = string_take(clang_getCursorSpelling(callee_of(call)));
  return string_prototype(name);
}

bool library_call_is_pure(CXCursor call) {
  const LibraryFunction *function = find_in_library(call);
  const StringPrototype *string = find_string_function(call);
  return string ? !string_function_writes(string->function) : function && function->is_pure;
}

bool library_call_reads(CXCursor call) {
  const LibraryFunction *function = find_in_library(call);
  return function ? function->lower == lower_strdup || function->lower == lower_strndup
                  : find_string_function(call) != NULL;
}

static Operand lower_library_call(CBody *body, CXCursor call, const LibraryFunction *function,
                                  const Record *allocates) {
  if (function->arity == ARITY_ANY)
    return function->lower(&(LibraryCall){.body = body, .call = call});
  g_autoptr(GArray) values = lower_arguments(body, call);
  if ((int)values->len != function->arity)
    return body_refuse(body, call, "a call of %s with %u arguments", function->name, values->len);
  return function->lower(&(LibraryCall){body, call, allocates, (const Operand *)values->data});
}

Operand lower_call(CBody *body, CXCursor call, const Record *allocates, bool is_used) {
  if (clang_Cursor_isNull(callee_of(call)))
    return lower_indirect_call(body, call, is_used);
  allocates = allocates ? allocates : body->allocates;
  const CXCursor definition = call_definition(body->unit, call);
  if (!clang_Cursor_isNull(definition))
    return lower_own_call(body, call, definition, allocates, is_used);
  if (cursor_is_renamed(callee_of(call)))
    return body_refuse(body, call, "a call of %s", unit_name(body->unit, callee_of(call)));
  const LibraryFunction *function = find_in_library(call);
  if (function)
    return lower_library_call(body, call, function, allocates);
  if (find_string_function(call))
    return lower_string_call(body, call, find_string_function(call), is_used);
  const char *name = unit_name(body->unit, callee_of(call));
  if (g_str_equal(name, "sprintf") || g_str_equal(name, "snprintf"))
    return lower_print_to_buffer(body, call, name[1] == 'n', is_used);
  if (!lower_output(body, call, name))
    return body_refuse(body, call, "a call of %s", name);
  return is_used ? body_refuse(body, call, "the result of %s", name) : operand_none();
}
