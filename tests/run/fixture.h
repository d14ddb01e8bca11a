// What the tests of src/run share: a program loaded from text, and a list class to vary.
#pragma once

#include "support/support.h"

#include "decide/facts.h"
#include "run/scenario.h"

typedef struct Fixture {
  Sources *sources;
  Program *program;
  SubtypeProblem *problem; // of the first claim, if there is one
} Fixture;

// Fails the test if the text has an error.
Fixture *fixture_new(const char *text);
void fixture_free(Fixture *fixture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fixture, fixture_free)

Scenario *fixture_scenario(const Fixture *fixture, const char *text);

// `%class List`, with these members as well.
#define LIST_WITH(members)                                                                         \
  "%class List { struct Node { Node next; data value; } Node first, last;\n"                       \
  "  void add(data d) { Node n = new Node; n.value = d;\n"                                         \
  "    if (first == null) first = n; else last.next = n; last = n; }\n"                            \
  "  data take() { if (first == null) throw Empty; Node n = first; first = n.next;\n"              \
  "    if (first == null) last = null; return n.value; }\n" members "}\n"
#define LIST LIST_WITH("")

// `%class Sub` extends List with these members, and claims to be a subtype with these lines.
#define SUB(members, lines)                                                                        \
  "%class Sub extends List {" members "}\n%subtype Sub <: List {\n" lines "\n}\n"

#define SAME_FIELDS                                                                                \
  "%field first ~ first\n%field last ~ last\n"                                                     \
  "%field Node.next ~ Node.next\n%field Node.value ~ Node.value\n"
