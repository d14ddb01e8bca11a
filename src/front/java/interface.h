// What the client can call on the two classes, and the drivers that do so.
#pragma once

#include "front/java/load.h"
#include "front/java/side.h"
#include "ir/object_client.h"

// A call of the client, with what it runs on each side.
typedef struct JavaCall {
  MemberCall *call;
  JavaClass *receiver[SIDE_COUNT];      // the class in which the method is looked for
  const JavaMethod *method[SIDE_COUNT]; // NULL if the call has an obstacle
} JavaCall;

typedef struct JavaPair {
  JavaSide *sides[SIDE_COUNT];
  JavaClass *classes[SIDE_COUNT];
  const char *names[SIDE_COUNT]; // for the report
  GArray *calls;                 // JavaCall
  ObjectClient *client;
} JavaPair;

// interface.c: fills `calls` and `client`. Returns false after an error.
bool pair_infer_calls(JavaPair *pair, const JavaOptions *options, Diagnostics *diagnostics);

// drivers.c: translates all that the calls need. The interface takes the client.
Interface *pair_write_drivers(JavaPair *pair);
