// Functions, as control-flow graphs of simple statements.
#pragma once

#include "ir/primitive.h"
#include "ir/texts.h"

typedef struct Global Global;
typedef struct StaticObject StaticObject;

// What a variable of C holds before its first assignment. It may be copied, and a branch may test
// for equality with this very constant. Any other use is a fault.
#define VALUE_UNSET (INT64_MIN + (INT64_C(0x5eed) << 32))

// An address has the reference to its block in its low half, and a signed offset in bytes in its
// high half.
static inline int64_t address_cell(int64_t address) {
  return address & UINT32_MAX;
}

static inline int64_t address_offset(int64_t address) {
  return address >> 32;
}

static inline int64_t address_make(int64_t cell, int64_t offset) {
  return (int64_t)((uint64_t)offset << 32) | cell;
}

// An address that leads to no block stands for a number, as null and `(void *)0xdeadbeef` do. Its
// 32 bits are enough for most unsigned ones, and for some below zero.
enum { ADDRESS_LEAST_NUMBER = -(1 << 24) };

static inline int64_t address_number(int64_t address) {
  const int64_t offset = address_offset(address);
  return offset >= ADDRESS_LEAST_NUMBER ? offset : (uint32_t)offset;
}

static inline bool address_from_number(int64_t number, int64_t *address) {
  *address = address_make(0, number);
  return address_number(*address) == number && *address != VALUE_UNSET;
}

// A local or a constant. Null and false are the constant 0, true is 1, and an exception is its
// index in Program.exceptions. A null has the type of what it is assigned to or compared with.
// An operand that a statement does not have is of TYPE_VOID.
typedef struct Operand {
  Type type;
  size_t local; // NO_INDEX for a constant
  int64_t constant;
} Operand;

typedef enum Operator {
  OPERATOR_ADD,
  OPERATOR_SUBTRACT,
  OPERATOR_MULTIPLY,
  OPERATOR_DIVIDE,
  OPERATOR_REMAINDER,
  OPERATOR_AND, // these five need an int with a width
  OPERATOR_OR,
  OPERATOR_XOR,
  OPERATOR_SHIFT_LEFT,
  OPERATOR_SHIFT_RIGHT,
  OPERATOR_EQUAL,
  OPERATOR_NOT_EQUAL,
  OPERATOR_LESS,
  OPERATOR_LESS_EQUAL,
  OPERATOR_GREATER,
  OPERATOR_GREATER_EQUAL,
} Operator;

// What ends a run, and no handler sees.
typedef enum Fault {
  FAULT_NONE,
  FAULT_NULL,
  FAULT_USE_AFTER_FREE,
  FAULT_DOUBLE_FREE,
  FAULT_ASSERT,
  FAULT_DIVISION,
  FAULT_NO_RESULT,
  FAULT_NULL_ORDERED,
  FAULT_NO_METHOD, // a substituted class lacks the method
  FAULT_NO_FIELD,  // or the field
  FAULT_UNSET,
  FAULT_BOUNDS,
  FAULT_NEGATIVE_LENGTH,
  FAULT_BAD_FREE,
  FAULT_DANGLING, // the use of a local variable whose block has ended
  FAULT_OVERFLOW,
  FAULT_READ_ONLY,
  FAULT_OVERLAP,
  FAULT_CONTEXT,     // a callback gets another than the client has passed
  FAULT_HANDLE_LEFT, // a destructor does not clear the client's variable, as the reference's does
} Fault;

// Who ends the life of a block.
typedef enum Storage {
  STORAGE_COLLECTED, // nobody needs to; it may be freed
  STORAGE_MALLOC,    // the program must free it, or else it leaks
  STORAGE_STACK,     // a local variable whose address is taken
  STORAGE_STATIC,    // a Global
} Storage;

// The functions of C on strings, which are given by their address or as a word (ir/words.h). A last
// argument of 64 bits is the `n` of strncmp and its kin.
typedef enum StringFunction {
  STRING_LENGTH,
  STRING_COMPARE,
  STRING_COMPARE_CASELESS,
  STRING_FIND_CHARACTER,
  STRING_FIND_LAST_CHARACTER,
  STRING_FIND,
  STRING_FIND_ANY,
  STRING_SPAN,
  STRING_COMPLEMENT_SPAN,
  STRING_TO_INT,
  STRING_VALUE,      // the word that it is
  STRING_IS_WRITTEN, // whether a buffer's first character is set
  STRING_CONTENTS,   // the word that a buffer holds, up to a zero or to what is not set; or null
  // The rest write through their first argument.
  STRING_COPY,
  STRING_APPEND,
  // One piece of snprintf: of (buffer, size, position), and maybe a value, as for STATEMENT_OUTPUT.
  // Its result is the next position.
  STRING_PRINT,
  // These mark the life of a string that has become data. They exist only between two passes
  // (passes/strings.c), and cannot be run. The first two have a `storage`.
  STRING_ALLOCATE,
  STRING_RELEASE,
  STRING_FILL,
  STRING_TERMINATE,
} StringFunction;

enum { STRING_MAX_ARGUMENTS = 4 };

static inline bool string_function_writes(StringFunction function) {
  return function >= STRING_COPY;
}

// What a STATEMENT_CHOOSE reads from standard input, if anything. Its `text` names the value.
// In a C program a choice may instead stand for a call of the function that `text` names, or for
// the part at offset `left` of such a variable, which no file defines.
typedef enum ReadKind {
  READ_NONE,
  READ_VALUE,     // after any spaces: a number, or one character if its type has 8 bits
  READ_CHARACTER, // the very next one
  READ_SPACE,     // the same, but it is only skipped
  READ_FAILURE,   // whether the next read fails
} ReadKind;

// What the client's callback tells of two items.
typedef enum Criterion {
  CRITERION_ORDER,    // by its sign, which comes first in a total preorder
  CRITERION_TIE,      // by being nonzero, that neither does
  CRITERION_LIKENESS, // the same for another equivalence, which is unrelated to that order
  CRITERION_RANK,     // by its sign, which comes first in a second preorder, likewise unrelated
  CRITERION_SPELLING, // an order with the same ties as the first: that of their TEXT_SPELLING
  CRITERION_HASH,     // a number for the first item, which is the same for ties
} Criterion;

// A statement reads or writes at most one *place*: `left.field`, or with an index
// `left[index].field`, where `left` is then the address of an array of field->record, or a
// reference to an array, which is a block with that one field.
//
// Conditions are branches, never values, and `finally` blocks are copied to each way out of their
// `try`.
typedef enum StatementKind {
  STATEMENT_SKIP,
  STATEMENT_COPY, // target = left
  // target = left, an int or a pointer, as target's type. An int wraps. An address becomes a
  // reference only if it is null or the start of such a record; any other is not supported.
  STATEMENT_CONVERT,
  STATEMENT_ARITHMETIC, // target = left op right, in target's type; or the bytes between addresses
  STATEMENT_BRANCH,     // if (left op right) goto next; else goto otherwise
  // target = whether left extends `record`; or the exception `right`; or the component of the
  // array `right`
  STATEMENT_IS_A,
  STATEMENT_LENGTH,    // target = that of the array left
  STATEMENT_BOX,       // target = the one `record` that holds left, if that exists (ir/boxes.h)
  STATEMENT_TEXT,      // target = text_function(left, right); a new text is made of `record`s
  STATEMENT_LOAD,      // target = the place
  STATEMENT_STORE,     // the place = right
  STATEMENT_ADDRESS,   // target = the address of the place
  STATEMENT_PRIMITIVE, // target = primitive(arguments); target may be NO_INDEX
  STATEMENT_GLOBAL,    // target = the address of `global`
  // target = a new block with `storage`: one `record`, or as much of an array of them as fits into
  // `left` bytes, or `left` of them if they have no size. Each field starts as the constant
  // `right`, which is 0 or VALUE_UNSET.
  STATEMENT_NEW,
  STATEMENT_FREE,   // ends the life of left, which for STORAGE_STACK must be a local variable
  STATEMENT_LOCK,   // enter the monitor of left
  STATEMENT_UNLOCK, // leave it
  // target = any bool, any int or any non-null data, by target's type. If only a proof needs the
  // choice, a run takes the constant `right`.
  STATEMENT_CHOOSE,
  STATEMENT_OUTPUT,  // prints `text`, or with `left` the one conversion that it is, such as %4lld
  STATEMENT_STRING,  // target = string_function(arguments); target may be NO_INDEX
  STATEMENT_COMPARE, // target = what `criterion` says of left and right, which must not be null
  STATEMENT_DESTROY, // the destructor `text` gets the item left; a call's are compared as a
                     // multiset
  // Goes on if `right` is a node that is not freed, and `left` either is that node or has no path
  // to it. Otherwise it acts as STATEMENT_UNSUPPORTED. A path follows any `field` that such a
  // statement of the function names. Only the inliner writes one.
  STATEMENT_CHECK_PATH,
  STATEMENT_CALL, // target = left.callee(arguments); target may be NO_INDEX
  // The rest have no `next`.
  STATEMENT_RETURN,       // return left, if there is one; the `arguments` are the further results
  STATEMENT_THROW,        // throw left
  STATEMENT_FAULT,        // `fault` happens
  STATEMENT_FAIL_REQUIRE, // the caller has not met a precondition
  // What `text` names could not be translated, or a pass could not keep its meaning. A run that
  // comes here shows nothing, and no proof may come here.
  STATEMENT_UNSUPPORTED,
} StatementKind;

typedef struct Statement {
  StatementKind kind;
  Operator op;
  Location location;
  size_t target;
  Operand left;
  Operand right;
  size_t next;
  size_t otherwise;
  const Field *field;
  Operand index;
  bool fills_padding;  // in C, it also writes or reads the bytes up to the record's next field
  bool clears_padding; // with zeros, as memset does

  const Record *record;
  const Global *global;
  const char *text;
  Primitive primitive;
  ReadKind reads;
  Storage storage;
  Fault fault;
  StringFunction string_function;
  TextFunction text_function;
  Criterion criterion;
  bool is_in_entry; // a STATEMENT_FAIL_REQUIRE of the method that the client calls, for the prover
  // A STATEMENT_UNSUPPORTED behind a test that runs are expected to pass, or a
  // STATEMENT_FAIL_REQUIRE behind one that they all pass, which tells the prover so.
  bool is_guarded;
  // A step towards a goal, of an int that wraps around. If it has passed the goal, it comes back
  // there, so a loop that has it ends even where it would not with the mathematical integers.
  bool may_wrap;

  const Function *callee;
  bool dispatch;      // run the receiver's method in callee's slot instead of callee itself
  Operand *arguments; // the statement owns them
  size_t argument_count;

  // Where an exception from this call or throw goes, after being stored in the local `caught`.
  // NO_INDEX: it leaves the function.
  size_t handler;
  size_t caught;
} Statement;

typedef struct Local {
  const char *name; // NULL for a temporary
  Type type;
  // If not NULL, the local stands for this field of this object while the function runs, and is
  // live throughout (passes/scalarize.h).
  const StaticObject *object;
  const Field *field;
} Local;

// The most values that a function returns beside its result.
enum { FUNCTION_MAX_FURTHER_RESULTS = 8 };

typedef enum Visibility { VISIBILITY_PUBLIC, VISIBILITY_PROTECTED, VISIBILITY_PRIVATE } Visibility;

// Who wrote a function. A report points to the innermost call whose origin comes first here.
typedef enum Origin {
  ORIGIN_USER,
  ORIGIN_LIBRARY, // it has no source text
  ORIGIN_MODEL,   // it is a part of tvla3
} Origin;

// Local 0 is the receiver, which in a free function is of TYPE_VOID. Locals 1 to parameter_count
// are the parameters, and every other starts as 0. Execution starts at statement 0, and every
// statement is reachable.
struct Function {
  const char *name;
  const Record *owner; // NULL for a free function
  Visibility visibility;
  Origin origin;
  bool is_constructor;
  bool relinks;       // a hint for the inliner (passes/recursion.h)
  bool is_driver;     // it stands for the client, and has no source of its own (ir/client.h)
  bool is_dispatcher; // it stands for one call through a pointer (ir/indirect_calls.h)
  int64_t address;    // the value of a pointer to it, or 0 if there is none
  size_t slot;        // its index in Record.methods, or NO_INDEX
  Type result;
  // Bools and ints that are returned beside the result. Only the client calls such a function.
  Local further_results[FUNCTION_MAX_FURTHER_RESULTS];
  size_t further_result_count;
  size_t parameter_count;
  Local *locals;
  size_t local_count;
  Statement *statements;
  size_t statement_count;
  Location location;
  Location end; // the closing brace
};

// FOR_EACH_STATEMENT (const Statement, statement, function) { ... }
#define FOR_EACH_STATEMENT(Type, name, function)                                                   \
  for (Type *name = (function)->statements, *name##_end = name + (function)->statement_count;      \
       name < name##_end; name++)

// A function with only its receiver, and no statements yet.
Function *function_new(const char *name, const Record *owner, Location location);
void function_free(Function *function);
// A copy with locals and statements of its own, which refer to the same declarations.
Function *function_copy(const Function *function);
// A copy with only the receiver and the parameters, and no statements yet.
Function *function_copy_signature(const Function *function);
// Their locals and their statements.
void function_swap_bodies(Function *a, Function *b);
size_t function_add_local(Function *function, const char *name, Type type);
// Adds a last parameter. The other locals move up, in the statements too, but the callers stay.
void function_add_parameter(Function *function, const char *name, Type type);

// Appends such as "data remove(Cell, int)".
void function_format_signature(const Function *function, GString *out);

Operand operand_local(const Function *function, size_t local);
Operand operand_constant(Type type, int64_t constant);

static inline bool operand_exists(Operand operand) {
  return operand.type.kind != TYPE_VOID;
}

static inline bool operand_is_constant(Operand operand, int64_t constant) {
  return operand_exists(operand) && operand.local == NO_INDEX && operand.constant == constant;
}

// A statement without operands, target or successors.
Statement statement_make(StatementKind kind, Location location);
// Turns the statement into a STATEMENT_UNSUPPORTED.
void statement_give_up(Statement *statement, const char *construct);
// A copy with arguments of its own.
Statement statement_copy(const Statement *statement);
// Gives it room for so many arguments, and returns them.
Operand *statement_new_arguments(Statement *statement, size_t count);
void statement_add_arguments(Statement *statement, const Operand *arguments, size_t count);

static inline bool statement_ends(const Statement *statement) {
  return statement->kind >= STATEMENT_RETURN;
}

static inline bool statement_divides(const Statement *statement) {
  return statement->kind == STATEMENT_ARITHMETIC &&
         (statement->op == OPERATOR_DIVIDE || statement->op == OPERATOR_REMAINDER);
}

// Whether it creates an array, or asks for its length or for an element.
static inline bool statement_uses_array(const Statement *statement) {
  return statement->kind == STATEMENT_LENGTH || operand_exists(statement->index) ||
         (statement->kind == STATEMENT_NEW && operand_exists(statement->left));
}

static inline bool statement_writes_first_argument(const Statement *statement) {
  if (statement->kind == STATEMENT_PRIMITIVE)
    return statement->target == NO_INDEX && statement->primitive != PRIMITIVE_PROTECT;
  return statement->kind == STATEMENT_STRING && string_function_writes(statement->string_function);
}

// The `n` of a STATEMENT_STRING, or NULL.
static inline const Operand *statement_string_limit(const Statement *statement) {
  const Operand *last = &statement->arguments[statement->argument_count - 1];
  return last->type.bits == 64 && statement->string_function != STRING_PRINT ? last : NULL;
}

// All that a statement reads: left, right, the index and the arguments. Some may not exist.
static inline size_t statement_operand_count(const Statement *statement) {
  return 3 + statement->argument_count;
}

static inline Operand *statement_operand(const Statement *statement, size_t number) {
  const Operand *fixed[] = {&statement->left, &statement->right, &statement->index};
  return (Operand *)(number < 3 ? fixed[number] : &statement->arguments[number - 3]);
}

// Stores the statements that may run next, and returns how many there are.
enum { STATEMENT_MAX_SUCCESSORS = 2 };
size_t statement_successors(const Statement *statement,
                            size_t successors[STATEMENT_MAX_SUCCESSORS]);

// Appends to `constants` (int64_t) the ints that the function mentions and that are not there yet.
void function_list_constants(const Function *function, GArray *constants);

// The function that a call statement runs on a receiver of exactly this class.
const Function *class_dispatch(const Record *receiver, const Statement *call);

static inline bool operator_compares(Operator op) {
  return op >= OPERATOR_EQUAL;
}

const char *operator_symbol(Operator op);

// Whether a comparison holds of two mathematical integers.
static inline bool comparison_holds(Operator op, int64_t a, int64_t b) {
  switch (op) {
  case OPERATOR_EQUAL:
    return a == b;
  case OPERATOR_NOT_EQUAL:
    return a != b;
  case OPERATOR_LESS:
    return a < b;
  case OPERATOR_LESS_EQUAL:
    return a <= b;
  case OPERATOR_GREATER:
    return a > b;
  default:
    return a >= b;
  }
}

// Computes `left op right` on ints of this type. A comparison yields 0 or 1. The mathematical
// integers have FAULT_OVERFLOW where 64 bits cannot hold the result.
Fault operator_apply(Operator op, Type type, int64_t left, int64_t right, int64_t *result);

// The same on the mathematical integers. False if it divides by zero or overflows.
bool integer_apply(Operator op, int64_t left, int64_t right, int64_t *result);

// Such as "null dereference".
const char *fault_describe(Fault fault);
