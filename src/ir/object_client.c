// The calls of a client of objects, as text.
#include "ir/object_client.h"

#include "base/each.h"
#include "ir/words.h"

#include <inttypes.h>

void object_client_free(ObjectClient *client) {
  if (!client)
    return;
  g_ptr_array_unref(client->calls);
  g_free(client);
}

// Of two strings that are equal, the second is a copy.
static void format_string(int64_t item, GString *out) {
  g_autofree char *word = item_spelling(item);
  g_string_append_printf(out, item % 2 ? "\"%s\"" : "new String(\"%s\")", word);
}

const int64_t *sample_items(int64_t number) {
  static const int64_t samples[SAMPLE_COUNT][10] = {
      {0}, {1}, {3, 1}, {3, 1, 2}, {2}, {1, 1}, {1, 3, 5, 7}, {9, 5, 6, 1, 8, 3, 4, 7, 2}};
  return samples[number % SAMPLE_COUNT];
}

static void format_sample(ArgumentKind kind, const int64_t *items, GString *out) {
  g_string_append(out, kind == ARGUMENT_ARRAY ? "array(" : "list(");
  for (const int64_t *item = items; *item != 0; item++)
    g_string_append_printf(out, "%sd%" PRId64, item > items ? ", " : "", *item);
  g_string_append_c(out, ')');
}

static void format_argument(const MemberParameter *parameter, int64_t value, GString *out) {
  if (parameter->kind == ARGUMENT_STRING)
    format_string(value, out);
  else if (parameter->kind == ARGUMENT_OBJECT)
    g_string_append_printf(out, "o%" PRId64, value);
  else if (parameter->kind == ARGUMENT_PREDICATE)
    g_string_append_printf(out, "like(d%" PRId64 ")", value);
  else if (parameter->kind >= ARGUMENT_ARRAY)
    format_sample(parameter->kind, sample_items(value), out);
  else if (parameter->value.kind == TYPE_VOID)
    g_string_append(out, parameter->kind == ARGUMENT_COMPARATOR ? "byRank" : "print");
  else
    plain_value_format(parameter->value, value, out);
}

static const char *simple_name(const char *type) {
  const char *dot = strrchr(type, '.');
  return dot ? dot + 1 : type;
}

// Whether an overload would take an argument that is written the same, so that it needs a cast.
static bool is_ambiguous(const ObjectClient *client, const MemberCall *call, size_t index,
                         bool is_null) {
  const MemberParameter *own = &call->parameters[index];
  FOR_EACH (const MemberCall, rival, client->calls) {
    const MemberParameter *other = &rival->parameters[index];
    if (rival->receiver == call->receiver && rival->arity == call->arity && !rival->obstacle &&
        g_str_equal(rival->name, call->name) &&
        !g_str_equal(other->type[SIDE_SUPER], own->type[SIDE_SUPER]) &&
        (is_null ? other->may_be_null
                 : other->value.kind == own->value.kind &&
                       (other->kind == own->kind || own->kind <= ARGUMENT_BOXED)))
      return true;
  }
  return false;
}

static void format_receiver(const Interface *interface, const MemberCall *call, size_t holder,
                            bool is_named, GString *out) {
  if (is_named && interface->passes_objects)
    g_string_append_printf(out,
                           call->receiver == RECEIVER_NEW        ? "o%zu = "
                           : call->receiver == RECEIVER_ITERATOR ? "it%zu."
                                                                 : "o%zu.",
                           holder);
  else if (call->receiver == RECEIVER_ITERATOR)
    g_string_append(out, "it.");
}

void member_call_format(const Interface *interface, const MemberCall *call, size_t holder,
                        const int64_t *arguments, GString *out) {
  format_receiver(interface, call, holder, arguments != NULL, out);
  g_string_append_printf(out, "%s(", call->name);
  for (size_t i = 0; i < call->arity; i++) {
    const MemberParameter *parameter = &call->parameters[i];
    g_string_append(out, i > 0 ? ", " : "");
    if (!arguments || call->obstacle) {
      g_string_append(out, parameter->kind == ARGUMENT_OBJECT
                               ? simple_name(interface->object_client->classes[SIDE_SUPER])
                               : simple_name(parameter->type[SIDE_SUPER]));
      continue;
    }
    const int64_t value = parameter->value.kind == TYPE_VOID ? 0 : *arguments++;
    const bool is_null = parameter->may_be_null && *arguments++;
    if (is_ambiguous(interface->object_client, call, i, is_null))
      g_string_append_printf(out, "(%s) ", simple_name(parameter->type[SIDE_SUPER]));
    if (is_null)
      g_string_append(out, "null");
    else
      format_argument(parameter, value, out);
  }
  g_string_append_c(out, ')');
}
