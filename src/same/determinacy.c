// A program can learn where a block lies by ordering or subtracting pointers, or by reading the
// bytes of one as something else. If no statement does the first, and each uses memory as the type
// that it has, it never does.
#include "same/determinacy.h"

#include "base/each.h"
#include "ir/client_values.h"

enum { MAX_DEFINITIONS = 4 }; // in a row, that an operand is followed back through

// ---- Where operands come from

static bool is_temporary(const Function *function, Operand operand) {
  return operand.local != NO_INDEX && operand.local > function->parameter_count;
}

static bool passes_on(const Statement *statement) {
  return statement->kind == STATEMENT_COPY || statement->kind == STATEMENT_CONVERT;
}

// What a pointer leads to unless it is null, or NULL if that is not known. A `void *` tells if all
// its values were pointers to one record.
static const Record *pointee_of(const Function *function, Operand pointer, int depth) {
  if (pointer.type.record || !is_temporary(function, pointer) || depth == MAX_DEFINITIONS)
    return pointer.type.record;
  const Record *pointee = NULL;
  FOR_EACH_STATEMENT (const Statement, statement, function) {
    if (statement->target != pointer.local ||
        (passes_on(statement) && operand_is_constant(statement->left, 0)))
      continue;
    const Record *given =
        passes_on(statement) ? pointee_of(function, statement->left, depth + 1) : NULL;
    if (!given || (pointee && given != pointee))
      return NULL;
    pointee = given;
  }
  return pointee;
}

// Whether a number of bytes is always that of some number of pointers. Wrapping keeps that.
static bool counts_pointers(const Function *function, Operand bytes, int depth) {
  if (bytes.local == NO_INDEX)
    return (uint64_t)bytes.constant % type_size(type_address_of(NULL)) == 0;
  if (!is_temporary(function, bytes) || depth == MAX_DEFINITIONS || !type_is_number(bytes.type) ||
      bytes.type.kind != TYPE_INT)
    return false;
  FOR_EACH_STATEMENT (const Statement, statement, function) {
    const bool multiplies =
        statement->kind == STATEMENT_ARITHMETIC && statement->op == OPERATOR_MULTIPLY;
    if (statement->target == bytes.local &&
        !((passes_on(statement) || multiplies) &&
          counts_pointers(function, statement->left, depth + 1)) &&
        !(multiplies && counts_pointers(function, statement->right, depth + 1)))
      return false;
  }
  return true;
}

// ---- Types

static bool is_byte(const Field *field) {
  return field->type.bits == 8;
}

// Whether a pointer to a `whole` can be used as one to a `part` without reading any memory as
// another type. Through a pointer to bytes, C lets a program read all of the whole.
static bool starts_with(const Record *whole, const Record *part) {
  if (whole == part)
    return true;
  if (!whole || whole->fields->len < part->fields->len)
    return false;
  bool reads_bytes = true;
  FOR_EACH (const Field, field, part->fields) {
    const Field *found = whole->fields->pdata[field_index];
    if (found->offset != field->offset || !type_equal(found->type, field->type) ||
        !field_is_accessible_as(found, field))
      return false;
    reads_bytes &= is_byte(field);
  }
  FOR_EACH (const Field, field, whole->fields)
    if (reads_bytes && !is_byte(field))
      return false;
  return true;
}

static bool has_only_numbers(const Record *record) {
  FOR_EACH (const Field, field, record->fields)
    if (!type_is_number(field->type) && !field->type.is_float)
      return false;
  return true;
}

// Numbers without padding between them, so that each byte has a value of its own.
static bool is_plain(const Record *record) {
  return record && record->is_scalar && has_only_numbers(record);
}

// ---- Statements

// No pointer may be cut in two, or land where a number is read.
static bool primitive_is_determinate(const Function *function, const Statement *statement) {
  const Operand *arguments = statement->arguments;
  const Record *first = pointee_of(function, arguments[0], 0);
  const Record *second =
      statement->argument_count > 1 ? pointee_of(function, arguments[1], 0) : NULL;
  const bool are_plain = is_plain(first) && is_plain(second);
  const bool writes_whole = first && statement->argument_count > 2 &&
                            (has_only_numbers(first) || counts_pointers(function, arguments[2], 0));
  switch (statement->primitive) {
  case PRIMITIVE_MEMCPY:
  case PRIMITIVE_MEMMOVE:
    return are_plain || (first == second && writes_whole);
  case PRIMITIVE_MEMSET:
    return writes_whole;
  case PRIMITIVE_MEMCMP:
    return are_plain;
  case PRIMITIVE_COPY_BLOCK:
    return are_plain || (first && first == second);
  case PRIMITIVE_LOAD_BITS: // a pointer could get under a bit-field only by a cast
  case PRIMITIVE_STORE_BITS:
  case PRIMITIVE_PROTECT:
  case PRIMITIVE_FLOAT_CONVERT:
  case PRIMITIVE_FLOAT_OPERATE:
    return true;
  default:
    return false;
  }
}

// It only bounds what the interpreter is asked to do. The real program goes on behind the test,
// with the code that is compared anyway.
static bool is_size_limit(const Statement *unsupported) {
  return unsupported->text == ALLOCATION_TOO_LARGE || unsupported->text == BUFFER_TOO_LARGE;
}

bool statement_is_determinate(const Function *function, const Statement *statement) {
  const bool takes_address = statement->left.type.kind == TYPE_ADDRESS;
  switch (statement->kind) {
  case STATEMENT_LENGTH: // it is fixed when the array is created
    return type_is_array(statement->left.type);
  case STATEMENT_CHOOSE:
  case STATEMENT_CHECK_PATH:
  case STATEMENT_BOX: // a renaming knows nothing of Java's boxes and texts
  case STATEMENT_TEXT:
    return false;
  case STATEMENT_UNSUPPORTED:
    return is_size_limit(statement);
  case STATEMENT_PRIMITIVE:
    return primitive_is_determinate(function, statement);
  case STATEMENT_ARITHMETIC:
    return !takes_address;
  case STATEMENT_BRANCH:
    return !takes_address || statement->op == OPERATOR_EQUAL || statement->op == OPERATOR_NOT_EQUAL;
  case STATEMENT_CONVERT: {
    const Type to = function->locals[statement->target].type;
    if (!type_is_pointer(to))
      return !takes_address;
    return !to.record || starts_with(pointee_of(function, statement->left, 0), to.record);
  }
  default:
    return !statement->field || !statement->field->is_ghost || !field_node(statement->field);
  }
}
