// What the tests of the commands share: small paired files, and a script with its expectation.
#pragma once

#include "support/support.h"

#define STACK(name, push)                                                                          \
  "%class " name " {\n"                                                                            \
  "  struct Node { Node next; data value; }\n"                                                     \
  "  Node top;\n"                                                                                  \
  "  void push(data d) { Node n = new Node; n.value = d; " push " top = n; }\n"                    \
  "  data pop() { if (top == null) throw Empty; Node n = top; top = n.next; return n.value; }\n"   \
  "}\n"
#define RIGHT(name) STACK(name, "n.next = top;")
#define WRONG(name) STACK(name, "")
#define CLAIM "%subtype Mine <: Given\n"

// Runs the script; `part` must be in what it prints.
static inline void expect(const char *script, int status, const char *part) {
  g_autoptr(CommandResult) outcome = run_shell(script);
  g_autofree char *printed = g_strconcat(outcome->out, outcome->err, NULL);
  assert_status(outcome, status);
  assert_contains(printed, part);
}

// Each step doubles the number of structures, to 2^40.
static inline char *endless_analysis(void) {
  GString *text = g_string_new(NULL);
  for (int i = 0; i < 40; i++)
    g_string_append_printf(text, "%%p b%d()\n", i);
  g_string_append(text, "%%\n%action Set(b) { { b() = 1 } }\n%%\n");
  for (int i = 0; i < 40; i++)
    g_string_append_printf(text, "loop Set(b%d) loop\n", i);
  return g_string_free(text, FALSE);
}
