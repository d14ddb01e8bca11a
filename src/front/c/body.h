// What the files that lower the body of a C function share.
//
// Nothing is skipped or guessed at. What has no translation becomes a STATEMENT_UNSUPPORTED that
// names it, and lowering goes on with a value that no run will ever see.
#pragma once

#include "front/c/unit.h"
#include "ir/builder.h"

// What an lvalue stands for: a part of a variable that is kept in locals, or of a block of memory.
typedef struct CPlace {
  CXType type;          // of that part
  const Record *record; // the layout of the whole; NULL if the place is not supported
  size_t offset;        // of the part, in bytes
  size_t first_local;   // the whole has one for each field; NO_INDEX in memory
  Operand address;      // in memory, the whole is `address[index]`
  Operand index;
  bool is_array; // a parameter is none, even if it is written as one
  bool is_global;
  size_t first_bit;  // of a bit-field, in the byte at `offset`
  size_t width;      // in bits; 0 unless it is a bit-field
  Operand bytes;     // the size of an array of variable length
  bool is_temporary; // its scope may end although it was never created
  bool is_value;     // such a temporary that is no lvalue, as the result of a call
} CPlace;

typedef struct CScope {
  struct CScope *outer;
  CXCursor statement;
  GPtrArray *variables; // CPlace: those declared so far
  GHashTable *labels;   // the names of those within it; NULL until a goto asks
} CScope;

// Where a `break` or a `continue` goes.
typedef struct CExit {
  JumpTarget target;
  const CScope *scope;
} CExit;

typedef struct CBody {
  CUnit *unit;
  Builder builder;
  const Record *allocates; // what an untyped malloc makes, or NULL
  GHashTable *known;       // the declaration of a parameter -> Operand: its constant value
  Operand result;          // where a struct is to be returned, or of TYPE_VOID
  Operand rest;            // the address of the arguments for `...`, or of TYPE_VOID
  CXCursor initialized;    // the variable whose initializer is being lowered
  size_t depth;            // of the cursor at hand

  GHashTable *addressed; // the declarations of the variables whose address is taken
  GArray *for_headers;   // ForHeader (survey.c)
  bool has_jumps;        // a goto or a switch may pass over a declaration

  bool has_gap; // a statement was refused as a whole, with any label in it

  GHashTable *variables;  // declaration -> CPlace
  GPtrArray *temporaries; // CPlace
  GHashTable *labels;     // name -> JumpTarget, plus 1
  CScope *scope;
  CXCursor subscripted; // the `a` of the innermost `a[i]` whose operands are being lowered
  CExit on_break;
  CExit on_continue;
  GArray *cases; // SwitchCase (statement.c), of the innermost switch
} CBody;

// ---- function.c: a whole body, its variables and their scopes

CBody *body_new(CUnit *unit, Function *function);
void body_free(CBody *body);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CBody, body_free)

void lower_function(CUnit *unit, CXCursor definition, Function *function, const CVariant *variant);
void lower_declaration(CBody *body, CXCursor variable);
void lower_global_initializer(CBody *body, CXCursor variable);
// An unnamed object with this value. If it `is_addressed`, it lives in memory as long as the scope.
CPlace lower_temporary(CBody *body, CXCursor value, bool is_addressed);
// At the end of a full expression: ends the lives of the others, from `temporaries[first]` on.
void end_temporary_values(CBody *body, guint first);
// A block of the stack, which the caller releases. Its record is NULL if the type is not supported.
CPlace place_on_stack(CBody *body, CXType type, const char *name);

// Whether a variable is unset when its scope ends. A jump may come back past the declaration, and
// must then find nothing there. In a whole program, what the variable pointed to may then be lost.
static inline bool scope_unsets_variables(const CBody *body) {
  return body->has_jumps || body->unit->is_whole_program;
}

void scope_open(CBody *body, CScope *scope, CXCursor statement);
void scope_close(CBody *body);
// Ends the lives of the variables that a jump to a place in `scope` leaves behind.
void scope_leave_to(CBody *body, const CScope *scope);

// Stops the run here. Returns a zero of the cursor's type, or else of int.
Operand body_refuse(CBody *body, CXCursor cursor, const char *format, ...) G_GNUC_PRINTF(3, 4);
// Counts one more level, unless it refuses the cursor as too deep. Decrement `depth` afterwards.
bool body_descend(CBody *body, CXCursor cursor);

// ---- survey.c: what has to be known beforehand

// Fills in `addressed`, `for_headers` and `has_jumps`. Returns false if it has refused the whole
// function.
bool survey_function(CBody *body, CXCursor definition);

// Whether a parameter is never changed, and goes into a call that may allocate so many bytes.
bool survey_is_size(CXCursor definition, CXCursor parameter);

enum { FOR_START, FOR_CONDITION, FOR_STEP, FOR_BODY, FOR_PART_COUNT };
// An absent part is the null cursor. Returns false if the parts cannot be told apart.
bool survey_for(const CBody *body, CXCursor loop, CXCursor parts[FOR_PART_COUNT]);

// ---- statement.c

void lower_statement(CBody *body, CXCursor statement);
// The value of `({ ... })`.
Operand lower_statement_expression(CBody *body, CXCursor expression);

// ---- expression.c

static const Type C_INT = {.kind = TYPE_INT, .bits = 32};
static const Type C_LONG = {.kind = TYPE_INT, .bits = 64};
static const Type C_SIZE = {
    .kind = TYPE_INT, .bits = 64, .is_unsigned = true, .overflow = OVERFLOW_WRAPS};

// The value of a scalar expression; for a void one, an operand of TYPE_VOID.
Operand lower_value(CBody *body, CXCursor expression);
// Only its side effects.
void lower_effect(CBody *body, CXCursor expression);
// Goes on if it is true, and otherwise jumps.
void lower_condition(CBody *body, CXCursor expression, JumpTarget otherwise);

// ---- arithmetic.c

Operand lower_conversion(CBody *body, CXCursor where, Operand value, Type type);
// `left op right` on ints of left's type, or on a pointer and an int, or on two pointers.
Operand lower_operation(CBody *body, CXCursor where, Operand left, Operator op, Operand right);
// Goes on if `left op right` holds of two values of one type, and otherwise jumps.
void lower_test(CBody *body, Operand left, Operator op, Operand right, JumpTarget otherwise);
// False for the operators that are no Operator, such as `=` and `&&`. `+=` gives OPERATOR_ADD.
bool operator_of(CXCursor expression, Operator *op);

// ---- place.c

CPlace lower_place(CBody *body, CXCursor lvalue);
// &lvalue
Operand lower_address(CBody *body, CXCursor lvalue, Type type);
CPlace place_at(CXType type, const Record *record, Operand address);
CPlace place_of_global(CBody *body, CXCursor variable);
// The member that starts so many bits into the place.
CPlace place_select(CPlace place, CXCursor member, size_t bits);
// From here on, to write to the place's block is a fault.
void place_protect(CBody *body, CPlace place);
// The address of an array's first element, which the array stands for.
Operand place_decay(CBody *body, CXCursor lvalue, CPlace place, Type type);
// The first and the last need a scalar.
Operand place_load(CBody *body, CXCursor where, CPlace place);
Operand place_address(CBody *body, CXCursor where, CPlace place, Type type);
void place_store(CBody *body, CXCursor where, CPlace place, Operand value);
// The same for a scalar of this type, so many bytes into the place.
Operand place_load_part(CBody *body, CXCursor where, CPlace place, size_t offset, Type type);
void place_store_part(CBody *body, CXCursor where, CPlace place, size_t offset, Operand value);

// ---- assignment.c

// Each returns the value of the expression. That of a struct is of TYPE_VOID.
Operand lower_assignment(CBody *body, CXCursor assignment);
// Returns the place that has been assigned.
CPlace lower_struct_assignment(CBody *body, CXCursor assignment);
Operand lower_increment(CBody *body, CXCursor expression, Operator op, bool is_postfix);

// ---- aggregate.c

// One scalar of a struct or an array.
typedef struct CPart {
  size_t offset;
  Operand value;
  size_t first_bit; // as in a CPlace
  size_t width;
} CPart;

// CPart: what an expression or an initializer of this type gives. The rest is zero.
GArray *lower_parts(CBody *body, CXCursor value, CXType type);
// The same for what a place holds.
GArray *place_parts(CBody *body, CXCursor where, CPlace place);
// Appends the same for a member at this offset. The second takes a list in braces (initializer.c).
void parts_add_value(CBody *body, CXCursor value, CXType type, size_t offset, GArray *parts);
void parts_add_list(CBody *body, CXCursor list, CXType type, size_t offset, GArray *parts);
// Stores them, and zero in the rest unless the place `is_zero` already.
void place_assign(CBody *body, CXCursor where, CPlace place, const GArray *parts, bool is_zero);

// Makes each byte zero.
void place_clear(CBody *body, CXCursor where, CPlace place);

// ---- effects.c: operands whose order C leaves open

typedef enum Interference {
  INTERFERENCE_NONE,
  INTERFERENCE_READS, // one operand may write memory that another reads
  INTERFERENCE_WRITES,
} Interference;

// `is_place`: the first operand is an lvalue, of which only the address is needed. With
// INTERFERENCE_READS, `writer` is set, and the other operands have no side effect.
Interference operands_interfere(CBody *body, const CXCursor *operands, size_t count, bool is_place,
                                size_t *writer);
// Their values, which are the same in every order, or else the run is not supported. That of a
// struct is the address of a copy on the stack, which the caller releases.
void lower_operands(CBody *body, const CXCursor *operands, size_t count, Operand *values);
// The run goes on only if an operand had the same value before and after the others.
void guard_order(CBody *body, Operand before, Operand after);
// Whether a `++` or `--` in the value of an assignment may change the place that is assigned.
bool value_may_step_place(const CBody *body, CXCursor value, CXCursor place);
void refuse_order(CBody *body, CXCursor where);

// ---- call.c

// `allocates` is what the caller converts the result to point to, or NULL.
Operand lower_call(CBody *body, CXCursor call, const Record *allocates, bool is_used);
// A call that returns a struct. The caller releases the place, as after place_on_stack.
CPlace lower_struct_call(CBody *body, CXCursor call);
// A call of a function of library.c.
Operand lower_model_call(CBody *body, CXCursor where, const char *name, const Operand *arguments);
// CXCursor. The caller frees the array.
GArray *call_arguments(CXCursor call);
// Operand: their values. The caller frees the array.
GArray *lower_arguments(CBody *body, CXCursor call);
// Whether it calls a function of the library whose result depends on what memory holds.
bool library_call_reads(CXCursor call);
// Whether it calls a function of the library that changes nothing that exists already.
bool library_call_is_pure(CXCursor call);
// The definition of the function that is called, or the null cursor.
CXCursor call_definition(const CUnit *unit, CXCursor call);

// A call of a function of the C library.
typedef struct LibraryCall {
  CBody *body;
  CXCursor call;
  const Record *allocates;
  const Operand *arguments;
} LibraryCall;

Operand library_argument(const LibraryCall *call, size_t index, Type type);
// What the argument points to before it is converted; an invalid type if it is no pointer.
CXType library_pointee(const LibraryCall *call, size_t index);

// ---- allocation.c

// What a call that returns a `void *` may allocate, if the result is `converted` to point to that.
const Record *allocation_guess(CBody *body, CXCursor call, const Record *converted);
Operand lower_malloc(const LibraryCall *call);
Operand lower_calloc(const LibraryCall *call);
Operand lower_realloc(const LibraryCall *call);
Operand lower_strdup(const LibraryCall *call);
Operand lower_strndup(const LibraryCall *call);
Operand lower_free(const LibraryCall *call);

// ---- memory_functions.c

Operand lower_memcpy(const LibraryCall *call);
Operand lower_memmove(const LibraryCall *call);
Operand lower_memset(const LibraryCall *call);
Operand lower_memcmp(const LibraryCall *call);

// ---- rand.c

Operand lower_rand(const LibraryCall *call);
Operand lower_srand(const LibraryCall *call);

// ---- variadic.c

// Whether the function looks at its arguments for `...`.
bool reads_rest(CXCursor definition);
// A block on the stack with the `values` (Operand) from this one on. The caller releases it.
Operand pack_rest(CBody *body, CXCursor call, const GArray *values, size_t first);
Operand lower_va_start(const LibraryCall *call);
Operand lower_va_copy(const LibraryCall *call);
Operand lower_va_end(const LibraryCall *call);
Operand lower_va_arg(CBody *body, CXCursor expression, Type type);

// ---- verifier.c

// Returns false unless this is a call of one of its functions, in a whole program.
bool lower_verifier_call(CBody *body, CXCursor call, const char *name, bool is_defined,
                         Operand *result);
bool verifier_call_is_pure(const char *name);
bool verifier_ignores_body(const CUnit *unit, const char *name);
Operand lower_free_choice(CBody *body, const char *name, Type type);

// ---- function_pointers.c

// `use` names a function.
Operand lower_function_address(CBody *body, CXCursor use);
Operand lower_indirect_call(CBody *body, CXCursor call, bool is_used);

// ---- strings.c

Operand lower_string_literal(CBody *body, CXCursor literal, Type type);
// Appends to `parts` (CPart) the characters that it gives an array. False for wide ones.
bool string_literal_parts(CBody *body, CXCursor literal, CXType array, size_t offset,
                          GArray *parts);

// The letters of its types are s for a string, i for an int and n for a size_t.
typedef struct StringPrototype {
  const char *name;
  StringFunction function;
  const char *parameters;
  char result;
} StringPrototype;

// NULL if there is none of that name.
const StringPrototype *string_prototype(const char *name);
bool string_prototype_fits(CUnit *unit, const StringPrototype *prototype, CXType type);
Operand lower_string_call(CBody *body, CXCursor call, const StringPrototype *prototype,
                          bool is_used);
// What strdup and strndup do with their arguments, before and after they allocate.
Operand string_size_of_copy(CBody *body, CXCursor call, const Operand *arguments, size_t count);
void string_fill_copy(CBody *body, CXCursor call, Operand block, const Operand *arguments,
                      size_t count);

// ---- characters.c

bool names_character_function(const char *name);
Operand lower_character_function(CBody *body, CXCursor call, const char *name);

// ---- input.c

// Returns false unless this is a call that reads standard input.
bool lower_input(CBody *body, CXCursor call, const char *name, bool is_used, Operand *result);

// ---- output.c

// Whether that argument is the stream of this name, such as "stdout".
bool call_names_stream(const CBody *body, const GArray *arguments, size_t index, const char *name);

// Returns false unless this is a call that prints, in a way that is supported.
bool lower_output(CBody *body, CXCursor call, const char *name);
// The same for a call that prints to standard error, and has its format in this argument.
bool lower_unseen_output(CBody *body, CXCursor call, size_t format);
// sprintf, or with a size snprintf.
Operand lower_print_to_buffer(CBody *body, CXCursor call, bool has_size, bool is_used);
