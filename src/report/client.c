// The report starts with the interface and ends with the assumptions, so that a reader can tell
// what the verdict is about.

#include "ir/client.h"
#include "ir/call_graph.h"
#include "ir/object_client.h"
#include "report/parts.h"

static void report_object_client(const Interface *interface, Report *report) {
  const ObjectClient *client = interface->object_client;
  g_autoptr(GString) closing = g_string_new(NULL);
  bool iterates = false;
  FOR_EACH (const MemberCall, call, client->calls) {
    iterates |= call->receiver == RECEIVER_ITERATOR;
    if (call->closes_iterator)
      member_call_format(interface, call, 0, NULL,
                         g_string_append(closing, closing->len ? ", " : " These calls close it: "));
  }
  json_begin_object(report->json, "interface");
  json_string(report->json, "style", "object");
  json_end_object(report->json);
  report_paragraph(report, "Interface: the public methods of %s.%s%s%s",
                   client->classes[SIDE_SUPER],
                   iterates ? " The client holds one iterator, `it`." : "", closing->str,
                   closing->len ? "." : "");
}

void report_interface(const SubtypeClaim *claim, Report *report) {
  if (claim->interface->object_client) {
    report_object_client(claim->interface, report);
    return;
  }
  static const char *const holdings[] = {[HOLDING_NOTHING] = "globals",
                                         [HOLDING_HANDLE] = "handle",
                                         [HOLDING_HEAD] = "head",
                                         [HOLDING_STRUCT] = "struct"};
  const Client *client = claim->interface->client;
  const bool walks = !correspondence_is_empty(claim->declared);
  const char *walking =
      claim->interface->is_alone
          ? " It walks the list to get the nodes that it passes."
          : " A header shows the nodes, so the lists are compared after each call.";
  json_begin_object(report->json, "interface");
  json_string(report->json, "style", holdings[client->holding]);
  json_bool(report->json, "walks_nodes", walks);
  json_end_object(report->json);
  if (client->holding == HOLDING_NOTHING)
    report_paragraph(report, "Interface: the structure is in global variables.");
  else
    report_paragraph(report, "Interface: the client holds %s, %s %s.%s", client->variable,
                     client->holding == HOLDING_STRUCT ? "a struct" : "a pointer to a struct",
                     client->type[SIDE_SUPER].record->name, walks ? walking : "");
  report_client_values(client, report);
}

char *client_call_name(const Interface *interface, const Operation *operation) {
  GString *call = g_string_new(NULL);
  if (operation->member)
    member_call_format(interface, operation->member, 0, NULL, call);
  else
    signature_format(interface->client, operation->signature, 0, NULL, call);
  return g_string_free(g_string_append(call, operation->is_destructor ? ", last" : ""), FALSE);
}

void report_interface_with_calls(const SubtypeClaim *claim, Report *report) {
  g_autoptr(GPtrArray) operations = interface_operations(claim->interface);
  report_interface(claim, report);
  json_begin_array(report->json, "calls");
  FOR_EACH (const Operation, operation, operations) {
    g_autofree char *name = client_call_name(claim->interface, operation);
    g_string_append_printf(report->text, "    %s\n", name);
    json_string(report->json, NULL, name);
  }
  json_end_array(report->json);
}

// Most of what a library lacks is never reached, and a proof names the rest.
static void add_unsupported_of(const GPtrArray *functions, bool with_drivers,
                               GPtrArray *statements) {
  FOR_EACH (const Function, function, functions) {
    const bool is_shown = function->is_driver ? with_drivers : function->origin == ORIGIN_USER;
    for (size_t i = 0; is_shown && i < function->statement_count; i++) {
      const Statement *statement = &function->statements[i];
      if (statement->kind == STATEMENT_UNSUPPORTED && !statement->is_guarded &&
          !g_ptr_array_find(statements, statement, NULL))
        g_ptr_array_add(statements, (gpointer)statement);
    }
  }
}

static void add_unsupported(const Function *entry, GPtrArray *statements) {
  g_autoptr(GPtrArray) functions = call_graph_from(entry);
  add_unsupported_of(functions, true, statements);
}

// Both drivers of an operation have the same obstacle, so only the reference's is shown.
static GPtrArray *find_unsupported(const Interface *interface) {
  GPtrArray *statements = g_ptr_array_new();
  for (Side side = SIDE_SUPER; interface->object_client && side <= SIDE_SUB; side++) {
    g_autoptr(GPtrArray) functions = call_graph_of_class(interface->classes[side]);
    add_unsupported_of(functions, side == SIDE_SUPER, statements);
  }
  const GPtrArray *groups[] = {interface->constructors, interface->methods};
  for (size_t group = 0; interface->client && group < G_N_ELEMENTS(groups); group++)
    FOR_EACH (const Operation, operation, groups[group]) {
      add_unsupported(operation->method[SIDE_SUPER], statements);
      if (!operation->signature->obstacle && !interface->is_alone)
        add_unsupported(operation->method[SIDE_SUB], statements);
    }
  return statements;
}

static void report_unsupported(const GPtrArray *statements, Report *report) {
  json_begin_array(report->json, "unsupported");
  FOR_EACH (const Statement, statement, statements) {
    if (statement_index == 0)
      g_string_append(report->text,
                      "\n  No run was followed past these, which are not supported:\n");
    const Location at = statement->location;
    g_string_append_printf(report->text, "    %s:%u: %s\n", at.source->name, at.line,
                           statement->text);
    json_begin_object(report->json, NULL);
    json_string(report->json, "construct", statement->text);
    json_string(report->json, "file", at.source->name);
    json_integer(report->json, "line", at.line);
    json_end_object(report->json);
  }
  json_end_array(report->json);
}

static void report_assumptions(const GPtrArray *all, Report *report) {
  const char *const *assumptions = (const char *const *)all->pdata;
  const size_t count = all->len;
  g_autoptr(GString) text = g_string_new(NULL);
  json_begin_array(report->json, "assumptions");
  for (size_t i = 0; i < count; i++) {
    json_string(report->json, NULL, assumptions[i]);
    g_string_append_printf(text, "%s%s",
                           i == 0          ? ""
                           : i + 1 < count ? ", that "
                                           : ", and that ",
                           assumptions[i]);
  }
  json_end_array(report->json);
  report_paragraph(report, "The verdict assumes that %s.", text->str);
}

static const char MALLOC_SUCCEEDS[] = "malloc does not fail";

static void list_function_assumptions(const Interface *interface, GPtrArray *all) {
  g_ptr_array_add(all, (char *)"the client calls the functions only as listed");
  client_values_list_assumptions(interface->client, all);
  if (interface->is_alone && interface->client->callbacks->len > 0)
    g_ptr_array_add(all, (char *)"a callback may be given any item, however often");
  if (interface->is_alone && interface_uses_nodes(interface))
    g_ptr_array_add(all,
                    (char *)"the client frees a node that it is left with, and passes it no more");
  g_ptr_array_add(all, (char *)(interface->client->malloc_fails
                                    ? "the allocations of one call all succeed or all fail"
                                    : MALLOC_SUCCEEDS));
  if (interface->client->malloc_fails && !interface->is_alone)
    g_ptr_array_add(all, (char *)"no call follows one in which just one side meets a failure");
}

static void list_object_assumptions(const Interface *interface, GPtrArray *all) {
  g_ptr_array_add(all, (char *)"one thread calls the methods, and only as listed");
  if (interface_takes(interface, PARAMETER_DATA))
    g_ptr_array_add(
        all, (char *)"the elements' equals, hashCode and compareTo agree, and change nothing");
  if (interface_takes(interface, PARAMETER_DATA) && !interface->object_client->passes_nulls)
    g_ptr_array_add(all, (char *)"no element is null");
}

void report_scope(const Interface *interface, Verdict verdict, Report *report) {
  if (!interface_has_client(interface))
    return;
  if (verdict != VERDICT_PROVED) {
    g_autoptr(GPtrArray) statements = find_unsupported(interface);
    report_unsupported(statements, report);
  }
  g_autoptr(GPtrArray) all = g_ptr_array_new();
  (interface->client ? list_function_assumptions : list_object_assumptions)(interface, all);
  if (verdict == VERDICT_PROVED)
    g_ptr_array_add(
        all, (char *)"a count of nodes or calls does not overflow an int of 32 bits or more");
  report_assumptions(all, report);
}

void report_program_scope(const SafetyOutcome *outcome, Report *report) {
  const bool is_proved = outcome->verdict == VERDICT_PROVED;
  if (!is_proved) {
    g_autoptr(GPtrArray) statements = g_ptr_array_new();
    add_unsupported(outcome->claim->entry, statements);
    report_unsupported(statements, report);
  }
  g_autoptr(GPtrArray) all = g_ptr_array_new();
  g_ptr_array_add(all, (char *)"the stack does not overflow");
  if (!outcome->claim->malloc_fails)
    g_ptr_array_add(all, (char *)MALLOC_SUCCEEDS);
  if (is_proved && outcome->basis == BASIS_FIXPOINT && outcome->proof->plan.specialization.counts)
    g_ptr_array_add(all, (char *)"a count of blocks does not overflow an int of 32 bits or more");
  report_assumptions(all, report);
}
