// malloc and its kin. C gives a block no type, but a proof needs one, so it is guessed from
// what becomes of the result. A wrong guess changes no run: at worst one is not supported.
#include "front/c/body.h"
#include "ir/client_values.h"

static enum CXChildVisitResult find_sizeof(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                           CXClientData found) {
  if (cursor.kind != CXCursor_UnaryExpr)
    return CXChildVisit_Recurse;
  const CXType type = cursor_type(cursor_last_child(cursor));
  int64_t size = 0;
  if (type.kind != CXType_Record || !cursor_evaluate(cursor, &size) ||
      size != clang_Type_getSizeOf(type))
    return CXChildVisit_Continue;
  *(CXType *)found = type;
  return CXChildVisit_Break;
}

const Record *allocation_guess(CBody *body, CXCursor call, const Record *converted) {
  CXType measured;
  if (converted && converted->size > 1)
    return converted;
  if (clang_visitChildren(call, find_sizeof, &measured))
    return unit_record(body->unit, measured);
  return converted ? converted : body->allocates;
}

// As in `malloc(sizeof(Header) + length)`.
static bool adds_sizes(const LibraryCall *call) {
  const CXCursor size = cursor_bare(cursor_last_child(call->call));
  return size.kind == CXCursor_BinaryOperator &&
         clang_getCursorBinaryOperatorKind(size) == CXBinaryOperator_Add;
}

// Whether the block is an array of such records, or too small for one.
static bool keeps_type(const LibraryCall *call, const Record *record, Operand bytes) {
  if (!record || record->fields->len == 0)
    return false;
  const bool is_constant = bytes.local == NO_INDEX;
  if (is_constant && (uint64_t)bytes.constant <= record->size)
    return true;
  if (unit_is_flexible(call->body->unit, record))
    return false;
  return is_constant ? (uint64_t)bytes.constant % record->size == 0
                     : record->is_scalar || !adds_sizes(call);
}

static Operand allocate(const LibraryCall *call, const Record *record, Operand bytes,
                        int64_t initial) {
  if (!keeps_type(call, record, bytes))
    record = unit_bytes(call->body->unit, bytes.local == NO_INDEX ? (size_t)bytes.constant : 1);
  Builder *builder = &call->body->builder;
  const Operand block = build_new(builder, type_address_of(record), STORAGE_MALLOC, initial);
  if (!operand_is_constant(bytes, (int64_t)record->size))
    graph_last(builder->graph)->left = bytes;
  return block;
}

Operand lower_malloc(const LibraryCall *call) {
  return allocate(call, call->allocates, library_argument(call, 0, C_LONG), VALUE_UNSET);
}

// The real one would return null where the product overflows.
Operand lower_calloc(const LibraryCall *call) {
  Operand factors[2];
  for (size_t i = 0; i < 2; i++) {
    factors[i] = library_argument(call, i, C_SIZE);
    if (factors[i].local != NO_INDEX || (uint64_t)factors[i].constant > UINT32_MAX)
      build_guard(&call->body->builder, factors[i], OPERATOR_LESS_EQUAL,
                  operand_constant(C_SIZE, UINT32_MAX), ALLOCATION_TOO_LARGE);
  }
  return allocate(
      call, call->allocates,
      lower_operation(call->body, call->call, factors[0], OPERATOR_MULTIPLY, factors[1]), 0);
}

// It always moves. As in the GNU C library, a size of 0 frees the block and gives null.
Operand lower_realloc(const LibraryCall *call) {
  CBody *body = call->body;
  Builder *builder = &body->builder;
  const Operand old = library_argument(call, 0, type_address_of(NULL));
  const Operand bytes = library_argument(call, 1, C_LONG), null = operand_zero_like(old);
  const Operand result = build_temporary(builder, old.type);
  const JumpTarget moves = graph_mark(builder->graph), frees = graph_mark(builder->graph),
                   end = graph_mark(builder->graph);
  build_branch(builder, old, OPERATOR_NOT_EQUAL, null, moves);
  build_branch(builder, bytes, OPERATOR_EQUAL, operand_zero_like(bytes), moves);
  build_copy(builder, result, null);
  build_jump(builder, frees);

  graph_place(builder->graph, moves);
  const Record *record =
      call->allocates ? call->allocates : unit_record(body->unit, library_pointee(call, 0));
  const Operand block = allocate(call, record, bytes, VALUE_UNSET);
  build_copy(builder, result, lower_conversion(body, call->call, block, result.type));
  build_branch(builder, result, OPERATOR_NOT_EQUAL, null, end);
  build_branch(builder, old, OPERATOR_NOT_EQUAL, null, end);
  build_primitive(builder, PRIMITIVE_COPY_BLOCK, (Type){0}, (Operand[]){result, old}, 2);
  graph_place(builder->graph, frees);
  build_free(builder, old, STORAGE_MALLOC);
  graph_place(builder->graph, end);
  return result;
}

static Operand duplicate_string(const LibraryCall *call, size_t count) {
  const Record *character = unit_type(call->body->unit, cursor_type(call->call)).record;
  if (!character || character->size != 1 || call->arguments[0].type.kind != TYPE_ADDRESS ||
      (count > 1 && !type_alike(call->arguments[1].type, C_SIZE)))
    return body_refuse(call->body, call->call, "a copy of a string, without the prototype");
  const Operand block =
      allocate(call, character, string_size_of_copy(call->body, call->call, call->arguments, count),
               VALUE_UNSET);
  string_fill_copy(call->body, call->call, block, call->arguments, count);
  return block;
}

Operand lower_strdup(const LibraryCall *call) {
  return duplicate_string(call, 1);
}

Operand lower_strndup(const LibraryCall *call) {
  return duplicate_string(call, 2);
}

Operand lower_free(const LibraryCall *call) {
  build_free(&call->body->builder, library_argument(call, 0, type_address_of(NULL)),
             STORAGE_MALLOC);
  return operand_none();
}
