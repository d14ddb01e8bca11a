#include "run/primitives.h"

#include "ir/floats.h"
#include "run/bytes.h"
#include "run/machine.h"

enum { MAX_ARGUMENTS = 4, BYTES_PER_STEP = 2 };

static MemoryOutcome supported_if(bool is_supported) {
  return (MemoryOutcome){.is_unsupported = !is_supported};
}

// Like the sanitizers, this lets a block be copied onto its very self.
static MemoryOutcome copy(Heap *heap, Value to, Value from, uint64_t count) {
  const uint64_t distance = (uint64_t)ABS(address_offset(to) - address_offset(from));
  const MemoryOutcome outcome = bytes_move(heap, to, from, count);
  return memory_outcome_is_good(outcome) && address_cell(to) == address_cell(from) &&
                 distance > 0 && distance < count
             ? (MemoryOutcome){.fault = FAULT_OVERLAP}
             : outcome;
}

static MemoryOutcome copy_block(Heap *heap, Value to, Value from, uint64_t *steps) {
  const Fault fault = memory_check_free(heap, from, STORAGE_MALLOC);
  if (fault != FAULT_NONE)
    return (MemoryOutcome){.fault = fault};
  const size_t count = MIN(memory_known_size(heap, to), memory_known_size(heap, from));
  *steps += count / BYTES_PER_STEP;
  return bytes_move(heap, to, from, count);
}

// Where a block lies is left open, so its address is no number that a run could go on with.
static MemoryOutcome cast_address(Type to, Value value, Value *result) {
  if (to.kind == TYPE_ADDRESS)
    return supported_if(address_from_number(value, result));
  *result = type_wrap(to, address_number(value));
  return supported_if(address_cell(value) == 0);
}

static MemoryOutcome apply(Heap *heap, const Statement *statement, const Value *values, Type type,
                           Value *result, uint64_t *steps) {
  const Type given = statement->arguments[0].type;
  const BitRange bits = {(size_t)values[1], (size_t)values[2]};
  const uint64_t count = (uint64_t)values[2];
  if (statement->primitive <= PRIMITIVE_MEMCMP)
    *steps += MIN(count, HEAP_MAX_WORDS) / BYTES_PER_STEP;
  switch (statement->primitive) {
  case PRIMITIVE_MEMCPY:
    return copy(heap, values[0], values[1], count);
  case PRIMITIVE_MEMMOVE:
    return bytes_move(heap, values[0], values[1], count);
  case PRIMITIVE_MEMSET:
    return bytes_fill(heap, values[0], (uint8_t)values[1], count);
  case PRIMITIVE_MEMCMP:
    return bytes_compare(heap, values[0], values[1], count, result);
  case PRIMITIVE_COPY_BLOCK:
    return copy_block(heap, values[0], values[1], steps);
  case PRIMITIVE_LOAD_BITS:
    return bytes_load_bits(heap, values[0], bits, type, result);
  case PRIMITIVE_STORE_BITS:
    return bytes_store_bits(heap, values[0], bits, values[3]);
  case PRIMITIVE_PROTECT:
    if (address_cell(values[0]) != 0)
      heap_cell(heap, address_cell(values[0]))->is_read_only = true;
    return supported_if(true);
  case PRIMITIVE_CAST_ADDRESS:
    return cast_address(type, values[0], result);
  case PRIMITIVE_FLOAT_CONVERT:
    return supported_if(float_convert(given, type, values[0], result));
  case PRIMITIVE_FLOAT_OPERATE:
    return supported_if(float_operate(statement->op, given, values[0], values[1], result));
  }
  g_assert_not_reached();
}

MemoryOutcome primitive_run(Heap *heap, const Function *function, const Statement *statement,
                            Value *locals, uint64_t *steps) {
  Value values[MAX_ARGUMENTS] = {0}, result = 0;
  for (size_t i = 0; i < statement->argument_count; i++) {
    values[i] = operand_value(&statement->arguments[i], locals);
    const bool is_copied = statement->primitive == PRIMITIVE_STORE_BITS && i > 0;
    if (values[i] == VALUE_UNSET && !is_copied)
      return (MemoryOutcome){.fault = FAULT_UNSET};
  }
  const bool has_result = statement->target != NO_INDEX;
  const Type type = has_result ? function->locals[statement->target].type : (Type){0};
  const MemoryOutcome outcome = apply(heap, statement, values, type, &result, steps);
  if (has_result && memory_outcome_is_good(outcome))
    locals[statement->target] = result;
  return outcome;
}
