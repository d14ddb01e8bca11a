// Writes an instance as an ordinary class, and runs it with the interpreter.
#pragma once

#include "apps/refactor/sketch.h"

// A class with the places as its first fields, and the two programs as its last two methods.
// The caller frees the text.
char *instance_program(const Instance *instance);

// How one of the two programs ran.
typedef struct InstanceRun {
  Completion completion; // COMPLETION_CUT if the run overflowed or took too long
  char *ending;          // such as "returns 3" or "throws Error1"
  int64_t *values;       // by place
} InstanceRun;

typedef struct InstanceReplay {
  InstanceRun run[VERSION_COUNT];
  // Both runs count for the rule: neither was cut, and none is excused by a `require` of %before
  // or by `terminates`.
  bool counts;
  const char *reason; // how they differ, as the JSON report names it; NULL if they do not
  char *difference;   // the same in words
} InstanceReplay;

// NULL if the instance exceeds a limit of the class language.
InstanceReplay *instance_replay(const Instance *instance);
void instance_replay_free(InstanceReplay *replay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(InstanceReplay, instance_replay_free)
