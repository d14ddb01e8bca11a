// Writes a class with the old class's public interface on top of the new one, and proves it.
// After MASK: Samak, Kim and Rinard, "Synthesizing Replacement Classes", POPL 2020.
#pragma once

#include "base/budget.h"
#include "decide/evidence.h"
#include "ir/claim.h"
#include "tvp/preprocessor/preprocess.h"

typedef enum MethodStatus { METHOD_NOT_FOUND, METHOD_TESTED, METHOD_PROVED } MethodStatus;

// "not found", "only tested" or "proved".
const char *method_status_name(MethodStatus status);

typedef struct AdaptedMethod {
  const Function *method; // a public constructor or method of the old class
  MethodStatus status;
  char *note; // why it is not proved, or NULL
} AdaptedMethod;

typedef struct Adapter {
  char *name;
  GArray *methods; // AdaptedMethod
  char *lines;     // the %relation or %field lines that the proof found; may be empty
  char *text;      // a paired file: the classes, the adapter and its claim
  Verdict verdict; // proved if every method is, and otherwise unknown
  TerminationStatus termination;
  Exhaustion exhaustion;
  bool has_threads; // the old class synchronizes, so a proof comes with tests of two threads
} Adapter;

typedef struct AdaptOptions {
  const char *name; // of the adapter; NULL for one such as BoxOnRect
  size_t effort;    // multiplies the work spent on a method that is hard to find; at least 1
  size_t threads;
  Budget *budget;
  void (*progress)(const char *line, void *data); // or NULL
  void *progress_data;
} AdaptOptions;

// `program` was loaded from `text`. The result is the same on every machine, unless the budget
// ends.
Adapter *adapter_find(const Program *program, const Preprocessed *text, const Record *old,
                      const Record *new, const AdaptOptions *options);
void adapter_free(Adapter *adapter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Adapter, adapter_free)

// That of its weakest method.
MethodStatus adapter_status(const Adapter *adapter);

// Whether a class or a variable may have this name.
bool adapter_is_name(const char *name);
