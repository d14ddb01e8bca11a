// What the report says of the client's items, callbacks, strings and buffers.
#include "base/each.h"
#include "ir/client.h"
#include "report/parts.h"

static const char *describe_argument(const Signature *signature, size_t index) {
  static const char *const strings[] = {[STORAGE_STACK] = "a string that lasts for the call",
                                        [STORAGE_STATIC] = "a string that lasts for ever",
                                        [STORAGE_MALLOC] = "a string that the client gives away"};
  const ArgumentDetail *detail = &signature->details[index];
  const Passing passing = signature->passing[index];
  if (passing_is_callback(passing))
    return callback_describe(detail->callback);
  if (passing == PASSING_BUFFER)
    return detail->partner ? "a buffer of the given size" : "a buffer that is large enough";
  return passing == PASSING_STRING ? strings[detail->storage] : NULL;
}

static void add_role(GPtrArray *roles, char *role) {
  if (g_ptr_array_find_with_equal_func(roles, role, g_str_equal, NULL))
    g_free(role);
  else
    g_ptr_array_add(roles, role);
}

static void add_roles(const Signature *signature, GPtrArray *roles) {
  const Function *function = signature->function[SIDE_SUPER];
  for (size_t i = 0; i < signature_arity(signature); i++) {
    const char *role = describe_argument(signature, i);
    if (role && passing_is_callback(signature->passing[i]))
      add_role(roles, g_strdup_printf("%s is %s", signature->details[i].callback->name, role));
    else if (role)
      add_role(roles, g_strdup_printf("%s of %s is %s", function->locals[1 + i].name,
                                      function->name, role));
  }
  if (signature->returning == RETURNING_STRING)
    add_role(roles, g_strdup_printf("%s returns a string that the client %s", function->name,
                                    signature->frees_result ? "frees" : "only reads"));
}

void report_client_values(const Client *client, Report *report) {
  g_autoptr(GPtrArray) roles = g_ptr_array_new_with_free_func(g_free);
  FOR_EACH_VALUE (const Signature, signature, client->signatures)
    add_roles(signature, roles);
  json_begin_array(report->json, "roles");
  FOR_EACH (const char, role, roles)
    json_string(report->json, NULL, role);
  json_end_array(report->json);
  g_ptr_array_add(roles, NULL);
  g_autofree char *text = g_strjoinv("; ", (char **)roles->pdata);
  if (*text)
    report_paragraph(report, "Roles: %s.", text);
}

void client_values_list_assumptions(const Client *client, GPtrArray *assumptions) {
  bool has_items = false, has_strings = false, compares = false;
  FOR_EACH_VALUE (const Signature, signature, client->signatures)
    for (size_t i = 0; i < signature_arity(signature); i++) {
      has_items |= signature->function[SIDE_SUPER]->locals[1 + i].type.kind == TYPE_DATA;
      has_strings |= signature->passing[i] == PASSING_STRING;
    }
  FOR_EACH (const Callback, callback, client->callbacks)
    compares |= callback->kind < CALLBACK_PREDICATE;
  if (has_items)
    g_ptr_array_add(assumptions, (char *)"an item is NULL only where that is listed");
  if (client->callbacks->len > 0)
    g_ptr_array_add(assumptions, (char *)"no callback calls these functions");
  if (compares)
    g_ptr_array_add(assumptions, (char *)"all comparators and equality tests follow one order");
  if (has_strings)
    g_ptr_array_add(assumptions, (char *)"an int can hold the size of each string");
}
