// Writes calls and sequences in the notation that `--run` reads.
#include "run/sequence.h"

#include "ir/client.h"
#include "ir/floats.h"
#include "ir/object_client.h"

#include <inttypes.h>

GArray *sequence_new(void) {
  return g_array_new(FALSE, FALSE, sizeof(Call));
}

GArray *sequence_copy(const GArray *calls) {
  return g_array_append_vals(sequence_new(), calls->data, calls->len);
}

bool call_equal(const Call *a, const Call *b) {
  return a->operation == b->operation && a->receiver == b->receiver &&
         memcmp(a->arguments, b->arguments, a->operation->arity * sizeof(Value)) == 0;
}

bool call_has_huge_int(const Call *call) {
  enum { MODEST_INT = 1000 };
  for (size_t i = 0; i < call->operation->arity; i++)
    if (call->operation->parameters[i] == PARAMETER_INT &&
        (call->arguments[i] > MODEST_INT || call->arguments[i] < -MODEST_INT))
      return true;
  return false;
}

Call call_with_floats(const Call *call) {
  Call given = *call;
  for (size_t i = 0; call->operation->signature && i < call->operation->arity; i++) {
    const Type type = call->operation->method[SIDE_SUPER]->locals[1 + i].type;
    if (type.is_float)
      given.arguments[i] = float_bits(type, (double)call->arguments[i] * 11 / 10);
  }
  return given;
}

void call_format_argument(const Call *call, size_t index, GString *out) {
  static const char *const prefixes[] = {
      [PARAMETER_INT] = "",
      [PARAMETER_DATA] = "d",
      [PARAMETER_NODE] = "#",
      [PARAMETER_OBJECT] = "o",
  };
  ParameterRole kind = call->operation->parameters[index];
  if (operation_is_free_choice(call->operation, index))
    g_string_append(out, "?=");
  if (kind == PARAMETER_BOOL)
    g_string_append(out, call->arguments[index] ? "true" : "false");
  else if (kind == PARAMETER_FOREIGN)
    g_string_append(out, "new");
  else if (kind == PARAMETER_INT && call->operation->signature)
    scalar_format(call->operation->method[SIDE_SUPER]->locals[1 + index].type,
                  call_with_floats(call).arguments[index], out);
  else
    g_string_append_printf(out, "%s%" PRId64, prefixes[kind], call->arguments[index]);
}

static bool looks_like_another(const SubtypeProblem *problem, const Operation *constructor) {
  for (size_t i = 0; i < problem->interface->constructors->len; i++) {
    const Operation *other = problem->interface->constructors->pdata[i];
    if (other != constructor && other->arity == constructor->arity &&
        other->method[SIDE_SUPER] == constructor->method[SIDE_SUPER])
      return true;
  }
  return false;
}

void call_format(const SubtypeProblem *problem, const Call *call, GString *out) {
  const Operation *operation = call->operation;
  if (operation->signature) {
    signature_format(problem->interface->client, operation->signature, call->receiver,
                     call_with_floats(call).arguments, out);
    return;
  }
  if (operation->member) {
    member_call_format(problem->interface, operation->member, call->receiver, call->arguments, out);
    return;
  }
  if (call->receiver > 0)
    g_string_append_printf(out, "o%zu.", call->receiver);
  g_string_append(out, operation->name);
  if (operation->constructor && looks_like_another(problem, operation))
    g_string_append_printf(out, "@%zu", operation->index + 1);
  g_string_append_c(out, '(');
  for (size_t i = 0; i < operation->arity; i++) {
    g_string_append(out, i > 0 ? ", " : "");
    call_format_argument(call, i, out);
  }
  g_string_append_c(out, ')');
}

bool call_is_implied(const SubtypeProblem *problem, const Call *constructor) {
  if (constructor->operation->signature)
    return problem->interface->client->holding == HOLDING_NOTHING;
  return problem->interface->constructors->len == 1 && constructor->operation->arity == 0 &&
         !problem->interface->passes_objects;
}

void sequence_format(const SubtypeProblem *problem, const GArray *calls, GString *out) {
  bool skips = calls->len > 0 && sequence_at(calls, 0)->operation->constructor &&
               call_is_implied(problem, sequence_at(calls, 0));
  for (size_t i = skips; i < calls->len;) {
    const Call *call = sequence_at(calls, i);
    size_t count = 1;
    while (i + count < calls->len && call_equal(call, sequence_at(calls, i + count)))
      count++;
    g_string_append(out, i > skips ? "; " : "");
    call_format(problem, call, out);
    if (count > 2)
      g_string_append_printf(out, "*%zu", count);
    i += count > 2 ? count : 1;
  }
}
