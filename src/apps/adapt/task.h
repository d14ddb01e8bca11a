// What is to be adapted: the goals that the old class sets, and the components that the new one
// offers.
#pragma once

#include "base/budget.h"
#include "run/machine.h"

// A method with more parameters is neither adapted nor used.
enum { ADAPT_MAX_PARAMETERS = 8 };

// A public method or constructor that an adapter may call.
typedef struct Component {
  const Function *method;
  const Record *class; // the new class, or another one that the old class takes or returns
  bool is_reader;      // it changes nothing, and returns an int, a bool or data
} Component;

typedef struct AdaptTask {
  const Program *program;
  const Record *old;
  const Record *new;
  GPtrArray *goals;   // Function: the old class's public constructors, then its public methods
  GArray *components; // Component
  GArray *constants;  // Value: the ints that either class mentions, other than 0
  bool is_linked;     // the old class keeps nodes
  bool orders_data;

  Budget *budget;
  Machine *machine;
  uint64_t work; // a clock that every machine agrees on
} AdaptTask;

AdaptTask *task_new(const Program *program, const Record *old, const Record *new, Budget *budget);
void task_free(AdaptTask *task);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AdaptTask, task_free)

// Why no adapter can have this method, or NULL.
const char *task_obstacle(const AdaptTask *task, const Function *goal);

// The classes (Record) that the two need, themselves included, in source order.
GPtrArray *task_classes(const AdaptTask *task);

// Calls a method, or builds an object of `class` and gives it as the result.
CallEnd task_call(AdaptTask *task, Heap *heap, const Record *class, const Function *method,
                  Value receiver, const Value *arguments);

static inline bool call_has_ended(CallEnd end) {
  return end.status == STATUS_RETURNED || end.status == STATUS_THREW;
}

static inline bool type_is_plain(Type type) {
  return type.kind == TYPE_INT || type.kind == TYPE_BOOL || type.kind == TYPE_DATA;
}

static inline Type parameter_type(const Function *method, size_t index) {
  return method->locals[1 + index].type;
}

static inline Type component_result(const Component *component) {
  return component->method->is_constructor ? type_reference_to(component->class)
                                           : component->method->result;
}

// relevance.c: which fields can influence what a client sees.

// The methods (Function) and all that they may call.
GPtrArray *methods_reached(const Program *program, const GPtrArray *methods);

// The set of fields whose values can reach a test, a call or a result of these methods.
GHashTable *relevant_fields(const Program *program, const GPtrArray *methods);
