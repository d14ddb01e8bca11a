// How a client uses an object through its methods, as in Java.
//
// Like a client of free functions (ir/client.h), it is a class on each side. Its fields are the
// object and the one iterator that the client holds, and its methods are drivers, which take and
// return only plain values. This describes the calls that they make.
#pragma once

#include "ir/interface.h"

// What the client passes for a parameter.
typedef enum ArgumentKind {
  ARGUMENT_PRIMITIVE,
  ARGUMENT_BOXED, // such as an Integer
  ARGUMENT_ELEMENT,
  ARGUMENT_STRING,
  ARGUMENT_OBJECT, // one of those that it holds
  ARGUMENT_COMPARATOR,
  ARGUMENT_CONSUMER,  // it prints what it gets
  ARGUMENT_PREDICATE, // it holds of the elements that are like one (CRITERION_LIKENESS)
  ARGUMENT_ARRAY,     // of Object. For these two the client picks the number of a sample.
  ARGUMENT_COLLECTION,
} ArgumentKind;

// The elements of a sample, and then 0. The numbers go round.
enum { SAMPLE_COUNT = 8 };
const int64_t *sample_items(int64_t number);

typedef struct MemberParameter {
  ArgumentKind kind;
  const char *name;
  const char *type[SIDE_COUNT]; // as it is declared, in the source's notation and without generics
  Type value;                   // of the driver's parameter; TYPE_VOID if the client has no choice
  bool may_be_null;             // a further parameter of the driver, a bool, then says so
  bool takes_other_classes;     // of an ARGUMENT_OBJECT: its type is a supertype of the class
} MemberParameter;

// What the client does with a result.
typedef enum ResultKind {
  RESULT_NONE,
  RESULT_PRIMITIVE,
  RESULT_ELEMENT, // it looks at its identity; or at the content, if it is none of its own
  RESULT_CONTENT, // of a string, a box, an array or an Iterable
  RESULT_MEMBERS, // of a Set, whose order does not count
  RESULT_OBJECT,  // it holds it from now on
  RESULT_ITERATOR,
  RESULT_LIST_ITERATOR,
} ResultKind;

typedef enum Receiver { RECEIVER_NEW, RECEIVER_OBJECT, RECEIVER_ITERATOR } Receiver;

// One way to call a constructor or a method.
struct MemberCall {
  const char *name;
  Receiver receiver;
  MemberParameter parameters[OPERATION_MAX_ARITY / 2];
  size_t arity;
  ResultKind result;
  bool closes_iterator;
  const char *obstacle; // why the call is not supported, or NULL
};

struct ObjectClient {
  const char *classes[SIDE_COUNT]; // their full names, as in the source
  GPtrArray *calls;                // MemberCall
  bool passes_nulls;
};

void object_client_free(ObjectClient *client);

// Appends a call such as `add(0, d1)`, `it.next()` or `o1.equals(o0)`. `holder` numbers the
// client's objects from 0. Without the driver's `arguments`, the parameters' types stand in for
// them.
void member_call_format(const Interface *interface, const MemberCall *call, size_t holder,
                        const int64_t *arguments, GString *out);
