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
         (position >= (size_t)clang_Cursor_getNumArguments(definition)
              ? !reads_rest(definition)
              : !cursor_mentions(definition,
                                 clang_Cursor_getArgument(definition, (unsigned)position)));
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

static bool returns_untyped(CXCursor function) {
  const CXType returned = ctype_plain(clang_getCursorResultType(function));
  return returned.kind == CXType_Pointer && ctype_pointee(returned).kind == CXType_Void;
}

static bool is_struct(CXCursor cursor) {
  return cursor_type(cursor).kind == CXType_Record;
}

static const Function *find_callee(CBody *body, CXCursor definition, const Record *allocates,
                                   const GArray *values) {
  CVariant variant = {.allocates = returns_untyped(definition) ? allocates : NULL,
                      .passes_structs =
                          ctype_plain(clang_getCursorResultType(definition)).kind == CXType_Record,
                      .passes_rest = reads_rest(definition)};
  for (unsigned i = 0; (int)i < clang_Cursor_getNumArguments(definition) && i < values->len; i++) {
    const CXCursor parameter = clang_Cursor_getArgument(definition, i);
    const Operand value = g_array_index(values, Operand, i);
    variant.passes_structs |= is_struct(parameter);
    if (i < C_MAX_KNOWN_ARGUMENTS && returns_untyped(definition) && value.local == NO_INDEX &&
        value.type.kind == TYPE_INT &&
        type_equal(value.type, unit_type(body->unit, cursor_type(parameter))) &&
        survey_is_size(definition, parameter))
      variant.known[i] = value;
  }
  return unit_function(body->unit, definition, &variant);
}

static const Record *struct_record(CBody *body, CXType type) {
  return type.kind == CXType_Record ? unit_record(body->unit, type) : NULL;
}

// Without a prototype, or with a wrong one in another file, the arguments may differ from the
// parameters.
static bool arguments_fit(CBody *body, CXCursor call, CXCursor definition, const GArray *values) {
  g_autoptr(GArray) arguments = call_arguments(call);
  const guint count = (guint)clang_Cursor_getNumArguments(definition);
  bool fit = values->len == count ||
             (values->len > count && clang_isFunctionTypeVariadic(cursor_type(definition)));
  for (guint i = 0; fit && i < count; i++) {
    const CXType parameter = cursor_type(clang_Cursor_getArgument(definition, i));
    const Type given = g_array_index(values, Operand, i).type;
    const Type wanted = unit_type(body->unit, parameter);
    fit = struct_record(body, parameter) ==
              struct_record(body, cursor_type(cursor_at(arguments, i))) &&
          given.is_float == wanted.is_float &&
          (given.kind != TYPE_INT || wanted.kind != TYPE_INT || given.bits >= wanted.bits);
  }
  return fit;
}

static bool result_fits(CBody *body, CXCursor call, CXCursor definition) {
  const CXType returned = ctype_plain(clang_getCursorResultType(definition));
  return type_alike(unit_type(body->unit, returned), unit_type(body->unit, cursor_type(call))) &&
         struct_record(body, returned) == struct_record(body, cursor_type(call));
}

// A struct is returned as the address of a block on the stack, which the caller releases.
static Operand lower_own_call(CBody *body, CXCursor call, CXCursor definition,
                              const Record *allocates, bool is_used) {
  Builder *builder = &body->builder;
  const char *name = unit_name(body->unit, definition);
  g_autoptr(GArray) values = lower_own_arguments(body, call, definition);
  if (!arguments_fit(body, call, definition, values))
    return body_refuse(body, call, "a call of %s with other arguments than it takes", name);
  if ((is_used || ctype_plain(clang_getCursorResultType(definition)).kind == CXType_Record) &&
      !result_fits(body, call, definition))
    return body_refuse(body, call, "a call of %s, which is declared with another result", name);
  const Function *callee = find_callee(body, definition, allocates, values);
  g_autoptr(GArray) passed = g_array_set_size(g_array_copy(values), (guint)callee->parameter_count);
  const guint named = (guint)clang_Cursor_getNumArguments(definition);
  const Operand rest =
      reads_rest(definition) ? pack_rest(body, call, values, named) : operand_none();
  if (operand_exists(rest))
    g_array_index(passed, Operand, named) = rest;
  const Operand holder =
      is_struct(call) ? place_on_stack(body, cursor_type(call), name).address : operand_none();
  if (is_struct(call))
    g_array_index(passed, Operand, passed->len - 1) = holder;
  FOR_EACH_VALUE (Operand, value, passed)
    *value = lower_conversion(body, call, *value, callee->locals[1 + value_index].type);
  const Operand result = build_call(builder, operand_none(), callee, (const Operand *)passed->data);
  if (!is_used)
    graph_last(builder->graph)->target = NO_INDEX;
  // The compiler writes no code behind such a call.
  if (cursor_never_returns(definition) || cursor_never_returns(callee_of(call))) {
    body_refuse(body, call, "a return from %s, which is declared not to return", name);
    graph_last(builder->graph)->is_guarded = true;
  }
  g_autoptr(GArray) arguments = call_arguments(call);
  FOR_EACH_VALUE (const CXCursor, argument, arguments)
    if (struct_record(body, cursor_type(*argument)))
      build_free(builder, g_array_index(values, Operand, argument_index), STORAGE_STACK);
  if (operand_exists(rest))
    build_free(builder, rest, STORAGE_STACK);
  if (operand_exists(holder) && !is_used)
    build_free(builder, holder, STORAGE_STACK);
  return is_struct(call) ? holder : result;
}

Operand lower_model_call(CBody *body, CXCursor where, const char *name, const Operand *arguments) {
  const CXCursor definition = library_model(body->unit, name);
  if (clang_Cursor_isNull(definition))
    return body_refuse(body, where, "this call");
  const Function *model = unit_function(body->unit, definition, NULL);
  g_autofree Operand *passed = g_new(Operand, model->parameter_count);
  for (size_t i = 0; i < model->parameter_count; i++)
    passed[i] = lower_conversion(body, where, arguments[i], model->locals[1 + i].type);
  return build_call(&body->builder, operand_none(), model, passed);
}

CPlace lower_struct_call(CBody *body, CXCursor call) {
  const Operand address = clang_Cursor_isNull(call_definition(body->unit, call))
                              ? body_refuse(body, call, "this call that returns a struct")
                              : lower_call(body, call, NULL, true);
  return address.type.kind == TYPE_ADDRESS
             ? place_at(cursor_type(call), address.type.record, address)
             : (CPlace){.type = cursor_type(call)};
}

// ---- The library

Operand library_argument(const LibraryCall *call, size_t index, Type type) {
  return lower_conversion(call->body, call->call, call->arguments[index], type);
}

CXType library_pointee(const LibraryCall *call, size_t index) {
  g_autoptr(GArray) arguments = call_arguments(call->call);
  const CXType type = cursor_type(cursor_bare(cursor_at(arguments, index)));
  return type.kind == CXType_Pointer ? ctype_pointee(type) : (CXType){.kind = CXType_Invalid};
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

static Operand lower_prefetch(const LibraryCall *call) {
  g_autoptr(GArray) arguments = call_arguments(call->call);
  lower_effect(call->body, cursor_at(arguments, 0));
  return operand_none();
}

// With _FORTIFY_SOURCE, a last argument says how much room there is.
static const LibraryCall *guard_room(const LibraryCall *call) {
  build_guard(&call->body->builder, library_argument(call, 2, C_SIZE), OPERATOR_LESS_EQUAL,
              library_argument(call, 3, C_SIZE), "a check of _FORTIFY_SOURCE that fails");
  return call;
}

static Operand lower_checked_memset(const LibraryCall *call) {
  return lower_memset(guard_room(call));
}

static Operand lower_checked_memcpy(const LibraryCall *call) {
  return lower_memcpy(guard_room(call));
}

// It may always answer that it does not know.
static Operand lower_object_size(const LibraryCall *call) {
  promises_note_dependence(call->body->unit, call->call, "__builtin_object_size");
  return operand_constant(C_SIZE, call->arguments[1].constant < 2 ? -1 : 0);
}

static Operand lower_abs(const LibraryCall *call) {
  CBody *body = call->body;
  const Type type = unit_type(body->unit, cursor_type(call->call));
  if (type.kind != TYPE_INT || type.is_float || type.is_unsigned)
    return body_refuse(body, call->call, "this declaration of abs");
  const Operand value = build_temporary(&body->builder, type), zero = operand_zero_like(value);
  const JumpTarget end = graph_mark(body->builder.graph);
  build_copy(&body->builder, value, library_argument(call, 0, type));
  lower_test(body, value, OPERATOR_LESS, zero, end);
  build_copy(&body->builder, value,
             lower_operation(body, call->call, zero, OPERATOR_SUBTRACT, value));
  graph_place(body->builder.graph, end);
  return value;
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
    {"realloc", 2, false, lower_realloc},
    {"free", 1, false, lower_free},
    {"memset", 3, false, lower_memset},
    {"memcpy", 3, false, lower_memcpy},
    {"memmove", 3, false, lower_memmove},
    {"memcmp", 3, true, lower_memcmp},
    {"__builtin___memset_chk", 4, false, lower_checked_memset},
    {"__builtin___memcpy_chk", 4, false, lower_checked_memcpy},
    {"__builtin_object_size", 2, true, lower_object_size},
    {"rand", 0, true, lower_rand},
    {"random", 0, true, lower_rand},
    {"srand", ARITY_ANY, true, lower_srand},
    {"srandom", ARITY_ANY, true, lower_srand},

    {"__builtin_va_start", ARITY_ANY, false, lower_va_start},
    {"__builtin_va_copy", 2, false, lower_va_copy},
    {"__builtin_va_end", 1, false, lower_va_end},
    {"abs", 1, true, lower_abs},
    {"labs", 1, true, lower_abs},
    {"llabs", 1, true, lower_abs},
    {"exit", 1, false, lower_exit},
    {"_Exit", 1, false, lower_exit},
    {"_exit", 1, false, lower_exit},
    {"__builtin_trap", 0, false, lower_exit},
    {"__builtin_unreachable", 0, true, lower_failed_assert},
    {"__builtin_prefetch", ARITY_ANY, true, lower_prefetch},
    {"abort", 0, false, lower_exit},
    {"err", ARITY_ANY, false, lower_err},
    {"errx", ARITY_ANY, false, lower_err},
    {"__assert_fail", ARITY_ANY, true, lower_failed_assert},
    {"__builtin_expect", 2, true, lower_expect},
};

static const LibraryFunction *find_named(const char *name) {
  for (size_t i = 0; i < G_N_ELEMENTS(LIBRARY); i++)
    if (g_str_equal(LIBRARY[i].name, name))
      return &LIBRARY[i];
  return NULL;
}

static bool is_only_builtin(const char *plain) {
  g_autofree char *name = g_strconcat(C_BUILTIN, plain, NULL);
  return find_named(name) != NULL;
}

// The name in LIBRARY. The caller frees it.
static char *library_name(CXCursor call) {
  g_autofree char *name = string_take(clang_getCursorSpelling(callee_of(call)));
  const char *plain = name;
  while (g_str_has_prefix(plain, C_BUILTIN))
    plain += strlen(C_BUILTIN);
  return g_strconcat(plain != name && is_only_builtin(plain) ? C_BUILTIN : "", plain, NULL);
}

static const LibraryFunction *find_in_library(CXCursor call) {
  g_autofree char *name = library_name(call);
  return find_named(name);
}

static const StringPrototype *find_string_function(CXCursor call) {
  g_autofree char *name = library_name(call);
  return string_prototype(name);
}

bool library_call_is_pure(CXCursor call) {
  const LibraryFunction *function = find_in_library(call);
  const StringPrototype *string = find_string_function(call);
  g_autofree char *name = string_take(clang_getCursorSpelling(callee_of(call)));
  if (verifier_call_is_pure(name) || names_character_function(name))
    return true;
  return string ? !string_function_writes(string->function) : function && function->is_pure;
}

bool library_call_reads(CXCursor call) {
  const LibraryFunction *function = find_in_library(call);
  return function ? function->lower == lower_strdup || function->lower == lower_strndup ||
                        function->lower == lower_memcmp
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
  allocates = returns_untyped(callee_of(call)) ? allocation_guess(body, call, allocates) : NULL;
  const CXCursor definition = call_definition(body->unit, call);
  Operand chosen;
  if (lower_verifier_call(body, call, unit_name(body->unit, callee_of(call)),
                          !clang_Cursor_isNull(definition), &chosen))
    return chosen;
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
  if (names_character_function(name))
    return lower_character_function(body, call, name);
  Operand read;
  if (lower_input(body, call, name, is_used, &read))
    return read;
  if (!lower_output(body, call, name))
    return body_refuse(body, call, "a call of %s", name);
  return is_used ? body_refuse(body, call, "the result of %s", name) : operand_none();
}
