// How a call looks depends on the calling style and on the kind of each argument, and only
// call_format knows that. So a text is read by finding the call that is written like it.
#include "run/client_call.h"

#include "base/each.h"
#include "ir/client.h"
#include "ir/object_client.h"

// Arguments that are not written as ints, such as nodes and strings, have small numbers.
enum { SMALL_NUMBERS = 32 };

static const char *skip_literal(const char *quote) {
  const char *at = quote + 1;
  while (*at != '\0' && *at != *quote)
    at += at[0] == '\\' && at[1] != '\0' ? 2 : 1;
  return *at != '\0' ? at + 1 : at;
}

size_t client_call_length(const char *text) {
  const char *at = text;
  for (size_t depth = 0; *at != '\0' && (depth > 0 || !strchr(";*)}|", *at));) {
    depth += strchr("({[", *at) != NULL;
    depth -= depth > 0 && strchr(")}]", *at);
    at = *at == '"' ? skip_literal(at) : at + 1;
  }
  return (size_t)(at - text);
}

static void remove_spaces(GString *text) {
  size_t kept = 0;
  for (const char *at = text->str; *at != '\0';)
    for (const char *end = *at == '"' ? skip_literal(at) : at + 1, *start = at; at < end; at++)
      if (*start == '"' || !g_ascii_isspace(*at))
        text->str[kept++] = *at;
  g_string_truncate(text, kept);
}

// What follows the `=`, or the whole call.
static const char *without_assignment(const char *call) {
  const char *stop = call + strcspn(call, "=(");
  return *stop == '=' ? stop + 1 : call;
}

// Each number in the text, and the one before it, since `list2` is the holder 1. A Java string
// has the number of its key instead, which two items share (ir/texts.h).
static GArray *list_numbers(const char *text, bool are_keys) {
  GArray *numbers = g_array_new(FALSE, FALSE, sizeof(Value));
  for (Value small = 0; small < SMALL_NUMBERS; small++)
    g_array_append_val(numbers, small);
  for (char *at = (char *)text; *at != '\0' && numbers->len < 4 * SMALL_NUMBERS;) {
    if (!g_ascii_isdigit(at[*at == '-'])) {
      at++;
      continue;
    }
    const uint64_t bits = g_ascii_strtoull(at, &at, 10);
    g_array_append_vals(numbers, (Value[]){(Value)bits, (Value)(bits - 1)}, 2);
    if (are_keys)
      g_array_append_vals(numbers, (Value[]){(Value)(2 * bits), (Value)(2 * bits - 1)}, 2);
  }
  return numbers;
}

typedef struct CallMatcher {
  const SubtypeProblem *problem;
  const char *text;
  GArray *numbers;
  GString *written;
} CallMatcher;

// How far the call is written like the text; one more than its length if they are equal.
static size_t agreement(const CallMatcher *matcher, const Call *call) {
  call_format(matcher->problem, call, g_string_truncate(matcher->written, 0));
  remove_spaces(matcher->written);
  const char *text = matcher->text, *written = matcher->written->str;
  written = without_assignment(text) == text ? without_assignment(written) : written;
  size_t length = 0;
  while (text[length] != '\0' && text[length] == written[length])
    length++;
  return length + (text[length] == written[length]);
}

static bool may_pass(const Operation *operation, size_t index, Value value) {
  const ParameterRole role = operation->parameters[index];
  if (role == PARAMETER_INT)
    return type_wrap(operation_parameter_type(operation, index), value) == value;
  return value >= (role == PARAMETER_DATA) && value <= (role == PARAMETER_BOOL ? 1 : INT32_MAX);
}

// Changes the receiver or one argument at a time, while that makes a longer part of the text right.
static bool match(const CallMatcher *matcher, Call *call) {
  const Operation *operation = call->operation;
  for (size_t i = 0; i < operation->arity; i++)
    call->arguments[i] = !may_pass(operation, i, 0);
  size_t best = agreement(matcher, call), before = 0;
  while (best > before && best <= strlen(matcher->text)) {
    before = best;
    for (size_t i = 0; i <= operation->arity; i++)
      FOR_EACH_VALUE (const Value, number, matcher->numbers) {
        Call changed = *call;
        if (i < operation->arity && may_pass(operation, i, *number))
          changed.arguments[i] = *number;
        else if (i == operation->arity && *number >= 0)
          changed.receiver = (size_t)*number;
        const size_t length = agreement(matcher, &changed);
        *call = length > best ? changed : *call;
        best = MAX(best, length);
      }
  }
  return best > strlen(matcher->text);
}

// Writes the receiver of a call in Java as call_format does, which numbers it only if it must.
static void complete_receiver(const Interface *interface, GString *text) {
  const size_t length = strcspn(text->str, ".=(");
  if (!interface->passes_objects)
    return;
  if (g_str_has_prefix(text->str, "it."))
    g_string_insert_c(text, (gssize)length, '0');
  const Operation *constructor = interface->constructors->pdata[0];
  if (text->str[length] == '(' &&
      (strlen(constructor->name) != length || !g_str_has_prefix(text->str, constructor->name)))
    g_string_prepend(text, "o0.");
}

static const char *called_name(const Operation *operation) {
  return operation->member ? operation->member->name : operation->name;
}

static void explain(const Interface *interface, const char *text, Location location,
                    Diagnostics *diagnostics) {
  const char *callee = without_assignment(text);
  if (interface->object_client && callee[strcspn(callee, ".(")] == '.')
    callee = strchr(callee, '.') + 1;
  g_autofree char *name = g_strndup(callee, strcspn(callee, "("));
  const char *kind = interface->client ? "function" : "method";
  g_autoptr(GPtrArray) operations = interface_operations(interface);
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  g_autoptr(GString) forms = g_string_new(NULL);
  FOR_EACH (const Operation, operation, operations) {
    g_ptr_array_add(names, (char *)called_name(operation));
    if (!g_str_equal(called_name(operation), name))
      continue;
    g_string_append(forms, forms->len > 0 ? " or " : "");
    if (operation->member)
      member_call_format(interface, operation->member, 0, NULL, forms);
    else
      signature_format(interface->client, operation->signature, 0, NULL, forms);
  }
  const char *nearest = diagnostics_nearest_name(name, (const char **)names->pdata, names->len);
  if (forms->len > 0)
    diagnostics_error(
        diagnostics, location, "expected a call of the form %s, with a constant for each value%s",
        forms->str, interface->client ? "" : "; an element is written d1, d2 and so on");
  else if (nearest)
    diagnostics_error(diagnostics, location, "the interface has no %s '%s'; did you mean '%s'?",
                      kind, name, nearest);
  else
    diagnostics_error(diagnostics, location, "the interface has no %s '%s'", kind, name);
}

bool client_call_read(const SubtypeProblem *problem, const char *text, Call *call,
                      Diagnostics *diagnostics) {
  g_autoptr(GString) compact = g_string_new(text);
  remove_spaces(compact);
  if (problem->interface->object_client)
    complete_receiver(problem->interface, compact);
  g_autoptr(GArray) numbers = list_numbers(compact->str, problem->interface->object_client != NULL);
  g_autoptr(GString) written = g_string_new(NULL);
  const CallMatcher matcher = {problem, compact->str, numbers, written};
  g_autoptr(GPtrArray) operations = interface_operations(problem->interface);
  FOR_EACH (const Operation, operation, operations) {
    *call = (Call){.operation = operation, .location = call->location};
    const bool may_be_meant =
        (operation->signature && !operation->signature->function[SIDE_SUPER]) ||
        strstr(compact->str, called_name(operation));
    if (may_be_meant && match(&matcher, call))
      return true;
  }
  explain(problem->interface, compact->str, call->location, diagnostics);
  return false;
}
