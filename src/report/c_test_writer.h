// What the files share that write a client's calls as a test.
#pragma once

#include "ir/client.h"
#include "report/c_test.h"

// A node that a call has returned, and the variable in which the test keeps it.
typedef struct NodeVariable {
  Couple nodes;
  const char *name;
} NodeVariable;

typedef struct TestWriter {
  const Client *client;
  Pair *pair; // runs the calls again, for the reference's results
  GStringChunk *texts;
  GHashTable *taken;      // all names in the test
  GHashTable *declared;   // a Function or a FieldPair or a RootPair -> its name in the test
  GPtrArray *functions;   // the names of the user's
  GPtrArray *holders;     // the names of the client's variables
  GArray *node_variables; // NodeVariable
  GString *declarations;
  GString *variables;     // of the test's function
  GString *lines;         // for the current call
  bool fails_allocations; // in some call
} TestWriter;

// ---- c_test_calls.c

// These strings live as long as the writer.
const char *test_text(TestWriter *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);
// An identifier like `wish` that the test does not have yet.
const char *test_new_name(TestWriter *writer, const char *wish);
const char *test_constant(TestWriter *writer, Type type, Value value);
// A number that may depend on the side that the test is linked with.
const char *test_by_side(TestWriter *writer, size_t super, size_t sub);
// Every pointer is a `void *`, since the two sides name their structs differently.
const char *test_type_name(Type type);
// Such as "void *p" or "int32_t n".
const char *test_declarator(TestWriter *writer, Type type, const char *name);
void test_add_line(TestWriter *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Expects the expression to have this value, which is no pointer.
void test_expect_value(TestWriter *writer, const char *expression, Type type, Value value);

// ---- c_test_nodes.c

// An expression for this node of the receiver's Pairing.
const char *test_node_argument(TestWriter *writer, size_t receiver, size_t number);
// Keeps the node that the expression returns, and expects it to be the reference's.
void test_expect_node(TestWriter *writer, const char *call, size_t receiver, Couple nodes);
// Reads what a header shows, where a step has found it wrong.
void test_expect_state(TestWriter *writer, const Step *step);

// ---- c_test_values.c

// String literals; the word 0 is NULL.
const char *test_string(TestWriter *writer, const GString *text);
const char *test_word(TestWriter *writer, Value word);
// Each makes ready an argument, and returns its expression.
const char *test_callback(TestWriter *writer, const Callback *callback, Value context,
                          Value sample);
const char *test_string_argument(TestWriter *writer, Storage storage, Value word);
void test_expect_destructions(TestWriter *writer);
