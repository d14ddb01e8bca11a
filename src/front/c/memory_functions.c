// memcpy and its kin. Where one copies or clears just one struct, it becomes loads and stores,
// which the provers know.
#include "front/c/body.h"

// What the argument points to, if that has as many bytes as are to be written.
static const Record *whole_pointee(const LibraryCall *call, size_t argument) {
  const Record *record = unit_record(call->body->unit, library_pointee(call, argument));
  return record && !record->has_gap &&
                 operand_is_constant(call->arguments[2], (int64_t)record->size)
             ? record
             : NULL;
}

static CPlace place_of_argument(const LibraryCall *call, size_t argument, const Record *record) {
  return place_at(library_pointee(call, argument), record,
                  library_argument(call, argument, type_address_of(NULL)));
}

static Operand call_primitive(const LibraryCall *call, Primitive primitive, Type second,
                              Type result) {
  const Operand arguments[] = {library_argument(call, 0, type_address_of(NULL)),
                               library_argument(call, 1, second),
                               library_argument(call, 2, C_SIZE)};
  const Operand value = build_primitive(&call->body->builder, primitive, result, arguments, 3);
  return operand_exists(value) ? value : arguments[0];
}

static Operand lower_copy(const LibraryCall *call, Primitive primitive) {
  const Record *record = whole_pointee(call, 0);
  if (!record || record != whole_pointee(call, 1))
    return call_primitive(call, primitive, type_address_of(NULL), (Type){0});
  const CPlace to = place_of_argument(call, 0, record);
  g_autoptr(GArray) parts = place_parts(call->body, call->call, place_of_argument(call, 1, record));
  place_assign(call->body, call->call, to, parts, false);
  return to.address;
}

Operand lower_memcpy(const LibraryCall *call) {
  return lower_copy(call, PRIMITIVE_MEMCPY);
}

Operand lower_memmove(const LibraryCall *call) {
  return lower_copy(call, PRIMITIVE_MEMMOVE);
}

Operand lower_memset(const LibraryCall *call) {
  const Record *record = whole_pointee(call, 0);
  if (!record || !operand_is_constant(call->arguments[1], 0))
    return call_primitive(call, PRIMITIVE_MEMSET, C_INT, (Type){0});
  const CPlace place = place_of_argument(call, 0, record);
  place_clear(call->body, call->call, place);
  return place.address;
}

Operand lower_memcmp(const LibraryCall *call) {
  return call_primitive(call, PRIMITIVE_MEMCMP, type_address_of(NULL), C_INT);
}
