// From the values of fields to their bytes, lowest first, and back.
#include "run/bytes.h"

enum { MAX_SCALAR_BYTES = 8, MASK_SHIFT = 8, UNKNOWN_BITS = 1 << 16 };

static const MemoryOutcome DONE = {0}, UNSUPPORTED = {.is_unsupported = true};

// ---- One byte

static Value byte_make(unsigned bits, unsigned unset) {
  return unset == UINT8_MAX ? VALUE_UNSET : address_make(0, (bits & ~unset) | unset << MASK_SHIFT);
}

static Value byte_unknown(void) {
  return address_make(0, UNKNOWN_BITS);
}

static bool byte_has_bits(Value byte) {
  return address_cell(byte) == 0 && address_offset(byte) < UNKNOWN_BITS;
}

static unsigned byte_bits(Value byte) {
  return byte == VALUE_UNSET ? 0 : address_offset(byte) & UINT8_MAX;
}

static unsigned byte_unset_mask(Value byte) {
  return byte == VALUE_UNSET ? UINT8_MAX : (unsigned)address_offset(byte) >> MASK_SHIFT;
}

// ---- One scalar

// The number of a function or of a client's item is not its address, so its bits are not known.
static bool is_opaque(Type type) {
  return type.is_function || type.kind == TYPE_DATA;
}

static Value byte_of(Type type, Value value, size_t position) {
  if (value == VALUE_UNSET || type_is_byte(type))
    return value;
  if (type.kind == TYPE_ADDRESS && address_cell(value) != 0) {
    const int64_t offset = address_offset(value) * MAX_SCALAR_BYTES + (int64_t)position;
    return offset == (int32_t)offset ? address_make(address_cell(value), offset) : byte_unknown();
  }
  if (is_opaque(type) && value != 0)
    return address_make(0, UNKNOWN_BITS + (2 * value + type.is_function) * MAX_SCALAR_BYTES +
                               (int64_t)position);
  const int64_t number = type.kind == TYPE_ADDRESS ? address_number(value) : value;
  return byte_make((uint64_t)number >> (8 * position) & UINT8_MAX, 0);
}

static bool join_address(Type type, const Value *bytes, Value *value) {
  const int64_t cell = address_cell(bytes[0]), offset = address_offset(bytes[0]);
  *value = cell != 0 ? address_make(cell, offset / MAX_SCALAR_BYTES)
                     : (offset - UNKNOWN_BITS) / MAX_SCALAR_BYTES / 2;
  bool is_whole = cell != 0 ? type.kind == TYPE_ADDRESS : is_opaque(type);
  for (size_t i = 0; is_whole && i < type_size(type); i++)
    is_whole = bytes[i] == byte_of(type, *value, i);
  return is_whole;
}

// False if no value of the type has these bytes.
static bool join_bytes(Type type, const Value *bytes, Value *value) {
  *value = bytes[0];
  if (type_is_byte(type))
    return true;
  if (!byte_has_bits(bytes[0]))
    return join_address(type, bytes, value);
  const bool is_unset = bytes[0] == VALUE_UNSET;
  uint64_t number = 0;
  for (size_t i = 0; i < type_size(type); i++) {
    if (!byte_has_bits(bytes[i]) || byte_unset_mask(bytes[i]) != (is_unset ? UINT8_MAX : 0))
      return false;
    number |= (uint64_t)byte_bits(bytes[i]) << (8 * i);
  }
  if (is_unset)
    return true;
  if (type.kind == TYPE_ADDRESS)
    return address_from_number((int64_t)number, value);
  *value = type_wrap(type, (int64_t)number);
  if (is_opaque(type))
    return number == 0;
  return type.kind == TYPE_BOOL ? number <= 1 : *value != VALUE_UNSET;
}

// ---- A range of bytes

// The field that a byte belongs to.
typedef struct ByteOwner {
  Value *value; // NULL in padding
  Type type;
  size_t position; // of the byte in the field
} ByteOwner;

static ByteOwner find_owner(const Heap *heap, Value address, size_t index) {
  Cell *cell = heap_cell(heap, address_cell(address));
  const Record *record = cell->record;
  const size_t offset = (size_t)address_offset(address) + index, within = offset % record->size;
  const size_t before = record_fields_before(record, within + 1);
  const Field *field = before > 0 ? record->fields->pdata[before - 1] : NULL;
  if (!field || within >= field->offset + type_size(field->type))
    return (ByteOwner){0};
  return (ByteOwner){&cell->fields[offset / record->size * record->fields->len + field->slot],
                     field->type, within - field->offset};
}

// The range has been checked.
static void read_bytes(const Heap *heap, Value address, size_t count, Value *bytes) {
  for (size_t i = 0; i < count; i++) {
    const ByteOwner owner = find_owner(heap, address, i);
    bytes[i] = owner.value ? byte_of(owner.type, *owner.value, owner.position) : byte_unknown();
  }
}

// Likewise. What goes into padding is dropped, unless that would lose an address.
static MemoryOutcome write_bytes(Heap *heap, Value address, size_t count, const Value *bytes) {
  if (memory_is_read_only(heap, address))
    return (MemoryOutcome){.fault = FAULT_READ_ONLY};
  for (size_t i = 0; i < count;) {
    const ByteOwner owner = find_owner(heap, address, i);
    if (!owner.value) {
      if (address_cell(bytes[i++]) != 0)
        return UNSUPPORTED;
      continue;
    }
    Value own[MAX_SCALAR_BYTES] = {0}, joined = 0;
    for (size_t j = 0; j < type_size(owner.type); j++)
      own[j] = j >= owner.position && i < count ? bytes[i++] : byte_of(owner.type, *owner.value, j);
    if (!join_bytes(owner.type, own, &joined))
      return UNSUPPORTED;
    *owner.value = joined;
  }
  return DONE;
}

MemoryOutcome bytes_load(const Heap *heap, Value address, Type type, Value *value) {
  const MemoryOutcome outcome = memory_check_range(heap, address, type_size(type));
  if (!memory_outcome_is_good(outcome))
    return outcome;
  Value bytes[MAX_SCALAR_BYTES] = {0};
  read_bytes(heap, address, type_size(type), bytes);
  return join_bytes(type, bytes, value) ? DONE : UNSUPPORTED;
}

MemoryOutcome bytes_store(Heap *heap, Value address, Type type, Value value) {
  const MemoryOutcome outcome = memory_check_range(heap, address, type_size(type));
  if (!memory_outcome_is_good(outcome))
    return outcome;
  Value bytes[MAX_SCALAR_BYTES] = {0};
  for (size_t i = 0; i < type_size(type); i++)
    bytes[i] = byte_of(type, value, i);
  return write_bytes(heap, address, type_size(type), bytes);
}

MemoryOutcome bytes_fill_padding(Heap *heap, Value address, const Field *field, bool is_zero) {
  MemoryOutcome outcome = DONE;
  for (size_t i = type_size(field->type);
       memory_outcome_is_good(outcome) && i < field_padded_size(field); i++)
    outcome = bytes_store(heap, address + address_make(0, (int64_t)i), type_byte(),
                          is_zero ? byte_make(0, 0) : byte_unknown());
  return outcome;
}

// ---- Bit-fields

static size_t count_bytes(BitRange bits) {
  return (bits.first + bits.width + 7) / 8;
}

static MemoryOutcome read_bits(const Heap *heap, Value address, BitRange bits, Value *bytes) {
  const MemoryOutcome outcome = memory_check_range(heap, address, count_bytes(bits));
  if (!memory_outcome_is_good(outcome))
    return outcome;
  read_bytes(heap, address, count_bytes(bits), bytes);
  for (size_t i = 0; i < count_bytes(bits); i++)
    if (!byte_has_bits(bytes[i]))
      return UNSUPPORTED;
  return DONE;
}

MemoryOutcome bytes_load_bits(const Heap *heap, Value address, BitRange bits, Type type,
                              Value *value) {
  Value bytes[MAX_SCALAR_BYTES + 1] = {0};
  const MemoryOutcome outcome = read_bits(heap, address, bits, bytes);
  if (!memory_outcome_is_good(outcome))
    return outcome;
  uint64_t number = 0;
  size_t unset = 0;
  for (size_t i = 0, at = bits.first; i < bits.width; i++, at++) {
    number |= (uint64_t)(byte_bits(bytes[at / 8]) >> at % 8 & 1) << i;
    unset += byte_unset_mask(bytes[at / 8]) >> at % 8 & 1;
  }
  const Type field = {.kind = TYPE_INT,
                      .bits = (uint8_t)bits.width,
                      .is_unsigned = type.is_unsigned || type.kind == TYPE_BOOL};
  *value = unset > 0 ? VALUE_UNSET : type_wrap(field, (int64_t)number);
  return unset == bits.width || *value != VALUE_UNSET ? DONE : UNSUPPORTED;
}

MemoryOutcome bytes_store_bits(Heap *heap, Value address, BitRange bits, Value value) {
  Value bytes[MAX_SCALAR_BYTES + 1] = {0};
  const MemoryOutcome outcome = read_bits(heap, address, bits, bytes);
  if (!memory_outcome_is_good(outcome))
    return outcome;
  for (size_t i = 0, at = bits.first; i < bits.width; i++, at++) {
    const Value old = bytes[at / 8];
    const unsigned bit = 1U << at % 8;
    bytes[at / 8] = byte_make((byte_bits(old) & ~bit) | ((uint64_t)value >> i & 1 ? bit : 0),
                              (byte_unset_mask(old) & ~bit) | (value == VALUE_UNSET ? bit : 0));
  }
  return write_bytes(heap, address, count_bytes(bits), bytes);
}

// ---- <string.h>

static MemoryOutcome check_both(const Heap *heap, Value a, Value b, uint64_t count) {
  const MemoryOutcome first = memory_check_range(heap, a, count);
  return memory_outcome_is_good(first) ? memory_check_range(heap, b, count) : first;
}

MemoryOutcome bytes_move(Heap *heap, Value to, Value from, uint64_t count) {
  const MemoryOutcome outcome = check_both(heap, from, to, count);
  if (!memory_outcome_is_good(outcome) || count == 0)
    return outcome;
  g_autofree Value *bytes = g_new(Value, count);
  read_bytes(heap, from, count, bytes);
  return write_bytes(heap, to, count, bytes);
}

MemoryOutcome bytes_fill(Heap *heap, Value to, uint8_t byte, uint64_t count) {
  const MemoryOutcome outcome = memory_check_range(heap, to, count);
  if (!memory_outcome_is_good(outcome) || count == 0)
    return outcome;
  g_autofree Value *bytes = g_new(Value, count);
  for (size_t i = 0; i < count; i++)
    bytes[i] = byte_make(byte, 0);
  return write_bytes(heap, to, count, bytes);
}

// Which of two addresses has the greater bytes is left open, but equal ones are passed over.
MemoryOutcome bytes_compare(const Heap *heap, Value a, Value b, uint64_t count, Value *difference) {
  const MemoryOutcome outcome = check_both(heap, a, b, count);
  if (!memory_outcome_is_good(outcome))
    return outcome;
  *difference = 0;
  for (size_t i = 0; i < count && *difference == 0; i++) {
    Value left = 0, right = 0;
    read_bytes(heap, a + address_make(0, (int64_t)i), 1, &left);
    read_bytes(heap, b + address_make(0, (int64_t)i), 1, &right);
    if (left == right && address_cell(left) != 0)
      continue;
    if (!byte_has_bits(left) || !byte_has_bits(right))
      return UNSUPPORTED;
    if (byte_unset_mask(left) || byte_unset_mask(right))
      return (MemoryOutcome){.fault = FAULT_UNSET};
    *difference = (Value)byte_bits(left) - (Value)byte_bits(right);
  }
  return DONE;
}
