// From addresses to the fields of cells.
#include "run/memory.h"

// An address of a real block is never near null, but it may have been made from a small number.
static Fault check_base(Value address) {
  if (address == VALUE_UNSET)
    return FAULT_UNSET;
  return address_cell(address) == 0 ? FAULT_NULL : FAULT_NONE;
}

Fault memory_check_use(const Heap *heap, Value pointer) {
  const Cell *cell = heap_cell(heap, address_cell(pointer));
  if (address_cell(pointer) == 0 || !cell->freed)
    return check_base(pointer);
  return cell->storage == STORAGE_STACK ? FAULT_DANGLING : FAULT_USE_AFTER_FREE;
}

Fault memory_displace(Value *address, Value index, const Field *field) {
  const Fault fault = check_base(*address);
  if (fault != FAULT_NONE)
    return fault == FAULT_NULL && index == 0 && field->offset == 0 ? FAULT_NONE : fault;
  if (index < INT32_MIN || index > INT32_MAX)
    return FAULT_BOUNDS;
  const int64_t offset =
      address_offset(*address) + index * (int64_t)field->record->size + (int64_t)field->offset;
  if (offset < INT32_MIN || offset > INT32_MAX)
    return FAULT_BOUNDS;
  *address = address_make(address_cell(*address), offset);
  return FAULT_NONE;
}

size_t memory_fields_in(const Record *record, uint64_t bytes) {
  const size_t rest = bytes % record->size;
  size_t partial = record_fields_before(record, rest);
  const Field *last = partial > 0 ? record->fields->pdata[partial - 1] : NULL;
  if (last && last->offset + type_size(last->type) > rest)
    partial--;
  return bytes / record->size * record->fields->len + partial;
}

size_t memory_known_size(const Heap *heap, Value address) {
  const Cell *cell = heap_cell(heap, address_cell(address));
  const size_t fields = cell->record->fields->len;
  if (!cell->is_cut || cell->length == 0)
    return cell->length / fields * cell->record->size;
  const Field *last = cell_field(cell, cell->length - 1U);
  return (cell->length - 1U) / fields * cell->record->size + last->offset + type_size(last->type);
}

// A cell that is cut does not keep its size in bytes. It only tells that the next field did not
// fit, so what ends before that one may still lie within the block.
static bool passes_end(const Cell *cell, size_t end) {
  const Field *next = cell_field(cell, cell->length);
  const size_t records = cell->length / cell->record->fields->len;
  const size_t start = records * cell->record->size;
  return cell->is_cut ? end >= start + next->offset + type_size(next->type) : end > start;
}

MemoryOutcome memory_check_range(const Heap *heap, Value address, uint64_t count) {
  const Fault fault = count == 0 ? FAULT_NONE : memory_check_use(heap, address);
  if (fault != FAULT_NONE || count == 0)
    return (MemoryOutcome){.fault = fault};
  const size_t end = (size_t)address_offset(address) + count;
  if (address_offset(address) < 0 || count > INT32_MAX ||
      passes_end(heap_cell(heap, address_cell(address)), end))
    return (MemoryOutcome){.fault = FAULT_BOUNDS};
  return (MemoryOutcome){.is_unsupported = end > memory_known_size(heap, address)};
}

bool memory_is_misaligned(size_t offset, const Field *access) {
  const size_t size = type_size(access->type);
  return offset % size != 0 && access->offset % size == 0 && access->record->size % size == 0;
}

// A union has no one type, and nor have characters from malloc. Any character may be used as such.
static bool is_type_pun(const Cell *cell, size_t offset, const Field *access) {
  const Record *record = cell->record;
  const size_t within = offset % record->size, before = record_fields_before(record, within + 1);
  const Field *found = before > 0 ? record->fields->pdata[before - 1] : NULL;
  if (memory_is_misaligned(offset, access))
    return true;
  if (!found || (cell->storage == STORAGE_MALLOC && record->size == 1) ||
      type_size(access->type) == 1)
    return false;
  return !field_is_accessible_as(found, access) || (found->member && found->offset != within);
}

MemoryAccess memory_locate(const Heap *heap, Value address, const Field *field) {
  const Fault fault = memory_check_use(heap, address);
  if (fault != FAULT_NONE)
    return (MemoryAccess){.fault = fault};
  Cell *cell = heap_cell(heap, address_cell(address));
  const Record *record = cell->record;
  if (address_offset(address) < 0)
    return (MemoryAccess){.fault = FAULT_BOUNDS};
  const size_t offset = (size_t)address_offset(address);
  size_t slot = field->slot;
  if (record != field->record || offset != field->offset)
    slot = offset / record->size * record->fields->len +
           record_fields_before(record, offset % record->size);
  if (slot >= cell->length)
    return (MemoryAccess){.fault = passes_end(cell, offset + type_size(field->type)) ? FAULT_BOUNDS
                                                                                     : FAULT_NONE,
                          .breaks_type_rule = is_type_pun(cell, offset, field)};
  const Field *found = cell_field(cell, slot);
  const bool matches =
      found->offset == offset % record->size && type_alike(found->type, field->type);
  return (MemoryAccess){.value = matches ? &cell->fields[slot] : NULL,
                        .breaks_type_rule =
                            (found != field || !matches) && is_type_pun(cell, offset, field)};
}

Fault memory_check_free(const Heap *heap, Value address, Storage storage) {
  if (address == VALUE_UNSET)
    return FAULT_UNSET;
  if (address_offset(address) != 0)
    return FAULT_BAD_FREE;
  const Cell *cell = heap_cell(heap, address);
  if (cell->storage == STORAGE_STATIC ||
      (cell->storage == STORAGE_STACK) != (storage == STORAGE_STACK))
    return FAULT_BAD_FREE;
  return cell->freed ? FAULT_DOUBLE_FREE : FAULT_NONE;
}
