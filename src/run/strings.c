// Each function reads its strings whole, as C lets it, computes on those copies, and then writes.
#include "run/strings.h"

#include "ir/floats.h"
#include "ir/words.h"
#include "run/bytes.h"

static const MemoryOutcome UNSUPPORTED = {.is_unsupported = true};

static const Type CHARACTER = {.kind = TYPE_INT, .bits = 8};

// A block ends long before the offset could overflow.
static Value address_after(Value address, uint64_t bytes) {
  return address_cell(address) == 0
             ? address
             : address_make(address_cell(address), address_offset(address) + (int64_t)bytes);
}

MemoryOutcome string_read(const Heap *heap, Value address, uint64_t limit, GString *out) {
  for (uint64_t i = 0; i < limit; i++) {
    Value byte = 0;
    const MemoryOutcome outcome = bytes_load(heap, address_after(address, i), CHARACTER, &byte);
    if (!memory_outcome_is_good(outcome))
      return outcome;
    if (byte == VALUE_UNSET)
      return (MemoryOutcome){.fault = FAULT_UNSET};
    if (byte == 0)
      break;
    g_string_append_c(out, (char)byte);
  }
  return (MemoryOutcome){0};
}

// Writes `count` bytes, from the index `first` on: the text, and then zeros.
static MemoryOutcome write_bytes(Heap *heap, Value address, uint64_t first, const GString *text,
                                 uint64_t count) {
  MemoryOutcome outcome = {0};
  for (uint64_t i = 0; i < count && memory_outcome_is_good(outcome); i++)
    outcome = bytes_store(heap, address_after(address, first + i), CHARACTER,
                          i < text->len ? text->str[i] : 0);
  return outcome;
}

// The front end has checked the format.
MemoryOutcome string_convert(const Heap *heap, const char *format, Value value, GString *out) {
  MemoryOutcome outcome = {0};
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
  if (g_str_has_suffix(format, "s")) {
    const char *precision = strchr(format, '.');
    g_autoptr(GString) text = g_string_new(NULL);
    outcome = string_read(heap, value,
                          precision ? g_ascii_strtoull(precision + 1, NULL, 10) : UINT64_MAX, text);
    g_string_append_printf(out, format, text->str);
  } else if (g_str_has_suffix(format, "c")) {
    g_string_append_printf(out, format, (int)value);
  } else if (strchr("aAeEfFgG", format[strlen(format) - 1])) {
    g_string_append_printf(out, format, float_value((Type){.bits = 64}, value));
  } else {
    g_string_append_printf(out, format, (long long)value);
  }
#pragma GCC diagnostic pop
  return outcome;
}

// ---- The functions

// What a function of one or two strings has been given.
typedef struct StringCall {
  Heap *heap;
  const Value *arguments;
  bool copies_word; // which lies in no block
  uint64_t limit;   // the `n` of strncpy and its kin; otherwise the greatest
  GString *first;
  GString *second;
} StringCall;

// As in the GNU C library, the difference of the first bytes that differ.
static Value compare(const StringCall *call, bool ignores_case) {
  for (size_t i = 0;; i++) {
    const char a = call->first->str[i], b = call->second->str[i];
    const int difference = ignores_case ? (guchar)g_ascii_tolower(a) - (guchar)g_ascii_tolower(b)
                                        : (guchar)a - (guchar)b;
    if (difference != 0 || a == '\0')
      return difference;
  }
}

static Value address_within(const StringCall *call, const char *found) {
  const Value start = call->arguments[0];
  return found
             ? address_make(address_cell(start), address_offset(start) + (found - call->first->str))
             : 0;
}

// C leaves open what becomes of a copy onto its own source.
static MemoryOutcome copy(const StringCall *call, uint64_t first, uint64_t count) {
  const Value to = call->arguments[0], from = call->arguments[1];
  const int64_t distance = address_offset(from) - address_offset(to) - (int64_t)first;
  const bool overlaps = distance >= 0
                            ? (uint64_t)distance < count
                            : (uint64_t)-distance < MIN(call->second->len + 1, call->limit);
  return !call->copies_word && address_cell(to) == address_cell(from) && overlaps
             ? UNSUPPORTED
             : write_bytes(call->heap, to, first, call->second, count);
}

static MemoryOutcome parse_int(const StringCall *call, Value *result) {
  *result = g_ascii_strtoll(call->first->str, NULL, 10);
  return *result < INT32_MIN || *result > INT32_MAX ? UNSUPPORTED : (MemoryOutcome){0};
}

static MemoryOutcome compute(const StringCall *call, StringFunction function, Value *result) {
  const char *first = call->first->str, *second = call->second->str;
  const bool has_limit = call->limit != UINT64_MAX;
  *result = call->arguments[0];
  switch (function) {
  case STRING_LENGTH:
    *result = (Value)call->first->len;
    break;
  case STRING_COMPARE:
  case STRING_COMPARE_CASELESS:
    *result = compare(call, function == STRING_COMPARE_CASELESS);
    break;
  case STRING_FIND_CHARACTER:
    *result = address_within(call, strchr(first, (char)call->arguments[1]));
    break;
  case STRING_FIND_LAST_CHARACTER:
    *result = address_within(call, strrchr(first, (char)call->arguments[1]));
    break;
  case STRING_FIND:
    *result = address_within(call, strstr(first, second));
    break;
  case STRING_FIND_ANY:
    *result = address_within(call, strpbrk(first, second));
    break;
  case STRING_SPAN:
    *result = (Value)strspn(first, second);
    break;
  case STRING_COMPLEMENT_SPAN:
    *result = (Value)strcspn(first, second);
    break;
  case STRING_TO_INT:
    return parse_int(call, result);
  case STRING_VALUE:
    *result = word_of_text(first, false);
    break;
  case STRING_COPY:
    return copy(call, 0, has_limit ? call->limit : call->second->len + 1);
  case STRING_APPEND:
    return copy(call, call->first->len, call->second->len + 1);
  default:
    g_assert_not_reached();
  }
  return (MemoryOutcome){0};
}

// The arguments are the buffer, its size, how much has been printed, and maybe a value.
static MemoryOutcome print(Heap *heap, const Statement *statement, const Value *arguments,
                           Value *result) {
  g_autoptr(GString) text = g_string_new(statement->argument_count > 3 ? NULL : statement->text);
  if (statement->argument_count > 3) {
    const MemoryOutcome outcome = string_convert(heap, statement->text, arguments[3], text);
    if (!memory_outcome_is_good(outcome))
      return outcome;
    if (statement->arguments[3].type.kind == TYPE_ADDRESS &&
        address_cell(arguments[3]) == address_cell(arguments[0]))
      return UNSUPPORTED;
  }
  const uint64_t size = (uint64_t)arguments[1], position = (uint64_t)arguments[2];
  *result = (Value)(position + text->len);
  if (position >= size)
    return (MemoryOutcome){0};
  g_string_truncate(text, MIN(text->len, size - position - 1));
  return write_bytes(heap, arguments[0], position, text, text->len + 1);
}

// The client does not read past what has been written.
static MemoryOutcome inspect_buffer(const Heap *heap, StringFunction function, Value buffer,
                                    Value *result) {
  g_autoptr(GString) text = g_string_new(NULL);
  const MemoryOutcome outcome = string_read(heap, buffer, UINT64_MAX, text);
  const bool is_unterminated = outcome.fault != FAULT_NONE;
  *result = !is_unterminated || text->len > 0;
  if (*result && function == STRING_CONTENTS)
    *result = word_of_text(text->str, is_unterminated);
  return (MemoryOutcome){.is_unsupported = outcome.is_unsupported};
}

static MemoryOutcome read_argument(const StringCall *call, const Statement *statement, size_t index,
                                   uint64_t limit, GString *out) {
  if (statement->arguments[index].type.kind != TYPE_DATA)
    return string_read(call->heap, call->arguments[index], limit, out);
  word_spell(call->arguments[index], out);
  return (MemoryOutcome){0};
}

MemoryOutcome string_apply(Heap *heap, const Statement *statement, const Value *arguments,
                           Value *result) {
  const StringFunction function = statement->string_function;
  for (size_t i = 0; i < statement->argument_count; i++)
    if (arguments[i] == VALUE_UNSET)
      return (MemoryOutcome){.fault = FAULT_UNSET};
  if (function >= STRING_ALLOCATE)
    return UNSUPPORTED;
  if (function == STRING_PRINT)
    return print(heap, statement, arguments, result);
  if (function == STRING_IS_WRITTEN || function == STRING_CONTENTS)
    return inspect_buffer(heap, function, arguments[0], result);
  g_autoptr(GString) first = g_string_new(NULL);
  g_autoptr(GString) second = g_string_new(NULL);
  const Operand *limit = statement_string_limit(statement);
  const StringCall call = {
      heap,
      arguments,
      statement->argument_count > 1 && statement->arguments[1].type.kind == TYPE_DATA,
      limit ? MIN((uint64_t)arguments[limit - statement->arguments], INT64_MAX) : UINT64_MAX,
      first,
      second};
  MemoryOutcome outcome = {0};
  if (function != STRING_COPY)
    outcome = read_argument(&call, statement, 0,
                            function == STRING_APPEND ? UINT64_MAX : call.limit, first);
  if (memory_outcome_is_good(outcome) && statement->argument_count > 1 &&
      statement->arguments[1].type.kind != TYPE_INT)
    outcome = read_argument(&call, statement, 1, call.limit, second);
  return memory_outcome_is_good(outcome) ? compute(&call, function, result) : outcome;
}
